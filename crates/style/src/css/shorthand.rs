//! Splits the common shorthands into their longhands' values, and joins them again.

use super::property::Property;
use super::scan;
use crate::values::{self, color};

const BORDER_STYLES: &str = "none hidden dotted dashed solid double groove ridge inset outset auto";
const EASINGS: &str = "linear ease ease-in ease-out ease-in-out step-start step-end cubic-bezier steps";
const DIRECTIONS: &str = "normal reverse alternate alternate-reverse";
const FILL_MODES: &str = "forwards backwards both";
const PLAY_STATES: &str = "running paused";

fn is_one_of(keywords: &str, word: &str) -> bool {
    let word = scan::function(word).map_or(word, |(name, _)| name);
    keywords.split(' ').any(|keyword| keyword.eq_ignore_ascii_case(word))
}

/// Whether the values are given by position: top, right, bottom and left, or two axes.
fn is_positional(shorthand: &Property) -> bool {
    let name = shorthand.name;
    ["margin", "padding", "inset", "place-", "scroll-margin", "scroll-padding"]
        .iter()
        .any(|start| name.starts_with(start))
        || ["gap", "-width", "-color", "-radius"].iter().any(|end| name.ends_with(end))
        || matches!(
            name,
            "border-style" | "border-spacing" | "overflow" | "overscroll-behavior" | "background-position"
        )
}

/// What `shorthand: value` gives `longhand`. `None` stands for the initial value.
pub(crate) fn part(shorthand: &Property, value: &str, longhand: &Property) -> Option<String> {
    if shorthand == longhand || values::is_global_keyword(value) {
        return Some(value.to_owned());
    }
    let aspect = longhand.name.rsplit('-').next()?;
    let words: Vec<&str> = scan::words(value).collect();
    let find = |wanted: &dyn Fn(&str) -> bool| words.iter().copied().find(|word| wanted(word));
    let found = match shorthand.name {
        _ if is_positional(shorthand) => {
            let index = shorthand.longhands().iter().position(|other| other.property == longhand)?;
            let given = words.split(|word| *word == "/").next()?;
            given.get(index).or(given.get(index % 2)).or(given.first()).copied()
        }
        "transition" | "animation" => return Some(timing_list(value, longhand)),
        "flex" => flex(&words, aspect),
        "flex-flow" => find(&|word| word.contains("wrap") == (aspect == "wrap")),
        "font" => font(value, longhand.name),
        "background" if aspect == "image" => find(&|word| word.ends_with(')') && !color::is_color(word)),
        "list-style" if aspect == "type" => find(&|word| !is_one_of("inside outside url", word)),
        "text-decoration" if aspect == "line" => {
            find(&|word| is_one_of("none underline overline line-through", word))
        }
        _ if aspect == "color" => find(&color::is_color),
        name if name.starts_with("border") || name == "outline" => match aspect {
            "style" => find(&|word| is_one_of(BORDER_STYLES, word)),
            "width" => find(&|word| !is_one_of(BORDER_STYLES, word) && !color::is_color(word)),
            _ => None,
        },
        _ => None,
    };
    found.map(str::to_owned)
}

/// <https://drafts.csswg.org/css-flexbox/#flex-property>
fn flex<'a>(words: &[&'a str], aspect: &str) -> Option<&'a str> {
    let words = if words == ["none"] { &["0", "0", "auto"] } else { words };
    let (numbers, others): (Vec<&str>, Vec<&str>) =
        words.iter().partition(|word| word.parse::<f32>().is_ok());
    match aspect {
        "grow" => numbers.first().copied().or(Some("1")),
        "shrink" => numbers.get(1).copied(),
        _ => others.first().or(numbers.get(2)).copied().or(Some("0%")),
    }
}

/// <https://drafts.csswg.org/css-fonts/#font-prop>
fn font<'a>(mut value: &'a str, longhand: &str) -> Option<&'a str> {
    let is_break = |byte: u8| byte.is_ascii_whitespace() || byte == b'/';
    loop {
        let (word, rest) = scan::cut(value, is_break);
        let is_weight =
            is_one_of("bold bolder lighter", word) || word.parse::<f32>().is_ok_and(|weight| weight > 0.0);
        let is_size =
            !is_weight && (word.ends_with(')') || word.starts_with(|c: char| c.is_ascii_digit() || c == '.'));
        match longhand {
            _ if value.is_empty() => return None,
            "font-weight" if is_weight => return Some(word),
            "font-style" if is_one_of("italic oblique", word) => return Some(word),
            "font-size" if is_size => return Some(word),
            _ if is_size => {
                let after = value[word.len()..].trim_ascii_start();
                let with_height =
                    after.strip_prefix('/').map(|rest| scan::cut(rest.trim_ascii_start(), is_break));
                return match longhand {
                    "line-height" => with_height.map(|(height, _)| height),
                    "font-family" => Some(with_height.map_or(after, |(_, family)| family)),
                    _ => None,
                };
            }
            _ => value = rest,
        }
    }
}

/// One longhand of `transition` or `animation`, for each member of the list.
fn timing_list(value: &str, longhand: &Property) -> String {
    let role_of = |word: &str| match word {
        _ if values::seconds(word).is_some() => "time",
        _ if is_one_of(EASINGS, word) => "function",
        _ if word == "infinite" || word.parse::<f32>().is_ok() => "count",
        _ if is_one_of(DIRECTIONS, word) => "direction",
        _ if is_one_of(FILL_MODES, word) => "mode",
        _ if is_one_of(PLAY_STATES, word) => "state",
        "allow-discrete" => "behavior",
        _ => "name",
    };
    let (role, nth) = match longhand.name.rsplit('-').next().unwrap_or_default() {
        "duration" => ("time", 0),
        "delay" => ("time", 1),
        "property" => ("name", 0),
        aspect => (aspect, 0),
    };
    let pick = |member| {
        scan::words(member).filter(|word| role_of(word) == role).nth(nth).unwrap_or(longhand.initial())
    };
    scan::list(value).map(pick).collect::<Vec<_>>().join(", ")
}

/// The shorthand's value, given those of all its longhands in order.
pub(crate) fn join(shorthand: &Property, mut parts: Vec<String>) -> String {
    if is_positional(shorthand) {
        while parts.len() > 1 && parts.last() == parts.get(parts.len().saturating_sub(3)) {
            parts.pop();
        }
        return parts.join(" ");
    }
    let longhands = shorthand.longhands();
    match shorthand.name {
        "border" if parts.chunks(3).any(|side| side != &parts[..3]) => String::new(),
        "border" => format!("{} {} {}", parts[2], parts[1], parts[0]),
        name if name.starts_with("border") || name.starts_with("flex") || name == "outline" => {
            parts.join(" ")
        }
        _ => {
            let given =
                parts.iter().zip(longhands).filter(|(part, longhand)| *part != longhand.property.initial());
            let given: Vec<&str> = given.map(|(part, _)| part.as_str()).collect();
            if given.is_empty() { parts.swap_remove(0) } else { given.join(" ") }
        }
    }
}

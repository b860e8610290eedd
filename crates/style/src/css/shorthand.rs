//! Reads a property's value into those of its longhands, and joins those again.

use std::rc::Rc;

use super::property::Property;
use super::scan;
use crate::values::components::{self, Kind, is_among};
use crate::values::grammar::{self, Piece, Term};
use crate::values::{is_global_keyword, needs_substitution};

/// A valid value.
pub(crate) struct Expansion {
    /// As the CSSOM writes it.
    pub text: String,
    /// One for each longhand, in their order. Empty if the value needs substitution first.
    pub parts: Vec<String>,
}

/// Whether the values are given by position: top, right, bottom and left, or two axes.
fn is_positional(shorthand: &Property) -> bool {
    let name = shorthand.name;
    [
        "margin",
        "padding",
        "inset",
        "place-",
        "scroll-margin",
        "scroll-padding",
        "corner-",
        "overflow",
        "overscroll",
    ]
    .iter()
    .any(|start| name.starts_with(start))
        || ["gap", "-width", "-color", "-style", "-spacing", "-size", "-delay"]
            .iter()
            .any(|end| name.ends_with(end) && name != "list-style")
}

/// Whether the value is a list, each member of which sets a member of each longhand's list.
fn is_layered(shorthand: &Property) -> bool {
    is_among(
        "animation animation-range background background-position mask mask-position transition",
        shorthand.name,
    )
}

/// `None` if the value is invalid.
pub(crate) fn expand(property: &'static Property, value: &str) -> Option<Rc<Expansion>> {
    let count = property.longhands().len();
    let expansion = if is_global_keyword(value) {
        Expansion { text: value.to_ascii_lowercase(), parts: vec![value.to_ascii_lowercase(); count] }
    } else if needs_substitution(value) {
        Expansion { text: value.to_owned(), parts: Vec::new() }
    } else if property.is_longhand() {
        let text = grammar::text_of(&grammar::listed(property.name)?.read(value)?);
        let text = if property.name == "font-family" { family_names(&text) } else { text };
        Expansion { parts: vec![text.clone()], text }
    } else if is_layered(property) {
        let layers: Vec<Expansion> =
            scan::list(value).map(|layer| expand_layer(property, layer)).collect::<Option<_>>()?;
        let list = |index: usize| match property.longhands()[index].property.name {
            "background-color" => layers.last().map(|last| last.parts[index].clone()),
            _ => {
                layers.iter().map(|layer| layer.parts[index].clone()).reduce(|list, next| list + ", " + &next)
            }
        };
        let text = layers.iter().map(|layer| &*layer.text).collect::<Vec<_>>().join(", ");
        Expansion { text, parts: (0..count).map(list).collect::<Option<_>>()? }
    } else {
        expand_layer(property, value)?
    };
    Some(Rc::new(expansion))
}

/// A name of several words is quoted, and one of a single word is not.
fn family_names(list: &str) -> String {
    const GENERIC: &str = "serif sans-serif monospace cursive fantasy system-ui math default";
    let name = |name: &str| {
        let bare = name.trim_matches('"');
        let is_word = components::split(bare).is_some_and(
            |parts| matches!(&parts[..], [only] if only.kind == Kind::Ident && only.text == bare),
        );
        match name.starts_with('"') {
            true if is_word && !is_among(GENERIC, bare) && !is_global_keyword(bare) => bare.to_owned(),
            false if name.contains(' ') => components::quoted(name),
            _ => name.to_owned(),
        }
    };
    scan::list(list).map(name).collect::<Vec<_>>().join(", ")
}

fn read(shorthand: &'static Property, value: &str) -> Option<Vec<Piece>> {
    if let Some(listed) = grammar::listed(shorthand.name) {
        return listed.read(value);
    }
    let longhands = shorthand.longhands().iter().map(|longhand| Term::Property(longhand.property));
    if !is_positional(shorthand) {
        return Term::AnyOf(longhands.collect()).read(value);
    }
    let optional = |term| Term::Repeated { term: Box::new(term), counts: [0, 1], with_commas: false };
    Term::Sequence(longhands.map(optional).collect()).read(value)
}

fn expand_layer(shorthand: &'static Property, value: &str) -> Option<Expansion> {
    let (pieces, longhands) = (read(shorthand, value)?, shorthand.longhands());
    let words: Vec<&str> = pieces.iter().map(|piece| &*piece.text).collect();
    let by_position = |given: &[&str], index: usize| {
        Some(given.get(index).or(given.get(index % 2)).or(given.first())?.to_string())
    };
    let parts: Vec<String> = match shorthand.name {
        _ if is_positional(shorthand) => {
            (0..longhands.len()).map(|index| by_position(&words, index)).collect::<Option<_>>()?
        }
        "border-radius" => {
            let corner = |index| {
                let mut radii: Vec<String> =
                    words.split(|word| *word == "/").filter_map(|axis| by_position(axis, index)).collect();
                radii.dedup();
                radii.join(" ")
            };
            (0..4).map(corner).collect()
        }
        "background-position" | "mask-position" => position(&words)?.into(),
        _ => {
            let given = given_longhands(&pieces)?;
            let part = |longhand| {
                part(shorthand, longhand, &given, &pieces).unwrap_or_else(|| omitted(longhand).to_owned())
            };
            longhands.iter().map(|longhand| part(longhand.property)).collect()
        }
    };
    let is_rewritten = is_positional(shorthand) || matches!(shorthand.name, "flex" | "border-radius");
    Some(Expansion {
        text: if is_rewritten { written(shorthand, &parts, false) } else { grammar::text_of(&pieces) },
        parts,
    })
}

/// The longhands that the grammar found values for, directly or through other shorthands.
fn given_longhands(pieces: &[Piece]) -> Option<Vec<(&'static str, String)>> {
    let mut given = Vec::new();
    for (piece, property) in pieces.iter().filter_map(|piece| Some((piece, piece.property?))) {
        let names = property.longhands().iter().map(|longhand| longhand.property.name);
        given.extend(names.zip(expand(property, &piece.text)?.parts.iter().cloned()));
    }
    Some(given)
}

/// What a shorthand resets a longhand to.
fn omitted(longhand: &Property) -> &'static str {
    if longhand.name == "font-stretch" { "normal" } else { longhand.initial() }
}

/// The value of a longhand, if the shorthand gives or implies one.
fn part(
    shorthand: &Property,
    longhand: &Property,
    given: &[(&str, String)],
    pieces: &[Piece],
) -> Option<String> {
    let of = |wanted: &str| given.iter().find(|(name, _)| *name == wanted).map(|(_, value)| value.clone());
    let mut plain = pieces.iter().filter(|piece| piece.property.is_none()).map(|piece| &*piece.text);
    let aspect = longhand.name.rsplit('-').next()?;
    // An omitted grid line repeats its opposite if that is a name.
    let named_line =
        |opposite: &str| of(opposite).filter(|line| !line.contains(' ') && line.parse::<i32>().is_err());
    of(longhand.name).or_else(|| match (shorthand.name, longhand.name) {
        ("flex", name) if given.is_empty() => {
            Some(if name == "flex-basis" { "auto" } else { "0" }.to_owned())
        }
        ("flex", "flex-grow") => Some("1".to_owned()),
        ("flex", "flex-basis") => Some("0%".to_owned()),
        ("font", "font-stretch") => plain.find(|word| *word != "/" && !given.is_empty()).map(str::to_owned),
        ("font-synthesis", _) => {
            Some(if plain.any(|word| word.ends_with(aspect)) { "auto" } else { "none" }.to_owned())
        }
        ("background" | "mask", name) if aspect == "clip" => of(&name.replace("clip", "origin")),
        ("marker", _) => of("marker-start"),
        (_, "grid-column-start" | "grid-row-end") => named_line("grid-row-start"),
        (_, "grid-column-end") if of("grid-column-start").is_some() => named_line("grid-column-start"),
        (_, "grid-column-end") => named_line("grid-row-start"),
        ("grid", "grid-auto-flow") => {
            let axis = if of("grid-template-rows").is_some() { "column" } else { "row" };
            Some(if plain.any(|word| word == "dense") { format!("{axis} dense") } else { axis.to_owned() })
        }
        ("grid-template", "grid-template-areas") => plain
            .filter(|word| word.starts_with('"'))
            .map(str::to_owned)
            .reduce(|rows, row| rows + " " + &row),
        ("grid-template", "grid-template-rows") => {
            let words: Vec<&str> = plain.filter(|word| !word.starts_with('[') && *word != "/").collect();
            let size = |row: &[&str]| row.first().copied().unwrap_or("auto").to_owned();
            words
                .split(|word| word.starts_with('"'))
                .skip(1)
                .map(size)
                .reduce(|sizes, size| sizes + " " + &size)
        }
        ("border" | "border-block" | "border-inline", name) if !name.contains("image") => {
            of(&format!("border-top-{aspect}"))
        }
        ("rule", _) => of(&format!("column-rule-{aspect}")),
        _ => None,
    })
}

/// The horizontal and the vertical part of a `<position>`.
fn position(words: &[&str]) -> Option<[String; 2]> {
    let is_offset = |word: &str| !is_among("left center right top bottom", word);
    let mut parts: Vec<String> =
        words.chunk_by(|_, next| words.len() > 2 && is_offset(next)).map(|part| part.join(" ")).collect();
    parts.resize(parts.len().max(2), "center".to_owned());
    let [first, second] = <[String; 2]>::try_from(parts).ok()?;
    let is_swapped = ["top", "bottom"].iter().any(|edge| first.starts_with(edge))
        || ["left", "right"].iter().any(|edge| second.starts_with(edge));
    Some(if is_swapped { [second, first] } else { [first, second] })
}

/// The value of the shorthand that would give its longhands just these values, if there is one.
pub(crate) fn join(shorthand: &'static Property, parts: &[String]) -> Option<String> {
    if parts.iter().any(|part| is_global_keyword(part)) {
        return parts.iter().all(|part| *part == parts[0]).then(|| parts[0].clone());
    }
    Some(written(shorthand, parts, false))
        .filter(|text| expand(shorthand, text).is_some_and(|again| again.parts == parts))
}

/// The longhands' values in the shorthand's form. A computed value says more of what could be left out.
pub(crate) fn written(shorthand: &Property, parts: &[String], is_computed: bool) -> String {
    let longhands = shorthand.longhands();
    let is_given = |index: &usize| parts[*index] != omitted(longhands[*index].property);
    let chosen = |indices: &[usize], keeps_all: bool| {
        let given: Vec<&str> = indices
            .iter()
            .filter(|index| keeps_all || is_given(index))
            .map(|&index| &*parts[index])
            .collect();
        if given.is_empty() { parts[indices[0]].clone() } else { given.join(" ") }
    };
    let all: Vec<usize> = (0..parts.len()).collect();
    let depth = parts.iter().map(|part| scan::list(part).count()).max().unwrap_or(1);
    match shorthand.name {
        _ if is_layered(shorthand) && depth > 1 => {
            let layer = |index: usize| {
                let member =
                    |(part, longhand): (&String, &super::property::Longhand)| match longhand.property.name {
                        "background-color" if index + 1 < depth => longhand.property.initial().to_owned(),
                        _ => scan::list(part)
                            .nth(index % scan::list(part).count().max(1))
                            .unwrap_or_default()
                            .to_owned(),
                    };
                written(shorthand, &parts.iter().zip(longhands).map(member).collect::<Vec<_>>(), is_computed)
            };
            (0..depth).map(layer).collect::<Vec<_>>().join(", ")
        }
        _ if is_positional(shorthand) => shortest(parts.iter().map(String::as_str).collect()),
        "border-radius" => {
            let mut axes = [0, 1]
                .map(|axis| {
                    shortest(
                        parts.iter().filter_map(|corner| scan::words(corner).take(axis + 1).last()).collect(),
                    )
                })
                .to_vec();
            axes.dedup();
            axes.join(" / ")
        }
        "border" | "border-block" | "border-inline"
            if parts.chunks_exact(3).take(4).any(|side| side != &parts[..3]) =>
        {
            String::new()
        }
        "border" | "border-block" | "border-inline" => chosen(&[0, 1, 2], is_computed),
        "flex" | "background-position" | "mask-position" => parts.join(" "),
        "font" => {
            let height =
                Some(11).filter(is_given).map(|index| format!(" / {}", parts[index])).unwrap_or_default();
            let leading = [0, 2, 8, 9]
                .into_iter()
                .filter(|index| is_given(index) && !is_among("400 100%", &parts[*index]));
            leading.map(|index| format!("{} ", parts[index])).collect::<String>()
                + &format!("{}{height} {}", parts[10], parts[12])
        }
        "grid-area" | "grid-row" | "grid-column" => {
            parts[..=all.into_iter().rfind(is_given).unwrap_or(0)].join(" / ")
        }
        "font-synthesis" => {
            let made =
                ["weight", "style", "small-caps"].into_iter().zip(parts).filter(|(_, part)| *part == "auto");
            made.map(|(name, _)| name.to_owned())
                .reduce(|all, name| all + " " + &name)
                .unwrap_or_else(|| "none".to_owned())
        }
        "grid" | "grid-template" if is_given(&0) || is_given(&1) => parts[..2].join(" / "),
        "transition" if is_given(&3) && !is_given(&1) => parts[..4].join(" "),
        name => {
            chosen(&all, is_computed && (name.starts_with("border-") || is_among("outline flex-flow", name)))
        }
    }
}

/// Leaves out the sides that their opposites imply.
fn shortest(mut sides: Vec<&str>) -> String {
    while sides.len() > 1 && sides.last() == sides.get(sides.len().saturating_sub(3)) {
        sides.pop();
    }
    sides.join(" ")
}

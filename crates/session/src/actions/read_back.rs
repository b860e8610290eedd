//! Whether a value held, once the page has had its say.

use dom::{Dom, Edge, NodeId};
use reader::Page;
use style::Concealment;

use super::controls::{self, is_displayed, kind, role};
use super::fields::plain;
use super::sliding;

/// How many levels above its input a widget may show the value.
const FACE_DEPTH: usize = 5;
/// An editor draws only the lines near its caret, which is at the end of what was typed.
const LINES_SEEN: usize = 3;
const LINE_END_CHARS: usize = 60;
/// Shorter texts are drawn whole.
const WHOLLY_DRAWN_LINES: usize = 20;

/// What a control should be like after it was set.
#[derive(Clone)]
pub(super) enum Expectation {
    Text(String),
    /// By value or label.
    Options(Vec<String>),
    Checked(bool),
    Position(f64),
    /// An option with this label was clicked, in a picker that had this face.
    Picked {
        label: String,
        face: String,
    },
}

#[derive(Debug, PartialEq)]
pub(super) enum Reading {
    Held,
    /// The field has the same value, written its own way.
    Rewritten(String),
    /// It has this instead.
    Lost(String),
}

pub(super) fn read(page: &Page, control: NodeId, expected: &Expectation) -> Reading {
    let dom = page.dom;
    let unless = |holds: bool, instead: String| if holds { Reading::Held } else { Reading::Lost(instead) };
    match expected {
        Expectation::Text(text) => read_text(page, control, text),
        Expectation::Checked(on) => unless(controls::is_checked(dom, control) == *on, (!on).to_string()),
        Expectation::Position(goal) => {
            let position = sliding::position(dom, control);
            unless(position.is_some_and(|position| sliding::is_at(position, *goal)), value(page, control))
        }
        Expectation::Options(wanted) => {
            let wanted: Vec<_> = wanted.iter().map(String::as_str).collect();
            let chosen = dom.selected_options(control);
            // A choice may disable its list, or take its option out of it.
            let holds = dom.find_options(control, &wanted).ok().is_none_or(|options| {
                options.iter().all(|&option| dom.selected(option)) && chosen.len() <= options.len()
            });
            unless(
                holds,
                chosen.into_iter().map(|option| dom.option_label(option)).collect::<Vec<_>>().join(", "),
            )
        }
        Expectation::Picked { label, face: before } => {
            let now = face(page, control);
            unless(now != *before || squeezed(&plain(&now)).contains(&squeezed(&plain(label))), now)
        }
    }
}

pub(super) fn value(page: &Page, field: NodeId) -> String {
    match page.dom.tag(field) {
        "input" | "textarea" | "select" => page.dom.value(field),
        _ => page.dom.attr(field, "aria-valuenow").map_or_else(|| drawn_text(page, field), Into::into),
    }
}

fn read_text(page: &Page, field: NodeId, wanted: &str) -> Reading {
    let (got, is_editable) = (value(page, field), !matches!(page.dom.tag(field), "input" | "textarea"));
    let is_long = wanted.lines().count() > WHOLLY_DRAWN_LINES;
    if got.trim() == wanted.trim() || is_editable && squeezed(&got) == squeezed(wanted) {
        return Reading::Held;
    }
    if is_same_value(wanted, &got) {
        return Reading::Rewritten(got);
    }
    // The text area of an editor only catches keys, and a field for tags turns its text into one.
    let is_elsewhere =
        if is_editable { is_long } else { page.dom.tag(field) == "textarea" || got.is_empty() };
    match is_elsewhere.then(|| if is_editable { got.clone() } else { widget_text(page, field) }) {
        Some(drawn) if shows_end_of(&drawn, wanted) => Reading::Held,
        Some(drawn) if page.dom.tag(field) == "textarea" && !page.is_readable(field) => Reading::Lost(drawn),
        _ => Reading::Lost(got),
    }
}

fn squeezed(text: &str) -> String {
    text.chars()
        .filter(|&c| !c.is_whitespace() && !matches!(c, '\u{200b}' | '\u{200c}' | '\u{feff}'))
        .collect()
}

fn shows_end_of(drawn: &str, wanted: &str) -> bool {
    let drawn = squeezed(drawn);
    let mut lines =
        wanted.lines().rev().map(squeezed).filter(|line| !line.is_empty()).take(LINES_SEEN).peekable();
    lines.peek().is_some()
        && lines.all(|line| {
            drawn.contains(&line[line.char_indices().rev().nth(LINE_END_CHARS).map_or(0, |(at, _)| at)..])
        })
}

/// Whether a mask or a formatter made `got` of `wanted`: `5` and `$5.00`, `ann` and `ANN`, two orders of a date.
fn is_same_value(wanted: &str, got: &str) -> bool {
    let letters = |text: &str| {
        text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect::<String>()
    };
    let groups = |text: &str| {
        let mut groups: Vec<u64> =
            text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect();
        groups.sort_unstable();
        groups
    };
    if let Some(number) = dom::InputType::Number.to_number(wanted.trim()) {
        let amounts = amounts(got);
        // A mask for cents makes 5.00 of 500, while a telephone or card number is no amount.
        let has_decimals = got
            .rsplit_once(['.', ','])
            .is_some_and(|(_, end)| end.matches(|c: char| c.is_ascii_digit()).count() <= 2);
        let is_amount = wanted.contains(['.', '-']) || has_decimals;
        if amounts.contains(&Some(number)) || is_amount {
            return amounts.contains(&Some(number));
        }
    }
    let is_date = groups(wanted).len() >= 3 && !wanted.contains(char::is_alphabetic);
    let has_dialling_code =
        got.starts_with('+') && letters(wanted).len() >= 7 && letters(got).ends_with(&letters(wanted));
    !letters(wanted).is_empty()
        && (letters(wanted) == letters(got) || has_dialling_code || is_date && groups(wanted) == groups(got))
}

/// The number in `text`, read with a decimal point and with a decimal comma. The other mark must group thousands.
fn amounts(text: &str) -> [Option<f64>; 2] {
    [('.', ','), (',', '.')].map(|(point, group)| {
        let is_grouped = text
            .rsplit_once(group)
            .is_none_or(|(_, end)| end.chars().take_while(char::is_ascii_digit).count() == 3);
        let kept = text.chars().filter(|&c| c.is_ascii_digit() || c == '-' || c == point);
        kept.map(|c| if c == point { '.' } else { c }).collect::<String>().parse().ok().filter(|_| is_grouped)
    })
}

/// What a picker shows of its choice.
pub(super) fn face(page: &Page, picker: NodeId) -> String {
    let dom = page.dom;
    if role(dom, picker) == "listbox" {
        let chosen =
            controls::elements(dom, picker).filter(|&node| dom.attr(node, "aria-selected") == Some("true"));
        return chosen.map(|option| drawn_text(page, option)).collect::<Vec<_>>().join(", ");
    }
    match value(page, picker) {
        own if own.trim().is_empty() => widget_text(page, picker),
        own => own,
    }
}

/// The text of the largest box around `field` that holds no other field.
fn widget_text(page: &Page, field: NodeId) -> String {
    let dom = page.dom;
    let is_other = |node| {
        node != field
            && !dom.contains(node, field)
            && kind(dom, node).is_some()
            && !is_aside(dom, node)
            && dom.attr(node, "aria-hidden") != Some("true")
            && is_displayed(page, node)
    };
    let is_own = |&node: &NodeId| {
        !matches!(dom.tag(node), "form" | "main" | "body") && !controls::elements(dom, node).any(is_other)
    };
    let widget = dom.flat_ancestors(field).take(FACE_DEPTH).take_while(is_own).last();
    widget.map(|widget| drawn_text(page, widget)).unwrap_or_default()
}

/// Whether the element's text is about a value, and not the value: options, labels and announcements.
pub(super) fn is_aside(dom: &Dom, node: NodeId) -> bool {
    matches!(role(dom, node), "listbox" | "option" | "status" | "alert" | "log")
        || dom.attr(node, "aria-live").is_some_and(|live| live != "off")
        || dom.has_attr(node, "data-slate-placeholder")
}

/// The text that is on the screen at `root`, a line to a block, hidden from screen readers or not.
pub(super) fn drawn_text(page: &Page, root: NodeId) -> String {
    let (dom, mut text) = (page.dom, String::new());
    let mut edges = dom.flat_traverse(root);
    while let Some(edge) = edges.next() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        let is_left_out = || {
            dom.tag(node) == "textarea"
                || is_aside(dom, node)
                || page.styles.concealment(dom, node) == Concealment::NoBox
        };
        match (edge, dom.text(node)) {
            (Edge::Open(_), Some(_)) if page.styles.concealment(dom, node) == Concealment::Invisible => {}
            (Edge::Open(_), Some(part)) => text.push_str(part),
            (Edge::Open(_), None) if node != root && dom.is_element(node) && is_left_out() => {
                edges.skip_children()
            }
            _ if page.is_block(node) && !text.ends_with('\n') => text.push('\n'),
            _ => {}
        }
    }
    text.trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_format_keeps_a_value_and_a_limit_does_not() {
        for (wanted, got, is_same) in [
            ("4111111111111111", "4111 1111 1111 1111", true),
            ("5551234567", "+1 (555) 123-4567", true),
            ("ab1 2cd", "AB1 2CD", true),
            ("1234.5", "1.234,50 €", true),
            ("5", "$5.00", true),
            ("2030-01-02", "02/01/2030", true),
            ("500", "5.00", false),
            ("1.5", "15", false),
            ("-3", "3", false),
            ("100", "10", false),
            ("2030-01-02", "2030-01-03", false),
            ("?", "", false),
        ] {
            assert_eq!(is_same_value(wanted, got), is_same, "{wanted} as {got}");
        }
    }
}

//! Finding the field that a caller means by a label, a name or a ref.

use std::collections::HashMap;

use dom::{Dom, Edge, InputType, NodeId, Ref};
use reader::Presence;
use reader::snapshot::Names;

use crate::strings::shorten;

const MAX_LISTED: usize = 25;
const MAX_NAME_CHARS: usize = 60;

/// A control, or the radio buttons or check boxes that share a name.
pub(super) struct Field {
    pub controls: Vec<NodeId>,
    pub form: Option<NodeId>,
    /// The label of each control.
    pub labels: Vec<String>,
    /// The label of the group around the controls.
    legend: String,
    shown: bool,
}

/// A field, or the one control of it that was named.
#[derive(Clone, Copy)]
pub(super) struct Found<'a> {
    pub field: &'a Field,
    pub control: Option<NodeId>,
}

pub(super) fn fields_of(page: &reader::Page) -> Vec<Field> {
    let (dom, names) = (page.dom, Names::new(page));
    let (mut fields, mut groups) = (Vec::<Field>::new(), HashMap::new());
    let opened = dom.flat_traverse(page.document).filter_map(|edge| match edge {
        Edge::Open(node) if takes_input(dom, node) => Some(node),
        _ => None,
    });
    for control in opened {
        let (form, kind) = (dom.form_owner(control), dom.input_type(control));
        let group =
            dom.attr(control, "name").filter(|_| kind.is_checkable()).map(|name| (form, kind.as_str(), name));
        let index = group.map_or(fields.len(), |group| *groups.entry(group).or_insert(fields.len()));
        if index == fields.len() {
            let legend = if kind.is_checkable() {
                group_of(dom, control).map(|group| names.name(group))
            } else {
                None
            };
            let legend = legend.unwrap_or_default();
            fields.push(Field { controls: Vec::new(), form, labels: Vec::new(), legend, shown: false });
        }
        fields[index].controls.push(control);
        fields[index].labels.push(names.name(control));
        fields[index].shown |= page.presence(control) != Presence::Concealed;
    }
    fields
}

fn takes_input(dom: &Dom, node: NodeId) -> bool {
    match dom.tag(node) {
        "input" => !dom.input_type(node).is_button() && dom.input_type(node) != InputType::Hidden,
        "select" | "textarea" => true,
        _ => dom.own_editability(node) == Some(true),
    }
}

fn group_of(dom: &Dom, control: NodeId) -> Option<NodeId> {
    dom.ancestors(control).find(|&node| {
        dom.tag(node) == "fieldset" || matches!(dom.attr(node, "role"), Some("radiogroup" | "group"))
    })
}

/// The form in which labels compare: "E-mail: *" is "e-mail".
pub(super) fn plain(label: &str) -> String {
    let words = label.split_whitespace().collect::<Vec<_>>().join(" ");
    words.trim_matches([':', '：', '*', ' ']).to_lowercase()
}

/// The fields that fit `key` in the most exact way that any does. More than one is an ambiguity.
pub(super) fn matching<'a>(dom: &Dom, fields: &'a [Field], key: &str) -> Vec<Found<'a>> {
    let (node, wanted) = (key.parse::<Ref>().ok().and_then(|reference| dom.resolve(reference)), plain(key));
    let attr_is = |control, name| dom.attr(control, name).is_some_and(|value| plain(value) == wanted);
    let whole = |field: &'a Field, fits: bool| Vec::from_iter(fits.then_some(Found { field, control: None }));
    let each = |field: &'a Field, fits: &dyn Fn(NodeId, &str) -> bool| {
        let fitting =
            field.controls.iter().zip(&field.labels).filter(|(control, label)| fits(**control, label));
        fitting.map(|(&control, _)| Found { field, control: Some(control) }).collect::<Vec<_>>()
    };
    let ways: [&dyn Fn(&'a Field) -> Vec<Found<'a>>; 6] = [
        &|field| each(field, &|control, _| Some(control) == node.map(|node| dom.field_for(node))),
        &|field| whole(field, dom.attr(field.controls[0], "name") == Some(key)),
        &|field| each(field, &|_, label| plain(label) == wanted),
        &|field| whole(field, plain(&field.legend) == wanted || attr_is(field.controls[0], "name")),
        &|field| each(field, &|control, _| attr_is(control, "id") || attr_is(control, "placeholder")),
        &|field| each(field, &|_, label| has_words(&plain(label), &wanted)),
    ];
    let ways = ways.iter().filter(|_| !wanted.is_empty());
    let found =
        ways.map(|way| fields.iter().flat_map(way).collect::<Vec<_>>()).find(|found| !found.is_empty());
    preferring(found.unwrap_or_default(), |found| found.field.shown)
}

fn has_words(label: &str, wanted: &str) -> bool {
    label.match_indices(wanted).any(|(at, _)| {
        !label[..at].ends_with(char::is_alphanumeric)
            && !label[at + wanted.len()..].starts_with(char::is_alphanumeric)
    })
}

/// Those that pass, unless none does.
pub(super) fn preferring<T>(mut items: Vec<T>, passes: impl Fn(&T) -> bool) -> Vec<T> {
    if items.iter().any(&passes) {
        items.retain(passes);
    }
    items
}

/// Fields as a caller could name them.
pub(super) fn list<'a>(dom: &Dom, found: impl ExactSizeIterator<Item = Found<'a>>) -> String {
    let describe = |Found { field, control }: Found| {
        let index = field.controls.iter().position(|&other| Some(other) == control);
        let label = if field.controls.len() > 1 && index.is_none() {
            &field.legend
        } else {
            &field.labels[index.unwrap_or(0)]
        };
        let control = control.unwrap_or(field.controls[0]);
        let name = dom.attr(control, "name").map(|name| format!(" name={:?}", shorten(name, MAX_NAME_CHARS)));
        format!("{} {:?}{}", dom.reference(control), shorten(label, MAX_NAME_CHARS), name.unwrap_or_default())
    };
    let more = found.len().checked_sub(MAX_LISTED + 1).map(|over| format!("and {} more", over + 1));
    let listed: Vec<_> = found.take(MAX_LISTED).map(describe).chain(more).collect();
    if listed.is_empty() { "none".into() } else { listed.join(", ") }
}

//! Finding the field that a caller means by a label, a name or a ref.

use std::collections::HashMap;

use dom::{Dom, Edge, NodeId, Ref};
use reader::snapshot::Names;
use reader::{Page, Presence};

use super::controls::{self, Kind, kind, role};
use crate::strings::shorten;

const MAX_LISTED: usize = 25;
const MAX_NAME_CHARS: usize = 60;

/// A control, or the radio buttons or check boxes that belong together.
pub(super) struct Field {
    pub controls: Vec<NodeId>,
    pub form: Option<NodeId>,
    /// The label of each control.
    pub labels: Vec<String>,
    /// The label of the group around the controls.
    legend: String,
    /// Of fields with one name, a user means the one that ranks highest.
    prominence: u8,
}

/// A field, or the one control of it that was named.
#[derive(Clone, Copy)]
pub(super) struct Found {
    field: usize,
    member: Option<usize>,
}

/// The fields of a page and its frames, indexed by all that they can be called.
#[derive(Default)]
pub(super) struct Fields {
    all: Vec<Field>,
    by_control: HashMap<NodeId, Found>,
    by_name: HashMap<(Naming, String), Vec<Found>>,
}

/// The ways to name a field, the most exact first.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Naming {
    ExactName,
    Label,
    LegendOrName,
    IdOrPlaceholder,
    WordOfLabel,
}

#[derive(PartialEq, Eq, Hash)]
enum Group<'a> {
    Named(Option<NodeId>, bool, &'a str),
    Inside(NodeId),
}

impl Fields {
    /// With `within`, only the fields of that form or element.
    pub fn of(page: &Page, within: Option<NodeId>) -> Self {
        let (dom, mut fields) = (page.dom, Self::default());
        fields.add_document(page);
        for document in controls::elements(dom, page.document).filter_map(|node| dom.content_document(node)) {
            fields.add_document(&page.frame(document));
        }
        fields.all.retain(|field| {
            within.is_none_or(|form| {
                field.form == Some(form)
                    || controls::outwards(dom, field.controls[0]).any(|node| node == form)
            })
        });
        (0..fields.all.len()).for_each(|field| fields.index(dom, field));
        fields
    }

    fn add_document(&mut self, page: &Page) {
        let (dom, names, mut groups) = (page.dom, Names::new(page), HashMap::new());
        let mut legends = HashMap::new();
        for edge in dom.flat_traverse(page.document) {
            let Edge::Open(control) = edge else { continue };
            let Some(kind) = kind(dom, control).filter(|_| !wraps_native_control(dom, control)) else {
                continue;
            };
            let form = controls::form_of(dom, control);
            let around =
                matches!(kind, Kind::Toggle | Kind::Radio).then(|| group_around(dom, control)).flatten();
            let group = match (dom.tag(control), kind, dom.attr(control, "name")) {
                ("input", Kind::Toggle | Kind::Radio, Some(name)) => {
                    Some(Group::Named(form, kind == Kind::Radio, name))
                }
                (_, Kind::Radio, _) => around.or(dom.parent(control)).map(Group::Inside),
                _ => None,
            };
            let index = group.map_or(self.all.len(), |group| *groups.entry(group).or_insert(self.all.len()));
            if index == self.all.len() {
                let legend =
                    around.map(|group| legends.entry(group).or_insert_with(|| names.name(group)).clone());
                let legend = legend.unwrap_or_default();
                self.all.push(Field {
                    controls: Vec::new(),
                    form,
                    labels: Vec::new(),
                    legend,
                    prominence: 0,
                });
            }
            let field = &mut self.all[index];
            field.controls.push(control);
            field.labels.push(label(dom, &names, control));
            field.prominence = field.prominence.max(prominence(page, control));
        }
    }

    fn index(&mut self, dom: &Dom, index: usize) {
        let (field, by_name) = (&self.all[index], &mut self.by_name);
        let mut add = |naming, name: String, member| {
            let entry = by_name.entry((naming, name)).or_default();
            if entry.last().is_none_or(|last| (last.field, last.member) != (index, member)) {
                entry.push(Found { field: index, member });
            }
        };
        let name = dom.attr(field.controls[0], "name").unwrap_or("");
        add(Naming::ExactName, name.into(), None);
        add(Naming::LegendOrName, plain(name), None);
        add(Naming::LegendOrName, plain(&field.legend), None);
        for (member, (&control, label)) in field.controls.iter().zip(&field.labels).enumerate() {
            self.by_control.insert(control, Found { field: index, member: Some(member) });
            let label = plain(label);
            words(&label).for_each(|word| add(Naming::WordOfLabel, word.into(), Some(member)));
            add(Naming::Label, label, Some(member));
            for text in ["id", "placeholder"].into_iter().filter_map(|name| dom.attr(control, name)) {
                add(Naming::IdOrPlaceholder, plain(text), Some(member));
            }
        }
    }

    pub fn field(&self, found: Found) -> &Field {
        &self.all[found.field]
    }

    /// The control that was named, or the only one of its field.
    pub fn single(&self, found: Found) -> Option<NodeId> {
        let controls = &self.field(found).controls;
        found.member.or((controls.len() == 1).then_some(0)).map(|member| controls[member])
    }

    /// The fields that fit `key` in the most exact way that any does. More than one is an ambiguity.
    pub fn matching(&self, page: &Page, key: &str) -> Vec<Found> {
        if let Ok(reference) = key.parse::<Ref>() {
            return Vec::from_iter(page.dom.resolve(reference).and_then(|node| self.at(page, node)));
        }
        let wanted = plain(key);
        let called = |naming, name: &str| {
            self.by_name.get(&(naming, name.to_owned())).filter(|_| !wanted.is_empty()).map(Vec::as_slice)
        };
        let loosely = || {
            [Naming::Label, Naming::LegendOrName, Naming::IdOrPlaceholder]
                .into_iter()
                .find_map(|naming| called(naming, &wanted))
        };
        let mut found =
            called(Naming::ExactName, key).or_else(loosely).map(<[_]>::to_vec).unwrap_or_else(|| {
                let by_word =
                    words(&wanted).map(|word| called(Naming::WordOfLabel, word).unwrap_or_default());
                let rarest = by_word.min_by_key(|found| found.len()).unwrap_or_default();
                rarest
                    .iter()
                    .copied()
                    .filter(|&found| has_words(&plain(self.label(found)), &wanted))
                    .collect()
            });
        let highest = found.iter().map(|&found| self.field(found).prominence).max();
        found.retain(|&found| Some(self.field(found).prominence) == highest);
        found
    }

    fn at(&self, page: &Page, node: NodeId) -> Option<Found> {
        let dom = page.dom;
        let inner = || controls::elements(dom, node).find_map(|inner| self.by_control.get(&inner)).copied();
        match self.by_control.get(&controls::meant_by(page, node)) {
            None if role(dom, node) == "radiogroup" => inner().map(|found| Found { member: None, ..found }),
            None if wraps_native_control(dom, node) => inner(),
            found => found.copied(),
        }
    }

    fn label(&self, found: Found) -> &str {
        let field = self.field(found);
        match found.member {
            None if field.controls.len() > 1 => &field.legend,
            member => &field.labels[member.unwrap_or(0)],
        }
    }

    /// Every field, those that show first.
    pub fn every(&self) -> Vec<Found> {
        let mut every: Vec<_> = (0..self.all.len()).map(|field| Found { field, member: None }).collect();
        every.sort_by_key(|&found| self.field(found).prominence <= 1);
        every
    }

    pub fn members(&self, found: Found) -> Vec<Found> {
        (0..self.field(found).controls.len()).map(|member| Found { member: Some(member), ..found }).collect()
    }

    /// Fields as a caller could name them.
    pub fn list(&self, dom: &Dom, found: Vec<Found>) -> String {
        listing(found.into_iter().map(|found| {
            let control = self.field(found).controls[found.member.unwrap_or(0)];
            let name =
                dom.attr(control, "name").map(|name| format!(" name={:?}", shorten(name, MAX_NAME_CHARS)));
            let label = shorten(self.label(found), MAX_NAME_CHARS);
            format!("{} {label:?}{}", dom.reference(control), name.unwrap_or_default())
        }))
    }
}

/// An ARIA box or combobox around a real one leaves the work to it, unless that is only its mirror.
fn wraps_native_control(dom: &Dom, node: NodeId) -> bool {
    let is_wrapped = |inner| {
        let mut between = dom.inclusive_ancestors(inner).take_while(|&above| above != node);
        dom.tag(inner) == "input"
            && kind(dom, inner).is_some()
            && between.all(|above| dom.attr(above, "aria-hidden") != Some("true"))
    };
    matches!(role(dom, node), "checkbox" | "switch" | "radio" | "combobox" | "slider" | "spinbutton")
        && dom.descendants(node).any(is_wrapped)
}

fn label(dom: &Dom, names: &Names, control: NodeId) -> String {
    let wrappers =
        controls::with_wrappers(dom, control).skip(1).filter(|&node| wraps_native_control(dom, node));
    let frame = dom
        .attr(dom.frame_element(control).unwrap_or(control), "title")
        .filter(|_| dom.tag(control) == "body");
    let mut labels =
        std::iter::once(control).chain(wrappers).map(|node| names.name(node)).chain(frame.map(Into::into));
    labels.find(|label| !label.is_empty()).unwrap_or_default()
}

/// A list box may share the name of its combobox, and a hidden input that of the widget that it mirrors.
fn prominence(page: &Page, control: NodeId) -> u8 {
    let is_secondary =
        role(page.dom, control) == "listbox" || page.dom.attr(control, "aria-hidden") == Some("true");
    match (controls::is_displayed(page, control), page.dom.inert_cause(control)) {
        (false, _) | (_, Some(_)) => 0,
        _ if is_secondary => 1,
        _ if page.presence(control) == Presence::Concealed => 2,
        _ if page
            .dom
            .flat_ancestors(control)
            .any(|node| page.dom.attr(node, "aria-modal") == Some("true")) =>
        {
            4
        }
        _ => 3,
    }
}

fn group_around(dom: &Dom, control: NodeId) -> Option<NodeId> {
    dom.ancestors(control)
        .find(|&node| dom.tag(node) == "fieldset" || matches!(role(dom, node), "radiogroup" | "group"))
}

/// The form in which labels compare: "E-mail: *" is "e-mail".
pub(super) fn plain(label: &str) -> String {
    let words = label.split_whitespace().collect::<Vec<_>>().join(" ");
    words.trim_matches([':', '：', '*', ' ']).to_lowercase()
}

fn words(label: &str) -> impl Iterator<Item = &str> {
    label.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

pub(super) fn has_words(label: &str, wanted: &str) -> bool {
    label.match_indices(wanted).any(|(at, _)| {
        !label[..at].ends_with(char::is_alphanumeric)
            && !label[at + wanted.len()..].starts_with(char::is_alphanumeric)
    })
}

/// The first few, for a message.
pub(super) fn listing(items: impl ExactSizeIterator<Item = String>) -> String {
    let more = items.len().checked_sub(MAX_LISTED + 1).map(|over| format!("and {} more", over + 1));
    let listed: Vec<_> = items.take(MAX_LISTED).chain(more).collect();
    if listed.is_empty() { "none".into() } else { listed.join(", ") }
}

/// What to call a control in a message.
fn display_name(dom: &Dom, names: &Names, control: NodeId) -> String {
    let label = label(dom, names, control);
    shorten(if label.is_empty() { dom.attr(control, "name").unwrap_or("") } else { &label }, MAX_NAME_CHARS)
}

/// An element's ref, and its name or else the start of its text.
pub(super) fn describe(page: &Page, element: NodeId) -> String {
    let view = page.frame(page.dom.owner(element));
    let name = match display_name(page.dom, &Names::new(&view), element) {
        name if name.is_empty() && kind(page.dom, element).is_none() => {
            view.text_up_to(element, MAX_NAME_CHARS)
        }
        name => name,
    };
    let reference = page.dom.reference(element);
    if name.is_empty() { reference.to_string() } else { format!("{reference} {name:?}") }
}

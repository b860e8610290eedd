//! Brings one mirrored document up to date with a snapshot. A node that Chrome still has stays the same node, so
//! it keeps its ref, and a page that has not changed is not touched.

use dom::{
    Attribute, Doctype, Dom, Flags, InputType, NodeId, QualName, QuirksMode, ShadowInit, UploadFile,
    ValueMode, names, ns,
};
use rustc_hash::FxHashMap;
use style::{Display, Reported};

use super::appearance;
use super::snapshot::{Document, Facts, Snapshot};

const ELEMENT: u8 = 1;
const TEXT: u8 = 3;
const CDATA: u8 = 4;
const COMMENT: u8 = 8;
const DOCTYPE: u8 = 10;

pub(super) struct Copy<'a> {
    pub dom: &'a mut Dom,
    pub snapshot: &'a Snapshot,
    pub from: &'a Document,
    pub facts: &'a Facts,
    pub document: NodeId,
    /// By backend node id.
    pub nodes: &'a mut FxHashMap<i64, NodeId>,
    /// By node index.
    pub reports: &'a mut Vec<Option<Reported>>,
    pub max_depth: usize,
}

/// Where the children of a node of the flat tree belong.
#[derive(Clone, Copy)]
struct Place {
    parent: NodeId,
    /// The slot that shows them, if `parent` is its host.
    slot: Option<NodeId>,
    /// The index of the host whose shadow tree they are in.
    host: Option<usize>,
    depth: usize,
    appearance: Reported,
    in_scroller: bool,
}

#[derive(Clone, Copy)]
struct Copied {
    node: NodeId,
    /// The index of the host whose shadow tree it is in.
    host: Option<usize>,
    inside: Place,
}

impl Copy<'_> {
    /// Copies the first `limit` nodes, and gives each one's counterpart.
    pub fn run(&mut self, limit: usize) -> Vec<Option<NodeId>> {
        let (nodes, document) = (&self.from.nodes, self.document);
        let count = nodes.parent_index.len().min(limit).max(1);
        let (boxes, holds_box) = self.boxes();
        let top = Place {
            parent: document,
            slot: None,
            host: None,
            depth: 0,
            appearance: Reported::default(),
            in_scroller: false,
        };
        let mut copies = vec![None; count];
        copies[0] = Some(Copied { node: document, host: None, inside: top });
        let mut children: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::from_iter([(document, Vec::new())]);
        let mut assigned: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        let mut parents = vec![document];

        for index in 1..count {
            let above =
                usize::try_from(nodes.parent_index[index]).ok().and_then(|parent| *copies.get(parent)?);
            let Some(Copied { inside: place, .. }) = above.filter(|_| !nodes.pseudo_type.has(index)) else {
                continue;
            };
            let Some(node) = self.node(index, place.parent) else { continue };
            children.entry(place.parent).or_default().push(node);
            if let Some(slot) = place.slot {
                assigned.entry(slot).or_default().push(node);
            }
            if !self.dom.is_element(node) {
                continue;
            }
            let id = nodes.backend_node_id[index];
            let mut inside = Place { parent: node, slot: None, depth: place.depth + 1, ..place };
            self.appearance(index, node, boxes[index], holds_box[index], &mut inside);
            parents.push(node);
            if let Some(root) = self.facts.has(id, "host").then(|| self.shadow_root(node)).flatten() {
                parents.push(root);
                (inside.parent, inside.host) = (root, Some(index));
            } else if let Some(host) =
                place.host.and_then(|host| copies[host]).filter(|_| self.dom.tag(node) == "slot")
            {
                assigned.entry(node).or_default();
                if self.facts.has(id, "filled") {
                    (inside.parent, inside.slot, inside.host) = (host.node, Some(node), host.host);
                }
            }
            let inside = if inside.depth > self.max_depth { place } else { inside };
            copies[index] = Some(Copied { node, host: place.host, inside });
        }

        // Detaching comes first, since a node may have moved into what was its descendant.
        parents.retain(|parent| {
            !self.dom.children(*parent).eq(children.get(parent).into_iter().flatten().copied())
        });
        parents.iter().for_each(|&parent| self.dom.replace_children(parent, None));
        for parent in parents {
            children.remove(&parent).into_iter().flatten().for_each(|child| self.dom.append(parent, child));
        }
        for (slot, nodes) in assigned {
            if self.dom.assigned_nodes(slot) != nodes {
                self.dom.assign_manually(slot, &nodes);
            }
        }
        let copies: Vec<_> = copies.into_iter().map(|copy| Some(copy?.node)).collect();
        self.states(&copies);
        copies
    }

    /// By node: the first of its boxes, and whether there is a box within it.
    fn boxes(&self) -> (Vec<Option<usize>>, Vec<bool>) {
        let parents = &self.from.nodes.parent_index;
        let (mut boxes, mut holds_box) = (vec![None; parents.len()], vec![false; parents.len()]);
        for (number, &index) in self.from.layout.node_index.iter().enumerate().rev() {
            boxes.get_mut(index).into_iter().for_each(|first| *first = Some(number));
        }
        for index in (1..parents.len()).rev() {
            let is_boxed = holds_box[index] || boxes[index].is_some();
            holds_box.get_mut(parents[index] as usize).into_iter().for_each(|holds| *holds |= is_boxed);
        }
        (boxes, holds_box)
    }

    /// The counterpart of a node, with its text or attributes up to date.
    fn node(&mut self, index: usize, parent: NodeId) -> Option<NodeId> {
        let (nodes, snapshot) = (&self.from.nodes, self.snapshot);
        let (id, kind) = (*nodes.backend_node_id.get(index)?, *nodes.node_type.get(index)?);
        let (name, value) =
            (snapshot.text(*nodes.node_name.get(index)?), snapshot.text(*nodes.node_value.get(index)?));
        let attributes = || {
            let pairs = nodes.attributes.get(index).into_iter().flat_map(|list| list.chunks_exact(2));
            pairs.map(|pair| (snapshot.text(pair[0]), snapshot.text(pair[1])))
        };
        let Some(&node) = self.nodes.get(&id) else {
            let node = match kind {
                TEXT | CDATA => self.dom.create_text(self.document, value),
                COMMENT => self.dom.create_comment(self.document, value),
                DOCTYPE => {
                    let doctype = Doctype { name: name.into(), public_id: "".into(), system_id: "".into() };
                    self.dom.create_doctype(self.document, doctype)
                }
                ELEMENT => {
                    let attrs = attributes()
                        .map(|(name, value)| Attribute { name: attribute_name(name), value: value.into() });
                    let element = self.dom.create_element(
                        self.document,
                        self.element_name(name, parent),
                        attrs.collect(),
                    );
                    self.fill_template(element, id);
                    element
                }
                _ => return None,
            };
            self.nodes.insert(id, node);
            return Some(node);
        };
        if self.dom.character_data(node).is_some_and(|data| data != value) {
            self.dom.set_text(node, value);
        } else if kind == ELEMENT {
            let is_same = |(old, (name, value)): (&Attribute, (&str, &str))| {
                names::is_spelled(&old.name, name) && *old.value == *value
            };
            let old = self.dom.attrs(node);
            if old.len() != attributes().count() || !old.iter().zip(attributes()).all(is_same) {
                (0..old.len()).rev().for_each(|index| self.dom.remove_attr_at(node, index));
                attributes()
                    .for_each(|(name, value)| self.dom.set_attr_ns(node, attribute_name(name), value.into()));
            }
        }
        Some(node)
    }

    /// A snapshot names no namespaces, but spells HTML's elements in capitals.
    fn element_name(&self, name: &str, parent: NodeId) -> QualName {
        if !name.bytes().any(|byte| byte.is_ascii_lowercase()) {
            return names::html(name.to_ascii_lowercase());
        }
        let around = self.dom.element(parent).map_or(ns!(html), |parent| parent.name.ns.clone());
        let namespace = match name {
            "svg" => ns!(svg),
            "math" => ns!(mathml),
            _ => around,
        };
        QualName::new(None, namespace, name.into())
    }

    fn fill_template(&mut self, element: NodeId, id: i64) {
        if let (Some(content), Some(markup)) =
            (self.dom.template_content(element), self.facts.first(id, "template"))
        {
            let parsed = self.dom.parse_fragment(element, content, markup, Default::default());
            parsed.into_iter().for_each(|(fragment, _)| self.dom.append(content, fragment));
        }
    }

    fn shadow_root(&mut self, host: NodeId) -> Option<NodeId> {
        let init = ShadowInit { manual_slots: true, ..ShadowInit::default() };
        self.dom.shadow_root(host).or_else(|| self.dom.attach_shadow(host, init).ok())
    }

    fn appearance(
        &mut self,
        index: usize,
        node: NodeId,
        own_box: Option<usize>,
        holds_box: bool,
        inside: &mut Place,
    ) {
        let (nodes, layout, tag) = (&self.from.nodes, &self.from.layout, self.dom.tag(node));
        let styled =
            own_box.and_then(|number| Some((layout.styles.get(number)?, *layout.bounds.get(number)?)));
        inside.appearance = if let Some((styles, bounds)) = styled {
            let values =
                std::array::from_fn(|at| styles.get(at).map_or("", |&value| self.snapshot.text(value)));
            let reported = appearance::of_box(values, bounds, inside.appearance, inside.in_scroller);
            let is_root = matches!(tag, "html" | "body");
            inside.in_scroller |= appearance::is_scroller(&values) && !is_root;
            // Their overflow is the window's, so their own size hides nothing.
            let is_misjudged = is_root && reported.concealment == style::Concealment::OffScreen;
            if is_misjudged { Reported { concealment: Default::default(), ..reported } } else { reported }
        } else {
            // Our script cannot look into a closed shadow tree.
            let is_closed =
                nodes.shadow_root_type.get(index).is_some_and(|kind| self.snapshot.text(kind) == "closed");
            let display = match self.facts.first(nodes.backend_node_id[index], "display") {
                Some(display) => Display::parse(display).unwrap_or(Display::Block),
                None if holds_box => Display::Contents,
                None if is_closed && !matches!(tag, "option" | "optgroup") => Display::None,
                None => Display::Inline,
            };
            appearance::without_box(display, tag, inside.appearance)
        };
        self.reports.resize(self.reports.len().max(node.index() + 1), None);
        self.reports[node.index()] = Some(inside.appearance);
    }

    /// What elements hold besides their attributes.
    fn states(&mut self, copies: &[Option<NodeId>]) {
        let (nodes, facts, dom, document) = (&self.from.nodes, self.facts, &mut *self.dom, self.document);
        let mut focused = None;
        let mut chosen: FxHashMap<NodeId, Vec<NodeId>> = FxHashMap::default();
        for (index, node) in
            copies.iter().enumerate().skip(1).filter_map(|(index, node)| Some((index, (*node)?)))
        {
            let id = nodes.backend_node_id[index];
            match dom.tag(node) {
                "input" | "textarea" => {
                    let (kind, value) =
                        (dom.input_type(node), nodes.input_value.get(index).or(nodes.text_value.get(index)));
                    let value = value.map_or("", |value| self.snapshot.text(value));
                    if kind.is_checkable() && dom.checked(node) != nodes.input_checked.has(index) {
                        dom.set_checked(node, nodes.input_checked.has(index));
                    } else if kind == InputType::File {
                        let names = facts.get(id, "files").unwrap_or_default().iter();
                        dom.set_files(
                            node,
                            names
                                .map(|name| UploadFile { name: name.clone(), ..Default::default() })
                                .collect(),
                        );
                    } else if kind.value_mode() == ValueMode::Value && dom.value(node) != value {
                        dom.set_field_text(node, value.to_owned(), 0);
                    }
                    dom.control_mut(node).indeterminate = facts.has(id, "indeterminate");
                }
                "select" => drop(chosen.entry(node).or_default()),
                "option" if nodes.option_selected.has(index) => {
                    dom.select_of(node)
                        .into_iter()
                        .for_each(|select| chosen.entry(select).or_default().push(node));
                }
                "dialog" if dom.is_modal(node) && !facts.has(id, "modal") => dom.close_dialog(node, None),
                "dialog" if facts.has(id, "modal") && !dom.is_modal(node) => dom.show_dialog(node, true),
                _ => {}
            }
            let error = facts.first(id, "error").unwrap_or_default();
            if dom.control(node).map_or("", |control| &control.custom_error) != error {
                dom.control_mut(node).custom_error = error.to_owned();
            }
            dom.set_flag(node, Flags::HAS_CLICK_LISTENER, nodes.is_clickable.has(index));
            dom.set_popover_open(node, facts.has(id, "popover"));
            if facts.has(id, "focus") {
                focused = Some(node);
            }
        }
        for (select, options) in chosen {
            if dom.selected_options(select) != options {
                dom.select_only(select, &options);
            }
        }
        let id = nodes.backend_node_id.first().copied().unwrap_or_default();
        if dom.design_mode(document) != facts.has(id, "editable") {
            dom.set_design_mode(document, facts.has(id, "editable"));
        }
        let quirks = if facts.has(id, "quirks") { QuirksMode::Quirks } else { QuirksMode::NoQuirks };
        if (dom.info(document).focused, dom.info(document).quirks) != (focused, quirks) {
            let info = dom.info_mut(document);
            (info.focused, info.quirks) = (focused, quirks);
        }
    }
}

fn attribute_name(name: &str) -> QualName {
    match name.strip_prefix("xlink:") {
        Some(local) => QualName::new(Some("xlink".into()), ns!(xlink), local.into()),
        None => names::plain(name),
    }
}

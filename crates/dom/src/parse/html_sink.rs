//! Carries out the instructions of html5ever's tree builder on the arena.

use std::borrow::Cow;
use std::cell::{Cell, Ref, RefCell};
use std::iter::successors;

use html5ever::tree_builder::{ElemName, ElementFlags, NodeOrText, TreeSink};

use super::builder::Builder;
use crate::{
    Attribute, Doctype, Dom, Flags, Instruction, LocalName, Namespace, NodeData, NodeId, QualName,
    QuirksMode, Registry, ShadowInit, StrTendril, forms,
};

/// The most attributes that repeated `html` and `body` tags may pile onto one element.
const MAX_MERGED_ATTRIBUTES: usize = 1024;

pub struct Sink {
    pub builder: Builder,
    /// The element inserted last and its ancestors, outermost first. The tree builder keeps its own stack
    /// private, so this is how depth is known.
    path: RefCell<Vec<NodeId>>,
    /// The element inserted last, if it lies past the depth limit.
    pub too_deep: Cell<Option<NodeId>>,
    /// Where content went last: the best guess at the parent of the next element, which html5ever does not give.
    latest_parent: Cell<NodeId>,
    /// `<template shadowrootmode>` elements, which are not in the tree, and the roots that take their content.
    shadow_templates: RefCell<rustc_hash::FxHashMap<NodeId, NodeId>>,
}

impl Sink {
    pub fn new(builder: Builder) -> Self {
        let latest_parent = Cell::new(builder.root);
        Self {
            builder,
            path: RefCell::default(),
            too_deep: Cell::new(None),
            latest_parent,
            shadow_templates: RefCell::default(),
        }
    }

    fn insert(&self, parent: NodeId, child: NodeOrText<NodeId>, next: Option<NodeId>) {
        match child {
            NodeOrText::AppendText(text) => self.builder.dom.borrow_mut().insert_text(parent, text, next),
            NodeOrText::AppendNode(node) => {
                self.builder.insert(parent, node, next);
                self.measure_depth(parent, node);
            }
        }
    }

    fn measure_depth(&self, parent: NodeId, node: NodeId) {
        let (dom, mut path) = (self.builder.dom.borrow(), self.path.borrow_mut());
        if !dom.is_element(node) {
            return;
        }
        let max_depth = self.builder.limits.get().max_depth;
        let holder = element_holding(&dom, parent);
        while path.pop_if(|last| Some(*last) != holder).is_some() {}
        if path.is_empty() {
            path.extend(
                successors(holder, |&above| element_holding(&dom, dom.parent(above)?)).take(max_depth),
            );
            path.reverse();
        }
        path.push(node);
        self.too_deep.set((path.len() > max_depth).then_some(node));
        self.latest_parent.set(node);
    }
}

/// The element that children of `parent` are nested in.
fn element_holding(dom: &Dom, parent: NodeId) -> Option<NodeId> {
    match dom.data(parent) {
        NodeData::Element(_) => Some(parent),
        NodeData::Fragment { template } => *template,
        _ => dom.host(parent),
    }
}

#[derive(Debug)]
pub struct Name<'a>(Ref<'a, QualName>);

impl ElemName for Name<'_> {
    fn ns(&self) -> &Namespace {
        &self.0.ns
    }

    fn local_name(&self) -> &LocalName {
        &self.0.local
    }
}

impl TreeSink for Sink {
    type Handle = NodeId;
    type Output = ();
    type ElemName<'a> = Name<'a>;

    fn finish(self) {}

    fn parse_error(&self, _message: Cow<'static, str>) {}

    fn get_document(&self) -> NodeId {
        self.builder.root
    }

    #[inline]
    fn elem_name<'a>(&'a self, target: &'a NodeId) -> Name<'a> {
        Name(Ref::map(self.builder.dom.borrow(), |dom| {
            &dom.element(*target).expect("asked only of elements").name
        }))
    }

    fn create_element(&self, name: QualName, attrs: Vec<Attribute>, flags: ElementFlags) -> NodeId {
        let element = self.builder.create_element(self.latest_parent.get(), name, attrs);
        if flags.mathml_annotation_xml_integration_point {
            self.builder.dom.borrow_mut().set_flag(element, Flags::INTEGRATION_POINT, true);
        }
        element
    }

    fn create_comment(&self, text: StrTendril) -> NodeId {
        let mut dom = self.builder.dom.borrow_mut();
        let document = dom.owner(self.builder.root);
        dom.create_comment(document, text)
    }

    fn create_pi(&self, target: StrTendril, data: StrTendril) -> NodeId {
        let mut dom = self.builder.dom.borrow_mut();
        let document = dom.owner(self.builder.root);
        dom.create_instruction(document, Instruction { target, data })
    }

    fn append(&self, parent: &NodeId, child: NodeOrText<NodeId>) {
        self.insert(*parent, child, None);
    }

    fn append_before_sibling(&self, sibling: &NodeId, child: NodeOrText<NodeId>) {
        let parent = self.builder.dom.borrow().parent(*sibling);
        if let Some(parent) = parent {
            self.insert(parent, child, Some(*sibling));
        }
    }

    fn append_based_on_parent_node(&self, table: &NodeId, above: &NodeId, child: NodeOrText<NodeId>) {
        let has_parent = self.builder.dom.borrow().parent(*table).is_some();
        if has_parent { self.append_before_sibling(table, child) } else { self.append(above, child) }
    }

    fn append_doctype_to_document(&self, name: StrTendril, public_id: StrTendril, system_id: StrTendril) {
        let root = self.builder.root;
        let doctype =
            self.builder.dom.borrow_mut().create_doctype(root, Doctype { name, public_id, system_id });
        self.builder.insert(root, doctype, None);
    }

    fn mark_script_already_started(&self, script: &NodeId) {
        // The builder has settled this for fragments.
        if !self.builder.is_fragment() {
            self.builder.dom.borrow_mut().set_flag(*script, Flags::ALREADY_STARTED, true);
        }
    }

    fn get_template_contents(&self, template: &NodeId) -> NodeId {
        let shadow_root = self.shadow_templates.borrow().get(template).copied();
        let content = shadow_root
            .or_else(|| self.builder.dom.borrow().template_content(*template))
            .unwrap_or(*template);
        self.latest_parent.set(content);
        content
    }

    fn pop(&self, element: &NodeId) {
        let dom = self.builder.dom.borrow();
        let shadow_host = || self.shadow_templates.borrow().get(element).and_then(|&root| dom.host(root));
        self.latest_parent.set(dom.parent(*element).or_else(shadow_host).unwrap_or(self.builder.root));
    }

    fn same_node(&self, a: &NodeId, b: &NodeId) -> bool {
        a == b
    }

    fn set_quirks_mode(&self, mode: QuirksMode) {
        if !self.builder.is_fragment() {
            self.builder.dom.borrow_mut().info_mut(self.builder.root).quirks = mode;
        }
    }

    fn add_attrs_if_missing(&self, element: &NodeId, attrs: Vec<Attribute>) {
        let mut dom = self.builder.dom.borrow_mut();
        for Attribute { name, value } in attrs {
            if dom.attrs(*element).len() < MAX_MERGED_ATTRIBUTES && !dom.has_attr(*element, &name.local) {
                dom.set_attr_ns(*element, name, value);
            }
        }
    }

    fn associate_with_form(&self, control: &NodeId, form: &NodeId, _parents: (&NodeId, Option<&NodeId>)) {
        if !self.builder.is_fragment() {
            forms::associate(&mut self.builder.dom.borrow_mut(), *control, *form);
        }
    }

    fn remove_from_parent(&self, node: &NodeId) {
        self.path.borrow_mut().clear();
        self.builder.dom.borrow_mut().remove(*node);
    }

    fn reparent_children(&self, from: &NodeId, to: &NodeId) {
        self.path.borrow_mut().clear();
        let mut dom = self.builder.dom.borrow_mut();
        while let Some(child) = dom.first_child(*from).filter(|&child| !dom.would_contain_itself(*to, child))
        {
            dom.append(*to, child);
        }
    }

    fn is_mathml_annotation_xml_integration_point(&self, element: &NodeId) -> bool {
        self.builder.dom.borrow().has_flag(*element, Flags::INTEGRATION_POINT)
    }

    fn allow_declarative_shadow_roots(&self, parent: &NodeId) -> bool {
        // At the top of a fragment html5ever would attach the root to the context element.
        let is_top = self.builder.is_fragment()
            && self.builder.dom.borrow().parent(*parent) == Some(self.builder.root);
        self.builder.declarative_shadow_roots && !is_top
    }

    fn attach_declarative_shadow(&self, host: &NodeId, template: &NodeId, _attrs: &[Attribute]) -> bool {
        if self.builder.hooks.as_ref().is_some_and(|hooks| hooks.forbids_shadow_root(*host)) {
            return false;
        }
        let mut dom = self.builder.dom.borrow_mut();
        let has = |name| dom.has_attr(*template, name);
        let says = |name, keyword| {
            dom.attr(*template, name).is_some_and(|value| value.eq_ignore_ascii_case(keyword))
        };
        let init = ShadowInit {
            closed: says("shadowrootmode", "closed"),
            delegates_focus: has("shadowrootdelegatesfocus"),
            clonable: has("shadowrootclonable"),
            serializable: has("shadowrootserializable"),
            manual_slots: says("shadowrootslotassignment", "manual"),
            declarative: true,
            registry: if has("shadowrootcustomelementregistry") { Registry::Null } else { Registry::Global },
        };
        let root = dom.attach_shadow(*host, init);
        root.map(|root| self.shadow_templates.borrow_mut().insert(*template, root)).is_ok()
    }
}

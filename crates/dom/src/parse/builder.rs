//! What the HTML and XML tree builders share: making elements and putting nodes in place.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use crate::live::weight;
use crate::{
    Attribute, CustomState, Dom, Flags, FragmentOptions, NodeId, ParseLimits, ParserHooks, QualName,
    Registry, ns,
};

/// Unclosed formatting elements are copied, attributes and all, into every later paragraph. Past this many bytes
/// of attributes, a page counts as having too many nodes.
const MAX_ATTRIBUTE_BYTES: usize = 256 << 20;

pub struct Builder {
    attribute_bytes: Cell<usize>,
    pub dom: Rc<RefCell<Dom>>,
    /// The document or fragment being filled.
    pub root: NodeId,
    pub limits: Cell<ParseLimits>,
    pub declarative_shadow_roots: bool,
    /// For a fragment: its options, and the registry of its elements.
    fragment: Option<(FragmentOptions, Registry)>,
    pub hooks: Option<Rc<dyn ParserHooks>>,
}

impl Builder {
    pub fn for_document(
        dom: Rc<RefCell<Dom>>,
        root: NodeId,
        limits: ParseLimits,
        hooks: Option<Rc<dyn ParserHooks>>,
    ) -> Self {
        let declarative_shadow_roots = dom.borrow().info(root).declarative_shadow_roots;
        Self {
            attribute_bytes: Cell::new(0),
            dom,
            root,
            limits: Cell::new(limits),
            declarative_shadow_roots,
            fragment: None,
            hooks,
        }
    }

    pub fn for_fragment(
        dom: Rc<RefCell<Dom>>,
        root: NodeId,
        registry: Registry,
        options: FragmentOptions,
    ) -> Self {
        let FragmentOptions { limits, declarative_shadow_roots, .. } = options;
        Self {
            attribute_bytes: Cell::new(0),
            dom,
            root,
            limits: Cell::new(limits),
            declarative_shadow_roots,
            fragment: Some((options, registry)),
            hooks: None,
        }
    }

    pub fn is_fragment(&self) -> bool {
        self.fragment.is_some()
    }

    pub fn is_full(&self) -> bool {
        self.dom.borrow().node_count() > self.limits.get().max_nodes
            || self.attribute_bytes.get() > MAX_ATTRIBUTE_BYTES
    }

    /// <https://html.spec.whatwg.org/#create-an-element-for-the-token>
    pub fn create_element(&self, parent: NodeId, name: QualName, attrs: Vec<Attribute>) -> NodeId {
        let inherited =
            self.hooks.as_ref().and_then(|_| self.dom.borrow_mut().inherited_ref(parent, &name, &attrs));
        let element = self.make_element(parent, name, attrs);
        if let Some(reference) = inherited {
            self.dom.borrow().give_ref(element, reference);
        }
        element
    }

    fn make_element(&self, parent: NodeId, name: QualName, attrs: Vec<Attribute>) -> NodeId {
        self.attribute_bytes.update(|bytes| bytes + weight::of_attributes(&attrs));
        if let Some(hooks) = &self.hooks
            && name.ns == ns!(html)
            && (name.local.contains('-') || attrs.iter().any(|attr| &*attr.name.local == "is"))
            && let Some(element) = hooks.construct(parent, &name, &attrs)
        {
            return element;
        }
        let mut dom = self.dom.borrow_mut();
        let is_script = &*name.local == "script";
        let document = dom.owner(parent);
        let element = dom.create_element(document, name, attrs);
        if is_script {
            let flags = match self.fragment {
                Some((options, _)) if options.runnable_scripts => Flags::empty(),
                None if dom.info(self.root).scripting => Flags::PARSER_INSERTED,
                _ => Flags::PARSER_INSERTED | Flags::ALREADY_STARTED,
            };
            dom.set_flag(element, flags, true);
        }
        element
    }

    /// Inserts a node, unless scripts have rearranged the tree so that it cannot go there.
    pub fn insert(&self, parent: NodeId, node: NodeId, next: Option<NodeId>) {
        let mut dom = self.dom.borrow_mut();
        let is_scripted = dom.live.enabled;
        if is_scripted && dom.check_insertion(parent, node, next, |_| false).is_err() {
            return;
        }
        if dom.is_element(node) && dom.is_defined_by_parent(node) {
            let registry = match self.fragment {
                Some((_, registry)) if parent == self.root => registry,
                _ => dom.registry_under(parent),
            };
            dom.set_registry(node, registry);
        }
        dom.insert_before(parent, node, next);
        if self.is_fragment() {
            dom.try_upgrade(node);
        }
        let is_custom = dom.custom_state(node) == CustomState::Custom;
        drop(dom);
        if let Some(hooks) = self.hooks.as_ref().filter(|_| is_custom) {
            hooks.inserted();
        }
    }
}

impl Dom {
    /// Whether a parsed element takes its registry from where it is put.
    fn is_defined_by_parent(&self, element: NodeId) -> bool {
        self.custom_state(element) != CustomState::Custom && self.registry(element) == Registry::Global
    }
}

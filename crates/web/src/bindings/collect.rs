//! Bounds the number of nodes, and frees detached trees that no script can reach.
//!
//! Wrappers are normally roots, so that expandos and listeners last as long as their nodes. For a collection,
//! each detached tree's wrappers are instead tied into one knot, to which every object that holds one of its
//! nodes is tied as well. The engine's collector then decides, and a tree whose knot is gone is freed.

use std::cell::Cell;
use std::rc::Rc;

use dom::NodeData;
use js::HostKind;
use rustc_hash::FxHashMap;

use super::object::Link;
use super::{Dom, NodeId, Object, Page, Realm, Value, Wrapper};
use crate::script::Loading;

/// A collection waits for this many new nodes, or for the page to double, whichever is more.
const MIN_NEW_NODES: usize = 20_000;
const KNOTS: &str = "knots";

#[derive(Default)]
pub struct Census {
    /// How many nodes the last collection left.
    survivors: Cell<usize>,
    /// How many there were when the limit last stopped a script.
    at_halt: Cell<usize>,
}

fn visit_held(object: &Object, visit: &mut dyn FnMut(NodeId)) {
    object.node().into_iter().for_each(&mut *visit);
    if let Some(holds) = object.interface.lineage().find_map(|interface| interface.holds) {
        holds(object, visit);
    }
}

/// The node that leads a script from this one to the rest of its tree.
fn above(dom: &Dom, node: NodeId) -> Option<NodeId> {
    match dom.data(node) {
        NodeData::Fragment { template } => *template,
        NodeData::Attr(attr) => attr.element,
        NodeData::ShadowRoot(_) => dom.host(node),
        _ => dom.parent(node),
    }
}

struct Knots<'a> {
    cx: &'a Realm,
    dom: &'a Dom,
    by_node: FxHashMap<NodeId, Value>,
}

impl Knots<'_> {
    /// The knot of the node's tree.
    fn of(&mut self, node: NodeId) -> Value {
        let climbed: Vec<_> = std::iter::successors(Some(node), |&node| above(self.dom, node))
            .take_while(|node| !self.by_node.contains_key(node))
            .collect();
        let known = climbed.last().map_or(Some(node), |&top| above(self.dom, top));
        let knot = known.map_or_else(
            || self.cx.host_object(HostKind::Plain, &Value::NULL, Rc::new(())),
            |known| self.by_node[&known].clone(),
        );
        self.by_node.extend(climbed.into_iter().map(|node| (node, knot.clone())));
        knot
    }
}

impl Page {
    /// Stops a script that has taken the page past its limit.
    pub(super) fn enforce_node_limit(&self) {
        let count = self.dom.try_borrow().map_or(0, |dom| dom.node_count());
        if count > self.host.limits.nodes.max(self.census.at_halt.get()) {
            self.census.at_halt.set(count);
            self.runtime.stop(js::Stop::Halted);
        }
    }

    /// To be called between tasks.
    pub(crate) fn collect_if_due(&self) {
        let (survivors, limit) = (self.census.survivors.get(), self.host.limits.nodes);
        let allowance = survivors.max(MIN_NEW_NODES).min(limit.saturating_sub(survivors) / 2 + 1);
        if self.dom.borrow().node_count() < survivors + allowance || self.event_loop.has_tasks() {
            return;
        }
        if !self.realms().iter().any(|realm| realm.state::<Loading>().is_parsing()) {
            self.collect();
            self.census.survivors.set(self.dom.borrow().node_count());
        }
    }

    fn collect(&self) {
        let mut held: Vec<_> = self.all_realms.borrow().iter().map(|realm| realm.document).collect();
        for holds in crate::MODULES.iter().filter_map(|module| module.holds) {
            holds(self, &mut |node| held.push(node));
        }
        if !self.tie_detached_trees(&held) {
            return;
        }
        self.runtime.collect_garbage();
        for survivor in self.runtime.host_objects() {
            let Some(object) = survivor.native() else { continue };
            visit_held(&object, &mut |node| held.push(node));
            survivor.take_slot(KNOTS);
            if let (Link::Is(node), None) = (object.link, survivor.slot(super::world::ORIGINAL)) {
                self.set_wrapper(node, survivor);
            }
        }
        let released = self.dom.borrow_mut().collect_garbage(held);
        self.styles.forget(&released);
        let dom = self.dom.borrow();
        self.makers.borrow_mut().retain(|&document, _| dom.is_document(document));
    }

    /// False if nothing is detached.
    fn tie_detached_trees(&self, roots: &[NodeId]) -> bool {
        let (cx, dom) = (self.top(), self.dom.borrow());
        let reached = dom.reachable(roots.iter().copied());
        if reached.iter().filter(|&&reached| reached).count() >= dom.node_count() {
            return false;
        }
        let mut knots = Knots { cx: &cx, dom: &dom, by_node: FxHashMap::default() };
        for value in self.runtime.host_objects() {
            let Some(object) = value.native() else { continue };
            let mut ties = Vec::new();
            visit_held(&object, &mut |node| {
                ties.extend(
                    [node, dom.owner(node)]
                        .into_iter()
                        .filter(|node| !reached[node.index()])
                        .map(|node| knots.of(node)),
                );
            });
            if ties.is_empty() {
                continue;
            }
            if let Link::Is(node) = object.link {
                ties[0].keep(value.clone());
                self.set_wrapper(node, Value::UNDEFINED);
            }
            let bundle = cx.host_object(HostKind::Plain, &Value::NULL, Rc::new(()));
            for knot in ties {
                bundle.keep(knot);
            }
            value.set_slot(KNOTS, bundle);
        }
        true
    }
}

//! Whatever is done to a document, its links, flags, indexes, slots and ranges stay consistent.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unbrowser_dom::{
    Dom, Edge, FragmentOptions, IteratorPosition, LiveIterator, LiveRange, NodeId, Range, ShadowInit,
};

use super::{body, parse};

const START: &str = "<div id=a><template shadowrootmode=open><slot name=a></slot><p id=b><slot>x</slot></p></template>\
    <b slot=a id=b>one<style></style></b>two</div><template><i id=a>three<style></style></i></template><form><select><option>1<option>2</select></form>";
const NAMES: [&str; 3] = ["a", "b", ""];
const MARKUP: [&str; 4] = [
    "<slot name=b></slot><slot></slot>",
    "<span id=a>x<style></style></span>y",
    "<b><p>1</b>2",
    "<input type=radio name=a checked>",
];

struct World {
    dom: Dom,
    nodes: Vec<NodeId>,
    range: LiveRange,
    iterator: LiveIterator,
}

impl World {
    fn new() -> Self {
        let mut dom = parse(START);
        dom.record_for_scripts();
        let root = body(&dom);
        let range = dom.track_range(dom.range_within(root).unwrap());
        let iterator = dom.track_iterator(IteratorPosition {
            root,
            reference: dom.last_descendant(root),
            before_reference: true,
        });
        let nodes = (0..dom.capacity()).map(NodeId::from_index).collect();
        Self { dom, nodes, range, iterator }
    }

    /// Operations that the standard refuses must leave the tree consistent too, so their errors are ignored.
    fn apply(&mut self, (operation, first, second, choice): (u8, usize, usize, usize)) {
        let Self { dom, nodes, range, .. } = self;
        let (a, b) = (nodes[first % nodes.len()], nodes[second % nodes.len()]);
        let child = dom.children(a).nth(choice % 3);
        match operation {
            0..=2 => _ = dom.try_insert(a, b, child),
            3 => _ = child.map(|child| dom.try_replace(a, b, child)),
            4 => _ = dom.try_move(a, b, child),
            5 => dom.remove(a),
            6 | 7 => dom.set_attr(a, ["id", "slot", "name"][second % 3], NAMES[choice % 3]),
            8 => nodes.push(dom.clone_node(a, true)),
            9 => nodes.extend(dom.attach_shadow(a, ShadowInit { clonable: true, ..Default::default() })),
            10 if dom.is_element(a) => {
                let (fragment, _) = dom
                    .parse_fragment(a, a, MARKUP[choice % 4], FragmentOptions::default())
                    .unwrap_or((a, None));
                nodes.extend(dom.descendants(fragment));
                _ = dom.try_insert(b, fragment, None);
            }
            11 if dom.text(a).is_some() => nodes.extend(dom.split_text(a, choice % 3)),
            12 => dom.normalize(a),
            13 => _ = dom.boundary(a, choice % 3).map(|point| range.set(dom.with_start(range.get(), point))),
            14 => _ = dom.boundary(a, choice % 3).map(|point| range.set(dom.with_end(range.get(), point))),
            15 => nodes.extend(dom.extract_contents(range)),
            16 => _ = dom.insert_into_range(range, a),
            17 => {
                nodes.retain(|&node| dom.composed_root(node) == dom.document());
                assert!(dom.collect_garbage([]).iter().all(|released| !nodes.contains(released)));
            }
            _ => {}
        }
    }

    fn check(&self) {
        let dom = &self.dom;
        self.nodes.iter().for_each(|&node| check_node(dom, node));
        let Range { start, end } = self.range.get();
        assert!(start.offset <= dom.length(start.node) && end.offset <= dom.length(end.node));
        assert!(dom.boundary_order(start, end).is_some_and(|order| order.is_le()));
        assert!(dom.contains(self.iterator.get().root, self.iterator.get().reference));
        let opened = dom.flat_traverse(dom.document()).filter(|edge| matches!(edge, Edge::Open(_))).count();
        assert_eq!(dom.flat_traverse(dom.document()).count(), 2 * opened);
    }
}

fn check_node(dom: &Dom, node: NodeId) {
    let children: Vec<_> = dom.children(node).collect();
    let mut backwards: Vec<_> =
        std::iter::successors(dom.last_child(node), |&child| dom.previous_sibling(child)).collect();
    backwards.reverse();
    assert_eq!(children, backwards);
    assert!(
        children.iter().all(|&child| dom.parent(child) == Some(node) && dom.owner(child) == dom.owner(node))
    );
    assert!(dom.flat_children(node).all(|child| dom.flat_parent(child) == dom.host(node).or(Some(node))));
    assert_eq!(dom.root(node), dom.inclusive_ancestors(node).last().unwrap());
    assert_eq!(dom.is_connected(node), dom.is_document(dom.composed_ancestors(node).last().unwrap()));
    for id in ["a", "b"] {
        assert_eq!(
            dom.element_by_id(node, id),
            dom.descendants(node).find(|&found| dom.attr(found, "id") == Some(id))
        );
    }
    let is_metadata =
        |&found: &NodeId| matches!(dom.tag(found), "style" | "template") || dom.shadow_root(found).is_some();
    assert!(dom.metadata_in(node).eq(dom.descendants(node).filter(is_metadata)));
    if let Some(root) =
        dom.parent(node).and_then(|host| dom.shadow_root(host)).filter(|_| dom.is_element(node))
    {
        let name = |node, attribute| dom.attr(node, attribute).unwrap_or_default();
        let slot = dom
            .descendants(root)
            .find(|&slot| dom.tag(slot) == "slot" && name(slot, "name") == name(node, "slot"));
        assert_eq!(dom.assigned_slot(node), slot);
        assert!(slot.is_none_or(|slot| dom.assigned_nodes(slot).contains(&node)));
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn random_mutations_keep_the_tree_consistent(operations in prop::collection::vec((0..18u8, 0..500usize, 0..500usize, 0..12usize), 1..50)) {
        let mut world = World::new();
        for operation in operations {
            world.apply(operation);
            world.check();
        }
    }
}

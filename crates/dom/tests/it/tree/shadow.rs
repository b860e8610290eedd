//! Shadow roots, slots and the flat tree.

use unbrowser_dom::{Dom, Edge, ShadowRoots};

use super::{body, by_id, parse};

const CARD: &str = "<div id=host><template shadowrootmode=open shadowrootserializable>[<slot name=t>untitled</slot>|\
    <slot></slot>]</template>one<b id=title slot=t>Title</b><i slot=none>lost</i>two</div>";

fn flat_text(dom: &Dom) -> String {
    let text = |edge| if let Edge::Open(node) = edge { dom.text(node) } else { None };
    dom.flat_traverse(dom.document()).filter_map(text).collect()
}

#[test]
fn the_flat_tree_fills_slots_and_follows_changes() {
    let mut dom = parse(CARD);
    assert_eq!(flat_text(&dom), "[Title|onetwo]");
    dom.remove_attr(by_id(&dom, "title"), "slot");
    assert_eq!(flat_text(&dom), "[untitled|oneTitletwo]");
}

#[test]
fn only_slots_whose_nodes_changed_are_signalled() {
    let mut dom = parse(CARD);
    dom.record_for_scripts();
    let title = by_id(&dom, "title");
    let slot = dom.assigned_slot(title).unwrap();
    dom.remove(title);
    assert_eq!(dom.start_notifying().1, [slot]);
}

#[test]
fn shadow_roots_are_serialised_only_on_request() {
    let dom = parse(CARD);
    assert!(!dom.inner_html(body(&dom)).contains("template"));
    let markup =
        dom.html_with_shadow_roots(by_id(&dom, "host"), &ShadowRoots { serializable: true, listed: vec![] });
    assert!(markup.starts_with(r#"<template shadowrootmode="open" shadowrootserializable="">[<slot"#));
}

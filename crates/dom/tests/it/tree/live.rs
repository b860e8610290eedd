//! Ranges, observers, effects and refs as the tree changes.

use unbrowser_dom::{Boundary, Change, ChildChange, Effect, ObserverOptions, Range};

use super::{body, by_id, parse};

#[test]
fn extracting_splits_partly_selected_nodes() {
    let mut dom = parse("<p id=a>one<b>two</b></p><hr><p id=b>three</p>");
    let point = |id, offset| Boundary { node: dom.first_child(by_id(&dom, id)).unwrap(), offset };
    let range = Range { start: point("a", 1), end: point("b", 2) };
    assert_eq!(dom.range_text(range), "netwoth");
    let live = dom.track_range(range);
    let fragment = dom.extract_contents(&live).unwrap();
    assert_eq!(dom.inner_html(fragment), r#"<p id="a">ne<b>two</b></p><hr><p id="b">th</p>"#);
    assert_eq!(dom.inner_html(body(&dom)), r#"<p id="a">o</p><p id="b">ree</p>"#);
    assert_eq!(live.get(), Range::collapsed_at(Boundary { node: body(&dom), offset: 1 }));
}

#[test]
fn replacing_children_is_one_record() {
    let mut dom = parse("<p id=p><b></b><i></i>");
    let paragraph = by_id(&dom, "p");
    let removed: Vec<_> = dom.children(paragraph).collect();
    dom.observe(1, body(&dom), ObserverOptions { child_list: true, subtree: true, ..Default::default() });
    dom.set_text(paragraph, "new");
    let added = dom.children(paragraph).collect();
    let changes: Vec<_> = dom.take_records(1).into_iter().map(|record| record.change).collect();
    assert_eq!(changes, [Change::Children(ChildChange { added, removed, previous: None, next: None })]);
}

#[test]
fn effects_are_recorded_only_for_scripts() {
    let mut dom = parse("<script id=s></script>");
    assert!(!dom.has_pending_work());
    dom.record_for_scripts();
    let script = by_id(&dom, "s");
    dom.append(body(&dom), script);
    assert_eq!(dom.take_effects(), [Effect::Disconnected(script), Effect::Connected(script)]);
}

#[test]
fn clones_are_weighed_although_they_share_their_text() {
    let mut dom = parse("");
    dom.record_for_scripts();
    let text = dom.create_text(dom.document(), "x".repeat(1 << 20));
    assert_eq!(dom.weigh_if_due(), None);
    (0..99).for_each(|_| _ = dom.clone_node(text, false));
    assert_eq!(
        (dom.has_pending_work(), dom.weigh_if_due(), dom.weigh_if_due()),
        (true, Some(100 << 20), None)
    );
}

#[test]
fn a_released_node_is_reused_but_its_ref_is_not() {
    let mut dom = parse("<p id=gone>text</p><p id=held>text</p>");
    let (gone, held) = (by_id(&dom, "gone"), by_id(&dom, "held"));
    let (reference, capacity) = (dom.reference(gone), dom.capacity());
    dom.replace_children(body(&dom), None);
    assert_eq!(dom.collect_garbage(dom.first_child(held)).len(), 2);
    let fresh = dom.create_html_element(dom.document(), "p");
    assert_eq!((fresh, dom.capacity(), dom.resolve(reference)), (gone, capacity, None));
    assert_ne!(dom.reference(fresh), reference);
    assert_eq!(dom.text_content(held), "text");
}

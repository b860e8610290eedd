//! Whether a user could get at an element, and what to use instead if not.

use dom::NodeId;
use reader::Page;
use style::Concealment;

use super::controls::{self, Kind, is_displayed, kind};
use super::fields::describe;

/// Why nothing can be done to `node`: a modal dialog is open beside it, or it is inert.
pub(super) fn cover(page: &Page, node: NodeId) -> Option<String> {
    let dom = page.dom;
    let mut through_frames = std::iter::successors(Some(node), |&node| dom.frame_element(node));
    let cause = through_frames.find_map(|node| dom.inert_cause(node))?;
    if !dom.has_attr(cause, "inert") {
        return Some(behind(page, cause));
    }
    let is_dialog =
        |&node: &NodeId| dom.tag(node) == "dialog" || controls::role(dom, node).ends_with("dialog");
    let is_open = |&node: &NodeId| is_displayed(page, node) && dom.inert_cause(node).is_none();
    Some(match controls::elements(dom, dom.owner(cause)).filter(is_dialog).filter(is_open).last() {
        Some(dialog) => behind(page, dialog),
        None => format!(
            "the page has made it inert, through <{}> {}",
            dom.local_name(cause),
            dom.reference(cause)
        ),
    })
}

pub(super) fn behind(page: &Page, dialog: NodeId) -> String {
    format!("it is behind the modal dialog {}; answer or close that first", describe(page, dialog))
}

/// Why a user could not have clicked `node`, although it can be sent a click.
pub(super) fn doubt(page: &Page, node: NodeId) -> Option<&'static str> {
    let dom = page.dom;
    if dom.attr(node, "aria-disabled") == Some("true") {
        return Some("is marked as disabled");
    }
    let is_styled = matches!(dom.tag(node), "input" | "option") && !dom.input_type(node).is_button();
    (dom.info(node).scripting && !is_styled && !is_displayed(page, node)).then_some("is hidden")
}

/// Why a user could not set `control` on a page with scripts, where setting it anyway may go unnoticed.
pub(super) fn hiding(page: &Page, control: NodeId) -> Option<String> {
    let dom = page.dom;
    let with_editor = |editor| {
        format!("the field is hidden, and the page reads its editor instead: use {}", describe(page, editor))
    };
    if !dom.info(control).scripting {
        return None;
    }
    if is_displayed(page, control) {
        // Editors keep their own text areas out of sight too, but nothing stands in for those.
        let is_unseen = page.styles.concealment(dom, control) != Concealment::Shown
            && kind(dom, control) == Some(Kind::Text);
        let editor = is_unseen.then(|| stand_in(page, control)).flatten();
        return editor.filter(|&editor| dom.is_read_write(editor)).map(with_editor);
    }
    let has_face = dom.flat_parent(control).is_some_and(|parent| is_displayed(page, parent));
    let is_styled = match kind(dom, control) {
        Some(Kind::File) => true,
        Some(Kind::Toggle | Kind::Radio) if dom.tag(control) == "input" => {
            has_face || dom.labels(control).into_iter().any(|label| is_displayed(page, label))
        }
        Some(Kind::Select) => {
            has_face
                && neighbours(page, control).any(|node| !dom.is_labelable(node) && dom.tag(node) != "label")
        }
        _ => false,
    };
    (!is_styled).then(|| match stand_in(page, control) {
        Some(editor) => with_editor(editor),
        None => "the field is hidden; open the part of the page that holds it".into(),
    })
}

/// The combobox that scripts have drawn around or beside a `select` that they hid.
pub(super) fn picker_for(page: &Page, select: NodeId) -> Option<NodeId> {
    let dom = page.dom;
    let is_hidden = dom.attr(select, "aria-hidden") == Some("true")
        || page.styles.concealment(dom, select) != Concealment::Shown;
    if !is_hidden || !dom.info(select).scripting {
        return None;
    }
    let around = controls::with_wrappers(dom, select).find(|&node| kind(dom, node) == Some(Kind::Picker));
    around.or_else(|| stand_in(page, select)).filter(|&node| kind(dom, node) != Some(Kind::Text))
}

/// The editor or picker that a library has put beside `control`, in its place.
fn stand_in(page: &Page, control: NodeId) -> Option<NodeId> {
    let dom = page.dom;
    let is_wrapper = |&node: &NodeId| !is_displayed(page, node) && dom.child_elements(node).nth(1).is_none();
    let outermost = dom.ancestors(control).take_while(is_wrapper).last().unwrap_or(control);
    // A field with a name is sent for its own sake.
    let stands_in = |&node: &NodeId| {
        matches!(kind(dom, node), Some(Kind::Text | Kind::Suggesting | Kind::Picker))
            && !dom.has_attr(node, "name")
            && dom.labels(node).is_empty()
            && is_displayed(page, node)
    };
    let candidates =
        neighbours(page, outermost).flat_map(|node| controls::elements(dom, node)).filter(stands_in);
    // An editor's toolbar may have pickers of its own.
    candidates.min_by_key(|&node| (kind(dom, node) == Some(Kind::Text)) == (dom.tag(control) == "select"))
}

/// The nearest displayed element on each side of `node`.
fn neighbours(page: &Page, node: NodeId) -> impl Iterator<Item = NodeId> {
    const LOOK: usize = 6;
    let dom = page.dom;
    let nearest = |step: &dyn Fn(NodeId) -> Option<NodeId>| {
        let mut siblings = std::iter::successors(step(node), |&node| step(node)).take(LOOK);
        siblings.find(|&node| dom.is_element(node) && is_displayed(page, node))
    };
    [nearest(&|node| dom.next_sibling(node)), nearest(&|node| dom.previous_sibling(node))]
        .into_iter()
        .flatten()
}

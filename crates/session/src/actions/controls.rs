//! What kind of control an element is to a user, whether HTML or ARIA makes it one, and whether it shows.

use dom::{Dom, Edge, InputType, NodeId};
use reader::Page;
use style::Concealment;

/// How far a wrapper, such as a combobox around its input, may stand above what it wraps.
const WRAPPER_DEPTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Text,
    /// A text field that offers options.
    Suggesting,
    /// A combobox or list box that takes no text itself.
    Picker,
    Select,
    /// A check box or a switch.
    Toggle,
    Radio,
    /// A slider or spin button that scripts draw.
    Slider,
    File,
}

pub(super) fn role(dom: &Dom, node: NodeId) -> &str {
    dom.attr(node, "role").and_then(|roles| roles.split_ascii_whitespace().next()).unwrap_or("")
}

pub(super) fn kind(dom: &Dom, node: NodeId) -> Option<Kind> {
    let is_editable = dom.own_editability(node) == Some(true)
        || dom.tag(node) == "body" && dom.design_mode(dom.owner(node));
    Some(match (dom.tag(node), dom.input_type(node)) {
        ("input", InputType::Checkbox) => Kind::Toggle,
        ("input", InputType::Radio) => Kind::Radio,
        ("input", InputType::File) => Kind::File,
        ("input", InputType::Hidden) => return None,
        ("select", _) => Kind::Select,
        ("input" | "textarea", kind) if !kind.is_button() => match offers_options(dom, node) {
            true if dom.has_attr(node, "readonly") => Kind::Picker,
            true => Kind::Suggesting,
            false => Kind::Text,
        },
        _ if is_editable => Kind::Text,
        _ => match role(dom, node) {
            "checkbox" | "switch" | "menuitemcheckbox" => Kind::Toggle,
            "radio" | "menuitemradio" => Kind::Radio,
            "slider" | "spinbutton" if dom.has_attr(node, "aria-valuenow") => Kind::Slider,
            "combobox" | "listbox" => Kind::Picker,
            _ if dom.attr(node, "aria-haspopup") == Some("listbox") => Kind::Picker,
            _ => return None,
        },
    })
}

/// A code editor's completions are no choices, so a text area needs the role itself.
fn offers_options(dom: &Dom, field: NodeId) -> bool {
    let has_list = dom.tag(field) == "input"
        && (matches!(dom.attr(field, "aria-autocomplete"), Some("list" | "both"))
            || dom.attr(field, "aria-haspopup") == Some("listbox"));
    has_list || with_wrappers(dom, field).any(|node| role(dom, node) == "combobox")
}

pub(super) fn with_wrappers(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    dom.flat_path(node).take(1 + WRAPPER_DEPTH)
}

pub(super) fn is_checked(dom: &Dom, control: NodeId) -> bool {
    // A switch that a script drives may cancel the click on its input, and keep only the attribute true.
    match dom.attr(control, "aria-checked").filter(|_| {
        dom.tag(control) != "input" || role(dom, control) == "switch" && dom.info(control).scripting
    }) {
        Some(state) => state == "true",
        None => dom.checked(control),
    }
}

pub(super) fn is_disabled(dom: &Dom, control: NodeId) -> bool {
    dom.is_disabled(control) || dom.attr(control, "aria-disabled") == Some("true")
}

/// The node, its ancestors, and on through the frames that it is in.
pub(super) fn outwards(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| {
        dom.flat_parent(node).or_else(|| dom.parent(node)).or_else(|| dom.frame_element(node))
    })
}

/// Whether the element could take the focus, as far as style goes. It may be clipped, as an editor's text area is.
pub(super) fn is_displayed(page: &Page, element: NodeId) -> bool {
    let dom = page.dom;
    let is_folded = |node| {
        let is_closed = |parent| dom.tag(parent) == "details" && !dom.has_attr(parent, "open");
        dom.parent(node).is_some_and(is_closed)
            && dom.summarized_details(node).is_none_or(|_| dom.tag(node) != "summary")
    };
    page.styles.concealment(dom, element) != Concealment::Invisible
        && outwards(dom, element)
            .filter(|&node| dom.is_element(node))
            .all(|node| page.styles.concealment(dom, node) != Concealment::NoBox && !is_folded(node))
}

/// The elements of the flat tree at `root`, and of the frames in it.
pub(super) fn elements<'a>(dom: &'a Dom, root: NodeId) -> impl Iterator<Item = NodeId> + 'a {
    let mut walks = vec![dom.flat_traverse(root)];
    std::iter::from_fn(move || {
        loop {
            match walks.last_mut()?.next() {
                None => drop(walks.pop()),
                Some(Edge::Open(node)) if dom.is_element(node) => {
                    walks.extend(dom.content_document(node).map(|document| dom.flat_traverse(document)));
                    return Some(node);
                }
                Some(_) => {}
            }
        }
    })
}

/// The control that a caller means by `node`: itself, a label's, the editor that it is part of, or the one
/// control inside it, as in an editor's frame or outer box.
pub(super) fn meant_by(page: &Page, node: NodeId) -> NodeId {
    let (dom, node) = (page.dom, page.dom.field_for(node));
    let own = kind(dom, node);
    if matches!(dom.tag(node), "input" | "select" | "textarea") {
        return node;
    }
    if let Some(host) = dom.editing_host(node) {
        return if own.is_some() { node } else { host };
    }
    let is_usable = |&inner: &NodeId| {
        let is_for_text = matches!(kind(dom, inner), Some(Kind::Text | Kind::Suggesting));
        (if is_for_text { dom.is_read_write(inner) } else { kind(dom, inner).is_some() })
            && is_displayed(page, inner)
    };
    let mut inside = elements(dom, node).skip(1).filter(is_usable);
    match (inside.next(), inside.next(), own) {
        (Some(only), None, None) => only,
        (Some(only), None, Some(Kind::Picker)) if kind(dom, only) == Some(Kind::Suggesting) => only,
        _ => node,
    }
}

/// The form of a native control, or the one around any other.
pub(super) fn form_of(dom: &Dom, control: NodeId) -> Option<NodeId> {
    if dom.is_listed(control) {
        dom.form_owner(control)
    } else {
        dom.ancestors(control).find(|&node| dom.tag(node) == "form")
    }
}

/// Where keys go now.
pub(super) fn focused(dom: &Dom, near: NodeId) -> Option<NodeId> {
    dom.info(dom.owner(near)).focused
}

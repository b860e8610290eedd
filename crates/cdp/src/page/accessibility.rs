//! The `Accessibility` domain: the tree that `snapshot` shows, with Chrome's names for its roles and properties.

use std::collections::VecDeque;

use dom::{Dom, NodeId};
use reader::snapshot::{Names, Scope, role};
use serde_json::{Value, json};
use style::{Concealment, Display, Styles};

use super::frames::Document;
use super::objects::number;
use super::{Page, nodes};
use crate::call::{Call, Result, done, unknown};

/// Besides controls and headings, these are named by their content.
const NAMED_BY_CONTENT: &[&str] = &["cell", "columnheader", "gridcell", "rowheader", "tooltip"];
/// ARIA attributes that become the property of their name, with its type.
const ARIA_PROPERTIES: &[(&str, &str, &str)] = &[
    ("aria-autocomplete", "autocomplete", "token"),
    ("aria-busy", "busy", "boolean"),
    ("aria-haspopup", "hasPopup", "token"),
    ("aria-invalid", "invalid", "token"),
    ("aria-keyshortcuts", "keyshortcuts", "string"),
    ("aria-live", "live", "token"),
    ("aria-modal", "modal", "boolean"),
    ("aria-multiselectable", "multiselectable", "boolean"),
    ("aria-orientation", "orientation", "token"),
    ("aria-pressed", "pressed", "tristate"),
    ("aria-roledescription", "roledescription", "string"),
    ("aria-valuetext", "valuetext", "string"),
];

struct Item {
    node: NodeId,
    /// Why it is ignored, if it is.
    ignored: Option<&'static str>,
    role: &'static str,
    name: String,
    parent: Option<usize>,
    children: Vec<usize>,
    /// Ignored nodes do not count.
    depth: usize,
}

/// The items are in breadth-first order, as Chrome lists them.
struct Tree<'a> {
    dom: &'a Dom,
    frame_id: &'a str,
    items: Vec<Item>,
}

pub fn handle(page: &Page, call: &Call) -> Result {
    let (document, node) = match call.name() {
        // Ids are stable whether or not it is enabled, and no event follows.
        "enable" | "disable" => return done(),
        "getFullAXTree" | "getRootAXNode" | "getChildAXNodes" => (page.document_named(call)?, None),
        "queryAXTree" | "getPartialAXTree" | "getAXNodeAndAncestors" => {
            let node = page.node(call)?;
            (page.document_of(&*page.window_of(node)?).ok_or("Node is detached from document")?, Some(node))
        }
        _ => return unknown(call),
    };
    let dom = document.window.dom();
    let tree = Tree::new(&dom, &document);
    let all = 0..tree.items.len();
    let own = || all.clone().find(|&index| Some(tree.items[index].node) == node);
    let lineage = || std::iter::successors(own(), |&index| tree.items[index].parent);
    let chosen: Vec<_> = match call.name() {
        "getRootAXNode" => return Ok(json!({"node": tree.describe(0)})),
        "getChildAXNodes" => {
            let node = page.node_with_id(call.get::<&str>("id")?.parse().map_err(|_| "Invalid ID")?)?;
            tree.items.iter().find(|item| item.node == node).ok_or("Invalid ID")?.children.clone()
        }
        "queryAXTree" => {
            let (name, role) =
                (call.get::<Option<&str>>("accessibleName")?, call.get::<Option<&str>>("role")?);
            let is_wanted = |item: &Item| {
                item.ignored.is_none()
                    && name.is_none_or(|name| name == item.name)
                    && role.is_none_or(|role| role == item.role)
                    && (Some(item.node) == node
                        || dom.flat_ancestors(item.node).any(|above| Some(above) == node))
            };
            tree.in_document_order().filter(|&index| is_wanted(&tree.items[index])).collect()
        }
        "getAXNodeAndAncestors" => lineage().collect(),
        "getPartialAXTree" if call.get::<Option<bool>>("fetchRelatives")? == Some(false) => {
            own().into_iter().collect()
        }
        "getPartialAXTree" => {
            lineage().chain(own().into_iter().flat_map(|index| tree.items[index].children.clone())).collect()
        }
        _ => {
            let depth = call
                .get::<Option<i64>>("depth")?
                .and_then(|depth| usize::try_from(depth).ok())
                .unwrap_or(usize::MAX);
            all.filter(|&index| tree.items[index].depth <= depth).collect()
        }
    };
    Ok(json!({"nodes": chosen.into_iter().map(|index| tree.describe(index)).collect::<Value>()}))
}

/// Chrome's role for an element that `snapshot` gives none, or another one.
fn chrome_role(dom: &Dom, element: NodeId, role: Option<&'static str>) -> Option<&'static str> {
    let is_explicit = dom.has_attr(element, "role");
    Some(match (dom.tag(element), role) {
        ("summary", _) if !is_explicit => "DisclosureTriangle",
        ("img", _) if dom.attr(element, "alt") == Some("") => return None,
        (_, Some("iframe")) => "Iframe",
        (_, Some(role)) => role,
        _ if dom.attr_is(element, "role", "none") || dom.attr_is(element, "role", "presentation") => {
            return None;
        }
        ("option", _) => "option",
        ("optgroup", _) => "group",
        ("p", _) => "paragraph",
        ("label", _) => "LabelText",
        ("legend", _) => "Legend",
        ("caption", _) => "caption",
        ("code", _) => "code",
        ("em", _) => "emphasis",
        ("strong", _) => "strong",
        ("hr", _) => "separator",
        ("br", _) => "LineBreak",
        ("dt", _) => "term",
        ("dd", _) => "definition",
        _ if ["aria-label", "aria-labelledby", "aria-live", "id", "onclick", "tabindex", "title"]
            .iter()
            .any(|name| dom.has_attr(element, name)) =>
        {
            "generic"
        }
        _ => return None,
    })
}

/// Whether nothing in the element is rendered. A drop-down's options are, for assistive technology.
fn has_no_box(dom: &Dom, styles: &Styles, element: NodeId) -> bool {
    let is_folded = |parent| {
        dom.tag(parent) == "details" && !dom.has_attr(parent, "open") && dom.tag(element) != "summary"
    };
    styles.display(dom, element) == Display::None || dom.parent(element).is_some_and(is_folded)
}

impl<'a> Tree<'a> {
    fn new(dom: &'a Dom, document: &'a Document) -> Self {
        let (root, styles) = (document.window.document, document.window.styles());
        let page = reader::Page::new(dom, styles, root);
        let names = Names::new(&page);
        let root = Item {
            node: root,
            ignored: None,
            role: "RootWebArea",
            name: dom.title(root),
            parent: None,
            children: Vec::new(),
            depth: 0,
        };
        let (mut items, mut parents) = (vec![root], VecDeque::from([(0, Scope::default())]));
        while let Some((parent, scope)) = parents.pop_front() {
            let (above, is_hidden) =
                (items[parent].node, items[parent].ignored.is_some_and(|why| why.starts_with("ariaHidden")));
            let depth = items[parent].depth + usize::from(items[parent].ignored.is_none());
            // An element that means nothing gives its place to its children.
            let mut rest: Vec<_> = dom.flat_children(above).map(|child| (child, scope)).collect();
            rest.reverse();
            while let Some((node, scope)) = rest.pop() {
                let is_invisible = styles.concealment(dom, node) == Concealment::Invisible;
                let (role, name, inside) = match dom.text(node) {
                    Some(text)
                        if is_invisible
                            || text.trim().is_empty()
                            || matches!(dom.tag(above), "textarea" | "option" | "iframe") =>
                    {
                        continue;
                    }
                    Some(_)
                        if dom.parent(node).is_some_and(|parent| {
                            dom.tag(parent) == "details" && !dom.has_attr(parent, "open")
                        }) =>
                    {
                        continue;
                    }
                    Some(text) => (
                        Some("StaticText"),
                        text.split_ascii_whitespace().collect::<Vec<_>>().join(" "),
                        scope,
                    ),
                    None if !dom.is_element(node) || has_no_box(dom, styles, node) => continue,
                    None => {
                        let own = role(dom, node, scope);
                        let role = chrome_role(dom, node, own).filter(|_| !is_invisible);
                        let name = match role {
                            None => String::new(),
                            Some("option") if dom.tag(node) == "option" => dom.option_label(node),
                            Some(role) if NAMED_BY_CONTENT.contains(&role) => names.name_from_content(node),
                            Some(_) => names.name(node),
                        };
                        (role, name, scope.inside(dom.tag(node), own))
                    }
                };
                let ignored = match role {
                    _ if is_hidden => Some("ariaHiddenSubtree"),
                    _ if dom.attr_is(node, "aria-hidden", "true") => Some("ariaHiddenElement"),
                    None if matches!(dom.tag(node), "html" | "body") => Some("uninteresting"),
                    None => {
                        let start = rest.len();
                        rest.extend(dom.flat_children(node).map(|child| (child, inside)));
                        rest[start..].reverse();
                        continue;
                    }
                    Some(_) => None,
                };
                let index = items.len();
                items[parent].children.push(index);
                items.push(Item {
                    node,
                    ignored,
                    role: role.unwrap_or("none"),
                    name,
                    parent: Some(parent),
                    children: Vec::new(),
                    depth,
                });
                parents.push_back((index, inside));
            }
        }
        Self { dom, frame_id: &document.frame_id, items }
    }

    fn in_document_order(&self) -> impl Iterator<Item = usize> {
        let mut rest = vec![0];
        std::iter::from_fn(move || {
            rest.pop().inspect(|&index| rest.extend(self.items[index].children.iter().rev()))
        })
    }

    /// The protocol's `AXNode`.
    fn describe(&self, index: usize) -> Value {
        let (Item { node, ignored, role, name, parent, children, .. }, dom) = (&self.items[index], self.dom);
        let id = |index: &usize| nodes::id(dom, self.items[*index].node).to_string();
        let mut described = json!({
            "nodeId": id(&index),
            "ignored": ignored.is_some(),
            "childIds": children.iter().map(id).collect::<Value>(),
            "backendDOMNodeId": nodes::id(dom, *node),
        });
        match parent {
            Some(parent) => described["parentId"] = id(parent).into(),
            None => described["frameId"] = self.frame_id.into(),
        }
        if let Some(reason) = ignored {
            described["ignoredReasons"] =
                json!([{"name": reason, "value": {"type": "boolean", "value": true}}]);
            described["role"] = json!({"type": "role", "value": "none"});
            return described;
        }
        described["role"] = json!({"type": if role.starts_with(char::is_uppercase) { "internalRole" } else { "role" }, "value": role});
        described["name"] = json!({"type": "computedString", "value": name});
        described["properties"] = properties(dom, *node, role).into();
        if let Some(value) = value(dom, *node, role) {
            described["value"] =
                json!({"type": if value.is_string() { "string" } else { "number" }, "value": value});
        }
        let sources = dom
            .attr_elements(*node, "aria-describedby")
            .into_iter()
            .map(|source| dom.text_content(source).trim().to_owned());
        let description = dom
            .attr(*node, "aria-description")
            .map_or_else(|| sources.collect::<Vec<_>>().join(" "), str::to_owned);
        if !description.is_empty() {
            described["description"] = json!({"type": "computedString", "value": description});
        }
        described
    }
}

fn value(dom: &Dom, node: NodeId, role: &str) -> Option<Value> {
    let text = match dom.tag(node) {
        "input" if dom.is_password(node) => "•".repeat(dom.value(node).chars().count()),
        "input" | "textarea" if !matches!(role, "button" | "checkbox" | "radio" | "switch") => {
            dom.value(node)
        }
        "select" if dom.is_drop_down(node) => dom.option_label(*dom.selected_options(node).first()?),
        "progress" | "meter" => dom.attr(node, "value")?.into(),
        _ if role == "textbox" => dom.text_content(node),
        _ => dom.attr(node, "aria-valuenow")?.into(),
    };
    let amount =
        text.parse().ok().filter(|_| matches!(role, "slider" | "spinbutton" | "progressbar" | "meter"));
    (!text.is_empty()).then(|| amount.map_or(text.into(), number))
}

fn properties(dom: &Dom, node: NodeId, role: &str) -> Vec<Value> {
    let mut found = Vec::new();
    let mut add = |name: &str, kind: &str, value: Option<Value>| {
        found.extend(value.map(|value| json!({"name": name, "value": {"type": kind, "value": value}})));
    };
    let (tag, aria) = (dom.tag(node), |name| dom.attr(node, name).filter(|value| !value.is_empty()));
    let (when, aria_flag) =
        (|holds: bool| holds.then_some(Value::Bool(true)), |name| aria(name).map(|value| value == "true"));
    let is_field = matches!(tag, "input" | "select" | "textarea");
    let is_editable = dom.is_text_control(node) || dom.own_editability(node) == Some(true);
    let takes_focus = is_field
        || is_editable
        || matches!(tag, "button" | "summary" | "option")
        || dom.link_href(node).is_some();
    let is_focusable =
        dom.is_document(node) || ((takes_focus || dom.has_attr(node, "tabindex")) && !dom.is_disabled(node));

    add("disabled", "boolean", when(dom.is_disabled(node) || aria_flag("aria-disabled") == Some(true)));
    add("focusable", "booleanOrUndefined", when(is_focusable));
    add("focused", "booleanOrUndefined", when(dom.info(node).focused.unwrap_or(dom.owner(node)) == node));
    add("editable", "token", is_editable.then(|| if is_field { "plaintext" } else { "richtext" }.into()));
    add("multiline", "boolean", is_editable.then(|| (tag != "input").into()));
    for name in ["readonly", "required"] {
        let is_set =
            (is_field && dom.has_attr(node, name)) || dom.attr_is(node, &format!("aria-{name}"), "true");
        add(name, "boolean", (is_set || is_editable).then(|| is_set.into()));
    }
    let checked = match tag {
        "input" if dom.is_indeterminate(node) && role == "checkbox" => "mixed",
        "input" if dom.checked(node) => "true",
        _ => aria("aria-checked").unwrap_or("false"),
    };
    let is_checkable = matches!(role, "checkbox" | "radio" | "switch" | "menuitemcheckbox" | "menuitemradio");
    add("checked", "tristate", is_checkable.then(|| checked.into()));
    let is_open = dom.summarized_details(node).map(|details| dom.has_attr(details, "open"));
    add("expanded", "booleanOrUndefined", is_open.or(aria_flag("aria-expanded")).map(Value::from));
    add(
        "selected",
        "booleanOrUndefined",
        if tag == "option" { Some(dom.selected(node)) } else { aria_flag("aria-selected") }.map(Value::from),
    );
    let level = aria("aria-level").or(tag.strip_prefix('h').filter(|_| role == "heading"));
    add("level", "integer", level.and_then(|level| level.parse::<u32>().ok()).map(Value::from));
    for (name, own, attribute) in [("valuemin", "min", "aria-valuemin"), ("valuemax", "max", "aria-valuemax")]
    {
        add(name, "number", aria(attribute).or(aria(own)).and_then(|text| text.parse().ok()).map(number));
    }
    let url = if dom.is_document(node) {
        Some(dom.info(node).url.clone())
    } else {
        dom.link_href(node).and_then(|href| dom.resolve_url(node, href))
    };
    add("url", "string", url.map(|url| url.as_str().into()));
    for &(attribute, name, kind) in ARIA_PROPERTIES {
        add(
            name,
            kind,
            if kind == "boolean" {
                aria_flag(attribute).map(Value::from)
            } else {
                aria(attribute).map(Value::from)
            },
        );
    }
    found
}

//! An element's role.
//!
//! <https://www.w3.org/TR/html-aam-1.0/#html-element-role-mappings>

use dom::{Dom, NodeId};

use super::gesture::is_gesture;
use crate::shared::element::filled_attr;

/// Not an ARIA role: an element with none, which a script or a style has made clickable.
pub const CLICKABLE: &str = "clickable";

/// Controls that take their name from their content.
const COMMANDS: &[&str] = &[
    "button",
    "checkbox",
    "link",
    "menuitem",
    "menuitemcheckbox",
    "menuitemradio",
    "option",
    "radio",
    "switch",
    "tab",
    "treeitem",
];
/// Controls that hold a value.
const FIELDS: &[&str] = &["combobox", "listbox", "searchbox", "slider", "spinbutton", "textbox"];
/// The other roles that get a line. Those that only style text, such as `paragraph`, get none.
const STRUCTURE: &[&str] = &[
    "alert",
    "alertdialog",
    "application",
    "article",
    "banner",
    "blockquote",
    "cell",
    "columnheader",
    "complementary",
    "contentinfo",
    "deletion",
    "dialog",
    "feed",
    "figure",
    "form",
    "grid",
    "gridcell",
    "group",
    "heading",
    "image",
    "list",
    "listitem",
    "log",
    "main",
    "menu",
    "menubar",
    "meter",
    "navigation",
    "note",
    "progressbar",
    "radiogroup",
    "region",
    "row",
    "rowheader",
    "search",
    "status",
    "table",
    "tablist",
    "tabpanel",
    "timer",
    "toolbar",
    "tooltip",
    "tree",
    "treegrid",
];
const PLAIN: &[&str] =
    &["caption", "code", "generic", "none", "paragraph", "presentation", "rowgroup", "separator", "time"];

pub fn is_command(role: &str) -> bool {
    COMMANDS.contains(&role)
}

pub fn is_field(role: &str) -> bool {
    FIELDS.contains(&role)
}

pub fn is_control(role: &str) -> bool {
    is_gesture(role) || is_command(role) || is_field(role)
}

pub fn is_cell(role: &str) -> bool {
    matches!(role, "cell" | "gridcell" | "columnheader" | "rowheader")
}

/// What the roles of an element's descendants depend on.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// Inside `main` or sectioning content, where a header or a footer is no landmark.
    pub in_section: bool,
    /// The role of `td` here. In a table that only lays out the page, it has none.
    pub cell: Option<&'static str>,
    pub in_list: bool,
}

impl Scope {
    pub fn inside(mut self, tag: &str, role: Option<&'static str>) -> Scope {
        self.in_section |=
            matches!(tag, "article" | "aside" | "main" | "nav" | "section") || role == Some("main");
        match (tag, role) {
            (_, Some("table")) => self.cell = Some("cell"),
            (_, Some("grid" | "treegrid")) => self.cell = Some("gridcell"),
            ("table", _) => self.cell = None,
            ("ul" | "ol" | "menu", _) => self.in_list = role == Some("list"),
            _ => {}
        }
        self
    }
}

/// The role that the page gives the element, or else the one that its tag implies.
pub fn role(dom: &Dom, element: NodeId, scope: Scope) -> Option<&'static str> {
    let implicit = || implicit_role(dom, element, scope);
    match explicit_role(dom, element) {
        // What takes the focus cannot be made presentational.
        Some(role) if PLAIN.contains(&role) => {
            implicit().filter(|&role| is_control(role) || role == "iframe")
        }
        Some(_) if matches!(dom.tag(element), "iframe" | "frame") => implicit(),
        Some(role) => Some(role),
        None => implicit(),
    }
}

/// The first known role in the attribute.
fn explicit_role(dom: &Dom, element: NodeId) -> Option<&'static str> {
    dom.attr(element, "role")?.split_ascii_whitespace().find_map(|token| {
        let token = if token.eq_ignore_ascii_case("img") { "image" } else { token };
        [COMMANDS, FIELDS, STRUCTURE, PLAIN]
            .into_iter()
            .flatten()
            .copied()
            .find(|role| role.eq_ignore_ascii_case(token))
    })
}

fn implicit_role(dom: &Dom, element: NodeId, scope: Scope) -> Option<&'static str> {
    let is_labelled =
        || ["aria-label", "aria-labelledby"].iter().any(|name| filled_attr(dom, element, name).is_some());
    Some(match dom.local_name(element) {
        "a" | "area" if dom.has_attr(element, "href") => "link",
        "article" => "article",
        "aside" => "complementary",
        "audio" => "audio",
        "blockquote" => "blockquote",
        "button" | "summary" => "button",
        "canvas" => "canvas",
        "del" | "s" => "deletion",
        "details" | "fieldset" => "group",
        "dialog" => "dialog",
        "figure" => "figure",
        "footer" if !scope.in_section => "contentinfo",
        "form" => "form",
        "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => "heading",
        "header" if !scope.in_section => "banner",
        "iframe" | "frame" => "iframe",
        "img" => "image",
        "input" => input_role(dom, element)?,
        "li" if scope.in_list => "listitem",
        "main" => "main",
        "meter" => "meter",
        "nav" => "navigation",
        "output" => "status",
        "progress" => "progressbar",
        "search" => "search",
        "section" if is_labelled() => "region",
        "select" if dom.is_drop_down(element) => "combobox",
        "select" => "listbox",
        "svg" if is_labelled() || svg_title(dom, element).is_some() => "image",
        "table" => "table",
        "td" => scope.cell?,
        "textarea" => "textbox",
        "th" => scope.cell.map(|_| header_role(dom, element))?,
        "tr" => scope.cell.map(|_| "row")?,
        "ul" | "ol" | "menu" => "list",
        "video" => "video",
        _ if is_editing_host(dom, element) => "textbox",
        _ => return None,
    })
}

fn input_role(dom: &Dom, input: NodeId) -> Option<&'static str> {
    Some(match dom.input_type(input).as_str() {
        "hidden" => return None,
        "button" | "file" | "image" | "reset" | "submit" => "button",
        "checkbox" => "checkbox",
        "radio" => "radio",
        "range" => "slider",
        _ if dom.has_attr(input, "list") => "combobox",
        "number" => "spinbutton",
        "search" => "searchbox",
        _ => "textbox",
    })
}

fn header_role(dom: &Dom, cell: NodeId) -> &'static str {
    let mut following = std::iter::successors(dom.next_sibling(cell), |&node| dom.next_sibling(node));
    let precedes_data =
        following.find(|&node| dom.element(node).is_some()).is_some_and(|next| dom.tag(next) == "td");
    match dom.attr(cell, "scope") {
        Some("row" | "rowgroup") => "rowheader",
        None if precedes_data => "rowheader",
        _ => "columnheader",
    }
}

pub fn is_editing_host(dom: &Dom, element: NodeId) -> bool {
    dom.own_editability(element) == Some(true)
}

pub fn svg_title(dom: &Dom, svg: NodeId) -> Option<NodeId> {
    dom.child_elements(svg).find(|&child| dom.local_name(child) == "title")
}

//! Accessible names.
//!
//! <https://www.w3.org/TR/accname-1.2/#computation-steps>. Text that a style sheet generates is not included.

use std::cell::OnceCell;

use dom::{Dom, Edge, NodeId};
use rustc_hash::FxHashMap;
use style::{Concealment, Display};

use super::role::{self, Scope};
use crate::shared::element::{LABEL_NODES, filled_attr, has_role, holds_code, shown_value, unstyled_text};
use crate::shared::strings::{excerpt, head};
use crate::text::{Line, starts_word};
use crate::{Page, Presence};

const NAME_CHARS: usize = 300;
/// How many labels, or targets of `aria-labelledby`, make up one name.
const MAX_SOURCES: usize = 8;

/// Names the elements of one document. Make one and ask it often: it indexes the labels.
pub struct Names<'a> {
    page: &'a Page<'a>,
    labels: OnceCell<FxHashMap<NodeId, Vec<NodeId>>>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Source {
    #[default]
    Attribute,
    Label,
    Content,
    /// No part of the standard: see `nearby`.
    Nearby,
}

#[derive(Default)]
pub(super) struct Name {
    pub text: String,
    pub source: Source,
    /// The source held more than a name can.
    pub is_cut: bool,
}

/// A name in the making.
struct Draft {
    line: Line,
    /// The element being named, which is no part of its own label.
    subject: NodeId,
    nodes_left: usize,
    has_branch: bool,
}

impl Draft {
    fn push(&mut self, text: &str) {
        self.line.push(head(text.trim_start_matches('\n'), 4 * NAME_CHARS));
    }

    fn push_word(&mut self, text: &str) {
        self.line.space();
        self.push(text.trim_start());
        self.line.space();
    }

    fn is_full(&self) -> bool {
        self.nodes_left == 0 || self.line.len() > NAME_CHARS * char::MAX.len_utf8()
    }
}

impl<'a> Names<'a> {
    pub fn new(page: &'a Page<'a>) -> Self {
        Names { page, labels: OnceCell::new() }
    }

    /// What a screen reader would call the element: for a field, its label.
    pub fn name(&self, element: NodeId) -> String {
        let role = role::role(self.page.dom, element, Scope::default());
        self.compute(element, role.is_some_and(|role| role == "heading" || role::is_command(role))).text
    }

    /// The same for an element whose content names it, such as a cell.
    pub fn name_from_content(&self, element: NodeId) -> String {
        self.compute(element, true).text
    }

    /// What a person would call the element: the text that it shows, or failing that its name.
    pub(crate) fn caption(&self, element: NodeId, max_chars: usize) -> String {
        let shown = self.page.text_up_to(element, max_chars + 2);
        if shown.contains(char::is_alphanumeric) {
            return excerpt(&shown, max_chars);
        }
        let name = self.compute(element, true).text;
        excerpt(if name.is_empty() { &shown } else { &name }, max_chars)
    }

    pub(super) fn compute(&self, element: NodeId, from_content: bool) -> Name {
        let mut draft =
            Draft { line: Line::default(), subject: element, nodes_left: LABEL_NODES, has_branch: false };
        let source = self.fill(&mut draft, from_content);
        let text = excerpt(draft.line.as_str(), NAME_CHARS);
        Name { is_cut: draft.is_full() || draft.has_branch || text != draft.line.as_str(), text, source }
    }

    /// Tries each source in turn, until one gives text.
    fn fill(&self, draft: &mut Draft, from_content: bool) -> Source {
        let (dom, element) = (self.page.dom, draft.subject);
        if self.push_referenced(draft, element) {
            return Source::Attribute;
        }
        if let Some(label) = filled_attr(dom, element, "aria-label") {
            draft.push(label);
            return Source::Attribute;
        }
        for label in self.labels_of(element).into_iter().take(MAX_SOURCES) {
            draft.line.space();
            self.push_subtree(draft, label, true);
        }
        if draft.line.len() > 0 {
            return Source::Label;
        }
        if let Some(text) = self.native_text(element) {
            draft.push(&text);
        } else if from_content {
            self.push_subtree(draft, element, true);
        }
        if draft.line.len() > 0 {
            return Source::Content;
        }
        let mut hints = ["title", "placeholder", "aria-placeholder"].into_iter();
        draft.push(hints.find_map(|name| filled_attr(dom, element, name)).unwrap_or_default());
        if draft.line.len() > 0 {
            return Source::Attribute;
        }
        draft.push(&super::nearby::text_beside(self.page, element).unwrap_or_default());
        Source::Nearby
    }

    /// The elements that label this one in HTML.
    fn labels_of(&self, element: NodeId) -> Vec<NodeId> {
        let dom = self.page.dom;
        let child =
            |tag| dom.child_elements(element).filter(|&child| dom.tag(child) == tag).take(1).collect();
        match dom.tag(element) {
            "fieldset" => child("legend"),
            "table" => child("caption"),
            "button" | "input" | "meter" | "output" | "progress" | "select" | "textarea" => {
                self.labels.get_or_init(|| self.index_labels()).get(&element).cloned().unwrap_or_default()
            }
            _ => Vec::new(),
        }
    }

    fn index_labels(&self) -> FxHashMap<NodeId, Vec<NodeId>> {
        let dom = self.page.dom;
        let mut labels = FxHashMap::<_, Vec<_>>::default();
        for edge in dom.flat_traverse(self.page.document) {
            if let Edge::Open(label) = edge
                && dom.tag(label) == "label"
                && let Some(control) = dom.labeled_control(label)
            {
                labels.entry(control).or_default().push(label);
            }
        }
        labels
    }

    /// The text that HTML itself gives an image or a button.
    fn native_text(&self, element: NodeId) -> Option<String> {
        let dom = self.page.dom;
        let attr = |name| filled_attr(dom, element, name);
        let text = match (dom.local_name(element), dom.input_type(element).as_str()) {
            ("img" | "area", _) => attr("alt"),
            ("svg", _) => {
                return role::svg_title(dom, element).map(|title| unstyled_text(dom, title, NAME_CHARS));
            }
            ("input", "button") => attr("value"),
            ("input", "submit") => dom.attr(element, "value").or(Some("Submit")),
            ("input", "reset") => dom.attr(element, "value").or(Some("Reset")),
            ("input", "image") => attr("alt").or(attr("value")).or(attr("title")).or(Some("Submit")),
            _ => None,
        };
        text.map(|text| head(text, 2 * NAME_CHARS).to_owned())
    }

    /// Follows `aria-labelledby`, and returns whether that gave text.
    fn push_referenced(&self, draft: &mut Draft, element: NodeId) -> bool {
        let dom = self.page.dom;
        let before = draft.line.len();
        for target in dom.attr_elements(element, "aria-labelledby").into_iter().take(MAX_SOURCES) {
            draft.line.space();
            self.push_subtree(draft, target, false);
        }
        draft.line.len() > before
    }

    /// References are followed only from outside another reference, so this recurses at most once.
    fn push_subtree(&self, draft: &mut Draft, root: NodeId, follows_references: bool) {
        let dom = self.page.dom;
        let reads_hidden = self.is_hidden(root);
        let mut edges = dom.flat_traverse(root);
        while let Some(edge) = edges.next().filter(|_| !draft.is_full()) {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            if dom.element(node).is_some()
                && (!self.is_inline(node) || (edge == Edge::Open(node) && starts_word(dom, node)))
            {
                draft.line.space();
            }
            if edge != Edge::Open(node) {
                continue;
            }
            draft.nodes_left -= 1;
            if let Some(text) = dom.text(node) {
                draft.push(text);
            } else if dom.element(node).is_some() {
                // The items of a branch or a submenu have names of their own.
                let is_branch = node != root && root == draft.subject && is_branch(dom, root, node);
                draft.has_branch |= is_branch;
                let is_silent = is_branch
                    || holds_code(dom, node)
                    || matches!(dom.local_name(node), "title" | "desc" | "noscript")
                    || (node == draft.subject && node != root)
                    || (!reads_hidden && self.is_hidden(node));
                let stands_for_itself = node == root && node == draft.subject && follows_references;
                if is_silent || (!stands_for_itself && self.push_substitute(draft, node, follows_references))
                {
                    edges.skip_children();
                }
            }
        }
    }

    /// Writes what stands in for an element's content, and returns whether anything does.
    fn push_substitute(&self, draft: &mut Draft, element: NodeId, follows_references: bool) -> bool {
        let dom = self.page.dom;
        if follows_references && self.push_referenced(draft, element) {
            return true;
        }
        let is_field = || role::role(dom, element, Scope::default()).is_some_and(role::is_field);
        let value = match dom.tag(element) {
            _ if element == draft.subject => None,
            "select" => Some(super::state::chosen_options(dom, element).join(" ")),
            "input" | "textarea" if is_field() => Some(shown_value(dom, element)),
            _ => None,
        };
        let is_empty = dom.first_child(element).is_none() && dom.attr(element, "alt") != Some("");
        let substitute = value
            .or_else(|| {
                filled_attr(dom, element, "aria-label").map(|label| head(label, 2 * NAME_CHARS).to_owned())
            })
            .or_else(|| self.native_text(element))
            .or_else(|| {
                filled_attr(dom, element, "title")
                    .filter(|_| is_empty)
                    .map(|t| head(t, NAME_CHARS).to_owned())
            });
        substitute.inspect(|text| draft.push_word(text)).is_some()
    }

    fn is_inline(&self, element: NodeId) -> bool {
        let display = self.page.styles.display(self.page.dom, element);
        self.page.dom.tag(element) != "br"
            && matches!(display, Display::Inline | Display::Contents | Display::None)
    }

    /// Text that is merely off screen is written for screen readers, so it counts.
    fn is_hidden(&self, element: NodeId) -> bool {
        let Page { dom, styles, .. } = self.page;
        dom.attr(element, "aria-hidden") == Some("true")
            || (self.page.presence(element) == Presence::Concealed
                && matches!(styles.concealment(dom, element), Concealment::NoBox | Concealment::Invisible))
    }
}

fn is_branch(dom: &Dom, item: NodeId, inner: NodeId) -> bool {
    has_role(dom, inner, &["group", "menu"]) && has_role(dom, item, &["treeitem", "menuitem"])
}

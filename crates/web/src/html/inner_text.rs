//! `innerText` and `outerText`: text as it is rendered.
//!
//! <https://html.spec.whatwg.org/multipage/dom.html#the-innertext-idl-attribute>

use ::dom::{Boundary, Edge, Range};
use style::{Concealment, Display, Styles};

use crate::bindings::*;
use crate::input::focus::is_rendered;

pub(super) static MEMBERS: &[Member] =
    &[attribute("innerText", get, set_inner), attribute("outerText", get, set_outer)];

/// Collects text. Spaces and line breaks wait until more text follows, so that none lead or trail.
#[derive(Default)]
struct Lines {
    text: String,
    space_waits: bool,
    breaks_wait: usize,
}

impl Lines {
    fn literal(&mut self, text: &str) {
        if self.breaks_wait > 0 && !self.text.is_empty() {
            self.text.push_str(&"\n".repeat(self.breaks_wait));
        } else if self.space_waits && !self.text.is_empty() && !self.text.ends_with(['\n', '\t']) {
            self.text.push(' ');
        }
        (self.space_waits, self.breaks_wait) = (false, 0);
        self.text.push_str(text);
    }

    /// A line break or tab, around which spaces vanish.
    fn separator(&mut self, separator: &str) {
        self.space_waits = false;
        self.literal(separator);
    }

    fn collapsed(&mut self, text: &str) {
        for (index, word) in text.split([' ', '\t', '\n', '\r']).enumerate() {
            self.space_waits |= index > 0;
            if !word.is_empty() {
                self.literal(word);
            }
        }
    }

    fn text_node(&mut self, dom: &Dom, styles: &Styles, parent: NodeId, text: &str) {
        if text.is_empty() || styles.concealment(dom, parent) == Concealment::Invisible {
            return;
        }
        if !styles.preserves_whitespace(dom, parent) {
            return self.collapsed(text);
        }
        if styles.computed_value(dom, parent, "white-space") != "pre-line" {
            return self.literal(text);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.separator("\n");
            }
            self.collapsed(line);
        }
    }

    /// A space at a cut stays, if the text goes on beyond the cut.
    fn part_of_text_node(
        &mut self,
        dom: &Dom,
        styles: &Styles,
        parent: NodeId,
        text: &str,
        cuts: [Option<usize>; 2],
    ) {
        let units: Vec<_> = text.encode_utf16().collect();
        let (start, end) = (cuts[0].unwrap_or(0), cuts[1].unwrap_or(units.len()));
        let [before, part, after] =
            [&units[..start], &units[start..end], &units[end..]].map(String::from_utf16_lossy);
        let is_space = |character: char| character.is_ascii_whitespace();
        if part.starts_with(is_space)
            && !before.trim_ascii().is_empty()
            && !styles.preserves_whitespace(dom, parent)
        {
            self.literal(" ");
            self.text_node(dom, styles, parent, part.trim_ascii_start());
        } else {
            self.text_node(dom, styles, parent, &part);
        }
        if self.space_waits && !after.trim_ascii().is_empty() {
            self.literal("");
        }
    }

    fn visit(&mut self, dom: &Dom, styles: &Styles, edge: Edge) {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        let opening = matches!(edge, Edge::Open(_));
        match dom.text(node).zip(dom.parent(node)) {
            Some((text, parent)) if opening => self.text_node(dom, styles, parent, text),
            None if dom.is_element(node) => self.boundary(dom, node, styles.display(dom, node), !opening),
            _ => {}
        }
    }

    fn boundary(&mut self, dom: &Dom, element: NodeId, display: Display, closing: bool) {
        let next = || closing && dom.next_element_sibling(element).is_some();
        match (dom.tag(element), display) {
            ("br", _) if closing => self.separator("\n"),
            ("p", _) => self.breaks_wait = 2,
            (_, Display::TableCell) if next() => self.separator("\t"),
            (_, Display::TableCell | Display::Inline | Display::InlineBlock | Display::Contents) => {}
            _ => self.breaks_wait = self.breaks_wait.max(1),
        }
    }
}

/// Where a walk of the tree meets `point`. Text is met as it opens.
fn edge_at(dom: &Dom, point: Boundary) -> Edge {
    match dom.children(point.node).nth(point.offset) {
        Some(child) => Edge::Open(child),
        None if dom.character_data(point.node).is_some() => Edge::Open(point.node),
        None => Edge::Close(point.node),
    }
}

/// Whether the node has no part in the rendered text, given that its parent has.
pub(crate) fn is_left_out(dom: &Dom, styles: &Styles, node: NodeId) -> bool {
    let hides_it = |parent| match dom.tag(parent) {
        "audio" | "canvas" | "iframe" | "noscript" | "textarea" | "video" => true,
        "details" => !dom.has_attr(parent, "open") && dom.tag(node) != "summary",
        _ => false,
    };
    dom.flat_parent(node).is_none()
        || dom.parent(node).is_some_and(hides_it)
        || dom.is_element(node) && styles.display(dom, node) == Display::None
}

fn rendered_text(dom: &Dom, styles: &Styles, root: NodeId) -> String {
    let mut lines = Lines::default();
    let mut walk = dom.traverse(root);
    while let Some(edge) = walk.next() {
        match edge {
            Edge::Open(node) | Edge::Close(node) if node == root => {}
            Edge::Open(node) if is_left_out(dom, styles, node) => walk.skip_children(),
            Edge::Close(node) if is_left_out(dom, styles, node) => {}
            _ => lines.visit(dom, styles, edge),
        }
    }
    lines.text
}

/// The rendered text in `range` that a user could select.
pub(crate) fn selected_text(dom: &Dom, styles: &Styles, range: Range) -> String {
    let (first, last, root) =
        (edge_at(dom, range.start), edge_at(dom, range.end), dom.common_ancestor(range));
    let modal = dom.top_modal(dom.owner(root));
    let is_selectable = |parent| {
        dom.flat_path(parent).find(|&node| dom.has_attr(node, "inert") || Some(node) == modal) == modal
            && styles.computed_value(dom, parent, "content-visibility") != "hidden"
    };
    let (mut lines, mut started) = (Lines::default(), false);
    let mut left_out =
        dom.ancestors(root).find(|&node| dom.is_element(node) && is_left_out(dom, styles, node));
    for edge in dom.traverse(root) {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        started |= edge == first;
        if edge == last && (node != range.end.node || matches!(edge, Edge::Close(_))) {
            break;
        }
        if left_out.is_none()
            && !dom.is_document(node)
            && dom.parent(node).is_some()
            && is_left_out(dom, styles, node)
        {
            left_out = Some(node);
        }
        match dom.text(node).zip(dom.parent(node)) {
            _ if !started || left_out.is_some() => {}
            Some((text, parent)) if edge == Edge::Open(node) && is_selectable(parent) => {
                let offset = |point: Boundary| (point.node == node).then_some(point.offset);
                lines.part_of_text_node(dom, styles, parent, text, [offset(range.start), offset(range.end)]);
            }
            Some(_) => {}
            None => lines.visit(dom, styles, edge),
        }
        left_out.take_if(|&mut hidden| edge == Edge::Close(hidden));
        if edge == last {
            break;
        }
    }
    lines.text
}

fn get(c: &Call) -> Result {
    let (dom, element) = (c.dom(), c.node());
    c.ret(if is_rendered(c, element) {
        rendered_text(&dom, c.styles(), element)
    } else {
        dom.text_content(element)
    })
}

/// The text, with a `br` for each line break.
fn text_fragment(dom: &mut Dom, document: NodeId, text: &str) -> NodeId {
    let fragment = dom.create_fragment(document);
    for (index, line) in text.replace("\r\n", "\n").split(['\n', '\r']).enumerate() {
        let br = (index > 0).then(|| dom.create_html_element(document, "br"));
        let text = (!line.is_empty()).then(|| dom.create_text(document, line));
        for node in br.into_iter().chain(text) {
            dom.append(fragment, node);
        }
    }
    fragment
}

fn set_inner(c: &Call) -> Result {
    let text = c.text_or_empty(0)?;
    let dom = &mut *c.dom_mut();
    let fragment = text_fragment(dom, dom.owner(c.node()), &text);
    dom.replace_children(c.node(), Some(fragment));
    Ok(Value::UNDEFINED)
}

fn set_outer(c: &Call) -> Result {
    let (text, element) = (c.text_or_empty(0)?, c.node());
    let dom = &mut *c.dom_mut();
    let Some(parent) = dom.parent(element) else {
        return Err(dom_error("NoModificationAllowedError", "The element has no parent."));
    };
    let (document, previous, next) =
        (dom.owner(element), dom.previous_sibling(element), dom.next_sibling(element));
    let replacement =
        if text.is_empty() { dom.create_text(document, "") } else { text_fragment(dom, document, &text) };
    dom.try_replace(parent, replacement, element).or_throw()?;
    for node in [next.and_then(|next| dom.previous_sibling(next)), previous].into_iter().flatten() {
        merge_with_next_text(dom, node);
    }
    Ok(Value::UNDEFINED)
}

fn merge_with_next_text(dom: &mut Dom, node: NodeId) {
    let Some(next) = dom.next_sibling(node).filter(|_| dom.text(node).is_some()) else { return };
    if let Some(text) = dom.text(next).map(String::from) {
        dom.append_data(node, &text);
        dom.remove(next);
    }
}

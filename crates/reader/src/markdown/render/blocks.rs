//! Elements that hold blocks: lists, quotes, definitions, footnotes and pages.

use dom::NodeId;

use super::{Ending, Renderer};
use crate::Page;
use crate::markdown::inline::Mark;
use crate::markdown::output::Part;
use crate::markdown::{anchors, callout, code, escape};
use crate::shared::footnotes;
use crate::text::paged;

pub(super) struct List {
    identity: usize,
    /// For an ordered list: the next number, and what is added to it for each item.
    numbering: Option<(i64, i64)>,
}

impl Renderer<'_> {
    /// Returns whether the element's children are still to be written.
    pub(super) fn open_block(&mut self, node: NodeId, tag: &str) -> bool {
        let dom = self.page.dom;
        self.end_block();
        self.end_with(Ending::Block);
        match tag {
            "ul" | "ol" | "menu" => {
                self.lists.push(List { identity: node.index(), numbering: numbering(self.page, node) });
                self.end_with(Ending::List);
            }
            "li" if self.open_item(node) => self.end_with(Ending::Container),
            "dt" => return self.open_term(node),
            "dd" if follows_term(self.page, node) && self.out.writer.open_definition() => {
                // The terms that were just written end with it.
                for term in std::mem::take(&mut self.terms) {
                    self.end_with(Ending::Landmark(term));
                }
                self.end_with(Ending::Container);
            }
            "section" if let Some(number) = paged::number(dom, node) => return self.open_page(node, number),
            _ if (tag == "blockquote" || callout::is_callout(dom, node)) && self.out.writer.open_quote() => {
                self.end_with(Ending::Container);
            }
            _ if tag == "summary" || (tag == "p" && callout::is_title(dom, node)) => {
                self.open_span(Mark::Strong)
            }
            _ => {}
        }
        true
    }

    pub(super) fn close_block(&mut self, ending: Ending) {
        self.end_block();
        match ending {
            Ending::Heading => self.heading = None,
            Ending::List => drop(self.lists.pop()),
            Ending::Container => self.out.writer.close(),
            Ending::Footnote => {
                self.out.writer.close();
                (self.in_footnote, self.fresh_label) = (false, None);
            }
            _ => {}
        }
    }

    fn open_item(&mut self, item: NodeId) -> bool {
        let Some(list) = self.lists.last_mut() else { return self.out.writer.open_item(0, None) };
        let number = list.numbering.as_mut().map(|(next, step)| {
            let number = integer(self.page, item, "value").unwrap_or(*next);
            *next = number + *step;
            number
        });
        self.out.writer.open_item(list.identity, number)
    }

    fn open_term(&mut self, term: NodeId) -> bool {
        let dom = self.page.dom;
        // Older Sphinx gives a footnote's label as a term.
        if dom.next_element_sibling(term).is_some_and(|next| self.out.footnote_label(next).is_some()) {
            return false;
        }
        if anchors::of(dom, term).is_some() {
            self.terms.push(self.out.writer.mark(Part::Entry(term)));
        }
        // Sphinx sets each token of a signature in its own style.
        if dom.has_class(term, "sig") {
            self.code_span(&crate::shared::strings::collapse(&code::text(self.page, term)));
            return false;
        }
        self.open_span(Mark::Strong);
        true
    }

    fn open_page(&mut self, page: NodeId, number: u32) -> bool {
        let dom = self.page.dom;
        if !self.out.pages.is_empty() && !self.out.pages.iter().any(|range| range.contains(&number)) {
            return false;
        }
        self.out.writer.mark(Part::Page(number));
        if dom.previous_element_sibling(page).or(dom.next_element_sibling(page)).is_some() {
            self.out.note(&format!("[Page {number}]"));
        }
        if let Some(cause) = paged::loss(dom, page) {
            self.out.note(&format!("[Part of this page is missing: {}.]", escape::text(cause)));
        }
        true
    }

    pub(super) fn footnote_of(&self, link: NodeId) -> Option<(String, NodeId)> {
        footnotes::reference(self.page.dom, link).filter(|&(_, note)| self.page.is_readable(note))
    }

    pub(super) fn holds_footnote_mark(&self, raised: NodeId) -> bool {
        self.page.dom.child_elements(raised).any(|link| self.footnote_of(link).is_some())
    }

    pub(super) fn footnote_mark(&mut self, label: String, note: NodeId) {
        self.begin_content();
        let mark = format!("[^{}]", self.out.label_footnote(note, label));
        self.inline.push_markdown(&mark);
    }

    pub(super) fn open_footnote(&mut self, note: NodeId) -> bool {
        let label = self.out.footnote_label(note).unwrap_or_default().to_owned();
        self.end_block();
        if self.in_footnote || !self.out.writer.open_footnote(&label) {
            return false;
        }
        let landmark = self.out.writer.mark(Part::Footnote(label.clone()));
        self.end_with(Ending::Landmark(landmark));
        self.end_with(Ending::Footnote);
        (self.in_footnote, self.fresh_label) = (true, label.split('_').next().map(str::to_owned));
        true
    }

    /// Whether the element is a note's own label, or its link back.
    pub(super) fn is_note_apparatus(&self, element: NodeId) -> bool {
        let repeats = |label| footnotes::label(&self.page.text_up_to(element, 24)).as_ref() == Some(label);
        footnotes::is_backlink(self.page.dom, element) || self.fresh_label.as_ref().is_some_and(repeats)
    }
}

/// A `dd` without a term only indents.
fn follows_term(page: &Page, definition: NodeId) -> bool {
    let dom = page.dom;
    let first = dom.parent(definition).and_then(|list| dom.child_elements(list).next());
    first.is_some_and(|first| dom.tag(first) == "dt")
}

fn integer(page: &Page, element: NodeId, name: &str) -> Option<i64> {
    page.dom.attr(element, name)?.trim().parse::<i32>().ok().map(i64::from)
}

/// <https://html.spec.whatwg.org/multipage/grouping-content.html#concept-ol-start>
fn numbering(page: &Page, list: NodeId) -> Option<(i64, i64)> {
    let start = integer(page, list, "start");
    (page.dom.tag(list) == "ol").then(|| match page.dom.has_attr(list, "reversed") {
        true => (start.unwrap_or_else(|| page.dom.child_elements(list).count() as i64), -1),
        false => (start.unwrap_or(1), 1),
    })
}

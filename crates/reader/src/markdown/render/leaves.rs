//! Elements that are written whole: images, formulas, code, controls, tables and frames.

use dom::NodeId;

use super::Renderer;
use crate::Page;
use crate::content::Selection;
use crate::markdown::{code, escape, links, table};
use crate::text::Formula;

impl Renderer<'_> {
    /// Writes finished Markdown as a word of its own.
    fn word(&mut self, markdown: &str) {
        self.begin_content();
        self.inline.push_word(markdown);
    }

    pub(super) fn formula(&mut self, formula: &Formula) {
        if formula.is_empty() {
            return;
        }
        self.begin_content();
        let stands_alone = formula.is_display && self.heading.is_none();
        if stands_alone {
            self.end_block();
        }
        self.inline.push_markdown(&formula.to_string());
        if stands_alone {
            self.end_block();
        }
    }

    /// A gallery gives all its views one description, and that is said once.
    pub(super) fn image(&mut self, image: NodeId) {
        let Some(description) = links::image_description(self.page.dom, image) else { return };
        if self.last_image.as_ref() != Some(&description) {
            // In a link, an image is a thumbnail or an icon, and its address would only double the cost.
            let has_address = self.out.extras.images && !self.inline.is_in_link();
            self.word(&links::image(self.page.dom, image, &description, has_address));
            self.last_image = Some(description);
        }
    }

    /// A frame that has been loaded is read in its place; other things are linked to.
    pub(super) fn embedded(&mut self, element: NodeId) {
        let frame = self.page.dom.content_document(element).map(|document| self.page.frame(document));
        if let Some(frame) = frame.filter(|frame| !frame.text_up_to(frame.document, 1).is_empty()) {
            self.end_block();
            self.begin_content();
            self.out.frames.push(element);
            let selection = self.selection.map(|_| Selection::of(&frame));
            Renderer::new(&frame, selection.as_ref(), self.out).render(frame.document);
        } else if let Some(link) = links::embedded(self.page.dom, element).filter(|_| self.out.extras.links) {
            self.word(&link);
        }
    }

    pub(super) fn control(&mut self, control: NodeId) {
        let dom = self.page.dom;
        if dom.tag(control) == "select" {
            let chosen = crate::snapshot::chosen_options(dom, control);
            if !chosen.is_empty() {
                self.word(&format!("[selected: {}]", escape::text(&chosen.join(", "))));
            }
        } else if matches!(dom.input_type(control).as_str(), "checkbox" | "radio") {
            self.word(if dom.checked(control) { "[x]" } else { "[ ]" });
        }
    }

    pub(super) fn code_span(&mut self, code: &str) {
        if !code.is_empty() {
            self.begin_content();
            self.inline.push_markdown(&escape::code_span(code));
        }
    }

    pub(super) fn code_block(&mut self, block: NodeId) {
        self.end_block();
        let text = code::text(self.page, block);
        if !text.is_empty() {
            self.begin_content();
            self.out.writer.code(code::language(self.page.dom, block), &text);
        }
    }

    pub(super) fn table(&mut self, node: NodeId) {
        self.end_block();
        self.begin_content();
        let markdown = table::render(self.page, node, self.out);
        self.out.writer.block(&markdown);
    }
}

/// A code span can hold neither links nor lines.
pub(super) fn is_plain_code(page: &Page, code: NodeId) -> bool {
    page.dom.descendants(code).all(|node| {
        !matches!(page.dom.tag(node), "a" | "br" | "code" | "div" | "kbd" | "pre" | "samp" | "tt")
    })
}

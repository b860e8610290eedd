//! Turns the readable part of an HTML tree into Markdown, in one walk.

mod blocks;
mod leaves;

use dom::{Edge, NodeId};

use self::blocks::List;
use super::hidden::HiddenParts;
use super::inline::{Inline, Mark};
use super::output::{Output, Part};
use super::{anchors, code, links, table};
use crate::content::Selection;
use crate::shared::element::heading_level;
use crate::shared::footnotes;
use crate::text::{is_beside_field, script_marks, split_at_formula};
use crate::{Page, Presence};

/// What is written when an element closes.
#[derive(Clone, Copy)]
enum Ending {
    Space,
    Span,
    /// The brace after raised or lowered text.
    Script(&'static str),
    Block,
    Heading,
    Container,
    Footnote,
    List,
    /// The end of the landmark with this index.
    Landmark(usize),
}

pub(super) struct Renderer<'a> {
    page: &'a Page<'a>,
    selection: Option<&'a Selection>,
    out: &'a mut Output,
    inline: Inline,
    /// What is due, each with the depth of the element that it ends.
    endings: Vec<(usize, Ending)>,
    depth: usize,
    lists: Vec<List>,
    hidden: HiddenParts,
    heading: Option<(NodeId, usize)>,
    /// Added to each heading's level, for markup that is set under a heading of ours.
    demotion: usize,
    /// The landmarks of the terms that wait for their definition's end.
    terms: Vec<usize>,
    in_footnote: bool,
    /// The label of the note that has just begun, which the page may repeat at its start.
    fresh_label: Option<String>,
    /// Whether the last text was left out; rules and frames that follow it go too.
    after_dropped: bool,
    /// The description of the last image, until something else is written.
    last_image: Option<String>,
}

impl<'a> Renderer<'a> {
    pub fn new(page: &'a Page<'a>, selection: Option<&'a Selection>, out: &'a mut Output) -> Self {
        Self {
            page,
            selection,
            out,
            inline: Inline::default(),
            endings: Vec::new(),
            depth: 0,
            lists: Vec::new(),
            hidden: HiddenParts::default(),
            heading: None,
            demotion: 0,
            terms: Vec::new(),
            in_footnote: false,
            fresh_label: None,
            after_dropped: false,
            last_image: None,
        }
    }

    pub fn demoting_headings(self, demotion: usize) -> Self {
        Self { demotion, ..self }
    }

    pub fn render(mut self, root: NodeId) {
        let page = self.page;
        let mut walk = page.walk(root);
        while let Some(edge) = walk.next() {
            let Edge::Open(node) = edge else {
                self.end_hidden_part(None);
                self.close();
                continue;
            };
            let presence = page.presence(node);
            self.end_hidden_part(Some(presence));
            self.hidden.enter(presence, self.depth, page.presence(root));
            self.depth += 1;
            if self.selection.is_some_and(|selection| selection.drops(node)) {
                self.after_dropped = true;
                walk.skip_children();
                if page.is_block(node) {
                    self.end_block();
                }
            } else if let Some(text) = page.dom.text(node) {
                self.text(node, text);
            } else if !self.open(node) {
                walk.skip_children();
            }
        }
        self.end_hidden_part(None);
        self.end_block();
    }

    fn text(&mut self, node: NodeId, mut text: &str) {
        if let Some(label) = &self.fresh_label {
            let (first, rest) = text.trim_start().split_once(char::is_whitespace).unwrap_or((text, ""));
            // A bare number may be the note's first word.
            if first != label && footnotes::label(first).as_ref() == Some(label) {
                text = rest;
            }
        }
        if text.trim().is_empty() {
            return self.inline.push_text(text);
        }
        self.begin_content();
        while let Some((before, formula, after)) = split_at_formula(text) {
            self.words(node, before);
            self.formula(&formula);
            text = after;
        }
        self.words(node, text);
    }

    fn words(&mut self, node: NodeId, text: &str) {
        if !(text.trim().contains('\n') && self.page.styles.preserves_whitespace(self.page.dom, node)) {
            return self.inline.push_text(text);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.inline.push_text(line);
        }
    }

    /// Returns whether the element's children are still to be written.
    fn open(&mut self, node: NodeId) -> bool {
        let (page, dom) = (self.page, self.page.dom);
        let tag = dom.tag(node);
        if self.out.target == Some(node) {
            self.mark_target(node);
        }
        if self.in_footnote && self.is_note_apparatus(node) {
            return false;
        }
        if let Some(formula) = page.formula(node) {
            self.formula(&formula);
            return false;
        }
        if let Some(level) = heading_level(dom, node).filter(|_| self.heading.is_none()) {
            self.end_block();
            self.heading = Some((node, usize::from(level) + self.demotion));
            self.inline.renew_link();
            self.end_with(Ending::Heading);
            return true;
        }
        if self.out.footnote_label(node).is_some() && self.open_footnote(node) {
            return true;
        }
        match tag {
            "a" if anchors::is_permalink(dom, node) => {}
            "a" if let Some((label, note)) = self.footnote_of(node) => self.footnote_mark(label, note),
            "br" => self.line_break(),
            "hr" if !self.after_dropped && self.heading.is_none() => {
                self.end_block();
                self.out.writer.rule();
            }
            "img" => self.image(node),
            "iframe" | "frame" | "video" | "audio" if !self.after_dropped => self.embedded(node),
            "input" | "select" if !self.after_dropped => self.control(node),
            "select" => {}
            _ if code::is_block(page, node) => self.code_block(node),
            "code" | "kbd" | "samp" | "tt" if leaves::is_plain_code(page, node) => {
                self.code_span(&page.text(node));
            }
            _ if table::fits(page, node) => self.table(node),
            _ => return self.open_parent(node, tag),
        }
        if self.out.target.is_some_and(|target| dom.contains(node, target)) {
            self.out.writer.mark_last_block(Part::Target);
        }
        false
    }

    fn open_parent(&mut self, node: NodeId, tag: &str) -> bool {
        let (page, dom) = (self.page, self.page.dom);
        let is_block = page.is_block(node);
        let mark = match tag {
            "a" if self.heading.is_some() && links::is_fragment(dom, node) => None,
            "a" => self.link(node),
            "b" | "strong" if self.heading.is_none() => Some(Mark::Strong),
            "em" | "i" => Some(Mark::Emphasis),
            _ => None,
        };
        if is_beside_field(dom, node) {
            self.inline.space();
        }
        // The cells of a table that only lays things out share their row's line.
        let shares_line = matches!(tag, "button" | "label" | "td" | "th")
            || (is_block && (tag == "a" || mark.is_some() || self.heading.is_some()));
        if shares_line {
            self.inline.space();
            self.end_with(Ending::Space);
        } else if (is_block || matches!(tag, "li" | "ul" | "ol")) && !self.open_block(node, tag) {
            return false;
        }
        if let Some([opener, closer]) = script_marks(dom, node).filter(|_| !self.holds_footnote_mark(node)) {
            self.inline.push_markdown(opener);
            self.end_with(Ending::Script(closer));
        }
        if page.styles.is_struck_through(dom, node) {
            self.open_span(Mark::Deleted);
        }
        if let Some(mark) = mark {
            self.open_span(mark);
        }
        true
    }

    fn link(&mut self, link: NodeId) -> Option<Mark> {
        self.out.writer.mark(Part::Link(link));
        self.out.extras.links.then(|| links::link_destination(self.page.dom, link).map(Mark::Link))?
    }

    fn open_span(&mut self, mark: Mark) {
        if self.inline.open(mark) {
            self.end_with(Ending::Span);
        }
    }

    fn mark_target(&mut self, target: NodeId) {
        if self.page.is_block(target) {
            self.end_block();
        }
        let landmark = self.out.writer.mark(Part::Target);
        self.end_with(Ending::Landmark(landmark));
    }

    /// Has this written when the element that is being opened closes.
    fn end_with(&mut self, ending: Ending) {
        self.endings.push((self.depth, ending));
    }

    fn close(&mut self) {
        while let Some((_, ending)) = self.endings.pop_if(|(depth, _)| *depth == self.depth) {
            match ending {
                Ending::Space => self.inline.space(),
                Ending::Span => self.inline.close(),
                Ending::Script(closer) => self.inline.push_closer(closer),
                Ending::Landmark(index) => self.out.writer.end_mark(index),
                _ => self.close_block(ending),
            }
        }
        self.depth -= 1;
    }

    fn end_block(&mut self) {
        if self.inline.is_empty() {
            return;
        }
        let text = self.inline.take();
        match self.heading {
            Some((node, level)) => {
                self.out.writer.mark(Part::Heading(node));
                self.out.writer.heading(level, &text);
            }
            None => self.out.writer.paragraph(&text),
        }
    }

    fn line_break(&mut self) {
        if self.inline.is_at_line_start() && self.heading.is_none() {
            self.end_block();
        } else {
            self.inline.line_break();
        }
    }

    fn end_hidden_part(&mut self, next: Option<Presence>) {
        if let Some(note) = self.hidden.leave(self.depth, next) {
            self.note(note);
        }
    }

    fn begin_content(&mut self) {
        (self.after_dropped, self.last_image, self.fresh_label) = (false, None, None);
        if let Some(note) = self.hidden.announce() {
            self.note(note);
        }
    }

    fn note(&mut self, note: &str) {
        if self.inline.is_empty() {
            self.out.note(note);
        } else if self.out.extras.notes {
            self.inline.push_word(note);
        }
    }
}

//! Turns the readable part of an HTML tree into Markdown, in one walk.

use dom::{Edge, NodeId};

use super::inline::{Inline, Mark};
use super::writer::Writer;
use super::{code, escape, links, table};
use crate::content::Selection;
use crate::shared::element::heading_level;
use crate::text::starts_word;
use crate::{Page, Presence};

/// What is written when an element closes.
#[derive(Clone, Copy)]
enum Ending {
    Nothing,
    Space,
    Span,
    Block,
    /// A block whose text is bold: a term or a summary.
    Label,
    Heading,
    Container,
    List,
}

struct List {
    identity: usize,
    /// For an ordered list: the next number, and what is added to it for each item.
    numbering: Option<(i64, i64)>,
}

/// A run of siblings that are collapsed or concealed.
struct HiddenPart {
    presence: Presence,
    /// How many elements are open around it.
    depth: usize,
    announced: bool,
}

pub(super) struct Renderer<'a> {
    page: &'a Page<'a>,
    selection: Option<&'a Selection>,
    writer: Writer,
    inline: Inline,
    endings: Vec<Ending>,
    lists: Vec<List>,
    hidden: Vec<HiddenPart>,
    heading: Option<usize>,
    /// Added to each heading's level, for markup that is set under a heading of ours.
    demotion: usize,
    /// Whether the last text was left out; rules and frames that follow it go too.
    after_dropped: bool,
    /// The description of the last image, until something else is written.
    last_image: Option<String>,
}

impl<'a> Renderer<'a> {
    pub fn new(page: &'a Page<'a>, selection: Option<&'a Selection>) -> Self {
        Self {
            page,
            selection,
            writer: Writer::default(),
            inline: Inline::default(),
            endings: Vec::new(),
            lists: Vec::new(),
            hidden: Vec::new(),
            heading: None,
            demotion: 0,
            after_dropped: false,
            last_image: None,
        }
    }

    pub fn demoting_headings(self, demotion: usize) -> Self {
        Self { demotion, ..self }
    }

    pub fn render(mut self, root: NodeId) -> String {
        self.walk(root);
        self.end_block();
        self.writer.finish()
    }

    fn walk(&mut self, root: NodeId) {
        let page = self.page;
        let mut walk = page.walk(root);
        while let Some(edge) = walk.next() {
            let Edge::Open(node) = edge else {
                self.end_hidden_part(None);
                self.close();
                continue;
            };
            self.track_presence(node, root);
            let is_dropped = self.selection.is_some_and(|selection| selection.drops(node));
            self.after_dropped |= is_dropped;
            let ending = if is_dropped {
                None
            } else if let Some(text) = page.dom.text(node) {
                self.text(node, text);
                Some(Ending::Nothing)
            } else {
                self.open(node)
            };
            if ending.is_none() {
                walk.skip_children();
            }
            let is_boundary = is_dropped && page.is_block(node);
            self.endings.push(ending.unwrap_or(if is_boundary { Ending::Block } else { Ending::Nothing }));
        }
        self.end_hidden_part(None);
    }

    fn text(&mut self, node: NodeId, text: &str) {
        let words = text.trim();
        if !words.is_empty() {
            self.begin_content();
        }
        let keeps_lines = words.contains('\n')
            && self
                .page
                .dom
                .flat_parent(node)
                .is_some_and(|parent| self.page.styles.preserves_whitespace(self.page.dom, parent));
        if !keeps_lines {
            return self.inline.push_text(text);
        }
        for (index, line) in text.split('\n').enumerate() {
            if index > 0 {
                self.line_break();
            }
            self.inline.push_text(line);
        }
    }

    /// Returns `None` when the element has been written whole.
    fn open(&mut self, node: NodeId) -> Option<Ending> {
        let dom = self.page.dom;
        let tag = dom.tag(node);
        if let Some(level) = heading_level(dom, node).filter(|_| self.heading.is_none()) {
            self.end_block();
            self.heading = Some(usize::from(level) + self.demotion);
            self.inline.renew_link();
            return Some(Ending::Heading);
        }
        match tag {
            "br" => self.line_break(),
            "hr" if !self.after_dropped && self.heading.is_none() => {
                self.end_block();
                self.writer.rule();
            }
            "img" => self.image(node),
            "iframe" | "video" | "audio" if !self.after_dropped => self.word(links::embedded(dom, node)),
            "input"
                if matches!(dom.input_type(node).as_str(), "checkbox" | "radio") && !self.after_dropped =>
            {
                self.word(Some(if dom.checked(node) { "[x]" } else { "[ ]" }.to_owned()));
            }
            "select" if !self.after_dropped => self.choice(node),
            "select" => {}
            "pre" | "xmp" | "listing" | "plaintext" => self.code_block(node),
            "code" | "kbd" | "samp" | "tt" if is_plain_code(self.page, node) => {
                self.code_span(&self.page.text(node))
            }
            "" if dom.local_name(node) == "math" && dom.has_attr(node, "alttext") => {
                self.code_span(&dom.attr(node, "alttext").unwrap_or_default().replace('\n', " "));
            }

            _ if table::fits(self.page, node) => self.table(node),
            _ => return Some(self.open_parent(node, tag)),
        }
        None
    }

    fn open_parent(&mut self, node: NodeId, tag: &str) -> Ending {
        let dom = self.page.dom;
        let mark = match tag {
            "a" if self.heading.is_some() && links::is_fragment(dom, node) => None,
            "a" => links::link_destination(dom, node).map(Mark::Link),
            "b" | "strong" if self.heading.is_none() => Some(Mark::Strong),
            "em" | "i" => Some(Mark::Emphasis),
            "del" | "s" | "strike" => Some(Mark::Deleted),
            _ => None,
        };
        if tag == "sup" && is_exponent(self.page, node) && !self.inline.is_at_line_start() {
            self.inline.push_markdown("^");
        }
        if starts_word(dom, node) {
            self.inline.space();
        }
        let is_block = self.page.is_block(node);
        // The cells of a table that only lays things out share their row's line.
        if matches!(tag, "button" | "label" | "td" | "th")
            || (is_block && (mark.is_some() || self.heading.is_some()))
        {
            self.inline.space();
            return mark.map_or(Ending::Space, |mark| self.open_span(mark));
        }
        if let Some(mark) = mark {
            return self.open_span(mark);
        }
        if !is_block && !matches!(tag, "li" | "ul" | "ol") {
            return Ending::Nothing;
        }
        self.end_block();
        match tag {
            "ul" | "ol" | "menu" => {
                self.lists.push(List { identity: node.index(), numbering: numbering(self.page, node) });
                Ending::List
            }
            "li" if self.open_item(node) => Ending::Container,
            "blockquote" if self.writer.open_quote() => Ending::Container,
            "dt" | "summary" if self.inline.open(Mark::Strong) => Ending::Label,
            _ => Ending::Block,
        }
    }

    fn open_span(&mut self, mark: Mark) -> Ending {
        if self.inline.open(mark) { Ending::Span } else { Ending::Nothing }
    }

    fn open_item(&mut self, item: NodeId) -> bool {
        let Some(list) = self.lists.last_mut() else { return self.writer.open_item(0, None) };
        let number = list.numbering.as_mut().map(|(next, step)| {
            let number = integer(self.page, item, "value").unwrap_or(*next);
            *next = number + *step;
            number
        });
        self.writer.open_item(list.identity, number)
    }

    fn close(&mut self) {
        match self.endings.pop().unwrap_or(Ending::Nothing) {
            Ending::Nothing => {}
            Ending::Space => self.inline.space(),
            Ending::Span => self.inline.close(),
            Ending::Block => self.end_block(),
            Ending::Label => {
                self.inline.close();
                self.end_block();
            }
            Ending::Heading => {
                self.end_block();
                self.heading = None;
            }
            Ending::Container => {
                self.end_block();
                self.writer.close();
            }
            Ending::List => {
                self.end_block();
                self.lists.pop();
            }
        }
    }

    fn end_block(&mut self) {
        if self.inline.is_empty() {
            return;
        }
        let text = self.inline.take();
        match self.heading {
            Some(level) => self.writer.heading(level, &text),
            None => self.writer.paragraph(&text),
        }
    }

    fn line_break(&mut self) {
        if self.inline.is_at_line_start() && self.heading.is_none() {
            self.end_block();
        } else {
            self.inline.line_break();
        }
    }

    /// Writes finished Markdown as a word of its own.
    fn word(&mut self, markdown: Option<String>) {
        if let Some(markdown) = markdown {
            self.begin_content();
            self.inline.space();
            self.inline.push_markdown(&markdown);
            self.inline.space();
        }
    }

    /// A gallery gives all its views one description, and that is said once.
    fn image(&mut self, image: NodeId) {
        let Some(description) = links::image_description(self.page.dom, image) else { return };
        if self.last_image.as_ref() != Some(&description) {
            self.word(Some(links::image(self.page.dom, image, &description, self.inline.is_in_link())));
            self.last_image = Some(description);
        }
    }

    fn choice(&mut self, select: NodeId) {
        let dom = self.page.dom;
        let chosen = dom.options(select).into_iter().find(|&option| dom.selected(option));
        self.word(chosen.map(|option| format!("[selected: {}]", escape::text(&dom.option_text(option)))));
    }

    fn code_span(&mut self, code: &str) {
        if !code.is_empty() {
            self.begin_content();
            self.inline.push_markdown(&escape::code_span(code));
        }
    }

    fn code_block(&mut self, pre: NodeId) {
        self.end_block();
        let text = code::text(self.page, pre);
        if !text.is_empty() {
            self.begin_content();
            self.writer.code(code::language(self.page.dom, pre), &text);
        }
    }

    fn table(&mut self, node: NodeId) {
        self.end_block();
        self.begin_content();
        self.writer.block(&table::render(self.page, node));
    }

    /// Notes where a hidden part starts, and ends the one that `node` follows.
    fn track_presence(&mut self, node: NodeId, root: NodeId) {
        let presence = self.page.presence(node);
        self.end_hidden_part(Some(presence));
        let around = self.hidden.last().map_or_else(|| self.page.presence(root), |part| part.presence);
        if presence != around && presence != Presence::Shown {
            self.hidden.push(HiddenPart { presence, depth: self.endings.len(), announced: false });
        }
    }

    /// Ends the hidden part at this depth, unless the next sibling carries it on.
    fn end_hidden_part(&mut self, next: Option<Presence>) {
        let depth = self.endings.len();
        let ended = self.hidden.pop_if(|part| part.depth == depth && Some(part.presence) != next);
        if let Some(part) = ended.filter(|part| part.announced) {
            self.note(if part.presence == Presence::Collapsed { "[/collapsed]" } else { "[/hidden]" });
        }
    }

    fn begin_content(&mut self) {
        (self.after_dropped, self.last_image) = (false, None);
        if let Some(part) = self.hidden.last_mut().filter(|part| !part.announced) {
            part.announced = true;
            let note = if part.presence == Presence::Collapsed { "[collapsed]" } else { "[hidden]" };
            self.note(note);
        }
    }

    fn note(&mut self, note: &str) {
        if self.inline.is_empty() {
            return self.writer.note(note);
        }
        self.inline.space();
        self.inline.push_markdown(note);
        self.inline.space();
    }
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

/// A code span can hold neither links nor lines.
fn is_plain_code(page: &Page, code: NodeId) -> bool {
    page.dom.descendants(code).all(|node| {
        !matches!(page.dom.tag(node), "a" | "br" | "code" | "div" | "kbd" | "pre" | "samp" | "tt")
    })
}

/// Set on the line, the 3 of 10³ would make it a hundred and three.
fn is_exponent(page: &Page, sup: NodeId) -> bool {
    let text = page.dom.first_child(sup).and_then(|child| page.dom.text(child));
    text.is_some_and(|text| text.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '-' | '−')))
}

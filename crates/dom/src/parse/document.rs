//! Feeds source text to a tokenizer in chunks, pausing at scripts and stopping at the limits.

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use html5ever::TokenizerResult;
use html5ever::buffer_queue::BufferQueue;
use html5ever::tokenizer::states::State;
use html5ever::tree_builder::{TreeBuilder, TreeBuilderOpts};
use xml5ever::tokenizer::{XmlTokenizer, XmlTokenizerOpts};

use super::builder::Builder;
use super::html_depth::DepthFilter;
use super::html_sink::Sink;
use super::html_tokenizer::HtmlTokenizer;
use super::tag_scan::excess_attributes;
use super::xml::XmlBuilder;
use super::xml_entities::apply_internal_subset;
use crate::{Cutoff, Dom, NodeId, ParseLimits, Parsed, ParserHooks, StrTendril};

/// The limits are checked after this many bytes.
const CHUNK_BYTES: usize = 16 * 1024;

enum Syntax {
    Html(Box<HtmlTokenizer<DepthFilter>>),
    Xml(Box<XmlTokenizer<XmlBuilder>>),
}

/// An incremental parser for an HTML or XML document. It borrows the `Dom` only during its calls.
///
/// `write` the source, then call `next_script` until it gives `None`, then `finish`. Run each script between
/// `enter_script` and `leave_script`: in between, `write` and `next_script` work at that script's insertion
/// point, which is `document.write`.
pub struct DocumentParser {
    syntax: Syntax,
    /// Unparsed text: the document's own, then that written by each running script, innermost last.
    inputs: RefCell<Vec<VecDeque<StrTendril>>>,
    cut_short: Cell<Option<Cutoff>>,
    /// Inside the tokenizer, which a hook's script must not enter again.
    busy: Cell<bool>,
    finished: Cell<bool>,
}

impl DocumentParser {
    /// Fills `document`, as HTML or XML and with or without scripting, as its `DocumentInfo` says.
    pub fn new(
        dom: Rc<RefCell<Dom>>,
        document: NodeId,
        limits: ParseLimits,
        hooks: Option<Rc<dyn ParserHooks>>,
    ) -> Self {
        let info = dom.borrow().info(document).clone();
        let builder = Builder::for_document(dom, document, limits, hooks);
        if !info.is_html {
            return Self::xml(builder, None);
        }
        let options = TreeBuilderOpts {
            scripting_enabled: info.scripting,
            iframe_srcdoc: info.url.as_str() == "about:srcdoc",
            ..Default::default()
        };
        Self::html(TreeBuilder::new(Sink::new(builder), options), State::Data)
    }

    pub(super) fn for_fragment(builder: Builder, context: NodeId, is_html: bool) -> Self {
        if !is_html {
            return Self::xml(builder, Some(context));
        }
        let dom = builder.dom.borrow();
        let scripting_enabled = dom.info(builder.root).scripting;
        let options = TreeBuilderOpts {
            scripting_enabled,
            quirks_mode: dom.info(context).quirks,
            ..Default::default()
        };
        let form = dom.inclusive_ancestors(context).find(|&node| dom.tag(node) == "form");
        drop(dom);
        let tree = TreeBuilder::new_for_fragment(Sink::new(builder), context, form, options);
        let initial_state = tree.tokenizer_state_for_context_elem(scripting_enabled);
        Self::html(tree, initial_state)
    }

    fn html(tree: TreeBuilder<NodeId, Sink>, initial_state: State) -> Self {
        Self::with(Syntax::Html(Box::new(HtmlTokenizer::new(DepthFilter::new(tree), initial_state))))
    }

    fn xml(builder: Builder, context: Option<NodeId>) -> Self {
        let options = XmlTokenizerOpts { discard_bom: false, ..Default::default() };
        Self::with(Syntax::Xml(Box::new(XmlTokenizer::new(XmlBuilder::new(builder, context), options))))
    }

    fn with(syntax: Syntax) -> Self {
        Self {
            syntax,
            inputs: RefCell::new(vec![VecDeque::new()]),
            cut_short: Cell::new(None),
            busy: Cell::new(false),
            finished: Cell::new(false),
        }
    }

    fn builder(&self) -> &Builder {
        match &self.syntax {
            Syntax::Html(tokenizer) => &tokenizer.sink().tree.sink.builder,
            Syntax::Xml(tokenizer) => &tokenizer.sink.builder,
        }
    }

    /// For a parser that outlives the call that made it.
    pub fn set_deadline(&self, deadline: Instant) {
        self.builder().limits.update(|limits| ParseLimits { deadline, ..limits });
    }

    fn with_input<T>(&self, action: impl FnOnce(&mut VecDeque<StrTendril>) -> T) -> T {
        action(self.inputs.borrow_mut().last_mut().expect("the document's own input stays"))
    }

    /// Adds text at the insertion point, or outside scripts at the end of the source. Parses nothing yet.
    pub fn write(&self, text: &str) {
        self.write_shared(text.into());
    }

    fn write_shared(&self, text: StrTendril) {
        let text = match self.syntax {
            Syntax::Xml(_) if !self.builder().is_fragment() => (*apply_internal_subset(&text)).into(),
            _ => text,
        };
        self.with_input(|input| input.push_back(text));
    }

    pub fn enter_script(&self) {
        self.inputs.borrow_mut().push(VecDeque::new());
    }

    /// What the script wrote and is still unparsed comes next.
    pub fn leave_script(&self) {
        let mut inputs = self.inputs.borrow_mut();
        if inputs.len() > 1
            && let Some(written) = inputs.pop()
            && let Some(outer) = inputs.last_mut()
        {
            written.into_iter().rev().for_each(|text| outer.push_front(text));
        }
    }

    /// Whether a script that this parser yielded is running, so that there is an insertion point.
    pub fn is_in_script(&self) -> bool {
        self.inputs.borrow().len() > 1
    }

    /// Parses up to the end tag of the next script, and gives that script. `None` means that the insertion
    /// point, the end of the source or a limit was reached.
    pub fn next_script(&self) -> Option<NodeId> {
        if self.busy.replace(true) {
            return None;
        }
        let script =
            std::iter::from_fn(|| self.with_input(VecDeque::pop_front)).find_map(|text| self.feed_text(text));
        self.busy.set(false);
        script
    }

    /// Puts back whatever of `text` it leaves unparsed.
    fn feed_text(&self, text: StrTendril) -> Option<NodeId> {
        let part = |start: usize, end: usize| text.subtendril(start as u32, (end - start) as u32);
        // `settled` is the start of the last chunk that completed a token, until a stall has been looked into.
        let (mut fed, mut settled) = (0, Some(0));
        while fed < text.len() && !self.must_stop() {
            let end = text.floor_char_boundary(fed + CHUNK_BYTES);
            let queue = BufferQueue::default();
            queue.push_back(part(fed, end));
            let (script, progressed) = self.feed_chunk(&queue);
            if script.is_some() {
                let unread: Vec<_> = std::iter::from_fn(|| queue.pop_front()).collect();
                self.put_back(unread.into_iter().chain([part(end, text.len())]));
                return script;
            }
            if progressed {
                settled = Some(fed);
            } else if let Some(start) = settled.take().filter(|_| end < text.len())
                && let Some(excess) = excess_attributes(&text[start..], end - start)
            {
                self.cut_short.set(Some(Cutoff::Attributes));
                self.put_back(
                    [part(end, start + excess.start), part(start + excess.end, text.len())].into_iter(),
                );
                return None;
            }
            fed = end;
        }
        None
    }

    fn put_back(&self, pieces: impl DoubleEndedIterator<Item = StrTendril>) {
        self.with_input(|input| pieces.rev().for_each(|piece| input.push_front(piece)));
    }

    /// Gives the script that it stopped at, and whether any token was completed.
    fn feed_chunk(&self, queue: &BufferQueue) -> (Option<NodeId>, bool) {
        loop {
            let (result, progressed) = match &self.syntax {
                Syntax::Html(tokenizer) => (tokenizer.feed(queue), &tokenizer.sink().progressed),
                Syntax::Xml(tokenizer) => (tokenizer.feed(queue), &tokenizer.sink.progressed),
            };
            match result {
                TokenizerResult::Done => return (None, progressed.take()),
                TokenizerResult::Script(script) => return (Some(script), progressed.take()),
                // The text is already decoded.
                TokenizerResult::EncodingIndicator(_) => {}
            }
        }
    }

    fn must_stop(&self) -> bool {
        if self.builder().is_full() {
            self.cut_short.set(Some(Cutoff::Nodes));
        } else if Instant::now() >= self.builder().limits.get().deadline {
            self.cut_short.set(Some(Cutoff::Deadline));
        }
        self.finished.get() || matches!(self.cut_short.get(), Some(Cutoff::Nodes | Cutoff::Deadline))
    }

    /// Ends the document, closing what is open. Text that is still unparsed is dropped.
    pub fn finish(&self) -> Parsed {
        let already_finished = self.finished.replace(true) || self.busy.get();
        let malformed = match &self.syntax {
            _ if already_finished => None,
            Syntax::Html(tokenizer) => {
                tokenizer.end();
                None
            }
            Syntax::Xml(tokenizer) => {
                tokenizer.end();
                tokenizer.sink.malformed.take()
            }
        };
        Parsed {
            cut_short: self.builder().is_full().then_some(Cutoff::Nodes).or(self.cut_short.get()),
            malformed,
        }
    }

    pub(super) fn parse_all(&self, source: StrTendril) -> Parsed {
        self.write_shared(source);
        while self.next_script().is_some() {}
        self.finish()
    }
}

//! A filter between html5ever's tokenizer and its tree builder that bounds nesting and size.
//!
//! The tree builder searches its stack of open elements on most tags, so unbounded nesting is quadratic.
//! An element past the limit keeps its text, but is closed when the next element starts; its own end tag
//! is then dropped. The result is flat past the limit, as in Chromium.

use std::cell::{Cell, RefCell};

use html5ever::tokenizer::{Tag, TagKind, Token, TokenSink, TokenSinkResult};
use html5ever::tree_builder::TreeBuilder;
use rustc_hash::FxHashMap;

use super::html_sink::Sink;
use crate::serialize::html::is_void;
use crate::{LocalName, NodeId};

pub struct DepthFilter {
    pub tree: TreeBuilder<NodeId, Sink>,
    /// Set by every token, for whoever feeds the tokenizer to clear.
    pub progressed: Cell<bool>,
    /// The element past the limit that is open now.
    overflow: RefCell<Option<LocalName>>,
    /// How many end tags of each name are still to come for elements closed early.
    closed_early: RefCell<FxHashMap<LocalName, usize>>,
}

impl DepthFilter {
    pub fn new(tree: TreeBuilder<NodeId, Sink>) -> Self {
        Self {
            tree,
            progressed: Cell::new(false),
            overflow: RefCell::default(),
            closed_early: RefCell::default(),
        }
    }

    fn start_tag(&self, tag: Tag, line: u64) -> TokenSinkResult<NodeId> {
        if let Some(name) = self.overflow.take() {
            *self.closed_early.borrow_mut().entry(name.clone()).or_default() += 1;
            let end = Tag {
                kind: TagKind::EndTag,
                name,
                self_closing: false,
                attrs: Vec::new(),
                had_duplicate_attributes: false,
            };
            // Only an SVG script could ask for anything here, and one cut off by the limit should not run.
            let _ = self.tree.process_token(Token::TagToken(end), line);
        }
        let (name, self_closing) = (tag.name.clone(), tag.self_closing);
        let result = self.tree.process_token(Token::TagToken(tag), line);
        if let Some(element) = self.tree.sink.too_deep.take()
            && result == TokenSinkResult::Continue
        {
            let dom = self.tree.sink.builder.dom.borrow();
            let is_closed = match dom.tag(element) {
                "" => self_closing,
                tag => is_void(tag),
            };
            self.overflow.replace((!is_closed).then_some(name));
        }
        result
    }

    /// Whether this end tag belongs to an element that was closed early.
    fn swallows(&self, name: &LocalName) -> bool {
        if self.overflow.borrow_mut().take_if(|open| open == name).is_some() {
            return false;
        }
        let mut closed_early = self.closed_early.borrow_mut();
        let owed = closed_early.get_mut(name).filter(|owed| **owed > 0);
        owed.map(|owed| *owed -= 1).is_some()
    }
}

impl TokenSink for DepthFilter {
    type Handle = NodeId;

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<NodeId> {
        if let Token::ParseError(_) = token {
            return TokenSinkResult::Continue;
        }
        self.progressed.set(true);
        match token {
            _ if self.tree.sink.builder.is_full() => TokenSinkResult::Continue,
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => self.start_tag(tag, line),
            Token::TagToken(tag) if self.swallows(&tag.name) => TokenSinkResult::Continue,
            token => self.tree.process_token(token, line),
        }
    }

    fn end(&self) {
        self.tree.end();
    }

    fn adjusted_current_node_present_but_not_in_html_namespace(&self) -> bool {
        self.tree.adjusted_current_node_present_but_not_in_html_namespace()
    }
}

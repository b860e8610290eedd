//! From markup to nodes, within limits on time, size and depth.

mod builder;
pub mod decode;
mod document;
mod html_depth;
mod html_plain;
mod html_sink;
mod html_tokenizer;
mod tag_scan;
mod xml;
mod xml_entities;

use std::cell::RefCell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::{Attribute, Dom, DomError, NodeId, QualName, StrTendril};
use builder::Builder;
pub use document::DocumentParser;
pub use tag_scan::TagScanner;

#[derive(Clone, Copy, Debug)]
pub struct ParseLimits {
    pub deadline: Instant,
    /// Counts every node of the `Dom`.
    pub max_nodes: usize,
    /// Elements nested deeper become siblings.
    pub max_depth: usize,
}

impl Default for ParseLimits {
    fn default() -> Self {
        Self { deadline: Instant::now() + Duration::from_secs(30), max_nodes: 2_000_000, max_depth: 512 }
    }
}

/// Why part of the source is missing from the tree.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cutoff {
    Deadline,
    Nodes,
    /// A tag had thousands of attributes, and the later ones were dropped. Parsing went on.
    Attributes,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Parsed {
    pub cut_short: Option<Cutoff>,
    /// For XML, the first way in which it was not well-formed. The parser recovers and goes on.
    pub malformed: Option<String>,
}

/// Lets scripts take part in parsing. The `Dom` is not borrowed during these calls.
pub trait ParserHooks {
    /// Constructs a custom element that is to go under `parent`, with its attributes, if it has a definition.
    fn construct(&self, parent: NodeId, name: &QualName, attrs: &[Attribute]) -> Option<NodeId>;
    /// A custom element has been inserted, so its reactions are due.
    fn inserted(&self);
    /// Whether the definition of a custom element rules out a declarative shadow root on it.
    fn forbids_shadow_root(&self, host: NodeId) -> bool;
}

#[derive(Clone, Copy, Debug, Default)]
pub struct FragmentOptions {
    pub limits: ParseLimits,
    pub declarative_shadow_roots: bool,
    /// Leaves scripts able to run once inserted, as `createContextualFragment` does.
    pub runnable_scripts: bool,
    /// Parses as HTML even in an XML document.
    pub force_html: bool,
}

impl Dom {
    /// Parses a whole HTML document into the empty `document`. No script runs.
    pub fn parse_html(&mut self, document: NodeId, source: &str, limits: ParseLimits) -> Parsed {
        self.parse_shared_html(document, source.into(), limits)
    }

    /// The same, for a caller that keeps the source: the nodes point into it, where they would into a copy.
    pub fn parse_shared_html(&mut self, document: NodeId, source: StrTendril, limits: ParseLimits) -> Parsed {
        self.info_mut(document).is_html = true;
        self.lend(|dom| DocumentParser::new(dom, document, limits, None).parse_all(source))
    }

    /// Parses a whole XML document into the empty `document`. Its entities expand only within a fixed budget.
    pub fn parse_xml(&mut self, document: NodeId, source: &str, limits: ParseLimits) -> Parsed {
        self.info_mut(document).is_html = false;
        self.lend(|dom| DocumentParser::new(dom, document, limits, None).parse_all(source.into()))
    }

    /// Shows plain text in the empty `document`. <https://html.spec.whatwg.org/#read-text>
    pub fn load_text(&mut self, document: NodeId, text: &str) {
        let [html, head, body, pre] =
            ["html", "head", "body", "pre"].map(|tag| self.create_html_element(document, tag));
        for (parent, child) in [(document, html), (html, head), (html, body), (body, pre)] {
            self.append(parent, child);
        }
        self.set_text(pre, text);
    }

    /// Parses `source` as the content of the element `context`, into a new fragment that is meant for
    /// `target`. <https://html.spec.whatwg.org/#fragment-parsing-algorithm-steps>
    pub fn parse_fragment(
        &mut self,
        context: NodeId,
        target: NodeId,
        source: &str,
        options: FragmentOptions,
    ) -> Result<(NodeId, Option<Cutoff>), DomError> {
        let fragment = self.create_fragment(self.owner(target));
        let is_html = options.force_html || self.info(context).is_html;
        let registry = self.registry_under(target);
        let parsed = self.lend(|dom| {
            let builder = Builder::for_fragment(dom, fragment, registry, options);
            DocumentParser::for_fragment(builder, context, is_html).parse_all(source.into())
        });
        if parsed.malformed.is_some() {
            return Err(DomError::syntax("The markup is not well-formed XML."));
        }
        if is_html && let Some(root) = self.first_child(fragment) {
            self.remove(root);
            while let Some(child) = self.first_child(root) {
                self.append(fragment, child);
            }
        }
        Ok((fragment, parsed.cut_short))
    }

    /// Parsers share the `Dom` with scripts, so they hold it in an `Rc`. This puts it in one for a while.
    fn lend<T>(&mut self, parse: impl FnOnce(Rc<RefCell<Dom>>) -> T) -> T {
        struct Loan<'a>(&'a mut Dom, Rc<RefCell<Dom>>);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                std::mem::swap(self.0, &mut self.1.borrow_mut());
            }
        }
        let stand_in = Dom::without_document(self.refs.get_mut().counter.clone());
        let shared = Rc::new(RefCell::new(std::mem::replace(self, stand_in)));
        let loan = Loan(self, shared);
        parse(loan.1.clone())
    }
}

//! Style sheets and their rules.
//!
//! <https://drafts.csswg.org/cssom/#css-style-sheets>

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use dom::{NodeId, Selector};
use url::Url;

use super::block::Block;
use super::condition::supports;
use super::declarations::{Accepts, Declarations};
use super::media::{Environment, media_matches};
use super::scan;
use super::text::{Context, Text};

/// Rules nested deeper than this are dropped.
const MAX_NESTING: u8 = 16;
/// About what one rule takes beyond its text, with its selector and its place in the index.
const RULE_BYTES: usize = 400;

pub type RuleList = RefCell<Vec<Rc<Rule>>>;

pub struct Sheet {
    pub(crate) rules: RuleList,
    /// Whether the invalid ones have been dropped.
    pub(super) is_pruned: Cell<bool>,
    /// After any change to these two or to the rules, call `Styles::sheet_edited`.
    pub media: RefCell<String>,
    pub disabled: Cell<bool>,
    /// The document of the script that made it, which alone may adopt it.
    pub constructed_in: Option<NodeId>,
    context: Rc<Context>,
    /// Differs between any two sheets, and between any two states of one.
    pub(crate) revision: Cell<u64>,
    pub(crate) source: Text,
    /// Roughly the memory that the rules of `source` take.
    pub(crate) weight: usize,
}

impl Sheet {
    pub fn parse(text: &str, base: Url) -> Sheet {
        Sheet::parse_within(text, base, usize::MAX)
    }

    /// One that would weigh more than `room` gets no rules, and weighs nothing.
    pub(crate) fn parse_within(text: &str, base: Url, room: usize) -> Sheet {
        let most_rules = text.bytes().filter(|byte| matches!(byte, b'{' | b'@')).count();
        let weight = Some(text.len() + most_rules * RULE_BYTES).filter(|&weight| weight <= room);
        let context = Rc::new(Context { base, namespaces: RefCell::default() });
        let source = Text::within(context.clone(), text);
        let rules = RefCell::new(weight.map(|_| Rule::parse_all(&source, None)).unwrap_or_default());
        let sheet = Sheet {
            rules,
            media: RefCell::default(),
            disabled: Cell::new(false),
            is_pruned: Cell::new(false),
            constructed_in: None,
            context,
            revision: Cell::new(0),
            source,
            weight: weight.unwrap_or(0),
        };
        sheet.revise();
        sheet.read_namespaces();
        sheet
    }

    pub fn base(&self) -> &Url {
        &self.context.base
    }

    /// An empty sheet for a script of that document to fill.
    pub fn construct(document: NodeId, base: Url) -> Sheet {
        Sheet { constructed_in: Some(document), ..Sheet::parse("", base) }
    }

    pub(super) fn read_namespaces(&self) {
        let rules = self.rules.borrow();
        let leading = rules.iter().take_while(|rule| rule.body.is_none());
        self.context.namespaces.replace(leading.filter_map(|rule| rule.namespace()).collect());
    }

    pub(crate) fn revise(&self) {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);
        self.revision.set(REVISIONS.fetch_add(1, Ordering::Relaxed));
    }

    /// The `@import` rules, which count only before every other rule.
    pub fn imports(&self) -> Vec<Import> {
        let rules = self.rules.borrow();
        let leading = rules.iter().take_while(|rule| rule.body.is_none());
        leading.filter_map(|rule| rule.import()).collect()
    }
}

/// <https://drafts.csswg.org/css-cascade/#at-import>
pub struct Import {
    pub url: Url,
    /// The URL as it is written.
    pub href: String,
    /// The layer's name; empty for an anonymous one.
    pub layer: Option<String>,
    pub supports: Option<String>,
    pub media: String,
}

impl Import {
    pub(crate) fn applies(&self, environment: Environment) -> bool {
        media_matches(&self.media, environment)
            && self.supports.as_ref().is_none_or(|test| supports(&format!("({test})")))
    }
}

/// A style rule, a keyframe or an at-rule.
pub struct Rule {
    /// In lower case, without the `@`. Empty unless this is an at-rule.
    at_name: Box<str>,
    prelude: RefCell<Text>,
    body: Option<Text>,
    parent: Weak<Rule>,
    depth: u8,
    children: OnceCell<RuleList>,
    pub(super) is_pruned: Cell<bool>,
    block: RefCell<Option<Rc<Block>>>,
    declarations: RefCell<Option<Rc<Declarations>>>,
    selector: RefCell<Option<Option<Rc<Selector>>>>,
}

impl Rule {
    /// The rules in `source`, as children of `parent` if there is one.
    pub(crate) fn parse_all(source: &Text, parent: Option<&Rc<Rule>>) -> Vec<Rc<Rule>> {
        let depth = parent.map_or(0, |parent| parent.depth + 1);
        if depth > MAX_NESTING {
            return Vec::new();
        }
        let among_declarations = parent.is_some_and(|parent| parent.subject().is_some());
        let rule = |item: scan::Item| {
            let (at_name, prelude) = match item.head.strip_prefix('@') {
                Some(head) => {
                    head.split_at(head.find(|c: char| !c.is_alphanumeric() && c != '-').unwrap_or(head.len()))
                }
                None => ("", item.head),
            };
            (item.body.is_some()
                || matches!(&*at_name.to_ascii_lowercase(), "import" | "layer" | "namespace"))
            .then(|| {
                Rc::new(Rule {
                    at_name: at_name.to_ascii_lowercase().into(),
                    prelude: RefCell::new(source.share(prelude.trim_ascii_start())),
                    body: item.body.map(|body| source.share(body)),
                    parent: parent.map(Rc::downgrade).unwrap_or_default(),
                    depth,
                    children: OnceCell::new(),
                    is_pruned: Cell::new(false),
                    block: RefCell::default(),
                    declarations: RefCell::default(),
                    selector: RefCell::default(),
                })
            })
        };
        scan::items(source, among_declarations).filter_map(rule).collect()
    }

    pub fn at_name(&self) -> &str {
        &self.at_name
    }

    /// The selectors, or what follows an at-rule's name.
    pub fn prelude(&self) -> String {
        scan::without_comments(&self.shared_prelude()).into_owned()
    }

    pub(crate) fn shared_prelude(&self) -> Text {
        self.prelude.borrow().clone()
    }

    pub fn set_prelude(&self, prelude: &str) {
        self.prelude.replace(self.shared_prelude().beside(prelude));
        self.forget_selectors();
    }

    fn forget_selectors(&self) {
        self.selector.take();
        if let Some(children) = self.children.get() {
            children.borrow().iter().for_each(|child| child.forget_selectors());
        }
    }

    /// What its URLs are relative to.
    pub fn base(&self) -> Option<Url> {
        Some(self.shared_prelude().context?.base.clone())
    }

    pub(super) fn parent(&self) -> Option<Rc<Rule>> {
        self.parent.upgrade()
    }

    pub fn holds_keyframes(&self) -> bool {
        matches!(self.at_name(), "keyframes" | "-webkit-keyframes")
    }

    pub fn is_keyframe(&self) -> bool {
        self.parent().is_some_and(|parent| parent.holds_keyframes())
    }

    pub fn has_body(&self) -> bool {
        self.body.is_some()
    }

    pub(crate) fn may_have_children(&self) -> bool {
        self.children.get().is_some()
            || self.body.as_ref().is_some_and(|body| memchr::memchr(b'{', body.as_bytes()).is_some())
    }

    pub(crate) fn children(self: &Rc<Rule>) -> &RuleList {
        self.children.get_or_init(|| {
            let body = self.body.as_ref().filter(|_| self.may_have_children());
            RefCell::new(body.map(|body| Rule::parse_all(body, Some(self))).unwrap_or_default())
        })
    }

    pub(crate) fn block(&self) -> Rc<Block> {
        let parse = || Rc::new(self.body.as_ref().map(Block::parse).unwrap_or_default());
        self.block.borrow_mut().get_or_insert_with(parse).clone()
    }

    /// The same as scripts see it, or else an at-rule's descriptors.
    pub fn declarations(&self) -> Rc<Declarations> {
        let accepts = match self.at_name() {
            "" if self.is_keyframe() => Accepts::Keyframe,
            "" | "page" | "position-try" | "media" | "supports" | "container" | "layer" | "scope"
            | "starting-style" => Accepts::Properties,
            _ => Accepts::Descriptors,
        };
        let parse = || Rc::new(Declarations::accepting(accepts, self.body.as_deref().unwrap_or_default()));
        self.declarations.borrow_mut().get_or_insert_with(parse).clone()
    }

    pub fn set_declarations(&self, declarations: Declarations) {
        self.block
            .replace(Some(Rc::new(Block::parse(&self.shared_prelude().beside(&declarations.to_string())))));
        self.declarations.replace(Some(Rc::new(declarations)));
    }

    /// The selectors that this rule itself gives. Deviation: `@scope (A) to (B)` is nesting under `A`.
    pub(crate) fn selector_text(&self) -> Option<Text> {
        let prelude = self.prelude.borrow();
        match self.at_name() {
            "" => Some(prelude.clone()),
            "scope" => Some(prelude.share(scan::cut(prelude.strip_prefix('(')?, |byte| byte == b')').0)),
            _ => None,
        }
    }

    /// The nearest rule, starting with this one, that has selectors.
    pub(crate) fn subject(self: &Rc<Rule>) -> Option<Rc<Rule>> {
        std::iter::successors(Some(self.clone()), |rule| rule.parent.upgrade())
            .find(|rule| rule.selector_text().is_some())
    }

    /// The rule's own selectors with `&` resolved, unless they are invalid.
    pub fn selector(&self) -> Option<Rc<Selector>> {
        let parse = || {
            let outer = match self.parent.upgrade().and_then(|parent| parent.subject()) {
                Some(outer) => Some(outer.selector()?),
                None => None,
            };
            let text = self.selector_text()?;
            let namespaces = text.context.as_ref().map(|context| context.namespaces.borrow());
            let namespaces = namespaces.as_deref().map(Vec::as_slice).unwrap_or_default();
            Selector::parse_in_sheet(&text, outer.as_deref(), namespaces).ok().map(Rc::new)
        };
        self.selector.borrow_mut().get_or_insert_with(parse).clone()
    }

    /// The prefix, which is empty for the default one, and the namespace that an `@namespace` declares.
    pub fn namespace(&self) -> Option<(String, String)> {
        let prelude = (self.at_name() == "namespace").then(|| self.prelude())?;
        let mut parser = cssparser::Parser::new(&prelude);
        let prefix = parser.try_parse(|parser| parser.expect_ident_cloned()).map(|prefix| prefix.to_string());
        let url = parser.expect_url_or_string().ok()?.to_string();
        parser.is_exhausted().then(|| (prefix.unwrap_or_default(), url))
    }

    pub fn import(&self) -> Option<Import> {
        let prelude = (self.at_name() == "import").then(|| self.prelude())?;
        let mut parser = cssparser::Parser::new(&prelude);
        let href = parser.expect_url_or_string().ok()?.to_string();
        let url = self.base()?.join(&href).ok()?;
        let mut import = Import { url, href, layer: None, supports: None, media: String::new() };
        let mut rest = prelude[parser.position().byte_index()..].trim_ascii_start();
        loop {
            let (word, after) = scan::cut(rest, |byte| byte.is_ascii_whitespace());
            match scan::function(word).unwrap_or((word, "")) {
                ("layer", name) => import.layer = Some(name.trim().to_owned()),
                ("supports", condition) => import.supports = Some(condition.trim().to_owned()),
                _ => return Some(Import { media: rest.to_owned(), ..import }),
            }
            rest = after.trim_ascii_start();
        }
    }
}

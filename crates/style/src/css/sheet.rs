//! Style sheets and their rules.
//!
//! <https://drafts.csswg.org/cssom/#css-style-sheets>

use std::cell::{Cell, OnceCell, RefCell};
use std::rc::{Rc, Weak};
use std::sync::atomic::{AtomicU64, Ordering};

use dom::Selector;
use url::Url;

use super::block::Block;
use super::condition::supports;
use super::media::media_matches;
use super::scan;
use super::text::Text;

/// Rules nested deeper than this are dropped.
const MAX_NESTING: u8 = 16;

pub type RuleList = RefCell<Vec<Rc<Rule>>>;

pub struct Sheet {
    /// After any change to these, or to `media` or `disabled`, call `Styles::sheet_edited`.
    pub rules: RuleList,
    pub media: RefCell<String>,
    pub disabled: Cell<bool>,
    pub(crate) base: Url,
    /// Differs between any two sheets, and between any two states of one.
    pub(crate) revision: Cell<u64>,
    pub(crate) source: Text,
}

impl Sheet {
    pub fn parse(text: &str, base: Url) -> Sheet {
        let source = Text::from(text);
        let rules = RefCell::new(Rule::parse_all(&source, None));
        let sheet = Sheet {
            rules,
            media: RefCell::default(),
            disabled: Cell::new(false),
            base,
            revision: Cell::new(0),
            source,
        };
        sheet.revise();
        sheet
    }

    pub fn base(&self) -> &Url {
        &self.base
    }

    pub(crate) fn revise(&self) {
        static REVISIONS: AtomicU64 = AtomicU64::new(0);
        self.revision.set(REVISIONS.fetch_add(1, Ordering::Relaxed));
    }

    /// The `@import` rules, which count only before every other rule.
    pub fn imports(&self) -> Vec<Import> {
        let rules = self.rules.borrow();
        let leading = rules.iter().take_while(|rule| rule.body.is_none());
        leading.filter_map(|rule| rule.import(&self.base)).collect()
    }
}

/// <https://drafts.csswg.org/css-cascade/#at-import>
pub struct Import {
    pub url: Url,
    /// The layer's name; empty for an anonymous one.
    pub(crate) layer: Option<String>,
    supports: Option<String>,
    pub media: String,
}

impl Import {
    pub(crate) fn applies(&self, scripting: bool) -> bool {
        media_matches(&self.media, scripting) && self.supports.as_deref().is_none_or(supports)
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
    block: RefCell<Option<Rc<Block>>>,
    selector: RefCell<Option<Option<Rc<Selector>>>>,
}

impl Rule {
    /// The rules in `text`, as children of `parent` if there is one.
    pub fn parse_list(text: &str, parent: Option<&Rc<Rule>>) -> Vec<Rc<Rule>> {
        Rule::parse_all(&text.into(), parent)
    }

    fn parse_all(source: &Text, parent: Option<&Rc<Rule>>) -> Vec<Rc<Rule>> {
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
                    block: RefCell::default(),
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
        self.prelude.replace(prelude.into());
        self.forget_selectors();
    }

    fn forget_selectors(&self) {
        self.selector.take();
        if let Some(children) = self.children.get() {
            children.borrow().iter().for_each(|child| child.forget_selectors());
        }
    }

    /// What stands before the braces, as the CSSOM writes it.
    pub fn head(&self) -> String {
        match self.at_name() {
            "" => Selector::parse(&self.prelude())
                .map_or_else(|_| self.prelude(), |selector| selector.to_string()),
            name => format!("@{name} {}", self.prelude()).trim_end().to_owned(),
        }
    }

    /// <https://drafts.csswg.org/cssom/#serialize-a-css-rule>
    pub fn css_text(self: &Rc<Rule>) -> String {
        let (head, block) = (self.head(), self.block().to_string());
        let children: Vec<String> = self.children().borrow().iter().map(|child| child.css_text()).collect();
        match &self.body {
            None => format!("{head};"),
            // The descriptors of `@font-face` and its kin are no properties, so the block lacks them.
            Some(body) if children.is_empty() && !self.at_name.is_empty() => {
                format!("{head} {{ {} }}", body.trim())
            }
            _ if children.is_empty() && block.is_empty() => format!("{head} {{ }}"),
            _ if children.is_empty() => format!("{head} {{ {block} }}"),
            _ if block.is_empty() => format!("{head} {{\n  {}\n}}", children.join("\n  ")),
            _ => format!("{head} {{\n  {block}\n  {}\n}}", children.join("\n  ")),
        }
    }

    pub fn has_body(&self) -> bool {
        self.body.is_some()
    }

    pub(crate) fn may_have_children(&self) -> bool {
        self.children.get().is_some()
            || self.body.as_ref().is_some_and(|body| memchr::memchr(b'{', body.as_bytes()).is_some())
    }

    pub fn children(self: &Rc<Rule>) -> &RuleList {
        self.children.get_or_init(|| {
            let body = self.body.as_ref().filter(|_| self.may_have_children());
            RefCell::new(body.map(|body| Rule::parse_all(body, Some(self))).unwrap_or_default())
        })
    }

    pub fn block(&self) -> Rc<Block> {
        let parse = || Rc::new(self.body.as_ref().map(Block::parse_shared).unwrap_or_default());
        self.block.borrow_mut().get_or_insert_with(parse).clone()
    }

    pub fn set_block(&self, block: Block) {
        self.block.replace(Some(Rc::new(block)));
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
            Selector::parse_nested(&self.selector_text()?, outer.as_deref()).ok().map(Rc::new)
        };
        self.selector.borrow_mut().get_or_insert_with(parse).clone()
    }

    pub fn import(&self, base: &Url) -> Option<Import> {
        if self.at_name() != "import" {
            return None;
        }
        let prelude = self.prelude();
        let mut parser = cssparser::Parser::new(&prelude);
        let url = base.join(&parser.expect_url_or_string().ok()?).ok()?;
        let mut import = Import { url, layer: None, supports: None, media: String::new() };
        for word in scan::words(&prelude[parser.position().byte_index()..]) {
            match scan::function(word).unwrap_or((word, "")) {
                ("layer", name) => import.layer = Some(name.trim().to_owned()),
                ("supports", condition) => import.supports = Some(format!("({condition})")),
                _ if import.media.is_empty() => import.media = word.to_owned(),
                _ => import.media = format!("{} {word}", import.media),
            }
        }
        Some(import)
    }
}

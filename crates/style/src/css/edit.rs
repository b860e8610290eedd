//! Rules as scripts see them: which are valid, where they may go, and how they are written back.
//!
//! The cascade passes over invalid rules, so they are dropped only when a script first lists them.
//! <https://drafts.csswg.org/cssom/#css-rules>

use std::rc::Rc;

use super::declarations::Declarations;
use super::sheet::{Rule, RuleList, Sheet};
use super::{escape_identifier, media, scan};
use crate::values::components::{self, Kind, is_among, quoted};
use crate::values::registered::Registration;
use crate::values::{self, is_global_keyword};

/// Rules live outside the script heap and its limit. No real sheet has this many.
pub const MAX_RULES: usize = 200_000;

const GROUPING: &str = "media supports container layer scope starting-style";
const DESCRIBING: &str =
    "font-face counter-style font-feature-values font-palette-values view-transition position-try";

/// Why a list of rules was not changed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum EditError {
    Syntax,
    Index,
    /// The rule may not stand there.
    Order,
    /// Other rules may depend on the sheet's namespaces.
    NamespacesInUse,
    TooMany,
}

/// Imports come before namespaces, and those before the rest. A layer statement may stand anywhere.
fn stage(rule: &Rule) -> Option<u8> {
    match rule.at_name() {
        "layer" if !rule.has_body() => None,
        "import" => Some(0),
        "namespace" => Some(1),
        _ => Some(2),
    }
}

impl Sheet {
    /// The valid rules of the sheet, or of one of its rules.
    pub fn list<'a>(&'a self, parent: Option<&'a Rc<Rule>>) -> &'a RuleList {
        let (rules, is_pruned) =
            parent.map_or((&self.rules, &self.is_pruned), |parent| (parent.children(), &parent.is_pruned));
        if !is_pruned.replace(true) {
            let mut reached = if parent.is_some() { 2 } else { 0 };
            rules.borrow_mut().retain(|rule| {
                let is_kept = rule.is_valid() && stage(rule).is_none_or(|stage| stage >= reached);
                reached = stage(rule).filter(|_| is_kept).unwrap_or(reached);
                is_kept
            });
        }
        rules
    }

    /// Inserts at an index, or else at the end. <https://drafts.csswg.org/cssom/#insert-a-css-rule>
    pub fn insert(
        &self,
        parent: Option<&Rc<Rule>>,
        text: &str,
        index: Option<usize>,
    ) -> Result<usize, EditError> {
        let mut rules = self.list(parent).borrow_mut();
        let index = Some(index.unwrap_or(rules.len()))
            .filter(|&index| index <= rules.len())
            .ok_or(EditError::Index)?;
        let is_one_item = scan::items(text, false).count() == 1;
        let rule = Rule::parse_all(&self.source.beside(text), parent).pop();
        let rule = rule.filter(|rule| is_one_item && rule.is_valid()).ok_or(EditError::Syntax)?;
        let own = stage(&rule);
        if own == Some(0) && self.constructed_in.is_some() {
            return Err(EditError::Syntax);
        }
        let (before, after) = rules.split_at(index);
        let least = if parent.is_some() { Some(2) } else { before.iter().rev().find_map(|rule| stage(rule)) };
        let most = after.iter().find_map(|rule| stage(rule));
        if own.is_some() && (own < least || most.is_some() && own > most) {
            return Err(EditError::Order);
        }
        if own == Some(1) && rules.iter().any(|rule| stage(rule) == Some(2)) {
            return Err(EditError::NamespacesInUse);
        }
        if rules.len() >= MAX_RULES {
            return Err(EditError::TooMany);
        }
        rules.insert(index, rule);
        drop(rules);
        self.read_namespaces();
        Ok(index)
    }

    pub fn delete(&self, parent: Option<&Rc<Rule>>, index: usize) -> Result<Rc<Rule>, EditError> {
        let mut rules = self.list(parent).borrow_mut();
        if stage(rules.get(index).ok_or(EditError::Index)?) == Some(1)
            && rules.iter().any(|rule| stage(rule) == Some(2))
        {
            return Err(EditError::NamespacesInUse);
        }
        let deleted = rules.remove(index);
        drop(rules);
        self.read_namespaces();
        Ok(deleted)
    }

    /// `replaceSync()`, which takes no imports.
    pub fn replace(&self, text: &str) {
        let mut rules = Rule::parse_all(&self.source.beside(text), None);
        rules.retain(|rule| rule.at_name() != "import");
        self.rules.replace(rules);
        self.is_pruned.set(false);
        self.read_namespaces();
    }

    /// <https://drafts.csswg.org/cssom/#serialize-a-css-rule>
    pub fn text_of(&self, rule: &Rc<Rule>) -> String {
        let head = match (rule.at_name(), rule.written_prelude().unwrap_or_default()) {
            ("", prelude) => prelude,
            (name, prelude) if prelude.is_empty() && name != "media" => format!("@{name}"),
            (name, prelude) => format!("@{name} {prelude}"),
        };
        let holds_only_rules =
            rule.subject().is_none() && (is_among(GROUPING, rule.at_name()) || rule.holds_keyframes());
        let block = if holds_only_rules { String::new() } else { rule.declarations().to_string() };
        let children: Vec<String> =
            self.list(Some(rule)).borrow().iter().map(|child| self.text_of(child)).collect();
        let lines = Some(&block).filter(|block| !block.is_empty()).into_iter().chain(&children);
        match () {
            () if !rule.has_body() => format!("{head};"),
            () if rule.holds_keyframes() => {
                format!("{head} {{ \n{}}}", lines.map(|line| format!("  {line}\n")).collect::<String>())
            }
            () if holds_only_rules || !children.is_empty() => {
                format!("{head} {{\n{}}}", lines.map(|line| format!("  {line}\n")).collect::<String>())
            }
            () if block.is_empty() => format!("{head} {{ }}"),
            () => format!("{head} {{ {block} }}"),
        }
    }
}

impl Rule {
    fn is_valid(&self) -> bool {
        let is_known = match self.at_name() {
            "" | "layer" | "page" => true,
            "import" | "namespace" => !self.has_body(),
            "property" => {
                self.prelude().starts_with("--") && Registration::read(&self.declarations()).is_some()
            }
            name => {
                let is_part = self
                    .parent()
                    .is_some_and(|parent| is_among("page font-feature-values", parent.at_name()));
                is_part || self.holds_keyframes() || is_among(GROUPING, name) || is_among(DESCRIBING, name)
            }
        };
        is_known && self.written_prelude().is_some()
    }

    /// What stands before the braces and after an at-rule's name. `None` if it is invalid.
    pub fn written_prelude(&self) -> Option<String> {
        let prelude = self.prelude();
        match self.at_name() {
            "" if self.is_keyframe() => keyframe_selectors(&prelude),
            // As it was written, with its `&`, which the cascade's selector has replaced.
            "" if self.parent().is_some_and(|parent| parent.subject().is_some()) => {
                let explicit = |member: &str| {
                    if member.contains('&') { member.to_owned() } else { format!("& {member}") }
                };
                self.selector().map(|_| scan::list(&prelude).map(explicit).collect::<Vec<_>>().join(", "))
            }
            "" => self.selector().map(|selector| selector.to_string()),
            "media" => Some(media::written_queries(&prelude).join(", ")),
            "page" => page_selector(&prelude),
            "namespace" => {
                let (prefix, url) = self.namespace()?;
                Some(format!("{} url({})", escape_identifier(&prefix), quoted(&url)).trim_start().to_owned())
            }
            "import" => {
                let import = self.import()?;
                let layer = import
                    .layer
                    .map(|name| if name.is_empty() { "layer".to_owned() } else { format!("layer({name})") });
                let parts = [
                    Some(format!("url({})", quoted(&import.href))),
                    layer,
                    import.supports.map(|test| format!("supports({test})")),
                ];
                let media =
                    Some(media::written_queries(&import.media).join(", ")).filter(|media| !media.is_empty());
                Some(parts.into_iter().flatten().chain(media).collect::<Vec<_>>().join(" "))
            }
            _ => Some(prelude),
        }
    }

    /// Leaves the rule as it is, and gives false, if the new prelude is invalid.
    pub fn try_prelude(&self, prelude: &str) -> bool {
        let old = self.prelude();
        self.set_prelude(prelude.trim_ascii());
        let is_valid = self.written_prelude().is_some();
        if !is_valid {
            self.set_prelude(&old);
        }
        is_valid
    }

    /// The name that the prelude gives, as in `@keyframes`, without its quotes or escapes.
    pub fn name(&self) -> String {
        let prelude = self.prelude();
        let name = cssparser::Parser::new(&prelude).expect_ident_or_string().map(|name| name.to_string());
        name.unwrap_or_default()
    }

    pub fn set_name(&self, name: &str) {
        let is_reserved = is_global_keyword(name) || is_among("none default", name) || name.is_empty();
        self.set_prelude(&if is_reserved { quoted(name) } else { escape_identifier(name) });
    }

    /// Sets the media of an `@media` or an `@import`.
    pub fn set_media(&self, queries: &str) {
        let Some(import) = self.import() else { return self.set_prelude(queries) };
        let prelude = self.prelude();
        self.set_prelude(&format!("{} {queries}", prelude.strip_suffix(&import.media).unwrap_or(&prelude)));
    }
}

/// `from, 50%` as `0%, 50%`.
pub fn keyframe_selectors(list: &str) -> Option<String> {
    let percentage = |key: &str| match &*key.to_ascii_lowercase() {
        "from" => Some("0%".to_owned()),
        "to" => Some("100%".to_owned()),
        key => {
            let offset =
                values::fraction(key).filter(|offset| key.ends_with('%') && (0.0..=1.0).contains(offset))?;
            Some(format!("{}%", values::rounded(offset * 100.0)))
        }
    };
    scan::list(list)
        .map(percentage)
        .collect::<Option<Vec<_>>>()
        .filter(|keys| !keys.is_empty())
        .map(|keys| keys.join(", "))
}

/// <https://drafts.csswg.org/css-page/#syntax-page-selector>
fn page_selector(selector: &str) -> Option<String> {
    let mut parts = selector.split(':');
    let is_name = |name: &&str| {
        !name.contains(char::is_whitespace)
            && components::split(name).is_some_and(|parts| parts.iter().all(|part| part.kind == Kind::Ident))
    };
    let name = parts.next().filter(is_name)?.to_owned();
    parts.try_fold(name, |written, class| {
        is_among("first left right blank", class).then(|| written + ":" + &class.to_ascii_lowercase())
    })
}

/// The text of the `@property` rule that `CSS.registerProperty()` amounts to.
pub(crate) fn property_rule(
    name: &str,
    syntax: &str,
    inherits: bool,
    initial: Option<&str>,
) -> Option<String> {
    let mut descriptors = Declarations::accepting(super::declarations::Accepts::Descriptors, "");
    descriptors.set("syntax", &quoted(syntax), false);
    descriptors.set("inherits", &inherits.to_string(), false);
    let takes_initial = initial
        .is_none_or(|initial| descriptors.set("initial-value", initial, false) || initial.trim().is_empty());
    (name.starts_with("--") && takes_initial)
        .then(|| format!("@property {} {{ {descriptors} }}", escape_identifier(name)))
}

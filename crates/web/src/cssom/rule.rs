//! CSS rules, and the lists that sheets and grouping rules keep them in.
//!
//! <https://drafts.csswg.org/cssom/#css-rules>

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use style::{EditError, MAX_RULES, Rule, RuleList, Sheet};

use super::sheet::SheetData;
use super::{at_rules, declaration};
use crate::bindings::*;

pub(super) struct RuleData {
    pub rule: Rc<Rule>,
    pub sheet: Rc<Sheet>,
}

/// A sheet, or a rule in it that holds others.
struct Container {
    sheet: Rc<Sheet>,
    parent: Option<Rc<Rule>>,
}

impl Container {
    fn of(c: &Call) -> Result<Container> {
        Ok(match c.this.data::<RuleData>() {
            Some(data) => Container { sheet: data.sheet.clone(), parent: Some(data.rule.clone()) },
            None => Container { sheet: c.this::<SheetData>()?.readable(c)?.clone(), parent: None },
        })
    }

    fn rules(&self) -> &RuleList {
        self.sheet.list(self.parent.as_ref())
    }
}

pub(super) static CONTAINER: &[Member] = &[
    getter("cssRules", css_rules),
    method("insertRule", 1, |c| {
        c.ret(insert(c, &c.text(0)?, Some(c.optional::<u32>(1)?.unwrap_or(0) as usize))?)
    }),
    method("deleteRule", 1, |c| delete(c, c.arg::<u32>(0)? as usize)),
];

pub(super) fn css_rules(c: &Call) -> Result {
    c.same_object(|| {
        let list = c.create(
            &CSS_RULE_LIST,
            ListData { container: Container::of(c)?, wrappers: RefCell::default() },
        )?;
        list.set_slot("owner", c.this.clone());
        Ok(list)
    })
}

fn refusal(error: EditError, text: &str) -> Error {
    match error {
        EditError::Syntax => dom_error("SyntaxError", format!("Failed to parse the rule '{text}'.")),
        EditError::Index => dom_error("IndexSizeError", "The index is outside the list of rules."),
        EditError::Order => {
            dom_error("HierarchyRequestError", format!("The rule '{text}' cannot stand there."))
        }
        EditError::NamespacesInUse => {
            dom_error("InvalidStateError", "Namespaces cannot change once the sheet has other rules.")
        }
        EditError::TooMany => range_error(format!("A style sheet holds at most {MAX_RULES} rules.")),
    }
}

/// Inserts into `this` at an index, or else at the end.
pub(super) fn insert(c: &Call, text: &str, index: Option<usize>) -> Result<usize> {
    let Container { sheet, parent } = Container::of(c)?;
    let index = sheet.insert(parent.as_ref(), text, index).map_err(|error| refusal(error, text))?;
    c.styles().sheet_edited(&sheet);
    Ok(index)
}

pub(super) fn delete(c: &Call, index: usize) -> Result {
    let Container { sheet, parent } = Container::of(c)?;
    let deleted = sheet.delete(parent.as_ref(), index).map_err(|error| refusal(error, ""))?;
    c.styles().sheet_edited(&sheet);
    if let Some(list) = c.this.slot("cssRules")
        && let Some(kept) =
            list.data::<ListData>().and_then(|data| data.wrappers.borrow_mut().remove(&Rc::as_ptr(&deleted)))
    {
        let wrapper = list.release(kept);
        ["parentRule", "parentStyleSheet"].into_iter().for_each(|link| wrapper.set_slot(link, Value::NULL));
    }
    c.ret(())
}

struct ListData {
    container: Container,
    /// By the rule's address, which its wrapper keeps from being used again.
    wrappers: RefCell<FxHashMap<*const Rule, Kept>>,
}

pub(super) static CSS_RULE_LIST: Interface =
    Interface::new("CSSRuleList").exotic(&Exotic::new().indexed(length, item)).members(&[
        getter("length", |c| c.ret(length(c)?)),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        indexed_iterator(),
    ]);

fn length(c: &Call) -> Result<usize> {
    Ok(c.this::<ListData>()?.container.rules().borrow().len())
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    let list = c.this::<ListData>()?;
    let Some(rule) = list.container.rules().borrow().get(index).cloned() else { return Ok(None) };
    let address = Rc::as_ptr(&rule);
    if let Some(&kept) = list.wrappers.borrow().get(&address) {
        return Ok(Some(c.this.kept(kept)));
    }
    let wrapper = c.create(kind_of(&rule).0, RuleData { rule, sheet: list.container.sheet.clone() })?;
    if let Some(owner) = c.this.slot("owner") {
        let is_nested = list.container.parent.is_some();
        wrapper.set_slot("parentRule", if is_nested { owner.clone() } else { Value::NULL });
        wrapper.set_slot(
            "parentStyleSheet",
            owner.slot("parentStyleSheet").filter(|_| is_nested).unwrap_or(owner),
        );
    }
    list.wrappers.borrow_mut().insert(address, c.this.keep(wrapper.clone()));
    Ok(Some(wrapper))
}

/// A rule's interface, and its legacy `type`.
fn kind_of(rule: &Rule) -> (&'static Interface, u32) {
    match rule.at_name() {
        "" if rule.is_keyframe() => (&at_rules::KEYFRAME, 8),
        "" => (&CSS_STYLE_RULE, 1),
        "import" => (&at_rules::IMPORT, 3),
        "media" => (&at_rules::MEDIA_RULE, 4),
        "font-face" => (&at_rules::FONT_FACE, 5),
        "page" => (&at_rules::PAGE, 6),
        _ if rule.holds_keyframes() => (&at_rules::KEYFRAMES, 7),
        "namespace" => (&at_rules::NAMESPACE, 10),
        "counter-style" => (&at_rules::COUNTER_STYLE, 11),
        "supports" => (&at_rules::SUPPORTS, 12),
        "font-feature-values" => (&at_rules::FONT_FEATURE_VALUES, 14),
        "container" => (&at_rules::CONTAINER, 0),
        "layer" if rule.has_body() => (&at_rules::LAYER_BLOCK, 0),
        "layer" => (&at_rules::LAYER_STATEMENT, 0),
        "property" => (&at_rules::PROPERTY, 0),
        "scope" => (&at_rules::SCOPE, 0),
        "starting-style" => (&at_rules::STARTING_STYLE, 0),
        _ => (&CSS_RULE, 0),
    }
}

pub(super) fn rule(c: &Call) -> Result<Rc<Rule>> {
    Ok(c.this::<RuleData>()?.rule.clone())
}

pub(super) fn prelude(c: &Call) -> Result {
    c.ret(rule(c)?.written_prelude().unwrap_or_default())
}

/// An invalid one changes nothing.
pub(super) fn set_prelude(c: &Call) -> Result {
    let (text, data) = (c.text(0)?, c.this::<RuleData>()?);
    if data.rule.try_prelude(&text) {
        c.styles().sheet_edited(&data.sheet);
    }
    c.ret(())
}

pub(super) const STYLE: Member = forwarding("style", declaration::of_rule, "cssText");

pub(super) static CSS_RULE: Interface = Interface::new("CSSRule").members(&[
    constant("STYLE_RULE", 1),
    constant("CHARSET_RULE", 2),
    constant("IMPORT_RULE", 3),
    constant("MEDIA_RULE", 4),
    constant("FONT_FACE_RULE", 5),
    constant("PAGE_RULE", 6),
    constant("KEYFRAMES_RULE", 7),
    constant("KEYFRAME_RULE", 8),
    constant("MARGIN_RULE", 9),
    constant("NAMESPACE_RULE", 10),
    constant("COUNTER_STYLE_RULE", 11),
    constant("SUPPORTS_RULE", 12),
    constant("FONT_FEATURE_VALUES_RULE", 14),
    getter("type", |c| c.ret(kind_of(&*rule(c)?).1)),
    attribute("cssText", |c| c.ret(c.this::<RuleData>()?.sheet.text_of(&rule(c)?)), |c| c.ret(())),
    slot_getter("parentRule"),
    slot_getter("parentStyleSheet"),
]);

pub(super) static CSS_GROUPING_RULE: Interface =
    Interface::new("CSSGroupingRule").extends(&CSS_RULE).members(CONTAINER);

pub(super) static CSS_STYLE_RULE: Interface = Interface::new("CSSStyleRule").extends(&CSS_RULE).members(&[
    attribute("selectorText", prelude, set_prelude),
    STYLE,
    include(CONTAINER),
]);

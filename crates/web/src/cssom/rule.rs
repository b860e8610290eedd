//! CSS rules, and the lists that sheets and grouping rules keep them in.
//!
//! <https://drafts.csswg.org/cssom/#css-rules>

use std::cell::RefCell;
use std::rc::Rc;

use ::dom::Selector;
use rustc_hash::FxHashMap;
use style::{Rule, RuleList, Sheet};

use super::sheet::{self, SheetData};
use super::{declaration, media};
use crate::bindings::*;

/// Rules live outside the script heap and its limit. No real sheet has this many.
const MAX_RULES: usize = 200_000;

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
        self.parent.as_ref().map_or(&self.sheet.rules, |parent| parent.children())
    }

    fn holds_keyframes(&self) -> bool {
        self.parent.as_ref().is_some_and(|parent| parent.at_name().ends_with("keyframes"))
    }
}

pub(super) static CONTAINER: &[Member] = &[
    getter("cssRules", css_rules),
    method("insertRule", 1, |c| {
        c.ret(insert(c, &c.text(0)?, Some(c.optional::<u32>(1)?.unwrap_or(0) as usize))?)
    }),
    method("deleteRule", 1, delete),
];

fn css_rules(c: &Call) -> Result {
    c.same_object(|| {
        let list = c.create(
            &CSS_RULE_LIST,
            ListData { container: Container::of(c)?, wrappers: RefCell::default() },
        )?;
        list.set_slot("owner", c.this.clone());
        Ok(list)
    })
}

fn out_of_range(index: usize) -> Error {
    dom_error("IndexSizeError", format!("The index provided ({index}) is outside the list of rules."))
}

/// Inserts into `this` at an index, or else at the end. <https://drafts.csswg.org/cssom/#insert-a-css-rule>
pub(super) fn insert(c: &Call, text: &str, index: Option<usize>) -> Result<usize> {
    let container = Container::of(c)?;
    let is_valid = |rule: &Rc<Rule>| {
        !rule.at_name().is_empty() || container.holds_keyframes() || rule.selector().is_some()
    };
    let parsed = <[Rc<Rule>; 1]>::try_from(Rule::parse_list(text, container.parent.as_ref())).ok();
    let [rule] = parsed
        .filter(|[rule]| is_valid(rule))
        .ok_or_else(|| dom_error("SyntaxError", format!("Failed to parse the rule '{text}'.")))?;
    let mut rules = container.rules().borrow_mut();
    let index = index.unwrap_or(rules.len());
    if index > rules.len() {
        return Err(out_of_range(index));
    }
    if rules.len() >= MAX_RULES {
        return Err(range_error(format!("A style sheet holds at most {MAX_RULES} rules.")));
    }
    rules.insert(index, rule);
    c.styles().sheet_edited(&container.sheet);
    Ok(index)
}

pub(super) fn delete(c: &Call) -> Result {
    let (index, container) = (c.arg::<u32>(0)? as usize, Container::of(c)?);
    let mut rules = container.rules().borrow_mut();
    rules.get(index).ok_or_else(|| out_of_range(index))?;
    rules.remove(index);
    c.styles().sheet_edited(&container.sheet);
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
    let wrapper = c.create(
        kind_of(&rule, list.container.holds_keyframes()).0,
        RuleData { rule, sheet: list.container.sheet.clone() },
    )?;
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
fn kind_of(rule: &Rule, is_keyframe: bool) -> (&'static Interface, u32) {
    match rule.at_name() {
        "" if is_keyframe => (&CSS_KEYFRAME_RULE, 8),
        "" => (&CSS_STYLE_RULE, 1),
        "import" => (&CSS_IMPORT_RULE, 3),
        "media" => (&CSS_MEDIA_RULE, 4),
        "font-face" => (&CSS_FONT_FACE_RULE, 5),
        "page" => (&CSS_PAGE_RULE, 6),
        "keyframes" | "-webkit-keyframes" => (&CSS_KEYFRAMES_RULE, 7),
        "namespace" => (&CSS_RULE, 10),
        "supports" => (&CSS_SUPPORTS_RULE, 12),
        "container" => (&CSS_CONTAINER_RULE, 0),
        "layer" if rule.has_body() => (&CSS_LAYER_BLOCK_RULE, 0),
        _ => (&CSS_RULE, 0),
    }
}

fn rule(c: &Call) -> Result<Rc<Rule>> {
    Ok(c.this::<RuleData>()?.rule.clone())
}

fn prelude(c: &Call) -> Result {
    c.ret(rule(c)?.prelude())
}

const STYLE: Member = forwarding("style", declaration::of_rule, "cssText");

pub(super) static CSS_RULE: Interface = Interface::new("CSSRule").members(&[
    constant("STYLE_RULE", 1),
    constant("CHARSET_RULE", 2),
    constant("IMPORT_RULE", 3),
    constant("MEDIA_RULE", 4),
    constant("FONT_FACE_RULE", 5),
    constant("PAGE_RULE", 6),
    constant("KEYFRAMES_RULE", 7),
    constant("KEYFRAME_RULE", 8),
    constant("NAMESPACE_RULE", 10),
    constant("SUPPORTS_RULE", 12),
    getter("type", |c| c.ret(kind_of(&*rule(c)?, c.this.implements(&CSS_KEYFRAME_RULE)).1)),
    attribute("cssText", |c| c.ret(rule(c)?.css_text()), |c| c.ret(())),
    slot_getter("parentRule"),
    slot_getter("parentStyleSheet"),
]);

pub(super) static CSS_GROUPING_RULE: Interface =
    Interface::new("CSSGroupingRule").extends(&CSS_RULE).members(CONTAINER);

pub(super) static CSS_STYLE_RULE: Interface = Interface::new("CSSStyleRule").extends(&CSS_RULE).members(&[
    attribute(
        "selectorText",
        |c| c.ret(rule(c)?.head()),
        |c| {
            let (text, data) = (c.text(0)?, c.this::<RuleData>()?);
            if Selector::parse(&text).is_ok() {
                data.rule.set_prelude(&text);
                c.styles().sheet_edited(&data.sheet);
            }
            c.ret(())
        },
    ),
    STYLE,
    include(CONTAINER),
]);

pub(super) static CSS_CONDITION_RULE: Interface = Interface::new("CSSConditionRule")
    .extends(&CSS_GROUPING_RULE)
    .members(&[getter("conditionText", prelude)]);

pub(super) static CSS_MEDIA_RULE: Interface = Interface::new("CSSMediaRule")
    .extends(&CSS_CONDITION_RULE)
    .members(&[forwarding("media", |c| c.same_object(|| media::of_rule(c, c.this()?)), "mediaText")]);

pub(super) static CSS_SUPPORTS_RULE: Interface =
    Interface::new("CSSSupportsRule").extends(&CSS_CONDITION_RULE);

pub(super) static CSS_CONTAINER_RULE: Interface =
    Interface::new("CSSContainerRule").extends(&CSS_CONDITION_RULE);

pub(super) static CSS_LAYER_BLOCK_RULE: Interface =
    Interface::new("CSSLayerBlockRule").extends(&CSS_GROUPING_RULE).members(&[getter("name", prelude)]);

pub(super) static CSS_IMPORT_RULE: Interface = Interface::new("CSSImportRule").extends(&CSS_RULE).members(&[
    getter("href", |c| c.ret(import(c)?.map(|import| String::from(import.url)))),
    getter("styleSheet", imported_sheet),
]);

fn import(c: &Call) -> Result<Option<style::Import>> {
    let data = c.this::<RuleData>()?;
    Ok(data.rule.import(data.sheet.base()))
}

fn imported_sheet(c: &Call) -> Result {
    let loaded = import(c)?.and_then(|import| Some((c.styles().linked_sheet(&import.url)?, import.url)));
    let Some((sheet, url)) = loaded else { return Ok(Value::NULL) };
    c.same_object(|| {
        let wrapper = sheet::fetched(c, sheet, url)?;
        wrapper.set_slot("ownerRule", c.this.clone());
        wrapper.set_slot("parentStyleSheet", c.this.slot("parentStyleSheet").unwrap_or(Value::NULL));
        Ok(wrapper)
    })
}

pub(super) static CSS_FONT_FACE_RULE: Interface =
    Interface::new("CSSFontFaceRule").extends(&CSS_RULE).members(&[STYLE]);

pub(super) static CSS_PAGE_RULE: Interface = Interface::new("CSSPageRule")
    .extends(&CSS_GROUPING_RULE)
    .members(&[getter("selectorText", prelude), STYLE]);

pub(super) static CSS_KEYFRAMES_RULE: Interface =
    Interface::new("CSSKeyframesRule").extends(&CSS_RULE).members(&[
        getter("name", prelude),
        getter("cssRules", css_rules),
        method("appendRule", 1, |c| insert(c, &c.text(0)?, None).map(|_| Value::UNDEFINED)),
    ]);

pub(super) static CSS_KEYFRAME_RULE: Interface =
    Interface::new("CSSKeyframeRule").extends(&CSS_RULE).members(&[getter("keyText", prelude), STYLE]);

//! The interfaces of the at-rules.
//!
//! <https://drafts.csswg.org/cssom/#css-rules>

use style::{Import, keyframe_selectors};

use super::rule::{self, CSS_GROUPING_RULE, CSS_RULE, RuleData, STYLE, prelude, rule, set_prelude};
use super::{media, sheet};
use crate::bindings::*;

/// The descriptor that the member's key names.
fn descriptor(c: &Call) -> Result {
    c.ret(rule(c)?.declarations().get(c.member().key).unwrap_or_default())
}

fn name(c: &Call) -> Result {
    c.ret(rule(c)?.name())
}

fn set_name(c: &Call) -> Result {
    let (name, data) = (c.text(0)?, c.this::<RuleData>()?);
    data.rule.set_name(&name);
    c.styles().sheet_edited(&data.sheet);
    c.ret(())
}

const MEDIA: Member = forwarding("media", |c| c.same_object(|| media::of_rule(c, c.this()?)), "mediaText");

pub(super) static CONDITION: Interface = Interface::new("CSSConditionRule")
    .extends(&CSS_GROUPING_RULE)
    .members(&[getter("conditionText", prelude)]);

pub(super) static MEDIA_RULE: Interface =
    Interface::new("CSSMediaRule").extends(&CONDITION).members(&[MEDIA]);

pub(super) static SUPPORTS: Interface = Interface::new("CSSSupportsRule").extends(&CONDITION);

pub(super) static CONTAINER: Interface = Interface::new("CSSContainerRule").extends(&CONDITION).members(&[
    getter("containerName", |c| c.ret(container_name(c)?)),
    getter("containerQuery", |c| {
        c.ret(rule(c)?.prelude().get(container_name(c)?.len()..).unwrap_or_default().trim())
    }),
]);

fn container_name(c: &Call) -> Result<String> {
    Ok(Some(rule(c)?.name()).filter(|name| name != "not").unwrap_or_default())
}

pub(super) static LAYER_BLOCK: Interface =
    Interface::new("CSSLayerBlockRule").extends(&CSS_GROUPING_RULE).members(&[getter("name", prelude)]);

pub(super) static LAYER_STATEMENT: Interface =
    Interface::new("CSSLayerStatementRule").extends(&CSS_RULE).members(&[getter("nameList", |c| {
        c.ret(rule(c)?.prelude().split(',').map(str::trim).collect::<Vec<_>>())
    })]);

pub(super) static SCOPE: Interface = Interface::new("CSSScopeRule").extends(&CSS_GROUPING_RULE);

pub(super) static STARTING_STYLE: Interface =
    Interface::new("CSSStartingStyleRule").extends(&CSS_GROUPING_RULE);

pub(super) static IMPORT: Interface = Interface::new("CSSImportRule").extends(&CSS_RULE).members(&[
    getter("href", |c| c.ret(import(c)?.map(|import| import.href))),
    MEDIA,
    getter("layerName", |c| c.ret(import(c)?.and_then(|import| import.layer))),
    getter("supportsText", |c| c.ret(import(c)?.and_then(|import| import.supports))),
    getter("styleSheet", imported_sheet),
]);

fn import(c: &Call) -> Result<Option<Import>> {
    Ok(rule(c)?.import())
}

fn imported_sheet(c: &Call) -> Result {
    let loaded = import(c)?.and_then(|import| Some((c.styles().linked_sheet(&import.url)?, import.url)));
    let Some((sheet, url)) = loaded else { return Ok(Value::NULL) };
    c.same_object(|| {
        let wrapper = sheet::fetched(c, sheet, url)?;
        wrapper.set_slot("ownerRule", c.this.clone());
        Ok(wrapper)
    })
}

pub(super) static NAMESPACE: Interface = Interface::new("CSSNamespaceRule").extends(&CSS_RULE).members(&[
    getter("prefix", |c| c.ret(rule(c)?.namespace().unwrap_or_default().0)),
    getter("namespaceURI", |c| c.ret(rule(c)?.namespace().unwrap_or_default().1)),
]);

pub(super) static FONT_FACE: Interface =
    Interface::new("CSSFontFaceRule").extends(&CSS_RULE).members(&[STYLE]);

pub(super) static PAGE: Interface = Interface::new("CSSPageRule")
    .extends(&CSS_GROUPING_RULE)
    .members(&[attribute("selectorText", prelude, set_prelude), STYLE]);

pub(super) static KEYFRAMES: Interface = Interface::new("CSSKeyframesRule")
    .extends(&CSS_RULE)
    .exotic(&Exotic::new().indexed(
        |c| Ok(keys(c)?.len()),
        |c, index| Ok(Some(keyframe(c, index)?).filter(|keyframe| !keyframe.is_null())),
    ))
    .members(&[
        attribute("name", name, set_name),
        getter("cssRules", rule::css_rules),
        getter("length", |c| c.ret(keys(c)?.len())),
        method("appendRule", 1, |c| {
            // An invalid keyframe is passed over in silence.
            drop(rule::insert(c, &c.text(0)?, None));
            c.ret(())
        }),
        method("findRule", 1, |c| find_keyframe(c)?.map_or(Ok(Value::NULL), |index| keyframe(c, index))),
        method("deleteRule", 1, |c| find_keyframe(c)?.map_or(c.ret(()), |index| rule::delete(c, index))),
    ]);

fn keys(c: &Call) -> Result<Vec<Option<String>>> {
    let data = c.this::<RuleData>()?;
    Ok(data.sheet.list(Some(&data.rule)).borrow().iter().map(|keyframe| keyframe.written_prelude()).collect())
}

fn keyframe(c: &Call, index: usize) -> Result {
    c.call_method(&c.get(&c.this, "cssRules")?, "item", &[c.ret(index)?])
}

fn find_keyframe(c: &Call) -> Result<Option<usize>> {
    let wanted = keyframe_selectors(&c.text(0)?);
    Ok(keys(c)?.iter().rposition(|keys| *keys == wanted))
}

pub(super) static KEYFRAME: Interface = Interface::new("CSSKeyframeRule").extends(&CSS_RULE).members(&[
    attribute("keyText", prelude, |c| {
        keyframe_selectors(&c.text(0)?)
            .ok_or_else(|| dom_error("SyntaxError", "The key is not a list of percentages."))?;
        set_prelude(c)
    }),
    STYLE,
]);

pub(super) static PROPERTY: Interface = Interface::new("CSSPropertyRule").extends(&CSS_RULE).members(&[
    getter("name", name),
    getter("syntax", |c| c.ret(rule(c)?.declarations().get("syntax").unwrap_or_default().trim_matches('"'))),
    getter("inherits", |c| c.ret(rule(c)?.declarations().get("inherits").as_deref() == Some("true"))),
    getter("initialValue", |c| c.ret(rule(c)?.declarations().get("initial-value"))),
]);

pub(super) static COUNTER_STYLE: Interface =
    Interface::new("CSSCounterStyleRule").extends(&CSS_RULE).members(&[
        attribute("name", name, set_name),
        getter("system", descriptor).key("system"),
        getter("symbols", descriptor).key("symbols"),
        getter("additiveSymbols", descriptor).key("additive-symbols"),
        getter("negative", descriptor).key("negative"),
        getter("prefix", descriptor).key("prefix"),
        getter("suffix", descriptor).key("suffix"),
        getter("range", descriptor).key("range"),
        getter("pad", descriptor).key("pad"),
        getter("speakAs", descriptor).key("speak-as"),
        getter("fallback", descriptor).key("fallback"),
    ]);

pub(super) static FONT_FEATURE_VALUES: Interface =
    Interface::new("CSSFontFeatureValuesRule").extends(&CSS_RULE).members(&[
        attribute("fontFamily", prelude, set_prelude),
        getter("annotation", feature_values).key("annotation"),
        getter("ornaments", feature_values).key("ornaments"),
        getter("stylistic", feature_values).key("stylistic"),
        getter("swash", feature_values).key("swash"),
        getter("characterVariant", feature_values).key("character-variant"),
        getter("styleset", feature_values).key("styleset"),
    ]);

pub(super) static FEATURE_VALUES: Library =
    library!("cssom/feature_values.js").natives(&[method("blocksOf", 2, |c| {
        let (data, kind) = (c.data_arg::<RuleData>(0, &FONT_FEATURE_VALUES)?, c.text(1)?);
        let blocks = data.sheet.list(Some(&data.rule)).borrow();
        let wanted = blocks.iter().filter(|block| block.at_name() == kind);
        c.ret(wanted.map(|block| block.declarations().to_string()).collect::<Vec<_>>())
    })]);

fn feature_values(c: &Call) -> Result {
    c.same_object(|| {
        c.call_library(&FEATURE_VALUES, "featureValues", &[c.this.clone(), c.string(c.member().key)])
    })
}

//! The CSS Object Model, with media queries, fonts and animations.
//!
//! <https://drafts.csswg.org/cssom/>

mod at_rules;
mod declaration;
mod fonts;
mod media;
mod motion;
mod rule;
mod sheet;

use style::{Declarations, EditError};

pub use self::media::report_media_changes;
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &CSS,
        &declaration::CSS_STYLE_DECLARATION,
        &media::MEDIA_LIST,
        &media::MEDIA_QUERY_LIST,
        &rule::CSS_RULE_LIST,
        &rule::CSS_RULE,
        &rule::CSS_GROUPING_RULE,
        &rule::CSS_STYLE_RULE,
        &at_rules::CONDITION,
        &at_rules::MEDIA_RULE,
        &at_rules::SUPPORTS,
        &at_rules::CONTAINER,
        &at_rules::LAYER_BLOCK,
        &at_rules::LAYER_STATEMENT,
        &at_rules::SCOPE,
        &at_rules::STARTING_STYLE,
        &at_rules::IMPORT,
        &at_rules::NAMESPACE,
        &at_rules::FONT_FACE,
        &at_rules::PAGE,
        &at_rules::KEYFRAMES,
        &at_rules::KEYFRAME,
        &at_rules::PROPERTY,
        &at_rules::COUNTER_STYLE,
        &at_rules::FONT_FEATURE_VALUES,
        &sheet::STYLE_SHEET,
        &sheet::CSS_STYLE_SHEET,
        &sheet::STYLE_SHEET_LIST,
    ])
    .partials(&[
        (
            "Window",
            &[
                method("getComputedStyle", 1, declaration::computed),
                method("matchMedia", 1, media::match_media),
            ],
        ),
        (
            "Document",
            &[
                include(sheet::OF_ROOT),
                include(motion::OF_ROOT),
                include(motion::OF_DOCUMENT),
                getter("fonts", fonts::of_document),
            ],
        ),
        ("ShadowRoot", &[include(sheet::OF_ROOT), include(motion::OF_ROOT)]),
        (
            "Element",
            &[
                include(motion::OF_ELEMENT),
                method("computedStyleMap", 0, |c| c.same_object(|| delegate(c, &TYPED))),
            ],
        ),
        ("HTMLElement", declaration::INLINE),
        ("SVGElement", declaration::INLINE),
        ("MathMLElement", declaration::INLINE),
        ("HTMLLinkElement", &[getter("sheet", sheet::of_owner)]),
        ("HTMLStyleElement", sheet::OF_STYLE_ELEMENT),
        ("SVGStyleElement", sheet::OF_STYLE_ELEMENT),
    ])
    .libraries(&[
        &fonts::FONTS,
        &motion::ANIMATIONS,
        &motion::VIEW_TRANSITIONS,
        &sheet::ADOPTED,
        &TYPED,
        &at_rules::FEATURE_VALUES,
    ])
    .effects(sheet::follow_links)
    .render(motion::start_motions);

static TYPED: Library = library!("cssom/typed.js")
    .globals(&[
        "CSSStyleValue",
        "CSSKeywordValue",
        "CSSNumericValue",
        "CSSUnitValue",
        "StylePropertyMapReadOnly",
    ])
    .natives(&[method("valueBeforeLayout", 2, |c| {
        let (element, property) = (c.arg(0)?, c.text(1)?);
        c.ret(c.styles().value_before_layout(&c.dom(), element, &property))
    })])
    .exposed(Exposure::Window);

static CSS: Interface = Interface::namespace("CSS").members(&[
    method("escape", 1, |c| c.ret(style::escape_identifier(&c.text(0)?))),
    method("supports", 1, |c| {
        let first = c.text(0)?;
        c.ret(match c.count() {
            1 => style::supports(&first) || style::supports(&format!("({first})")),
            _ => Declarations::default().set(&first, &c.text(1)?, false),
        })
    }),
    method("registerProperty", 1, register_property),
]);

/// <https://drafts.css-houdini.org/css-properties-values-api/#the-registerproperty-function>
fn register_property(c: &Call) -> Result {
    let definition = c.dictionary(0)?;
    let inherits: bool = definition.required("inherits")?;
    let initial: Option<String> = definition.get("initialValue")?;
    let name: String = definition.required("name")?;
    let syntax: String = definition.get("syntax")?.unwrap_or_else(|| "*".to_owned());
    match c.styles().register_property(&c.dom(), c.document, (&name, &syntax), inherits, initial.as_deref()) {
        Ok(()) => c.ret(()),
        Err(EditError::Order) => {
            Err(dom_error("InvalidModificationError", format!("'{name}' has already been registered.")))
        }
        Err(_) => Err(dom_error(
            "SyntaxError",
            format!("The name, syntax or initial value of '{name}' is invalid."),
        )),
    }
}

/// The body of a member that is written in JavaScript: calls the export of the member's name, or of its
/// `key` if it has one, with `this` before the arguments.
pub(crate) fn delegate(c: &Call, library: &'static Library) -> Result {
    let Member { name, key, .. } = *c.member();
    let arguments: Vec<Value> =
        std::iter::once(c.this.clone()).chain((0..c.count()).map(|index| c.value(index))).collect();
    c.call_library(library, if key.is_empty() { name } else { key }, &arguments)
}

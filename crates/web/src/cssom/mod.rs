//! The CSS Object Model, with media queries, fonts and animations.
//!
//! <https://drafts.csswg.org/cssom/>

mod declaration;
mod media;
mod motion;
mod rule;
mod sheet;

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
        &rule::CSS_CONDITION_RULE,
        &rule::CSS_STYLE_RULE,
        &rule::CSS_MEDIA_RULE,
        &rule::CSS_SUPPORTS_RULE,
        &rule::CSS_CONTAINER_RULE,
        &rule::CSS_LAYER_BLOCK_RULE,
        &rule::CSS_IMPORT_RULE,
        &rule::CSS_FONT_FACE_RULE,
        &rule::CSS_PAGE_RULE,
        &rule::CSS_KEYFRAMES_RULE,
        &rule::CSS_KEYFRAME_RULE,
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
                getter("fonts", fonts),
            ],
        ),
        ("ShadowRoot", &[include(sheet::OF_ROOT), include(motion::OF_ROOT)]),
        ("Element", motion::OF_ELEMENT),
        ("HTMLElement", declaration::INLINE),
        ("SVGElement", declaration::INLINE),
        ("MathMLElement", declaration::INLINE),
        ("HTMLLinkElement", &[getter("sheet", sheet::of_owner)]),
        ("HTMLStyleElement", sheet::OF_STYLE_ELEMENT),
        ("SVGStyleElement", sheet::OF_STYLE_ELEMENT),
    ])
    .libraries(&[&FONTS, &motion::ANIMATIONS, &sheet::ADOPTED])
    .render(motion::start_motions);

static FONTS: Library =
    library!("cssom/fonts.js").globals(&["FontFace", "FontFaceSet"]).exposed(Exposure::Window);

fn fonts(c: &Call) -> Result {
    c.same_object(|| c.call_library(&FONTS, "createFontFaceSet", &[]))
}

static CSS: Interface = Interface::namespace("CSS").members(&[
    method("escape", 1, |c| c.ret(style::escape_identifier(&c.text(0)?))),
    method("supports", 1, |c| {
        let first = c.text(0)?;
        c.ret(match c.count() {
            1 => style::supports(&first) || style::supports(&format!("({first})")),
            _ => style::Block::default().set(&first, &c.text(1)?, false),
        })
    }),
]);

/// The body of a member that is written in JavaScript: calls the export of the member's name, or of its
/// `key` if it has one, with `this` before the arguments.
pub(crate) fn delegate(c: &Call, library: &'static Library) -> Result {
    let Member { name, key, .. } = *c.member();
    let arguments: Vec<Value> =
        std::iter::once(c.this.clone()).chain((0..c.count()).map(|index| c.value(index))).collect();
    c.call_library(library, if key.is_empty() { name } else { key }, &arguments)
}

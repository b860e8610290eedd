//! Which interface each HTML element has.
//!
//! <https://html.spec.whatwg.org/multipage/indices.html#element-interfaces>

use super::forms::{controls, form, input, select};
use super::*;

macro_rules! interfaces {
    ($($($tag:literal)|+ => $interface:path,)* ; $($other:path,)*) => {
        /// The interface of the HTML element with this local name.
        pub fn interface_for(tag: &str) -> &'static Interface {
            match tag {
                $($($tag)|+ => &$interface,)*
                _ if ::dom::names::is_custom_element_name(tag) => &HTML_ELEMENT,
                _ => &element::UNKNOWN,
            }
        }

        pub(super) static INTERFACES: &[&Interface] = &[$(&$interface,)* $(&$other,)*];
    };
}

interfaces! {
    "abbr" | "acronym" | "address" | "article" | "aside" | "b" | "basefont" | "bdi" | "bdo" | "big" | "center"
        | "cite" | "code" | "dd" | "dfn" | "dt" | "em" | "figcaption" | "figure" | "footer" | "header" | "hgroup"
        | "i" | "kbd" | "main" | "mark" | "nav" | "nobr" | "noembed" | "noframes" | "noscript" | "plaintext"
        | "rb" | "rp" | "rt" | "rtc" | "ruby" | "s" | "samp" | "search" | "section" | "small" | "strike"
        | "strong" | "sub" | "summary" | "sup" | "tt" | "u" | "var" | "wbr" => HTML_ELEMENT,
    "a" => hyperlink::ANCHOR,
    "area" => hyperlink::AREA,
    "audio" => media::AUDIO,
    "base" => metadata::BASE,
    "blockquote" | "q" => content::QUOTE,
    "body" => content::BODY,
    "br" => content::BR,
    "button" => controls::BUTTON,
    "canvas" => canvas::CANVAS,
    "caption" => tables::CAPTION,
    "col" | "colgroup" => tables::COLUMN,
    "data" => content::DATA,
    "datalist" => select::DATA_LIST,
    "del" | "ins" => content::MOD,
    "details" => dialog::DETAILS,
    "dialog" => dialog::DIALOG,
    "dir" => content::DIRECTORY,
    "div" => content::DIV,
    "dl" => content::DESCRIPTION_LIST,
    "embed" => embedded::EMBED,
    "fieldset" => controls::FIELD_SET,
    "font" => content::FONT,
    "form" => form::FORM,
    "frame" => embedded::FRAME,
    "frameset" => embedded::FRAME_SET,
    "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => content::HEADING,
    "head" => metadata::HEAD,
    "hr" => content::HR,
    "html" => metadata::HTML,
    "iframe" => embedded::IFRAME,
    "img" => image::IMAGE,
    "input" => input::INPUT,
    "label" => controls::LABEL,
    "legend" => controls::LEGEND,
    "li" => content::LIST_ITEM,
    "link" => metadata::LINK,
    "listing" | "pre" | "xmp" => content::PRE,
    "map" => hyperlink::MAP,
    "marquee" => content::MARQUEE,
    "menu" => content::MENU,
    "meta" => metadata::META,
    "meter" => forms::gauges::METER,
    "object" => embedded::OBJECT,
    "ol" => content::ORDERED_LIST,
    "optgroup" => select::OPT_GROUP,
    "option" => select::OPTION,
    "output" => controls::OUTPUT,
    "p" => content::PARAGRAPH,
    "param" => embedded::PARAM,
    "picture" => embedded::PICTURE,
    "progress" => forms::gauges::PROGRESS,
    "script" => metadata::SCRIPT,
    "select" => select::SELECT,
    "slot" => components::SLOT,
    "source" => embedded::SOURCE,
    "span" => content::SPAN,
    "style" => metadata::STYLE,
    "table" => tables::TABLE,
    "tbody" | "tfoot" | "thead" => tables::SECTION,
    "td" | "th" => tables::CELL,
    "template" => components::TEMPLATE,
    "textarea" => controls::TEXT_AREA,
    "time" => content::TIME,
    "title" => metadata::TITLE,
    "tr" => tables::ROW,
    "track" => media::TRACK,
    "ul" => content::UNORDERED_LIST,
    "video" => media::VIDEO,
    ;
    all::ALL_COLLECTION,
    dataset::STRING_MAP,
    element::UNKNOWN,
    forms::collections::CONTROLS_COLLECTION,
    forms::collections::OPTIONS_COLLECTION,
    forms::collections::RADIO_NODE_LIST,
    forms::files::FILE_LIST,
    forms::validity::VALIDITY_STATE,
    image::IMAGE_FACTORY,
    internals::INTERNALS,
    internals::STATE_SET,
    media::AUDIO_FACTORY,
    media::MEDIA,
    media::TIME_RANGES,
    select::OPTION_FACTORY,
}

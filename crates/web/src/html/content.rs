//! The elements for sections, grouping and text, which only reflect attributes.

use super::element_interface as element;
use super::reflect::*;
use crate::bindings::*;

const ALIGN: &[Member] = &[string("align")];
const COMPACT: &[Member] = &[flag("compact")];

pub static BODY: Interface = element(
    "HTMLBodyElement",
    &[legacy_strings(&["text", "link", "vLink", "aLink", "bgColor"]), string("background")],
);
pub static BR: Interface = element("HTMLBRElement", &[string("clear")]);
pub static DATA: Interface = element("HTMLDataElement", &[string("value")]);
pub static DESCRIPTION_LIST: Interface = element("HTMLDListElement", COMPACT);
pub static DIRECTORY: Interface = element("HTMLDirectoryElement", COMPACT);
pub static DIV: Interface = element("HTMLDivElement", ALIGN);
pub static FONT: Interface =
    element("HTMLFontElement", &[legacy_strings(&["color"]), strings(&["face", "size"])]);
pub static HEADING: Interface = element("HTMLHeadingElement", ALIGN);
pub static HR: Interface =
    element("HTMLHRElement", &[strings(&["align", "color", "size", "width"]), flag("noShade")]);
pub static LIST_ITEM: Interface = element("HTMLLIElement", &[long("value", 0), string("type")]);
pub static MARQUEE: Interface = element(
    "HTMLMarqueeElement",
    &[
        strings(&["behavior", "bgColor", "direction", "height", "width"]),
        unsigned("hspace", 0),
        unsigned("vspace", 0),
        unsigned("scrollAmount", 6),
        unsigned("scrollDelay", 85),
        long("loop", -1),
        flag("trueSpeed"),
    ],
);
pub static MENU: Interface = element("HTMLMenuElement", COMPACT);
pub static MOD: Interface = element("HTMLModElement", &[urls(&["cite"]), string("dateTime")]);
pub static ORDERED_LIST: Interface =
    element("HTMLOListElement", &[flags(&["reversed", "compact"]), long("start", 1), string("type")]);
pub static PARAGRAPH: Interface = element("HTMLParagraphElement", ALIGN);
pub static PRE: Interface = element("HTMLPreElement", &[long("width", 0)]);
pub static QUOTE: Interface = element("HTMLQuoteElement", &[urls(&["cite"])]);
pub static SPAN: Interface = element("HTMLSpanElement", &[]);
pub static TIME: Interface = element("HTMLTimeElement", &[string("dateTime")]);
pub static UNORDERED_LIST: Interface = element("HTMLUListElement", &[flag("compact"), string("type")]);

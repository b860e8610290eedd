//! The attributes of frames, plug-in elements and image sources. Frames are loaded elsewhere.

use super::element_interface as element;
use super::forms::{FORM_OWNER, validity};
use super::reflect::*;
use crate::bindings::*;
use crate::dom::{SupportedTokens, token_list};

const ANY_FRAME: &[Member] = &[
    urls(&["src", "longDesc"]),
    strings(&["name", "scrolling", "frameBorder"]),
    legacy_strings(&["marginHeight", "marginWidth"]),
];

pub static IFRAME: Interface = element(
    "HTMLIFrameElement",
    &[
        include(ANY_FRAME),
        strings(&["srcdoc", "allow", "width", "height", "align"]),
        token_list("sandbox", "sandbox").with(&SupportedTokens(&[
            "allow-forms",
            "allow-modals",
            "allow-popups",
            "allow-same-origin",
            "allow-scripts",
            "allow-top-navigation",
        ])),
        flag("allowFullscreen"),
        LOADING,
        REFERRER_POLICY,
    ],
);
pub static FRAME: Interface = element("HTMLFrameElement", &[include(ANY_FRAME), flag("noResize")]);
pub static FRAME_SET: Interface = element("HTMLFrameSetElement", &[strings(&["cols", "rows"])]);

pub static EMBED: Interface =
    element("HTMLEmbedElement", &[urls(&["src"]), strings(&["type", "width", "height", "align", "name"])]);
pub static OBJECT: Interface = element(
    "HTMLObjectElement",
    &[
        urls(&["data", "codeBase"]),
        strings(&[
            "type", "name", "useMap", "width", "height", "align", "archive", "code", "standby", "codeType",
        ]),
        legacy_strings(&["border"]),
        flag("declare"),
        unsigned("hspace", 0),
        unsigned("vspace", 0),
        FORM_OWNER,
        include(validity::CONSTRAINTS),
    ],
);
pub static PARAM: Interface =
    element("HTMLParamElement", &[strings(&["name", "value", "type", "valueType"])]);

pub static PICTURE: Interface = element("HTMLPictureElement", &[]);
pub static SOURCE: Interface = element(
    "HTMLSourceElement",
    &[
        urls(&["src"]),
        strings(&["type", "srcset", "sizes", "media"]),
        unsigned("width", 0),
        unsigned("height", 0),
    ],
);

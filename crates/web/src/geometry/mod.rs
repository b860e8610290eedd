//! Boxes, scrolling, and the observers of both. The measurements come from `style::Layout`.
//!
//! <https://drafts.csswg.org/cssom-view/>

mod measure;
mod observers;
mod rect;
mod scroll;

use style::Layout;

pub use self::measure::client_rect;
pub use self::rect::mutable as mutable_rect;
pub use self::scroll::{scroll_into_view, scroll_to, scroll_to_fragment};
use crate::bindings::*;

pub static MODULE: Module = Module::new()
    .interfaces(&[
        &rect::DOM_RECT_READ_ONLY,
        &rect::DOM_RECT,
        &rect::DOM_RECT_LIST,
        &scroll::VISUAL_VIEWPORT,
        &measure::CARET_POSITION,
    ])
    .partials(&[
        ("Element", &[include(measure::OF_ELEMENT), include(scroll::OF_ELEMENT)]),
        ("HTMLElement", measure::OF_HTML_ELEMENT),
        ("Range", measure::OF_RANGE),
        (
            "Document",
            &[
                include(measure::OF_ROOT),
                include(measure::OF_DOCUMENT),
                getter("scrollingElement", |c| c.ret(scrolling_element(&c.dom(), c.node()))),
            ],
        ),
        ("ShadowRoot", measure::OF_ROOT),
        ("Window", scroll::OF_WINDOW),
    ])
    .libraries(&[&MATRIX, &observers::HELPERS, &observers::INTERSECTION, &observers::RESIZE])
    .render(|cx| {
        scroll::announce(cx);
        observers::deliver(cx);
    });

static MATRIX: Library = library!("geometry/matrix.js")
    .globals(&[
        "DOMPointReadOnly",
        "DOMPoint",
        "DOMMatrixReadOnly",
        "DOMMatrix",
        "WebKitCSSMatrix",
        "SVGMatrix",
        "SVGPoint",
    ])
    .natives(&[method("parseTransform", 1, |c| c.ret(style::parse_transform(&c.text(0)?).map(Vec::from)))]);

/// Asks one question of the page's layout. No script may run meanwhile.
pub(crate) fn with_layout<T>(cx: &Realm, ask: impl FnOnce(&mut Layout) -> T) -> T {
    ask(&mut cx.styles().layout(&cx.dom()))
}

/// The element that stands for the viewport.
fn scrolling_element(dom: &Dom, document: NodeId) -> Option<NodeId> {
    if dom.info(document).quirks == ::dom::QuirksMode::Quirks {
        dom.body(document)
    } else {
        dom.document_element(document)
    }
}

/// What `this` scrolls, and measures as its client area: itself, or its document's viewport.
fn scrolling_box(c: &Call) -> NodeId {
    let (dom, element) = (c.dom(), c.node());
    let document = dom.owner(element);
    if scrolling_element(&dom, document) == Some(element) { document } else { element }
}

/// Makes sure that the rendering is updated once more, since that only follows a task.
fn request_rendering(cx: &Realm) {
    const FRAME: std::time::Duration = std::time::Duration::from_millis(16);
    cx.set_timer(FRAME, |_| Ok(()));
}

//! `canvas`, without pixels. <https://html.spec.whatwg.org/multipage/canvas.html>
//!
//! Libraries that only probe or measure with a canvas go on working. Painting on one that is in the page, or
//! asking for WebGL, is recorded for the verdict.

use super::element_interface as element;
use super::reflect::unsigned;
use crate::bindings::*;

pub(super) static CANVAS: Interface = element(
    "HTMLCanvasElement",
    &[
        unsigned("width", 300),
        unsigned("height", 150),
        method("getContext", 1, get_context),
        // These are the standard's answers for a canvas that has no pixels.
        method("toDataURL", 0, |c| c.ret("data:,")),
        method("toBlob", 1, to_blob),
    ],
);

pub(super) static IMAGE_DATA: Library = library!("html/image_data.js").globals(&["ImageData"]);

pub(super) static CONTEXT_2D: Library = library!("html/canvas.js")
    .globals(&["CanvasRenderingContext2D", "CanvasGradient", "CanvasPattern", "Path2D", "TextMetrics"])
    .natives(&[
        method("needsPixels", 0, |c| {
            c.needs_pixels("canvas");
            c.ret(())
        }),
        method("textWidth", 2, |c| {
            c.ret(f64::from(style::text_width(c.text(0)?.chars().count(), c.arg::<f64>(1)? as f32)))
        }),
    ])
    .exposed(Exposure::Window);

fn get_context(c: &Call) -> Result {
    match c.text(0)?.as_str() {
        "2d" => {
            return c
                .same_object(|| c.call_library(&CONTEXT_2D, "createContext", std::slice::from_ref(&c.this)));
        }
        "webgl" | "webgl2" | "experimental-webgl" | "webgpu" => c.needs_pixels("WebGL"),
        _ => {}
    }
    Ok(Value::NULL)
}

fn to_blob(c: &Call) -> Result {
    let callback = c.callback(0)?;
    c.queue_task(move |cx| cx.call(&callback, &Value::UNDEFINED, &[Value::NULL]).map(drop));
    c.ret(())
}

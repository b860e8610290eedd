//! Runs `ResizeObserver` and `IntersectionObserver`, which are written in JavaScript, when boxes may have changed.

use std::cell::Cell;

use style::Rect;

use super::{rect, request_rendering, with_layout};
use crate::bindings::*;

pub(super) static HELPERS: Library = library!("geometry/helpers.js");

pub(super) static RESIZE: Library = library!("geometry/resize.js")
    .globals(&["ResizeObserver", "ResizeObserverEntry", "ResizeObserverSize"])
    .natives(&[method("wake", 0, wake).numbers([0; 3]), method("measure", 1, sizes)])
    .exposed(Exposure::Window);

pub(super) static INTERSECTION: Library = library!("geometry/intersection.js")
    .globals(&["IntersectionObserver", "IntersectionObserverEntry"])
    .natives(&[method("wake", 0, wake).numbers([1; 3]), method("measure", 4, intersection)])
    .exposed(Exposure::Window);

/// In the order in which they deliver. `wake` has its library's place here as its number.
static LIBRARIES: [&Library; 2] = [&RESIZE, &INTERSECTION];

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    /// Nothing has been observed, so the library may not even be loaded.
    #[default]
    Unused,
    /// There is a new target.
    Woken,
    /// Delivered for this version of the layout.
    Seen(u64),
}

#[derive(Default)]
struct States([Cell<State>; 2]);

fn wake(c: &Call) -> Result {
    if c.state::<States>().0[c.member().numbers[0] as usize].replace(State::Woken) != State::Woken {
        request_rendering(c);
    }
    c.ret(())
}

pub(super) fn deliver(cx: &Realm) {
    let current = || State::Seen(with_layout(cx, |layout| layout.version()));
    for (state, library) in cx.state::<States>().0.iter().zip(LIBRARIES) {
        if state.get() == State::Unused || state.replace(current()) == current() {
            continue;
        }
        for realm in cx.with_worlds().iter().filter(|realm| realm.has_library(library)) {
            if let Err(error) = realm.call_library(library, "deliver", &[]) {
                cx.report_exception(error);
            }
        }
        if state.get() != current() {
            request_rendering(cx);
        }
    }
}

/// The padding before the content, the size of the content box, and that of the border box.
fn sizes(c: &Call) -> Result {
    let element = c.arg(0)?;
    let sizes = with_layout(c, |layout| {
        let (content, padding) = (layout.content_box(element)?, layout.padding_box(element)?);
        let [width, height] = layout.border_size(element).filter(|_| !layout.is_inline_text(element))?;
        Some([content.x - padding.x, content.y - padding.y, content.width, content.height, width, height])
    });
    c.ret(Vec::from(sizes.unwrap_or_default()))
}

/// Given a target, a root and the root's margins in pixels and as fractions: the target's rectangle, the
/// root's, and their intersection or `null`.
///
/// <https://w3c.github.io/IntersectionObserver/#calculate-intersection-rect-algo>
fn intersection(c: &Call) -> Result {
    let (target, root, pixels, fractions): (NodeId, NodeId, Vec<f64>, Vec<f64>) =
        (c.arg(0)?, c.arg(1)?, c.arg(2)?, c.arg(3)?);
    let (bounds, root_bounds, visible) = with_layout(c, |layout| {
        let (port, Rect { x, y, .. }) =
            (layout.scrollport(root).unwrap_or_default(), layout.client_rect(root).unwrap_or_default());
        let margin = |side: usize| {
            pixels.get(side).zip(fractions.get(side)).map_or(0.0, |(&pixels, &fraction)| {
                -(pixels as f32) - fraction as f32 * port.size()[1 - side % 2]
            })
        };
        let root_bounds = port.moved([x, y]).inset([[margin(3), margin(1)], [margin(0), margin(2)]]);
        (
            layout.client_rect(target),
            root_bounds,
            layout.unclipped_rect(target, root).and_then(|rect| rect.intersection(root_bounds)),
        )
    });
    let rects = [Some(bounds.unwrap_or_default()), Some(root_bounds), visible];
    c.ret(
        rects
            .into_iter()
            .map(|rect| rect.map(|rect| rect::read_only(c, rect)).transpose())
            .collect::<Result<Vec<_>>>()?,
    )
}

//! Screenshots.

use dom::Ref;
use serde_json::json;

use super::Driver;
use crate::Result;

/// Chrome cannot draw a longer side in one piece, in pixels.
const MAX_SIDE: f64 = 16_000.0;

pub struct Picture {
    pub png: Vec<u8>,
    pub width: u32,
    pub height: u32,
    /// Whether there was more than fits in one.
    pub is_cut: bool,
}

impl Driver<'_> {
    /// Of an element, or else of the whole page or the part of it that is in view.
    pub fn screenshot(&mut self, element: Option<Ref>, is_whole: bool) -> Result<Picture> {
        let (channel, wait) = (self.window()?.channel.clone(), self.wait());
        let bounds = element.map(|element| self.bounds(element)).transpose()?;
        let metrics = channel.call("Page.getLayoutMetrics", json!({}), &wait)?;
        let number = |of: &str, name: &str| metrics[of][name].as_f64().unwrap_or_default();
        let view =
            ["pageX", "pageY", "clientWidth", "clientHeight"].map(|name| number("cssLayoutViewport", name));
        let [x, y, width, height] = match bounds {
            Some([x, y, width, height]) => [view[0] + x, view[1] + y, width, height],
            None if is_whole => {
                [0.0, 0.0, number("cssContentSize", "width"), number("cssContentSize", "height")]
            }
            None => view,
        };
        let clip = json!({"x": x, "y": y, "width": width.clamp(1.0, MAX_SIDE), "height": height.clamp(1.0, MAX_SIDE), "scale": 1});
        let wanted = json!({"format": "png", "clip": clip, "captureBeyondViewport": width > view[2] || height > view[3]});
        channel.send("Page.bringToFront", json!({}));
        let png = crate::from_base64(&channel.call("Page.captureScreenshot", wanted, &wait)?["data"]);
        // The header of a PNG has its size at fixed places.
        let side = |at: usize| {
            png.get(at..).and_then(|rest| rest.first_chunk()).map_or(0, |bytes| u32::from_be_bytes(*bytes))
        };
        Ok(Picture { width: side(16), height: side(20), is_cut: width.max(height) > MAX_SIDE, png })
    }
}

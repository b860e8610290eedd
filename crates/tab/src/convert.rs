//! The text of documents that are not text as they come.

use std::time::Instant;

use browsing::{Body, Format};

/// A [`browsing::Converter`].
pub(crate) fn convert(body: &mut Body, response: &net::Response, deadline: Instant) {
    if body.format == Format::Pdf {
        match reader::pdf::pages(&response.body, deadline) {
            Ok(pages) => body.text = pages.join("\n\n").into(),
            Err(cause) => body.unreadable = Some(cause.to_string()),
        }
    }
}

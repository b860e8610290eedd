//! The text of files that are not text as they come.

use browsing::{Body, Format, UserAgent};
use formats::{Error, office, pdf};
use net::Response;

const PDF: &str = "application/pdf";

/// A [`browsing::Converter`].
pub(crate) fn convert(body: &mut Body, response: &Response, agent: &UserAgent) {
    if !formats::is_gzip(&response.body) {
        return convert_document(body, &response.body, agent);
    }
    match formats::gunzip(&response.body, agent.client.config().max_body) {
        Ok(contents) => {
            let contents = Response::local(response.url.clone(), "", contents);
            let mut inner = Body::decode(&contents);
            convert_document(&mut inner, &contents.body, agent);
            if inner.format == Format::Html {
                // A site that serves an archive has not agreed to run what is in it.
                inner.format = Format::Converted;
            }
            if !inner.is_opaque() || inner.unreadable.is_some() {
                *body = Body { is_download: true, ..inner };
            }
        }
        // An archive that is too large to look into is there to be downloaded, like any other.
        Err(Error::TooLarge) => {}
        Err(cause) => body.unreadable = Some(format!("the gzip file {cause}")),
    }
}

fn convert_document(body: &mut Body, bytes: &[u8], agent: &UserAgent) {
    let (name, content_type, outcome) = match office::Kind::of(bytes) {
        Some(kind) => ("Office file", kind.content_type(), office::convert(bytes, kind)),
        None if body.content_type == PDF => ("PDF", PDF, pdf::convert(bytes, agent.deadline.get())),
        None => return,
    };
    match outcome {
        Ok(converted) => {
            (body.format, body.content_type) = (Format::Converted, content_type.into());
            (body.text, body.unreadable) = (converted.html.into(), converted.missing);
            body.is_download = content_type != PDF;
        }
        Err(cause) => body.unreadable = Some(format!("the {name} {cause}")),
    }
}

//! What the tab's events tell of each request: that it was made, whether it failed, and the data that it brought.

use browsing::{Capture, Happening, RequestRecord};
use net::{Bytes, Claim, Destination, ErrorKind, Progress, Request, Response};
use url::Url;

use crate::realm::Realm;

const MAX_CAPTURE_BYTES: usize = 16 << 20;
/// For all that are arriving at once.
const MAX_CAPTURING_BYTES: usize = 4 * MAX_CAPTURE_BYTES;

pub(super) struct Exchange {
    method: String,
    pub url: Url,
    pub destination: Destination,
    /// A streamed response so far, if it is to be captured.
    partial: Option<(Box<Response>, Vec<u8>, Claim)>,
    answered: bool,
}

impl Exchange {
    pub fn of(request: &Request) -> Self {
        Self {
            method: request.method.to_string(),
            url: request.url.clone(),
            destination: request.destination,
            partial: None,
            answered: false,
        }
    }

    pub fn record_whole(&mut self, cx: &Realm, fetched: &Result<Response, net::Error>) {
        self.record(cx, fetched.as_ref().map(|response| response.status));
        if let Some(response) = fetched.as_ref().ok().filter(|response| self.wants_capture(response)) {
            self.capture(cx, response, response.body.clone());
        }
    }

    pub fn record_part(&mut self, cx: &Realm, progress: &Progress) {
        match progress {
            Progress::Head(head) => {
                self.record(cx, Ok(head.status));
                let capturing = &cx.page.event_loop.requests.capturing;
                self.partial =
                    self.wants_capture(head).then(|| (head.clone(), Vec::new(), capturing.claim()));
            }
            Progress::Chunk(chunk, _) => {
                self.partial.take_if(|(_, body, claim)| {
                    let size = body.len() + chunk.len();
                    size > MAX_CAPTURE_BYTES || !claim.raise_to(size, MAX_CAPTURING_BYTES)
                });
                self.partial.iter_mut().for_each(|(_, body, _)| body.extend_from_slice(chunk));
            }
            Progress::End(Ok(())) => {
                if let Some((head, body, _)) = self.partial.take() {
                    self.capture(cx, &head, body.into());
                }
            }
            Progress::End(Err(error)) => self.record(cx, Err(error)),
        }
    }

    fn record(&mut self, cx: &Realm, outcome: Result<u16, &net::Error>) {
        let over_limit = outcome.is_err_and(|error| error.kind == ErrorKind::TooLarge);
        if !std::mem::replace(&mut self.answered, true) && self.url.has_host() && !over_limit {
            cx.emit(Happening::Request(RequestRecord {
                method: self.method.clone(),
                url: self.url.clone(),
                status: outcome.ok(),
                destination: self.destination,
            }));
        }
        match outcome {
            _ if self.destination == Destination::Style => {}
            Ok(..400) => {}
            Ok(status) => cx.fetch_error(format!("{}: HTTP {status}", net::describe_url(&self.url))),
            Err(error) => cx.fetch_error(error.message.clone()),
        }
    }

    fn wants_capture(&self, response: &Response) -> bool {
        self.destination == Destination::Data
            && self.url.has_host()
            && response.tainting != net::Tainting::Opaque
    }

    fn capture(&self, cx: &Realm, response: &Response, body: Bytes) {
        let content_type = response.header("content-type").unwrap_or_default().to_owned();
        let capture = Capture {
            url: response.url.clone(),
            method: self.method.clone(),
            status: response.status,
            content_type,
            body,
        };
        if capture.body.len() <= MAX_CAPTURE_BYTES {
            cx.emit(Happening::Data(capture));
        }
    }
}

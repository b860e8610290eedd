//! The data responses that pages' scripts received, newest kept.

use std::collections::VecDeque;
use std::time::SystemTime;

use browsing::{PageId, SocketMessage};
use net::websocket::Message;
use reader::network::{Capture, Exchange};

const MAX_CAPTURES: usize = 200;
/// So that a feed does not push out every response.
const MAX_MESSAGES: usize = MAX_CAPTURES / 2;
const MESSAGE_METHOD: &str = "WS";
const MAX_BYTES: usize = 16 << 20;

#[derive(Default)]
pub(crate) struct Captures {
    kept: VecDeque<Capture>,
    bytes: usize,
    last_id: u64,
}

impl Captures {
    /// Keeps the response if it is data.
    pub(super) fn keep(&mut self, page: PageId, response: &browsing::Capture) {
        let exchange = Exchange {
            url: &response.url,
            method: &response.method,
            status: response.status,
            content_type: &response.content_type,
            body: &response.body,
            captured_at_ms: SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64,
        };
        let Some(capture) = Capture::new(self.last_id + 1, &page.to_string(), exchange) else { return };
        self.last_id += 1;
        self.bytes += capture.body.len();
        self.kept.push_back(capture);
        while self.kept.len() > MAX_CAPTURES || self.bytes > MAX_BYTES {
            self.bytes -= self.kept.pop_front().map_or(self.bytes, |oldest| oldest.body.len());
        }
    }

    /// Keeps a message that was received, if it is data.
    pub(super) fn keep_message(&mut self, page: PageId, message: &SocketMessage) {
        let SocketMessage { url, was_sent: false, message: Message::Text(text) } = message else { return };
        let (method, body) = (MESSAGE_METHOD.into(), text.clone().into());
        self.keep(
            page,
            &browsing::Capture { url: url.clone(), method, status: 101, content_type: "".into(), body },
        );
        let is_message = |capture: &Capture| capture.method == MESSAGE_METHOD;
        if self.kept.iter().filter(|capture| is_message(capture)).count() > MAX_MESSAGES {
            let oldest = self.kept.iter().position(is_message).and_then(|index| self.kept.remove(index));
            self.bytes -= oldest.map_or(0, |oldest| oldest.body.len());
        }
    }

    /// Those of one navigation, or of `"all"`.
    pub fn of(&self, navigation_id: &str) -> Vec<&Capture> {
        self.kept
            .iter()
            .filter(|capture| ["all", &capture.summary.navigation_id].contains(&navigation_id))
            .collect()
    }

    pub fn clear(&mut self) {
        self.kept.clear();
        self.bytes = 0;
    }
}

//! `window.postMessage`. <https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps>

use std::rc::Rc;

use browsing::Frame;
use url::Url;

use crate::bindings::*;
use crate::clone::Message;
use crate::events::{self, Event};

pub fn post(c: &Call, source: &Realm, target: &Rc<Frame>) -> Result {
    let (wanted, transfer) = if c.value(1).is_object() || c.value(1).is_nullish() {
        let options = c.dictionary(1)?;
        (options.get("targetOrigin")?.unwrap_or_else(|| "/".to_owned()), options.value("transfer")?)
    } else {
        (c.text(1)?, c.value(2))
    };
    let wanted = match wanted.as_str() {
        "*" => None,
        "/" => Some(source.origin()),
        url => Some(
            Url::parse(url)
                .map_err(|_| dom_error("SyntaxError", format!("Invalid target origin '{url}'.")))?
                .origin(),
        ),
    };
    let message = Message::write(c, &c.value(0), &transfer)?;
    let (origin, sender) = (source.origin().ascii_serialization(), source.frame().clone());
    if let Some(window) = c.page.window_in(target) {
        window.queue_task(move |cx| {
            if wanted.is_some_and(|wanted| wanted != cx.origin()) {
                return Ok(());
            }
            let (data, ports) = message.read(cx)?;
            let event =
                Event::new("message").of(&events::MESSAGE_EVENT).with("data", data).with("ports", ports);
            event
                .with("origin", origin)
                .with("source", super::window_of(cx, &sender)?)
                .fire(cx, &cx.global)
                .map(drop)
        });
    }
    c.ret(())
}

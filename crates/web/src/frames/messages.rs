//! `window.postMessage`. <https://html.spec.whatwg.org/multipage/web-messaging.html#window-post-message-steps>

use url::Url;

use crate::bindings::*;
use crate::events::{self, Event};

pub fn post(c: &Call, source: &Realm, target: &Realm) -> Result {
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
    let (data, ports) = crate::clone::structured_clone(target, &c.value(0), &transfer)?;
    if wanted.is_none_or(|origin| origin == target.origin()) {
        let event = Event::new("message")
            .of(&events::MESSAGE_EVENT)
            .with("data", data)
            .with("ports", ports)
            .with("origin", source.origin().ascii_serialization())
            .with("source", super::window_as_seen(target, source)?);
        target.queue_task(|cx| event.fire(cx, &cx.global).map(drop));
    }
    c.ret(())
}

//! `WebSocket`. <https://websockets.spec.whatwg.org/>

use net::websocket::{Close, Event, Message};

use crate::bindings::*;
use crate::idl::{from_handle, to_handle};

pub static MODULE: Module = Module::new().libraries(&[&WEBSOCKET]);

static WEBSOCKET: Library = library!("websocket/websocket.js").globals(&["WebSocket"]).natives(&[
    method("connect", 3, connect),
    method("send", 2, send),
    method("close", 3, |c| {
        let close = (!c.value(1).is_nullish()).then(|| -> Result<_> {
            Ok(Close { code: c.to_integer(&c.value(1))? as u16, reason: c.text(2)? })
        });
        c.ret(c.close_socket(socket(c)?, close.transpose()?))
    }),
    method("unsentBytes", 1, |c| c.ret(c.unsent_on_socket(socket(c)?) as f64)),
]);

fn socket(c: &Call) -> Result<RequestId> {
    Ok(*from_handle(&c.value(0))?)
}

/// `connect(url, protocols, { open, message, close })` gives `[socket, url, origin]`.
/// `close` gets no arguments if the connection failed.
fn connect(c: &Call) -> Result {
    let (url, listener) = (parse_url(c, &c.text(0)?)?, c.value(2));
    let (address, origin) = (c.string(url.as_str()), c.string(&url.origin().ascii_serialization()));
    let id = c.open_socket(url, c.convert(&c.value(1))?, move |cx, event| {
        let (name, arguments) = match event {
            Event::Open { protocol } => ("open", vec![cx.string(&protocol)]),
            Event::Message(Message::Text(text), _) => ("message", vec![cx.string(&text)]),
            Event::Message(Message::Binary(bytes), _) => ("message", vec![cx.array_buffer(&bytes)?]),
            Event::Closed(Ok(Close { code, reason })) => {
                ("close", vec![i32::from(code).into(), cx.string(&reason)])
            }
            Event::Closed(Err(_)) => ("close", Vec::new()),
        };
        cx.call_method(&listener, name, &arguments).map(drop)
    });
    Ok(c.array(vec![to_handle(c, id), address, origin]))
}

fn parse_url(cx: &Realm, text: &str) -> Result<::url::Url> {
    let invalid = |why| dom_error("SyntaxError", format!("The URL '{text}' {why}."));
    let mut url = cx.parse_url(text).ok_or_else(|| invalid("is invalid"))?;
    let scheme = match url.scheme() {
        "ws" | "http" => "ws",
        "wss" | "https" => "wss",
        _ => return Err(invalid("must have the scheme http, https, ws or wss")),
    };
    if url.fragment().is_some() {
        return Err(invalid("must have no fragment"));
    }
    url.set_scheme(scheme).map_err(|()| invalid("is invalid"))?;
    if cx.initiator().url.scheme() == "https" && scheme == "ws" && !net::is_trustworthy(&url) {
        return Err(dom_error(
            "SecurityError",
            "A page loaded over HTTPS may not open an insecure WebSocket.",
        ));
    }
    Ok(url)
}

/// `send(socket, textOrBytes)`.
fn send(c: &Call) -> Result {
    let data = c.value(1);
    let message =
        if data.is_string() { Message::Text(c.text(1)?) } else { Message::Binary(c.to_bytes(&data)?.into()) };
    c.ret(c.send_on_socket(socket(c)?, message))
}

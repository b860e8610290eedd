//! The `eval` tool: the user's code, run in the page, with its value as JSON.

use std::rc::Rc;

use js::PromiseState;

use crate::bindings::*;

const SCRIPT_NAME: &str = "eval";
/// As in the results of `query`.
const MAX_TEXT_CHARS: usize = 200;

/// `Name: message`, or the limit that stopped the code.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct ScriptError {
    pub message: String,
    /// Time ran out, as opposed to the code throwing.
    pub timed_out: bool,
}

/// Code that has run, and whose value may be a promise.
pub struct Evaluation {
    window: Rc<Realm>,
    result: Result,
}

impl Evaluation {
    pub(crate) fn start(window: &Realm, code: &str) -> Self {
        Self { result: run(window, code), window: window.handle() }
    }

    pub fn is_pending(&self) -> bool {
        self.result
            .as_ref()
            .is_ok_and(|value| matches!(self.window.promise_state(value), Some(PromiseState::Pending)))
    }

    pub(crate) fn finish(self) -> Result<serde_json::Value, ScriptError> {
        let cx = &self.window;
        let value = self.result.and_then(|value| outcome(cx, value));
        let json = value.and_then(|value| cx.to_json_with(&value, &cx.function(describe)));
        let (message, timed_out) = match (json, cx.page.runtime.stopped()) {
            (Ok(json), _) => match serde_json::from_str(json.as_deref().unwrap_or("null")) {
                Ok(value) => return Ok(value),
                Err(error) => (format!("RangeError: the value cannot be returned as JSON: {error}"), false),
            },
            (Err(_), Some(stop)) => (cx.page.limit_of(stop).to_string(), stop.is_for_time()),
            (Err(error), None) => (cx.describe_error(&cx.error_value(error)), false),
        };
        Err(ScriptError { message, timed_out })
    }
}

fn run(cx: &Realm, code: &str) -> Result {
    let running = cx.page.event_loop.enter_script();
    crate::window::prepare_for(cx, code)?;
    let result = match cx.compile(code, SCRIPT_NAME) {
        Ok(script) => cx.run(script),
        Err(_) if code.contains("await") => cx.eval_async(code, SCRIPT_NAME).and_then(|completion| {
            cx.then(&completion, &cx.function(|c| c.get(&c.value(0), "value")), &Value::UNDEFINED)
        }),
        Err(error) => Err(error),
    };
    result.iter().for_each(|value| cx.mark_handled(value));
    drop(running);
    cx.checkpoint();
    result
}

fn outcome(cx: &Realm, value: Value) -> Result {
    match cx.promise_state(&value) {
        None => Ok(value),
        Some(PromiseState::Fulfilled(value)) => Ok(value),
        Some(PromiseState::Rejected(reason)) => Err(Error::Thrown(reason)),
        Some(PromiseState::Pending) => {
            cx.page.runtime.poll();
            Err(dom_error(
                "TimeoutError",
                "the promise did not settle, and nothing that the page is waiting for could settle it in time",
            ))
        }
    }
}

/// A replacer for `JSON.stringify`, for the values that it would turn into `{}` or refuse.
fn describe(c: &Call) -> Result {
    let value = c.value(1);
    if let Some(node) = value.node() {
        return describe_node(c, node);
    }
    if !value.is_object() {
        // A round trip mends lone surrogates, and spells out a BigInt.
        let is_plain = value.is_nullish()
            || value.is_symbol()
            || value.as_bool().is_some()
            || value.as_number().is_some();
        return if is_plain { Ok(value) } else { c.ret(c.to_string(&value)?) };
    }
    if value.is_error() {
        return c.ret(c.describe_error(&value));
    }
    if c.page.realm_with_global(&value).is_some() {
        return c.ret("[object Window]");
    }
    if !value.is_array() && c.is_function(&c.get(&value, &c.symbol("iterator")?)?) {
        return c.ret(c.convert::<Vec<Value>>(&value)?);
    }
    Ok(value)
}

fn describe_node(c: &Call, node: NodeId) -> Result {
    let (dom, attrs) = (c.dom(), c.object());
    let text: String = dom.text_content(node).trim().chars().take(MAX_TEXT_CHARS).collect();
    if !dom.is_element(node) {
        return c.record(&[("node", c.string(c.node_interface(node).name)), ("text", c.string(&text))]);
    }
    for attr in dom.attrs(node) {
        let is_secret = &*attr.name.local == "value" && dom.is_password(node);
        c.define(
            &attrs,
            &*attr.name.local,
            c.string(if is_secret { "[REDACTED]" } else { &attr.value }),
            Flags::PLAIN,
        )?;
    }
    let (reference, tag) = (c.string(&dom.reference(node).to_string()), c.string(dom.local_name(node)));
    c.record(&[("ref", reference), ("tag", tag), ("attrs", attrs), ("text", c.string(&text))])
}

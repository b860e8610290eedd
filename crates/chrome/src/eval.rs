//! The `eval` tool, and the words for the values that Chrome reports.

use serde_json::{Value, json};
use tab::ScriptError;

use crate::connection::{Channel, items, mend_surrogates, text};
use crate::error::unless_outdated;
use crate::{Driver, Error, Result};

const MAX_MESSAGE_CHARS: usize = 2000;
const GROUP: &str = "eval";

impl Driver<'_> {
    /// Runs the caller's code, and gives its value as JSON. A promise is awaited, and gives null if its page is
    /// left first.
    pub fn eval(&mut self, code: &str) -> Result<Value> {
        self.call(|driver| {
            driver.begin_acting()?;
            let channel = driver.window()?.channel.clone();
            let described = unless_outdated(driver.evaluate(&channel, code));
            channel.send("Runtime.releaseObjectGroup", json!({"objectGroup": GROUP}));
            let described = described?.unwrap_or_default();
            let [json, elements @ ..] = items(&described["value"]) else {
                return driver.follow_navigation().map(|()| Value::Null);
            };
            let mut json = text(&json["value"]).as_bytes().to_vec();
            mend_surrogates(&mut json);
            let mut value = serde_json::from_slice(&json).map_err(|error| {
                thrown(format!("RangeError: the value cannot be returned as JSON: {error}"))
            })?;
            if !elements.is_empty() {
                driver.copy_page()?;
                let refs: Vec<_> = elements.iter().map(|element| driver.ref_of(&channel, element)).collect();
                fill_in_refs(&mut value, &refs);
            }
            driver.follow_navigation().map(|()| value)
        })
    }

    /// What `describe.js` makes of the code's value.
    fn evaluate(&self, channel: &Channel, code: &str) -> Result<Value> {
        let (limit, wait) = (self.time_to_settle(), self.wait().within(self.time_to_settle()));
        let call = |method, params| match channel.call(method, params, &wait) {
            Ok(answer) if answer["exceptionDetails"].is_object() => {
                Err(thrown(describe_exception(&answer["exceptionDetails"])))
            }
            Err(Error::Timeout) => {
                channel.send("Runtime.terminateExecution", json!({}));
                let message = format!("the code had no value after {} ms (--timeout-ms)", limit.as_millis());
                Err(tab::Error::Script(ScriptError { message, timed_out: true }).into())
            }
            answer => answer.map(|mut answer| answer["result"].take()),
        };
        // As in a console, `await` works at the top level.
        let script = json!({"expression": code, "replMode": true, "awaitPromise": true, "userGesture": true, "objectGroup": GROUP});
        let mut result = call("Runtime.evaluate", script)?;
        result.as_object_mut().into_iter().for_each(|result| {
            result.retain(|name, _| matches!(name.as_str(), "objectId" | "value" | "unserializableValue"));
        });
        let window = call("Runtime.evaluate", json!({"expression": "window", "objectGroup": GROUP}))?;
        let deep =
            json!({"serialization": "deep", "maxDepth": 1, "additionalParameters": {"maxNodeDepth": 0}});
        let description = json!({"objectId": window["objectId"], "functionDeclaration": include_str!("describe.js").trim_end_matches([';', '\n']),
            "arguments": [result], "awaitPromise": true, "serializationOptions": deep});
        Ok(call("Runtime.callFunctionOn", description)?["deepSerializedValue"].take())
    }

    /// Null for an element that is not in the page.
    fn ref_of(&self, channel: &Channel, element: &Value) -> Value {
        let reference = || {
            let mirror = self.window().ok()?.mirror.as_ref()?;
            let node = mirror.local(channel, element["value"]["backendNodeId"].as_i64()?)?;
            Some(mirror.group.dom.borrow().reference(node).to_string())
        };
        reference().into()
    }
}

fn thrown(message: String) -> Error {
    tab::Error::Script(ScriptError { message, timed_out: false }).into()
}

fn fill_in_refs(value: &mut Value, refs: &[Value]) {
    let place = |marked: &Value| {
        refs.get(marked.as_str()?.strip_prefix('\0')?.parse::<usize>().ok()?.checked_sub(1)?)
    };
    match value {
        Value::Array(items) => items.iter_mut().for_each(|item| fill_in_refs(item, refs)),
        Value::Object(members) => match members.get("ref").and_then(place) {
            Some(reference) => members["ref"] = reference.clone(),
            None => members.values_mut().for_each(|member| fill_in_refs(member, refs)),
        },
        _ => {}
    }
}

/// `Name: message`, without the stack.
pub(crate) fn describe_exception(details: &Value) -> String {
    let described = match &details["exception"] {
        Value::Null => text(&details["text"]).to_owned(),
        exception => describe_value(exception),
    };
    described.split("\n    at ").next().unwrap_or_default().chars().take(MAX_MESSAGE_CHARS).collect()
}

pub(crate) fn describe_value(object: &Value) -> String {
    let properties = items(&object["preview"]["properties"]);
    match (object.get("value"), object["description"].as_str()) {
        (Some(Value::String(text)), _) => text.clone(),
        (Some(value), _) => value.to_string(),
        (None, Some("Object")) if !properties.is_empty() => {
            let pair =
                |property: &Value| format!("{}: {}", text(&property["name"]), text(&property["value"]));
            format!("{{{}}}", properties.iter().map(pair).collect::<Vec<_>>().join(", "))
        }
        (None, description) => description.unwrap_or("undefined").to_owned(),
    }
}

//! The arguments of `tools/call`: the three that every tool shares, and the tool's own.

use rmcp::model::JsonObject;
use serde::de::DeserializeOwned;
use serde_json::Value;
use session::{Profile, Tool};

pub const SESSION: &str = "session";
pub const MAX_TOKENS: &str = "max_tokens";
pub const CURSOR: &str = "cursor";
const REPLY: &str = "reply";

const MAX_NAME_BYTES: usize = 100;

pub struct Call {
    pub tool: &'static Tool,
    pub params: JsonObject,
    pub session: Option<String>,
    /// The caller's own budget, if it gave one.
    pub max_tokens: Option<usize>,
    pub cursor: Option<String>,
}

impl Call {
    pub fn parse(name: &str, mut params: JsonObject, profile: Profile) -> Result<Self, String> {
        let tool = session::tool(name).map_err(|unknown| unknown.to_string())?;
        let (session, cursor) = (take_name(&mut params, SESSION)?, take_name(&mut params, CURSOR)?);
        let max_tokens = take(&mut params, MAX_TOKENS, "a whole number")?.filter(|&tokens| tokens > 0);
        tidy(tool, &mut params);
        if tool.name == "help" {
            params.entry("profile").or_insert(profile.as_str().into());
        }
        if profile == Profile::Agent {
            params.entry(REPLY).or_insert("text".into());
        }
        Ok(Self { tool, params, session, max_tokens, cursor })
    }

    /// Whether its result is a string to show as it is.
    pub fn is_plain_text(&self) -> bool {
        self.tool.plain_text || self.params.get(REPLY).is_some_and(|format| format == "text")
    }
}

/// Models fill an optional argument with null or "" when they mean to leave it out.
fn take_given(params: &mut JsonObject, key: &str) -> Option<Value> {
    params.shift_remove(key).filter(|value| !value.is_null() && value != "")
}

fn take<T: DeserializeOwned>(
    params: &mut JsonObject,
    key: &str,
    expected: &str,
) -> Result<Option<T>, String> {
    let parse = |value| match value {
        Value::String(json) => serde_json::from_str(&json),
        value => serde_json::from_value(value),
    };
    take_given(params, key).map(parse).transpose().map_err(|_| format!("`{key}` must be {expected}"))
}

fn take_name(params: &mut JsonObject, key: &str) -> Result<Option<String>, String> {
    match take_given(params, key) {
        None => Ok(None),
        Some(Value::String(name)) if name.len() <= MAX_NAME_BYTES => Ok(Some(name)),
        Some(Value::Number(number)) => Ok(Some(number.to_string())),
        Some(_) => Err(format!("`{key}` must be a string of at most {MAX_NAME_BYTES} bytes")),
    }
}

/// Some hosts send every parameter, empty where they mean none. Some send each as a string, such as "true" or "5".
fn tidy(tool: &Tool, params: &mut JsonObject) {
    let schema = tool.input_schema();
    let Some(properties) = schema.get("properties") else { return };
    let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    params.retain(|name, value| {
        let is_empty = value == "" || (name == "max_chars" && *value == 0);
        !is_empty || required.iter().any(|wanted| wanted == name)
    });
    for (name, value) in params {
        let wants_other = properties[name]["type"].as_str().is_some_and(|wanted| wanted != "string");
        if wants_other && let Some(Ok(parsed)) = value.as_str().map(serde_json::from_str) {
            *value = parsed;
        }
    }
}

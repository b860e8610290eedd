//! From JSON to a tool's parameter struct, and from that struct to its schema.

use dom::Selector;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer};
use serde_json::{Map, Value};

use super::{Tool, did_you_mean};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::strings::shorten;

const MAX_UNKNOWN: usize = 5;
/// Parameters that a tool takes and its schema does not show.
const UNLISTED: [(&str, &str); 4] =
    [("navigate", "file"), ("eval", "script"), ("eval", "expression"), ("help", "profile")];

pub(super) fn parse<P: DeserializeOwned>(tool: &Tool, cx: &mut Context, given: Value) -> Result<P> {
    let given = members(tool, given)?;
    point_out_unknown(tool, cx, &given);
    deserialize(tool, given)
}

/// Some of a tool's parameters, with no word about the others.
pub(super) fn parse_part<P: DeserializeOwned>(tool: &Tool, given: Value) -> Result<P> {
    deserialize(tool, members(tool, given)?)
}

fn deserialize<P: DeserializeOwned>(tool: &Tool, given: Map<String, Value>) -> Result<P> {
    serde_path_to_error::deserialize(Value::Object(given)).map_err(|error| {
        let place = match error.path().to_string().as_str() {
            "." => String::new(),
            path => format!(" `{path}`:"),
        };
        let cause = error.inner().to_string();
        Error::invalid_params(format!("{}:{place} {cause:.300}; for example {}", tool.name, tool.example))
    })
}

/// Takes out `reply`, which every tool has. Returns whether it asks for text.
pub(crate) fn take_reply_format(given: &mut Value) -> Result<bool> {
    match given.as_object_mut().and_then(|members| members.shift_remove("reply")).unwrap_or_default() {
        format if format == "text" => Ok(true),
        format if format == "json" || format.is_null() => Ok(false),
        _ => Err(Error::invalid_params(r#"`reply` must be "json" or "text""#)),
    }
}

/// The members that carry a value: clients send null for "not given".
fn members(tool: &Tool, given: Value) -> Result<Map<String, Value>> {
    let mut members = match given {
        Value::Null => Map::new(),
        Value::Object(members) => members,
        _ => {
            let message = format!("{}: params must be an object, such as {}", tool.name, tool.example);
            return Err(Error::invalid_params(message));
        }
    };
    members.retain(|_, value| !value.is_null());
    Ok(members)
}

/// 0.0.21 ignores unknown parameters, so refusing them would break its callers.
fn point_out_unknown(tool: &Tool, cx: &mut Context, given: &Map<String, Value>) {
    let positional = |name: &str| tool.shorthand.iter().any(|known| known.trim_end_matches('.') == name);
    if given.keys().all(|name| positional(name)) {
        return;
    }
    let is_alias = |name: &str| UNLISTED.contains(&(tool.name, name));
    let schema = tool.input_schema();
    let Some(known) = schema.get("properties").and_then(Value::as_object) else { return };
    for name in given.keys().filter(|name| !known.contains_key(*name) && !is_alias(name)).take(MAX_UNKNOWN) {
        let way_out = did_you_mean(name, known.keys().map(String::as_str));
        let way_out = way_out.unwrap_or_else(|| format!("`help` lists those of {}", tool.name));
        let message = format!("The parameter {:?} was ignored; {way_out}", shorten(name, 80));
        cx.log("warning", serde_json::json!({ "message": message }));
        cx.advise(message);
    }
}

pub(super) fn schema<P: JsonSchema>() -> Map<String, Value> {
    let generator =
        SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true).into_generator();
    flat_object(generator.into_root_schema_for::<P>().to_value())
}

/// Some MCP hosts refuse unions and lists of types, and every byte costs tokens.
fn flat_object(mut generated: Value) -> Map<String, Value> {
    let mut properties = generated["properties"].as_object_mut().map(std::mem::take).unwrap_or_default();
    for property in properties.values_mut().filter_map(Value::as_object_mut) {
        if let Some(Value::Array(types)) = property.get("type") {
            let not_null = types[0].clone();
            property.insert("type".into(), not_null);
        }
        if let Some(Value::Array(choices)) = property.get_mut("enum") {
            choices.retain(|choice| !choice.is_null());
        }
        property.retain(|key, value| match key.as_str() {
            "format" | "minimum" | "additionalProperties" => false,
            "default" => !matches!(value, Value::Null | Value::Bool(false)),
            _ => true,
        });
    }
    let mut schema =
        Map::from_iter([("type".into(), "object".into()), ("properties".into(), properties.into())]);
    if let Some(required) = generated.get_mut("required") {
        schema.insert("required".into(), required.take());
    }
    schema
}

/// A default for `#[serde(default = "number::<N>")]`.
pub(super) const fn number<const N: usize>() -> usize {
    N
}

/// Models send `3` as readily as `"3"`.
pub(super) fn text_or_number<'de, D: Deserializer<'de>>(
    given: D,
) -> std::result::Result<Option<String>, D::Error> {
    match Value::deserialize(given)? {
        Value::Number(number) => Ok(Some(number.to_string())),
        other => Option::deserialize(other).map_err(serde::de::Error::custom),
    }
}

pub(super) fn within(name: &str, value: usize, low: usize, high: usize) -> Result<usize> {
    match (low..=high).contains(&value) {
        true => Ok(value),
        false => Err(Error::invalid_params(format!("`{name}` must be from {low} to {high}, not {value}"))),
    }
}

pub(super) fn selector(source: &str) -> Result<Selector> {
    Selector::parse(source).map_err(|cause| {
        Error::new(
            ErrorKind::InvalidSelector,
            format!("invalid selector {:?}: {cause}", shorten(source, 200)),
        )
    })
}

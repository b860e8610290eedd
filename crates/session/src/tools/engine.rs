//! The `engine` parameter: which engine runs the page that a tool loads.

use serde_json::{Map, Value, json};

use super::Tool;
use crate::context::Context;
use crate::error::{Error, Result, from_tab};

/// `download` takes a URL too, but makes no page of it.
fn loads_pages(tool: &Tool) -> bool {
    matches!(tool.name, "navigate" | "open" | "read" | "document" | "discover" | "tabs" | "reload")
}

pub(super) fn add_to_schema(tool: &Tool, mut schema: Map<String, Value>) -> Map<String, Value> {
    if let Some(Value::Object(properties)) = schema.get_mut("properties").filter(|_| loads_pages(tool)) {
        let engine = json!({"type": "string", "enum": ["native", "chrome", "auto"], "description": "auto: Chrome if needed."});
        properties.insert("engine".into(), engine);
    }
    schema
}

/// Notes the engine that `given` names, and brings a page in Chrome up to date for a tool that looks at it.
pub(crate) fn prepare(tool: &Tool, cx: &mut Context, given: &Value) -> Result<()> {
    if loads_pages(tool) {
        let wrong =
            |_| Error::invalid_params(format!("{}: `engine` must be native, chrome or auto", tool.name));
        cx.call.engine = serde_json::from_value(given["engine"].clone()).map_err(wrong)?;
    }
    // These must work even if the page hangs.
    let is_leaving = given["url"].is_string() || matches!(tool.name, "tabs" | "search");
    let looks = given["ref"].is_string() || !is_leaving && tool.group != "session";
    cx.catch_up(looks).map_err(from_tab)
}

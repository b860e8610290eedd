//! A tool as `tools/list` shows it. A model pays for this list on every turn, so defaults are left out.

use rmcp::model::ToolAnnotations;
use serde_json::{Value, json};
use session::{Effects, Profile, Tool};

use super::arguments::{CURSOR, MAX_TOKENS, SESSION};

/// Their results are a few fields, so offering a budget would only cost tokens.
const ALWAYS_SHORT: [&str; 7] = [
    "cookies_set",
    "cookies_clear",
    "state_import",
    "download",
    "settle",
    "network_stores_clear",
    "report_outcome",
];

/// Parameters whose names say enough. `help` still describes them.
const SELF_EXPLANATORY: [&str; 13] = [
    "button",
    "code",
    "goal",
    "key",
    "modifiers",
    "exec_scripts",
    "include_hidden",
    "include_ascii",
    "limit",
    "exact",
    "context_chars",
    "types",
    "host",
];

/// The tools whose replies in text can be long.
const LONG_AS_TEXT: [&str; 3] = ["read", "snapshot", "eval"];

/// `about_session` describes that parameter, where a client must be told how to use it.
pub fn describe(tool: &Tool, profile: Profile, about_session: Option<&str>) -> rmcp::model::Tool {
    let can_be_long = if profile == Profile::Agent {
        LONG_AS_TEXT.contains(&tool.name)
    } else {
        !ALWAYS_SHORT.contains(&tool.name)
    };
    let mut schema = tool.input_schema();
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        for name in SELF_EXPLANATORY {
            if let Some(Value::Object(parameter)) = properties.get_mut(name) {
                parameter.shift_remove("description");
            }
        }
        properties.retain(|name, _| !is_left_to_help(tool, name, profile));
        // The server's instructions explain these once, and a cut reply explains its cursor.
        properties.insert(SESSION.into(), json!({"type": "string"}));
        if let Some(about) = about_session {
            properties[SESSION]["description"] = about.into();
        }
        if can_be_long {
            properties.insert(MAX_TOKENS.into(), json!({"type": "integer"}));
            properties.insert(CURSOR.into(), json!({"type": "string"}));
        }
    }
    rmcp::model::Tool::new(tool.name, tool.summary, schema).with_annotations(annotations(tool.effects))
}

/// The short profiles do not list parameters that are seldom needed. They still take them.
fn is_left_to_help(tool: &Tool, parameter: &str, profile: Profile) -> bool {
    let is_agent = profile == Profile::Agent;
    match (parameter, tool.name) {
        _ if profile == Profile::Full => false,
        ("confirm" | "prompt", "click") | ("engine", "navigate") | ("selector", "wait_for") => false,
        ("query", "navigate") => !is_agent,
        ("engine", "search") | ("url", "snapshot") => is_agent,
        ("html" | "images" | "max_chars" | "modifiers" | "confirm" | "prompt" | "engine", _) => true,
        ("exec_scripts" | "auto_scripts" | "include_ascii" | "include_hidden" | "headers", _) => is_agent,
        ("form" | "resubmit" | "timeout_ms" | "selector", _) => is_agent,
        _ => false,
    }
}

/// Besides `readOnlyHint`, only the hints that differ from the defaults. Two apply only to tools that write.
fn annotations(effects: Effects) -> ToolAnnotations {
    let writes = !effects.read_only;
    ToolAnnotations::from_raw(
        None,
        Some(effects.read_only),
        (writes && !effects.destructive).then_some(false),
        (writes && effects.idempotent).then_some(true),
        (!effects.open_world).then_some(false),
    )
}

//! `help`.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, Effects, Handler, Profile, TOOLS, Tool, did_you_mean};
use crate::context::Context;
use crate::error::{Error, Result};

const NOTE: &str = "Start with open (or navigate). Read with read; see controls with snapshot; act on their refs with \
    click and fill. A ref dies with its page. Every action returns `changes`. When `escalation` is set, the page is \
    incomplete or blocked: follow `micro_hint`. help(topic) takes a tool or a group, and gives parameters and examples.";

pub(super) const HELP: Tool = Tool {
    name: "help",
    title: "Help",
    group: "core",
    summary: "List all tools, or explain a tool or group with examples.",
    details: "Tools that the profile does not list can still be called.",
    example: r#"{"topic":"fill"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &["topic"],
    handler: Handler::of::<Help>(),
};

#[derive(Deserialize, JsonSchema)]
struct Help {
    /// A tool or a group.
    topic: Option<String>,
    /// Set by the MCP adapter, not by its client.
    #[schemars(skip)]
    profile: Option<String>,
}

#[derive(Serialize)]
struct Manual {
    profile: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    topic: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<&'static str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    catalog: BTreeMap<&'static str, Vec<&'static str>>,
    tools: Vec<Entry>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Entry {
    name: &'static str,
    description: String,
    input_schema: Map<String, Value>,
    example: Value,
}

impl Entry {
    fn full(tool: &Tool) -> Self {
        Self {
            name: tool.name,
            description: format!("{} {}", tool.summary, tool.details),
            input_schema: tool.input_schema(),
            example: serde_json::from_str(tool.example).expect("examples are JSON"),
        }
    }

    /// For the overview, which has to fit one reply.
    fn brief(tool: &Tool) -> Self {
        let mut entry = Self { description: tool.summary.into(), ..Self::full(tool) };
        let properties = entry.input_schema.get_mut("properties").and_then(Value::as_object_mut);
        for property in properties.into_iter().flat_map(Map::values_mut).filter_map(Value::as_object_mut) {
            property.retain(|key, _| key == "type");
        }
        entry
    }
}

impl Call for Help {
    fn run(self, _: &mut Context) -> Result<impl Serialize + use<>> {
        let profile: Profile = self.profile.as_deref().map_or(Ok(Profile::Full), str::parse)?;
        let mut manual = Manual {
            profile: profile.as_str(),
            topic: None,
            note: None,
            catalog: BTreeMap::new(),
            tools: Vec::new(),
        };
        match self.topic.filter(|topic| !topic.trim().is_empty()) {
            Some(topic) => {
                manual.tools = about(&topic.trim().to_lowercase())?.into_iter().map(Entry::full).collect();
                manual.topic = Some(topic);
            }
            None => {
                for tool in TOOLS {
                    manual.catalog.entry(tool.group).or_default().push(tool.name);
                }
                manual.tools = profile.tools().into_iter().map(Entry::brief).collect();
                manual.note = Some(NOTE);
            }
        }
        Ok(manual)
    }

    fn tell(self, _: &mut Context) -> Result<String> {
        let lines: Vec<_> = match self.topic.filter(|topic| !topic.trim().is_empty()) {
            Some(topic) => about(&topic.trim().to_lowercase())?.into_iter().map(explain).collect(),
            None => TOOLS.iter().map(|tool| format!("{}: {}", tool.name, tool.summary)).collect(),
        };
        Ok(lines.join("\n"))
    }
}

/// The tool of that name, then the group of that name.
fn about(topic: &str) -> Result<Vec<&'static Tool>> {
    let mut found: Vec<_> = TOOLS.iter().filter(|tool| tool.name == topic || tool.group == topic).collect();
    found.sort_by_key(|tool| tool.name != topic);
    if found.is_empty() {
        let way_out = did_you_mean(topic, TOOLS.iter().flat_map(|tool| [tool.name, tool.group]));
        let way_out = way_out.unwrap_or_else(|| "help without a topic lists them".into());
        return Err(Error::invalid_params(format!("no tool or group is called {topic:?}; {way_out}")));
    }
    Ok(found)
}

fn explain(tool: &Tool) -> String {
    let schema = tool.input_schema();
    let parameters = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    let parameters = parameters.map(|(name, about)| {
        let kind = about.get("enum").map_or_else(|| crate::plain::lines(&about["type"]), Value::to_string);
        format!("\n  {name} ({kind}) {}", about["description"].as_str().unwrap_or_default())
    });
    let parameters: String = parameters.collect();
    format!("{}: {} {}{parameters}\n  For example {}", tool.name, tool.summary, tool.details, tool.example)
}

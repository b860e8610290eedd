//! `help`, and the profiles that choose which tools an MCP client is shown.

use std::collections::BTreeMap;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Call, Effects, Handler, TOOLS, Tool, did_you_mean};
use crate::context::Context;
use crate::error::{Error, Result};

const NOTE: &str = "Start with open (or navigate). Read with read; see controls with snapshot; act on their refs with \
    click and fill. A ref dies with its page. Every action returns `changes`. When `escalation` is set, the page is \
    incomplete or blocked: follow `micro_hint`. help(topic) takes a tool or a group, and gives parameters and examples.";

/// A selection of tools to list. Unlisted tools stay callable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Profile {
    /// Every tool.
    #[default]
    Full,
    /// The dozen that most agents need.
    Core,
    /// `navigate`, `query`, `extract` and `help`.
    Minimal,
    /// `search`, `open` and `help`.
    Smart,
}

impl Profile {
    const ALL: [Self; 4] = [Self::Full, Self::Core, Self::Minimal, Self::Smart];

    /// Its name, as `--mcp-profile` takes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Core => "core",
            Self::Minimal => "minimal",
            Self::Smart => "smart",
        }
    }

    /// The tools it lists, in the table's order.
    pub fn tools(self) -> Vec<&'static Tool> {
        let names: &[&str] = match self {
            Self::Full => return TOOLS.iter().collect(),
            Self::Core => &[
                "navigate",
                "search",
                "read",
                "snapshot",
                "query",
                "click",
                "fill",
                "press",
                "wait_for",
                "back",
                "find_text",
                "help",
            ],
            Self::Minimal => &["navigate", "query", "extract", "help"],
            Self::Smart => &["search", "open", "help"],
        };
        TOOLS.iter().filter(|tool| names.contains(&tool.name)).collect()
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> std::result::Result<Self, Error> {
        Self::ALL.into_iter().find(|profile| profile.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::invalid_params(format!(
                "unknown profile {name:?}; there are full, core, minimal and smart"
            ))
        })
    }
}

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

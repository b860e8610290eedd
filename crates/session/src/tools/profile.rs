//! Profiles: which tools an MCP client is shown.

use std::str::FromStr;

use super::{TOOLS, Tool};
use crate::error::Error;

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
    /// Thirteen tools that reply in plain text and run scripts on demand.
    Agent,
}

impl Profile {
    const ALL: [Self; 5] = [Self::Agent, Self::Full, Self::Core, Self::Minimal, Self::Smart];

    /// Its name, as `--mcp-profile` takes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Full => "full",
            Self::Core => "core",
            Self::Minimal => "minimal",
            Self::Smart => "smart",
            Self::Agent => "agent",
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
            Self::Agent => &[
                "navigate", "search", "read", "snapshot", "click", "fill", "press", "scroll", "wait_for",
                "back", "tabs", "download", "help",
            ],
        };
        TOOLS.iter().filter(|tool| names.contains(&tool.name)).collect()
    }
}

impl FromStr for Profile {
    type Err = Error;

    fn from_str(name: &str) -> std::result::Result<Self, Error> {
        Self::ALL.into_iter().find(|profile| profile.as_str().eq_ignore_ascii_case(name)).ok_or_else(|| {
            Error::invalid_params(format!(
                "unknown profile {name:?}; there are agent, full, core, minimal and smart"
            ))
        })
    }
}

//! The `help` command: the table of tools as text for a person or a coding agent.

use std::io::{self, IsTerminal};

use clap::error::{ContextKind, ErrorKind};
use serde_json::Value;
use session::Tool;

use super::args;
use crate::{Outcome, containment, terminal};

pub fn print(topic: Option<&str>) -> Outcome {
    let Some(topic) = topic else {
        let footer = "`unbrowser help TOOL` explains a tool; `unbrowser --help` lists commands and settings.";
        return terminal::print_text(&format!(
            "{}\n{}\n{footer}",
            catalogue(session::tools().iter()),
            containment::describe()
        ));
    };
    let group: Vec<_> = session::tools().iter().filter(|tool| tool.group == topic).collect();
    match session::tool(topic) {
        Ok(tool) => terminal::print_text(&manual(tool)),
        Err(_) if !group.is_empty() => terminal::print_text(&catalogue(group.into_iter())),
        Err(_) if is_command(topic) => print_usage(topic),
        Err(unknown) => Err(unknown.into()),
    }
}

pub fn print_usage(command: &str) -> Outcome {
    match args::grammar().try_get_matches_from(["unbrowser", command, "-h"]) {
        Err(usage) => terminal::print_text(&usage.render().to_string()),
        Ok(_) => Ok(()),
    }
}

/// Someone who types the bare command would otherwise face a silent prompt.
pub fn greet_a_person() {
    if io::stdin().is_terminal() {
        terminal::note("Reading JSON-RPC requests, one per line. For the commands, run `unbrowser --help`.");
    }
}

/// The way out when a tool's name was typed as a command.
pub fn tool_mistaken_for_command(error: &clap::Error) -> Option<String> {
    let word = error.get(ContextKind::InvalidSubcommand)?.to_string();
    (error.kind() == ErrorKind::InvalidSubcommand && session::tool(&word).is_ok()).then(|| {
        format!("it is a tool: run `unbrowser session start --id ID`, then `unbrowser exec ID {word}`")
    })
}

fn is_command(name: &str) -> bool {
    args::grammar().find_subcommand(name).is_some()
}

fn catalogue<'a>(tools: impl Iterator<Item = &'a Tool>) -> String {
    let mut groups: Vec<(&str, String)> = Vec::new();
    for tool in tools {
        let (group, line) = (tool.group, format!("  {:<22}{}\n", tool.name, tool.summary));
        match groups.iter_mut().find(|(name, _)| *name == group) {
            Some((_, lines)) => lines.push_str(&line),
            None => groups.push((group, line)),
        }
    }
    groups.iter().map(|(group, lines)| format!("{group}:\n{lines}")).collect::<Vec<_>>().join("\n")
}

fn manual(tool: &Tool) -> String {
    let mut text = format!("{}: {}\n\n{}\n", tool.name, tool.summary, tool.details);
    let schema = tool.input_schema();
    let required = schema.get("required").and_then(Value::as_array).map_or(&[][..], Vec::as_slice);
    let parameters = schema.get("properties").and_then(Value::as_object).into_iter().flatten();
    for (index, (name, parameter)) in parameters.enumerate() {
        if index == 0 {
            text.push_str("\nParameters:\n");
        }
        let about = describe(parameter, required.iter().any(|key| key == name));
        text.push_str(&format!("  {name:<20}{about}\n"));
    }
    let example = tool.example.replace('\'', r"'\''");
    text.push_str(&format!("\nExample:\n  unbrowser exec ID {} '{example}'\n", tool.name));
    if is_command(tool.name) {
        text.push_str(&format!("\nAlso a command of its own: `unbrowser {} -h`.\n", tool.name));
    }
    text
}

fn describe(parameter: &Value, required: bool) -> String {
    let mut about = match parameter["enum"].as_array() {
        Some(values) => values.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(" | "),
        None => parameter["type"].as_str().unwrap_or("any").to_owned(),
    };
    if required {
        about.push_str(", required");
    } else if let Some(default) = parameter.get("default") {
        about.push_str(&format!(", default {default}"));
    }
    if let Some(description) = parameter["description"].as_str() {
        about.push_str(&format!(". {description}"));
    }
    about
}

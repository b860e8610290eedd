//! The one-shot commands: a session that loads one page, prints one result and ends.

use std::io::{self, IsTerminal};

use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Value, json};
use session::{Config, Reply, Session};

use crate::{Outcome, lines, terminal};

#[derive(Subcommand)]
pub enum PageCommand {
    /// Load a page: an outline on a terminal, otherwise JSON
    Navigate {
        #[command(flatten)]
        page: Page,
    },
    /// Print a page's main content as Markdown
    Read {
        #[command(flatten)]
        page: Page,
        #[command(flatten)]
        options: ReadOptions,
    },
    /// Print a page's accessibility tree
    Snapshot {
        #[command(flatten)]
        page: Page,
        #[command(flatten)]
        options: SnapshotOptions,
    },
    /// Load a page and print its content, routes, cards and advice as JSON
    Open {
        url: String,
        /// What you are looking for; routes and cards are ranked by it
        #[arg(long)]
        goal: Option<String>,
        #[command(flatten)]
        scripts: Scripts,
        #[command(flatten)]
        output: Output,
    },
    /// Search the web and print the results as JSON
    Search {
        #[arg(required = true)]
        query: Vec<String>,
        /// How many results
        #[arg(long, default_value_t = 5, value_name = "N")]
        count: u32,
        #[command(flatten)]
        output: Output,
    },
}

#[derive(Args)]
pub struct Page {
    url: String,
    #[command(flatten)]
    scripts: Scripts,
    /// A request header, as 'Name: value'; repeat it for more
    #[arg(long, short = 'H', value_parser = parse_header)]
    header: Vec<(String, String)>,
    #[command(flatten)]
    output: Output,
}

#[derive(Args, Clone, Copy)]
pub struct Scripts {
    /// Run the page's scripts
    #[arg(long)]
    pub exec_scripts: bool,
    /// Run the page's scripts only if it is an empty shell without them
    #[arg(long)]
    pub auto_scripts: bool,
}

#[derive(Args)]
pub struct Output {
    /// Print JSON, even on a terminal
    #[arg(long)]
    json: bool,
    /// Write events to standard error, as JSON lines
    #[arg(long)]
    events: bool,
}

#[derive(Args, Serialize)]
pub struct ReadOptions {
    /// Read only the first element that matches
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    /// List the sections and their sizes
    #[arg(long)]
    outline: bool,
    /// Read one section of the outline
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    section: Option<String>,
    /// Read the whole page, not only its main content
    #[arg(long)]
    full: bool,
    /// Include text that the page conceals
    #[arg(long)]
    include_hidden: bool,
}

#[derive(Args, Serialize)]
pub struct SnapshotOptions {
    /// Show only the first element that matches
    #[arg(long)]
    #[serde(skip_serializing_if = "Option::is_none")]
    selector: Option<String>,
    /// Keep only controls and alerts
    #[arg(long)]
    interactive: bool,
    /// Include what the page conceals
    #[arg(long)]
    include_hidden: bool,
}

fn parse_header(header: &str) -> Result<(String, String), &'static str> {
    let (name, value) = header.split_once(':').ok_or("write it as 'Name: value'")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl PageCommand {
    pub fn run(self, config: Config) -> Outcome {
        // Never dropped: the process is about to end, which frees a large page faster than we can.
        let session = Box::leak(Box::new(Session::new(config)?));
        match self {
            Self::Navigate { page } => page.print_navigation(session),
            Self::Read { page, options } => page.print_text(session, "read", json!(options)),
            Self::Snapshot { page, options } => page.print_text(session, "snapshot", json!(options)),
            Self::Open { url, goal, scripts, output } => {
                let params = json!({"url": url, "goal": goal, "exec_scripts": scripts.exec_scripts});
                terminal::print_json(&output.call(session, "open", params)?.value, true)
            }
            Self::Search { query, count, output } => {
                let params = json!({"query": query.join(" "), "count": count});
                terminal::print_json(&output.call(session, "search", params)?.value, true)
            }
        }
    }
}

impl Scripts {
    /// The parameters of `navigate`.
    pub fn navigation(self, url: &str) -> Value {
        json!({"url": url, "exec_scripts": self.exec_scripts, "auto_scripts": self.auto_scripts})
    }
}

impl Output {
    fn call(&self, session: &mut Session, tool: &str, params: Value) -> Outcome<Reply> {
        let reply = session.call(tool, params)?;
        if self.events {
            lines::log_events(&reply.events);
        } else if let Some(warning) = lines::warning(&reply.events) {
            terminal::note(&format!("Warning: {warning}"));
        }
        Ok(reply)
    }
}

impl Page {
    fn navigate(&self, session: &mut Session, include_ascii: bool) -> Outcome<Value> {
        let mut params = self.scripts.navigation(&self.url);
        params["include_ascii"] = include_ascii.into();
        params["headers"] = self.header.iter().cloned().collect();
        Ok(self.output.call(session, "navigate", params)?.value)
    }

    fn print_navigation(&self, session: &mut Session) -> Outcome {
        if self.output.json || !io::stdout().is_terminal() {
            return terminal::print_json(&self.navigate(session, false)?, true);
        }
        let navigation = self.navigate(session, true)?;
        let (url, outline) = (text(&navigation["url"]), text(&navigation["blockmap"]["ascii"]));
        terminal::print_text(&format!("{} {url}\n\n{outline}", navigation["status"]))?;
        if let Some(warning) = warning(&navigation) {
            terminal::note(&warning);
        }
        Ok(())
    }

    /// Text has no field for a verdict, so a page that is blocked or unfinished says so on standard error.
    fn print_text(&self, session: &mut Session, tool: &str, params: Value) -> Outcome {
        let navigation = self.navigate(session, false)?;
        let reply = self.output.call(session, tool, params)?;
        match self.output.json {
            true => terminal::print_json(&reply.value, false)?,
            false => terminal::print_text(text(&reply.value))?,
        }
        if let Some(warning) = warning(&navigation).or(reply.advice) {
            terminal::note(&warning);
        }
        Ok(())
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

fn warning(navigation: &Value) -> Option<String> {
    let escalation = &navigation["escalation"];
    Some(format!("Warning ({}): {}", escalation["reason"].as_str()?, text(&escalation["hint"])))
}

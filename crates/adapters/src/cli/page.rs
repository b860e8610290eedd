//! The one-shot commands: a session that loads one page, prints one result and ends.

use std::io::{self, IsTerminal};

use clap::{Args, Subcommand};
use serde::Serialize;
use serde_json::{Value, json};
use session::{Config, Reply, Session};

use super::local;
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
    /// Print a page's content with its title, author, dates and links, as JSON
    Document {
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
        /// What you are looking for; it chooses the content, and ranks routes and cards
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
    /// A URL, a file, or - for standard input
    url: String,
    /// Where the file came from, for its relative links
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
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
    /// Read only the passages that answer this
    #[arg(long)]
    query: Option<String>,
    /// The most characters to print; with --query, 2000 unless given
    #[arg(long, value_name = "N")]
    max_chars: Option<usize>,
    /// Read these pages of a PDF or these slides, as 3-5
    #[arg(long)]
    pages: Option<String>,
    /// Leave out the addresses of links
    #[arg(long)]
    #[serde(rename = "links", serialize_with = "negated")]
    no_links: bool,
    /// Leave out the addresses of images
    #[arg(long)]
    #[serde(rename = "images", serialize_with = "negated")]
    no_images: bool,
    /// Read one section, by its number in the outline, its heading or its #anchor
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

fn negated<S: serde::Serializer>(flag: &bool, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bool(!flag)
}

fn parse_header(header: &str) -> Result<(String, String), &'static str> {
    let (name, value) = header.split_once(':').ok_or("write it as 'Name: value'")?;
    Ok((name.trim().to_owned(), value.trim().to_owned()))
}

impl PageCommand {
    pub fn run(self, config: Config) -> Outcome {
        let max_bytes = config.max_body_bytes;
        // Never dropped: the process is about to end, which frees a large page faster than we can.
        let session = Box::leak(Box::new(Session::new(config)?));
        match self {
            Self::Navigate { page } => page.print_navigation(session, max_bytes),
            Self::Read { page, options } => page.print_text(session, max_bytes, "read", json!(options)),
            Self::Document { page, options } => {
                page.navigate(session, max_bytes, false)?;
                terminal::print_json(&page.output.call(session, "document", json!(options))?.value, true)
            }
            Self::Snapshot { page, options } => {
                page.print_text(session, max_bytes, "snapshot", json!(options))
            }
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
    fn navigate(&self, session: &mut Session, max_bytes: u64, include_ascii: bool) -> Outcome<Value> {
        let mut params = self.scripts.navigation(&self.url);
        match (local::read(&self.url, max_bytes)?, &self.base_url) {
            (Some(local), base) => {
                (params["url"], params["file"]) = (base.clone().unwrap_or(local.url).into(), local.file);
            }
            (None, Some(_)) => return Err("--base-url is for a file or standard input".into()),
            (None, None) => {}
        }
        params["include_ascii"] = include_ascii.into();
        params["headers"] = self.header.iter().cloned().collect();
        Ok(self.output.call(session, "navigate", params)?.value)
    }

    fn print_navigation(&self, session: &mut Session, max_bytes: u64) -> Outcome {
        if self.output.json || !io::stdout().is_terminal() {
            return terminal::print_json(&self.navigate(session, max_bytes, false)?, true);
        }
        let navigation = self.navigate(session, max_bytes, true)?;
        let (url, outline) = (text(&navigation["url"]), text(&navigation["blockmap"]["ascii"]));
        terminal::print_text(&format!("{} {url}\n\n{outline}", navigation["status"]))?;
        if let Some(warning) = warning(&navigation) {
            terminal::note(&warning);
        }
        Ok(())
    }

    /// Text has no field for a verdict, so a page that is blocked or unfinished says so on standard error.
    fn print_text(&self, session: &mut Session, max_bytes: u64, tool: &str, params: Value) -> Outcome {
        let navigation = self.navigate(session, max_bytes, false)?;
        let reply = self.output.call(session, tool, params)?;
        match self.output.json {
            true => terminal::print_json(&reply.value, false)?,
            false => terminal::print_text(text(&reply.value))?,
        }
        if let Some(advice) = reply.advice {
            let reason = navigation["escalation"]["reason"].as_str();
            terminal::note(
                &(reason.map(|reason| format!("Warning ({reason}): ")).unwrap_or_default() + &advice),
            );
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

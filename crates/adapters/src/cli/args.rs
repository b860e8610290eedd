//! The command line's grammar. Every option is also an `UNBROWSER_*` variable.

use std::env;

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Args, CommandFactory, Parser, Subcommand};
use session::{Config, Profile};

use super::page::PageCommand;
use crate::{batch, crawl, demo, lines, mcp, serve};

const EXAMPLES: &str = "\
Examples:
  unbrowser read https://example.com          The main content as Markdown
  unbrowser navigate https://example.com      What is on the page
  unbrowser --mcp --mcp-profile agent         An MCP server for an agent
  unbrowser                                   JSON-RPC, a request per line

`unbrowser help` lists the tools, and `unbrowser help TOOL` explains one.";

/// A stateful, non-visual web runtime for AI agents
#[derive(Parser)]
#[command(name = "unbrowser", version, disable_help_subcommand = true, after_help = EXAMPLES)]
pub struct Cli {
    /// Speak MCP on standard input and output, in place of JSON-RPC
    #[arg(long)]
    pub mcp: bool,
    #[command(flatten)]
    pub mcp_options: McpOptions,
    /// The most sessions open at once over MCP
    #[arg(long, default_value_t = 32, value_name = "N")]
    pub max_sessions: usize,
    #[command(flatten)]
    pub settings: Settings,
}

#[derive(Args, Clone, Copy)]
pub struct McpOptions {
    /// The tools that MCP lists: agent, full, core, minimal or smart
    #[arg(long, default_value = "full", value_name = "PROFILE")]
    pub mcp_profile: Profile,
    /// The size of an MCP reply, unless the call gives `max_tokens`
    #[arg(long, default_value_t = mcp::DEFAULT_MAX_TOKENS, value_name = "N")]
    pub max_tokens: usize,
}

/// Accepted before or after any command.
#[derive(Args)]
pub struct Settings {
    /// The longest request line, or request body for `serve`, or message for `cdp`
    #[arg(long, default_value_t = lines::DEFAULT_MAX_REQUEST_BYTES, value_name = "N", help_heading = "Limits")]
    pub max_request_bytes: usize,
    #[command(flatten)]
    pub config: Config,
}

#[derive(Subcommand)]
pub enum Command {
    #[command(flatten)]
    Page(PageCommand),
    /// Fetch a list of URLs into JSON Lines
    Batch(batch::Command),
    /// Follow a site's links from one URL, into JSON Lines
    Crawl(crawl::Command),
    /// Keep a page and its cookies between shell commands
    #[cfg(unix)]
    Session {
        #[command(subcommand)]
        command: Option<crate::shell::SessionCommand>,
    },
    /// Call a tool in a running session
    #[cfg(unix)]
    Exec(crate::shell::Exec),
    /// Serve MCP over Streamable HTTP
    Serve(serve::Options),
    /// Serve the Chrome DevTools Protocol, for Playwright and Puppeteer
    Cdp(crate::devtools::Options),
    /// Serve a page that shows what an agent sees
    Demo(demo::Options),
    /// List the tools, or explain a tool, a group of tools or a command
    Help { topic: Option<String> },
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// The process behind a shell session
    #[cfg(unix)]
    #[command(name = crate::shell::DAEMON_COMMAND, hide = true)]
    Daemon { socket: std::path::PathBuf },
}

/// Options of unbrowser 0.0.21 that scripts still pass, and that mean nothing here.
const IGNORED_OPTIONS: [&str; 3] = ["profile", "policy", "shims"];

/// Building the whole grammar takes longer than reading a small page, so it is first tried with only the commands
/// that were typed. Help and errors come from the whole.
pub fn parse() -> Result<ArgMatches, clap::Error> {
    let words = env::args_os().skip(1).filter_map(|word| word.into_string().ok());
    let typed: Vec<_> = words.filter(|word| Command::has_subcommand(word)).collect();
    let known = if typed.is_empty() { Vec::new() } else { commands() };
    let named = known.into_iter().filter(|command| typed.iter().any(|word| word == command.get_name()));
    grammar_of(named).try_get_matches().or_else(|_| grammar().try_get_matches())
}

pub fn grammar() -> clap::Command {
    grammar_of(commands())
}

fn commands() -> Vec<clap::Command> {
    let mut all = Command::augment_subcommands(clap::Command::new("commands"));
    all.get_subcommands_mut().map(std::mem::take).collect()
}

fn grammar_of(commands: impl IntoIterator<Item = clap::Command>) -> clap::Command {
    let settings = setting_ids();
    let command =
        Cli::command().subcommands(commands).mut_args(|arg| match settings.contains(arg.get_id()) {
            true => arg.global(true).hide_short_help(true),
            false => arg,
        });
    let ignored = IGNORED_OPTIONS.map(|name| Arg::new(name).long(name).global(true).hide(true));
    with_variables(command).args(ignored).args_override_self(true)
}

pub fn setting_ids() -> Vec<clap::Id> {
    let settings = Settings::augment_args(clap::Command::new("settings"));
    settings.get_arguments().map(|arg| arg.get_id().clone()).collect()
}

fn with_variables(command: clap::Command) -> clap::Command {
    command.mut_args(with_variable).mut_subcommands(with_variables)
}

fn with_variable(mut arg: Arg) -> Arg {
    let Some(long) = arg.get_long() else { return arg };
    let variable = match arg.get_env() {
        Some(declared) => declared.to_owned(),
        None => format!("UNBROWSER_{}", long.replace('-', "_").to_uppercase()).into(),
    };
    if matches!(arg.get_action(), ArgAction::SetTrue) {
        arg = arg.value_parser(BoolishValueParser::new());
    }
    // MCP hosts and container files pass an optional setting as an empty variable.
    match env::var_os(&variable).is_some_and(|value| value.is_empty()) {
        true => arg.env(None),
        false => arg.env(variable).hide_env_values(true),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_grammar_is_consistent() {
        super::grammar().debug_assert();
    }
}

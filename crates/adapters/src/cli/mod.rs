//! The command line: parses the arguments and starts the adapter that they name.

mod args;
mod help;
mod local;
mod page;

use clap::FromArgMatches;

pub use self::args::McpOptions;
use self::args::{Cli, Command, Settings};
pub use self::page::{ReadOptions, Scripts};
use crate::{Outcome, demo, mcp, rpc, serve, terminal};

pub fn run() -> Outcome {
    let matches = match args::parse() {
        Ok(matches) => matches,
        Err(error) if error.use_stderr() => return Err(usage_error(&error).into()),
        Err(help_or_version) => help_or_version.exit(),
    };
    let cli = Cli::from_arg_matches(&matches)?;
    let command = matches.subcommand().map(|_| Command::from_arg_matches(&matches)).transpose()?;
    let Settings { config, max_request_bytes } = cli.settings;
    // The servers catch signals themselves, to let their calls finish.
    #[cfg(unix)]
    if !matches!(command, Some(Command::Serve(_) | Command::Demo(_) | Command::Cdp(_))) {
        crate::init::end_on_signals()?;
    }
    let Some(command) = command else {
        return match cli.mcp {
            true => mcp::run_on_stdio(config, cli.mcp_options, cli.max_sessions, max_request_bytes),
            false => {
                help::greet_a_person();
                rpc::run_on_stdio(config, max_request_bytes)
            }
        };
    };
    for id in
        ["mcp", "mcp_profile", "max_tokens", "max_sessions"].into_iter().filter(|id| was_typed(&matches, id))
    {
        terminal::note(&format!("Warning: --{} does nothing before a command.", id.replace('_', "-")));
    }
    match command {
        Command::Page(command) => command.run(config),
        Command::Batch(command) => command.run(config),
        Command::Crawl(command) => command.run(config),
        Command::Serve(options) => serve::run(options, config, max_request_bytes),
        Command::Cdp(options) => crate::devtools::run(options, config, max_request_bytes),
        Command::Demo(options) => demo::run(options, config),
        Command::Help { topic } => help::print(topic.as_deref()),
        Command::Completions { shell } => print_completions(shell),
        #[cfg(unix)]
        Command::Session { command: None } => help::print_usage("session"),
        #[cfg(unix)]
        Command::Session { command: Some(command) } => {
            if !matches!(command, crate::shell::SessionCommand::Start { .. }) {
                refuse_settings(&matches)?;
            }
            command.run(&config, max_request_bytes)
        }
        #[cfg(unix)]
        Command::Exec(exec) => refuse_settings(&matches).and_then(|()| exec.run()),
        #[cfg(unix)]
        Command::Daemon { socket } => crate::shell::run_daemon(&socket, max_request_bytes),
    }
}

/// clap's message, in the words that the tools use for the same mistake.
fn usage_error(error: &clap::Error) -> String {
    use clap::error::ContextKind::{SuggestedArg, SuggestedSubcommand, SuggestedValue};

    let message = error.render().to_string();
    let message = message.trim_start_matches("error: ");
    let suggestion =
        [SuggestedSubcommand, SuggestedArg, SuggestedValue].iter().find_map(|&kind| error.get(kind));
    let first_line = message.lines().next().unwrap_or_default();
    match (suggestion, help::tool_mistaken_for_command(error)) {
        (_, Some(hint)) => format!("{first_line}; {hint}"),
        (Some(similar), _) => {
            format!("{first_line}; did you mean {}?", similar.to_string().replace(", ", " or "))
        }
        (None, None) => message.to_owned(),
    }
}

/// A running session keeps the settings that it started with, so a later flag would silently do nothing.
#[cfg(unix)]
fn refuse_settings(matches: &clap::ArgMatches) -> Outcome {
    match args::setting_ids().iter().find(|id| was_typed(matches, id.as_str())) {
        Some(id) => Err(format!("give --{} to `session start`", id.as_str().replace('_', "-")).into()),
        None => Ok(()),
    }
}

fn was_typed(matches: &clap::ArgMatches, id: &str) -> bool {
    matches.value_source(id) == Some(clap::parser::ValueSource::CommandLine)
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut args::grammar(), "unbrowser", &mut script);
    terminal::print_text(&String::from_utf8(script)?)
}

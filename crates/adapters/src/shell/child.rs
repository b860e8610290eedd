//! Starting this executable again with the same settings, for a shell session.

use std::env;
use std::process::Command;

use session::Config;

use crate::Outcome;

/// Settings can hold keys and proxy passwords, so they stay off the command line, which others can read.
const CONFIG_VARIABLE: &str = "UNBROWSER_CHILD_CONFIG";

pub fn command(subcommand: &str, config: &Config) -> Outcome<Command> {
    let mut command = Command::new(env::current_exe()?);
    // `config` already holds what the variables said.
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("UNBROWSER_")) {
        command.env_remove(name);
    }
    command.arg(subcommand).env(CONFIG_VARIABLE, serde_json::to_string(config)?);
    Ok(command)
}

/// The settings that the parent passed to [`command`].
pub fn inherited_config() -> Outcome<Config> {
    let json = env::var(CONFIG_VARIABLE).map_err(|_| "this command is only started by unbrowser itself")?;
    Ok(serde_json::from_str(&json)?)
}

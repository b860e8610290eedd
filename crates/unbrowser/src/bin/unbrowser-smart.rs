//! Runs the `unbrowser` installed beside this file as an MCP server with the `smart` profile.

use std::process::{Command, ExitCode};
use std::{env, io};

fn main() -> ExitCode {
    launch().unwrap_or_else(|error| {
        eprintln!("Error: cannot run the unbrowser executable beside unbrowser-smart: {error}");
        ExitCode::FAILURE
    })
}

fn launch() -> io::Result<ExitCode> {
    let sibling = env::current_exe()?.with_file_name(format!("unbrowser{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(sibling);
    command.args(["--mcp", "--mcp-profile", "smart"]).args(env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command));
    #[cfg(not(unix))]
    return Ok(if command.status()?.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE });
}

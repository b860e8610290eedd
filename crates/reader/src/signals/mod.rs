//! Verdicts on a page that is not what was asked for: a wall, or a shell that scripts have yet to fill.

mod challenge;
mod gate;
mod shell;
mod substance;
mod vendors;

pub use self::challenge::{Challenge, Served, challenge};
pub use self::shell::{BrowserRoute, Load, RouteReason, Scripts, Shell, ShellFlags, shell};

#[cfg(test)]
mod tests;

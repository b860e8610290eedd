//! Output that may reach a terminal. Page text must not be able to move the cursor or set the title.

use std::fmt::Write as _;
use std::io::{self, ErrorKind, Write};

use serde::Serialize;

use crate::Outcome;

/// Control characters, and the two overrides that make text read backwards.
fn is_hazard(c: char) -> bool {
    (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{202d}' | '\u{202e}')
}

fn safe_text(text: &str) -> String {
    text.replace("\r\n", "\n").replace(is_hazard, "\u{fffd}")
}

/// JSON with every hazard escaped, so that it still parses to the same value.
pub fn safe_json(value: &impl Serialize, pretty: bool) -> serde_json::Result<String> {
    let json = if pretty { serde_json::to_string_pretty(value) } else { serde_json::to_string(value) }?;
    let mut safe = String::with_capacity(json.len() + 1);
    for c in json.chars() {
        if is_hazard(c) {
            let _ = write!(safe, "\\u{:04x}", c as u32);
        } else {
            safe.push(c);
        }
    }
    Ok(safe)
}

pub fn print_text(text: &str) -> Outcome {
    print(safe_text(text.trim_end()))
}

pub fn print_json(value: &impl Serialize, pretty: bool) -> Outcome {
    print(safe_json(value, pretty)?)
}

/// A message for the user, on standard error.
pub fn note(text: &str) {
    let _ = writeln!(io::stderr(), "{}", safe_text(text.trim_end()));
}

fn print(mut line: String) -> Outcome {
    line.push('\n');
    match io::stdout().write_all(line.as_bytes()) {
        // A reader such as `head` has seen enough.
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => Ok(written.map_err(|error| format!("cannot write to standard output: {error}"))?),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}]0;title\u{7}\u{9b}2J\u{202e}\rb\r\n\tc";

    #[test]
    fn text_loses_only_its_hazards() {
        assert_eq!(safe_text(HOSTILE), "a\u{fffd}]0;title\u{fffd}\u{fffd}2J\u{fffd}\u{fffd}b\n\tc");
    }

    #[test]
    fn json_keeps_its_value() {
        let json = safe_json(&HOSTILE, true).unwrap();
        assert!(!json.contains(is_hazard));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), HOSTILE);
    }
}

//! One JSON message per line: the framing of JSON-RPC, MCP and shell sessions.

use std::io::{self, BufRead, Read, Write};

use serde::Serialize;
use serde_json::Value;

pub const DEFAULT_MAX_REQUEST_BYTES: usize = 16 << 20;

/// Reads messages without ever holding more than `max_bytes` of one.
pub struct Messages<R> {
    input: R,
    max_bytes: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum BadLine {
    #[error("the request is over {0} bytes; raise --max-request-bytes (UNBROWSER_MAX_REQUEST_BYTES)")]
    TooLong(usize),
    #[error("the request is not one line of UTF-8 JSON: {0}")]
    NotJson(#[from] serde_json::Error),
}

impl<R: BufRead> Messages<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        Self { input, max_bytes }
    }
}

/// Ends at the end of the input, or when the other side has gone.
impl<R: BufRead> Iterator for Messages<R> {
    type Item = Result<Value, BadLine>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let mut line = Vec::new();
            let limit = (self.max_bytes as u64).saturating_add(1);
            if self.input.by_ref().take(limit).read_until(b'\n', &mut line).ok()? == 0 {
                return None;
            }
            if line.len() > self.max_bytes && !line.ends_with(b"\n") {
                self.input.skip_until(b'\n').ok()?;
                return Some(Err(BadLine::TooLong(self.max_bytes)));
            }
            // PowerShell and .NET start a pipe with a byte order mark.
            let json = line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&line).trim_ascii();
            if !json.is_empty() {
                return Some(serde_json::from_slice(json).map_err(BadLine::from));
            }
        }
    }
}

/// Writes the message and its line end in one piece.
pub fn write(mut output: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    output.write_all(&line)?;
    output.flush()
}

/// Writes events to standard error, which nobody is obliged to keep open.
pub fn log_events(events: &[impl Serialize]) {
    for event in events {
        let _ = write(io::stderr().lock(), event);
    }
}

/// The message of a call's `warning` event, for the ways in whose user does not see the log.
pub fn warning(events: &[session::Event]) -> Option<String> {
    let warnings = events.iter().filter(|event| event.event == "warning");
    let messages: Vec<_> = warnings.filter_map(|event| event.data["message"].as_str()).collect();
    (!messages.is_empty()).then(|| messages.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_overlong_line_is_skipped_whole() {
        let input = format!("\u{feff}1\r\n\n\"{}\"\n12345678\n2", "x".repeat(100));
        let read: Vec<_> = Messages::new(input.as_bytes(), 8).map(|message| message.ok()).collect();
        assert_eq!(read, [Some(1.into()), None, Some(12_345_678.into()), Some(2.into())]);
    }
}

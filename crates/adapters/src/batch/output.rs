//! The rows, which are also the record of what is done: a later run resumes from them.

use std::collections::HashMap;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, IsTerminal, Write};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::Format;
use crate::{Outcome, terminal};

/// How every row begins, because `url` is the first field.
const ROW_START: &[u8] = br#"{"url":""#;

#[derive(Serialize)]
pub struct Row {
    pub url: String,
    pub line: u64,
    pub format: Format,
    pub error: Option<Failure>,
    #[serde(flatten)]
    pub page: Option<Page>,
}

#[derive(Serialize)]
pub struct Failure {
    kind: String,
    message: String,
}

impl Failure {
    pub fn new(kind: &str, message: String) -> Self {
        Self { kind: kind.to_owned(), message }
    }
}

impl From<session::Error> for Failure {
    fn from(error: session::Error) -> Self {
        Self::new(error.kind().as_str(), error.to_string())
    }
}

#[derive(Serialize)]
pub struct Page {
    pub final_url: Value,
    pub status: Value,
    pub title: Value,
    pub escalation: Value,
    pub content: Value,
}

/// How many rows an earlier run wrote for each URL. A list may name one twice.
#[derive(Default)]
pub struct Finished(HashMap<String, u32>);

impl Finished {
    /// Uses up one of the URL's rows, if it has one.
    pub fn claim(&mut self, url: &str) -> bool {
        self.0.get_mut(url).filter(|rows| **rows > 0).map(|rows| *rows -= 1).is_some()
    }
}

pub struct Output {
    name: String,
    is_terminal: bool,
    sink: Mutex<Sink>,
}

struct Sink {
    /// Gone after a failed write, so that no row follows half of another.
    writer: Option<Box<dyn Write + Send>>,
    written: u64,
    failed: u64,
}

impl Output {
    pub fn open(path: Option<&Path>, format: Format) -> Outcome<(Self, Finished)> {
        let Some(path) = path else {
            let output = Self::new("standard output".into(), io::stdout().is_terminal(), io::stdout());
            return Ok((output, Finished::default()));
        };
        let name = path.display().to_string();
        let file = File::options().read(true).append(true).create(true).open(path);
        let file = file.map_err(|error| format!("cannot open {name}: {error}"))?;
        let finished = match path.is_file() {
            true => resume(path, &file, format).map_err(|cause| format!("cannot add to {name}: {cause}"))?,
            false => Finished::default(),
        };
        Ok((Self::new(name, false, file), finished))
    }

    fn new(name: String, is_terminal: bool, writer: impl Write + Send + 'static) -> Self {
        Self {
            name,
            is_terminal,
            sink: Mutex::new(Sink { writer: Some(Box::new(writer)), written: 0, failed: 0 }),
        }
    }

    pub fn is_terminal(&self) -> bool {
        self.is_terminal
    }

    pub fn write(&self, row: &Row) -> Outcome {
        let line = terminal::safe_json(row, false)? + "\n";
        let mut sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        // The worker whose write failed reports why.
        let Some(mut writer) = sink.writer.take() else { return Ok(()) };
        writer
            .write_all(line.as_bytes())
            .map_err(|error| format!("cannot write to {}: {error}", self.name))?;
        sink.writer = Some(writer);
        sink.written += 1;
        sink.failed += u64::from(row.error.is_some());
        Ok(())
    }

    /// Rows written, and how many of them are errors.
    pub fn counts(&self) -> (u64, u64) {
        let sink = self.sink.lock().unwrap_or_else(PoisonError::into_inner);
        (sink.written, sink.failed)
    }
}

/// Reads the rows that the file has, and removes the half of one that a kill may have left.
fn resume(path: &Path, mut file: &File, format: Format) -> Outcome<Finished> {
    #[derive(Deserialize)]
    struct EarlierRow {
        url: String,
        format: Format,
    }

    if let Err(TryLockError::WouldBlock) = file.try_lock() {
        return Err("another batch is writing to it".into());
    }
    let (mut finished, mut reader, mut line) = (Finished::default(), BufReader::new(file), Vec::new());
    let mut kept_bytes = 0;
    for number in 1.. {
        line.clear();
        if reader.read_until(b'\n', &mut line)? == 0 {
            break;
        }
        let is_last = !line.ends_with(b"\n");
        match serde_json::from_slice::<EarlierRow>(&line) {
            Ok(row) if row.format == format => *finished.0.entry(row.url).or_default() += 1,
            Ok(_) => {
                return Err(format!("line {number} has another --format; choose another --output").into());
            }
            Err(_) if line.trim_ascii().is_empty() => {}
            Err(_) if is_last && line.iter().zip(ROW_START).all(|(a, b)| a == b) => {
                // Windows does not let a handle that appends shorten the file.
                File::options().write(true).open(path)?.set_len(kept_bytes)?;
                break;
            }
            Err(_) => {
                return Err(format!("line {number} is not a row of a batch; choose another --output").into());
            }
        }
        if is_last {
            file.write_all(b"\n")?;
            break;
        }
        kept_bytes += line.len() as u64;
    }
    Ok(finished)
}

//! A line of the output.

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::options::Shape;
use super::{Format, Job, Place};

/// How every row begins, because `url` is the first field.
const ROW_START: &[u8] = br#"{"url":""#;

#[derive(Serialize, Deserialize)]
pub struct Row {
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    depth: Option<u32>,
    /// Null for a crawl's start, and absent from a batch.
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<Option<String>>,
    format: Format,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    read: Map<String, Value>,
    pub error: Option<Failure>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unchanged: Option<bool>,
    /// `final_url`, `status`, `content` and so on. Empty when nothing was received.
    #[serde(flatten)]
    pub page: Map<String, Value>,
    /// The links that a crawl first met here, which are its frontier when it resumes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub found: Vec<String>,
    /// The page came from a private address, so its links may lead to one.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub private: bool,
}

impl Row {
    pub fn new(job: &Job, shape: &Shape) -> Self {
        let (line, depth, from) = match &job.place {
            Place::Line(line) => (Some(*line), None, None),
            Place::Link { depth, from } => (None, Some(*depth), Some(from.as_deref().map(str::to_owned))),
        };
        let Shape { format, read } = shape.clone();
        let (url, page, found) = (job.url.clone(), Map::new(), Vec::new());
        Self {
            url,
            line,
            depth,
            from,
            format,
            read,
            error: None,
            unchanged: None,
            page,
            found,
            private: false,
        }
    }

    pub fn text(&self, field: &str) -> Option<&str> {
        self.page.get(field)?.as_str()
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Failure {
    pub kind: String,
    pub message: String,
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

/// As much of a row as a later run needs to know of every one.
#[derive(Deserialize)]
pub struct EarlierRow {
    pub url: String,
    pub final_url: Option<String>,
    pub depth: Option<u32>,
    pub from: Option<String>,
    #[serde(default)]
    pub found: Vec<String>,
    #[serde(default)]
    pub private: bool,
    format: Format,
    #[serde(default)]
    read: Map<String, Value>,
    error: Option<IgnoredAny>,
}

impl EarlierRow {
    /// The error goes on a sentence that starts with the line's number.
    pub fn parse(line: &[u8], shape: &Shape) -> Result<Self, &'static str> {
        match serde_json::from_slice::<Self>(line) {
            Ok(row) if row.format != shape.format => Err("has another --format"),
            Ok(row) if row.read != shape.read => Err("was read with other options"),
            Ok(row) => Ok(row),
            Err(_) => Err("is not a row of a batch or a crawl"),
        }
    }

    pub fn failed(&self) -> bool {
        self.error.is_some()
    }
}

/// Whether this is the beginning of a row, as a kill leaves it at the end of a file.
pub fn is_cut_short(line: &[u8]) -> bool {
    !line.ends_with(b"\n")
        && line.iter().zip(ROW_START).all(|(a, b)| a == b)
        && serde_json::from_slice::<IgnoredAny>(line).is_err()
}

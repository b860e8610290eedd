//! Which responses are data, and how much each promises.

use serde::{Serialize, Serializer};
use url::Url;

use crate::shared::strings::{mentions, rounded};

const PREVIEW_BYTES: usize = 256 << 10;
/// More than the preview is kept, since cut JSON cannot be searched for objects.
const KEPT_BYTES: usize = 4 << 20;
/// Some servers put this before JSON, so that it cannot be loaded as a script.
const SCRIPT_GUARD: &str = ")]}'";
/// Addresses whose replies are about the visit, not the content.
const PLUMBING: &[&str] = &[
    "analytics",
    "beacon",
    "collect",
    "consent",
    "i18n",
    "locale",
    "manifest",
    "metrics",
    "telemetry",
    "tracking",
];

/// A request that a script made, and its response.
#[derive(Clone, Copy)]
pub struct Exchange<'a> {
    pub url: &'a Url,
    pub method: &'a str,
    pub status: u16,
    pub content_type: &'a str,
    pub body: &'a [u8],
    pub captured_at_ms: u64,
}

#[derive(Clone, Debug, Serialize)]
pub struct Capture {
    #[serde(flatten)]
    pub summary: CaptureSummary,
    pub method: String,
    pub captured_at_ms: u64,
    #[serde(rename = "body_preview", serialize_with = "preview")]
    pub body: String,
}

#[derive(Clone, Debug, Serialize)]
pub struct CaptureSummary {
    pub capture_id: u64,
    pub navigation_id: String,
    pub url: Url,
    pub status: u16,
    pub content_type: String,
    pub kind: CaptureKind,
    pub body_bytes: usize,
    pub body_truncated: bool,
    pub score: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CaptureKind {
    Json,
    GraphQl,
    Ndjson,
    JsonLd,
    NextRouteData,
    NuxtRouteData,
    /// It looks like JSON, though it is not served as such.
    JsonLikely,
}

impl Capture {
    /// None for a response that is not data.
    pub fn new(capture_id: u64, navigation_id: &str, exchange: Exchange) -> Option<Capture> {
        let Exchange { url, status, body, .. } = exchange;
        let kind = kind_of(exchange)?;
        let summary = CaptureSummary {
            capture_id,
            navigation_id: navigation_id.to_owned(),
            url: url.clone(),
            status,
            content_type: exchange.content_type.to_owned(),
            kind,
            body_bytes: body.len(),
            body_truncated: body.len() > PREVIEW_BYTES,
            score: score(exchange),
        };
        let body = String::from_utf8_lossy(&body[..body.len().min(KEPT_BYTES)]).into_owned();
        Some(Capture {
            summary,
            method: exchange.method.to_owned(),
            captured_at_ms: exchange.captured_at_ms,
            body,
        })
    }

    /// The JSON text, or why there is none.
    pub(super) fn json(&self) -> Result<&str, String> {
        if self.summary.body_bytes > KEPT_BYTES {
            return Err(format!("the body is over {KEPT_BYTES} bytes; navigate to its URL to read it"));
        }
        Ok(unguarded(&self.body))
    }
}

fn preview<S: Serializer>(body: &str, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&body[..body.floor_char_boundary(PREVIEW_BYTES)])
}

fn unguarded(body: &str) -> &str {
    let body = body.trim_start_matches('\u{feff}');
    body.strip_prefix(SCRIPT_GUARD).map_or(body, |rest| rest.trim_start_matches(',')).trim_start()
}

fn kind_of(Exchange { url, content_type, body, .. }: Exchange) -> Option<CaptureKind> {
    let is = |parts: &[&str]| mentions(content_type, parts);
    let start = String::from_utf8_lossy(&body[..body.len().min(64)]);
    let looks_like_json = unguarded(&start).starts_with(['{', '[']);
    Some(match url.path() {
        _ if body.is_empty() => return None,
        _ if is(&["text/x-component"]) => CaptureKind::NextRouteData,
        _ if !is(&["json"]) => looks_like_json.then_some(CaptureKind::JsonLikely)?,
        _ if is(&["ndjson", "jsonl"]) => CaptureKind::Ndjson,
        _ if is(&["ld+json"]) => CaptureKind::JsonLd,
        path if is(&["graphql"]) || mentions(path, &["graphql"]) => CaptureKind::GraphQl,
        path if path.contains("/_next/data/") => CaptureKind::NextRouteData,
        path if path.ends_with("/_payload.json") => CaptureKind::NuxtRouteData,
        _ => CaptureKind::Json,
    })
}

/// Larger, successful replies score higher, up to a megabyte.
fn score(Exchange { url, status, body, .. }: Exchange) -> f64 {
    let size = ((body.len() as f64).log10() / 6.0).clamp(0.0, 1.0);
    let is_content = matches!(status, 101 | 200..300) && !mentions(url.path(), PLUMBING);
    rounded((0.4 + 0.6 * size) * if is_content { 1.0 } else { 0.3 })
}

//! The data responses that a page's scripts fetched, and the objects in them.

mod capture;
mod objects;

use serde::Serialize;

pub use self::capture::{Capture, CaptureKind, CaptureSummary, Exchange};
pub(crate) use self::objects::objects_in;
use crate::model::{Object, best_objects};
use crate::shared::goal::Goal;

const TOP_CAPTURES: usize = 5;

/// What a navigation's result says about its captures.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Overview {
    pub count: usize,
    pub total_bytes: usize,
    pub has_more: bool,
    pub top: Vec<CaptureSummary>,
}

pub fn overview(captures: &[&Capture]) -> Overview {
    Overview {
        count: captures.len(),
        total_bytes: captures.iter().map(|capture| capture.summary.body_bytes).sum(),
        has_more: captures.len() > TOP_CAPTURES,
        top: ranked(captures, TOP_CAPTURES).into_iter().map(|capture| capture.summary.clone()).collect(),
    }
}

/// The captures most likely to hold the page's content, best first.
pub fn ranked<'a>(captures: &[&'a Capture], limit: usize) -> Vec<&'a Capture> {
    let mut ranked = captures.to_vec();
    ranked.sort_by(|a, b| b.summary.score.total_cmp(&a.summary.score));
    ranked.truncate(limit);
    ranked
}

/// The result of `network_extract`, but for the parameters that it echoes.
#[derive(Debug, Serialize)]
pub struct NetworkExtract {
    pub capture_count: usize,
    pub object_count: usize,
    pub objects: Vec<Object>,
    pub errors: Vec<CaptureError>,
}

#[derive(Debug, Serialize)]
pub struct CaptureError {
    pub capture_id: u64,
    pub url: String,
    pub error: String,
}

/// The records in the captures, those that match `query` first. Empty `types` means every kind.
pub fn network_extract(
    captures: &[&Capture],
    query: Option<&str>,
    types: &[String],
    limit: usize,
) -> NetworkExtract {
    let (objects, errors) = objects_in(captures, &Goal::new(query));
    let objects = best_objects(objects, types, limit);
    NetworkExtract { capture_count: captures.len(), object_count: objects.len(), objects, errors }
}

#[cfg(test)]
pub(crate) mod tests;

//! The regions of a page.

use dom::{Dom, NodeId, Ref};
use rustc_hash::FxHashMap;
use serde::Serialize;

use super::Counts;
use super::census::Region;
use crate::shared::element::filled_attr;
use crate::shared::strings::head;
use crate::{Page, Presence};

const MAX_BLOCKS: usize = 100;
/// Of blocks that differ only in their numbers, this many are listed.
const KEPT_OF_A_KIND: usize = 3;
/// Without landmarks, a child of the body is listed if it holds this much text, or anything counted.
const MIN_PLAIN_TEXT: usize = 200;
const IDENT_CLASSES: usize = 2;
const IDENT_PART_CHARS: usize = 40;

#[derive(Clone, Debug, Serialize)]
pub struct Block {
    pub role: String,
    pub r#ref: Ref,
    pub ident: String,
    pub counts: Counts,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeat: Option<usize>,
}

pub(super) fn blocks(page: &Page, regions: &[Region]) -> Vec<Block> {
    let dom = page.dom;
    let readable = || regions.iter().filter(|region| page.presence(region.node) != Presence::Concealed);
    let has_landmarks = readable().any(|region| region.landmark.is_some());
    let is_listed = |region: &&Region| match region.landmark {
        Some(_) if region.text_chars > 0 || region.landmark == Some("main") => true,
        Some(_) => region.counts != Counts::default(),
        None => !has_landmarks && (region.text_chars >= MIN_PLAIN_TEXT || region.counts != Counts::default()),
    };
    let mut totals = FxHashMap::<String, usize>::default();
    let mut kept = Vec::new();
    for region in readable().filter(is_listed) {
        let ident = ident(dom, region.node);
        let kind = ident.replace(|c: char| c.is_ascii_digit(), "");
        let total = totals.entry(kind.clone()).or_default();
        *total += 1;
        if *total <= KEPT_OF_A_KIND && kept.len() < MAX_BLOCKS {
            kept.push((region, ident, kind));
        }
    }
    let block = |(region, ident, kind): (&Region, String, String)| Block {
        role: region.landmark.unwrap_or(dom.local_name(region.node)).to_owned(),
        r#ref: dom.reference(region.node),
        ident,
        counts: region.counts,
        repeat: Some(totals[&kind]).filter(|&total| total > KEPT_OF_A_KIND),
    };
    kept.into_iter().map(block).collect()
}

/// Like `main#id.class`. Names that a selector would need to escape are left out, so it works as one.
fn ident(dom: &Dom, node: NodeId) -> String {
    let is_plain = |name: &&str| {
        name.len() <= IDENT_PART_CHARS
            && !name.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
            && name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_')
    };
    let mut ident = head(dom.local_name(node), IDENT_PART_CHARS).to_owned();
    if let Some(id) = filled_attr(dom, node, "id").filter(is_plain) {
        ident.extend(["#", id]);
    }
    let classes = dom.attr(node, "class").unwrap_or_default().split_ascii_whitespace();
    ident.extend(classes.filter(is_plain).take(IDENT_CLASSES).flat_map(|class| [".", class]));
    ident
}

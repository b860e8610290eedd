//! React's streamed server rendering, finished without running its scripts.
//!
//! The server sends a placeholder first (`<template id="B:0">` and a fallback, or `<template id="P:1">`),
//! later the real markup in a hidden segment (`id="S:0"`), and last a script that swaps the two.

use dom::{Dom, NodeData, NodeId};
use rustc_hash::FxHashMap;

/// No real placeholder is this deep; the bound keeps a chain of segments from costing quadratic time.
const MAX_PLACEHOLDER_DEPTH: usize = 512;

/// Moves each streamed segment into its place. For documents whose scripts will not run.
pub fn splice_streamed(dom: &mut Dom, document: NodeId) {
    for (placeholder, segment) in pairs(dom, document) {
        let is_sound = dom
            .ancestors(placeholder)
            .enumerate()
            .all(|(depth, ancestor)| ancestor != segment && depth < MAX_PLACEHOLDER_DEPTH);
        let Some(parent) = dom.parent(placeholder).filter(|_| is_sound && placeholder != segment) else {
            continue;
        };
        if dom.previous_sibling(placeholder).and_then(|before| comment(dom, before)) == Some("$?") {
            remove_fallback(dom, placeholder);
        }
        while let Some(child) = dom.first_child(segment) {
            dom.insert_before(parent, child, Some(placeholder));
        }
        dom.remove(placeholder);
        dom.remove(segment);
    }
}

/// Each placeholder with its segment.
fn pairs(dom: &Dom, document: NodeId) -> Vec<(NodeId, NodeId)> {
    let is_placeholder = |node| dom.attr(node, "id").and_then(kind).is_some();
    let placeholders: Vec<NodeId> =
        dom.metadata_tagged(document, "template").filter(|&node| is_placeholder(node)).collect();
    if placeholders.is_empty() {
        return Vec::new();
    }
    let mut segments = FxHashMap::default();
    let mut instructions = FxHashMap::default();
    for node in dom.descendants(document) {
        if let Some(id) = dom.attr(node, "id").filter(|id| kind(id) == Some('S')) {
            segments.entry(id).or_insert(node);
        } else if dom.tag(node) == "script" {
            instructions.extend(dom.children(node).filter_map(|child| dom.text(child)).flat_map(swaps));
        }
    }
    let pair = |placeholder| {
        let id = dom.attr(placeholder, "id")?;
        // Saved pages may have lost their scripts. Current React numbers both halves alike.
        let segment = if instructions.is_empty() {
            let (prefix, number) = id.rsplit_once(':')?;
            segments.remove(format!("{}S:{number}", prefix.strip_suffix(['B', 'P'])?).as_str())
        } else {
            segments.remove(instructions.get(id)?)
        };
        Some((placeholder, segment?))
    };
    placeholders.into_iter().filter_map(pair).collect()
}

/// The letter in an id such as `B:1f`, which may follow a prefix of the application's.
fn kind(id: &str) -> Option<char> {
    id.rsplit_once(':')?.0.chars().next_back().filter(|letter| matches!(letter, 'B' | 'P' | 'S'))
}

/// The (placeholder, segment) ids in a script's `$RC("B:0","S:0")`, `$RR(…)` and `$RS("S:1","P:1")` calls.
fn swaps(script: &str) -> impl Iterator<Item = (&str, &str)> {
    script.split("$R").skip(1).filter_map(|call| {
        let (name, arguments) = call.split_once("(\"")?;
        let (first, rest) = arguments.split_once("\",\"")?;
        let (second, _) = rest.split_once('"')?;
        match name {
            "C" | "R" => Some((first, second)),
            "S" => Some((second, first)),
            _ => None,
        }
    })
}

/// Removes what follows the placeholder, up to the comment that closes its boundary.
fn remove_fallback(dom: &mut Dom, placeholder: NodeId) {
    let mut nested = 0_usize;
    while let Some(node) = dom.next_sibling(placeholder) {
        match comment(dom, node) {
            Some("/$") if nested == 0 => break,
            Some("/$") => nested -= 1,
            Some(mark) if mark.starts_with('$') => nested += 1,
            _ => {}
        }
        dom.remove(node);
    }
}

fn comment(dom: &Dom, node: NodeId) -> Option<&str> {
    match dom.data(node) {
        NodeData::Comment(text) => Some(text),
        _ => None,
    }
}

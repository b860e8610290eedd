//! The records in captured JSON: objects with a name, and the like members of a list.

use serde_json::{Map, Value};

use super::{Capture, CaptureError, CaptureKind};
use crate::model::{Action, Fields, Object, ObjectKind};
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::strings::{excerpt, filled, head};

/// The members that say what a record is, in order of preference.
const TITLE_KEYS: &[&str] =
    &["title", "name", "headline", "full_name", "displayName", "display_name", "label", "subject"];
const URL_KEYS: &[&str] = &["html_url", "webUrl", "web_url", "permalink", "url", "href", "link", "path"];
const TEXT_KEYS: &[&str] =
    &["description", "summary", "snippet", "excerpt", "abstract", "text", "body", "content"];
const PRICE_KEYS: &[&str] = &["price", "prices", "offers", "salePrice", "sale_price", "sku"];
const ARTICLE_KEYS: &[&str] = &["headline", "author", "datePublished", "publishedAt", "published_at"];

const MAX_OBJECTS_PER_CAPTURE: usize = 5000;
const MAX_MEMBERS: usize = 40;
const TITLE_CHARS: usize = 200;
const TEXT_CHARS: usize = 300;
const KEY_CHARS: usize = 80;
/// A list or an object inside a record is shown if it has no more than this many values, all plain.
const MAX_NESTED_VALUES: usize = 12;

pub(crate) fn objects_in(captures: &[&Capture], goal: &Goal) -> (Vec<Object>, Vec<CaptureError>) {
    let (mut objects, mut errors) = (Vec::new(), Vec::new());
    for capture in captures {
        let walked = parse(capture).and_then(|root| walk(capture, &root, goal, &mut objects));
        if let Err(error) = walked {
            errors.push(CaptureError {
                capture_id: capture.summary.capture_id,
                url: capture.summary.url.to_string(),
                error,
            });
        }
    }
    (objects, errors)
}

fn parse(capture: &Capture) -> Result<Value, String> {
    let json = capture.json()?;
    let parsed = match capture.summary.kind {
        CaptureKind::Ndjson => serde_json::Deserializer::from_str(json).into_iter::<Value>().collect(),
        _ => serde_json::from_str(json),
    };
    parsed.map_err(|error| format!("not valid JSON: {error}"))
}

fn walk(capture: &Capture, root: &Value, goal: &Goal, objects: &mut Vec<Object>) -> Result<(), String> {
    let limit = objects.len() + MAX_OBJECTS_PER_CAPTURE;
    // Each value, with its step from its parent, the length of the parent's path, and the records above it.
    let mut pending = vec![(root, "$".to_owned(), 0, 0)];
    let mut path = String::new();
    while let Some((value, step, parent_length, mut nesting)) = pending.pop() {
        path.truncate(parent_length);
        path.push_str(&step);
        let is_branch = |value: &Value| value.is_object() || value.is_array();
        match value {
            Value::Array(items) => {
                let items = items.iter().enumerate().rev().filter(|(_, item)| is_branch(item));
                pending.extend(items.map(|(index, item)| (item, format!("[{index}]"), path.len(), nesting)));
            }
            Value::Object(members) => {
                let plain_members = members.values().filter(|value| !is_branch(value)).count();
                let is_row = nesting == 0
                    && plain_members > 1
                    && (step.starts_with('[') || plain_members == members.len());
                if is_row || string(members, TITLE_KEYS).is_some() {
                    if objects.len() == limit {
                        return Err(format!(
                            "only the first {MAX_OBJECTS_PER_CAPTURE} objects were searched"
                        ));
                    }
                    objects.push(record(capture, members, &path, nesting, goal));
                    nesting += usize::from(step != "$");
                }
                let members = members.iter().rev().filter(|(_, member)| is_branch(member));
                pending.extend(members.map(|(key, member)| (member, path_step(key), path.len(), nesting)));
            }
            _ => {}
        }
    }
    Ok(())
}

fn path_step(key: &str) -> String {
    let key = head(key, KEY_CHARS);
    let is_plain = !key.is_empty() && key.chars().all(|c| c.is_alphanumeric() || c == '_');
    if is_plain { format!(".{key}") } else { format!("[{}]", Value::from(key)) }
}

fn string<'a>(members: &'a Map<String, Value>, keys: &[&str]) -> Option<&'a str> {
    keys.iter().find_map(|key| members.get(*key)?.as_str().filter(|text| !text.trim().is_empty()))
}

/// `nesting` counts the records around this one: an author inside a post matters less than the post.
fn record(
    capture: &Capture,
    members: &Map<String, Value>,
    path: &str,
    nesting: usize,
    goal: &Goal,
) -> Object {
    let source = &capture.summary;
    let has = |keys: &[&str]| keys.iter().any(|key| members.contains_key(*key));
    let title = string(members, TITLE_KEYS).map(|title| excerpt(title, TITLE_CHARS));
    let is_address = |text: &&str| text.starts_with('/') || text.starts_with("http");
    let url = string(members, URL_KEYS).filter(is_address).and_then(|url| source.url.join(url).ok());
    let url = url.filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from);
    let fields: Map<_, _> = members
        .iter()
        .filter_map(|(key, value)| Some((key.clone(), shown(value)?)))
        .take(MAX_MEMBERS)
        .collect();
    let matched_terms = goal.matched(&fields.values().filter_map(Value::as_str).collect::<Vec<_>>());
    let kind = match title {
        Some(_) if has(PRICE_KEYS) => ObjectKind::ProductCard,
        Some(_) if has(ARTICLE_KEYS) => ObjectKind::ArticleCard,
        _ => ObjectKind::NetworkObject,
    };
    let completeness = 0.5 + 0.3 * f64::from(title.is_some()) + 0.2 * f64::from(url.is_some());
    let confidence = completeness * (0.5 + source.score / 2.0) / (1 + nesting) as f64;
    let provenance = Provenance::Network {
        capture_id: source.capture_id,
        url: source.url.to_string(),
        path: path.to_owned(),
        kind: source.kind,
    };
    Object {
        title,
        snippet: string(members, TEXT_KEYS).and_then(|text| filled(text, TEXT_CHARS)),
        fields: Some(Fields::Json(fields)),
        actions: url.iter().map(|url| Action::open(url, None)).collect(),
        url,
        ..Object::new(kind, confidence, vec![provenance]).scored(goal, matched_terms)
    }
}

/// A member as a record shows it. Large branches are left to the capture, or are records themselves.
fn shown(value: &Value) -> Option<Value> {
    let is_small = |value: &Value| match value {
        Value::String(text) => text.len() <= TEXT_CHARS,
        _ => !value.is_object() && !value.is_array(),
    };
    let is_kept = match value {
        Value::String(text) if !is_small(value) && !text.starts_with("http") => {
            return Some(excerpt(text, TEXT_CHARS).into());
        }
        Value::Array(items) => items.len() <= MAX_NESTED_VALUES && items.iter().all(is_small),
        Value::Object(members) => members.len() <= MAX_NESTED_VALUES && members.values().all(is_small),
        _ => true,
    };
    is_kept.then(|| value.clone())
}

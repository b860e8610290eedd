//! `extract`: the data that a page carries for machines, by the best of several strategies.

mod flight;
mod markup;
mod scripts;

use serde::Serialize;
use serde_json::Value;

pub(crate) use self::markup::microdata;
pub(crate) use self::scripts::{Scripts, is_json_script};
use crate::Page;
use crate::content::main_text;

/// The most data that a navigation's result carries.
const INLINE_BYTES: usize = 16 << 10;
/// Minifying rarely shrinks JSON more than this, so a larger source is not worth parsing to find out.
const MAX_SHRINKAGE: usize = 4;
const FULL_HINT: &str = "Too large to include here; call extract for all of it.";

#[derive(Debug, Default, Serialize)]
pub struct Extract {
    pub strategy: String,
    pub confidence: f64,
    pub data: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tried: Vec<Attempt>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub all_hits: Vec<Extract>,
    /// Inline only: a better hit than this one was too large.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub primary_truncated: Option<Omitted>,
    /// Inline only: every hit was too large, and this is the size of the best.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub truncated: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub size_bytes: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Attempt {
    pub strategy: &'static str,
    pub hit: bool,
    pub confidence: f64,
}

#[derive(Debug, Serialize)]
pub struct Omitted {
    pub strategy: &'static str,
    pub size_bytes: usize,
    pub confidence: f64,
    pub hint: &'static str,
}

struct Strategy {
    name: &'static str,
    /// How likely its data is to be what the page is about.
    confidence: f64,
    /// Gives up on a source of more than the given number of bytes.
    read: fn(&Page, &Scripts, usize) -> Found,
}

pub(crate) enum Found {
    Nothing,
    TooLarge(usize),
    Data(Value),
}

impl From<Option<Value>> for Found {
    fn from(data: Option<Value>) -> Found {
        data.map_or(Found::Nothing, Found::Data)
    }
}

/// Best first. The last is no structured data, and is tried only when all the others miss.
const STRATEGIES: [Strategy; 8] = [
    Strategy { name: "json_ld", confidence: 0.95, read: |_, scripts, limit| scripts.json_ld(limit) },
    Strategy { name: "next_data", confidence: 0.9, read: |_, scripts, limit| scripts.next_data(limit) },
    Strategy { name: "nuxt_data", confidence: 0.85, read: |_, scripts, limit| scripts.nuxt_data(limit) },
    Strategy { name: "rsc_payload", confidence: 0.75, read: |_, scripts, limit| scripts.flight(limit) },
    Strategy { name: "microdata", confidence: 0.7, read: |page, _, _| markup::microdata(page).into() },
    Strategy {
        name: "json_in_script",
        confidence: 0.65,
        read: |_, scripts, limit| scripts.other_json(limit),
    },
    Strategy { name: "og_meta", confidence: 0.6, read: |page, _, _| markup::meta_tags(page).into() },
    Strategy {
        name: "text_main",
        confidence: 0.3,
        read: |page, _, _| Some(main_text(page)).filter(|text| !text.is_empty()).map(Value::String).into(),
    },
];

impl Strategy {
    fn hit(&self, data: Value) -> Extract {
        Extract { strategy: self.name.to_owned(), confidence: self.confidence, data, ..Extract::default() }
    }

    fn run(&self, page: &Page, scripts: &Scripts) -> Option<Value> {
        match (self.read)(page, scripts, usize::MAX) {
            Found::Data(data) => Some(data),
            Found::Nothing | Found::TooLarge(_) => None,
        }
    }
}

/// The named strategy's data, or else the best that any finds.
pub fn extract(page: &Page, strategy: Option<&str>) -> Extract {
    let scripts = Scripts::of(page);
    let found = match strategy {
        Some(name) => forced(page, &scripts, name),
        None => best(page, &scripts),
    };
    Extract { hint: scripts.fault().or(found.hint), ..found }
}

fn forced(page: &Page, scripts: &Scripts, name: &str) -> Extract {
    let hint = match STRATEGIES.iter().find(|strategy| strategy.name == name) {
        Some(strategy) => match strategy.run(page, scripts) {
            Some(data) => return strategy.hit(data),
            None => "The page has no such data. Without a strategy, extract tries them all.".to_owned(),
        },
        None => {
            format!("Unknown strategy. Use one of: {}.", STRATEGIES.map(|strategy| strategy.name).join(", "))
        }
    };
    Extract { strategy: name.to_owned(), hint: Some(hint), ..Extract::default() }
}

fn best(page: &Page, scripts: &Scripts) -> Extract {
    let (mut tried, mut hits) = (Vec::new(), Vec::new());
    for strategy in &STRATEGIES {
        if strategy.name == "text_main" && !hits.is_empty() {
            break;
        }
        let data = strategy.run(page, scripts);
        let confidence = if data.is_some() { strategy.confidence } else { 0.0 };
        tried.push(Attempt { strategy: strategy.name, hit: data.is_some(), confidence });
        hits.extend(data.map(|data| (strategy, data)));
    }
    let Some((strategy, data)) = hits.first() else {
        let hint = Some("The page has neither structured data nor text.".to_owned());
        return Extract { strategy: "none".to_owned(), hint, tried, ..Extract::default() };
    };
    let best = strategy.hit(data.clone());
    if hits.len() == 1 {
        hits.clear();
    }
    Extract { tried, all_hits: hits.into_iter().map(|(strategy, data)| strategy.hit(data)).collect(), ..best }
}

/// The best hit that is small enough for a navigation's result; nothing unless the page has a JSON script.
pub fn inline(page: &Page) -> Option<Extract> {
    let scripts = Scripts::of(page);
    if !scripts.has_json() {
        return None;
    }
    let mut omitted = None;
    for strategy in STRATEGIES.iter().filter(|strategy| strategy.name != "text_main") {
        let size_bytes = match (strategy.read)(page, &scripts, INLINE_BYTES * MAX_SHRINKAGE) {
            Found::Nothing => continue,
            Found::TooLarge(size) => size,
            Found::Data(data) => match serde_json::to_vec(&data).map_or(usize::MAX, |json| json.len()) {
                ..=INLINE_BYTES => return Some(Extract { primary_truncated: omitted, ..strategy.hit(data) }),
                size => size,
            },
        };
        let Strategy { name, confidence, .. } = *strategy;
        omitted.get_or_insert(Omitted { strategy: name, size_bytes, confidence, hint: FULL_HINT });
    }
    omitted.map(|Omitted { strategy, size_bytes, confidence, hint }| Extract {
        strategy: strategy.to_owned(),
        confidence,
        hint: Some(hint.to_owned()),
        truncated: true,
        size_bytes: Some(size_bytes),
        ..Extract::default()
    })
}

#[cfg(test)]
mod tests;

//! Which of a browser's APIs a script's error comes from the lack of.
//!
//! `names.txt`, which `tools/absent.py` writes, has the globals and members that Chromium has and this runtime
//! lacks. A name that is not there is the page's own. The engine says only "not a function", so the name of a
//! member is read from the script's source, around the place of the error.

mod mentions;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use crate::bindings::*;

const NAMES: &str = include_str!("names.txt");
const GLOBAL_OBJECTS: [&str; 3] = ["window", "self", "globalThis"];
const MAX_SOURCE_BYTES: usize = 16 << 20;
const MAX_SOURCES: usize = 1000;

/// The latest scripts that the page ran, by name. The inline scripts of a document share one.
#[derive(Default)]
struct Sources(RefCell<VecDeque<(String, Rc<str>)>>);

pub(crate) fn remember_source(cx: &Realm, name: &str, text: Rc<str>) {
    let sources = cx.page.state::<Sources>();
    let mut sources = sources.0.borrow_mut();
    sources.push_front((name.to_owned(), text));
    let mut bytes = 0;
    let fitting = sources.iter().take(MAX_SOURCES).take_while(|(_, text)| {
        bytes += text.len();
        bytes <= MAX_SOURCE_BYTES
    });
    let count = fitting.count();
    sources.truncate(count);
}

/// The absent API behind an error with this `Name: message`, thrown at this file, line and column.
pub(crate) fn cause(cx: &Realm, description: &str, place: Option<(&str, u32, u32)>) -> Option<String> {
    let between = |before, after| description.strip_prefix(before)?.strip_suffix(after);
    if let Some(name) = between("ReferenceError: ", " is not defined") {
        return NAMES.lines().any(|known| known == name).then(|| name.to_owned());
    }
    if let Some(feature) = between("NotSupportedError: ", " is not supported.") {
        return Some(feature.to_owned());
    }
    // wasmparser's words for a proposal that wasmi lacks.
    if let Some(message) = between("CompileError: ", "")
        && ["enabled", "proposal", "feature"].iter().any(|word| message.contains(word))
    {
        return Some(format!("WebAssembly: {}", message.split(" (at offset").next()?));
    }

    let property = between("TypeError: cannot read property '", "' of undefined");
    if property.is_none() && !matches!(between("TypeError: not a ", ""), Some("function" | "constructor")) {
        return None;
    }
    let (file, line, column) = place?;
    let sources = cx.page.state::<Sources>().0.borrow().clone();
    sources
        .iter()
        .filter(|(name, _)| name == file)
        .find_map(|(_, source)| {
            let at = mentions::offset(source, line, column)?;
            let suspects = match property {
                Some(property) => mentions::owners(source, at, property),
                None => mentions::callees(source, at),
            };
            suspects.into_iter().find_map(|path| listed(path).find(|name| is_still_absent(cx, name)))
        })
        .map(str::to_owned)
}

/// The entries that a path such as `navigator.share` or `e.requestFullscreen` may mean.
fn listed(path: &str) -> impl Iterator<Item = &'static str> {
    let mut names = path.rsplit('.');
    let (name, receiver) = (names.next().unwrap_or_default(), names.next().unwrap_or_default());
    // A single word, such as `lock`, is as likely to be the page's own, unless the receiver settles it.
    let is_distinctive = name.contains(char::is_uppercase);
    NAMES.lines().filter(move |entry| match entry.split_once('.') {
        Some((owner, member)) => member == name && (is_distinctive || owner.eq_ignore_ascii_case(receiver)),
        None => *entry == name && (is_distinctive || GLOBAL_OBJECTS.contains(&receiver)),
    })
}

/// The page may have supplied it.
fn is_still_absent(cx: &Realm, entry: &str) -> bool {
    let is_there = || match entry.split_once('.') {
        Some((owner, member)) => {
            let owner = cx.get(&cx.global, owner)?;
            Ok(cx.has(&owner, member)? || cx.has(&cx.get(&owner, "prototype")?, member)?)
        }
        None => cx.has(&cx.global, entry),
    };
    !is_there().unwrap_or(true)
}

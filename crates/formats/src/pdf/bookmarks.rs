//! A file's outline, and the places that its items lead to (ISO 32000-1, 12.3).

use lopdf::{Dictionary, Document, Object, ObjectId};
use rustc_hash::{FxHashMap, FxHashSet};

use super::objects::Lookup;

/// Each is looked for among the lines of its page.
const MAX_ON_PAGE: usize = 200;

pub(super) struct Bookmark {
    pub title: String,
    /// From 1.
    pub level: usize,
    pub top: Option<f32>,
}

pub(super) fn by_page(document: &Document, pages: &[ObjectId]) -> FxHashMap<ObjectId, Vec<Bookmark>> {
    let mut found = FxHashMap::<_, Vec<_>>::default();
    let Ok(catalog) = document.catalog() else { return found };
    let first =
        document.dictionary(catalog, b"Outlines").and_then(|root| document.dictionary(root, b"First"));
    let Some(first) = first else { return found };
    let named = named_destinations(document, catalog);
    // The links may form a cycle.
    let (mut pending, mut seen) = (vec![(first, 1)], FxHashSet::default());
    while let Some((item, level)) = pending.pop() {
        if !seen.insert(std::ptr::from_ref(item)) {
            continue;
        }
        pending.extend(document.dictionary(item, b"Next").map(|next| (next, level)));
        pending.extend(document.dictionary(item, b"First").map(|child| (child, level + 1)));
        if let Some(title) = document.text(item, b"Title")
            && let Some((page, top)) = place(document, item, &named, pages)
            && let on_page = found.entry(page).or_default()
            && on_page.len() < MAX_ON_PAGE
        {
            on_page.push(Bookmark { title, level, top });
        }
    }
    found
}

type Named<'a> = FxHashMap<&'a [u8], &'a Object>;

fn named_destinations<'a>(document: &'a Document, catalog: &'a Dictionary) -> Named<'a> {
    let by_name = document.dictionary(catalog, b"Dests").into_iter().flat_map(Dictionary::iter);
    let mut named: Named = by_name.map(|(name, place)| (&name[..], place)).collect();
    let tree = document.dictionary(catalog, b"Names").and_then(|names| document.dictionary(names, b"Dests"));
    let (mut pending, mut seen) = (Vec::from_iter(tree), FxHashSet::default());
    while let Some(node) = pending.pop() {
        if seen.insert(std::ptr::from_ref(node)) {
            pending.extend(document.array(node, b"Kids").into_iter().filter_map(|kid| kid.as_dict().ok()));
            let pairs = document.array(node, b"Names");
            named.extend(
                pairs.as_chunks().0.iter().filter_map(|&[name, place]| Some((name.as_str().ok()?, place))),
            );
        }
    }
    named
}

fn place(
    document: &Document,
    item: &Dictionary,
    named: &Named,
    pages: &[ObjectId],
) -> Option<(ObjectId, Option<f32>)> {
    let stated =
        document.entry(item, b"Dest").or_else(|| document.entry(document.dictionary(item, b"A")?, b"D"))?;
    let resolved = match stated {
        Object::Name(name) | Object::String(name, _) => document.dereference(named.get(&name[..])?).ok()?.1,
        explicit => explicit,
    };
    let array = resolved.as_dict().map_or(Some(resolved), |holder| document.entry(holder, b"D"))?;
    let (page, view) = array.as_array().ok()?.split_first()?;
    let page = page
        .as_reference()
        .ok()
        .or_else(|| pages.get(usize::try_from(page.as_i64().ok()?).ok()?).copied())?;
    let top = match view {
        [Object::Name(kind), _, top, ..] if kind == b"XYZ" => top.as_float().ok(),
        [Object::Name(kind), top] if kind.ends_with(b"H") => top.as_float().ok(),
        _ => None,
    };
    Some((page, top))
}

//! The internal subset of an XML doctype, which xml5ever does not read. Drawing programs declare namespaces
//! there as entities. External entities are never fetched. <https://www.w3.org/TR/xml/#sec-internal-ent>

use std::borrow::Cow;
use std::collections::HashMap;

/// Entities may add this many bytes to a document in all. If they would add more, none is expanded.
const MAX_EXPANSION_BYTES: usize = 1 << 20;

type Entities<'a> = HashMap<&'a str, &'a str>;

/// The source without its internal subset, and with the entities declared there expanded.
pub fn apply_internal_subset(source: &str) -> Cow<'_, str> {
    let Some((prolog, entities, rest)) = split_at_subset(source) else { return source.into() };
    format!("{prolog}{}", expand(rest, &entities).as_deref().unwrap_or(rest)).into()
}

/// The text from the first of `wanted` that is outside quotes and comments.
fn skip_to<'a>(mut text: &'a str, wanted: &[char]) -> Option<&'a str> {
    loop {
        text = match text.chars().next()? {
            _ if text.starts_with("<!--") => text.split_once("-->")?.1,
            quote @ ('"' | '\'') => text[1..].split_once(quote)?.1,
            c if wanted.contains(&c) => return Some(text),
            c => &text[c.len_utf8()..],
        };
    }
}

/// What comes before the subset's `[`, the general entities that it declares, and what follows its `]`.
fn split_at_subset(source: &str) -> Option<(&str, Entities<'_>, &str)> {
    let mut rest = skip_to(source, &['<'])?;
    while rest.starts_with("<?") {
        rest = skip_to(rest.split_once("?>")?.1, &['<'])?;
    }
    rest = skip_to(rest.strip_prefix("<!DOCTYPE")?, &['[', '>'])?;
    let (prolog, mut entities) = (&source[..source.len() - rest.len()], Entities::new());
    rest = rest.strip_prefix('[')?;
    while let Some(declaration) = skip_to(rest, &['<', ']'])?.strip_prefix('<') {
        if let Some((name, value)) = entity(declaration) {
            entities.entry(name).or_insert(value);
        }
        rest = skip_to(declaration, &['>'])?;
    }
    Some((prolog, entities, &skip_to(rest, &[']'])?[1..]))
}

fn entity(declaration: &str) -> Option<(&str, &str)> {
    let (name, rest) = declaration
        .strip_prefix("!ENTITY")?
        .trim_ascii_start()
        .split_once(|c: char| c.is_ascii_whitespace())?;
    let mut literal = rest.trim_ascii_start().chars();
    let quote = literal.next().filter(|quote| matches!(quote, '"' | '\''))?;
    Some((name, literal.as_str().split_once(quote)?.0))
}

fn expand<'a>(text: &'a str, entities: &Entities<'a>) -> Option<String> {
    let (mut out, mut pending, mut budget) = (String::new(), vec![text], MAX_EXPANSION_BYTES);
    while let Some(text) = pending.pop() {
        let (plain, rest) = text.split_at(text.find(['&', '<']).unwrap_or(text.len()));
        out.push_str(plain);
        if rest.is_empty() {
            continue;
        }
        let name = &rest[1..rest[1..].find([';', '&', '<']).map_or(rest.len(), |end| end + 1)];
        let after_reference = rest.strip_prefix('&').and_then(|rest| rest[name.len()..].strip_prefix(';'));
        if let Some((after, value)) = after_reference.zip(entities.get(name)) {
            budget = budget.checked_sub(value.len() + 1)?;
            pending.extend([after, value]);
            continue;
        }
        let end =
            [("<![CDATA[", "]]>"), ("<!--", "-->")].into_iter().find(|(start, _)| rest.starts_with(start));
        let (literal, after) = rest.split_at(end.map_or(1, |(_, end)| rest.find(end).unwrap_or(rest.len())));
        out.push_str(literal);
        pending.push(after);
    }
    Some(out)
}

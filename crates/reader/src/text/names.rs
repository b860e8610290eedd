//! The words in the names that authors give to elements.

use dom::{Dom, NodeId};

/// Splits a class list or an id at everything but letters, and inside `camelCase`. Case is kept.
pub(crate) fn words(name: &str) -> impl Iterator<Item = &str> {
    let bytes = name.as_bytes();
    let mut at = 0;
    std::iter::from_fn(move || {
        let start = at + bytes[at..].iter().position(u8::is_ascii_alphabetic)?;
        at = start;
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        at += bytes[at..].iter().take_while(|byte| byte.is_ascii_lowercase()).count();
        Some(&name[start..at])
    })
}

/// Whether the element's class, id or role holds one of the words, in any case.
pub(super) fn is_named(dom: &Dom, element: NodeId, wanted: &[&str]) -> bool {
    ["class", "id", "role"]
        .into_iter()
        .filter_map(|name| dom.attr(element, name))
        .flat_map(words)
        .any(|word| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(word)))
}

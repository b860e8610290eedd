//! People's names out of the lines that credit them.

/// What introduces a writer. Longer forms come before their endings.
const CREDITS: &[&str] = &[
    "written by ",
    "posted by ",
    "post by ",
    "analysis by ",
    "recipe by ",
    "published by ",
    "story by ",
    "words by ",
    "by ",
    "by: ",
    "author: ",
    "authors: ",
    "von ",
    "autor: ",
    "par ",
    "auteur : ",
    "por ",
    "door ",
    "автор: ",
    "текст: ",
    "作者：",
    "作者:",
    "著者：",
];
/// What follows the names in a byline.
const ENDINGS: &[&str] = &[
    " | ",
    " • ",
    " · ",
    " » ",
    " - ",
    " – ",
    " — ",
    " / ",
    " on ",
    " am ",
    " le ",
    "Last updated",
    "Last Updated",
    " Published",
    " Updated",
    " Posted",
];
const WEEKDAYS: &[&str] =
    &[" Monday", " Tuesday", " Wednesday", " Thursday", " Friday", " Saturday", " Sunday"];
const PLACEHOLDERS: &[&str] =
    &["admin", "administrator", "anonymous", "author", "null", "undefined", "unknown"];
const MAX_NAME_CHARS: usize = 200;
const MAX_NAMES: usize = 50;

/// The text after the word that credits a writer, if it starts with one.
pub(super) fn after_credit(line: &str) -> Option<&str> {
    CREDITS.iter().find_map(|credit| {
        let (start, rest) = line.split_at_checked(credit.len())?;
        (start.to_lowercase() == *credit).then(|| rest.trim_start())
    })
}

/// The names in a byline, without the credit before them or the date after them.
pub(super) fn in_byline(line: &str) -> &str {
    let names = after_credit(line).unwrap_or(line);
    let ends = ENDINGS.iter().filter_map(|ending| names.find(ending)).chain(super::dates::start_in(names));
    let names = &names[..ends.min().unwrap_or(names.len())];
    let names = names.trim_end_matches([' ', ',']);
    WEEKDAYS
        .iter()
        .find_map(|day| names.strip_suffix(day))
        .unwrap_or(names)
        .trim_matches(|c: char| c.is_whitespace() || ",|•·-–—(".contains(c))
}

/// The distinct names as one text, if there are any.
pub(super) fn list(names: Vec<String>) -> Option<String> {
    let mut distinct: Vec<&str> = Vec::new();
    for name in names.iter().take(MAX_NAMES) {
        // "Von" and "Par" may be part of a name that is stated as one.
        let name =
            name.strip_prefix("By ").or(name.strip_prefix("by ")).unwrap_or(name).trim_matches([' ', ',']);
        let repeats = |known: &&str| {
            name.strip_prefix(*known).is_some_and(|rest| !rest.starts_with(char::is_alphabetic))
        };
        if is_name(name) && !distinct.iter().any(repeats) {
            distinct.push(name);
        }
    }
    let separator = if distinct.iter().any(|name| name.contains(',')) { "; " } else { ", " };
    (!distinct.is_empty()).then(|| distinct.join(separator))
}

fn is_name(text: &str) -> bool {
    let is_address = ["http:", "https:", "www.", "/", "#", "@"].iter().any(|start| text.starts_with(start));
    text.contains(char::is_alphabetic)
        && text.chars().count() <= MAX_NAME_CHARS
        && !is_address
        && after_credit(&format!("{text} ")) != Some("")
        && !text.contains("{{")
        && !PLACEHOLDERS.iter().any(|placeholder| placeholder.eq_ignore_ascii_case(text))
}

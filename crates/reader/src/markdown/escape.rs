//! Keeps a page's text from being taken for Markdown. <https://spec.commonmark.org/0.31.2/#backslash-escapes>
//!
//! Brackets are always escaped, so a bare `[note]` in the output is ours and cannot be forged.

/// Appends one word, escaping only what could start or end markup.
pub(super) fn push_word(out: &mut String, word: &str) {
    for (at, c) in word.char_indices() {
        let rest = &word[at + c.len_utf8()..];
        let is_markup = match c {
            '\\' | '`' | '*' | '[' | ']' => true,
            '_' => !(out.ends_with(char::is_alphanumeric) && rest.starts_with(char::is_alphanumeric)),
            '<' => !rest.starts_with(|next: char| next == '=' || next.is_ascii_digit()),
            '&' => rest.is_empty() && word != "&" || looks_like_entity(rest),
            '~' => !(out.is_empty() || out.ends_with(' ')) || rest.starts_with('~'),
            _ => false,
        };
        if is_markup {
            out.push('\\');
        }
        if !is_unprintable(c) {
            out.push(c);
        }
    }
}

fn looks_like_entity(after_ampersand: &str) -> bool {
    after_ampersand.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || c == '#').starts_with(';')
}

/// Control characters would drive a terminal; soft hyphens and zero-width spaces only split words.
fn is_unprintable(c: char) -> bool {
    (c.is_control() && !matches!(c, '\n' | '\t')) || crate::text::is_soft_break(c)
}

/// A text as one line of Markdown.
pub(super) fn text(text: &str) -> String {
    let mut out = String::new();
    for word in text.split_whitespace() {
        if !out.is_empty() {
            out.push(' ');
        }
        push_word(&mut out, word);
    }
    out
}

/// Appends a line of inline Markdown so that it does not open a heading, a list, a quote, a definition or a table.
pub(super) fn push_line(out: &mut String, line: &str) {
    let digits = line.bytes().take_while(u8::is_ascii_digit).count();
    let ends_marker = |rest: &str| rest.is_empty() || rest.starts_with(' ');
    let (number, rest) = line.split_at(digits);
    let opens_block = match rest.bytes().next() {
        Some(b'.' | b')') => digits > 0 && ends_marker(&rest[1..]),
        _ if digits > 0 => false,
        Some(b'#') => ends_marker(rest.trim_start_matches('#')),
        Some(b'+') => ends_marker(&rest[1..]),
        Some(b'-' | b':') => ends_marker(&rest[1..]) || rest.bytes().all(|byte| b"-:| ".contains(&byte)),
        Some(b'=') => rest.bytes().all(|byte| b"= ".contains(&byte)),
        Some(b'>' | b'|') => true,
        _ => false,
    };
    out.extend([number, if opens_block { "\\" } else { "" }, rest]);
}

/// A URL as a link's destination.
pub(super) fn destination(url: &str) -> String {
    let mut out = String::with_capacity(url.len());
    for c in url.chars() {
        match c {
            ' ' | '(' | ')' | '<' | '>' | '\\' | '`' | '|' => out.push_str(&format!("%{:02X}", c as u8)),
            _ => out.push(c),
        }
    }
    out
}

/// Code without what a terminal would act on, and enough backticks (`least` or more) to enclose it.
pub(super) fn fenced(code: &str, least: usize) -> (String, String) {
    let code: String = code.chars().filter(|&c| !is_unprintable(c)).collect();
    let longest_run = code.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    (code, "`".repeat(least.max(longest_run + 1)))
}

/// <https://spec.commonmark.org/0.31.2/#code-spans>
pub(super) fn code_span(code: &str) -> String {
    let (code, ticks) = fenced(code, 1);
    let pad = if code.starts_with('`') || code.ends_with('`') { " " } else { "" };
    format!("{ticks}{pad}{code}{pad}{ticks}")
}

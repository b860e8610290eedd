//! Cutting text between characters.

/// The first `max_chars` characters.
pub(crate) fn prefix(text: &str, max_chars: usize) -> &str {
    text.char_indices().nth(max_chars).map_or(text, |(end, _)| &text[..end])
}

/// The first `max_chars` characters, with a mark if there were more.
pub(crate) fn shorten(text: &str, max_chars: usize) -> String {
    match prefix(text, max_chars) {
        whole if whole.len() == text.len() => whole.into(),
        start => format!("{start}…"),
    }
}

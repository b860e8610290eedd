//! Cutting, collapsing and case folding. Every cut falls between characters.

/// The first `count` characters.
pub fn head(text: &str, count: usize) -> &str {
    text.char_indices().nth(count).map_or(text, |(end, _)| &text[..end])
}

/// The last `count` characters.
pub fn tail(text: &str, count: usize) -> &str {
    text.char_indices().rev().take(count).last().map_or("", |(start, _)| &text[start..])
}

/// The text on one line, with each run of white space as one space.
pub fn collapse(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for word in text.split_whitespace() {
        if !line.is_empty() {
            line.push(' ');
        }
        line.push_str(word);
    }
    line
}

/// As [`collapse`], but at most `max_chars` long and ending in an ellipsis if it was cut.
pub fn excerpt(text: &str, max_chars: usize) -> String {
    let mut chars = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars())).skip(1);
    let mut line: String = chars.by_ref().take(max_chars).collect();
    if chars.next().is_some() && line.pop().is_some() {
        line.truncate(line.trim_end().len());
        line.push('…');
    }
    line
}

/// An [`excerpt`], or nothing if the text is blank.
pub fn filled(text: &str, max_chars: usize) -> Option<String> {
    Some(excerpt(text, max_chars)).filter(|line| !line.is_empty())
}

/// Whether `text` contains any of the ASCII `needles`, in either case.
pub fn mentions(text: &str, needles: &[&str]) -> bool {
    needles.iter().any(|needle| {
        text.as_bytes().windows(needle.len()).any(|window| window.eq_ignore_ascii_case(needle.as_bytes()))
    })
}

/// Appends the form of `c` in which searches compare: no case, plain quotes, plain spaces.
pub fn push_folded(folded: &mut String, c: char) {
    match c {
        _ if c.is_whitespace() => folded.push(' '),
        _ if c.is_ascii() => folded.push(c.to_ascii_lowercase()),
        '‘' | '’' => folded.push('\''),
        '“' | '”' => folded.push('"'),
        'İ' => folded.push('i'),
        // Soft hyphens and zero-width characters cannot be seen, so nobody types them.
        '\u{ad}' | '\u{200b}' | '\u{2060}' | '\u{feff}' => {}
        // The round trip gives Unicode's full folding: ẞ and ß become ss, and ς becomes σ.
        _ => folded.extend(c.to_lowercase().flat_map(char::to_uppercase).flat_map(char::to_lowercase)),
    }
}

/// The collapsed text in the form of [`push_folded`].
pub fn fold(text: &str) -> String {
    let mut folded = String::with_capacity(text.len());
    collapse(text).chars().for_each(|c| push_folded(&mut folded, c));
    folded
}

/// The text in double quotes, escaped so that it can neither end its line nor command a terminal.
pub fn quoted(text: &str) -> String {
    let mut out = String::with_capacity(text.len() + 2);
    out.push('"');
    for c in text.chars() {
        match c {
            '"' | '\\' | '\n' | '\t' => out.extend(c.escape_default()),
            '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => out.extend(c.escape_unicode()),
            _ if c.is_control() => out.extend(c.escape_unicode()),
            _ => out.push(c),
        }
    }
    out.push('"');
    out
}

/// A score rounded to two places, since further digits cost tokens and mean nothing.
pub fn rounded(score: f64) -> f64 {
    (score * 100.0).round() / 100.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cuts_fall_between_characters() {
        assert_eq!(
            (head("🐟ab", 2), tail("ab🐟", 2), tail("ab", 0), tail("ab", 9)),
            ("🐟a", "b🐟", "", "ab")
        );
        assert_eq!(excerpt(" a\n 🐟 c ", 5), "a 🐟 c");
        assert_eq!(excerpt(" a\n 🐟 cd", 5), "a 🐟…");
    }

    #[test]
    fn folding_ignores_case_and_typography() {
        assert_eq!(fold("STRASSE ΟΔΟΣ It's"), fold("Stra\u{ad}ße\u{a0}οδος it’s"));
    }

    #[test]
    fn quoting_disarms_control_characters() {
        assert_eq!(quoted("a\"\n\u{1b}[0m\u{202e}é"), r#""a\"\n\u{1b}[0m\u{202e}é""#);
    }
}

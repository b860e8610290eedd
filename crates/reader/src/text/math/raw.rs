//! TeX that stands in a page's text, waiting for a script to typeset it.

use super::Formula;

/// Openers with their closers, and whether the formula is displayed.
const DELIMITERS: [(&str, &str, bool); 4] =
    [("$$", "$$", true), ("\\[", "\\]", true), ("\\(", "\\)", false), ("$", "$", false)];
/// A closer is looked for within this many bytes, so that many openers cost no more than linear time.
const MAX_LEN: usize = 2000;

/// The text before the first formula, the formula, and the text after it.
pub(crate) fn split_at_formula(text: &str) -> Option<(&str, Formula, &str)> {
    memchr::memchr2_iter(b'$', b'\\', text.as_bytes()).find_map(|at| {
        let reach = &text[at..text.floor_char_boundary(at + MAX_LEN)];
        let (formula, len) = environment(reach).or_else(|| delimited(reach))?;
        Some((&text[..at], formula, &text[at + len..]))
    })
}

fn environment(text: &str) -> Option<(Formula, usize)> {
    let (name, _) = text.strip_prefix("\\begin{")?.split_once('}')?;
    let end = format!("\\end{{{name}}}");
    let len = text.find(&end)? + end.len();
    Some((Formula::new(&text[..len], true), len))
}

fn delimited(text: &str) -> Option<(Formula, usize)> {
    let (open, close, is_display) = DELIMITERS.into_iter().find(|(open, ..)| text.starts_with(open))?;
    let (tex, after) = text[open.len()..].split_once(close)?;
    let has_signs = tex.contains(['\\', '^', '_', '=']);
    let is_tex = match open {
        // Pandoc's rule for single dollars, which keeps prices apart.
        "$" => has_signs && tex.trim() == tex && !after.starts_with(char::is_alphanumeric),
        // Restaurants are rated in dollars too.
        "$$" => has_signs || (tex.contains(char::is_alphanumeric) && !tex.contains(' ')),
        _ => !tex.trim().is_empty(),
    };
    is_tex.then(|| (Formula::new(tex, is_display), text.len() - after.len()))
}

pub(super) fn without_delimiters(tex: &str) -> &str {
    let tex = tex.trim();
    let inner = |(open, close, _)| tex.strip_prefix(open)?.strip_suffix(close);
    DELIMITERS.into_iter().find_map(inner).unwrap_or(tex)
}

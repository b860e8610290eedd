//! The dotted paths that a script mentions around the place of an error. The engine's place is only near: for a
//! call, the last name before its closing bracket; for a property, often the start of the statement.

/// How far from the place the source is read.
const REACH: usize = 4096;

fn is_in_path(character: char) -> bool {
    character.is_ascii_alphanumeric() || matches!(character, '_' | '$' | '.')
}

/// Columns count bytes, from 1.
pub(super) fn offset(source: &str, line: u32, column: u32) -> Option<usize> {
    let start: usize = source.split_inclusive('\n').take(line.checked_sub(1)? as usize).map(str::len).sum();
    Some(start + column.saturating_sub(1) as usize)
        .filter(|&at| at < source.len() && source.is_char_boundary(at))
}

fn path_ending(text: &str) -> &str {
    &text[text.trim_end_matches(is_in_path).len()..]
}

/// What is called at `at`, and then by each call whose arguments it is among, from the innermost.
pub(super) fn callees(source: &str, at: usize) -> Vec<&str> {
    let end = source.len() - source[at..].trim_start_matches(|c| is_in_path(c) || c == ' ').len();
    let mut paths = vec![path_ending(source[..end].trim_end())];
    let mut closed = 0_usize;
    for (index, byte) in source[..at].bytes().enumerate().rev().take(REACH) {
        match byte {
            b')' => closed += 1,
            b'(' if closed > 0 => closed -= 1,
            b'(' => paths.push(path_ending(&source[..index])),
            _ => {}
        }
    }
    paths
}

/// What `property` is read from near `at`, nearest first.
pub(super) fn owners<'a>(source: &'a str, at: usize, property: &str) -> Vec<&'a str> {
    let start = source.floor_char_boundary(at.saturating_sub(REACH));
    let near = &source[start..source.floor_char_boundary(at + REACH)];
    let mut places: Vec<_> =
        near.match_indices(&format!(".{property}")).map(|(index, _)| start + index).collect();
    places.sort_by_key(|place| place.abs_diff(at));
    places.into_iter().take(3).map(|place| path_ending(source[..place].trim_end())).collect()
}

//! Markdown cut into the smallest parts that can be quoted: sentences, items, rows and lines of code.

use std::ops::Range;

use crate::markdown::sections::{Fence, heading};

/// Longer sentences and runs of code are cut at about half this many characters.
const MAX_PIECE_CHARS: usize = 320;
/// A block of code up to this size is quoted whole or not at all.
const MAX_WHOLE_CODE_CHARS: usize = 700;

/// A paragraph, a list, a table, a block of code or a heading.
pub(super) struct Block {
    pub range: Range<usize>,
    /// What any quotation from it must begin and end with: a table's header, or the fences of code.
    pub lead: Range<usize>,
    pub tail: Range<usize>,
    pub pieces: Vec<Range<usize>>,
    pub heading_level: Option<usize>,
}

pub(super) fn blocks(text: &str, range: Range<usize>) -> Vec<Block> {
    let (mut blocks, mut lines) = (Vec::new(), Vec::<Range<usize>>::new());
    let mut fence: Option<Fence> = None;
    let mut at = range.start;
    let mut flush = |lines: &mut Vec<Range<usize>>| {
        blocks.extend((!lines.is_empty()).then(|| block(text, lines)));
        lines.clear();
    };
    for line in text[range].split_inclusive('\n') {
        let span = at..at + line.len();
        at = span.end;
        let content = unnested(line);
        match &fence {
            Some(open) if open.is_closed_by(content) => {
                lines.push(span);
                flush(&mut lines);
                fence = None;
            }
            Some(_) => lines.push(span),
            None if content.is_empty() => flush(&mut lines),
            None => {
                fence = Fence::opened_by(content);
                let is_heading = heading(line).is_some();
                if fence.is_some() || is_heading {
                    flush(&mut lines);
                }
                lines.push(span);
                if is_heading {
                    flush(&mut lines);
                }
            }
        }
    }
    flush(&mut lines);
    blocks
}

/// A line without the marks of the quotes, items and definitions that it is in.
fn unnested(line: &str) -> &str {
    let mut rest = line.trim();
    while let Some(inner) = rest.strip_prefix('>').or_else(|| after_marker(rest)) {
        rest = inner.trim_start();
    }
    rest
}

fn after_marker(line: &str) -> Option<&str> {
    let unnumbered = line.trim_start_matches(|c: char| c.is_ascii_digit());
    match unnumbered.len() < line.len() {
        true => unnumbered.strip_prefix(". "),
        false if line.starts_with("[^") => line.split_once("]: ").map(|(_, rest)| rest),
        false => ["- ", "* ", ": "].into_iter().find_map(|marker| line.strip_prefix(marker)),
    }
}

fn block(text: &str, lines: &[Range<usize>]) -> Block {
    let line = |index: usize| lines.get(index).map_or("", |line| unnested(&text[line.clone()]));
    let range = lines[0].start..lines[lines.len() - 1].end;
    let none = range.start..range.start;
    let mut block = Block {
        range: range.clone(),
        lead: none.clone(),
        tail: none,
        pieces: Vec::new(),
        heading_level: None,
    };
    if let Some(fence) = Fence::opened_by(line(0)) {
        let is_closed = lines.len() > 1 && fence.is_closed_by(line(lines.len() - 1));
        let (code, tail) = lines[1..].split_at(lines.len() - 1 - usize::from(is_closed));
        (block.lead, block.tail) = (lines[0].clone(), tail.first().cloned().unwrap_or(block.tail));
        let most = if range.len() <= MAX_WHOLE_CODE_CHARS { usize::MAX } else { MAX_PIECE_CHARS };
        for line in code {
            match block.pieces.last_mut().filter(|piece| piece.len() + line.len() <= most) {
                Some(piece) => piece.end = line.end,
                None => push_bounded(text, line.clone(), &mut block.pieces),
            }
        }
    } else if let Some((level, _)) = heading(&text[range.clone()]) {
        block.heading_level = Some(level);
        block.pieces.push(range);
    } else if line(0).starts_with('|') && line(1).starts_with("| ---") && lines.len() > 2 {
        block.lead = range.start..lines[1].end;
        for row in &lines[2..] {
            match row.len() <= MAX_WHOLE_CODE_CHARS {
                true => block.pieces.push(row.clone()),
                false => push_sentences(text, row.clone(), &mut block.pieces),
            }
        }
    } else {
        // Plain text is wrapped within its sentences, so only an item's marker starts a piece.
        let is_item = |line: &Range<usize>| after_marker(text[line.clone()].trim_start()).is_some();
        for item in lines.chunk_by(|_, next| !is_item(next)) {
            push_sentences(text, item[0].start..item[item.len() - 1].end, &mut block.pieces);
        }
    }
    block
}

fn push_sentences(text: &str, range: Range<usize>, pieces: &mut Vec<Range<usize>>) {
    /// Anything shorter is an abbreviation or an item's number.
    const MIN_SENTENCE_LEN: usize = 24;
    let mut start = range.start;
    for (at, stop) in text[range.clone()].match_indices(['.', '!', '?', '।', '؟', '。', '！', '？']) {
        let rest =
            text[range.start + at + stop.len()..range.end].trim_start_matches(['"', '”', '」', ')', '*']);
        let next = rest.trim_start();
        let is_spaced = next.len() < rest.len() || matches!(stop, "。" | "！" | "？");
        let end = range.end - next.len();
        if is_spaced && !next.starts_with(char::is_lowercase) && end >= start + MIN_SENTENCE_LEN {
            push_bounded(text, start..end, pieces);
            start = end;
        }
    }
    if start < range.end {
        push_bounded(text, start..range.end, pieces);
    }
}

fn push_bounded(text: &str, mut range: Range<usize>, pieces: &mut Vec<Range<usize>>) {
    loop {
        let rest = &text[range.clone()];
        let offset = |chars: usize| rest.char_indices().nth(chars).map(|(at, _)| at);
        let (Some(_), Some(least), Some(most)) =
            (offset(MAX_PIECE_CHARS), offset(MAX_PIECE_CHARS / 3), offset(2 * MAX_PIECE_CHARS / 3))
        else {
            return pieces.push(range);
        };
        let last = |marks: &[char]| rest[least..most].rfind(marks).map(|at| least + at + 1);
        let cut = range.start + last(&['\n']).or_else(|| last(&[' ', ','])).unwrap_or(most);
        pieces.push(range.start..cut);
        range.start = cut;
    }
}

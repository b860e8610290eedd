//! Headings: where the bookmarks say, or else where the type is large.

use super::columns::Region;
use super::line::{Line, Role, append};
use super::{Block, Text};
use crate::pdf::bookmarks::Bookmark;
use crate::pdf::spans::Word;

const MAX_LINES: usize = 3;
/// A heading may have a label that its bookmark lacks, or the reverse, as long as "Appendix 12".
const MAX_LABEL_LEN: usize = 10;
/// How much larger than the body's type a heading's is.
const MIN_SIZE_RATIO: f32 = 1.15;
const MAX_HEADING_LEN: usize = 160;
const MAX_LEVEL: usize = 6;

fn letters(text: &Text) -> String {
    text.iter()
        .flat_map(|word| word.text.chars())
        .filter(|c| c.is_alphanumeric())
        .flat_map(char::to_lowercase)
        .collect()
}

/// Makes a heading of the lines that each bookmark names. If none do, its title is put where it leads.
pub(super) fn place(bookmarks: &[Bookmark], regions: &mut [Region]) {
    if bookmarks.is_empty() {
        return;
    }
    let mut keys: Vec<Vec<String>> =
        regions.iter().map(|lines| lines.iter().map(|line| letters(&line.text())).collect()).collect();
    for bookmark in bookmarks {
        let title = vec![Word { text: bookmark.title.clone(), ..Word::default() }];
        let level = bookmark.level.min(MAX_LEVEL);
        let (region, range) = find(&letters(&title), bookmark.top, regions, &keys).unwrap_or_else(|| {
            let is_below =
                |line: &Line| line.is_text() && bookmark.top.is_none_or(|top| line.baseline() <= top + 1.0);
            let mut found = regions
                .iter()
                .enumerate()
                .filter_map(|(region, lines)| Some((region, lines.iter().position(is_below)?)));
            let (region, at) = found.next().unwrap_or((0, 0));
            (region, at..at)
        });
        let lines = &mut regions[region];
        let mut text = Text::new();
        lines[range.clone()].iter().for_each(|line| append(&mut text, line.text()));
        // The fuller of the two has the label.
        let text = if letters(&text).len() >= letters(&title).len() { text } else { title };
        let heading = Line { spans: lines[range.start].spans.clone(), role: Role::Heading { level, text } };
        lines.splice(range.clone(), [heading]);
        keys[region].splice(range, [String::new()]);
    }
}

/// Of the lines that say the title, those nearest to where the bookmark leads, or else in the largest type.
fn find(
    title: &str,
    top: Option<f32>,
    regions: &[Region],
    keys: &[Vec<String>],
) -> Option<(usize, std::ops::Range<usize>)> {
    let is_labelled = |long: &str, short: &str| {
        long.strip_suffix(short).is_some_and(|label| {
            label.is_empty()
                || (label.len() <= MAX_LABEL_LEN
                    && short.len() > 2
                    && (label.len() < 4 || label.contains(char::is_numeric)))
        })
    };
    let mut best = None;
    for (region, (lines, keys)) in regions.iter().zip(keys).enumerate() {
        for (start, line) in lines.iter().enumerate().filter(|&(start, _)| !keys[start].is_empty()) {
            let is_alike =
                |&end: &usize| lines[end].is_text() && (lines[end].size() / line.size() - 1.0).abs() < 0.1;
            let mut said = String::new();
            for end in (start..lines.len()).take(MAX_LINES).take_while(is_alike) {
                said.push_str(&keys[end]);
                let cost = top.map_or(0.0, |top| (line.baseline() - top).abs() / 20.0)
                    - lines[end].size()
                    - 0.5 * (end - start) as f32;
                if (is_labelled(&said, title) || is_labelled(title, &said))
                    && best.as_ref().is_none_or(|&(least, _)| cost < least)
                {
                    best = Some((cost, (region, start..end + 1)));
                    break;
                }
            }
        }
    }
    best.map(|(_, place)| place)
}

/// In a file without bookmarks, short paragraphs in large type are headings, the largest of the highest level.
pub(in crate::pdf) fn rank_headings(mut blocks: Vec<&mut Block>) {
    if blocks.iter().any(|block| matches!(block, Block::Heading(..))) {
        return;
    }
    let len = |text: &Text| text.iter().map(|word| word.text.len()).sum::<usize>();
    let mut amounts = std::collections::BTreeMap::<u32, usize>::new();
    for block in &blocks {
        if let Block::Paragraph { text, size, .. } = block {
            *amounts.entry(size.round() as u32).or_default() += len(text);
        }
    }
    let Some((&body, _)) = amounts.iter().max_by_key(|&(_, amount)| amount) else { return };
    let larger: Vec<u32> =
        amounts.into_keys().rev().filter(|&size| size as f32 >= MIN_SIZE_RATIO * body as f32).collect();
    for block in &mut blocks {
        if let Block::Paragraph { text, size, lines: ..=MAX_LINES } = block
            && let Some(rank) = larger.iter().position(|&larger| larger == size.round() as u32)
            && len(text) <= MAX_HEADING_LEN
            && letters(text).chars().filter(|c| c.is_alphabetic()).count() > 1
        {
            **block = Block::Heading((rank + 1).min(MAX_LEVEL), std::mem::take(text));
        }
    }
}

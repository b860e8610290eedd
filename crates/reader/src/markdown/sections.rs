//! The sections of a Markdown text, found by its headings.

use std::fmt::Write;
use std::ops::Range;

use super::ReadError;

/// How many headings an error names.
const MAX_CANDIDATES: usize = 12;

pub(super) struct Section {
    pub level: usize,
    /// The heading as Markdown, without its links' destinations.
    title: String,
    /// From the heading to the next one of its level or above.
    range: Range<usize>,
}

pub(super) fn sections(markdown: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut unfinished: Vec<usize> = Vec::new();
    let mut fence = "";
    let mut offset = 0;
    for line in markdown.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        let line = line.trim_end();
        let run = |mark: char| &line[..line.len() - line.trim_start_matches(mark).len()];
        if !fence.is_empty() {
            if line.starts_with(fence) && line.trim_start_matches(['`', '~']).is_empty() {
                fence = "";
            }
        } else if line.starts_with("~~~") {
            fence = run('~');
        } else if line.starts_with("```") && !line.trim_start_matches('`').contains('`') {
            fence = run('`');
        } else if let level @ 1..=6 = run('#').len()
            && let Some(title) = line[level..].strip_prefix(' ')
        {
            while let Some(ended) = unfinished.pop_if(|&mut open| sections[open].level >= level) {
                sections[ended].range.end = start;
            }
            unfinished.push(sections.len());
            sections.push(Section { level, title: without_links(title), range: start..markdown.len() });
        }
    }
    sections
}

fn without_links(title: &str) -> String {
    let mut plain = String::new();
    let mut chars = title.chars().peekable();
    while let Some(c) = chars.next() {
        match c {
            '\\' => plain.extend([Some(c), chars.next()].into_iter().flatten()),
            ']' if chars.peek() == Some(&'(') => drop(chars.find(|&c| c == ')')),
            '!' if chars.peek() == Some(&'[') => {}
            '[' | ']' => {}
            _ => plain.push(c),
        }
    }
    plain.trim().to_owned()
}

/// A line per section: its number, its heading and its size.
pub(super) fn outline(markdown: &str) -> String {
    let sections = sections(markdown);
    let size = |range: Range<usize>| markdown[range].trim_end().chars().count();
    let Some(first) = sections.first() else {
        return format!("[No headings; {} characters in all.]", size(0..markdown.len()));
    };
    let mut outline = String::new();
    if first.range.start > 0 {
        let _ =
            writeln!(outline, "0. [Before the first heading] ({} characters)", size(0..first.range.start));
    }
    for (number, Section { level, title, range }) in (1..).zip(&sections) {
        let _ = writeln!(
            outline,
            "{number}. {} {title} ({} characters)",
            "#".repeat(*level),
            size(range.clone())
        );
    }
    outline.pop();
    outline
}

/// The section with this number in the outline, else with this heading, else the only one whose heading holds it.
pub(super) fn find<'a>(markdown: &'a str, wanted: &str) -> Result<&'a str, ReadError> {
    let sections = sections(markdown);
    let text = |section: &Section| markdown[section.range.clone()].trim_end();
    match wanted.trim().parse::<usize>() {
        Ok(0) => {
            return Ok(
                markdown[..sections.first().map_or(markdown.len(), |first| first.range.start)].trim_end()
            );
        }
        Ok(number) if number <= sections.len() => return Ok(text(&sections[number - 1])),
        _ => {}
    }
    let fold =
        |title: &str| title.replace(['\\', '*', '`'], "").trim_start_matches('#').trim().to_lowercase();
    let key = fold(wanted);
    let titles: Vec<String> = sections.iter().map(|section| fold(&section.title)).collect();
    let matching = |test: &dyn Fn(&str) -> bool| {
        (0..titles.len()).filter(|&index| test(&titles[index])).collect::<Vec<_>>()
    };
    let exact = matching(&|title| title == key);
    let found = if exact.is_empty() { matching(&|title| title.contains(&key)) } else { exact };
    let list = |indices: &[usize]| {
        let named = indices
            .iter()
            .take(MAX_CANDIDATES)
            .map(|&index| format!("{}. {}", index + 1, sections[index].title));
        let more =
            (indices.len() > MAX_CANDIDATES).then(|| format!("and {} more", indices.len() - MAX_CANDIDATES));
        Some(named.chain(more).collect::<Vec<_>>().join("; "))
            .filter(|list| !list.is_empty())
            .unwrap_or("none".into())
    };
    match found[..] {
        [only] => Ok(text(&sections[only])),
        [] => Err(ReadError::NoSuchSection {
            wanted: wanted.to_owned(),
            candidates: list(&matching(&|_| true)),
        }),
        _ => Err(ReadError::AmbiguousSection { wanted: wanted.to_owned(), candidates: list(&found) }),
    }
}

//! The sections of a Markdown text, found by its headings.

use std::fmt::Write;
use std::ops::Range;

use dom::Dom;

use super::output::{Extras, Landmark, Part, Rendered};
use super::{ReadError, anchors};

/// How many headings an error names.
const MAX_CANDIDATES: usize = 12;

pub(super) struct Section {
    pub level: usize,
    /// The heading as Markdown, without its links' destinations.
    title: String,
    /// From the heading to the next one of its level or above.
    range: Range<usize>,
}

impl Section {
    /// Whether the heading is this text, whatever its case and emphasis.
    pub fn is_titled(&self, text: &str) -> bool {
        fold(&self.title) == fold(text)
    }
}

fn fold(title: &str) -> String {
    title.replace(['\\', '*', '`'], "").trim_start_matches('#').trim().to_lowercase()
}

/// The run of backticks or tildes that opens a block of code.
pub(super) struct Fence<'a>(&'a str);

impl<'a> Fence<'a> {
    pub fn opened_by(line: &'a str) -> Option<Self> {
        let rest = line.trim_start_matches(if line.starts_with('~') { '~' } else { '`' });
        let run = &line[..line.len() - rest.len()];
        (run.len() >= 3 && !(run.starts_with('`') && rest.contains('`'))).then_some(Self(run))
    }

    pub fn is_closed_by(&self, line: &str) -> bool {
        line.starts_with(self.0) && line.trim_start_matches(['`', '~']).trim_end().is_empty()
    }
}

/// The level and the text of a line that is a heading.
pub(super) fn heading(line: &str) -> Option<(usize, &str)> {
    let rest = line.trim_start_matches('#');
    Some((line.len() - rest.len(), rest.strip_prefix(' ')?)).filter(|(level, _)| (1..=6).contains(level))
}

pub(super) fn sections(markdown: &str) -> Vec<Section> {
    let mut sections: Vec<Section> = Vec::new();
    let mut unfinished: Vec<usize> = Vec::new();
    let mut fence: Option<Fence> = None;
    let mut offset = 0;
    for line in markdown.split_inclusive('\n') {
        let start = offset;
        offset += line.len();
        if fence.is_some() {
            fence.take_if(|fence| fence.is_closed_by(line));
        } else if let Some(opened) = Fence::opened_by(line) {
            fence = Some(opened);
        } else if let Some((level, title)) = heading(line.trim_end()) {
            while let Some(ended) = unfinished.pop_if(|&mut open| sections[open].level >= level) {
                sections[ended].range.end = start;
            }
            unfinished.push(sections.len());
            sections.push(Section { level, title: without_links(title), range: start..markdown.len() });
        }
    }
    sections
}

pub(super) fn without_links(title: &str) -> String {
    let mut plain = String::new();
    let mut chars = title.chars().peekable();
    let mut in_code = false;
    while let Some(c) = chars.next() {
        in_code ^= c == '`';
        match c {
            _ if in_code => plain.push(c),
            '\\' => plain.extend([Some(c), chars.next()].into_iter().flatten()),
            ']' if chars.peek() == Some(&'(') => drop(chars.find(|&c| c == ')')),
            '!' if chars.peek() == Some(&'[') => {}
            '[' | ']' => {}
            _ => plain.push(c),
        }
    }
    plain.trim().to_owned()
}

/// A line per section: its number, its heading, its size and its anchor or page. Under it, its entries' anchors.
pub(super) fn outline(dom: &Dom, rendered: &Rendered, within: Range<usize>) -> String {
    let (markdown, page_at) = (&rendered.text, rendered.pagination());
    let size = |range: Range<usize>| markdown[range].trim_end().chars().count();
    let all = sections(markdown);
    let listed: Vec<_> =
        (1..).zip(&all).filter(|(_, section)| within.contains(&section.range.start)).collect();
    let Some((_, first)) = listed.first() else {
        let pages = page_at(within.end).map(|last| format!(", to page {last}")).unwrap_or_default();
        return format!("[No headings; {} characters in all{pages}.]", size(within));
    };
    let mut outline = String::new();
    if first.range.start > within.start && !is_only_notes(&markdown[..first.range.start]) {
        let _ =
            writeln!(outline, "0. [Before the first heading] ({} characters)", size(0..first.range.start));
    }
    for (number, Section { level, title, range }) in listed {
        let anchor = || anchors::of(dom, rendered.heading_at(range.start)?);
        let address = page_at(range.start).map(|page| format!("page {page}")).or_else(anchor);
        let address = address.map(|address| format!(" {address}")).unwrap_or_default();
        let (hashes, size) = ("#".repeat(*level), size(range.clone()));
        let _ = writeln!(outline, "{number}. {hashes} {title} ({size} characters){address}");

        let own_end = all.get(number).map_or(markdown.len(), |next| next.range.start);
        let entries =
            rendered.within(range.start..own_end).iter().filter_map(|landmark| match landmark.part {
                Part::Entry(term) => anchors::of(dom, term),
                _ => None,
            });
        let entries = entries.collect::<Vec<_>>().join(" ");
        if !entries.is_empty() {
            let _ = writeln!(outline, "   {entries}");
        }
    }
    outline.pop();
    outline
}

fn is_page_note(line: &str) -> bool {
    line.strip_prefix("[Page ")
        .is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()) == "]")
}

fn is_only_notes(markdown: &str) -> bool {
    markdown.lines().all(|line| line.is_empty() || is_page_note(line))
}

/// A part of the text that can stand alone: with the page that it starts on, and the footnotes that it cites.
pub(super) fn excerpt(rendered: &Rendered, range: Range<usize>, extras: Extras) -> String {
    let mut text = rendered.text[range.clone()].trim_end();
    while let Some((rest, _)) = text.rsplit_once('\n').filter(|(_, last)| is_page_note(last)) {
        text = rest.trim_end();
    }
    // An entry within another is indented as a whole.
    let indent = &text[..text.len() - text.trim_start_matches(' ').len()];
    let lines = text.split_inclusive('\n').map(|line| line.strip_prefix(indent).unwrap_or(line));
    let mut excerpt = String::new();
    if let Some(page) =
        rendered.pagination()(range.start).filter(|_| extras.notes && !text.starts_with("[Page "))
    {
        let _ = write!(excerpt, "[Page {page}]\n\n");
    }
    excerpt.extend(lines);
    let cited: rustc_hash::FxHashSet<&str> =
        text.split("[^").skip(1).filter_map(|rest| Some(rest.split_once(']')?.0)).collect();
    for Landmark { part, range: note } in &rendered.landmarks {
        if matches!(part, Part::Footnote(label) if cited.contains(label.as_str()) && !range.contains(&note.start))
        {
            excerpt.extend(["\n\n", rendered.text[note.clone()].trim()]);
        }
    }
    excerpt
}

/// What an anchor stands for: the section or the entry that it opens, else its element, else the text up to
/// the next heading.
fn anchored(rendered: &Rendered, sections: &[Section]) -> Option<Range<usize>> {
    let target = &rendered.landmarks.iter().find(|landmark| landmark.part == Part::Target)?.range;
    let next = sections.iter().find(|section| section.range.start >= target.start);
    let entries = rendered.within(target.start..target.start + 1).iter();
    let entry_end =
        entries.filter(|landmark| matches!(landmark.part, Part::Entry(_))).map(|entry| entry.range.end);
    let is_page =
        rendered.within(target.start..target.start + 1).iter().any(|at| matches!(at.part, Part::Page(_)));
    let section_end =
        next.filter(|next| next.range.start == target.start && !is_page).map(|opened| opened.range.end);
    let end = entry_end.chain(section_end).chain([target.end]).max().filter(|&end| end > target.start);
    Some(target.start..end.unwrap_or(next.map_or(rendered.text.len(), |next| next.range.start)))
}

/// The part with this anchor, else the section with this number in the outline, else the one with this
/// heading, else the only one whose heading holds it.
pub(super) fn find(rendered: &Rendered, wanted: &str) -> Result<Range<usize>, ReadError> {
    let sections = sections(&rendered.text);
    if let Some(range) = anchored(rendered, &sections) {
        return Ok(range);
    }
    match wanted.trim().parse::<usize>() {
        Ok(0) => return Ok(0..sections.first().map_or(rendered.text.len(), |first| first.range.start)),
        Ok(number) if number <= sections.len() => return Ok(sections[number - 1].range.clone()),
        _ => {}
    }
    // Markdown has no anchors but those that its renderers make of the headings' letters.
    let is_slug = wanted.strip_prefix('#').is_some_and(|anchor| !anchor.contains([' ', '#']));
    let fold = |title: &str| {
        if is_slug { fold(title).replace(|c: char| !c.is_alphanumeric(), "") } else { fold(title) }
    };
    let key = fold(wanted);
    let titles: Vec<String> = sections.iter().map(|section| fold(&section.title)).collect();
    let matching = |test: &dyn Fn(&str) -> bool| {
        (0..titles.len()).filter(|&index| test(&titles[index])).collect::<Vec<_>>()
    };
    let exact = matching(&|title| title == key);
    let found = if exact.is_empty() && !is_slug { matching(&|title| title.contains(&key)) } else { exact };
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
        [only] => Ok(sections[only].range.clone()),
        [] => Err(ReadError::NoSuchSection {
            wanted: wanted.to_owned(),
            candidates: list(&matching(&|_| true)),
        }),
        _ => Err(ReadError::AmbiguousSection { wanted: wanted.to_owned(), candidates: list(&found) }),
    }
}

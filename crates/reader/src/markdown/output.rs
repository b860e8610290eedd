//! What the renderers of one reading share, and what they leave behind.

use std::ops::{Range, RangeInclusive};

use dom::NodeId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::writer::Writer;

/// What to put in the Markdown besides the page's words.
#[derive(Clone, Copy, Debug)]
pub struct Extras {
    /// The addresses of links.
    pub links: bool,
    /// The addresses of images.
    pub images: bool,
    /// The runtime's own remarks, such as `[collapsed]` and `[Page 3]`.
    pub notes: bool,
}

impl Extras {
    pub const NONE: Self = Self { links: false, images: false, notes: false };
}

impl Default for Extras {
    fn default() -> Self {
        Self { links: true, images: true, notes: true }
    }
}

/// A part of the Markdown that can be asked for or cited.
#[derive(Clone, PartialEq, Eq)]
pub(super) enum Part {
    Heading(NodeId),
    /// A term that has an anchor, with its definition: an entry of an API or a glossary.
    Entry(NodeId),
    Page(u32),
    Footnote(String),
    /// At the start of the block that holds the link.
    Link(NodeId),
    /// The element that the caller's anchor names.
    Target,
}

pub(super) struct Landmark {
    pub part: Part,
    /// Empty, unless the part's end was noted.
    pub range: Range<usize>,
}

/// Markdown with its landmarks, in order.
#[derive(Default)]
pub(super) struct Rendered {
    pub text: String,
    pub landmarks: Vec<Landmark>,
}

impl Rendered {
    pub fn plain(text: String) -> Self {
        Self { text, landmarks: Vec::new() }
    }

    pub fn prepend(&mut self, block: &str) {
        let separator = if self.text.is_empty() { "" } else { "\n\n" };
        let shift = block.len() + separator.len();
        self.text = [block, separator, &self.text].concat();
        for Landmark { range, .. } in &mut self.landmarks {
            *range = range.start + shift..range.end + shift;
        }
    }

    /// The landmarks that start in the range.
    pub fn within(&self, range: Range<usize>) -> &[Landmark] {
        let before = |at| self.landmarks.partition_point(|landmark| landmark.range.start < at);
        &self.landmarks[before(range.start)..before(range.end)]
    }

    /// The element of the heading that starts here.
    pub fn heading_at(&self, at: usize) -> Option<NodeId> {
        self.within(at..at + 1).iter().find_map(|landmark| match landmark.part {
            Part::Heading(node) => Some(node),
            _ => None,
        })
    }

    /// Finds the page that an offset is on, if the document has pages.
    pub fn pagination(&self) -> impl Fn(usize) -> Option<u32> + use<> {
        let start = |landmark: &Landmark| match landmark.part {
            Part::Page(number) => Some((landmark.range.start, number)),
            _ => None,
        };
        let starts: Vec<_> = self.landmarks.iter().filter_map(start).collect();
        move |at| starts[..starts.partition_point(|&(start, _)| start <= at)].last().map(|&(_, page)| page)
    }
}

#[derive(Default)]
pub(super) struct Output {
    pub writer: Writer,
    pub extras: Extras,
    /// The pages to read; all, if there are none.
    pub pages: Vec<RangeInclusive<u32>>,
    pub target: Option<NodeId>,
    /// The frames whose documents have been written.
    pub frames: Vec<NodeId>,
    /// The label of each note whose mark has been written.
    footnotes: FxHashMap<NodeId, String>,
    labels: FxHashSet<String>,
}

impl Output {
    pub fn new(extras: Extras) -> Self {
        Self { extras, ..Self::default() }
    }

    /// Writes Markdown that the caller will place itself, such as a cell's.
    pub fn aside(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let outer = std::mem::take(&mut self.writer);
        write(self);
        let inner = std::mem::replace(&mut self.writer, outer).finish();
        for Landmark { part, .. } in inner.landmarks {
            if matches!(part, Part::Link(_)) {
                self.writer.mark(part);
            }
        }
        inner.text
    }

    pub fn note(&mut self, note: &str) {
        if self.extras.notes {
            self.writer.note(note);
        }
    }

    /// The note's label, made distinct: each table of a page may number its own notes from 1.
    pub fn label_footnote(&mut self, note: NodeId, label: String) -> &str {
        let count = self.footnotes.len();
        self.footnotes.entry(note).or_insert_with(|| match self.labels.insert(label.clone()) {
            true => label,
            false => format!("{label}_{count}"),
        })
    }

    pub fn footnote_label(&self, note: NodeId) -> Option<&str> {
        self.footnotes.get(&note).map(String::as_str)
    }
}

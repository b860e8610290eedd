//! Markdown's block structure: blank lines, and the prefixes of quotes and list items.

use super::escape;
use super::output::{Landmark, Part, Rendered};

/// Deeper quotes and lists are flattened, since every line repeats their prefixes.
const MAX_NESTING: usize = 10;

/// The identity of the list that all footnotes form.
const FOOTNOTES: usize = usize::MAX;
const QUOTE: &str = "> ";

struct Container {
    /// `> `, `- `, `12. `, `: ` or `[^1]: `.
    marker: String,
    /// The spaces that stand for the marker on later lines. A quote has none, and repeats its marker.
    indent: usize,
    /// The list that it is an item of.
    list: Option<usize>,
    started: bool,
}

#[derive(Default)]
pub(super) struct Writer {
    out: String,
    containers: Vec<Container>,
    /// The outermost list that the last line was in.
    last_list: Option<usize>,
    last_block: usize,
    landmarks: Vec<Landmark>,
    /// How many of the landmarks have their place. The others wait for the next block.
    placed: usize,
}

impl Writer {
    /// Starts a quote. If it returns true, [`Writer::close`] must follow.
    pub fn open_quote(&mut self) -> bool {
        self.open(QUOTE.to_owned(), 0, None)
    }

    /// Starts an item of the list with this identity. If it returns true, [`Writer::close`] must follow.
    pub fn open_item(&mut self, list: usize, number: Option<i64>) -> bool {
        let marker = number.map_or("- ".to_owned(), |number| format!("{number}. "));
        let indent = marker.len();
        self.open(marker, indent, Some(list))
    }

    /// Starts a term's definition, as Pandoc writes it. If it returns true, [`Writer::close`] must follow.
    pub fn open_definition(&mut self) -> bool {
        self.open(": ".to_owned(), 2, None)
    }

    /// Starts a footnote. If it returns true, [`Writer::close`] must follow.
    pub fn open_footnote(&mut self, label: &str) -> bool {
        self.open(format!("[^{label}]: "), 4, Some(FOOTNOTES))
    }

    fn open(&mut self, marker: String, indent: usize, list: Option<usize>) -> bool {
        let fits = self.containers.len() < MAX_NESTING;
        if fits {
            self.containers.push(Container { marker, indent, list, started: false });
        }
        fits
    }

    pub fn close(&mut self) {
        self.containers.pop();
    }

    /// Notes that a part starts with the next block. Returns its index, for [`Writer::end_mark`].
    pub fn mark(&mut self, part: Part) -> usize {
        self.landmarks.push(Landmark { part, range: 0..0 });
        self.landmarks.len() - 1
    }

    /// Notes that the part ends here, unless nothing of it has been written.
    pub fn end_mark(&mut self, index: usize) {
        if index < self.placed {
            self.landmarks[index].range.end = self.out.len() - 1;
        }
    }

    pub fn mark_last_block(&mut self, part: Part) {
        if self.placed == self.landmarks.len() && !self.out.is_empty() {
            self.landmarks.push(Landmark { part, range: self.last_block..self.out.len() - 1 });
            self.placed += 1;
        }
    }

    pub fn len(&self) -> usize {
        self.out.len()
    }

    /// Writes inline Markdown, whose newlines are hard breaks.
    pub fn paragraph(&mut self, inline: &str) {
        let mut text = String::with_capacity(inline.len());
        for line in inline.lines() {
            if !text.is_empty() {
                text.push_str("  \n");
            }
            escape::push_line(&mut text, line);
        }
        self.block(&text);
    }

    pub fn heading(&mut self, level: usize, inline: &str) {
        let mut text = inline.replace('\n', " ");
        // A final run of `#` after a space would be taken for decoration.
        if text.ends_with('#') && text.trim_end_matches('#').ends_with(' ') {
            text.insert(text.len() - 1, '\\');
        }
        if !text.is_empty() {
            self.block(&format!("{} {text}", "#".repeat(level.clamp(1, 6))));
        }
    }

    pub fn code(&mut self, language: &str, code: &str) {
        let (code, fence) = escape::fenced(code, 3);
        self.block(&format!("{fence}{language}\n{code}\n{fence}"));
    }

    /// Writes a thematic break, where there is something to break from.
    pub fn rule(&mut self) {
        if self.containers.is_empty() && !self.out.is_empty() && !self.out.ends_with("\n---\n") {
            self.block("---");
        }
    }

    /// Writes a remark of ours, without using up the bullet of an item that has no text yet.
    pub fn note(&mut self, note: &str) {
        let started = self.containers.iter().take_while(|container| container.started).count();
        let waiting = self.containers.split_off(started);
        self.block(note);
        self.containers.extend(waiting);
    }

    /// Writes finished Markdown as a block of its own.
    pub fn block(&mut self, markdown: &str) {
        if markdown.is_empty() {
            return;
        }
        let list = self.containers.iter().find_map(|container| container.list);
        let starts_item =
            self.containers.iter().any(|container| container.list.is_some() && !container.started);
        let continues_list = starts_item && list == self.last_list;
        if !self.out.is_empty() && !continues_list {
            self.line("");
        }
        (self.last_list, self.last_block) = (list, self.out.len());
        for landmark in &mut self.landmarks[self.placed..] {
            landmark.range = self.last_block..self.last_block;
        }
        self.placed = self.landmarks.len();
        markdown.lines().for_each(|line| self.line(line));
    }

    fn line(&mut self, line: &str) {
        let start = self.out.len();
        for container in
            self.containers.iter_mut().take_while(|container| container.started || !line.is_empty())
        {
            if container.started && container.indent > 0 {
                self.out.extend(std::iter::repeat_n(' ', container.indent));
            } else {
                self.out.push_str(&container.marker);
            }
            container.started = true;
        }
        if line.is_empty() {
            self.out.truncate(start + self.out[start..].trim_end().len());
        }
        self.out.extend([line, "\n"]);
    }

    pub fn finish(mut self) -> Rendered {
        self.out.pop();
        self.landmarks.truncate(self.placed);
        Rendered { text: self.out, landmarks: self.landmarks }
    }
}

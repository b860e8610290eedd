//! Joins positioned runs of glyphs into words, lines and paragraphs.

/// Distances in ems: a gap that is a space, a drop that is a new line, and one that is a new paragraph.
const SPACE_GAP: f32 = 0.15;
const LINE_DROP: f32 = 0.6;
const PARAGRAPH_DROP: f32 = 1.7;
/// Kerning and accents step back less than this.
const MAX_OVERLAP: f32 = 2.0;

pub(super) type Point = [f32; 2];

/// Where a run of glyphs lies on the page.
pub(super) struct Run {
    pub start: Point,
    pub end: Point,
    /// One em along the baseline, which need not be level.
    pub em: Point,
}

#[derive(Default)]
pub(super) struct Lines {
    text: String,
    last: Option<Run>,
}

impl Lines {
    pub fn push(&mut self, text: &str, run: Run) {
        let separator = self.last.as_ref().map_or("", |last| separator(last, &run));
        self.last = Some(run);
        if separator.starts_with('\n') {
            self.text.truncate(self.text.trim_end_matches([' ', '\n']).len());
        }
        if !self.text.is_empty() && (separator != " " || !self.text.ends_with([' ', '\n'])) {
            self.text.push_str(separator);
        }
        for c in text.chars() {
            match c {
                'ﬀ'..='ﬄ' => {
                    self.text.push_str(["ff", "fi", "fl", "ffi", "ffl"][c as usize - 'ﬀ' as usize])
                }
                _ if c.is_whitespace() && (self.text.is_empty() || self.text.ends_with([' ', '\n'])) => {}
                _ if c.is_whitespace() => self.text.push(' '),
                _ if c.is_control() => {}
                _ => self.text.push(c),
            }
        }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn finish(self) -> String {
        self.text.trim_end().to_owned()
    }
}

fn separator(last: &Run, next: &Run) -> &'static str {
    let [dx, dy] = [next.start[0] - last.end[0], next.start[1] - last.end[1]];
    // By the larger type, so that a superscript stays on its line.
    let length = |[x, y]: Point| x * x + y * y;
    let [x, y] = if length(last.em) > length(next.em) { last.em } else { next.em };
    let (along, across) = ((dx * x + dy * y) / length([x, y]), ((dy * x - dx * y) / length([x, y])).abs());
    if across > LINE_DROP {
        return if across > PARAGRAPH_DROP { "\n\n" } else { "\n" };
    }
    if (-MAX_OVERLAP..=SPACE_GAP).contains(&along) { "" } else { " " }
}

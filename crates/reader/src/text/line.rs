//! Text gathered piece by piece, with its white space collapsed.

/// A line with single spaces between its words, and none at either end.
#[derive(Default)]
pub(crate) struct Line {
    text: String,
    space_due: bool,
}

impl Line {
    pub fn push(&mut self, piece: &str) {
        let mut run_start = None;
        let mut after_plain_space = false;
        // Runs that are already collapsed, as most prose is, are copied whole.
        for (at, c) in piece.char_indices() {
            if !c.is_whitespace() && !is_soft_break(c) {
                run_start.get_or_insert(at);
                after_plain_space = false;
            } else if c == ' ' && run_start.is_some() && !after_plain_space {
                after_plain_space = true;
            } else {
                if let Some(start) = run_start.take() {
                    self.push_run(&piece[start..at]);
                }
                self.space_due |= !is_soft_break(c);
            }
        }
        if let Some(start) = run_start {
            self.push_run(&piece[start..]);
        }
    }

    fn push_run(&mut self, run: &str) {
        if self.space_due && !self.text.is_empty() {
            self.text.push(' ');
        }
        let trimmed = run.strip_suffix(' ');
        self.text.push_str(trimmed.unwrap_or(run));
        self.space_due = trimmed.is_some();
    }

    /// Ends the current word.
    pub fn space(&mut self) {
        self.space_due = true;
    }

    /// Whether the next piece would continue the last word.
    pub fn is_open(&self) -> bool {
        !self.space_due && !self.text.is_empty()
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn as_str(&self) -> &str {
        &self.text
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Soft hyphens and zero-width spaces show nothing, and would keep a search from finding their word.
pub fn is_soft_break(c: char) -> bool {
    matches!(c, '\u{ad}' | '\u{200b}' | '\u{feff}')
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::Line;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn pieces_collapse_as_their_whole_does(pieces in prop::collection::vec("[aé \n\u{a0}\u{ad}]{0,6}", 0..5)) {
            let mut line = Line::default();
            pieces.iter().for_each(|piece| line.push(piece));
            let whole = pieces.concat().replace('\u{ad}', "");
            prop_assert_eq!(line.finish(), whole.split_whitespace().collect::<Vec<_>>().join(" "));
        }
    }
}

//! Regular expression literals with more groups than the engine has room for.
//!
//! The engine compiles a literal as it parses, so one such literal would fail its whole script. It becomes a call
//! of the `RegExp` constructor, where the embedder can take over.

use crate::{Context, Error, Result};

const COMPLAINT: &str = "too many captures";
const TOO_MANY_GROUPS: usize = 255;

impl Context {
    pub(crate) fn is_too_wide(&self, compiled: &Result) -> bool {
        let Err(Error::Thrown(error)) = compiled else { return false };
        let message = || self.to_string(&self.get(error, "message")?);
        error.is_error() && message().is_ok_and(|message| message == COMPLAINT)
    }

    /// The source with its first wide literal rewritten. The engine does not say where that is, and only a parser
    /// can tell a literal from a division, so the engine is asked about ever closer prefixes.
    pub(crate) fn without_wide_literal(
        &self,
        source: &str,
        compile: impl Fn(&str) -> Result,
    ) -> Option<String> {
        // Parsing polls no limit.
        let complains = |text: &str| self.heap.poll().is_none() && self.is_too_wide(&compile(text));
        let slashes: Vec<_> = source.match_indices('/').map(|(at, _)| at).collect();
        let last = slashes.partition_point(|&at| !complains(&source[..=at]));
        let (closing, probe) = (*slashes.get(last)?, format!("/{}/", "()".repeat(TOO_MANY_GROUPS)));
        let line = source[..closing].rfind('\n').unwrap_or(0);
        let mut openings =
            slashes[..last].iter().filter(|&&at| at >= line).take_while(|_| self.heap.poll().is_none());
        let opening = *openings.find(|&&at| {
            length_of_pattern(&source[at + 1..]) == Some(closing - at - 1)
                && complains(&[&source[..at], &probe].concat())
        })?;
        let pattern = source[opening + 1..closing].replace('\\', "\\\\").replace('"', "\\\"");
        let rest = &source[closing + 1..];
        let (flags, after) = rest.split_at(rest.bytes().take_while(u8::is_ascii_alphabetic).count());
        // This way to the constructor depends on no name that the script may have taken.
        Some(format!("{} new /./.constructor(\"{pattern}\",\"{flags}\"){after}", &source[..opening]))
    }
}

/// Of the literal whose opening slash came before `rest`.
fn length_of_pattern(rest: &str) -> Option<usize> {
    let (mut escaped, mut in_class) = (false, false);
    rest.bytes().position(|byte| {
        match byte {
            _ if escaped => escaped = false,
            b'\\' => escaped = true,
            b'[' => in_class = true,
            b']' => in_class = false,
            b'/' => return !in_class,
            _ => {}
        }
        false
    })
}

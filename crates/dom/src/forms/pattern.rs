//! The `pattern` attribute. <https://html.spec.whatwg.org/multipage/input.html#the-pattern-attribute>

use std::time::{Duration, Instant};

use regress::Regex;

/// A sound pattern searches a short text in microseconds.
const PROBE_TIME: Duration = Duration::from_millis(50);
const PROBE_CHARS: usize = 256;

/// Whether `value` is known not to match. A pattern that does not compile is no constraint.
pub(super) fn mismatches(pattern: &str, value: &str) -> bool {
    let compile = |source: &str| Regex::with_flags(source, "v").ok();
    let whole = compile(pattern).and_then(|_| compile(&format!("^(?:{pattern})$")));
    let repeats_a_group = [")*", ")+", "){"].iter().any(|repeat| pattern.contains(repeat));
    let is_too_slow = || compile(&format!("^(?:{pattern})(?!)")).is_some_and(|never| explodes(&never, value));
    whole.is_some_and(|whole| !(repeats_a_group && is_too_slow()) && whole.find(value).is_none())
}

/// A pattern such as `(a+)+b` takes exponential time, and a search cannot be interrupted. So every path is
/// first tried on ever longer prefixes; if that gets slow, the value is left for the server to judge.
fn explodes(never_matches: &Regex, value: &str) -> bool {
    value.char_indices().take(PROBE_CHARS).any(|(end, _)| {
        let start = Instant::now();
        never_matches.find(&value[..end]);
        start.elapsed() > PROBE_TIME
    })
}

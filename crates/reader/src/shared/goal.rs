//! How well a piece of text answers what the agent said it wants.

use super::strings::fold;

/// Words that say nothing about a goal's subject.
const STOP_WORDS: &[&str] = &[
    "a", "an", "and", "are", "at", "by", "can", "do", "does", "find", "for", "from", "get", "how", "i", "in",
    "is", "it", "me", "my", "of", "on", "or", "page", "show", "that", "the", "this", "to", "what", "where",
    "which", "with",
];
const MAX_TERMS: usize = 32;
/// Shorter terms must match a whole word: "ai" should not find "mail".
const MIN_STEM_CHARS: usize = 4;

/// The terms of a goal. Without one, nothing matches.
#[derive(Default)]
pub struct Goal {
    terms: Vec<String>,
}

impl Goal {
    pub fn new(goal: Option<&str>) -> Goal {
        let folded = fold(goal.unwrap_or_default());
        let has_subject = words(&folded).any(|word| !STOP_WORDS.contains(&word));
        let mut terms = Vec::new();
        for word in words(&folded).filter(|word| !(has_subject && STOP_WORDS.contains(word))) {
            if terms.len() < MAX_TERMS && !terms.iter().any(|term| term == word) {
                terms.push(word.to_owned());
            }
        }
        Goal { terms }
    }

    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    /// The terms that occur in any of `texts`.
    pub fn matched(&self, texts: &[&str]) -> Vec<String> {
        if self.is_empty() {
            return Vec::new();
        }
        let folded = fold(&texts.join(" "));
        self.terms.iter().filter(|term| occurs(term, &folded)).cloned().collect()
    }

    /// The part of the goal, from 0 to 1, that `matched` covers.
    pub fn coverage(&self, matched: &[String]) -> f64 {
        matched.len() as f64 / self.terms.len().max(1) as f64
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

fn occurs(term: &str, text: &str) -> bool {
    // Many scripts are written without spaces, so only ASCII terms respect the edges of words.
    if !term.is_ascii() {
        return text.contains(term);
    }
    let stem = ["ing", "es", "s", "e"]
        .into_iter()
        .find_map(|ending| term.strip_suffix(ending).filter(|stem| stem.len() >= MIN_STEM_CHARS))
        .unwrap_or(term);
    words(text).any(|word| match stem.len() {
        MIN_STEM_CHARS.. => word.starts_with(stem),
        _ => word == stem || word.strip_suffix('s') == Some(stem),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn terms_match_other_forms_but_not_parts_of_words() {
        let goal = Goal::new(Some("Find the AI prices for 東京"));
        assert_eq!(goal.matched(&["Mail us", "/pricing", "新東京駅"]), ["prices", "東京"]);
    }
}

//! What the events of one page add up to, for its verdict.

use crate::{Happening, Limit, Problem, Refusal, Stage};

/// A page can repeat anything endlessly, so lists stop growing here.
const MAX_ENTRIES: usize = 100;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub inline_count: usize,
    pub external_count: usize,
    pub async_count: usize,
    pub executed: usize,
    /// How many times a limit stopped a running script.
    pub interrupted: usize,
    pub budget_exhausted: bool,
    pub errors: Vec<String>,
    pub fetch_errors: Vec<String>,
    pub limits_hit: Vec<Limit>,
    pub refusals: Vec<Refusal>,
    pub missing_apis: Vec<String>,
    pub needs_pixels: Option<String>,
}

impl Report {
    pub(crate) fn note(&mut self, what: &Happening) {
        match what {
            Happening::Navigation(Stage::Committed, _) => *self = Self::default(),
            Happening::ScriptFound { external, is_async } => {
                *if *external { &mut self.external_count } else { &mut self.inline_count } += 1;
                self.async_count += usize::from(*is_async);
            }
            Happening::ScriptRan => self.executed += 1,
            Happening::ScriptInterrupted { out_of_time } => {
                self.interrupted += 1;
                self.budget_exhausted |= out_of_time;
            }
            Happening::Problem(Problem::Script(message)) => add(&mut self.errors, message),
            Happening::Problem(Problem::Fetch(message)) => add(&mut self.fetch_errors, message),
            Happening::Problem(Problem::Limit(limit)) => add(&mut self.limits_hit, limit),
            Happening::Problem(Problem::Refused(refusal)) => add(&mut self.refusals, refusal),
            Happening::MissingApi(name) => add(&mut self.missing_apis, name),
            Happening::NeedsPixels(what) => drop(self.needs_pixels.get_or_insert_with(|| what.clone())),
            _ => {}
        }
    }
}

fn add<T: Clone + PartialEq>(list: &mut Vec<T>, item: &T) {
    if list.len() < MAX_ENTRIES && !list.contains(item) {
        list.push(item.clone());
    }
}

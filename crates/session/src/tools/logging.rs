//! `logs`: what a page has written to its console, thrown and asked for.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::params::number;
use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::Result;
use crate::records::log::{Kind, Line};

pub(super) const LOGS: Tool = Tool {
    name: "logs",
    title: "Logs",
    group: "discovery",
    summary: "The page's console, errors and requests, newest last.",
    details: "For finding out why a page or an action did not do what it should. A session keeps its latest 1,000 lines.",
    example: r#"{"kind":"request","filter":"/api/"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &["filter"],
    handler: Handler::of::<Logs>(),
};

#[derive(Deserialize, JsonSchema)]
struct Logs {
    /// Only lines with this text, in any case.
    filter: Option<String>,
    /// Only lines of this kind.
    kind: Option<Kind>,
    /// Earlier pages and other tabs too.
    #[serde(default)]
    all: bool,
    /// How many of the newest.
    #[serde(default = "number::<50>")]
    limit: usize,
}

impl Call for Logs {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        Ok(self.lines(cx))
    }

    fn tell(self, cx: &mut Context) -> Result<String> {
        Ok(crate::plain::list(self.lines(cx).into_iter().map(|line| line.text.replace('\n', "\n  "))))
    }
}

impl Logs {
    fn lines(self, cx: &mut Context) -> Vec<Line> {
        let filter = self.filter.unwrap_or_default().to_lowercase();
        let is_wanted = |line: &&Line| {
            (self.all || line.page == cx.page().id())
                && self.kind.is_none_or(|kind| kind == line.kind)
                // Masked first, so that a filter cannot guess at a password.
                && cx.mask(line.text.clone()).to_lowercase().contains(&filter)
        };
        let mut lines: Vec<_> = cx.records.log.borrow().0.iter().filter(is_wanted).cloned().collect();
        match lines.drain(..lines.len().saturating_sub(self.limit)).count() {
            0 => {}
            earlier => {
                cx.advise(format!("{earlier} earlier lines are left out; raise `limit`, or give a filter."))
            }
        }
        lines
    }
}

//! Tools that run code, or let a page's code run on.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tab::Settled;

use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::engines::Driver;
use crate::error::{Result, from_tab};
use crate::nav::describe;

pub(super) const EVAL: Tool = Tool {
    name: "eval",
    title: "Evaluate JavaScript",
    group: "interaction",
    summary: "Run JavaScript in the page; returns the last value.",
    details: "Promises are awaited and nodes are described. Globals last as long as the page. It works on \
        a page loaded without scripts too, and then runs none of the page's own; with auto_scripts, they start first.",
    example: r#"{"code":"document.links.length"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["code..."],
    handler: Handler::of::<Eval>(),
};

#[derive(Deserialize, JsonSchema)]
struct Eval {
    /// JavaScript.
    #[serde(alias = "script", alias = "expression")]
    code: String,
}

impl Call for Eval {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.sent_form = None;
        cx.note_action();
        noting_new_page(cx, |driver| driver.eval(&self.code))
    }

    fn tell(self, cx: &mut Context) -> Result<String> {
        Ok(super::to_json(self.run(cx)?)?.to_string())
    }
}

/// For scripts that run outside an action, and so have no receipt.
fn noting_new_page<T>(
    cx: &mut Context,
    run: impl FnOnce(&mut dyn Driver) -> std::result::Result<T, tab::Error>,
) -> Result<T> {
    let (tab, page) = (cx.page().tab().id, cx.page().id());
    cx.need_scripts()?;
    let result = cx.drive(run).map_err(from_tab)?;
    if cx.page().id() != page && cx.page().source.is_some() {
        describe(cx, false)?;
        cx.advise(match cx.page().tab().id {
            now if now == tab => "A script loaded another page, so earlier refs are stale.".into(),
            now => format!("A script opened or closed a window, so the tab {now} is current."),
        });
    }
    Ok(result)
}

pub(super) const SETTLE: Tool = Tool {
    name: "settle",
    title: "Settle",
    group: "interaction",
    summary: "Let pending timers and requests finish.",
    details: "Page time is virtual, so waiting on timers costs nothing. navigate and the actions already \
        settle; this is for work started by eval or still pending.",
    example: r#"{"max_ms":5000}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Settle>(),
};

#[derive(Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Settle {
    /// Page time to allow.
    max_ms: u64,
    /// Turns of the event loop to allow.
    max_iters: usize,
}

impl Default for Settle {
    fn default() -> Self {
        Self { max_ms: 2000, max_iters: 50 }
    }
}

impl Settle {
    pub(super) fn settle(self, cx: &mut Context) -> Result<Settled> {
        noting_new_page(cx, |driver| driver.settle(Duration::from_millis(self.max_ms), self.max_iters))
    }
}

impl Call for Settle {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        self.settle(cx)
    }
}

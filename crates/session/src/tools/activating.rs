//! `activate`: a click, by ref or by text, with a comparison of the page before and after.

use std::hash::{DefaultHasher, Hash, Hasher};

use reader::find::{self, Target, TargetSource};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use tab::Page;

use super::clicking::{Click, Clicked};
use super::notes::read_visible;
use super::{Call, Effects, Handler, Tool};
use crate::actions::{Acted, Needs, act};
use crate::changes::Changes;
use crate::context::Context;
use crate::error::{Error, Result, from_tab};

pub(super) const ACTIVATE: Tool = Tool {
    name: "activate",
    title: "Activate",
    group: "interaction",
    summary: "Click by ref or visible text, and classify the effect.",
    details: "The classification is navigated, dom_changed, network_changed, no_effect, or unsupported \
        when no control has that text.",
    example: r#"{"text":"Load more"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["text..."],
    handler: Handler::with_answers::<Activate>(),
};

#[derive(Serialize, Deserialize, JsonSchema)]
struct Activate {
    /// The element.
    r#ref: Option<String>,
    /// The control's text, if no ref is given.
    text: Option<String>,
}

#[derive(Serialize)]
struct Activated {
    ok: bool,
    classification: &'static str,
    requested: Activate,
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'static str>,
    changes: Changes,
    #[serde(flatten)]
    effect: Option<Effect>,
}

#[derive(Serialize)]
struct Effect {
    target: Target,
    signals: Signals,
    before: Fingerprint,
    after: Fingerprint,
    settle: tab::Settled,
    click: Acted<Clicked>,
}

#[derive(Serialize)]
struct Signals {
    url_changed: bool,
    dom_changed: bool,
    network_changed: bool,
    network_delta: usize,
}

#[derive(Serialize)]
struct Fingerprint {
    url: String,
    title: String,
    dom_hash: String,
    text_hash: String,
}

impl Fingerprint {
    fn of(page: &Page) -> Self {
        let hash = |text: String| {
            let mut hasher = DefaultHasher::new();
            text.hash(&mut hasher);
            format!("{:08x}", hasher.finish() as u32)
        };
        page.peek(|view| Self {
            url: page.url().into(),
            title: view.dom.title(view.document),
            dom_hash: hash(view.dom.inner_html(view.document)),
            text_hash: hash(view.text(view.body())),
        })
    }
}

impl Activate {
    fn target(&self, cx: &mut Context) -> Result<Option<Target>> {
        match (&self.r#ref, &self.text) {
            (Some(reference), _) => {
                let target = cx
                    .page()
                    .peek_at(cx.element(reference)?, |page, node| Target::new(page, node, TargetSource::Ref));
                target.map(Some).map_err(from_tab)
            }
            (None, Some(text)) => {
                cx.page().load_frames();
                Ok(read_visible(cx, false, |page| find::target_by_text(page, text)))
            }
            (None, None) => Err(Error::invalid_params("activate: give `ref` or `text`")),
        }
    }
}

impl Call for Activate {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        cx.need_scripts()?;
        let Some(target) = self.target(cx)? else {
            let (reason, changes) =
                (Some("no_actionable_text_match"), act(cx, Needs::Sight, |_| Ok(()))?.changes);
            return Ok(Activated {
                ok: false,
                classification: "unsupported",
                requested: self,
                reason,
                changes,
                effect: None,
            });
        };
        let before = Fingerprint::of(cx.page());
        let click = Click { r#ref: target.element.r#ref.to_string(), ..Click::default() }.click(cx)?;
        let settle = super::scripting::Settle::default().settle(cx)?;
        let after = Fingerprint::of(cx.page());

        let changes = click.changes.clone();
        let signals = Signals {
            url_changed: before.url != after.url,
            dom_changed: before.dom_hash != after.dom_hash
                || before.text_hash != after.text_hash
                || changes.changed_in_place(),
            network_changed: changes.request_count > 0,
            network_delta: changes.request_count,
        };
        let classification = match signals {
            _ if changes.new_page || signals.url_changed => "navigated",
            Signals { dom_changed: true, .. } => "dom_changed",
            Signals { network_changed: true, .. } => "network_changed",
            _ => "no_effect",
        };
        let (ok, effect) = (click.ok, Some(Effect { target, signals, before, after, settle, click }));
        Ok(Activated { ok, classification, requested: self, reason: None, changes, effect })
    }
}

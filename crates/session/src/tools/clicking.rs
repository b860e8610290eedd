//! `click`, with its buttons, modifiers and files.

use browsing::{Action, Modifiers};
use dom::{Dom, NodeId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Act, Effects, Handler, Tool, params};
use crate::actions::{Acted, Failure, Needs, Target, act};
use crate::context::{Context, SentForm};
use crate::error::Result;
use crate::files;

pub(super) const CLICK: Tool = Tool {
    name: "click",
    title: "Click",
    group: "interaction",
    summary: "Click an element. Follows links, submits forms, toggles boxes.",
    details: "Sends the pointer, mouse and focus events, then does the default action. Returns `changes`, \
        and the new page if there is one. A link to a new window opens a tab; back returns. A \
        stale ref, or an element behind a modal dialog, gives ok: false.",
    example: r#"{"ref":"e:12"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Click>(),
};

#[derive(Default, Deserialize, JsonSchema)]
pub(super) struct Click {
    /// The element, from navigate, snapshot or query.
    pub r#ref: String,
    /// 2 double-clicks.
    pub count: Option<usize>,
    /// Left unless given.
    pub button: Option<Button>,
    /// Keys to hold.
    pub modifiers: Option<Vec<Modifier>>,
    /// Paths, for the file chooser that it opens.
    pub files: Option<Vec<String>>,
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(super) enum Button {
    Left,
    Middle,
    Right,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
pub(super) enum Modifier {
    #[serde(alias = "alt", alias = "Option")]
    Alt,
    #[serde(alias = "control", alias = "Ctrl", alias = "ctrl", alias = "ControlOrMeta")]
    Control,
    #[serde(alias = "meta", alias = "Cmd", alias = "Command")]
    Meta,
    #[serde(alias = "shift")]
    Shift,
}

#[derive(Serialize)]
pub(super) struct Clicked {
    #[serde(flatten)]
    target: Target,
    /// Always null. In 0.0.21 it marks a click that followed no link.
    follow: (),
    checked: Option<bool>,
}

impl Click {
    fn gesture(&self) -> Result<browsing::Click> {
        let holds = |modifier| self.modifiers.iter().flatten().any(|&held| held == modifier);
        let [alt, control, meta, shift] =
            [Modifier::Alt, Modifier::Control, Modifier::Meta, Modifier::Shift].map(holds);
        Ok(browsing::Click {
            // Hosts that must send every parameter send 0 for one left out.
            count: params::within("count", self.count.unwrap_or(1).max(1), 1, 3)? as u8,
            button: match self.button {
                None | Some(Button::Left) => browsing::Button::Left,
                Some(Button::Middle) => browsing::Button::Middle,
                Some(Button::Right) => browsing::Button::Right,
            },
            modifiers: Modifiers { alt, control, meta, shift },
        })
    }

    pub(super) fn click(&self, cx: &mut Context) -> Result<Acted<Clicked>> {
        let (element, gesture) = (cx.element(&self.r#ref).ok(), self.gesture()?);
        let uploads = files::uploads(&cx.config, self.files.as_deref().unwrap_or_default())?;
        let is_plain = gesture == browsing::Click::default() && uploads.is_empty();
        cx.tabs.agent.user.files.replace(Some(uploads).filter(|uploads| !uploads.is_empty()));
        let needs = if is_plain
            && element.is_some_and(|link| cx.page().is_ordinary_link(link))
            && cx.page().mode() != tab::Mode::Scripted
        {
            Needs::Nothing
        } else {
            Needs::Scripts
        };
        let (mut form, mut is_link) = (None, false);
        let acted = act(cx, needs, |actor| {
            let target = actor.reach(&self.r#ref)?;
            (form, is_link) = actor.page().peek_at(target.element, |&reader::Page { dom, .. }, node| {
                (form_sent_by(dom, node).map(|form| dom.reference(form)), is_in_link(dom, node))
            })?;
            actor.perform(Action::Click(target.element, gesture))?;
            if actor.cx.tabs.agent.user.files.take().is_some() {
                return Err(Failure::Refused("it was clicked, but no file chooser took the files".into()));
            }
            let checked = actor.page().peek_at(target.element, |&reader::Page { dom, .. }, node| {
                let field = dom.field_for(node);
                dom.input_type(field).is_checkable().then(|| dom.checked(field))
            });
            Ok(Clicked { target, follow: (), checked: checked.ok().flatten() })
        });
        // A script that sends the form its own way is seen only by its requests.
        let sent = match &acted {
            Ok(Acted { ok, changes, .. }) => {
                changes.submitted.or(form.filter(|_| *ok && changes.request_count > 0))
            }
            Err(_) => cx.records.activity.borrow().submitted,
        };
        let outcome = acted.as_ref().map(|acted| acted.changes.clone()).map_err(Clone::clone);
        cx.sent_form = sent.zip(element).map(|refs| SentForm { refs: refs.into(), outcome });
        let acted = acted?;
        if is_link && acted.changes.url.is_some() { acted.with_page(cx) } else { Ok(acted) }
    }
}

impl Act for Click {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        self.click(cx)
    }
}

fn form_sent_by(dom: &Dom, clicked: NodeId) -> Option<NodeId> {
    dom.form_owner(dom.flat_path(clicked).find(|&node| dom.is_submit_button(node))?)
}

fn is_in_link(dom: &Dom, clicked: NodeId) -> bool {
    dom.flat_path(clicked).any(|node| dom.link_href(node).is_some())
}

//! Tools that do what a user does, apart from clicking.

use browsing::Action;
use dom::Ref;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Act, Effects, Handler, Tool};
use crate::actions::{Acted, After, Failure, Needs, Target, act, fill, send_form_of, type_into};
use crate::context::Context;
use crate::error::{Error, Result};

pub(super) const TYPE: Tool = Tool {
    name: "type",
    title: "Type",
    group: "interaction",
    summary: "Replace a field's value, or pick a select's option.",
    details: "Works on inputs, text areas, editors, rows of one-character boxes and selects (by value or \
        label). A value that the page does not keep gives ok: false. {{secret:NAME}} enters a value \
        from --secrets. For several fields, or to choose in a combobox, use fill.",
    example: r#"{"ref":"e:7","text":"blue widgets"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref", "text..."],
    handler: Handler::of_action::<Type>(),
};

#[derive(Deserialize, JsonSchema)]
struct Type {
    /// The field.
    r#ref: String,
    /// The new value.
    text: String,
}

#[derive(Serialize)]
struct Typed {
    #[serde(flatten)]
    target: Target,
    value: String,
}

impl Act for Type {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let target = actor.aim(&self.r#ref)?;
            Ok(Typed { value: type_into(actor, target.element, &self.text)?, target })
        })
    }
}

pub(super) const SUBMIT: Tool = Tool {
    name: "submit",
    title: "Submit",
    group: "interaction",
    summary: "Submit a form.",
    details: "Takes the form, or a control in it. Fields that fail the page's constraints are listed in \
        changes.validation, and nothing is sent. If the click just before it sent this form, that \
        result is returned and nothing is sent again.",
    example: r#"{"ref":"e:5"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Submit>(),
};

#[derive(Deserialize, JsonSchema)]
struct Submit {
    /// The form.
    r#ref: String,
}

impl Act for Submit {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        let form_of = |cx: &Context, element| {
            let found = cx.page().peek_at(element, |&reader::Page { dom, .. }, node| {
                let form = if dom.tag(node) == "form" { Some(node) } else { dom.form_owner(node) };
                form.map(|form| (dom.reference(form), dom.is_submit_button(node).then_some(element)))
            });
            found.ok().flatten()
        };
        let named = self.r#ref.parse::<Ref>().ok();
        let named = [named, named.and_then(|element| Some(form_of(cx, element)?.0))];
        if let Some(sent) =
            cx.sent_form.take().filter(|sent| named.iter().flatten().any(|named| sent.refs.contains(named)))
        {
            let (detail, after) = (
                Some(Target { element: sent.refs[0], tag: "form".into() }),
                After::Verdict { escalation: None },
            );
            let changes = sent.outcome.map_err(|error| {
                error.map_message(|cause| format!("the click before this sent the form: {cause}"))
            })?;
            return Acted { ok: true, error: None, warnings: Vec::new(), detail, changes, after }
                .with_page(cx);
        }
        let acted = act(cx, Needs::Scripts, |actor| {
            let target = actor.aim(&self.r#ref)?;
            let found = form_of(actor.cx, target.element);
            let (form, submitter) = found
                .ok_or_else(|| Failure::Refused("that is neither a form nor a control of one".into()))?;
            actor.perform(Action::Submit(form, submitter)).map(|()| target)
        });
        acted?.with_page(cx)
    }
}

pub(super) const FILL: Tool = Tool {
    name: "fill",
    title: "Fill",
    group: "interaction",
    summary: "Set form fields {label, name or ref: value}; optionally submit.",
    details: "A value is text, for editors too; true or false for a box or switch; the label or value of an \
        option or radio button; a list for a multiple select or a group of boxes; a path for a file; \
        {{secret:NAME}} for a value from --secrets. An unknown or ambiguous field changes nothing and \
        lists the candidates. A value that the page does not keep gives ok: false. submit clicks the \
        form's default button, and names it; to use another, click it afterwards.",
    example: r#"{"fields":{"Username":"ann","Password":"secret","Remember me":true},"submit":true}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of_action::<Fill>(),
};

#[derive(Deserialize, JsonSchema)]
struct Fill {
    /// Values by label, name or ref.
    fields: Map<String, Value>,
    /// Then submit their form.
    #[serde(default)]
    submit: bool,
    /// Look only in this form, given as a ref.
    form: Option<String>,
}

#[derive(Serialize)]
struct Filled {
    filled: usize,
    /// What was done to send the form.
    #[serde(skip_serializing_if = "Option::is_none")]
    submit: Option<String>,
}

impl Act for Fill {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        if self.fields.is_empty() {
            return Err(Error::invalid_params(format!(
                "fill: `fields` is empty; for example {}",
                FILL.example
            )));
        }
        let mut acted = act(cx, Needs::Scripts, |actor| {
            let form = self.form.map(|form| actor.aim(&form)).transpose()?.map(|form| form.element);
            let submit = match fill(actor, &self.fields, form, self.submit)? {
                _ if !self.submit => None,
                Some(last) => Some(send_form_of(actor, last)?),
                None => Some("pressed nothing, since the form went away when its last field was set".into()),
            };
            Ok(Filled { filled: self.fields.len(), submit })
        })?;
        acted.changes.sending = acted.detail.as_ref().and_then(|filled| filled.submit.clone());
        Ok(acted)
    }
}

pub(super) const PRESS: Tool = Tool {
    name: "press",
    title: "Press a key",
    group: "interaction",
    summary: "Press a key, such as Enter, Tab or Escape.",
    details: "Takes one character or a key's name, with modifiers as in Control+a. Enter in a field \
        submits its form.",
    example: r#"{"key":"Enter","ref":"e:7"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["key", "ref"],
    handler: Handler::of_action::<Press>(),
};

#[derive(Deserialize, JsonSchema)]
struct Press {
    /// As in Control+a.
    key: String,
    /// Focus this element first; by default the key goes to the one last clicked or typed in.
    r#ref: Option<String>,
}

impl Act for Press {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let target = self.r#ref.map(|reference| actor.aim(&reference)).transpose()?;
            actor
                .perform(Action::Press(target.as_ref().map(|target| target.element), self.key))
                .map(|()| target)
        })
    }
}

pub(super) const HOVER: Tool = Tool {
    name: "hover",
    title: "Hover",
    group: "interaction",
    summary: "Move the pointer over an element.",
    details: "Opens the menus and tooltips that scripts or :hover rules show.",
    example: r#"{"ref":"e:12"}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Hover>(),
};

#[derive(Deserialize, JsonSchema)]
struct Hover {
    /// The element.
    r#ref: String,
}

impl Act for Hover {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let target = actor.aim(&self.r#ref)?;
            actor.perform(Action::Hover(target.element)).map(|()| target)
        })
    }
}

pub(super) const DRAG: Tool = Tool {
    name: "drag",
    title: "Drag",
    group: "interaction",
    summary: "Drag one element onto another.",
    details: "Serves HTML drag and drop, sortable lists and sliders. It needs the page's scripts.",
    example: r#"{"ref":"e:12","to":"e:15"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref", "to"],
    handler: Handler::of_action::<Drag>(),
};

#[derive(Deserialize, JsonSchema)]
struct Drag {
    /// The element to drag.
    r#ref: String,
    /// The ref to drop it on.
    to: String,
}

impl Act for Drag {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let (target, to) = (actor.reach(&self.r#ref)?, actor.reach(&self.to)?.element);
            if actor.page().mode() != tab::Mode::Scripted {
                return Err(Failure::Refused("only scripts answer a drag, and none run in this page".into()));
            }
            actor.perform(Action::Drag { from: target.element, to }).map(|()| target)
        })
    }
}

pub(super) const SCROLL: Tool = Tool {
    name: "scroll",
    title: "Scroll",
    group: "interaction",
    summary: "Scroll to wake lazy content.",
    details: "Scrolls a screen at a time: by default to the end of the page, or of the pane that ref names. \
        Any other ref is brought into view. Reading needs no scrolling: this matters only where \
        scripts load more.",
    example: r#"{"pages":2}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Scroll>(),
};

#[derive(Deserialize, JsonSchema)]
struct Scroll {
    /// A pane to scroll, or an element to bring into view.
    r#ref: Option<String>,
    /// Screens to scroll down; up if negative.
    pages: Option<f64>,
}

impl Act for Scroll {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let target = self.r#ref.map(|reference| actor.aim(&reference)).transpose()?;
            let to = target.as_ref().map(|target| target.element);
            let pages = self.pages;
            actor.perform(Action::Scroll { to, pages }).map(|()| target)
        })
    }
}

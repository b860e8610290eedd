//! Tools that do what a user does.

use browsing::Action;
use dom::{Dom, NodeId, Ref};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{Act, Effects, Handler, Tool};
use crate::actions::{Acted, After, Attempt, Failure, Needs, Target, act, fill};
use crate::context::{Context, SentForm};
use crate::error::{Error, Result};

pub(super) const CLICK: Tool = Tool {
    name: "click",
    title: "Click",
    group: "interaction",
    summary: "Click an element. Follows links, submits forms, toggles boxes.",
    details: "Sends the pointer, mouse and focus events, then does the default action. Returns `changes`, \
        and the new page if there is one. A link to a new window opens a tab; back returns. A \
        stale ref gives ok: false.",
    example: r#"{"ref":"e:12"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Click>(),
};

#[derive(Deserialize, JsonSchema)]
pub(super) struct Click {
    /// The element, from navigate, snapshot or query.
    pub r#ref: String,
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
    pub(super) fn click(&self, cx: &mut Context) -> Result<Acted<Clicked>> {
        let element = cx.element(&self.r#ref).ok();
        let needs = if element.is_some_and(|link| cx.page().is_ordinary_link(link))
            && cx.page().mode() != tab::Mode::Scripted
        {
            Needs::Nothing
        } else {
            Needs::Scripts
        };
        let (mut form, mut is_link) = (None, false);
        let acted = act(cx, needs, |actor| {
            let target = actor.aim(&self.r#ref)?;
            (form, is_link) = actor.page().peek_at(target.element, |&reader::Page { dom, .. }, node| {
                (form_sent_by(dom, node).map(|form| dom.reference(form)), is_in_link(dom, node))
            })?;
            actor.perform(Action::Click(target.element))?;
            let checked = actor.page().peek_at(target.element, |&reader::Page { dom, .. }, node| {
                let field = dom.field_for(node);
                dom.input_type(field).is_checkable().then(|| dom.checked(field))
            });
            Ok(Clicked { target, follow: (), checked: checked.ok().flatten() })
        });
        // A script that sends the form its own way is seen only by its requests.
        let sent = match &acted {
            Ok(Acted { changes, .. }) => changes.submitted.or(form.filter(|_| changes.request_count > 0)),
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

pub(super) const TYPE: Tool = Tool {
    name: "type",
    title: "Type",
    group: "interaction",
    summary: "Replace a field's value, or pick a select's option.",
    details: "Works on inputs, text areas, selects (by value or label) and editable elements, and fires \
        the events that frameworks listen for. For several fields, use fill.",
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
            let is_password = actor
                .page()
                .peek_at(target.element, |page, node| page.dom.is_password(page.dom.field_for(node)))?;
            actor.perform(Action::Type(target.element, self.text.clone()))?;
            let value = actor.page().peek_at(target.element, |&reader::Page { dom, .. }, node| {
                match dom.tag(dom.field_for(node)) {
                    "input" | "textarea" | "select" => dom.value(dom.field_for(node)),
                    _ => dom.text_content(dom.field_for(node)),
                }
            });
            Ok(Typed {
                target,
                value: if is_password { crate::passwords::MASK.into() } else { value.unwrap_or(self.text) },
            })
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
            return Acted { ok: true, error: None, detail, changes, after }.with_page(cx);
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
    details: "A value is text; true or false for a box; the label or value of an option or radio button; a \
        list for a multiple select or a group of boxes; a path for a file. An unknown or ambiguous \
        field changes nothing and lists the candidates. submit clicks the form's default button; to \
        use another, click it afterwards.",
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
}

impl Act for Fill {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        if self.fields.is_empty() {
            return Err(Error::invalid_params(format!(
                "fill: `fields` is empty; for example {}",
                FILL.example
            )));
        }
        act(cx, Needs::Scripts, |actor| {
            let form = self.form.map(|form| actor.aim(&form)).transpose()?.map(|form| form.element);
            if let Some(last) = fill(actor, &self.fields, form)?.filter(|_| self.submit) {
                let action = actor.page().peek_at(last, |page, field| send(page.dom, field))??;
                actor.perform(action)?;
            }
            Ok(Filled { filled: self.fields.len() })
        })
    }
}

/// How a user sends the form of `field`. Apps without a form element listen for Enter.
fn send(dom: &Dom, field: NodeId) -> Attempt<Action<Ref>> {
    match dom.form_owner(field).map(|form| (form, dom.default_button(form))) {
        Some((_, Some(button))) if dom.is_disabled(button) => {
            Err(Failure::Refused("the fields are set, but the form's button is disabled".into()))
        }
        Some((_, Some(button))) => Ok(Action::Click(dom.reference(button))),
        Some((form, None)) => Ok(Action::Submit(dom.reference(form), None)),
        None if dom.info(dom.owner(field)).scripting => {
            Ok(Action::Press(Some(dom.reference(field)), "Enter".into()))
        }
        None => Err(Failure::Refused(
            "the fields are set, but are in no form; the page needs exec_scripts".into(),
        )),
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

pub(super) const SCROLL: Tool = Tool {
    name: "scroll",
    title: "Scroll",
    group: "interaction",
    summary: "Scroll to wake lazy content.",
    details: "Scrolls to an element, by a number of screens, or by default to the end of the page. Reading \
        needs no scrolling: this matters only where scripts load more.",
    example: r#"{"pages":2}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of_action::<Scroll>(),
};

#[derive(Deserialize, JsonSchema)]
struct Scroll {
    /// Scroll this element into view.
    r#ref: Option<String>,
    /// Screens to scroll down; up if negative.
    pages: Option<f64>,
}

/// Further than any page is long.
const TO_THE_END: f64 = 1e6;

impl Act for Scroll {
    fn act(self, cx: &mut Context) -> Result<Acted<impl Serialize + use<>>> {
        act(cx, Needs::Scripts, |actor| {
            let target = self.r#ref.map(|reference| actor.aim(&reference)).transpose()?;
            let to = target.as_ref().map(|target| target.element);
            let pages = self.pages.unwrap_or(if to.is_some() { 0.0 } else { TO_THE_END });
            actor.perform(Action::Scroll { to, pages }).map(|()| target)
        })
    }
}

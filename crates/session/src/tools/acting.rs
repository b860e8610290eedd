//! Tools that do what a user does.

use dom::{Dom, NodeId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use web::Action;

use super::moving::with_page;
use super::{Call, Effects, Handler, Tool, to_json};
use crate::actions::{Attempt, Failure, SentForm, Target};
use crate::browser::Browser;
use crate::error::{Error, Result};

pub(super) const CLICK: Tool = Tool {
    name: "click",
    title: "Click",
    group: "interaction",
    summary: "Click an element. Follows links, submits forms, toggles boxes.",
    details: "Sends the pointer, mouse and focus events, then does the default action. Returns `changes`, \
        and the new page if there is one. A link to a new window replaces the page; back returns. A \
        stale ref gives ok: false.",
    example: r#"{"ref":"e:12"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["ref"],
    handler: Handler::of::<Click>(),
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
    pub(super) fn act(&self, browser: &mut Browser) -> Result<crate::actions::Acted<Clicked>> {
        let (mut form, mut is_link) = (None, false);
        let mut acted = browser.act(|browser| {
            let (node, target) = browser.aim(&self.r#ref)?;
            let dom = browser.page.dom.clone();
            form = form_sent_by(&dom.borrow(), node).map(|form| dom.borrow().reference(form));
            is_link = is_in_link(&dom.borrow(), node);
            browser.perform(Action::Click(node))?;
            let dom = dom.borrow();
            let field = dom.field_for(node);
            Ok(Clicked {
                target,
                follow: (),
                checked: dom.input_type(field).is_checkable().then(|| dom.checked(field)),
            })
        })?;
        if is_link && acted.changes.url.is_some() {
            acted = with_page(browser, acted)?;
        }
        // A script that sends the form its own way is seen only by its requests.
        if let Some(form) = browser.call.submitted.or(form.filter(|_| acted.changes.request_count > 0)) {
            let had_page = acted.nav.is_some();
            acted = with_page(browser, acted)?;
            browser.sent_form = Some(SentForm { form, result: to_json(&acted)? });
            acted.nav.take_if(|_| !had_page);
        }
        Ok(acted)
    }
}

impl Call for Click {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        self.act(browser)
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
    handler: Handler::of::<Type>(),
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

impl Call for Type {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.act(|browser| {
            let (node, target) = browser.aim(&self.r#ref)?;
            let dom = browser.page.dom.clone();
            browser.perform(Action::Type(node, self.text))?;
            let dom = dom.borrow();
            let field = dom.field_for(node);
            let value = match dom.tag(field) {
                _ if dom.is_password(field) => crate::passwords::MASK.into(),
                "input" | "textarea" | "select" => dom.value(field),
                _ => dom.text_content(field),
            };
            Ok(Typed { target, value })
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
    handler: Handler::of::<Submit>(),
};

#[derive(Deserialize, JsonSchema)]
struct Submit {
    /// The form.
    r#ref: String,
}

impl Call for Submit {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        if let Some(sent) = browser.sent_form.take().filter(|sent| sent.form.to_string() == self.r#ref) {
            return Ok(sent.result);
        }
        let acted = browser.act(|browser| {
            let (node, target) = browser.aim(&self.r#ref)?;
            let dom = browser.page.dom.borrow();
            let form = if dom.tag(node) == "form" { Some(node) } else { dom.form_owner(node) };
            let form =
                form.ok_or_else(|| Failure::Refused("that is neither a form nor a control of one".into()))?;
            let action = Action::Submit(form, dom.is_submit_button(node).then_some(node));
            drop(dom);
            browser.perform(action).map(|()| target)
        })?;
        to_json(with_page(browser, acted)?)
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
    handler: Handler::of::<Fill>(),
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

impl Call for Fill {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        if self.fields.is_empty() {
            return Err(Error::invalid_params(format!(
                "fill: `fields` is empty; for example {}",
                FILL.example
            )));
        }
        browser.load_sheets();
        browser.act(|browser| {
            let form = self.form.map(|form| browser.aim(&form)).transpose()?.map(|(form, _)| form);
            if let Some(last) = browser.fill(&self.fields, form)?.filter(|_| self.submit) {
                let action = send(&browser.page.dom.borrow(), last)?;
                browser.perform(action)?;
            }
            Ok(Filled { filled: self.fields.len() })
        })
    }
}

/// How a user sends the form of `field`. Apps without a form element listen for Enter.
fn send(dom: &Dom, field: NodeId) -> Attempt<Action> {
    match dom.form_owner(field).map(|form| (form, dom.default_button(form))) {
        Some((_, Some(button))) if dom.is_disabled(button) => {
            Err(Failure::Refused("the fields are set, but the form's button is disabled".into()))
        }
        Some((_, Some(button))) => Ok(Action::Click(button)),
        Some((form, None)) => Ok(Action::Submit(form, None)),
        None if dom.info(dom.owner(field)).scripting => Ok(Action::Press(Some(field), "Enter".into())),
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
        submits its form. Without scripts, only Enter, Space, Backspace and characters have an \
        effect.",
    example: r#"{"key":"Enter","ref":"e:7"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["key", "ref"],
    handler: Handler::of::<Press>(),
};

#[derive(Deserialize, JsonSchema)]
struct Press {
    key: String,
    /// Focus this element first; by default the key goes to the one last clicked or typed in.
    r#ref: Option<String>,
}

impl Call for Press {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.act(|browser| {
            let (node, target) = self.r#ref.map(|reference| browser.aim(&reference)).transpose()?.unzip();
            browser.perform(Action::Press(node, self.key)).map(|()| target)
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
    handler: Handler::of::<Hover>(),
};

#[derive(Deserialize, JsonSchema)]
struct Hover {
    r#ref: String,
}

impl Call for Hover {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.load_sheets();
        browser.act(|browser| {
            let (node, target) = browser.aim(&self.r#ref)?;
            browser.perform(Action::Hover(node)).map(|()| target)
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
    handler: Handler::of::<Scroll>(),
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

impl Call for Scroll {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        browser.act(|browser| {
            let (to, target) = self.r#ref.map(|reference| browser.aim(&reference)).transpose()?.unzip();
            let pages = self.pages.unwrap_or(if to.is_some() { 0.0 } else { TO_THE_END });
            browser.perform(Action::Scroll { to, pages }).map(|()| target)
        })
    }
}

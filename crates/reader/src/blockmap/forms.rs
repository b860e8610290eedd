//! Forms and their controls, as the BlockMap, routes and the page model list them.

use dom::{Dom, NodeId, Ref};
use rustc_hash::FxHashMap;
use serde::Serialize;
use url::Url;

use super::{Census, LABEL_CHARS};
use crate::shared::element::{filled_attr, shown_value};
use crate::shared::strings::excerpt;
use crate::snapshot::Names;
use crate::{Page, Presence};

const MAX_SUBMIT_CANDIDATES: usize = 10;

#[derive(Clone, Debug, Serialize)]
pub struct Input {
    pub r#ref: Ref,
    pub tag: String,
    pub r#type: &'static str,
    pub name: Option<String>,
    pub placeholder: Option<String>,
    pub value: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Form {
    pub r#ref: Ref,
    pub action: String,
    pub method: &'static str,
    pub fields: usize,
    pub controls: Vec<Control>,
    pub submit_candidates: Vec<SubmitCandidate>,
    pub query_preview: Option<QueryPreview>,
    /// A person cannot see the form until something opens it.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub hidden: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Control {
    pub r#ref: Ref,
    pub tag: String,
    pub r#type: &'static str,
    pub name: Option<String>,
    pub label: String,
    pub placeholder: Option<String>,
    pub value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub checked: Option<bool>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disabled: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub options: Option<Vec<Choice>>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Choice {
    pub r#ref: Ref,
    pub text: String,
    pub value: String,
    pub selected: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct SubmitCandidate {
    pub r#ref: Ref,
    pub tag: String,
    pub text: String,
    pub r#type: &'static str,
}

/// What submitting a GET form now would ask for.
#[derive(Clone, Debug, Serialize)]
pub struct QueryPreview {
    pub action: String,
    pub fields: Vec<PreviewField>,
}

#[derive(Clone, Debug, Serialize)]
pub struct PreviewField {
    pub name: String,
    pub r#type: &'static str,
    pub value: String,
    pub redacted: bool,
}

/// A form and the controls that it owns.
pub(crate) struct Fieldset {
    pub form: NodeId,
    pub controls: Vec<NodeId>,
}

pub(crate) struct Forms<'a> {
    page: &'a Page<'a>,
    names: &'a Names<'a>,
}

impl<'a> Forms<'a> {
    pub fn new(page: &'a Page<'a>, names: &'a Names<'a>) -> Self {
        Forms { page, names }
    }

    /// Sorts the controls into their forms in one pass, which asking each form for its own would not be.
    pub fn fieldsets(&self, census: &Census) -> Vec<Fieldset> {
        let mut owned = FxHashMap::<NodeId, Vec<NodeId>>::default();
        for &control in &census.controls {
            if let Some(form) = self.page.dom.form_owner(control) {
                owned.entry(form).or_default().push(control);
            }
        }
        let fieldset = |&form| Fieldset { form, controls: owned.remove(&form).unwrap_or_default() };
        census.forms.iter().map(fieldset).collect()
    }

    pub fn inputs(&self, census: &Census) -> Vec<Input> {
        let dom = self.page.dom;
        let input = |&node| Input {
            r#ref: dom.reference(node),
            tag: dom.tag(node).to_owned(),
            r#type: control_type(dom, node),
            name: dom.attr(node, "name").map(str::to_owned),
            placeholder: dom.attr(node, "placeholder").map(str::to_owned),
            value: Some(shown_value(dom, node)).filter(|value| !value.is_empty()),
        };
        census.controls.iter().filter(|&&node| dom.tag(node) != "button").map(input).collect()
    }

    pub fn describe(&self, fieldset: &Fieldset) -> Form {
        let (dom, form) = (self.page.dom, fieldset.form);
        let fields = fieldset.controls.iter().filter(|&&node| dom.tag(node) != "button");
        let controls: Vec<_> = fields.map(|&node| self.control(node)).collect();
        let method = match filled_attr(dom, form, "method") {
            Some(method) if method.eq_ignore_ascii_case("post") => "post",
            Some(method) if method.eq_ignore_ascii_case("dialog") => "dialog",
            _ => "get",
        };
        let action = self.action(form).filter(|_| method == "get");
        let is_concealed = |&node: &NodeId| self.page.presence(node) == Presence::Concealed;
        Form {
            r#ref: dom.reference(form),
            action: dom.attr(form, "action").unwrap_or_default().to_owned(),
            method,
            fields: controls.len(),
            submit_candidates: self.submit_candidates(fieldset),
            query_preview: action.map(|url| QueryPreview { action: url.into(), fields: entries(&controls) }),
            controls,
            hidden: is_concealed(&form) && fieldset.controls.iter().all(is_concealed),
        }
    }

    /// Where a form is sent. A GET replaces the query, so it is left off, with any password in it.
    pub fn action(&self, form: NodeId) -> Option<Url> {
        let dom = self.page.dom;
        let mut url = match filled_attr(dom, form, "action") {
            Some(action) => dom.resolve_url(form, action)?,
            None => dom.own_url(self.page.document)?,
        };
        if !filled_attr(dom, form, "method").is_some_and(|method| method.eq_ignore_ascii_case("post")) {
            url.set_query(None);
        }
        url.set_fragment(None);
        Some(url)
    }

    fn control(&self, node: NodeId) -> Control {
        let dom = self.page.dom;
        let r#type = control_type(dom, node);
        let choice = |option| Choice {
            r#ref: dom.reference(option),
            text: dom.option_text(option),
            value: dom.value(option),
            selected: dom.selected(option),
        };
        Control {
            r#ref: dom.reference(node),
            tag: dom.tag(node).to_owned(),
            r#type,
            name: dom.attr(node, "name").map(str::to_owned),
            label: if r#type == "hidden" {
                String::new()
            } else {
                excerpt(&self.names.name(node), LABEL_CHARS)
            },
            placeholder: dom.attr(node, "placeholder").map(str::to_owned),
            value: shown_value(dom, node),
            checked: matches!(r#type, "checkbox" | "radio").then(|| dom.checked(node)),
            required: dom.has_attr(node, "required"),
            disabled: dom.is_disabled(node),
            options: (r#type == "select").then(|| dom.options(node).into_iter().map(choice).collect()),
        }
    }

    fn submit_candidates(&self, fieldset: &Fieldset) -> Vec<SubmitCandidate> {
        let dom = self.page.dom;
        let candidate = |&node| SubmitCandidate {
            r#ref: dom.reference(node),
            tag: dom.tag(node).to_owned(),
            text: self.names.caption(node, LABEL_CHARS),
            r#type: control_type(dom, node),
        };
        let submitters = fieldset.controls.iter().filter(|&&node| dom.is_submit_button(node));
        submitters.take(MAX_SUBMIT_CANDIDATES).map(candidate).collect()
    }
}

/// The names and values that the controls would send, without a submitter.
pub(crate) fn entries(controls: &[Control]) -> Vec<PreviewField> {
    let mut fields = Vec::new();
    for control in controls.iter().filter(|control| !control.disabled && control.checked != Some(false)) {
        let Some(name) = control.name.as_ref().filter(|name| !name.is_empty()) else { continue };
        let field = |value: &String| PreviewField {
            name: name.clone(),
            r#type: control.r#type,
            value: value.clone(),
            redacted: control.r#type == "password",
        };
        match (&control.options, control.r#type) {
            (_, "submit" | "button" | "image" | "reset") => {}
            (Some(options), _) => {
                fields.extend(options.iter().filter(|o| o.selected).map(|o| field(&o.value)))
            }
            (None, _) => fields.push(field(&control.value)),
        }
    }
    fields
}

pub(super) fn control_type(dom: &Dom, node: NodeId) -> &'static str {
    match dom.tag(node) {
        "input" => dom.input_type(node).as_str(),
        "select" => "select",
        "textarea" => "textarea",
        "button" if dom.is_submit_button(node) => "submit",
        "button" if dom.attr(node, "type").is_some_and(|kind| kind.eq_ignore_ascii_case("reset")) => "reset",
        _ => "button",
    }
}

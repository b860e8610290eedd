//! Form submission.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-submission-algorithm>

use super::encoding::url_encoded;
use super::{Activation, Enctype, Entry, InputType, Method, Navigation};
use crate::{Dom, NodeId};

/// A form, and the button that submits it, whose `form*` attributes override the form's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Submission {
    pub form: NodeId,
    pub submitter: Option<NodeId>,
}

impl Submission {
    fn setting<'a>(self, dom: &'a Dom, name: &str) -> Option<&'a str> {
        let overridden = self.submitter.and_then(|button| dom.attr(button, &format!("form{name}")));
        overridden.or_else(|| dom.attr(self.form, name))
    }

    fn method_is(self, dom: &Dom, keyword: &str) -> bool {
        self.setting(dom, "method").is_some_and(|method| method.eq_ignore_ascii_case(keyword))
    }

    pub fn validates(self, dom: &Dom) -> bool {
        self.setting(dom, "novalidate").is_none()
    }

    /// Whether the form has `method=dialog`, and so sends nothing.
    pub fn closes_dialog(self, dom: &Dom) -> bool {
        self.method_is(dom, "dialog")
    }

    /// The open dialog around the form, and the return value to close it with.
    pub fn dialog_result(self, dom: &Dom) -> Option<(NodeId, Option<String>)> {
        let dialog =
            dom.ancestor_with_tag(self.form, "dialog").filter(|&dialog| dom.has_attr(dialog, "open"))?;
        let result = self.submitter.and_then(|button| match dom.input_type(button) {
            InputType::Image => Some("0,0"),
            _ => dom.attr(button, "value"),
        });
        Some((dialog, result.map(Into::into)))
    }

    /// The request that sends `entries`; `None` if the action is not a URL.
    pub fn navigation(self, dom: &Dom, entries: &[Entry]) -> Option<Navigation> {
        let url = match self.setting(dom, "action").map(str::trim_ascii).filter(|action| !action.is_empty()) {
            Some(action) => dom.resolve_url(self.form, action)?,
            None => dom.info(dom.owner(self.form)).url.clone(),
        };
        let encoding = dom.form_encoding(self.form);
        let mut navigation = dom.navigation_from(self.form, url, self.setting(dom, "target"));
        match navigation.url.scheme() {
            "javascript" | "data" => {}
            _ if self.method_is(dom, "post") => {
                let enctype = Enctype::from_attribute(self.setting(dom, "enctype").unwrap_or(""));
                navigation.method = Method::Post;
                navigation.body = Some(enctype.encode(entries, encoding));
            }
            _ => navigation.url.set_query(Some(&url_encoded(entries, encoding))),
        }
        navigation.form = Some(self.form);
        Some(navigation)
    }
}

impl Dom {
    /// Validates and submits `form`, as `requestSubmit` does.
    pub fn submit(&mut self, form: NodeId, submitter: Option<NodeId>) -> Activation {
        let submission = Submission { form, submitter };
        let invalid = if submission.validates(self) { self.invalid_controls(form) } else { Vec::new() };
        if !invalid.is_empty() {
            return Activation::Invalid(invalid);
        }
        if submission.closes_dialog(self) {
            let Some((dialog, result)) = submission.dialog_result(self) else { return Activation::None };
            self.close_dialog(dialog, result);
            return Activation::Toggled;
        }
        let navigation = submission.navigation(self, &self.form_entries(form, submitter));
        navigation.map_or(Activation::None, Activation::Navigate)
    }

    /// What Enter in `field` submits: a submitter, which is to be clicked, or else the form alone.
    ///
    /// <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#implicit-submission>
    pub fn implicit_submission(&self, field: NodeId) -> Option<Submission> {
        let form = self.form_owner(field)?;
        let submitter = self.default_button(form);
        let blocks = |&control: &NodeId| self.tag(control) == "input" && self.input_type(control).is_field();
        let possible =
            submitter.is_some() || self.form_controls(form).into_iter().filter(blocks).count() <= 1;
        possible.then_some(Submission { form, submitter })
    }
}

//! The value of a control: reading, setting, sanitising and resetting it.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#dom-input-value>

use cssparser::color::{parse_hash_color, parse_named_color};
use url::Host;

use super::{InputType, TextSelection, UploadFile, ValueMode};
use crate::{Dom, NodeId, Reaction};

pub(super) fn utf16_length(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

impl Dom {
    /// What the `value` property gives. Passwords are not masked.
    pub fn value(&self, node: NodeId) -> String {
        let attribute = self.attr(node, "value");
        match self.tag(node) {
            "input" => match self.input_type(node).value_mode() {
                ValueMode::Value => self.sanitize(node, self.dirty_value(node).or(attribute).unwrap_or("")),
                ValueMode::Default => attribute.unwrap_or("").into(),
                ValueMode::DefaultOn => attribute.unwrap_or("on").into(),
                ValueMode::Filename => self
                    .files(node)
                    .first()
                    .map(|file| format!(r"C:\fakepath\{}", file.name))
                    .unwrap_or_default(),
            },
            "textarea" => match self.dirty_value(node) {
                Some(value) => value.into(),
                None => self.sanitize(node, &self.default_value(node)),
            },
            "select" => {
                self.selected_options(node).first().map(|&option| self.value(option)).unwrap_or_default()
            }
            "option" => attribute.map_or_else(|| self.option_text(node), Into::into),
            "output" => self.text_content(node),
            _ => attribute.unwrap_or("").into(),
        }
    }

    /// The value that a reset gives an `input`, `textarea` or `output`.
    pub fn default_value(&self, node: NodeId) -> String {
        match self.tag(node) {
            "textarea" => self.child_text(node),
            "output" => self.dirty_value(node).map_or_else(|| self.text_content(node), Into::into),
            _ => self.attr(node, "value").unwrap_or("").into(),
        }
    }

    /// The text that a user sees in a field, which for a half-typed number is more than its value.
    pub fn field_text(&self, node: NodeId) -> String {
        match self.dirty_value(node) {
            Some(typed) if self.edited_by_user(node) => typed.into(),
            _ => self.value(node),
        }
    }

    /// Sets the `value` property, as a script does. For a file input, any value clears the files.
    pub fn set_value(&mut self, node: NodeId, value: &str) {
        match (self.tag(node), self.input_type(node).value_mode()) {
            ("input" | "textarea", ValueMode::Value) => {
                let value = self.sanitize(node, value);
                let changed = value != self.field_text(node);
                let state = self.control_mut(node);
                if changed {
                    state.selection = TextSelection::caret(utf16_length(&value));
                }
                state.edited_by_user = false;
                state.value = Some(value);
            }
            ("input", ValueMode::Filename) => self.set_files(node, Vec::new()),
            ("select", _) => {
                let option = self.options(node).into_iter().find(|&option| self.value(option) == value);
                self.select_only(node, option.as_slice());
            }
            ("output", _) => {
                self.control_mut(node).value = Some(self.default_value(node));
                self.set_text(node, value);
            }
            _ => self.set_attr(node, "value", value),
        }
    }

    /// Sets the `defaultValue` of an `output`.
    pub fn set_output_default(&mut self, output: NodeId, value: &str) {
        match self.dirty_value(output) {
            Some(_) => self.control_mut(output).value = Some(value.into()),
            None => self.set_text(output, value),
        }
    }

    /// Sets a field's text and caret as a user's edit does.
    pub fn set_field_text(&mut self, field: NodeId, text: String, caret: usize) {
        let state = self.control_mut(field);
        state.value = Some(text);
        state.edited_by_user = true;
        state.selection = TextSelection::caret(caret);
    }

    /// The selection of a text control, kept within its text.
    pub fn text_selection(&self, field: NodeId) -> TextSelection {
        let selection = self.control(field).map(|state| state.selection).unwrap_or_default();
        let length = utf16_length(&self.field_text(field));
        TextSelection { start: selection.start.min(length), end: selection.end.min(length), ..selection }
    }

    pub fn files(&self, input: NodeId) -> &[UploadFile] {
        self.control(input).map_or(&[], |state| &state.files)
    }

    pub fn set_files(&mut self, input: NodeId, files: Vec<UploadFile>) {
        self.control_mut(input).files = files;
    }

    /// Resets a form's controls. <https://html.spec.whatwg.org/multipage/#concept-form-reset>
    pub fn reset_form(&mut self, form: NodeId) {
        for control in self.form_controls(form) {
            match self.tag(control) {
                "input" | "textarea" => {
                    let state = self.control_mut(control);
                    (state.value, state.checked) = (None, None);
                    (state.edited_by_user, state.checked_is_dirty) = (false, false);
                    state.files.clear();
                    self.claim_radio_group(control);
                }
                "select" => self.reset_select(control),
                "output" => {
                    if let Some(default) = self.control_mut(control).value.take() {
                        self.set_text(control, &default);
                    }
                }
                _ => self.react(control, Reaction::FormReset),
            }
        }
    }

    pub(super) fn dirty_value(&self, node: NodeId) -> Option<&str> {
        self.control(node)?.value.as_deref()
    }

    pub(super) fn edited_by_user(&self, node: NodeId) -> bool {
        self.control(node).is_some_and(|state| state.edited_by_user)
    }

    /// The value sanitisation algorithm of an `input`, or the newline normalisation of a `textarea`.
    pub fn sanitize(&self, node: NodeId, text: &str) -> String {
        if self.tag(node) == "textarea" {
            return text.replace("\r\n", "\n").replace('\r', "\n");
        }
        let one_line = || text.replace(['\r', '\n'], "");
        match self.input_type(node) {
            InputType::Email if self.has_attr(node, "multiple") => {
                one_line().split(',').map(email_address).collect::<Vec<_>>().join(",")
            }
            InputType::Email => email_address(&one_line()),
            InputType::Url => one_line().trim_ascii().into(),
            InputType::Color => simple_color(text).unwrap_or_else(|| "#000000".into()),
            kind @ InputType::Range => kind.to_text(self.numeric_range(node).nearest(kind.to_number(text))),
            kind @ InputType::DateTimeLocal => {
                kind.to_number(text).map(|ms| kind.to_text(ms)).unwrap_or_default()
            }
            kind if kind.is_numeric() && kind.to_number(text).is_none() => String::new(),
            _ => one_line(),
        }
    }

    /// Moves the value between attribute and state. <https://html.spec.whatwg.org/multipage/#input-type-change>
    pub(super) fn input_type_changed(&mut self, input: NodeId, old: InputType) {
        let new = self.input_type(input);
        if old == new || self.control(input).is_none() {
            return;
        }
        let state = self.control_mut(input);
        state.files.clear();
        if new.has_selection() && !old.has_selection() {
            state.selection = TextSelection::default();
        }
        let Some(value) = state.value.take() else { return };
        match new.value_mode() {
            ValueMode::Value => self.control_mut(input).value = Some(self.sanitize(input, &value)),
            ValueMode::Default | ValueMode::DefaultOn if !value.is_empty() => {
                self.set_attr(input, "value", &value)
            }
            _ => {}
        }
    }
}

/// A colour given by name or in hexadecimal, as `#rrggbb`.
pub(super) fn simple_color(text: &str) -> Option<String> {
    let (red, green, blue) = match text.strip_prefix('#') {
        Some(hex) => parse_hash_color(hex.as_bytes()).ok().map(|(red, green, blue, _)| (red, green, blue))?,
        None => parse_named_color(text).ok()?,
    };
    Some(format!("#{red:02x}{green:02x}{blue:02x}"))
}

/// Trimmed, and with an international domain in its ASCII form.
fn email_address(text: &str) -> String {
    let address = text.trim_ascii();
    let international = address.split_once('@').filter(|(_, domain)| !domain.is_ascii());
    let converted =
        international.and_then(|(local, domain)| Some(format!("{local}@{}", Host::parse(domain).ok()?)));
    converted.unwrap_or_else(|| address.into())
}

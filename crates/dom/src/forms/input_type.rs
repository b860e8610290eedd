//! The states of `input`'s `type` attribute, and what applies to each.
//!
//! <https://html.spec.whatwg.org/multipage/input.html#attr-input-type>

use crate::{Dom, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InputType {
    Text,
    Hidden,
    Search,
    Tel,
    Url,
    Email,
    Password,
    Date,
    Month,
    Week,
    Time,
    DateTimeLocal,
    Number,
    Range,
    Color,
    Checkbox,
    Radio,
    File,
    Submit,
    Image,
    Reset,
    Button,
}

use InputType::*;

/// In the order of the variants.
const KEYWORDS: [(&str, InputType); 22] = [
    ("text", Text),
    ("hidden", Hidden),
    ("search", Search),
    ("tel", Tel),
    ("url", Url),
    ("email", Email),
    ("password", Password),
    ("date", Date),
    ("month", Month),
    ("week", Week),
    ("time", Time),
    ("datetime-local", DateTimeLocal),
    ("number", Number),
    ("range", Range),
    ("color", Color),
    ("checkbox", Checkbox),
    ("radio", Radio),
    ("file", File),
    ("submit", Submit),
    ("image", Image),
    ("reset", Reset),
    ("button", Button),
];

/// Where an `input`'s value is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueMode {
    Value,
    Default,
    DefaultOn,
    Filename,
}

impl InputType {
    pub(super) fn from_attribute(value: Option<&str>) -> Self {
        let known =
            value.and_then(|value| KEYWORDS.iter().find(|(name, _)| name.eq_ignore_ascii_case(value)));
        known.map_or(Text, |&(_, kind)| kind)
    }

    pub fn as_str(self) -> &'static str {
        KEYWORDS[self as usize].0
    }

    pub fn value_mode(self) -> ValueMode {
        match self {
            Hidden | Submit | Image | Reset | Button => ValueMode::Default,
            Checkbox | Radio => ValueMode::DefaultOn,
            File => ValueMode::Filename,
            _ => ValueMode::Value,
        }
    }

    /// Free text, to which `pattern` and the length limits apply.
    pub fn is_text(self) -> bool {
        matches!(self, Text | Search | Tel | Url | Email | Password)
    }

    pub fn is_temporal(self) -> bool {
        matches!(self, Date | Month | Week | Time | DateTimeLocal)
    }

    /// Whether `min`, `max` and `step` apply.
    pub fn is_numeric(self) -> bool {
        self.is_temporal() || matches!(self, Number | Range)
    }

    /// A field to type in: `readonly` applies, and it blocks implicit submission.
    pub fn is_field(self) -> bool {
        self.is_text() || self.is_temporal() || self == Number
    }

    pub fn is_checkable(self) -> bool {
        matches!(self, Checkbox | Radio)
    }

    pub fn is_button(self) -> bool {
        matches!(self, Submit | Image | Reset | Button)
    }

    /// Whether scripts can read and set the selection.
    pub fn has_selection(self) -> bool {
        self.is_text() && self != Email
    }
}

impl Dom {
    /// The type of an `input`, or of a `button`: `Submit`, `Reset` or `Button`. Anything else is `Text`.
    pub fn input_type(&self, node: NodeId) -> InputType {
        let written = InputType::from_attribute(self.attr(node, "type"));
        match self.tag(node) {
            "input" => written,
            "button" if matches!(written, Submit | Reset | Button) => written,
            "button" if self.has_attr(node, "command") || self.has_attr(node, "commandfor") => Button,
            "button" => Submit,
            _ => Text,
        }
    }

    pub fn is_password(&self, node: NodeId) -> bool {
        self.tag(node) == "input"
            && (self.attr_is(node, "type", "password") || self.has_flag(node, crate::Flags::WAS_PASSWORD))
    }

    pub fn is_submit_button(&self, node: NodeId) -> bool {
        matches!(self.input_type(node), Submit | Image)
    }

    /// A `textarea`, or an `input` that takes text key by key.
    pub fn is_text_control(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "input" => self.input_type(node).is_text() || self.input_type(node) == Number,
            tag => tag == "textarea",
        }
    }
}

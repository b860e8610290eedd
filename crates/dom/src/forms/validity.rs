//! Constraint validation.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constraints>

use bitflags::bitflags;
use url::Url;

use super::pattern::mismatches;
use super::value::utf16_length;
use super::{InputType, parse_non_negative};
use crate::{Dom, NodeId};

bitflags! {
    /// The ways in which a control is invalid; empty when it is valid.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Validity: u16 {
        // In the order in which Chromium picks the one to report.
        const CUSTOM_ERROR = 1;
        const BAD_INPUT = 1 << 1;
        const VALUE_MISSING = 1 << 2;
        const TYPE_MISMATCH = 1 << 3;
        const PATTERN_MISMATCH = 1 << 4;
        const TOO_LONG = 1 << 5;
        const TOO_SHORT = 1 << 6;
        const RANGE_UNDERFLOW = 1 << 7;
        const RANGE_OVERFLOW = 1 << 8;
        const STEP_MISMATCH = 1 << 9;
    }
}

impl Dom {
    /// Whether `node` is a candidate for constraint validation.
    pub fn will_validate(&self, node: NodeId) -> bool {
        let kind = self.input_type(node);
        let validates = match self.tag(node) {
            "input" if matches!(kind, InputType::Hidden | InputType::Reset | InputType::Button) => false,
            "input" | "textarea" => !self.has_attr(node, "readonly"),
            "button" => kind == InputType::Submit,
            "select" => true,
            _ => self.custom_control(node).is_some() && !self.has_attr(node, "readonly"),
        };
        validates && !self.is_disabled(node) && self.ancestor_with_tag(node, "datalist").is_none()
    }

    /// Whether a control fails validation, or a form or fieldset holds one that does.
    pub fn is_invalid(&self, node: NodeId) -> bool {
        let fails = |control| self.will_validate(control) && !self.validity(control).is_empty();
        match self.tag(node) {
            "form" => self.form_controls(node).into_iter().any(fails),
            "fieldset" => self.descendants(node).any(fails),
            _ => fails(node),
        }
    }

    /// The controls of `form` that fail validation, each with its message.
    pub fn invalid_controls(&self, form: NodeId) -> Vec<(NodeId, String)> {
        let with_message = |control| Some((control, self.validation_message(control)?));
        self.form_controls(form).into_iter().filter_map(with_message).collect()
    }

    /// Whether `required` is present and applies.
    pub fn is_required(&self, node: NodeId) -> bool {
        let kind = self.input_type(node);
        let applies = match self.tag(node) {
            "input" => kind.is_field() || kind.is_checkable() || kind == InputType::File,
            tag => matches!(tag, "select" | "textarea"),
        };
        applies && self.has_attr(node, "required")
    }

    pub fn validity(&self, node: NodeId) -> Validity {
        if let Some(custom) = self.custom_control(node) {
            return custom.validity;
        }
        let mut validity = Validity::empty();
        validity.set(Validity::CUSTOM_ERROR, self.control(node).is_some_and(|s| !s.custom_error.is_empty()));
        validity.set(Validity::VALUE_MISSING, self.is_value_missing(node));
        if !matches!(self.tag(node), "input" | "textarea") {
            return validity;
        }
        let (kind, value) = (self.input_type(node), self.value(node));
        if value.is_empty() {
            validity.set(Validity::BAD_INPUT, kind.is_numeric() && !self.field_text(node).is_empty());
        } else if kind.is_text() {
            validity |= self.text_validity(node, &value);
        } else if let Some(number) = kind.to_number(&value) {
            validity |= self.number_validity(node, number);
        }
        validity
    }

    /// `minlength` or `maxlength`.
    pub fn length_limit(&self, node: NodeId, attribute: &str) -> Option<usize> {
        let limit = self.attr(node, attribute).filter(|_| self.input_type(node).is_text())?;
        parse_non_negative(limit)?.try_into().ok()
    }

    fn is_value_missing(&self, node: NodeId) -> bool {
        match self.input_type(node) {
            InputType::Radio => {
                let in_required_group = |key| self.tree_index(node).required_radio_groups.contains(&key);
                self.checked_radio(node).is_none()
                    && self.radio_group_key(node).is_some_and(in_required_group)
            }
            _ if !self.is_required(node) => false,
            InputType::Checkbox => !self.checked(node),
            InputType::File => self.files(node).is_empty(),
            _ if self.tag(node) == "select" => {
                self.selected_options(node).iter().all(|&option| self.is_placeholder(node, option))
            }
            _ => self.value(node).is_empty() && !self.is_disabled(node) && !self.has_attr(node, "readonly"),
        }
    }

    fn is_placeholder(&self, select: NodeId, option: NodeId) -> bool {
        self.is_drop_down(select)
            && self.parent(option) == Some(select)
            && self.option_list(select).next() == Some(option)
            && self.value(option).is_empty()
    }

    /// The addresses in an e-mail field that takes several, or else the one value.
    pub(super) fn value_parts<'a>(&self, node: NodeId, value: &'a str) -> Vec<&'a str> {
        let is_list = self.input_type(node) == InputType::Email && self.has_attr(node, "multiple");
        if is_list { value.split(',').collect() } else { vec![value] }
    }

    fn text_validity(&self, node: NodeId, value: &str) -> Validity {
        let mut validity = Validity::empty();
        let parts = self.value_parts(node, value);
        let mismatch = match self.input_type(node) {
            InputType::Email => !parts.iter().all(|address| is_email(address)),
            InputType::Url => Url::parse(value).is_err(),
            _ => false,
        };
        validity.set(Validity::TYPE_MISMATCH, mismatch);
        if let Some(pattern) = self.attr(node, "pattern").filter(|_| self.tag(node) == "input") {
            validity.set(Validity::PATTERN_MISMATCH, parts.iter().any(|part| mismatches(pattern, part)));
        }
        if self.edited_by_user(node) {
            let length = utf16_length(value);
            validity.set(
                Validity::TOO_LONG,
                self.length_limit(node, "maxlength").is_some_and(|max| length > max),
            );
            validity.set(
                Validity::TOO_SHORT,
                self.length_limit(node, "minlength").is_some_and(|min| length < min),
            );
        }
        validity
    }

    fn number_validity(&self, input: NodeId, number: f64) -> Validity {
        let range = self.numeric_range(input);
        let mut validity = Validity::empty();
        validity.set(Validity::RANGE_UNDERFLOW, range.min.is_some_and(|min| number < min));
        validity.set(Validity::RANGE_OVERFLOW, range.max.is_some_and(|max| number > max));
        // A range of times may wrap past midnight: only the gap between its ends is outside.
        let wraps = self.input_type(input) == InputType::Time && range.max.is_some() && range.min > range.max;
        if wraps && validity != Validity::RANGE_UNDERFLOW | Validity::RANGE_OVERFLOW {
            validity = Validity::empty();
        }
        validity.set(Validity::STEP_MISMATCH, range.neighbours(number).0 != number);
        validity
    }
}

pub(super) fn is_local_part_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || ".!#$%&'*+/=?^_`{|}~-".contains(c)
}

/// <https://html.spec.whatwg.org/multipage/input.html#valid-e-mail-address>
pub(super) fn is_email(address: &str) -> bool {
    let Some((local, domain)) = address.split_once('@') else { return false };
    let is_label = |label: &str| {
        (1..=63).contains(&label.len())
            && label.trim_matches('-') == label
            && label.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    };
    !local.is_empty() && local.chars().all(is_local_part_char) && domain.split('.').all(is_label)
}

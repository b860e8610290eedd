//! Validation messages, worded as Chromium's in English. Dates are written as the value must be.

use super::validity::{is_email, is_local_part_char};
use super::value::utf16_length;
use super::{InputType, Validity};
use crate::{Dom, NodeId};

impl Dom {
    /// Why `node` fails validation; `None` if it passes or is not validated.
    pub fn validation_message(&self, node: NodeId) -> Option<String> {
        if !self.will_validate(node) {
            return None;
        }
        let problem = self.validity(node).iter().next()?;
        if let Some(custom) = self.custom_control(node) {
            return Some(custom.message.clone());
        }
        let kind = self.input_type(node);
        Some(match problem {
            Validity::CUSTOM_ERROR => self.control(node)?.custom_error.clone(),
            Validity::BAD_INPUT if kind == InputType::Number => "Please enter a number.".into(),
            Validity::BAD_INPUT => {
                "Please enter a valid value. The field is incomplete or has an invalid date.".into()
            }
            Validity::VALUE_MISSING => self.missing_message(node).into(),
            Validity::TYPE_MISMATCH if kind == InputType::Url => "Please enter a URL.".into(),
            Validity::TYPE_MISMATCH => email_message(
                self.value_parts(node, &self.value(node)).into_iter().find(|part| !is_email(part))?,
            ),
            Validity::PATTERN_MISMATCH => "Please match the requested format.".into(),
            Validity::TOO_LONG => self.length_message(node, "shorten", "maxlength", "less")?,
            Validity::TOO_SHORT => self.length_message(node, "lengthen", "minlength", "more")?,
            _ => self.range_message(node, problem)?,
        })
    }

    fn missing_message(&self, node: NodeId) -> &'static str {
        match self.input_type(node) {
            InputType::Checkbox => "Please check this box if you want to proceed.",
            InputType::Radio => "Please select one of these options.",
            InputType::File if self.has_attr(node, "multiple") => "Please select one or more files.",
            InputType::File => "Please select a file.",
            _ if self.tag(node) == "select" => "Please select an item in the list.",
            _ => "Please fill out this field.",
        }
    }

    fn length_message(&self, node: NodeId, verb: &str, attribute: &str, bound: &str) -> Option<String> {
        let (limit, length) = (self.length_limit(node, attribute)?, utf16_length(&self.value(node)));
        let unit = if length == 1 { "character" } else { "characters" };
        Some(format!(
            "Please {verb} this text to {limit} characters or {bound} (you are currently using {length} {unit})."
        ))
    }

    fn range_message(&self, input: NodeId, problem: Validity) -> Option<String> {
        let (kind, range) = (self.input_type(input), self.numeric_range(input));
        let text = |number: Option<f64>| number.map(|number| kind.to_text(number));
        Some(match (problem, kind.is_temporal()) {
            (Validity::RANGE_UNDERFLOW, true) => format!("Value must be {} or later.", text(range.min)?),
            (Validity::RANGE_OVERFLOW, true) => format!("Value must be {} or earlier.", text(range.max)?),
            (Validity::RANGE_UNDERFLOW, false) => {
                format!("Value must be greater than or equal to {}.", text(range.min)?)
            }
            (Validity::RANGE_OVERFLOW, false) => {
                format!("Value must be less than or equal to {}.", text(range.max)?)
            }
            _ => {
                let (below, above) = range.neighbours(kind.to_number(&self.value(input))?);
                let allowed = [below, above].into_iter().filter(|&number| range.contains(number));
                let nearest = match &allowed.map(|number| kind.to_text(number)).collect::<Vec<_>>()[..] {
                    [below, above] => format!(" The two nearest valid values are {below} and {above}."),
                    [only] => format!(" The nearest valid value is {only}."),
                    _ => String::new(),
                };
                format!("Please enter a valid value.{nearest}")
            }
        })
    }
}

fn email_message(address: &str) -> String {
    let Some((local, domain)) = address.split_once('@') else {
        return format!("Please include an '@' in the email address. '{address}' is missing an '@'.");
    };
    if local.is_empty() {
        format!("Please enter a part followed by '@'. '{address}' is incomplete.")
    } else if domain.is_empty() {
        format!("Please enter a part following '@'. '{address}' is incomplete.")
    } else if let Some(symbol) = local.chars().find(|&c| !is_local_part_char(c)) {
        format!("A part followed by '@' should not contain the symbol '{symbol}'.")
    } else if let Some(symbol) = domain.chars().find(|&c| !c.is_alphanumeric() && !"-.".contains(c)) {
        format!("A part following '@' should not contain the symbol '{symbol}'.")
    } else if domain.split('.').any(str::is_empty) {
        format!("'.' is used at a wrong position in '{domain}'.")
    } else {
        "Please enter an email address.".into()
    }
}

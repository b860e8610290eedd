//! Numbers in attributes and values, and the range and step of an `input`.
//!
//! <https://html.spec.whatwg.org/multipage/common-microsyntaxes.html#numbers>

use super::{InputType, dates};
use crate::{Dom, NodeId};

/// How far from a whole number of steps a value may be, since decimal steps are inexact in binary.
const STEP_TOLERANCE: f64 = 1e-7;

fn digits(text: &str) -> usize {
    text.bytes().take_while(u8::is_ascii_digit).count()
}

/// The rules for parsing integers: trailing text is ignored. Saturates.
pub fn parse_integer(text: &str) -> Option<i64> {
    let text = text.trim_ascii_start();
    let unsigned = text.strip_prefix(['-', '+']).unwrap_or(text);
    let number = Some(&unsigned[..digits(unsigned)]).filter(|number| !number.is_empty())?;
    let magnitude = number.parse().unwrap_or(i64::MAX);
    Some(if text.starts_with('-') { -magnitude } else { magnitude })
}

pub fn parse_non_negative(text: &str) -> Option<u64> {
    parse_integer(text)?.try_into().ok()
}

/// The length of the valid floating-point number that starts `text`.
fn float_length(text: &str) -> usize {
    let mut end = usize::from(text.starts_with('-'));
    end += digits(&text[end..]);
    if let Some(fraction) = text[end..].strip_prefix('.').map(digits).filter(|&count| count > 0) {
        end += 1 + fraction;
    }
    if let Some(exponent) = text[end..].strip_prefix(['e', 'E']) {
        let sign = usize::from(exponent.starts_with(['-', '+']));
        let count = digits(&exponent[sign..]);
        if count > 0 {
            end += 1 + sign + count;
        }
    }
    end
}

/// The rules for parsing floating-point number values: trailing text is ignored.
pub fn parse_float(text: &str) -> Option<f64> {
    let text = text.trim_ascii_start();
    let text = text.strip_prefix('+').filter(|rest| !rest.starts_with('-')).unwrap_or(text);
    parse_valid_float(&text[..float_length(text)])
}

fn parse_valid_float(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok().filter(|_| float_length(text) == text.len())?;
    // Adding zero turns -0 into 0.
    number.is_finite().then_some(number + 0.0)
}

/// A finite number as JavaScript writes it.
pub fn format_float(number: f64) -> String {
    match number.abs() {
        0.0 => "0".into(),
        1e-6..1e21 => number.to_string(),
        ..1.0 => format!("{number:e}"),
        _ => format!("{number:e}").replace('e', "e+"),
    }
}

impl InputType {
    /// The type's algorithm to convert a string to a number.
    pub fn to_number(self, text: &str) -> Option<f64> {
        match self {
            Self::Number | Self::Range => parse_valid_float(text),
            _ => dates::parse(self, text),
        }
    }

    /// The type's algorithm to convert a number to a string. Empty when the number is out of its range.
    pub fn to_text(self, number: f64) -> String {
        match self {
            Self::Number | Self::Range if number.is_finite() => format_float(number),
            _ => dates::format(self, number).unwrap_or_default(),
        }
    }

    /// The default step, and the factor from the `step` attribute's unit to the unit of `to_number`.
    fn step_default_and_scale(self) -> (f64, f64) {
        match self {
            Self::Date => (1.0, dates::DAY_MS),
            Self::Week => (1.0, 7.0 * dates::DAY_MS),
            Self::Time | Self::DateTimeLocal => (60.0, 1000.0),
            _ => (1.0, 1.0),
        }
    }
}

/// The `min`, `max` and `step` of an `input`, in the unit of [`InputType::to_number`].
#[derive(Clone, Copy, Debug)]
pub struct NumericRange {
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// `None` for `step=any`.
    pub step: Option<f64>,
    base: f64,
}

impl NumericRange {
    /// The allowed values just below and just above `value`; both are `value` if it is allowed.
    pub fn neighbours(&self, value: f64) -> (f64, f64) {
        let Some(step) = self.step else { return (value, value) };
        let steps = (value - self.base) / step;
        if !steps.is_finite() || (steps - steps.round()).abs() < STEP_TOLERANCE {
            return (value, value);
        }
        (tidy(self.base + steps.floor() * step), tidy(self.base + steps.ceil() * step))
    }

    pub(super) fn contains(&self, value: f64) -> bool {
        self.min.is_none_or(|min| value >= min) && self.max.is_none_or(|max| value <= max)
    }

    /// The value that a slider takes when asked for `value`; by default, its middle.
    pub(super) fn nearest(&self, value: Option<f64>) -> f64 {
        let (min, max) = (self.min.unwrap_or(f64::MIN), self.max.unwrap_or(f64::MAX));
        let value = value.unwrap_or(tidy(min / 2.0 + max / 2.0)).min(max).max(min);
        let (below, above) = self.neighbours(value);
        let by_distance = if above - value <= value - below { [above, below] } else { [below, above] };
        by_distance.into_iter().find(|&allowed| self.contains(allowed)).unwrap_or(value)
    }

    /// `value` moved by `count` steps, or `None` if it cannot move that way.
    ///
    /// <https://html.spec.whatwg.org/multipage/input.html#dom-input-stepup>
    pub fn stepped(&self, value: Option<f64>, count: f64) -> Option<f64> {
        let before = value.unwrap_or(0.0);
        let mut after = match self.neighbours(before) {
            (below, above) if below == above => tidy(before + count * self.step?),
            (below, _) if count < 0.0 => below,
            (_, above) => above,
        };
        if let Some(min) = self.min.filter(|&min| after < min) {
            after = self.neighbours(min).1;
        }
        if let Some(max) = self.max.filter(|&max| after > max) {
            after = self.neighbours(max).0;
        }
        let backwards = value.is_some() && (after - before) * count < 0.0;
        (self.contains(after) && !backwards).then_some(after)
    }
}

/// Rounds away the binary noise of decimal arithmetic, so that 0.1 + 0.2 is 0.3.
fn tidy(number: f64) -> f64 {
    format!("{number:.14e}").parse().unwrap_or(number)
}

impl Dom {
    pub fn numeric_range(&self, input: NodeId) -> NumericRange {
        let kind = self.input_type(input);
        let number = |name| self.attr(input, name).and_then(|text| kind.to_number(text));
        let (default_step, scale) = kind.step_default_and_scale();
        let written_step = self.attr(input, "step").and_then(parse_valid_float).filter(|&step| step > 0.0);
        let step = written_step.unwrap_or(default_step) * scale;
        let default_base = if kind == InputType::Week { dates::FIRST_WEEK_MS } else { 0.0 };
        let mut range = NumericRange {
            min: number("min"),
            max: number("max"),
            step: (!self.attr_is(input, "step", "any")).then_some(step),
            base: number("min").or_else(|| number("value")).unwrap_or(default_base),
        };
        if kind == InputType::Range {
            let min = *range.min.get_or_insert(0.0);
            range.max = Some(range.max.unwrap_or(100.0).max(min));
        }
        range
    }
}

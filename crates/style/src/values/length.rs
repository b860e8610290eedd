//! Lengths, and the math functions over them.
//!
//! <https://drafts.csswg.org/css-values/#lengths>

use cssparser::{ParseError, Parser, Token, match_ignore_ascii_case};

use crate::{VIEWPORT_HEIGHT, VIEWPORT_WIDTH};

/// No length is longer than this, as in Chromium, so sums of lengths stay finite.
const LONGEST: f32 = 33_554_428.0;
/// A line is this many times its font's size, unless `line-height` says otherwise.
pub(crate) const NORMAL_LINE_HEIGHT: f32 = 1.15;

/// The sizes that relative lengths refer to.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Units {
    pub em: f32,
    pub rem: f32,
    pub viewport: [f32; 2],
}

impl Units {
    pub const INITIAL: Units = Units { em: 16.0, rem: 16.0, viewport: [VIEWPORT_WIDTH, VIEWPORT_HEIGHT] };

    pub fn size_of(self, unit: &str) -> Option<f32> {
        let [width, height] = self.viewport.map(|size| size / 100.0);
        Some(match_ignore_ascii_case! { unit,
            "px" => 1.0,
            "em" | "ic" => self.em,
            "rem" | "ric" => self.rem,
            "ex" | "ch" => self.em / 2.0,
            "rex" | "rch" => self.rem / 2.0,
            "cap" => self.em * 0.7,
            "rcap" => self.rem * 0.7,
            "lh" => self.em * NORMAL_LINE_HEIGHT,
            "rlh" => self.rem * NORMAL_LINE_HEIGHT,
            "vw" | "dvw" | "svw" | "lvw" | "vi" | "dvi" | "svi" | "lvi" | "cqw" | "cqi" => width,
            "vh" | "dvh" | "svh" | "lvh" | "vb" | "dvb" | "svb" | "lvb" | "cqh" | "cqb" => height,
            "vmin" | "dvmin" | "svmin" | "lvmin" | "cqmin" => width.min(height),
            "vmax" | "dvmax" | "svmax" | "lvmax" | "cqmax" => width.max(height),
            "q" => 2.4 / 2.54,
            "pt" => 96.0 / 72.0,
            "pc" => 16.0,
            "in" => 96.0,
            "cm" => 96.0 / 2.54,
            "mm" => 9.6 / 2.54,
            _ => return None,
        })
    }
}

/// A length or a number in pixels. Percentages are of `base`, and have no value without one.
pub(crate) fn pixels(text: &str, units: Units, base: Option<f32>) -> Option<f32> {
    let value = Parser::new(text).parse_entirely(|input| Calculator { units, base }.value(input)).ok()?;
    (!value.is_nan()).then(|| value.clamp(-LONGEST, LONGEST))
}

type Number = Result<f32, ParseError<()>>;

#[derive(Clone, Copy)]
struct Calculator {
    units: Units,
    base: Option<f32>,
}

impl Calculator {
    fn value(self, input: &mut Parser) -> Number {
        let found = match input.next()?.clone() {
            Token::Number { value, .. } => Some(value),
            Token::Dimension { value, unit, .. } => self.units.size_of(&unit).map(|size| size * value),
            Token::Percentage { unit_value, .. } => self.base.map(|base| base * unit_value),
            Token::ParenthesisBlock => return input.parse_nested_block(|input| self.sum(input)),
            Token::Function(name) => {
                let values =
                    input.parse_nested_block(|input| input.parse_comma_separated(|input| self.sum(input)))?;
                match (name.to_ascii_lowercase().as_str(), values.as_slice()) {
                    ("calc" | "-webkit-calc", &[value]) => Some(value),
                    ("min", _) => values.into_iter().reduce(f32::min),
                    ("max", _) => values.into_iter().reduce(f32::max),
                    ("clamp", &[low, value, high]) => Some(value.min(high).max(low)),
                    _ => None,
                }
            }
            _ => None,
        };
        found.ok_or_else(ParseError::unexpected_token)
    }

    fn sum(self, input: &mut Parser) -> Number {
        let (mut total, mut term) = (0.0, self.value(input)?);
        while let Ok(operator) = input.next().cloned() {
            let operand = self.value(input)?;
            match operator {
                Token::Delim('*') => term *= operand,
                Token::Delim('/') => term /= operand,
                Token::Delim('+') => (total, term) = (total + term, operand),
                Token::Delim('-') => (total, term) = (total + term, -operand),
                _ => return Err(ParseError::unexpected_token()),
            }
        }
        Ok(total + term)
    }
}

//! Custom properties that have a syntax, an initial value, and a say in whether they are inherited.
//!
//! <https://drafts.css-houdini.org/css-properties-values-api/>

use super::components::{self, Kind, is_among};
use super::grammar::{self, Term};
use super::length::{self, Units};
use super::{color, is_global_keyword, needs_substitution};
use crate::computed::px;
use crate::css::declarations::Declarations;

const TYPES: &str = "<length> <number> <percentage> <length-percentage> <color> <image> <url> <integer> <angle> \
    <time> <resolution> <transform-function> <custom-ident> <transform-list> <string>";

pub(crate) struct Registration {
    /// `None` for `*`, which takes anything.
    syntax: Option<Term>,
    holds_colors: bool,
    pub inherits: bool,
    pub initial: Option<String>,
}

impl Registration {
    /// From the descriptors of an `@property` rule, unless they are invalid.
    pub fn read(descriptors: &Declarations) -> Option<Registration> {
        let syntax = descriptors.get("syntax")?;
        let syntax = cssparser::Parser::new(&syntax).expect_string().ok()?.trim().to_owned();
        let mut registration = Registration {
            syntax: if syntax == "*" { None } else { Some(parse_syntax(&syntax)?) },
            holds_colors: syntax.contains("<color>"),
            inherits: descriptors.get("inherits")?.to_ascii_lowercase().parse().ok()?,
            initial: descriptors.get("initial-value"),
        };
        if registration.syntax.is_some() {
            // It must compute to the same on every element.
            let initial = registration.initial.take().filter(|initial| !needs_substitution(initial))?;
            let [plain, other] =
                [16.0, 1.0].map(|em| registration.compute(&initial, Units { em, rem: em, ..Units::INITIAL }));
            registration.initial = Some(plain.filter(|plain| other.as_ref() == Some(plain))?);
        }
        Some(registration)
    }

    /// `None` if the value does not have the syntax.
    pub fn compute(&self, value: &str, units: Units) -> Option<String> {
        let Some(syntax) = &self.syntax else { return Some(value.to_owned()) };
        let mut pieces = syntax.read(value)?;
        for piece in &mut pieces {
            let is_length = piece.text.ends_with(|last: char| last.is_ascii_alphabetic() || last == ')');
            let absolute = length::pixels(&piece.text, units, None).filter(|_| is_length).map(px);
            let absolute = absolute.or_else(|| color::serialize(&piece.text).filter(|_| self.holds_colors));
            piece.text = absolute.unwrap_or(std::mem::take(&mut piece.text));
        }
        Some(grammar::text_of(&pieces))
    }
}

fn parse_syntax(syntax: &str) -> Option<Term> {
    let is_valid = |alternative: &str| {
        let name = alternative.strip_suffix(['+', '#']).unwrap_or(alternative);
        let is_keyword = components::split(name)
            .is_some_and(|parts| matches!(&parts[..], [only] if only.kind == Kind::Ident));
        is_among(TYPES, name) || (is_keyword && !is_global_keyword(name) && !name.contains('\\'))
    };
    let alternatives: Vec<&str> = syntax.split('|').map(str::trim).collect();
    alternatives
        .iter()
        .copied()
        .all(is_valid)
        .then(|| Term::OneOf(alternatives.into_iter().map(Term::parse).collect()))
}

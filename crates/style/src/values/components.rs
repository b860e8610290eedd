//! Splits a value into its components, each written as the CSSOM writes it.
//!
//! <https://drafts.csswg.org/cssom/#serializing-css-values>

use cssparser::{ParseError, Parser, ToCss, Token, match_ignore_ascii_case};

use super::length::Units;

/// What a number measures.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Quantity {
    Integer,
    Number,
    Percentage,
    Length,
    Angle,
    Time,
    Resolution,
    Flex,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Ident,
    Numeric(Quantity, f32),
    /// A math function, and what it gives if that is plain to see.
    Math(Option<Quantity>),
    String,
    Url,
    Function,
    LineNames,
    Other,
}

pub(crate) struct Component {
    pub kind: Kind,
    pub text: String,
}

type Parsed<T> = Result<T, ParseError<()>>;

const MATH: &str = "calc -webkit-calc min max clamp round mod rem abs hypot";
/// Math functions whose type is not that of their arguments.
const OTHER_MATH: &str = "sign sin cos tan asin acos atan atan2 pow sqrt log exp anchor anchor-size calc-size sibling-index sibling-count";

pub(crate) fn is_among(words: &str, word: &str) -> bool {
    words.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

/// `None` if the value holds something that no property takes.
pub(crate) fn split(value: &str) -> Option<Vec<Component>> {
    all(&mut Parser::new(value)).ok()
}

/// Puts a space between any two parts, except before a comma.
pub(crate) fn join<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    parts.into_iter().fold(String::new(), |text, part| {
        let gap = if text.is_empty() || part == "," { "" } else { " " };
        text + gap + part
    })
}

pub(crate) fn quoted(text: &str) -> String {
    Token::QuotedString(text.into()).to_css_string()
}

fn all(input: &mut Parser) -> Parsed<Vec<Component>> {
    let mut found = Vec::new();
    while let Ok(token) = input.next().cloned() {
        found.push(one(token, input)?);
    }
    Ok(found)
}

fn one(token: Token, input: &mut Parser) -> Parsed<Component> {
    let numeric = |quantity, value, unit: &str| (Kind::Numeric(quantity, value), number(value) + unit);
    let mut nested = || input.parse_nested_block(all);
    let text_of = |inner: &[Component]| join(inner.iter().map(|part| &*part.text));
    let (kind, text) = match &token {
        Token::Ident(_) => (Kind::Ident, token.to_css_string()),
        Token::Number { int_value: Some(whole), value, .. } => {
            (Kind::Numeric(Quantity::Integer, *value), whole.to_string())
        }
        Token::Number { value, .. } => numeric(Quantity::Number, *value, ""),
        Token::Percentage { unit_value, .. } => numeric(Quantity::Percentage, unit_value * 100.0, "%"),
        Token::Dimension { value, unit, .. } => numeric(
            quantity_of(unit).ok_or_else(ParseError::unexpected_token)?,
            *value,
            &unit.to_ascii_lowercase(),
        ),
        Token::QuotedString(text) => (Kind::String, quoted(text)),
        Token::UnquotedUrl(url) => (Kind::Url, format!("url({})", quoted(url))),
        Token::Function(name) if name.eq_ignore_ascii_case("url") => {
            (Kind::Url, format!("url({})", text_of(&nested()?)))
        }
        Token::Function(name) => {
            let inner = nested()?;
            let kind = match () {
                // What a script makes of a number that it does not have.
                () if inner.iter().any(|part| part.kind == Kind::Ident && is_accident(&part.text)) => {
                    Kind::Other
                }
                () if is_among(MATH, name) => math(&inner),
                () if is_among(OTHER_MATH, name) => Kind::Math(None),
                () => Kind::Function,
            };
            (kind, format!("{name}({})", text_of(&inner)))
        }
        Token::ParenthesisBlock => nested().map(|inner| (math(&inner), format!("({})", text_of(&inner))))?,
        Token::SquareBracketBlock => (Kind::LineNames, format!("[{}]", text_of(&nested()?))),
        Token::Hash(digits) | Token::IDHash(digits) => (Kind::Other, format!("#{digits}")),
        Token::Comma | Token::Colon | Token::Delim('/' | '*' | '+' | '-') => {
            (Kind::Other, token.to_css_string())
        }
        _ => return Err(ParseError::unexpected_token()),
    };
    Ok(Component { kind, text })
}

fn is_accident(word: &str) -> bool {
    word != "NaN" && ["NaN", "undefined", "null"].iter().any(|start| word.starts_with(start))
}

fn math(arguments: &[Component]) -> Kind {
    let quantity = |part: &Component| match part.kind {
        Kind::Numeric(quantity, _) => Some(Some(quantity)),
        Kind::Math(quantity) => Some(quantity),
        _ => None,
    };
    let is_stray = |part: &Component| {
        part.kind == Kind::Ident
            && !is_among("e pi infinity -infinity nan up down nearest to-zero none", &part.text)
    };
    if arguments.is_empty() || arguments.iter().any(is_stray) {
        return Kind::Other;
    }
    let is_plain =
        |quantity: &Option<Quantity>| matches!(quantity, Some(Quantity::Integer | Quantity::Number));
    let divides_units = arguments
        .windows(2)
        .any(|pair| pair[0].text == "/" && quantity(&pair[1]).is_some_and(|by| !is_plain(&by)));
    let units = arguments.iter().filter_map(quantity).filter(|quantity| !is_plain(quantity));
    let strongest = units.min_by_key(|quantity| *quantity == Some(Quantity::Percentage));
    Kind::Math(strongest.unwrap_or(Some(Quantity::Number)).filter(|_| !divides_units))
}

fn quantity_of(unit: &str) -> Option<Quantity> {
    Some(match_ignore_ascii_case! { unit,
        "deg" | "grad" | "rad" | "turn" => Quantity::Angle,
        "s" | "ms" => Quantity::Time,
        "x" | "dppx" | "dpi" | "dpcm" => Quantity::Resolution,
        "fr" => Quantity::Flex,
        _ => Units::INITIAL.size_of(unit).map(|_| Quantity::Length)?,
    })
}

/// To six digits, as browsers write numbers, except that the offsets in a long list keep all of theirs.
fn number(value: f32) -> String {
    let rounded =
        Some(value).filter(|value| value.abs() < 1e5).and_then(|value| format!("{value:.5e}").parse().ok());
    (rounded.unwrap_or(value.clamp(f32::MIN, f32::MAX)) + 0.0).to_string()
}

//! The `not`, `and` and `or` that conditional rules share, and `@supports`.
//!
//! <https://drafts.csswg.org/css-conditional-3/#at-supports>

use cssparser::{ParseError, Parser, Token};
use dom::Selector;

use super::declarations::Declarations;

/// `None` is "unknown", which no negation makes true.
pub(super) type Truth = Option<bool>;

/// Judges one test, given the name of its function (empty for plain parentheses) and its content.
pub(super) type Test<'a> = &'a dyn Fn(&str, &str) -> Truth;

type Parsed = Result<Truth, ParseError<()>>;

pub(super) fn evaluate(input: &mut Parser, test: Test) -> Parsed {
    if keyword(input, "not") {
        return Ok(operand(input, test)?.map(|truth| !truth));
    }
    let mut truth = operand(input, test)?;
    loop {
        // The value that decides the whole: false for `and`, true for `or`.
        let decisive = match () {
            () if keyword(input, "and") => Some(false),
            () if keyword(input, "or") => Some(true),
            () => return Ok(truth),
        };
        let next = operand(input, test)?;
        truth = if truth == decisive || next == decisive { decisive } else { truth.and(next) };
    }
}

pub(super) fn keyword(input: &mut Parser, word: &str) -> bool {
    input.try_parse(|input| input.expect_ident_matching(word)).is_ok()
}

fn operand(input: &mut Parser, test: Test) -> Parsed {
    let function = match input.next()? {
        Token::ParenthesisBlock => String::new(),
        Token::Function(name) => name.to_ascii_lowercase(),
        _ => return Err(ParseError::unexpected_token()),
    };
    input.parse_nested_block(|input| {
        if function.is_empty()
            && let Ok(truth) = input.try_parse(|input| input.parse_entirely(|input| evaluate(input, test)))
        {
            return Ok(truth);
        }
        let start = input.position();
        while input.next().is_ok() {}
        Ok(test(&function, input.slice_from(start).trim()))
    })
}

/// Whether an `@supports` condition holds.
pub fn supports(condition: &str) -> bool {
    let test = |function: &str, content: &str| {
        Some(match function {
            "" => Declarations::parse(content).names().len() > 0,
            "selector" => Selector::parse(content).is_ok(),
            "font-format" | "font-tech" => true,
            _ => false,
        })
    };
    Parser::new(condition).parse_entirely(|input| evaluate(input, &test)) == Ok(Some(true))
}

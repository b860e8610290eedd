//! Splits an expression into tokens. <https://www.w3.org/TR/1999/REC-xpath-19991116/#exprlex>

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Symbol(&'a str),
    /// Possibly prefixed, and possibly `prefix:*`.
    Name(&'a str),
    Literal(&'a str),
    Number(f64),
}

const SYMBOLS: [&str; 21] = [
    "//", "::", "..", "!=", "<=", ">=", "/", "(", ")", "[", "]", ".", "@", ",", "|", "+", "-", "=", "<", ">",
    "*",
];

fn name_length(text: &str) -> usize {
    if !text.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_' || !c.is_ascii()) {
        return 0;
    }
    text.find(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !matches!(c, '_' | '-' | '.'))
        .unwrap_or(text.len())
}

/// The token at the start of `text`, and its length.
fn token(text: &str) -> Option<(Token<'_>, usize)> {
    match text.as_bytes() {
        [quote @ (b'"' | b'\''), ..] => {
            let length = text[1..].find(char::from(*quote))?;
            Some((Token::Literal(&text[1..=length]), length + 2))
        }
        [b'.', digit, ..] | [digit, ..] if digit.is_ascii_digit() => {
            let length = text.find(|c: char| !c.is_ascii_digit() && c != '.').unwrap_or(text.len());
            Some((Token::Number(text[..length].parse().ok()?), length))
        }
        _ => match name_length(text) {
            0 => SYMBOLS
                .iter()
                .find(|symbol| text.starts_with(**symbol))
                .map(|symbol| (Token::Symbol(symbol), symbol.len())),
            prefix => {
                let local = text[prefix..]
                    .strip_prefix(':')
                    .map_or(0, |rest| name_length(rest).max(rest.starts_with('*').into()));
                let length = if local == 0 { prefix } else { prefix + 1 + local };
                Some((Token::Name(&text[..length]), length))
            }
        },
    }
}

pub fn tokens(source: &str) -> Option<Vec<Token<'_>>> {
    let (mut tokens, mut rest) = (Vec::new(), source.trim_ascii_start());
    while !rest.is_empty() {
        let (token, length) = token(rest)?;
        tokens.push(token);
        rest = rest[length..].trim_ascii_start();
    }
    Some(tokens)
}

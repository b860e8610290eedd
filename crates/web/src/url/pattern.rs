//! `URLPattern`. <https://urlpattern.spec.whatwg.org/>
//!
//! The `urlpattern` crate compiles a pattern to regular expressions. The engine runs them, within the page's budget.

use urlpattern::quirks::{self, StringOrInit};
use urlpattern::regexp::RegExp;
use urlpattern::{RegexSyntax, UrlPatternInit, UrlPatternOptions};

use crate::bindings::*;

pub(super) static PATTERN: Library = library!("url/pattern.js")
    .globals(&["URLPattern"])
    .natives(&[method("compile", 3, compile), method("split", 2, split)]);

/// The crate itself matches only the names of schemes.
struct Expression(regress::Regex, String);

impl RegExp for Expression {
    fn syntax() -> RegexSyntax {
        RegexSyntax::EcmaScript
    }

    fn parse(pattern: &str, flags: &str, _: bool) -> Result<Self, ()> {
        let with = |flag| regress::Regex::with_flags(pattern, &*flags.replace('u', flag));
        let regex = with("u").or_else(|_| with("v")).map_err(drop)?;
        Ok(Self(regex, pattern.to_owned()))
    }

    fn matches<'a>(&self, text: &'a str) -> Option<Vec<Option<&'a str>>> {
        Some(self.0.find(text)?.captures.into_iter().map(|range| Some(&text[range?])).collect())
    }

    fn pattern_string(&self) -> &str {
        &self.1
    }
}

fn invalid(error: impl std::fmt::Display) -> Error {
    type_error(format!("Invalid URL pattern or input: {error}"))
}

/// A string or a dictionary of strings, and the base URL, from the first two arguments.
fn input(c: &Call) -> Result<(StringOrInit<'static>, Option<String>)> {
    let input = match c.value(0).is_string() {
        true => StringOrInit::String(c.text(0)?.into()),
        false => StringOrInit::Init(
            serde_json::from_str(&c.to_json(&c.value(0))?.unwrap_or_default()).map_err(invalid)?,
        ),
    };
    Ok((input, c.optional(1)?))
}

fn to_script(c: &Call, value: impl serde::Serialize) -> Result {
    c.parse_json(&serde_json::to_string(&value).map_err(invalid)?)
}

/// `compile(input, baseURL, ignoreCase)` gives `hasRegexpGroups`, and the compiled form of each component.
fn compile(c: &Call) -> Result {
    let init = match input(c)? {
        // The crate's own way here would link a second library of regular expressions.
        (StringOrInit::String(text), base) => {
            UrlPatternInit::parse_constructor_string::<Expression>(&text, parse_base(base)?)
                .map_err(invalid)?
        }
        (StringOrInit::Init(_), Some(_)) => return Err(invalid("a base URL goes only with a string")),
        (StringOrInit::Init(init), None) => {
            let quirks::UrlPatternInit {
                protocol,
                username,
                password,
                hostname,
                port,
                pathname,
                search,
                hash,
                ..
            } = init;
            let base_url = parse_base(init.base_url)?;
            UrlPatternInit { protocol, username, password, hostname, port, pathname, search, hash, base_url }
        }
    };
    let options = UrlPatternOptions { regex_syntax: RegexSyntax::EcmaScript, ignore_case: c.flag(2) };
    to_script(c, quirks::parse_pattern::<Expression>(init, options).map_err(invalid)?)
}

fn parse_base(base: Option<String>) -> Result<Option<::url::Url>> {
    base.map(|base| base.parse()).transpose().map_err(invalid)
}

/// `split(input, baseURL)` gives the text of each component, or null for an invalid URL.
fn split(c: &Call) -> Result {
    let (input, base) = input(c)?;
    let processed = quirks::process_match_input(input, base.as_deref()).map_err(invalid)?;
    to_script(c, processed.and_then(|(input, _)| quirks::parse_match_input(input)))
}

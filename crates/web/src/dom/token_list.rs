//! `DOMTokenList`: a view of one attribute as a set of words.
//! <https://dom.spec.whatwg.org/#interface-domtokenlist>

use std::collections::HashSet;

use crate::bindings::*;

/// Attach to a [`token_list`] with `.with(..)` to give it a working `supports()`.
pub struct SupportedTokens(pub &'static [&'static str]);

/// An element's member `name`: the token list of `attribute`.
pub const fn token_list(name: &'static str, attribute_name: &'static str) -> Member {
    attribute(
        name,
        |c| c.same_object(|| c.create_on(c.node(), &DOM_TOKEN_LIST, *c.member())),
        |c| c.ret(c.set(&c.get(&c.this, c.member().name)?, "value", c.value(0))?),
    )
    .key(attribute_name)
}

/// An instance's data is the member that made it.
pub static DOM_TOKEN_LIST: Interface = Interface::new("DOMTokenList")
    .members(&[
        getter("length", |c| c.ret(tokens(c)?.len())),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        method("contains", 1, |c| {
            let token = c.text(0)?;
            c.ret(value(c)?.split_ascii_whitespace().any(|own| own == token))
        }),
        method("add", 0, |c| {
            let added = valid(c.rest(0)?)?;
            c.ret(update(c, [tokens(c)?, added].concat())?)
        }),
        method("remove", 0, |c| {
            let removed = valid(c.rest(0)?)?;
            c.ret(update(c, tokens(c)?.into_iter().filter(|token| !removed.contains(token)).collect())?)
        }),
        method("toggle", 1, toggle),
        method("replace", 2, replace),
        method("supports", 1, supports),
        attribute("value", |c| c.ret(value(c)?), |c| c.ret(set_value(c, &c.text(0)?)?)),
        method("toString", 0, |c| c.ret(value(c)?)),
        value_iterable(),
    ])
    .exotic(&Exotic::new().indexed(|c| Ok(tokens(c)?.len()), item));

fn value(c: &Call) -> Result<String> {
    Ok(c.dom().attr(c.node(), c.this::<Member>()?.key).unwrap_or_default().to_owned())
}

fn set_value(c: &Call, value: &str) -> Result<()> {
    c.dom_mut().set_attr(c.node(), c.this::<Member>()?.key, value);
    Ok(())
}

fn without_repeats<'a>(tokens: impl Iterator<Item = &'a str>) -> impl Iterator<Item = &'a str> {
    let mut seen = HashSet::new();
    tokens.filter(move |token| seen.insert(*token))
}

fn tokens(c: &Call) -> Result<Vec<String>> {
    Ok(without_repeats(value(c)?.split_ascii_whitespace()).map(String::from).collect())
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    Ok(without_repeats(value(c)?.split_ascii_whitespace()).nth(index).map(|token| c.string(token)))
}

fn update(c: &Call, tokens: Vec<String>) -> Result<()> {
    if tokens.is_empty() && !c.dom().has_attr(c.node(), c.this::<Member>()?.key) {
        return Ok(());
    }
    set_value(c, &without_repeats(tokens.iter().map(String::as_str)).collect::<Vec<_>>().join(" "))
}

fn valid(tokens: Vec<String>) -> Result<Vec<String>> {
    if tokens.iter().any(String::is_empty) {
        Err(dom_error("SyntaxError", "A token must not be empty."))
    } else if tokens.iter().any(|token| token.contains(|c: char| c.is_ascii_whitespace())) {
        Err(dom_error("InvalidCharacterError", "A token must not contain white space."))
    } else {
        Ok(tokens)
    }
}

fn toggle(c: &Call) -> Result {
    let (given, mut tokens) = (valid(vec![c.text(0)?])?, tokens(c)?);
    let is_present = tokens.contains(&given[0]);
    let wanted = c.optional(1)?.unwrap_or(!is_present);
    if wanted != is_present {
        tokens.retain(|token| *token != given[0]);
        update(c, if wanted { [tokens, given].concat() } else { tokens })?;
    }
    c.ret(wanted)
}

fn replace(c: &Call) -> Result {
    let (given, mut tokens) = (valid(vec![c.text(0)?, c.text(1)?])?, tokens(c)?);
    let Some(old) = tokens.iter_mut().find(|token| **token == given[0]) else { return c.ret(false) };
    old.clone_from(&given[1]);
    update(c, tokens)?;
    c.ret(true)
}

fn supports(c: &Call) -> Result {
    let token = c.text(0)?;
    let supported = c.this::<Member>()?.detail::<SupportedTokens>();
    let supported = supported.ok_or_else(|| type_error("This attribute has no list of supported tokens."))?;
    c.ret(supported.0.iter().any(|known| known.eq_ignore_ascii_case(&token)))
}

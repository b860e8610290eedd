//! <https://url.spec.whatwg.org/#interface-urlsearchparams>

use std::cell::RefCell;
use std::rc::Rc;

use ::url::form_urlencoded;

use super::SharedUrl;
use crate::bindings::*;

type Pair = (String, String);

pub(super) struct SearchParams {
    pairs: RefCell<Vec<Pair>>,
    /// The URL whose query this is.
    url: Option<Rc<SharedUrl>>,
}

pub(super) static SEARCH_PARAMS: Interface =
    Interface::new("URLSearchParams").everywhere().constructor(0, construct).members(&[
        getter("size", |c| read(c, |pairs| c.ret(pairs.len()))),
        method("append", 2, |c| {
            let pair = (c.text(0)?, c.text(1)?);
            change(c, |pairs| pairs.push(pair))
        }),
        method("delete", 1, |c| {
            let matches = matcher(c)?;
            change(c, |pairs| pairs.retain(|pair| !matches(pair)))
        }),
        method("get", 1, |c| {
            let name = c.text(0)?;
            read(c, |pairs| c.ret(pairs.iter().find(|pair| pair.0 == name).map(|pair| &pair.1)))
        }),
        method("getAll", 1, |c| {
            let name = c.text(0)?;
            read(c, |pairs| {
                c.ret(pairs.iter().filter(|pair| pair.0 == name).map(|pair| &pair.1).collect::<Vec<_>>())
            })
        }),
        method("has", 1, |c| {
            let matches = matcher(c)?;
            read(c, |pairs| c.ret(pairs.iter().any(matches)))
        }),
        method("set", 2, set),
        method("sort", 0, |c| {
            change(c, |pairs| pairs.sort_by(|a, b| a.0.encode_utf16().cmp(b.0.encode_utf16())))
        }),
        method("toString", 0, |c| read(c, |pairs| c.ret(serialize(pairs)))),
        pair_iterable(|c, index| {
            read(c, |pairs| Ok(pairs.get(index).map(|pair| (c.string(&pair.0), c.string(&pair.1)))))
        }),
    ]);

impl SearchParams {
    pub fn of_url(url: Rc<SharedUrl>) -> Self {
        let params = Self { pairs: RefCell::default(), url: Some(url) };
        params.read_url();
        params
    }

    pub fn read_url(&self) {
        if let Some(url) = &self.url {
            self.pairs.replace(parse(url.borrow().query().unwrap_or_default()));
        }
    }
}

fn parse(query: &str) -> Vec<Pair> {
    form_urlencoded::parse(query.as_bytes()).into_owned().collect()
}

fn serialize(pairs: &[Pair]) -> String {
    form_urlencoded::Serializer::new(String::new()).extend_pairs(pairs).finish()
}

fn construct(c: &Call) -> Result {
    let init = c.value(0);
    let pairs = if !init.is_object() {
        let query = c.optional::<String>(0)?.unwrap_or_default();
        parse(query.strip_prefix('?').unwrap_or(&query))
    } else if c.get(&init, &c.symbol("iterator")?)?.is_nullish() {
        record_pairs(c, &init)?
    } else {
        let to_pair = |items: Vec<String>| <[String; 2]>::try_from(items).map(Pair::from);
        let pairs = c.arg::<Vec<Vec<String>>>(0)?.into_iter().map(to_pair);
        pairs.collect::<Result<_, _>>().map_err(|_| type_error("Each pair must have exactly two items."))?
    };
    c.construct(SearchParams { pairs: RefCell::new(pairs), url: None })
}

fn record_pairs(c: &Call, record: &Value) -> Result<Vec<Pair>> {
    let mut pairs: Vec<Pair> = Vec::new();
    for key in c.keys(record)? {
        let (name, value) = (c.to_string(&key)?, c.to_string(&c.get(record, &key)?)?);
        // Keys can coincide only once their lone surrogates have been replaced.
        let earlier =
            name.contains(char::REPLACEMENT_CHARACTER).then(|| pairs.iter().position(|pair| pair.0 == name));
        match earlier.flatten() {
            Some(index) => pairs[index].1 = value,
            None => pairs.push((name, value)),
        }
    }
    Ok(pairs)
}

fn set(c: &Call) -> Result {
    let (name, value) = (c.text(0)?, c.text(1)?);
    change(c, |pairs| {
        let first = pairs.iter().position(|pair| pair.0 == name).unwrap_or(pairs.len());
        pairs.retain(|pair| pair.0 != name);
        pairs.insert(first, (name, value));
    })
}

/// Matches pairs with the name in argument 0 and, if there is one, the value in argument 1.
fn matcher(c: &Call) -> Result<impl Fn(&Pair) -> bool> {
    let (name, value) = (c.text(0)?, c.optional::<String>(1)?);
    Ok(move |pair: &Pair| pair.0 == name && value.as_ref().is_none_or(|value| *value == pair.1))
}

fn read<T>(c: &Call, look: impl FnOnce(&[Pair]) -> Result<T>) -> Result<T> {
    look(&c.this::<SearchParams>()?.pairs.borrow())
}

fn change(c: &Call, edit: impl FnOnce(&mut Vec<Pair>)) -> Result {
    let params = c.this::<SearchParams>()?;
    let mut pairs = params.pairs.borrow_mut();
    edit(&mut pairs);
    if let Some(url) = &params.url {
        url.borrow_mut().set_query((!pairs.is_empty()).then(|| serialize(&pairs)).as_deref());
    }
    c.ret(())
}

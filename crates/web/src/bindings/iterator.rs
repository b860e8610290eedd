//! The methods and iterators of pair iterables. <https://webidl.spec.whatwg.org/#js-iterable>

use std::cell::Cell;

use super::call::illegal_invocation;
use super::member::Kind;
use super::object::Link;
use super::*;

pub(super) static METHODS: &[Member] = &[
    method("entries", 0, iterate),
    method("keys", 0, iterate),
    method("values", 0, iterate),
    method("forEach", 1, for_each),
];

pub(super) static ITERATOR: Interface =
    Interface::new("Iterator").exposed(Exposure::Nowhere).members(&[method("next", 0, next)]);

struct Position {
    pair_at: PairAt,
    /// The method that made the iterator.
    yields: &'static str,
    index: Cell<usize>,
}

fn pair_at(c: &Call) -> Result<PairAt> {
    let found = registry().members(c.interface()).find_map(|member| match member.kind {
        Kind::Pairs(pair_at) => Some(pair_at),
        _ => None,
    });
    found.ok_or_else(illegal_invocation)
}

fn iterate(c: &Call) -> Result {
    let base = c.prototype(&ITERATOR)?;
    let prototype = c.holder.slot(c.interface().name).map_or_else(|| named_prototype(c, &base), Ok)?;
    let position = Position { pair_at: pair_at(c)?, yields: c.member().name, index: Cell::new(0) };
    let iterator =
        c.instantiate(&prototype, Object::new(&ITERATOR, Link::None, Some(std::rc::Rc::new(position))))?;
    iterator.set_slot("source", c.this.clone());
    Ok(iterator)
}

/// The prototype of this interface's iterators.
fn named_prototype(c: &Call, base: &Value) -> Result {
    let prototype = c.object_with_prototype(&c.intrinsics.iterator_prototype);
    c.define(&prototype, "next", c.get(base, "next")?, Flags::PLAIN)?;
    let tag = c.string(&format!("{} Iterator", c.interface().name));
    c.define(&prototype, &c.symbol("toStringTag")?, tag, Flags::METADATA)?;
    c.holder.set_slot(c.interface().name, prototype.clone());
    Ok(prototype)
}

fn next(c: &Call) -> Result {
    let position = c.this::<Position>()?;
    let source = c.this.slot("source").unwrap_or_default();
    let on_source =
        Call { realm: c.realm, object: source.native(), this: source, args: c.args, entry: c.entry };
    let Some((key, value)) = (position.pair_at)(&on_source, position.index.get())? else {
        return c.record(&[("value", Value::UNDEFINED), ("done", true.into())]);
    };
    position.index.set(position.index.get() + 1);
    let value = match position.yields {
        "keys" => key,
        "values" => value,
        _ => c.array(vec![key, value]),
    };
    c.record(&[("value", value), ("done", false.into())])
}

fn for_each(c: &Call) -> Result {
    let (callback, pair_at) = (c.callback(0)?, pair_at(c)?);
    let mut index = 0;
    while let Some((key, value)) = pair_at(c, index)? {
        c.call(&callback, &c.value(1), &[value, key, c.this.clone()])?;
        index += 1;
    }
    c.ret(())
}

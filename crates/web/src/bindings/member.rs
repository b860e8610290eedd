//! The rows of an interface's table.

use std::any::Any;

use super::{Call, Result, Value};

/// The body of a member. A setter finds its value in argument 0.
pub type Native = fn(&Call) -> Result;
/// The key and value at an index of a pair iterable, or `None` past the end.
pub type PairAt = fn(&Call, usize) -> Result<Option<(Value, Value)>>;

#[derive(Clone, Copy)]
pub struct Member {
    pub name: &'static str,
    /// Data for a function that several members share, such as the attribute to reflect.
    pub key: &'static str,
    /// More such data.
    pub numbers: [i64; 3],
    detail: Option<&'static (dyn Any + Sync)>,
    pub(super) kind: Kind,
    pub(super) is_static: bool,
    pub(super) unscopable: bool,
    pub(super) unforgeable: bool,
    pub(super) returns_promise: bool,
}

#[derive(Clone, Copy)]
pub(super) enum Kind {
    Method { required: u8, call: Native },
    Attribute { get: Native, set: Option<Native> },
    Constant(u32),
    Include(&'static [Member]),
    Generated(fn() -> &'static [Member]),
    Each { names: &'static [&'static str], get: Native, set: Native },
    Indexed { with_methods: bool },
    Pairs(PairAt),
}

const fn member(name: &'static str, kind: Kind) -> Member {
    Member {
        name,
        key: "",
        numbers: [0; 3],
        detail: None,
        kind,
        is_static: false,
        unscopable: false,
        unforgeable: false,
        returns_promise: false,
    }
}

/// An operation that needs `required` arguments. A name such as `"@@iterator"` is that well-known symbol.
pub const fn method(name: &'static str, required: u8, call: Native) -> Member {
    member(name, Kind::Method { required, call })
}

/// A read-only attribute.
pub const fn getter(name: &'static str, get: Native) -> Member {
    member(name, Kind::Attribute { get, set: None })
}

pub const fn attribute(name: &'static str, get: Native, set: Native) -> Member {
    member(name, Kind::Attribute { get, set: Some(set) })
}

/// One attribute for each name; the functions tell them apart by `c.member().name`.
pub const fn attributes(names: &'static [&'static str], get: Native, set: Native) -> Member {
    member("", Kind::Each { names, get, set })
}

/// `[PutForwards=target]`.
pub const fn forwarding(name: &'static str, get: Native, target: &'static str) -> Member {
    attribute(name, get, |c| {
        c.set(&c.get(&c.this, c.member().name)?, c.member().key, c.value(0))?;
        c.ret(())
    })
    .key(target)
}

/// `[Replaceable]`: assigning shadows the attribute.
pub const fn replaceable(name: &'static str, get: Native) -> Member {
    attribute(name, get, |c| {
        c.define(&c.this, c.member().name, c.value(0), js::Flags::PLAIN)?;
        c.ret(())
    })
}

/// A read-only attribute that gives the slot of its own name, or `null`.
pub const fn slot_getter(name: &'static str) -> Member {
    getter(name, |c| c.ret(c.holder().slot(c.member().name)))
}

pub const fn constant(name: &'static str, value: u32) -> Member {
    member(name, Kind::Constant(value))
}

/// The members of a mixin.
pub const fn include(members: &'static [Member]) -> Member {
    member("", Kind::Include(members))
}

/// Members computed once per process.
pub const fn generated(members: fn() -> &'static [Member]) -> Member {
    member("", Kind::Generated(members))
}

/// `Symbol.iterator` for an interface with a `length` and an indexed getter.
pub const fn indexed_iterator() -> Member {
    member("", Kind::Indexed { with_methods: false })
}

/// `iterable<V>`: the above, with `entries`, `keys`, `values` and `forEach`.
pub const fn value_iterable() -> Member {
    member("", Kind::Indexed { with_methods: true })
}

/// `iterable<K, V>`. Its iterators are live.
pub const fn pair_iterable(pair_at: PairAt) -> Member {
    member("", Kind::Pairs(pair_at))
}

impl Member {
    /// Puts it on the interface object; `this` is not checked.
    pub const fn on_interface(self) -> Self {
        Self { is_static: true, ..self }
    }

    pub const fn unscopable(self) -> Self {
        Self { unscopable: true, ..self }
    }

    /// `[LegacyUnforgeable]`: a permanent property of each instance.
    pub const fn unforgeable(self) -> Self {
        Self { unforgeable: true, ..self }
    }

    /// It returns a promise, so whatever it throws becomes a rejected one.
    pub const fn promise(self) -> Self {
        Self { returns_promise: true, ..self }
    }

    pub const fn key(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub const fn numbers(self, numbers: [i64; 3]) -> Self {
        Self { numbers, ..self }
    }

    /// Attaches data of any type, for [`Member::detail`].
    pub const fn with(self, detail: &'static (dyn Any + Sync)) -> Self {
        Self { detail: Some(detail), ..self }
    }

    pub fn detail<T: Any>(&self) -> Option<&'static T> {
        (self.detail? as &dyn Any).downcast_ref()
    }
}

//! Conversions between script values and Rust. <https://webidl.spec.whatwg.org/#js-type-mapping>

use std::borrow::Cow;

use super::{Flags, NodeId, Realm, Result, Value, Wrapper, range_error, type_error};

/// Longer sequences are refused: they would live outside the script heap and its limit.
const MAX_SEQUENCE: usize = 1 << 22;

/// `String`, `bool`, the integers, `f64` (unrestricted), `NodeId`, `Value`, `Option<T>` (nullable) and `Vec<T>`
/// (a sequence).
pub trait FromJs: Sized {
    fn from_js(cx: &Realm, value: &Value) -> Result<Self>;
}

/// The same types, with `()` for `undefined`, `None` for `null`, `&str` and `usize`.
pub trait IntoJs {
    fn into_js(self, cx: &Realm) -> Result;
}

impl Realm {
    /// Converts to a script value; the usual last expression of a member.
    pub fn ret(&self, value: impl IntoJs) -> Result {
        value.into_js(self)
    }

    pub fn convert<T: FromJs>(&self, value: &Value) -> Result<T> {
        T::from_js(self, value)
    }

    /// A plain object with these properties.
    pub fn record(&self, properties: &[(&str, Value)]) -> Result {
        let object = self.object();
        for (name, value) in properties {
            self.define(&object, *name, value.clone(), Flags::PLAIN)?;
        }
        Ok(object)
    }

    /// Visits what an iterable yields.
    pub fn iterate(&self, iterable: &Value, visit: &mut dyn FnMut(Value) -> Result<()>) -> Result<()> {
        let start = if iterable.is_object() {
            self.get(iterable, &self.symbol("iterator")?)?
        } else {
            Value::UNDEFINED
        };
        if !self.is_function(&start) {
            return Err(type_error("The provided value cannot be converted to a sequence."));
        }
        let iterator = self.call(&start, iterable, &[])?;
        let next = self.get(&iterator, "next")?;
        for _ in 0..MAX_SEQUENCE {
            let step = self.call(&next, &iterator, &[])?;
            if self.to_bool(&self.get(&step, "done")?) {
                return Ok(());
            }
            visit(self.get(&step, "value")?)?;
        }
        Err(range_error("The sequence is too long."))
    }
}

/// Turns the DOM's refusals into `DOMException`s.
pub trait OrThrow<T> {
    fn or_throw(self) -> Result<T>;
}

impl<T> OrThrow<T> for Result<T, dom::DomError> {
    fn or_throw(self) -> Result<T> {
        self.map_err(|error| super::dom_error(error.name, error.message))
    }
}

/// A dictionary argument. The standard reads members in alphabetical order.
pub struct Dictionary<'a> {
    realm: &'a Realm,
    source: Value,
}

impl<'a> Dictionary<'a> {
    pub fn new(realm: &'a Realm, source: Value) -> Result<Self> {
        if !source.is_object() && !source.is_nullish() {
            return Err(type_error("The provided value is not a dictionary."));
        }
        Ok(Self { realm, source })
    }

    /// A member as it is; `undefined` if it is missing.
    pub fn value(&self, name: &str) -> Result {
        if self.source.is_object() { self.realm.get(&self.source, name) } else { Ok(Value::UNDEFINED) }
    }

    /// `None` if the member is missing.
    pub fn get<T: FromJs>(&self, name: &str) -> Result<Option<T>> {
        let value = self.value(name)?;
        if value.is_undefined() { Ok(None) } else { T::from_js(self.realm, &value).map(Some) }
    }

    pub fn required<T: FromJs>(&self, name: &str) -> Result<T> {
        self.get(name)?.ok_or_else(|| type_error(format!("Required member '{name}' is undefined.")))
    }

    /// A boolean member that defaults to false.
    pub fn flag(&self, name: &str) -> Result<bool> {
        Ok(self.realm.to_bool(&self.value(name)?))
    }

    /// A member of an enumeration; the first of `values` is the default.
    pub fn choice(&self, name: &str, values: &[&'static str]) -> Result<&'static str> {
        let Some(given) = self.get::<String>(name)? else { return Ok(values[0]) };
        let found = values.iter().find(|value| **value == given);
        found.copied().ok_or_else(|| type_error(format!("'{given}' is not a valid value for '{name}'.")))
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl FromJs for $type {
            fn from_js(cx: &Realm, value: &Value) -> Result<Self> {
                Ok(cx.to_integer(value)? as Self)
            }
        }

        impl IntoJs for $type {
            fn into_js(self, _: &Realm) -> Result {
                Ok((self as f64).into())
            }
        }
    )*};
}
integers!(u8 i16 u16 i32 u32 i64 u64);

macro_rules! from_js {
    ($($type:ty: |$cx:pat_param, $value:ident| $body:expr;)*) => {$(
        impl FromJs for $type {
            fn from_js($cx: &Realm, $value: &Value) -> Result<Self> {
                $body
            }
        }
    )*};
}
from_js! {
    String: |cx, value| cx.to_string(value);
    bool: |cx, value| Ok(cx.to_bool(value));
    f64: |cx, value| cx.to_number(value);
    Value: |_, value| Ok(value.clone());
    NodeId: |_, value| value.node().ok_or_else(|| type_error("The value is not of type 'Node'."));
}

macro_rules! into_js {
    ($($type:ty: |$cx:pat_param, $value:pat_param| $body:expr;)*) => {$(
        impl IntoJs for $type {
            fn into_js(self, $cx: &Realm) -> Result {
                let $value = self;
                $body
            }
        }
    )*};
}
into_js! {
    (): |_, ()| Ok(Value::UNDEFINED);
    bool: |_, flag| Ok(flag.into());
    f64: |_, number| Ok(number.into());
    f32: |_, number| Ok(f64::from(number).into());
    usize: |_, number| Ok((number as f64).into());
    &str: |cx, text| Ok(cx.string(text));
    String: |cx, text| Ok(cx.string(&text));
    &String: |cx, text| Ok(cx.string(text));
    Cow<'_, str>: |cx, text| Ok(cx.string(&text));
    Value: |_, value| Ok(value);
    &Value: |_, value| Ok(value.clone());
    NodeId: |cx, node| cx.wrap(node);
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(cx: &Realm, value: &Value) -> Result<Self> {
        if value.is_nullish() { Ok(None) } else { T::from_js(cx, value).map(Some) }
    }
}

impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(cx: &Realm, value: &Value) -> Result<Self> {
        let mut items = Vec::new();
        cx.iterate(value, &mut |item| T::from_js(cx, &item).map(|item| items.push(item)))?;
        Ok(items)
    }
}

impl<T: IntoJs> IntoJs for Option<T> {
    fn into_js(self, cx: &Realm) -> Result {
        self.map_or(Ok(Value::NULL), |value| value.into_js(cx))
    }
}

impl<T: IntoJs> IntoJs for Vec<T> {
    fn into_js(self, cx: &Realm) -> Result {
        Ok(cx.array(self.into_iter().map(|item| item.into_js(cx)).collect::<Result<_>>()?))
    }
}

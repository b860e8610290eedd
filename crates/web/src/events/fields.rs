//! The fields of event classes as data: one row gives the getter, the default and the dictionary member.

use super::EventData;
use crate::bindings::*;

#[derive(Clone, Copy)]
pub enum Field {
    Flag,
    Integer,
    Unsigned,
    Number(f64),
    Text,
    NullableText,
    /// Any value; `null` by default.
    Any,
    /// Any value; `undefined` by default.
    AnyOrUndefined,
    /// An instance of the named interface, or `null`.
    Instance(&'static str),
    /// A member that must be given.
    Required,
    List,
}

pub const fn field(name: &'static str, kind: &'static Field) -> Member {
    getter(name, |c| read(c, c.member())).with(kind)
}

/// A legacy method such as `initMouseEvent`. `fields` names its arguments after the first three.
pub const fn initializer(name: &'static str, fields: &'static str) -> Member {
    method(name, 1, initialize).key(fields)
}

impl Field {
    fn default(self, cx: &Realm) -> Value {
        match self {
            Self::Flag => false.into(),
            Self::Integer | Self::Unsigned => 0.into(),
            Self::Number(number) => number.into(),
            Self::Text => cx.string(""),
            Self::AnyOrUndefined => Value::UNDEFINED,
            Self::List => cx.array(Vec::new()),
            Self::NullableText | Self::Any | Self::Instance(_) | Self::Required => Value::NULL,
        }
    }

    fn convert(self, cx: &Realm, name: &str, value: Value) -> Result {
        match self {
            Self::NullableText | Self::Instance(_) if value.is_null() => Ok(value),
            Self::Flag => cx.ret(cx.to_bool(&value)),
            Self::Integer => cx.ret(cx.convert::<i32>(&value)?),
            Self::Unsigned => cx.ret(cx.convert::<u32>(&value)?),
            Self::Number(_) => cx.ret(cx.to_number(&value)?),
            Self::Text | Self::NullableText => cx.stringified(&value),
            Self::Instance(wanted) => match registry().interface(wanted) {
                Some(interface) if !cx.holder_of(&value).implements(interface) => {
                    Err(type_error(format!("'{name}' is not of type '{wanted}'.")))
                }
                _ => Ok(value),
            },
            Self::List => {
                let list = cx.ret(cx.convert::<Vec<Value>>(&value)?)?;
                cx.freeze(&list).map(|()| list)
            }
            Self::Any | Self::AnyOrUndefined | Self::Required => Ok(value),
        }
    }
}

fn read(c: &Call, member: &Member) -> Result {
    Ok(c.this
        .slot(member.name)
        .or_else(|| member.detail::<Field>().map(|field| field.default(c)))
        .unwrap_or_default())
}

/// The fields of a class, inherited ones first.
fn fields_of(interface: &'static Interface) -> impl Iterator<Item = (&'static str, Field)> {
    let lineage: Vec<_> = interface.lineage().collect();
    let members = lineage.into_iter().rev().flat_map(|ancestor| registry().members(ancestor));
    members.filter_map(|member| Some((member.name, *member.detail::<Field>()?)))
}

/// The constructor of every event class. <https://dom.spec.whatwg.org/#constructing-events>
pub fn construct(c: &Call) -> Result {
    let (data, init) = (EventData::new(c, &c.text(0)?), c.dictionary(1)?);
    data.bubbles.set(init.flag("bubbles")?);
    data.cancelable.set(init.flag("cancelable")?);
    data.composed.set(init.flag("composed")?);
    let event = c.construct(data)?;
    for (name, field) in fields_of(c.interface()) {
        match init.value(name)? {
            value if !value.is_undefined() => event.set_slot(name, field.convert(c, name, value)?),
            _ if matches!(field, Field::Required) => {
                return Err(type_error(format!("Required member '{name}' is undefined.")));
            }
            _ => {}
        }
    }
    Ok(event)
}

/// <https://dom.spec.whatwg.org/#concept-event-initialize>
fn initialize(c: &Call) -> Result {
    let (event, kind) = (c.this::<EventData>()?, c.text(0)?);
    if event.dispatching.get() {
        return c.ret(());
    }
    event.kind.replace(kind.into());
    event.bubbles.set(c.flag(1));
    event.cancelable.set(c.flag(2));
    for flag in [&event.blank, &event.stopped, &event.stopped_immediately, &event.canceled, &event.trusted] {
        flag.set(false);
    }
    c.this.take_slot("target");
    for (name, value) in c.member().key.split_whitespace().zip((3..).map(|index| c.value(index))) {
        c.this.take_slot(name);
        if let Some((_, field)) =
            fields_of(c.interface()).find(|field| field.0 == name && !value.is_undefined())
        {
            c.this.set_slot(name, field.convert(c, name, value)?);
        }
    }
    c.ret(())
}

//! Objects with indexed or named properties. <https://webidl.spec.whatwg.org/#js-legacy-platform-objects>

use js::Key;

use super::{Call, Flags, Native, Result, Value};

type Length = fn(&Call) -> Result<usize>;
type Item = fn(&Call, usize) -> Result<Option<Value>>;
type SetItem = fn(&Call, usize, Value) -> Result<()>;
type Names = fn(&Call) -> Result<Vec<String>>;
type Named = fn(&Call, &str) -> Result<Option<Value>>;
type SetNamed = fn(&Call, &str, Value) -> Result<()>;
type DeleteNamed = fn(&Call, &str) -> Result<()>;

/// Getters give `None` for a property that the object does not have.
#[derive(Clone, Copy)]
pub struct Exotic {
    indexed: Option<(Length, Item)>,
    set_item: Option<SetItem>,
    named: Option<(Names, Named)>,
    set_named: Option<SetNamed>,
    delete_named: Option<DeleteNamed>,
    enumerable_names: bool,
    overrides_builtins: bool,
    assignable: bool,
    pub(super) call: Option<Native>,
}

impl Exotic {
    #[expect(clippy::new_without_default, reason = "it starts a static, which `Default` cannot")]
    pub const fn new() -> Self {
        Self {
            indexed: None,
            set_item: None,
            named: None,
            set_named: None,
            delete_named: None,
            enumerable_names: true,
            overrides_builtins: false,
            assignable: false,
            call: None,
        }
    }

    pub const fn indexed(self, length: Length, item: Item) -> Self {
        Self { indexed: Some((length, item)), ..self }
    }

    pub const fn set_item(self, set: SetItem) -> Self {
        Self { set_item: Some(set), ..self }
    }

    pub const fn named(self, names: Names, get: Named) -> Self {
        Self { named: Some((names, get)), ..self }
    }

    pub const fn set_named(self, set: SetNamed) -> Self {
        Self { set_named: Some(set), ..self }
    }

    pub const fn delete_named(self, delete: DeleteNamed) -> Self {
        Self { delete_named: Some(delete), ..self }
    }

    /// `[LegacyUnenumerableNamedProperties]`.
    pub const fn unenumerable_names(self) -> Self {
        Self { enumerable_names: false, ..self }
    }

    /// `[LegacyOverrideBuiltIns]`. The named getter then runs for every inherited member, so it must be quick.
    pub const fn overrides_builtins(self) -> Self {
        Self { overrides_builtins: true, ..self }
    }

    /// For a prototype: objects that inherit a named property may shadow it by assignment.
    pub const fn assignable(self) -> Self {
        Self { assignable: true, ..self }
    }

    /// Makes instances functions, as `document.all` is.
    pub const fn callable(self, call: Native) -> Self {
        Self { call: Some(call), ..self }
    }

    /// The key as an index, if the object has indexed properties.
    fn index(&self, c: &Call, key: Key) -> Result<Option<usize>> {
        /// The engine passes indices from 2^31 up as strings, which have this many digits.
        const LARGE_INDEX_DIGITS: usize = 10;
        Ok(match key {
            _ if self.indexed.is_none() => None,
            Key::Index(index) => Some(index as usize),
            _ => name(c, key)?
                .filter(|name| name.len() == LARGE_INDEX_DIGITS && !name.starts_with(['0', '+']))
                .and_then(|name| name.parse::<u32>().ok())
                .filter(|&index| index != u32::MAX)
                .map(|index| index as usize),
        })
    }

    fn is_shadowed(&self, c: &Call, key: Key) -> Result<bool> {
        Ok(!self.overrides_builtins && c.has(&c.prototype_of(&c.this)?, key)?)
    }

    pub(super) fn own_property(&self, c: &Call, key: Key) -> Result<Option<(Value, Flags)>> {
        if let (Some((_, item)), Key::Index(index)) = (self.indexed, key) {
            return Ok(item(c, index as usize)?
                .map(|value| (value, Flags::new(self.set_item.is_some(), true, true))));
        }
        let Some((_, get)) = self.named else { return Ok(None) };
        if self.is_shadowed(c, key)? {
            return Ok(None);
        }
        let Some(name) = name(c, key)? else { return Ok(None) };
        let Some(value) = get(c, &name)? else { return Ok(None) };
        let flags = Flags::new(self.assignable || self.set_named.is_some(), self.enumerable_names, true);
        Ok(self.index(c, key)?.is_none().then_some((value, flags)))
    }

    pub(super) fn own_keys(&self, c: &Call) -> Result<Vec<Value>> {
        let length = self.indexed.map_or(Ok(0), |(length, _)| length(c))?;
        let mut keys: Vec<Value> = (0..length).map(|index| (index as f64).into()).collect();
        for name in self.named.map_or(Ok(Vec::new()), |(names, _)| names(c))? {
            if !self.is_shadowed(c, Key::Name(&name))? {
                keys.push(c.string(&name));
            }
        }
        Ok(keys)
    }

    pub(super) fn define(&self, c: &Call, key: Key, value: Option<Value>) -> Result<Option<bool>> {
        if let Some(index) = self.index(c, key)? {
            let Some((set, value)) = self.set_item.zip(value) else { return Ok(Some(false)) };
            return set(c, index, value).map(|()| Some(true));
        }
        let (Some((_, get)), Some(name)) = (self.named, name(c, key)?) else { return Ok(None) };
        match (self.set_named, value) {
            (Some(set), Some(value)) => set(c, &name, value).map(|()| Some(true)),
            (Some(_), None) => Ok(Some(false)),
            (None, _) => Ok(get(c, &name)?.map(|_| false)),
        }
    }

    pub(super) fn delete(&self, c: &Call, key: Key) -> Result<bool> {
        if self.own_property(c, key)?.is_none() {
            return Ok(true);
        }
        match (self.index(c, key)?, self.delete_named, name(c, key)?) {
            (None, Some(delete), Some(name)) => delete(c, &name).map(|()| true),
            _ => Ok(false),
        }
    }
}

/// `None` for a symbol.
fn name(c: &Call, key: Key) -> Result<Option<String>> {
    match key {
        Key::Name(name) => Ok(Some(name.to_owned())),
        Key::Index(index) => Ok(Some(index.to_string())),
        Key::Value(value) => value.is_string().then(|| c.to_string(value)).transpose(),
    }
}

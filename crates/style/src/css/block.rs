//! Declaration blocks, and the edits that the CSSOM makes to them.
//!
//! Deviation: a shorthand stays one declaration, and is split only when one of its longhands is asked for.
//! <https://drafts.csswg.org/cssom/#css-declaration-blocks>

use std::borrow::Cow;
use std::cell::OnceCell;
use std::fmt;
use std::hash::BuildHasher;

use super::property::{Kind, Property};
use super::text::Text;
use super::{scan, shorthand};
use crate::{appearance, values};

#[derive(Clone)]
pub(crate) enum Name {
    Known(&'static Property),
    Custom(Text),
}

#[derive(Clone)]
pub(crate) struct Declaration {
    pub name: Name,
    pub value: Text,
    pub important: bool,
}

impl Declaration {
    fn parse(source: &Text, text: &str) -> Option<Declaration> {
        let (name, value) = text.split_once(':')?;
        let flagged = value
            .rsplit_once('!')
            .filter(|(_, flag)| scan::without_comments(flag).trim_ascii().eq_ignore_ascii_case("important"));
        let value = flagged.map_or(value, |(value, _)| value).trim_ascii();
        let value = match scan::without_comments(value) {
            Cow::Borrowed(value) => source.share(value),
            Cow::Owned(value) => value.as_str().into(),
        };
        Declaration::checked(source.share(name.trim_ascii_end()), value, flagged.is_some())
    }

    fn checked(name: Text, value: Text, important: bool) -> Option<Declaration> {
        if name.starts_with("--") {
            return Some(Declaration { name: Name::Custom(name), value, important });
        }
        let property = Property::named(&name).filter(|property| values::is_valid(property, &value))?;
        Some(Declaration { name: Name::Known(property), value, important })
    }

    pub fn name(&self) -> &str {
        match &self.name {
            Name::Known(property) => property.name,
            Name::Custom(name) => name,
        }
    }

    pub fn property(&self) -> Option<&'static Property> {
        match self.name {
            Name::Known(property) => Some(property),
            Name::Custom(_) => None,
        }
    }

    fn longhands(&self) -> impl Iterator<Item = &'static Property> + use<> {
        self.property()
            .into_iter()
            .flat_map(|property| property.longhands())
            .map(|longhand| longhand.property)
    }

    fn serialized_value(&self) -> String {
        self.property()
            .map_or_else(|| self.value.to_string(), |property| values::specified(property, &self.value))
    }

    /// The part of this declaration that sets `longhand`.
    fn narrowed(&self, longhand: &'static Property) -> Option<Declaration> {
        let value = shorthand::part(self.property()?, &self.value, longhand);
        let value = value.as_deref().unwrap_or(longhand.initial()).into();
        Some(Declaration { name: Name::Known(longhand), value, important: self.important })
    }
}

#[derive(Clone, Default)]
pub struct Block {
    pub(crate) declarations: Vec<Declaration>,
    appearance: OnceCell<appearance::Declared>,
    heritage: OnceCell<Option<u64>>,
}

impl Block {
    pub fn parse(text: &str) -> Block {
        Block::parse_shared(&text.into())
    }

    pub(crate) fn parse_shared(source: &Text) -> Block {
        let statements = scan::items(source, true).filter(|item| item.body.is_none());
        let declarations = statements.filter_map(|item| Declaration::parse(source, item.head)).collect();
        Block { declarations, ..Block::default() }
    }

    pub(crate) fn appearance(&self) -> &appearance::Declared {
        self.appearance.get_or_init(|| appearance::Declared::of(&self.declarations))
    }

    /// A hash of the declarations that children inherit, if there are any.
    pub(crate) fn heritage(&self) -> Option<u64> {
        *self.heritage.get_or_init(|| {
            let is_inherited =
                |each: &&Declaration| each.property().is_none() || each.longhands().any(|set| set.inherited);
            let inherited: Vec<_> = self
                .declarations
                .iter()
                .filter(is_inherited)
                .map(|each| (each.name(), &*each.value))
                .collect();
            (!inherited.is_empty()).then(|| rustc_hash::FxBuildHasher.hash_one(inherited))
        })
    }

    /// The names of the longhands and custom properties that are set.
    pub fn names(&self) -> Vec<&str> {
        let mut names = Vec::new();
        for declaration in &self.declarations {
            match &declaration.name {
                Name::Custom(name) => names.push(&**name),
                Name::Known(_) => names.extend(declaration.longhands().map(|longhand| longhand.name)),
            }
        }
        let mut seen = rustc_hash::FxHashSet::default();
        names.retain(|name| seen.insert(*name));
        names
    }

    fn winner(&self, applies: impl Fn(&Declaration) -> bool) -> Option<&Declaration> {
        self.declarations
            .iter()
            .filter(|declaration| applies(declaration))
            .max_by_key(|declaration| declaration.important)
    }

    /// The declarations that decide each longhand of `name`, unless one is missing.
    fn winners(&self, name: &str) -> Option<Vec<&Declaration>> {
        let Some(property) = Property::named(name) else {
            return Some(vec![self.winner(|declaration| declaration.name() == name)?]);
        };
        let deciding = |wanted| self.winner(|declaration| declaration.longhands().any(|set| set == wanted));
        property.longhands().iter().map(|longhand| deciding(longhand.property)).collect()
    }

    /// <https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-getpropertyvalue>
    pub fn get(&self, name: &str) -> Option<String> {
        let winners = self.winners(name)?;
        let whole = |property: &&Property| winners.iter().all(|winner| winner.property() == Some(property));
        let Some(property) = Property::named(name).filter(|property| !whole(property)) else {
            return Some(winners.first()?.serialized_value());
        };
        let parts = winners.iter().zip(property.longhands());
        let parts =
            parts.map(|(winner, longhand)| Some(winner.narrowed(longhand.property)?.serialized_value()));
        let mut parts: Vec<String> = parts.collect::<Option<_>>()?;
        if property.kind == Kind::Shorthand { Some(shorthand::join(property, parts)) } else { parts.pop() }
    }

    pub fn is_important(&self, name: &str) -> bool {
        self.winners(name).is_some_and(|winners| winners.iter().all(|winner| winner.important))
    }

    /// Sets a property, or removes it if the value is empty. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        let value = value.trim_ascii();
        if value.is_empty() {
            return self.remove(name);
        }
        // Serialised, such a value would run into the declarations after it.
        if scan::find(&format!("{value};"), |byte| matches!(byte, b';' | b'!' | b'}')) != value.len() {
            return false;
        }
        let Some(new) = Declaration::checked(name.into(), value.into(), important) else { return false };
        let overlaps = |old: &Declaration| {
            old.name() == new.name() || old.longhands().any(|a| new.longhands().any(|b| a == b))
        };
        self.appearance.take();
        self.heritage.take();
        match self
            .declarations
            .iter()
            .rposition(overlaps)
            .filter(|&last| self.declarations[last].name() == new.name())
        {
            Some(last) if important || !self.is_important(name) => {
                let old = &self.declarations[last];
                let changed = old.important != important || old.serialized_value() != new.serialized_value();
                self.declarations[last] = new;
                changed
            }
            _ => {
                // An earlier shorthand can stay whole, as this overrides it.
                if self.is_important(name)
                    || self.declarations.iter().any(|old| old.name() == new.name())
                    || new.longhands().count() > 1
                {
                    self.remove(name);
                }
                self.declarations.push(new);
                true
            }
        }
    }

    fn remove(&mut self, name: &str) -> bool {
        let removed = Property::named(name).map(Property::longhands).unwrap_or_default();
        let is_removed = |property: &Property| removed.iter().any(|longhand| longhand.property == property);
        let mut changed = false;
        for old in std::mem::take(self).declarations {
            if old.name() == name || old.longhands().any(is_removed) {
                changed = true;
                self.declarations.extend(
                    old.longhands().filter(|kept| !is_removed(kept)).filter_map(|kept| old.narrowed(kept)),
                );
            } else {
                self.declarations.push(old);
            }
        }
        changed
    }
}

impl fmt::Display for Block {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut last = rustc_hash::FxHashMap::default();
        for (index, declaration) in self.declarations.iter().enumerate() {
            last.insert((declaration.name(), declaration.important), index);
        }
        let mut separator = "";
        for (index, declaration) in self.declarations.iter().enumerate() {
            if last[&(declaration.name(), declaration.important)] == index {
                let priority = if declaration.important { " !important" } else { "" };
                write!(
                    out,
                    "{separator}{}: {}{priority};",
                    declaration.name(),
                    declaration.serialized_value()
                )?;
                separator = " ";
            }
        }
        Ok(())
    }
}

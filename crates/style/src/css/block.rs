//! Declaration blocks as the cascade reads them. A value is checked, and a shorthand split, on first use.

use std::borrow::Cow;
use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use super::property::Property;
use super::scan;
use super::shorthand::{self, Expansion};
use super::text::Text;
use crate::appearance;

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
    expansion: OnceCell<Option<Rc<Expansion>>>,
    substitution: RefCell<Option<Box<Substitution>>>,
}

/// What a value with `var()` came to last. It mostly does so again, for its next longhand or element.
#[derive(Clone)]
struct Substitution {
    value: String,
    expansion: Option<Rc<Expansion>>,
}

/// The name, the value and the importance of each declaration in a block's text, whatever the name.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (&str, Cow<'_, str>, bool)> {
    scan::items(text, true).filter(|item| item.body.is_none()).filter_map(|item| {
        let (name, value) = item.head.split_once(':')?;
        let flagged = value
            .rsplit_once('!')
            .filter(|(_, flag)| scan::without_comments(flag).trim_ascii().eq_ignore_ascii_case("important"));
        let value = flagged.map_or(value, |(value, _)| value).trim_ascii();
        Some((name.trim_ascii_end(), scan::without_comments(value), flagged.is_some()))
    })
}

impl Declaration {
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

    /// `None` if the value is invalid, or the property is a custom one.
    pub fn expansion(&self) -> Option<&Rc<Expansion>> {
        self.expansion.get_or_init(|| shorthand::expand(self.property()?, &self.value)).as_ref()
    }

    /// The same, for the value with its variables substituted.
    pub fn expansion_of(&self, value: String) -> Option<Rc<Expansion>> {
        let mut latest = self.substitution.borrow_mut();
        if latest.as_ref().is_none_or(|latest| latest.value != value) {
            let expansion = shorthand::expand(self.property()?, value.trim_ascii());
            *latest = Some(Box::new(Substitution { value, expansion }));
        }
        latest.as_ref()?.expansion.clone()
    }
}

#[derive(Default)]
pub(crate) struct Block {
    pub declarations: Vec<Declaration>,
    appearance: OnceCell<appearance::Declared>,
    heritage: OnceCell<Option<u64>>,
}

impl Block {
    pub fn parse(source: &Text) -> Block {
        let declaration = |(name, value, important): (&str, Cow<str>, bool)| {
            let name = if name.starts_with("--") {
                Name::Custom(source.share(name))
            } else {
                Name::Known(Property::named(name)?)
            };
            let value = match value {
                Cow::Borrowed(value) => source.share(value),
                Cow::Owned(value) => source.beside(&value),
            };
            Some(Declaration {
                name,
                value,
                important,
                expansion: OnceCell::new(),
                substitution: RefCell::default(),
            })
        };
        Block { declarations: statements(source).filter_map(declaration).collect(), ..Block::default() }
    }

    pub fn appearance(&self) -> &appearance::Declared {
        self.appearance.get_or_init(|| appearance::Declared::of(&self.declarations))
    }

    /// A hash of the declarations that children inherit, if there are any.
    pub fn heritage(&self) -> Option<u64> {
        *self.heritage.get_or_init(|| {
            let sets_inherited =
                |property: &Property| property.longhands().iter().any(|set| set.property.inherited);
            let inherited =
                self.declarations.iter().filter(|each| each.property().is_none_or(sets_inherited));
            let inherited: Vec<_> = inherited.map(|each| (each.name(), &*each.value)).collect();
            (!inherited.is_empty()).then(|| rustc_hash::FxBuildHasher.hash_one(inherited))
        })
    }
}

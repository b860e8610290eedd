//! Declaration blocks as scripts see and edit them: a list of longhands, written back with shorthands.
//!
//! <https://drafts.csswg.org/cssom/#css-declaration-blocks>

use std::fmt;
use std::rc::Rc;

use super::property::Property;
use super::shorthand::{self, Expansion};
use super::{block, escape_identifier, scan};
use crate::values::components;

/// Which declarations a block takes.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Accepts {
    #[default]
    Properties,
    /// No property of animations, and nothing important.
    Keyframe,
    /// Any name and any value, as in `@font-face`.
    Descriptors,
}

#[derive(Clone)]
struct Entry {
    name: Rc<str>,
    /// `None` for a custom property or a descriptor.
    longhand: Option<&'static Property>,
    /// Empty while it waits for the substitution of a shorthand's `var()`.
    value: String,
    important: bool,
    /// The shorthand that set it, and that one's whole value.
    origin: Option<(&'static Property, Rc<Expansion>)>,
}

impl Entry {
    /// Whether the two are a logical and a physical property of one group, so that their order matters.
    fn competes_with(&self, other: &Entry) -> bool {
        self.longhand.zip(other.longhand).is_some_and(|(own, other)| {
            own.is_logical() != other.is_logical() && own.logical_group() == other.logical_group()
        })
    }
}

#[derive(Clone, Default)]
pub struct Declarations {
    entries: Vec<Entry>,
    accepts: Accepts,
}

impl Declarations {
    pub fn parse(text: &str) -> Declarations {
        Declarations::accepting(Accepts::Properties, text)
    }

    pub(crate) fn accepting(accepts: Accepts, text: &str) -> Declarations {
        let mut parsed = Declarations { entries: Vec::new(), accepts };
        parsed.replace(text);
        parsed
    }

    /// Sets `cssText`.
    pub fn replace(&mut self, text: &str) {
        let mut entries = Vec::new();
        for (name, value, important) in block::statements(text) {
            let unescaped = cssparser::Parser::new(name)
                .parse_entirely(|input| Ok::<_, cssparser::ParseError<()>>(input.expect_ident_cloned()?));
            entries.extend(
                unescaped.ok().and_then(|name| self.read(&name, &value, important)).into_iter().flatten(),
            );
        }
        // The last declaration of each name counts, unless an earlier one is important.
        let mut winners = rustc_hash::FxHashMap::<Rc<str>, usize>::default();
        for (index, entry) in entries.iter().enumerate() {
            let winner = winners.entry(entry.name.clone()).or_insert(index);
            *winner = if entry.important || !entries[*winner].important { index } else { *winner };
        }
        let winning = entries.into_iter().enumerate().filter(|(index, entry)| winners[&entry.name] == *index);
        self.entries = winning.map(|(_, entry)| entry).collect();
    }

    fn property(&self, name: &str) -> Option<&'static Property> {
        Property::named(name).filter(|_| self.accepts != Accepts::Descriptors)
    }

    /// The entries that a declaration makes, if it is valid.
    fn read(&self, name: &str, value: &str, important: bool) -> Option<Vec<Entry>> {
        let opaque = |name: &str, value| {
            Some(vec![Entry { name: name.into(), longhand: None, value, important, origin: None }])
        };
        match self.accepts {
            _ if name.starts_with("--") => return opaque(name, value.to_owned()).filter(|_| name.len() > 2),
            Accepts::Keyframe
                if important || (name.starts_with("animation") && name != "animation-timing-function") =>
            {
                return None;
            }
            Accepts::Descriptors => {
                let parts =
                    components::split(value).filter(|_| !matches!(name, "unicode-range" | "initial-value"));
                let written = parts.map(|parts| components::join(parts.iter().map(|part| &*part.text)));
                return opaque(name, written.unwrap_or_else(|| value.to_owned()));
            }
            _ => {}
        }
        let property = Property::named(name)?;
        let expansion = shorthand::expand(property, value)?;
        let entry = |(index, longhand): (usize, &super::property::Longhand)| Entry {
            name: longhand.property.name.into(),
            longhand: Some(longhand.property),
            value: if property.is_longhand() {
                expansion.text.clone()
            } else {
                expansion.parts.get(index).cloned().unwrap_or_default()
            },
            important,
            origin: (!property.is_longhand()).then(|| (property, expansion.clone())),
        };
        Some(property.longhands().iter().enumerate().map(entry).collect())
    }

    /// The names of the longhands and custom properties that are set.
    pub fn names(&self) -> impl ExactSizeIterator<Item = &str> {
        self.entries.iter().map(|entry| &*entry.name)
    }

    /// The places of the entries that make up a property, unless one is missing.
    fn places(&self, name: &str) -> Option<Vec<usize>> {
        let Some(property) = self.property(name) else {
            return Some(vec![self.entries.iter().position(|entry| *entry.name == *name)?]);
        };
        let place = |wanted| self.entries.iter().position(|entry| entry.longhand == Some(wanted));
        property.longhands().iter().map(|longhand| place(longhand.property)).collect()
    }

    /// The value of a shorthand whose longhands are at these places, if they can be written as one.
    fn joined(&self, shorthand: &'static Property, places: &[usize]) -> Option<String> {
        let entries = || places.iter().map(|&place| &self.entries[place]);
        let first =
            entries().next().filter(|first| entries().all(|entry| entry.important == first.important))?;
        if let Some((_, whole)) = first.origin.as_ref().filter(|(origin, _)| *origin == shorthand)
            && entries().all(|entry| entry.origin.as_ref().is_some_and(|(_, own)| Rc::ptr_eq(own, whole)))
        {
            return Some(whole.text.clone());
        }
        shorthand::join(shorthand, &entries().map(|entry| entry.value.clone()).collect::<Vec<_>>())
    }

    /// <https://drafts.csswg.org/cssom/#dom-cssstyledeclaration-getpropertyvalue>
    pub fn get(&self, name: &str) -> Option<String> {
        let places = self.places(name)?;
        match self.property(name).filter(|property| !property.is_longhand()) {
            Some(shorthand) => self.joined(shorthand, &places),
            None => Some(self.entries[*places.first()?].value.clone()),
        }
    }

    pub fn is_important(&self, name: &str) -> bool {
        self.places(name).is_some_and(|places| places.iter().all(|&place| self.entries[place].important))
    }

    /// Sets a property, or removes it if the value is empty. Returns whether anything changed.
    pub fn set(&mut self, name: &str, value: &str, important: bool) -> bool {
        let value = scan::without_comments(value.trim_ascii());
        if value.is_empty() {
            return self.remove(name);
        }
        let value = scan::closed(value);
        // Written back, such a value would run into the declarations after it.
        if scan::find(&format!("{value};"), |byte| matches!(byte, b';' | b'!' | b'}' | b')' | b']'))
            != value.len()
        {
            return false;
        }
        let mut changed = false;
        for new in self.read(name, &value, important).into_iter().flatten() {
            match self.entries.iter().position(|old| old.name == new.name) {
                Some(place) if !self.entries[place..].iter().any(|later| later.competes_with(&new)) => {
                    let old = &self.entries[place];
                    changed |=
                        (&old.value, old.important) != (&new.value, new.important) || new.value.is_empty();
                    self.entries[place] = new;
                }
                place => {
                    place.map(|place| self.entries.remove(place));
                    self.entries.push(new);
                    changed = true;
                }
            }
        }
        changed
    }

    fn remove(&mut self, name: &str) -> bool {
        let (longhands, before) =
            (self.property(name).map(Property::longhands).unwrap_or_default(), self.entries.len());
        self.entries.retain(|entry| {
            *entry.name != *name && longhands.iter().all(|removed| entry.longhand != Some(removed.property))
        });
        self.entries.len() < before
    }

    /// The widest shorthand that can stand for the entry and for others that are not yet written.
    fn collapse(
        &self,
        entry: &Entry,
        is_written: &[bool],
    ) -> Option<(&'static Property, String, Vec<usize>)> {
        let shorthands = entry.longhand?.shorthands().iter();
        shorthands.filter(|shorthand| shorthand.longhands().len() <= self.entries.len()).find_map(
            |&shorthand| {
                let places = self
                    .places(shorthand.name)
                    .filter(|places| places.iter().all(|&place| !is_written[place]))?;
                let mut between = *places.iter().min()?..*places.iter().max()?;
                let is_interleaved =
                    between.any(|place| !places.contains(&place) && self.entries[place].competes_with(entry));
                Some((shorthand, self.joined(shorthand, &places).filter(|_| !is_interleaved)?, places))
            },
        )
    }
}

/// <https://drafts.csswg.org/cssom/#serialize-a-css-declaration-block>
impl fmt::Display for Declarations {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut is_written = vec![false; self.entries.len()];
        let mut statements = Vec::new();
        for (place, entry) in self.entries.iter().enumerate() {
            if is_written[place] {
                continue;
            }
            let priority = if entry.important { " !important" } else { "" };
            match (self.collapse(entry, &is_written), &entry.origin) {
                (Some((shorthand, value, places)), _) => {
                    places.into_iter().for_each(|place| is_written[place] = true);
                    statements.push(format!("{}: {value}{priority};", shorthand.name));
                }
                // Deviation: browsers write what is left of a shorthand with `var()` as empty longhands.
                // The cascade reads this text, so the shorthand goes first and the rest overrides it.
                (None, Some((shorthand, whole))) if entry.value.is_empty() => {
                    let statement = format!("{}: {}{priority};", shorthand.name, whole.text);
                    statements.retain(|written| *written != statement);
                    statements.insert(0, statement);
                }
                _ => {
                    statements.push(format!("{}: {}{priority};", escape_identifier(&entry.name), entry.value))
                }
            }
            is_written[place] = true;
        }
        out.write_str(&statements.join(" "))
    }
}

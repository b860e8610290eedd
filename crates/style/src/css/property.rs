//! The table of known properties, read from `properties.txt`.

use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

/// What a property's values are, as far as we check or convert them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Kind {
    Length,
    Color,
    Time,
    Other,
    Shorthand,
    Alias,
}

pub struct Property {
    pub name: &'static str,
    pub(crate) kind: Kind,
    pub(crate) inherited: bool,
    /// The initial value, a shorthand's longhands, or an alias's target.
    detail: &'static str,
    longhands: OnceLock<Vec<Longhand>>,
    shorthands: OnceLock<Vec<&'static Property>>,
}

/// A longhand that a declaration sets.
pub(crate) struct Longhand {
    pub property: &'static Property,
    /// The same, unless it is logical: we know only left-to-right, horizontal writing.
    pub physical: &'static Property,
}

static ALL: LazyLock<Vec<Property>> = LazyLock::new(|| {
    include_str!("properties.txt")
        .lines()
        .filter(|line| !line.starts_with('#'))
        .filter_map(Property::read)
        .collect()
});

static BY_NAME: LazyLock<FxHashMap<&str, &Property>> =
    LazyLock::new(|| ALL.iter().map(|property| (property.name, property)).collect());

impl Property {
    fn read(line: &'static str) -> Option<Property> {
        let (name, rest) = line.split_once(' ')?;
        let (flags, detail) = rest.split_once(' ').unwrap_or((rest, ""));
        let kind = match flags.trim_end_matches(",inherited") {
            "length" => Kind::Length,
            "color" => Kind::Color,
            "time" => Kind::Time,
            "shorthand" => Kind::Shorthand,
            "alias" => Kind::Alias,
            _ => Kind::Other,
        };
        Some(Property {
            name,
            kind,
            inherited: flags.ends_with(",inherited"),
            detail,
            longhands: OnceLock::new(),
            shorthands: OnceLock::new(),
        })
    }

    /// Every property, shorthands and aliases included.
    pub fn all() -> &'static [Property] {
        &ALL
    }

    /// The property of that name in any case, or the one that it is an alias of.
    pub(crate) fn named(name: &str) -> Option<&'static Property> {
        let found = BY_NAME.get(name).or_else(|| BY_NAME.get(name.to_ascii_lowercase().as_str()))?;
        if found.kind == Kind::Alias { BY_NAME.get(found.detail).copied() } else { Some(found) }
    }

    pub fn is_longhand(&self) -> bool {
        !matches!(self.kind, Kind::Shorthand | Kind::Alias)
    }

    pub(crate) fn initial(&self) -> &'static str {
        self.detail
    }

    /// A shorthand's longhands, or else just this property.
    pub(crate) fn longhands(&self) -> &[Longhand] {
        self.longhands.get_or_init(|| {
            let names = if self.kind == Kind::Shorthand { self.detail } else { self.name };
            let longhand = |name| {
                let property = Property::named(name)?;
                Some(Longhand { property, physical: physical(name).unwrap_or(property) })
            };
            if self.name != "all" {
                return names.split(' ').filter_map(longhand).collect();
            }
            let is_reset = |name: &&str| !matches!(*name, "direction" | "unicode-bidi" | "interactivity");
            ALL.iter()
                .filter(|each| each.is_longhand())
                .map(|each| each.name)
                .filter(is_reset)
                .filter_map(longhand)
                .collect()
        })
    }

    /// Those that set this longhand, in the order in which they are preferred when a block is written.
    pub(crate) fn shorthands(&self) -> &[&'static Property] {
        self.shorthands.get_or_init(|| {
            let sets_it = |shorthand: &&Property| {
                shorthand.kind == Kind::Shorthand
                    && shorthand.longhands().iter().any(|set| set.property == self)
            };
            let mut found: Vec<&Property> = ALL.iter().filter(sets_it).collect();
            found.sort_by_key(|shorthand| std::cmp::Reverse(shorthand.longhands().len()));
            found
        })
    }

    pub(crate) fn is_logical(&self) -> bool {
        self.longhands().first().is_some_and(|own| own.physical != own.property)
    }

    /// A longhand's name without its side or axis: what `margin-top` and `margin-inline-start` share.
    pub(crate) fn logical_group(&self) -> Vec<&'static str> {
        let words = self.longhands().iter().flat_map(|own| own.physical.name.split('-'));
        let words = words.filter(|word| !matches!(*word, "top" | "right" | "bottom" | "left"));
        words.map(|word| if word == "height" { "width" } else { word }).collect()
    }
}

impl PartialEq for Property {
    fn eq(&self, other: &Property) -> bool {
        std::ptr::eq(self, other)
    }
}

fn physical(name: &str) -> Option<&'static Property> {
    const SIDES: [(&str, &str); 6] = [
        ("inline-start", "left"),
        ("inline-end", "right"),
        ("block-start", "top"),
        ("block-end", "bottom"),
        ("inline-size", "width"),
        ("block-size", "height"),
    ];
    let (logical, side) = SIDES.iter().find(|(logical, _)| name.contains(logical))?;
    Property::named(name.replace(logical, side).trim_start_matches("inset-"))
}

//! An element's properties after the cascade: inheritance, `var()` and relative units.
//!
//! <https://drafts.csswg.org/css-cascade/#value-stages>

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use dom::{Dom, NodeId};
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::cascade::definitions::Definitions;
use crate::cascade::precedence::{self, Matched};
use crate::css::block::Name;
use crate::css::property::{Kind, Property};
use crate::css::text::Text;
use crate::css::{scan, shorthand};
use crate::layout::BoxStyle;
use crate::values::display::Display;
use crate::values::length::{self, Units};
use crate::values::{self, color};

/// Custom properties that refer to each other deeper than this, or expand to more, are invalid.
const MAX_SUBSTITUTION_DEPTH: u8 = 32;
const MAX_SUBSTITUTED_BYTES: usize = 16 << 10;

/// The declaration that won for one longhand.
struct Winner {
    declared: &'static Property,
    longhand: &'static Property,
    value: Text,
}

pub(crate) struct Style {
    parent: Option<Rc<Style>>,
    matched: Vec<Matched>,
    winners: FxHashMap<&'static str, Winner>,
    /// Custom properties as they are asked for. `None` is an invalid or missing one.
    variables: RefCell<FxHashMap<Box<str>, Option<Rc<str>>>>,
    pub units: Units,
    /// Whether an animation's last keyframe is among the rules.
    pub has_end_state: bool,
    box_style: OnceCell<Box<BoxStyle>>,
    heritage: OnceCell<u64>,
}

impl Drop for Style {
    /// Unlinks the ancestors in a loop, as they are as many as the page is deep.
    fn drop(&mut self) {
        while let Some(mut parent) = self.parent.take().and_then(Rc::into_inner) {
            self.parent = parent.parent.take();
        }
    }
}

impl Style {
    pub fn new(matched: Vec<Matched>, parent: Option<Rc<Style>>, definitions: &Rc<Definitions>) -> Style {
        let plain = Style::cascaded(matched, parent);
        let end_states = definitions.end_states(&plain);
        if end_states.is_empty() {
            return plain;
        }
        let mut ended = Style::cascaded([&plain.matched[..], &end_states].concat(), plain.parent.clone());
        ended.has_end_state = true;
        ended
    }

    pub fn initial() -> Style {
        Style::cascaded(Vec::new(), None)
    }

    fn cascaded(matched: Vec<Matched>, parent: Option<Rc<Style>>) -> Style {
        let mut winners = FxHashMap::default();
        for declaration in precedence::in_order(&matched, |block| {
            block.declarations.iter().filter(|each| each.property().is_some())
        }) {
            let Some(declared) = declaration.property() else { continue };
            for longhand in declared.longhands() {
                winners.insert(
                    longhand.physical.name,
                    Winner { declared, longhand: longhand.property, value: declaration.value.clone() },
                );
            }
        }
        let units = parent.as_ref().map_or(Units::INITIAL, |parent| parent.units);
        let mut style = Style {
            parent,
            matched,
            winners,
            variables: RefCell::default(),
            units,
            has_end_state: false,
            box_style: OnceCell::new(),
            heritage: OnceCell::new(),
        };
        style.units.em = style.own("font-size").and_then(|size| font_size(&size, units)).unwrap_or(units.em);
        if style.parent.is_none() {
            style.units.rem = style.units.em;
        }
        style
    }

    pub fn box_style(&self) -> &BoxStyle {
        self.box_style.get_or_init(|| Box::new(BoxStyle::of(self)))
    }

    /// A hash of all that children inherit, so that any other change need not restyle them.
    pub fn heritage(&self) -> u64 {
        let unknown: Vec<&Style> =
            self.lineage().take_while(|style| style.heritage.get().is_none()).collect();
        for style in unknown.into_iter().rev() {
            let above = style.parent.as_ref().and_then(|parent| parent.heritage.get()).copied();
            let own = style.matched.iter().filter_map(|rule| rule.block.heritage());
            style.heritage.get_or_init(|| {
                own.fold(above.unwrap_or(0), |hash, own| FxBuildHasher.hash_one((hash, own)))
            });
        }
        self.heritage.get().copied().unwrap_or(0)
    }

    /// The text that `content` gives a pseudo-element of the element. `None` if it has no box at all.
    pub fn generated_text(&self, dom: &Dom, element: NodeId) -> Option<String> {
        let (content, _) =
            self.specified("content").filter(|(content, _)| !matches!(&**content, "none" | "normal"))?;
        let text = |word| match scan::function(word) {
            Some(("attr", name)) => dom.attr(element, name.trim()).map(str::to_owned),
            _ => cssparser::Parser::new(word).expect_string().ok().map(|text| text.to_string()),
        };
        Some(scan::words(&content).take_while(|word| *word != "/").filter_map(text).collect())
    }

    fn lineage(&self) -> impl Iterator<Item = &Style> {
        std::iter::successors(Some(self), |style| style.parent.as_deref())
    }

    /// The value that the element's own rules give a physical longhand, which may be `inherit` and the like.
    pub fn own(&self, name: &str) -> Option<String> {
        let Winner { declared, longhand, value } = self.winners.get(name)?;
        let substituted =
            if values::needs_substitution(value) { Some(self.substitute(value, 0)?) } else { None };
        let value = substituted.as_deref().unwrap_or(value).trim_ascii();
        Some(shorthand::part(declared, value, longhand).unwrap_or_else(|| longhand.initial().to_owned()))
    }

    /// The value after inheritance, with the style that declared it. `None` stands for the initial value.
    pub fn specified(&self, name: &str) -> Option<(String, &Style)> {
        let inherits = Property::named(name)?.inherited;
        for style in self.lineage() {
            match style.own(name) {
                Some(value) if !values::is_global_keyword(&value) => return Some((value, style)),
                Some(keyword) if keyword.eq_ignore_ascii_case("initial") => break,
                Some(keyword) if keyword.eq_ignore_ascii_case("inherit") => {}
                _ if inherits => {}
                _ => break,
            }
        }
        None
    }

    /// The value in lower case, or an empty string for the initial one.
    pub fn keyword(&self, name: &str) -> String {
        self.specified(name).map(|(value, _)| value.to_ascii_lowercase()).unwrap_or_default()
    }

    pub fn pixels(&self, name: &str, base: Option<f32>) -> Option<f32> {
        self.specified(name).and_then(|(value, owner)| length::pixels(&value, owner.units, base))
    }

    pub fn border_width(&self, side: &str) -> f32 {
        if matches!(&*self.keyword(&format!("border-{side}-style")), "" | "none" | "hidden") {
            return 0.0;
        }
        match &*self.keyword(&format!("border-{side}-width")) {
            "thin" => 1.0,
            "thick" => 5.0,
            width => length::pixels(width, self.units, None).unwrap_or(3.0),
        }
    }

    /// <https://drafts.csswg.org/css-variables/#substitute-a-var>
    fn substitute(&self, mut rest: &str, depth: u8) -> Option<String> {
        let mut done = String::new();
        while let Some(at) = rest
            .match_indices('(')
            .map(|(at, _)| at)
            .find(|&at| rest[..at].ends_with("var") || rest[..at].ends_with("env"))
        {
            if depth > MAX_SUBSTITUTION_DEPTH || done.len() > MAX_SUBSTITUTED_BYTES {
                return None;
            }
            done.push_str(&rest[..at - 3]);
            let arguments;
            (arguments, rest) = scan::cut(&rest[at + 1..], |byte| byte == b')');
            let (name, fallback) = arguments
                .split_once(',')
                .map_or((arguments, None), |(name, fallback)| (name, Some(fallback)));
            match self.variable(name.trim_ascii(), depth + 1) {
                Some(value) => done.push_str(&value),
                None if name.starts_with("safe-area-inset") => done.push_str("0px"),
                None => done.push_str(&self.substitute(fallback?.trim_ascii(), depth + 1)?),
            }
        }
        Some(done + rest)
    }

    fn variable(&self, name: &str, depth: u8) -> Option<Rc<str>> {
        let mut found = None;
        let mut visited = Vec::new();
        for style in self.lineage() {
            if let Some(known) = style.variables.borrow().get(name) {
                found = known.clone();
                break;
            }
            visited.push(style);
            if let Some(value) =
                style.own_variable(name).filter(|value| !matches!(*value, "inherit" | "unset"))
            {
                // Marked invalid meanwhile, so that a cycle ends here.
                style.variables.borrow_mut().insert(name.into(), None);
                found = style.substitute(value, depth).filter(|value| value != "initial").map(Rc::from);
                break;
            }
        }
        visited.iter().for_each(|style| _ = style.variables.borrow_mut().insert(name.into(), found.clone()));
        found
    }

    fn own_variable(&self, name: &str) -> Option<&str> {
        let mut declared = precedence::in_order(&self.matched, |block| {
            block
                .declarations
                .iter()
                .filter(|declaration| matches!(&declaration.name, Name::Custom(custom) if **custom == *name))
        });
        declared.next_back().map(|declaration| &*declaration.value)
    }

    /// The text of a computed value. `used` may answer for a physical longhand with what layout found.
    ///
    /// <https://drafts.csswg.org/cssom/#resolved-values>
    pub fn serialize(&self, name: &str, used: &dyn Fn(&str) -> Option<String>) -> String {
        let Some(property) = Property::named(name) else {
            return self.variable(name, 0).as_deref().unwrap_or_default().to_owned();
        };
        let longhands = property.longhands().iter().map(|longhand| longhand.physical);
        let mut parts: Vec<String> = longhands
            .map(|longhand| used(longhand.name).unwrap_or_else(|| self.longhand(longhand)))
            .collect();
        if property.is_longhand() {
            parts.pop().unwrap_or_default()
        } else {
            shorthand::join(property, parts)
        }
    }

    fn longhand(&self, property: &Property) -> String {
        let (value, owner) =
            self.specified(property.name).unwrap_or_else(|| (property.initial().to_owned(), self));
        let border_side = property.name.strip_prefix("border-").and_then(|rest| rest.strip_suffix("-width"));
        let converted = match property.name {
            "font-size" => Some(px(self.units.em)),
            "font-weight" => match &*value {
                "normal" => Some("400".to_owned()),
                "bold" | "bolder" => Some("700".to_owned()),
                _ => None,
            },
            "line-height" => self.line_height().map(px),
            "opacity" => {
                values::fraction(&value).map(|opacity| values::rounded(opacity.clamp(0.0, 1.0)).to_string())
            }
            "color" if value.eq_ignore_ascii_case("currentcolor") => {
                let mut colors = owner.lineage().filter_map(|style| color::serialize(&style.own("color")?));
                colors.next().or_else(|| Some(property.initial().to_owned()))
            }
            _ if value.eq_ignore_ascii_case("currentcolor") => Some(self.serialize("color", &|_| None)),
            _ if matches!(border_side, Some("top" | "right" | "bottom" | "left")) => {
                border_side.map(|side| px(self.border_width(side)))
            }
            _ if property.kind == Kind::Color => color::serialize(&value),
            _ if property.kind == Kind::Length => length::pixels(&value, owner.units, None).map(px),
            _ if property.kind == Kind::Time => {
                let times = scan::list(&value)
                    .map(|time| Some(format!("{}s", values::rounded(values::seconds(time)?))));
                times.collect::<Option<Vec<_>>>().map(|times| times.join(", "))
            }
            _ => None,
        };
        converted.unwrap_or(value)
    }

    /// `None` for `normal`.
    pub fn line_height(&self) -> Option<f32> {
        let (value, owner) = self.specified("line-height")?;
        let factor = value.parse::<f32>().ok().filter(|factor| (0.0..1e4).contains(factor));
        factor
            .map(|factor| factor * self.units.em)
            .or_else(|| length::pixels(&value, owner.units, Some(owner.units.em)))
    }

    /// Before blockification.
    pub fn display(&self) -> Display {
        Display::parse(&self.keyword("display")).unwrap_or_default()
    }
}

pub(crate) fn px(length: f32) -> String {
    format!("{}px", values::rounded(length))
}

/// <https://drafts.csswg.org/css-fonts/#font-size-prop>
fn font_size(value: &str, parent: Units) -> Option<f32> {
    Some(match value {
        "xx-small" => 9.0,
        "x-small" => 10.0,
        "small" => 13.0,
        "medium" | "initial" => 16.0,
        "large" => 18.0,
        "x-large" => 24.0,
        "xx-large" => 32.0,
        "smaller" => parent.em / 1.2,
        "larger" => (parent.em * 1.2).min(1e4),
        _ => length::pixels(value, parent, Some(parent.em))?.clamp(0.0, 1e4),
    })
}

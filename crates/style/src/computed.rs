//! An element's properties after the cascade: inheritance, `var()` and relative units.
//!
//! <https://drafts.csswg.org/css-cascade/#value-stages>

use std::cell::{OnceCell, RefCell};
use std::hash::BuildHasher;
use std::rc::Rc;

use dom::{Dom, NodeId};
use rustc_hash::{FxBuildHasher, FxHashMap};
use url::Url;

use crate::cascade::definitions::Definitions;
use crate::cascade::precedence::{self, Matched};
use crate::css::block::{Block, Declaration, Name};
use crate::css::property::{Kind, Property};
use crate::css::{scan, shorthand};
use crate::layout::BoxStyle;
use crate::values::components::quoted;
use crate::values::display::Display;
use crate::values::length::{self, Units};
use crate::values::{self, color};

/// Custom properties that refer to each other deeper than this, or expand to more, are invalid.
const MAX_SUBSTITUTION_DEPTH: u8 = 32;
const MAX_SUBSTITUTED_BYTES: usize = 16 << 10;

/// A declaration that sets one longhand.
struct Setter {
    block: Rc<Block>,
    /// The declaration's place in the block, and the longhand's among those of its property.
    places: [u32; 2],
}

impl Setter {
    fn declaration(&self) -> &Declaration {
        &self.block.declarations[self.places[0] as usize]
    }
}

/// Each physical longhand that the rules set, and what sets it, weakest first.
fn setters(matched: &[Matched]) -> impl DoubleEndedIterator<Item = (&'static str, Setter)> {
    let declared = precedence::in_order(matched, |block| block.declarations.iter());
    declared.flat_map(|(rule, declaration)| {
        let place = rule.block.declarations.element_offset(declaration).unwrap_or(0) as u32;
        let longhands = declaration.property().map(Property::longhands).unwrap_or_default();
        longhands.iter().enumerate().map(move |(index, longhand)| {
            (longhand.physical.name, Setter { block: rule.block.clone(), places: [place, index as u32] })
        })
    })
}

pub(crate) struct Style {
    parent: Option<Rc<Style>>,
    matched: Vec<Matched>,
    /// The strongest setter of each longhand, which may yet prove invalid.
    winners: FxHashMap<&'static str, Setter>,
    /// Those of the document, which registers custom properties for all its trees.
    definitions: Rc<Definitions>,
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
        let plain = Style::cascaded(matched, parent, definitions);
        let end_states = definitions.end_states(&plain);
        if end_states.is_empty() {
            return plain;
        }
        let mut ended =
            Style::cascaded([&plain.matched[..], &end_states].concat(), plain.parent.clone(), definitions);
        ended.has_end_state = true;
        ended
    }

    pub fn initial() -> Style {
        Style::cascaded(Vec::new(), None, &Rc::default())
    }

    fn cascaded(matched: Vec<Matched>, parent: Option<Rc<Style>>, definitions: &Rc<Definitions>) -> Style {
        let viewport = [definitions.media.width, definitions.media.height];
        let units = parent.as_ref().map_or(Units { viewport, ..Units::INITIAL }, |parent| parent.units);
        let mut style = Style {
            winners: setters(&matched).collect(),
            definitions: parent.as_ref().map_or(definitions, |parent| &parent.definitions).clone(),
            parent,
            matched,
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
                own.fold(above.unwrap_or(style.definitions.identity), |hash, own| {
                    FxBuildHasher.hash_one((hash, own))
                })
            });
        }
        self.heritage.get().copied().unwrap_or(0)
    }

    /// The value of `content` with the element's attributes filled in, unless it gives nothing.
    pub fn content(&self, dom: &Dom, element: NodeId) -> Option<String> {
        let (content, _) =
            self.specified("content").filter(|(content, _)| !matches!(&**content, "none" | "normal"))?;
        let filled = |word: &str| match scan::function(word) {
            Some(("attr", name)) => quoted(dom.attr(element, name.trim()).unwrap_or_default()),
            _ => cssparser::Parser::new(word)
                .expect_string()
                .map_or_else(|_| word.to_owned(), |text| quoted(text)),
        };
        Some(scan::words(&content).map(filled).collect::<Vec<_>>().join(" "))
    }

    /// The text that `content` gives a pseudo-element of the element. `None` if it has no box at all.
    pub fn generated_text(&self, dom: &Dom, element: NodeId) -> Option<String> {
        let text = |word| cssparser::Parser::new(word).expect_string().ok().map(|text| text.to_string());
        Some(
            scan::words(&self.content(dom, element)?)
                .take_while(|word| *word != "/")
                .filter_map(text)
                .collect(),
        )
    }

    /// Whether it floats or is absolutely positioned.
    pub fn leaves_flow(&self) -> bool {
        let taffy = &self.box_style().taffy;
        taffy.position.is_out_of_flow() || taffy.float.is_floated()
    }

    /// What the URLs in the element's own value of a longhand are relative to, if that came from a sheet.
    pub fn base_of(&self, name: &str) -> Option<Url> {
        Some(self.winners.get(name)?.declaration().value.context.as_ref()?.base.clone())
    }

    fn lineage(&self) -> impl Iterator<Item = &Style> {
        std::iter::successors(Some(self), |style| style.parent.as_deref())
    }

    /// The value that the element's own rules give a physical longhand, which may be `inherit` and the like.
    pub fn own(&self, name: &str) -> Option<String> {
        let (mut setter, weaker) = (self.winners.get(name)?, OnceCell::new());
        if setter.declaration().expansion().is_none() {
            let is_valid =
                |(set, setter): &(&str, Setter)| *set == name && setter.declaration().expansion().is_some();
            setter = weaker
                .get_or_init(|| setters(&self.matched).rfind(is_valid))
                .as_ref()
                .map(|(_, setter)| setter)?;
        }
        let (declaration, index) = (setter.declaration(), setter.places[1] as usize);
        declaration.expansion()?.parts.get(index).cloned().or_else(|| {
            let property = declaration.property()?;
            let expansion = declaration.expansion_of(self.substitute(&declaration.value, 0)?)?;
            expansion
                .parts
                .get(index)
                .cloned()
                .or_else(|| property.is_longhand().then(|| expansion.text.clone()))
        })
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
        let registration = self.definitions.registration(name);
        let initial = || registration?.initial.as_deref().map(Rc::from);
        let inherits = registration.is_none_or(|registration| registration.inherits);
        let mut found = initial();
        let mut visited = Vec::new();
        for style in self.lineage() {
            if let Some(known) = style.variables.borrow().get(name) {
                found = known.clone();
                break;
            }
            visited.push(style);
            let value = match style.own_variable(name) {
                Some("inherit") => continue,
                None | Some("unset") if inherits => continue,
                None | Some("unset" | "initial") => break,
                Some(value) => value,
            };
            // Marked invalid meanwhile, so that a cycle ends here.
            style.variables.borrow_mut().insert(name.into(), None);
            let value = style.substitute(value, depth).filter(|value| value != "initial");
            let computed = value.and_then(|value| {
                registration.map_or(Some(value.clone()), |own| own.compute(&value, style.units))
            });
            if computed.is_some() || registration.is_none() || !inherits {
                found = computed.map(Rc::from).or_else(initial);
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
        declared.next_back().map(|(_, declaration)| &*declaration.value)
    }

    /// The text of a computed value. `used` may answer for a physical longhand with what layout found.
    ///
    /// <https://drafts.csswg.org/cssom/#resolved-values>
    pub fn serialize(&self, name: &str, used: &dyn Fn(&str) -> Option<String>) -> String {
        let Some(property) = Property::named(name) else {
            return self.variable(name, 0).as_deref().unwrap_or_default().to_owned();
        };
        let longhands =
            property.longhands().iter().map(|longhand| longhand.physical).filter(|_| name != "all");
        let mut parts: Vec<String> = longhands
            .map(|longhand| used(longhand.name).unwrap_or_else(|| self.longhand(longhand)))
            .collect();
        if parts.len() < 2 {
            parts.pop().unwrap_or_default()
        } else {
            shorthand::written(property, &parts, true)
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
            "font-stretch" if value == "normal" => Some(property.initial().to_owned()),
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

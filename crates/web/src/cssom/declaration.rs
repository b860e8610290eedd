//! `CSSStyleDeclaration`, for `element.style`, `rule.style` and `getComputedStyle()`.
//!
//! As in Chromium, the properties appear on each instance, so no realm has to define their 1,300 names.
//! <https://drafts.csswg.org/cssom/#the-cssstyledeclaration-interface>

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use rustc_hash::FxHashMap;
use style::{Declarations, Property};

use super::rule::RuleData;
use crate::bindings::*;

/// Where the declarations live. The element, if there is one, is the object's node.
enum Source {
    /// In the `style` attribute. Holds its text when it was last parsed, and what that gave.
    Inline(RefCell<(String, Rc<Declarations>)>),
    Rule(Rc<RuleData>),
    Computed {
        pseudo: Option<String>,
    },
    /// The computed style of a pseudo-element that does not exist.
    Empty,
}

pub(super) static INLINE: &[Member] = &[forwarding(
    "style",
    |c| c.same_object(|| c.create_on(c.node(), &CSS_STYLE_DECLARATION, Source::Inline(RefCell::default()))),
    "cssText",
)];

pub(super) fn of_rule(c: &Call) -> Result {
    c.same_object(|| {
        let declaration = c.create(&CSS_STYLE_DECLARATION, Source::Rule(c.this()?))?;
        declaration.set_slot("parentRule", c.this.clone());
        Ok(declaration)
    })
}

pub(super) fn computed(c: &Call) -> Result {
    let element = c.node_arg(0, &crate::dom::ELEMENT)?;
    let pseudo = c.arg::<Option<String>>(1)?.filter(|name| name.starts_with(':'));
    let source = match pseudo.as_deref().map(style::parse_pseudo_element) {
        Some(None) => Source::Empty,
        pseudo => Source::Computed { pseudo: pseudo.flatten() },
    };
    c.create_on(element, &CSS_STYLE_DECLARATION, source)
}

pub(super) static CSS_STYLE_DECLARATION: Interface =
    Interface::new("CSSStyleDeclaration").exotic(&PROPERTIES).members(&[
        attribute(
            "cssText",
            |c| c.ret(block(c)?.map(|block| block.to_string()).unwrap_or_default()),
            |c| {
                let text = c.text_or_empty(0)?;
                edit(c, |block| {
                    block.replace(&text);
                    true
                })?;
                c.ret(())
            },
        ),
        getter("length", |c| c.ret(names(c)?.len())),
        slot_getter("parentRule"),
        attribute(
            "cssFloat",
            |c| c.ret(value(c, "float")?),
            |c| set_named(c, "float", c.value(0)).map(|()| Value::UNDEFINED),
        ),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?.unwrap_or_default())),
        method("getPropertyValue", 1, |c| c.ret(value(c, &c.text(0)?)?)),
        method("getPropertyPriority", 1, |c| {
            let name = c.text(0)?;
            c.ret(if block(c)?.is_some_and(|block| block.is_important(&name)) { "important" } else { "" })
        }),
        method("setProperty", 2, |c| {
            let (name, value, priority) =
                (c.text(0)?, c.text_or_empty(1)?, c.arg::<Option<String>>(2)?.unwrap_or_default());
            let important = priority.eq_ignore_ascii_case("important");
            edit(c, |block| (important || priority.is_empty()) && block.set(&name, &value, important))?;
            c.ret(())
        }),
        method("removeProperty", 1, |c| {
            let name = c.text(0)?;
            let old = value(c, &name)?;
            edit(c, |block| block.set(&name, "", false))?;
            c.ret(old)
        }),
        indexed_iterator(),
    ]);

static PROPERTIES: Exotic = Exotic::new()
    .indexed(|c| Ok(names(c)?.len()), |c, index| Ok(item(c, index)?.map(|name| c.string(&name))))
    .named(
        |_| {
            Ok(Property::all()
                .iter()
                .map(|property| camel_case(property.name.trim_start_matches('-')))
                .collect())
        },
        get_named,
    )
    .set_named(set_named);

/// `backgroundColor`, `background-color`, `webkitTransform` and `WebkitTransform` all name a property.
static SPELLINGS: LazyLock<FxHashMap<String, &str>> = LazyLock::new(|| {
    let spell = |name: &'static str| {
        [name.to_owned(), camel_case(name), camel_case(name.trim_start_matches('-'))]
            .map(|spelling| (spelling, name))
    };
    Property::all()
        .iter()
        .flat_map(|property| spell(property.name))
        .chain([("cssFloat".to_owned(), "float")])
        .collect()
});

fn camel_case(name: &str) -> String {
    let mut previous = ' ';
    let convert = |letter: char| match (std::mem::replace(&mut previous, letter), letter) {
        (_, '-') => None,
        ('-', _) => Some(letter.to_ascii_uppercase()),
        _ => Some(letter),
    };
    name.chars().filter_map(convert).collect()
}

/// The slot for what scripts assign to names that are no properties.
const EXPANDOS: &str = "expandos";

fn get_named(c: &Call, name: &str) -> Result<Option<Value>> {
    match (SPELLINGS.get(name), c.this.slot(EXPANDOS)) {
        (Some(property), _) => Ok(Some(c.string(&value(c, property)?))),
        (None, Some(expandos)) if c.has(&expandos, name)? => c.get(&expandos, name).map(Some),
        _ => Ok(None),
    }
}

fn set_named(c: &Call, name: &str, value: Value) -> Result<()> {
    let Some(property) = SPELLINGS.get(name) else {
        let expandos = c.this.slot(EXPANDOS).unwrap_or_else(|| c.object_with_prototype(&Value::NULL));
        c.this.set_slot(EXPANDOS, expandos.clone());
        return c.set(&expandos, name, value);
    };
    let value = if value.is_null() { String::new() } else { c.to_string(&value)? };
    edit(c, |block| block.set(property, &value, false))?;
    c.flush_effects();
    Ok(())
}

/// `None` for a computed style.
fn block(c: &Call) -> Result<Option<Rc<Declarations>>> {
    Ok(match &*c.this::<Source>()? {
        Source::Inline(parsed) => {
            let (dom, mut parsed) = (c.dom(), parsed.borrow_mut());
            let text = dom.attr(c.node(), "style").unwrap_or_default();
            if parsed.0 != text {
                *parsed = (text.to_owned(), Rc::new(Declarations::parse(text)));
            }
            Some(parsed.1.clone())
        }
        Source::Rule(data) => Some(data.rule.declarations()),
        Source::Computed { .. } | Source::Empty => None,
    })
}

/// Stores the block if `change` says that it changed.
fn edit(c: &Call, change: impl FnOnce(&mut Declarations) -> bool) -> Result<()> {
    let read_only =
        || dom_error("NoModificationAllowedError", "These styles are computed, and therefore read-only.");
    let mut block = Rc::unwrap_or_clone(block(c)?.ok_or_else(read_only)?);
    match &*c.this::<Source>()? {
        _ if !change(&mut block) => {}
        Source::Rule(data) => {
            data.rule.set_declarations(block);
            c.styles().sheet_edited(&data.sheet);
        }
        Source::Inline(parsed) => {
            let text = block.to_string();
            c.dom_mut().set_attr(c.node(), "style", &text);
            parsed.replace((text, Rc::new(block)));
        }
        Source::Computed { .. } | Source::Empty => {}
    }
    Ok(())
}

/// Only what is in the flat tree of a window's document has one.
fn has_computed_style(dom: &Dom, element: NodeId) -> bool {
    dom.is_displayed(element) && dom.flat_ancestors(element).last().is_some_and(|top| dom.is_document(top))
}

fn value(c: &Call, name: &str) -> Result<String> {
    let dom = c.dom();
    Ok(match &*c.this::<Source>()? {
        Source::Computed { .. } if !has_computed_style(&dom, c.node()) => String::new(),
        Source::Computed { pseudo: None } => c.styles().computed_value(&dom, c.node(), name),
        Source::Computed { pseudo: Some(pseudo) } => c.styles().pseudo_value(&dom, c.node(), pseudo, name),
        _ => block(c)?.and_then(|block| block.get(name)).unwrap_or_default(),
    })
}

fn names(c: &Call) -> Result<Rc<[String]>> {
    thread_local! {
        static LONGHANDS: Rc<[String]> = {
            let longhands = Property::all().iter().filter(|property| property.is_longhand());
            let (prefixed, plain): (Vec<_>, Vec<_>) = longhands.map(|property| property.name.to_owned()).partition(|name| name.starts_with('-'));
            plain.into_iter().chain(prefixed).collect()
        };
    }
    Ok(match block(c)? {
        Some(block) => block.names().map(str::to_owned).collect(),
        None if !matches!(*c.this::<Source>()?, Source::Empty) && has_computed_style(&c.dom(), c.node()) => {
            LONGHANDS.with(Rc::clone)
        }
        None => Rc::default(),
    })
}

fn item(c: &Call, index: usize) -> Result<Option<String>> {
    Ok(names(c)?.get(index).cloned())
}

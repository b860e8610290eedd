//! Style sheets: those of `<style>` and `<link>`, and those that scripts construct and adopt.
//!
//! <https://drafts.csswg.org/cssom/#css-style-sheets>

use std::rc::Rc;

use ::dom::{Effect, Url};
use style::Sheet;

use super::{media, rule};
use crate::bindings::*;

pub(super) struct SheetData {
    pub sheet: Rc<Sheet>,
    origin: Origin,
}

enum Origin {
    Embedded,
    Fetched(Url),
    Constructed,
}

impl SheetData {
    /// The sheet, if this realm may read and change its rules.
    pub fn readable(&self, cx: &Realm) -> Result<&Rc<Sheet>> {
        match &self.origin {
            Origin::Fetched(url) if !cx.page.tree.sheet_readers.allows(url, &cx.origin()) => Err(dom_error(
                "SecurityError",
                "Cannot access the rules of a style sheet from another origin.",
            )),
            _ => Ok(&self.sheet),
        }
    }
}

pub(super) fn fetched(cx: &Realm, sheet: Rc<Sheet>, url: Url) -> Result {
    cx.create(&CSS_STYLE_SHEET, SheetData { sheet, origin: Origin::Fetched(url) })
}

pub(super) fn of_owner(c: &Call) -> Result {
    wrap_owned(c, c.node())
}

/// The same object for as long as the element has the same sheet.
fn wrap_owned(cx: &Realm, owner: NodeId) -> Result {
    let Some(sheet) = cx.styles().sheet_of(&cx.dom(), owner) else { return Ok(Value::NULL) };
    let element = cx.wrap(owner)?;
    if let Some(known) = element
        .slot("sheet")
        .filter(|known| known.data::<SheetData>().is_some_and(|data| Rc::ptr_eq(&data.sheet, &sheet)))
    {
        return Ok(known);
    }
    let origin = style::link_url(&cx.dom(), owner).map_or(Origin::Embedded, Origin::Fetched);
    let wrapper = cx.create(&CSS_STYLE_SHEET, SheetData { sheet, origin })?;
    wrapper.set_slot("ownerNode", element.clone());
    element.set_slot("sheet", wrapper.clone());
    Ok(wrapper)
}

/// The element, for as long as this is its sheet.
fn owner(c: &Call) -> Result<Option<NodeId>> {
    let data = c.this::<SheetData>()?;
    let has_it = |&owner: &NodeId| {
        c.styles().sheet_of(&c.dom(), owner).is_some_and(|own| Rc::ptr_eq(&own, &data.sheet))
    };
    Ok(c.this.slot("ownerNode").and_then(|owner| owner.node()).filter(has_it))
}

/// <https://html.spec.whatwg.org/multipage/semantics.html#explicitly-enabled>
pub(super) fn follow_links(cx: &Realm, effects: &[Effect]) {
    for effect in effects {
        if let Effect::AttributeChanged { element, name, old: Some(_) } = effect
            && &**name == "disabled"
            && cx.dom().tag(*element) == "link"
        {
            cx.styles().enable_link(*element);
        }
    }
}

fn set_disabled(c: &Call, sheet: &Sheet) {
    sheet.disabled.set(c.flag(0));
    c.styles().sheet_edited(sheet);
}

pub(super) static OF_STYLE_ELEMENT: &[Member] = &[
    getter("sheet", of_owner),
    attribute(
        "disabled",
        |c| c.ret(c.styles().sheet_of(&c.dom(), c.node()).is_some_and(|sheet| sheet.disabled.get())),
        |c| {
            c.styles().sheet_of(&c.dom(), c.node()).inspect(|sheet| set_disabled(c, sheet));
            c.ret(())
        },
    ),
];

pub(super) static STYLE_SHEET: Interface = Interface::new("StyleSheet").members(&[
    getter("type", |c| c.ret("text/css")),
    getter("href", |c| match &c.this::<SheetData>()?.origin {
        Origin::Fetched(url) => c.ret(url.as_str()),
        _ => Ok(Value::NULL),
    }),
    getter("ownerNode", |c| c.ret(owner(c)?)),
    getter("parentStyleSheet", |c| {
        c.ret(c.this.slot("ownerRule").and_then(|rule| rule.slot("parentStyleSheet")))
    }),
    getter("title", |c| {
        let (owner, dom) = (owner(c)?, c.dom());
        let owner = owner.filter(|&owner| dom.containing_shadow_root(owner).is_none());
        c.ret(owner.and_then(|owner| dom.attr(owner, "title")).filter(|title| !title.is_empty()))
    }),
    forwarding(
        "media",
        |c| c.same_object(|| media::of_sheet(c, c.this::<SheetData>()?.sheet.clone())),
        "mediaText",
    ),
    attribute(
        "disabled",
        |c| c.ret(c.this::<SheetData>()?.sheet.disabled.get()),
        |c| {
            set_disabled(c, &c.this::<SheetData>()?.sheet);
            c.ret(())
        },
    ),
]);

pub(super) static CSS_STYLE_SHEET: Interface = Interface::new("CSSStyleSheet")
    .extends(&STYLE_SHEET)
    .constructor(0, |c| {
        let options = c.dictionary(0)?;
        let base = c.base_url().join(&options.get::<String>("baseURL")?.unwrap_or_default());
        let sheet = Sheet::construct(
            c.document,
            base.map_err(|_| dom_error("NotAllowedError", "The base URL is invalid."))?,
        );
        sheet.disabled.set(options.flag("disabled")?);
        sheet.media.replace(options.get("media")?.unwrap_or_default());
        c.construct(SheetData { sheet: Rc::new(sheet), origin: Origin::Constructed })
    })
    .members(&[
        slot_getter("ownerRule"),
        include(rule::CONTAINER),
        getter("rules", |c| c.get(&c.this, "cssRules")),
        method("addRule", 0, |c| {
            let text = format!("{} {{ {} }}", c.text(0)?, c.text(1)?);
            rule::insert(c, &text, c.optional::<u32>(2)?.map(|index| index as usize))?;
            c.ret(-1)
        }),
        method("removeRule", 0, |c| rule::delete(c, c.arg::<u32>(0)? as usize)),
        method("replaceSync", 1, replace),
        method("replace", 1, |c| replace(c).map(|_| c.settled_promise(Ok(c.this.clone())))).promise(),
    ]);

fn constructed(value: &Value) -> Result<Rc<Sheet>> {
    let data =
        value.data::<SheetData>().ok_or_else(|| type_error("Failed to convert value to 'CSSStyleSheet'."))?;
    let is_constructed = matches!(data.origin, Origin::Constructed);
    is_constructed
        .then(|| data.sheet.clone())
        .ok_or_else(|| dom_error("NotAllowedError", "The style sheet was not made by a constructor."))
}

fn replace(c: &Call) -> Result {
    let sheet = constructed(&c.this)?;
    sheet.replace(&c.text(0)?);
    c.styles().sheet_edited(&sheet);
    c.ret(())
}

pub(super) static OF_ROOT: &[Member] = &[
    getter("styleSheets", |c| c.same_object(|| c.create_on(c.node(), &STYLE_SHEET_LIST, ()))),
    attribute("adoptedStyleSheets", adopted, |c| {
        let sheets: Vec<Value> = c.arg(0)?;
        adopt(c, c.node(), &sheets)?;
        c.this.take_slot(c.member().name);
        c.this.set_slot(ADOPTED_SHEETS, c.array(sheets));
        c.ret(())
    }),
];

/// The slot with the plain array behind `adoptedStyleSheets`.
const ADOPTED_SHEETS: &str = "adoptedSheets";

pub(super) static ADOPTED: Library = library!("cssom/adopted.js").natives(&[method("adopt", 2, |c| {
    adopt(c, c.arg(0)?, &c.arg::<Vec<Value>>(1)?)?;
    c.ret(())
})]);

fn adopted(c: &Call) -> Result {
    // A shadow root loses its sheets when it moves to another window's document.
    let sheets: Vec<Value> =
        c.this.slot(ADOPTED_SHEETS).map(|sheets| c.convert(&sheets)).transpose()?.unwrap_or_default();
    if c.dom().is_displayed(c.node())
        && sheets.first().is_some_and(|sheet| adoptable(c, c.node(), sheet).is_err())
    {
        c.set(&c.this, c.member().name, c.array(Vec::new()))?;
    }
    c.same_object(|| {
        c.call_library(
            &ADOPTED,
            "observeAdopted",
            &[c.this.clone(), c.this.slot(ADOPTED_SHEETS).unwrap_or(Value::UNDEFINED)],
        )
    })
}

fn adoptable(cx: &Realm, root: NodeId, sheet: &Value) -> Result<Rc<Sheet>> {
    let is_at_home = |sheet: &Rc<Sheet>| {
        sheet.constructed_in == Some(cx.dom().owner(root)) || !cx.dom().is_displayed(root)
    };
    Some(constructed(sheet)?)
        .filter(is_at_home)
        .ok_or_else(|| dom_error("NotAllowedError", "The style sheet was made for another document."))
}

fn adopt(cx: &Realm, root: NodeId, sheets: &[Value]) -> Result<()> {
    cx.styles().adopt(root, sheets.iter().map(|sheet| adoptable(cx, root, sheet)).collect::<Result<_>>()?);
    Ok(())
}

fn owners(c: &Call) -> Vec<NodeId> {
    c.styles().sheet_owners(&c.dom(), c.node())
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    owners(c).get(index).map(|&owner| wrap_owned(c, owner)).transpose()
}

pub(super) static STYLE_SHEET_LIST: Interface = Interface::new("StyleSheetList")
    .exotic(&Exotic::new().indexed(|c| Ok(owners(c).len()), item))
    .members(&[
        getter("length", |c| c.ret(owners(c).len())),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        indexed_iterator(),
    ]);

//! `matchMedia()` and `MediaList`. The screen never changes, so no `change` event is ever fired.
//!
//! <https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface>

use std::rc::Rc;

use style::Sheet;

use super::rule::RuleData;
use crate::bindings::*;

struct Query(String);

pub(super) fn match_media(c: &Call) -> Result {
    c.create(&MEDIA_QUERY_LIST, Query(c.text(0)?.trim().to_owned()))
}

pub(super) static MEDIA_QUERY_LIST: Interface =
    Interface::new("MediaQueryList").extends(&EVENT_TARGET).members(&[
        getter("media", |c| c.ret(&c.this::<Query>()?.0)),
        getter("matches", |c| c.ret(style::media_matches(&c.this::<Query>()?.0, true))),
        method("addListener", 1, change_listener).key("addEventListener"),
        method("removeListener", 1, change_listener).key("removeEventListener"),
        handlers(&["onchange"]),
    ]);

fn change_listener(c: &Call) -> Result {
    c.call_method(&c.this, c.member().key, &[c.string("change"), c.value(0)])
}

/// Whose queries a `MediaList` holds.
enum Owner {
    Sheet(Rc<Sheet>),
    Rule(Rc<RuleData>),
}

pub(super) fn of_sheet(cx: &Realm, sheet: Rc<Sheet>) -> Result {
    cx.create(&MEDIA_LIST, Owner::Sheet(sheet))
}

pub(super) fn of_rule(cx: &Realm, rule: Rc<RuleData>) -> Result {
    cx.create(&MEDIA_LIST, Owner::Rule(rule))
}

fn queries(c: &Call) -> Result<Vec<String>> {
    let text = match &*c.this::<Owner>()? {
        Owner::Sheet(sheet) => sheet.media.borrow().clone(),
        Owner::Rule(data) => data.rule.prelude(),
    };
    Ok(text.split(',').map(str::trim).filter(|query| !query.is_empty()).map(str::to_owned).collect())
}

fn store(c: &Call, text: String) -> Result {
    match &*c.this::<Owner>()? {
        Owner::Sheet(sheet) => {
            sheet.media.replace(text);
            c.styles().sheet_edited(sheet);
        }
        Owner::Rule(data) => {
            data.rule.set_prelude(&text);
            c.styles().sheet_edited(&data.sheet);
        }
    }
    c.ret(())
}

fn text(c: &Call) -> Result {
    c.ret(queries(c)?.join(", "))
}

fn item(c: &Call, index: usize) -> Result<Option<Value>> {
    Ok(queries(c)?.get(index).map(|query| c.string(query)))
}

pub(super) static MEDIA_LIST: Interface =
    Interface::new("MediaList").exotic(&Exotic::new().indexed(|c| Ok(queries(c)?.len()), item)).members(&[
        attribute("mediaText", text, |c| store(c, c.text_or_empty(0)?)),
        method("toString", 0, text),
        getter("length", |c| c.ret(queries(c)?.len())),
        method("item", 1, |c| c.ret(item(c, c.arg::<u32>(0)? as usize)?)),
        method("appendMedium", 1, |c| store(c, [queries(c)?, vec![c.text(0)?]].concat().join(", "))),
        method("deleteMedium", 1, |c| {
            let unwanted = c.text(0)?;
            store(
                c,
                queries(c)?.into_iter().filter(|query| *query != unwanted).collect::<Vec<_>>().join(", "),
            )
        }),
        indexed_iterator(),
    ]);

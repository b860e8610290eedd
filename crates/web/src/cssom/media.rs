//! `matchMedia()` and `MediaList`. Only an inspector can change the medium.
//!
//! <https://drafts.csswg.org/cssom-view/#the-mediaquerylist-interface>

use std::cell::RefCell;
use std::rc::Rc;

use style::{Sheet, written_queries};

use super::rule::RuleData;
use crate::bindings::*;
use crate::events::{self, Event};

/// So many lists are watched even though nothing listens to them yet.
const UNHEARD_LISTS: usize = 256;

struct Query(String);

/// A window's lists, each with its query and whether that held when it was last told.
#[derive(Default)]
struct Watched(RefCell<Vec<(Value, String, bool)>>);

pub(super) fn match_media(c: &Call) -> Result {
    let query = written_queries(&c.text(0)?).join(", ");
    let list = c.create(&MEDIA_QUERY_LIST, Query(query.clone()))?;
    if crate::inspector::is_installed() {
        let watched = c.state::<Watched>();
        let mut watched = watched.0.borrow_mut();
        // Most lists are read once and dropped.
        if watched.len() >= UNHEARD_LISTS && watched.len() == watched.capacity() {
            watched.retain(|(list, ..)| !events::listeners_of(c, list).is_empty());
        }
        let holds = c.styles().matches_media(&query);
        watched.push((list.clone(), query, holds));
    }
    Ok(list)
}

/// <https://drafts.csswg.org/cssom-view/#evaluate-media-queries-and-report-changes>
pub fn report_media_changes(cx: &Realm) -> Result<()> {
    let mut changed = Vec::new();
    for (list, query, held) in cx.state::<Watched>().0.borrow_mut().iter_mut() {
        let holds = cx.styles().matches_media(query);
        if std::mem::replace(held, holds) != holds {
            changed.push((list.clone(), cx.string(query), holds));
        }
    }
    for (list, query, holds) in changed {
        let event = Event::new("change").of(&events::MEDIA_QUERY_LIST_EVENT);
        event.with("media", query).with("matches", holds).fire(cx, &list)?;
    }
    Ok(())
}

pub(super) static MEDIA_QUERY_LIST: Interface =
    Interface::new("MediaQueryList").extends(&EVENT_TARGET).members(&[
        getter("media", |c| c.ret(&c.this::<Query>()?.0)),
        getter("matches", |c| c.ret(c.styles().matches_media(&c.this::<Query>()?.0))),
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
        Owner::Rule(data) => data.rule.import().map_or_else(|| data.rule.prelude(), |import| import.media),
    };
    Ok(written_queries(&text))
}

fn store(c: &Call, text: String) -> Result {
    match &*c.this::<Owner>()? {
        Owner::Sheet(sheet) => {
            sheet.media.replace(text);
            c.styles().sheet_edited(sheet);
        }
        Owner::Rule(data) => {
            data.rule.set_media(&text);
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
        method("appendMedium", 1, |c| {
            let (mut all, new) = (queries(c)?, written_queries(&c.text(0)?));
            if matches!(&new[..], [only] if !all.contains(only)) {
                all.extend(new);
            }
            store(c, all.join(", "))
        }),
        method("deleteMedium", 1, |c| {
            let (unwanted, mut all) = (written_queries(&c.text(0)?).join(", "), queries(c)?);
            if !all.contains(&unwanted) {
                return Err(dom_error("NotFoundError", format!("The list has no medium '{unwanted}'.")));
            }
            all.retain(|query| *query != unwanted);
            store(c, all.join(", "))
        }),
        indexed_iterator(),
    ]);

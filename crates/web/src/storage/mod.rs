//! `localStorage` and `sessionStorage`. <https://html.spec.whatwg.org/multipage/webstorage.html>

mod copies;
mod store;

use std::rc::Rc;

pub use self::copies::StoredItem;
pub use self::store::Storage;
pub(crate) use self::store::{Area, Kind, Units};
use crate::bindings::*;
use crate::events::{Event, STORAGE_EVENT};

pub static MODULE: Module = Module::new().interfaces(&[&STORAGE]).partials(&[("Window", WINDOW)]);

static WINDOW: &[Member] = &[
    getter("localStorage", |c| storage_object(c, Kind::Local)),
    getter("sessionStorage", |c| storage_object(c, Kind::Session)),
];

static STORAGE: Interface = Interface::new("Storage").exotic(&ITEMS).members(&[
    getter("length", |c| c.ret(c.this::<Area>()?.len())),
    method("key", 1, |c| {
        let index = c.arg::<u32>(0)? as usize;
        c.ret(c.this::<Area>()?.key_at(index).map(|key| c.string_from_utf16(&key)))
    }),
    method("getItem", 1, |c| c.ret(get(c, &c.to_utf16(&c.value(0))?)?)),
    method("setItem", 2, |c| c.ret(write(c, &c.to_utf16(&c.value(0))?, Some(c.value(1)))?)),
    method("removeItem", 1, |c| c.ret(write(c, &c.to_utf16(&c.value(0))?, None)?)),
    method("clear", 0, |c| {
        let area = c.this::<Area>()?;
        if area.clear() {
            announce(c, &area, [None, None, None]);
        }
        c.ret(())
    }),
]);

static ITEMS: Exotic = Exotic::new()
    .named(
        |c| Ok(c.this::<Area>()?.keys().iter().map(|key| String::from_utf16_lossy(key)).collect()),
        |c, name| get(c, &units(name)),
    )
    .set_named(|c, name, value| write(c, &units(name), Some(value)))
    .delete_named(|c, name| write(c, &units(name), None));

/// The realm's share of one kind of storage. An opaque origin has none.
pub(crate) fn area_of(cx: &Realm, kind: Kind) -> Result<Area> {
    let origin = cx.origin();
    if !origin.is_tuple() {
        return Err(dom_error("SecurityError", "Access is denied for this document."));
    }
    let origin = origin.ascii_serialization();
    let owner =
        if kind == Kind::Session { store::session_prefix(cx.frame().tab.id) + &origin } else { origin };
    Ok(cx.page.host.storage.area(kind, owner))
}

/// Sets or removes an item within the quota, and returns its old value.
pub(crate) fn write_within_quota(
    cx: &Realm,
    area: &Area,
    key: &[u16],
    value: Option<Units>,
) -> Result<Option<Units>> {
    let quota = cx.page.host.limits.storage_bytes;
    area.write(key, value, quota).map_err(|_| {
        cx.limit_hit(Limit::Storage(quota));
        dom_error("QuotaExceededError", "The quota has been exceeded.")
    })
}

fn storage_object(cx: &Realm, kind: Kind) -> Result {
    let slot = if kind == Kind::Local { "localStorage" } else { "sessionStorage" };
    let holder = cx.holder_of(&cx.global);
    if let Some(object) = holder.slot(slot) {
        return Ok(object);
    }
    let object = cx.create(&STORAGE, area_of(cx, kind)?)?;
    holder.set_slot(slot, object.clone());
    Ok(object)
}

fn units(text: &str) -> Vec<u16> {
    text.encode_utf16().collect()
}

fn get(c: &Call, key: &[u16]) -> Result<Option<Value>> {
    Ok(c.this::<Area>()?.get(key).map(|value| c.string_from_utf16(&value)))
}

fn write(c: &Call, key: &[u16], value: Option<Value>) -> Result<()> {
    let (area, new) =
        (c.this::<Area>()?, value.map(|value| c.to_utf16(&value)).transpose()?.map(Units::from));
    let old = write_within_quota(c, &area, key, new.clone())?;
    if old != new {
        announce(c, &area, [Some(key.into()), old, new]);
    }
    Ok(())
}

/// Tells the origin's other windows of a change: its key, old value and new value.
fn announce(c: &Call, area: &Area, change: [Option<Units>; 3]) {
    let is_audience = |other: &Rc<Realm>| {
        let shares_area = other.origin() == c.origin()
            && (area.kind != Kind::Session || other.frame().tab.id == c.frame().tab.id);
        other.global != c.global && !other.is_worker() && shares_area
    };
    for window in c.page.realms().into_iter().filter(is_audience) {
        let (change, kind, url) = (change.clone(), area.kind, c.url().to_string());
        window.queue_task(move |cx| {
            let [key, old, new] = change.map(|text| text.map(|text| cx.string_from_utf16(&text)));
            let event = Event::new("storage")
                .of(&STORAGE_EVENT)
                .with("key", key)
                .with("oldValue", old)
                .with("newValue", new);
            event
                .with("url", url)
                .with("storageArea", storage_object(cx, kind)?)
                .fire(cx, &cx.global)
                .map(drop)
        });
    }
}

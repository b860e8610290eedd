//! The entries that one document adds to the session's history.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#the-history-interface>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use url::{Position, Url};

use crate::Leave;
use crate::bindings::*;
use crate::events::{self, Event};

/// Older entries are forgotten, as in Chromium.
const MAX_ENTRIES: usize = 50;

pub static HISTORY: Interface = Interface::new("History").members(&[
    getter("length", |c| c.ret(entries(c).list.borrow().len())),
    getter("state", |c| Ok(entries(c).current().state)),
    attribute(
        "scrollRestoration",
        |c| Ok(c.this.slot("scrollRestoration").unwrap_or_else(|| c.string("auto"))),
        |c| {
            let mode = c.text(0)?;
            if matches!(&*mode, "auto" | "manual") {
                c.this.set_slot("scrollRestoration", c.string(&mode));
            }
            c.ret(())
        },
    ),
    method("go", 0, |c| go(c, c.arg(0)?)),
    method("back", 0, |c| go(c, -1)),
    method("forward", 0, |c| go(c, 1)),
    method("pushState", 2, |c| add_state(c, false)),
    method("replaceState", 2, |c| add_state(c, true)),
]);

#[derive(Clone)]
struct Entry {
    url: Url,
    state: Value,
}

#[derive(Default)]
struct Entries {
    list: RefCell<Vec<Entry>>,
    index: Cell<usize>,
}

impl Entries {
    fn current(&self) -> Entry {
        self.list.borrow()[self.index.get()].clone()
    }
}

fn entries(cx: &Realm) -> Rc<Entries> {
    let entries = cx.state::<Entries>();
    if entries.list.borrow().is_empty() {
        entries.list.borrow_mut().push(Entry { url: cx.url(), state: Value::NULL });
    }
    entries
}

fn add(cx: &Realm, entry: Entry, replace: bool) {
    let entries = entries(cx);
    cx.dom_mut().info_mut(cx.document).url = entry.url.clone();
    let mut list = entries.list.borrow_mut();
    if replace {
        return list[entries.index.get()] = entry;
    }
    list.truncate(entries.index.get() + 1);
    list.push(entry);
    if list.len() > MAX_ENTRIES {
        list.remove(0);
    }
    entries.index.set(list.len() - 1);
}

fn add_state(c: &Call, replace: bool) -> Result {
    let state = crate::clone::structured_clone(c, &c.value(0), &Value::UNDEFINED)?.0;
    let (here, written) = (c.url(), c.arg::<Option<String>>(2)?.filter(|url| !url.is_empty()));
    let fixed = if here.has_host() { Position::BeforePath } else { Position::AfterQuery };
    let url = written
        .as_deref()
        .map_or(Some(here.clone()), |url| c.parse_url(url))
        .filter(|url| url[..fixed] == here[..fixed]);
    let refusal = || {
        dom_error(
            "SecurityError",
            format!(
                "A history state with the URL '{}' cannot be created in this document.",
                written.unwrap_or_default()
            ),
        )
    };
    add(c, Entry { url: url.ok_or_else(refusal)?, state }, replace);
    c.ret(())
}

/// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate-fragid>
pub(super) fn go_to_fragment(cx: &Realm, url: Url, replace: bool) {
    let old = cx.url();
    if old != url {
        add(cx, Entry { url, state: Value::NULL }, replace);
        announce(cx, old);
    }
}

fn announce(cx: &Realm, old: Url) {
    let Entry { url, state } = entries(cx).current();
    Event::new("popstate").of(&events::POP_STATE_EVENT).with("state", state).fire(cx, &cx.global).ok();
    if old.fragment() != url.fragment() {
        let event = Event::new("hashchange")
            .of(&events::HASH_CHANGE_EVENT)
            .with("oldURL", String::from(old))
            .with("newURL", String::from(url));
        cx.queue_task(|cx| event.fire(cx, &cx.global).map(drop));
    }
}

/// False if `delta` leads to another document.
pub fn traverse(cx: &Realm, delta: i32) -> bool {
    let (entries, old) = (entries(cx), cx.url());
    let Some(index) = entries
        .index
        .get()
        .checked_add_signed(delta as isize)
        .filter(|&index| index < entries.list.borrow().len())
    else {
        return false;
    };
    entries.index.set(index);
    cx.dom_mut().info_mut(cx.document).url = entries.current().url;
    announce(cx, old);
    true
}

fn go(cx: &Realm, delta: i32) -> Result {
    cx.queue_task(move |cx| {
        if delta == 0 {
            super::navigation::reload(cx);
        } else if !traverse(cx, delta) && cx.document == cx.page.top().document {
            let entries = entries(cx);
            let (behind, length) = (entries.index.get() as i32, entries.list.borrow().len() as i32);
            cx.page.leaving.replace(Some(Leave::Traverse(if delta < 0 {
                delta + behind
            } else {
                delta - (length - 1 - behind)
            })));
        }
        Ok(())
    });
    cx.ret(())
}

//! `MutationObserver`, and the microtask that notifies observers and slots.
//! <https://dom.spec.whatwg.org/#mutation-observers>

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ::dom::{Change, MutationRecord, ObserverId, ObserverOptions};
use rustc_hash::FxHashMap;

use super::{Nodes, non_empty};
use crate::bindings::*;
use crate::events::Event;

#[derive(Default)]
struct Observers {
    last_id: Cell<ObserverId>,
    /// Those that observe something, and the realms in which their records are made.
    active: RefCell<FxHashMap<ObserverId, (Value, Rc<Realm>)>>,
    is_microtask_queued: Cell<bool>,
}

pub static MUTATION_OBSERVER: Interface = Interface::new("MutationObserver")
    .aliases(&["WebKitMutationObserver"])
    .constructor(1, |c| {
        let (callback, observers) = (c.callback(0)?, c.page.state::<Observers>());
        observers.last_id.update(|id| id + 1);
        let observer = c.construct(observers.last_id.get())?;
        observer.set_slot("callback", callback);
        Ok(observer)
    })
    .members(&[
        method("observe", 1, |c| {
            let (id, target, options) = (*c.this::<ObserverId>()?, c.arg(0)?, options(&c.dictionary(1)?)?);
            c.page.state::<Observers>().active.borrow_mut().insert(id, (c.this.clone(), c.handle()));
            c.ret(c.mutate(|dom| dom.observe(id, target, options)))
        }),
        method("disconnect", 0, |c| {
            let id = *c.this::<ObserverId>()?;
            c.page.state::<Observers>().active.borrow_mut().remove(&id);
            c.ret(c.mutate(|dom| dom.disconnect_observer(id)))
        }),
        method("takeRecords", 0, |c| c.ret(take_records(c, *c.this::<ObserverId>()?)?)),
    ]);

/// <https://dom.spec.whatwg.org/#dom-mutationobserver-observe>
fn options(init: &Dictionary) -> Result<ObserverOptions> {
    let attribute_filter: Option<Vec<String>> = init.get("attributeFilter")?;
    let attribute_old_value: Option<bool> = init.get("attributeOldValue")?;
    let attributes =
        init.get("attributes")?.unwrap_or(attribute_filter.is_some() || attribute_old_value.is_some());
    let character_data: Option<bool> = init.get("characterData")?;
    let character_data_old_value: Option<bool> = init.get("characterDataOldValue")?;
    let options = ObserverOptions {
        attributes,
        attribute_filter,
        attribute_old_value: attribute_old_value.unwrap_or(false),
        character_data: character_data.unwrap_or(character_data_old_value.is_some()),
        character_data_old_value: character_data_old_value.unwrap_or(false),
        child_list: init.flag("childList")?,
        subtree: init.flag("subtree")?,
    };
    if !(options.child_list || options.attributes || options.character_data) {
        Err(type_error("One of 'childList', 'attributes' and 'characterData' must be true."))
    } else if (!options.attributes && (options.attribute_old_value || options.attribute_filter.is_some()))
        || (!options.character_data && options.character_data_old_value)
    {
        Err(type_error("The options refine a kind of change that they do not observe."))
    } else {
        Ok(options)
    }
}

fn take_records(cx: &Realm, observer: ObserverId) -> Result<Vec<Value>> {
    let records = cx.mutate(|dom| dom.take_records(observer));
    records.into_iter().map(|record| cx.create_on(record.target, &MUTATION_RECORD, record)).collect()
}

pub fn schedule_notification(cx: &Realm) {
    if cx.mutate(Dom::take_notification_request)
        && !cx.page.state::<Observers>().is_microtask_queued.replace(true)
    {
        // The top-level realm outlives any frame's.
        cx.page.top().queue_microtask(notify);
    }
}

/// <https://dom.spec.whatwg.org/#notify-mutation-observers>
fn notify(cx: &Realm) -> Result<()> {
    let observers = cx.page.state::<Observers>();
    observers.is_microtask_queued.set(false);
    let (with_records, slots) = cx.mutate(Dom::start_notifying);
    for id in with_records {
        let Some((observer, cx)) = observers.active.borrow().get(&id).cloned() else { continue };
        let records = take_records(&cx, id)?;
        if !records.is_empty() {
            cx.invoke(
                &observer.slot("callback").unwrap_or_default(),
                &observer,
                &[cx.array(records), observer.clone()],
            );
        }
    }
    slots.into_iter().try_for_each(|slot| Event::new("slotchange").bubbles().fire(cx, slot).map(drop))
}

pub static MUTATION_RECORD: Interface = Interface::new("MutationRecord")
    .members(&[
        getter("type", |c| {
            c.ret(match c.this::<MutationRecord>()?.change {
                Change::Attribute(_) => "attributes",
                Change::CharacterData => "characterData",
                Change::Children(_) => "childList",
            })
        }),
        getter("target", |c| c.ret(c.node())),
        getter("addedNodes", |c| c.same_object(|| Nodes::fixed(children(c)?.added).list(c))),
        getter("removedNodes", |c| c.same_object(|| Nodes::fixed(children(c)?.removed).list(c))),
        getter("previousSibling", |c| c.ret(children(c)?.previous)),
        getter("nextSibling", |c| c.ret(children(c)?.next)),
        getter("attributeName", |c| attribute_part(c, |name| &name.local)),
        getter("attributeNamespace", |c| attribute_part(c, |name| &name.ns)),
        getter("oldValue", |c| c.ret(c.this::<MutationRecord>()?.old_value.as_deref())),
    ])
    .holds(|record, hold| {
        record.data::<MutationRecord>().iter().for_each(|record| record.nodes().for_each(&mut *hold))
    });

fn children(c: &Call) -> Result<::dom::ChildChange> {
    Ok(match &c.this::<MutationRecord>()?.change {
        Change::Children(change) => change.clone(),
        _ => Default::default(),
    })
}

fn attribute_part(c: &Call, part: fn(&::dom::QualName) -> &str) -> Result {
    match &c.this::<MutationRecord>()?.change {
        Change::Attribute(name) => c.ret(non_empty(part(name))),
        _ => Ok(Value::NULL),
    }
}

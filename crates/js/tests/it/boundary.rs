//! No panic unwinds into the engine, and none of the embedder's code runs inside its collector.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use unbrowser_js::{Error, HostKind, Value};

use crate::embedder::{Embedder, on_script_thread};
use crate::machine;

struct OnDrop<F: Fn()>(F);

impl<F: Fn()> Drop for OnDrop<F> {
    fn drop(&mut self) {
        self.0();
    }
}

#[test]
fn a_panic_in_any_hook_is_an_exception() {
    on_script_thread(|| {
        let embedder = Embedder::new(|_| panic!("broken"));
        let host = embedder.cx.host_object(HostKind::Callable, &Value::NULL, Rc::new(()));
        embedder.cx.set(&embedder.cx.global(), "host", host).unwrap();
        let uses = ["native()", "host()", "host.x", "Reflect.ownKeys(host)", "delete host.x"];
        for source in uses {
            assert_eq!(embedder.text(source), "TypeError: internal error: broken", "{source}");
        }
        assert_eq!(embedder.panics.borrow().len(), uses.len());
    });
}

#[test]
fn a_value_of_another_heap_is_refused_whether_returned_or_thrown() {
    on_script_thread(|| {
        let foreign = Embedder::plain().cx.object();
        for result in [Ok(foreign.clone()), Err(Error::Thrown(foreign))] {
            let embedder = Embedder::new(move |_| result.clone());
            assert!(embedder.text("native()").contains("another runtime"));
        }
    });
}

#[test]
fn host_data_that_panics_when_dropped_is_an_exception() {
    on_script_thread(|| {
        let embedder = Embedder::new(|cx| {
            Ok(cx.host_object(HostKind::Plain, &Value::NULL, Rc::new(OnDrop(|| panic!("late")))))
        });
        assert_eq!(embedder.text("native(), 1; 2; native()"), "TypeError: internal error: late");
    });
}

#[test]
fn an_embedder_that_ends_within_a_hook_may_panic_as_it_goes() {
    on_script_thread(|| {
        let owner = Rc::new(RefCell::new(None));
        let (within, last_words) = (owner.clone(), OnDrop(|| panic!("last")));
        let embedder = Embedder::new(move |_| {
            let _ = (within.take(), &last_words);
            Ok(7.into())
        });
        let cx = embedder.cx.clone();
        owner.replace(Some(embedder));
        assert_eq!(cx.eval("native()", "test").unwrap().as_number(), Some(7.0));
        assert!(cx.eval("native()", "test").is_err());
    });
}

#[test]
fn a_prototype_may_lose_its_last_reference_while_it_is_asked() {
    on_script_thread(|| {
        let embedder = Embedder::new(|cx| cx.eval("void Object.setPrototypeOf(heir, null)", "hook"));
        let cx = &embedder.cx;
        let exotic = cx.host_object(HostKind::Exotic, &cx.eval("({ x: 1 })", "test").unwrap(), Rc::new(()));
        cx.set(&cx.global(), "heir", cx.object_with_prototype(&exotic)).unwrap();
        drop(exotic);
        assert_eq!(embedder.text("heir.x"), "1");
    });
}

#[test]
fn arbitrary_calls_neither_panic_nor_leak() {
    on_script_thread(|| {
        let mut state = 1_u64;
        let mut byte = || {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 56) as u8
        };
        for _ in 0..200 {
            machine::run(&(0..2000).map(|_| byte()).collect::<Vec<_>>());
        }
    });
}

#[test]
fn a_cycle_through_a_slot_is_collected_and_its_data_may_run_script() {
    on_script_thread(|| {
        let (embedder, drops) = (Embedder::plain(), Rc::new(Cell::new(0)));
        let (cx, counted) = (embedder.cx.clone(), drops.clone());
        let data = OnDrop(move || {
            counted.set(cx.eval("[{}, {}].length", "drop").unwrap().as_number().unwrap() as i32)
        });
        let (host, other) =
            (embedder.cx.host_object(HostKind::Plain, &Value::NULL, Rc::new(data)), embedder.cx.object());
        embedder.cx.set(&other, "host", host.clone()).unwrap();
        host.set_slot("other", other);
        embedder.runtime.collect_garbage();
        assert_eq!(drops.get(), 0);
        drop(host);
        embedder.runtime.collect_garbage();
        assert_eq!((drops.get(), embedder.runtime.host_objects().len()), (2, 0));
    });
}

#[test]
fn text_crosses_whole() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        let cx = &embedder.cx;
        assert_eq!(cx.to_string(&cx.string("a\0é𝄞")).unwrap(), "a\0é𝄞");
        let lone = cx.string_from_utf16(&[0x61, 0xd800]);
        assert_eq!(
            (cx.to_utf16(&lone).unwrap(), cx.to_string(&lone).unwrap()),
            (vec![0x61, 0xd800], "a\u{fffd}".into())
        );
        assert_eq!(embedder.text("'a\0b'.length"), "3");
    });
}

//! Whatever a script does, a limit stops it, and the heap works afterwards.

use std::time::{Duration, Instant};

use unbrowser_js::Stop;

use crate::embedder::{Embedder, HEAP_BYTES, far_off, on_script_thread};

#[test]
fn a_stopped_script_cannot_catch_its_way_on() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        for source in ["for (;;) try { for (;;); } catch {}", "for (;;) new Promise(() => { for (;;); })"] {
            embedder.runtime.resume(Instant::now());
            assert!(embedder.cx.eval(source, "test").is_err());
            assert_eq!(embedder.runtime.stopped(), Some(Stop::Deadline));
            embedder.runtime.resume(far_off());
            assert_eq!(embedder.text("[1].map((n) => n + 1)"), "2");
        }
    });
}

#[test]
fn the_budget_is_spent_by_work_and_not_by_waiting() {
    on_script_thread(|| {
        let (embedder, budget) = (Embedder::plain(), Duration::from_millis(100));
        embedder.runtime.resume(far_off());
        embedder.runtime.replace_budget(Some(budget));
        std::thread::sleep(2 * budget);
        assert_eq!(embedder.runtime.poll(), None);
        assert!(embedder.cx.eval("for (;;);", "test").is_err());
        assert_eq!(embedder.runtime.stopped(), Some(Stop::BudgetSpent));
        assert_eq!(embedder.runtime.replace_budget(None), Some(Duration::ZERO));
    });
}

#[test]
fn a_full_heap_stops_scripts_but_one_oversized_request_does_not() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        embedder.runtime.resume(far_off());
        assert_eq!(embedder.text("new ArrayBuffer(1 << 30)"), "InternalError: out of memory");
        assert_eq!(embedder.runtime.poll(), None);
        embedder.text("var all = []; for (;;) try { all.push(new Array(9999).fill(0)) } catch {}");
        assert_eq!(embedder.runtime.poll(), Some(Stop::HeapFull));
        assert!(embedder.runtime.heap_bytes() <= HEAP_BYTES + HEAP_BYTES / 4);
        embedder.runtime.resume(far_off());
        assert_eq!(embedder.text("all.length > 0"), "true");
    });
}

#[test]
fn deep_recursion_is_an_error_in_the_parser_too() {
    on_script_thread(|| {
        let embedder = Embedder::plain();
        embedder.runtime.resume(far_off());
        for source in ["(function f() { f() })()".to_owned(), "[".repeat(1 << 20)] {
            assert!(embedder.text(&source).contains("stack"), "{}", &source[..9]);
        }
    });
}

#[test]
fn cancelling_spares_the_set_up_but_stops_scripts() {
    on_script_thread(|| {
        let runtime = unbrowser_js::Runtime::new(HEAP_BYTES, std::sync::Arc::new(true.into()));
        assert_eq!(runtime.poll(), None);
        runtime.resume(far_off());
        assert_eq!(runtime.poll(), Some(Stop::Cancelled));
    });
}

//! When a page counts as settled, and what its report says.

use std::time::Duration;

use browsing::Action;
use serde_json::json;
use testkit::{Reply, Server};

use crate::harness::{Tab, on_page_thread};

fn with_page(html: &str, test: impl FnOnce(Tab, &Server) + Send) {
    let server = Server::routes([("/", Reply::html(html)), ("/data", Reply::json("[1]"))]);
    on_page_thread(|| test(Tab::open(&server.url("/")), &server));
}

#[test]
fn the_clock_jumps_to_a_near_timer_but_not_to_a_far_one() {
    let page = "<script>var start = Date.now(), fired = [];
        for (const ms of [3000, 600000]) setTimeout(() => fired.push(Date.now() - start >= ms - 1), ms)</script>";
    with_page(page, |tab, _| assert_eq!(tab.eval("fired"), json!([true])));
}

#[test]
fn endless_timers_and_animations_let_the_page_settle() {
    let page = "<script>setInterval(() => {}, 5); (function frame() { requestAnimationFrame(frame) })();
        (function again() { setTimeout(again) })()</script>";
    with_page(page, |tab, _| assert!(tab.report().limits_hit.is_empty()));
}

#[test]
fn skipping_time_does_not_multiply_polls() {
    let page =
        "<script>setInterval(() => fetch('/data'), 900); setTimeout(() => window.done = true, 4900)</script>";
    with_page(page, |tab, server| {
        assert_eq!(tab.eval("done"), json!(true));
        let real_seconds = tab.eval("(performance.now() - 4000) / 1000").as_f64().unwrap();
        assert!(server.requests().len() as f64 <= 2.0 + real_seconds * 1.2, "{:?}", server.targets());
    });
}

#[test]
fn the_report_names_causes() {
    let page = "<script src=/gone.js></script><script>new RTCPeerConnection()</script>
        <script>Promise.reject(new RangeError('late')); document.createElement('canvas').getContext('webgl')</script>";
    with_page(page, |tab, _| {
        let report = tab.report();
        assert_eq!((report.inline_count, report.external_count, report.executed), (2, 1, 2));
        assert_eq!(report.missing_apis, ["RTCPeerConnection"]);
        assert_eq!(report.needs_pixels.as_deref(), Some("WebGL"));
        assert!(report.fetch_errors[0].ends_with("/gone.js: HTTP 404"));
        assert!(report.errors[1].starts_with("Unhandled rejection: RangeError: late"), "{:?}", report.errors);
    });
}

#[test]
fn an_absent_member_is_named_but_not_the_pages_own() {
    for (code, missing) in [
        ("navigator.getGamepads(String(1))", &["Navigator.getGamepads"][..]),
        ("navigator.serviceWorker.register('/sw.js')", &["Navigator.serviceWorker"]),
        ("new window.SharedWorker('/w.js')", &["SharedWorker"]),
        ("({}).share()", &[]),
        ("({}).drawTides()", &[]),
    ] {
        with_page(&format!("<script>var ready = 1;\n{code}</script>"), |tab, _| {
            assert_eq!(tab.report().missing_apis, missing, "{code}");
        });
    }
}

#[test]
fn a_long_poll_is_not_awaited_but_a_slow_answer_is() {
    let server = Server::start(|request| match request.path() {
        "/" => Reply::html(
            "<script>fetch('/news/local'); fetch('/news?since=4'); fetch('/news/world');
            fetch('/slow').then(() => window.done = true)</script>",
        ),
        "/slow" => Reply::json("1").after(Duration::from_secs(1)),
        _ => Reply::json("1").after(Duration::from_secs(60)),
    });
    on_page_thread(|| {
        let tab = Tab::open(&server.url("/"));
        assert_eq!(tab.eval("done"), json!(true));
        assert_eq!((tab.scripts.pending_requests(), tab.scripts.is_listening()), (0, true));
    });
}

#[test]
fn handing_back_a_version_is_a_long_poll_but_turning_a_page_is_not() {
    let server = Server::start(|request| match (request.path(), request.query()) {
        ("/", _) => Reply::html(
            "<script>fetch('/keys').then(() => fetch('/keys?index=7'));
            fetch('/rows').then(() => fetch('/rows?index=7')).then(() => window.done = true)</script>",
        ),
        ("/keys", "") => Reply::json("1").header("X-Store-Index", "7"),
        ("/rows", "") => Reply::json("1").header("X-Next-Index", "7"),
        ("/rows", _) => Reply::json("1").after(Duration::from_secs(1)),
        _ => Reply::never(),
    });
    on_page_thread(|| {
        let tab = Tab::open(&server.url("/"));
        assert_eq!(tab.eval("done"), json!(true));
        assert_eq!((tab.scripts.pending_requests(), tab.scripts.is_listening()), (0, true));
    });
}

#[test]
fn a_load_and_an_action_wait_for_a_sockets_answers() {
    let page =
        "<button onclick='socket.send(2)'></button><script>var heard = [], socket = new WebSocket('/echo');
        socket.onopen = () => socket.send(1); socket.onmessage = (event) => heard.push(event.data)</script>";
    let server = Server::start(move |request| match request.path() {
        "/" => Reply::html(page),
        _ => Reply::echo_socket(request),
    });
    on_page_thread(|| {
        let tab = Tab::open(&server.url("/"));
        assert_eq!(tab.eval("heard"), json!(["1"]));
        let button =
            tab.dom.borrow().select(tab.dom.borrow().document(), &dom::Selector::parse("button").unwrap())[0];
        tab.perform(Action::Click(button, Default::default())).unwrap();
        assert_eq!(tab.eval("heard"), json!(["1", "2"]));
    });
}

#[test]
fn dialogs_and_data_are_recorded() {
    with_page("<script>if (confirm('Sure?')) fetch('/data')</script>", |tab, _| {
        let events = tab.events.borrow();
        for (event, expected) in events.iter().zip([
            r#"kind: "confirm", message: "Sure?""#,
            "status: Some(200)",
            r#"body: b"[1]""#,
        ]) {
            assert!(event.contains(expected), "{event}");
        }
        assert_eq!(events.len(), 3);
    });
}

#[test]
fn a_navigation_ends_the_load_but_a_popup_does_not() {
    with_page(
        "<script>open('/ad')</script><script>location = '/next'</script><script>var late</script>",
        |tab, _| {
            assert_eq!(tab.take_visit().unwrap().url.path(), "/next");
            assert_eq!(tab.eval("'late' in window"), json!(false));
        },
    );
}

#[test]
fn eval_awaits_and_describes() {
    with_page("<p id=a>Hi</p><input type=password value=secret>", |tab, _| {
        assert_eq!(tab.eval("await new Promise(done => setTimeout(done, 9000, 3))"), json!(3));
        assert_eq!(tab.eval("[new Set([1n]), '\\ud83d', NaN]"), json!([["1"], "\u{fffd}", null]));
        let nodes = tab.eval("document.querySelectorAll('p, input')");
        assert_eq!((&nodes[0]["text"], &nodes[1]["attrs"]["value"]), (&json!("Hi"), &json!("[REDACTED]")));
        let error = |code| tab.try_eval(code).unwrap_err().message;
        assert!(error("null.x").starts_with("TypeError: "));
        assert!(error("new Promise(() => {})").contains("did not settle"));
    });
}

#[test]
fn an_endless_animation_does_not_starve_a_later_one() {
    let page = "<button onclick='left = 20'></button><script>var left = 0, late = 0;
        (function frame() { left && left--; requestAnimationFrame(frame) })();
        setTimeout(function step() { ++late < 20 && requestAnimationFrame(step) }, 3000)</script>";
    with_page(page, |tab, _| {
        assert_eq!(tab.eval("late"), json!(20));
        let button =
            tab.dom.borrow().select(tab.dom.borrow().document(), &dom::Selector::parse("button").unwrap())[0];
        tab.perform(Action::Click(button, Default::default())).unwrap();
        assert_eq!(tab.eval("left"), json!(0));
    });
}

//! No script can wedge its page: each limit stops it, says so, and leaves the page readable.

use std::time::Duration;

use browsing::Limits;
use serde_json::json;
use testkit::{Reply, Server};

use crate::harness::{LIMITS, Tab, on_page_thread};

fn assert_stopped(script: &str, limits: Limits, script_time: Duration, flag: &str) {
    let server =
        Server::routes([("/", Reply::html(format!("<p>before</p><script>{script}</script><p>after</p>")))]);
    on_page_thread(|| {
        let tab = Tab::open_with(&server.url("/"), limits, script_time);
        let hit = tab.report().limits_hit;
        assert!(hit.iter().any(|message| message.to_string().contains(flag)), "{script}: {hit:?}");
        assert_eq!(tab.eval("document.body.firstChild.textContent"), json!("before"), "{script}");
    });
}

#[test]
fn endless_scripts_end_with_their_time() {
    for script in [
        "for (;;);",
        "for (;;) try { for (;;); } catch {}",
        "for (;;) new Promise(() => { for (;;); })",
        "setTimeout(() => { for (;;); })",
        "(function again() { Promise.resolve().then(again) })()",
        "addEventListener('x', () => { for (;;); }); for (;;) dispatchEvent(new Event('x'))",
        "/(a+)+$/.test('a'.repeat(99) + 'b')",
        // A module whose start function is `loop br 0 end`.
        "WebAssembly.instantiate(Uint8Array.fromHex('0061736d01000000010401600000030201000801000a0901070003400c000b0b'))",
        "crypto.subtle.importKey('raw', new Uint8Array(1), 'PBKDF2', false, ['deriveBits']).then((key) =>
            crypto.subtle.deriveBits({ name: 'PBKDF2', hash: 'SHA-1', salt: new Uint8Array(1), iterations: 4e9 }, key, 8))",
    ] {
        assert_stopped(script, LIMITS, Duration::from_millis(100), "--script-eval-budget-ms");
    }
}

#[test]
fn each_resource_has_a_limit() {
    let limits = Limits { heap_bytes: 16 << 20, nodes: 5000, requests: 5, frames: 3, ..LIMITS };
    for (script, flag) in [
        (
            "var all = []; for (;;) try { all.push(new Array(9999).fill(0)) } catch {}",
            "--max-script-heap-bytes",
        ),
        ("new WebAssembly.Memory({ initial: 1 }).grow(999)", "--max-script-heap-bytes"),
        ("for (;;) document.body.append('x', 'y')", "--max-nodes"),
        ("for (let i = 0; i < 99; i++) fetch('/' + i).catch(() => {})", "--max-requests"),
        (
            "for (let i = 0; i < 99; i++) document.body.append(document.createElement('iframe'))",
            "--max-frames",
        ),
    ] {
        assert_stopped(script, limits, crate::harness::SCRIPT_TIME, flag);
    }
}

#[test]
fn runaway_recursion_is_an_ordinary_error() {
    let page = "<script>var depth = 0; addEventListener('x', () => dispatchEvent(new Event('x'))); dispatchEvent(new Event('x'));
        (function deeper() { depth++; deeper(); })()</script>";
    let server = Server::routes([("/", Reply::html(page))]);
    on_page_thread(|| {
        let tab = Tab::open(&server.url("/"));
        assert!(tab.report().errors.iter().any(|error| error.starts_with("RangeError")));
        assert!(tab.eval("depth").as_u64().unwrap() > 5000);
    });
}

#[test]
fn discarded_trees_are_freed_and_reachable_ones_survive() {
    let page = "<div id=list></div><script>
        var clicks = 0, kept = document.createElement('ul'), tokens, found;
        kept.innerHTML = '<li></li><li></li>';
        kept.lastChild.expando = 'kept';
        kept.lastChild.onclick = () => clicks++;
        kept = kept.firstChild;
        const make = (html) => Object.assign(document.createElement('div'), { innerHTML: html });
        tokens = make('<b class=alive></b>').firstChild.classList;
        found = make('<i>found</i>').querySelectorAll('i');
        async function churn() {
            for (let round = 0; round < 200; round++) {
                list.innerHTML = '<p>row</p>'.repeat(300);
                for (const row of list.children) row.addEventListener('click', () => row);
                await new Promise((done) => setTimeout(done));
            }
        }</script>";
    let server = Server::routes([("/", Reply::html(page))]);
    on_page_thread(|| {
        let tab = Tab::open(&server.url("/"));
        tab.eval("churn()");
        assert!(
            tab.dom.borrow().capacity() < 30_000,
            "of 120,000 nodes, {} remain",
            tab.dom.borrow().capacity()
        );
        let survivors = "kept.nextSibling.click(); [kept.nextSibling.expando, clicks, tokens.value, found[0].textContent]";
        assert_eq!(tab.eval(survivors), json!(["kept", 1, "alive", "found"]));
    });
}

//! `back`, `forward` and `reload`.

use serde_json::json;

use crate::driver::{Driver, assert_mentions};

#[test]
fn back_and_forward_walk_the_pages_and_stop_at_the_ends() {
    let mut page = Driver::on("<a href=/two target=_blank>Two</a>");
    page.click("a");
    assert_eq!(page.call("back", json!({}))["url"], page.site.url("/"));
    assert_mentions(&page.call("back", json!({}))["error"], "no earlier page");
    assert_eq!(page.call("forward", json!({}))["url"], page.site.url("/two"));
    assert_mentions(&page.call("forward", json!({}))["error"], "no later page");
}

#[test]
fn fragments_are_entries_of_one_document() {
    let mut page = Driver::on("<a href=#end>End</a><p id=end>Here");
    assert_eq!(page.click("a")["url"], page.site.url("/#end"));
    assert_eq!(page.call("back", json!({}))["url"], page.site.url("/"));
    assert_eq!(page.site.targets(), ["/"]);
}

#[test]
fn a_post_is_repeated_only_when_asked() {
    let mut page =
        Driver::on("<form method=post action=/pay><input name=n value=1><button>Pay</button></form>");
    page.click("button");
    assert_mentions(&page.call("reload", json!({}))["error"], "resubmit");
    assert!(page.call("reload", json!({ "exec_scripts": true }))["scripts"].is_object());
    page.call("back", json!({}));
    page.call("forward", json!({}));
    assert_eq!(page.text("p"), "POST /pay n=1");
    assert_eq!(page.posts(), 1);

    page.call("reload", json!({ "resubmit": true }));
    assert_eq!(page.posts(), 2);
}

#[test]
fn back_undoes_push_state_without_a_request() {
    let mut page = Driver::running(
        r#"<h1>Home</h1><button onclick="history.pushState(1, '', '/app')">Go</button>
        <script>onpopstate = () => document.querySelector("h1").textContent = "Back home"</script>"#,
    );
    assert_eq!(page.click("button")["changes"]["url"], page.site.url("/app"));
    assert_eq!(page.call("back", json!({}))["changes"]["appeared"], json!(["Back home"]));
    assert_eq!(page.site.targets(), ["/"]);
}

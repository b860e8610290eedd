//! Loading pages: refreshes, script modes, headers and advice.

use serde_json::json;
use testkit::{Reply, Server};
use unbrowser_session::ErrorKind;

use crate::driver::{Driver, assert_mentions, echo_site};

const SHELL: &str = r#"<title>App</title><div id=root></div><script>root.innerHTML = "<h1>Ferries</h1><p>First boat 06:10."</script>"#;

#[test]
fn auto_scripts_runs_them_only_on_a_shell() {
    for (html, runs) in [(SHELL, true), ("<h1>Ferries</h1><p>First boat 06:10.<script>1</script>", false)] {
        let mut page = Driver::new(echo_site(html));
        let nav = page.call("navigate", json!({ "url": page.site.url("/"), "auto_scripts": true }));
        assert_eq!((nav["scripts"].is_object(), &nav["escalation"]), (runs, &json!(null)));
        assert_eq!(page.text("h1"), "Ferries");
    }
}

#[test]
fn the_micro_hint_of_a_shell_finishes_the_page() {
    let mut page = Driver::new(echo_site(SHELL));
    let hint = page.open("/")["micro_hint"].clone();
    assert_mentions(page.session.call("text_main", json!({})).unwrap().advice.unwrap(), "exec_scripts");
    assert_eq!(page.call(hint["tool"].as_str().unwrap(), hint["params"].clone())["escalation"], json!(null));
    assert_eq!(page.session.call("text_main", json!({})).unwrap().advice, None);
}

#[test]
fn a_wall_runs_no_script_and_is_not_refreshed() {
    let wall = "<meta http-equiv=refresh content='0;url=/pass'><script src=/solve.js></script>";
    let mut page = Driver::new(Server::routes([(
        "/",
        Reply::html(wall).with_status(403).header("cf-mitigated", "challenge"),
    )]));
    let nav = page.call("navigate", json!({ "url": page.site.url("/"), "exec_scripts": true }));
    assert_eq!(nav["escalation"]["reason"], "challenge");
    assert_eq!(page.site.targets(), ["/"]);
}

#[test]
fn a_slow_refresh_is_offered_rather_than_followed() {
    let mut page = Driver::new(echo_site("<meta http-equiv=refresh content='8;url=/next'><p>We have moved."));
    let nav = page.open("/");
    assert_eq!(nav["refresh"]["seconds"], 8);
    assert_eq!(nav["micro_hint"]["params"]["url"], page.site.url("/next"));
}

#[test]
fn endless_refreshes_and_script_navigations_are_errors() {
    for html in ["<meta http-equiv=refresh content=0>", "<script>location.reload()</script>"] {
        let mut page = Driver::with(echo_site(html), |config| config.max_redirects = 3);
        let error = page.fail("navigate", json!({ "url": page.site.url("/"), "exec_scripts": true }));
        assert_eq!((error.kind(), page.site.targets().len()), (ErrorKind::TooManyRedirects, 4));
    }
}

#[test]
fn a_failed_navigation_and_no_content_both_keep_the_page() {
    let mut page = Driver::new(Server::routes([
        ("/", Reply::html("<h1>Home</h1><a href=/ping>Ping</a>")),
        ("/ping", Reply::status(204)),
        ("/cut", Reply::reset_after("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n<h1>Half")),
    ]));
    page.open("/");
    assert_eq!(page.click("a")["changes"]["requests"], json!(["GET /ping -> 204"]));
    assert_eq!(page.fail("navigate", json!({ "url": page.site.url("/cut") })).kind(), ErrorKind::Connect);
    assert_eq!(page.text("h1"), "Home");
}

#[test]
fn extra_headers_are_sent_and_cookies_are_not_shown() {
    let mut page =
        Driver::new(Server::routes([("/", Reply::html("<p>Hi").header("set-cookie", "sid=s3cret"))]));
    let nav = page.call("navigate", json!({ "url": page.site.url("/"), "headers": { "X-Team": "blue" } }));
    assert_eq!(page.site.last("/").header("x-team"), Some("blue"));
    assert!(!nav.to_string().contains("s3cret"));

    let split = json!({ "url": page.site.url("/"), "headers": { "X-Team": "a\r\nHost: b" } });
    assert_eq!(page.fail("navigate", split).kind(), ErrorKind::InvalidParams);
}

#[test]
fn linked_sheets_are_fetched_once_and_only_for_visibility() {
    let site = || {
        Server::routes([
            ("/", Reply::html("<link rel=stylesheet href=/a.css><p>Open. <span class=z>Shut.</span>")),
            ("/a.css", Reply::css("@import 'a.css'; @import 'b.css';")),
            ("/b.css", Reply::css(".z{display:none}")),
        ])
    };
    let mut page = Driver::new(site());
    page.open("/");
    assert_eq!(page.site.targets(), ["/"]);
    assert_eq!([page.call("text_main", json!({})), page.call("text_clean", json!({}))], ["Open.", "Open."]);
    assert_eq!(page.site.targets(), ["/", "/a.css", "/b.css"]);

    let mut page = Driver::with(site(), |config| config.no_stylesheets = true);
    page.open("/");
    assert_eq!(page.call("text_main", json!({})), "Open. Shut.");
}

#[test]
fn open_gives_content_routes_and_advice_in_one_call() {
    let mut page = Driver::new(echo_site(
        "<title>Ferries</title><h1>Ferries</h1><p>Boats daily.</p><a href=/crew>Crew</a> <a href=/fares>Fares</a>",
    ));
    let bundle = page.call("open", json!({ "url": page.site.url("/"), "goal": "fares" }));
    assert_mentions(&bundle["content"], "Boats daily.");
    assert_eq!(bundle["discover"]["routes"][0]["label"], "Fares");
    assert_eq!(bundle["raw"]["navigation_id"], bundle["navigation_id"]);
    assert_eq!(page.call("open", json!({ "url": "/fares" }))["url"], page.site.url("/fares"));
}

#[test]
fn a_refresh_to_a_fragment_is_no_redirect() {
    let page = Driver::on("<meta http-equiv=refresh content='0;url=#top'><p>Tides");
    assert_eq!(page.site.targets(), ["/"]);
}

#[test]
fn a_tab_keeps_its_warning_while_another_is_current() {
    let mut page = Driver::new(Server::routes([
        ("/gone", Reply::html("<p>No such berth.").with_status(404)),
        ("/", Reply::html("<p>Boats daily.")),
    ]));
    page.open("/gone");
    let warning = page.session.call("text_main", json!({})).unwrap().advice.unwrap();
    page.call("tabs", json!({ "open": page.site.url("/") }));
    page.call("tabs", json!({ "select": "t1" }));
    assert_eq!(page.session.call("text_main", json!({})).unwrap().advice, Some(warning));
}

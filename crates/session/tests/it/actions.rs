//! Actions and their receipts.

use serde_json::json;
use testkit::{Reply, Server};

use crate::driver::{Driver, assert_mentions};

#[test]
fn an_action_without_effect_says_so_and_why() {
    let mut page =
        Driver::on("<h1>Shop</h1><p>Open daily.<button type=button>More</button><script>go()</script>");
    let changes = &page.click("button")["changes"];
    assert_eq!(changes["changed"], false);
    assert_mentions(&changes["summary"], "nothing changed; the page's scripts are off");
}

#[test]
fn opening_details_reports_the_text_that_appeared() {
    let mut page = Driver::on("<details><summary>Dogs?</summary><p>On a lead.</details>");
    assert_eq!(page.click("summary")["changes"]["appeared"], json!(["On a lead."]));
    assert_eq!(page.click("summary")["changes"]["vanished"], json!(["On a lead."]));
}

#[test]
fn a_submit_after_the_click_that_sent_the_form_sends_nothing() {
    let mut page =
        Driver::on("<form method=post action=/buy><input name=n value=1><button>Buy</button></form>");
    let form = page.find("form");
    let clicked = page.click("button");
    let submitted = page.call("submit", json!({ "ref": form }));
    assert_eq!(submitted["navigation_id"], clicked["navigation_id"]);
    assert_eq!(page.posts(), 1);
}

#[test]
fn an_invalid_form_names_its_fields_and_is_not_sent() {
    let mut page =
        Driver::on("<form action=/go><label>Email <input name=e required></label><button>Go</button></form>");
    let result = page.click("button");
    assert_eq!(result["ok"], false);
    assert_eq!(result["changes"]["validation"][0]["field"], "Email");
    assert_eq!(page.site.targets(), ["/"]);
}

#[test]
fn the_servers_complaint_leads_the_receipt() {
    let mut page = Driver::new(Server::start(|request| match request.method.as_str() {
        "GET" => Reply::html("<h1>Add</h1><form method=post><button>Save</button></form>"),
        _ => Reply::html("<h1>Add</h1><p>Draft kept<ul class=errorlist><li>Name is taken</ul>"),
    }));
    page.open("/");
    assert_eq!(page.click("button")["changes"]["appeared"], json!(["Name is taken", "Draft kept"]));
}

#[test]
fn enter_submits_the_field_last_typed_in() {
    let mut page = Driver::on("<form action=/find><input name=q></form>");
    let field = page.find("input");
    page.call("type", json!({ "ref": field, "text": "kelp" }));
    assert_eq!(page.call("press", json!({ "key": "Enter" }))["url"], page.site.url("/find?q=kelp"));
}

#[test]
fn a_link_off_the_web_is_reported() {
    let mut page = Driver::on("<a href=mailto:a@example.com>Write</a>");
    assert_mentions(&page.click("a")["changes"]["summary"], "a mailto: link is not followed");
}

#[test]
fn a_password_is_in_no_receipt() {
    let mut page = Driver::on("<form action=/in><input type=password name=pw><button>Go</button></form>");
    let replies = [page.call("fill", json!({ "fields": { "pw": "tide pool" } })), page.click("button")];
    assert!(!json!(replies).to_string().contains("tide"), "{replies:?}");
    assert_eq!(page.site.last("/in").query(), "pw=tide+pool");
}

#[test]
fn a_receipt_has_passing_text_requests_and_dialogs() {
    let mut page = Driver::running(
        r#"<h1>Notes</h1><button>Save</button><div></div><script>
        document.querySelector("button").onclick = async () => {
            confirm("Sure?");
            await fetch("/save?draft=1", { method: "POST" });
            const toast = document.querySelector("div");
            toast.textContent = "Saved";
            setTimeout(() => toast.textContent = "", 100);
        }</script>"#,
    );
    let changes = &page.click("button")["changes"];
    assert_eq!(changes["appeared"], json!(["Saved"]));
    assert_eq!(changes["requests"], json!(["POST /save -> 200"]));
    assert_eq!(changes["dialogs"][0]["message"], "Sure?");
}

#[test]
fn wait_for_lets_page_time_pass() {
    let mut page = Driver::running(
        "<h1>Queue</h1><p>Waiting</p><script>setTimeout(() => document.querySelector('p').textContent = 'Your turn', 20000)</script>",
    );
    assert_eq!(page.call("wait_for", json!({ "text": "your turn", "timeout_ms": 500 }))["ok"], false);
    let result = page.call("wait_for", json!({ "text": "your turn", "timeout_ms": 25000 }));
    assert_eq!((&result["ok"], &result["changes"]["appeared"]), (&json!(true), &json!(["Your turn"])));
}

#[test]
fn scroll_wakes_lazy_content() {
    let mut page = Driver::running(
        r#"<h1>Feed</h1><div style="height:5000px"></div><p id=end>End</p><script>
        new IntersectionObserver(([entry]) => { if (entry.isIntersecting) end.textContent = "More" }).observe(end)
        </script>"#,
    );
    assert_eq!(page.text("p"), "End");
    assert_eq!(page.call("scroll", json!({}))["changes"]["appeared"], json!(["More"]));
}

#[test]
fn hover_opens_a_menu_with_or_without_scripts() {
    let html = "<style>ul{display:none} nav:hover ul{display:block}</style><nav><b>Menu</b><ul><li>Prices</ul></nav>";
    for mut page in [Driver::on(html), Driver::running(html)] {
        let menu = page.find("b");
        assert_eq!(page.call("hover", json!({ "ref": menu }))["changes"]["appeared"], json!(["Prices"]));
    }
}

#[test]
fn a_failed_wait_says_what_stands_in_its_way() {
    let mut page = Driver::running(
        "<p hidden>Sent</p><details><summary>More</summary><p>Tides</p></details><p role=alert>Try later</p>
        <script>console.error('no index')</script>",
    );
    let mut why = |params| page.call("wait_for", params)["error"].clone();
    let hidden = why(json!({ "text": "sent", "timeout_ms": 100 }));
    for cause in ["but hidden", "Try later", "no index"] {
        assert_mentions(&hidden, cause);
    }
    assert_mentions(why(json!({ "text": "tides", "timeout_ms": 100 })), "in a closed part");
    assert_mentions(why(json!({ "text": "later", "gone": true, "timeout_ms": 100 })), "still at e:");
}

#[test]
fn without_scripts_what_was_meant_for_them_warns() {
    for (html, sign) in [
        ("<form action=/crew method=put><button id=go>Save</button></form>", "by PUT"),
        ("<form><input name=a><button id=go>Save</button></form>", "neither action nor method"),
        ("<a id=go href=/crew/7 data-method=delete>Remove</a>", "data-method"),
        ("<a id=go href=#>Remove</a>", "leads nowhere"),
    ] {
        assert_mentions(&Driver::on(&format!("{html}<script>1</script>")).click("#go")["warnings"], sign);
        assert!(Driver::on(html).click("#go").get("warnings").is_none(), "{html} has no scripts");
    }
    let mut plain =
        Driver::on("<form method=post><input name=a><button id=go>Go</button></form><script>1</script>");
    assert!(plain.click("#go").get("warnings").is_none());
}

#[test]
fn boxes_follow_the_pointer_and_the_focus() {
    let mut page = Driver::running(
        "<style>i { display: none } div:hover i, p:focus-within i { display: block }</style>
        <div><b id=a>A</b><span><i>1</i></span></div><div><b id=b>B</b><i>2</i></div>
        <p><input id=c><span><i>3</i></span></p><p><input id=d><i>4</i></p>",
    );
    let shown =
        "[...document.querySelectorAll('i')].filter(i => i.offsetHeight).map(i => i.textContent).join()";
    for (clicked, wanted) in [("#a", "1"), ("#b", "2"), ("#c", "3"), ("#d", "4"), ("#a", "1")] {
        page.click(clicked);
        assert_eq!(page.call("eval", json!({ "code": shown })), wanted);
    }
}

#[test]
fn a_request_beside_a_refused_click_does_not_count_as_the_form() {
    let mut page = Driver::running(
        "<form method=post action=/buy><input name=n required><button onclick=\"fetch('/beacon')\">Buy</button></form>",
    );
    let form = page.find("form");
    assert_eq!(page.click("button")["ok"], false);
    assert_eq!(page.call("submit", json!({ "ref": form }))["ok"], false);
}

#[test]
fn an_unknown_parameter_is_logged_once() {
    let mut page = Driver::on("<button>Go</button>");
    let params = json!({ "ref": page.find("button"), "force": true });
    let events = page.session.call("click", params).unwrap().events;
    assert_eq!(json!(events).to_string().matches("force").count(), 1);
}

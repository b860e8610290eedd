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

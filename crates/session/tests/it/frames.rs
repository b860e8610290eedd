//! Reading and acting inside frames.

use serde_json::json;
use testkit::{Reply, Server};

use crate::driver::{Driver, assert_mentions};

fn site() -> Server {
    Server::routes([
        (
            "/",
            Reply::html(
                "<h1>Booking</h1><a href=/help target=side>Help</a><iframe name=side src=/form></iframe>",
            ),
        ),
        (
            "/form",
            Reply::html(
                "<form action=/done><label>Guests <input name=n></label><button>Book</button></form>",
            ),
        ),
        ("/done", Reply::html("<p>Booked.")),
        ("/help", Reply::html("<p>Call us.")),
        ("/self", Reply::html("<p>Mirror<iframe src=/self></iframe><iframe src=/self#again></iframe>")),
    ])
}

#[test]
fn a_form_in_a_frame_navigates_only_the_frame() {
    for exec_scripts in [false, true] {
        let mut page = Driver::new(site());
        page.call("navigate", json!({ "url": page.site.url("/"), "exec_scripts": exec_scripts }));
        let result = page.call("fill", json!({ "fields": { "Guests": 2 }, "submit": true }));
        assert_eq!(result["changes"]["appeared"], json!(["Booked."]), "{result}");
        assert_eq!(page.site.last("/done").query(), "n=2");
        assert_eq!(page.text("h1"), "Booking");
    }
}

#[test]
fn a_named_target_loads_in_that_frame_and_read_enters_it() {
    let mut page = Driver::new(site());
    page.open("/");
    page.click("a");
    let frame = page.find("iframe");
    assert_mentions(page.call("read", json!({ "ref": frame })), "Call us.");
}

#[test]
fn frames_are_fetched_only_when_entered_and_inside_themselves_only_once() {
    let mut page = Driver::new(site());
    page.open("/");
    assert_eq!(page.site.targets(), ["/"]);
    assert_mentions(page.call("snapshot", json!({})), "Guests");

    page.open("/self");
    page.call("snapshot", json!({}));
    assert_eq!(page.site.targets(), ["/", "/form", "/self", "/self", "/self"]);
}

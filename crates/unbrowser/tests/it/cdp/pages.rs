//! What the domains do to a page.

use serde_json::json;
use testkit::{Reply, Server};

use super::Service;
use crate::support::site;

#[test]
fn each_context_has_its_own_cookies() {
    let (service, site) = (Service::start(&[]), site());
    let (mut ada, mut other) = (service.open(&site.url("/login?ada")), service.open(&site.url("/")));
    assert_eq!(
        [ada.eval("document.body.innerText"), other.eval("document.body.innerText")],
        ["user=ada", "nobody"]
    );
    assert_eq!(ada.call("Storage.getCookies", json!({}))["cookies"][0]["value"], "ada");
}

#[test]
fn an_isolated_world_shares_the_document_and_nothing_else() {
    let service = Service::start(&[]);
    let mut client = service.open("data:text/html,<p>Text");
    let frame = client.call("Page.getFrameTree", json!({}))["frameTree"]["frame"]["id"].take();
    let world =
        client.call("Page.createIsolatedWorld", json!({"frameId": frame}))["executionContextId"].take();
    client.eval("var own = document.body.own = Node.prototype.own = Array.prototype.own = 1");
    let seen = "[window.own, document.body.own, [].own, document.body.innerText]";
    assert_eq!(client.eval_in(&world, seen), json!([null, null, null, "Text"]));
    client.eval_in(
        &world,
        "document.body.onclick = ({target}) => { target.append(target === document.body); window.mark = 1 }",
    );
    assert_eq!(
        client.eval("document.body.click(); [document.body.lastChild.data, window.mark]"),
        json!(["true", null])
    );
}

#[test]
fn the_centre_of_a_box_hits_its_element() {
    let service = Service::start(&[]);
    let mut client = service.open("data:text/html,<div style='height:3000px'></div><button onclick='document.title=event.isTrusted'>Go</button>");
    let root = client.call("DOM.getDocument", json!({}))["root"]["nodeId"].take();
    let button = client.call("DOM.querySelector", json!({"nodeId": root, "selector": "button"}));
    client.call("DOM.scrollIntoViewIfNeeded", button.clone());
    let quad = client.call("DOM.getContentQuads", button.clone())["quads"][0].take();
    let [x, y] = [0, 1].map(|axis| (quad[axis].as_f64().unwrap() + quad[axis + 4].as_f64().unwrap()) / 2.0);
    assert_eq!(client.call("DOM.getNodeForLocation", json!({"x": x, "y": y}))["nodeId"], button["nodeId"]);
    for change in ["mousePressed", "mouseReleased"] {
        client.call(
            "Input.dispatchMouseEvent",
            json!({"type": change, "x": x, "y": y, "button": "left", "clickCount": 1}),
        );
    }
    assert_eq!(client.eval("document.title"), "true");
}

#[test]
fn a_pending_promise_blocks_no_command_and_ends_with_its_document() {
    let service = Service::start(&[]);
    let mut client = service.open("");
    let params =
        json!({"expression": "new Promise((resolve) => window.finish = resolve)", "awaitPromise": true});
    let (abandoned, finished) =
        (client.send("Runtime.evaluate", params.clone()), client.send("Runtime.evaluate", params));
    client.eval("finish(7)");
    assert_eq!(client.answer(finished)["result"]["result"]["value"], 7);
    client.call("Page.navigate", json!({"url": "data:text/html,next"}));
    assert_eq!(client.answer(abandoned)["error"]["message"], "Execution context was destroyed.");
}

#[test]
fn bodies_and_the_messages_of_sockets_are_reported() {
    let site = Server::start(|request| match request.path() {
        "/socket" => Reply::echo_socket(request),
        _ => Reply::html("<p>One\n<p>Two"),
    });
    let service = Service::start(&[]);
    let mut client = service.open("");
    client.call("Network.enable", json!({}));
    let navigation = client.call("Page.navigate", json!({"url": site.url("/")}));
    let request = client.event("Network.loadingFinished")["requestId"].take();
    assert_eq!(
        client.call("Network.getResponseBody", json!({"requestId": request}))["body"],
        "<p>One\n<p>Two"
    );
    let search = json!({"frameId": navigation["frameId"], "url": site.url("/"), "query": "two"});
    assert_eq!(
        client.call("Page.searchInResource", search)["result"],
        json!([{"lineNumber": 1, "lineContent": "<p>Two"}])
    );
    client.eval("new WebSocket(`ws://${location.host}/socket`).onopen = ({target}) => target.send('ping')");
    assert_eq!(client.event("Network.webSocketFrameSent")["response"]["payloadData"], "ping");
    assert_eq!(client.event("Network.webSocketFrameReceived")["response"]["payloadData"], "ping");
}

#[test]
fn cookies_and_storage_are_listed_whole() {
    let (service, site) = (Service::start(&[]), site());
    let mut client = service.open(&site.url("/"));
    let partition = json!({"topLevelSite": "https://harbour.test", "hasCrossSiteAncestor": true});
    let cookie = json!({"name": "a", "value": "1", "url": "https://map.test/", "secure": true, "partitionKey": partition});
    client.call("Storage.setCookies", json!({"cookies": [cookie]}));
    assert_eq!(client.call("Storage.getCookies", json!({}))["cookies"][0]["partitionKey"], partition);

    let storage = json!({"securityOrigin": client.eval("localStorage.setItem('length', 'long'); origin"), "isLocalStorage": true});
    let items = client.call("DOMStorage.getDOMStorageItems", json!({"storageId": storage}));
    assert_eq!(items["entries"], json!([["length", "long"]]));
}

#[test]
fn an_option_that_would_be_ignored_is_refused() {
    let service = Service::start(&[]);
    let params = json!({"requestId": "1", "interceptResponse": true});
    service.open("about:blank").fails("Fetch.continueRequest", params, -32601, "Fetch.continueRequest");
}

#[test]
fn a_date_without_new_has_the_emulated_zone() {
    let service = Service::start(&[]);
    let mut client = service.open("about:blank");
    client.call("Emulation.setTimezoneOverride", json!({"timezoneId": "Asia/Tokyo"}));
    assert_eq!(client.eval("Date().includes('GMT+0900')"), true);
}

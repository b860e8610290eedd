//! Who may connect, and what a remote client may do.

use serde_json::{Value, json};

use super::Service;
use crate::support::{fails_with, site, unbrowser, wait_until};

#[test]
fn it_says_what_it_is_and_starts_with_a_blank_page() {
    let service = Service::start(&[]);
    let version: Value = serde_json::from_str(&service.http("GET /json/version", &[]).1).unwrap();
    assert_eq!(version["Browser"], concat!("unbrowser/", env!("CARGO_PKG_VERSION")));
    assert!(!version.to_string().contains("Chrom"));
    assert_eq!(service.open("").eval("navigator.userAgent"), version["User-Agent"]);
    let pages: Value = serde_json::from_str(&service.http("GET /json/list", &[]).1).unwrap();
    assert_eq!(pages.as_array().unwrap().last().unwrap()["url"], "about:blank");
}

#[test]
fn no_web_page_can_connect() {
    let service = Service::start(&["--allow-origin", "https://tools.test"]);
    for header in [("origin", "https://page.test"), ("origin", "null"), ("host", "rebound.test")] {
        assert_eq!(service.try_connect(&[header]).err(), Some(403), "{header:?}");
    }
    assert_eq!(service.http("GET /json/version", &["Host: rebound.test"]).0, 403);
    assert_eq!(service.http("PUT /json/new", &["Origin: https://page.test"]).0, 403);
    // An image's request has no `Origin`.
    assert_eq!(service.http("GET /json/new", &[]).0, 405);
    assert!(service.try_connect(&[("origin", "https://tools.test")]).is_ok());

    let attempt = format!(
        "new Promise((end) => Object.assign(new WebSocket('ws://{}'), {{onopen: end, onerror: end}})).then(({{type}}) => type)",
        service.address
    );
    assert_eq!(service.open(&site().url("/")).eval(&attempt), "error");
}

#[test]
fn a_token_is_needed_where_one_is_set_and_off_loopback() {
    fails_with(&mut unbrowser(&["cdp", "--listen", "0.0.0.0:0"]), "needs a token");
    let service = Service::start(&["--token", "sesame"]);
    assert_eq!(service.http("GET /json/version", &[]).0, 401);
    assert_eq!(service.try_connect(&[("authorization", "Bearer sesamE")]).err(), Some(401));
    assert!(service.try_connect(&[("authorization", "Bearer sesame")]).is_ok());
}

#[test]
fn a_remote_client_gets_no_files_no_private_address_and_cannot_end_the_server() {
    let (service, site, file) =
        (Service::start(&["--public-host", "cdp.test"]), site(), tempfile::NamedTempFile::new().unwrap());
    let mut client = service.open("data:text/html,<input type=file>");
    let input = client.call("Runtime.evaluate", json!({"expression": "document.querySelector('input')"}));
    let params = json!({"objectId": input["result"]["objectId"], "files": [file.path()]});
    client.fails("DOM.setFileInputFiles", params, -32000, "remote client");
    client.fails(
        "Target.createBrowserContext",
        json!({"proxyServer": site.url("/")}),
        -32000,
        "remote client",
    );
    for url in [site.url("/"), format!("file://{}", file.path().display())] {
        assert!(client.call("Page.navigate", json!({"url": url}))["errorText"].is_string());
    }
    assert!(site.requests().is_empty());
    client.call("Browser.close", json!({}));
    assert_eq!(service.open("").eval("1 + 1"), 2);
}

#[test]
fn a_local_client_can_end_the_server() {
    let mut service = Service::start(&[]);
    service.connect().call("Browser.close", json!({}));
    assert!(service.process.0.wait().unwrap().success());
}

#[test]
fn connections_and_pages_are_limited() {
    let service = Service::start(&["--max-connections", "1", "--max-pages", "2"]);
    let mut client = service.open("");
    client.fails("Target.createTarget", json!({"url": ""}), -32000, "--max-pages");
    assert_eq!(service.try_connect(&[]).err(), Some(503));
    drop(client);
    wait_until(|| service.try_connect(&[]).is_ok());
}

#[test]
fn a_local_client_uploads_only_from_the_folders_that_the_server_was_given() {
    let root = tempfile::tempdir().unwrap();
    let [home, project, scratch, files] = ["home", "home/project", "scratch", "files"].map(|name| {
        let folder = root.path().join(name);
        std::fs::create_dir(&folder).and_then(|()| std::fs::write(folder.join("a.txt"), "text")).unwrap();
        folder
    });
    let is_confined = confine::Protection::available().unwrap().files;
    for (directory, allowed) in [(&project, [false, true, true, true]), (&home, [false, false, true, true])] {
        let mut command = unbrowser(&["cdp", "--files", files.to_str().unwrap()]);
        let service = Service::run(command.current_dir(directory).env("HOME", &home).env("TMPDIR", &scratch));
        let mut client = service.open("data:text/html,<input type=file>");
        let input = client.call("Runtime.evaluate", json!({"expression": "document.querySelector('input')"}));
        for (folder, allowed) in [&home, &project, &scratch, &files].into_iter().zip(allowed) {
            let params = json!({"objectId": input["result"]["objectId"], "files": [folder.join("a.txt")]});
            match allowed || !is_confined {
                true => drop(client.call("DOM.setFileInputFiles", params)),
                false => client.fails("DOM.setFileInputFiles", params, -32602, "--files DIR"),
            }
        }
    }
}

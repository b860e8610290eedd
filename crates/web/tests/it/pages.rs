//! Runs the test pages in `tests/pages`; `harness.js` there says how to write one.
//! `PAGES=events/` runs only those whose path contains that.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde_json::json;
use testkit::{Reply, Request, Server};

use crate::harness::{Tab, on_page_thread};

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/pages")
}

fn parameter(request: &Request, name: &str) -> Option<String> {
    url::form_urlencoded::parse(request.query().as_bytes())
        .find(|pair| pair.0 == name)
        .map(|pair| pair.1.into_owned())
}

/// With `?cors`, any origin may read the reply.
fn answer(request: &Request) -> Reply {
    let reply = match request.path() {
        "/echo" => {
            let headers: serde_json::Map<_, _> =
                request.headers.iter().map(|(name, value)| (name.to_lowercase(), json!(value))).collect();
            Reply::json(
                json!({ "method": request.method, "headers": headers, "body": request.body_text() })
                    .to_string(),
            )
        }
        "/socket" => Reply::echo_socket(request),
        "/redirect" => Reply::redirect(302, &parameter(request, "to").unwrap()),
        "/slow" => Reply::text("slow")
            .after(Duration::from_millis(parameter(request, "ms").unwrap().parse().unwrap())),
        path => path
            .strip_prefix("/status/")
            .map_or_else(|| file(path), |status| Reply::status(status.parse().unwrap())),
    };
    let Some(origin) = request.header("origin").filter(|_| parameter(request, "cors").is_some()) else {
        return reply;
    };
    reply
        .header("access-control-allow-origin", origin)
        .header("access-control-allow-credentials", "true")
        .header(
            "access-control-allow-methods",
            request.header("access-control-request-method").unwrap_or("GET"),
        )
        .header(
            "access-control-allow-headers",
            request.header("access-control-request-headers").unwrap_or("accept"),
        )
}

/// A file, with the headers of `FILE.headers` if there is one.
fn file(path: &str) -> Reply {
    let Ok(body) = fs::read(root().join(&path[1..])) else { return Reply::status(404) };
    let content_type = match path.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("js" | "mjs") => "text/javascript",
        Some("json") => "application/json",
        Some("css") => "text/css",
        Some("xml") => "application/xml",
        Some("xhtml") => "application/xhtml+xml",
        Some("svg") => "image/svg+xml",
        _ => "text/plain",
    };
    let sidecar = fs::read_to_string(root().join(format!("{}.headers", &path[1..]))).unwrap_or_default();
    let headers: Vec<_> = sidecar.lines().filter_map(|line| line.split_once(": ")).collect();
    let is_type = |name: &str| name.eq_ignore_ascii_case("content-type");
    let reply = Reply::new(
        headers.iter().find(|header| is_type(header.0)).map_or(content_type, |header| header.1),
        body,
    );
    headers
        .iter()
        .filter(|header| !is_type(header.0))
        .fold(reply, |reply, (name, value)| reply.header(name, value))
}

/// `area/name.html` for each page.
fn test_pages() -> Vec<String> {
    let files = fs::read_dir(root())
        .unwrap()
        .flatten()
        .flat_map(|area| fs::read_dir(area.path()).into_iter().flatten().flatten());
    let paths =
        files.map(|file| file.path().strip_prefix(root()).unwrap().to_string_lossy().replace('\\', "/"));
    let filter = std::env::var("PAGES").unwrap_or_default();
    let mut pages: Vec<_> = paths.filter(|path| path.ends_with(".html") && path.contains(&filter)).collect();
    pages.sort();
    pages
}

fn failures_of(url: &str) -> Vec<String> {
    let tab = Tab::open(url);
    let mut failures: Vec<String> = match tab.try_eval("harness.run()") {
        Ok(failures) => {
            serde_json::from_value(failures).unwrap_or_else(|_| vec!["the page navigated away".into()])
        }
        Err(error) => {
            vec![format!("in {}: {error}", tab.try_eval("harness.current").unwrap_or_default())]
        }
    };
    if !failures.is_empty() || tab.eval("globalThis.harness?.errorsExpected") != json!(true) {
        failures.extend(tab.report().errors.iter().map(|error| format!("uncaught {error}")));
    }
    failures
}

#[test]
fn pages() {
    let (server, pages) = (Server::start(answer), test_pages());
    assert!(!pages.is_empty(), "no page matches PAGES");
    let mut report = String::new();
    for page in &pages {
        for failure in on_page_thread(|| failures_of(&server.url(&format!("/{page}")))) {
            report += &format!("{page}: {failure}\n");
        }
    }
    assert!(report.is_empty(), "\n{report}");
}

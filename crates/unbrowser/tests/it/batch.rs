//! `batch`: rows, politeness and resumption.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};
use testkit::{Reply, Server};

use crate::support::{Running, fails_with, succeeds, unbrowser, wait_until};

fn batch(folder: &Path, urls: &[String], flags: &[&str]) -> Command {
    fs::write(folder.join("urls.txt"), urls.join("\n")).unwrap();
    let mut command = unbrowser(&["batch", "urls.txt", "--output", "rows.jsonl"]);
    command.args(flags).current_dir(folder);
    command
}

/// The rows in the order of the list.
fn rows(folder: &Path) -> Vec<Value> {
    let text = fs::read_to_string(folder.join("rows.jsonl")).unwrap();
    let mut rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    rows.sort_by_key(|row| row["line"].as_u64());
    rows
}

fn error_kinds(folder: &Path) -> Value {
    rows(folder).iter().map(|row| row["error"]["kind"].clone()).collect()
}

fn numbered(site: &Server, count: usize) -> Vec<String> {
    (0..count).map(|n| site.url(&format!("/{n}"))).collect()
}

#[test]
fn every_url_gets_a_row_and_robots_txt_is_obeyed() {
    let robots = Reply::text("\u{feff}User-agent: unbrowser\r\nDisallow: /private\r\n");
    let site =
        Server::routes([("/robots.txt", robots), ("/a", Reply::html("<title>A</title><h1>Apples</h1>"))]);
    let folder = tempfile::tempdir().unwrap();
    let urls = [site.url("/a"), site.url("/private"), site.url("/gone"), "URL".into(), site.url("/a\tTitle")];
    let (_, summary) = succeeds(&mut batch(folder.path(), &urls, &[]));

    assert_eq!(summary, "5 rows written, 4 of them errors\n");
    assert_eq!(
        error_kinds(folder.path()),
        json!([null, "robots", "not_found", "invalid_url", "invalid_url"])
    );
    assert!(rows(folder.path())[0]["content"].as_str().unwrap().contains("# Apples"));
    let mut requested = site.targets();
    requested.sort();
    assert_eq!(requested, ["/a", "/gone", "/robots.txt"]);
}

#[test]
fn an_unreachable_robots_txt_allows_nothing() {
    let (site, folder) = (Server::start(|_| Reply::status(500)), tempfile::tempdir().unwrap());
    succeeds(&mut batch(folder.path(), &numbered(&site, 1), &[]));
    assert_eq!((error_kinds(folder.path()), site.targets()), (json!(["robots"]), vec!["/robots.txt".into()]));
}

#[test]
fn a_host_never_has_more_than_its_share_in_flight() {
    let (in_flight, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let site = Server::start(move |_| {
        seen.fetch_max(in_flight.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(20));
        in_flight.fetch_sub(1, SeqCst);
        Reply::html("<p>Hello")
    });
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut batch(folder.path(), &numbered(&site, 12), &["--format", "blockmap"]));
    assert!(most.load(SeqCst) <= 2);
    assert_eq!(rows(folder.path())[11]["content"]["blockmap_version"], 2);
}

#[test]
fn a_short_retry_after_is_waited_for_and_a_long_one_closes_the_host() {
    let refused = AtomicBool::new(false);
    let site = Server::start(move |request| match request.path() {
        "/0" if !refused.swap(true, SeqCst) => Reply::status(429).header("Retry-After", "1"),
        "/1" => Reply::status(503).header("Retry-After", "86400"),
        _ => Reply::html("<p>Hello"),
    });
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut batch(folder.path(), &numbered(&site, 3), &["--per-host", "1", "--ignore-robots"]));
    assert_eq!(site.targets(), ["/0", "/0", "/1"]);
    assert_eq!(error_kinds(folder.path()), json!([null, "rate_limited", "rate_limited"]));
}

#[test]
fn a_killed_run_resumes_without_loss_or_repeats() {
    let stalled = AtomicBool::new(false);
    let site = Server::start(move |request| match request.path() {
        "/3" if !stalled.swap(true, SeqCst) => Reply::never(),
        _ => Reply::html("<p>Hello"),
    });
    let (folder, mut urls) = (tempfile::tempdir().unwrap(), numbered(&site, 5));
    urls.push(site.url("/0"));
    let run =
        |flags: &[&str]| batch(folder.path(), &urls, &[&["--per-host=1", "--ignore-robots"], flags].concat());
    let first = Running(run(&[]).spawn().unwrap());
    wait_until(|| site.targets().len() == 4);
    fails_with(&mut run(&[]), "another batch");
    drop(first);
    let output = folder.path().join("rows.jsonl");
    fs::write(&output, fs::read_to_string(&output).unwrap() + r#"{"url":"http://half"#).unwrap();

    fails_with(&mut run(&["--format", "extract"]), "another --format");
    assert!(succeeds(&mut run(&[])).1.contains("3 were already in the output"));
    assert_eq!(rows(folder.path()).iter().map(|row| row["url"].as_str().unwrap()).collect::<Vec<_>>(), urls);
    assert_eq!(site.targets(), ["/0", "/1", "/2", "/3", "/3", "/4", "/0"]);
}

#[test]
fn a_file_that_is_not_ours_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("rows.jsonl"), "my notes").unwrap();
    fails_with(&mut batch(folder.path(), &[], &[]), "line 1 is not a row");
    assert_eq!(fs::read_to_string(folder.path().join("rows.jsonl")).unwrap(), "my notes");
}

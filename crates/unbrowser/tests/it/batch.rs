//! `batch`: rows, politeness and resumption.

use std::fs;
use std::path::Path;
use std::process::Command;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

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
    let urls = [site.url("/a"), site.url("/private"), site.url("/gone"), "URL".into(), site.url("/a b")];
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

#[test]
fn a_throttled_robots_txt_pauses_the_host_and_is_not_asked_for_with_each_url() {
    let site = Server::start(|_| Reply::status(429).header("Retry-After", "0"));
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut batch(folder.path(), &numbered(&site, 50), &[]));
    assert_eq!(site.targets(), ["/robots.txt"; 4]);
    assert_eq!(error_kinds(folder.path()), json!(vec!["robots"; 50]));
}

#[test]
fn crawl_delay_is_obeyed_under_the_token_of_a_compatible_agent() {
    let times = Arc::new(Mutex::new(Vec::new()));
    let seen = times.clone();
    let site = Server::start(move |request| {
        seen.lock().unwrap().push(Instant::now());
        match request.path() {
            "/robots.txt" => Reply::text("User-agent: shopbot\nCrawl-delay: 0.2\nDisallow: /0"),
            _ => Reply::html("<p>Hello"),
        }
    });
    let folder = tempfile::tempdir().unwrap();
    let agent = "--user-agent=Mozilla/5.0 (compatible; shopbot/1.0)";
    succeeds(&mut batch(folder.path(), &numbered(&site, 5), &[agent]));
    assert_eq!(error_kinds(folder.path()), json!(["robots", null, null, null, null]));
    let times = times.lock().unwrap();
    assert!(times[4] - times[0] >= Duration::from_millis(600));
}

#[test]
fn resets_and_gateway_errors_are_tried_again() {
    let tries = AtomicUsize::new(0);
    let site = Server::start(move |request| match (request.path(), tries.fetch_add(1, SeqCst)) {
        ("/1", _) => Reply::status(500),
        (_, 0) => Reply::reset_after("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n<p>"),
        (_, 1) => Reply::status(502),
        _ => Reply::html("<p>Hello"),
    });
    let folder = tempfile::tempdir().unwrap();
    let flags = ["--ignore-robots", "--per-host=1", "--max-wait-ms=20"];
    succeeds(&mut batch(folder.path(), &numbered(&site, 2), &flags));
    assert_eq!(site.targets(), ["/0", "/0", "/0", "/1"]);
    assert_eq!(error_kinds(folder.path()), json!([null, "server_error"]));
}

#[test]
fn a_redirect_meets_the_rules_and_the_limit_of_where_it_leads() {
    let (in_flight, most) = (AtomicUsize::new(0), Arc::new(AtomicUsize::new(0)));
    let seen = most.clone();
    let target = Server::start(move |request| {
        seen.fetch_max(in_flight.fetch_add(1, SeqCst) + 1, SeqCst);
        std::thread::sleep(Duration::from_millis(30));
        in_flight.fetch_sub(1, SeqCst);
        match request.path() {
            "/robots.txt" => Reply::text("User-agent: *\nDisallow: /0\nDisallow: /1"),
            _ => Reply::html("<p>Hello"),
        }
    });
    let there = target.other_url("");
    let shortener = Server::start(move |request| match request.path() {
        "/robots.txt" => Reply::status(404),
        "/1" => Reply::html(format!("<meta http-equiv=refresh content='0;{there}/1'>")),
        path => Reply::redirect(301, &format!("{there}{path}")),
    });
    let folder = tempfile::tempdir().unwrap();
    succeeds(&mut batch(folder.path(), &numbered(&shortener, 6), &["--per-host=1"]));
    assert_eq!(error_kinds(folder.path()), json!(["robots", "robots", null, null, null, null]));
    assert_eq!(rows(folder.path())[5]["final_url"], target.other_url("/5"));
    assert_eq!((most.load(SeqCst), target.targets().len(), shortener.targets().len()), (1, 5, 7));
}

#[test]
fn a_public_page_cannot_redirect_to_a_private_one() {
    let private = Server::start(|_| Reply::html("<p>Admin"));
    let admin = private.url("/admin");
    let proxy = Server::start(move |request| match request.path().ends_with("/robots.txt") {
        true => Reply::status(404),
        false => Reply::redirect(302, &admin),
    });
    for flags in [&[][..], &["--ignore-robots"]] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = batch(folder.path(), &["http://public.test/".into()], flags);
        succeeds(command.env("http_proxy", proxy.url("")).env("no_proxy", "127.0.0.1"));
        assert_eq!((error_kinds(folder.path()), private.targets().len()), (json!(["blocked"]), 0));
    }
}

#[test]
fn workers_share_sheets_and_take_the_options_of_read() {
    let site = Server::start(|request| match request.path() {
        "/a.css" => Reply::css(".off { display: none }"),
        _ => Reply::html(
            "<link rel=stylesheet href=/a.css><p>Intro<div id=x>Shown <b class=off>Hidden</b></div>",
        ),
    });
    let (folder, urls) = (tempfile::tempdir().unwrap(), numbered(&site, 12));
    succeeds(&mut batch(folder.path(), &urls, &["--per-host=1", "--selector=#x"]));
    assert!(rows(folder.path()).iter().all(|row| row["content"].as_str().unwrap().trim() == "Shown"));
    assert_eq!(site.targets().iter().filter(|target| *target == "/a.css").count(), 1);
    fails_with(&mut batch(folder.path(), &urls, &[]), "read with other options");
}

#[test]
fn an_output_of_version_1_goes_on_and_only_its_failures_are_retried() {
    let site = Server::start(|_| Reply::html("<p>Hello"));
    let folder = tempfile::tempdir().unwrap();
    let earlier = include_str!("batch-v1.jsonl").replace("http://site.test", &site.url(""));
    fs::write(folder.path().join("rows.jsonl"), &earlier).unwrap();
    let flags = ["--ignore-robots", "--per-host=1", "--retry-failed"];
    succeeds(&mut batch(folder.path(), &numbered(&site, 4), &flags));
    assert_eq!(site.targets(), ["/1", "/2", "/3"]);
    assert_eq!(error_kinds(folder.path()), json!([null, null, null, null]));
    assert_eq!(rows(folder.path())[0]["content"], "# Apples");
}

#[test]
fn a_table_a_sitemap_and_bare_hosts_are_lists() {
    let site = Server::start(|request| match (request.path(), request.header("host").unwrap()) {
        ("/pages.xml", host) => {
            Reply::text(format!("<urlset><url><loc>http://{host}/a</loc></url></urlset>"))
        }
        _ => Reply::html("<p>Hello"),
    });
    let (page, map) = (site.url("/a"), site.url("/pages.xml"));
    for list in [
        format!("Company,URL\nAcme,{page}"),
        format!("{page},Acme"),
        page.replace("http://", ""),
        format!("<urlset><url><loc>{page}</loc></url></urlset>"),
        format!("<sitemapindex><sitemap><loc>{map}</loc></sitemap></sitemapindex>"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        succeeds(&mut batch(folder.path(), &[list], &[]));
        assert_eq!(rows(folder.path()).iter().map(|row| &row["final_url"]).collect::<Vec<_>>(), [&page]);
    }
    assert!(succeeds(&mut unbrowser(&["batch", &map])).0.contains("Hello"));
}

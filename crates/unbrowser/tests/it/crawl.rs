//! `crawl`: scope, bounds, sitemaps, resumption and `--since`.

use std::fs;
use std::io::Write;
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;
use testkit::{Reply, Server};

use crate::support::{Running, fails_with, succeeds, unbrowser, wait_until};

struct Crawl {
    site: Server,
    folder: TempDir,
}

impl Crawl {
    fn of(pages: impl Fn(&testkit::Request) -> Reply + Send + Sync + 'static) -> Self {
        Self { site: Server::start(pages), folder: tempfile::tempdir().unwrap() }
    }

    fn command(&self, start: &str, flags: &[&str]) -> Command {
        let mut command =
            unbrowser(&["crawl", &self.site.url(start), "--format=markdown", "-o", "rows.jsonl"]);
        command.args(flags).current_dir(self.folder.path());
        command
    }

    /// The summary.
    fn run(&self, start: &str, flags: &[&str]) -> String {
        succeeds(&mut self.command(start, flags)).1
    }

    /// Sorted by URL, and without the site's origin.
    fn rows(&self) -> Vec<Value> {
        let text = fs::read_to_string(self.folder.path().join("rows.jsonl")).unwrap();
        let text = text.replace(&self.site.url(""), "");
        let mut rows: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        rows.sort_by_key(|row| row["url"].as_str().map(String::from));
        rows
    }

    fn column(&self, field: &str) -> Value {
        self.rows().iter().map(|row| row[field].clone()).collect()
    }

    fn requested(&self) -> String {
        let mut targets = self.site.targets();
        targets.retain(|target| target != "/robots.txt");
        targets.sort();
        targets.join(" ")
    }
}

fn linking(links: &str) -> Reply {
    let links: String = links.split_whitespace().map(|link| format!("<a href='{link}'>Link</a> ")).collect();
    Reply::html(format!("<title>Page</title><h1>Page</h1><p>{links}"))
}

#[test]
fn each_page_under_the_start_is_fetched_once() {
    let crawl = Crawl::of(|request| match request.path() {
        "/docs" => Reply::redirect(301, "/docs/"),
        "/docs/" => linking("a a#top %61 a? old moved away /blog logo.png mailto:a@b.test quiet based"),
        "/docs/old" => Reply::redirect(301, "a#there"),
        "/docs/moved" => Reply::redirect(302, "new"),
        "/docs/away" => Reply::redirect(302, "/login"),
        "/docs/a" => {
            Reply::html("<a href=new>New</a><a rel='ugc nofollow' href=spam>Spam</a><a href=old>Old</a>")
        }
        "/docs/quiet" => Reply::html("<meta name=Robots content='noindex,nofollow'><a href=never>Never</a>"),
        "/docs/based" => Reply::html("<base href=/docs/deep/><link rel=next href=b><p>Text"),
        _ => linking("/docs/ /docs"),
    });
    let summary = crawl.run("/docs", &["--per-host=1"]);
    let pages = "/docs /docs/ /docs/a /docs/away /docs/based /docs/deep/b /docs/moved /docs/new /docs/old /docs/quiet";
    assert_eq!(crawl.requested(), pages);
    assert_eq!(
        crawl.column("final_url"),
        json!(["/docs/", "/docs/a", null, "/docs/based", "/docs/deep/b", "/docs/new", "/docs/quiet"])
    );
    let rows = crawl.rows();
    assert_eq!((&rows[0]["from"], &rows[2]["error"]["kind"]), (&Value::Null, &json!("out_of_scope")));
    assert_eq!((&rows[4]["depth"], &rows[4]["from"]), (&json!(2), &json!("/docs/based")));
    assert!(summary.starts_with("7 rows written, 1 of them errors\n1 not fetched: outside"), "{summary}");
}

#[test]
fn a_check_that_sends_each_visitor_back_loses_no_page() {
    let crawl = Crawl::of(|request| match (request.path(), request.header("cookie")) {
        ("/", _) => linking("a b c d"),
        ("/check", cookie) => {
            let page = cookie.unwrap().split("; ").find_map(|pair| pair.strip_prefix("to=")).unwrap();
            Reply::redirect(302, page).header("Set-Cookie", &format!("ok={page}"))
        }
        (path, Some(cookie)) if cookie.contains(&format!("ok={path}")) => linking(""),
        (path, _) => Reply::redirect(302, "/check").header("Set-Cookie", &format!("to={path}")),
    });
    crawl.run("/", &["--ignore-robots"]);
    assert_eq!(crawl.column("final_url"), json!(["/", "/a", "/b", "/c", "/d"]));
}

#[test]
fn depth_is_the_least_distance_although_the_short_way_is_slow() {
    let crawl = Crawl::of(|request| match request.path() {
        "/" => linking("slow fast"),
        "/slow" => linking("goal").after(Duration::from_millis(300)),
        "/fast" => linking("detour"),
        "/detour" => linking("goal far"),
        _ => linking(""),
    });
    assert!(crawl.run("/", &["--depth=2"]).contains("1 not fetched: beyond --depth"));
    assert_eq!(crawl.column("url"), json!(["/", "/detour", "/fast", "/goal", "/slow"]));
    assert_eq!(crawl.column("depth"), json!([0, 2, 1, 2, 1]));
}

#[test]
fn traps_end_and_a_higher_bound_goes_on() {
    let crawl = Crawl::of(|request| match (request.path(), request.query().parse::<u32>()) {
        ("/", _) => linking("calendar?0 loop/"),
        (_, Ok(month)) => linking(&format!("?{}", month + 1)),
        _ => linking("loop/"),
    });
    let summary = crawl.run("/", &["--max-pages=10"]);
    assert!(summary.contains("over --max-pages") && summary.contains("repeats itself"), "{summary}");
    assert!(crawl.run("/", &["--max-pages=12"]).starts_with("2 rows written"));
    assert_eq!((crawl.rows().len(), crawl.requested().split(' ').count()), (12, 12));
    fails_with(&mut crawl.command("/other", &[]), "a crawl that starts at");
}

#[test]
fn sitemaps_come_from_robots_txt_through_an_index_and_gzip() {
    let crawl = Crawl::of(|request| {
        let site = format!("http://{}", request.header("host").unwrap());
        let list = |tag, paths: &[&str]| {
            paths.iter().map(|path| format!("<{tag}><loc>{site}{path}</loc></{tag}>")).collect::<String>()
        };
        match request.path() {
            "/robots.txt" => Reply::text(format!("Sitemap: {site}/index.xml")),
            "/index.xml" => {
                let sitemaps = list("sitemap", &["/index.xml", "/lost.xml", "/pages.xml.gz"]);
                Reply::text(format!("<sitemapindex>{sitemaps}</sitemapindex>"))
            }
            "/pages.xml.gz" => {
                let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
                write!(gzip, "<urlset>{}</urlset>", list("url", &["/docs/", "/docs/orphan", "/blog"]))
                    .unwrap();
                Reply::new("application/gzip", gzip.finish().unwrap())
            }
            "/lost.xml" => Reply::status(404),
            _ => linking("/docs/linked"),
        }
    });
    assert!(crawl.run("/docs/", &["--sitemap"]).contains("/lost.xml: it answered 404"));
    assert_eq!(crawl.column("url"), json!(["/docs/", "/docs/linked", "/docs/orphan"]));
    assert_eq!(crawl.column("from"), json!([null, "/docs/", "/pages.xml.gz"]));
}

#[test]
fn a_killed_crawl_goes_on_without_loss_or_repeats() {
    let stalled = AtomicBool::new(false);
    let crawl = Crawl::of(move |request| match request.path() {
        "/" => linking("a b c"),
        "/a" => linking("d /"),
        "/b" if !stalled.swap(true, SeqCst) => Reply::never(),
        "/b" => linking("e d"),
        _ => linking("a"),
    });
    let first = Running(crawl.command("/", &["--per-host=1"]).spawn().unwrap());
    wait_until(|| crawl.requested() == "/ /a /b");
    drop(first);
    assert!(crawl.run("/", &[]).contains("2 were already in the output"));
    assert_eq!(crawl.column("url"), json!(["/", "/a", "/b", "/c", "/d", "/e"]));
    assert_eq!(crawl.requested(), "/ /a /b /b /c /d /e");
}

#[test]
fn since_asks_conditionally_and_marks_what_is_unchanged() {
    let later = Arc::new(AtomicBool::new(false));
    let is_later = later.clone();
    let crawl = Crawl::of(move |request| match (request.path(), is_later.load(SeqCst)) {
        _ if request.header("if-none-match") == Some("\"same\"") => Reply::status(304),
        ("/", _) => linking("edited plain tagged").header("ETag", "\"same\""),
        ("/tagged", _) => linking("leaf").header("ETag", "\"same\""),
        ("/edited", false) => linking("leaf").header("ETag", "\"old\""),
        ("/edited", true) => linking("new"),
        _ => linking(""),
    });
    crawl.run("/", &["--per-host=1"]);
    let before = crawl.rows();
    fails_with(&mut crawl.command("/", &["--since=rows.jsonl"]), "the same file");
    fs::rename(crawl.folder.path().join("rows.jsonl"), crawl.folder.path().join("old.jsonl")).unwrap();
    later.store(true, SeqCst);

    assert!(crawl.run("/", &["--since=old.jsonl"]).contains("and 4 unchanged"));
    assert_eq!(crawl.column("url"), json!(["/", "/edited", "/leaf", "/new", "/plain", "/tagged"]));
    assert_eq!(crawl.column("unchanged"), json!([true, false, true, false, true, true]));
    assert_eq!(crawl.rows()[0]["content"], before[0]["content"]);
    assert_eq!(crawl.site.last("/edited").header("if-none-match"), Some("\"old\""));
}

#[test]
fn a_login_in_the_start_url_reaches_every_page_and_no_row() {
    let crawl = Crawl::of(|request| match request.header("authorization") {
        Some("Basic YW5uOnNlc2FtZQ==") => linking("a b c"),
        _ => Reply::status(401).header("WWW-Authenticate", "Basic realm=site"),
    });
    let start = crawl.site.url("/").replace("//", "//ann:sesame@");
    let (rows, summary) = succeeds(&mut unbrowser(&["crawl", &start, "--format=markdown"]));
    assert!(summary.starts_with("4 rows written, 0 of them errors") && !rows.contains("sesame"), "{rows}");
}

#[test]
fn a_row_is_the_record_of_document_unless_another_format_is_named() {
    let page =
        "<html lang=de><title>Tiden</title><meta name=author content='Ann Lee'><p>Um <a href=a>sechs</a>.";
    let crawl = Crawl::of(move |_| Reply::html(page));
    let mut command =
        unbrowser(&["crawl", &crawl.site.url("/"), "-o", "rows.jsonl", "--no-links", "--depth=0"]);
    succeeds(command.current_dir(crawl.folder.path()));
    let row = &crawl.rows()[0];
    let fields = ["format", "url", "depth", "language", "author"].map(|field| &row[field]);
    assert_eq!(json!(fields), json!(["document", "/", 0, "de", "Ann Lee"]));
    assert!(row["content"].as_str().unwrap().ends_with("Um sechs."), "{row}");
    assert_eq!(row["content_hash"].as_str().unwrap().len(), 64);
    assert!(row["fetched_at"].as_str().unwrap().ends_with('Z'));
}

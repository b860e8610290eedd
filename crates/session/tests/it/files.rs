//! Downloads and saved state.

use std::fs;

use serde_json::json;
use testkit::{Reply, Server};
use unbrowser_session::{Config, ErrorKind, FileAccess, Session};

use crate::driver::{Driver, assert_mentions};

fn site() -> Server {
    Server::routes([
        ("/", Reply::html("<a href=/report><b>Report</b></a>").header("set-cookie", "sid=abc; HttpOnly")),
        ("/report", Reply::text("a,b").header("content-disposition", "attachment; filename=\"../r.csv\"")),
        ("/cut", Reply::reset_after("HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\nhalf")),
        ("/store", Reply::html("<p>Hi<script>localStorage.theme = 'dark'</script>")),
    ])
}

#[test]
fn a_download_has_the_cookies_and_never_replaces_a_file_unasked() {
    let folder = tempfile::tempdir().unwrap();
    let mut page = Driver::with(site(), |config| config.files = Some(folder.path().into()));
    page.open("/");
    let link = page.find("b");
    for name in ["r.csv", "r (1).csv"] {
        assert_eq!(page.call("download", json!({ "ref": link }))["bytes"], 3);
        assert_eq!(fs::read_to_string(folder.path().join(name)).unwrap(), "a,b");
    }
    assert_eq!(page.site.last("/report").header("cookie"), Some("sid=abc"));
}

#[test]
fn a_failed_download_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept");
    fs::write(&path, "old").unwrap();
    let mut page = Driver::with(site(), |config| config.max_download_bytes = 2);
    for source in ["/cut", "/missing", "/report"] {
        page.fail("download", json!({ "url": page.site.url(source), "path": path }));
    }
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_model_needs_the_files_flag() {
    let mut page = Driver::with(site(), |config| config.file_access = FileAccess::FilesDirOnly);
    let error = page.fail("download", json!({ "url": page.site.url("/report") }));
    assert_eq!(error.kind(), ErrorKind::Blocked);
    assert_mentions(error, "--files");
}

#[test]
fn a_state_file_carries_cookies_and_storage_to_the_next_session() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("login.json");
    let keep = |config: &mut Config| config.state = Some(path.clone());
    let mut first = Driver::with(site(), keep);
    first.open("/");
    first.call("navigate", json!({ "url": first.site.url("/store"), "exec_scripts": true }));
    #[cfg(unix)]
    assert_eq!(std::os::unix::fs::MetadataExt::mode(&fs::metadata(&path).unwrap()) & 0o777, 0o600);

    let mut second = Driver::with(first.site, keep);
    second.open("/");
    assert_eq!(second.site.last("/").header("cookie"), Some("sid=abc"));
    assert_eq!(second.call("eval", json!({ "code": "localStorage.theme" })), "dark");
}

#[test]
fn a_bad_state_file_names_its_line_and_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cookies.txt");
    let text = "\u{feff}# Cookies\r\nexample.com\tFALSE\t/\r\n";
    fs::write(&path, text).unwrap();
    let mut page = Driver::new(site());
    assert_mentions(page.fail("state_import", json!({ "path": path })), "line 2");
    assert_eq!(page.call("cookies_get", json!({})), json!([]));

    let mut config = Config::default();
    config.state = Some(path.clone());
    assert_mentions(Session::new(config).err().unwrap(), "line 2");
    assert_eq!(fs::read_to_string(&path).unwrap(), text);
}

#[test]
fn a_state_that_cannot_be_saved_is_a_warning_and_is_saved_later() {
    let outer = tempfile::tempdir().unwrap();
    let folder = outer.path().join("logins");
    fs::create_dir(&folder).unwrap();
    let mut page = Driver::with(site(), |config| config.state = Some(folder.join("a.json")));
    fs::remove_dir(&folder).unwrap();
    let reply = page.session.call("navigate", json!({ "url": page.site.url("/") })).unwrap();
    assert_eq!(reply.value["status"], 200);
    assert_mentions(reply.advice.unwrap(), "--state is not saved");

    fs::create_dir(&folder).unwrap();
    page.call("text", json!({}));
    assert_mentions(fs::read_to_string(folder.join("a.json")).unwrap(), "abc");
}

#[test]
fn a_bad_cookie_is_skipped_reported_and_left_in_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("login");
    let text = "example.com\tFALSE\t/\tFALSE\t0\ta\t1\nexample.com\tFALSE\t/\n";
    fs::write(&path, text).unwrap();
    let mut page = Driver::with(site(), |config| config.state = Some(path.clone()));
    let reply = page.session.call("navigate", json!({ "url": page.site.url("/") })).unwrap();
    assert_mentions(reply.advice.unwrap(), "1 cookie was skipped: line 2");
    assert_eq!(
        fs::read_to_string(&path).unwrap(),
        format!("{text}#HttpOnly_127.0.0.1\tFALSE\t/\tFALSE\t0\tsid\tabc\n")
    );
    assert_mentions(&page.call("state_import", json!({ "path": path }))["skipped"], "line 2");
}

#[test]
fn indexed_db_goes_in_and_comes_out_in_playwrights_form() {
    let mut page = Driver::new(site());
    let odd = json!(["o", "when", {"d": "2024-01-02T03:04:05.678Z"}, "list", ["a", {"v": "undefined"}, {"ref": 1}],
        "map", ["m", {"bi": "7"}, ["s", {"v": "NaN"}]], "bytes", {"ta": {"b": "AQACAA==", "k": "ui16"}}]);
    let stores = json!([
        {"name": "users", "keyPath": "id", "autoIncrement": true, "records": [{"value": {"id": 1, "tags": ["a", null]}}],
         "indexes": [{"name": "tags", "keyPath": "tags", "multiEntry": true, "unique": false}]},
        {"name": "loose", "autoIncrement": false, "indexes": [], "records": [
            {"key": -1.5, "valueEncoded": odd},
            {"keyEncoded": {"d": "2024-01-02T03:04:05.678Z"}, "value": true},
            {"key": ["a\0\u{1}é", [2]], "value": "text"},
        ]},
    ]);
    let database = json!({"name": "login", "version": 3, "stores": stores});
    let mut origins = json!([{"origin": page.site.url(""), "localStorage": [], "indexedDB": [database]}]);
    page.call("state_import", json!({"state": {"origins": origins}}));
    assert_eq!(page.call("state_export", json!({}))["origins"], origins);

    page.call("navigate", json!({ "url": page.site.url("/"), "exec_scripts": true }));
    let code = "new Promise(resolve => indexedDB.open('login').onsuccess = ({ target }) => {
        const users = target.result.transaction('users', 'readwrite').objectStore('users');
        const found = users.index('tags').getKey('a');
        users.add({});
        users.transaction.oncomplete = () => resolve(found.result);
    })";
    assert_eq!(page.call("eval", json!({ "code": code })), 1);
    origins[0]["indexedDB"][0]["stores"][0]["records"]
        .as_array_mut()
        .unwrap()
        .push(json!({"value": {"id": 2}}));
    assert_eq!(page.call("state_export", json!({}))["origins"], origins);
}

//! Pages run in child processes, which are confined, and replaced when they crash or are stuck.

use std::fs;
use std::process::{Command, Stdio};

use confine::Protection;
use serde_json::{Value, json};
use session::{Config, ErrorKind, Session};
use testkit::{Reply, Server};

use crate::support::{Peer, Running, blocks, site, succeeds, unbrowser, wait_until};

/// A built-in that takes minutes, and never looks for an interruption.
const STUCK: &str = "'a'.repeat(1e7).indexOf('a'.repeat(1e6) + 'b')";

fn children(parent: &Running) -> Vec<u32> {
    let threads = fs::read_dir(format!("/proc/{}/task", parent.0.id())).unwrap().flatten();
    let lists = threads.filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok());
    lists.collect::<String>().split_whitespace().map(|id| id.parse().unwrap()).collect()
}

fn is_running(id: u32) -> bool {
    fs::read_to_string(format!("/proc/{id}/status")).is_ok_and(|status| !status.contains("zombie"))
}

fn kill(id: u32) {
    succeeds(Command::new("sh").args(["-c", &format!("kill -KILL {id}")]));
}

fn request(name: &str, arguments: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": name, "arguments": arguments}})
}

fn call(mcp: &mut Peer, name: &str, arguments: Value) -> String {
    mcp.send(request(name, arguments));
    blocks(&mcp.receive()).join("\n")
}

fn eval(mcp: &mut Peer, code: &str) -> String {
    call(mcp, "eval", json!({ "code": code }))
}

#[test]
fn a_stuck_script_ends_its_process_and_the_session_keeps_cookies_and_storage() {
    let (site, mut mcp) = (site(), Peer::start(&mut unbrowser(&["--mcp", "--timeout-ms=4000"])));
    call(&mut mcp, "navigate", json!({"url": site.url("/login?ann"), "exec_scripts": true}));
    eval(&mut mcp, r"localStorage.kept = '\ud800'; localStorage.gone = 1; document.cookie = 'gone=1'");
    eval(&mut mcp, "delete localStorage.gone; document.cookie = 'gone=; max-age=0'");
    let first_ref = |mcp: &mut Peer| {
        let found: Value = serde_json::from_str(&call(mcp, "query", json!({"selector": "h1"}))).unwrap();
        found[0]["ref"].as_str().unwrap().to_owned()
    };
    let old_ref = first_ref(&mut mcp);
    let [stuck] = children(&mcp.process)[..] else { panic!("not one child") };

    let error = eval(&mut mcp, &format!("localStorage.last = 2; {STUCK}"));
    assert!(error.contains("--timeout-ms") && error.contains("cookies and storage are kept"), "{error}");
    assert!(!is_running(stuck));

    call(&mut mcp, "navigate", json!({"url": site.url("/"), "exec_scripts": true}));
    let kept = "[document.cookie, localStorage.kept.charCodeAt(0), localStorage.last, localStorage.length]";
    assert_eq!(eval(&mut mcp, kept), r#"["user=ann",55296,"2",2]"#);
    assert_ne!(first_ref(&mut mcp), old_ref);
}

#[test]
fn a_crash_costs_its_call_but_not_the_login_that_led_to_it() {
    let site = Server::start(|request| match request.path() {
        "/login" => Reply::redirect(303, "/never").header("Set-Cookie", "user=ann"),
        _ => Reply::never(),
    });
    let folder = tempfile::tempdir().unwrap();
    let mut mcp = Peer::start(unbrowser(&["--mcp", "--state=cookies.txt"]).current_dir(folder.path()));
    mcp.send(request("navigate", json!({"url": site.url("/login")})));
    wait_until(|| site.targets().len() == 2);
    children(&mcp.process).into_iter().for_each(kill);
    let error = blocks(&mcp.receive()).concat();
    assert!(error.contains("SIGKILL") && error.ends_with("[crashed]"), "{error}");
    assert!(fs::read_to_string(folder.path().join("cookies.txt")).unwrap().contains("user\tann"));
    assert!(call(&mut mcp, "cookies_get", json!({})).contains("ann"));
}

#[test]
fn a_page_process_ends_with_its_parent() {
    let mut mcp = Peer::start(&mut unbrowser(&["--mcp", "--timeout-ms=600000"]));
    eval(&mut mcp, "1");
    let [child] = children(&mcp.process)[..] else { panic!("not one child") };
    mcp.send(request("eval", json!({ "code": STUCK })));
    drop(mcp);
    wait_until(|| !is_running(child));
}

#[test]
fn a_crash_in_a_batch_is_one_failed_row() {
    let (site, folder) = (site(), tempfile::tempdir().unwrap());
    let list = ["/login?ann", "/never", "/"].map(|path| site.url(path)).join("\n");
    fs::write(folder.path().join("urls.txt"), list).unwrap();
    let mut command =
        unbrowser(&["batch", "urls.txt", "-o", "rows.jsonl", "--concurrency=1", "--ignore-robots"]);
    let mut batch = Running(command.current_dir(folder.path()).stderr(Stdio::null()).spawn().unwrap());
    wait_until(|| site.targets().contains(&"/never".into()));
    children(&batch).into_iter().for_each(kill);
    assert!(batch.0.wait().unwrap().success());

    let rows = fs::read_to_string(folder.path().join("rows.jsonl")).unwrap();
    let rows: Vec<Value> = rows.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(rows[1]["error"]["kind"], "crashed");
    assert!(rows[2]["content"].as_str().unwrap().contains("user=ann"));
}

/// The file policy allows any path here, so it is the kernel that refuses.
#[test]
fn from_inside_only_the_files_folder_is_within_reach() {
    let home = tempfile::tempdir().unwrap();
    let (files, private) = (home.path().join("files"), home.path().join("private.json"));
    fs::create_dir(&files).unwrap();
    fs::write(&private, "[]").unwrap();
    for unconfined in [false, true] {
        let mut config = Config::default();
        config.page_program = Some(env!("CARGO_BIN_EXE_unbrowser").into());
        (config.files, config.unconfined) = (Some(files.clone()), unconfined);
        let mut session = Session::new(config).unwrap();
        let mut refusal = |tool, path| session.call(tool, json!({ "path": path })).err().map(|it| it.kind());
        let expected = (!unconfined && Protection::available().unwrap().files).then_some(ErrorKind::Io);
        assert_eq!(refusal("state_import", private.clone()), expected);
        assert_eq!(refusal("state_export", home.path().join("new.json")), expected);
        assert_eq!(refusal("state_export", files.join("new.json")), None);
        assert_eq!(refusal("state_import", files.join("new.json")), None);
    }
}

#[test]
fn every_thread_is_filtered_and_no_key_is_inherited() {
    let (site, mut mcp) = (site(), Peer::start(unbrowser(&["--mcp"]).env("SOME_API_KEY", "sesame")));
    call(&mut mcp, "navigate", json!({"url": site.url("/"), "exec_scripts": true}));
    let [child] = children(&mcp.process)[..] else { panic!("not one child") };
    assert!(!fs::read_to_string(format!("/proc/{child}/environ")).unwrap().contains("sesame"));

    let protection = Protection::available().unwrap();
    let filters = |folder: std::path::PathBuf| {
        let status = fs::read_to_string(folder.join("status")).unwrap();
        status.lines().find_map(|line| line.strip_prefix("Seccomp_filters:")?.trim().parse::<u32>().ok())
    };
    let expected = filters("/proc/self".into()).map(|own| own + u32::from(protection.system_calls));
    for thread in fs::read_dir(format!("/proc/{child}/task")).unwrap() {
        assert_eq!(filters(thread.unwrap().path()), expected);
    }
    assert!(succeeds(&mut unbrowser(&["help"])).0.contains(&protection.to_string()));
}

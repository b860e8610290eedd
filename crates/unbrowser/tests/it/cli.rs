//! The one-shot commands, help, and mistakes.

use testkit::{Reply, Server};

use crate::support::{fails_with, json_of, site, succeeds, unbrowser};

#[test]
fn settings_come_before_the_command_after_it_or_from_variables() {
    let site = site();
    let url = site.url("/");
    let agent_of = |command: &mut std::process::Command| {
        assert_eq!(json_of(command)["blockmap"]["title"], "Home");
        site.last("/").header("user-agent").unwrap().to_owned()
    };
    assert_eq!(agent_of(&mut unbrowser(&["--user-agent", "a", "--profile", "x", "navigate", &url])), "a");
    assert_eq!(
        agent_of(unbrowser(&["navigate", &url, "--user-agent=b"]).env("UNBROWSER_USER_AGENT", "c")),
        "b"
    );
    assert_eq!(agent_of(unbrowser(&["navigate", &url]).env("UNBROWSER_USER_AGENT", "c")), "c");
    assert!(agent_of(unbrowser(&["navigate", &url]).env("UNBROWSER_TIMEOUT_MS", "")).contains("unbrowser/"));
    let (_, events) = succeeds(unbrowser(&["navigate", &url]).env("UNBROWSER_EVENTS", "1"));
    assert!(events.starts_with(r#"{"event":"navigate""#));
}

#[test]
fn read_prints_safe_text_and_warns_about_the_page() {
    let site = Server::routes([("/", Reply::html("<h1>Gone \u{1b}[2J away</h1>").with_status(404))]);
    let (markdown, warning) = succeeds(&mut unbrowser(&["read", &site.url("/"), "-H", "X-Team: blue"]));
    assert!(markdown.contains("# Gone") && !markdown.contains('\u{1b}'), "{markdown:?}");
    assert!(warning.starts_with("Warning (not_found)"), "{warning}");
    assert_eq!(site.last("/").header("x-team"), Some("blue"));
}

#[test]
fn a_file_or_standard_input_stands_for_a_url() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved page.html");
    std::fs::write(&path, b"<meta charset=latin1><h1>Caf\xe9</h1><p>See <a href=menu>the menu</a>.").unwrap();
    let (markdown, _) = succeeds(unbrowser(&["read", "saved page.html", "--no-links"]).current_dir(&folder));
    assert_eq!(markdown, "# Café\n\nSee the menu.\n");

    let mut piped = unbrowser(&["document", "-", "--base-url", "http://site.test/a/"]);
    let record = json_of(piped.stdin(std::fs::File::open(&path).unwrap()));
    assert_eq!(record["links"][0]["url"], "http://site.test/a/menu");

    fails_with(unbrowser(&["read", "-"]).stdin(std::process::Stdio::null()), "standard input is empty");
    fails_with(&mut unbrowser(&["read", "example.com"]), "must start with http");
    fails_with(&mut unbrowser(&["read", path.to_str().unwrap(), "--max-body-bytes", "9"]), "larger than 9");
}

#[test]
fn a_state_file_carries_a_login_between_commands() {
    let (site, folder) = (site(), tempfile::tempdir().unwrap());
    let run = |command, path| {
        succeeds(unbrowser(&[command, &site.url(path), "--state", "s.json"]).current_dir(&folder))
    };
    run("navigate", "/login?ann");
    assert!(run("snapshot", "/").0.contains("user=ann"));
}

#[test]
fn mistakes_name_the_way_out() {
    fails_with(&mut unbrowser(&["navigat", "x"]), "did you mean navigate?");
    fails_with(&mut unbrowser(&["navigate", "x", "--exec-script"]), "did you mean --exec-scripts?");
    fails_with(&mut unbrowser(&["click", "e:1"]), "unbrowser exec ID click");
    fails_with(&mut unbrowser(&["help", "fil"]), "`fill`");
    fails_with(&mut unbrowser(&["--mcp", "--mcp-profile", "tiny"]), "minimal");
    fails_with(unbrowser(&[]).env("UNBROWSER_TIMEOUT_MS", "soon"), "timeout-ms");
    fails_with(&mut unbrowser(&["serve", "--allow-origin", "localhost:3000"]), "--allow-origin");
    assert!(succeeds(&mut unbrowser(&["--max-tokens", "9", "help"])).1.contains("--max-tokens does nothing"));
}

#[test]
fn help_covers_tools_groups_and_commands() {
    let help = |args| succeeds(&mut unbrowser(args)).0;
    let catalogue = help(&["help"]);
    assert!(session::tools().iter().all(|tool| catalogue.contains(tool.summary)));
    assert!(help(&["help", "query"]).contains("selector            string, required"));
    assert!(help(&["help", "extraction"]).contains("extract_table"));
    assert!(help(&["help", "batch"]).contains("--per-host"));
    assert!(help(&["completions", "bash"]).contains("--auto-scripts"));
}

//! State files as people export them.

use serde_json::json;
use unbrowser_net::Cookie;
use unbrowser_net::state::{cookie_from_json, parse, parse_bytes};

use crate::url;

const LINE: &str = "#HttpOnly_.example.com\tTRUE\t/\tTRUE\t4102444800\tsid\tabc";

#[test]
fn every_format_gives_the_same_cookie() {
    let expected = Cookie {
        name: "sid".into(),
        value: "abc".into(),
        domain: "example.com".into(),
        path: "/".into(),
        expires: Some(4_102_444_800),
        secure: true,
        http_only: true,
        ..Cookie::default()
    };
    let common = r#""name": "sid", "value": "abc", "path": "/", "secure": true"#;
    for text in [
        format!("# Netscape HTTP Cookie File\n\n{LINE}\n"),
        format!("\u{feff}{LINE}\r\n\t\t\t\r\n"),
        format!("# old Mac line ends\r{LINE}\t\r"),
        LINE.replace('\t', "   ").replace("TRUE", "true").replace("example", "Example"),
        LINE.replace("4102444800", "4102444800.25"),
        LINE.replace("4102444800", "4102444800123"),
        format!(
            r#"{{"cookies": [{{{common}, "domain": ".example.com", "httpOnly": true, "expires": 4102444800.5}}]}}"#
        ),
        format!(
            "\u{feff}[{{{common}, {}}}]",
            r#""domain": "example.com", "hostOnly": false, "httpOnly": true, "sameSite": null, "expirationDate": 4102444800123"#
        ),
        format!(
            r#"[{{{common}, "Domain": ".example.com", "http_only": "TRUE", "expiry": "2100-01-01T00:00:00Z"}}]"#
        ),
    ] {
        assert_eq!(parse(&text).map(|parsed| parsed.state.cookies), Ok(vec![expected.clone()]), "{text}");
    }
}

#[test]
fn session_cookies_and_empty_values() {
    let state = parse("localhost\tFALSE\t/\tFALSE\t0\ta\n127.0.0.1\tTRUE\t/\tFALSE\t\tb\t\n").unwrap().state;
    assert_eq!(state.cookies.len(), 2);
    assert!(
        state
            .cookies
            .iter()
            .all(|cookie| cookie.expires.is_none() && cookie.value.is_empty() && cookie.host_only)
    );
}

#[test]
fn storage_state_comes_back_as_it_went_in() {
    let state = json!({
        "cookies": [{"name": "a", "value": "1", "domain": "a.test", "path": "/", "expires": -1,
                     "httpOnly": false, "secure": true, "sameSite": "None"}],
        "origins": [{"origin": "https://a.test", "localStorage": [{"name": "k", "value": "v"}]}],
    });
    assert_eq!(json!(parse(&state.to_string()).unwrap().state), state);
}

#[test]
fn a_bad_file_names_its_line_and_shows_no_value() {
    for (text, line, words) in [
        ("# Cookies\r\n\r\nsid=secret".to_owned(), 3, "7 tab-separated fields"),
        (format!("\n{}", LINE.replace("4102444800", "secret")), 2, "expiry"),
        (LINE.replace("example.com", "co.uk"), 1, "public suffix"),
        ("[\n{\"name\": \"a\", \"value\": \"secret\"}]".to_owned(), 2, "needs a domain"),
        ("[\n\n{\"value\": \"secret\"".to_owned(), 3, "malformed"),
        ("{\n\"cookies\": \"secret\"}".to_owned(), 2, "lists"),
        ("{\"sid\": \"secret\"}".to_owned(), 1, "list of cookies"),
        ("{\"origins\": [\n{\"origin\": \"a.test\"}]}".to_owned(), 2, "https://example.com"),
    ] {
        let error = parse(&text).unwrap_err();
        assert!(
            error.line == line && error.problem.contains(words) && !error.problem.contains("secret"),
            "{error}"
        );
    }
}

#[test]
fn a_url_supplies_what_an_item_leaves_out() {
    let scope =
        |item| cookie_from_json(&item, Some(&url("https://www.a.test/x"))).map(|c| (c.domain, c.host_only));
    assert_eq!(scope(json!("a=1")), Ok(("www.a.test".into(), true)));
    assert_eq!(scope(json!({"name": "a", "value": 1, "url": "https://b.test"})), Ok(("b.test".into(), true)));
    assert_eq!(scope(json!({"name": "a", "value": "1", "domain": "a.test"})), Ok(("a.test".into(), false)));
}

/// The file after `sid` has changed, `gone` has been deleted, and `new` has been set.
fn saved_again(file: &[u8]) -> Vec<u8> {
    let mut parsed = parse_bytes(file).unwrap();
    let cookies = &mut parsed.state.cookies;
    cookies.retain(|cookie| cookie.name != "gone");
    cookies[0].value = "xyz".into();
    cookies.push(Cookie { name: "new".into(), expires: None, ..cookies[0].clone() });
    parsed.layout.write(&parsed.state)
}

#[test]
fn a_cookies_txt_is_written_back_with_its_comments_its_bytes_and_its_bad_lines() {
    let kept = b"a.test\tFALSE\t/\tFALSE\t0\tname\tM\xfcller\r\nno cookie\r\n";
    let file =
        [b"# Mine\r\n", LINE.as_bytes(), b"\r\na.test\tFALSE\t/\tFALSE\t0\tgone\t1\r\n", kept].concat();
    assert_eq!(parse_bytes(&file).unwrap().skipped.iter().map(|error| error.line).collect::<Vec<_>>(), [5]);
    let new = b"#HttpOnly_.example.com\tTRUE\t/\tTRUE\t0\tnew\txyz\r\n";
    assert_eq!(
        saved_again(&file),
        [b"# Mine\r\n", LINE.replace("abc", "xyz").as_bytes(), b"\r\n", kept, new].concat()
    );
}

#[test]
fn json_is_written_back_in_its_own_spelling_with_what_we_do_not_know() {
    let saved = |file: &serde_json::Value| {
        serde_json::from_slice::<serde_json::Value>(&saved_again(file.to_string().as_bytes())).unwrap()
    };
    let mut sid = json!({"name": "sid", "value": "abc", "domain": "a.test", "path": "/", "hostOnly": true,
        "httpOnly": false, "secure": false, "sameSite": "lax", "session": false, "expirationDate": 4102444800u64, "storeId": "0"});
    let list = saved(&json!([sid, {"name": "bad"}]));
    sid["value"] = "xyz".into();
    assert_eq!((&list[0], &list[1]), (&sid, &json!({"name": "bad"})));
    assert_eq!((&list[2]["session"], list[2].get("expires")), (&json!(true), None));

    let origins = json!([{"origin": "https://a.test", "localStorage": [], "opfs": [{"path": "a"}]}]);
    let state = saved(&json!({"cookies": [sid], "origins": origins, "note": 1}));
    assert_eq!((&state["origins"], &state["note"]), (&origins, &json!(1)));
}

#[test]
fn a_file_whose_good_cookies_are_gone_still_opens() {
    let list = json!([{"name": "a", "value": "1", "domain": "a.test"}, {"name": "bad"}]);
    for file in [format!("{LINE}\nno cookie"), list.to_string()] {
        let emptied = parse(&file).unwrap().layout.write(&Default::default());
        assert_eq!(parse_bytes(&emptied).unwrap().state.cookies, []);
    }
}

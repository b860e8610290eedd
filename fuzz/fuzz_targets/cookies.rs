//! Text as `Set-Cookie` headers and as a state file.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (jar, url) = (net::Jar::new(50), url::Url::parse("https://a.site.test/x/y").unwrap());
    for line in text.lines() {
        let _ = jar.store(&url, line);
    }
    if let Ok(state) = net::state::parse(text) {
        let _ = jar.insert_all(state.state.cookies);
    }
    assert!(!jar.document_cookie(&url, &url).contains(['\r', '\n', '\0']));
});

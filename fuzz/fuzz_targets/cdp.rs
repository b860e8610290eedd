//! Lines as a CDP client's messages to one page. A line that starts with a method's name is wrapped into a command.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    // A remote client names no files, and this one reaches no host.
    let mut profile = session::Config::default().profile().unwrap();
    let policy = net::Policy { allow_hosts: vec!["nowhere.invalid".into()], ..Default::default() };
    let resolver = net::Resolver::new(|_| Ok(Vec::new()));
    let config = net::Config { policy, resolver, proxy: Some(String::new()), ..Default::default() };
    profile.client = net::Client::new(config).unwrap();
    let browser = cdp::Browser::new(cdp::Settings {
        profile,
        max_message_bytes: usize::MAX,
        max_connections: 1,
        max_pages: 4,
        is_local: false,
        file_name: session::download_name,
    });
    let command = |line: &str| match line.split_once(' ').filter(|_| line.starts_with(char::is_uppercase)) {
        Some((method, params)) => format!(r#"{{"id": 1, "method": "{method}", "params": {params}}}"#),
        None => line.to_owned(),
    };
    let messages: Vec<_> = text.lines().map(command).collect();
    for message in browser.unwrap().replay(messages.iter().map(String::as_bytes)) {
        assert!(message.starts_with('{') && message.ends_with('}'));
    }
});

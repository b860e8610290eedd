//! A URL's parts, by the names of their attributes.

use ::url::{Url, quirks};

/// The attributes that `URL`, links and `Location` have in common, besides `href` and `origin`.
pub const COMPONENTS: &[&str] =
    &["protocol", "username", "password", "host", "hostname", "port", "pathname", "search", "hash"];

pub fn parse(text: &str, base: Option<&Url>) -> Option<Url> {
    Url::options().base_url(base).parse(text).ok()
}

/// <https://url.spec.whatwg.org/#concept-url-origin>
pub fn origin_of(url: &Url) -> String {
    let inherits = || url.path().starts_with("http");
    if url.scheme() == "blob" && !inherits() { "null".to_owned() } else { quirks::origin(url) }
}

/// One of [`COMPONENTS`]; any other name gives the whole URL.
pub fn component<'a>(url: &'a Url, name: &str) -> &'a str {
    match name {
        "protocol" => quirks::protocol(url),
        "username" => quirks::username(url),
        "password" => quirks::password(url),
        "host" => quirks::host(url),
        "hostname" => quirks::hostname(url),
        "port" => quirks::port(url),
        "pathname" => quirks::pathname(url),
        "search" => quirks::search(url),
        "hash" => quirks::hash(url),
        _ => url.as_str(),
    }
}

/// As in a browser, a value that does not fit leaves the URL as it is.
pub fn set_component(url: &mut Url, name: &str, value: &str) {
    match name {
        "protocol" => quirks::set_protocol(url, value).unwrap_or_default(),
        "username" => quirks::set_username(url, value).unwrap_or_default(),
        "password" => quirks::set_password(url, value).unwrap_or_default(),
        "host" => quirks::set_host(url, value).unwrap_or_default(),
        "hostname" => quirks::set_hostname(url, value).unwrap_or_default(),
        "port" => quirks::set_port(url, value).unwrap_or_default(),
        "pathname" => quirks::set_pathname(url, value),
        "search" => quirks::set_search(url, value),
        "hash" => quirks::set_hash(url, value),
        _ => {}
    }
}

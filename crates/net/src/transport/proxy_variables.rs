//! The proxy variables, read as curl reads them.

use std::env;

use percent_encoding::{NON_ALPHANUMERIC, percent_decode_str, percent_encode};

/// The variable's name as it is set, and its value. Lower case goes first, and an empty one is unset.
pub(super) fn read(name: &str) -> Option<(String, String)> {
    // Under CGI, a client's `Proxy` header arrives as HTTP_PROXY.
    let is_forgeable = name == "http_proxy" && env::var_os("REQUEST_METHOD").is_some();
    let names = [Some(name.to_owned()), (!is_forgeable).then(|| name.to_uppercase())];
    names.into_iter().flatten().find_map(|name| {
        let value = env::var(&name).ok()?.trim().to_owned();
        (!value.is_empty()).then_some((name, value))
    })
}

/// A proxy as people write it, as a strict URL: with `DOMAIN\user`, a raw `@` in its password, or `socks://`.
pub(super) fn tidy(proxy: &str) -> String {
    let (scheme, rest) = proxy.split_once("://").unwrap_or(("http", proxy));
    let scheme =
        if scheme.eq_ignore_ascii_case("socks") { "socks4".into() } else { scheme.to_ascii_lowercase() };
    let Some((login, address)) = rest.rsplit_once('@') else { return format!("{scheme}://{rest}") };
    let escape =
        |part| percent_encode(&percent_decode_str(part).collect::<Vec<_>>(), NON_ALPHANUMERIC).to_string();
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    format!("{scheme}://{}:{}@{address}", escape(user), escape(password))
}

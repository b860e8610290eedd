//! Reads content security policies, for the few directives that are enforced.

use net::Response;
use url::Origin;

pub(crate) const UPGRADE_INSECURE_REQUESTS: &str = "upgrade-insecure-requests";

/// The value of a directive in each of the response's content security policies that has it.
pub(crate) fn directives<'a>(response: &'a Response, name: &'a str) -> impl Iterator<Item = &'a str> {
    response.header_list("content-security-policy").filter_map(move |policy| directive(policy, name))
}

pub(crate) fn directive<'a>(policy: &'a str, name: &str) -> Option<&'a str> {
    let split = |text: &'a str| text.split_once(|c: char| c.is_ascii_whitespace()).unwrap_or((text, ""));
    let mut directives = policy.split(';').map(str::trim).map(split);
    directives.find(|directive| directive.0.eq_ignore_ascii_case(name)).map(|directive| directive.1)
}

/// <https://w3c.github.io/webappsec-csp/#match-url-to-source-expression>
pub(crate) fn matches_source(source: &str, origin: &Origin, own: &Origin) -> bool {
    let (Origin::Tuple(scheme, host, port), Origin::Tuple(own_scheme, ..)) = (origin, own) else {
        return false;
    };
    let scheme_fits = |wanted: &str| scheme == wanted || (wanted == "http" && scheme == "https");
    let source = source.to_ascii_lowercase();
    match source.as_str() {
        "*" => return true,
        "'self'" => return origin == own,
        _ if let Some(wanted) = source.strip_suffix(':') => return scheme_fits(wanted),
        _ => {}
    }
    let (wanted_scheme, rest) = source.split_once("://").unwrap_or((own_scheme, &source));
    let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
    let default_port = if scheme == "https" { "443" } else { "80" };
    let (wanted_host, wanted_port) = authority.rsplit_once(':').unwrap_or((authority, default_port));
    let host = host.to_string();
    scheme_fits(wanted_scheme)
        && wanted_host.strip_prefix('*').map_or(host == wanted_host, |suffix| host.ends_with(suffix))
        && (wanted_port == "*" || wanted_port == port.to_string())
        && path.is_empty()
}

#[cfg(test)]
mod tests {
    use url::Url;

    use super::*;

    #[test]
    fn a_source_expression_names_schemes_hosts_and_ports() {
        let origin = |url| Url::parse(url).unwrap().origin();
        let (ancestor, own) = (origin("https://app.a.test"), origin("https://b.test"));
        for (source, expected) in [
            ("*", true),
            ("https:", true),
            ("*.a.test", true),
            ("HTTP://app.a.test/", true),
            ("app.a.test:*", true),
            ("a.test", false),
            ("app.a.test:8443", false),
            ("'self'", false),
            ("'none'", false),
        ] {
            assert_eq!(matches_source(source, &ancestor, &own), expected, "{source}");
        }
    }
}

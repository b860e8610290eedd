//! Subresource integrity. <https://w3c.github.io/webappsec-subresource-integrity/>

use aws_lc_rs::digest::{self, SHA256, SHA384, SHA512};
use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use net::Tainting;

/// Whether a body may be used where `metadata`, an `integrity` attribute, is asked of it.
pub fn holds(metadata: &str, body: &[u8], tainting: Tainting) -> bool {
    let digests = |prefix: &'static str| {
        let values = metadata.split_ascii_whitespace().filter_map(move |item| item.strip_prefix(prefix));
        values.map(|value| value.split(['?', '=']).next().unwrap_or("").replace('-', "+").replace('_', "/"))
    };
    let mut strongest_first = [("sha512-", &SHA512), ("sha384-", &SHA384), ("sha256-", &SHA256)].into_iter();
    strongest_first.find(|(prefix, _)| digests(prefix).next().is_some()).is_none_or(|(prefix, algorithm)| {
        let actual = STANDARD_NO_PAD.encode(digest::digest(algorithm, body));
        // Else a page could test guesses at what another origin serves.
        tainting != Tainting::Opaque && digests(prefix).any(|wanted| wanted == actual)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_strongest_known_algorithm_decides() {
        let right = "sha256-ungWv48Bz+pBQUDeXa4iI7ADYaOWF3qctBD/YfIAFa0=";
        for (metadata, expected) in [
            (right.to_owned(), true),
            (format!("sha256-AAAA {right}?option"), true),
            (format!("{right} sha384-AAAA"), false),
            ("md5-AAAA".to_owned(), true),
            (String::new(), true),
        ] {
            assert_eq!(holds(&metadata, b"abc", Tainting::Basic), expected, "{metadata}");
        }
        assert!(!holds(right, b"abc", Tainting::Opaque));
    }
}

//! Digest authentication. <https://www.rfc-editor.org/rfc/rfc7616>

use http::header::WWW_AUTHENTICATE;
use http::{HeaderMap, Method};
use http_auth::{ChallengeParser, ChallengeRef};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use sha2::Digest;

pub(super) struct Challenge {
    realm: String,
    nonce: String,
    opaque: Option<String>,
    /// As the server spelt it.
    algorithm: String,
    hash: fn(&[u8]) -> String,
    /// The secret is hashed again with both nonces.
    per_session: bool,
    /// False for a server of RFC 2069, which knows neither counts nor client nonces.
    counts: bool,
    uses: u32,
}

impl Challenge {
    /// The first that can be answered, since a server lists them in its order of preference.
    pub fn find(headers: &HeaderMap) -> Option<Challenge> {
        let values = headers.get_all(WWW_AUTHENTICATE).into_iter().filter_map(|value| value.to_str().ok());
        values.flat_map(|value| ChallengeParser::new(value).map_while(Result::ok)).find_map(Challenge::new)
    }

    fn new(written: ChallengeRef) -> Option<Challenge> {
        let param = |wanted: &str| {
            let found = written.params.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
            found.map(|(_, value)| value.to_unescaped())
        };
        let (algorithm, qop) = (param("algorithm").unwrap_or_else(|| "MD5".into()), param("qop"));
        let name = algorithm.to_ascii_lowercase();
        let hash = match name.trim_end_matches("-sess") {
            "md5" => hex::<md5::Md5>,
            "sha-256" => hex::<sha2::Sha256>,
            "sha-512-256" => hex::<sha2::Sha512_256>,
            _ => return None,
        };
        let offers_auth = qop.as_ref().is_none_or(|qop| qop.split(',').any(|kind| kind.trim() == "auth"));
        (written.scheme.eq_ignore_ascii_case("digest") && offers_auth).then_some(Challenge {
            realm: param("realm")?,
            nonce: param("nonce")?,
            opaque: param("opaque"),
            algorithm,
            hash,
            per_session: name.ends_with("-sess"),
            counts: qop.is_some(),
            uses: 0,
        })
    }

    /// The `Authorization` value for one request.
    pub fn answer(&mut self, user: &[u8], password: &[u8], method: &Method, target: &str) -> String {
        self.uses = self.uses.wrapping_add(1);
        let Challenge { realm, nonce, algorithm, hash, .. } = &*self;
        let hash_text = |text: String| hash(text.as_bytes());
        let count = format!("{:08x}", self.uses);
        let own_nonce = format!("{:016x}", getrandom::u64().unwrap_or_default());
        let mut secret = hash(&[user, realm.as_bytes(), password].join(&b':'));
        if self.per_session {
            secret = hash_text(format!("{secret}:{nonce}:{own_nonce}"));
        }
        let counted = if self.counts { format!("{count}:{own_nonce}:auth:") } else { String::new() };
        let request = hash_text(format!("{method}:{target}"));
        let response = hash_text(format!("{secret}:{nonce}:{counted}{request}"));

        let quoted =
            |name, text: &str| format!("{name}=\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""));
        let mut fields = vec![
            match str::from_utf8(user).ok().filter(|name| !name.contains(char::is_control)) {
                Some(name) => quoted("username", name),
                None => format!("username*=UTF-8''{}", percent_encode(user, NON_ALPHANUMERIC)),
            },
            quoted("realm", realm),
            quoted("nonce", nonce),
            quoted("uri", target),
            quoted("response", &response),
            format!("algorithm={algorithm}"),
        ];
        fields.extend(self.opaque.as_deref().map(|opaque| quoted("opaque", opaque)));
        if self.counts {
            fields.extend(["qop=auth".into(), format!("nc={count}"), quoted("cnonce", &own_nonce)]);
        }
        format!("Digest {}", fields.join(", "))
    }
}

fn hex<D: Digest>(bytes: &[u8]) -> String {
    D::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}

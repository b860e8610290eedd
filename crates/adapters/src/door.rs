//! Who may use a server. `Host` stops a page from reaching a tokenless one by DNS rebinding; `Origin` stops it directly.

use std::net::SocketAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::http::header::{AUTHORIZATION, HOST, ORIGIN, WWW_AUTHENTICATE};
use axum::http::uri::Authority;
use axum::http::{HeaderMap, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use url::Url;

use crate::Outcome;

const LOOPBACK_HOSTS: [&str; 3] = ["localhost", "127.0.0.1", "::1"];

#[derive(clap::Args)]
#[group(id = "door")]
pub struct Options {
    /// Require this bearer token; prefer the variable, which other users cannot see
    #[arg(long)]
    token: Option<String>,
    /// The names that clients reach this server by [default: loopback names on loopback, otherwise any]
    #[arg(long, value_delimiter = ',', value_name = "HOST")]
    public_host: Vec<String>,
    /// Accept requests from browser pages of this origin [default: none]
    #[arg(long, value_delimiter = ',', value_name = "ORIGIN")]
    allow_origin: Vec<Url>,
}

#[derive(Clone)]
pub struct Door {
    token: Option<String>,
    /// `None` for any.
    pub hosts: Option<Vec<String>>,
    /// Each with its port.
    pub origins: Vec<String>,
    /// Whether only this machine's users can reach it.
    pub is_local: bool,
}

impl Door {
    pub fn new(options: &Options, listen: SocketAddr) -> Outcome<Self> {
        let (token, is_loopback) = (options.token.as_deref().map(str::trim), listen.ip().is_loopback());
        match token {
            Some("") => return Err("--token is empty".into()),
            None if !is_loopback => {
                return Err(format!("listening on {listen} needs a token: set UNBROWSER_TOKEN").into());
            }
            _ => {}
        }
        let own_names = LOOPBACK_HOSTS.map(String::from).into_iter().chain([listen.ip().to_string()]);
        let hosts = own_names.chain(options.public_host.iter().cloned()).collect();
        let origin = |url: &Url| {
            with_port(url).ok_or_else(|| format!("--allow-origin {url} is not like https://example.com"))
        };
        Ok(Self {
            token: token.map(str::to_owned),
            hosts: (is_loopback || !options.public_host.is_empty()).then_some(hosts),
            origins: options.allow_origin.iter().map(origin).collect::<Result<_, _>>()?,
            is_local: is_loopback && options.public_host.is_empty(),
        })
    }

    /// The answer to a request that lacks the token.
    pub fn challenge(&self, headers: &HeaderMap) -> Option<Response> {
        let token = self.token.as_ref()?;
        let offered = headers.get(AUTHORIZATION).and_then(|value| value.to_str().ok()?.split_once(' '));
        let is_right = |(scheme, offered): (&str, &str)| {
            scheme.eq_ignore_ascii_case("bearer") && same_secret(offered.trim(), token)
        };
        let way_out = "Unauthorized: send the server's token as `Authorization: Bearer TOKEN`";
        (!offered.is_some_and(is_right))
            .then(|| (StatusCode::UNAUTHORIZED, [(WWW_AUTHENTICATE, "Bearer")], way_out).into_response())
    }

    fn knows_host(&self, headers: &HeaderMap) -> bool {
        let Some(hosts) = &self.hosts else { return true };
        let Some(asked) = headers.get(HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok()) else {
            return false;
        };
        let spellings = [asked.as_str(), asked.host(), asked.host().trim_matches(['[', ']'])];
        hosts.iter().any(|host| spellings.iter().any(|asked| host.eq_ignore_ascii_case(asked)))
    }

    fn knows_origin(&self, headers: &HeaderMap) -> bool {
        let mut origins =
            headers.get_all(ORIGIN).iter().map(|origin| with_port(&origin.to_str().ok()?.parse().ok()?));
        origins.all(|origin| origin.is_some_and(|origin| self.origins.contains(&origin)))
    }
}

/// All three checks, for a server whose transport makes none of its own.
pub async fn admit(State(door): State<Arc<Door>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    match door.challenge(headers) {
        Some(challenge) => challenge,
        None if !door.knows_host(headers) => {
            (StatusCode::FORBIDDEN, "Forbidden: name this Host with --public-host").into_response()
        }
        None if !door.knows_origin(headers) => {
            (StatusCode::FORBIDDEN, "Forbidden: name this Origin with --allow-origin").into_response()
        }
        None => next.run(request).await,
    }
}

fn with_port(origin: &Url) -> Option<String> {
    Some(format!("{}://{}:{}", origin.scheme(), origin.host_str()?, origin.port_or_known_default()?))
}

/// Takes as long wherever the two differ.
fn same_secret(a: &str, b: &str) -> bool {
    let difference =
        a.bytes().zip(b.bytes()).fold(0, |difference, (a, b)| std::hint::black_box(difference | (a ^ b)));
    a.len() == b.len() && difference == 0
}

//! HTTP authentication. A login given in a URL is taken out of it, and kept for its origin.

mod digest;

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::{HeaderMap, Method};
use percent_encoding::percent_decode_str;
use url::{Origin, Position, Url};

use self::digest::Challenge;

/// Pages can name any number of origins.
const MAX_LOGINS: usize = 256;

/// Sent as Basic, as curl does, until the server asks for Digest.
pub(crate) struct Login {
    user: Vec<u8>,
    password: Vec<u8>,
    challenge: Mutex<Option<Challenge>>,
}

impl Login {
    /// Removes the user name and password from a URL.
    pub fn take_from(url: &mut Url) -> Option<Login> {
        let decode = |text| percent_decode_str(text).collect::<Vec<_>>();
        let (user, password) = (decode(url.username()), decode(url.password().unwrap_or_default()));
        url.set_username("").and(url.set_password(None)).ok()?;
        (user.len() + password.len() > 0).then(|| Login { user, password, challenge: Mutex::default() })
    }

    pub fn authorization(&self, method: &Method, url: &Url) -> String {
        let target = &url[Position::BeforePath..Position::AfterQuery];
        match &mut *lock(&self.challenge) {
            Some(challenge) => challenge.answer(&self.user, &self.password, method, target),
            None => format!("Basic {}", STANDARD.encode([&self.user[..], &self.password].join(&b':'))),
        }
    }

    /// Whether a refusal holds a challenge that makes another try worth while.
    pub fn learn_challenge(&self, refusal: &HeaderMap) -> bool {
        Challenge::find(refusal).map(|challenge| *lock(&self.challenge) = Some(challenge)).is_some()
    }
}

#[derive(Default)]
pub(crate) struct Logins(Mutex<HashMap<Origin, Arc<Login>>>);

impl Logins {
    pub fn keep(&self, url: &Url, login: Arc<Login>) {
        let mut logins = lock(&self.0);
        if logins.len() < MAX_LOGINS || logins.contains_key(&url.origin()) {
            logins.insert(url.origin(), login);
        }
    }

    pub fn find(&self, url: &Url) -> Option<Arc<Login>> {
        lock(&self.0).get(&url.origin()).cloned()
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

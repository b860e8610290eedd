//! HTTP authentication. A login given in a URL is taken out of it, and kept for its origin.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use http::HeaderMap;
use http::header::AUTHORIZATION;
use percent_encoding::percent_decode_str;
use url::{Origin, Url};

use crate::headers::set_default;

/// Pages can name any number of origins.
const MAX_LOGINS: usize = 256;

#[derive(Default)]
pub(crate) struct Logins(Mutex<HashMap<Origin, String>>);

/// Removes the user name and password from a URL, and gives them as an `Authorization` value.
pub(crate) fn take_login(url: &mut Url) -> Option<String> {
    let written = format!("{}:{}", url.username(), url.password().unwrap_or_default());
    url.set_username("").and(url.set_password(None)).ok().filter(|()| written != ":")?;
    Some(format!("Basic {}", STANDARD.encode(percent_decode_str(&written).collect::<Vec<_>>())))
}

impl Logins {
    pub fn keep(&self, url: &Url, login: String) {
        let mut logins = self.lock();
        if logins.len() < MAX_LOGINS || logins.contains_key(&url.origin()) {
            logins.insert(url.origin(), login);
        }
    }

    pub fn add_header(&self, url: &Url, headers: &mut HeaderMap) {
        if let Some(login) = self.lock().get(&url.origin()) {
            set_default(headers, AUTHORIZATION, login);
        }
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<Origin, String>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

//! What a parent and its page process say to each other, as one line of JSON each.

use std::io::{self, BufRead, Read, Write};
use std::net::IpAddr;
use std::sync::Arc;

use net::{CacheEntry, SiteCookies, Step};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;
use url::Url;

use crate::config::Config;
use crate::error::Error;
use crate::secrets::Secrets;

/// A page may have taken the child over, so the parent does not believe that a line will end.
const MAX_LINE_BYTES: u64 = 1 << 30;

/// The first message.
#[derive(Serialize, Deserialize)]
pub(super) struct Start {
    pub config: Config,
    pub secrets: Secrets,
    pub crawls: bool,
    pub contents: Changes,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Order {
    Call(Call),
    Cancel,
    /// To the question with this number.
    Answer(u64, Answer),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Call {
    pub tool: String,
    pub params: Value,
    pub step: Option<Step>,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Report {
    Changed(Changes),
    Question(u64, Question),
    Cached(Arc<CacheEntry>),
    Done(Done),
    /// The child could not begin.
    Failed(Error),
}

#[derive(Serialize, Deserialize)]
pub(super) struct Done {
    /// A `Result<Reply>`, parsed apart so that one which is nested too deep does not cost the page.
    pub outcome: Box<RawValue>,
    pub step: Option<Step>,
    /// The page thread is stuck, so the child ends.
    pub is_last: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Question {
    Addresses(String),
    Cached(Url),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Answer {
    Addresses(Result<Vec<IpAddr>, String>),
    Cached(Option<Arc<CacheEntry>>),
}

/// What brings one profile up to date with another.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Changes {
    cookies: Vec<SiteCookies>,
    storage: Vec<tab::StoredItem>,
    /// So that a ref from an ended child never names an element of the next one's.
    ids: tab::IdsGiven,
}

impl Changes {
    pub fn all_of(profile: &tab::Profile) -> Self {
        let (cookies, storage) = (profile.client.cookies().by_site(), profile.storage.items());
        Self { cookies, storage, ids: profile.ids_given() }
    }

    pub fn take_from(profile: &tab::Profile) -> Self {
        let (cookies, storage) = (profile.client.cookies().take_changed(), profile.storage.take_changed());
        Self { cookies, storage, ids: profile.ids_given() }
    }

    pub fn of_cookies(jar: &net::Jar) -> Self {
        Self { cookies: jar.take_changed(), ..Self::default() }
    }

    pub fn apply_to(self, profile: &tab::Profile) {
        profile.client.cookies().replace_sites(self.cookies);
        profile.storage.restore(self.storage);
        profile.skip_ids(self.ids);
    }
}

pub(super) fn encode(message: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut line = serde_json::to_vec(message)?;
    line.push(b'\n');
    Ok(line)
}

pub(super) fn write(output: &mut impl Write, message: &impl Serialize) -> io::Result<()> {
    output.write_all(&encode(message)?)
}

/// `None` once the other side has gone, or has stopped making sense.
pub(super) fn read<T: DeserializeOwned>(input: &mut impl BufRead) -> Option<T> {
    let mut line = Vec::new();
    input.take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

//! What clients have granted or denied to the pages of a context.

use std::sync::{Arc, Weak};

use serde::Deserialize;
use url::{Origin, Url};

use super::{Browser, Context};
use crate::call::{Call, Result, done, invalid};
use crate::lock;
use crate::session::Session;

const STATES: [&str; 3] = ["granted", "denied", "prompt"];
/// The protocol's names of permissions, where they are not the web's in camel case.
const RENAMED: &[(&str, &str)] = &[
    ("audioCapture", "microphone"),
    ("clipboardReadWrite", "clipboard-read"),
    ("clipboardSanitizedWrite", "clipboard-write"),
    ("durableStorage", "persistent-storage"),
    ("videoCapture", "camera"),
];

/// The latest one that applies holds, for as long as its session does.
pub struct Decision {
    session: Weak<Session>,
    /// `None` for any.
    origin: Option<Origin>,
    /// `None` for all.
    name: Option<String>,
    state: &'static str,
}

#[derive(Deserialize)]
struct Descriptor {
    name: String,
}

pub(super) fn handle(browser: &Browser, call: &Call) -> Result {
    let context = browser.context_of(call)?;
    let origin = call.get::<Option<Url>>("origin")?.map(|url| url.origin());
    let decided = match call.name() {
        // All others are denied.
        "grantPermissions" => {
            let granted = call
                .get::<Vec<&str>>("permissions")?
                .into_iter()
                .map(|name| (Some(web_name(name)), "granted"));
            [(None, "denied")].into_iter().chain(granted).collect()
        }
        "setPermission" => {
            let setting = call.get::<&str>("setting")?;
            let state = STATES
                .into_iter()
                .find(|&state| state == setting)
                .ok_or_else(|| invalid("unknown setting"))?;
            vec![(Some(call.get::<Descriptor>("permission")?.name), state)]
        }
        _ => {
            lock(&context.permissions).clear();
            return done();
        }
    };
    let mut decisions = lock(&context.permissions);
    for (name, state) in decided {
        let is_outdated =
            |earlier: &Decision| earlier.origin == origin && (name.is_none() || earlier.name == name);
        decisions.retain(|earlier| earlier.session.strong_count() > 0 && !is_outdated(earlier));
        decisions.push(Decision {
            session: Arc::downgrade(&call.session),
            origin: origin.clone(),
            name,
            state,
        });
    }
    done()
}

fn web_name(name: &str) -> String {
    let renamed = RENAMED.iter().find(|(own, _)| *own == name);
    renamed.map_or_else(|| crate::split_camel_case(name, '-').to_ascii_lowercase(), |(_, web)| (*web).into())
}

/// What no client has decided yet is to be asked for. A window's own clipboard needs no decision.
pub fn state(context: &Context, origin: &Origin, name: &str) -> Option<&'static str> {
    let applies = |decision: &&Decision| {
        decision.session.strong_count() > 0
            && decision.origin.as_ref().is_none_or(|own| own == origin)
            && decision.name.as_deref().is_none_or(|own| own == name)
    };
    let decided = lock(&context.permissions).iter().rfind(applies).map(|decision| decision.state);
    decided.or((!name.starts_with("clipboard-")).then_some("prompt"))
}

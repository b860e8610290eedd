//! Browser contexts: each has its own cookies, cache, storage and connections.

use std::sync::{Arc, Mutex};

use serde_json::json;

use super::Browser;
use super::downloads::Behavior;
use super::permissions::Decision;
use crate::call::{Call, Result, done};
use crate::new_id;

pub struct Context {
    pub id: String,
    pub profile: tab::Profile,
    pub downloads: Mutex<Option<Behavior>>,
    pub(super) permissions: Mutex<Vec<Decision>>,
    /// The session that it ends with, if any.
    pub(super) owner: Option<String>,
}

impl Context {
    pub(super) fn new(profile: tab::Profile, owner: Option<String>) -> Arc<Self> {
        Arc::new(Self {
            id: new_id(),
            profile,
            downloads: Mutex::default(),
            permissions: Mutex::default(),
            owner,
        })
    }
}

impl Browser {
    /// The context that a command names, or else that of its page, or else the default one.
    pub(super) fn context_of(&self, call: &Call) -> Result<Arc<Context>> {
        match (call.get::<Option<&str>>("browserContextId")?, call.session.subject.target()) {
            (Some(id), _) if id != self.default_context.id => self.own_context(id),
            (None, Some(target)) => Ok(target.context.clone()),
            _ => Ok(self.default_context.clone()),
        }
    }

    fn own_context(&self, id: &str) -> Result<Arc<Context>> {
        let found = self.registry().contexts.iter().find(|context| context.id == id).cloned();
        found.ok_or_else(|| format!("Failed to find context with id {id}").into())
    }

    pub(super) fn create_context(&self, call: &Call) -> Result {
        let mut profile = self.settings.profile.clone();
        let mut net = profile.client.config().clone();
        if let Some(proxy) = call.get::<Option<String>>("proxyServer")? {
            // A proxy is trusted to reach any address, so only a user of this machine may name one.
            if !self.settings.is_local {
                return Err("A remote client may not choose a proxy; start the server with --proxy".into());
            }
            if !matches!(call.or_default::<&str>("proxyBypassList")?, "" | "<-loopback>") {
                return Err("proxyBypassList is not supported; set NO_PROXY for the server".into());
            }
            net.proxy = Some(proxy);
        }
        if self.registry().contexts.len() >= self.settings.max_pages {
            return Err("Too many browser contexts: dispose of one, or raise --max-pages".into());
        }
        let owner = call.or_default::<bool>("disposeOnDetach")?.then(|| call.session.id.clone());
        // Compiled code is found by its source, so sharing it gives nothing of one context to another.
        profile.client = net::Client::new(net).map_err(|error| error.message)?;
        profile.storage = web::Storage::default();
        let context = Context::new(profile, owner);
        self.registry().contexts.push(context.clone());
        Ok(json!({"browserContextId": context.id}))
    }

    pub(super) fn list_contexts(&self) -> Result {
        let ids: Vec<_> = self.registry().contexts.iter().map(|context| context.id.clone()).collect();
        Ok(json!({"browserContextIds": ids, "defaultBrowserContextId": self.default_context.id}))
    }

    pub(super) fn dispose_context(&self, call: &Call) -> Result {
        self.dispose(&self.own_context(call.get("browserContextId")?)?);
        done()
    }

    pub(super) fn dispose(&self, context: &Arc<Context>) {
        self.registry().contexts.retain(|other| !Arc::ptr_eq(other, context));
        self.pages()
            .iter()
            .filter(|page| Arc::ptr_eq(&page.context, context))
            .for_each(|page| self.close_page(page));
    }
}

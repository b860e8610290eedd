//! A session's own part of a Chrome: a browser context, which shares no cookies or storage with any other.

use std::sync::Arc;

use serde_json::json;

use crate::browser::Browser;
use crate::connection::{Channel, Listener, Wait, text};
use crate::cookies::CookieSync;
use crate::watch::Watcher;
use crate::{Choice, Error, Options, Result};

pub(crate) struct Context {
    pub watcher: Arc<Watcher>,
    cookies: CookieSync,
    /// The count of changes to the session's `localStorage` when Chrome last had all of it.
    pub storage_changes: Option<u64>,
    browser: Arc<Browser>,
}

impl Context {
    pub fn open(options: &Options, client: &net::Client, wait: &Wait) -> Result<Self> {
        let browser = Browser::shared(&options.choice, client, wait)?;
        let no_relay =
            |cause| Error::Unavailable(format!("cannot open a port on loopback for Chrome: {cause}"));
        // A Chrome that we did not start may be on another machine, out of our proxy's reach.
        let is_ours = !matches!(options.choice, Choice::Attach(_));
        let relay = is_ours.then(|| client.relay()).transpose().map_err(no_relay)?;
        let mut settings = json!({"disposeOnDetach": true});
        if let Some(relay) = &relay {
            settings["proxyServer"] = format!("http://{}", relay.address()).into();
            settings["proxyBypassList"] = "<-loopback>".into();
        }
        let channel = browser.channel.clone();
        let id = text(&channel.call("Target.createBrowserContext", settings, wait)?["browserContextId"])
            .to_owned();

        let behavior = if is_ours { "allowAndName" } else { "deny" };
        let mut saving = json!({"browserContextId": id, "behavior": behavior, "eventsEnabled": true});
        if let Some(folder) = &browser.downloads {
            saving["downloadPath"] = folder.to_string_lossy().into();
        }
        channel.send("Browser.setDownloadBehavior", saving);

        let with_our_name = || format!("{} unbrowser/{}", browser.user_agent, env!("CARGO_PKG_VERSION"));
        let watcher = Arc::new(Watcher {
            browser: channel,
            context_id: id,
            client: client.clone(),
            relay,
            downloads: browser.downloads.clone(),
            options: options.clone(),
            user_agent: options.user_agent.clone().unwrap_or_else(with_our_name),
            state: Default::default(),
        });
        let listener: Arc<dyn Listener> = watcher.clone();
        browser.channel.connection.listen(Arc::downgrade(&listener));
        Ok(Self { watcher, cookies: CookieSync::default(), storage_changes: None, browser })
    }

    pub fn is_open(&self) -> bool {
        self.browser.channel.connection.is_open()
    }

    /// Opens a blank page. Gives its id, and the way to it.
    pub fn new_page(&self, wait: &Wait) -> Result<(String, Channel)> {
        let page = json!({"url": "about:blank", "browserContextId": self.watcher.context_id});
        let id = text(&self.browser.channel.call("Target.createTarget", page, wait)?["targetId"]).to_owned();
        loop {
            match self.watcher.with_target(&id, |target| target.channel.clone()) {
                Some(channel) => return Ok((id, channel)),
                None => std::thread::sleep(wait.next_nap()?),
            }
        }
    }

    pub fn exchange_cookies(&mut self, wait: &Wait) -> Result<()> {
        let Watcher { client, browser, context_id, .. } = &*self.watcher;
        self.cookies.run(client.cookies(), browser, context_id, wait)
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        self.browser
            .channel
            .send("Target.disposeBrowserContext", json!({"browserContextId": self.watcher.context_id}));
    }
}

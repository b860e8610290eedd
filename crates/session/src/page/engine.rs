//! Starting the script engine on a page. Nothing else in a session does.

use crate::browser::Browser;
use crate::error::Result;
use crate::page::Page;

impl Browser {
    /// The page's engine. On a static page this starts one, without running the page's own scripts.
    pub fn scripts(&mut self) -> &web::Scripts {
        let scripts = self.page.scripts.take().unwrap_or_else(|| self.start_engine(&self.page));
        self.page.scripts.insert(scripts)
    }

    pub fn start_engine(&self, page: &Page) -> web::Scripts {
        let config = self.config();
        let host = web::Host {
            client: self.durable.client.clone(),
            storage: self.durable.storage.clone(),
            code_cache: self.durable.code_cache.clone(),
            limits: web::Limits {
                heap_bytes: config.max_script_heap_bytes as usize,
                requests: config.max_requests,
                frames: config.max_frames,
                workers: config.max_workers,
                storage_bytes: config.max_storage_bytes as usize,
                nodes: config.max_nodes,
                depth: config.max_depth,
            },
            stylesheets: !config.no_stylesheets,
            cancel: self.call.cancelled.clone(),
        };
        let initiator = page.initiator(page.dom.borrow().document());
        let referrer = page.source.as_ref().and_then(|source| source.response.referrer.clone());
        let referrer = referrer.map(String::from).unwrap_or_default();
        web::Scripts::new(host, page.dom.clone(), page.styles.clone(), initiator, referrer)
    }

    /// Lets the page's pending work run. A static page has none.
    pub fn settle(&mut self, options: web::SettleOptions) -> Result<web::Settled> {
        let budget = self.budget();
        let settled = self.page.scripts.as_ref().map(|scripts| scripts.settle(options, budget));
        self.catch_up()?;
        Ok(settled.unwrap_or_default())
    }

    /// After scripts ran outside an action: follows them to another page, if they asked for one.
    pub fn catch_up(&mut self) -> Result<()> {
        let before = self.page.navigation_id.clone();
        self.follow_scripts()?;
        if self.page.navigation_id != before {
            self.describe(false)?;
            self.advise("A script loaded another page, so earlier refs are stale.");
        }
        Ok(())
    }
}

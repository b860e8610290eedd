//! Linked style sheets, fetched only once a tool needs to know what is visible.

use std::time::{Duration, Instant};

use crate::browser::Browser;

/// Slow sheets are not worth more: without them, some hidden text is merely read too.
const PATIENCE: Duration = Duration::from_secs(1);
/// Sheets fetched for one call, imports included.
const MAX_SHEETS: usize = 100;

impl Browser {
    pub fn load_sheets(&mut self) {
        if self.config().no_stylesheets || self.page.challenge.is_some() {
            return;
        }
        let deadline = self.call.deadline.min(Instant::now() + PATIENCE);
        let dom = self.page.dom.borrow();
        let mut allowance = MAX_SHEETS;
        // Each round can bring new imports to light.
        loop {
            let mut urls = self.page.styles.missing_sheets(&dom);
            urls.truncate(allowance);
            allowance -= urls.len();
            if urls.is_empty() {
                return;
            }
            let initiator = self.page.initiator(dom.document());
            let request = |url: &url::Url| {
                let mut request = net::Request::get(url.clone(), net::Destination::Style, deadline);
                request.initiator = Some(initiator.clone());
                request.cache = true;
                request
            };
            let responses = self.durable.client.fetch_all(urls.iter().map(request).collect());
            for (url, response) in urls.into_iter().zip(responses) {
                let sheet = response.ok().filter(is_sheet);
                let text =
                    sheet.as_ref().map(|sheet| dom.info(dom.document()).encoding.decode(&sheet.body).0);
                self.page.styles.provide(url, text.as_deref());
            }
        }
    }
}

/// Servers that answer every path with their home page must not have it read as CSS.
fn is_sheet(response: &net::Response) -> bool {
    response.is_success() && response.mime().is_none_or(|mime| mime.essence != "text/html")
}

//! Going from one page to the next: the request, the refreshes and script navigations after it, and history.

mod history;
mod nav;
mod refresh;
mod visit;

use std::rc::Rc;

use url::{Position, Url};

use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result};
use crate::page::{Body, Page, Source};

pub(crate) use history::History;
pub(crate) use nav::Nav;
pub(crate) use refresh::Refresh;
pub(crate) use visit::{Landing, ScriptMode, Visit, absolute_url};

/// "No content" leaves a browser on the page that it was showing.
const STAY_STATUSES: [u16; 2] = [204, 205];

impl Browser {
    /// Loads `visit`, then wherever the page sends the browser by itself. A failure leaves the last page
    /// that loaded.
    pub fn go(&mut self, mut visit: Visit) -> Result<()> {
        self.sent_form = None;
        for _ in 0..=self.config().max_redirects {
            self.check_cancelled()?;
            let response = self.fetch_visit(&visit)?;
            if visit.initiator.is_some() && STAY_STATUSES.contains(&response.status) {
                return Ok(());
            }
            self.show(visit, response);
            match self.onward()? {
                Some(next) => visit = next,
                None => return Ok(()),
            }
        }
        let limit = self.config().max_redirects;
        let message = format!("the page kept refreshing or navigating, over {limit} times (--max-redirects)");
        Err(Error::new(ErrorKind::TooManyRedirects, message))
    }

    pub fn fetch_visit(&mut self, visit: &Visit) -> Result<net::Response> {
        if let Some(saved) = &visit.saved {
            return Ok(saved.clone());
        }
        self.passwords.remember(&visit.url, &visit.secret_params);
        let outcome = self.durable.client.fetch(visit.request(self.call.deadline));
        self.call.activity.requests.push(web::RequestRecord {
            method: visit.method().to_string(),
            url: visit.url.clone(),
            status: outcome.as_ref().ok().map(|response| response.status),
        });
        outcome.map_err(Error::network)
    }

    /// Makes `response` the open page, running its scripts if the visit and the page call for it.
    fn show(&mut self, visit: Visit, mut response: net::Response) {
        self.collect_activity();
        let mode = visit.scripts;
        self.history.land(self.page.url(), visit, &response);
        // Dropped before the next is built, so that memory never holds both.
        self.page = Page::blank(&self.durable);

        let body = Body::decode(&response, self.budget().deadline);
        let may_run = body.can_have_scripts();
        let byte_count = std::mem::take(&mut response.body).len();
        self.parse_static(Source { response, byte_count, body, cut_short: None });
        let wants_scripts = || mode == ScriptMode::On || (mode == ScriptMode::Auto && self.page.is_shell());
        if may_run && self.page.challenge.is_none() && wants_scripts() {
            self.run_scripts();
        }
        self.page.navigation_id = self.durable.next_navigation_id();
    }

    /// Every page is first read without scripts, so that a wall is recognised before any of it runs.
    fn parse_static(&mut self, mut source: Source) {
        let (response, deadline) = (&source.response, self.budget().deadline);
        let mut dom = self.page.dom.borrow_mut();
        let document = dom.document();
        source.body.label(&mut dom, document, &response.url);
        source.cut_short = source.body.parse(&mut dom, document, &self.durable.config, deadline);
        drop(dom);
        self.page.challenge = self.page.read(|page| nav::challenge(page, &source));
        if self.page.challenge.is_none() {
            self.page.refresh = Refresh::of(&self.page.dom.borrow(), response.header("refresh"));
        }
        self.page.source = Some(source);
    }

    /// Builds the open page again from its source, this time with its scripts.
    fn run_scripts(&mut self) {
        let Some(mut source) = self.page.source.take() else { return };
        self.page = Page::blank(&self.durable);
        let dom = Rc::clone(&self.page.dom);
        let document = dom.borrow().document();
        source.body.label(&mut dom.borrow_mut(), document, &source.response.url);
        source.cut_short = None;
        self.page.source = Some(source);
        self.page.ran_scripts = true;

        let scripts = self.start_engine(&self.page);
        if let Some(source) = &self.page.source {
            scripts.load(&source.body.text, self.budget());
            self.page.refresh = Refresh::of(&dom.borrow(), source.response.header("refresh"));
        }
        self.page.scripts = Some(scripts);
    }

    /// Where the page that has just loaded goes by itself.
    fn onward(&mut self) -> Result<Option<Visit>> {
        if let Some(visit) = self.script_navigation()? {
            // As in browsers, a page that leaves while loading does not stay in history.
            let landing = if visit.landing == Landing::Push { Landing::Replace } else { visit.landing };
            return Ok(Some(Visit { landing, ..visit }));
        }
        let (here, document) = (self.page.url(), self.page.dom.borrow().document());
        let Some(refresh) = self.page.refresh.take_if(|refresh| refresh.redirects_from(&here)) else {
            return Ok(None);
        };
        // Such a refresh leads to a notice about scripts, which is no gain over a page that has content.
        if refresh.in_noscript && !self.page.is_shell() {
            return Ok(None);
        }
        let navigation = dom::Navigation { replace: true, ..dom::Navigation::get(refresh.url, document) };
        self.plan(navigation)
    }

    /// Where the page's scripts have asked to go, if anywhere.
    pub fn script_navigation(&mut self) -> Result<Option<Visit>> {
        match self.page.scripts.as_ref().and_then(web::Scripts::take_navigation) {
            None => Ok(None),
            Some(web::Leave::To(navigation)) => self.plan(*navigation),
            Some(web::Leave::Traverse(delta)) => {
                Ok(self.history.revisit(delta as isize).filter(Visit::is_safe))
            }
            Some(web::Leave::Reload) => Ok(self.history.reload(self.page.url()).filter(Visit::is_safe)),
        }
    }

    /// The visit that a top-level navigation takes. `None` if it was done in place, or leads off the web.
    pub fn plan(&mut self, navigation: dom::Navigation) -> Result<Option<Visit>> {
        if !matches!(navigation.url.scheme(), "http" | "https") {
            self.call.unfollowed_scheme = Some(navigation.url.scheme().into());
            return Ok(None);
        }
        if navigation.method == dom::Method::Get && self.is_fragment_of_page(&navigation.url) {
            self.history.push_fragment(self.page.url(), navigation.url.clone());
            self.set_url(navigation.url);
            return Ok(None);
        }
        self.visit_for(navigation).map(Some)
    }

    pub fn visit_for(&mut self, navigation: dom::Navigation) -> Result<Visit> {
        if let Some(form) = navigation.form {
            self.call.submitted = Some(self.page.dom.borrow().reference(form));
        }
        let initiator = self.page.initiator(navigation.source);
        Visit::following(navigation, initiator, self.history.script_mode())
    }

    fn is_fragment_of_page(&self, url: &Url) -> bool {
        url.fragment().is_some() && url[..Position::AfterQuery] == self.page.url()[..Position::AfterQuery]
    }

    fn set_url(&mut self, url: Url) {
        let mut dom = self.page.dom.borrow_mut();
        let document = dom.document();
        dom.info_mut(document).url = url;
    }

    /// Moves through history. `Err(why)` inside is a refusal that left everything as it was.
    pub fn traverse(
        &mut self,
        delta: isize,
        resubmit: bool,
    ) -> Result<std::result::Result<(), &'static str>> {
        let budget = self.budget();
        if self.page.scripts.as_ref().is_some_and(|scripts| scripts.traverse(delta as i32, budget)) {
            return self.follow_scripts().map(Ok);
        }
        if let Some(url) = self.history.step_within_document(delta) {
            self.set_url(url);
            return Ok(Ok(()));
        }
        match self.history.revisit(delta) {
            None if delta < 0 => Ok(Err("there is no earlier page")),
            None => Ok(Err("there is no later page")),
            Some(visit) if !visit.is_safe() && !resubmit => Ok(Err(NEEDS_RESUBMIT)),
            Some(visit) => self.go(visit).map(Ok),
        }
    }

    /// Carries out a navigation that scripts asked for during this call.
    pub fn follow_scripts(&mut self) -> Result<()> {
        self.script_navigation()?.map_or(Ok(()), |visit| self.go(visit))
    }
}

pub(crate) const NEEDS_RESUBMIT: &str =
    "that page answered a POST; pass resubmit: true to send the form again";

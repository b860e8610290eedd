//! Carries out a navigation where `browsing` has routed it, and opens windows.
//! <https://html.spec.whatwg.org/multipage/nav-history-apis.html#window-open-steps>

use std::rc::Rc;

use browsing::{File, Frame, Happening, Landing, NewWindow, Request, Route, Visit};
use dom::Navigation;
use net::Destination;
use url::Url;

use super::history;
use crate::bindings::*;
use crate::event_loop::fetch_local;
use crate::frames;

impl Realm {
    /// Starts a navigation that a link or a form of this window asked for.
    pub fn navigate(&self, navigation: Navigation) {
        let route = self.page.tree.route(&self.dom(), navigation);
        let outcome = route.map_or(Ok(None), |route| self.follow(route, false));
        outcome.map_or_else(|error| self.report_exception(error), drop);
    }

    /// Sends a frame to a URL that this window's script wrote.
    pub(crate) fn navigate_frame(&self, frame: &Rc<Frame>, written: &str, replace: bool) -> Result<()> {
        let navigation = Navigation { replace, ..Navigation::get(self.valid_url(written)?, self.document) };
        let route = self.page.tree.route_to(&self.dom(), Some(frame.clone()), navigation);
        route
            .filter(|_| self.page.tree.contains(frame))
            .map_or(Ok(()), |route| self.follow(route, false).map(drop))
    }

    fn valid_url(&self, written: &str) -> Result<Url> {
        self.parse_url(written)
            .ok_or_else(|| dom_error("SyntaxError", format!("'{written}' is not a valid URL.")))
    }

    /// Gives the window that it opened, if any. One that a script opens shares this engine even without an opener,
    /// since the two may still talk through storage.
    fn follow(&self, route: Route, by_script: bool) -> Result<Option<Rc<Frame>>> {
        match route {
            Route::Script(frame, code) => {
                let window =
                    self.page.window_in(&frame).filter(|window| window.dom().info(window.document).scripting);
                window.inspect(|window| window.queue_task(move |cx| Ok(cx.run_script(&code, &cx.url()))));
            }
            Route::Fragment { frame, url, replace } => match self.page.window_in(&frame) {
                Some(window) if window.origin() == self.origin() => {
                    history::go_to_fragment(&window, url, replace)
                }
                // Another origin's listeners must not run on this script's stack.
                Some(window) => window.queue_task(move |cx| Ok(history::go_to_fragment(cx, url, replace))),
                None => {}
            },
            Route::Load(frame, visit) => match self.answering_locally(*visit) {
                Some(Visit { download: suggested_name @ Some(_), answer: Some(response), .. }) => {
                    self.emit(Happening::File(File { response, suggested_name }));
                }
                Some(visit) => frames::navigate(&self.page, &frame, visit),
                None => {}
            },
            Route::Window(mut window) => {
                let Some(visit) = self.answering_locally(window.visit) else { return Ok(None) };
                window.visit = visit;
                if window.keeps_opener || by_script {
                    return self.open_window(*window).map(Some);
                }
                self.page.tree.request(Request::Open(window));
            }
        }
        Ok(None)
    }

    /// A `blob:` URL is read at once, since pages revoke it as soon as they have followed it.
    fn answering_locally(&self, visit: Visit) -> Option<Visit> {
        if !matches!(visit.url.scheme(), "blob" | "data") {
            return Some(visit);
        }
        let fetched = fetch_local(self, &self.request(visit.url.clone(), Destination::Frame));
        fetched
            .map(|answer| Visit { answer: Some(answer), ..visit })
            .map_err(|error| self.fetch_error(error.message))
            .ok()
    }

    fn open_window(&self, window: NewWindow) -> Result<Rc<Frame>> {
        let frame = self.page.tree.add_window(&window);
        if window.keeps_opener {
            self.page.host.storage.copy_session(self.frame().tab.id, frame.tab.id);
        }
        self.page.tree.request(Request::Adopt(frame.clone()));
        frames::start_blank(self, &frame)?;
        if window.visit.url.scheme() != "about" {
            frames::navigate(&self.page, &frame, Visit { landing: Landing::Replace, ..window.visit });
        }
        Ok(frame)
    }
}

pub fn reload(window: &Realm) {
    if let Some(visit) = window.is_active().then(|| window.page.tree.reload(window.frame())).flatten() {
        frames::navigate(&window.page, window.frame(), visit);
    }
}

/// `window.open`.
pub fn open(c: &Call) -> Result {
    let text = |index| c.optional::<Option<String>>(index).map(|text| text.flatten().unwrap_or_default());
    let (written, name, features) = (text(0)?, text(1)?, text(2)?.to_ascii_lowercase());
    let has = |feature| features.split([',', ' ']).any(|given| is_turned_on(given, feature));
    let (no_referrer, source) = (has("noreferrer"), frames::caller(c));
    let keeps_opener = !(no_referrer || has("noopener"));
    let target = if name.is_empty() { "_blank".into() } else { name };
    let existing = c.page.tree.choose(c.frame(), &target);
    let mut opened = None;
    if existing.is_none() || !written.is_empty() {
        let is_blank = written.is_empty() || (existing.is_none() && written.starts_with("javascript:"));
        let url = source.valid_url(if is_blank { "about:blank" } else { &written })?;
        let referrer_policy = no_referrer.then(|| "no-referrer".into());
        let navigation =
            Navigation { target, keeps_opener, referrer_policy, ..Navigation::get(url, c.document) };
        let route = c.page.tree.route_to(&c.dom(), existing.clone(), navigation);
        opened = route.map_or(Ok(None), |route| c.follow(route, true))?;
    }
    existing
        .or(opened)
        .filter(|_| keeps_opener)
        .map_or(Ok(Value::NULL), |frame| frames::window_of(&source, &frame))
}

fn is_turned_on(given: &str, feature: &str) -> bool {
    given.strip_prefix(feature).is_some_and(|value| matches!(value, "" | "=" | "=1" | "=yes" | "=true"))
}

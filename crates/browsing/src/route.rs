//! Where a link, a form or a script's navigation takes place, and whether it may.
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#navigate>

use std::rc::Rc;

use dom::{Dom, Method, Navigation};
use net::ReferrerPolicy;
use url::Url;

use crate::{Frame, FrameTree, Landing, Permission, Refusal, Sandbox, Visit, is_fragment_of};

pub enum Route {
    /// The code of a `javascript:` URL, for a frame of the same origin.
    Script(Rc<Frame>, String),
    Fragment {
        frame: Rc<Frame>,
        url: Url,
        replace: bool,
    },
    Load(Rc<Frame>, Box<Visit>),
    Window(Box<NewWindow>),
}

pub struct NewWindow {
    /// The frame that asked for it.
    pub source: Rc<Frame>,
    pub name: String,
    pub visit: Visit,
    pub keeps_opener: bool,
    pub(crate) sandbox: Sandbox,
}

impl FrameTree {
    /// Decides on a navigation of the frame that it names as its target. A refusal is reported, and gives `None`.
    pub fn route(&self, dom: &Dom, navigation: Navigation) -> Option<Route> {
        let source = self.frame_of(navigation.source)?;
        self.route_to(dom, self.choose(&source, &navigation.target), navigation)
    }

    /// The same for a given frame, or with `None` for a new window.
    pub fn route_to(&self, dom: &Dom, target: Option<Rc<Frame>>, navigation: Navigation) -> Option<Route> {
        let source = self.frame_of(navigation.source)?;
        self.decide(dom, &source, target, navigation).map_err(|refusal| source.tab.emit(refusal)).ok()?
    }

    /// `None` for a new window.
    /// <https://html.spec.whatwg.org/multipage/document-sequences.html#the-rules-for-choosing-a-navigable>
    pub fn choose(&self, source: &Rc<Frame>, name: &str) -> Option<Rc<Frame>> {
        match name.to_ascii_lowercase().as_str() {
            "" | "_self" => Some(source.clone()),
            "_parent" => Some(source.parent.clone().unwrap_or_else(|| source.clone())),
            "_top" => Some(source.top()),
            "_blank" => None,
            _ => {
                let named = self.frames().into_iter().filter(|frame| *frame.name.borrow() == name);
                let reachable =
                    named.filter(|frame| !frame.tab.is_closed() && self.may_navigate(source, frame));
                reachable.min_by_key(|frame| (!is_within(frame, source), frame.tab.id != source.tab.id))
            }
        }
    }

    fn decide(
        &self,
        dom: &Dom,
        source: &Rc<Frame>,
        target: Option<Rc<Frame>>,
        navigation: Navigation,
    ) -> Result<Option<Route>, Refusal> {
        let environment = source.environment();
        let needs = |permission| {
            environment.sandbox.allows(permission).then_some(()).ok_or(Refusal::Sandbox(permission))
        };
        if let Some(form) = navigation.form {
            needs(Permission::Forms)?;
            source.tab.note_submission(dom, form);
        }
        let url = &navigation.url;
        match url.scheme() {
            "javascript" => {
                let code = percent_encoding::percent_decode_str(&url.as_str()["javascript:".len()..]);
                let target = target.filter(|target| target.environment().origin() == environment.origin());
                return Ok(target.map(|target| Route::Script(target, code.decode_utf8_lossy().into())));
            }
            "http" | "https" | "about" | "blob" => {}
            // As in browsers, a page cannot put a data: URL in the address bar.
            "data"
                if navigation.download.is_some()
                    || target.as_ref().is_some_and(|frame| frame.parent.is_some()) => {}
            other => return Err(Refusal::Scheme(other.into())),
        }
        // Of another origin's address, the attribute says nothing.
        let is_download =
            navigation.download.is_some() && (!url.has_host() || url.origin() == *environment.origin());
        if is_download {
            needs(Permission::Downloads)?;
            return Ok(Some(Route::Load(source.top(), Box::new(self.visit(dom, source, navigation)))));
        }
        let navigation = Navigation { download: None, ..navigation };
        let Some(target) = target else {
            needs(Permission::Popups)?;
            if !navigation.keeps_opener && self.agent.user.is_acting() && !self.agent.has_room_for_tab() {
                source.tab.emit(Refusal::NoTabForLink(self.agent.limits.tabs));
                return self.decide(dom, source, Some(source.top()), navigation);
            }
            return self
                .new_window(dom, source, navigation)
                .map(|window| Some(Route::Window(Box::new(window))));
        };
        if !self.may_navigate(source, &target) {
            let is_sandboxed = environment.sandbox.is_on();
            return Err(if is_sandboxed {
                Refusal::Sandbox(Permission::TopNavigation)
            } else {
                Refusal::ForeignWindow(navigation.url)
            });
        }
        let (here, is_get) = (target.place().url.clone(), navigation.method == Method::Get);
        let replace = navigation.replace || target.is_initial() || (is_get && navigation.url == here);
        if is_get && is_fragment_of(&navigation.url, &here) {
            return Ok(Some(Route::Fragment { frame: target, url: navigation.url, replace }));
        }
        if is_get && target.would_recurse(&navigation.url) {
            return Ok(None);
        }
        target.read_sandbox(dom);
        Ok(Some(Route::Load(target, Box::new(self.visit(dom, source, Navigation { replace, ..navigation })))))
    }

    fn new_window(
        &self,
        dom: &Dom,
        source: &Rc<Frame>,
        navigation: Navigation,
    ) -> Result<NewWindow, Refusal> {
        if !self.agent.user.permits_window() {
            return Err(Refusal::Window(navigation.url));
        }
        if !self.agent.has_room_for_tab() {
            return Err(Refusal::TooManyTabs(self.agent.limits.tabs));
        }
        let sandbox = source.environment().sandbox;
        Ok(NewWindow {
            source: source.clone(),
            name: if navigation.target.eq_ignore_ascii_case("_blank") {
                String::new()
            } else {
                navigation.target.clone()
            },
            keeps_opener: navigation.keeps_opener,
            sandbox: if sandbox.allows(Permission::PopupsToEscape) { Sandbox::default() } else { sandbox },
            visit: self.visit(dom, source, navigation),
        })
    }

    /// The visit that a navigation from `source` makes.
    pub fn visit(&self, dom: &Dom, source: &Rc<Frame>, navigation: Navigation) -> Visit {
        let mut initiator = source.environment().initiator(dom, navigation.source);
        let policy = navigation.referrer_policy.as_deref().and_then(ReferrerPolicy::parse);
        initiator.referrer_policy = policy.unwrap_or(initiator.referrer_policy);
        let visit = Visit {
            initiator: Some(initiator),
            post: navigation.body.map(|body| (body.content_type, body.bytes.into())),
            landing: if navigation.replace { Landing::Replace } else { Landing::Push },
            by_user: self.agent.user.is_acting(),
            download: navigation.download,
            ..Visit::to(navigation.url, source.top().place().document.visit.borrow().scripts)
        };
        if visit.url.scheme() == "about" { visit.showing(String::new()) } else { visit }
    }

    /// <https://html.spec.whatwg.org/multipage/browsing-the-web.html#allowed-to-navigate>, as Chromium has it.
    fn may_navigate(&self, source: &Rc<Frame>, target: &Rc<Frame>) -> bool {
        let (environment, is_acting) = (source.environment(), self.agent.user.is_acting());
        let sandbox = environment.sandbox;
        let is_familiar = |frame: &Rc<Frame>| {
            let mut lineage = std::iter::once(frame.clone()).chain(frame.ancestors());
            lineage.any(|frame| frame.environment().origin() == environment.origin())
        };
        let opener_of = |frame: &Rc<Frame>| frame.opener.borrow().upgrade();
        if is_within(target, source) {
            return true;
        }
        if Rc::ptr_eq(target, &source.top()) {
            return match sandbox.is_on() {
                true => {
                    sandbox.allows(Permission::TopNavigation)
                        || (is_acting && sandbox.allows(Permission::TopNavigationByUser))
                }
                false => is_acting || is_familiar(target),
            };
        }
        if sandbox.is_on() {
            return opener_of(target).is_some_and(|opener| Rc::ptr_eq(&opener, source));
        }
        let is_own_opener = opener_of(&source.top()).is_some_and(|opener| Rc::ptr_eq(&opener, target));
        is_familiar(target)
            || (target.parent.is_none()
                && (is_own_opener || opener_of(target).as_ref().is_some_and(is_familiar)))
    }
}

/// Whether `frame` is `outer`, or somewhere inside it.
fn is_within(frame: &Rc<Frame>, outer: &Rc<Frame>) -> bool {
    Rc::ptr_eq(frame, outer) || frame.ancestors().any(|above| Rc::ptr_eq(&above, outer))
}

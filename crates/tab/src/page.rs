//! A tab's top-level document with its frames, as readers see it.

use std::rc::Rc;

use browsing::{Action, Frame, Limit, PageId, Report, ScriptMode, Source, TabState};
use dom::{Dom, NodeId, Ref};
use reader::blockmap::{self, BlockMap};
use reader::signals::{self, BrowserRoute, Challenge, Load, Served};
use url::Url;
use web::{Patience, Settled};

use crate::error::{Error, Result};
use crate::{Group, Refresh, demand, unscripted};

/// What runs in a page.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Static,
    /// An engine serves the caller's code and keys, but the page's own scripts have not run.
    Inspected,
    Scripted,
}

pub struct Page {
    pub group: Rc<Group>,
    pub frame: Rc<Frame>,
    /// `None` before a tab's first navigation.
    pub source: Option<Source>,
    /// Why part of the body is not in the document.
    pub cut_short: Option<String>,
    pub challenge: Option<Challenge>,
    /// A refresh that was not followed.
    pub refresh: Option<Refresh>,
    pub(crate) ran_scripts: bool,
    /// From its commit until it has first come to rest.
    pub(crate) is_loading: bool,
    memo: reader::Memo,
}

impl Page {
    pub(crate) fn in_frame(group: Rc<Group>, frame: Rc<Frame>) -> Self {
        let (source, cut_short, challenge, refresh) = (None, None, None, None);
        let memo = reader::Memo::default();
        Self {
            group,
            frame,
            source,
            cut_short,
            challenge,
            refresh,
            ran_scripts: false,
            is_loading: false,
            memo,
        }
    }

    /// An empty page, alone in its group.
    pub(crate) fn blank(group: Rc<Group>, frame: Rc<Frame>) -> Self {
        let document = group.dom.borrow().document();
        group.tree.start_blank(&mut group.dom.borrow_mut(), &frame, document, None);
        Self::in_frame(group, frame)
    }

    pub fn tab(&self) -> &TabState {
        &self.frame.tab
    }

    pub fn id(&self) -> PageId {
        self.tab().page.get()
    }

    pub fn mode(&self) -> Mode {
        match self.group.engine() {
            None if self.is_mirrored() => Mode::Scripted,
            None => Mode::Static,
            Some(_) if self.ran_scripts => Mode::Scripted,
            Some(_) => Mode::Inspected,
        }
    }

    pub fn source(&self) -> Result<&Source> {
        self.source.as_ref().ok_or(Error::NoPage)
    }

    pub fn report(&self) -> Report {
        self.tab().report().clone()
    }

    /// The address now, after any fragment link or `pushState`.
    pub fn url(&self) -> Url {
        self.frame.place().url.clone()
    }

    pub fn title(&self) -> String {
        self.group.dom.borrow().title(self.document())
    }

    pub(crate) fn document(&self) -> NodeId {
        self.frame.document().unwrap_or_else(|| self.group.dom.borrow().document())
    }

    /// Whether it has scripts, or handlers in its markup, that were not run.
    pub fn has_idle_scripts(&self) -> bool {
        let dom = self.group.dom.borrow();
        let has_code = |node| match dom.tag(node) {
            "script" => dom.attr(node, "type").is_none_or(|kind| !kind.contains("json")),
            _ => dom.attrs(node).iter().any(|attr| attr.name.local.starts_with("on")),
        };
        !self.ran_scripts && dom.descendants(self.document()).any(has_code)
    }

    /// Whether its scripts are waiting for their first need.
    pub(crate) fn has_scripts_on_demand(&self) -> bool {
        let is_ready =
            |source: &Source| source.visit.scripts == ScriptMode::Auto && source.body.can_have_scripts();
        !self.ran_scripts && self.challenge.is_none() && self.source.as_ref().is_some_and(is_ready)
    }

    /// How many requests its scripts are still waiting for.
    pub fn pending_requests(&self) -> usize {
        self.group.engine().map_or(0, web::Scripts::pending_requests)
    }

    /// Runs a reader on the top-level document, with whatever style sheets are there. It fetches nothing.
    pub fn peek<T>(&self, reader: impl FnOnce(&reader::Page) -> T) -> T {
        self.peek_in(self.document(), reader)
    }

    /// Runs a reader that depends on what is visible.
    pub fn read<T>(&self, reader: impl FnOnce(&reader::Page) -> T) -> T {
        self.load_sheets();
        self.peek(reader)
    }

    /// [`Page::peek`] in the document that holds an element.
    pub fn peek_at<T>(&self, element: Ref, reader: impl FnOnce(&reader::Page, NodeId) -> T) -> Result<T> {
        let node = self.node(element).ok_or(Error::StaleRef(element))?;
        let document = self.group.dom.borrow().owner(node);
        Ok(self.peek_in(document, |page| reader(page, node)))
    }

    /// [`Page::read`] in the document that holds an element.
    pub fn read_at<T>(&self, element: Ref, reader: impl FnOnce(&reader::Page, NodeId) -> T) -> Result<T> {
        self.load_sheets();
        self.peek_at(element, reader)
    }

    /// [`Page::read`] on the top-level document, and then on that of each visible frame that is loaded.
    pub fn read_each<T>(&self, reader: impl FnMut(&reader::Page) -> T) -> Vec<T> {
        self.load_sheets();
        self.peek_each(reader)
    }

    pub fn peek_each<T>(&self, mut reader: impl FnMut(&reader::Page) -> T) -> Vec<T> {
        let (mut results, mut documents) = (Vec::new(), vec![self.document()]);
        let has_frames = !self.group.tree.children(&self.frame).is_empty();
        while let Some(&document) = documents.get(results.len()) {
            results.push(self.peek_in(document, |page| {
                let frames =
                    has_frames.then(|| browsing::frames_in(page.dom, document)).into_iter().flatten();
                documents.extend(
                    frames
                        .filter(|&frame| page.is_readable(frame))
                        .filter_map(|frame| page.dom.content_document(frame)),
                );
                reader(page)
            }));
        }
        results
    }

    fn peek_in<T>(&self, document: NodeId, reader: impl FnOnce(&reader::Page) -> T) -> T {
        let dom = self.group.dom.borrow();
        let page = reader::Page::new(&dom, &self.group.styles, document).remembering(&self.memo);
        let (result, left_urls_out) = dom.bounding_urls(|| reader(&page));
        if left_urls_out {
            self.tab().emit(Limit::LongBase);
        }
        if self.group.styles.has_left_sheets_out() {
            self.tab().emit(Limit::Sheets);
        }
        result
    }

    /// Scripts load their own, and a wall is not to be fed.
    fn loads_lazily(&self) -> bool {
        !self.ran_scripts && self.challenge.is_none()
    }

    fn load_sheets(&self) {
        if self.loads_lazily() {
            unscripted::sheets::load(&self.group);
        }
    }

    /// Loads the visible frames that are not loaded yet.
    pub fn load_frames(&self) {
        self.load_sheets();
        match self.group.engine() {
            _ if !self.loads_lazily() => {}
            None => unscripted::frames::load_all(&self.group, self.document()),
            Some(engine) => {
                let elements = unscripted::frames::unattached(&self.group, self.document());
                if !elements.is_empty() {
                    engine.allow(self.group.profile.script_time);
                    engine.attach_frames(&elements);
                    engine.settle(&mut Patience::for_load().in_real_time(), &mut || false);
                }
            }
        }
    }

    /// The node of an element that is in this page now.
    pub fn node(&self, element: Ref) -> Option<NodeId> {
        let dom = self.group.dom.borrow();
        dom.resolve(element).filter(|&node| self.frame_of(&dom, node).is_some())
    }

    fn frame_of(&self, dom: &Dom, node: NodeId) -> Option<Rc<Frame>> {
        self.group
            .tree
            .frame_of(dom.owner(node))
            .filter(|frame| dom.is_connected(node) && frame.tab.id == self.tab().id)
    }

    /// On whose behalf a request is made for an element or, without one, for the top-level document.
    pub fn initiator(&self, element: Option<Ref>) -> net::Initiator {
        let dom = self.group.dom.borrow();
        let frame = element
            .and_then(|element| self.frame_of(&dom, dom.resolve(element)?))
            .unwrap_or_else(|| self.frame.clone());
        frame.environment().initiator(&dom, frame.document().unwrap_or(dom.document()))
    }

    /// Whether a click on the element would only follow a link to another page.
    pub fn is_ordinary_link(&self, element: Ref) -> bool {
        self.peek_at(element, |page, node| {
            page.document == self.document() && demand::is_in_ordinary_link(page.dom, node)
        })
        .unwrap_or(false)
    }

    /// What in the markup says that the page's scripts, which have not run, would have taken `action` over.
    pub fn sign_of_idle_script(&self, action: &Action<Ref>) -> Option<String> {
        let dom = self.group.dom.borrow();
        let node = |element: &Ref| dom.resolve(*element);
        let sign = match action {
            _ if self.ran_scripts => None,
            Action::Click(element, _) => demand::sign_on_control(&dom, node(element)?),
            Action::Submit(form, _) => demand::sign_on_form(&dom, node(form)?),
            Action::Press(field, key) if key == "Enter" => {
                let field = field.as_ref().map_or(dom.info(self.document()).focused, node)?;
                demand::sign_on_form(&dom, dom.form_owner(field)?)
            }
            _ => None,
        };
        sign.filter(|_| self.has_idle_scripts())
    }

    /// The map of the page as it is now, and why it needs more than it got, if it does.
    pub fn survey(&self) -> (BlockMap, Option<BrowserRoute>) {
        self.peek(|page| {
            let mut map = blockmap::blockmap(page);
            let is_judged = |source: &&Source| {
                let url = &source.response.url;
                source.body.can_have_scripts() && (url.has_host() || url.scheme() == "file")
            };
            let route = self.source.as_ref().filter(is_judged).filter(|_| self.challenge.is_none()).and_then(
                |source| {
                    let load = Load { status: source.response.status, scripts: self.fate_of_scripts() };
                    let shell = signals::shell(page, &map.density, load);
                    map.density.flags = shell.flags;
                    shell.browser_route
                },
            );
            (map, route)
        })
    }

    fn fate_of_scripts(&self) -> signals::Scripts {
        match self.ran_scripts {
            false => signals::Scripts::NotRun,
            true if self.tab().report().missing_apis.is_empty() => signals::Scripts::Ran,
            true => signals::Scripts::Stopped,
        }
    }

    pub fn is_shell(&self) -> bool {
        self.survey().1.is_some()
    }

    /// Fills a blank page, running no script. Every page is first read so, since a wall's code must never run.
    pub(crate) fn parse(&mut self, source: Source) {
        let document = self.document();
        self.cut_short = unscripted::frames::parse(
            &self.group,
            &mut self.group.dom.borrow_mut(),
            &self.frame,
            document,
            &source,
        );
        let header = |name: &str| source.response.header(name).map(str::to_owned);
        let served = Served { status: source.response.status, header: &header, source: &source.body.text };
        self.challenge = self.peek(|page| signals::challenge(page, served));
        self.source = Some(source);
        self.is_loading = true;
    }

    /// Whether the page that has just been parsed is to be built again with its scripts.
    pub(crate) fn wants_scripts(&self) -> bool {
        let Some(source) = self.source.as_ref().filter(|source| source.body.can_have_scripts()) else {
            return false;
        };
        self.challenge.is_none()
            && match source.visit.scripts {
                ScriptMode::Off => false,
                ScriptMode::Auto => self.peek(demand::asks_for_scripts) || self.is_shell(),
                ScriptMode::On => true,
            }
    }

    /// Lets its pending work run. A static page has none.
    pub(crate) fn settle(&self, patience: &mut Patience, done: &mut dyn FnMut(&Page) -> bool) -> Settled {
        self.group.engine().map(|engine| engine.settle(patience, &mut || done(self))).unwrap_or_default()
    }

    /// Ends the load, and gives where the page goes on to by itself.
    pub(crate) fn finish_loading(&mut self) -> Option<Url> {
        self.group.engine().inspect(|engine| engine.finish_loading(&self.frame));
        let document = self.document();
        let mut dom = self.group.dom.borrow_mut();
        if self.ran_scripts {
            let documents = browsing::documents(&dom, document);
            dom.end_succession(&documents);
        } else {
            self.frame.restore_forms(&mut dom);
        }
        let header = self.source.as_ref()?.response.header("refresh");
        self.refresh = self.challenge.is_none().then(|| Refresh::of(&dom, document, header)).flatten();
        drop(dom);
        let here = self.url();
        let refresh = self.refresh.take_if(|refresh| refresh.redirects_from(&here))?;
        // Such a refresh leads to a notice about scripts, which is no gain over a page that has content.
        (!refresh.in_noscript || self.is_shell()).then_some(refresh.url)
    }
}

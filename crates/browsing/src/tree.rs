//! The frames whose documents share one `Dom`: those of a tab, and of the windows that keep it as their opener.
//! <https://html.spec.whatwg.org/multipage/document-sequences.html#navigables>

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use dom::{DocumentInfo, Dom, NodeId};

use crate::history::FrameKey;
use crate::sheets::Readers;
use crate::{
    Environment, Happening, Landing, NewWindow, Permission, Place, Sandbox, ScriptMode, Source, Stage,
    TabState, UserAgent, Visit,
};

/// A place that shows one document after another: the top level of a tab, or an `iframe`.
pub struct Frame {
    pub tab: Rc<TabState>,
    pub parent: Option<Rc<Frame>>,
    pub element: Option<NodeId>,
    pub name: RefCell<String>,
    pub opener: RefCell<Weak<Frame>>,
    pub(crate) key: FrameKey,
    /// Its number among the frames of its session, from 1.
    number: u32,
    /// What its next document is denied from outside.
    pub(crate) sandbox: Cell<Sandbox>,
    pub(crate) place: RefCell<Rc<Place>>,
    /// How many frames its document has had.
    pub(crate) children_made: Cell<usize>,
    environment: RefCell<Rc<Environment>>,
    document: Cell<Option<NodeId>>,
    is_initial: Cell<bool>,
}

impl Frame {
    /// `None` once it is out of its tree, and for a frame of a static page until that loads it.
    pub fn document(&self) -> Option<NodeId> {
        self.document.get()
    }

    pub fn environment(&self) -> Rc<Environment> {
        self.environment.borrow().clone()
    }

    pub fn place(&self) -> Rc<Place> {
        self.place.borrow().clone()
    }

    /// Whether it has shown nothing but the blank document that it starts with.
    pub fn is_initial(&self) -> bool {
        self.is_initial.get()
    }

    /// What its requests are marked with. A tab's top level keeps its mark from page to page.
    pub fn requester(&self) -> net::Requester {
        net::Requester { tab: self.tab.id.0, frame: if self.parent.is_some() { self.number } else { 0 } }
    }

    /// Its parent, and so on up to the top level.
    pub fn ancestors(&self) -> impl Iterator<Item = Rc<Frame>> + use<> {
        std::iter::successors(self.parent.clone(), |frame| frame.parent.clone())
    }

    pub fn top(self: &Rc<Self>) -> Rc<Frame> {
        self.ancestors().last().unwrap_or_else(|| self.clone())
    }

    /// Puts back what the user had entered, if history has returned to this document. Gives those controls.
    pub fn restore_forms(&self, dom: &mut Dom) -> Vec<NodeId> {
        let record = self.place().document.clone();
        let (state, is_reload) = (record.form_state.take(), record.is_reloading.take());
        self.document()
            .filter(|_| !is_reload)
            .map(|document| dom.restore_form_state(document, &state))
            .unwrap_or_default()
    }
}

/// What only the owner of the tabs can do.
pub enum Request {
    /// Load the next document of this top-level frame.
    Load(Rc<Frame>, Box<Visit>),
    /// Make a tab of this window, which is in the tree already.
    Adopt(Rc<Frame>),
    /// Open a tab that needs nothing of its opener.
    Open(Box<NewWindow>),
    Close(Rc<Frame>),
}

pub struct FrameTree {
    pub agent: Rc<UserAgent>,
    pub sheet_readers: Readers,
    /// In the order of their making.
    frames: RefCell<Vec<Rc<Frame>>>,
    requests: RefCell<VecDeque<Request>>,
}

impl FrameTree {
    pub fn new(agent: Rc<UserAgent>) -> Rc<Self> {
        Rc::new(Self {
            agent,
            sheet_readers: Readers::default(),
            frames: RefCell::default(),
            requests: RefCell::default(),
        })
    }

    pub fn frames(&self) -> Vec<Rc<Frame>> {
        self.frames.borrow().clone()
    }

    pub fn contains(&self, frame: &Frame) -> bool {
        self.frames.borrow().iter().any(|known| std::ptr::eq(&**known, frame))
    }

    /// The frame that shows this document.
    pub fn frame_of(&self, document: NodeId) -> Option<Rc<Frame>> {
        self.frames.borrow().iter().find(|frame| frame.document() == Some(document)).cloned()
    }

    /// The frame of an `iframe` or `frame` element.
    pub fn frame_in(&self, element: NodeId) -> Option<Rc<Frame>> {
        self.frames.borrow().iter().find(|frame| frame.element == Some(element)).cloned()
    }

    pub fn children(&self, parent: &Frame) -> Vec<Rc<Frame>> {
        let is_child =
            |frame: &&Rc<Frame>| frame.parent.as_deref().is_some_and(|above| std::ptr::eq(above, parent));
        self.frames.borrow().iter().filter(is_child).cloned().collect()
    }

    /// Whether it has the frames of more than one tab.
    pub fn is_shared(&self) -> bool {
        self.frames.borrow().iter().filter(|frame| frame.parent.is_none()).count() > 1
    }

    /// The top level of a tab, which has no document yet. It takes its name and sandbox from `earlier`.
    pub fn add_top(&self, tab: Rc<TabState>, earlier: Option<&Frame>) -> Rc<Frame> {
        let frame = self.add(tab, None, None, None);
        if let Some(earlier) = earlier {
            frame.name.replace(earlier.name.borrow().clone());
            frame.sandbox.set(earlier.sandbox.get());
        }
        frame
    }

    /// The top level of a window that a page opens.
    pub fn add_window(&self, window: &NewWindow) -> Rc<Frame> {
        let frame = self.add_top(self.agent.new_tab(Some(window.source.tab.id)), None);
        frame.name.replace(window.name.clone());
        frame.sandbox.set(window.sandbox);
        if window.keeps_opener && self.contains(&window.source) {
            frame.opener.replace(Rc::downgrade(&window.source));
        }
        frame.tab.emit(Happening::Opened);
        frame
    }

    pub(crate) fn add(
        &self,
        tab: Rc<TabState>,
        parent: Option<Rc<Frame>>,
        element: Option<NodeId>,
        key: FrameKey,
    ) -> Rc<Frame> {
        let url = DocumentInfo::default().url;
        let place = tab
            .history
            .borrow_mut()
            .new_place(Visit::to(url.clone(), ScriptMode::Off).showing(String::new()));
        let frame = Rc::new(Frame {
            tab,
            parent,
            element,
            key,
            number: self.agent.next_frame_number(),
            name: RefCell::default(),
            opener: RefCell::default(),
            sandbox: Cell::default(),
            place: RefCell::new(place),
            children_made: Cell::new(0),
            environment: RefCell::new(Rc::new(Environment::blank(url))),
            document: Cell::new(None),
            is_initial: Cell::new(true),
        });
        self.frames.borrow_mut().push(frame.clone());
        frame
    }

    /// Gives a new frame the blank document that it starts with, of which history knows nothing.
    pub fn start_blank(&self, dom: &mut Dom, frame: &Frame, document: NodeId, creator: Option<&Frame>) {
        let inherited = creator.and_then(|creator| Some((creator.environment(), creator.document()?)));
        let (initiator, scripting) = inherited
            .map(|(environment, document)| {
                (environment.initiator(dom, document), dom.info(document).scripting)
            })
            .unzip();
        match initiator {
            Some(_) => {
                let blank = Source::blank(&self.agent, initiator, ScriptMode::Off);
                self.install(dom, frame, document, &blank, scripting == Some(true));
                dom.info_mut(document).quirks = dom::QuirksMode::Quirks;
                let [html, head, body] =
                    ["html", "head", "body"].map(|tag| dom.create_html_element(document, tag));
                for (parent, child) in [(html, head), (html, body), (document, html)] {
                    dom.append(parent, child);
                }
            }
            None => frame.document.set(Some(document)),
        }
    }

    /// Makes `document`, which is empty and about to be parsed from `source`, the frame's own.
    pub fn commit(&self, dom: &mut Dom, frame: &Frame, document: NodeId, source: &Source, scripting: bool) {
        self.leave(dom, frame);
        let mut visit = source.visit.clone();
        if frame.is_initial.replace(false) && frame.parent.is_some() && visit.landing == Landing::Push {
            visit.landing = Landing::Replace;
        }
        frame.place.replace(frame.tab.history.borrow_mut().land(frame.key, visit));
        self.install(dom, frame, document, source, scripting);
        if frame.parent.is_none() {
            frame.tab.emit(Happening::Navigation(Stage::Committed, source.response.url.clone()));
        }
    }

    /// Makes `document` the frame's own, without a word to history.
    pub fn install(&self, dom: &mut Dom, frame: &Frame, document: NodeId, source: &Source, scripting: bool) {
        let environment = source.environment(frame);
        let inherited_base = match frame.element {
            Some(element) => Some(dom.base_url(element)),
            None => source.visit.initiator.as_ref().map(|initiator| initiator.url.clone()),
        };
        *dom.info_mut(document) = DocumentInfo {
            scripting: scripting && environment.sandbox.allows(Permission::Scripts),
            links: dom.info(document).links.clone(),
            inherited_base,
            ..source.body.document_info(source.response.url.clone())
        };
        match frame.element {
            Some(element) => dom.set_content_document(element, document),
            None => dom.bring_to_front(document),
        }
        frame.environment.replace(Rc::new(environment));
        frame.document.set(Some(document));
    }

    /// Ends the frame's document and the frames in it, keeping what history needs of them.
    pub fn leave(&self, dom: &Dom, frame: &Frame) {
        for child in self.children(frame) {
            self.remove(dom, &child);
        }
        frame.children_made.set(0);
        if let Some(document) = frame.document.take() {
            frame.place().document.form_state.replace(dom.save_form_state(document));
        }
    }

    /// Takes a frame out of the tree. The limit on frames bounds the recursion.
    pub fn remove(&self, dom: &Dom, frame: &Frame) {
        self.leave(dom, frame);
        self.frames.borrow_mut().retain(|known| !std::ptr::eq(&**known, frame));
    }

    /// A later load of a frame takes the place of an earlier one.
    pub fn request(&self, request: Request) {
        let mut requests = self.requests.borrow_mut();
        if let Request::Load(frame, _) = &request {
            requests
                .retain(|earlier| !matches!(earlier, Request::Load(other, _) if Rc::ptr_eq(other, frame)));
        }
        requests.push_back(request);
    }

    pub fn take_request(&self) -> Option<Request> {
        self.requests.borrow_mut().pop_front()
    }

    pub fn has_requests(&self) -> bool {
        !self.requests.borrow().is_empty()
    }

    /// Whether the tab of this frame has asked to go elsewhere.
    pub fn is_leaving(&self, frame: &Frame) -> bool {
        let leaves =
            |request: &Request| matches!(request, Request::Load(top, _) if top.tab.id == frame.tab.id);
        self.requests.borrow().iter().any(leaves)
    }

    /// `window.stop()`.
    pub fn cancel_load(&self, frame: &Frame) {
        let is_its_load =
            |request: &Request| matches!(request, Request::Load(top, _) if std::ptr::eq(&**top, frame));
        self.requests.borrow_mut().retain(|request| !is_its_load(request));
    }
}

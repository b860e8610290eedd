//! The open page: its documents, and the response that they came from.

mod body;
mod engine;
pub(crate) mod frames;
mod sheets;

use std::cell::RefCell;
use std::rc::Rc;

use dom::{Dom, NodeId};
use style::Styles;
use url::Url;

use crate::browser::{Browser, Durable};
use crate::error::{Error, ErrorKind, Result};
use crate::navigation::Refresh;
use crate::tools::params;

pub(crate) use body::{Body, Format};
use frames::Frames;

pub(crate) struct Page {
    /// Declared first, so that scripts end before their document does.
    pub scripts: Option<web::Scripts>,
    pub dom: Rc<RefCell<Dom>>,
    pub styles: Rc<Styles>,
    memo: reader::Memo,
    pub navigation_id: String,
    /// `None` before the first navigation.
    pub source: Option<Source>,
    /// Whether the page's own scripts ran. `eval` starts an engine without running them.
    pub ran_scripts: bool,
    pub challenge: Option<reader::signals::Challenge>,
    /// A refresh that was not followed.
    pub refresh: Option<Refresh>,
    /// The hint of the latest escalation, for readers to pass on.
    pub warning: Option<&'static str>,
    pub frames: Frames,
}

/// Where a page came from.
pub(crate) struct Source {
    /// Without its bytes, which `body` holds as text.
    pub response: net::Response,
    pub byte_count: usize,
    pub body: Body,
    /// Why part of the body is not in the document.
    pub cut_short: Option<String>,
}

impl Page {
    pub fn blank(durable: &Durable) -> Self {
        Self {
            scripts: None,
            dom: Rc::new(RefCell::new(Dom::new(durable.refs.clone()))),
            styles: Rc::new(Styles::new()),
            memo: reader::Memo::default(),
            navigation_id: String::new(),
            source: None,
            ran_scripts: false,
            challenge: None,
            refresh: None,
            warning: None,
            frames: Frames::default(),
        }
    }

    pub fn source(&self) -> Result<&Source> {
        self.source
            .as_ref()
            .ok_or_else(|| Error::new(ErrorKind::NoPage, "no page is open; call navigate first"))
    }

    /// The address now, after any fragment link or `pushState`.
    pub fn url(&self) -> Url {
        let dom = self.dom.borrow();
        dom.info(dom.document()).url.clone()
    }

    /// Whether the page has scripts that were not run.
    pub fn has_idle_scripts(&self) -> bool {
        let dom = self.dom.borrow();
        !self.ran_scripts && dom.descendants(dom.document()).any(|node| dom.tag(node) == "script")
    }

    /// Runs a reader on the top-level document.
    pub fn read<T>(&self, reader: impl FnOnce(&reader::Page) -> T) -> T {
        let document = self.dom.borrow().document();
        self.read_at(document, false, reader)
    }

    /// Runs a reader on the document that holds `node`.
    pub fn read_at<T>(
        &self,
        node: NodeId,
        include_hidden: bool,
        reader: impl FnOnce(&reader::Page) -> T,
    ) -> T {
        let dom = self.dom.borrow();
        let page = reader::Page::new(&dom, &self.styles, dom.owner(node));
        reader(&page.remembering(&self.memo).including_hidden(include_hidden))
    }

    /// The element that a ref names, if it is still in the page.
    pub fn element(&self, reference: &str) -> Result<NodeId> {
        let parsed = params::reference(reference)?;
        let dom = self.dom.borrow();
        dom.resolve(parsed).filter(|&node| frames::is_in_page(&dom, node)).ok_or_else(|| {
            let message =
                format!("{parsed} is not in the current page; get a new ref from query or snapshot");
            Error::new(ErrorKind::StaleRef, message)
        })
    }

    /// On whose behalf a request from `document` is made.
    pub fn initiator(&self, document: NodeId) -> net::Initiator {
        let Some(source) = &self.source else {
            // The blank page holds only what the caller put there.
            let (space, referrer_policy) = (net::AddressSpace::Private, Default::default());
            return net::Initiator { url: self.url(), top: self.url(), space, referrer_policy };
        };
        let mut initiator = source.response.as_initiator();
        let dom = self.dom.borrow();
        let url = &dom.info(document).url;
        if url.scheme() != "about" {
            initiator.url = url.clone();
        }
        if let Some(space) = self.frames.space_of(document) {
            initiator.space = space;
        }
        let declared =
            dom.head(document).into_iter().flat_map(|head| dom.child_elements(head)).filter(|&meta| {
                dom.tag(meta) == "meta"
                    && dom.attr(meta, "name").is_some_and(|name| name.eq_ignore_ascii_case("referrer"))
            });
        if let Some(policy) =
            declared.filter_map(|meta| net::ReferrerPolicy::parse(dom.attr(meta, "content")?)).last()
        {
            initiator.referrer_policy = policy;
        }
        initiator
    }
}

impl Browser {
    /// Runs a reader that depends on what is visible, and passes on what is known to be wrong with the page.
    pub fn read_visible<T>(&mut self, include_hidden: bool, reader: impl FnOnce(&reader::Page) -> T) -> T {
        let document = self.page.dom.borrow().document();
        self.read_visible_at(document, include_hidden, reader)
    }

    pub fn read_visible_at<T>(
        &mut self,
        node: NodeId,
        include_hidden: bool,
        reader: impl FnOnce(&reader::Page) -> T,
    ) -> T {
        self.load_sheets();
        self.warn_if_incomplete();
        self.page.read_at(node, include_hidden, reader)
    }

    pub fn warn_if_incomplete(&mut self) {
        if self.page.warning.is_some() && self.page.ran_scripts {
            // Scripts may have finished the page since.
            drop(self.assess());
        }
        match self.page.warning {
            _ if self.page.source.is_none() => self.advise("No page is open; call navigate first."),
            Some(hint) => self.advise(hint),
            None => {}
        }
    }
}

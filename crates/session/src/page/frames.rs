//! Frames of a static page, loaded only when a tool enters them. With scripts, `web` loads them.

use std::collections::{HashMap, HashSet};
use std::time::{Duration, Instant};

use dom::{Dom, NodeId};
use url::Url;

use super::Body;
use crate::browser::Browser;

/// A slow advertisement must not use up the call.
const PATIENCE: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(crate) struct Frames {
    /// Frame elements that were loaded, or failed to.
    tried: HashSet<NodeId>,
    /// Where each frame's document came from, since a public frame may not lead to private addresses.
    spaces: HashMap<NodeId, net::AddressSpace>,
}

impl Frames {
    pub fn space_of(&self, document: NodeId) -> Option<net::AddressSpace> {
        self.spaces.get(&document).copied()
    }
}

pub(crate) fn is_frame(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.tag(node), "iframe" | "frame")
}

/// The top-level document, then those of its loaded frames.
pub(crate) fn documents(dom: &Dom) -> Vec<NodeId> {
    let mut found = vec![dom.document()];
    let mut next = 0;
    while let Some(&document) = found.get(next) {
        found.extend(frames_in(dom, document).filter_map(|frame| dom.content_document(frame)));
        next += 1;
    }
    found
}

pub(crate) fn frames_in(dom: &Dom, document: NodeId) -> impl Iterator<Item = NodeId> {
    dom.flat_traverse(document).filter_map(|edge| match edge {
        dom::Edge::Open(node) if is_frame(dom, node) => Some(node),
        _ => None,
    })
}

/// The node, then the frame elements that contain it, innermost first.
fn through_frames(dom: &Dom, node: NodeId) -> impl Iterator<Item = NodeId> {
    std::iter::successors(Some(node), |&node| dom.frame_element(dom.owner(node)))
}

pub(super) fn is_in_page(dom: &Dom, node: NodeId) -> bool {
    through_frames(dom, node).all(|node| dom.is_connected(node))
        && through_frames(dom, node).last().is_some_and(|outermost| dom.owner(outermost) == dom.document())
}

/// The URL to fetch for a frame. One that includes itself, at any depth, stays empty.
fn frame_url(dom: &Dom, frame: NodeId) -> Option<Url> {
    let url = dom.resolve_url(frame, dom.attr(frame, "src")?)?;
    let same = |other: &Url| other[..url::Position::AfterQuery] == url[..url::Position::AfterQuery];
    let recursive = through_frames(dom, frame).any(|frame| same(&dom.info(dom.owner(frame)).url));
    (matches!(url.scheme(), "http" | "https") && !recursive).then_some(url)
}

impl Browser {
    /// Loads every visible frame that is not loaded yet, level by level.
    pub fn load_frames(&mut self) {
        if self.page.ran_scripts || self.page.challenge.is_some() {
            return;
        }
        let deadline = self.budget().deadline.min(Instant::now() + PATIENCE);
        loop {
            let mut frames = self.untried_frames();
            let allowance = self.config().max_frames.saturating_sub(self.page.frames.tried.len());
            if frames.len() > allowance {
                self.advise("Some frames were not loaded: the page has more than --max-frames.");
                frames.truncate(allowance);
            }
            if frames.is_empty() {
                return;
            }
            self.page.frames.tried.extend(&frames);
            self.fetch_frames(&frames, deadline);
        }
    }

    fn untried_frames(&self) -> Vec<NodeId> {
        let dom = self.page.dom.borrow();
        let untried = |document| {
            let page = reader::Page::new(&dom, &self.page.styles, document);
            let wanted = |frame: &NodeId| !self.page.frames.tried.contains(frame) && page.is_readable(*frame);
            frames_in(&dom, document).filter(wanted).collect::<Vec<_>>()
        };
        documents(&dom).into_iter().flat_map(untried).collect()
    }

    fn fetch_frames(&mut self, frames: &[NodeId], deadline: Instant) {
        let (mut fetched, mut requests) = (Vec::new(), Vec::new());
        for &frame in frames {
            let dom = self.page.dom.borrow();
            if let Some(markup) = dom.attr(frame, "srcdoc").map(str::to_owned) {
                drop(dom);
                self.show_markup_in_frame(frame, markup);
            } else if let Some(url) = frame_url(&dom, frame) {
                let request = net::Request::get(url, net::Destination::Frame, deadline);
                requests.push(request.initiated_by(self.page.initiator(dom.owner(frame))));
                fetched.push(frame);
            }
        }
        for (frame, response) in fetched.into_iter().zip(self.durable.client.fetch_all(requests)) {
            match response {
                Ok(response) => self.show_in_frame(frame, &response),
                Err(cause) => {
                    let reference = self.page.dom.borrow().reference(frame);
                    self.advise(format!("The frame {reference} did not load: {}", cause.message));
                }
            }
        }
    }

    pub fn show_in_frame(&mut self, frame: NodeId, response: &net::Response) {
        let body = Body::decode(response, self.budget().deadline);
        self.fill_frame(frame, &body, &response.url, Some(response.space));
    }

    fn show_markup_in_frame(&mut self, frame: NodeId, markup: String) {
        let space = self.page.frames.space_of(self.page.dom.borrow().owner(frame));
        let url = Url::parse("about:srcdoc").expect("a constant");
        self.fill_frame(frame, &Body::html(markup), &url, space);
    }

    fn fill_frame(&mut self, frame: NodeId, body: &Body, url: &Url, space: Option<net::AddressSpace>) {
        let deadline = self.budget().deadline;
        let mut dom = self.page.dom.borrow_mut();
        let document = dom.create_document(dom::DocumentInfo::default());
        dom.set_content_document(frame, Some(document));
        body.label(&mut dom, document, url);
        let cut_short = body.parse(&mut dom, document, &self.durable.config, deadline);
        drop(dom);
        self.page.frames.tried.insert(frame);
        self.page.frames.spaces.extend(space.map(|space| (document, space)));
        if let Some(cause) = cut_short {
            self.advise(format!("A frame is incomplete: {cause}"));
        }
    }
}

//! Frames within a page: when an element has one, what it loads, and who may be shown in it.
//! <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#process-the-iframe-attributes>

use std::hash::BuildHasher;
use std::rc::Rc;

use dom::{Dom, Edge, NodeId};
use net::{ReferrerPolicy, Response};
use rustc_hash::FxBuildHasher;
use url::{Origin, Url};

use crate::csp::{directives, matches_source};
use crate::{Frame, FrameTree, Landing, Limit, Visit, without_fragment};

pub fn is_frame(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.tag(node), "iframe" | "frame")
}

pub fn frames_in(dom: &Dom, document: NodeId) -> impl Iterator<Item = NodeId> {
    dom.flat_traverse(document).filter_map(|edge| match edge {
        Edge::Open(node) if is_frame(dom, node) => Some(node),
        _ => None,
    })
}

/// A document, then those of the frames in it that have one.
pub fn documents(dom: &Dom, top: NodeId) -> Vec<NodeId> {
    let (mut found, mut next) = (vec![top], 0);
    while let Some(&document) = found.get(next) {
        found.extend(frames_in(dom, document).filter_map(|frame| dom.content_document(frame)));
        next += 1;
    }
    found
}

impl FrameTree {
    /// Gives a frame element its frame, which has no document yet. `None` if its own document is in none, or past
    /// the limit.
    pub fn attach(&self, dom: &Dom, element: NodeId) -> Option<Rc<Frame>> {
        let parent = self.frame_of(dom.owner(element)).filter(|_| dom.is_connected(element))?;
        let limit = self.agent.limits.frames;
        if self.frames().iter().filter(|frame| frame.parent.is_some()).count() >= limit {
            parent.tab.emit(Limit::Frames(limit));
            return None;
        }
        let ordinal = parent.children_made.replace(parent.children_made.get() + 1);
        let key = (parent.place().document.id, ordinal, FxBuildHasher.hash_one(dom.attr(element, "src")));
        let frame = self.add(parent.tab.clone(), Some(parent), Some(element), Some(key));
        frame.name.replace(dom.attr(element, "name").unwrap_or_default().to_owned());
        frame.read_sandbox(dom);
        Some(frame)
    }

    /// For an element that has left its document.
    pub fn detach(&self, dom: &mut Dom, frame: &Frame) {
        self.remove(dom, frame);
        frame.tab.history.borrow_mut().forget(frame.key);
        frame.element.inspect(|&element| dom.set_content_document(element, None));
    }

    /// What a frame's element asks it to show. `None` leaves it as it is.
    pub fn visit_of_element(&self, dom: &Dom, frame: &Frame) -> Option<Visit> {
        let (element, parent) = (frame.element?, frame.parent.as_ref()?);
        frame.read_sandbox(dom);
        let markup = dom.attr(element, "srcdoc").filter(|_| dom.tag(element) == "iframe");
        let src = dom
            .attr(element, "src")
            .filter(|src| !src.is_empty())
            .and_then(|src| dom.resolve_url(element, src));
        let url = match markup {
            Some(_) => Url::parse("about:srcdoc").ok()?,
            None => src.unwrap_or_else(|| dom::DocumentInfo::default().url),
        };
        let mut initiator = parent.environment().initiator(dom, dom.owner(element));
        let policy = dom.attr(element, "referrerpolicy").and_then(ReferrerPolicy::parse);
        initiator.referrer_policy = policy.unwrap_or(initiator.referrer_policy);
        let history = frame.tab.history.borrow();
        let is_replacement = frame.is_initial() || url == frame.place().url;
        let visit = Visit {
            initiator: Some(initiator),
            landing: if is_replacement { Landing::Replace } else { Landing::Push },
            by_user: self.agent.user.is_acting(),
            ..Visit::to(url, history.script_mode())
        };
        let remembered =
            history.place(history.current, frame.key).map(|place| place.revisit(history.current));
        match (markup, visit.url.scheme()) {
            (Some(markup), _) => Some(visit.showing(markup.into())),
            (_, "about") => (!frame.is_initial()).then(|| visit.showing(String::new())),
            (_, "http" | "https")
                if frame.is_initial() && remembered.as_ref().is_some_and(Visit::is_safe) =>
            {
                remembered
            }
            (_, "http" | "https" | "data" | "blob") => (!frame.would_recurse(&visit.url)).then_some(visit),
            _ => None,
        }
    }
}

impl Frame {
    /// The attribute takes effect with the next document.
    pub(crate) fn read_sandbox(&self, dom: &Dom) {
        let (Some(element), Some(parent)) = (self.element, &self.parent) else { return };
        let outer = parent.environment().sandbox;
        self.sandbox.set(dom.attr(element, "sandbox").map_or(outer, |tokens| outer.and(tokens)));
    }

    /// As in Chromium, a page may show itself in a frame, but not in that frame's frame.
    pub(crate) fn would_recurse(&self, url: &Url) -> bool {
        self.ancestors().filter(|above| without_fragment(&above.place().url) == without_fragment(url)).count()
            > 1
    }
}

/// `frame-ancestors` or, without it, `X-Frame-Options`.
/// <https://html.spec.whatwg.org/multipage/speculative-loading.html#the-x-frame-options-header>
pub(crate) fn may_be_framed(response: &Response, frame: &Frame) -> bool {
    let own = response.url.origin();
    let all_ancestors =
        |fits: &dyn Fn(&Origin) -> bool| frame.ancestors().all(|above| fits(above.environment().origin()));
    let mut policies = directives(response, "frame-ancestors").peekable();
    if policies.peek().is_some() {
        return policies.all(|sources| {
            all_ancestors(&|origin| {
                sources.split_ascii_whitespace().any(|source| matches_source(source, origin, &own))
            })
        });
    }
    let mut options: Vec<_> = response.header_list("x-frame-options").map(str::to_ascii_lowercase).collect();
    options.dedup();
    match &options[..] {
        [option] if option == "sameorigin" => all_ancestors(&|origin| *origin == own),
        [option] => option != "deny",
        several => {
            !several.iter().any(|option| matches!(option.as_str(), "deny" | "sameorigin" | "allowall"))
        }
    }
}

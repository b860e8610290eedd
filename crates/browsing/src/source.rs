//! A response on its way to becoming a frame's document: the one path for tabs and frames, with scripts or without.

use dom::DocumentInfo;
use net::{Initiator, Response};
use url::{Origin, Url};

use crate::csp::{UPGRADE_INSECURE_REQUESTS, directives};
use crate::embedding::may_be_framed;
use crate::{
    Body, Environment, File, Frame, Happening, Permission, Problem, Refusal, Sandbox, ScriptMode, UserAgent,
    Visit,
};

/// Where a document comes from.
#[derive(Clone)]
pub struct Source {
    /// The visit that shows it again.
    pub visit: Visit,
    /// Without its bytes if it is a web page, which `body` holds as text.
    pub response: Response,
    pub byte_count: usize,
    pub body: Body,
}

impl Source {
    pub fn new(agent: &UserAgent, visit: Visit, mut response: Response) -> Self {
        let (mut body, byte_count) = (Body::decode(&response), response.body.len());
        (agent.convert)(&mut body, &response, agent);
        let visit = visit.remembering(&response);
        if body.can_have_scripts() && !is_offered_for_saving(&visit, &response) {
            response.body = net::Bytes::new();
        }
        Self { visit, response, byte_count, body }
    }

    /// An empty document, on behalf of `creator` or else of nobody.
    pub fn blank(agent: &UserAgent, creator: Option<Initiator>, scripts: ScriptMode) -> Self {
        let url = DocumentInfo::default().url;
        let response = Response::local(url.clone(), "text/html; charset=utf-8", "");
        Self::new(agent, Visit { initiator: creator, by_user: false, ..Visit::to(url, scripts) }, response)
    }

    /// Whether the frame stays as it is.
    pub fn is_no_content(visit: &Visit, response: &Response) -> bool {
        visit.initiator.is_some() && net::is_no_content(response.status)
    }

    /// What a frame within a page shows after a visit, if anything new. One that failed to load is left empty.
    pub fn for_frame(
        agent: &UserAgent,
        frame: &Frame,
        visit: Visit,
        fetched: Result<Response, net::Error>,
    ) -> Option<Self> {
        let (scripts, landing) = (visit.scripts, visit.landing);
        let nothing = || {
            let blank = Self::blank(agent, None, scripts);
            Some(Self { visit: Visit { landing, ..blank.visit }, ..blank })
        };
        let Ok(response) = fetched else { return nothing() };
        if Self::is_no_content(&visit, &response) {
            return None;
        }
        let source = Self::new(agent, visit, response);
        if source.is_attachment() {
            frame.tab.emit(match frame.sandbox.get().allows(Permission::Downloads) {
                true => Happening::File(source.file()),
                false => Refusal::Sandbox(Permission::Downloads).into(),
            });
            return None;
        }
        if !may_be_framed(&source.response, frame) {
            frame.tab.emit(Problem::from(Refusal::Framing(source.response.url)));
            return nothing();
        }
        Some(source)
    }

    /// Whether a browser would save it and stay on its page.
    pub fn is_attachment(&self) -> bool {
        is_offered_for_saving(&self.visit, &self.response)
    }

    /// The response with its body, which for a web page is made again from its text.
    pub fn held_response(&self) -> Response {
        let mut response = self.response.clone();
        if response.body.is_empty() && self.body.can_have_scripts() {
            let (bytes, encoding, _) = self.body.encoding.encode(&self.body.text);
            let label = format!("{}; charset={}", self.body.content_type, encoding.name());
            if let Ok(label) = net::HeaderValue::try_from(label) {
                response.headers.insert("content-type", label);
            }
            response.body = bytes.into_owned().into();
        }
        response
    }

    pub fn file(&self) -> File {
        File { response: self.response.clone(), suggested_name: self.visit.download.clone() }
    }

    /// Who a document made from it is, in `frame`.
    pub fn environment(&self, frame: &Frame) -> Environment {
        let (response, initiator) = (&self.response, self.visit.initiator.as_ref());
        let policies = directives(response, "sandbox");
        let sandbox = policies.fold(frame.sandbox.get(), Sandbox::and);
        let mut creator = match initiator {
            Some(initiator) if !response.url.has_host() => initiator.clone(),
            _ => response.as_initiator(),
        };
        if response.url.scheme() == "data" || !sandbox.allows(Permission::SameOrigin) {
            creator.origin = Origin::new_opaque();
        }
        creator.upgrades |= directives(response, UPGRADE_INSECURE_REQUESTS).next().is_some()
            || frame.ancestors().any(|above| above.environment().creator.upgrades);
        match frame.ancestors().last().map(|top| top.environment()) {
            Some(top) => {
                (creator.top, creator.received) = (top.creator.url.clone(), top.creator.received.clone())
            }
            None => creator.top = creator.url.clone(),
        }
        let inherited =
            initiator.filter(|_| response.url.scheme() == "about").map(|initiator| &initiator.url);
        let referrer = response.referrer.as_ref().or(inherited).map(Url::to_string).unwrap_or_default();
        Environment::new(creator, referrer, sandbox, response.claim.clone())
    }
}

fn is_offered_for_saving(visit: &Visit, response: &Response) -> bool {
    (response.is_success() && visit.download.is_some())
        || net::is_attachment(response.status, &response.headers)
}

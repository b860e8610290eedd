//! How a linked style sheet is asked for, when it is accepted, and who may read its rules.

use std::cell::RefCell;
use std::collections::HashSet;

use dom::{Dom, NodeId, QuirksMode};
use net::{Credentials, Mode, Response, Tainting};
use url::{Origin, Url};

use crate::{FrameTree, integrity};

/// The `crossorigin` attribute of an element that loads something.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum CrossOrigin {
    #[default]
    Unset,
    Anonymous,
    UseCredentials,
}

impl CrossOrigin {
    pub fn parse(attribute: Option<&str>) -> Self {
        match attribute {
            None => Self::Unset,
            Some(value) if value.eq_ignore_ascii_case("use-credentials") => Self::UseCredentials,
            Some(_) => Self::Anonymous,
        }
    }

    pub fn apply(self, request: net::Request) -> net::Request {
        match self {
            Self::Unset => request,
            Self::Anonymous => {
                net::Request { mode: Mode::Cors, credentials: Credentials::SameOrigin, ..request }
            }
            Self::UseCredentials => {
                net::Request { mode: Mode::Cors, credentials: Credentials::Include, ..request }
            }
        }
    }
}

/// The origins that may read each sheet, by the URL that was asked for.
#[derive(Default)]
pub struct Readers(RefCell<HashSet<(Url, Origin)>>);

impl Readers {
    pub fn allows(&self, url: &Url, origin: &Origin) -> bool {
        url.scheme() == "data" || self.0.borrow().contains(&(url.clone(), origin.clone()))
    }
}

/// The element's own attribute applies to the sheet that it links, and not to that one's imports.
fn attribute<'a>(dom: &'a Dom, owner: NodeId, url: &Url, name: &str) -> Option<&'a str> {
    dom.attr(owner, name).filter(|_| {
        dom.attr(owner, "href").and_then(|href| dom.resolve_url(owner, href)).as_ref() == Some(url)
    })
}

/// How to ask for a sheet that `owner`, a `link` or `style` element, links or imports.
pub fn cross_origin(dom: &Dom, owner: NodeId, url: &Url) -> CrossOrigin {
    CrossOrigin::parse(attribute(dom, owner, url, "crossorigin"))
}

/// The text of the sheet that `owner` wants from `url`, if the response may serve as one.
/// <https://html.spec.whatwg.org/multipage/links.html#link-type-stylesheet>
pub fn accept(tree: &FrameTree, dom: &Dom, owner: NodeId, url: &Url, response: &Response) -> Option<String> {
    let origin = tree.frame_of(dom.owner(owner))?.environment().origin().clone();
    let (essence, charset) = response.mime().map(|mime| (mime.essence, mime.charset)).unzip();
    let is_lenient = dom.info(owner).quirks == QuirksMode::Quirks && response.tainting != Tainting::Opaque;
    // Servers that answer every path with their home page must not have it read as CSS.
    let is_css =
        essence.is_none_or(|essence| essence == "text/css" || (is_lenient && essence != "text/html"));
    let metadata = attribute(dom, owner, url, "integrity").unwrap_or_default();
    if !(response.is_success() && is_css && integrity::holds(metadata, &response.body, response.tainting)) {
        return None;
    }
    let own = (url.origin() == response.url.origin()).then(|| url.origin());
    let readers = own.into_iter().chain((response.tainting != Tainting::Opaque).then_some(origin));
    tree.sheet_readers.0.borrow_mut().extend(readers.map(|origin| (url.clone(), origin)));
    let declared = charset.flatten().and_then(|label| encoding_rs::Encoding::for_label(label.as_bytes()));
    Some(declared.unwrap_or(dom.info(owner).encoding).decode(&response.body).0.into_owned())
}

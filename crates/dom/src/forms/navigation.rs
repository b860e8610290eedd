//! The request that a link or form asks for. Making it is the caller's job.

use url::Url;

use crate::{Dom, NodeId};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Post,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Body {
    pub content_type: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Navigation {
    /// Of any scheme: `javascript:` and `mailto:` are the caller's to judge.
    pub url: Url,
    pub method: Method,
    pub body: Option<Body>,
    /// The document that asked.
    pub source: NodeId,
    /// The frame to navigate, by name or keyword; empty for the source's own.
    pub target: String,
    pub form: Option<NodeId>,
    /// A keyword that overrides the document's policy.
    pub referrer_policy: Option<String>,
    /// Whether a window that it opens gets an `opener`.
    pub keeps_opener: bool,
    /// The file name that a `download` attribute suggests, which may be empty.
    pub download: Option<String>,
    /// Whether it takes the place of the current history entry.
    pub replace: bool,
}

impl Navigation {
    pub fn get(url: Url, source: NodeId) -> Self {
        Self {
            url,
            method: Method::Get,
            body: None,
            source,
            target: String::new(),
            form: None,
            referrer_policy: None,
            keeps_opener: true,
            download: None,
            replace: false,
        }
    }
}

impl Dom {
    /// The `href` of an HTML or SVG link, as written.
    pub fn link_href(&self, node: NodeId) -> Option<&str> {
        match (self.tag(node), self.local_name(node)) {
            ("a" | "area", _) => self.attr(node, "href"),
            // In SVG, the attribute may be `xlink:href`.
            (_, "a") => {
                self.attrs(node).iter().find(|attr| &*attr.name.local == "href").map(|attr| &*attr.value)
            }
            _ => None,
        }
    }

    /// <https://html.spec.whatwg.org/multipage/links.html#following-hyperlinks-2>
    pub fn follow_link(&self, link: NodeId) -> Option<Navigation> {
        let url = self.resolve_url(link, self.link_href(link)?)?;
        let download = self.attr(link, "download").map(Into::into);
        Some(Navigation { download, ..self.navigation_from(link, url, self.attr(link, "target")) })
    }

    /// A GET on behalf of a link or form.
    pub(super) fn navigation_from(&self, element: NodeId, url: Url, target: Option<&str>) -> Navigation {
        let document = self.owner(element);
        let base_target =
            || self.metadata_tagged(document, "base").find_map(|base| self.attr(base, "target"));
        let (target, no_referrer) =
            (target.or_else(base_target).unwrap_or(""), self.has_relation(element, "noreferrer"));
        let policy = if no_referrer { Some("no-referrer") } else { self.attr(element, "referrerpolicy") };
        Navigation {
            target: target.into(),
            referrer_policy: policy.map(Into::into),
            keeps_opener: !(no_referrer || self.has_relation(element, "noopener"))
                && (self.has_relation(element, "opener") || !target.eq_ignore_ascii_case("_blank")),
            ..Navigation::get(url, document)
        }
    }
}

//! `download`: from a URL, a link or a page to a file.

use browsing::File;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use url::Url;

use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::download::{Wanted, save};
use crate::error::{Error, Result, from_tab};
use crate::urls::absolute_url;

pub(super) const DOWNLOAD: Tool = Tool {
    name: "download",
    title: "Download",
    group: "session",
    summary: "Save a URL, a link, or the page's latest file.",
    details: "Without `url` or `ref`, saves what the page last received or made: an attachment, the answer to a POST \
        or a blob. That is never fetched again. Anything else streams with the session's cookies, and leaves the page as it is. Without `path`, or with a \
        folder, the file gets the server's name and never replaces another. An HTTP error saves \
        nothing.",
    example: r#"{"url":"https://example.com/report.csv","path":"report.csv"}"#,
    effects: Effects::ACTS,
    plain_text: false,
    shorthand: &["url", "path"],
    handler: Handler::of::<Download>(),
};

#[derive(Deserialize, JsonSchema)]
struct Download {
    /// What to fetch.
    url: Option<String>,
    /// A link, image or other element with an href or src.
    r#ref: Option<String>,
    /// A file or folder; by default the --files folder, or else the current one.
    path: Option<String>,
}

impl Call for Download {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let (held, path) = (latest_file(cx), self.path.as_deref());
        let (url, initiator, suggested) = match (self.url, self.r#ref) {
            (None, None) => {
                let nothing =
                    || Error::invalid_params("download: the page has received no file; give `url` or `ref`");
                let file = held.ok_or_else(nothing)?;
                return save(&cx.config, Wanted::Held(Box::new(file.response)), path, file.suggested_name);
            }
            (Some(url), None) => match held.filter(|file| file.response.url.as_str() == url) {
                Some(file) => {
                    return save(
                        &cx.config,
                        Wanted::Held(Box::new(file.response)),
                        path,
                        file.suggested_name,
                    );
                }
                None => {
                    let visit = cx.visit(absolute_url(&url)?, Default::default());
                    (visit.url, visit.initiator, None)
                }
            },
            (None, Some(reference)) => {
                let element = cx.element(&reference)?;
                let found =
                    cx.page().peek_at(element, |page, node| address_of(page.dom, node)).map_err(from_tab)?;
                let (url, suggested) = found.ok_or_else(|| {
                    Error::invalid_params(format!("{reference} has no href or src to download"))
                })?;
                if !url.has_host() {
                    return Err(Error::invalid_params(format!(
                        "{reference} is a {}: URL; click it, then call download without a ref",
                        url.scheme()
                    )));
                }
                (url, Some(cx.page().initiator(Some(element))), suggested)
            }
            _ => return Err(Error::invalid_params("download: give either `url` or `ref`")),
        };
        let request =
            net::Request { initiator, ..net::Request::get(url, net::Destination::Download, cx.deadline()) };
        save(&cx.config, Wanted::Fetched(cx.client(), Box::new(request)), path, suggested)
    }
}

/// What the open page has made, or else the page itself if it is a file or answered a POST, or else an earlier page's.
fn latest_file(cx: &Context) -> Option<File> {
    let latest = cx.records.file.borrow().clone();
    let own = latest.clone().filter(|(page, _)| *page == cx.page().id());
    let itself = cx.page().source.as_ref().and_then(|source| match &source.visit.answer {
        _ if !source.response.body.is_empty() => Some(source.file()),
        Some(answer) if source.visit.post.is_some() => {
            Some(File { response: answer.clone(), suggested_name: None })
        }
        _ => None,
    });
    own.map(|(_, file)| file).or(itself).or(latest.map(|(_, file)| file))
}

/// Where an element leads, and the name that it suggests.
fn address_of(dom: &dom::Dom, node: dom::NodeId) -> Option<(Url, Option<String>)> {
    let link = dom.flat_path(node).find(|&node| dom.link_href(node).is_some());
    let address = link.and_then(|link| dom.link_href(link)).or_else(|| dom.attr(node, "src"))?;
    Some((dom.resolve_url(node, address)?, link.and_then(|link| dom.attr(link, "download")).map(Into::into)))
}

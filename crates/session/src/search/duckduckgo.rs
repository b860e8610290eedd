//! DuckDuckGo's HTML page. It has no contract, so a page that is not recognised is an error.

use dom::{Dom, NodeId};
use url::form_urlencoded;

use super::{Hit, ask, failure, refusal, request};
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result};
use crate::urls::absolute_url;

const SERVICE: &str = "DuckDuckGo";
const WAY_OUT: &str = "set BRAVE_API_KEY or --searxng-url to search another way";
const BLOCK: &str = "form#challenge-form, [class*=anomaly-modal], [id*=anomaly-modal]";
const RESULT: &str = "#links .web-result:not(.result--ad)";
const EMPTY_LIST: &str = "#links, .no-results";

pub(super) fn search(cx: &Context, query: &str) -> Result<Vec<Hit>> {
    let form = form_urlencoded::Serializer::new(String::new()).append_pair("q", query).finish();
    let request = request(cx, absolute_url(&cx.config.duckduckgo_url)?);
    let request = request.posting("application/x-www-form-urlencoded", form).map_err(Error::network)?;
    let response = ask(cx, SERVICE, request)?;

    let (mut dom, body) = (Dom::new(Default::default()), browsing::Body::decode(&response));
    let document = dom.document();
    *dom.info_mut(document) = body.document_info(response.url.clone());
    body.parse(&mut dom, document, cx.tabs.agent.parse_limits());

    if response.status == 202 || find(&dom, document, BLOCK).is_some() {
        return Err(refusal(format!("{SERVICE} answered with a bot check; {WAY_OUT}")));
    }
    if response.status != 200 {
        return Err(failure(SERVICE, response.status));
    }
    let hits: Vec<_> = dom
        .select(document, &dom::Selector::parse(RESULT).expect("it is a selector"))
        .into_iter()
        .filter_map(|item| hit(&dom, item))
        .collect();
    if hits.is_empty() && find(&dom, document, EMPTY_LIST).is_none() {
        return Err(Error::new(
            ErrorKind::Connect,
            format!("{SERVICE}'s answer is not a page of results; {WAY_OUT}"),
        ));
    }
    Ok(hits)
}

fn hit(dom: &Dom, item: NodeId) -> Option<Hit> {
    let text = |node| dom.text_content(node).split_whitespace().collect::<Vec<_>>().join(" ");
    let link = find(dom, item, "h2 a")?;
    let url = dom.resolve_url(link, dom.attr(link, "href")?)?;
    let unwrapped = url.query_pairs().find(|(name, _)| name == "uddg" && url.path() == "/l/");
    let target = unwrapped.as_ref().map_or(url.as_str(), |(_, target)| target);
    Hit::new(&text(link), target, &find(dom, item, ".result__snippet").map(text).unwrap_or_default())
}

fn find(dom: &Dom, root: NodeId, css: &str) -> Option<NodeId> {
    dom.select_first(root, &dom::Selector::parse(css).ok()?)
}

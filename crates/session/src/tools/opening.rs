//! Tools that start a task: `search` finds a URL, and `open` goes from a URL to understanding in one call.

use browsing::ScriptMode;
use reader::cards::{self, Card, CardOptions};
use reader::markdown::{Reading, Request, whole_lines};
use reader::model::PageModel;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use url::Url;

use super::discovery::{Discover, Discovery, Model};
use super::params::{number, within};
use super::{Call, Effects, Handler, Tool};
use crate::content::{self, Scope};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::nav::{Nav, describe};
use crate::search::{self, Engine};
use crate::urls::absolute_url;

const CONTENT_CHARS: usize = 3000;

pub(super) const OPEN: Tool = Tool {
    name: "open",
    title: "Open",
    group: "core",
    summary: "Load a URL: its start as Markdown, routes, cards, advice.",
    details: "Runs scripts only if the page is empty without them. `content` is the start of read or, on \
        a long page, the passages that answer `goal`; routes and cards are ranked for it. A path is resolved against the open page, and a bare host \
        gets https://.",
    example: r#"{"url":"https://example.com/","goal":"opening hours"}"#,
    effects: Effects::MOVES,
    plain_text: false,
    shorthand: &["url"],
    handler: Handler::of::<Open>(),
};

#[derive(Deserialize, JsonSchema)]
struct Open {
    /// A URL, a bare host, or a path from the open page.
    url: String,
    /// What you are looking for; by default the page's title.
    goal: Option<String>,
    /// Always run the page's scripts.
    #[serde(default)]
    exec_scripts: bool,
    /// The most routes.
    #[serde(default = "number::<12>")]
    discover_limit: usize,
    /// The most cards.
    #[serde(default = "number::<10>")]
    cards_limit: usize,
    /// Add page_model's result.
    #[serde(default)]
    include_page_model: bool,
}

#[derive(Serialize)]
struct Bundle {
    content: String,
    /// Characters of `read` that `content` leaves out.
    content_chars_left: usize,
    #[serde(flatten)]
    nav: Nav,
    cards: Vec<Card>,
    discover: Discovery,
    #[serde(skip_serializing_if = "Option::is_none")]
    page_model: Option<PageModel>,
    /// Where 0.0.21's bundle keeps these fields of the navigation.
    raw: Value,
}

impl Call for Open {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let base = cx.page().source.is_some().then(|| cx.page().url());
        cx.go(cx.visit(loose_url(self.url.trim(), base)?, ScriptMode::new(self.exec_scripts, true)))?;
        let (content, content_chars_left) = excerpt(cx, self.goal.as_deref());
        let all = CardOptions { selector: None, kind: None, limit: usize::MAX };
        let mut cards = cx.page().read(|page| cards::extract_cards(page, all));
        let nav = describe(cx, false)?;
        rank(&mut cards, self.goal.as_deref().unwrap_or(""));
        cards.truncate(self.cards_limit);

        let goal = self.goal.or_else(|| Some(nav.blockmap.title.clone()));
        let discover = Discover { goal: goal.clone(), limit: self.discover_limit, ..Discover::default() };
        let model = Model { goal, types: None, limit: number::<50>() };
        Ok(Bundle {
            content,
            content_chars_left,
            discover: discover.survey(cx, &nav),
            page_model: self.include_page_model.then(|| model.build(cx, Some(&nav))),
            raw: json!({
                "navigation_id": nav.navigation_id,
                "browser_route": nav.browser_route,
                "tool_recommendations": nav.advice.tool_recommendations,
            }),
            nav,
            cards,
        })
    }
}

/// A short page whole, a long one's passages for the goal, or else its start; and how many characters that leaves out.
fn excerpt(cx: &Context, goal: Option<&str>) -> (String, usize) {
    let read = |request| content::read(cx, Scope::default(), request).ok();
    let whole = read(Request::default()).map(Reading::annotated).unwrap_or_default();
    let start = whole_lines(&whole, CONTENT_CHARS);
    let passages = goal.filter(|_| start.len() < whole.len()).and_then(|goal| {
        read(Request { query: Some(goal.into()), max_chars: Some(CONTENT_CHARS), ..Request::default() })
    });
    let content =
        passages.map(|found| found.text).filter(|text| !text.is_empty()).unwrap_or_else(|| start.into());
    let left = whole.chars().count().saturating_sub(content.chars().count());
    (content, left)
}

/// A URL as a person types it, or as a page's `href` has it.
fn loose_url(text: &str, base: Option<Url>) -> Result<Url> {
    let is_web = |url: &Url| matches!(url.scheme(), "http" | "https");
    if text.contains("://") && Url::parse(text).is_ok() {
        return absolute_url(text);
    }
    let first = text.split(['/', '?', '#']).next().unwrap_or("");
    let is_file =
        mime_guess::from_path(first).first().is_some_and(|kind| kind.subtype().as_str().contains("html"));
    let is_host = first.trim_matches('.').contains(['.', ':']) && !is_file && !first.ends_with(".php");
    match base.filter(|_| !is_host).and_then(|base| base.join(text).ok()).filter(is_web) {
        Some(url) => Ok(url),
        None if first.is_empty() => absolute_url(text),
        None => absolute_url(&format!("https://{text}")),
    }
}

/// Cards that have more of the goal's words come first; the rest keep their order.
fn rank(cards: &mut [Card], goal: &str) {
    let goal = goal.to_lowercase();
    cards.sort_by_cached_key(|card| {
        let text = format!("{} {}", card.title, card.snippet.as_deref().unwrap_or("")).to_lowercase();
        std::cmp::Reverse(
            goal.split_whitespace().filter(|word| text.contains(word)).map(str::len).sum::<usize>(),
        )
    });
}

pub(super) const SEARCH: Tool = Tool {
    name: "search",
    title: "Search the web",
    group: "core",
    summary: "Search the web: title, URL and snippet.",
    details: "Uses Brave's API when a key is set, else a SearXNG instance when one is set, else \
        DuckDuckGo. A block, a bad key or a rate limit is an error; an empty list means that nothing \
        was found. The open page stays.",
    example: r#"{"query":"ferry times Oban Mull","count":5}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["query..."],
    handler: Handler::of::<Search>(),
};

#[derive(Deserialize, JsonSchema)]
struct Search {
    /// What to look for.
    query: String,
    /// 1 to 20.
    #[serde(default = "number::<5>")]
    count: usize,
    /// By default, the first that is set up.
    engine: Option<Engine>,
}

impl Call for Search {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        self.hits(cx)
    }

    fn tell(self, cx: &mut Context) -> Result<String> {
        let quoted = |text: &str| crate::plain::quoted(text, 300);
        let lines =
            |hit: &search::Hit| format!("{} {}\n  {}", quoted(&hit.title), hit.url, quoted(&hit.snippet));
        Ok(crate::plain::list(self.hits(cx)?.iter().map(lines)))
    }
}

impl Search {
    fn hits(self, cx: &Context) -> Result<Vec<search::Hit>> {
        if self.query.trim().is_empty() {
            return Err(Error::invalid_params("search: `query` is empty"));
        }
        search::search(cx, self.query.trim(), within("count", self.count, 1, 20)?, self.engine)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loose_url_is_a_host_or_a_path() {
        let base = Url::parse("http://a.test/docs/").ok();
        for (typed, url) in [
            ("example.com/x", "https://example.com/x"),
            ("localhost:8080", "https://localhost:8080/"),
            ("../about", "http://a.test/about"),
            ("intro.html?from=http://b.test", "http://a.test/docs/intro.html?from=http://b.test"),
        ] {
            assert_eq!(loose_url(typed, base.clone()).unwrap().as_str(), url);
        }
        assert!(loose_url("/about", None).is_err());
    }
}

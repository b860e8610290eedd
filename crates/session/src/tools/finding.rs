//! Tools that find elements, by selector or by text.

use reader::find::{self, Search};
use reader::query;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notes::{advise_on_miss, limited, warn_if_incomplete};
use super::params::{number, selector};
use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::{Error, Result, from_tab};

pub(super) const QUERY: Tool = Tool {
    name: "query",
    title: "Query",
    group: "core",
    summary: "Elements matching a CSS selector: ref, tag, attrs, text.",
    details: "All matches in document order, hidden ones included, each with up to 200 characters of text. \
        Selectors do not enter shadow roots or frames; snapshot does.",
    example: r#"{"selector":"main a[href]"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<Query>(),
};

#[derive(Deserialize, JsonSchema)]
struct Query {
    /// A CSS selector.
    selector: String,
}

impl Call for Query {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let selector = selector(&self.selector)?;
        let matches = cx.page().peek(|page| query::query(page, &selector));
        if matches.is_empty() {
            advise_on_miss(cx);
        }
        Ok(matches)
    }
}

pub(super) const QUERY_DEBUG: Tool = Tool {
    name: "query_debug",
    title: "Debug a selector",
    group: "query_text",
    summary: "Why a selector misses, and what the page has.",
    details: "A broken selector is reported in the result rather than as an error.",
    example: r#"{"selector":".product-card"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<QueryDebug>(),
};

#[derive(Deserialize, JsonSchema)]
struct QueryDebug {
    /// A CSS selector.
    selector: String,
    /// Samples, at most 50.
    #[serde(default = "number::<10>")]
    limit: usize,
}

impl Call for QueryDebug {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let is_shell = cx.page().is_shell();
        Ok(cx.page().peek(|page| query::query_debug(page, &self.selector, self.limit.min(50), is_shell)))
    }
}

pub(super) const QUERY_TEXT: Tool = Tool {
    name: "query_text",
    title: "Query by text",
    group: "query_text",
    summary: "Elements that hold a visible text.",
    details: "Gives the deepest such elements, or the link or button around them. Case is ignored. The \
        site's header, navigation and footer are searched only if the content has no match.",
    example: r#"{"text":"Sign in"}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["text"],
    handler: Handler::of::<QueryText>(),
};

#[derive(Deserialize, JsonSchema)]
struct QueryText {
    /// What to look for.
    text: String,
    /// Look only inside its matches.
    selector: Option<String>,
    /// The text must be the element's whole text.
    #[serde(default)]
    exact: bool,
    /// The most matches.
    #[serde(default = "number::<20>")]
    limit: usize,
    /// Search concealed text too.
    #[serde(default)]
    include_hidden: bool,
}

impl QueryText {
    fn search<T>(
        &self,
        cx: &mut Context,
        find: impl Fn(&reader::Page, Search, usize) -> Vec<T>,
    ) -> Result<Vec<T>> {
        let within = self.selector.as_deref().map(selector).transpose()?;
        let search = Search { text: &self.text, within: within.as_ref(), exact: self.exact };
        cx.page().load_frames();
        let found = cx.page().read_each(|page| {
            find(&page.with_hidden(self.include_hidden), search, self.limit.saturating_add(1))
        });
        let found: Vec<_> = found.into_iter().flatten().collect();
        warn_if_incomplete(cx);
        if found.is_empty() && !self.include_hidden {
            cx.advise("No visible text matches. include_hidden searches concealed text too.");
        }
        Ok(limited(cx, found, self.limit))
    }
}

impl Call for QueryText {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        self.search(cx, find::query_text)
    }
}

pub(super) const FIND_TEXT: Tool = Tool {
    name: "find_text",
    title: "Find text",
    group: "query_text",
    summary: "Find visible text, with context and refs.",
    details: "Each occurrence with the text before and after it, content ahead of boilerplate. Case is \
        ignored, and collapsed parts are searched.",
    example: r#"{"text":"free shipping","context_chars":120}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["text"],
    handler: Handler::of::<FindText>(),
};

#[derive(Deserialize, JsonSchema)]
struct FindText {
    #[serde(flatten)]
    query: QueryText,
    /// Characters on each side.
    #[serde(default = "number::<80>")]
    context_chars: usize,
}

impl Call for FindText {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        self.query.search(cx, |page, search, limit| find::find_text(page, search, limit, self.context_chars))
    }
}

pub(super) const TEXT_AROUND: Tool = Tool {
    name: "text_around",
    title: "Text around",
    group: "query_text",
    summary: "The text before and after a ref or a text.",
    details: "`match` is the whole text of the element, and is empty when the text is not in the page.",
    example: r#"{"text":"Total","context_chars":200}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["text"],
    handler: Handler::of::<TextAround>(),
};

#[derive(Deserialize, JsonSchema)]
struct TextAround {
    /// The element to centre on.
    r#ref: Option<String>,
    /// Used if no ref is given.
    text: Option<String>,
    /// Look for the text only inside its matches.
    selector: Option<String>,
    /// Characters on each side.
    #[serde(default = "number::<400>")]
    context_chars: usize,
}

impl Call for TextAround {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        match (self.r#ref, self.text) {
            (Some(reference), _) => {
                let around = cx.page().read_at(cx.element(&reference)?, |page, node| {
                    find::text_around(page, node, self.context_chars)
                });
                warn_if_incomplete(cx);
                around.map_err(from_tab)
            }
            (None, Some(text)) => {
                let within = self.selector.as_deref().map(selector).transpose()?;
                let search = Search { text: &text, within: within.as_ref(), exact: false };
                cx.page().load_frames();
                let found =
                    cx.page().read_each(|page| find::text_around_match(page, search, self.context_chars));
                warn_if_incomplete(cx);
                Ok(found.into_iter().find(|around| around.r#ref.is_some()).unwrap_or_default())
            }
            (None, None) => Err(Error::invalid_params("text_around: give `ref` or `text`")),
        }
    }
}

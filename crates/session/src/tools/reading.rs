//! Tools that give the page's text or its map.

use browsing::{Format, ScriptMode};
use dom::Ref;
use reader::snapshot::{self, SnapshotOptions};
use reader::{content, query};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notes::{SELECTOR_MISSED, advise_on_miss, read_visible, warn_if_incomplete};
use super::params::selector;
use super::{Call, Effects, Handler, Tool};
use crate::context::Context;
use crate::error::{Error, Result, from_tab};
use crate::nav::describe;
use crate::passwords::mask_source;
use crate::strings::prefix;
use crate::urls::absolute_url;

pub(super) fn load_first(cx: &mut Context, url: Option<&str>, exec_scripts: bool) -> Result<()> {
    if let Some(url) = url {
        cx.go(cx.visit(absolute_url(url)?, ScriptMode::new(exec_scripts, true)))?;
        describe(cx, false)?;
    }
    cx.loaded_page().map(drop)
}

/// The element to start from, if the caller named one.
pub(super) fn root(cx: &Context, reference: Option<&str>, css: Option<&str>) -> Result<Option<Ref>> {
    match (reference, css) {
        (Some(reference), _) => cx.element(reference).map(Some),
        (None, Some(css)) => {
            first_match(cx, css)?.ok_or_else(|| Error::invalid_params(SELECTOR_MISSED)).map(Some)
        }
        (None, None) => Ok(None),
    }
}

fn first_match(cx: &Context, css: &str) -> Result<Option<Ref>> {
    let selector = selector(css)?;
    Ok(cx
        .page()
        .peek(|page| page.dom.select_first(page.document, &selector).map(|node| page.dom.reference(node))))
}

pub(super) const SNAPSHOT: Tool = Tool {
    name: "snapshot",
    title: "Snapshot",
    group: "reading",
    summary: "The accessibility tree: role, name, state and ref per line.",
    details: "Enters shadow roots and frames. Its refs work with every action.",
    example: r#"{"interactive":true}"#,
    effects: Effects::FETCHES_PAGE,
    plain_text: true,
    shorthand: &["url"],
    handler: Handler::of::<Snapshot>(),
};

#[derive(Deserialize, JsonSchema)]
struct Snapshot {
    /// Keep only controls and alerts.
    #[serde(default)]
    interactive: bool,
    /// Start from this element.
    r#ref: Option<String>,
    /// Start from the first match.
    selector: Option<String>,
    /// Load this page first.
    url: Option<String>,
    /// Show concealed elements too.
    #[serde(default)]
    include_hidden: bool,
    /// With `url`: always run the page's scripts.
    #[serde(default)]
    exec_scripts: bool,
}

impl Call for Snapshot {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        load_first(cx, self.url.as_deref(), self.exec_scripts)?;
        cx.need_scripts()?;
        let root = root(cx, self.r#ref.as_deref(), self.selector.as_deref())?;
        cx.page().load_frames();
        Ok(read_visible(cx, self.include_hidden, |page| {
            let root = root.and_then(|root| page.dom.resolve(root));
            snapshot::snapshot(page, SnapshotOptions { root, interactive: self.interactive })
        }))
    }
}

pub(super) const TEXT: Tool = Tool {
    name: "text",
    title: "Text",
    group: "reading",
    summary: "Raw textContent of the first match.",
    details: "Trimmed, with hidden text and scripts included; null when nothing matches. The default is \
        the body.",
    example: r#"{"selector":"h1"}"#,
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<Text>(),
};

#[derive(Deserialize, JsonSchema)]
struct Text {
    /// A CSS selector.
    selector: Option<String>,
}

impl Call for Text {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        // Feeds and other XML have no body, and callers send the default by name.
        let selector = self.selector.as_deref().filter(|css| *css != "body").map(selector).transpose()?;
        let text = cx.page().peek(|page| query::text(page, selector.as_ref()));
        if text.is_none() && selector.is_some() {
            advise_on_miss(cx);
        } else if text.as_ref().is_none_or(String::is_empty) {
            warn_if_incomplete(cx);
        }
        Ok(text.or_else(|| selector.is_none().then(String::new)))
    }
}

pub(super) const TEXT_MAIN: Tool = Tool {
    name: "text_main",
    title: "Main text",
    group: "reading",
    summary: "The main content as plain text.",
    details: "Without navigation, teasers, comments or concealed text, and with white space collapsed. \
        read keeps the structure.",
    example: "{}",
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<TextMain>(),
};

#[derive(Deserialize, JsonSchema)]
struct TextMain {
    /// Read concealed text too.
    #[serde(default)]
    include_hidden: bool,
}

impl Call for TextMain {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        Ok(read_visible(cx, self.include_hidden, content::main_text))
    }
}

pub(super) const TEXT_CLEAN: Tool = Tool {
    name: "text_clean",
    title: "Clean text",
    group: "reading",
    summary: "Visible text of a selection or the main content.",
    details: "Without page furniture, scripts or concealed parts; empty when the selector misses.",
    example: r#"{"selector":"article","max_chars":2000}"#,
    effects: Effects::FETCHES,
    plain_text: false,
    shorthand: &["selector"],
    handler: Handler::of::<TextClean>(),
};

#[derive(Deserialize, JsonSchema)]
struct TextClean {
    /// A CSS selector.
    selector: Option<String>,
    /// The most characters.
    max_chars: Option<usize>,
    /// Read concealed text too.
    #[serde(default)]
    include_hidden: bool,
}

impl Call for TextClean {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let root = self.selector.map(|css| first_match(cx, &css)).transpose()?;
        if root == Some(None) {
            advise_on_miss(cx);
            return Ok(String::new());
        }
        let mut text = read_visible(cx, self.include_hidden, |page| {
            content::clean_text(page, root.flatten().and_then(|root| page.dom.resolve(root)))
        });
        let kept = prefix(&text, self.max_chars.unwrap_or(usize::MAX)).len();
        if kept < text.len() {
            cx.advise(format!("max_chars left out {} characters.", text[kept..].chars().count()));
            text.truncate(kept);
        }
        Ok(text)
    }
}

pub(super) const BLOCKMAP: Tool = Tool {
    name: "blockmap",
    title: "Block map",
    group: "reading",
    summary: "The page map as it is now.",
    details: "Landmarks, headings, links, buttons, forms and frames with their refs, as navigate gives \
        them.",
    example: "{}",
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<BlockMap>(),
};

#[derive(Deserialize, JsonSchema)]
struct BlockMap {}

impl Call for BlockMap {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        Ok(cx.page().survey().0)
    }
}

pub(super) const BODY: Tool = Tool {
    name: "body",
    title: "Body",
    group: "reading",
    summary: "The source of the last response.",
    details: "Decoded, and with password values masked. A PDF or Office file gives its text, and other \
        binary bodies their type and size.",
    example: "{}",
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Body>(),
};

#[derive(Deserialize, JsonSchema)]
struct Body {}

impl Call for Body {
    fn run(self, cx: &mut Context) -> Result<impl Serialize + use<>> {
        let body = &cx.page().source().map_err(from_tab)?.body;
        Ok(match body.format {
            Format::Html | Format::Xml => mask_source(&body.text).into_owned(),
            Format::Converted => cx.page().peek(|page| query::text(page, None)).unwrap_or_default(),
            Format::Text | Format::Binary => body.text.to_string(),
        })
    }
}

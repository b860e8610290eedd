//! Tools that give the page's text or its map.

use dom::NodeId;
use reader::markdown::{self, ReadOptions};
use reader::snapshot::{self, SnapshotOptions};
use reader::{content, query};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::notes::SELECTOR_MISSED;
use super::params::selector;
use super::{Call, Effects, Handler, Tool};
use crate::browser::Browser;
use crate::error::{Error, Result};
use crate::navigation::{ScriptMode, Visit, absolute_url};
use crate::page::{Format, frames};
use crate::passwords::mask_source;
use crate::strings::prefix;

pub(super) const READ: Tool = Tool {
    name: "read",
    title: "Read",
    group: "reading",
    summary: "The main content as Markdown.",
    details: "With `url` it loads that page first, running scripts only if it is empty without them. For a \
        long page, ask for the outline and then for one section. JSON, text, feeds and PDF are read \
        as what they are. A frame's ref reads that frame.",
    example: r#"{"url":"https://example.com/","outline":true}"#,
    effects: Effects::FETCHES_PAGE,
    plain_text: true,
    shorthand: &["url"],
    handler: Handler::of::<Read>(),
};

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Read {
    /// Load this page first.
    url: Option<String>,
    /// Read only the first match.
    selector: Option<String>,
    /// Read only this element.
    r#ref: Option<String>,
    /// List the sections and their sizes.
    outline: bool,
    /// Read one section, by number or heading.
    #[serde(deserialize_with = "super::params::text_or_number")]
    section: Option<String>,
    /// Read the whole page, not only its main content.
    full: bool,
    /// Read concealed text too.
    include_hidden: bool,
    /// With `url`: always run the page's scripts.
    exec_scripts: bool,
}

impl Call for Read {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        load_first(browser, self.url.as_deref(), self.exec_scripts)?;
        let root = root(browser, self.r#ref.as_deref(), self.selector.as_deref())?;
        let (place, root) = enter_frame(browser, root);
        let options = ReadOptions { root, full: self.full, outline: self.outline, section: self.section };
        let (text, hidden) = browser.read_visible_at(place, self.include_hidden, |page| {
            (markdown::read(page, &options), reader::text::hidden_summary(page))
        });
        let text = text.map_err(|cause| Error::invalid_params(cause.to_string()))?;
        if !self.include_hidden && root.is_none() && hidden.chars > text.len() {
            let (chars, blocks) = (hidden.chars, hidden.blocks);
            browser.advise(format!(
                "{chars} concealed characters in {blocks} parts were left out; include_hidden reads them."
            ));
        }
        Ok(text)
    }
}

fn load_first(browser: &mut Browser, url: Option<&str>, exec_scripts: bool) -> Result<()> {
    if let Some(url) = url {
        browser.go(Visit::to(absolute_url(url)?, ScriptMode::new(exec_scripts, true)))?;
        browser.describe(false)?;
    }
    browser.page.source().map(drop)
}

/// The element to start from, if the caller named one.
fn root(browser: &Browser, reference: Option<&str>, css: Option<&str>) -> Result<Option<NodeId>> {
    match (reference, css) {
        (Some(reference), _) => browser.page.element(reference).map(Some),
        (None, Some(css)) => {
            first_match(browser, css)?.ok_or_else(|| Error::invalid_params(SELECTOR_MISSED)).map(Some)
        }
        (None, None) => Ok(None),
    }
}

fn first_match(browser: &Browser, css: &str) -> Result<Option<NodeId>> {
    let dom = browser.page.dom.borrow();
    Ok(dom.select_first(dom.document(), &selector(css)?))
}

/// A node of the document to read, and the element to keep to. A frame stands for its document.
fn enter_frame(browser: &mut Browser, root: Option<NodeId>) -> (NodeId, Option<NodeId>) {
    if root.is_some_and(|node| frames::is_frame(&browser.page.dom.borrow(), node)) {
        browser.load_frames();
    }
    let dom = browser.page.dom.borrow();
    match root.and_then(|node| dom.content_document(node)) {
        Some(document) => (document, None),
        None => (root.unwrap_or(dom.document()), root),
    }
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
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        load_first(browser, self.url.as_deref(), self.exec_scripts)?;
        let root = root(browser, self.r#ref.as_deref(), self.selector.as_deref())?;
        browser.load_frames();
        let options = SnapshotOptions { root, interactive: self.interactive };
        Ok(browser.read_visible(self.include_hidden, |page| snapshot::snapshot(page, options)))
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
    selector: Option<String>,
}

impl Call for Text {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        // Feeds and other XML have no body, and callers send the default by name.
        let selector = self.selector.as_deref().filter(|css| *css != "body").map(selector).transpose()?;
        let text = browser.page.read(|page| query::text(page, selector.as_ref()));
        if text.is_none() && selector.is_some() {
            browser.advise_on_miss();
        } else if text.as_ref().is_none_or(String::is_empty) {
            browser.warn_if_incomplete();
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
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        Ok(browser.read_visible(self.include_hidden, content::main_text))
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
    selector: Option<String>,
    max_chars: Option<usize>,
    /// Read concealed text too.
    #[serde(default)]
    include_hidden: bool,
}

impl Call for TextClean {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        let root = self.selector.map(|css| first_match(browser, &css)).transpose()?;
        if root == Some(None) {
            browser.advise_on_miss();
            return Ok(String::new());
        }
        let mut text =
            browser.read_visible(self.include_hidden, |page| content::clean_text(page, root.flatten()));
        let kept = prefix(&text, self.max_chars.unwrap_or(usize::MAX)).len();
        if kept < text.len() {
            browser.advise(format!("max_chars left out {} characters.", text[kept..].chars().count()));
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
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        Ok(browser.page.survey().0)
    }
}

pub(super) const BODY: Tool = Tool {
    name: "body",
    title: "Body",
    group: "reading",
    summary: "The source of the last response.",
    details: "Decoded, and with password values masked. A PDF gives its text, and other binary bodies \
        their type and size.",
    example: "{}",
    effects: Effects::LOOKS,
    plain_text: false,
    shorthand: &[],
    handler: Handler::of::<Body>(),
};

#[derive(Deserialize, JsonSchema)]
struct Body {}

impl Call for Body {
    fn run(self, browser: &mut Browser) -> Result<impl Serialize + use<>> {
        let body = &browser.page.source()?.body;
        Ok(match body.format {
            Format::Html | Format::Xml => mask_source(&body.text).into_owned(),
            _ => body.text.to_string(),
        })
    }
}

//! The BlockMap: a small map of a page's regions, headings, links and forms.

mod census;
mod forms;
mod outline;
mod samples;
mod structure;

use dom::{NodeId, Ref};
use serde::Serialize;

pub(crate) use self::census::Census;
pub use self::forms::{Choice, Control, Form, Input, PreviewField, QueryPreview, SubmitCandidate};
pub(crate) use self::forms::{Forms, entries};
pub use self::samples::{ButtonSample, Heading, LinkSample};
pub use self::structure::Block;
use crate::shared::element::filled_attr;
use crate::shared::strings::{excerpt, filled, rounded};
use crate::signals::ShellFlags;
use crate::snapshot::Names;
use crate::{Page, Presence};

/// The length of a heading, a link's text or a label in the map.
const LABEL_CHARS: usize = 80;
const TITLE_CHARS: usize = 500;
const MAX_FRAMES: usize = 50;

#[derive(Clone, Debug, Serialize)]
pub struct BlockMap {
    pub blockmap_version: u8,
    pub title: String,
    pub structure: Vec<Block>,
    pub headings: Vec<Heading>,
    pub interactives: Interactives,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub frames: Vec<Frame>,
    pub selectors: Selectors,
    pub density: Density,
    /// For the caller to fill from [`BlockMap::outline`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ascii: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Interactives {
    pub links: usize,
    pub buttons: usize,
    pub link_samples: Vec<LinkSample>,
    pub button_samples: Vec<ButtonSample>,
    pub inputs: Vec<Input>,
    pub forms: Vec<Form>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Frame {
    pub r#ref: Ref,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counts {
    #[serde(skip_serializing_if = "is_zero")]
    pub links: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub buttons: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub inputs: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub headings: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub images: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub tables: usize,
    #[serde(skip_serializing_if = "is_zero")]
    pub lists: usize,
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

impl Counts {
    fn since(self, earlier: Counts) -> Counts {
        Counts {
            links: self.links - earlier.links,
            buttons: self.buttons - earlier.buttons,
            inputs: self.inputs - earlier.inputs,
            headings: self.headings - earlier.headings,
            images: self.images - earlier.images,
            tables: self.tables - earlier.tables,
            lists: self.lists - earlier.lists,
        }
    }
}

/// How many elements outside the site's chrome carry each attribute.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Selectors {
    pub data_testid: usize,
    pub aria_label: usize,
    pub role: usize,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub struct Density {
    pub tables: Option<Fill>,
    pub td: Option<Fill>,
    pub li: Option<Fill>,
    pub json_scripts: usize,
    pub script_tags: usize,
    pub body_text_chars: usize,
    /// For the caller to fill from [`crate::signals::shell`], which needs to know about the response.
    #[serde(flatten)]
    pub flags: ShellFlags,
}

/// How many elements of a kind hold text.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Fill {
    pub total: usize,
    pub filled: usize,
    pub ratio: f64,
}

impl Fill {
    fn count(&mut self, has_text: bool) {
        self.total += 1;
        self.filled += usize::from(has_text);
    }

    fn finish(self) -> Option<Fill> {
        (self.total > 0).then(|| Fill { ratio: rounded(self.filled as f64 / self.total as f64), ..self })
    }
}

/// Counts and form controls cover the whole document. Regions, headings and samples leave out what is
/// concealed.
pub fn blockmap(page: &Page) -> BlockMap {
    let (census, names) = (Census::of(page), Names::new(page));
    let forms = Forms::new(page, &names);
    BlockMap {
        blockmap_version: 2,
        title: title(page),
        structure: structure::blocks(page, &census.regions),
        headings: samples::headings(page, &names, &census.headings),
        interactives: Interactives {
            links: census.counts.links,
            buttons: census.counts.buttons,
            link_samples: samples::links(page, &names, &census.links),
            button_samples: samples::buttons(page, &names, &census.buttons),
            inputs: forms.inputs(&census),
            forms: forms.fieldsets(&census).iter().map(|fieldset| forms.describe(fieldset)).collect(),
        },
        frames: census.frames.iter().filter_map(|&node| frame(page, node)).take(MAX_FRAMES).collect(),
        selectors: census.selectors,
        density: Density {
            tables: census.tables.finish(),
            td: census.cells.finish(),
            li: census.items.finish(),
            json_scripts: census.json_scripts,
            script_tags: census.scripts,
            body_text_chars: census.text_chars,
            flags: ShellFlags::default(),
        },
        ascii: None,
    }
}

pub(crate) fn title(page: &Page) -> String {
    excerpt(&page.dom.title(page.document), TITLE_CHARS)
}

/// Concealed frames are trackers and plumbing, and blank ones have nothing to read.
fn frame(page: &Page, node: NodeId) -> Option<Frame> {
    let dom = page.dom;
    if page.presence(node) == Presence::Concealed {
        return None;
    }
    let title = filled_attr(dom, node, "title").and_then(|title| filled(title, LABEL_CHARS));
    Some(Frame { r#ref: dom.reference(node), url: frame_url(page, node)?, title })
}

/// Where a frame is, or would be if it were loaded. Lazy loaders keep that in `data-src`.
pub(crate) fn frame_url(page: &Page, frame: NodeId) -> Option<String> {
    let dom = page.dom;
    let loaded = dom.content_document(frame).map(|document| dom.info(document).url.clone());
    let named = ["src", "data-src"]
        .into_iter()
        .filter_map(|name| dom.resolve_url(frame, filled_attr(dom, frame, name)?));
    let url = loaded.into_iter().chain(named).find(|url| matches!(url.scheme(), "http" | "https"));
    url.map(String::from).or_else(|| dom.has_attr(frame, "srcdoc").then(|| "about:srcdoc".to_owned()))
}

#[cfg(test)]
mod tests;

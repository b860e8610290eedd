//! The headings, links and buttons that best show what a page is and where it leads.

use dom::{NodeId, Ref};
use rustc_hash::FxHashSet;
use serde::Serialize;

use super::LABEL_CHARS;
use super::census::Placed;
use crate::shared::element::{Zone, filled_attr, heading_level, leaves_page};
use crate::shared::strings::filled;
use crate::snapshot::Names;
use crate::{Page, Presence};

const MAX_HEADINGS: usize = 20;
const MAX_LINKS: usize = 24;
const MAX_BUTTONS: usize = 12;
/// Of every four link samples, three come from the content and one from the site's navigation.
const CONTENT_LINKS_PER_CHROME_LINK: usize = 3;
/// A link with this much text is a headline or the name of a product.
const HEADLINE_CHARS: usize = 25;
/// How many elements of a kind are examined before the search for samples stops.
const MAX_CANDIDATES: usize = 400;
/// A longer `href` is a tracker's or holds data. The ref still leads there.
const MAX_HREF_BYTES: usize = 500;

#[derive(Clone, Debug, Serialize)]
pub struct Heading {
    pub level: u8,
    pub text: String,
    pub r#ref: Ref,
    pub chrome: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct LinkSample {
    pub r#ref: Ref,
    pub text: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub href: Option<String>,
    #[serde(flatten)]
    labels: Labels,
}

#[derive(Clone, Debug, Serialize)]
pub struct ButtonSample {
    pub r#ref: Ref,
    pub text: String,
    pub r#type: String,
    #[serde(flatten)]
    labels: Labels,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub matches: Option<usize>,
}

/// Attributes that say more than the text does.
#[derive(Clone, Debug, Serialize)]
struct Labels {
    #[serde(skip_serializing_if = "Option::is_none")]
    aria_label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    role: Option<String>,
}

impl Labels {
    fn of(page: &Page, node: NodeId, text: &str) -> Labels {
        let read = |name| filled(page.dom.attr(node, name)?, LABEL_CHARS).filter(|label| label != text);
        Labels { aria_label: read("aria-label"), title: read("title"), role: read("role") }
    }
}

/// The readable elements that have something to call them by, with that text.
fn labelled<'a>(
    page: &'a Page,
    names: &'a Names,
    elements: impl Iterator<Item = &'a Placed>,
) -> impl Iterator<Item = (&'a Placed, String)> {
    let readable = elements.filter(|placed| page.presence(placed.node) != Presence::Concealed);
    let texts = readable.take(MAX_CANDIDATES).map(|placed| (placed, names.caption(placed.node, LABEL_CHARS)));
    texts.filter(|(_, text)| !text.is_empty())
}

/// When there are too many, repeats go; the content's headings win, and then the higher levels.
pub(super) fn headings(page: &Page, names: &Names, all: &[Placed]) -> Vec<Heading> {
    let level = |node| heading_level(page.dom, node).unwrap_or(1);
    let mut ranked: Vec<usize> = (0..all.len()).collect();
    ranked.sort_by_key(|&position| (all[position].zone.is_chrome(), level(all[position].node)));
    let mut seen = FxHashSet::default();
    let mut chosen: Vec<_> = ranked
        .into_iter()
        .filter_map(|position| Some((position, labelled(page, names, [&all[position]].into_iter()).next()?)))
        .filter(|(_, (_, text))| all.len() <= MAX_HEADINGS || seen.insert(text.clone()))
        .take(MAX_HEADINGS)
        .collect();
    chosen.sort_by_key(|&(position, _)| position);
    let heading = |(_, (placed, text)): (usize, (&Placed, String))| Heading {
        level: level(placed.node),
        text,
        r#ref: page.dom.reference(placed.node),
        chrome: placed.zone.is_chrome(),
    };
    chosen.into_iter().map(heading).collect()
}

/// Ranked so that any start of the list is a fair sample: headlines, then the rest of the content,
/// with the navigation mixed in.
pub(super) fn links(page: &Page, names: &Names, all: &[Placed]) -> Vec<LinkSample> {
    let href = |link: &Placed| filled_attr(page.dom, link.node, "href");
    let leading_on = || all.iter().filter(|link| href(link).is_some_and(leaves_page));
    let mut content: Vec<_> = leading_on().filter(|link| !link.zone.is_chrome()).collect();
    content
        .sort_by_key(|link| (!link.in_heading, link.text_chars < HEADLINE_CHARS, link.zone != Zone::Content));
    let mut content = labelled(page, names, content.into_iter());
    let mut chrome = labelled(page, names, leading_on().filter(|link| link.zone.is_chrome()));
    // Links that stay in the page come last: in an app they may be all there is.
    let mut local =
        labelled(page, names, all.iter().filter(|link| href(link).is_some_and(|h| !leaves_page(h))));

    let (mut samples, mut hrefs, mut texts) = (Vec::new(), FxHashSet::default(), FxHashSet::default());
    while samples.len() < MAX_LINKS {
        let next = match samples.len() % (CONTENT_LINKS_PER_CHROME_LINK + 1) {
            CONTENT_LINKS_PER_CHROME_LINK => chrome.next().or_else(|| content.next()),
            _ => content.next().or_else(|| chrome.next()),
        };
        let Some((link, text)) = next.or_else(|| local.next()) else { break };
        let is_new_target = href(link).is_some_and(|href| !leaves_page(href) || hrefs.insert(href));
        if is_new_target && texts.insert(text.clone()) {
            samples.push(LinkSample {
                r#ref: page.dom.reference(link.node),
                href: href(link).filter(|href| href.len() <= MAX_HREF_BYTES).map(str::to_owned),
                labels: Labels::of(page, link.node, &text),
                text,
            });
        }
    }
    samples
}

pub(super) fn buttons(page: &Page, names: &Names, all: &[Placed]) -> Vec<ButtonSample> {
    let mut ranked: Vec<_> = all.iter().collect();
    ranked.sort_by_key(|button| (button.zone.is_chrome(), button.zone != Zone::Content));
    let mut samples = Vec::<ButtonSample>::new();
    for (button, text) in labelled(page, names, ranked.into_iter()) {
        if let Some(same) = samples.iter_mut().find(|sample| sample.text == text) {
            same.matches = Some(same.matches.unwrap_or(1) + 1);
        } else if samples.len() < MAX_BUTTONS {
            samples.push(ButtonSample {
                r#ref: page.dom.reference(button.node),
                r#type: super::forms::control_type(page.dom, button.node).to_owned(),
                labels: Labels::of(page, button.node, &text),
                text,
                matches: None,
            });
        }
    }
    samples
}

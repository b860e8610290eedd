//! The one pass over a document that the BlockMap is made from.

use dom::{Dom, Edge, NodeId};

use super::{Counts, Fill, Selectors};
use crate::Page;
use crate::data::is_json_script;
use crate::shared::element::{Zone, heading_level};

/// A landmark or a child of the body, and what it holds.
pub(crate) struct Region {
    pub node: NodeId,
    pub landmark: Option<&'static str>,
    pub counts: Counts,
    pub text_chars: usize,
}

pub(crate) struct Placed {
    pub node: NodeId,
    pub zone: Zone,
    pub in_heading: bool,
    /// Known for links only.
    pub text_chars: usize,
}

#[derive(Default)]
pub(crate) struct Census {
    pub elements: usize,
    pub counts: Counts,
    pub text_chars: usize,
    pub scripts: usize,
    pub json_scripts: usize,
    pub has_shadow_roots: bool,
    pub selectors: Selectors,
    pub tables: Fill,
    pub cells: Fill,
    pub items: Fill,
    pub regions: Vec<Region>,
    pub headings: Vec<Placed>,
    pub links: Vec<Placed>,
    pub buttons: Vec<Placed>,
    /// Every `input`, `textarea`, `select` and `button`.
    pub controls: Vec<NodeId>,
    pub forms: Vec<NodeId>,
    pub frames: Vec<NodeId>,
}

/// An open element.
#[derive(Clone, Copy, Default)]
struct Level {
    zone: Zone,
    in_heading: bool,
    is_body: bool,
    /// Its text is not the body's.
    silent: bool,
    region: Option<usize>,
    link: Option<usize>,
    text_chars_before: usize,
}

impl Census {
    pub fn of(page: &Page) -> Census {
        let dom = page.dom;
        let mut census = Census::default();
        let (mut level, mut outer) = (Level::default(), Vec::new());
        for edge in dom.flat_traverse(page.document) {
            match edge {
                Edge::Open(node) if dom.element(node).is_some() => {
                    outer.push(level);
                    level = census.open(dom, node, level);
                }
                Edge::Open(node) if !level.silent => {
                    census.text_chars += dom.text(node).map_or(0, prose_length)
                }
                Edge::Close(node) if dom.element(node).is_some() => {
                    census.close(dom.tag(node), level);
                    level = outer.pop().unwrap_or_default();
                }
                _ => {}
            }
        }
        census
    }

    fn open(&mut self, dom: &Dom, node: NodeId, parent: Level) -> Level {
        let (tag, role) = (dom.tag(node), dom.attr(node, "role"));
        let is_heading = heading_level(dom, node).is_some();
        let level = Level {
            zone: parent.zone.enter(dom, node),
            in_heading: parent.in_heading || is_heading,
            is_body: tag == "body",
            silent: parent.silent || matches!(dom.local_name(node), "head" | "script" | "style" | "iframe"),
            region: self.open_region(node, landmark(tag, role), parent),
            link: (tag == "a").then_some(self.links.len()),
            text_chars_before: self.text_chars,
        };
        let placed = || Placed { node, zone: level.zone, in_heading: level.in_heading, text_chars: 0 };
        self.elements += 1;
        self.has_shadow_roots |= dom.shadow_root(node).is_some();
        if !level.zone.is_chrome() {
            self.selectors.role += usize::from(role.is_some());
            self.selectors.aria_label += usize::from(dom.has_attr(node, "aria-label"));
            self.selectors.data_testid += usize::from(dom.has_attr(node, "data-testid"));
        }
        if is_heading {
            self.counts.headings += 1;
            self.headings.push(placed());
        }
        if tag == "button" || role == Some("button") || (tag == "input" && dom.input_type(node).is_button()) {
            self.buttons.push(placed());
        }
        match tag {
            "a" => {
                self.counts.links += 1;
                self.links.push(placed());
            }
            "button" => {
                self.counts.buttons += 1;
                self.controls.push(node);
            }
            "input" | "textarea" | "select" => {
                self.counts.inputs += 1;
                self.controls.push(node);
            }
            "script" => {
                self.scripts += 1;
                self.json_scripts += usize::from(is_json_script(dom, node));
            }
            "img" => self.counts.images += 1,
            "table" => self.counts.tables += 1,
            "ul" | "ol" | "dl" => self.counts.lists += 1,
            "form" => self.forms.push(node),
            "iframe" | "frame" => self.frames.push(node),
            _ => {}
        }
        level
    }

    /// Until it closes, a region holds the counts of what came before it.
    fn open_region(&mut self, node: NodeId, landmark: Option<&'static str>, parent: Level) -> Option<usize> {
        (landmark.is_some() || parent.is_body).then(|| {
            self.regions.push(Region { node, landmark, counts: self.counts, text_chars: 0 });
            self.regions.len() - 1
        })
    }

    fn close(&mut self, tag: &str, level: Level) {
        let text_chars = self.text_chars - level.text_chars_before;
        if let Some(region) = level.region.map(|index| &mut self.regions[index]) {
            region.counts = self.counts.since(region.counts);
            region.text_chars = text_chars;
        }
        if let Some(link) = level.link {
            self.links[link].text_chars = text_chars;
        }
        match tag {
            "table" => self.tables.count(text_chars > 0),
            "td" => self.cells.count(text_chars > 0),
            "li" => self.items.count(text_chars > 0),
            _ => {}
        }
    }
}

/// The landmark tag that an element is, or stands for.
fn landmark(tag: &str, role: Option<&str>) -> Option<&'static str> {
    Some(match (tag, role) {
        ("main", _) | (_, Some("main")) => "main",
        ("header", _) | (_, Some("banner")) => "header",
        ("nav", _) | (_, Some("navigation")) => "nav",
        ("aside", _) | (_, Some("complementary")) => "aside",
        ("footer", _) | (_, Some("contentinfo")) => "footer",
        ("article", _) => "article",
        ("section", _) => "section",
        _ => return None,
    })
}

/// Characters, with each inner run of white space as one.
fn prose_length(text: &str) -> usize {
    let bytes = text.trim().as_bytes();
    let starts_char = |byte: u8| byte & 0xC0 != 0x80;
    let pairs = bytes.iter().zip(bytes.iter().skip(1));
    pairs.filter(|&(&before, &byte)| starts_char(byte) & ((byte > b' ') | (before > b' '))).count()
        + usize::from(!bytes.is_empty())
}

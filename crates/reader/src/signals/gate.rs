//! What little a near-empty page shows. Styles are not consulted, so an ordinary page costs next to
//! nothing: the scan ends as soon as it has seen a page's worth of text.

use dom::{Dom, Edge, NodeId};

use super::vendors::WIDGETS;
use crate::shared::element::{heading_level, holds_code, is_link, unstyled_text};
use crate::shared::strings::{fold, mentions};

/// The wordiest walls explain themselves in less than this.
const MAX_TEXT_BYTES: usize = 3000;
const MAX_LINKS: usize = 25;
const MAX_HEADLINES: usize = 4;
const HEADLINE_CHARS: usize = 200;

/// A page small enough to be a wall. Text is folded.
#[derive(Default)]
pub struct Sparse {
    pub text: String,
    /// The title and the first headings.
    pub headlines: Vec<String>,
    /// Fields that a person fills in, other than the answer to a CAPTCHA.
    pub fields: usize,
    /// The provider of a CAPTCHA widget, and the sign of it.
    pub widget: Option<(&'static str, &'static str)>,
    pub has_scripts: bool,
    /// Whether a script has somewhere to render an app.
    pub has_mount: bool,
}

impl Sparse {
    pub fn of(dom: &Dom, document: NodeId) -> Option<Sparse> {
        let (mut page, mut links, mut elements) = (Sparse::default(), 0, Vec::new());
        let mut edges = dom.flat_traverse(document);
        while let Some(edge) = edges.next() {
            let Edge::Open(node) = edge else { continue };
            if let Some(text) = dom.text(node) {
                let words = text.split_whitespace().take(MAX_TEXT_BYTES);
                page.text.extend(words.flat_map(|word| [word, " "]));
            } else if dom.element(node).is_some() {
                elements.push(node);
                links += usize::from(is_link(dom, node));
                if holds_code(dom, node) || matches!(dom.tag(node), "title" | "select") {
                    edges.skip_children();
                }
            }
            if page.text.len() > MAX_TEXT_BYTES || links > MAX_LINKS {
                return None;
            }
        }
        page.text = fold(&page.text);
        elements.into_iter().for_each(|element| page.note(dom, element));
        Some(page)
    }

    fn note(&mut self, dom: &Dom, element: NodeId) {
        let tag = dom.tag(element);
        if (tag == "title" || heading_level(dom, element).is_some()) && self.headlines.len() < MAX_HEADLINES {
            self.headlines.push(fold(&unstyled_text(dom, element, HEADLINE_CHARS)));
        }
        self.has_scripts |= tag == "script";
        self.has_mount |= super::substance::is_mount(dom, element);
        self.fields += usize::from(is_ordinary_field(dom, element));
        // An invisible CAPTCHA asks nothing of the visitor.
        let is_invisible = tag == "button" || dom.attr(element, "data-size") == Some("invisible");
        if self.widget.is_none() && tag != "script" && !is_invisible {
            let names = || ["class", "id", "src"].into_iter().filter_map(|name| dom.attr(element, name));
            self.widget = WIDGETS.iter().find_map(|&(provider, signs)| {
                Some((provider, *signs.iter().find(|sign| names().any(|name| mentions(name, &[sign])))?))
            });
        }
    }
}

fn is_ordinary_field(dom: &Dom, element: NodeId) -> bool {
    let is_field = match dom.tag(element) {
        "input" => {
            !matches!(dom.input_type(element).as_str(), "hidden" | "submit" | "button" | "image" | "checkbox")
        }
        tag => matches!(tag, "textarea" | "select"),
    };
    let mut names = ["name", "id"].into_iter().filter_map(|name| dom.attr(element, name));
    is_field && !names.any(|name| mentions(name, &["captcha"]))
}

//! How much a page really shows, once placeholders and notices about JavaScript are set aside.

use dom::{Dom, Edge, NodeId};

use crate::Page;
use crate::shared::element::{Zone, filled_attr, has_role, heading_level};
use crate::shared::strings::{excerpt, mentions};

/// With this much text outside its chrome and its links a page is whole, and is examined no further.
pub const AMPLE_CHARS: usize = 1500;
const PLACEHOLDER_BYTES: usize = 60;
const NOTICE_BYTES: usize = 300;

/// The ids and attributes that frameworks render an app into.
const MOUNT_IDS: &[&str] = &[
    "___gatsby",
    "__next",
    "__nuxt",
    "app",
    "app-mount",
    "app-root",
    "application",
    "q-app",
    "react-app",
    "react-root",
    "root",
    "svelte",
    "swagger-ui",
];
const MOUNT_ATTRIBUTES: &[&str] = &["data-reactroot", "data-v-app", "ng-app", "ng-view", "ui-view"];
/// A component that is handed this much data is the page, and not a widget on it.
const PAGE_PROPS_BYTES: usize = 8000;

/// "Loading" and "please wait" in the commonest languages of the web.
const WAITING: &[&str] = &[
    "loading",
    "please wait",
    "one moment",
    "just a moment",
    "initializing",
    "fetching",
    "cargando",
    "chargement",
    "wird geladen",
    "lädt",
    "laden",
    "caricamento",
    "carregando",
    "ładowanie",
    "загрузка",
    "yükleniyor",
    "読み込み中",
    "加载中",
    "載入中",
    "로딩",
];
const NEEDS: &[&str] = &[
    "enable",
    "turn on",
    "requir",
    "need",
    "disabled",
    "without",
    "aktivier",
    "activ",
    "habilit",
    "abilit",
    "включ",
    "有効",
    "启用",
];

#[derive(Default)]
pub struct Substance {
    /// Characters outside the site's chrome, and inside it.
    pub content_chars: usize,
    pub chrome_chars: usize,
    /// The content outside links. Menus without landmarks add nothing to it.
    pub prose_chars: usize,
    pub has_empty_main: bool,
    /// Whether anything outside the chrome is empty, and so could be filled.
    pub has_room: bool,
    /// Whether that is so of a container.
    pub has_empty_block: bool,
    /// Controls, images and frames outside the chrome.
    pub objects: usize,
    pub canvases: usize,
    /// An element that an app renders into, with nothing in it yet.
    pub empty_mount: Option<NodeId>,
    /// A `main` or a plain container with nothing in it.
    pub empty_container: Option<NodeId>,
    pub placeholder: Option<String>,
    pub heading_is_placeholder: bool,
    pub script_notice: Option<String>,
    /// Template expressions, such as `{{ total }}`, that nothing has replaced.
    pub raw_expressions: usize,
}

#[derive(Clone, Copy, Default)]
struct Level {
    zone: Zone,
    in_main_heading: bool,
    in_code: bool,
    in_link: bool,
    shown_before: usize,
    content_before: usize,
}

impl Substance {
    pub fn of(page: &Page) -> Substance {
        let dom = page.dom;
        let mut substance = Substance::default();
        let (mut level, mut outer) = (Level::default(), Vec::new());
        let (mut shown, mut drawn_mounts) = (0, Vec::new());
        for edge in page.walk(page.body()) {
            match edge {
                Edge::Open(node) if dom.element(node).is_some() => {
                    outer.push(level);
                    level = Level {
                        zone: level.zone.enter(dom, node),
                        in_main_heading: level.in_main_heading || heading_level(dom, node) == Some(1),
                        in_code: level.in_code || matches!(dom.tag(node), "pre" | "code"),
                        in_link: level.in_link || matches!(dom.tag(node), "a" | "select"),
                        shown_before: shown,
                        content_before: substance.content_chars,
                    };
                    shown += usize::from(substance.note_element(dom, node, level.zone));
                }
                Edge::Open(node) => {
                    shown += substance.note_text(dom.text(node).unwrap_or_default().trim(), level)
                }
                Edge::Close(node) if dom.element(node).is_some() => {
                    if shown == level.shown_before && !level.zone.is_chrome() {
                        substance.note_empty(dom, node);
                    } else if substance.content_chars > level.content_before && is_mount(dom, node) {
                        drawn_mounts.push(node);
                    }
                    level = outer.pop().unwrap_or_default();
                }
                Edge::Close(_) => {}
            }
            if substance.prose_chars >= AMPLE_CHARS {
                break;
            }
        }
        // Beside an app that has drawn itself, an empty root is for its loading bar or its notices.
        substance.empty_mount.take_if(|&mut empty| {
            !drawn_mounts.is_empty()
                && drawn_mounts.iter().all(|&drawn| dom.flat_ancestors(empty).all(|outer| outer != drawn))
        });
        substance
    }

    /// Returns whether the element is something to see or use.
    fn note_element(&mut self, dom: &Dom, element: NodeId, zone: Zone) -> bool {
        let is_object = match dom.tag(element) {
            "input" | "button" | "select" | "textarea" | "video" | "audio" | "iframe" | "frame" | "embed"
            | "object" | "table" => true,
            "canvas" => {
                self.canvases += 1;
                return true;
            }
            // A splash screen is a logo or a spinner, and a tracker has no description.
            "img" => {
                filled_attr(dom, element, "alt").is_some_and(|alt| !mentions(alt, &["logo", "load", "spin"]))
            }
            "" => dom.local_name(element) == "svg" && is_drawing(dom, element),
            _ => dom.has_attr(element, "contenteditable") || has_role(dom, element, &["button", "textbox"]),
        };
        self.objects += usize::from(is_object && !zone.is_chrome());
        is_object
    }

    /// Returns how many characters of substance the text has.
    fn note_text(&mut self, text: &str, level: Level) -> usize {
        if text.is_empty() {
            return 0;
        }
        if is_placeholder(text) {
            self.placeholder.get_or_insert_with(|| excerpt(text, PLACEHOLDER_BYTES));
            self.heading_is_placeholder |= level.in_main_heading;
            return 0;
        }
        if text.len() <= NOTICE_BYTES && mentions(text, &["javascript"]) && mentions(text, NEEDS) {
            self.script_notice.get_or_insert_with(|| excerpt(text, NOTICE_BYTES / 2));
            return 0;
        }
        if !level.in_code && text.contains("}}") {
            self.raw_expressions += text.matches("{{").count();
        }
        let chars = text.split_whitespace().take(AMPLE_CHARS).map(|word| word.chars().count() + 1).sum();
        *if level.zone.is_chrome() { &mut self.chrome_chars } else { &mut self.content_chars } += chars;
        self.prose_chars += if level.zone.is_chrome() || level.in_link { 0 } else { chars };
        chars
    }

    fn note_empty(&mut self, dom: &Dom, element: NodeId) {
        self.has_room |= !matches!(dom.tag(element), "br" | "hr" | "img" | "noscript");
        self.has_empty_block |= matches!(dom.tag(element), "div" | "main" | "section" | "tbody" | "ul");
        if is_mount(dom, element) && !is_served_outlet(dom, element) {
            self.empty_mount.get_or_insert(element);
        } else if dom.tag(element) == "main" || has_role(dom, element, &["main"]) {
            self.has_empty_main = true;
            self.empty_container = Some(element);
        } else if names_a_slot(dom, element) {
            self.empty_container.get_or_insert(element);
        }
    }
}

pub fn is_mount(dom: &Dom, element: NodeId) -> bool {
    let tag = dom.tag(element);
    dom.attr(element, "id").is_some_and(|id| MOUNT_IDS.contains(&id))
        || MOUNT_ATTRIBUTES.iter().any(|name| dom.has_attr(element, name))
        || dom.attr(element, "data-react-props").is_some_and(|props| props.len() >= PAGE_PROPS_BYTES)
        || tag.ends_with("-app")
        || matches!(tag, "app-root" | "router-outlet" | "router-view" | "ng-view" | "ui-view")
}

/// Angular's router leaves its outlet empty, and puts the view after it.
fn is_served_outlet(dom: &Dom, element: NodeId) -> bool {
    dom.tag(element) == "router-outlet" && dom.next_element_sibling(element).is_some()
}

/// Whether an element's name says that content is to be put in it.
fn names_a_slot(dom: &Dom, element: NodeId) -> bool {
    const SLOTS: &[&str] = &["app", "content", "list", "main", "results", "root"];
    let is_slot = |name: &str| SLOTS.iter().any(|slot| name.to_ascii_lowercase().ends_with(slot));
    let is_portal = |name: &str| mentions(name, &["modal", "portal", "dialog", "toast", "fb-root", "error"]);
    let mut names = ["id", "class"].into_iter().filter_map(|name| dom.attr(element, name));
    dom.first_child(element).is_none_or(|child| dom.element(child).is_none())
        && names.any(|name| is_slot(name) && !is_portal(name))
}

/// Whether an SVG is a chart or a diagram rather than an icon or a spinner.
fn is_drawing(dom: &Dom, svg: NodeId) -> bool {
    const MIN_SHAPES: usize = 20;
    dom.descendants(svg).filter(|&node| dom.element(node).is_some()).nth(MIN_SHAPES).is_some()
}

/// "Loading" or "Loading your orders…", but not "Loading dock hours".
fn is_placeholder(text: &str) -> bool {
    if text.len() > PLACEHOLDER_BYTES {
        return false;
    }
    let text = text.to_lowercase();
    let words = text.trim_matches(|c: char| !c.is_alphanumeric());
    let trails_off = text.ends_with("...") || text.ends_with('…') || words.ends_with("please wait");
    WAITING.iter().any(|phrase| words == *phrase || (trails_off && words.contains(phrase)))
}

//! The cascade, as far as visibility and computed style need it, and boxes. No I/O: the caller fetches linked sheets.

mod appearance;
mod cascade;
mod computed;
mod css;
mod layout;
mod motion;
mod reported;
mod resolved;
mod values;

use std::cell::RefCell;
use std::rc::Rc;

use dom::{Dom, NodeId, Touched};
use url::Url;

pub use appearance::Concealment;
pub use cascade::sources::link_url;
pub use css::condition::supports;
pub use css::declarations::Declarations;
pub use css::edit::{EditError, MAX_RULES, keyframe_selectors};
pub use css::escape_identifier;
pub use css::media::{Media, written_queries};
pub use css::property::Property;
pub use css::sheet::{Import, Rule, RuleList, Sheet};
pub use layout::{Layout, Rect, ScrollAlign, text_width};
pub use motion::{Motion, MotionKind};
pub use reported::Reported;
pub use resolved::parse_pseudo_element;
pub use values::display::Display;
pub use values::transform::parse_transform;

use appearance::Appearance;
use cascade::Cascade;
use css::block::Block;

/// The desktop window that styles are evaluated for by default, in CSS pixels.
pub const VIEWPORT_WIDTH: f32 = 1280.0;
pub const VIEWPORT_HEIGHT: f32 = 900.0;

/// The styles of one `Dom`. Everything is computed when first asked for, and follows the DOM's changes.
#[derive(Default)]
pub struct Styles {
    cascade: RefCell<Cascade>,
    boxes: RefCell<layout::BoxTree>,
    motions: RefCell<motion::Motions>,
    reports: RefCell<reported::Reports>,
}

impl Styles {
    pub fn new() -> Styles {
        Styles::default()
    }

    /// The linked and imported sheets that apply and have not been provided. Providing them may reveal more.
    pub fn missing_sheets(&self, dom: &Dom) -> Vec<Url> {
        self.cascade.borrow_mut().sources.missing(dom)
    }

    /// The same, for one `<link>` or `<style>`, whatever its media.
    pub fn missing_sheets_of(&self, dom: &Dom, owner: NodeId) -> Vec<Url> {
        let imports = || {
            self.sheet_of(dom, owner).map(|sheet| self.cascade.borrow().sources.imported_urls(&sheet, true))
        };
        let wanted = link_url(dom, owner).map(|url| vec![url]).or_else(imports).unwrap_or_default();
        self.cascade.borrow().sources.missing_among(wanted, true)
    }

    /// Supplies the text of a sheet, or `None` if it could not be fetched.
    pub fn provide(&self, url: Url, text: Option<&str>) {
        self.cascade.borrow_mut().sources.provide(url, text);
    }

    /// Whether a sheet was left without its rules, since the page's sheets had outgrown their limit.
    pub fn has_left_sheets_out(&self) -> bool {
        self.cascade.borrow().sources.has_left_out
    }

    pub fn linked_sheet(&self, url: &Url) -> Option<Rc<Sheet>> {
        self.cascade.borrow().sources.linked(url)
    }

    /// The sheet of a connected `<style>`, or of a `<link>` whose sheet has been provided.
    pub fn sheet_of(&self, dom: &Dom, owner: NodeId) -> Option<Rc<Sheet>> {
        self.cascade.borrow_mut().sources.sheet_of(dom, owner)
    }

    /// The elements of a document or shadow tree that have a sheet.
    pub fn sheet_owners(&self, dom: &Dom, root: NodeId) -> Vec<NodeId> {
        self.cascade.borrow_mut().sources.owners(dom, root)
    }

    /// Sets the `adoptedStyleSheets` of a document or shadow root.
    pub fn adopt(&self, root: NodeId, sheets: Vec<Rc<Sheet>>) {
        self.cascade.borrow_mut().sources.adopt(root, sheets);
    }

    pub fn sheet_edited(&self, sheet: &Sheet) {
        self.cascade.borrow_mut().sources.sheet_edited(sheet);
    }

    /// Makes a link's sheet apply even if it is an alternative, as removing `disabled` does.
    pub fn enable_link(&self, link: NodeId) {
        self.cascade.borrow_mut().sources.enable(link);
    }

    /// `CSS.registerProperty()`. The error is `Order` if the name is taken.
    pub fn register_property(
        &self,
        dom: &Dom,
        document: NodeId,
        (name, syntax): (&str, &str),
        inherits: bool,
        initial: Option<&str>,
    ) -> Result<(), EditError> {
        let rule = css::edit::property_rule(name, syntax, inherits, initial).ok_or(EditError::Syntax)?;
        self.cascade.borrow_mut().sources.register(dom, document, name, &rule)
    }

    /// The `@font-face` rules that are in force in a document.
    pub fn font_faces(&self, dom: &Dom, document: NodeId) -> Vec<Rc<Rule>> {
        self.cascade.borrow_mut().definitions(dom, document).rules("font-face").cloned().collect()
    }

    pub fn media(&self) -> Media {
        self.cascade.borrow().sources.environment(true).media
    }

    pub fn set_media(&self, media: Media) {
        self.cascade.borrow_mut().sources.set_media(media);
    }

    /// Whether a media query list holds in a document that runs scripts.
    pub fn matches_media(&self, queries: &str) -> bool {
        css::media::media_matches(queries, self.cascade.borrow().sources.environment(true))
    }

    /// A number that differs after any change to the DOM or its sheets.
    pub fn revision(&self, dom: &Dom) -> u32 {
        self.cascade.borrow_mut().refresh(dom).wrapping_add(self.reports.borrow().revision)
    }

    /// Any other node appears as inline content of its parent.
    fn appearance(&self, dom: &Dom, node: NodeId) -> Appearance {
        if let Some(appearance) = self.reports.borrow().appearance(dom, node) {
            return appearance;
        }
        let mut cascade = self.cascade.borrow_mut();
        if dom.is_element(node) {
            return cascade.appearance(dom, node);
        }
        cascade::style_parent(dom, node)
            .map(|parent| cascade.appearance(dom, parent).of_text())
            .unwrap_or_default()
    }

    /// The element's own `display`, blockified.
    pub fn display(&self, dom: &Dom, node: NodeId) -> Display {
        self.appearance(dom, node).display
    }

    /// How the element's own style conceals it. Of its ancestors, only their `visibility` counts.
    pub fn concealment(&self, dom: &Dom, node: NodeId) -> Concealment {
        self.appearance(dom, node).concealment
    }

    /// Whether `element` is on the screen although `ancestor` is moved away or has no size: it is fixed to the viewport.
    pub fn breaks_out(&self, dom: &Dom, element: NodeId, ancestor: NodeId) -> bool {
        if let Some(reported) = self.reports.borrow().of(element) {
            return reported.is_fixed;
        }
        let style = |node| self.cascade.borrow_mut().style(dom, node);
        let is_set = |node, name| !matches!(&*style(node).keyword(name), "" | "auto" | "none");
        let holds_fixed_boxes = |node| {
            ["transform", "translate", "scale", "clip", "clip-path"]
                .into_iter()
                .any(|name| is_set(node, name))
        };
        let between = dom.flat_ancestors(element).take_while(|&node| node != ancestor).chain([ancestor]);
        self.appearance(dom, element).is_fixed
            && [["top", "bottom"], ["left", "right"]]
                .iter()
                .all(|sides| sides.iter().any(|side| is_set(element, side)))
            && !between.filter(|&node| dom.is_element(node)).any(holds_fixed_boxes)
    }

    /// The value that the element's own rules give a property, in lower case.
    pub fn declared_keyword(&self, dom: &Dom, element: NodeId, property: &str) -> Option<String> {
        if self.reports.borrow().of(element).is_some() {
            return self.reports.borrow().own_value(dom, element, property).map(str::to_owned);
        }
        let style = self.cascade.borrow_mut().style(dom, element);
        style.own(property).map(|value| value.to_ascii_lowercase())
    }

    /// Whether line breaks in the node's text are kept.
    pub fn preserves_whitespace(&self, dom: &Dom, node: NodeId) -> bool {
        self.appearance(dom, node).preserves_whitespace
    }

    /// Whether a line is drawn through the node's text, by its own style or an ancestor's.
    pub fn is_struck_through(&self, dom: &Dom, node: NodeId) -> bool {
        self.appearance(dom, node).is_struck_through
    }

    /// Sets the declarations that a script's finished animations leave in force on an element.
    pub fn set_animated(&self, element: NodeId, declarations: &str) {
        self.cascade.borrow_mut().set_animated(element, Block::parse(&declarations.into()));
        self.boxes.borrow_mut().note(Touched::Style(element));
    }

    /// Gives an image the size that its file has.
    pub fn set_image_size(&self, image: NodeId, size: [f32; 2]) {
        self.cascade.borrow_mut().outdate();
        self.boxes.borrow_mut().set_image_size(image, size);
    }

    /// The elements' boxes.
    pub fn layout<'a>(&'a self, dom: &'a Dom) -> Layout<'a> {
        Layout::new(dom, self.cascade.borrow_mut(), self.boxes.borrow_mut())
    }

    /// Drops what is kept for nodes that the DOM has released, since their ids will be used again.
    pub fn forget(&self, released: &[NodeId]) {
        for &node in released {
            self.cascade.borrow_mut().forget(node);
            self.boxes.borrow_mut().forget(node);
            self.motions.borrow_mut().styles.remove(&node);
        }
    }
}

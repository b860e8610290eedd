//! Walks the flat tree, and the documents of its frames, into the accessibility tree.

use dom::{Edge, NodeId};
use style::Concealment;

use super::gesture::Gestures;
use super::name::{Name, Names, Source};
use super::role::{self, Scope};
use super::state::states;
use super::tree::{COLLAPSED, Tree};
use crate::shared::element::is_inline_box;
use crate::table::is_layout;
use crate::text::{Line, starts_word};
use crate::{Page, Presence};

/// Frames nested deeper than this are listed but not entered.
const MAX_FRAME_DEPTH: usize = 8;

pub fn build(page: &Page, root: NodeId) -> Tree {
    let mut tree = Tree::default();
    Builder::walk(page, root, &mut tree, 0);
    tree
}

/// What an open element passes on to its children.
#[derive(Clone, Copy, Default)]
struct Level {
    scope: Scope,
    /// How many items it opened.
    opened: u8,
    /// Its text already is the name or the value of a control.
    is_muted: bool,
    /// It is transparent or off screen, as styled check boxes and file inputs are. Only fields are listed.
    is_unseen: bool,
    in_control: bool,
    gestures: Gestures,
    /// The `collapsed` item for the rest of a closed `details` is open.
    holds_collapsed: bool,
}

struct Builder<'a> {
    page: &'a Page<'a>,
    names: &'a Names<'a>,
    tree: &'a mut Tree,
    text: Line,
    frame_depth: usize,
}

impl Builder<'_> {
    fn walk(page: &Page, root: NodeId, tree: &mut Tree, frame_depth: usize) {
        let (dom, names) = (page.dom, Names::new(page));
        let mut builder = Builder { page, names: &names, tree, text: Line::default(), frame_depth };
        // A modal dialog makes the rest of its document inert.
        let root = dom
            .top_modal(page.document)
            .filter(|_| root == page.body() && !page.includes_hidden())
            .unwrap_or(root);
        let (mut level, mut outer) = (builder.level_above(root), Vec::new());
        let mut edges = dom.flat_traverse(root);
        while let Some(edge) = edges.next() {
            match edge {
                Edge::Open(node) if dom.element(node).is_some() => {
                    builder.mark_collapsed(node, &mut level);
                    outer.push(level);
                    level = Level { opened: 0, holds_collapsed: false, ..level };
                    if !builder.open(node, &mut level) {
                        edges.skip_children();
                    }
                }
                Edge::Open(node) if !level.is_muted && page.is_readable(node) => {
                    builder.mark_collapsed(node, &mut level);
                    builder.text.push(dom.text(node).unwrap_or_default());
                }
                Edge::Close(node) if dom.element(node).is_some() => {
                    builder.close(node, level);
                    level = outer.pop().unwrap_or_default();
                }
                _ => {}
            }
        }
        builder.flush();
    }

    fn level_above(&self, root: NodeId) -> Level {
        let dom = self.page.dom;
        let mut ancestors: Vec<_> =
            std::iter::successors(dom.flat_parent(root), |&n| dom.flat_parent(n)).collect();
        ancestors.reverse();
        let inside = |scope: Scope, node| scope.inside(dom.tag(node), self.role(node, scope));
        let scope = ancestors.into_iter().fold(Scope::default(), inside);
        Level { scope, gestures: Gestures::above(self.page, root), ..Level::default() }
    }

    /// Opens one `collapsed` item around all that a closed `details` hides.
    fn mark_collapsed(&mut self, node: NodeId, parent: &mut Level) {
        let dom = self.page.dom;
        if !parent.holds_collapsed
            && dom.text(node).is_none_or(|text| !text.trim().is_empty())
            && self.page.starts_collapsed(node)
            && let Some(details) = dom.flat_parent(node).filter(|&parent| dom.tag(parent) == "details")
        {
            parent.holds_collapsed = true;
            self.open_item(parent, COLLAPSED, details, Name::default(), Vec::new());
        }
    }

    /// Returns whether the element's children are to be visited.
    fn open(&mut self, element: NodeId, level: &mut Level) -> bool {
        let (page, dom) = (self.page, self.page.dom);
        let is_hidden_from_readers =
            dom.attr(element, "aria-hidden") == Some("true") || dom.has_attr(element, "inert");
        if is_hidden_from_readers && !page.includes_hidden() {
            return false;
        }
        if !page.is_readable(element) {
            return self.open_concealed(element, level);
        }
        level.is_unseen = false;
        self.separate(element);
        if starts_word(dom, element) {
            self.text.space();
        }
        if page.starts_collapsed(element) && dom.flat_parent(element).is_none_or(|p| dom.tag(p) != "details")
        {
            self.open_item(level, COLLAPSED, element, Name::default(), Vec::new());
        }
        if dom.tag(element) == "label" && self.open_label(element, level) {
            return true;
        }
        let role = self.role(element, level.scope);
        level.scope = level.scope.inside(dom.tag(element), role);
        let gesture =
            if level.in_control || level.is_muted { None } else { level.gestures.enter(page, element, role) };
        // A gesture is a state of what has a role, and stands for the role of what has none.
        let (Some(role), mark) = (role.or(gesture), role.and(gesture)) else { return true };
        self.open_element(element, role, level, mark);
        if role == "iframe" {
            self.enter_frame(element);
        }
        let is_leaf =
            matches!(role, "image" | "iframe" | "slider" | "progressbar") || dom.tag(element) == "select";
        !(is_leaf || (role == "textbox" && role::is_editing_host(dom, element)))
    }

    /// Controls that a person operates through a styled stand-in are listed, and marked.
    fn open_concealed(&mut self, element: NodeId, level: &mut Level) -> bool {
        let (page, dom) = (self.page, self.page.dom);
        let concealment = page.styles.concealment(dom, element);
        let is_unseen_itself = matches!(concealment, Concealment::OffScreen | Concealment::Transparent);
        if !(is_unseen_itself || (level.is_unseen && concealment == Concealment::Shown)) {
            return concealment == Concealment::Invisible && !level.is_unseen;
        }
        let is_listed = |role: &&str| match dom.tag(element) {
            "input" | "select" | "textarea" if !level.is_unseen => true,
            "textarea" => self.is_editor_input(element),
            _ => {
                matches!(*role, "checkbox" | "radio" | "switch" | "slider")
                    || (!level.is_unseen && *role == "button")
            }
        };
        if let Some(role) = self.role(element, level.scope).filter(is_listed) {
            self.open_element(element, role, level, Some("offscreen"));
            return false;
        }
        level.is_unseen = true;
        true
    }

    /// A code editor takes its keys in a text area that it clips away, alone in a box of no size.
    fn is_editor_input(&self, area: NodeId) -> bool {
        let Page { dom, styles, .. } = self.page;
        let is_clipping = |wrapper| {
            styles.concealment(dom, wrapper) == Concealment::OffScreen
                && styles.computed_value(dom, wrapper, "overflow-y") != "visible"
                && dom.child_elements(wrapper).nth(1).is_none()
        };
        styles.computed_value(dom, area, "position") == "absolute"
            && dom.parent_element(area).is_some_and(is_clipping)
    }

    /// A label's text is its control's name. If the control is a box with no box of its own, the label
    /// stands for it, and this returns true.
    fn open_label(&mut self, label: NodeId, level: &mut Level) -> bool {
        let (page, dom) = (self.page, self.page.dom);
        let Some(control) = dom.labeled_control(label) else { return false };
        let Some(role) = self.role(control, level.scope) else { return false };
        let name = self.names.compute(control, false);
        if page.is_readable(control) {
            level.is_muted |= name.source == Source::Label && !name.is_cut;
            return false;
        }
        let is_unlisted =
            matches!(page.styles.concealment(dom, control), Concealment::NoBox | Concealment::Invisible);
        let stands_in = is_unlisted && matches!(role, "checkbox" | "radio" | "button");
        level.is_muted |= (stands_in || matches!(role, "checkbox" | "radio")) && name.source == Source::Label;
        if stands_in {
            let states = states(page, control, role, &name.text);
            self.open_item(level, role, if role == "button" { control } else { label }, name, states);
            level.in_control = true;
        }
        stands_in
    }

    fn role(&self, element: NodeId, scope: Scope) -> Option<&'static str> {
        let dom = self.page.dom;
        role::role(dom, element, scope).filter(|&role| role != "table" || !is_layout(self.page, element))
    }

    fn open_element(&mut self, element: NodeId, role: &'static str, level: &mut Level, mark: Option<&str>) {
        let page = self.page;
        let name = self.names.compute(element, role::is_command(role));
        let mut states = states(page, element, role, &name.text);
        let is_hidden =
            mark.is_none() && role::is_control(role) && page.presence(element) == Presence::Concealed;
        states.extend(mark.or(is_hidden.then_some("hidden")).map(str::to_owned));
        level.in_control |= role::is_command(role) || role::is_field(role);
        self.open_item(level, role, element, name, states);
    }

    fn open_item(
        &mut self,
        level: &mut Level,
        role: &'static str,
        element: NodeId,
        name: Name,
        states: Vec<String>,
    ) {
        self.flush();
        self.tree.open(role, element, name, states);
        level.opened += 1;
    }

    fn enter_frame(&mut self, frame: NodeId) {
        if let Some(document) =
            self.page.dom.content_document(frame).filter(|_| self.frame_depth < MAX_FRAME_DEPTH)
        {
            let page = self.page.frame(document);
            Builder::walk(&page, page.body(), self.tree, self.frame_depth + 1);
        }
    }

    fn close(&mut self, element: NodeId, level: Level) {
        if self.page.is_readable(element) {
            self.separate(element);
        }
        for _ in 0..level.opened {
            self.flush();
            self.tree.close();
        }
    }

    /// A block ends the line of text, and an inline box or a line break ends the word.
    fn separate(&mut self, element: NodeId) {
        let dom = self.page.dom;
        if self.text.len() == 0 {
            return;
        }
        if dom.tag(element) == "br" || is_inline_box(self.page, element) {
            self.text.space();
        } else if self.page.is_block(element) {
            self.flush();
        }
    }

    fn flush(&mut self) {
        if self.text.len() > 0 {
            self.tree.text(std::mem::take(&mut self.text).finish());
        }
    }
}

//! A document as a reader sees it: the tree, its styles, and which of its nodes can be read.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use dom::{Dom, Edge, NodeId, Traverse};
use style::{Display, Styles};

use crate::text::{self, Formula, State, Survey};

/// Whether a person can read a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Presence {
    /// On the screen, or reached by scrolling.
    Shown,
    /// One click away: in a closed `details`, a tab or an accordion.
    Collapsed,
    /// Hidden by attribute or style, off screen, or never rendered.
    Concealed,
}

/// Keeps the latest survey of one `Dom` from call to call, for as long as it holds.
#[derive(Default)]
pub struct Memo(RefCell<Option<(Surveyed, Rc<Survey>)>>);

/// A document, whether it has scripting, and [`Styles::revision`].
type Surveyed = (NodeId, bool, u32);

/// One document, for the length of one call. It caches, so the tree must not change meanwhile.
pub struct Page<'a> {
    pub dom: &'a Dom,
    pub styles: &'a Styles,
    pub document: NodeId,
    include_hidden: bool,
    memo: Option<&'a Memo>,
    survey: OnceCell<Rc<Survey>>,
}

impl<'a> Page<'a> {
    pub fn new(dom: &'a Dom, styles: &'a Styles, document: NodeId) -> Self {
        Self { dom, styles, document, include_hidden: false, memo: None, survey: OnceCell::new() }
    }

    pub fn remembering(self, memo: &'a Memo) -> Self {
        Self { memo: Some(memo), ..self }
    }

    /// Makes concealed text readable too. [`Page::presence`] still tells it apart.
    pub fn including_hidden(self, include_hidden: bool) -> Self {
        Self { include_hidden, ..self }
    }

    /// The same view, with concealed text readable or not.
    pub fn with_hidden(&self, include_hidden: bool) -> Self {
        Self { include_hidden, survey: self.survey.clone(), ..*self }
    }

    /// The same view of another document, such as a frame's.
    pub fn frame(&self, document: NodeId) -> Self {
        Self::new(self.dom, self.styles, document).including_hidden(self.include_hidden)
    }

    /// Whether concealed text was asked for.
    pub fn includes_hidden(&self) -> bool {
        self.include_hidden
    }

    /// The `body` element, or the whole document when there is none.
    pub fn body(&self) -> NodeId {
        self.dom.body(self.document).unwrap_or(self.document)
    }

    /// Whether a person can read the node, its ancestors considered.
    pub fn presence(&self, node: NodeId) -> Presence {
        match self.survey().state(node) {
            State::Shown => Presence::Shown,
            State::Collapsed => Presence::Collapsed,
            State::Invisible | State::Concealed | State::Unrendered => Presence::Concealed,
        }
    }

    /// Whether [`Page::walk`] yields the node.
    pub fn is_readable(&self, node: NodeId) -> bool {
        self.survey().state(node).is_readable(self.include_hidden)
    }

    /// Whether the node is the topmost of a collapsed part.
    pub fn starts_collapsed(&self, node: NodeId) -> bool {
        self.presence(node) == Presence::Collapsed
            && self.dom.flat_parent(node).is_none_or(|parent| self.presence(parent) != Presence::Collapsed)
    }

    /// Whether the node sets its text apart from its neighbours': a block, a cell or a line break.
    pub fn is_block(&self, node: NodeId) -> bool {
        if self.dom.element(node).is_none() {
            return false;
        }
        match self.dom.tag(node) {
            "br" | "option" => true,
            _ if self.survey().is_likely_formula(node) => false,
            // Each element of a feed or other XML is a field; in an image, each `text` is a label.
            "" if !self.dom.info(self.document).is_html => true,
            "" if self.dom.local_name(node) == "text" => true,
            _ => !matches!(
                self.styles.display(self.dom, node),
                Display::Inline | Display::InlineBlock | Display::Contents
            ),
        }
    }

    /// The formula that the element stands for.
    pub(crate) fn formula(&self, node: NodeId) -> Option<Formula> {
        self.survey().is_likely_formula(node).then(|| Formula::of(self.dom, node))?
    }

    /// The readable nodes of the flat tree at `root`, itself included.
    pub fn walk(&self, root: NodeId) -> Walk<'_> {
        Walk {
            edges: self.dom.flat_traverse(root),
            survey: self.survey(),
            include_hidden: self.include_hidden,
        }
    }

    /// The readable text at `root` on one line: white space collapsed, blocks a space apart.
    pub fn text(&self, root: NodeId) -> String {
        self.text_up_to(root, usize::MAX)
    }

    /// The first `max_chars` characters of [`Page::text`], found without reading the rest.
    pub fn text_up_to(&self, root: NodeId, max_chars: usize) -> String {
        text::visible_text(self, root, max_chars)
    }

    pub(crate) fn survey(&self) -> &Survey {
        let Self { dom, styles, document, .. } = *self;
        let take = || Rc::new(Survey::of(dom, styles, document));
        self.survey.get_or_init(|| {
            let Some(Memo(kept)) = self.memo else { return take() };
            let now = (document, dom.info(document).scripting, styles.revision(dom));
            let survey = kept.take().filter(|(then, _)| *then == now).map_or_else(take, |(_, survey)| survey);
            kept.replace(Some((now, Rc::clone(&survey))));
            survey
        })
    }
}

/// The edges of the readable nodes, in order. Every `Open` has its `Close`.
pub struct Walk<'a> {
    edges: Traverse<'a>,
    survey: &'a Survey,
    include_hidden: bool,
}

impl Walk<'_> {
    /// Goes straight to the `Close` of the node just opened.
    pub fn skip_children(&mut self) {
        self.edges.skip_children();
    }
}

impl Iterator for Walk<'_> {
    type Item = Edge;

    fn next(&mut self) -> Option<Edge> {
        loop {
            let edge = self.edges.next()?;
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            let state = self.survey.state(node);
            if state.is_readable(self.include_hidden) {
                return Some(edge);
            }
            // A child may undo `visibility: hidden`, and nothing else.
            if matches!(edge, Edge::Open(_)) && state != State::Invisible {
                self.edges.skip_children();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remembered_survey_follows_the_tree_and_its_sheets() {
        let (mut dom, styles, memo) = (Dom::new(Default::default()), Styles::new(), Memo::default());
        let document = dom.document();
        let source = "<link rel=stylesheet href=http://site.test/a.css><p>one</p><b>two</b><p>three";
        dom.parse_html(document, source, Default::default());
        let text = |dom: &Dom| Page::new(dom, &styles, document).remembering(&memo).text(document);
        assert_eq!(text(&dom), "one two three");

        let first = dom.descendants(document).find(|&node| dom.tag(node) == "p").unwrap();
        dom.set_attr(first, "hidden", "");
        assert_eq!(text(&dom), "two three");
        styles.provide(styles.missing_sheets(&dom).remove(0), Some("b { display: none }"));
        assert_eq!(text(&dom), "three");
    }
}

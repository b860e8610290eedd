//! The boxes, what layout has found of each, and which of that a change spoils.

use std::ops::{Index, IndexMut};
use std::rc::Rc;

use dom::{NodeId, Touched};
use rustc_hash::{FxHashMap, FxHashSet};
use taffy::{CalcHandle, OofCandidate};

use super::Rect;
use super::box_style::{BoxStyle, Formula};
use super::compute::{Arrangement, Results};
use super::overflow::{Containers, Overflow};
use super::text::Words;
use crate::computed::Style;
use crate::values::display::Display;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct BoxId(pub u32);

/// What a box stands for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Source {
    /// An element or a text node, or a document for its viewport. That and a `foreignObject` have no parent.
    Node(NodeId),
    Before(NodeId),
    After(NodeId),
    /// The text of a pseudo-element.
    Generated,
    /// Some of the members of a long list: see `groups`.
    Group,
}

#[derive(Clone, PartialEq)]
pub(super) enum Content {
    Members,
    Text(Words),
    /// Its children are not what it shows. Holds the natural size.
    Replaced([f32; 2]),
    LineBreak,
}

pub(super) struct LayoutBox {
    pub source: Source,
    pub parent: Option<BoxId>,
    pub members: Vec<BoxId>,
    pub content: Content,
    /// For text and groups, that of the element around them.
    pub style: Rc<Style>,
    pub display: Display,
    pub taffy: Rc<taffy::Style>,
    /// How many elements with boxes it is inside.
    pub depth: usize,
    /// A hash of those of the element's attributes that its descendants' styles may depend on.
    pub influence: u64,
    /// The cascade's stamps when its own style, and when all the styles inside it, were last compared.
    pub checked: [u32; 2],

    pub arrangement: Option<Arrangement>,
    pub results: Results,
    /// Relative to the parent's border box.
    pub layout: taffy::Layout,
    /// Where the flow would put an absolutely positioned box.
    pub static_position: Option<OofCandidate>,
    pub overflow: Option<(Containers, Overflow)>,
}

impl LayoutBox {
    pub fn rules(&self) -> &BoxStyle {
        self.style.box_style()
    }

    pub fn node(&self) -> Option<NodeId> {
        if let Source::Node(node) = self.source { Some(node) } else { None }
    }

    /// Whether `style` is its own.
    pub fn is_styled(&self) -> bool {
        self.source != Source::Group && !matches!(self.content, Content::Text(_))
    }

    pub fn is_out_of_flow(&self) -> bool {
        self.taffy.position.is_out_of_flow()
    }

    /// Whether it is a stretch of a line, as a `span` is, and not a box with a size of its own.
    pub fn is_inline_text(&self) -> bool {
        self.display == Display::Inline && !matches!(self.content, Content::Replaced(_))
    }

    pub fn clips(&self) -> bool {
        self.taffy.overflow.y != taffy::Overflow::Visible
    }

    pub fn origin(&self) -> [f32; 2] {
        [self.layout.location.x, self.layout.location.y]
    }

    pub fn border_box(&self) -> Rect {
        Rect::new([0.0; 2], [self.layout.size.width, self.layout.size.height])
    }

    pub fn padding_box(&self) -> Rect {
        self.border_box().inset(sides(self.layout.border))
    }

    pub fn content_box(&self) -> Rect {
        self.padding_box().inset(sides(self.layout.padding))
    }

    pub fn matrix(&self) -> Option<crate::values::transform::Matrix> {
        self.is_styled().then(|| self.rules().matrix(self.border_box().size()))?
    }

    /// Applies its transform to a rectangle in its own coordinates.
    pub fn transformed(&self, rect: Rect) -> Rect {
        self.matrix().map_or(rect, |matrix| rect.transformed(matrix))
    }
}

/// `[[left, right], [top, bottom]]`.
pub(super) fn sides(rect: taffy::Rect<f32>) -> [[f32; 2]; 2] {
    [[rect.left, rect.right], [rect.top, rect.bottom]]
}

pub(crate) struct BoxTree {
    boxes: Vec<Option<LayoutBox>>,
    free: Vec<BoxId>,
    by_source: FxHashMap<Source, BoxId>,
    formulas: FxHashMap<CalcHandle, Rc<Formula>>,
    /// The taffy styles of a box with no style: in the flow, and beside floats.
    pub(super) anonymous: [Rc<taffy::Style>; 2],
    /// The versions of the DOM and of its sheets that the boxes reflect.
    pub(super) seen: Option<(u64, u64)>,
    /// Changes of style that the DOM knows nothing of.
    pub(super) pending: Vec<Touched>,
    pub(super) documents: FxHashSet<NodeId>,
    /// The elements whose children stand in their place, by `display: contents`.
    pub(super) unboxed: FxHashSet<NodeId>,
    /// Of elements, and of documents for their viewports.
    pub(super) scroll_offsets: FxHashMap<NodeId, [f32; 2]>,
    pub(super) scrolls: u64,
    pub(super) image_sizes: FxHashMap<NodeId, [f32; 2]>,
}

impl Default for BoxTree {
    fn default() -> BoxTree {
        let anonymous = |display| Rc::new(taffy::Style { display, ..taffy::Style::DEFAULT });
        BoxTree {
            boxes: Vec::new(),
            free: Vec::new(),
            by_source: FxHashMap::default(),
            formulas: FxHashMap::default(),
            anonymous: [taffy::Display::Block, taffy::Display::FlowRoot].map(anonymous),
            seen: None,
            pending: Vec::new(),
            documents: FxHashSet::default(),
            unboxed: FxHashSet::default(),
            scroll_offsets: FxHashMap::default(),
            scrolls: 0,
            image_sizes: FxHashMap::default(),
        }
    }
}

impl Index<BoxId> for BoxTree {
    type Output = LayoutBox;

    fn index(&self, id: BoxId) -> &LayoutBox {
        self.boxes[id.0 as usize].as_ref().expect("no link leads to a destroyed box")
    }
}

impl IndexMut<BoxId> for BoxTree {
    fn index_mut(&mut self, id: BoxId) -> &mut LayoutBox {
        self.boxes[id.0 as usize].as_mut().expect("no link leads to a destroyed box")
    }
}

impl BoxTree {
    pub(super) fn find(&self, source: Source) -> Option<BoxId> {
        self.by_source.get(&source).copied()
    }

    /// An empty block, for `parent` to list among its members.
    pub(super) fn create(&mut self, source: Source, parent: Option<BoxId>, style: Rc<Style>) -> BoxId {
        let id = self.free.pop().unwrap_or_else(|| {
            self.boxes.push(None);
            BoxId(self.boxes.len() as u32 - 1)
        });
        self.boxes[id.0 as usize] = Some(LayoutBox {
            source,
            parent,
            members: Vec::new(),
            content: Content::Members,
            style,
            display: Display::Block,
            taffy: self.anonymous[0].clone(),
            depth: parent.map_or(0, |parent| self[parent].depth + usize::from(source != Source::Group)),
            influence: 0,
            checked: [0; 2],
            arrangement: None,
            results: Results::default(),
            layout: taffy::Layout::new(),
            static_position: None,
            overflow: None,
        });
        if !matches!(source, Source::Generated | Source::Group) {
            self.by_source.insert(source, id);
        }
        id
    }

    /// Frees a box that no other lists any more, and all inside it.
    pub(super) fn destroy(&mut self, id: BoxId) {
        let mut doomed = vec![id];
        while let Some(id) = doomed.pop() {
            let Some(old) = self.boxes[id.0 as usize].take() else { continue };
            if self.find(old.source) == Some(id) {
                self.by_source.remove(&old.source);
            }
            doomed.extend(old.members);
            self.free.push(id);
        }
    }

    /// The box and those around it, outwards.
    pub(super) fn lineage(&self, id: BoxId) -> impl Iterator<Item = BoxId> {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// Forgets the layout of a box and of those around it.
    pub(super) fn spoil(&mut self, id: BoxId) {
        let mut next = Some(id);
        while let Some(id) = next {
            let spoilt = &mut self[id];
            (spoilt.arrangement, spoilt.overflow, next) = (None, None, spoilt.parent);
            spoilt.results.clear();
        }
    }

    pub(super) fn learn_formulas(&mut self, rules: &BoxStyle) {
        for formula in &rules.formulas {
            if self.formulas.len() == self.formulas.capacity() {
                self.formulas.retain(|_, formula| Rc::strong_count(formula) > 1);
            }
            self.formulas.insert(formula.handle(), formula.clone());
        }
    }

    pub(super) fn resolve_formula(&self, handle: CalcHandle, base: f32) -> f32 {
        self.formulas.get(&handle).map_or(0.0, |formula| formula.resolve(base))
    }

    pub fn note(&mut self, change: Touched) {
        self.pending.extend(Some(change).filter(|_| !self.documents.is_empty()));
    }

    pub fn set_image_size(&mut self, image: NodeId, size: [f32; 2]) {
        self.image_sizes.insert(image, size);
        self.note(Touched::Subtree(image));
    }

    pub fn forget(&mut self, node: NodeId) {
        for source in [Source::Node(node), Source::Before(node), Source::After(node)] {
            self.find(source).inspect(|&id| self.remove(id));
        }
        self.documents.remove(&node);
        self.unboxed.remove(&node);
        self.scroll_offsets.remove(&node);
        self.image_sizes.remove(&node);
    }
}

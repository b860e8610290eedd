//! Makes the boxes of a document, and brings them up to date at a cost in proportion to what has changed.
//!
//! Deviation: a change restyles its element's subtree, ancestors and nearest siblings. What a selector makes
//! of it further away shows when that element is itself measured, or when the focus or the pointer moves.

use std::rc::Rc;

use dom::{Edge, NodeId, Touched};
use rustc_hash::FxHashSet;

use super::Layout;
use super::text::Words;
use super::tree::{BoxId, Content, Source};
use crate::cascade::style_parent;
use crate::computed::Style;
use crate::values::display::Display;

/// Layout recurses, so the contents of elements nested deeper than this have no boxes.
const MAX_DEPTH: usize = 200;
/// How many of the siblings after a changed element are restyled, for `+` and `~`.
const NEAR_SIBLINGS: usize = 4;
/// How many siblings with no box are passed in search of a new box's place, before its list is made again.
const MAX_PASSED: usize = 32;

/// Which styles may have changed.
#[derive(Clone, Copy, PartialEq)]
enum Reach {
    Nothing,
    /// The element's own, and what inherits from it.
    Own,
    Subtree,
}

impl Layout<'_> {
    /// The box of a document's viewport, with every change applied.
    pub(super) fn viewport_box(&mut self, document: NodeId) -> BoxId {
        self.apply_changes();
        self.tree.find(Source::Node(document)).unwrap_or_else(|| {
            let viewport = self.tree.create(Source::Node(document), None, Rc::new(Style::initial()));
            self.tree.documents.insert(document);
            self.list_members(document, viewport, Reach::Subtree);
            viewport
        })
    }

    /// The box of a `foreignObject`. No change from outside leads there, so after any it is looked at afresh.
    pub(super) fn foreign_box(&mut self, foreign: NodeId) -> BoxId {
        let source = Source::Node(foreign);
        let root = self
            .tree
            .find(source)
            .unwrap_or_else(|| self.tree.create(source, None, Rc::new(Style::initial())));
        if std::mem::replace(&mut self.tree[root].checked[1], self.stamp) != self.stamp {
            self.list_members(foreign, root, Reach::Subtree);
        }
        root
    }

    /// Makes sure that the boxes of a node and of its ancestors have the styles that the cascade gives them.
    pub(super) fn verify(&mut self, node: NodeId) {
        let dom = self.dom;
        let is_checked = |layout: &Self, node| {
            layout.tree.find(Source::Node(node)).is_some_and(|id| layout.tree[id].checked[0] == layout.stamp)
        };
        let path = std::iter::once(node).chain(dom.flat_ancestors(node));
        let unchecked: Vec<NodeId> =
            path.filter(|&node| dom.is_element(node) && !is_checked(self, node)).collect();
        for element in unchecked.into_iter().rev() {
            let stays_unboxed = self.tree.unboxed.contains(&element)
                && self.cascade.appearance(dom, element).display == Display::Contents;
            if !stays_unboxed {
                self.restyle(element, Reach::Own);
            }
        }
    }

    fn apply_changes(&mut self) {
        let dom = self.dom;
        let now = (dom.version(), self.cascade.sources.version(dom));
        let (seen, mut changes) = (self.tree.seen.replace(now), std::mem::take(&mut self.tree.pending));
        if self.tree.documents.is_empty() || (seen == Some(now) && changes.is_empty()) {
            return;
        }
        match seen.filter(|seen| seen.1 == now.1).and_then(|seen| dom.touched_since(seen.0)) {
            Some(logged) => changes.extend(logged),
            None => changes.push(Touched::Anything),
        }
        if changes.contains(&Touched::Anything) {
            for document in self.tree.documents.clone() {
                let viewport = self.tree.find(Source::Node(document));
                viewport.inspect(|&viewport| self.list_members(document, viewport, Reach::Subtree));
            }
            return;
        }
        // A box that is left at a node's old place would mislead the search for its new neighbours' places.
        let mut relisted = FxHashSet::default();
        for &change in &changes {
            if let Touched::Removed { parent, child } = change {
                relisted.extend(self.drop_box(parent, child));
            }
        }
        relisted.into_iter().for_each(|node| self.restyle(node, Reach::Subtree));
        let mut applied = FxHashSet::default();
        for change in changes.into_iter().filter(|&change| applied.insert(change)) {
            self.apply(change);
        }
    }

    /// Gives an element that must be looked at afresh, if the child's box is not all that goes.
    fn drop_box(&mut self, parent: NodeId, child: NodeId) -> Option<NodeId> {
        let id = self.tree.find(Source::Node(child));
        let is_in_long_list =
            id.and_then(|id| self.tree.container(id)).is_some_and(|id| self.tree.is_grouped(id));
        id.inspect(|&id| self.tree.remove(id));
        // A slot that loses its last node shows its own children.
        let may_empty_slot = self.dom.shadow_root(parent).is_some() && !is_in_long_list;
        let parent = self.dom.host(parent).unwrap_or(parent);
        (self.tree.unboxed.remove(&child) || may_empty_slot)
            .then(|| self.dom.flat_path(parent).find(|node| !self.tree.unboxed.contains(node)))?
    }

    fn apply(&mut self, change: Touched) {
        let dom = self.dom;
        let (node, reach) = match change {
            Touched::Text(node) | Touched::Style(node) => return self.restyle(node, Reach::Own),
            Touched::Removed { parent, .. } => {
                let last = dom.last_child(parent).and_then(|last| {
                    Some(last).filter(|&last| dom.is_element(last)).or(dom.previous_element_sibling(last))
                });
                dom.child_elements(parent)
                    .next()
                    .into_iter()
                    .chain(last)
                    .for_each(|end| self.restyle_bystander(end));
                return self.verify(dom.host(parent).unwrap_or(parent));
            }
            Touched::Label(element) if self.has_same_influence(element) => (element, Reach::Own),
            Touched::Label(node) | Touched::Subtree(node) | Touched::Inserted(node) => (node, Reach::Subtree),
            Touched::Anything => return,
        };
        dom.flat_parent(node).inspect(|&parent| self.verify(parent));
        self.restyle(node, reach);
        let following = dom.following_siblings(node).filter(|&sibling| dom.is_element(sibling));
        let near = following.take(NEAR_SIBLINGS).chain(dom.previous_element_sibling(node));
        near.for_each(|sibling| self.restyle_bystander(sibling));
    }

    fn restyle_bystander(&mut self, element: NodeId) {
        if !self.tree.unboxed.contains(&element) {
            self.restyle(element, Reach::Own);
        }
    }

    fn has_same_influence(&mut self, element: NodeId) -> bool {
        self.dom.shadow_root(element).is_none()
            && (self.tree.find(Source::Node(element)))
                .is_some_and(|id| self.tree[id].influence == self.cascade.influence(self.dom, element))
    }

    /// Updates, adds or removes the boxes that a node gives its container.
    fn restyle(&mut self, node: NodeId, reach: Reach) {
        let dom = self.dom;
        let owner = dom.flat_ancestors(node).find(|owner| !self.tree.unboxed.contains(owner));
        let container = owner.and_then(|owner| self.tree.find(Source::Node(owner)));
        let Some((owner, container)) = owner.zip(container.filter(|&id| self.takes_members(id))) else {
            return;
        };
        if !dom.is_connected(node) {
            return;
        }
        let (old, mut new) = (self.boxes_of(node, container), Vec::new());
        self.contribute(node, container, reach, &mut new);
        if old == new {
            return;
        }
        let staying: FxHashSet<BoxId> = new.iter().copied().collect();
        let (kept, gone): (Vec<BoxId>, Vec<BoxId>) = old.into_iter().partition(|id| staying.contains(id));
        gone.into_iter().for_each(|id| self.tree.remove(id));
        if kept == new {
            return;
        }
        match self.neighbour(node, container).filter(|_| kept.is_empty()) {
            Some((mut neighbour, mut is_after)) => {
                for id in new {
                    self.tree.insert_beside(neighbour, id, is_after);
                    (neighbour, is_after) = (id, true);
                }
            }
            None => self.list_members(owner, container, Reach::Nothing),
        }
    }

    fn takes_members(&self, id: BoxId) -> bool {
        self.tree[id].content == Content::Members && self.tree[id].depth < MAX_DEPTH
    }

    fn member(&self, source: Source, container: BoxId) -> Option<BoxId> {
        self.tree.find(source).filter(|&id| self.tree.container(id) == Some(container))
    }

    /// The boxes that a node has in the container now.
    fn boxes_of(&self, node: NodeId, container: BoxId) -> Vec<BoxId> {
        let mut found = Vec::new();
        let mut edges = self.dom.flat_traverse(node);
        while let Some(edge) = edges.next() {
            let source = match edge {
                Edge::Open(node) if self.tree.unboxed.contains(&node) => Source::Before(node),
                Edge::Open(node) => {
                    edges.skip_children();
                    Source::Node(node)
                }
                Edge::Close(node) => Source::After(node),
            };
            found.extend(self.member(source, container));
        }
        found
    }

    /// A box next to which those of the node belong, and whether they go after it.
    fn neighbour(&self, node: NodeId, container: BoxId) -> Option<(BoxId, bool)> {
        let dom = self.dom;
        let is_beside = |&sibling: &NodeId| dom.flat_parent(sibling) == dom.flat_parent(node);
        let boxes = |sibling| self.boxes_of(sibling, container);
        let before = dom.preceding_siblings(node).take(MAX_PASSED).filter(is_beside);
        let after = dom.following_siblings(node).take(MAX_PASSED).filter(is_beside);
        let before = before.filter_map(|sibling| Some((*boxes(sibling).last()?, true)));
        before.chain(after.filter_map(|sibling| Some((*boxes(sibling).first()?, false)))).next()
    }

    fn list_members(&mut self, owner: NodeId, container: BoxId, reach: Reach) {
        let mut members = Vec::new();
        if self.takes_members(container) {
            members.extend(self.generated_box(Source::Before(owner), container));
            for child in self.dom.flat_children(owner) {
                self.contribute(child, container, reach, &mut members);
            }
            members.extend(self.generated_box(Source::After(owner), container));
        }
        self.tree.set_members(container, members);
    }

    /// Adds the boxes that a node is to have in the container, making or updating them.
    fn contribute(&mut self, node: NodeId, container: BoxId, reach: Reach, members: &mut Vec<BoxId>) {
        let dom = self.dom;
        let mut edges = dom.flat_traverse(node);
        while let Some(edge) = edges.next() {
            let node = match edge {
                Edge::Open(node) => node,
                Edge::Close(node) if self.tree.unboxed.contains(&node) => {
                    members.extend(self.generated_box(Source::After(node), container));
                    continue;
                }
                Edge::Close(_) => continue,
            };
            match self.member(Source::Node(node), container) {
                Some(kept) if reach == Reach::Nothing => members.push(kept),
                kept if dom.is_element(node) => {
                    let display = self.cascade.appearance(dom, node).display;
                    let display = if self.is_folded_away(node) { Display::None } else { display };
                    if display == Display::Contents {
                        self.tree.unboxed.insert(node);
                        members.extend(self.generated_box(Source::Before(node), container));
                        continue;
                    }
                    self.tree.unboxed.remove(&node);
                    if display != Display::None {
                        members.push(self.element_box(node, display, kept, container, reach));
                    }
                }
                kept => members.extend(self.text_box(node, kept, container)),
            }
            edges.skip_children();
        }
    }

    /// Whether a closed `details` keeps this child from being rendered.
    pub(super) fn is_folded_away(&self, node: NodeId) -> bool {
        let is_closed = |parent| self.dom.tag(parent) == "details" && !self.dom.has_attr(parent, "open");
        self.dom.parent(node).is_some_and(is_closed) && self.dom.tag(node) != "summary"
    }

    fn element_box(
        &mut self,
        element: NodeId,
        display: Display,
        kept: Option<BoxId>,
        container: BoxId,
        reach: Reach,
    ) -> BoxId {
        let is_thorough = reach == Reach::Subtree || kept.is_none();
        if let Some(id) = kept.filter(|&id| self.tree[id].checked[usize::from(is_thorough)] == self.stamp) {
            return id;
        }
        let style = self.cascade.style(self.dom, element);
        let id =
            kept.unwrap_or_else(|| self.tree.create(Source::Node(element), Some(container), style.clone()));
        let old = &mut self.tree[id];
        old.checked[0] = self.stamp;
        if !is_thorough && old.display == display && Rc::ptr_eq(&old.style, &style) {
            return id;
        }
        let passes_on_change = old.display != display || old.style.heritage() != style.heritage();
        let (content, taffy) = self.describe(Some(element), &style, display, container);
        self.update(id, style, display, content, taffy);
        if is_thorough {
            self.tree[id].influence = self.cascade.influence(self.dom, element);
            self.tree[id].checked[1] = self.stamp;
        }
        if is_thorough || passes_on_change {
            self.list_members(element, id, if is_thorough { Reach::Subtree } else { Reach::Own });
        }
        id
    }

    fn text_box(&mut self, node: NodeId, kept: Option<BoxId>, container: BoxId) -> Option<BoxId> {
        let dom = self.dom;
        let (text, parent) =
            (dom.text(node).filter(|_| !self.is_folded_away(node))?, style_parent(dom, node)?);
        let style = self.cascade.style(dom, parent);
        let is_among_items = self.tree[container].display.blockifies_children();
        let preserves = self.cascade.appearance(dom, parent).preserves_whitespace
            && !(is_among_items && text.trim_ascii().is_empty());
        let words = Words::of(text, style.units.em, preserves)?;
        let id = kept.unwrap_or_else(|| self.tree.create(Source::Node(node), Some(container), style.clone()));
        self.update(id, style, Display::Inline, Content::Text(words), self.tree.anonymous[0].clone());
        Some(id)
    }

    /// The box of a `::before` or an `::after`, which is all that an icon has.
    fn generated_box(&mut self, source: Source, container: BoxId) -> Option<BoxId> {
        let (element, name) = match source {
            Source::Before(element) => (element, "before"),
            Source::After(element) => (element, "after"),
            _ => return None,
        };
        let style =
            self.dom.is_element(element).then(|| self.cascade.generated_style(self.dom, element, name))??;
        let text = style.generated_text(self.dom, element)?;
        let rules = style.box_style();
        let is_blockified = self.tree[container].display.blockifies_children() || style.leaves_flow();
        let display = match rules.unblockified {
            Display::None | Display::Contents => return None,
            own => own.blockified().filter(|_| is_blockified).map_or(own, |(display, _)| display),
        };
        let kept = self.member(source, container);
        let id = kept.unwrap_or_else(|| self.tree.create(source, Some(container), style.clone()));
        let (content, taffy) = self.describe(None, &style, display, container);
        self.update(id, style.clone(), display, content, taffy);
        let text_box = Words::of(&text, style.units.em, false).map(|words| {
            let kept = self.tree[id].members.first().copied();
            let text_box =
                kept.unwrap_or_else(|| self.tree.create(Source::Generated, Some(id), style.clone()));
            self.update(
                text_box,
                style,
                Display::Inline,
                Content::Text(words),
                self.tree.anonymous[0].clone(),
            );
            text_box
        });
        self.tree.set_members(id, Vec::from_iter(text_box));
        Some(id)
    }

    /// Spoils the box's layout only if what it depends on differs.
    fn update(
        &mut self,
        id: BoxId,
        style: Rc<Style>,
        display: Display,
        content: Content,
        taffy: Rc<taffy::Style>,
    ) {
        self.tree.learn_formulas(style.box_style());
        let old = &mut self.tree[id];
        let is_alike = (old.display, &old.content) == (display, &content)
            && (Rc::ptr_eq(&old.taffy, &taffy) || old.taffy == taffy)
            && old.style.heritage() == style.heritage()
            && old.rules().places_alike(style.box_style());
        (old.style, old.display, old.content, old.taffy) = (style, display, content, taffy);
        if !is_alike {
            self.tree.spoil(id);
            self.tree.regroup(id);
            // A new box is not in its container's list yet, and is judged when it joins.
            if self.tree[id].parent.is_some_and(|parent| self.tree[parent].source == Source::Group) {
                self.tree.ungroup_for(id);
            }
        }
    }
}

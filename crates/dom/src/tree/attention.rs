//! Which element has the focus, and which is under the pointer. Moving either restyles only what it can affect.

use crate::{Dom, NodeId, Touched};

impl Dom {
    /// Puts the pointer over `element`, and gives the one that it was over.
    pub fn record_hover(&mut self, element: NodeId) -> Option<NodeId> {
        let old = self.info_untouched(element).hovered.replace(element);
        self.touch_unshared(old, Some(element));
        old
    }

    /// Gives the focus to `element`, or with `None` to the document that `place` is in, and to the frames around it.
    pub fn record_focus(&mut self, place: NodeId, element: Option<NodeId>) {
        self.land_focus(place, self.info(place).focused, element);
    }

    /// Takes the focus from `element` for as long as it is on its way to another.
    pub fn lift_focus(&mut self, element: NodeId) {
        self.info_untouched(element).focused = None;
        self.touch_only(Touched::Subtree(element));
    }

    /// [`Dom::record_focus`], for a focus that was lifted from `old`.
    pub fn land_focus(&mut self, place: NodeId, old: Option<NodeId>, element: Option<NodeId>) {
        self.info_untouched(place).focused = element;
        self.touch_unshared(old, element);
        let mut inner = place;
        while let Some(frame) = self.frame_element(inner) {
            let old = self.info_untouched(frame).focused.replace(frame);
            self.touch_unshared(old, Some(frame));
            inner = frame;
        }
    }

    /// `:hover` and `:focus-within` hold for ancestors too, so those that both elements have stay as they were.
    fn touch_unshared(&mut self, old: Option<NodeId>, new: Option<NodeId>) {
        let path = |end: Option<NodeId>| {
            let path = end.into_iter().flat_map(|end| self.flat_path(end));
            path.filter(|&node| self.is_element(node)).collect::<Vec<_>>()
        };
        let (mut left, mut entered) = (path(old), path(new));
        // One of them may hold the other, and `:focus` is its own.
        while left.len() > 1 && entered.len() > 1 && left.last() == entered.last() {
            left.pop();
            entered.pop();
        }
        for top in left.pop().into_iter().chain(entered.pop()).filter(|_| old != new) {
            self.touch_only(Touched::Subtree(top));
        }
    }
}

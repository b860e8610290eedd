//! Places absolutely positioned boxes, and finds how far the contents of a box reach.
//!
//! Neither affects the flow, so both wait until they are asked for.

use taffy::{ContainingBlockClaims, Direction, OofPositioningArea, Point, Position, Size};

use super::Rect;
use super::tree::{BoxId, BoxTree, LayoutBox};

/// The containing blocks of absolute and of fixed boxes, in the coordinates of some box.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Containers(pub [Rect; 2]);

/// The bounds of what is inside a box, in its coordinates and before any scrolling.
#[derive(Clone, Copy, Default)]
pub(super) struct Overflow {
    /// Of what it clips and scrolls, if it does.
    pub content: Option<Rect>,
    /// Of the absolute and of the fixed boxes whose containing blocks are outside it.
    pub escaping: [Option<Rect>; 2],
}

fn extend(bounds: &mut Option<Rect>, rect: Option<Rect>) {
    *bounds = bounds.iter().chain(&rect).copied().reduce(Rect::union);
}

impl LayoutBox {
    /// Which of the `Containers` it is placed in.
    pub fn escape(&self) -> Option<usize> {
        [Position::Absolute, Position::Fixed].iter().position(|&position| position == self.taffy.position)
    }

    /// Whether it is the containing block of the absolute, and of the fixed, boxes inside it.
    pub fn contains_positioned(&self) -> [bool; 2] {
        let contains_all = self.parent.is_none() || (self.is_styled() && self.rules().contains_fixed);
        [contains_all || self.taffy.position.is_positioned(), contains_all]
    }

    /// Its members' containing blocks, given those that hold in its parent.
    pub fn containers_within(&self, outer: Containers) -> Containers {
        let (contains, back) = (self.contains_positioned(), self.origin().map(|offset| -offset));
        Containers(
            [0, 1].map(|kind| if contains[kind] { self.padding_box() } else { outer.0[kind].moved(back) }),
        )
    }
}

impl BoxTree {
    /// Lays out a box if it is absolutely positioned. Its parent must have been laid out.
    pub(super) fn place(&mut self, id: BoxId, containers: Containers) {
        let own = &self[id];
        let (Some(kind), Some(parent), Some(candidate)) = (own.escape(), own.parent, own.static_position)
        else {
            return;
        };
        let Rect { x, y, width, height } = containers.0[kind];
        let area = OofPositioningArea { size: Size { width, height }, offset: Point { x, y } };
        taffy::compute_oof_layout_for_area(
            self,
            parent.into(),
            &[candidate],
            area,
            Direction::Ltr,
            ContainingBlockClaims::ALL,
        );
    }

    /// `containers` are those of the box's members.
    pub(super) fn overflow(&mut self, id: BoxId, containers: Containers) -> Overflow {
        if let Some((assumed, known)) = self[id].overflow
            && (assumed == containers || known.escaping == [None; 2])
        {
            return known;
        }
        let mut found = Overflow::default();
        let end_padding = if self[id].clips() { self[id].layout.padding.bottom } else { 0.0 };
        for index in 0..self[id].members.len() {
            let member = self[id].members[index];
            self.place(member, containers);
            let inner = self.overflow(member, self[member].containers_within(containers));
            let member = &self[member];
            let mut reach = Some(member.border_box());
            extend(&mut reach, inner.content.filter(|_| !member.clips()));
            let reach = reach.map(|reach| member.transformed(reach).moved(member.origin()));
            extend(member.escape().map_or(&mut found.content, |kind| &mut found.escaping[kind]), reach);
            if self[id].clips() && member.escape().is_none() {
                let below = member.layout.size.height + member.layout.margin.bottom + end_padding;
                extend(&mut found.content, Some(Rect::new(member.origin(), [0.0, below])));
            }
            for (bounds, escaping) in found.escaping.iter_mut().zip(inner.escaping) {
                extend(bounds, escaping.map(|rect| rect.moved(member.origin())));
            }
        }
        // Nothing scrolls to reach a box that is fixed in the viewport.
        let [holds_absolute, holds_fixed] = self[id].contains_positioned();
        for (kind, is_held) in
            [holds_absolute, holds_fixed && self[id].parent.is_some()].into_iter().enumerate()
        {
            extend(&mut found.content, found.escaping[kind].take_if(|_| is_held));
        }
        self[id].overflow = Some((containers, found));
        found
    }
}

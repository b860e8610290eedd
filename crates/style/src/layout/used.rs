//! The values that `getComputedStyle()` takes from layout.
//!
//! <https://drafts.csswg.org/cssom/#resolved-values>

use dom::NodeId;
use taffy::{BoxSizing, Position};

use super::query::Placed;
use super::tree::{Source, sides};
use super::{Layout, Rect};
use crate::cascade::style_parent;
use crate::computed::{Style, px};
use crate::values::{self, transform};

const SIDES: [&str; 4] = ["left", "right", "top", "bottom"];

impl Layout<'_> {
    /// The value of a physical longhand, where it differs from the computed one.
    pub(crate) fn used_value(
        &mut self,
        element: NodeId,
        pseudo: Option<&str>,
        style: &Style,
        property: &str,
    ) -> Option<String> {
        let source = match pseudo {
            None => Source::Node(element),
            Some("before") => Source::Before(element),
            Some("after") => Source::After(element),
            Some(_) => Source::Generated,
        };
        let (group, side) = property.rsplit_once('-').unwrap_or(("", property));
        let side = SIDES.iter().position(|name| *name == side);
        let is_plain_length = || style.pixels(property, None).is_some();
        let mut placed = || self.chain(source).first().map(|placed| placed.id);
        match (group, side) {
            _ if matches!(property, "width" | "height") => {
                let id = placed()?;
                let own = Some(&self.tree[id]).filter(|own| !own.is_inline_text())?;
                let sized = if own.taffy.box_sizing == BoxSizing::BorderBox {
                    own.border_box()
                } else {
                    own.content_box()
                };
                Some(px(sized.size()[usize::from(property == "height")]))
            }
            _ if property == "transform" => {
                let list = Some(style.keyword(property)).filter(|list| !list.is_empty())?;
                let id = list.contains('%').then(placed).flatten();
                let size = id.map_or([0.0; 2], |id| self.tree[id].border_box().size());
                let numbers = transform::matrix(&list, style.units, size)?
                    .map(|number| values::rounded(number).to_string());
                Some(format!("matrix({})", numbers.join(", ")))
            }
            // `auto` means something only to a flex or grid item, or with an aspect ratio.
            ("min", _) if matches!(&*style.keyword(property), "" | "auto") => {
                let parent = if pseudo.is_some() { Some(element) } else { style_parent(self.dom, element) };
                let is_item = parent
                    .is_some_and(|parent| self.cascade.appearance(self.dom, parent).blockifies_children);
                let has_ratio = !matches!(&*style.keyword("aspect-ratio"), "" | "auto");
                (!(is_item || has_ratio) || !self.is_rendered(element)).then(|| px(0.0))
            }
            ("margin" | "padding", Some(side))
                if style.specified(property).is_some() && !is_plain_length() =>
            {
                let id = placed()?;
                let layout = self.tree[id].layout;
                Some(px(
                    sides(if group == "margin" { layout.margin } else { layout.padding })[side / 2][side % 2]
                ))
            }
            ("", Some(side)) if style.box_style().taffy.position.is_positioned() && !is_plain_length() => {
                let chain = self.chain(source);
                self.inset(&chain, side).map(px)
            }
            _ => None,
        }
    }

    fn inset(&self, chain: &[Placed], side: usize) -> Option<f32> {
        let ([placed, anchor], axis) = (chain.first_chunk()?, side / 2);
        let own = &self.tree[placed.id];
        let mut around =
            chain[1..].iter().map(|outer| &self.tree[outer.id]).filter(|outer| outer.source != Source::Group);
        let block: Rect = match own.taffy.position {
            Position::Relative => around.find(|outer| !outer.is_inline_text())?.content_box(),
            Position::Sticky => around
                .find(|outer| outer.taffy.overflow.y.is_scroll_container() || outer.parent.is_none())?
                .content_box(),
            _ => self.tree[anchor.id].padding_box(),
        };
        let given = |side: usize| own.style.pixels(SIDES[side], Some(block.size()[axis]));
        given(side).or_else(|| match own.taffy.position {
            Position::Relative => Some(-given(side ^ 1).unwrap_or(0.0)),
            Position::Sticky => None,
            _ => {
                let before = placed.origin[axis] - block.origin()[axis];
                let after = block.size()[axis] - before - placed.border_box.size()[axis];
                Some([before, after][side % 2] - sides(own.layout.margin)[axis][side % 2])
            }
        })
    }
}

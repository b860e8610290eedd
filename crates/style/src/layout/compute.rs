//! Shows the tree to taffy, and remembers its answers.

use std::ops::Range;
use std::rc::Rc;

use taffy::{
    AvailableSpace, CalcHandle, CompactLength, Contain, LayoutInput, LayoutOutput, RequestedAxis, RunMode,
    Size, SizingMode,
};

use super::tree::{BoxId, BoxTree, Content, Source};
use super::{X, Y};
use crate::values::display::Display;

/// How many differently constrained measurements of a box are kept.
const MAX_MEASUREMENTS: usize = 16;

/// Taffy's own cache drops any measurement that has margins, which would make each one recurse to the leaves.
#[derive(Default)]
pub(super) struct Results {
    measured: Vec<(LayoutInput, LayoutOutput)>,
    /// What the places of the members come from.
    performed: Option<(LayoutInput, LayoutOutput)>,
}

impl Results {
    pub fn clear(&mut self) {
        self.measured.clear();
        self.performed = None;
    }

    fn get(&self, inputs: &LayoutInput) -> Option<LayoutOutput> {
        let mut known = self.performed.iter().chain(&self.measured);
        known.find(|(asked, _)| asked == inputs).map(|(_, output)| output.clone())
    }
}

/// A box's members, as taffy is to see them.
#[derive(Default)]
pub(super) struct Arrangement {
    children: Vec<taffy::NodeId>,
    /// The stretches of inline members, each of which is one child.
    runs: Vec<Range<usize>>,
    has_floats: bool,
    is_table_row: bool,
    /// Whether the box itself goes in a line. An inline around blocks, as most custom elements are, does not.
    is_inline: bool,
    /// For each axis, whether the size of its container matters to it.
    uses_container: [bool; 2],
    /// For a box that has no size of its own: what its members' percentages refer to.
    outer_size: Option<Size<Option<f32>>>,
}

/// Taffy's name for a box, or for one of its runs.
fn child(id: BoxId, run: Option<usize>) -> taffy::NodeId {
    taffy::NodeId::new(u64::from(id.0) | run.map_or(0, |run| run as u64 + 1) << 32)
}

fn parts(child: taffy::NodeId) -> (BoxId, Option<usize>) {
    let bits = u64::from(child);
    (BoxId(bits as u32), ((bits >> 32) as usize).checked_sub(1))
}

impl From<BoxId> for taffy::NodeId {
    fn from(id: BoxId) -> Self {
        child(id, None)
    }
}

impl BoxTree {
    fn arrangement(&self, id: BoxId) -> &Arrangement {
        self[id].arrangement.as_ref().expect("a box is arranged before it is laid out")
    }

    fn arrange(&mut self, id: BoxId) {
        if self[id].arrangement.is_some() {
            return;
        }
        let mut members = self[id].members.clone();
        members.iter().for_each(|&member| self.arrange(member));
        let own = &self[id];
        let is_block = matches!(own.taffy.display, taffy::Display::Block | taffy::Display::FlowRoot);
        let is_cell = |&member: &BoxId| self[member].display == Display::TableCell;
        let mut new = Arrangement {
            is_table_row: is_block
                && members.iter().find(|&&id| self[id].node().is_some()).is_some_and(is_cell),
            ..Arrangement::default()
        };
        if is_block && !new.is_table_row {
            self.gather_runs(id, &mut new);
        } else {
            members.sort_by_key(|&id| if self[id].is_styled() { self[id].rules().order } else { 0 });
            new.children = members.iter().map(|&member| member.into()).collect();
        }
        let holds_blocks = new.children.len() > new.runs.len();
        new.is_inline = match own.display {
            _ if own.is_out_of_flow() => own.rules().unblockified.is_inline_level(),
            Display::Inline => !holds_blocks,
            display => display.is_inline_level(),
        };
        let is_relative =
            |size: taffy::Dimension| size.tag() == CompactLength::PERCENT_TAG || size.is_stretch();
        let is_transparent = own.is_inline_text() || (own.source == Source::Group && is_block);
        new.outer_size = is_transparent.then_some(Size::NONE);
        new.uses_container = [X, Y].map(|axis| {
            is_relative([own.taffy.size.width, own.taffy.size.height][axis])
                || (own.is_styled() && own.rules().uses_container[axis])
                || (is_transparent && members.iter().any(|&id| self.arrangement(id).uses_container[axis]))
        });
        // Text knows nothing of floats, so a block goes beside them as a whole.
        for member in members {
            let member = &mut self[member];
            let contain = if new.has_floats { Contain::LAYOUT } else { Contain::NONE };
            if member.taffy.contain != contain {
                Rc::make_mut(&mut member.taffy).contain = contain;
            }
        }
        self[id].arrangement = Some(new);
    }

    fn gather_runs(&self, id: BoxId, new: &mut Arrangement) {
        let mut is_run_open = false;
        for (index, &member) in self[id].members.iter().enumerate() {
            if self[member].taffy.float.is_floated() {
                new.has_floats = true;
                new.children.insert(new.children.len() - usize::from(is_run_open), member.into());
            } else if !(self.arrangement(member).is_inline || (is_run_open && self[member].is_out_of_flow()))
            {
                is_run_open = false;
                new.children.push(member.into());
            } else if let Some(run) = new.runs.last_mut().filter(|_| is_run_open) {
                run.end = index + 1;
            } else {
                is_run_open = true;
                new.children.push(child(id, Some(new.runs.len())));
                new.runs.push(index..index + 1);
            }
        }
    }

    fn run(&self, id: BoxId, run: usize) -> Vec<BoxId> {
        let members = self[id].members[self.arrangement(id).runs[run].clone()].iter();
        members.copied().filter(|&member| !self[member].taffy.float.is_floated()).collect()
    }

    /// Leaves out whatever cannot affect the answer, so that more questions are the same.
    fn simplify(&self, id: BoxId, mut inputs: LayoutInput) -> LayoutInput {
        let parent = self[id].parent.filter(|_| !self[id].is_out_of_flow());
        let outer =
            parent.and_then(|parent| self.arrangement(parent).outer_size).unwrap_or(inputs.parent_size);
        let [uses_width, uses_height] = self.arrangement(id).uses_container;
        inputs.parent_size =
            Size { width: outer.width.filter(|_| uses_width), height: outer.height.filter(|_| uses_height) };
        let known = inputs.known_dimensions;
        inputs.available_space = Size {
            width: known.width.map_or(inputs.available_space.width, AvailableSpace::Definite),
            height: known.height.map_or(AvailableSpace::MaxContent, AvailableSpace::Definite),
        };
        inputs
    }

    pub(super) fn compute(&mut self, id: BoxId, inputs: LayoutInput) -> LayoutOutput {
        self.arrange(id);
        let inputs = self.simplify(id, inputs);
        if let Some(known) = self[id].results.get(&inputs) {
            return known;
        }
        if inputs.run_mode == RunMode::ComputeSize {
            let output = self.compute_anew(id, inputs);
            let measured = &mut self[id].results.measured;
            measured.truncate(MAX_MEASUREMENTS - 1);
            measured.insert(0, (inputs, output.clone()));
            return output;
        }
        let mut output = self.compute_anew(id, inputs);
        for candidate in output.oof_candidates.take().iter() {
            self[parts(candidate.node).0].static_position = Some(*candidate);
        }
        (self[id].results.performed, self[id].overflow) = (Some((inputs, output.clone())), None);
        // Taffy places a float's members even while it only measures what is around it.
        let mut inner = id;
        while let Some(outer) = self[inner].parent.filter(|_| !self[inner].is_out_of_flow())
            && self[outer].results.performed.take().is_some()
        {
            inner = outer;
        }
        output
    }

    fn compute_anew(&mut self, id: BoxId, mut inputs: LayoutInput) -> LayoutOutput {
        if let Content::Replaced(natural) = self[id].content {
            return self.compute_replaced(id, natural, inputs);
        }
        if let (None, AvailableSpace::Definite(room)) =
            (inputs.known_dimensions.width, inputs.available_space.width)
        {
            inputs.known_dimensions.width = Some(self.shrink_to_fit(id, inputs, room));
            return self.compute_anew(id, self.simplify(id, inputs));
        }
        if let (RunMode::ComputeSize, RequestedAxis::Horizontal, Some(width)) =
            (inputs.run_mode, inputs.axis, inputs.known_dimensions.width)
        {
            return LayoutOutput::from_outer_size(Size { width, height: 0.0 });
        }
        if let Some(outer) = self[id].arrangement.as_mut().and_then(|own| own.outer_size.as_mut()) {
            *outer = inputs.parent_size;
        }
        match self[id].taffy.display {
            _ if matches!(self[id].content, Content::Text(_)) => self.compute_lines(id, &[id], inputs),
            taffy::Display::Grid => taffy::compute_grid_layout(self, id.into(), inputs),
            display if display == taffy::Display::Flex || self.arrangement(id).is_table_row => {
                taffy::compute_flexbox_layout(self, id.into(), inputs)
            }
            // With no context, each block holds its own floats, as if it had a clearfix.
            _ => {
                let mut output = taffy::compute_block_layout(self, id.into(), inputs, None);
                output.margins_can_collapse_through =
                    output.size.height == 0.0 && inputs.vertical_margins_are_collapsible.start;
                output
            }
        }
    }

    /// <https://drafts.csswg.org/css-sizing/#fit-content-size>
    fn shrink_to_fit(&mut self, id: BoxId, inputs: LayoutInput, room: f32) -> f32 {
        let mut measure = |width| {
            let (run_mode, axis) = (RunMode::ComputeSize, RequestedAxis::Horizontal);
            let available_space = Size { width, ..inputs.available_space };
            self.compute(id, LayoutInput { run_mode, axis, available_space, ..inputs }).size.width
        };
        let widest = measure(AvailableSpace::MaxContent);
        if widest <= room { widest } else { measure(AvailableSpace::MinContent).max(room).min(widest) }
    }

    fn compute_replaced(&self, id: BoxId, natural: [f32; 2], inputs: LayoutInput) -> LayoutOutput {
        let (style, known) = (&*self[id].taffy, inputs.known_dimensions);
        let size = match style.aspect_ratio {
            None => Size { width: natural[X], height: natural[Y] },
            Some(ratio) => Size {
                width: known.height.map_or(natural[X], |height| height * ratio),
                // Where taffy applies the style, it finds the height from the width that it settles on.
                height: match inputs.sizing_mode {
                    SizingMode::InherentSize => 0.0,
                    SizingMode::ContentSize => known.width.unwrap_or(natural[X]) / ratio,
                },
            },
        };
        taffy::compute_leaf_layout(
            inputs,
            style,
            |handle, base| self.resolve_formula(handle, base),
            |_, _| size,
        )
    }

    fn style(&self, child: taffy::NodeId) -> &taffy::Style {
        match parts(child) {
            (id, None) => &self[id].taffy,
            (id, Some(_)) => &self.anonymous[usize::from(self.arrangement(id).has_floats)],
        }
    }

    fn children(&self, parent: taffy::NodeId) -> &[taffy::NodeId] {
        &self.arrangement(parts(parent).0).children
    }
}

impl taffy::TraversePartialTree for BoxTree {
    type ChildIter<'a> = std::iter::Copied<std::slice::Iter<'a, taffy::NodeId>>;

    fn child_ids(&self, parent: taffy::NodeId) -> Self::ChildIter<'_> {
        self.children(parent).iter().copied()
    }

    fn child_count(&self, parent: taffy::NodeId) -> usize {
        self.children(parent).len()
    }

    fn get_child_id(&self, parent: taffy::NodeId, index: usize) -> taffy::NodeId {
        self.children(parent)[index]
    }
}

/// Implements taffy's many ways of asking for a style, all of which get the same one.
macro_rules! styles {
    ($($kind:ident $getter:ident),*) => {$(
        type $kind<'a> = &'a taffy::Style;

        fn $getter(&self, node: taffy::NodeId) -> &taffy::Style {
            self.style(node)
        }
    )*};
}

impl taffy::LayoutPartialTree for BoxTree {
    type CustomIdent = String;

    styles!(CoreContainerStyle get_core_container_style);

    fn resolve_calc_value(&self, handle: CalcHandle, base: f32) -> f32 {
        self.resolve_formula(handle, base)
    }

    fn set_unrounded_layout(&mut self, child: taffy::NodeId, layout: &taffy::Layout) {
        match parts(child) {
            (id, None) => self[id].layout = *layout,
            (id, Some(run)) => {
                self.run(id, run).into_iter().for_each(|member| self.shift(member, layout.location))
            }
        }
    }

    fn compute_child_layout(&mut self, child: taffy::NodeId, inputs: LayoutInput) -> LayoutOutput {
        match parts(child) {
            (id, None) => self.compute(id, inputs),
            (id, Some(run)) => self.compute_lines(id, &self.run(id, run), inputs),
        }
    }
}

impl taffy::LayoutBlockContainer for BoxTree {
    styles!(BlockContainerStyle get_block_container_style, BlockItemStyle get_block_child_style);
}

impl taffy::LayoutFlexboxContainer for BoxTree {
    styles!(FlexboxContainerStyle get_flexbox_container_style, FlexboxItemStyle get_flexbox_child_style);
}

impl taffy::LayoutGridContainer for BoxTree {
    styles!(GridContainerStyle get_grid_container_style, GridItemStyle get_grid_child_style);
}

/// A positioned box stays a member of its parent, and `overflow` places it: nothing is hoisted.
impl taffy::LayoutContainingBlock for BoxTree {
    styles!(OofItemStyle get_oof_item_style);

    fn clear_hoisted_children(&mut self, _: taffy::NodeId) {}

    fn add_hoisted_children(&mut self, _: taffy::NodeId, _: &[taffy::NodeId]) {}
}

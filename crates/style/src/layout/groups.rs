//! Lists of members. A long one is a B-tree of anonymous groups, each laid out as its container is, so that
//! a change to one row of thousands does not lay out all the others again.
//!
//! Blocks cannot tell. Deviation: in a long list, a line, a wrapped row and a grid's row also end where a
//! group does, and flex items share free space only within their group.

use std::rc::Rc;

use rustc_hash::FxHashSet;
use taffy::style_helpers::line;
use taffy::{Dimension, FlexDirection, FlexWrap, GridAutoFlow, GridPlacement, Line};

use super::tree::{BoxId, BoxTree, Source};

/// A multiple of the numbers of columns that grids commonly have.
const GROUP_SIZE: usize = 60;
const LONGEST_PLAIN_LIST: usize = 4 * GROUP_SIZE;

impl BoxTree {
    /// The box itself, or the one that a group is a part of.
    pub(super) fn past_groups(&self, id: BoxId) -> BoxId {
        self.lineage(id).find(|&id| self[id].source != Source::Group).unwrap_or(id)
    }

    pub(super) fn container(&self, member: BoxId) -> Option<BoxId> {
        Some(self.past_groups(self[member].parent?))
    }

    pub(super) fn is_grouped(&self, container: BoxId) -> bool {
        self[container].members.first().is_some_and(|&first| self[first].source == Source::Group)
    }

    /// The members in order, and the groups that hold them.
    fn flatten(&self, container: BoxId) -> (Vec<BoxId>, Vec<BoxId>) {
        let (mut members, mut groups) = (self[container].members.clone(), Vec::new());
        while members.first().is_some_and(|&first| self[first].source == Source::Group) {
            groups.extend(&members);
            members = members.iter().flat_map(|&group| self[group].members.iter().copied()).collect();
        }
        (members, groups)
    }

    /// Destroys the members that are no longer listed.
    pub(super) fn set_members(&mut self, container: BoxId, members: Vec<BoxId>) {
        let (old, groups) = self.flatten(container);
        if old != members {
            let kept: FxHashSet<BoxId> = members.iter().copied().collect();
            old.into_iter().filter(|id| !kept.contains(id)).for_each(|id| self.destroy(id));
            self.group_afresh(container, members, groups);
        }
    }

    /// For when the container's own style has changed. Its groups stay if they are still like it.
    pub(super) fn regroup(&mut self, container: BoxId) {
        let Some(&first) = self[container].members.first().filter(|_| self.is_grouped(container)) else {
            return;
        };
        if self.group_style(container).as_ref() != Some(&*self[first].taffy)
            || self[first].style.heritage() != self[container].style.heritage()
        {
            let (members, groups) = self.flatten(container);
            self.group_afresh(container, members, groups);
        }
    }

    fn group_afresh(&mut self, container: BoxId, members: Vec<BoxId>, old_groups: Vec<BoxId>) {
        for group in old_groups {
            self[group].members.clear();
            self.destroy(group);
        }
        self.adopt(container, members);
        self.spoil(container);
        self.balance(container);
    }

    fn adopt(&mut self, parent: BoxId, members: Vec<BoxId>) {
        members.iter().for_each(|&member| self[member].parent = Some(parent));
        self[parent].members = members;
    }

    pub(super) fn insert_beside(&mut self, neighbour: BoxId, member: BoxId, is_after: bool) {
        let Some(parent) = self[neighbour].parent else { return };
        let members = &mut self[parent].members;
        let index = members.iter().rposition(|&other| other == neighbour).unwrap_or(0);
        members.insert(index + usize::from(is_after), member);
        self[member].parent = Some(parent);
        self.spoil(parent);
        self.balance(parent);
        self.ungroup_for(member);
    }

    /// Takes a box out of its list, and destroys it.
    pub(super) fn remove(&mut self, id: BoxId) {
        let parent = self[id].parent;
        self.destroy(id);
        let Some(parent) = parent else { return };
        self[parent].members.retain(|&member| member != id);
        self.spoil(parent);
        if self[parent].source == Source::Group && self[parent].members.is_empty() {
            self.remove(parent);
        }
    }

    /// Gives up the groups around a member that has come to choose its own place.
    pub(super) fn ungroup_for(&mut self, member: BoxId) {
        if let Some(container) = self.container(member).filter(|&container| self.is_grouped(container))
            && !self.keeps_its_turn(member)
        {
            let (members, groups) = self.flatten(container);
            self.group_afresh(container, members, groups);
        }
    }

    fn keeps_its_turn(&self, member: BoxId) -> bool {
        let member = &self[member];
        !member.is_styled()
            || (member.rules().order == 0
                && matches!(member.taffy.grid_row.start, GridPlacement::Auto | GridPlacement::Span(_)))
    }

    fn balance(&mut self, id: BoxId) {
        let count = self[id].members.len();
        if self[id].source == Source::Group {
            if count > 2 * GROUP_SIZE {
                let rest = self[id].members.split_off(GROUP_SIZE);
                let sibling = self.group(id, rest, self[id].taffy.clone());
                self.insert_beside(id, sibling, true);
            }
        } else if count > LONGEST_PLAIN_LIST
            && self[id].members.iter().all(|&member| self.keeps_its_turn(member))
            && let Some(style) = self.group_style(id).map(Rc::new)
        {
            let members = std::mem::take(&mut self[id].members);
            let groups =
                members.chunks(GROUP_SIZE).map(|chunk| self.group(id, chunk.to_vec(), style.clone()));
            self[id].members = groups.collect();
            self.balance(id);
        }
    }

    fn group(&mut self, within: BoxId, members: Vec<BoxId>, taffy: Rc<taffy::Style>) -> BoxId {
        let group = self.create(Source::Group, Some(within), self[within].style.clone());
        self[group].taffy = taffy;
        self.adopt(group, members);
        group
    }

    /// What makes a group arrange its members as the container would. `None` if nothing does.
    fn group_style(&self, container: BoxId) -> Option<taffy::Style> {
        let outer = &*self[container].taffy;
        let mut group = taffy::Style {
            display: outer.display,
            gap: outer.gap,
            align_items: outer.align_items,
            justify_items: outer.justify_items,
            justify_content: outer.justify_content,
            flex_direction: outer.flex_direction,
            flex_wrap: outer.flex_wrap,
            flex_shrink: 0.0,
            ..taffy::Style::DEFAULT
        };
        let is_row = matches!(outer.flex_direction, FlexDirection::Row | FlexDirection::RowReverse);
        match outer.display {
            taffy::Display::Flex if outer.flex_wrap == FlexWrap::NoWrap => {
                (group.align_self, group.flex_shrink) = (Some(taffy::AlignSelf::STRETCH), f32::from(is_row));
            }
            taffy::Display::Flex => group.size.width = is_row.then(|| Dimension::percent(1.0))?,
            taffy::Display::Grid => {
                let flows_down = matches!(outer.grid_auto_flow, GridAutoFlow::Row | GridAutoFlow::RowDense);
                if !flows_down || !outer.grid_template_rows.is_empty() {
                    return None;
                }
                group.grid_template_columns = outer.grid_template_columns.clone();
                group.grid_template_column_names = outer.grid_template_column_names.clone();
                group.grid_auto_rows = outer.grid_auto_rows.clone();
                group.grid_column = Line { start: line(1), end: line(-1) };
                group.justify_self = Some(taffy::AlignSelf::STRETCH);
            }
            _ => group.display = taffy::Display::Block,
        }
        Some(group)
    }
}

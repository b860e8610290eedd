//! Copying, extracting, deleting and inserting a range's contents.
//! <https://dom.spec.whatwg.org/#concept-range-extract>

use crate::{Boundary, Dom, DomError, LiveRange, NodeId, Range};

/// One step of taking a range apart, in tree order. The standard recurses; this list stands in for that.
enum Piece {
    /// Part of a node's data.
    Data {
        node: NodeId,
        offset: usize,
        count: usize,
    },
    Whole(NodeId),
    /// The pieces up to the matching `Leave` are inside this partly selected node.
    Enter(NodeId),
    Leave,
}

#[derive(Clone, Copy, PartialEq)]
enum Mode {
    Copy,
    Extract,
}

impl Dom {
    fn pieces(&self, range @ Range { start, end }: Range) -> Vec<Piece> {
        let is_data = |node| self.character_data(node).is_some();
        if range.is_collapsed() {
            return Vec::new();
        } else if start.node == end.node && is_data(start.node) {
            return vec![Piece::Data {
                node: start.node,
                offset: start.offset,
                count: end.offset - start.offset,
            }];
        }
        let common = self.common_ancestor(range);
        let below_common =
            |node| self.inclusive_ancestors(node).take_while(|&above| above != common).collect();
        let (left, right): (Vec<_>, Vec<_>) = (below_common(start.node), below_common(end.node));
        // The whole children of `parent` from `first` up to `stop`.
        let run = |first: Option<NodeId>, stop: Option<NodeId>| {
            let siblings = std::iter::successors(first, |&node| self.next_sibling(node));
            siblings.take_while(move |&node| Some(node) != stop).map(Piece::Whole)
        };

        let mut pieces: Vec<_> =
            left.iter().rev().filter(|&&node| !is_data(node)).map(|&node| Piece::Enter(node)).collect();
        let mut next = self.children(start.node).nth(start.offset);
        for &node in &left {
            if is_data(node) {
                pieces.push(Piece::Data { node, offset: start.offset, count: usize::MAX });
            } else {
                pieces.extend(run(next, None).chain([Piece::Leave]));
            }
            next = self.next_sibling(node);
        }
        for &node in right.iter().rev() {
            let part = if is_data(node) {
                Piece::Data { node, offset: 0, count: end.offset }
            } else {
                Piece::Enter(node)
            };
            pieces.extend(run(next, Some(node)).chain([part]));
            next = self.first_child(node);
        }
        pieces.extend(run(next, self.children(end.node).nth(end.offset)));
        pieces
    }

    /// Where a range collapses to when its contents go.
    fn point_after_removal(&self, range: Range) -> Result<Boundary, DomError> {
        match self.child_holding(self.common_ancestor(range), range.start.node) {
            Some(partly_selected) => Ok(self.range_around(partly_selected)?.end),
            None => Ok(range.start),
        }
    }

    pub fn delete_contents(&mut self, live: &LiveRange) -> Result<(), DomError> {
        let point = self.point_after_removal(live.get())?;
        for piece in self.pieces(live.get()) {
            match piece {
                Piece::Data { node, offset, count } => self.replace_data(node, offset, count, "")?,
                Piece::Whole(node) => self.remove(node),
                Piece::Enter(_) | Piece::Leave => {}
            }
        }
        live.set(Range::collapsed_at(point));
        Ok(())
    }

    /// Moves the contents to a new fragment.
    pub fn extract_contents(&mut self, live: &LiveRange) -> Result<NodeId, DomError> {
        let point = self.point_after_removal(live.get())?;
        let fragment = self.gather(live.get(), Mode::Extract)?;
        live.set(Range::collapsed_at(point));
        Ok(fragment)
    }

    /// Copies the contents to a new fragment.
    pub fn clone_contents(&mut self, range: Range) -> Result<NodeId, DomError> {
        self.gather(range, Mode::Copy)
    }

    fn gather(&mut self, range: Range, mode: Mode) -> Result<NodeId, DomError> {
        let pieces = self.pieces(range);
        if pieces.iter().any(|piece| matches!(piece, Piece::Whole(node) if self.is_doctype(*node))) {
            return Err(DomError::hierarchy("A fragment cannot hold the doctype in this range."));
        }
        let fragment = self.create_fragment(self.owner(range.start.node));
        let mut parent = fragment;
        for piece in pieces {
            let node = match piece {
                Piece::Data { node, offset, count } => {
                    let (copy, data) =
                        (self.clone_node(node, false), self.substring_data(node, offset, count)?);
                    self.set_text(copy, &data);
                    if mode == Mode::Extract {
                        self.replace_data(node, offset, count, "")?;
                    }
                    copy
                }
                Piece::Whole(node) if mode == Mode::Extract => node,
                Piece::Whole(node) => self.clone_node(node, true),
                Piece::Enter(node) => self.clone_node(node, false),
                Piece::Leave => {
                    parent = self.parent(parent).unwrap_or(fragment);
                    continue;
                }
            };
            self.append(parent, node);
            if let Piece::Enter(_) = piece {
                parent = node;
            }
        }
        Ok(fragment)
    }

    /// <https://dom.spec.whatwg.org/#concept-range-insert>
    pub fn insert_into_range(&mut self, live: &LiveRange, node: NodeId) -> Result<(), DomError> {
        let start = live.get().start;
        let in_text = self.text(start.node).is_some();
        let parent = if in_text { self.parent(start.node) } else { Some(start.node) };
        let Some(parent) = parent.filter(|_| start.node != node) else {
            return Err(DomError::hierarchy("The node cannot be inserted at the start of this range."));
        };
        let mut next = if in_text { Some(start.node) } else { self.children(parent).nth(start.offset) };
        self.check_insertion(parent, node, next, |_| false)?;
        if in_text {
            next = Some(self.split_text(start.node, start.offset)?);
        }
        if next == Some(node) {
            next = self.next_sibling(node);
        }
        self.insert_before(parent, node, next);
        let range = live.get();
        if range.is_collapsed() {
            let offset = next.map_or_else(|| self.length(parent), |next| self.index_in_parent(next));
            live.set(Range { end: Boundary { node: parent, offset }, ..range });
        }
        Ok(())
    }

    /// <https://dom.spec.whatwg.org/#dom-range-surroundcontents>
    pub fn surround_contents(&mut self, live: &LiveRange, wrapper: NodeId) -> Result<(), DomError> {
        let container =
            |point: Boundary| self.text(point.node).and(self.parent(point.node)).unwrap_or(point.node);
        if container(live.get().start) != container(live.get().end) {
            return Err(DomError::invalid_state("The range holds only part of a node that is not text."));
        }
        if self.is_document(wrapper) || self.is_doctype(wrapper) || self.is_fragment(wrapper) {
            return Err(DomError::invalid_node_type("This kind of node cannot wrap a range."));
        }
        let fragment = self.extract_contents(live)?;
        self.replace_children(wrapper, None);
        self.insert_into_range(live, wrapper)?;
        self.try_insert(wrapper, fragment, None)?;
        live.set(self.range_around(wrapper)?);
        Ok(())
    }
}

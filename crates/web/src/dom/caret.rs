//! Where `Selection.modify` takes a caret. Deviation: text does not wrap, so a line ends only where it must.

use ::dom::{Boundary, Edge};
use style::{Display, Styles};
use unicode_segmentation::UnicodeSegmentation;

use crate::bindings::*;
use crate::html::inner_text::is_left_out;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Letter,
    Space,
    Punctuation,
    /// An image or a control.
    Object,
    LineBreak,
}

/// What the caret passes in one step.
struct Unit {
    kind: Kind,
    before: Boundary,
    after: Boundary,
}

impl Unit {
    fn is_text(&self) -> bool {
        !matches!(self.kind, Kind::Object | Kind::LineBreak)
    }
}

#[derive(Default)]
struct Units(Vec<Unit>);

impl Units {
    fn of(dom: &Dom, styles: &Styles, scope: NodeId) -> Self {
        let (mut units, mut block_ended) = (Self::default(), false);
        let mut walk = dom.traverse(scope);
        while let Some(edge) = walk.next() {
            let (Edge::Open(node) | Edge::Close(node)) = edge;
            let opening = matches!(edge, Edge::Open(_));
            let is_object = matches!(dom.tag(node), "img" | "input" | "select" | "textarea")
                || dom.own_editability(node) == Some(false);
            let left_out = node != scope && is_left_out(dom, styles, node);
            if opening && (left_out || is_object) {
                walk.skip_children();
            }
            if left_out || node == scope {
                continue;
            }
            let own = match dom.text(node) {
                Some(text) if opening => graphemes(node, text, styles.preserves_whitespace(dom, node)),
                None if opening && (is_object || dom.tag(node) == "br") => {
                    let kind = if is_object { Kind::Object } else { Kind::LineBreak };
                    let around = dom.range_around(node).ok();
                    Vec::from_iter(around.map(|around| Unit {
                        kind,
                        before: around.start,
                        after: around.end,
                    }))
                }
                _ => Vec::new(),
            };
            let collapses = !styles.preserves_whitespace(dom, node);
            for unit in own {
                if !(collapses && unit.kind == Kind::Space && (block_ended || units.ends_in_space())) {
                    if std::mem::take(&mut block_ended) {
                        units.end_block(unit.before);
                    }
                    units.0.push(unit);
                }
            }
            block_ended |= dom.is_element(node)
                && !matches!(
                    styles.display(dom, node),
                    Display::Inline | Display::InlineBlock | Display::Contents
                );
        }
        units
    }

    fn ends_in_space(&self) -> bool {
        self.0.last().is_none_or(|last| matches!(last.kind, Kind::Space | Kind::LineBreak))
    }

    /// A `br` at the end of a block makes no further line.
    fn end_block(&mut self, next: Boundary) {
        match self.0.last_mut() {
            Some(last) if matches!(last.kind, Kind::Space | Kind::LineBreak) => {
                (last.kind, last.after) = (Kind::LineBreak, next)
            }
            Some(&mut Unit { after, .. }) => {
                self.0.push(Unit { kind: Kind::LineBreak, before: after, after: next })
            }
            None => {}
        }
    }

    /// The place after passing, from `index`, every unit that `passes`.
    fn skip(&self, index: usize, forwards: bool, passes: fn(Kind) -> bool) -> usize {
        let passes = |unit: &&Unit| passes(unit.kind);
        match forwards {
            true => index + self.0[index..].iter().take_while(passes).count(),
            false => index - self.0[..index].iter().rev().take_while(passes).count(),
        }
    }

    fn line_end(&self, index: usize, forwards: bool) -> usize {
        self.skip(index, forwards, |kind| kind != Kind::LineBreak)
    }

    /// The same column of the next line.
    fn next_line(&self, index: usize, forwards: bool) -> usize {
        let (column, end) = (index - self.line_end(index, false), self.line_end(index, forwards));
        let start = match forwards {
            true if end < self.0.len() => end + 1,
            false if end > 0 => self.line_end(end - 1, false),
            _ => return end,
        };
        self.line_end(start, true).min(start + column)
    }

    /// A place in text is preferred, and of two such the one that the caret came through.
    fn point(&self, index: usize, forwards: bool) -> Option<Boundary> {
        let behind = self.0[..index].last().map(|unit| (unit.is_text(), unit.after));
        let ahead = self.0.get(index).map(|unit| (unit.is_text(), unit.before));
        let sides = if forwards { [ahead, behind] } else { [behind, ahead] };
        sides.into_iter().flatten().max_by_key(|side| side.0).map(|side| side.1)
    }
}

fn graphemes(node: NodeId, text: &str, preserves_whitespace: bool) -> Vec<Unit> {
    let mut offset = 0;
    let unit = |grapheme: &str| {
        let kind = match grapheme {
            "\n" if preserves_whitespace => Kind::LineBreak,
            _ if grapheme.trim_ascii().is_empty() => Kind::Space,
            _ if grapheme.starts_with(char::is_alphanumeric) => Kind::Letter,
            _ => Kind::Punctuation,
        };
        let before = Boundary { node, offset };
        offset += grapheme.encode_utf16().count();
        Unit { kind, before, after: Boundary { node, offset } }
    };
    text.graphemes(true).map(unit).collect()
}

/// `None` for an unknown `granularity`, or where there is nothing to pass.
pub(super) fn moved(cx: &Realm, from: Boundary, forwards: bool, granularity: &str) -> Option<Boundary> {
    let dom = cx.dom();
    let units =
        Units::of(&dom, cx.styles(), dom.editing_host(from.node).unwrap_or_else(|| dom.root(from.node)));
    let is_passed = |unit: &Unit| dom.boundary_order(unit.before, from).is_some_and(|order| order.is_lt());
    let index = units.0.partition_point(is_passed);
    let index = match granularity {
        "character" if forwards => units.0.len().min(index + 1),
        "character" => index.saturating_sub(1),
        "word" => {
            let word = units.skip(index, forwards, |kind| kind != Kind::Letter);
            units.skip(word, forwards, |kind| kind == Kind::Letter)
        }
        "line" | "paragraph" => units.next_line(index, forwards),
        "lineboundary" | "paragraphboundary" => units.line_end(index, forwards),
        "documentboundary" => units.skip(index, forwards, |_| true),
        _ => return None,
    };
    units.point(index, forwards)
}

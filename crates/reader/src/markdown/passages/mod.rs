//! The passages of a text that best answer a query, each under the headings and the anchor that cite it.

mod pieces;
mod rank;
mod terms;

use std::ops::Range;

use dom::Dom;

use self::pieces::Block;
use self::rank::Query;
use super::output::{Part, Rendered};
use super::{ReadError, anchors, sections};
use crate::shared::strings::{excerpt, head};

/// Short blocks share a context until it has this many bytes, and a long one is parted at this many.
const MIN_CONTEXT_LEN: usize = 250;
const MAX_CONTEXT_LEN: usize = 3000;
/// What a title's score adds to the pieces under it. The share is halved for each title in between.
const TITLE_WEIGHT: f32 = 1.0;
/// A piece with less than this share of the best score is not worth its tokens.
const MIN_SCORE_SHARE: f32 = 0.4;
const MAX_HEADING_CHARS: usize = 70;
const MAX_TERM_CHARS: usize = 200;
const GAP: &str = "…";

pub(super) struct Passages {
    pub text: String,
    /// The blocks that were quoted from.
    pub blocks: Vec<Range<usize>>,
}

/// A heading, or the term of an entry.
struct Title {
    text: String,
    parent: Option<usize>,
    /// A heading's level; deeper for a term.
    level: usize,
    /// Where an entry ends.
    end: usize,
    element: Option<dom::NodeId>,
    piece: usize,
}

/// Where a piece is cited from.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Place {
    title: Option<usize>,
    page: Option<u32>,
}

struct Piece {
    range: Range<usize>,
    block: usize,
    place: Place,
    /// Pieces that are about the same thing, such as the sentences of a paragraph, share a number.
    context: usize,
    is_title: bool,
}

struct Source<'a> {
    dom: &'a Dom,
    text: &'a str,
    blocks: Vec<Block>,
    titles: Vec<Title>,
    pieces: Vec<Piece>,
}

/// The best places come first, and the pieces of one place in their own order. Empty if nothing matches.
pub(super) fn select(
    dom: &Dom,
    rendered: &Rendered,
    range: Range<usize>,
    query: &str,
    max_chars: usize,
) -> Result<Passages, ReadError> {
    let query = Query::new(query).ok_or(ReadError::EmptyQuery)?;
    let source = Source::new(dom, rendered, range);
    let ranked = source.ranked(&query);
    let mut chosen = source.choose(&ranked, max_chars);
    // With room for no whole piece, the start of the best is still an answer.
    chosen.extend(ranked.first().filter(|_| chosen.is_empty()));
    let text = source.quote(&chosen);
    let blocks = chosen.iter().map(|&piece| source.blocks[source.pieces[piece].block].range.clone());
    Ok(Passages { text: head(&text, max_chars).to_owned(), blocks: blocks.collect() })
}

impl<'a> Source<'a> {
    fn new(dom: &'a Dom, rendered: &'a Rendered, range: Range<usize>) -> Self {
        let (text, page_at) = (rendered.text.as_str(), rendered.pagination());
        let blocks = pieces::blocks(text, range);
        let (mut titles, mut pieces) = (Vec::<Title>::new(), Vec::<Piece>::new());
        let (mut title, mut context, mut context_len) = (None, 0, 0);
        for (index, block) in blocks.iter().enumerate() {
            let start = block.range.start;
            let own = Title::of(rendered, block, pieces.len());
            let is_over = |open: &Title| {
                open.end <= start || own.as_ref().is_some_and(|own| own.level <= open.level && own.level <= 6)
            };
            while let Some(ended) = title.map(|open: usize| &titles[open]).filter(|open| is_over(open)) {
                title = ended.parent;
            }
            let is_title = own.is_some();
            if let Some(own) = own {
                titles.push(Title { parent: title, ..own });
                title = Some(titles.len() - 1);
            }
            let place = Place { title, page: page_at(start) };
            let ranges = if is_title { std::slice::from_ref(&block.range) } else { &block.pieces };
            for (position, range) in ranges.iter().enumerate() {
                let is_full = context_len >= if position == 0 { MIN_CONTEXT_LEN } else { MAX_CONTEXT_LEN };
                // Rows and items are about different things, however close they stand.
                let is_record = position > 0 && block.tail.is_empty() && text[..range.start].ends_with('\n');
                let is_record = is_record && context_len > 0 && text[range.clone()].starts_with(['|', '-']);
                if pieces.last().is_some_and(|last| is_full || is_record || last.place.title != title) {
                    (context, context_len) = (context + 1, 0);
                }
                context_len += if is_title { 0 } else { range.len() };
                pieces.push(Piece { range: range.clone(), block: index, place, context, is_title });
            }
        }
        Self { dom, text, blocks, titles, pieces }
    }

    fn lineage(&self, place: Place) -> impl Iterator<Item = &Title> {
        let first = place.title.map(|title| &self.titles[title]);
        std::iter::successors(first, |title| title.parent.map(|parent| &self.titles[parent]))
    }

    /// The pieces that are worth quoting, best first.
    fn ranked(&self, query: &Query) -> Vec<usize> {
        let texts = self.pieces.iter().map(|piece| (&self.text[piece.range.clone()], piece.context));
        let Some(rank::Scores { own, mut total }) = query.score(texts) else { return Vec::new() };
        for (piece, total) in self.pieces.iter().zip(&mut total) {
            let shares = std::iter::successors(Some(TITLE_WEIGHT), |share| Some(share / 2.0));
            // The title of the whole text says nothing of one part.
            let titles = self.lineage(piece.place).filter(|title| title.piece > 0 || title.level > 1);
            *total += titles.zip(shares).map(|(title, share)| share * own[title.piece]).sum::<f32>();
        }
        let least = MIN_SCORE_SHARE * total.iter().copied().fold(0.0, f32::max);
        let mut ranked: Vec<usize> = (0..total.len()).filter(|&piece| total[piece] >= least).collect();
        ranked.sort_by(|&a, &b| total[b].total_cmp(&total[a]));
        ranked
    }

    /// The best pieces that fit, with what each brings along: a citation, a header or fences, and gaps.
    fn choose(&self, ranked: &[usize], max_chars: usize) -> Vec<usize> {
        /// The reply is full when this many pieces in a row have not fitted.
        const MAX_MISSES: usize = 20;
        const SEPARATORS: usize = 4;
        let chars = |range: &Range<usize>| self.text[range.clone()].chars().count();
        let (mut chosen, mut left, mut misses) = (Vec::<usize>::new(), max_chars, 0);
        let (mut blocks, mut places) = (rustc_hash::FxHashSet::default(), rustc_hash::FxHashSet::default());
        for &index in ranked {
            let piece = &self.pieces[index];
            let (block, place) = (&self.blocks[piece.block], (piece.place.title, piece.place.page));
            let mut cost = if piece.is_title { 0 } else { chars(&piece.range) + SEPARATORS };
            if !blocks.contains(&piece.block) {
                cost += chars(&block.lead) + chars(&block.tail) + SEPARATORS;
            }
            if !places.contains(&place) {
                cost += self.citation(piece.place).chars().count() + SEPARATORS;
            }
            if cost <= left {
                (left, misses) = (left - cost, 0);
                blocks.insert(piece.block);
                places.insert(place);
                chosen.push(index);
            } else if misses == MAX_MISSES || chosen.is_empty() {
                break;
            } else {
                misses += 1;
            }
        }
        chosen
    }

    fn quote(&self, chosen: &[usize]) -> String {
        let mut first_choice = rustc_hash::FxHashMap::default();
        let mut rank_of = |rank: usize, piece: usize| {
            let Place { title, page } = self.pieces[piece].place;
            *first_choice.entry((title, page)).or_insert(rank)
        };
        let mut ordered: Vec<_> =
            chosen.iter().enumerate().map(|(rank, &piece)| (rank_of(rank, piece), piece)).collect();
        ordered.sort_unstable();
        let mut parts = Vec::new();
        for of_place in ordered.chunk_by(|a, b| a.0 == b.0) {
            parts.push(self.citation(self.pieces[of_place[0].1].place));
            let pieces = of_place.iter().map(|&(_, piece)| &self.pieces[piece]);
            let pieces: Vec<&Piece> = pieces.filter(|piece| !piece.is_title).collect();
            parts.extend(pieces.chunk_by(|a, b| a.block == b.block).map(|pieces| self.quote_block(pieces)));
        }
        parts.retain(|part| !part.is_empty());
        parts.join("\n\n")
    }

    fn quote_block(&self, pieces: &[&Piece]) -> String {
        let block = &self.blocks[pieces[0].block];
        let mut quoted = self.text[block.lead.clone()].to_owned();
        let mut next = block.pieces[0].start;
        let gap = |quoted: &mut String| match quoted.ends_with('\n') {
            true if block.tail.is_empty() => {}
            true => quoted.extend([GAP, "\n"]),
            false => quoted.extend([GAP, " "]),
        };
        for Piece { range, .. } in pieces {
            if range.start > next {
                gap(&mut quoted);
            }
            quoted.push_str(&self.text[range.clone()]);
            next = range.end;
        }
        if block.pieces.last().is_some_and(|last| last.end > next) {
            gap(&mut quoted);
        }
        if !block.tail.is_empty() && !quoted.ends_with('\n') {
            quoted.push('\n');
        }
        quoted.push_str(&self.text[block.tail.clone()]);
        // Out of its list or definition, an indented block would be code.
        let first = &self.text[block.range.clone()];
        let indent = first.len() - first.trim_start_matches([' ', ':']).len();
        let is_indent = |start: &str| start.bytes().all(|byte| matches!(byte, b' ' | b':'));
        let lines = quoted.trim_end().lines().map(|line| {
            line.split_at_checked(indent).filter(|(start, _)| is_indent(start)).map_or(line, |(_, rest)| rest)
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// As in `## Guide > Set up (#set-up)`.
    fn citation(&self, place: Place) -> String {
        let mut path: Vec<&str> = self.lineage(place).map(|title| title.text.as_str()).collect();
        path.reverse();
        let anchor = || self.lineage(place).find_map(|title| anchors::of(self.dom, title.element?));
        let address = place.page.map(|page| format!("page {page}")).or_else(anchor);
        let parts = [path.join(" > "), address.map(|address| format!("({address})")).unwrap_or_default()];
        let citation = parts.join(" ");
        if citation == " " { String::new() } else { format!("## {}", citation.trim()) }
    }
}

impl Title {
    /// Deeper than any heading.
    const TERM_LEVEL: usize = 7;

    fn of(rendered: &Rendered, block: &Block, piece: usize) -> Option<Self> {
        let (start, line) = (block.range.start, rendered.text[block.range.clone()].trim());
        let (level, end, element, text, max_chars) = match block.heading_level {
            Some(level) => (level, usize::MAX, rendered.heading_at(start), &line[level..], MAX_HEADING_CHARS),
            None => rendered.within(start..start + 1).iter().find_map(|landmark| match landmark.part {
                Part::Entry(term) if landmark.range.end > block.range.end => {
                    Some((Self::TERM_LEVEL, landmark.range.end, Some(term), line, MAX_TERM_CHARS))
                }
                _ => None,
            })?,
        };
        let text = excerpt(sections::without_links(text).trim_matches('*'), max_chars);
        Some(Self { text, parent: None, level, end, element, piece })
    }
}

//! Everything that the model knows of a page, in a form that no longer needs its tree.

use std::ops::Range;

use dom::{Dom, NodeId};

use super::facts::Facts;
use super::features::Groups;
use super::{Matrix, Model, Vocabulary, features};
use crate::content::hints::{Hints, Markup};
use crate::content::layout::Layout;
use crate::content::token::Token;
use crate::shared::element::heading_level;
use crate::{Page, Presence};

/// The opening words of a block are the ones that say what it is.
const MAX_WORDS: usize = 24;
/// A region with more than this share of the page's text is a wrapper; its names say nothing of one block.
const WRAPPER_SHARE: f32 = 0.97;
/// The same, for one that holds the title.
const TITLED_WRAPPER_SHARE: f32 = 0.2;

/// What is known of one block besides its place in the layout.
pub(super) struct Details {
    words: Range<u32>,
    /// 1 to 6 in a heading, else 0.
    pub heading: u8,
    /// The hints of the elements within its line.
    pub inner_hints: Hints,
    /// The hints of the regions around it, but for wrappers.
    pub outer_hints: Hints,
    pub collapsed: bool,
    pub link: Link,
}

/// Where the block's first link leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Link {
    None,
    SamePage,
    Relative,
    Absolute,
}

pub struct Sample {
    pub(in crate::content) layout: Layout,
    pub(in crate::content) markup: Markup,
    pub(super) facts: Facts,
    pub(super) details: Vec<Details>,
    words: Vec<Token>,
    /// The block that best matches the document's title.
    pub(in crate::content) title: Option<usize>,
}

impl Sample {
    /// `None` for a page that is too plain to need the model.
    pub fn of(page: &Page) -> Option<Self> {
        let layout = Layout::of(page, page.document);
        (!crate::content::landmarks::is_plain(&layout)).then(|| Self::new(page, layout))
    }

    pub(in crate::content) fn new(page: &Page, layout: Layout) -> Self {
        let dom = page.dom;
        let markup = Markup::of(dom, &layout);
        let places = layout.inherit((0, Link::None), |(heading, link), region| {
            let node = layout.regions[region].node;
            (heading_level(dom, node).unwrap_or(heading), link_kind(dom, node).unwrap_or(link))
        });
        let mut words = Vec::new();
        let describe = |index| {
            let start = words.len() as u32;
            words.extend(Token::words(layout.text(index)).take(MAX_WORDS));
            let (heading, link) = places[layout.blocks[index].region as usize];
            let collapsed = page.presence(layout.region_of(index).node) == Presence::Collapsed;
            Details {
                words: start..words.len() as u32,
                heading,
                inner_hints: Hints::default(),
                outer_hints: Hints::default(),
                collapsed,
                link,
            }
        };
        let mut details: Vec<Details> = (0..layout.blocks.len()).map(describe).collect();
        for (index, region) in
            layout.regions.iter().enumerate().filter(|(_, region)| region.blocks().is_empty())
        {
            let Some(details) = details.get_mut(region.blocks().start) else { continue };
            details.inner_hints |= markup.hints[index];
            details.link = if details.link == Link::None { places[index].1 } else { details.link };
        }
        let mut sample =
            Self { facts: Facts::of(dom, page.document), layout, markup, details, words, title: None };
        sample.title = sample.find_title();
        let outer = sample.layout.inherit(Hints::default(), |outer, region| outer | sample.hints(region));
        for (details, block) in sample.details.iter_mut().zip(&sample.layout.blocks) {
            details.outer_hints = outer[block.region as usize];
        }
        sample
    }

    /// The text of each block.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        (0..self.details.len()).map(|block| self.layout.text(block))
    }

    /// Each use of a word that the vocabulary may learn, with the blocks that it speaks of.
    pub fn tokens(&self) -> impl Iterator<Item = (Token, Range<usize>)> {
        let regions = (0..self.layout.regions.len()).flat_map(move |region| {
            self.names(region).iter().map(move |&token| (token, self.layout.regions[region].blocks()))
        });
        let blocks = (0..self.details.len())
            .flat_map(move |block| self.words(block).iter().map(move |&token| (token, block..block + 1)));
        regions.chain(blocks)
    }

    /// A row for each block.
    pub fn features(&self, vocabulary: &Vocabulary) -> Matrix {
        features::of_blocks(self, vocabulary)
    }

    /// What `text_main` would give with this model.
    pub fn main_text(&self, model: &Model) -> String {
        self.layout.join(&self.decide(&model.predict(self)))
    }

    /// The blocks that give the best expected F1 against the true content.
    pub(in crate::content) fn decide(&self, probabilities: &[f32]) -> Vec<bool> {
        let threshold = self.best_threshold(probabilities);
        probabilities.iter().map(|&probability| probability >= threshold).collect()
    }

    /// Never above the likeliest block, so a page that is all doubt still gives its best.
    pub(in crate::content) fn best_threshold(&self, probabilities: &[f32]) -> f32 {
        let sizes = self.layout.blocks.iter().map(|block| block.size as f32);
        let mut ranked: Vec<(f32, f32)> = probabilities.iter().copied().zip(sizes).collect();
        ranked.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let wanted: f32 = ranked.iter().map(|(probability, size)| probability * size).sum();
        let (mut correct, mut returned, mut best) = (0.0, 0.0, (0.0, 0.0));
        for (probability, size) in ranked {
            (correct, returned) = (correct + probability * size, returned + size);
            if correct / (returned + wanted) > best.0 {
                best = (correct / (returned + wanted), probability);
            }
        }
        best.1
    }

    /// 1 to 6 in a heading, else 0.
    pub(in crate::content) fn heading_level(&self, block: usize) -> u8 {
        self.details[block].heading
    }

    pub(in crate::content) fn lies_in(&self, block: usize, any: Hints) -> bool {
        self.details[block].outer_hints.has(any)
    }

    /// Whether the block's own element, or one within its line, has any of the hints.
    pub(in crate::content) fn is_marked(&self, block: usize, any: Hints) -> bool {
        let own = self.markup.hints[self.layout.blocks[block].region as usize];
        (own | self.details[block].inner_hints).has(any)
    }

    pub(in crate::content) fn is_article(&self) -> bool {
        self.facts.is_article()
    }

    /// For each region, how many like it its parent has.
    pub(in crate::content) fn twins(&self) -> Vec<u32> {
        let regions = &self.layout.regions;
        Groups::by(regions.len(), |index| (regions[index].parent, regions[index].path)).sum(|_| 1)
    }

    pub(super) fn words(&self, block: usize) -> &[Token] {
        let Range { start, end } = self.details[block].words;
        &self.words[start as usize..end as usize]
    }

    /// The tokens of a region's markup, unless it is a wrapper.
    pub(super) fn names(&self, region: usize) -> &[Token] {
        if self.is_wrapper(region) { &[] } else { self.markup.tokens(region) }
    }

    /// A region's hints. A wrapper called `has-sidebar` or `comments-open` is neither.
    pub(super) fn hints(&self, region: usize) -> Hints {
        let hints = self.markup.hints[region];
        let of_wrappers = Hints::MAIN | Hints::ARTICLE | Hints::BODY | Hints::PRODUCT | Hints::POST;
        if self.is_wrapper(region) { hints & of_wrappers } else { hints }
    }

    fn is_wrapper(&self, region: usize) -> bool {
        let blocks = self.layout.regions[region].blocks();
        let share = self.layout.size(blocks.clone()) as f32 / self.layout.total_size() as f32;
        let holds_title = self.title.is_some_and(|title| blocks.contains(&title));
        share > if holds_title { TITLED_WRAPPER_SHARE } else { WRAPPER_SHARE }
    }

    /// How many of the block's opening words are among the sorted `words`.
    pub(super) fn shared_words(&self, block: usize, words: &[Token]) -> u32 {
        self.words(block).iter().filter(|word| words.binary_search(word).is_ok()).count() as u32
    }

    /// The heading most like the document's title, with an `h1` much preferred.
    fn find_title(&self) -> Option<usize> {
        let score = |block: usize| {
            let shared = self.shared_words(block, &self.facts.title) as f32;
            let likeness = 2.0 * shared / (self.words(block).len() + self.facts.title.len()).max(1) as f32;
            let is_logo = self.details[block].link != Link::None && self.words(block).len() < 4;
            likeness + if self.details[block].heading == 1 && !is_logo { 0.5 } else { 0.0 }
        };
        let headings = (0..self.details.len()).rev().filter(|&block| self.details[block].heading > 0);
        let best = headings.map(|block| (block, score(block))).max_by(|a, b| a.1.total_cmp(&b.1));
        best.filter(|&(_, score)| score >= 0.5).map(|(block, _)| block)
    }
}

fn link_kind(dom: &Dom, node: NodeId) -> Option<Link> {
    let href = dom.attr(node, "href").filter(|_| dom.tag(node) == "a")?;
    Some(match href {
        _ if href.starts_with('#') || href.starts_with("javascript:") => Link::SamePage,
        _ if href.starts_with("http") || href.starts_with("//") => Link::Absolute,
        _ => Link::Relative,
    })
}

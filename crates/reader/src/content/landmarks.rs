//! Main content by the page's own word: its main landmark, less what is marked as furniture.

use dom::Dom;
use rustc_hash::FxHashSet;

use super::hints::{Hints, Markup};
use super::layout::Layout;

/// A page with less text than this has too little to gain by guessing.
const SHORT_PAGE_SIZE: u32 = 700;
/// A site's template puts text in many distinct places. With fewer, there is no template to strip.
const TEMPLATE_PATHS: usize = 10;
/// A main landmark with less of the page's text than one part in this many is mislabelled, or still empty.
const MAIN_MIN_FRACTION: u32 = 50;

/// Whether the page is so short or so simple that all it does not mark as furniture is content.
pub(super) fn is_plain(layout: &Layout) -> bool {
    let mut paths = FxHashSet::default();
    layout.total_size() < SHORT_PAGE_SIZE
        || (0..layout.blocks.len()).all(|block| {
            paths.insert(layout.region_of(block).path);
            paths.len() < TEMPLATE_PATHS
        })
}

/// The blocks of the main landmark, else of the whole layout, that are not furniture.
pub(super) fn main_blocks(dom: &Dom, layout: &Layout, markup: &Markup) -> Vec<bool> {
    let in_main = layout.inherit(false, |inside, region| inside || markup.hints[region].has(Hints::MAIN));
    let main = layout.blocks.iter().filter(|block| in_main[block.region as usize]);
    let main_size: u32 = main.map(|block| block.size).sum();
    let mut chosen = unfurnished(dom, layout, markup);
    if main_size > layout.total_size() / MAIN_MIN_FRACTION {
        let is_main = layout.blocks.iter().map(|block| in_main[block.region as usize]);
        let within: Vec<bool> = is_main.zip(&chosen).map(|(is_main, &kept)| is_main && kept).collect();
        if within.contains(&true) {
            chosen = within;
        }
    }
    chosen
}

/// The blocks outside navigation, banners, sidebars and the like; all of them, if that leaves none.
pub(super) fn unfurnished(dom: &Dom, layout: &Layout, markup: &Markup) -> Vec<bool> {
    #[derive(Clone, Copy, Default)]
    struct Place {
        furniture: bool,
        /// Here a `header` or `footer` belongs to the content, not to the site.
        sectioned: bool,
    }
    let named = Hints::CONSENT | Hints::MENU | Hints::SIDEBAR;
    let places = layout.inherit(Place::default(), |parent, index| {
        let (region, hints) = (&layout.regions[index], markup.hints[index]);
        // Names are weak evidence: a wrapper of the whole page may be called `has-sidebar`.
        let is_minor = layout.size(region.blocks()) * 3 < layout.total_size();
        let frames_site = hints.has(Hints::FOOTER)
            || (is_minor && hints.has(Hints::NAMED_FOOTER))
            || (hints.has(Hints::HEADER) && !is_title(dom, layout, index));
        let furniture = hints.has(Hints::NAV | Hints::ASIDE)
            || (frames_site && !parent.sectioned)
            || (is_minor && hints.has(named) && (!parent.sectioned || is_mostly_links(layout, index)));
        Place {
            furniture: index > 0 && !hints.has(Hints::MAIN) && (parent.furniture || furniture),
            sectioned: parent.sectioned || hints.has(Hints::MAIN | Hints::ARTICLE | Hints::SECTION),
        }
    });
    let kept: Vec<bool> =
        layout.blocks.iter().map(|block| !places[block.region as usize].furniture).collect();
    if kept.contains(&true) { kept } else { vec![true; kept.len()] }
}

/// How many of a region's first blocks are enough to judge it by.
const SAMPLE: usize = 8;

/// A `header` that opens with the page's `h1` and has no links is its title, not the site's banner.
fn is_title(dom: &Dom, layout: &Layout, region: usize) -> bool {
    let mut blocks = layout.regions[region].blocks().take(SAMPLE);
    blocks.clone().any(|block| dom.tag(layout.region_of(block).node) == "h1")
        && blocks.all(|block| layout.blocks[block].link_size == 0)
}

fn is_mostly_links(layout: &Layout, region: usize) -> bool {
    let blocks = layout.blocks[layout.regions[region].blocks()].iter().take(SAMPLE);
    let (links, size) =
        blocks.fold((0, 0), |(links, size), block| (links + block.link_size, size + block.size));
    links * 2 > size
}

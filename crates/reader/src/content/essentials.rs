//! What a reader must get, and must not, whatever the landmarks or the model made of it.

use dom::{Dom, NodeId};
use rustc_hash::FxHashSet;

use super::hints::{Hints, Markup};
use super::layout::Layout;
use crate::Page;
use crate::shared::element::{class_mentions, heading_level};
use crate::shared::footnotes;
use crate::shared::pager::{is_pager_link, is_pager_table, is_pager_word};
use crate::shared::strings::mentions;
use crate::table::{is_layout, is_table};

/// Headings of the list of related pages that ends a manual's page or an encyclopedia's article.
const SEE_ALSO: &[&str] = &[
    "see also",
    "siehe auch",
    "voir aussi",
    "véase también",
    "ver também",
    "vedi anche",
    "zie ook",
    "См. также",
    "関連項目",
    "参见",
];
/// A dropped stretch between two kept siblings is taken for part of the text, up to this many blocks.
const MAX_GAP_BLOCKS: usize = 12;
const MAX_BAR_SIZE: u32 = 300;
const MAX_CONSENT_SIZE: u32 = 3000;
const MAX_BUTTON_SIZE: u32 = 40;
const CONSENT_TOPICS: &[&str] = &["cookie", "consent", "privacy", "datenschutz", "partners"];
const CONSENT_ANSWERS: &[&str] = &[
    "accept", "acept", "accett", "agree", "akzept", "allow", "aceit", "decline", "got it", "reject",
    "zustimm",
];

pub(super) struct Essentials<'a> {
    page: &'a Page<'a>,
    layout: &'a Layout,
    hints: &'a [Hints],
    kept: &'a mut [bool],
}

impl<'a> Essentials<'a> {
    pub fn enforce(page: &'a Page<'a>, layout: &'a Layout, markup: &'a Markup, kept: &'a mut [bool]) {
        let mut essentials = Self { page, layout, hints: &markup.hints, kept };
        let is_beside = essentials.furniture();
        essentials.keep_structures(&is_beside);
        essentials.keep_footnotes();
        let before = essentials.kept.to_vec();
        essentials.drop_consent();
        essentials.drop_pagers();
        if !essentials.kept.contains(&true) {
            essentials.kept.copy_from_slice(&before);
        }
    }

    /// For each region, whether it lies in a part of the site that is beside the content.
    fn furniture(&self) -> Vec<bool> {
        let layout = self.layout;
        let kept_size = layout.size_of_chosen(self.kept);
        let beside =
            Hints::NAV | Hints::ASIDE | Hints::HEADER | Hints::FOOTER | Hints::DIALOG | Hints::CONSENT;
        let named = Hints::MENU | Hints::TRAIL | Hints::SIDEBAR | Hints::COMMENTS | Hints::PROMOTION;
        layout.inherit(false, |outer, index| {
            let blocks = layout.regions[index].blocks();
            // Names are weak evidence: a wrapper of the content may be called `has-sidebar`.
            let marks = beside | named | Hints::RELATED | Hints::WIDGET | Hints::NAMED_FOOTER;
            let is_marked =
                self.hints[index].has(marks) && 4 * kept_size(blocks.clone()) < layout.size(blocks);
            !self.hints[index].has(Hints::MAIN) && (outer || (is_marked && index > 0))
        })
    }

    /// Code, tables of data and "See also", with the line that introduces each.
    fn keep_structures(&mut self, is_beside: &[bool]) {
        let (dom, layout) = (self.page.dom, self.layout);
        let mut is_manual = false;
        let mut done = 0;
        for (index, region) in layout.regions.iter().enumerate() {
            let (node, mut blocks) = (region.node, region.blocks());
            if blocks.is_empty() || blocks.start < done || is_beside[region.parent as usize] {
                continue;
            }
            let is_code = dom.tag(node) == "pre";
            is_manual |= is_code;
            if heading_level(dom, node).is_some() && is_see_also(layout.text(blocks.start)) {
                blocks.end = self.section_end(index, is_beside);
            } else if !(is_code || self.is_lost_table(index, is_beside) || self.is_see_also_box(index)) {
                continue;
            } else if let Some(before) = blocks.start.checked_sub(1) {
                let lead = layout.region_of(before);
                let introduces =
                    heading_level(dom, lead.node).is_some() || layout.text(before).ends_with(':');
                self.kept[before] |= introduces && !is_beside[layout.blocks[before].region as usize];
            }
            done = blocks.end;
            self.kept[blocks].fill(true);
        }
        if is_manual {
            self.fill_gaps(is_beside);
        }
    }

    fn is_lost_table(&self, index: usize, is_beside: &[bool]) -> bool {
        let (dom, region) = (self.page.dom, &self.layout.regions[index]);
        let blocks = region.blocks();
        if is_beside[index] || !is_table(dom, region.node) || !self.kept[blocks.clone()].contains(&false) {
            return false;
        }
        // Without headers, a table may be a menu, unless content stands right before and after it.
        let has_headers = || dom.descendants(region.node).take(12).any(|node| dom.tag(node) == "th");
        let is_amid_content =
            blocks.start > 0 && self.kept[blocks.start - 1] && self.kept.get(blocks.end) == Some(&true);
        (is_amid_content || has_headers() || dom.has_attr(region.node, "role"))
            && !is_layout(self.page, region.node)
    }

    fn is_see_also_box(&self, index: usize) -> bool {
        let node = self.layout.regions[index].node;
        self.page.dom.has_class(node, "seealso")
    }

    /// The block after the section that a heading opens.
    fn section_end(&self, heading: usize, is_beside: &[bool]) -> usize {
        let (dom, layout) = (self.page.dom, self.layout);
        let start = layout.regions[heading].blocks().end;
        let holders = std::iter::successors(Some(heading), |&index| {
            (index > 0).then(|| layout.regions[index].parent as usize)
        });
        // A heading's wrapper may also hold a link to edit it.
        let mut ends = holders.map(|index| layout.regions[index].blocks().end);
        let end = ends.find(|&end| end > start && layout.size(start..end) > 8).unwrap_or(start);
        let ends_section = |&block: &usize| {
            let region = layout.blocks[block].region as usize;
            is_beside[region] || heading_level(dom, layout.regions[region].node).is_some()
        };
        (start..end).find(ends_section).unwrap_or(end)
    }

    /// A manual is terse: its short paragraphs, terms and lists are as much its text as the long ones.
    fn fill_gaps(&mut self, is_beside: &[bool]) {
        let layout = self.layout;
        let text = Hints::PARAGRAPH | Hints::HEADING | Hints::LIST;
        let controls = Hints::CONTROL | Hints::SHARE | Hints::META | Hints::USER | Hints::FORM;
        let kept_size = layout.size_of_chosen(self.kept);
        let is_text = layout.inherit(false, |outer, index| {
            let is_control =
                self.hints[index].has(controls) && kept_size(layout.regions[index].blocks()) == 0;
            !is_control && !is_beside[index] && (outer || self.hints[index].has(text))
        });
        let kept: Vec<usize> = (0..self.kept.len()).filter(|&block| self.kept[block]).collect();
        for pair in kept.windows(2).filter(|pair| pair[1] - pair[0] <= MAX_GAP_BLOCKS + 1) {
            for block in pair[0] + 1..pair[1] {
                self.kept[block] = is_text[layout.blocks[block].region as usize];
            }
        }
    }

    /// The notes that kept text refers to, and those that the page calls footnotes.
    fn keep_footnotes(&mut self) {
        let (dom, layout) = (self.page.dom, self.layout);
        let in_kept_text =
            layout.regions.iter().filter(|region| self.kept.get(region.blocks().start) == Some(&true));
        let notes: FxHashSet<NodeId> =
            in_kept_text.filter_map(|region| Some(footnotes::reference(dom, region.node)?.1)).collect();
        let in_footer = layout.inherit(false, |outer, index| outer || self.hints[index].has(Hints::FOOTER));
        let mut done = 0;
        for (index, region) in layout.regions.iter().enumerate() {
            let blocks = region.blocks();
            if blocks.start >= done
                && self.kept.get(blocks.end.wrapping_sub(1)).is_some()
                && (notes.contains(&region.node)
                    || (!in_footer[index] && footnotes::holds_notes(dom, region.node)))
            {
                done = blocks.end;
                self.kept[blocks].fill(true);
            }
        }
    }

    fn drop_consent(&mut self) {
        let (dom, layout) = (self.page.dom, self.layout);
        for (index, region) in layout.regions.iter().enumerate() {
            let blocks = region.blocks();
            if !self.hints[index].has(Hints::CONSENT | Hints::DIALOG)
                || layout.size(blocks.clone()) > MAX_CONSENT_SIZE
                || !self.kept[blocks.clone()].contains(&true)
            {
                continue;
            }
            let is_answer = |node| {
                (matches!(dom.tag(node), "a" | "button") || class_mentions(dom, node, &["btn", "button"]))
                    && is_consent_answer(&self.page.text_up_to(node, MAX_BUTTON_SIZE as usize + 1))
            };
            if blocks.clone().any(|block| mentions(layout.text(block), CONSENT_TOPICS))
                && dom.descendants(region.node).all(|node| !matches!(dom.tag(node), "main" | "pre"))
                && dom.descendants(region.node).any(is_answer)
            {
                self.kept[blocks].fill(false);
            }
        }
    }

    fn drop_pagers(&mut self) {
        let (dom, layout) = (self.page.dom, self.layout);
        for (index, region) in layout.regions.iter().enumerate() {
            let blocks = region.blocks();
            if layout.size(blocks.clone()) <= MAX_BAR_SIZE
                && self.kept[blocks].contains(&true)
                && is_pager(dom, layout, index)
            {
                self.kept[region.blocks()].fill(false);
            }
        }
    }
}

fn is_see_also(heading: &str) -> bool {
    let words = heading.trim_matches(|c: char| !c.is_alphabetic()).trim_end_matches("[edit");
    SEE_ALSO.iter().any(|known| known.eq_ignore_ascii_case(words.trim_end()))
}

fn is_consent_answer(text: &str) -> bool {
    text.chars().count() <= MAX_BUTTON_SIZE as usize
        && (text.eq_ignore_ascii_case("ok") || mentions(text, CONSENT_ANSWERS))
}

/// A table of links to the neighbouring pages, or a line that is little else than two such links. A lone
/// "Next" stays: it is how a listing goes on.
fn is_pager(dom: &Dom, layout: &Layout, index: usize) -> bool {
    let region = &layout.regions[index];
    if dom.tag(region.node) == "table" {
        return is_pager_table(dom, region.node);
    }
    let is_links = |block: usize| {
        let (size, link_size) = (layout.blocks[block].size, layout.blocks[block].link_size);
        2 * link_size >= size || is_pager_word(layout.text(block))
    };
    let links = || dom.descendants(region.node).filter(|&node| dom.tag(node) == "a");
    region.blocks().all(is_links)
        && (2..=5).contains(&links().take(6).count())
        && links().filter(|&link| is_pager_link(dom, link)).count() >= 2
        && dom.descendants(region.node).all(|node| heading_level(dom, node).is_none())
}

//! The main content as a set of nodes, for readers that walk the tree themselves.

use dom::NodeId;

use super::{Appetite, choose};
use crate::Page;

/// Leaving out less than this is not worth a remark.
const NOTABLE_OMISSION: u32 = 500;

pub(crate) struct Selection {
    /// By node index. A dropped element takes its descendants with it.
    dropped: Vec<bool>,
    kept: u32,
    omitted: u32,
}

impl Selection {
    pub fn of(page: &Page) -> Self {
        let (layout, kept) = choose(page, Appetite::Generous);
        let mut kept_before = vec![0_u32];
        kept_before.extend(kept.iter().scan(0, |count, &is_kept| {
            *count += u32::from(is_kept);
            Some(*count)
        }));

        let mut dropped = vec![false; page.dom.capacity()];
        for region in layout.regions.iter().filter(|region| !region.blocks().is_empty()) {
            dropped[region.node.index()] =
                kept_before[region.blocks().start] == kept_before[region.blocks().end];
        }
        for &(leaf, block) in &layout.leaves {
            // An image goes with the text that it is in or before; the last ones, with the text they follow.
            let block = (block as usize).min(kept.len().saturating_sub(1));
            let ends_content = page.dom.tag(leaf) == "img" && block > 0 && kept[block - 1];
            dropped[leaf.index()] = kept.get(block) == Some(&false) && !ends_content;
        }
        let omitted =
            layout.blocks.iter().zip(&kept).filter(|(_, kept)| !**kept).map(|(block, _)| block.size).sum();
        Self { dropped, kept: layout.total_size() - omitted, omitted }
    }

    pub fn drops(&self, node: NodeId) -> bool {
        self.dropped[node.index()]
    }

    pub fn kept_chars(&self) -> usize {
        self.kept as usize
    }

    /// About how many characters are left out, if that is many.
    pub fn omitted_chars(&self) -> Option<u32> {
        Some(self.omitted).filter(|&omitted| omitted >= NOTABLE_OMISSION)
    }
}

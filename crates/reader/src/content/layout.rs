//! A page cut into blocks of text, with the elements that hold them.

use std::ops::Range;

use dom::{Edge, NodeId};

use super::token::Token;
use crate::Page;
use crate::text::{Line, inset};

/// A run of text between two block boundaries: a paragraph, a heading, a cell, a menu entry.
pub(crate) struct Block {
    start: u32,
    end: u32,
    /// The innermost region that holds all of the text.
    pub region: u32,
    /// The amount of text, in the unit of [`size_of_text`].
    pub size: u32,
    pub link_size: u32,
    pub bold_size: u32,
    /// Elements opened, and images among them, since the block before.
    pub elements_before: u16,
    pub images_before: u16,
}

/// An element that holds text. Parents come before their children; the root is its own parent.
pub(crate) struct Region {
    pub node: NodeId,
    pub parent: u32,
    /// Equal for regions that a template stamped out: the same tags and classes all the way up.
    pub path: Token,
    first: u32,
    end: u32,
    pub images: u16,
    pub controls: u16,
}

impl Region {
    /// The blocks wholly inside. An element within one line has none, and starts at that line's block.
    pub fn blocks(&self) -> Range<usize> {
        self.first as usize..self.end as usize
    }
}

pub(crate) struct Layout {
    text: String,
    pub blocks: Vec<Block>,
    pub regions: Vec<Region>,
    /// Each text node or formula with its block, and each image with the block that it is in or before.
    pub leaves: Vec<(NodeId, u32)>,
    /// The total size of the blocks before each index.
    sizes: Vec<u32>,
}

impl Layout {
    pub fn of(page: &Page, root: NodeId) -> Self {
        // Room that is never used costs no memory, where a list that grows leaves its old copies behind.
        let most = page.dom.capacity();
        let (blocks, regions, leaves) =
            (Vec::with_capacity(most), Vec::with_capacity(most), Vec::with_capacity(most));
        let mut builder = Builder { blocks, regions, leaves, ..Builder::default() };
        let mut walk = page.walk(root);
        while let Some(edge) = walk.next() {
            match edge {
                Edge::Open(node) => match page.dom.text(node) {
                    Some(text) => builder.text(node, text),
                    None => {
                        builder.open(page, node);
                        if let Some(inset) = inset(page, edge, &mut walk) {
                            builder.text(node, &inset);
                        }
                        // Its options are choices, not something that the page says.
                        if page.dom.tag(node) == "select" {
                            walk.skip_children();
                        }
                    }
                },
                Edge::Close(node) if page.dom.text(node).is_none() => {
                    if let Some(inset) = inset(page, edge, &mut walk) {
                        builder.text(node, &inset);
                    }
                    builder.close();
                }
                Edge::Close(_) => {}
            }
        }
        builder.finish()
    }

    pub fn text(&self, block: usize) -> &str {
        let block = &self.blocks[block];
        self.text[block.start as usize..block.end as usize].trim_start_matches(' ')
    }

    /// The text of the chosen blocks, on one line.
    pub fn join(&self, chosen: &[bool]) -> String {
        let mut joined = String::new();
        for block in (0..self.blocks.len()).filter(|&block| chosen[block]) {
            if !joined.is_empty() {
                joined.push(' ');
            }
            joined.push_str(self.text(block));
        }
        joined
    }

    pub fn size(&self, blocks: Range<usize>) -> u32 {
        self.sizes[blocks.end] - self.sizes[blocks.start]
    }

    /// [`Layout::size`], counting only the blocks that are chosen now.
    pub fn size_of_chosen(&self, chosen: &[bool]) -> impl Fn(Range<usize>) -> u32 + use<> {
        let mut before = vec![0];
        for (index, block) in self.blocks.iter().enumerate() {
            before.push(before[index] + if chosen[index] { block.size } else { 0 });
        }
        move |blocks| before[blocks.end] - before[blocks.start]
    }

    pub fn total_size(&self) -> u32 {
        self.size(0..self.blocks.len())
    }

    pub fn region_of(&self, block: usize) -> &Region {
        &self.regions[self.blocks[block].region as usize]
    }

    /// A value for every region, each made from its parent's (`root`, for the first) and its own index.
    pub fn inherit<T: Copy>(&self, root: T, mut derive: impl FnMut(T, usize) -> T) -> Vec<T> {
        let mut values = Vec::with_capacity(self.regions.len());
        for (index, region) in self.regions.iter().enumerate() {
            let inherited = values.get(region.parent as usize).copied().unwrap_or(root);
            values.push(derive(inherited, index));
        }
        values
    }
}

/// Characters, with those of East Asian scripts counted three times, as each says that much more.
fn size_of_text(text: &str) -> u32 {
    text.bytes().map(|byte| u32::from(byte & 0xC0 != 0x80) + 2 * u32::from(byte >= 0xE3)).sum()
}

/// An element that is open in the walk.
#[derive(Clone, Copy)]
struct Open {
    region: u32,
    is_block: bool,
    /// A link or a control, which stands apart from a neighbour even when no space is written.
    is_item: bool,
    in_link: bool,
    in_bold: bool,
    has_text: bool,
}

#[derive(Default)]
struct Builder {
    line: Line,
    blocks: Vec<Block>,
    regions: Vec<Region>,
    leaves: Vec<(NodeId, u32)>,
    open: Vec<Open>,
    /// While the last block is unfinished: the fewest elements that have been open since it began.
    shallowest: Option<usize>,
    elements: u16,
    images: u16,
    after_break: bool,
    after_item: bool,
}

impl Builder {
    fn open(&mut self, page: &Page, node: NodeId) {
        let tag = page.dom.tag(node);
        // One line break is within a paragraph; two start another.
        let is_block = if tag == "br" { self.after_break } else { page.is_block(node) };
        let is_item = matches!(tag, "a" | "button" | "label" | "time");
        if is_block {
            self.end_block();
        } else if tag == "br" || (is_item && self.after_item) {
            self.line.space();
        }
        self.after_break |= tag == "br";
        self.elements = self.elements.saturating_add(1);
        if tag == "img" {
            self.images = self.images.saturating_add(1);
            self.leaves.push((node, self.current_block()));
        }

        let parent = self.open.last().copied();
        let parent_path = parent.map_or(Token::EMPTY, |parent| self.regions[parent.region as usize].path);
        let class = page.dom.attr(node, "class").and_then(|class| class.split_ascii_whitespace().next());
        let first = self.current_block();
        self.open.push(Open {
            region: self.regions.len() as u32,
            is_block,
            is_item,
            in_link: parent.is_some_and(|parent| parent.in_link)
                || (tag == "a" && page.dom.has_attr(node, "href")),
            in_bold: parent.is_some_and(|parent| parent.in_bold)
                || matches!(tag, "b" | "strong" | "em" | "i"),
            has_text: false,
        });
        self.regions.push(Region {
            node,
            parent: parent.map_or(0, |parent| parent.region),
            path: parent_path.then(tag).then_letters(class.unwrap_or_default()),
            first,
            end: first,
            images: u16::from(tag == "img"),
            controls: u16::from(matches!(tag, "button" | "input" | "select" | "textarea")),
        });
    }

    fn close(&mut self) {
        let Some(closed) = self.open.pop() else { return };
        if closed.is_block {
            self.end_block();
        }
        self.after_item |= closed.is_item;
        self.shallowest = self.shallowest.map(|depth| depth.min(self.open.len()));
        let Some(parent) = self.open.last_mut() else { return };
        parent.has_text |= closed.has_text;
        let Region { images, controls, .. } = self.regions[closed.region as usize];
        let parent = &mut self.regions[parent.region as usize];
        parent.images = parent.images.saturating_add(images);
        parent.controls = parent.controls.saturating_add(controls);
        if !closed.has_text {
            self.regions.truncate(closed.region as usize);
        }
    }

    fn text(&mut self, node: NodeId, text: &str) {
        let start = self.line.len();
        self.line.push(text);
        let size = size_of_text(&self.line.as_str()[start..]);
        let depth = self.open.len();
        let Some(parent) = self.open.last_mut().filter(|_| size > 0) else { return };
        parent.has_text = true;
        let Open { in_link, in_bold, .. } = *parent;
        (self.after_break, self.after_item) = (false, false);
        if self.shallowest.is_none() {
            self.blocks.push(Block {
                start: start as u32,
                end: 0,
                region: 0,
                size: 0,
                link_size: 0,
                bold_size: 0,
                elements_before: self.elements,
                images_before: self.images,
            });
        }
        (self.elements, self.images) = (0, 0);
        let shallowest = *self.shallowest.get_or_insert(depth);
        let index = self.blocks.len() - 1;
        let block = &mut self.blocks[index];
        block.end = self.line.len() as u32;
        block.region = self.open[shallowest - 1].region;
        block.size += size;
        block.link_size += if in_link { size } else { 0 };
        block.bold_size += if in_bold { size } else { 0 };
        self.leaves.push((node, index as u32));
    }

    /// The block that the next text will be in.
    fn current_block(&self) -> u32 {
        (self.blocks.len() - usize::from(self.shallowest.is_some())) as u32
    }

    fn end_block(&mut self) {
        self.line.space();
        self.shallowest = None;
    }

    fn finish(self) -> Layout {
        let Self { line, blocks, mut regions, leaves, .. } = self;
        let cover = |region: &mut Region, first: u32, end: u32| {
            let is_empty = region.first == region.end;
            region.first = if is_empty { first } else { region.first.min(first) };
            region.end = if is_empty { end } else { region.end.max(end) };
        };
        let mut sizes = vec![0];
        for (index, block) in (0..).zip(&blocks) {
            cover(&mut regions[block.region as usize], index, index + 1);
            sizes.push(sizes[index as usize] + block.size);
        }
        for index in (1..regions.len()).rev() {
            let Region { parent, first, end, .. } = regions[index];
            if first < end {
                cover(&mut regions[parent as usize], first, end);
            }
        }
        Layout { text: line.finish(), blocks, regions, leaves, sizes }
    }
}

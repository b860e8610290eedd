//! Text, comments and their kin. <https://dom.spec.whatwg.org/#interface-characterdata>

use super::NODE;
use super::parent_child::{CHILD_NODE, ELEMENT_SIBLINGS, SLOTTABLE};
use crate::bindings::*;

pub static CHARACTER_DATA: Interface = Interface::new("CharacterData").extends(&NODE).members(&[
    attribute(
        "data",
        |c| c.ret(c.dom().character_data(c.node())),
        |c| c.text_or_empty(0).and_then(|data| c.ret(c.mutate(|dom| dom.set_text(c.node(), &data)))),
    ),
    getter("length", |c| c.ret(c.dom().length(c.node()))),
    method("substringData", 2, |c| {
        let (offset, count) = (units(c, 0)?, units(c, 1)?);
        c.ret(c.dom().substring_data(c.node(), offset, count).or_throw()?)
    }),
    method("appendData", 1, |c| {
        c.text(0).and_then(|data| c.ret(c.mutate(|dom| dom.append_data(c.node(), &data))))
    }),
    method("insertData", 2, |c| replace(c, units(c, 0)?, 0, &c.text(1)?)),
    method("deleteData", 2, |c| replace(c, units(c, 0)?, units(c, 1)?, "")),
    method("replaceData", 3, |c| replace(c, units(c, 0)?, units(c, 1)?, &c.text(2)?)),
    include(CHILD_NODE),
    include(ELEMENT_SIBLINGS),
]);

pub static TEXT: Interface = Interface::new("Text")
    .extends(&CHARACTER_DATA)
    .constructor(0, |c| construct(c, |dom, document, data| dom.create_text(document, data)))
    .members(&[
        method("splitText", 1, |c| {
            let offset = units(c, 0)?;
            c.ret(c.grow(|dom| dom.split_text(c.node(), offset))?.or_throw()?)
        }),
        getter("wholeText", whole_text),
        include(SLOTTABLE),
    ]);

pub static CDATA_SECTION: Interface = Interface::new("CDATASection").extends(&TEXT);

pub static COMMENT: Interface = Interface::new("Comment")
    .extends(&CHARACTER_DATA)
    .constructor(0, |c| construct(c, |dom, document, data| dom.create_comment(document, data)));

pub static PROCESSING_INSTRUCTION: Interface = Interface::new("ProcessingInstruction")
    .extends(&CHARACTER_DATA)
    .members(&[getter("target", |c| c.ret(c.dom().node_name(c.node())))]);

/// An offset or a count.
pub fn units(c: &Call, index: usize) -> Result<usize> {
    Ok(c.arg::<u32>(index)? as usize)
}

fn replace(c: &Call, offset: usize, count: usize, data: &str) -> Result {
    c.ret(c.mutate(|dom| dom.replace_data(c.node(), offset, count, data)).or_throw()?)
}

fn construct(c: &Call, create: fn(&mut Dom, NodeId, String) -> NodeId) -> Result {
    let data = c.optional(0)?.unwrap_or_default();
    c.construct_node(c.grow(|dom| create(dom, c.document, data))?)
}

fn whole_text(c: &Call) -> Result {
    let dom = c.dom();
    let first = dom
        .preceding_siblings(c.node())
        .take_while(|&node| dom.text(node).is_some())
        .last()
        .unwrap_or(c.node());
    c.ret(
        [first]
            .into_iter()
            .chain(dom.following_siblings(first))
            .map_while(|node| dom.text(node))
            .collect::<String>(),
    )
}

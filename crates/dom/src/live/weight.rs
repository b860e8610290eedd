//! How much memory the nodes' text and attributes take. They are outside the script heap and its limit, and a
//! clone of a long text costs a script almost nothing.

use crate::{Attribute, Dom, MutationRecord, NodeData};

/// The nodes are weighed again after this many bytes have been written.
const WEIGHING_INTERVAL_BYTES: usize = 64 << 20;

pub fn of_attributes(attrs: &[Attribute]) -> usize {
    attrs.iter().map(|attr| size_of::<Attribute>() + attr.value.len()).sum()
}

pub fn of_node(data: &NodeData) -> usize {
    match data {
        NodeData::Element(element) => of_attributes(&element.attrs),
        NodeData::Text(text) | NodeData::CData(text) | NodeData::Comment(text) => text.len(),
        NodeData::Instruction(instruction) => instruction.target.len() + instruction.data.len(),
        NodeData::Doctype(doctype) => doctype.name.len() + doctype.public_id.len() + doctype.system_id.len(),
        NodeData::Attr(attr) => attr.value.len(),
        NodeData::Document(_) | NodeData::Fragment { .. } | NodeData::ShadowRoot(_) => 0,
    }
}

pub fn of_record(record: &MutationRecord) -> usize {
    size_of::<MutationRecord>() + record.old_value.as_ref().map_or(0, |value| value.len())
}

impl Dom {
    pub(crate) fn is_weighing_due(&self) -> bool {
        self.live.enabled && self.live.written_bytes > WEIGHING_INTERVAL_BYTES
    }

    /// The bytes in text, attributes and pending records, if much has been written since this last answered.
    /// Shared text counts each time, as it would once read.
    pub fn weigh_if_due(&mut self) -> Option<usize> {
        self.is_weighing_due().then(|| {
            self.live.written_bytes = 0;
            let records = self.live.observers.records.values().flatten().map(of_record);
            self.nodes.iter().map(|node| of_node(&node.data)).chain(records).sum()
        })
    }
}

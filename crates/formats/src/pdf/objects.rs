//! Reads a dictionary's entries, following references. What is absent or of another type is nothing.

use lopdf::{Dictionary, Document, Object};

/// Longer arrays are cut: no font has more codes than this.
pub(super) const MAX_ITEMS: usize = 1 << 16;
const MAX_ANCESTORS: usize = 64;

pub(super) trait Lookup {
    fn entry<'a>(&'a self, holder: &'a Dictionary, key: &[u8]) -> Option<&'a Object>;

    /// The items of an array.
    fn items<'a>(&'a self, array: Option<&'a Object>) -> Vec<&'a Object>;

    fn array<'a>(&'a self, holder: &'a Dictionary, key: &[u8]) -> Vec<&'a Object> {
        self.items(self.entry(holder, key))
    }

    fn dictionary<'a>(&'a self, holder: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
        self.entry(holder, key)?.as_dict().ok()
    }

    fn name<'a>(&'a self, holder: &'a Dictionary, key: &[u8]) -> &'a [u8] {
        self.entry(holder, key).and_then(|name| name.as_name().ok()).unwrap_or_default()
    }

    fn number(&self, holder: &Dictionary, key: &[u8]) -> Option<f32> {
        self.entry(holder, key)?.as_float().ok()
    }

    fn text(&self, holder: &Dictionary, key: &[u8]) -> Option<String> {
        text(self.entry(holder, key)?)
    }

    /// The node, or else its nearest ancestor, that has the key: pages and fields inherit their entries.
    fn holder_of<'a>(&'a self, node: &'a Dictionary, key: &[u8]) -> &'a Dictionary {
        let lineage = std::iter::successors(Some(node), |node| self.dictionary(node, b"Parent"));
        lineage.take(MAX_ANCESTORS).find(|node| node.has(key)).unwrap_or(node)
    }
}

impl Lookup for Document {
    fn entry<'a>(&'a self, holder: &'a Dictionary, key: &[u8]) -> Option<&'a Object> {
        holder.get_deref(key, self).ok()
    }

    fn items<'a>(&'a self, array: Option<&'a Object>) -> Vec<&'a Object> {
        let items = array.and_then(|array| array.as_array().ok()).into_iter().flatten().take(MAX_ITEMS);
        items.filter_map(|item| Some(self.dereference(item).ok()?.1)).collect()
    }
}

/// A text string on one line, unless it is blank.
pub(super) fn text(string: &Object) -> Option<String> {
    let text = lopdf::decode_text_string(string).ok()?;
    let words: Vec<_> =
        text.split(|c: char| c.is_whitespace() || c.is_control()).filter(|word| !word.is_empty()).collect();
    (!words.is_empty()).then(|| words.join(" "))
}

//! Carrying refs over when a page is built again from its source, this time with its scripts.

use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::{Attribute, Dom, NodeId, QualName, Ref};

/// How much of an element's text helps to recognise it.
const LIKENESS_TEXT_NODES: usize = 8;

/// The refs of an earlier `Dom`, waiting for the elements that take their place.
#[derive(Default)]
pub struct Succession {
    /// By start tag: the ref, if any, of each element that had it, last first.
    by_tag: FxHashMap<u64, Vec<Option<Ref>>>,
    /// What each looked like, for when scripts draw it anew.
    likenesses: Vec<(Ref, u64)>,
}

fn start_tag(dom: &Dom, document: NodeId, name: &QualName, attrs: &[Attribute]) -> u64 {
    let attrs: Vec<_> = attrs.iter().map(|attr| (&*attr.name.local, &*attr.value)).collect();
    FxBuildHasher.hash_one((dom.info(document).url.path(), &*name.local, attrs))
}

impl Dom {
    /// What [`Dom::succeed`] needs of these documents.
    pub fn succession(&self, documents: &[NodeId]) -> Succession {
        let mut succession = Succession::default();
        // With scripts on, the content of `noscript` is text.
        let is_parsed_again =
            |&node: &NodeId| self.ancestors(node).all(|above| self.tag(above) != "noscript");
        for &document in documents {
            let has_noscript = self.descendants(document).any(|node| self.tag(node) == "noscript");
            for node in
                self.composed_descendants(document).filter(|node| !has_noscript || is_parsed_again(node))
            {
                let Some(element) = self.element(node) else { continue };
                let (tag, reference) =
                    (start_tag(self, document, &element.name, self.attrs(node)), self.known_ref(node));
                succession.by_tag.entry(tag).or_default().push(reference);
                succession.likenesses.extend(reference.map(|reference| (reference, self.likeness(node))));
            }
        }
        succession.by_tag.retain(|_, refs| refs.iter().any(Option::is_some));
        succession.by_tag.values_mut().for_each(|refs| refs.reverse());
        succession
    }

    /// From now on, an element that a document's parser makes gets the ref of its predecessor.
    pub fn succeed(&mut self, succession: Succession) {
        self.succession = Some(succession).filter(|succession| !succession.likenesses.is_empty());
    }

    /// The ref that is waiting for the next element with this start tag.
    pub(crate) fn inherited_ref(
        &mut self,
        parent: NodeId,
        name: &QualName,
        attrs: &[Attribute],
    ) -> Option<Ref> {
        self.succession.as_ref()?;
        let tag = start_tag(self, self.owner(parent), name, attrs);
        self.succession.as_mut()?.by_tag.get_mut(&tag)?.pop()?
    }

    /// Once scripts have drawn the page: a ref whose element they replaced goes to the one element just like it.
    pub fn end_succession(&mut self, documents: &[NodeId]) {
        let Some(Succession { likenesses, .. }) = self.succession.take() else { return };
        let mut orphans = FxHashMap::<u64, (Vec<Ref>, Vec<NodeId>)>::default();
        for (reference, likeness) in likenesses {
            if !self.resolve(reference).is_some_and(|node| self.is_connected(node)) {
                orphans.entry(likeness).or_default().0.push(reference);
            }
        }
        let nodes = documents.iter().flat_map(|&document| self.composed_descendants(document));
        for node in nodes.take_while(|_| !orphans.is_empty()).collect::<Vec<_>>() {
            if self.is_element(node) && self.known_ref(node).is_none() {
                orphans.entry(self.likeness(node)).and_modify(|(_, heirs)| heirs.push(node));
            }
        }
        for (refs, heirs) in orphans.into_values() {
            if let (&[reference], &[heir]) = (&refs[..], &heirs[..]) {
                self.give_ref(heir, reference);
            }
        }
    }

    fn likeness(&self, node: NodeId) -> u64 {
        let names =
            ["id", "name", "type", "href", "aria-label", "placeholder"].map(|name| self.attr(node, name));
        let start = self.descendants(node).take(LIKENESS_TEXT_NODES);
        let words: Vec<_> =
            start.filter_map(|node| self.text(node)).flat_map(str::split_whitespace).collect();
        FxBuildHasher.hash_one((self.local_name(node), names, words))
    }
}

//! Finds the rules that apply to an element, and remembers the answer until the page changes.
//!
//! `sources` lists the sheets of each tree, `index` buckets their rules by `keys`, and `paths` shares the
//! matching between elements that have the same names and the same ancestors' names. Only the last step,
//! from an element to its path, is repeated after a mutation.
//!
//! <https://drafts.csswg.org/css-cascade/>

pub(crate) mod definitions;
mod index;
mod keys;
mod paths;
pub(crate) mod precedence;
pub(crate) mod sources;

use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dom::{Dom, MatchCache, NodeId, Touched};
use rustc_hash::{FxHashMap, FxHasher};

use crate::appearance::Appearance;
use crate::computed::Style;
use crate::css::block::Block;
use keys::{Key, Kind, Target};
use paths::{Need, PathId, Paths};
use precedence::{Matched, Precedence};
use sources::Sources;

/// Shared results outlive the elements that had them. Past this many more than there are nodes, start afresh.
const GARBAGE_LIMIT: usize = 60_000;

/// What is known of an element while `stamp` is current.
#[derive(Clone, Copy, Default)]
struct Entry {
    stamp: u32,
    path: PathId,
    /// The host of the shadow tree that the element is in.
    host: Option<NodeId>,
    appearance: Appearance,
}

/// Results that depend on no particular element, so that no mutation spoils them.
#[derive(Default)]
struct Shared {
    paths: Paths,
    inline_blocks: FxHashMap<Box<str>, Rc<Block>>,
    /// By the address of the parent's style, the identity of the definitions, and the rules that matched.
    styles: FxHashMap<(usize, u64, Vec<Matched>), Rc<Style>>,
}

#[derive(Default)]
pub(crate) struct Cascade {
    pub sources: Sources,
    shared: Shared,
    /// The versions of the DOM and of the sources that `stamp` stands for.
    seen: Option<(u64, u64)>,
    stamp: u32,
    entries: Vec<Entry>,
    styles: FxHashMap<NodeId, Rc<Style>>,
    /// The empty path of each tree's root. Valid until the sources change.
    trees: FxHashMap<NodeId, PathId>,
    match_cache: MatchCache,
    /// What the finished animations of scripts leave in force.
    animated: FxHashMap<NodeId, Rc<Block>>,
}

/// The element that another inherits from.
pub(crate) fn style_parent(dom: &Dom, node: NodeId) -> Option<NodeId> {
    dom.flat_parent(node).or_else(|| dom.parent(node)).filter(|&parent| dom.is_element(parent))
}

impl Cascade {
    /// Forgets what the page's changes may have spoilt. Returns a number that differs after any change.
    pub fn refresh(&mut self, dom: &Dom) -> u32 {
        let now = (dom.version(), self.sources.version(dom));
        if self.seen != Some(now) {
            let Shared { paths, inline_blocks, styles } = &self.shared;
            let is_bloated =
                paths.weight() + inline_blocks.len() + styles.len() > GARBAGE_LIMIT + dom.capacity();
            if is_bloated {
                self.shared = Shared::default();
            }
            if is_bloated || self.seen.is_none_or(|seen| seen.1 != now.1) {
                self.trees.clear();
            }
            self.seen = Some(now);
            self.stamp += 1;
            self.styles.clear();
            self.match_cache = MatchCache::default();
        }
        if self.entries.len() < dom.capacity() {
            self.entries.resize(dom.capacity(), Entry::default());
        }
        self.stamp
    }

    pub fn forget(&mut self, node: NodeId) {
        self.sources.forget(node);
        self.trees.remove(&node);
        self.animated.remove(&node);
    }

    pub fn set_animated(&mut self, element: NodeId, block: Block) {
        self.animated.insert(element, Rc::new(block));
        self.outdate();
    }

    /// Counts a change that neither the DOM nor a sheet shows.
    pub fn outdate(&mut self) {
        self.stamp += 1;
        self.styles.clear();
    }

    /// A hash of those of the element's labels that the styles inside it may depend on.
    pub fn influence(&mut self, dom: &Dom, element: NodeId) -> u64 {
        let path = self.entry(dom, element).path;
        let (index, mut hasher) = (self.shared.paths.index(path), FxHasher::default());
        for class in dom.classes(element).filter(|class| index.is_influential(Key::new(Kind::Class, class))) {
            class.hash(&mut hasher);
        }
        for dom::Attribute { name, value } in dom.attrs(element) {
            if Touched::is_label(&name.local) && index.is_influential(Key::new(Kind::Attribute, &name.local))
            {
                (&*name.local, &**value).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    pub fn appearance(&mut self, dom: &Dom, element: NodeId) -> Appearance {
        self.entry(dom, element).appearance
    }

    fn entry(&mut self, dom: &Dom, element: NodeId) -> Entry {
        let stamp = self.refresh(dom);
        if self.entries[element.index()].stamp != stamp {
            let is_stale = |ancestor: &NodeId| self.entries[ancestor.index()].stamp != stamp;
            let ancestors =
                std::iter::successors(style_parent(dom, element), |&node| style_parent(dom, node));
            let stale: Vec<NodeId> = ancestors.take_while(is_stale).collect();
            stale.into_iter().rev().chain([element]).for_each(|node| self.fill_entry(dom, node));
        }
        self.entries[element.index()]
    }

    /// The entries of the element's ancestors must be current.
    fn fill_entry(&mut self, dom: &Dom, element: NodeId) {
        let (parent_path, host) = match dom.parent(element) {
            Some(parent) if dom.is_element(parent) => {
                (self.entries[parent.index()].path, self.entries[parent.index()].host)
            }
            Some(root) if dom.is_connected(root) => (self.tree(dom, root), dom.host(root)),
            _ => (self.shared.paths.root(dom, element, &[], &self.sources), None),
        };
        let path = self.shared.paths.child(dom, parent_path, element);
        self.entries[element.index()] =
            Entry { stamp: self.stamp, path, host, appearance: Appearance::default() };
        let inherited = style_parent(dom, element)
            .map(|parent| self.entries[parent.index()].appearance)
            .unwrap_or_default();
        self.entries[element.index()].appearance = self.find_appearance(dom, element, inherited);
    }

    fn find_appearance(&mut self, dom: &Dom, element: NodeId, inherited: Appearance) -> Appearance {
        let Entry { path, host, .. } = self.entries[element.index()];
        let has_only_path_rules = host.or(dom.shadow_root(element)).or(dom.assigned_slot(element)).is_none()
            && !dom.has_attr(element, "style")
            && (self.animated.is_empty() || !self.animated.contains_key(&element));
        if has_only_path_rules && let Some(known) = self.shared.paths.known_appearance(path, inherited) {
            return known;
        }
        let matched = self.matched(dom, element, Need::Appearance);
        let Some(appearance) = Appearance::from_rules(&matched, inherited) else {
            return Appearance::from_style(dom, element, &self.style(dom, element), inherited);
        };
        if has_only_path_rules {
            self.shared.paths.offer_appearance(path, inherited, appearance);
        }
        appearance
    }

    fn tree(&mut self, dom: &Dom, root: NodeId) -> PathId {
        *self.trees.entry(root).or_insert_with(|| {
            let sheets = self.sources.active_sheets(dom, root);
            self.shared.paths.root(dom, root, &sheets, &self.sources)
        })
    }

    pub fn definitions(&mut self, dom: &Dom, root: NodeId) -> Rc<definitions::Definitions> {
        self.refresh(dom);
        let path = self.tree(dom, root);
        self.shared.paths.index(path).definitions.clone()
    }

    /// All of the element's properties.
    pub fn style(&mut self, dom: &Dom, element: NodeId) -> Rc<Style> {
        self.entry(dom, element);
        if let Some(style) = self.styles.get(&element) {
            return style.clone();
        }
        let ancestors = std::iter::successors(style_parent(dom, element), |&node| style_parent(dom, node));
        let missing: Vec<NodeId> =
            ancestors.take_while(|ancestor| !self.styles.contains_key(ancestor)).collect();
        for ancestor in missing.into_iter().rev() {
            self.fill_style(dom, ancestor);
        }
        self.fill_style(dom, element)
    }

    fn fill_style(&mut self, dom: &Dom, element: NodeId) -> Rc<Style> {
        let parent = style_parent(dom, element).and_then(|parent| self.styles.get(&parent)).cloned();
        let matched = self.matched(dom, element, Need::All);
        let style = self.shared_style(element, matched, parent);
        self.styles.insert(element, style.clone());
        style
    }

    fn shared_style(
        &mut self,
        element: NodeId,
        matched: Vec<Matched>,
        parent: Option<Rc<Style>>,
    ) -> Rc<Style> {
        let definitions = &self.shared.paths.index(self.entries[element.index()].path).definitions;
        let key =
            (parent.as_ref().map_or(0, |parent| Rc::as_ptr(parent).addr()), definitions.identity, matched);
        let style = self.shared.styles.entry(key);
        style.or_insert_with_key(|key| Rc::new(Style::new(key.2.clone(), parent, definitions))).clone()
    }

    /// The style of one of the element's pseudo-elements, named without colons.
    pub fn pseudo_style(&mut self, dom: &Dom, element: NodeId, name: &str) -> Rc<Style> {
        let parent = self.style(dom, element);
        let matched = self.matched_by_pseudo(dom, element, name, false);
        self.shared_style(element, matched, Some(parent))
    }

    /// The same, if any rule gives it content.
    pub fn generated_style(&mut self, dom: &Dom, element: NodeId, name: &str) -> Option<Rc<Style>> {
        (!self.matched_by_pseudo(dom, element, name, true).is_empty())
            .then(|| self.pseudo_style(dom, element, name))
    }

    fn matched_by_pseudo(
        &mut self,
        dom: &Dom,
        element: NodeId,
        name: &str,
        only_content: bool,
    ) -> Vec<Matched> {
        let Entry { path, host, .. } = self.entry(dom, element);
        let index = self.shared.paths.index(path);
        let subjects = Key::all_of(dom, element).into_iter().map(Some).chain([None]);
        subjects
            .flat_map(|subject| index.pseudo_bucket(subject))
            .filter(|entry| !only_content || index.declares_content(entry))
            .filter_map(|entry| index.candidate(entry))
            .filter(|candidate| {
                candidate.selector.member_matches_pseudo(candidate.member, name, dom, element, host)
            })
            .map(|candidate| candidate.matched.clone())
            .collect()
    }

    fn matched(&mut self, dom: &Dom, element: NodeId, need: Need) -> Vec<Matched> {
        let Entry { path, host, .. } = self.entries[element.index()];
        let mut matched = Vec::new();
        self.shared.paths.collect(dom, (element, host), path, need, &mut self.match_cache, &mut matched);
        self.collect_across_shadows(dom, element, host, &mut matched);
        if let Some(text) = dom.attr(element, "style") {
            let blocks = &mut self.shared.inline_blocks;
            let known = blocks.get(text).cloned();
            let block = known.unwrap_or_else(|| {
                blocks.entry(text.into()).or_insert(Rc::new(Block::parse(&text.into()))).clone()
            });
            matched.push(Matched { block, precedence: Precedence::INLINE });
        }
        let animated = self.animated.get(&element).cloned();
        matched.extend(animated.map(|block| Matched { block, precedence: Precedence::animation(u32::MAX) }));
        matched
    }

    /// Adds the `:host`, `::slotted()` and `::part()` rules of other trees.
    ///
    /// <https://drafts.csswg.org/css-scoping/#shadow-dom>
    fn collect_across_shadows(
        &mut self,
        dom: &Dom,
        element: NodeId,
        host: Option<NodeId>,
        matched: &mut Vec<Matched>,
    ) {
        let mut collect = |root: NodeId, target: Target, tree: i16| {
            let path = self.tree(dom, root);
            for candidate in self.shared.paths.index(path).targeting(target) {
                if candidate.selector.member_matches(
                    candidate.member,
                    dom,
                    element,
                    dom.host(root),
                    &mut self.match_cache,
                ) {
                    let precedence = Precedence { tree, ..candidate.matched.precedence };
                    matched.push(Matched { block: candidate.matched.block.clone(), precedence });
                }
            }
        };
        if let Some(root) = dom.shadow_root(element) {
            collect(root, Target::Host, -i16::MAX);
        }
        let slots = std::iter::successors(dom.assigned_slot(element), |&slot| dom.assigned_slot(slot));
        for (depth, slot) in (1..i16::MAX).zip(slots) {
            collect(dom.root(slot), Target::Slotted, -depth);
        }
        if host.is_some() && dom.has_attr(element, "part") {
            let outer = |host: Option<NodeId>| host.map(|host| dom.root(host));
            for (depth, root) in
                (1..i16::MAX).zip(std::iter::successors(outer(host), |&root| outer(dom.host(root))))
            {
                collect(root, Target::Part, depth);
            }
        }
    }
}

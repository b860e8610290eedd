//! A trie of element names, from a tree's root down.
//!
//! Elements on the same path have the same tag, classes and attribute names, and so have their ancestors.
//! Most selectors look at nothing else, so they are matched once for all the rows of a table, and once
//! for all of a page's mutations.

use std::cell::{LazyCell, OnceCell};
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use dom::{Dom, MatchCache, NodeId, QuirksMode, ns};
use rustc_hash::{FxHashMap, FxHasher};

use super::index::{Candidate, Index};
use super::keys::{Filter, Key, Kind};
use super::precedence::Matched;
use super::sources::Sources;
use crate::appearance::Appearance;
use crate::css::sheet::Sheet;

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct PathId(u32);

/// Which rules are wanted. Readers need few, and never pay for the rest.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Need {
    Appearance,
    All,
}

struct Path {
    index: Rc<Index>,
    parent: PathId,
    /// The keys of the element and its ancestors.
    filter: Filter,
    /// Those of them that the index has buckets under.
    contexts: Option<Rc<Context>>,
    /// For each `Need`, the rules that match every element of the path, and those that may match some.
    candidates: [OnceCell<Box<[Rc<Candidate>]>>; 2],
    /// If names alone decide it: an inherited appearance, and what the path's rules make of it.
    appearance: Option<[Appearance; 2]>,
}

/// A list that shares its tail with the parent's.
struct Context {
    key: Key,
    outer: Option<Rc<Context>>,
}

impl Drop for Context {
    /// Unlinks the list in a loop, as it is as long as the page is deep.
    fn drop(&mut self) {
        while let Some(mut outer) = self.outer.take().and_then(Rc::into_inner) {
            self.outer = outer.outer.take();
        }
    }
}

impl Path {
    fn contexts(&self) -> impl Iterator<Item = Key> {
        std::iter::successors(self.contexts.as_deref(), |context| context.outer.as_deref())
            .map(|context| context.key)
    }
}

/// What a tree's index and matches depend on: its sheets' revisions, and its document's modes.
type TreeKey = (Vec<u64>, u64, [bool; 3]);

pub(super) struct Paths {
    user_agent: LazyCell<Index>,
    paths: Vec<Path>,
    children: FxHashMap<(PathId, u64), PathId>,
    roots: FxHashMap<TreeKey, PathId>,
    indexed_rules: usize,
}

impl Default for Paths {
    fn default() -> Paths {
        Paths {
            user_agent: LazyCell::new(Index::user_agent),
            paths: Vec::new(),
            children: FxHashMap::default(),
            roots: FxHashMap::default(),
            indexed_rules: 0,
        }
    }
}

impl Paths {
    /// A measure of the memory held.
    pub fn weight(&self) -> usize {
        self.paths.len() + self.indexed_rules
    }

    pub fn index(&self, path: PathId) -> &Index {
        &self.paths[path.0 as usize].index
    }

    /// The empty path of a tree. Trees with the same sheets, such as a component's instances, share it.
    pub fn root(&mut self, dom: &Dom, root: NodeId, sheets: &[Rc<Sheet>], sources: &Sources) -> PathId {
        let info = dom.info(dom.owner(root));
        let revisions = sheets.iter().map(|sheet| sheet.revision.get()).collect();
        let key = (
            revisions,
            sources.import_version(),
            [info.scripting, info.is_html, info.quirks == QuirksMode::Quirks],
        );
        *self.roots.entry(key).or_insert_with(|| {
            let index = Rc::new(Index::author(sheets, sources, info.scripting));
            let id = PathId(self.paths.len() as u32);
            self.indexed_rules += index.len();
            self.paths.push(Path {
                index,
                parent: id,
                filter: Filter::default(),
                contexts: None,
                candidates: Default::default(),
                appearance: None,
            });
            id
        })
    }

    pub fn child(&mut self, dom: &Dom, parent: PathId, element: NodeId) -> PathId {
        let names = names_hash(dom, element, self.index(parent));
        *self.children.entry((parent, names)).or_insert_with(|| {
            let above = &self.paths[parent.0 as usize];
            let (index, mut filter, mut contexts) =
                (above.index.clone(), above.filter.clone(), above.contexts.clone());
            for key in Key::all_of(dom, element) {
                let is_listed =
                    || above.filter.may_contain(key) && above.contexts().any(|listed| listed == key);
                if index.contexts.contains(&key) && !is_listed() {
                    contexts = Some(Rc::new(Context { key, outer: contexts }));
                }
                filter.insert(key);
            }
            self.paths.push(Path {
                index,
                parent,
                filter,
                contexts,
                candidates: Default::default(),
                appearance: None,
            });
            PathId(self.paths.len() as u32 - 1)
        })
    }

    pub fn known_appearance(&self, path: PathId, inherited: Appearance) -> Option<Appearance> {
        let [known_for, appearance] = self.paths[path.0 as usize].appearance?;
        (known_for == inherited).then_some(appearance)
    }

    /// Keeps what the collected rules gave, if they are the same for every element of the path.
    pub fn offer_appearance(&mut self, path: PathId, inherited: Appearance, appearance: Appearance) {
        let path = &mut self.paths[path.0 as usize];
        let candidates = path.candidates[Need::Appearance as usize].get();
        if candidates.is_some_and(|all| all.iter().all(|candidate| candidate.is_decided_by_names)) {
            path.appearance = Some([inherited, appearance]);
        }
    }

    /// Adds the rules of the element's own tree, and of the user agent, that match it.
    pub fn collect(
        &self,
        dom: &Dom,
        (element, host): (NodeId, Option<NodeId>),
        path: PathId,
        need: Need,
        cache: &mut MatchCache,
        matched: &mut Vec<Matched>,
    ) {
        let path = &self.paths[path.0 as usize];
        let mut matches = |candidate: &Candidate| {
            candidate.selector.member_matches(candidate.member, dom, element, host, cache)
        };
        let candidates = path.candidates[need as usize].get_or_init(|| {
            let mut found = self.candidates(dom, element, path, need);
            found.retain(|candidate| !candidate.is_decided_by_names || matches(candidate));
            found.into()
        });
        let applying =
            candidates.iter().filter(|candidate| candidate.is_decided_by_names || matches(candidate));
        matched.extend(applying.map(|candidate| candidate.matched.clone()));
    }

    fn candidates(&self, dom: &Dom, element: NodeId, path: &Path, need: Need) -> Vec<Rc<Candidate>> {
        let above = &self.paths[path.parent.0 as usize];
        let mut found = Vec::new();
        let mut add = |index: &Index, bucket| {
            let wanted = index
                .bucket(bucket, &above.filter)
                .filter(|entry| need == Need::All || index.affects_appearance(entry));
            found.extend(wanted.filter_map(|entry| index.candidate(entry)).cloned());
        };
        for subject in Key::all_of(dom, element).into_iter().map(Some).chain([None]) {
            if has_default_style(dom, element) {
                add(&self.user_agent, (None, subject));
            }
            add(&path.index, (None, subject));
            if !subject.is_some_and(Key::is_selective) {
                above.contexts().for_each(|context| add(&path.index, (Some(context), subject)));
            }
        }
        found
    }
}

/// Our defaults name no namespace, and must not hide the `<title>` or `<link>` of a feed.
fn has_default_style(dom: &Dom, element: NodeId) -> bool {
    dom.element(element).is_some_and(|element| matches!(element.name.ns, ns!(html) | ns!(svg) | ns!(mathml)))
}

/// An id counts only if a rule names it, or every element with one would have a path to itself.
fn names_hash(dom: &Dom, element: NodeId, index: &Index) -> u64 {
    let mut hasher = FxHasher::default();
    dom.element(element).map(|element| (&element.name.ns, &element.name.local)).hash(&mut hasher);
    for attribute in dom.attrs(element) {
        (&attribute.name.ns, &attribute.name.local).hash(&mut hasher);
        let value: &str = &attribute.value;
        match &*attribute.name.local {
            "class" => value.hash(&mut hasher),
            "id" if index.ids.contains(&Key::new(Kind::Id, value)) => value.hash(&mut hasher),
            _ => {}
        }
    }
    hasher.finish()
}

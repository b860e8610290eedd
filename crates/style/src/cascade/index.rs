//! The style rules of one tree that are in force, bucketed by what an element needs in order to match them.

use std::cell::OnceCell;
use std::rc::Rc;

use dom::Selector;
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use super::definitions::Definitions;
use super::keys::{self, Filter, Key, Keys, Target};
use super::precedence::{Matched, Precedence};
use super::sources::Sources;
use crate::css::condition::supports;
use crate::css::media::{Environment, container_matches, media_matches};
use crate::css::scan;
use crate::css::sheet::{Import, Rule, Sheet};

/// `@import` chains, and layer names, go no deeper than this.
const MAX_DEPTH: usize = 16;

/// One selector of one rule, not yet parsed.
pub(super) struct Entry {
    rule: u32,
    /// The selector's place in the rule's list.
    member: u32,
    subject: Option<Key>,
    ancestors: [Option<Key>; 3],
    candidate: OnceCell<Option<Rc<Candidate>>>,
}

/// An entry, parsed.
pub(super) struct Candidate {
    pub selector: Rc<Selector>,
    pub member: usize,
    /// Whether the names of an element and of its ancestors decide the match.
    pub is_decided_by_names: bool,
    pub matched: Matched,
}

/// An ancestor's key and the subject's. `.menu a` is filed under both, as `a` alone would hold hundreds.
type Bucket = (Option<Key>, Option<Key>);

#[derive(Default)]
pub(super) struct Index {
    is_author: bool,
    /// Each rule and its layer, in source order.
    rules: Vec<(Rc<Rule>, u32)>,
    layer_ranks: Vec<u32>,
    buckets: FxHashMap<Bucket, Vec<Entry>>,
    /// Entries for anything but the tree's own elements.
    others: Vec<(Target, Entry)>,
    /// The ancestors' keys that buckets are filed under.
    pub contexts: FxHashSet<Key>,
    pub ids: FxHashSet<Key>,
    pub definitions: Rc<Definitions>,
    /// The places in `others` of the entries for pseudo-elements, by their subjects. Readers never need them.
    pseudo_buckets: OnceCell<FxHashMap<Option<Key>, Vec<usize>>>,
    influential: OnceCell<FxHashSet<Key>>,
}

impl Index {
    pub fn user_agent() -> Index {
        let mut builder = Builder::new(None, Environment::default());
        builder.add_rules(&Rule::parse_all(&include_str!("user_agent.css").into(), None), 0, None);
        builder.finish()
    }

    pub fn author(sheets: &[Rc<Sheet>], sources: &Sources, scripting: bool) -> Index {
        let mut builder = Builder::new(Some(sources), sources.environment(scripting));
        sheets.iter().for_each(|sheet| builder.add_sheet(sheet, 0, 0));
        builder.finish()
    }

    pub fn len(&self) -> usize {
        self.rules.len()
    }

    /// The entries of a bucket that the element's ancestors do not rule out.
    pub fn bucket<'a>(&'a self, bucket: Bucket, ancestors: &'a Filter) -> impl Iterator<Item = &'a Entry> {
        let is_possible =
            |entry: &&Entry| entry.ancestors.iter().flatten().all(|&key| ancestors.may_contain(key));
        self.buckets.get(&bucket).into_iter().flatten().filter(is_possible)
    }

    pub fn targeting(&self, target: Target) -> impl Iterator<Item = &Rc<Candidate>> {
        self.others.iter().filter(move |other| other.0 == target).filter_map(|other| self.candidate(&other.1))
    }

    /// The entries for pseudo-elements of elements that have this key.
    pub fn pseudo_bucket(&self, subject: Option<Key>) -> impl Iterator<Item = &Entry> {
        let buckets = self.pseudo_buckets.get_or_init(|| {
            let mut buckets = FxHashMap::<_, Vec<_>>::default();
            for (place, (_, entry)) in
                self.others.iter().enumerate().filter(|(_, other)| other.0 == Target::PseudoElement)
            {
                buckets.entry(entry.subject).or_default().push(place);
            }
            buckets
        });
        buckets.get(&subject).into_iter().flatten().map(|&place| &self.others[place].1)
    }

    pub fn declares_content(&self, entry: &Entry) -> bool {
        self.rules[entry.rule as usize].0.block().declarations.iter().any(|each| each.name() == "content")
    }

    /// Whether a class or an attribute of one element may decide the style of another, or of a pseudo-element.
    pub fn is_influential(&self, key: Key) -> bool {
        let influential = self.influential.get_or_init(|| {
            let mut found = FxHashSet::default();
            for (rule, _) in &self.rules {
                for member in rule.selector_text().iter().flat_map(|text| scan::list(text)) {
                    let is_whole =
                        rule.may_have_children() || member.contains(":before") || member.contains(":after");
                    let subject =
                        member.rfind(|c: char| c.is_ascii_whitespace() || matches!(c, '>' | '+' | '~'));
                    found.extend(keys::labels_in(if is_whole {
                        member
                    } else {
                        &member[..subject.unwrap_or(0)]
                    }));
                }
            }
            found
        });
        influential.contains(&key)
    }

    pub fn affects_appearance(&self, entry: &Entry) -> bool {
        self.rules[entry.rule as usize].0.block().appearance().matters()
    }

    /// `None` if the selector is invalid.
    pub fn candidate<'a>(&self, entry: &'a Entry) -> Option<&'a Rc<Candidate>> {
        let parse = || {
            let (rule, layer) = &self.rules[entry.rule as usize];
            let (selector, member) = (rule.subject()?.selector()?, entry.member as usize);
            let precedence = Precedence {
                is_author: self.is_author,
                tree: 0,
                is_inline: false,
                layer: self.layer_ranks[*layer as usize],
                specificity: selector.member_specificity(member)?,
                order: entry.rule,
            };
            let is_decided_by_names = selector.member_is_decided_by_names(member);
            Some(Rc::new(Candidate {
                selector,
                member,
                is_decided_by_names,
                matched: Matched { block: rule.block(), precedence },
            }))
        };
        entry.candidate.get_or_init(parse).as_ref()
    }
}

/// The selectors that the declarations of a nested at-rule borrow from the style rule around it.
type Outer<'a> = Option<&'a [Keys]>;

struct Builder<'a> {
    index: Index,
    sources: Option<&'a Sources>,
    environment: Environment,
    definitions: Definitions,
    imported: FxHashSet<Url>,
    /// For each layer, the numbers of its ancestors and itself. The first stands for unlayered rules.
    layers: Vec<Vec<u32>>,
    layers_by_name: FxHashMap<(u32, String), u32>,
    /// Sheets repeat the same few media queries hundreds of times.
    media: FxHashMap<String, bool>,
}

impl<'a> Builder<'a> {
    fn new(sources: Option<&'a Sources>, environment: Environment) -> Self {
        Builder {
            index: Index { is_author: sources.is_some(), ..Index::default() },
            sources,
            environment,
            definitions: Definitions::new(environment.media),
            imported: FxHashSet::default(),
            layers: vec![Vec::new()],
            layers_by_name: FxHashMap::default(),
            media: FxHashMap::default(),
        }
    }

    /// <https://drafts.csswg.org/css-cascade/#layer-ordering>
    fn finish(mut self) -> Index {
        let mut order: Vec<usize> = (0..self.layers.len()).collect();
        // A layer's own rules come after those of its sublayers.
        order.sort_by_cached_key(|&layer| [&self.layers[layer][..], &[u32::MAX]].concat());
        self.index.layer_ranks = vec![0; order.len()];
        (0..).zip(order).for_each(|(rank, layer)| self.index.layer_ranks[layer] = rank);
        Index { definitions: Rc::new(self.definitions), ..self.index }
    }

    fn add_sheet(&mut self, sheet: &Sheet, layer: u32, depth: usize) {
        let rules = sheet.rules.borrow();
        let (leading, rest) = rules.split_at(rules.iter().take_while(|rule| !rule.has_body()).count());
        for rule in leading {
            match rule.import() {
                Some(import) if depth < MAX_DEPTH => self.add_import(import, layer, depth + 1),
                _ => self.add_rule(rule, layer, None),
            }
        }
        self.add_rules(rest, layer, None);
    }

    /// Deviation: a sheet counts only where it is first imported, which also ends cycles.
    fn add_import(&mut self, import: Import, layer: u32, depth: usize) {
        if let Some(sheet) = self.sources.and_then(|sources| sources.linked(&import.url))
            && import.applies(self.environment)
            && self.imported.insert(import.url)
        {
            let layer = import.layer.map_or(layer, |name| self.layer(layer, &name));
            self.add_sheet(&sheet, layer, depth);
        }
    }

    fn add_rules(&mut self, rules: &[Rc<Rule>], layer: u32, outer: Outer) {
        rules.iter().for_each(|rule| self.add_rule(rule, layer, outer));
    }

    fn add_rule(&mut self, rule: &Rc<Rule>, mut layer: u32, outer: Outer) {
        let environment = self.environment;
        let applies = match rule.at_name() {
            "" | "scope" => true,
            "media" => *self
                .media
                .entry(rule.prelude())
                .or_insert_with_key(|queries| media_matches(queries, environment)),
            "supports" => supports(&rule.prelude()),
            "container" => container_matches(&rule.prelude(), environment),
            "layer" if rule.has_body() => {
                layer = self.layer(layer, &rule.prelude());
                true
            }
            "layer" => {
                scan::list(&rule.prelude()).for_each(|name| _ = self.layer(layer, name));
                false
            }
            "keyframes" | "-webkit-keyframes" | "property" | "font-face" => {
                self.definitions.add(rule);
                false
            }
            _ => false,
        };
        if !applies {
            return;
        }
        let nesting = if let Some([only]) = outer { only.subject } else { None };
        let keys_of = |text: &str| {
            scan::list(&scan::without_comments(text)).map(|member| Keys::of(member, nesting)).collect()
        };
        let own: Option<Vec<Keys>> = rule.selector_text().as_deref().map(keys_of);
        let selectors = own.as_deref().or(outer);
        if let Some(selectors) = selectors {
            self.add_declarations(rule, layer, selectors);
        }
        if rule.may_have_children() {
            self.add_rules(&rule.children().borrow(), layer, selectors);
        }
    }

    fn add_declarations(&mut self, rule: &Rc<Rule>, layer: u32, selectors: &[Keys]) {
        let index = &mut self.index;
        for (member, keys) in (0..).zip(selectors) {
            let entry = Entry {
                rule: index.rules.len() as u32,
                member,
                subject: keys.subject,
                ancestors: keys.ancestors,
                candidate: OnceCell::new(),
            };
            if keys.target != Target::Element {
                index.others.push((keys.target, entry));
                continue;
            }
            index
                .ids
                .extend(keys.ancestors.iter().chain([&keys.subject]).flatten().filter(|key| key.is_id()));
            let is_vague = !keys.subject.is_some_and(Key::is_selective);
            let context = keys.ancestors.into_iter().flatten().find(|key| is_vague && key.is_selective());
            index.contexts.extend(context);
            index.buckets.entry((context, keys.subject)).or_default().push(entry);
        }
        index.rules.push((rule.clone(), layer));
    }

    /// The layer of that dotted name inside `parent`. Each empty name is a new layer.
    fn layer(&mut self, parent: u32, name: &str) -> u32 {
        name.split('.').take(MAX_DEPTH).fold(parent, |parent, name| {
            let fresh = self.layers.len() as u32;
            let layer = if name.is_empty() {
                fresh
            } else {
                *self.layers_by_name.entry((parent, name.to_owned())).or_insert(fresh)
            };
            if layer == fresh {
                self.layers.push([&self.layers[parent as usize][..], &[fresh]].concat());
            }
            layer
        })
    }
}

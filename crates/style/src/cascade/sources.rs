//! Where a tree's sheets come from: `<style>`, `<link>` and `adoptedStyleSheets`.
//!
//! <https://drafts.csswg.org/cssom/#document-or-shadow-root-css-style-sheets>

use std::rc::Rc;

use dom::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use crate::css::edit::EditError;
use crate::css::media::{Environment, Media, media_matches};
use crate::css::sheet::Sheet;

/// For all of a page's embedded and linked sheets. It allows about a million rules.
const MAX_WEIGHT: usize = 512 << 20;

#[derive(Default)]
pub(crate) struct Sources {
    /// The sheet of each `<style>`, kept while its text stays the same so that scripts' edits last.
    embedded: FxHashMap<NodeId, Rc<Sheet>>,
    /// One that could not be fetched is empty.
    linked: FxHashMap<Url, Rc<Sheet>>,
    adopted: FxHashMap<NodeId, Vec<Rc<Sheet>>>,
    /// For each document, the `@property` rules that stand for its scripts' registrations.
    registered: FxHashMap<NodeId, Rc<Sheet>>,
    /// The links that a script has enabled, which then apply even if they are alternatives.
    enabled: FxHashSet<NodeId>,
    /// That of `embedded` and `linked`.
    weight: usize,
    pub has_left_out: bool,
    media: Media,
    edits: u64,
    import_version: u64,
}

/// The URL of the sheet that a `<link>` asks for.
pub fn link_url(dom: &Dom, link: NodeId) -> Option<Url> {
    let is_wanted = dom.tag(link) == "link"
        && dom.has_relation(link, "stylesheet")
        && !dom.has_attr(link, "disabled")
        && is_css(dom, link);
    let href = is_wanted.then(|| dom.attr(link, "href"))??;
    dom.resolve_url(link, href).filter(|_| !href.trim().is_empty())
}

fn is_css(dom: &Dom, owner: NodeId) -> bool {
    let essence = dom.attr(owner, "type").and_then(|mime| mime.split(';').next()).unwrap_or_default().trim();
    essence.is_empty() || essence.eq_ignore_ascii_case("text/css")
}

fn scripting(dom: &Dom, node: NodeId) -> bool {
    dom.info(dom.owner(node)).scripting
}

fn title(dom: &Dom, owner: NodeId) -> Option<&str> {
    dom.attr(owner, "title").filter(|title| !title.is_empty() && dom.containing_shadow_root(owner).is_none())
}

fn possible_owners(dom: &Dom, root: NodeId) -> impl Iterator<Item = NodeId> {
    dom.metadata_in(root).filter(|&node| matches!(dom.local_name(node), "style" | "link"))
}

impl Sources {
    /// Rises whenever any tree's sheets may have changed.
    pub fn version(&self, dom: &Dom) -> u64 {
        self.edits + dom.sheet_version()
    }

    /// Rises whenever a sheet that another may import has changed.
    pub fn import_version(&self) -> u64 {
        self.import_version
    }

    pub fn environment(&self, scripting: bool) -> Environment {
        Environment { media: self.media, scripting }
    }

    pub fn set_media(&mut self, media: Media) {
        if std::mem::replace(&mut self.media, media) != media {
            self.edits += 1;
            self.import_version += 1;
        }
    }

    fn applies(&self, dom: &Dom, owner: NodeId) -> bool {
        (!dom.has_relation(owner, "alternate") || self.enabled.contains(&owner))
            && dom
                .attr(owner, "media")
                .is_none_or(|media| media_matches(media, self.environment(scripting(dom, owner))))
    }

    pub fn enable(&mut self, link: NodeId) {
        self.edits += u64::from(self.enabled.insert(link));
    }

    pub fn linked(&self, url: &Url) -> Option<Rc<Sheet>> {
        self.linked.get(url).cloned()
    }

    pub fn provide(&mut self, url: Url, text: Option<&str>) {
        if text.is_some() {
            self.edits += 1;
            self.import_version += 1;
        }
        self.weight -= self.linked.get(&url).map_or(0, |old| old.weight);
        // Only an embedded sheet needs to remember the text that it was refused.
        let sheet = self.admit(text.unwrap_or_default(), url.clone());
        let sheet = if sheet.weight == 0 { Sheet::parse("", url.clone()) } else { sheet };
        self.linked.insert(url, Rc::new(sheet));
    }

    /// A sheet for which the page has no room is left without rules.
    fn admit(&mut self, text: &str, base: Url) -> Sheet {
        let sheet = Sheet::parse_within(text, base, MAX_WEIGHT - self.weight);
        self.weight += sheet.weight;
        self.has_left_out |= sheet.weight == 0 && !text.is_empty();
        sheet
    }

    fn forget_embedded(&mut self, owner: NodeId) {
        self.weight -= self.embedded.remove(&owner).map_or(0, |old| old.weight);
    }

    /// `Order` if the name is taken.
    pub fn register(&mut self, dom: &Dom, document: NodeId, name: &str, rule: &str) -> Result<(), EditError> {
        let sheet = self
            .registered
            .entry(document)
            .or_insert_with(|| Rc::new(Sheet::parse("", dom.base_url(document))))
            .clone();
        if sheet.rules.borrow().iter().any(|rule| rule.name() == name) {
            return Err(EditError::Order);
        }
        sheet.insert(None, rule, None)?;
        self.sheet_edited(&sheet);
        Ok(())
    }

    pub fn adopt(&mut self, root: NodeId, sheets: Vec<Rc<Sheet>>) {
        self.adopted.insert(root, sheets);
        self.edits += 1;
    }

    pub fn forget(&mut self, node: NodeId) {
        self.forget_embedded(node);
        self.adopted.remove(&node);
        self.registered.remove(&node);
        self.enabled.remove(&node);
    }

    pub fn sheet_edited(&mut self, sheet: &Sheet) {
        sheet.revise();
        self.edits += 1;
        self.import_version += u64::from(self.linked.contains_key(sheet.base()));
    }

    /// The sheet of a `<style>` or `<link>`, whether or not it is in force.
    pub fn sheet_of(&mut self, dom: &Dom, owner: NodeId) -> Option<Rc<Sheet>> {
        if !dom.is_connected(owner) {
            return None;
        }
        if dom.local_name(owner) != "style" {
            return self.linked(&link_url(dom, owner)?);
        }

        let text = is_css(dom, owner).then(|| dom.child_text(owner))?;
        if self.embedded.get(&owner).is_none_or(|sheet| *sheet.source != text) {
            self.forget_embedded(owner);
            let sheet = self.admit(&text, dom.base_url(dom.owner(owner)));
            self.embedded.insert(owner, Rc::new(sheet));
        }
        self.embedded.get(&owner).cloned()
    }

    /// The elements of a tree that have a sheet, in tree order.
    pub fn owners(&mut self, dom: &Dom, root: NodeId) -> Vec<NodeId> {
        possible_owners(dom, root).filter(|&owner| self.sheet_of(dom, owner).is_some()).collect()
    }

    pub fn active_sheets(&mut self, dom: &Dom, root: NodeId) -> Vec<Rc<Sheet>> {
        let mut owners: Vec<NodeId> =
            possible_owners(dom, root).filter(|&owner| self.applies(dom, owner)).collect();
        // Of the sets of sheets that have titles, the one that came first is in force.
        let names_set = |&owner: &NodeId| {
            title(dom, owner).is_some()
                && (dom.local_name(owner) == "style" || link_url(dom, owner).is_some())
        };
        let preferred = owners.iter().copied().filter(names_set).min().and_then(|first| title(dom, first));
        owners.retain(|owner| {
            title(dom, *owner).is_none_or(|own| Some(own) == preferred) || self.enabled.contains(owner)
        });
        let mut sheets: Vec<Rc<Sheet>> =
            owners.into_iter().filter_map(|owner| self.sheet_of(dom, owner)).collect();
        let adopted = self.adopted.get(&root).into_iter().flatten();
        sheets.extend(
            adopted.filter(|sheet| sheet.constructed_in.is_none_or(|home| home == dom.owner(root))).cloned(),
        );
        sheets.extend(self.registered.get(&root).cloned());
        // A sheet that is linked many times counts in its last place.
        let mut seen = FxHashSet::default();
        sheets.reverse();
        sheets.retain(|sheet| {
            seen.insert(Rc::as_ptr(sheet))
                && !sheet.disabled.get()
                && media_matches(&sheet.media.borrow(), self.environment(scripting(dom, root)))
        });
        sheets.reverse();
        sheets
    }

    /// The sheets that the page's documents and shadow trees link or import, and that have not been provided.
    pub fn missing(&mut self, dom: &Dom) -> Vec<Url> {
        let mut wanted = Vec::new();
        let mut roots = vec![dom.document()];
        while let Some(root) = roots.pop() {
            for node in dom.metadata_in(root) {
                roots.extend(dom.shadow_root(node).or_else(|| dom.content_document(node)));
                match dom.local_name(node) {
                    "link" if self.applies(dom, node) => wanted.extend(link_url(dom, node)),
                    "style" if self.applies(dom, node) => {
                        wanted.extend(
                            self.sheet_of(dom, node)
                                .iter()
                                .flat_map(|sheet| self.imported_urls(sheet, scripting(dom, node))),
                        );
                    }
                    _ => {}
                }
            }
        }
        let mut missing = self.missing_among(wanted, scripting(dom, dom.document()));
        missing.retain(|url| matches!(url.scheme(), "http" | "https"));
        missing
    }

    /// Those of the sheets, and of all that they import, that have not been provided.
    pub fn missing_among(&self, wanted: Vec<Url>, scripting: bool) -> Vec<Url> {
        let mut queue = std::collections::VecDeque::from(wanted);
        let (mut seen, mut missing) = (FxHashSet::default(), Vec::new());
        while let Some(url) = queue.pop_front() {
            match self.linked.get(&url) {
                _ if !seen.insert(url.clone()) => {}
                Some(sheet) => queue.extend(self.imported_urls(sheet, scripting)),
                None if matches!(url.scheme(), "http" | "https" | "data" | "blob") => missing.push(url),
                None => {}
            }
        }
        missing
    }

    pub fn imported_urls(&self, sheet: &Sheet, scripting: bool) -> Vec<Url> {
        let applying =
            sheet.imports().into_iter().filter(|import| import.applies(self.environment(scripting)));
        applying.map(|import| import.url).collect()
    }
}

//! Where a tree's sheets come from: `<style>`, `<link>` and `adoptedStyleSheets`.
//!
//! <https://drafts.csswg.org/cssom/#document-or-shadow-root-css-style-sheets>

use std::rc::Rc;

use dom::{Dom, NodeId};
use rustc_hash::{FxHashMap, FxHashSet};
use url::Url;

use crate::css::media::media_matches;
use crate::css::sheet::Sheet;

#[derive(Default)]
pub(crate) struct Sources {
    /// The sheet of each `<style>`, kept while its text stays the same so that scripts' edits last.
    embedded: FxHashMap<NodeId, Rc<Sheet>>,
    /// `None` for a sheet that could not be fetched.
    linked: FxHashMap<Url, Option<Rc<Sheet>>>,
    adopted: FxHashMap<NodeId, Vec<Rc<Sheet>>>,
    edits: u64,
    import_version: u64,
}

/// The URL of the sheet that a `<link>` asks for.
pub fn link_url(dom: &Dom, link: NodeId) -> Option<Url> {
    let is_wanted = dom.tag(link) == "link"
        && has_rel(dom, link, "stylesheet")
        && !dom.has_attr(link, "disabled")
        && is_css(dom, link);
    let href = is_wanted.then(|| dom.attr(link, "href"))??;
    dom.resolve_url(link, href).filter(|_| !href.trim().is_empty())
}

fn has_rel(dom: &Dom, link: NodeId, keyword: &str) -> bool {
    dom.attr(link, "rel")
        .is_some_and(|rel| rel.split_ascii_whitespace().any(|word| word.eq_ignore_ascii_case(keyword)))
}

fn is_css(dom: &Dom, owner: NodeId) -> bool {
    let essence = dom.attr(owner, "type").and_then(|mime| mime.split(';').next()).unwrap_or_default().trim();
    essence.is_empty() || essence.eq_ignore_ascii_case("text/css")
}

fn scripting(dom: &Dom, node: NodeId) -> bool {
    dom.info(dom.owner(node)).scripting
}

fn owner_applies(dom: &Dom, owner: NodeId) -> bool {
    !has_rel(dom, owner, "alternate")
        && dom.attr(owner, "media").is_none_or(|media| media_matches(media, scripting(dom, owner)))
}

fn possible_owners(dom: &Dom, root: NodeId) -> impl Iterator<Item = NodeId> {
    dom.descendants(root).filter(|&node| matches!(dom.local_name(node), "style" | "link"))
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

    pub fn linked(&self, url: &Url) -> Option<Rc<Sheet>> {
        self.linked.get(url)?.clone()
    }

    pub fn provide(&mut self, url: Url, text: Option<&str>) {
        let sheet = text.map(|text| Rc::new(Sheet::parse(text, url.clone())));
        if sheet.is_some() {
            self.edits += 1;
            self.import_version += 1;
        }
        self.linked.insert(url, sheet);
    }

    pub fn adopt(&mut self, root: NodeId, sheets: Vec<Rc<Sheet>>) {
        self.adopted.insert(root, sheets);
        self.edits += 1;
    }

    pub fn forget(&mut self, node: NodeId) {
        self.embedded.remove(&node);
        self.adopted.remove(&node);
    }

    pub fn sheet_edited(&mut self, sheet: &Sheet) {
        sheet.revise();
        self.edits += 1;
        self.import_version += u64::from(self.linked.contains_key(&sheet.base));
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
            self.embedded.insert(owner, Rc::new(Sheet::parse(&text, dom.base_url(dom.owner(owner)))));
        }
        self.embedded.get(&owner).cloned()
    }

    /// The elements of a tree that have a sheet, in tree order.
    pub fn owners(&mut self, dom: &Dom, root: NodeId) -> Vec<NodeId> {
        possible_owners(dom, root).filter(|&owner| self.sheet_of(dom, owner).is_some()).collect()
    }

    pub fn active_sheets(&mut self, dom: &Dom, root: NodeId) -> Vec<Rc<Sheet>> {
        let owners = possible_owners(dom, root).filter(|&owner| owner_applies(dom, owner));
        let mut sheets: Vec<Rc<Sheet>> = owners.filter_map(|owner| self.sheet_of(dom, owner)).collect();
        sheets.extend(self.adopted.get(&root).into_iter().flatten().cloned());
        // A sheet that is linked many times counts in its last place.
        let mut seen = FxHashSet::default();
        sheets.reverse();
        sheets.retain(|sheet| {
            seen.insert(Rc::as_ptr(sheet))
                && !sheet.disabled.get()
                && media_matches(&sheet.media.borrow(), scripting(dom, root))
        });
        sheets.reverse();
        sheets
    }

    /// The sheets that the page's documents and shadow trees link or import, and that have not been provided.
    pub fn missing(&mut self, dom: &Dom) -> Vec<Url> {
        let mut wanted = Vec::new();
        let mut roots = vec![dom.document()];
        while let Some(root) = roots.pop() {
            for node in dom.descendants(root).filter(|&node| dom.is_element(node)) {
                roots.extend(dom.shadow_root(node).or_else(|| dom.content_document(node)));
                match dom.local_name(node) {
                    "link" if owner_applies(dom, node) => wanted.extend(link_url(dom, node)),
                    "style" if owner_applies(dom, node) => {
                        wanted.extend(
                            self.sheet_of(dom, node)
                                .iter()
                                .flat_map(|sheet| imported_urls(sheet, scripting(dom, node))),
                        );
                    }
                    _ => {}
                }
            }
        }
        self.missing_among(wanted, scripting(dom, dom.document()))
    }

    /// Those of the sheets, and of all that they import, that have not been provided.
    pub fn missing_among(&self, wanted: Vec<Url>, scripting: bool) -> Vec<Url> {
        let mut queue = std::collections::VecDeque::from(wanted);
        let (mut seen, mut missing) = (FxHashSet::default(), Vec::new());
        while let Some(url) = queue.pop_front() {
            match self.linked.get(&url) {
                _ if !seen.insert(url.clone()) => {}
                Some(sheet) => queue.extend(sheet.iter().flat_map(|sheet| imported_urls(sheet, scripting))),
                None if matches!(url.scheme(), "http" | "https") => missing.push(url),
                None => {}
            }
        }
        missing
    }
}

pub(crate) fn imported_urls(sheet: &Sheet, scripting: bool) -> Vec<Url> {
    sheet.imports().into_iter().filter(|import| import.applies(scripting)).map(|import| import.url).collect()
}

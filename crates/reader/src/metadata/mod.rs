//! What is needed to cite a page: who wrote it, when, and under what title.
//!
//! Each fact comes from the first source that has it: the page's linked data, its `meta` elements, its
//! microdata, and then what it shows. The site and the description prefer `meta`; the language, `lang`.

mod byline;
mod dates;
mod items;
mod names;

use dom::{Dom, NodeId};
use serde::Serialize;

use self::items::Items;
use crate::Page;
use crate::data::{Scripts, microdata};
use crate::shared::element::filled_attr;
use crate::shared::strings::{collapse, filled};

/// Each list is in order of trust. Names are in lower case, with `.` for `:`.
const TITLES: &[&str] = &["citation_title", "og.title", "dc.title", "dcterms.title", "twitter.title"];
const AUTHORS: &[&str] = &[
    "citation_author",
    "dc.creator",
    "dcterms.creator",
    "author",
    "parsely-author",
    "article.author",
    "og.article.author",
    "sailthru.author",
    "byl",
];
const PUBLISHED: &[&str] = &[
    "citation_publication_date",
    "citation_date",
    "article.published_time",
    "og.published_time",
    "datepublished",
    "dc.date.issued",
    "dcterms.issued",
    "parsely-pub-date",
    "dc.date",
    "dcterms.date",
    "dcterms.created",
    "pubdate",
    "publishdate",
    "publish-date",
    "sailthru.date",
    "date",
];
const MODIFIED: &[&str] = &[
    "article.modified_time",
    "og.updated_time",
    "datemodified",
    "dcterms.modified",
    "dc.date.modified",
    "last-modified",
];
const DESCRIPTIONS: &[&str] = &["description", "og.description", "dc.description", "twitter.description"];
const SITES: &[&str] = &["og.site_name", "citation_journal_title", "application-name", "dc.publisher"];
const LANGUAGES: &[&str] = &["content-language", "citation_language", "dc.language", "og.locale"];
const TITLE_SEPARATORS: &[&str] =
    &[" | ", " - ", " – ", " — ", " · ", " • ", " :: ", " » ", " / ", "｜", "_"];
const MAX_TITLE_CHARS: usize = 300;
const MAX_DESCRIPTION_CHARS: usize = 1000;

/// What the page does not say is `None`.
#[derive(Debug, Default, Serialize)]
pub struct Metadata {
    pub title: Option<String>,
    /// Several are joined by commas, or by semicolons if a name has a comma.
    pub author: Option<String>,
    /// ISO 8601, as precise as the page is.
    pub published: Option<String>,
    pub modified: Option<String>,
    /// A BCP 47 tag.
    pub language: Option<String>,
    pub canonical: Option<String>,
    pub description: Option<String>,
    pub site: Option<String>,
}

impl Metadata {
    pub fn of(page: &Page) -> Self {
        let dom = page.dom;
        let head = Head::of(dom, page.document);
        let (linked, marked_up) = (Scripts::of(page).json_ld_values(|_| true), microdata(page));
        let (linked, marked_up) = (Items::of(&linked), Items::of(marked_up.as_slice()));
        let stated = |properties: &'static [&str], names: &'static [&str]| {
            linked
                .texts(properties)
                .chain(head.values(names).map(collapse))
                .chain(marked_up.texts(properties))
        };

        let site = head
            .values(SITES)
            .map(collapse)
            .chain(linked.site())
            .find_map(|site| filled(&site, MAX_TITLE_CHARS));
        let (heading, title) = title(page, stated(&["headline"], TITLES), site.as_deref());
        let shown = byline::Byline::of(page, heading);
        let in_head =
            AUTHORS.iter().map(|name| head.values(std::slice::from_ref(name)).map(collapse).collect());
        let authors =
            [linked.authors()].into_iter().chain(in_head).chain([marked_up.authors(), shown.authors]);
        let authors: Vec<String> = authors.filter_map(names::list).collect();
        // Many sites name themselves where the writer belongs, and the writer elsewhere.
        let is_site = |author: &str| site.as_ref().is_some_and(|site| site.eq_ignore_ascii_case(author));

        let root = dom.document_element(page.document);
        let declared =
            root.into_iter().flat_map(|root| ["lang", "xml:lang"].map(|name| filled_attr(dom, root, name)));
        let languages = declared.flatten().map(str::to_owned).chain(stated(&["inLanguage"], LANGUAGES));
        let canonical = head.canonical.into_iter().chain(head.values(&["og.url"]));
        let mut canonical = canonical.filter_map(|href| dom.resolve_url(page.document, href));
        let mut descriptions = head.values(DESCRIPTIONS).map(collapse).chain(linked.texts(&["description"]));
        Self {
            title,
            author: authors.iter().find(|author| !is_site(author)).or(authors.first()).cloned(),
            published: stated(&["datePublished", "dateCreated", "uploadDate"], PUBLISHED)
                .find_map(|date| dates::iso(&date))
                .or(shown.published),
            modified: stated(&["dateModified"], MODIFIED)
                .find_map(|date| dates::iso(&date))
                .or(shown.modified),
            language: languages.map(|tag| tag.replace('_', "-")).find(|tag| is_language_tag(tag)),
            canonical: canonical.find(|url| matches!(url.scheme(), "http" | "https")).map(String::from),
            description: descriptions.find_map(|text| filled(&text, MAX_DESCRIPTION_CHARS)),
            site,
        }
    }
}

/// The length of the article in the page's linked data, if the `shown_len` bytes that it shows are only a part.
pub(crate) fn longer_article(page: &Page, shown_len: usize) -> Option<usize> {
    /// Longer text is no teaser, and not worth the search.
    const MAX_TEASER_LEN: usize = 5000;
    let least = (shown_len < MAX_TEASER_LEN).then_some(2 * shown_len + 200)?;
    let values = Scripts::of(page).json_ld_values(|json| json.len() > least && json.contains("articleBody"));
    let body = Items::of(&values).texts(&["articleBody"]).find(|body| body.len() > least)?;
    Some(body.chars().count())
}

/// The `meta` elements and the canonical link.
struct Head<'a> {
    values: Vec<(String, &'a str)>,
    canonical: Option<&'a str>,
}

impl<'a> Head<'a> {
    fn of(dom: &'a Dom, document: NodeId) -> Self {
        let mut head = Self { values: Vec::new(), canonical: None };
        for node in dom.descendants(document) {
            match dom.tag(node) {
                "meta" if let Some(content) = filled_attr(dom, node, "content") => {
                    let names =
                        ["name", "property", "http-equiv"].into_iter().filter_map(|key| dom.attr(node, key));
                    // Outside an item, `itemprop` is one more name.
                    let in_head = dom.parent(node).is_some_and(|parent| dom.tag(parent) == "head");
                    let names = names.chain(dom.attr(node, "itemprop").filter(|_| in_head));
                    let names = names.flat_map(str::split_ascii_whitespace);
                    head.values
                        .extend(names.map(|name| (name.to_ascii_lowercase().replace(':', "."), content)));
                }
                "link" if dom.attr(node, "rel").is_some_and(|rel| rel.eq_ignore_ascii_case("canonical")) => {
                    head.canonical = head.canonical.or(filled_attr(dom, node, "href"));
                }
                _ => {}
            }
        }
        head
    }

    fn values(&self, names: &[&str]) -> impl Iterator<Item = &'a str> {
        let named = |wanted| self.values.iter().filter(move |(name, _)| name == wanted);
        names.iter().flat_map(named).map(|&(_, value)| value)
    }
}

/// The page's main heading, and its title without the name of the site.
fn title(
    page: &Page,
    stated: impl Iterator<Item = String>,
    site: Option<&str>,
) -> (Option<NodeId>, Option<String>) {
    const MAX_HEADINGS: usize = 12;
    let dom = page.dom;
    let titles: Vec<String> =
        stated.take(4).chain([dom.title(page.document)]).filter(|title| !title.is_empty()).collect();
    let is_site = |text: &str| site.is_some_and(|site| site.eq_ignore_ascii_case(text));
    let headings = dom.descendants(page.document).filter(|&node| matches!(dom.tag(node), "h1" | "h2"));
    let text = |node| page.text_up_to(node, MAX_TITLE_CHARS).trim_end_matches(['¶', '#', ' ']).to_owned();
    let headings: Vec<(NodeId, String)> = headings
        .map(|node| (node, text(node)))
        .filter(|(_, text)| !text.is_empty() && !is_site(text))
        .take(MAX_HEADINGS)
        .collect();

    let is_part_of = |text: &str, title: &str| {
        title == text
            || TITLE_SEPARATORS.iter().any(|separator| {
                let is_end = title.strip_suffix(text).is_some_and(|rest| rest.ends_with(separator));
                title.strip_prefix(text).is_some_and(|rest| rest.starts_with(separator))
                    || (is_end && 2 * text.len() > title.len())
            })
    };
    let confirmed = headings.iter().filter(|(_, text)| titles.iter().any(|title| is_part_of(text, title)));
    if let Some((node, text)) = confirmed.rev().max_by_key(|(_, text)| text.len()) {
        return (Some(*node), Some(text.clone()));
    }
    let first = headings.into_iter().find(|&(node, _)| dom.tag(node) == "h1");
    let without_site = |title: &String| {
        let cut = |separator: &&str| {
            let before = title.rsplit_once(separator).filter(|(_, last)| is_site(last)).map(|(rest, _)| rest);
            before.or(title.split_once(separator).filter(|(first, _)| is_site(first)).map(|(_, rest)| rest))
        };
        filled(TITLE_SEPARATORS.iter().find_map(cut).unwrap_or(title), MAX_TITLE_CHARS)
    };
    let (node, text) = first.unzip();
    (
        node,
        titles
            .iter()
            .find(|title| !is_site(title))
            .and_then(without_site)
            .or(text)
            .or(titles.into_iter().next()),
    )
}

fn is_language_tag(tag: &str) -> bool {
    let mut subtags = tag.split('-');
    subtags
        .next()
        .is_some_and(|first| matches!(first.len(), 2 | 3) && first.bytes().all(|b| b.is_ascii_alphabetic()))
        && subtags.all(|subtag| {
            (1..=8).contains(&subtag.len()) && subtag.bytes().all(|b| b.is_ascii_alphanumeric())
        })
}

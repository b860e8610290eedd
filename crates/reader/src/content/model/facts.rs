//! What a page declares about itself in its head and its URL.

use dom::{Dom, NodeId};
use memchr::memmem;
use url::Url;

use crate::content::token::Token;
use crate::text::words;

/// For each kind of page: its schema.org and Open Graph types, and the words of its URLs.
const KINDS: [(&[&str], &[&str]); 5] = [
    (
        &["Article", "NewsArticle", "BlogPosting", "article"],
        &["blog", "news", "article", "articles", "story"],
    ),
    (&["Product", "ProductGroup", "product"], &["product", "products", "p", "dp", "ip", "item"]),
    (
        &["CollectionPage", "ItemList", "product.group"],
        &["collection", "collections", "category", "c", "shop", "tag", "list", "search"],
    ),
    (
        &["DiscussionForumPosting", "QAPage"],
        &[
            "forum",
            "forums",
            "t",
            "thread",
            "threads",
            "topic",
            "viewtopic",
            "showthread",
            "questions",
            "comments",
            "discussion",
            "discussions",
        ],
    ),
    (
        &["TechArticle", "APIReference"],
        &["docs", "doc", "documentation", "wiki", "manual", "reference", "guide", "tutorial", "api"],
    ),
];

#[derive(Default)]
pub(super) struct Facts {
    /// The words of the title and of the description, sorted.
    pub title: Vec<Token>,
    pub description: Vec<Token>,
    pub declared_kinds: [bool; KINDS.len()],
    pub url_kinds: [bool; KINDS.len()],
    pub is_dated: bool,
    pub url_depth: u32,
    /// How many words the longest segment of the path has: an article's is its headline.
    pub slug_words: u32,
}

/// More words than this are not a title or a summary.
const MAX_WORDS: usize = 80;

impl Facts {
    pub fn of(dom: &Dom, document: NodeId) -> Self {
        let mut facts = Self { title: sorted_words(&dom.title(document)), ..Self::default() };
        facts.read_url(&dom.info(document).url);
        for node in dom.descendants(document) {
            match dom.tag(node) {
                "meta" => facts.read_meta(dom, node),
                "script" if dom.attr(node, "type") == Some("application/ld+json") => {
                    dom.children(node)
                        .filter_map(|child| dom.text(child))
                        .for_each(|json| facts.read_types(json));
                }
                _ => {}
            }
        }
        facts
    }

    pub fn is_article(&self) -> bool {
        let [article, product, collection, ..] = self.declared_kinds;
        (article || self.is_dated) && !product && !collection
    }

    fn read_url(&mut self, url: &Url) {
        for segment in url.path().split('/').filter(|segment| !segment.is_empty()) {
            self.url_depth += 1;
            self.slug_words = self.slug_words.max(words(segment).count() as u32);
            let stem = segment.split('.').next().unwrap_or_default().to_ascii_lowercase();
            for (found, (_, names)) in self.url_kinds.iter_mut().zip(KINDS) {
                *found |= names.contains(&stem.as_str());
            }
        }
    }

    fn read_meta(&mut self, dom: &Dom, meta: NodeId) {
        let content = dom.attr(meta, "content").unwrap_or_default();
        match dom.attr(meta, "property").or_else(|| dom.attr(meta, "name")) {
            Some("og:type") => self.declare(content),
            Some("article:published_time" | "date" | "pubdate") => self.is_dated = true,
            Some("description" | "og:description") if self.description.is_empty() => {
                self.description = sorted_words(content)
            }
            _ => {}
        }
    }

    /// Finds each `"@type": "Name"` without parsing, since the JSON may be large and is often broken.
    fn read_types(&mut self, json: &str) {
        const KEY: &str = "\"@type\"";
        for at in memmem::find_iter(json.as_bytes(), KEY) {
            self.declare(json[at + KEY.len()..].split('"').nth(1).unwrap_or_default());
        }
    }

    fn declare(&mut self, kind: &str) {
        for (found, (types, _)) in self.declared_kinds.iter_mut().zip(KINDS) {
            *found |= types.contains(&kind);
        }
    }
}

fn sorted_words(text: &str) -> Vec<Token> {
    let mut words: Vec<Token> = Token::words(text).take(MAX_WORDS).collect();
    words.sort_unstable();
    words.dedup();
    words
}

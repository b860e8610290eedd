//! The text and the language of a code block.

use dom::{Dom, Edge, NodeId};

use crate::Page;

/// Classes with which highlighters mark line numbers and controls inside a block.
const GUTTERS: &[&str] = &[
    "gutter",
    "hljs-ln-numbers",
    "line-number",
    "line-numbers-rows",
    "lineno",
    "linenos",
    "linenumber",
    "ln",
    "lnt",
];
/// What precedes the language in a class, as the HTML standard, GitHub, Sphinx and MediaWiki write it.
const LANGUAGE_PREFIXES: &[&str] =
    &["language-", "lang-", "highlight-source-", "mw-highlight-lang-", "highlight-"];
const NO_LANGUAGE: &[&str] = &["default", "none", "plain", "plaintext", "text"];
const MAX_LANGUAGE_LEN: usize = 20;

/// The text with its white space, and with a newline for each line that is an element.
pub(super) fn text(page: &Page, pre: NodeId) -> String {
    let dom = page.dom;
    let mut code = String::new();
    let mut line_due = false;
    let mut walk = page.walk(pre);
    while let Some(edge) = walk.next() {
        let (Edge::Open(node) | Edge::Close(node)) = edge;
        match (edge, dom.text(node)) {
            (Edge::Open(_), Some(text)) => {
                if std::mem::take(&mut line_due) && !code.ends_with('\n') && !text.starts_with('\n') {
                    code.push('\n');
                }
                code.push_str(text);
            }
            (Edge::Open(_), None) if dom.tag(node) == "br" => code.push('\n'),
            (Edge::Open(_), None) if node != pre && is_gutter(dom, node) => walk.skip_children(),
            (_, None) => line_due |= page.is_block(node) && !is_gutter(dom, node),
            (Edge::Close(_), Some(_)) => {}
        }
    }
    code.trim_end().trim_start_matches('\n').replace('\u{a0}', " ")
}

fn is_gutter(dom: &Dom, element: NodeId) -> bool {
    dom.tag(element) == "button" || GUTTERS.iter().any(|class| dom.has_class(element, class))
}

/// The language named on the block, on its `code` or on a close wrapper; else the empty string.
pub(super) fn language(dom: &Dom, pre: NodeId) -> &str {
    let inner = dom.child_elements(pre).filter(|&child| dom.tag(child) == "code").take(1);
    let mut holders = inner.chain([pre]).chain(dom.ancestors(pre).take(2));
    holders
        .find_map(|holder| named_language(dom, holder))
        .filter(|name| !NO_LANGUAGE.contains(name))
        .unwrap_or("")
}

fn named_language(dom: &Dom, element: NodeId) -> Option<&str> {
    let class = dom.attr(element, "class").unwrap_or_default();
    let prefixed = class
        .split_ascii_whitespace()
        .filter_map(|class| LANGUAGE_PREFIXES.iter().find_map(|prefix| class.strip_prefix(prefix)));
    // SyntaxHighlighter and MDN: `brush: js`.
    let brush = class.split_once("brush:").and_then(|(_, rest)| rest.trim_start().split([' ', ';']).next());
    let declared = ["data-language", "data-lang"].into_iter().filter_map(|name| dom.attr(element, name));
    declared.chain(prefixed).chain(brush).find(|name| {
        (1..=MAX_LANGUAGE_LEN).contains(&name.len())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"+#-_.".contains(&byte))
    })
}

//! Code as its author wrote it, out of whatever a highlighter made of it.

use dom::{Dom, Edge, NodeId};

use super::anchors::is_permalink;
use crate::Page;

/// Classes with which highlighters mark line numbers and controls inside a block.
const GUTTERS: &[&str] = &[
    "blob-num",
    "cm-gutters",
    "CodeMirror-gutters",
    "CodeMirror-linenumber",
    "crayon-nums",
    "gutter",
    "hljs-ln-numbers",
    "line-no",
    "line-number",
    "line-numbers-rows",
    "lineno",
    "linenos",
    "linenum",
    "linenumber",
    "lineNumber",
    "ln",
    "lnt",
    "viewcode-link",
];
/// Classes of an element that is one line.
const LINES: &[&str] = &["cm-line", "code-line", "crayon-line", "ec-line", "line", "token-line"];
/// What precedes the language in a class, as the HTML standard, GitHub, Sphinx, Org and MediaWiki write it.
const LANGUAGE_PREFIXES: &[&str] =
    &["language-", "lang-", "highlight-source-", "mw-highlight-lang-", "highlight-", "src-"];
/// Names that are taken for a language when a class is only the name.
const LANGUAGES: &str = "bash c clojure console cpp csharp css dart diff dockerfile elixir erlang go graphql \
    haskell html ini java javascript js json jsx julia kotlin latex lisp lua makefile matlab ocaml perl php \
    powershell py python r ruby rust scala scss sh shell sql swift toml ts tsx typescript xml yaml yml zig";
const NO_LANGUAGE: &[&str] = &["default", "none", "plain", "plaintext", "text"];
const MAX_LANGUAGE_LEN: usize = 20;
/// How many wrappers away a block's language may be named.
const MAX_WRAPPERS: usize = 3;

/// Whether the element is a block of code: by its tag, its style, or its column of line numbers.
pub(super) fn is_block(page: &Page, element: NodeId) -> bool {
    let dom = page.dom;
    let is_preserved = |node| page.styles.preserves_whitespace(dom, node);
    let first = || dom.child_elements(element).next();
    let has_lines = || {
        first().is_some_and(|first| is_line(dom, first) || dom.tag(first) == "div")
            || dom.descendants(element).any(|node| {
                dom.tag(node) == "br" || dom.text(node).is_some_and(|text| text.trim().contains('\n'))
            })
    };
    match dom.tag(element) {
        "pre" | "xmp" | "listing" | "plaintext" => true,
        "table" => has_number_column(page, element),
        "code" => is_preserved(element) && has_lines(),
        "div" if let Some(line) = first().filter(|&first| dom.tag(first) == "div" && is_line(dom, first)) => {
            // Doxygen's, and CodeMirror's. Verse is set in lines too.
            dom.has_class(element, "fragment") || dom.has_class(line, "cm-line") || is_monospace(page, line)
        }
        "div" => {
            is_preserved(element)
                && dom.parent(element).is_some_and(|parent| !is_preserved(parent))
                && has_lines()
                && is_monospace(page, element)
        }
        _ => false,
    }
}

/// This needs the whole cascade, so it is asked last.
fn is_monospace(page: &Page, element: NodeId) -> bool {
    let family = page.styles.computed_value(page.dom, element, "font-family").to_ascii_lowercase();
    ["mono", "courier", "consolas", "menlo"].iter().any(|name| family.contains(name))
}

fn is_line(dom: &Dom, element: NodeId) -> bool {
    dom.classes(element).any(|class| LINES.contains(&class)) || dom.has_attr(element, "data-line")
}

fn has_number_column(page: &Page, table: NodeId) -> bool {
    let dom = page.dom;
    let Some(cell) = dom.descendants(table).take(8).find(|&node| dom.tag(node) == "td") else { return false };
    let holds_pre = |cell| dom.descendants(cell).take(6).any(|node| dom.tag(node) == "pre");
    let Some(code) = dom.next_element_sibling(cell) else { return false };
    let is_numbers = || page.text_up_to(cell, 64).bytes().all(|byte| byte.is_ascii_digit() || byte == b' ');
    let is_code = || holds_pre(code) || dom.attr(code, "class").is_some_and(|class| class.contains("code"));
    dom.next_element_sibling(code).is_none()
        && (is_gutter(dom, cell) || holds_pre(cell))
        && is_code()
        && is_numbers()
}

/// The text with its white space, and with a newline for each line that is an element.
pub(super) fn text(page: &Page, block: NodeId) -> String {
    let dom = page.dom;
    let mut code = Lines::default();
    let is_numbered_table = dom.tag(block) == "table";
    let mut walk = page.walk(block);
    while let Some(edge) = walk.next() {
        match edge {
            Edge::Open(node) if let Some(text) = dom.text(node) => {
                if page.styles.preserves_whitespace(dom, node) {
                    code.push(text);
                } else if !(text.trim().is_empty() && is_between_lines(page, node)) {
                    code.push(&text.replace('\n', " "));
                }
            }
            Edge::Open(node) if dom.tag(node) == "br" => code.push("\n"),
            Edge::Open(node)
                if node != block
                    && (is_gutter(dom, node)
                        || (is_numbered_table && is_first_cell(dom, node))
                        || (code.is_at_line_start() && is_unselectable_number(page, node))) =>
            {
                walk.skip_children();
                walk.next();
            }
            Edge::Open(node) if breaks_line(page, node) => code.open_line(),
            Edge::Close(node) if breaks_line(page, node) => {
                code.close_line(is_line(dom, node) || dom.tag(node) == "tr");
            }
            _ => {}
        }
    }
    code.text.trim_end().trim_start_matches('\n').replace('\u{a0}', " ")
}

/// Joins lines that are parted by newlines, by elements, or by both.
#[derive(Default)]
struct Lines {
    text: String,
    /// A line's element has ended, and no newline has been written for it.
    newline_due: bool,
    /// Nothing has been written since the last line's element began.
    is_blank: bool,
}

impl Lines {
    fn push(&mut self, text: &str) {
        if std::mem::take(&mut self.newline_due) && !text.starts_with('\n') {
            self.text.push('\n');
        }
        self.text.push_str(text);
        self.is_blank = false;
    }

    fn is_at_line_start(&self) -> bool {
        self.newline_due || self.text.is_empty() || self.text.ends_with('\n')
    }

    fn open_line(&mut self) {
        if self.newline_due || !self.is_at_line_start() {
            self.push("\n");
        }
        self.is_blank = true;
    }

    fn close_line(&mut self, counts_if_blank: bool) {
        self.newline_due |= !self.is_at_line_start() || (self.is_blank && counts_if_blank);
        self.is_blank &= !counts_if_blank;
    }
}

fn breaks_line(page: &Page, node: NodeId) -> bool {
    let dom = page.dom;
    dom.is_element(node) && !matches!(dom.tag(node), "br" | "td") && (page.is_block(node) || is_line(dom, node))
        // A line that is a flex or grid box sets its parts side by side.
        && !dom.parent(node).is_some_and(|parent| is_line(dom, parent) && dom.tag(node) == "span")
}

fn is_between_lines(page: &Page, space: NodeId) -> bool {
    let dom = page.dom;
    dom.text(space).is_some_and(|text| text.contains('\n'))
        || [dom.previous_sibling(space), dom.next_sibling(space)]
            .into_iter()
            .flatten()
            .any(|node| page.is_block(node))
}

fn is_first_cell(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "td" && dom.previous_element_sibling(node).is_none()
}

fn is_gutter(dom: &Dom, element: NodeId) -> bool {
    dom.tag(element) == "button"
        || dom.classes(element).any(|class| GUTTERS.contains(&class))
        || is_permalink(dom, element)
}

/// A number that the page keeps out of what is copied, as it would not one that the code starts with.
fn is_unselectable_number(page: &Page, element: NodeId) -> bool {
    let dom = page.dom;
    let only_child =
        |&node: &NodeId| dom.first_child(node).filter(|&first| dom.next_sibling(first).is_none());
    let text = std::iter::successors(Some(element), only_child).take(3).find_map(|node| dom.text(node));
    text.is_some_and(|text| text.trim().trim_end_matches([':', '.']).parse::<u32>().is_ok())
        && (dom.attr(element, "aria-hidden") == Some("true")
            || dom.has_class(element, "select-none")
            || ["user-select", "-webkit-user-select"]
                .iter()
                .any(|name| page.styles.computed_value(dom, element, name) == "none"))
}

/// The language named on the block, on its `code` or on a close wrapper; else the empty string.
pub(super) fn language(dom: &Dom, block: NodeId) -> &str {
    let last_cell = dom.descendants(block).take(8).find(|&node| dom.tag(node) == "td");
    let inside = last_cell.and_then(|cell| dom.next_element_sibling(cell)).unwrap_or(block);
    let inner = dom.descendants(inside).take(6).filter(|&node| matches!(dom.tag(node), "code" | "pre"));
    let holders = inner.chain([block]).chain(dom.ancestors(block).take(MAX_WRAPPERS));
    let is_known =
        |name: &&str| LANGUAGES.split_ascii_whitespace().any(|known| known.eq_ignore_ascii_case(name));
    let bare = |holder| dom.classes(holder).chain(dom.attr(holder, "lang")).find(is_known);
    let is_own = |&holder: &NodeId| {
        dom.contains(block, holder)
            || dom.attr(holder, "class").is_some_and(|class| class.contains("highlight"))
    };
    let name = holders.clone().find_map(|holder| named_language(dom, holder));
    name.or_else(|| holders.filter(is_own).find_map(bare))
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

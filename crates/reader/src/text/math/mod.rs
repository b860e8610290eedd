//! Formulas as TeX. Their drawn form is a heap of positioned glyphs, in which ½ reads as `21`.

mod katex;
mod mathml;
mod raw;

use std::fmt;

use dom::{Dom, NodeId};

pub(crate) use self::raw::split_at_formula;
use crate::shared::element::filled_attr;

/// Classes of an image, or of its wrapper, that say that its description is TeX.
const IMAGE_CLASSES: &[&str] = &[
    "equation",
    "formulaDsp",
    "formulaInl",
    "latex",
    "math",
    "mwe-math-fallback-image-display",
    "mwe-math-fallback-image-inline",
    "ql-img-displayed-equation",
    "ql-img-inline-formula",
    "tex",
];
const SOURCE_ATTRIBUTES: [&str; 3] = ["data-tex", "data-latex", "data-math"];

#[derive(Debug, Default, PartialEq, Eq)]
pub(crate) struct Formula {
    /// Empty for a second rendering of a formula whose source stands beside it.
    tex: String,
    /// Set on a line of its own.
    pub is_display: bool,
}

impl Formula {
    /// Whether the element may be a formula. It is asked of every element, so it only looks at names.
    pub fn is_likely(dom: &Dom, element: NodeId) -> bool {
        match dom.local_name(element) {
            "math" | "mjx-container" => true,
            "script" => is_tex_script(dom, element),
            "img" => is_tex_image(dom, element),
            "span" | "div" => dom.attrs(element).iter().any(|attribute| match &*attribute.name.local {
                "class" => is_formula_class(&attribute.value),
                name => SOURCE_ATTRIBUTES.contains(&name),
            }),
            _ => false,
        }
    }

    /// The formula that a likely element stands for, if its source can be had.
    pub fn of(dom: &Dom, element: NodeId) -> Option<Self> {
        let is_display = dom.inclusive_descendants(element).take(4).any(|node| is_displayed(dom, node));
        // MathJax 2 puts a preview and a rendering before the script that holds the source.
        let mut following = dom.following_siblings(element).take(2);
        if dom.classes(element).any(|class| class.starts_with("MathJax"))
            && following.any(|next| is_tex_script(dom, next))
        {
            return Some(Self::default());
        }
        let tex = match dom.tag(element) {
            "script" => dom.child_text(element),
            "img" => filled_attr(dom, element, "alt")?.to_owned(),
            _ => source_within(dom, element)?,
        };
        let is_display = is_display || tex.trim_start().starts_with("\\[") || tex.starts_with("$$");
        Some(Self::new(raw::without_delimiters(&tex), is_display)).filter(|formula| !formula.is_empty())
    }

    /// Puts the TeX on one line, and parts what would end its dollars or be markup. Spaces mean nothing to TeX.
    fn new(source: &str, is_display: bool) -> Self {
        let source = source.trim();
        let styled = ["{\\displaystyle", "{\\textstyle"].iter().find_map(|style| source.strip_prefix(style));
        let source = styled.and_then(|rest| rest.strip_suffix('}')).unwrap_or(source);
        let mut tex = String::with_capacity(source.len());
        for word in source.lines().flat_map(|line| without_comment(line).split_whitespace()) {
            if !tex.is_empty() {
                tex.push(' ');
            }
            for c in word.chars().filter(|c| !c.is_control()) {
                match c {
                    '$' | '`' if !ends_in_escape(&tex) => tex.push('\\'),
                    '(' | ':' if tex.ends_with(']') => tex.push(' '),
                    '/' | '!' | '?' | 'a'..='z' | 'A'..='Z' if tex.ends_with('<') => tex.push(' '),
                    _ => {}
                }
                tex.push(c);
            }
        }
        if ends_in_escape(&tex) {
            tex.pop();
        }
        Self { tex, is_display }
    }

    pub fn is_empty(&self) -> bool {
        self.tex.is_empty()
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let dollars = if self.is_display { "$$" } else { "$" };
        if self.is_empty() { Ok(()) } else { write!(out, "{dollars}{}{dollars}", self.tex) }
    }
}

fn ends_in_escape(tex: &str) -> bool {
    tex.bytes().rev().take_while(|&byte| byte == b'\\').count() % 2 == 1
}

/// On one line, a comment would swallow the lines after it. A `%` after a number is meant as a sign.
fn without_comment(line: &str) -> &str {
    let is_comment = |&(at, _): &(usize, &str)| {
        !ends_in_escape(&line[..at]) && !line[..at].trim_end().ends_with(|c: char| c.is_ascii_digit())
    };
    line.match_indices('%').find(is_comment).map_or(line, |(at, _)| &line[..at])
}

fn is_formula_class(classes: &str) -> bool {
    matches!(classes, "math inline" | "math display" | "math math-inline" | "math math-display")
        || ["katex", "MathJax", "mjx-chtml", "mwe-math-element"].iter().any(|name| classes.starts_with(name))
}

fn is_tex_script(dom: &Dom, node: NodeId) -> bool {
    dom.tag(node) == "script" && dom.attr(node, "type").is_some_and(|kind| kind.starts_with("math/tex"))
}

fn is_tex_image(dom: &Dom, image: NodeId) -> bool {
    let Some(alt) = dom.attr(image, "alt") else { return false };
    let is_marked = |node| dom.classes(node).any(|class| IMAGE_CLASSES.contains(&class));
    let has_command = || alt.split('\\').skip(1).any(|rest| rest.starts_with(char::is_alphabetic));
    (alt.contains('{') && has_command())
        || is_marked(image)
        || (alt.contains(['\\', '^', '_', '=']) && dom.ancestors(image).take(2).any(is_marked))
}

fn is_displayed(dom: &Dom, node: NodeId) -> bool {
    matches!(dom.attr(node, "display"), Some("block" | "true"))
        || dom.attr(node, "type").is_some_and(|kind| kind.contains("mode=display"))
        || dom.classes(node).any(|class| {
            matches!(class, "display" | "formulaDsp" | "MathJax_Display") || class.ends_with("-display")
        })
}

/// What the author wrote where that was kept, else the nearest thing to it.
fn source_within(dom: &Dom, wrapper: NodeId) -> Option<String> {
    let stated = |node| SOURCE_ATTRIBUTES.into_iter().find_map(|name| filled_attr(dom, node, name));
    let find = |test: &dyn Fn(NodeId) -> bool| dom.inclusive_descendants(wrapper).find(|&node| test(node));
    if let Some(tex) = dom.inclusive_descendants(wrapper).take(2).find_map(stated) {
        return Some(tex.to_owned());
    }
    let mathml = find(&|node| dom.local_name(node) == "math")
        .or_else(|| find(&|node| dom.attr(node, "data-mml-node") == Some("math")));
    if let Some(math) = mathml {
        return Some(mathml::tex(dom, math));
    }
    if let Some(drawn) = find(&|node| dom.has_class(node, "katex-html")) {
        return Some(katex::tex(dom, drawn));
    }
    if let Some(image) = find(&|node| dom.tag(node) == "img") {
        return filled_attr(dom, image, "alt").map(str::to_owned);
    }
    dom.child_elements(wrapper).next().is_none().then(|| dom.child_text(wrapper))
}

/// Appends TeX so that a letter does not run into the command before it.
fn append(tex: &mut String, next: &str) {
    let stem = tex.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    if stem.len() < tex.len() && stem.ends_with('\\') && next.starts_with(char::is_alphabetic) {
        tex.push(' ');
    }
    tex.push_str(next);
}

/// Characters as TeX.
fn literal(text: &str) -> String {
    let mut tex = String::new();
    for c in text.trim().chars() {
        match c {
            '{' | '}' | '%' | '#' | '&' | '_' => tex.extend(['\\', c]),
            '\\' => tex.push_str("\\backslash "),
            '−' => tex.push('-'),
            '\u{2061}' => tex.push(' '),
            '\u{200b}' | '\u{2062}'..='\u{2064}' => {}
            _ => tex.push(c),
        }
    }
    tex
}

/// As the argument of `^` or `_`.
fn group(tex: &str) -> String {
    if tex.chars().count() == 1 { tex.to_owned() } else { format!("{{{tex}}}") }
}

/// Formulas nest no deeper than this, which bounds the recursion.
const MAX_DEPTH: usize = 48;

//! Presentation MathML as TeX. <https://www.w3.org/TR/mathml-core/#presentation-markup>

use dom::{Dom, NodeId};

use super::{MAX_DEPTH, append, group, literal};
use crate::shared::element::filled_attr;

const FUNCTIONS: &[&str] = &[
    "arccos", "arcsin", "arctan", "cos", "cosh", "cot", "det", "exp", "gcd", "inf", "lim", "ln", "log",
    "max", "min", "sin", "sinh", "sup", "tan", "tanh",
];

/// The TeX that the formula came from, or else a translation.
pub(super) fn tex(dom: &Dom, math: NodeId) -> String {
    let is_source = |&node: &NodeId| {
        dom.local_name(node) == "annotation"
            && dom.attr(node, "encoding").is_some_and(|kind| kind.to_ascii_lowercase().ends_with("tex"))
    };
    // An annotation further down is of one part only.
    let whole = dom.child_elements(math).next().filter(|&first| dom.next_element_sibling(first).is_none());
    let annotation = whole.and_then(|semantics| dom.child_elements(semantics).find(is_source));
    let annotated = annotation.map(|source| dom.text_content(source)).filter(|tex| !tex.trim().is_empty());
    // `alttext` may also be words for a screen reader.
    let alternative = filled_attr(dom, math, "alttext").filter(|text| text.contains(['\\', '^', '_', '{']));
    annotated.or(alternative.map(str::to_owned)).unwrap_or_else(|| translate(dom, math, 0))
}

/// MathJax's SVG keeps the names of the elements that it draws.
fn name(dom: &Dom, node: NodeId) -> &str {
    let name = dom.attr(node, "data-mml-node").unwrap_or(dom.local_name(node));
    name.rsplit(':').next().unwrap_or(name)
}

fn token(dom: &Dom, node: NodeId) -> String {
    let drawn = dom.descendants(node).filter_map(|glyph| dom.attr(glyph, "data-c"));
    let glyphs = drawn.filter_map(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?));
    glyphs.chain(dom.text_content(node).chars()).collect()
}

fn translate(dom: &Dom, node: NodeId, depth: usize) -> String {
    let kind = name(dom, node);
    match kind {
        "mi" | "mo" => return operator(token(dom, node).trim()),
        "mn" => return literal(&token(dom, node)),
        "mtext" | "ms" => return words(&token(dom, node)),
        "mspace" => return " ".into(),
        "annotation" | "annotation-xml" | "mphantom" | "none" | "rect" => return String::new(),
        _ if depth > MAX_DEPTH || dom.child_elements(node).next().is_none() => {
            return literal(&token(dom, node));
        }
        _ => {}
    }
    let children = || dom.child_elements(node).filter(|&child| name(dom, child) != "rect");
    let parts: Vec<String> = children().map(|child| translate(dom, child, depth + 1)).collect();
    let base = |tex: &str| match children().next().map(|first| name(dom, first)) {
        Some("mi" | "mn" | "mo") => tex.to_owned(),
        _ => group(tex),
    };
    match (kind, &parts[..]) {
        ("mfrac", [above, below]) => match dom.attr(node, "linethickness") {
            Some("0" | "0px" | "0pt" | "0em") => format!("{{{above} \\atop {below}}}"),
            _ => format!("\\frac{{{above}}}{{{below}}}"),
        },
        ("msqrt", _) => format!("\\sqrt{{{}}}", row(parts.iter().filter(|part| *part != "√"))),
        ("mroot", [radicand, index, ..]) => format!("\\sqrt[{index}]{{{radicand}}}"),
        ("mover", [under, mark]) if let Some(accent) = accent(mark) => format!("\\{accent}{{{under}}}"),
        ("msup" | "mover", [of, above]) => format!("{}^{}", base(of), group(above)),
        ("msub" | "munder", [of, below]) => format!("{}_{}", base(of), group(below)),
        ("msubsup" | "munderover", [of, below, above]) => {
            format!("{}_{}^{}", base(of), group(below), group(above))
        }
        ("mmultiscripts", [of, scripts @ ..]) => {
            let split = children().skip(1).position(|child| name(dom, child) == "mprescripts");
            let (after, before) = scripts.split_at(split.unwrap_or(scripts.len()));
            format!("{}{{{of}}}{}", script_pairs(before.get(1..).unwrap_or_default()), script_pairs(after))
        }
        ("mfenced", _) => {
            let [open, between, close] = [("open", "("), ("separators", ","), ("close", ")")]
                .map(|(name, default)| literal(dom.attr(node, name).unwrap_or(default)));
            format!("{open}{}{close}", parts.join(&between))
        }
        ("mtable", rows) => format!("\\begin{{matrix}}{}\\end{{matrix}}", rows.join(" \\\\ ")),
        ("mtr" | "mlabeledtr", cells) => cells.join(" & "),
        ("semantics" | "maction", [shown, ..]) => shown.clone(),
        _ => row(parts.iter()),
    }
}

fn row<'a>(parts: impl Iterator<Item = &'a String>) -> String {
    let mut tex = String::new();
    for part in parts {
        // `x^2` and `3` are not `x^23`.
        if tex.ends_with(|c: char| c.is_ascii_digit()) && part.starts_with(|c: char| c.is_ascii_digit()) {
            tex.push(' ');
        }
        append(&mut tex, part);
    }
    tex
}

fn script_pairs(scripts: &[String]) -> String {
    let script = |sign, tex: &String| if tex.is_empty() { String::new() } else { format!("{sign}{{{tex}}}") };
    let pairs = scripts.as_chunks().0.iter();
    pairs.map(|[below, above]| format!("{{}}{}{}", script('_', below), script('^', above))).collect()
}

fn words(text: &str) -> String {
    if text.trim().is_empty() { " ".into() } else { format!("\\text{{ {} }}", literal(text)) }
}

/// Other symbols stay as they are, which is shorter than their commands and as clear.
fn operator(text: &str) -> String {
    match text {
        "∑" => "\\sum".into(),
        "∏" => "\\prod".into(),
        "∫" => "\\int".into(),
        _ if FUNCTIONS.contains(&text) => format!("\\{text}"),
        _ if text.len() > 1 && text.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
            format!("\\mathrm{{{text}}}")
        }
        _ => literal(text),
    }
}

fn accent(mark: &str) -> Option<&'static str> {
    Some(match mark {
        "^" | "ˆ" | "\u{302}" => "hat",
        "¯" | "‾" | "―" | "ˉ" | "\u{304}" | "\u{305}" => "overline",
        "~" | "˜" | "\u{303}" => "tilde",
        "→" | "\u{20d7}" => "vec",
        "." | "˙" | "\u{307}" => "dot",
        "¨" | "\u{308}" => "ddot",
        _ => return None,
    })
}

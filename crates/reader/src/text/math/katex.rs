//! TeX from KaTeX's drawing, for pages that leave out its MathML.

use dom::{Dom, NodeId};

use super::{MAX_DEPTH, append, group, literal};

pub(super) fn tex(dom: &Dom, drawn: NodeId) -> String {
    translate(dom, drawn, 0)
}

fn translate(dom: &Dom, node: NodeId, depth: usize) -> String {
    if dom.text(node).is_some() || depth > MAX_DEPTH {
        return literal(&dom.text_content(node));
    }
    let is = |class| dom.has_class(node, class);
    let stack =
        ["mfrac", "msupsub", "op-limits", "sqrt"].into_iter().any(is).then(|| stack(dom, node, depth));
    // A stack that reaches below the baseline has a second row.
    let hangs = dom.first_child(node).is_some_and(|table| dom.has_class(table, "vlist-t2"));
    match stack.as_deref() {
        Some([below, above]) if is("mfrac") => format!("\\frac{{{above}}}{{{below}}}"),
        Some([below, above]) if is("msupsub") => format!("_{}^{}", group(below), group(above)),
        Some([only]) if is("msupsub") => format!("{}{}", if hangs { '_' } else { '^' }, group(only)),
        Some([radicand]) if is("sqrt") => format!("\\sqrt{{{radicand}}}"),
        Some([below, sign, above]) => format!("{sign}_{}^{}", group(below), group(above)),
        Some([below, sign]) if is("op-limits") => format!("{sign}_{}", group(below)),
        Some(parts) => parts.join(" "),
        None => dom.children(node).fold(String::new(), |mut tex, child| {
            append(&mut tex, &translate(dom, child, depth + 1));
            tex
        }),
    }
}

/// The parts of the element's own vertical list, from the lowest up.
fn stack(dom: &Dom, node: NodeId, depth: usize) -> Vec<String> {
    let table = dom.child_elements(node).find(|&child| dom.has_class(child, "vlist-t")).unwrap_or(node);
    let list = dom.descendants(table).find(|&inner| dom.has_class(inner, "vlist")).unwrap_or(node);
    let parts = dom.children(list).map(|part| translate(dom, part, depth + 1));
    parts.filter(|part| !part.is_empty()).collect()
}

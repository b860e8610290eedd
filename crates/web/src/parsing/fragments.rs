//! Reading and replacing parts of a document as markup.

use std::cell::Cell;

use ::dom::{FragmentOptions, Range, ShadowRoots};

use super::ensure_whole;
use crate::bindings::*;
use crate::dom::{SHADOW_ROOT, adjacent_place};

/// For elements and shadow roots.
pub const CONTENT: &[Member] = &[
    attribute("innerHTML", |c| markup(c, false), |c| set_content(c, &c.text_or_empty(0)?, options(c))),
    method("setHTMLUnsafe", 1, |c| {
        set_content(
            c,
            &c.text(0)?,
            FragmentOptions { declarative_shadow_roots: true, force_html: true, ..options(c) },
        )
    }),
    method("getHTML", 0, get_html),
];

pub const ELEMENT: &[Member] = &[
    attribute("outerHTML", |c| markup(c, true), set_outer),
    method("insertAdjacentHTML", 2, insert_adjacent),
];

pub const RANGE: &[Member] = &[method("createContextualFragment", 1, contextual_fragment)];

fn options(cx: &Realm) -> FragmentOptions {
    FragmentOptions { limits: cx.parse_limits(), ..FragmentOptions::default() }
}

fn markup(c: &Call, with_node: bool) -> Result {
    let (dom, node) = (c.dom(), c.node());
    match (dom.info(node).is_html, with_node) {
        (true, true) => c.ret(dom.outer_html(node)),
        (true, false) => c.ret(dom.inner_html(node)),
        (false, _) => c.ret(dom.well_formed_xml(node, with_node).or_throw()?),
    }
}

fn get_html(c: &Call) -> Result {
    let options = c.dictionary(0)?;
    let serializable = options.flag("serializableShadowRoots")?;
    let listed: Vec<Value> = options.get("shadowRoots")?.unwrap_or_default();
    let listed = listed
        .iter()
        .map(|root| root.node().filter(|_| root.implements(&SHADOW_ROOT)))
        .collect::<Option<_>>();
    let listed = listed.ok_or_else(|| type_error("'shadowRoots' must hold only shadow roots."))?;
    c.ret(c.dom().html_with_shadow_roots(c.node(), &ShadowRoots { serializable, listed }))
}

fn parse(
    cx: &Realm,
    context: NodeId,
    target: NodeId,
    source: &str,
    options: FragmentOptions,
) -> Result<NodeId> {
    let (fragment, cut_short) =
        cx.grow(|dom| dom.parse_fragment(context, target, source, options))?.or_throw()?;
    ensure_whole(cx, cut_short).map(|()| fragment)
}

fn set_content(c: &Call, source: &str, options: FragmentOptions) -> Result {
    let context = c.dom().host(c.node()).unwrap_or(c.node());
    let target = c.dom().template_content(c.node()).unwrap_or(c.node());
    // An `html` element gets a head and a body even from no markup.
    let is_empty = source.is_empty() && c.dom().tag(context) != "html";
    let fragment = if is_empty { None } else { Some(parse(c, context, target, source, options)?) };
    c.ret(c.mutate(|dom| dom.replace_children(target, fragment)))
}

/// Parses markup that is to go in `parent`, as if in a `body` unless `parent` suits as the context.
fn parse_for(
    cx: &Realm,
    parent: NodeId,
    suits: bool,
    source: &str,
    options: FragmentOptions,
) -> Result<NodeId> {
    let context =
        if suits { parent } else { cx.grow(|dom| dom.create_html_element(dom.owner(parent), "body"))? };
    parse(cx, context, parent, source, options)
}

fn is_inner_element(dom: &Dom, node: NodeId) -> bool {
    dom.is_element(node) && !(dom.tag(node) == "html" && dom.info(node).is_html)
}

fn no_parent() -> Error {
    dom_error("NoModificationAllowedError", "The element has no parent that can take the markup.")
}

fn set_outer(c: &Call) -> Result {
    let source = c.text_or_empty(0)?;
    let Some(parent) = c.dom().parent(c.node()) else { return c.ret(()) };
    if c.dom().is_document(parent) {
        return Err(no_parent());
    }
    let suits = c.dom().is_element(parent);
    let fragment = parse_for(c, parent, suits, &source, options(c))?;
    c.ret(c.mutate(|dom| dom.replace(c.node(), fragment)))
}

fn insert_adjacent(c: &Call) -> Result {
    let (side, source) = (c.text(0)?, c.text(1)?);
    let place = adjacent_place(&c.dom(), c.node(), &side)?;
    let (parent, next) = place.filter(|&(parent, _)| !c.dom().is_document(parent)).ok_or_else(no_parent)?;
    let suits = is_inner_element(&c.dom(), parent);
    let fragment = parse_for(c, parent, suits, &source, options(c))?;
    c.ret(c.mutate(|dom| dom.insert_before(parent, fragment, next)))
}

fn contextual_fragment(c: &Call) -> Result {
    let (source, start) = (c.text(0)?, c.this::<Cell<Range>>()?.get().start.node);
    let parent = c.dom().character_data(start).and(c.dom().parent(start)).unwrap_or(start);
    let suits = is_inner_element(&c.dom(), parent);
    c.ret(parse_for(c, parent, suits, &source, FragmentOptions { runnable_scripts: true, ..options(c) })?)
}

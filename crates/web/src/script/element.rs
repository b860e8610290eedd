//! The `script` element. <https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element>

use std::cell::RefCell;
use std::rc::Rc;

use browsing::Happening;
use browsing::sheets::CrossOrigin;
use dom::{Effect, Flags as NodeFlags, ns};
use url::Url;

use super::loading::{self, LoadDelay, Loading};
use super::sources::{self, Kind};
use super::{import_map, modules};
use crate::bindings::*;
use crate::events::Event;

/// A slot on the wrapper: the page has set `async`, so the script is no longer async by default.
const ASYNC_WAS_SET: &str = "asyncWasSet";

pub static MEMBERS: &[Member] = &[
    attribute("async", |c| c.ret(is_async(&c.dom(), c.node(), &c.this)), set_async),
    method("supports", 1, |c| c.ret(matches!(&*c.text(0)?, "classic" | "module" | "importmap")))
        .on_interface(),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Type {
    Classic,
    Module,
    ImportMap,
}

enum Body {
    Classic(Rc<str>, Url),
    /// From another origin, which has not agreed to be read.
    Opaque(Rc<str>, Url),
    Module(Url),
    Failed,
}

/// A script between being prepared and being run.
pub struct Script {
    /// The wrapper, which keeps the element alive.
    element: Value,
    external: bool,
    body: RefCell<Option<Body>>,
}

/// When a script runs.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Timing {
    Now,
    BlockingParser,
    AfterParsing,
    InOrder,
    WhenReady,
}

pub fn classify(type_attr: Option<&str>, language: Option<&str>) -> Option<Type> {
    let written = match (type_attr, language) {
        (Some(""), _) | (None, None | Some("")) => return Some(Type::Classic),
        (Some(written), _) => written.trim_ascii().to_ascii_lowercase(),
        (None, Some(language)) => format!("text/{}", language.to_ascii_lowercase()),
    };
    match written.as_str() {
        "module" => Some(Type::Module),
        "importmap" => Some(Type::ImportMap),
        mime => sources::is_javascript(mime).then_some(Type::Classic),
    }
}

fn is_async(dom: &Dom, node: NodeId, wrapper: &Value) -> bool {
    dom.has_attr(node, "async")
        || !(dom.has_flag(node, NodeFlags::PARSER_INSERTED) || wrapper.slot(ASYNC_WAS_SET).is_some())
}

fn set_async(c: &Call) -> Result {
    c.this.set_slot(ASYNC_WAS_SET, true.into());
    if c.flag(0) {
        c.dom_mut().set_attr(c.node(), "async", "")
    } else {
        c.dom_mut().remove_attr(c.node(), "async")
    };
    c.ret(())
}

fn is_script(dom: &Dom, node: NodeId) -> bool {
    dom.element(node).is_some_and(|element| {
        &*element.name.local == "script" && (element.is_html() || element.name.ns == ns!(svg))
    })
}

/// Prepares the scripts that other scripts have inserted or filled.
pub fn follow(cx: &Realm, effects: &[Effect]) {
    for effect in effects {
        let node = match effect {
            Effect::Connected(element) | Effect::ChildrenChanged { element, inserted: true } => *element,
            Effect::AttributeChanged { element, name, old: None } if &**name == "src" => *element,
            _ => continue,
        };
        if is_script(&cx.dom(), node) && !cx.dom().has_flag(node, NodeFlags::PARSER_INSERTED) {
            prepare(cx, node).unwrap_or_else(|error| cx.report_exception(error));
        }
    }
}

/// Marks the script as started, and says what it is, if it is to run at all.
fn start(dom: &mut Dom, node: NodeId) -> Option<(Type, Option<String>)> {
    if !is_script(dom, node) || dom.has_flag(node, NodeFlags::ALREADY_STARTED) {
        return None;
    }
    let is_html = dom.tag(node) == "script";
    let src = if is_html {
        dom.attr(node, "src")
    } else {
        dom.attrs(node).iter().find(|attr| &*attr.name.local == "href").map(|attr| &*attr.value)
    };
    let has_text = dom.children(node).any(|child| dom.text(child).is_some_and(|text| !text.is_empty()));
    let kind = classify(dom.attr(node, "type"), dom.attr(node, "language"));
    let Some(kind) = kind.filter(|_| (src.is_some() || has_text) && dom.is_connected(node)) else {
        dom.set_flag(node, NodeFlags::PARSER_INSERTED, false);
        return None;
    };
    let src = src.map(String::from);
    dom.set_flag(node, NodeFlags::ALREADY_STARTED, true);
    (dom.info(node).scripting && !(kind == Type::Classic && dom.has_attr(node, "nomodule")))
        .then_some((kind, src))
}

pub fn prepare(cx: &Realm, node: NodeId) -> Result<()> {
    let Some((kind, src)) = start(&mut cx.dom_mut(), node) else { return Ok(()) };
    let Some(cx) = &cx.page.realm_of(node).filter(|window| window.is_active()) else { return Ok(()) };
    let text = cx.dom().child_text(node);
    if kind == Type::ImportMap {
        return import_map::register(cx, &text);
    }
    let script =
        Rc::new(Script { element: cx.wrap(node)?, external: src.is_some(), body: RefCell::new(None) });
    let url = src.map(|src| cx.parse_url(&src).filter(|_| !src.is_empty()));
    if url == Some(None) {
        cx.queue_task(move |cx| Event::new("error").fire(cx, &script.element).map(drop));
        return Ok(());
    }
    let (loading, timing) = (cx.state::<Loading>(), script.timing(cx, node, kind));
    cx.emit(Happening::ScriptFound { external: script.external, is_async: timing == Timing::WhenReady });
    match timing {
        Timing::BlockingParser => drop(loading.blocking.replace(Some(script.clone()))),
        Timing::AfterParsing => loading.deferred.borrow_mut().push_back(script.clone()),
        Timing::InOrder => loading.in_order.borrow_mut().push_back(script.clone()),
        Timing::Now | Timing::WhenReady => {}
    }
    let integrity =
        cx.dom().attr(node, "integrity").filter(|_| script.external).unwrap_or_default().to_owned();
    match (kind, url.flatten()) {
        (Type::Classic, None) => {
            script.body.replace(Some(Body::Classic(text.into(), cx.url())));
            if timing == Timing::Now {
                script.run(cx);
            }
        }
        (Type::Classic, Some(url)) => {
            let (delay, cors) = (LoadDelay::new(cx), CrossOrigin::parse(cx.dom().attr(node, "crossorigin")));
            sources::fetch(cx, &url, Kind::Classic(cors), move |cx, source| {
                let body = source.filter(|source| source.has_integrity(cx, &integrity)).map_or(
                    Body::Failed,
                    |source| {
                        let is_opaque = source.response.tainting == net::Tainting::Opaque;
                        (if is_opaque { Body::Opaque } else { Body::Classic })(
                            source.text.clone(),
                            source.response.url.clone(),
                        )
                    },
                );
                script.arrive(cx, timing, body);
                drop(delay);
            });
        }
        (_, url) => {
            let (url, delay) =
                (url.unwrap_or_else(|| sources::add_inline_module(cx, &text)), LoadDelay::new(cx));
            modules::fetch_graph(cx, url.clone(), move |cx| {
                let fits =
                    sources::module(cx, &url).flatten().is_none_or(|root| root.has_integrity(cx, &integrity));
                script.arrive(cx, timing, if fits { Body::Module(url) } else { Body::Failed });
                drop(delay);
            });
        }
    }
    Ok(())
}

impl Script {
    fn timing(&self, cx: &Realm, node: NodeId, kind: Type) -> Timing {
        let dom = cx.dom();
        let from_parser = dom.has_flag(node, NodeFlags::PARSER_INSERTED);
        match kind {
            Type::Classic
                if !self.external && from_parser && cx.state::<Loading>().must_wait_for_sheets() =>
            {
                Timing::BlockingParser
            }
            Type::Classic if !self.external => Timing::Now,
            _ if is_async(&dom, node, &self.element) => Timing::WhenReady,
            _ if !from_parser => Timing::InOrder,
            Type::Classic if !dom.has_attr(node, "defer") => Timing::BlockingParser,
            _ => Timing::AfterParsing,
        }
    }

    pub fn is_ready(&self) -> bool {
        self.body.borrow().is_some()
    }

    fn arrive(&self, cx: &Realm, timing: Timing, body: Body) {
        self.body.replace(Some(body));
        let loading = cx.state::<Loading>();
        match timing {
            Timing::Now | Timing::WhenReady => self.run(cx),
            Timing::InOrder => {
                while let Some(script) = loading::pop_ready(&loading.in_order) {
                    script.run(cx);
                }
            }
            Timing::BlockingParser | Timing::AfterParsing => loading::advance(cx),
        }
    }

    /// <https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element>
    pub fn run(&self, cx: &Realm) {
        let (loading, node) = (cx.state::<Loading>(), self.element.node());
        let Some(body) =
            self.body.take().filter(|_| node.is_some_and(|node| cx.dom().owner(node) == cx.document))
        else {
            return;
        };
        let is_visible = matches!(body, Body::Classic(..) | Body::Opaque(..))
            && node.is_some_and(|node| cx.dom().containing_shadow_root(node).is_none());
        let outer = loading.current_script.replace(is_visible.then(|| self.element.clone()));
        let was_ignoring = loading
            .ignores_writes
            .replace(loading.ignores_writes.get() || self.external || matches!(body, Body::Module(_)));
        let ran = match body {
            Body::Classic(text, url) => {
                cx.run_script(&text, &url);
                true
            }
            Body::Opaque(text, url) => {
                cx.run_muted(&url, &|| cx.evaluate_script(&text, &url));
                true
            }
            Body::Module(url) => modules::run(cx, &url),
            Body::Failed => false,
        };
        loading.ignores_writes.set(was_ignoring);
        loading.current_script.replace(outer);
        if ran {
            cx.emit(Happening::ScriptRan);
        }
        if self.external || !ran {
            Event::new(if ran { "load" } else { "error" }).fire(cx, &self.element).ok();
        }
    }
}

//! What `link` and `style` elements load. Pages wait for their `load` events, and measure what they style.

use std::cell::Cell;
use std::rc::Rc;

use browsing::sheets;
use dom::Effect;
use url::Url;

use super::loading::{self, LoadDelay, Loading};
use super::modules;
use super::sources::{self, Kind};
use crate::bindings::*;
use crate::events::Event;

pub fn follow(cx: &Realm, effects: &[Effect]) {
    for effect in effects {
        let dom = cx.dom();
        let imports = |style| {
            dom.last_child(style)
                .and_then(|child| dom.text(child))
                .is_some_and(|text| text.contains("@import"))
        };
        let node = match *effect {
            Effect::Connected(element) => element,
            Effect::ChildrenChanged { element, .. } if imports(element) => element,
            Effect::AttributeChanged { element, ref name, ref old }
                if matches!(&**name, "href" | "rel" | "disabled")
                    && dom.attr(element, name) != old.as_deref() =>
            {
                element
            }
            _ => continue,
        };
        let wanted = match dom.tag(node) {
            "link" if dom.has_relation(node, "stylesheet") => Wanted::Sheets,
            "link" if dom.has_relation(node, "modulepreload") => Wanted::Module,
            "link" if dom.has_relation(node, "preload") => Wanted::Nothing,
            "style" if imports(node) => Wanted::Sheets,
            "style" => Wanted::Nothing,
            _ => continue,
        };
        let can_load = dom.is_connected(node) && (dom.tag(node) == "style" || href(&dom, node).is_some());
        drop(dom);
        if let Some(window) = cx.page.realm_of(node).filter(|window| can_load && window.is_active())
            && let Ok(element) = window.wrap(node)
        {
            start(&window, node, element, wanted);
        }
    }
}

enum Wanted {
    Sheets,
    Module,
    /// Only the `load` event, on which pages turn a preloaded sheet into a real one.
    Nothing,
}

fn href(dom: &Dom, link: NodeId) -> Option<Url> {
    dom.resolve_url(link, dom.attr(link, "href").filter(|href| !href.is_empty())?)
}

fn start(cx: &Realm, node: NodeId, element: Value, wanted: Wanted) {
    let url = href(&cx.dom(), node);
    match (wanted, url.clone()) {
        (Wanted::Sheets, _) if cx.page.host.stylesheets => {
            let loading = cx.state::<Loading>();
            let blocks = loading.is_parsing() && loading.current_script.borrow().is_none();
            loading.blocking_sheets.update(|count| count + usize::from(blocks));
            fetch_missing(
                cx,
                Rc::new(Fetching {
                    node,
                    url,
                    element,
                    blocks,
                    pending: Cell::new(0),
                    failed: Cell::new(false),
                    _delay: LoadDelay::new(cx),
                }),
            );
        }
        (Wanted::Module, Some(url)) => {
            modules::fetch_graph(cx, url, move |cx| drop(Event::new("load").fire(cx, &element)))
        }
        _ => cx.queue_task(move |cx| Event::new("load").fire(cx, &element).map(drop)),
    }
}

/// One element's sheet and its imports, on their way.
struct Fetching {
    node: NodeId,
    url: Option<Url>,
    element: Value,
    /// Whether later scripts wait for it.
    blocks: bool,
    pending: Cell<usize>,
    failed: Cell<bool>,
    _delay: LoadDelay,
}

fn fetch_missing(cx: &Realm, fetching: Rc<Fetching>) {
    let missing = cx.styles().missing_sheets_of(&cx.dom(), fetching.node);
    if missing.is_empty() {
        return cx.queue_task(move |cx| finish(cx, &fetching));
    }
    fetching.pending.set(missing.len());
    for url in missing {
        let fetching = fetching.clone();
        let kind = Kind::Sheet(sheets::cross_origin(&cx.dom(), fetching.node, &url));
        sources::fetch(cx, &url.clone(), kind, move |cx, source| {
            let text = source.and_then(|source| {
                sheets::accept(&cx.page.tree, &cx.dom(), fetching.node, &url, &source.response)
            });
            cx.styles().provide(url, text.as_deref());
            fetching.failed.update(|failed| failed || text.is_none());
            fetching.pending.update(|count| count - 1);
            if fetching.pending.get() == 0 {
                fetch_missing(cx, fetching);
            }
        });
    }
}

fn finish(cx: &Realm, fetching: &Fetching) -> Result<()> {
    if cx.dom().is_connected(fetching.node) && href(&cx.dom(), fetching.node) == fetching.url {
        Event::new(if fetching.failed.get() { "error" } else { "load" }).fire(cx, &fetching.element)?;
    }
    if fetching.blocks {
        cx.state::<Loading>().blocking_sheets.update(|count| count - 1);
        loading::advance(cx);
    }
    Ok(())
}

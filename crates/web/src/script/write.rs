//! `document.open`, `write` and `close`.
//! <https://html.spec.whatwg.org/multipage/dynamic-markup-insertion.html>

use std::cell::Cell;
use std::rc::Rc;

use dom::DocumentParser;

use super::loading::{self, Loading};
use crate::bindings::*;
use crate::events;

/// Scripts that write scripts may nest this deep, as in Chromium.
const MAX_NESTING: usize = 21;

#[derive(Default)]
struct Nesting(Cell<usize>);

pub static DOCUMENT: &[Member] = &[
    method("open", 0, |c| match c.value(2).is_undefined() {
        true => open(c).map(|()| c.this.clone()),
        false if window(c)?.is_some() => crate::window::open(c),
        false => Err(dom_error("InvalidAccessError", "The document has no window.")),
    }),
    method("close", 0, close),
    method("write", 0, |c| write(c, "")),
    method("writeln", 0, |c| write(c, "\n")),
];

/// The parser of a document that has no window.
struct Detached(DocumentParser);

fn window(c: &Call) -> Result<Option<Rc<Realm>>> {
    if !c.dom().info(c.node()).is_html {
        return Err(dom_error("InvalidStateError", "Only HTML documents support this."));
    }
    if crate::custom_elements::forbids_markup_insertion(c, c.node()) {
        return Err(dom_error(
            "InvalidStateError",
            "A custom element's constructor cannot write to the document.",
        ));
    }
    Ok(c.page.realm_of(c.node()).filter(|window| window.is_active()))
}

fn parser(window: &Realm) -> Option<Rc<DocumentParser>> {
    window.state::<Loading>().parser.borrow().clone()
}

fn open(c: &Call) -> Result<()> {
    let (window, document) = (window(c)?, c.node());
    if window.as_deref().and_then(parser).is_some_and(|parser| parser.is_in_script()) {
        return Ok(());
    }
    let wrappers: Vec<_> =
        c.dom().composed_descendants(document).filter_map(|node| c.page.wrapper(node)).collect();
    for target in wrappers.iter().chain([&c.this]).chain(window.as_ref().map(|window| &window.global)) {
        events::erase_listeners(c, target);
    }
    c.dom_mut().replace_children(document, None);
    match window {
        Some(window) => {
            crate::frames::stop_navigation(&window);
            loading::start_parser(&window, true);
            crate::inspector::tell(|inspector| inspector.reach(&window, browsing::Stage::Started));
        }
        None => {
            let parser = DocumentParser::new(c.page.dom.clone(), document, c.parse_limits(), None);
            c.this.set_slot("parser", c.create_on(document, &EVENT_TARGET, Detached(parser))?);
        }
    }
    Ok(())
}

fn detached(c: &Call) -> Option<Rc<Detached>> {
    c.this.slot("parser")?.data()
}

fn write(c: &Call, ending: &str) -> Result {
    let text = c.rest::<String>(0)?.concat() + ending;
    let Some(window) = window(c)? else {
        if detached(c).is_none() {
            open(c)?;
        }
        if let Some(detached) = detached(c) {
            detached.0.write(&text);
            while detached.0.next_script().is_some() {}
        }
        return c.ret(());
    };
    let (loading, nesting) = (window.state::<Loading>(), window.state::<Nesting>());
    if !parser(&window).is_some_and(|parser| parser.is_in_script() || loading.held_open.get()) {
        if loading.ignores_writes.get() {
            return c.ret(());
        }
        open(c)?;
    }
    if let Some(parser) = parser(&window).filter(|_| nesting.0.get() < MAX_NESTING) {
        parser.write(&text);
        nesting.0.update(|depth| depth + 1);
        loading::pump(&window, &parser);
        nesting.0.update(|depth| depth - 1);
    }
    c.ret(())
}

fn close(c: &Call) -> Result {
    if let Some(window) = window(c)? {
        if window.state::<Loading>().held_open.take()
            && !parser(&window).is_some_and(|parser| parser.is_in_script())
        {
            loading::advance(&window);
        }
    } else if let Some(detached) = c.this.take_slot("parser").and_then(|parser| parser.data::<Detached>()) {
        detached.0.finish();
    }
    c.ret(())
}

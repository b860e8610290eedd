//! A document's way from its first byte to its `load` event.
//! <https://html.spec.whatwg.org/multipage/parsing.html#the-end>

use std::cell::{Cell, RefCell};
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::{Body, Happening, Stage};
use dom::DocumentParser;

use super::element::{self, Script};
use super::preload;
use crate::bindings::*;
use crate::events::{self, Event};

/// When scripts have used up the call, the rest of the markup still gets this long to be parsed.
const PARSING_GRACE: Duration = Duration::from_millis(150);

pub static DOCUMENT: &[Member] = &[
    getter("readyState", |c| {
        c.ret(of_document(c).map_or("complete", |loading| loading.phase.get().ready_state()))
    }),
    getter("currentScript", |c| {
        c.ret(of_document(c).and_then(|loading| loading.current_script.borrow().clone()))
    }),
];

fn of_document(c: &Call) -> Option<Rc<Loading>> {
    c.page.realm_of(c.node()).map(|window| window.state())
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Phase {
    Parsing,
    RunningDeferred,
    AwaitingResources,
    #[default]
    Complete,
}

impl Phase {
    fn ready_state(self) -> &'static str {
        match self {
            Self::Parsing => "loading",
            Self::RunningDeferred | Self::AwaitingResources => "interactive",
            Self::Complete => "complete",
        }
    }
}

pub(super) type Queue = RefCell<VecDeque<Rc<Script>>>;

/// Realm state.
#[derive(Default)]
pub struct Loading {
    phase: Cell<Phase>,
    pub(super) parser: RefCell<Option<Rc<DocumentParser>>>,
    /// `document.open()` made the parser, which therefore waits for `close()`.
    pub(super) held_open: Cell<bool>,
    pub(super) blocking: RefCell<Option<Rc<Script>>>,
    pub(super) deferred: Queue,
    pub(super) in_order: Queue,
    pub(super) current_script: RefCell<Option<Value>>,
    /// Whether `document.write` must not replace the document, since the script is external.
    pub(super) ignores_writes: Cell<bool>,
    pub(super) blocking_sheets: Cell<usize>,
    delays: Cell<usize>,
}

impl Loading {
    pub fn is_parsing(&self) -> bool {
        self.parser.borrow().is_some()
    }

    pub fn is_complete(&self) -> bool {
        self.phase.get() == Phase::Complete
    }

    /// Scripts written by scripts cannot wait.
    pub(super) fn must_wait_for_sheets(&self) -> bool {
        self.blocking_sheets.get() > 0 && self.current_script.borrow().is_none() && !self.held_open.get()
    }
}

/// Holds back a document's `load` event until it is dropped.
pub struct LoadDelay(Rc<Realm>, Rc<Loading>);

impl LoadDelay {
    pub fn new(cx: &Realm) -> Self {
        let loading = cx.state::<Loading>();
        loading.delays.update(|count| count + 1);
        Self(cx.handle(), loading)
    }
}

impl Drop for LoadDelay {
    fn drop(&mut self) {
        self.1.delays.update(|count| count - 1);
        if self.1.delays.get() == 0 && self.0.is_active() {
            self.0.queue_task(complete);
        }
    }
}

pub(super) fn pop_ready(queue: &Queue) -> Option<Rc<Script>> {
    queue.borrow_mut().pop_front_if(|script| script.is_ready())
}

/// Starts to parse `body` into the window's empty document. The event loop does the rest.
pub fn load_document(cx: &Realm, body: &Body) {
    cx.state::<Loading>().phase.set(Phase::Parsing);
    crate::inspector::tell(|inspector| inspector.start_document(cx, false));
    if body.is_markup() {
        if cx.dom().info(cx.document).scripting {
            preload::scan(cx, &body.text);
        }
        start_parser(cx, false).write(&body.text);
    } else {
        body.parse(&mut cx.dom_mut(), cx.document, cx.page.host.parse_limits());
        cx.state::<Loading>().phase.set(Phase::RunningDeferred);
    }
    advance(cx);
}

/// Goes on with the documents of a tab that has stayed after all.
pub fn resume_parsing(top: &Realm) {
    windows_of_tab(top).for_each(|window| advance(&window));
}

fn windows_of_tab(top: &Realm) -> impl Iterator<Item = Rc<Realm>> {
    top.page
        .realms()
        .into_iter()
        .filter(|realm| realm.frame().tab.id == top.frame().tab.id && !realm.is_worker())
}

fn reach(cx: &Realm, stage: Stage) {
    crate::inspector::tell(|inspector| inspector.reach(cx, stage));
    if cx.frame().parent.is_none() {
        cx.emit(Happening::Navigation(stage, cx.url()));
    }
}

pub(super) fn start_parser(cx: &Realm, held_open: bool) -> Rc<DocumentParser> {
    let parser = Rc::new(DocumentParser::new(
        cx.page.dom.clone(),
        cx.document,
        cx.parse_limits(),
        Some(crate::custom_elements::parser_hooks(cx)),
    ));
    let loading = cx.state::<Loading>();
    loading.parser.replace(Some(parser.clone()));
    loading.held_open.set(held_open);
    loading.phase.set(Phase::Parsing);
    loading.blocking.take();
    loading.deferred.take();
    parser
}

fn may_run(cx: &Realm) -> bool {
    cx.is_active() && cx.page.runtime.poll().is_none() && !cx.page.tree.is_leaving(cx.frame())
}

/// Parses to the insertion point, running scripts on the way. False if one is still awaited.
pub(super) fn pump(cx: &Realm, parser: &DocumentParser) -> bool {
    let loading = cx.state::<Loading>();
    parser.set_deadline(cx.page.deadline());
    while may_run(cx) && loading.blocking.borrow().is_none() {
        let script = parser.next_script();
        cx.flush_effects();
        let Some(script) = script else { return true };
        cx.checkpoint();
        parser.enter_script();
        element::prepare(cx, script).unwrap_or_else(|error| cx.report_exception(error));
        parser.leave_script();
    }
    false
}

/// Goes as far as the scripts that have arrived allow.
pub(super) fn advance(cx: &Realm) {
    let loading = cx.state::<Loading>();
    let parser = loading.parser.borrow().clone();
    if let Some(parser) = parser {
        while !pump(cx, &parser) {
            let can_run = may_run(cx) && loading.blocking_sheets.get() == 0;
            let Some(script) = loading.blocking.borrow_mut().take_if(|script| can_run && script.is_ready())
            else {
                return;
            };
            parser.enter_script();
            script.run(cx);
            parser.leave_script();
        }
        if loading.held_open.get() {
            return;
        }
        finish_parser(cx, &parser);
        enter(cx, Phase::RunningDeferred);
    }
    if loading.phase.get() == Phase::RunningDeferred && loading.blocking_sheets.get() == 0 {
        while let Some(script) = may_run(cx).then(|| pop_ready(&loading.deferred)).flatten() {
            script.run(cx);
        }
        if loading.deferred.borrow().is_empty() && loading.phase.get() == Phase::RunningDeferred {
            loading.phase.set(Phase::AwaitingResources);
            let delay = LoadDelay::new(cx);
            cx.queue_task(move |cx| {
                Event::new("DOMContentLoaded").bubbles().fire(cx, cx.document)?;
                reach(cx, Stage::DomContentLoaded);
                crate::geometry::scroll_to_fragment(cx);
                drop(delay);
                Ok(())
            });
        }
    }
}

fn finish_parser(cx: &Realm, parser: &DocumentParser) {
    let cutoff = parser.finish().cut_short;
    cx.state::<Loading>().parser.take();
    cx.flush_effects();
    cutoff.inspect(|&cutoff| cx.limit_hit(cx.page.host.limits.of_cutoff(cutoff)));
}

/// As in Chromium, this follows `load`, so that listeners and the controls that scripts made are there.
fn restore_forms(cx: &Realm) -> Result<()> {
    let restored = if cx.is_active() { cx.frame().restore_forms(&mut cx.dom_mut()) } else { Vec::new() };
    for control in restored.into_iter().map(|control| cx.wrap(control)).collect::<Result<Vec<_>>>()? {
        Event::new("input").bubbles().composed().fire(cx, &control)?;
        Event::new("change").bubbles().fire(cx, &control)?;
    }
    Ok(())
}

fn enter(cx: &Realm, phase: Phase) {
    cx.state::<Loading>().phase.set(phase);
    Event::new("readystatechange").fire(cx, cx.document).ok();
}

fn complete(cx: &Realm) -> Result<()> {
    let loading = cx.state::<Loading>();
    if loading.phase.get() == Phase::AwaitingResources && loading.delays.get() == 0 {
        enter(cx, Phase::Complete);
        events::dispatch_for_document(cx, &Event::new("load").build(cx)?)?;
        reach(cx, Stage::Loaded);
        restore_forms(cx)?;
        events::dispatch_for_document(
            cx,
            &Event::new("pageshow").of(&events::PAGE_TRANSITION_EVENT).build(cx)?,
        )?;
        crate::frames::document_loaded(cx)?;
    }
    Ok(())
}

/// When loading has been cut short, parses what is left without running it, so that its content can be read.
pub fn abandon_parsing(top: &Realm) {
    for window in windows_of_tab(top) {
        let loading = window.state::<Loading>();
        let Some(parser) = loading.parser.borrow().clone().filter(|_| !loading.held_open.get()) else {
            continue;
        };
        if may_run(&window) && window.frame().parent.is_none() {
            window.limit_hit(Limit::BlockingScript);
        }
        parser.set_deadline(top.page.deadline().max(Instant::now() + PARSING_GRACE));
        while parser.next_script().is_some() {}
        loading.blocking.take();
        finish_parser(&window, &parser);
        loading.phase.set(Phase::Complete);
    }
}

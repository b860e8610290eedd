//! Carries out the life of a frame's documents, on the event loop.

use std::cell::RefCell;
use std::rc::Rc;

use browsing::{Format, Frame, Limit, Request, Source, Visit, is_frame};
use dom::{DocumentInfo, Effect};
use net::Destination;
use rustc_hash::FxHashMap;
use url::Origin;

use crate::bindings::*;
use crate::events::Event;
use crate::script::{self, LoadDelay};
use crate::window;

/// A realm lasts as long as its page, so frames that keep reloading are bounded too.
const DOCUMENTS_PER_FRAME: usize = 20;

/// The navigations under way, by frame element.
#[derive(Default)]
struct Loads(RefCell<FxHashMap<NodeId, Load>>);

struct Load {
    /// Lives for as long as no later navigation has taken this one's place.
    _attempt: Rc<()>,
    /// The request under way, and the origin that it is for.
    request: Option<(RequestId, Origin)>,
    has_committed: bool,
    /// Holds back the parent's `load` event.
    _delay: LoadDelay,
}

/// Whether the frame's first document is on its way from an origin other than the viewer's.
pub fn is_bound_elsewhere(viewer: &Realm, frame: &Frame) -> bool {
    let loads = viewer.page.state::<Loads>();
    let is_elsewhere =
        |load: &Load| load.request.as_ref().is_some_and(|(_, origin)| *origin != viewer.origin());
    frame.is_initial()
        && frame.element.is_some_and(|element| loads.0.borrow().get(&element).is_some_and(is_elsewhere))
}

pub fn follow(cx: &Realm, effects: &[Effect]) {
    let tree = &cx.page.tree;
    for effect in effects.iter().filter(|effect| is_frame(&cx.dom(), effect.element())) {
        let frame = tree.frame_in(effect.element());
        match (effect, frame) {
            (Effect::Connected(element), None) => attach(cx, *element),
            (Effect::Disconnected(_), Some(frame)) => {
                tree.detach(&mut cx.dom_mut(), &frame);
                sweep(&cx.page);
            }
            (Effect::AttributeChanged { element, name, .. }, Some(frame))
                if &**name == "srcdoc" || (&**name == "src" && !cx.dom().has_attr(*element, "srcdoc")) =>
            {
                let visit = tree.visit_of_element(&cx.dom(), &frame);
                visit.into_iter().for_each(|visit| navigate(&cx.page, &frame, visit));
            }
            _ => {}
        }
    }
}

pub fn attach(cx: &Realm, element: NodeId) {
    let Some(owner) = cx.page.realm_of(element).filter(|owner| may_make_window(owner)) else { return };
    let Some(frame) = cx.page.tree.attach(&cx.dom(), element) else { return };
    let outcome = start_blank(&owner, &frame).and_then(|()| {
        let visit = cx.page.tree.visit_of_element(&cx.dom(), &frame);
        match visit {
            Some(visit) => Ok(navigate(&cx.page, &frame, visit)),
            None => Event::new("load").fire(&owner, element).map(drop),
        }
    });
    outcome.unwrap_or_else(|error| owner.report_exception(error));
}

/// Gives a new frame or pop-up its first window.
pub fn start_blank(creator: &Realm, frame: &Rc<Frame>) -> Result<()> {
    let document = creator.dom_mut().create_document(DocumentInfo::default());
    creator.page.tree.start_blank(&mut creator.dom_mut(), frame, document, Some(creator.frame()));
    let window = window::create(&creator.page, frame)?;
    crate::inspector::tell(|inspector| inspector.start_document(&window, true));
    Ok(())
}

pub fn sweep(page: &Page) {
    for realm in page.realms().iter().filter(|realm| realm.frame().document() != Some(realm.document)) {
        realm.close();
    }
    let loads = page.state::<Loads>();
    let _ended: Vec<_> =
        loads.0.borrow_mut().extract_if(|&element, _| page.tree.frame_in(element).is_none()).collect();
}

fn window_limit(page: &Page) -> usize {
    page.host.limits.frames.saturating_mul(DOCUMENTS_PER_FRAME)
}

pub fn has_too_many_windows(page: &Page) -> bool {
    page.all_realms.borrow().len() > window_limit(page)
}

fn may_make_window(cx: &Realm) -> bool {
    if has_too_many_windows(&cx.page) {
        cx.limit_hit(Limit::FrameDocuments(window_limit(&cx.page)));
        return false;
    }
    cx.is_active()
}

/// Drops the navigation of this window's frame that is under way, if any.
pub fn stop_navigation(window: &Realm) {
    let Some(element) = window.frame().element else { return window.page.tree.cancel_load(window.frame()) };
    let load = window.page.state::<Loads>().0.borrow_mut().remove(&element);
    load.and_then(|load| load.request).inspect(|(request, _)| window.abort_request(*request));
}

/// Starts to replace a frame's document. That of a tab is left to the owner of the tabs.
pub fn navigate(page: &Page, frame: &Rc<Frame>, visit: Visit) {
    let (Some(element), Some(parent)) = (frame.element, &frame.parent) else {
        return page.tree.request(Request::Load(frame.clone(), Box::new(visit)));
    };
    let (Some(window), Some(parent)) = (page.window_in(frame), page.window_in(parent)) else { return };
    let (delay, attempt) = (LoadDelay::new(&parent), Rc::new(()));
    stop_navigation(&window);
    let (is_wanted, origin) = (Rc::downgrade(&attempt), visit.url.origin());
    let deadline = window.request(visit.url.clone(), Destination::Frame).deadline;
    let (answer, request) = (visit.answer.clone(), visit.request(Destination::Frame, deadline));
    let arrive = move |window: &Realm, fetched| {
        let source =
            is_wanted.upgrade().map(|_| Source::for_frame(&window.page.host, window.frame(), visit, fetched));
        let scripting = window.dom().info(element).scripting;
        match source {
            Some(Some(source)) => show(window, &source, scripting && !source.body.is_download),
            Some(None) => Ok(stop_navigation(window)),
            None => Ok(()),
        }
    };
    let request = match (answer, request) {
        (None, Ok(request)) => Some((window.fetch(request, arrive), origin)),
        (Some(answer), _) => {
            window.queue_task(move |window| arrive(window, Ok(answer)));
            None
        }
        (None, Err(error)) => {
            window.queue_task(move |window| arrive(window, Err(error)));
            None
        }
    };
    let load = Load { _attempt: attempt, request, has_committed: false, _delay: delay };
    page.state::<Loads>().0.borrow_mut().insert(element, load);
}

/// Makes `source` the document of the frame that `old` is the window of.
pub fn show(old: &Realm, source: &Source, scripting: bool) -> Result<()> {
    let (page, frame) = (&old.page, old.frame());
    // The first real document keeps the blank one's window, which scripts may already hold.
    let keeps_window = frame.is_initial()
        && source.body.format == Format::Html
        && *source.environment(frame).origin() == old.origin();
    if let Some(load) = page.state::<Loads>().0.borrow_mut().get_mut(&frame.element.unwrap_or(old.document)) {
        (load.request, load.has_committed) = (None, true);
    }
    let document = if keeps_window {
        old.dom_mut().replace_children(old.document, None);
        old.document
    } else {
        window::unload(old);
        if frame.parent.is_some() && !may_make_window(old) {
            return Ok(stop_navigation(old));
        }
        old.dom_mut().create_document(DocumentInfo::default())
    };
    page.tree.commit(&mut old.dom_mut(), frame, document, source, scripting);
    sweep(page);
    let window = if keeps_window { old.handle() } else { window::create(page, frame)? };
    window.settings.environment.replace(frame.environment());
    script::load_document(&window, &source.body);
    Ok(())
}

/// Tells a window's frame element, if it is in one, that its document has loaded.
pub fn document_loaded(window: &Realm) -> Result<()> {
    let Some(element) = window.frame().element.filter(|_| window.is_active()) else { return Ok(()) };
    let loads = window.page.state::<Loads>();
    let is_done = loads.0.borrow().get(&element).is_some_and(|load| load.has_committed);
    let _load = is_done.then(|| loads.0.borrow_mut().remove(&element));
    Event::new("load").fire(window, element).map(drop)
}

//! The life of a frame's documents.
//! <https://html.spec.whatwg.org/multipage/iframe-embed-object.html#process-the-iframe-attributes>

use std::cell::RefCell;
use std::rc::Rc;

use dom::{DocumentInfo, Effect, Navigation};
use net::{Destination, Initiator, Response};
use rustc_hash::FxHashMap;
use url::{Origin, Position, Url};

use super::{content, parent};
use crate::bindings::*;
use crate::events::Event;
use crate::realm::Settings;
use crate::script::{self, LoadDelay};
use crate::window::{self, Name};

/// A realm lasts as long as its page, so frames that keep reloading are bounded too.
const DOCUMENTS_PER_FRAME: usize = 20;
/// A page may show itself in a frame, but not in that frame's frame.
const MAX_SELF_NESTING: usize = 2;

#[derive(Default)]
struct Frames(RefCell<FxHashMap<NodeId, Frame>>);

#[derive(Default)]
struct Frame {
    /// Whether it has had a document other than its first, blank one.
    navigated: bool,
    /// Counts navigations, so that a superseded one can tell.
    attempt: usize,
    /// The request under way, and the origin that it is for.
    request: Option<(RequestId, Origin)>,
    /// Holds back the parent's `load` event.
    delay: Option<LoadDelay>,
}

/// What a new document is made from.
enum Content {
    Markup(&'static str, String),
    Fetched(Box<Response>),
    /// The fetch failed.
    Nothing,
}

fn with_frame<T>(cx: &Realm, frame: NodeId, change: impl FnOnce(&mut Frame) -> T) -> Option<T> {
    cx.page.state::<Frames>().0.borrow_mut().get_mut(&frame).map(change)
}

pub fn frames_in(window: &Realm) -> Vec<NodeId> {
    let dom = window.dom();
    window
        .page
        .state::<Frames>()
        .0
        .borrow()
        .keys()
        .copied()
        .filter(|&frame| dom.owner(frame) == window.document)
        .collect()
}

/// Whether the frame's first document is on its way from an origin other than the viewer's.
pub fn is_bound_elsewhere(viewer: &Realm, frame: NodeId) -> bool {
    with_frame(viewer, frame, |frame| {
        !frame.navigated && frame.request.as_ref().is_some_and(|(_, origin)| *origin != viewer.origin())
    }) == Some(true)
}

pub fn follow(cx: &Realm, effects: &[Effect]) {
    let is_frame = |node| matches!(cx.dom().tag(node), "iframe" | "frame");
    for effect in effects {
        let outcome = match *effect {
            Effect::Connected(frame) if is_frame(frame) => attach(cx, frame),
            Effect::Disconnected(frame) => Ok(detach(cx, frame)),
            Effect::AttributeChanged { element, ref name, .. }
                if &**name == "srcdoc" || (&**name == "src" && !cx.dom().has_attr(element, "srcdoc")) =>
            {
                content(cx, element).map_or(Ok(()), |window| follow_attributes(&window, element, false))
            }
            _ => Ok(()),
        };
        outcome.unwrap_or_else(|error| cx.report_exception(error));
    }
}

fn attach(cx: &Realm, frame: NodeId) -> Result<()> {
    let (frames, limit) = (cx.page.state::<Frames>(), cx.page.host.limits.frames);
    let Some(owner) =
        cx.page.realm_of(frame).filter(|owner| owner.is_active() && cx.dom().is_connected(frame))
    else {
        return Ok(());
    };
    if frames.0.borrow().contains_key(&frame) {
        return Ok(());
    }
    if frames.0.borrow().len() >= limit {
        cx.limit_hit(format!("the page has more than {limit} frames (--max-frames)"));
        return Ok(());
    }
    let blank = DocumentInfo { quirks: dom::QuirksMode::Quirks, ..DocumentInfo::default() };
    let Some(window) = new_window(&owner, frame, blank, inherited(&owner))? else { return Ok(()) };
    frames.0.borrow_mut().insert(frame, Frame::default());
    window.state::<Name>().0.replace(cx.dom().attr(frame, "name").unwrap_or_default().to_owned());
    let mut dom = cx.dom_mut();
    let [html, head, body] =
        ["html", "head", "body"].map(|tag| dom.create_html_element(window.document, tag));
    for (parent, child) in [(html, head), (html, body), (window.document, html)] {
        dom.append(parent, child);
    }
    drop(dom);
    follow_attributes(&window, frame, true)
}

fn detach(cx: &Realm, frame: NodeId) {
    if let Some(window) = content(cx, frame) {
        discard(&window);
        cx.dom_mut().set_content_document(frame, None);
    }
    let _frame = cx.page.state::<Frames>().0.borrow_mut().remove(&frame);
}

/// Ends a window and those inside it. The limit on frames bounds the recursion.
fn discard(window: &Realm) {
    window.close();
    frames_in(window).into_iter().for_each(|frame| detach(window, frame));
}

fn inherited(owner: &Realm) -> Settings {
    Settings {
        origin: owner.origin(),
        initiator: owner.initiator(),
        referrer: owner.url().into(),
        worker_url: None,
    }
}

fn sandbox_allows(dom: &Dom, frame: NodeId, token: &str) -> bool {
    dom.attr(frame, "sandbox")
        .is_none_or(|tokens| tokens.split_ascii_whitespace().any(|given| given.eq_ignore_ascii_case(token)))
}

/// Applies what a frame's document takes from its surroundings.
fn confine(owner: &Realm, frame: NodeId, info: &mut DocumentInfo, settings: &mut Settings) {
    let dom = owner.dom();
    info.scripting = dom.info(frame).scripting && sandbox_allows(&dom, frame, "allow-scripts");
    info.inherited_base = Some(dom.base_url(frame));
    let mut enclosing = std::iter::successors(Some(frame), |&frame| dom.frame_element(frame));
    if !enclosing.all(|frame| sandbox_allows(&dom, frame, "allow-same-origin")) {
        settings.origin = Origin::new_opaque();
    }
}

/// `None` past the limit.
fn new_window(
    owner: &Realm,
    frame: NodeId,
    mut info: DocumentInfo,
    mut settings: Settings,
) -> Result<Option<Rc<Realm>>> {
    let limit = owner.page.host.limits.frames.saturating_mul(DOCUMENTS_PER_FRAME);
    if owner.page.all_realms.borrow().len() > limit {
        owner.limit_hit(format!("the page's frames loaded more than {limit} documents (--max-frames)"));
        return Ok(None);
    }
    confine(owner, frame, &mut info, &mut settings);
    let document = owner.dom_mut().create_document(info);
    let window = window::create(&owner.page, document, settings)?;
    owner.dom_mut().set_content_document(frame, document);
    Ok(Some(window))
}

fn follow_attributes(window: &Realm, frame: NodeId, is_new: bool) -> Result<()> {
    let dom = window.dom();
    let srcdoc = dom.attr(frame, "srcdoc").filter(|_| dom.tag(frame) == "iframe").map(String::from);
    let url =
        dom.attr(frame, "src").filter(|src| !src.is_empty()).and_then(|src| dom.resolve_url(frame, src));
    let navigation = Navigation::get(url.unwrap_or_else(|| DocumentInfo::default().url), dom.owner(frame));
    drop(dom);
    match (srcdoc, navigation.url.scheme()) {
        (Some(markup), _) => show_later(window, frame, Content::Markup("about:srcdoc", markup)),
        (None, "about" | "javascript") if is_new => return Event::new("load").fire(window, frame).map(drop),
        (None, "javascript") => {}
        (None, _) => navigate(window, navigation),
    }
    Ok(())
}

/// Drops the navigation of this window's frame that is under way, if any.
pub fn stop_navigation(window: &Realm) {
    let Some(frame) = window.dom().frame_element(window.document) else { return };
    with_frame(window, frame, |frame| {
        frame.attempt += 1;
        frame.delay = None;
        frame.request.take().inspect(|(request, _)| window.abort_request(*request));
    });
}

/// Gives the number of the new attempt.
fn begin(window: &Realm, frame: NodeId) -> Option<usize> {
    let delay = LoadDelay::new(&*parent(window)?);
    stop_navigation(window);
    with_frame(window, frame, |frame| {
        frame.delay = Some(delay);
        frame.attempt
    })
}

fn show_later(window: &Realm, frame: NodeId, content: Content) {
    let attempt = begin(window, frame);
    window.queue_task(move |window| {
        if with_frame(window, frame, |frame| frame.attempt) == attempt {
            show(window, frame, content)
        } else {
            Ok(())
        }
    });
}

/// Replaces the document of the frame that `window` is in.
pub fn navigate(window: &Realm, navigation: Navigation) {
    let Some(frame) = window.dom().frame_element(window.document) else { return };
    let Some(source) = window.page.realm_of(navigation.source) else { return };
    let url = navigation.url;
    if url.scheme() == "about" {
        return show_later(window, frame, Content::Markup("about:blank", String::new()));
    }
    let ancestors = std::iter::successors(parent(window), |window| parent(window));
    if !matches!(url.scheme(), "http" | "https" | "data" | "blob")
        || ancestors
            .filter(|above| above.url()[..Position::AfterQuery] == url[..Position::AfterQuery])
            .count()
            >= MAX_SELF_NESTING
    {
        return;
    }
    let (origin, request) = (url.origin(), source.request(url, Destination::Frame));
    let Ok(request) = navigation
        .body
        .into_iter()
        .try_fold(request, |request, body| request.posting(&body.content_type, body.bytes))
    else {
        return;
    };
    begin(window, frame);
    let id = window.fetch(request, move |window, fetched| {
        show(window, frame, fetched.map_or(Content::Nothing, |response| Content::Fetched(Box::new(response))))
    });
    with_frame(window, frame, |frame| frame.request = Some((id, origin)));
}

/// The document's facts and settings, and its source. `None` for a response that is no document.
fn describe(owner: &Realm, content: Content) -> Option<(DocumentInfo, Settings, String)> {
    let response = match content {
        Content::Markup(url, markup) => {
            return Some((DocumentInfo::html(Url::parse(url).ok()?), inherited(owner), markup));
        }
        Content::Nothing => {
            return Some((
                DocumentInfo::default(),
                Settings { origin: Origin::new_opaque(), ..inherited(owner) },
                String::new(),
            ));
        }
        Content::Fetched(response) if matches!(response.status, 204 | 205) => return None,
        Content::Fetched(response) => response,
    };
    let (mime, charset) =
        response.mime().map_or(("text/html".into(), None), |mime| (mime.essence, mime.charset));
    let (url, charset) = (response.url.clone(), charset.as_deref());
    let is_xml = mime.ends_with("/xml") || mime.ends_with("+xml");
    let (source, encoding) = match mime.as_str() {
        "text/html" => dom::decode_html(&response.body, charset, &url),
        _ if is_xml => dom::decode_xml(&response.body, charset),
        mime if mime.starts_with("text/") || mime.ends_with("json") || mime.ends_with("javascript") => {
            let (text, encoding) = dom::decode_text(&response.body, charset, &url);
            (format!("<plaintext>{text}").into(), encoding)
        }
        _ => ("".into(), encoding_rs::UTF_8),
    };
    let initiator = Initiator { top: owner.settings.initiator.top.clone(), ..response.as_initiator() };
    let settings = Settings {
        origin: url.origin(),
        initiator,
        referrer: response.referrer.map(String::from).unwrap_or_default(),
        worker_url: None,
    };
    Some((
        DocumentInfo { encoding, is_html: !is_xml, ..DocumentInfo::xml(url, &mime) },
        settings,
        source.into(),
    ))
}

fn show(old: &Realm, frame: NodeId, content: Content) -> Result<()> {
    let Some(owner) = parent(old) else { return Ok(()) };
    let Some((mut info, mut settings, source)) = describe(&owner, content) else {
        return Ok(stop_navigation(old));
    };
    let was_blank = with_frame(old, frame, |frame| {
        frame.request = None;
        !std::mem::replace(&mut frame.navigated, true)
    });
    confine(&owner, frame, &mut info, &mut settings);
    // The first real document keeps the blank one's window, which scripts may already hold.
    if was_blank == Some(true) && settings.origin == old.origin() && info.is_html {
        let mut dom = old.dom_mut();
        dom.replace_children(old.document, None);
        *dom.info_mut(old.document) = DocumentInfo { links: dom.info(old.document).links.clone(), ..info };
        drop(dom);
        script::load_document(old, &source);
        return Ok(());
    }
    let Some(window) = new_window(&owner, frame, info, settings)? else { return Ok(stop_navigation(old)) };
    window.state::<Name>().0.replace(old.state::<Name>().0.take());
    discard(old);
    script::load_document(&window, &source);
    Ok(())
}

/// Tells a window's frame, if it is in one, that its document has loaded.
pub fn document_loaded(window: &Realm) -> Result<()> {
    let Some(frame) = window.dom().frame_element(window.document) else { return Ok(()) };
    let _delay = with_frame(window, frame, |frame| frame.delay.take_if(|_| frame.request.is_none()));
    Event::new("load").fire(window, frame).map(drop)
}

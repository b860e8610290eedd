//! The documents of frames.

use std::rc::Rc;
use std::time::{Duration, Instant};

use browsing::{Frame, Happening, Problem, RequestRecord, Source, Step, Visit};
use dom::{DocumentInfo, Dom, NodeId};
use net::Destination;

use crate::Group;

/// A slow advertisement must not use up the call.
const PATIENCE: Duration = Duration::from_secs(5);

/// The visible frame elements under `top` that have no frame yet.
pub(crate) fn unattached(group: &Group, top: NodeId) -> Vec<NodeId> {
    let dom = group.dom.borrow();
    let of_document = |document| {
        let page = reader::Page::new(&dom, &group.styles, document);
        let is_wanted =
            |&element: &NodeId| group.tree.frame_in(element).is_none() && page.is_readable(element);
        browsing::frames_in(&dom, document).filter(is_wanted).collect::<Vec<_>>()
    };
    browsing::documents(&dom, top).into_iter().flat_map(of_document).collect()
}

/// Loads every visible frame that is not loaded yet, level by level.
pub(crate) fn load_all(group: &Group, top: NodeId) {
    let deadline = group.tree.agent.deadline.get().min(Instant::now() + PATIENCE);
    loop {
        let attach = |element| group.tree.attach(&group.dom.borrow(), element);
        let frames: Vec<_> = unattached(group, top).into_iter().map_while(attach).collect();
        if frames.is_empty() {
            return;
        }
        let with_visit = |frame: &Rc<Frame>| {
            Some((frame.clone(), group.tree.visit_of_element(&group.dom.borrow(), frame)?))
        };
        load(group, frames.iter().filter_map(with_visit).collect(), deadline);
        for frame in frames.iter().filter(|frame| frame.document().is_none()) {
            let mut dom = group.dom.borrow_mut();
            let document = dom.create_document(DocumentInfo::default());
            group.tree.start_blank(&mut dom, frame, document, frame.parent.as_deref());
        }
    }
}

/// Starts to replace a frame's document. That of a tab is left to the owner of the tabs.
pub(crate) fn navigate(group: &Group, frame: Rc<Frame>, visit: Box<Visit>) {
    match frame.parent {
        Some(_) => load(group, vec![(frame, *visit)], group.tree.agent.deadline.get()),
        None => group.tree.request(browsing::Request::Load(frame, visit)),
    }
}

pub(crate) fn take_steps(group: &Group, steps: Vec<Step>) {
    for step in steps {
        match step {
            Step::Within(frame, place) => frame.enter(&mut group.dom.borrow_mut(), place),
            Step::Load(frame, visit) => navigate(group, frame, visit),
        }
    }
}

fn load(group: &Group, visits: Vec<(Rc<Frame>, Visit)>, deadline: Instant) {
    let agent = &group.tree.agent;
    let request = |visit: &Visit| visit.answer.is_none().then(|| visit.request(Destination::Frame, deadline));
    let requests: Vec<_> = visits.iter().map(|(_, visit)| request(visit)).collect();
    let mut responses =
        agent.client.fetch_all(requests.iter().flatten().flatten().cloned().collect()).into_iter();
    for ((frame, visit), request) in visits.into_iter().zip(requests) {
        let fetched = match request {
            Some(Ok(_)) => responses
                .next()
                .inspect(|fetched| tell_of_request(&frame, &visit, Destination::Frame, fetched)),
            Some(Err(error)) => Some(Err(error)),
            None => visit.answer.clone().map(Ok),
        };
        let Some(fetched) = fetched else { continue };
        if let Err(error) = &fetched {
            frame.tab.emit(Problem::Fetch(format!("a frame did not load: {}", error.message)));
        }
        if let Some(source) = Source::for_frame(agent, &frame, visit, fetched) {
            let mut dom = group.dom.borrow_mut();
            let document = dom.create_document(DocumentInfo::default());
            let cut_short = parse(group, &mut dom, &frame, document, &source);
            cut_short
                .inspect(|cause| frame.tab.emit(Problem::Fetch(format!("a frame is incomplete: {cause}"))));
            frame.restore_forms(&mut dom);
        }
    }
}

pub(crate) fn tell_of_request(
    frame: &Frame,
    visit: &Visit,
    destination: Destination,
    fetched: &Result<net::Response, net::Error>,
) {
    let (method, status) =
        (visit.method().to_string(), fetched.as_ref().ok().map(|response| response.status));
    if visit.url.has_host() {
        frame.tab.emit(Happening::Request(RequestRecord {
            method,
            url: visit.url.clone(),
            destination,
            status,
        }));
    }
}

/// Makes `source` the frame's document, running no script. Gives why part of it was left out, if it was.
pub(crate) fn parse(
    group: &Group,
    dom: &mut Dom,
    frame: &Frame,
    document: NodeId,
    source: &Source,
) -> Option<String> {
    let agent = &group.tree.agent;
    group.tree.commit(dom, frame, document, source, false);
    let parsed = source.body.parse(dom, document, agent.parse_limits());
    reader::text::splice_streamed(dom, document);
    let malformed =
        parsed.malformed.map(|fault| format!("the XML is not well-formed, so parts may be missing: {fault}"));
    let cut_short = parsed.cut_short.map(|cutoff| agent.limits.of_cutoff(cutoff).to_string());
    cut_short.or(malformed).or_else(|| source.body.unreadable.clone())
}

//! Moving through history, and within a document.
//! <https://html.spec.whatwg.org/multipage/browsing-the-web.html#traverse-the-history-by-a-delta>

use std::rc::Rc;

use dom::Dom;
use url::Url;

use crate::{Frame, FrameTree, Permission, Place, Visit};

/// What one frame has to do to be at another entry of history.
pub enum Step {
    Within(Rc<Frame>, Rc<Place>),
    Load(Rc<Frame>, Box<Visit>),
}

impl Step {
    /// Whether a script in `source` may take it. None sends a form again, or gets out of its sandbox.
    pub fn is_open_to(&self, source: &Frame) -> bool {
        let Self::Load(frame, visit) = self else { return true };
        let is_confined =
            source.parent.is_some() && !source.environment().sandbox.allows(Permission::TopNavigation);
        visit.is_safe() && !(is_confined && frame.parent.is_none())
    }
}

impl FrameTree {
    /// The steps that take a tab to entry `index`. If its top-level document stays, history is there already;
    /// else the one step is a load, and history moves when that commits.
    pub fn traverse(&self, top: &Rc<Frame>, index: usize) -> Vec<Step> {
        let (mut steps, mut frames) = (Vec::new(), vec![top.clone()]);
        let mut history = top.tab.history.borrow_mut();
        while let Some(frame) = frames.pop() {
            match (history.place(index, frame.key), frame.place()) {
                (Some(there), here) if !there.is_in_document_of(&here) => {
                    let visit = Box::new(there.revisit(index));
                    if frame.parent.is_none() {
                        return vec![Step::Load(frame, visit)];
                    }
                    steps.extend(visit.is_safe().then_some(Step::Load(frame, visit)));
                }
                (there, here) => {
                    frames.extend(self.children(&frame));
                    steps.extend(
                        there
                            .filter(|there| !Rc::ptr_eq(there, &here))
                            .map(|there| Step::Within(frame, there)),
                    );
                }
            }
        }
        history.current = index;
        steps
    }

    /// A fragment navigation, or `pushState` and `replaceState`.
    pub fn move_within(&self, dom: &mut Dom, frame: &Frame, url: Url, state: Option<Rc<str>>, replace: bool) {
        let place = Rc::new(Place { document: frame.place().document.clone(), url, state });
        let mut history = frame.tab.history.borrow_mut();
        match replace {
            _ if frame.is_initial() => {}
            true => history.replace(frame.key, place.clone()),
            false => {
                history.push(frame.key, place.clone(), frame.parent.is_some() && !self.agent.user.is_acting())
            }
        }
        frame.enter(dom, place);
    }

    /// The visit that loads a frame's document again. `None` if that would send a form again.
    pub fn reload(&self, frame: &Frame) -> Option<Visit> {
        let mut history = frame.tab.history.borrow_mut();
        let visit =
            if frame.parent.is_none() { history.reload()? } else { frame.place().revisit(history.current) };
        visit.post.is_none().then(|| Visit { by_user: self.agent.user.is_acting(), ..visit })
    }
}

impl Frame {
    /// Moves to another place of its document.
    pub fn enter(&self, dom: &mut Dom, place: Rc<Place>) {
        if let Some(document) = self.document() {
            dom.info_mut(document).url = place.url.clone();
        }
        self.place.replace(place);
    }
}

//! The documents that can reach each other: those of one tab, and of the windows that keep it as their opener.
//! Values cannot pass between engines, so these share one.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use browsing::{FrameTree, UserAgent};
use dom::Dom;
use style::Styles;

use crate::Profile;

pub struct Group {
    /// Declared first, so that scripts end before their documents do.
    engine: OnceCell<web::Scripts>,
    pub dom: Rc<RefCell<Dom>>,
    pub styles: Rc<Styles>,
    pub tree: Rc<FrameTree>,
    pub(crate) profile: Rc<Profile>,
}

impl Group {
    pub(crate) fn new(profile: Rc<Profile>, agent: Rc<UserAgent>) -> Rc<Self> {
        Rc::new(Self {
            engine: OnceCell::new(),
            dom: Rc::new(RefCell::new(Dom::new(profile.refs.clone()))),
            styles: Rc::new(Styles::new()),
            tree: FrameTree::new(agent),
            profile,
        })
    }

    /// An empty group of the same session.
    pub(crate) fn successor(&self) -> Rc<Self> {
        Self::new(self.profile.clone(), self.tree.agent.clone())
    }

    pub fn engine(&self) -> Option<&web::Scripts> {
        self.engine.get()
    }

    /// The engine, started if need be. That runs none of the documents' own scripts.
    pub fn start_engine(&self) -> &web::Scripts {
        self.engine.get_or_init(|| {
            let Profile { storage, code_cache, .. } = (*self.profile).clone();
            let host = web::Host { agent: self.tree.agent.clone(), storage, code_cache };
            web::Scripts::new(host, self.dom.clone(), self.styles.clone(), self.tree.clone())
        })
    }

    /// The engine, if there is one, with a new allowance of time.
    pub(crate) fn woken_engine(&self) -> Option<&web::Scripts> {
        self.engine().inspect(|engine| engine.allow(self.profile.script_time))
    }
}

//! The crate's way in: the scripts of one frame tree.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use browsing::{Action, Body, Frame, FrameTree, Source, Step};
use dom::{Activation, Dom, InputError, NodeId};
use style::Styles;

use crate::page::Page;
use crate::realm::Realm;
use crate::{Evaluation, Host, NextWake, Patience, ScriptError, Settled, frames, input, script, window};

/// An engine. Its thread needs a stack of [`THREAD_STACK_BYTES`](crate::THREAD_STACK_BYTES).
///
/// What only the owner of the tabs can do, such as loading a top-level document, it leaves with the frame tree as a
/// [`browsing::Request`].
pub struct Scripts {
    page: Rc<Page>,
}

impl Scripts {
    /// Gives each document of the tree a window. Nothing runs yet.
    pub fn new(host: Host, dom: Rc<RefCell<Dom>>, styles: Rc<Styles>, tree: Rc<FrameTree>) -> Self {
        let page = Page::new(host, dom, styles, tree);
        for frame in page.tree.frames() {
            window::create(&page, &frame).expect("no limit applies to the heap yet");
        }
        Self { page }
    }

    /// Lets scripts use this much CPU time in all, from now on, and revives them if a limit has stopped them.
    pub fn allow(&self, script_time: Duration) {
        self.page.allow(script_time);
    }

    pub fn in_window<T>(&self, frame: &Frame, work: impl FnOnce(&Realm) -> T) -> Option<T> {
        self.page.window_in(frame).map(|window| self.page.within(|| work(&window)))
    }

    /// Starts to parse `body` into the frame's empty document, running its scripts.
    pub fn load(&self, frame: &Frame, body: &Body) {
        self.in_window(frame, |window| script::load_document(window, body));
    }

    /// The same in a new document, which takes the place of the frame's present one.
    pub fn replace_document(&self, frame: &Frame, source: &Source, scripting: bool) {
        self.in_window(frame, |old| {
            frames::show(old, source, scripting).unwrap_or_else(|error| old.report_exception(error));
        });
    }

    /// Goes on with a load that stopped for a navigation, which then came to nothing.
    pub fn resume_loading(&self, frame: &Frame) {
        self.in_window(frame, script::resume_parsing);
    }

    /// Stops waiting for what a tab's parsers are waiting for, so that the rest of its content can be read.
    pub fn finish_loading(&self, top: &Frame) {
        self.in_window(top, script::abandon_parsing);
    }

    /// Starts to load frames that were in a document before it had an engine.
    pub fn attach_frames(&self, elements: &[NodeId]) {
        self.page.within(|| elements.iter().for_each(|&element| frames::attach(&self.page.top(), element)));
    }

    /// Runs one task, if one is due, on the real clock.
    pub fn turn(&self) -> NextWake {
        self.page.within(|| self.page.turn())
    }

    /// Runs until nothing is left that is worth waiting for, until `done` says so, or until the tree has a request.
    pub fn settle(&self, patience: &mut Patience, done: &mut dyn FnMut() -> bool) -> Settled {
        self.page.within(|| self.page.settle(patience, done))
    }

    /// Runs the user's code in a frame's window. If its value is a promise, the page has to run on.
    pub fn start_evaluation(&self, frame: &Frame, code: &str) -> Option<Evaluation> {
        self.in_window(frame, |window| Evaluation::start(window, code))
    }

    pub fn finish_evaluation(&self, evaluation: Evaluation) -> Result<serde_json::Value, ScriptError> {
        self.page.within(|| evaluation.finish())
    }

    /// Acts as a user would, in the top-level window that has the focus.
    pub fn perform(&self, action: Action) -> Result<Activation, InputError> {
        self.page.within(|| {
            self.page.event_loop.renew_chains();
            input::perform(&self.page.top(), action)
        })
    }

    pub fn take_steps(&self, steps: Vec<Step>) {
        self.page.within(|| window::take_steps(&self.page, steps));
    }

    /// Asks a frame's documents whether they may be left, and the user if one of them objects.
    pub fn may_leave(&self, frame: &Frame) -> bool {
        self.in_window(frame, window::may_unload).unwrap_or(true)
    }

    /// Tells a frame's documents that they are being left.
    pub fn unload(&self, frame: &Frame) {
        self.in_window(frame, window::unload);
    }

    /// Ends the windows and workers of documents that are no longer in the tree.
    pub fn sweep(&self) {
        frames::sweep(&self.page);
    }

    /// Whether it has made so many windows that the next top-level document needs an engine of its own.
    pub fn is_worn_out(&self) -> bool {
        frames::has_too_many_windows(&self.page)
    }

    /// Whether the page holds a socket, a stream or a long poll open.
    pub fn is_listening(&self) -> bool {
        self.page.is_listening()
    }

    /// How many requests the page is still waiting for.
    pub fn pending_requests(&self) -> usize {
        self.page.awaited_requests()
    }
}

impl Drop for Scripts {
    fn drop(&mut self) {
        self.page.close();
    }
}

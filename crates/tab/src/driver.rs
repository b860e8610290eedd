//! Calls that return once the page has come to rest: settling, as a policy on top of [`Tabs::turn`].

use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use browsing::{Action, ScriptMode, Step, TabId, Visit};
use dom::{Activation, Navigation, NodeId, Ref};
use url::Position;
use web::{Patience, Settled};

use crate::error::{Error, Result};
use crate::{Mode, Page, Progress, Tabs, unscripted};

/// How often a wait for a response looks for cancellation.
const GLANCE: Duration = Duration::from_millis(50);
/// A page that one call has loaded more often than this is a poll, and waits in real time. Once more is a cookie check.
const LOADS_ON_VIRTUAL_TIME: usize = 2;
/// The page time that all the loads of one call may skip.
const SKIPPED_BY_LOADS: Duration = Duration::from_secs(15);

/// What came of an action that the page took.
#[derive(Debug)]
pub enum Outcome {
    Done,
    Disabled,
    /// The form was not sent.
    Invalid(Vec<InvalidField>),
}

impl Outcome {
    /// For a form whose controls have these validation messages.
    pub fn invalid(page: &Page, fields: Vec<(NodeId, String)>) -> Self {
        Self::Invalid(name_fields(page, fields))
    }
}

#[derive(Clone, Debug)]
pub struct InvalidField {
    pub element: Ref,
    /// Its label, or else its name.
    pub name: String,
    pub message: String,
}

/// What a call waits for, besides the loads that it sets off.
enum Wait {
    Nothing,
    /// Until the page rests, or is left.
    Rest(Patience),
    /// Through as many pages as it takes.
    Condition(Patience),
}

/// Is asked whenever the page pauses. It may end the wait by answering true.
pub type Look<'a> = &'a mut dyn FnMut(&Page) -> bool;

impl Tabs {
    /// Loads `visit` in the current tab, then wherever the page goes by itself. A failure leaves the last page that loaded.
    pub fn go(&mut self, visit: Visit) -> Result<()> {
        self.current_mut().start(visit)?;
        self.run(Wait::Nothing, &mut |_| false).map(drop)
    }

    /// The back or forward button. From a window's first page, back leads to its opener.
    pub fn traverse(&mut self, forward: bool, resubmit: bool, look: Look) -> Result<()> {
        let window = self.current_mut().came_back_from.take_if(|_| forward);
        if window.is_some_and(|window| self.select(window).is_ok()) {
            return Ok(());
        }
        let Page { group, frame, .. } = self.page();
        let Some(index) = frame.tab.history.borrow().neighbour(forward) else {
            let (tab, end) = (frame.tab.clone(), || Error::EndOfHistory { forward });
            self.select(tab.opened_by.filter(|_| !forward).ok_or_else(end)?).map_err(|_| end())?;
            tab.left_behind.set(true);
            self.current_mut().came_back_from = Some(tab.id);
            return Ok(());
        };
        let steps = group.tree.traverse(frame, index);
        if !resubmit && steps.iter().any(|step| matches!(step, Step::Load(_, visit) if !visit.is_safe())) {
            return Err(Error::NeedsResubmit);
        }
        match group.woken_engine() {
            Some(engine) => engine.take_steps(steps),
            None => unscripted::frames::take_steps(group, steps),
        }
        self.run(Wait::Rest(Patience::for_action()), look).map(drop)
    }

    /// Loads the page again. Turning its scripts on needs no request, and neither does turning them off after a POST.
    pub fn reload(&mut self, scripts: Option<bool>, resubmit: bool) -> Result<()> {
        let page = self.page();
        let source = page.source()?;
        let can_start =
            page.mode() != Mode::Scripted && source.body.can_have_scripts() && page.challenge.is_none();
        if scripts == Some(true) && can_start && !resubmit {
            return self.start_scripts(ScriptMode::On);
        }
        let held = Visit { landing: page.tab().history.borrow().here(), ..source.visit.clone() };
        let fresh = page.tab().history.borrow_mut().reload().filter(|visit| visit.is_safe() || resubmit);
        let mut visit = fresh
            .or(Some(held).filter(|held| held.is_safe() && scripts.is_some()))
            .ok_or(Error::NeedsResubmit)?;
        visit.scripts = scripts.map_or(visit.scripts, |on| ScriptMode::new(on, false));
        page.group.woken_engine();
        self.go(visit)
    }

    /// Starts the page's scripts, if they are waiting for their first need.
    pub fn need_scripts(&mut self) -> Result<()> {
        let page = self.page();
        let has_frames = || page.peek(|page| browsing::frames_in(page.dom, page.document).next().is_some());
        match page.has_scripts_on_demand() && (page.has_idle_scripts() || has_frames()) {
            true => self.start_scripts(ScriptMode::Auto),
            false => Ok(()),
        }
    }

    fn start_scripts(&mut self, mode: ScriptMode) -> Result<()> {
        self.current_mut().start_scripts(mode);
        self.run(Wait::Nothing, &mut |_| false).map(drop)
    }

    /// Acts as a user would, and lets the page respond.
    pub fn perform(&mut self, action: Action<Ref>, look: Look) -> Result<Outcome> {
        let page = self.page();
        let action = action
            .resolve(|element| self.check(element).and(page.node(element).ok_or(Error::StaleRef(element))))?;
        let typed_in = action.target().filter(|_| matches!(action, Action::Type(..) | Action::Press(..)));
        if unscripted::input::needs_engine(&action) {
            page.group.start_engine();
        }
        self.agent.user.set_acting(true);
        let activation = match page.group.woken_engine() {
            Some(engine) => engine.perform(action),
            None => unscripted::input::perform(&page.group, action),
        };
        let dom = page.group.dom.borrow();
        let field = typed_in.map(|node| dom.field_for(node)).or(dom.info(dom.document()).focused);
        field.inspect(|&field| page.tab().note_password(&dom, field));
        drop(dom);
        let outcome = activation.map(|activation| match activation {
            Activation::Disabled => Outcome::Disabled,
            Activation::Invalid(fields) => Outcome::invalid(page, fields),
            _ => Outcome::Done,
        });
        let wait = if outcome.is_ok() { Wait::Rest(Patience::for_action()) } else { Wait::Nothing };
        let ran = self.run(wait, look);
        self.agent.user.set_acting(false);
        ran.and(Ok(outcome?))
    }

    /// Runs the caller's code, which may use the whole call, and gives its value as JSON. A promise is awaited,
    /// and gives null if its page is left first.
    pub fn eval(&mut self, code: &str) -> Result<serde_json::Value> {
        let (page, tab) = (self.page(), self.page().tab().id);
        let (id, time) = (page.id(), self.agent.deadline.get().saturating_duration_since(Instant::now()));
        self.agent.user.set_acting(true);
        let engine = page.group.start_engine();
        engine.allow(time);
        let mut evaluation = engine.start_evaluation(&page.frame, code);
        let mut value = evaluation
            .take_if(|evaluation| !evaluation.is_pending())
            .map(|done| engine.finish_evaluation(done));
        let wait =
            if value.is_some() { Wait::Nothing } else { Wait::Condition(Patience::for_everything(time)) };
        let is_left = |page: &Page| page.tab().id == tab && page.id() != id;
        let ran = self.run(wait, &mut |page| {
            is_left(page) || !evaluation.as_ref().is_some_and(web::Evaluation::is_pending)
        });
        self.agent.user.set_acting(false);
        let engine =
            self.get(tab).ok().filter(|tab| tab.page.id() == id).and_then(|tab| tab.page.group.engine());
        value = value.or_else(|| Some(engine?.finish_evaluation(evaluation?)));
        let value = value.transpose()?.unwrap_or_default();
        ran.map(|_| value)
    }

    /// Lets the page's pending work run, for at most `limit` of page time.
    pub fn settle(&mut self, limit: Duration, max_iters: usize) -> Result<Settled> {
        self.page().group.woken_engine();
        self.run(Wait::Rest(Patience::for_pending_work(limit, max_iters)), &mut |_| false)
    }

    /// Runs pages until `holds` does, for at most `limit` of page time. Gives up early once nothing more can happen.
    pub fn wait_until(&mut self, limit: Duration, holds: Look) -> Result<bool> {
        self.page().group.woken_engine();
        self.run(Wait::Condition(Patience::for_change(limit)), holds)?;
        Ok(holds(self.page()))
    }

    fn run(&mut self, wait: Wait, look: Look) -> Result<Settled> {
        self.run_to_rest(wait, look).inspect_err(|_| self.give_up())
    }

    fn run_to_rest(&mut self, mut wait: Wait, look: Look) -> Result<Settled> {
        let (mut loads, mut settled) = (Loads::default(), Settled::default());
        loop {
            if self.agent.cancel.load(Ordering::Relaxed) {
                return Err(Error::Cancelled);
            }
            match (self.turn()?, &mut wait) {
                (Progress::Waiting, _) => browsing::inbox::wait(Instant::now() + GLANCE),
                (Progress::Committed(tab), wait) => loads.begin(&self.get(tab)?.page, wait),
                // Its opener has its last message to take in.
                (Progress::Closed(_), Wait::Nothing) => wait = Wait::Rest(Patience::for_action()),
                (Progress::Started | Progress::Stayed(_) | Progress::Closed(_), _) => {}
                (Progress::Idle, wait) if let Some(tab) = self.loading_tab() => {
                    let page = &self.get(tab)?.page;
                    loads.settle(page, wait);
                    if !page.group.tree.has_requests() {
                        self.finish_loading(tab)?;
                    }
                }
                (Progress::Idle, Wait::Nothing) => return Ok(settled),
                (Progress::Idle, Wait::Rest(patience) | Wait::Condition(patience)) => {
                    settled = self.page().settle(patience, look);
                    if !self.page().group.tree.has_requests() {
                        return Ok(settled);
                    }
                }
            }
        }
    }

    fn loading_tab(&self) -> Option<TabId> {
        self.all().iter().find(|tab| tab.page.is_loading).map(crate::Tab::id)
    }

    /// Ends a tab's load, or goes on to where its page refreshes at once.
    pub fn finish_loading(&mut self, id: TabId) -> Result<()> {
        let tab = self.get_mut(id)?;
        let onward = tab.page.finish_loading().map(|url| {
            let navigation = Navigation { replace: true, ..Navigation::get(url, tab.page.document()) };
            let visit = tab.page.group.tree.visit(&tab.page.group.dom.borrow(), &tab.page.frame, navigation);
            tab.start(visit)
        });
        tab.page.is_loading = false;
        onward.unwrap_or(Ok(()))
    }

    /// After a failure, leaves every page readable and nothing under way.
    fn give_up(&mut self) {
        for id in self.all().iter().map(crate::Tab::id).collect::<Vec<_>>() {
            let Ok(tab) = self.get_mut(id) else { continue };
            tab.cancel();
            if std::mem::take(&mut tab.page.is_loading) {
                tab.page.finish_loading();
            }
            tab.page.group.tree.cancel_load(&tab.page.frame);
        }
    }
}

/// The loads of one call, which share its page time.
#[derive(Default)]
struct Loads {
    paths: Vec<String>,
    skipped: Duration,
    /// What is left to the latest.
    patience: Option<Patience>,
}

impl Loads {
    fn begin(&mut self, page: &Page, wait: &mut Wait) {
        let path = page.url()[..Position::AfterPath].to_owned();
        let is_poll = self.paths.iter().filter(|earlier| **earlier == path).count() >= LOADS_ON_VIRTUAL_TIME;
        self.paths.push(path);
        let mut patience = Patience::for_load();
        patience.horizon = patience.horizon.min(SKIPPED_BY_LOADS.saturating_sub(self.skipped));
        self.patience = Some(if is_poll { patience.in_real_time() } else { patience });
        match wait {
            Wait::Condition(patience) if is_poll => *patience = patience.in_real_time(),
            Wait::Condition(_) => {}
            _ => *wait = Wait::Nothing,
        }
    }

    fn settle(&mut self, page: &Page, wait: &mut Wait) {
        let patience = self.patience.get_or_insert_with(Patience::for_load);
        let horizon = patience.horizon;
        page.settle(patience, &mut |_| false);
        if page.group.engine().is_some_and(web::Scripts::is_listening) && page.is_shell() {
            page.settle(&mut patience.for_late_content(), &mut |page| !page.is_shell());
            page.settle(patience, &mut |_| false);
        }
        let skipped = horizon - patience.horizon;
        self.skipped += skipped;
        if let Wait::Condition(patience) = wait {
            patience.horizon = patience.horizon.saturating_sub(skipped);
        }
    }
}

fn name_fields(page: &Page, fields: Vec<(NodeId, String)>) -> Vec<InvalidField> {
    let (dom, Some(&(first, _))) = (page.group.dom.borrow(), fields.first()) else { return Vec::new() };
    let view = reader::Page::new(&dom, &page.group.styles, dom.owner(first)).including_hidden(true);
    let names = reader::snapshot::Names::new(&view);
    let named = fields.into_iter().map(|(control, message)| {
        let label = Some(names.name(control)).filter(|label| !label.is_empty());
        let name = label.unwrap_or_else(|| dom.attr(control, "name").unwrap_or_default().into());
        InvalidField { element: dom.reference(control), name, message }
    });
    named.collect()
}

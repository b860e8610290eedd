//! The `Target` domain: finding pages, and attaching sessions to them. Sessions are always flat.

use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Browser, Registry};
use crate::call::{Call, Result, done, invalid, unknown};
use crate::page::Job;
use crate::session::{Session, Subject};
use crate::target::Target;

/// The first entry that matches a target's type decides.
#[derive(Clone, Deserialize)]
pub struct Filter(Vec<FilterEntry>);

#[derive(Clone, Deserialize)]
struct FilterEntry {
    #[serde(default)]
    exclude: bool,
    #[serde(rename = "type")]
    kind: Option<String>,
}

impl Default for Filter {
    fn default() -> Self {
        Self(vec![FilterEntry { exclude: false, kind: Some("page".into()) }])
    }
}

impl Filter {
    fn admits(&self, subject: &Subject) -> bool {
        let matches = |entry: &&FilterEntry| entry.kind.as_deref().is_none_or(|kind| kind == subject.kind());
        self.0.iter().find(matches).is_some_and(|entry| !entry.exclude)
    }
}

#[derive(Clone)]
pub struct AutoAttach {
    filter: Filter,
    waits: bool,
}

const BROWSER_TARGET: &str = "browser";

fn subjects_of(target: &Arc<Target>) -> [Subject; 2] {
    [Subject::Tab(target.clone()), Subject::Page(target.clone())]
}

fn info(subject: &Subject) -> Value {
    let browser = || json!({"targetId": BROWSER_TARGET, "type": "browser", "title": "", "url": "", "attached": true, "canAccessOpener": false});
    subject.target().map_or_else(browser, |target| target.info(subject.kind()))
}

pub fn handle(browser: &Arc<Browser>, call: &Call) -> Result {
    let session = &call.session;
    let named = |id: &str| match id {
        BROWSER_TARGET => Ok(Subject::Browser),
        _ => {
            browser.page(id).map(|page| if page.id == id { Subject::Page(page) } else { Subject::Tab(page) })
        }
    };
    let attach = |subject| Ok(json!({"sessionId": browser.registry().attach(session, subject, false).id}));
    match call.name() {
        "getTargets" => {
            let subjects = browser.registry().subjects(&call.or_default("filter")?);
            Ok(json!({"targetInfos": subjects.iter().map(info).collect::<Value>()}))
        }
        "getTargetInfo" => {
            let subject = call.get::<Option<&str>>("targetId")?.map_or(Ok(session.subject.clone()), named)?;
            Ok(json!({"targetInfo": info(&subject)}))
        }
        "setDiscoverTargets" => {
            let filter = call.get::<bool>("discover")?.then_some(call.or_default::<Filter>("filter")?);
            let registry = browser.registry();
            let earlier = std::mem::replace(&mut session.state().discovery, filter.clone());
            for subject in filter.iter().flat_map(|filter| registry.subjects(filter)) {
                if !earlier.as_ref().is_some_and(|earlier| earlier.admits(&subject)) {
                    session.notify("Target.targetCreated", &json!({"targetInfo": info(&subject)}));
                }
            }
            done()
        }
        "setAutoAttach" => {
            let wish =
                AutoAttach { filter: call.or_default("filter")?, waits: call.get("waitForDebuggerOnStart")? };
            browser.registry().set_auto_attach(session, call.get::<bool>("autoAttach")?.then_some(wish));
            done()
        }
        "attachToTarget" => attach(named(call.get("targetId")?)?),
        "attachToBrowserTarget" => attach(Subject::Browser),
        "detachFromTarget" => {
            let (id, target) =
                (call.get::<Option<&str>>("sessionId")?, call.get::<Option<&str>>("targetId")?);
            let is_meant = |other: &&Arc<Session>| match (id, target) {
                (Some(id), _) => other.id == id,
                (None, target) => other.subject.target().is_some_and(|page| Some(&*page.id) == target),
            };
            let own = |other: &&Arc<Session>| {
                other.parent.is_some() && Arc::ptr_eq(&other.connection, &session.connection)
            };
            let found = browser.registry().sessions.values().filter(own).find(is_meant).cloned();
            browser.detach(&found.ok_or_else(|| invalid("No session with given id"))?);
            done()
        }
        "createTarget" => {
            let target = browser.open_page(&browser.context_of(call)?, call.get("url")?)?;
            Ok(json!({"targetId": target.id}))
        }
        "closeTarget" => {
            let target = browser.page(call.get("targetId")?)?;
            call.answer(Ok(json!({"success": true})));
            browser.close_page(&target);
            done()
        }
        // Every page is in front, and has the focus.
        "activateTarget" => browser.page(call.get("targetId")?).and_then(|_| done()),
        "createBrowserContext" => browser.create_context(call),
        "getBrowserContexts" => browser.list_contexts(),
        "disposeBrowserContext" => browser.dispose_context(call),
        _ => unknown(call),
    }
}

impl Browser {
    /// Tells of a page's new URL or title.
    pub(crate) fn page_changed(&self, target: &Arc<Target>) {
        let registry = self.registry();
        if registry.pages.iter().any(|page| Arc::ptr_eq(page, target)) {
            registry.tell_discoverers(target, "Target.targetInfoChanged", |info| json!({"targetInfo": info}));
        }
    }

    /// Tells that a page's thread has failed, and closes the page.
    pub(crate) fn page_crashed(&self, target: &Arc<Target>) {
        target.sessions().iter().for_each(|session| session.notify("Inspector.targetCrashed", &json!({})));
        let params = |info: Value| json!({"targetId": info["targetId"], "status": "crashed", "errorCode": 1});
        self.registry().tell_discoverers(target, "Target.targetCrashed", params);
        self.close_page(target);
    }
}

impl Registry {
    fn subjects(&self, filter: &Filter) -> Vec<Subject> {
        let all = [Subject::Browser].into_iter().chain(self.pages.iter().flat_map(subjects_of));
        all.filter(|subject| filter.admits(subject)).collect()
    }

    fn tell_discoverers(&self, target: &Arc<Target>, method: &str, params: impl Fn(Value) -> Value) {
        for session in self.sessions.values() {
            let Some(filter) = session.state().discovery.clone() else { continue };
            for subject in subjects_of(target).iter().filter(|subject| filter.admits(subject)) {
                session.notify(method, &params(info(subject)));
            }
        }
    }

    /// Tells of a new page, and attaches those who asked for that.
    pub(super) fn announce(&mut self, target: &Arc<Target>) {
        self.tell_discoverers(target, "Target.targetCreated", |info| json!({"targetInfo": info}));
        let watchers = self.sessions.values().filter(|session| matches!(session.subject, Subject::Browser));
        for session in watchers.cloned().collect::<Vec<_>>() {
            let Some(AutoAttach { filter, waits }) = session.state().auto_attach.clone() else { continue };
            for subject in subjects_of(target).into_iter().filter(|subject| filter.admits(subject)) {
                self.attach(&session, subject, waits).state().is_automatic = true;
            }
        }
    }

    /// Ends the sessions of a page that is gone, and tells of that.
    pub(super) fn retire(&mut self, target: &Arc<Target>) {
        for subject in subjects_of(target).iter().rev() {
            let attached = self.sessions.values().filter(|session| session.subject.is(subject));
            for session in attached.cloned().collect::<Vec<_>>() {
                session.notify("Inspector.detached", &json!({"reason": "target_closed"}));
                self.remove_session(&session);
            }
        }
        self.tell_discoverers(target, "Target.targetDestroyed", |info| json!({"targetId": info["targetId"]}));
    }

    fn children(&self, parent: &Session) -> Vec<Arc<Session>> {
        let is_child =
            |session: &&Arc<Session>| session.parent.as_ref().is_some_and(|above| above.id == parent.id);
        self.sessions.values().filter(is_child).cloned().collect()
    }

    fn set_auto_attach(&mut self, session: &Arc<Session>, wish: Option<AutoAttach>) {
        session.state().auto_attach = wish.clone();
        let mut automatic = self.children(session);
        automatic.retain(|child| child.state().is_automatic);
        let Some(AutoAttach { filter, waits }) = wish else {
            return automatic.iter().for_each(|child| self.remove_session(child));
        };
        // Frames and workers have no targets of their own, so there is nothing under a page.
        let (related, waits) = match &session.subject {
            Subject::Browser => (self.pages.iter().flat_map(subjects_of).collect(), false),
            Subject::Tab(target) => {
                (vec![Subject::Page(target.clone())], waits && !target.held_by.borrow().is_empty())
            }
            Subject::Page(_) => return,
        };
        for subject in related {
            if filter.admits(&subject) && !automatic.iter().any(|child| child.subject.is(&subject)) {
                self.attach(session, subject, waits).state().is_automatic = true;
            }
        }
    }

    fn attach(&mut self, parent: &Arc<Session>, subject: Subject, waits: bool) -> Arc<Session> {
        let session = Session::new(parent.connection.clone(), subject, Some(parent.clone()));
        self.add_session(&session);
        if let Some(target) = session.subject.target().filter(|_| waits) {
            target.held_by.send_modify(|holders| holders.push(session.id.clone()));
        }
        let mut info = info(&session.subject);
        info["attached"] = true.into();
        let params = json!({"sessionId": session.id, "targetInfo": info, "waitingForDebugger": waits});
        parent.notify("Target.attachedToTarget", &params);
        session
    }

    pub(super) fn add_session(&mut self, session: &Arc<Session>) {
        self.sessions.insert(session.id.clone(), session.clone());
        if let Subject::Page(target) = &session.subject {
            target.add_session(session.clone());
        }
    }

    pub(super) fn remove_session(&mut self, session: &Arc<Session>) {
        // A client can nest sessions as deeply as it likes, so this does not recurse.
        let (mut ending, mut next) = (vec![session.clone()], 0);
        while let Some(parent) = ending.get(next).cloned() {
            ending.extend(self.children(&parent));
            next += 1;
        }
        for session in ending.iter().rev().filter(|session| self.sessions.remove(&session.id).is_some()) {
            drop(std::mem::take(&mut *session.state()));
            session.subject.target().inspect(|target| target.release(session));
            if let Subject::Page(target) = &session.subject {
                target.remove_session(session);
                target.thread.send(Job::Forget(target.clone(), session.id.clone()));
            }
            match &session.parent {
                Some(parent) => parent.notify(
                    "Target.detachedFromTarget",
                    &json!({"sessionId": session.id, "targetId": info(&session.subject)["targetId"]}),
                ),
                None => session.connection.hang_up.notify_one(),
            }
        }
    }
}

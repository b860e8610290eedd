//! What a user does to a page. Whether it can be done is decided on the mirror, by the rules of the native engine;
//! Chrome then gets real input wherever a user could give it, and a script's otherwise.

mod keyboard;
mod pointer;

use std::time::Duration;

use base64::prelude::{BASE64_STANDARD, Engine};
use browsing::{Action, Chord, Click};
use dom::{DefaultAction, Dom, NodeId, Ref, Submission, UploadFile};
use serde_json::{Value, json};
use tab::{Look, Outcome};

use crate::connection::{Channel, Wait, items, text};
use crate::driver::Patience;
use crate::error::unless_outdated;
use crate::mirror::{self, Remote};
use crate::watch::FormOutcome;
use crate::{Driver, Error, Result};

const GROUP: &str = "input";
/// Long enough for a throttled listener.
const PER_SCREEN: Duration = Duration::from_millis(70);

/// An element in our isolated world, on which the functions of `hands.js` can be called.
struct Handle {
    channel: Channel,
    object: Value,
    wait: Wait,
}

impl Handle {
    fn of(remote: &Remote, wait: Wait) -> Result<Self> {
        let world = mirror::world(&remote.channel, &remote.frame, &wait)?;
        let node = json!({"backendNodeId": remote.node, "executionContextId": world, "objectGroup": GROUP});
        let object = remote.channel.call("DOM.resolveNode", node, &wait)?["object"]["objectId"].take();
        Ok(Self { channel: remote.channel.clone(), object, wait })
    }

    fn as_argument(&self) -> Value {
        json!({"objectId": self.object})
    }

    /// `arguments` are as the protocol has them.
    fn invoke(&self, name: &str, arguments: Vec<Value>, by_value: bool) -> Result<Value> {
        let function = format!(
            "function (...given) {{ const hands =\n{}return hands.{name}(this, ...given) }}",
            include_str!("hands.js")
        );
        let call = json!({"objectId": self.object, "functionDeclaration": function,
            "arguments": arguments, "returnByValue": by_value, "userGesture": true});
        let mut answer = self.channel.call("Runtime.callFunctionOn", call, &self.wait)?;
        match &answer["exceptionDetails"] {
            Value::Null => Ok(answer["result"].take()),
            thrown => {
                Err(Error::Command { method: "the action", message: crate::eval::describe_exception(thrown) })
            }
        }
    }

    /// `arguments` is a list of plain values.
    fn call(&self, name: &str, arguments: Value) -> Result<Value> {
        let arguments = items(&arguments).iter().map(|value| json!({"value": value})).collect();
        Ok(self.invoke(name, arguments, true)?["value"].take())
    }

    /// The element that a function gives.
    fn find(&self, name: &str) -> Result<Self> {
        let object = self.invoke(name, Vec::new(), false)?["objectId"].take();
        Ok(Self { channel: self.channel.clone(), object, wait: self.wait.clone() })
    }

    fn set_files(&self, files: &[UploadFile]) -> Result<()> {
        let file = |file: &UploadFile| json!([file.name, file.mime, BASE64_STANDARD.encode(&file.bytes)]);
        self.call("setFiles", files.iter().map(file).collect()).map(drop)
    }
}

impl Driver<'_> {
    /// Acts as a user would, and lets the page respond.
    pub fn perform(&mut self, action: Action<Ref>, look: Look) -> Result<Outcome> {
        let page = self.tabs.page();
        let (group, tab, shown) = (page.group.clone(), page.frame.tab.clone(), page.id());
        let action = action.resolve(|element| {
            self.tabs.check(element).and(page.node(element).ok_or(tab::Error::StaleRef(element)))
        })?;
        if matches!(action, Action::Click(node, _) if group.dom.borrow().ignores_clicks(node)) {
            return Ok(Outcome::Disabled);
        }
        let submission = submission_by(&group.dom.borrow(), &action);
        // Its node may not outlast the action.
        let form = submission.map(|submission| group.dom.borrow().reference(submission.form));
        let typed_in =
            action.target().map(|node| group.dom.borrow().reference(group.dom.borrow().field_for(node)));
        let (window, channel) =
            self.window().map(|window| (window.target.clone(), window.channel.clone()))?;

        let ran = self.call(|driver| {
            driver.begin_acting()?;
            driver.with_target(|target| (target.form_outcome, target.chooser) = (None, None))?;
            driver.carry_out(action)?;
            driver.answer_chooser()?;
            driver.run(Patience::ACTION, look)?;
            // A script may open the chooser a moment after the click.
            match driver.answer_chooser()? {
                true => driver.run(Patience::ACTION, look).map(drop),
                false => Ok(()),
            }
        });
        channel.send("Runtime.releaseObjectGroup", json!({"objectGroup": GROUP}));

        let dom = group.dom.borrow();
        let field = typed_in.and_then(|field| dom.resolve(field)).or(dom.info(dom.document()).focused);
        field.inspect(|&field| tab.note_password(&dom, field));
        let outcome = self.watcher().with_target(&window, |target| target.form_outcome.take()).flatten();
        let invalid = match (form.and_then(|form| dom.resolve(form)), outcome) {
            (Some(form), Some(FormOutcome::Submitted)) => {
                tab.note_submission(&dom, form);
                Vec::new()
            }
            (Some(form), Some(FormOutcome::Invalid)) if self.tabs.page().id() == shown => {
                dom.invalid_controls(form)
            }
            _ => Vec::new(),
        };
        ran.map(
            |()| if invalid.is_empty() { Outcome::Done } else { Outcome::invalid(self.tabs.page(), invalid) },
        )
    }

    fn carry_out(&mut self, action: Action) -> Result<()> {
        let group = self.tabs.page().group.clone();
        let field = |node| group.dom.borrow().field_for(node);
        let is_select = |node| group.dom.borrow().tag(field(node)) == "select";
        match action {
            Action::Click(element, click) => self.click(element, click),
            Action::Drag { from, to } => self.drag(from, to),
            Action::Hover(element) => self.hover(element),
            Action::Blur(element) => self.handle(element)?.call("blur", json!([])).map(drop),
            Action::Type(node, text) if is_select(node) => self.select(field(node), &[text]),
            Action::Type(node, text) => self.replace_text(field(node), &text),
            Action::Select(node, wanted) => self.select(field(node), &wanted),
            Action::SetChecked(node, checked) => {
                let needs_click = group.dom.borrow().needs_click(field(node), checked)?;
                if needs_click { self.click(field(node), Click::default()) } else { Ok(()) }
            }
            Action::SetFiles(node, files) => {
                group.dom.borrow().accepts_files(field(node), &files)?;
                self.handle(field(node))?.set_files(&files)
            }
            Action::Submit(form, submitter) => {
                let submitter = submitter.map(|submitter| self.handle(submitter)).transpose()?;
                let arguments = submitter.iter().map(Handle::as_argument).collect();
                unless_outdated(self.handle(form)?.invoke("submit", arguments, true)).map(drop)
            }
            Action::Press(target, key) => {
                let chord = Chord::parse(&key)?;
                if let Some(target) = target {
                    self.handle(field(target))?.call("focus", json!([]))?;
                }
                self.press(&chord.key, chord.modifiers)
            }
            Action::Scroll { to, pages } => self.scroll(to, pages),
        }
    }

    fn remote(&self, node: NodeId) -> Result<Remote> {
        let remote = self.window()?.mirror.as_ref().and_then(|mirror| mirror.remote(node));
        let dom = self.tabs.page().group.dom.borrow();
        Ok(remote.ok_or_else(|| dom.wrong_element(node, "is in a file, which takes no input"))?)
    }

    fn handle(&self, node: NodeId) -> Result<Handle> {
        let stale = || tab::Error::StaleRef(self.tabs.page().group.dom.borrow().reference(node)).into();
        unless_outdated(Handle::of(&self.remote(node)?, self.wait()))?.ok_or_else(stale)
    }

    fn select(&self, select: NodeId, wanted: &[String]) -> Result<()> {
        let dom = self.tabs.page().group.dom.borrow();
        let (all, wanted) = (dom.options(select), wanted.iter().map(String::as_str).collect::<Vec<_>>());
        let chosen = dom.find_options(select, &wanted)?;
        let places: Vec<_> =
            chosen.iter().filter_map(|option| all.iter().position(|other| other == option)).collect();
        unless_outdated(self.handle(select)?.call("select", json!([places]))).map(drop)
    }

    fn scroll(&mut self, element: Option<NodeId>, screens: Option<f64>) -> Result<()> {
        let dom = self.tabs.page().group.dom.borrow();
        // A frame stands for its page.
        let inner = element.and_then(|element| dom.content_document(element));
        let root = dom.child_elements(inner.unwrap_or(dom.document())).next();
        let start = if inner.is_some() { root } else { element.or(root) };
        drop(dom);
        let Some(start) = start.map(|start| self.handle(start)).transpose()? else { return Ok(()) };
        start.call("planScroll", json!([screens]))?;
        while unless_outdated(start.call("scrollOn", json!([])))? == Some(true.into())
            && self.time_to_settle() > PER_SCREEN * 20
        {
            self.pass(PER_SCREEN)?;
        }
        Ok(())
    }

    /// Gives whether a file chooser was open.
    fn answer_chooser(&self) -> Result<bool> {
        let Ok(Some(remote)) = self.with_target(|target| target.chooser.take()) else { return Ok(false) };
        let (page, input) = (self.tabs.page(), Handle::of(&remote, self.wait())?);
        // Its input is often in no document, and so not in the mirror.
        let dom = &mut Dom::new(Default::default());
        let copy = dom.create_html_element(dom.document(), "input");
        items(&input.call("attributes", json!([]))?)
            .iter()
            .for_each(|pair| dom.set_attr(copy, text(&pair[0]), text(&pair[1])));
        if let Some(files) = self.tabs.agent.user.choose_files(page.tab(), dom, copy) {
            input.set_files(&files)?;
        }
        Ok(true)
    }

    /// Lets the page run for the moment between two steps. False if it has been left meanwhile.
    fn pause(&mut self, moment: Duration) -> Result<bool> {
        let shown = self.tabs.page().id();
        self.run(Patience::moment(moment), &mut |_| false)?;
        Ok(self.tabs.page().id() == shown)
    }

    /// Sends input to the page, which may close or be left before it answers.
    fn send(&self, method: &'static str, params: Value) -> Result<()> {
        unless_outdated(self.window()?.channel.call(method, params, &self.wait())).map(drop)
    }
}

/// The form that an action would send, unless a script stepped in.
fn submission_by(dom: &Dom, action: &Action) -> Option<Submission> {
    let by_click = |node| match dom.flat_path(node).find_map(|element| dom.default_action(element, node))? {
        DefaultAction::Submit(submission) => Some(submission),
        _ => None,
    };
    match *action {
        Action::Submit(form, submitter) => Some(Submission { form, submitter }),
        Action::Click(node, _) => by_click(node),
        Action::Press(target, _) => {
            let documents = browsing::documents(dom, dom.document());
            let focused = documents.into_iter().rev().find_map(|document| dom.info(document).focused);
            let field = dom.field_for(target.or(focused)?);
            by_click(field).or_else(|| dom.implicit_submission(field))
        }
        _ => None,
    }
}

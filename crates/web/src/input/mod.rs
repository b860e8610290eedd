//! What a user does to a page: focus, clicks, keys and form submission, with the events that Chromium sends.
//!
//! The default actions themselves are in `dom::forms`; this folder wraps them in events.

pub(crate) mod activation;
mod choice;
pub(crate) mod commands;
mod editing;
pub(crate) mod focus;
mod hit_test;
mod keyboard;
mod keys;
mod pointer;
mod rich_text;
pub(crate) mod submission;
mod tab_order;
pub(crate) mod text_field;

use std::cell::{Cell, RefCell};

use ::dom::{Activation, InputError, InputType, Submission};
use browsing::Action;

use self::keys::Chord;
pub use self::submission::form_data;
use crate::bindings::*;
use crate::geometry;

pub static MODULE: Module = Module::new()
    .partials(&[("Element", pointer::CAPTURE)])
    .libraries(&[&TRANSFER])
    .activation(activation::begin)
    .render(focus::autofocus)
    .holds(|page, hold| page.state::<Input>().edited.borrow().iter().for_each(|(field, _)| hold(*field)));

static TRANSFER: Library = library!("input/transfer.js")
    .globals(&["DataTransfer", "DataTransferItem", "DataTransferItemList"])
    .natives(&[method("fileList", 1, |c| crate::html::file_list(c, c.value(0)))])
    .exposed(Exposure::Window);

/// The page's state of input.
#[derive(Default)]
struct Input {
    /// What the current action has come to. A navigation is left with the page instead.
    outcome: Cell<Option<Activation>>,
    /// The field that owes a `change` event, and its value before the edits.
    edited: RefCell<Option<(NodeId, String)>>,
    /// The element that has captured the pointer, during a click.
    capture: Cell<Option<NodeId>>,
    /// The algorithms under way that the standard keeps from being entered again, and their elements.
    running: RefCell<Vec<(&'static str, NodeId)>>,
}

fn set_outcome(cx: &Realm, outcome: Activation) {
    cx.page.state::<Input>().outcome.set(Some(outcome));
}

/// Runs `steps`, unless the algorithm `name` is already running for `element`.
fn unless_running<T>(
    cx: &Realm,
    name: &'static str,
    element: NodeId,
    steps: impl FnOnce() -> Result<T>,
) -> Result<Option<T>> {
    let input = cx.page.state::<Input>();
    if input.running.borrow().contains(&(name, element)) {
        return Ok(None);
    }
    input.running.borrow_mut().push((name, element));
    let result = steps();
    input.running.borrow_mut().pop();
    result.map(Some)
}

/// Why an action stopped.
enum Stop {
    Refused(InputError),
    Script(Error),
}

impl From<InputError> for Stop {
    fn from(error: InputError) -> Self {
        Self::Refused(error)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Script(error)
    }
}

pub fn perform(window: &Realm, action: Action) -> Result<Activation, InputError> {
    let input = window.page.state::<Input>();
    input.outcome.take();
    let realm = action.target().and_then(|target| window.page.realm_of(target));
    let cx = realm.as_deref().unwrap_or(window);
    let result = run(cx, action);
    cx.flush_effects();
    match result {
        Err(Stop::Refused(error)) => return Err(error),
        Err(Stop::Script(error)) => cx.report_exception(error),
        Ok(()) => {}
    }
    Ok(input.outcome.take().unwrap_or(Activation::None))
}

fn run(cx: &Realm, action: Action) -> Result<(), Stop> {
    let field = |node| cx.dom().field_for(node);
    let is_select = |node| cx.dom().tag(field(node)) == "select";
    match action {
        Action::Click(element) => pointer::click(cx, element)?,
        Action::Hover(element) => pointer::hover(cx, element)?,
        Action::Type(node, text) if is_select(node) => choice::select(cx, field(node), &[text])?,
        Action::Type(node, text) => {
            let text = cx.dom().accepted_text(field(node), &text)?;
            keyboard::fill(cx, field(node), &text)?;
        }
        Action::Select(node, wanted) => choice::select(cx, field(node), &wanted)?,
        Action::SetChecked(node, checked) => set_checked(cx, field(node), checked)?,
        Action::SetFiles(node, files) => choice::set_files(cx, field(node), files)?,
        Action::Submit(form, submitter) => submission::request(cx, Submission { form, submitter })?,
        Action::Press(target, key) => {
            let chord = Chord::parse(&key)?;
            if let Some(target) = target {
                keyboard::aim_at(cx, field(target))?;
            }
            keyboard::press(cx, &chord)?;
        }
        Action::Scroll { to: Some(element), .. } => geometry::scroll_into_view(cx, element),
        Action::Scroll { pages, .. } => pointer::wheel(cx, pages)?,
    }
    Ok(())
}

fn set_checked(cx: &Realm, input: NodeId, checked: bool) -> Result<(), Stop> {
    let refuse = |why| Err(cx.dom().wrong_element(input, why).into());
    let kind = cx.dom().input_type(input);
    let is_done = || cx.dom().checked(input) == checked;
    match kind {
        _ if !kind.is_checkable() => refuse("is not a check box or a radio button; click it"),
        _ if is_done() => Ok(()),
        _ if cx.dom().is_disabled(input) => Err(InputError::Disabled.into()),
        InputType::Radio if !checked => refuse("is unchecked only by checking another of its group"),
        _ => Ok(pointer::click(cx, input)?),
    }
}

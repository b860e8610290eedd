//! What a user does to a page: focus, clicks, keys and form submission, with the events that Chromium sends.
//!
//! The default actions themselves are in `dom::forms`; this folder wraps them in events.

pub(crate) mod activation;
mod choice;
pub mod clipboard;
pub(crate) mod commands;
mod cover;
mod drag_and_drop;
mod editing;
pub(crate) mod focus;
mod hit_test;
mod keyboard;
mod mouse;
mod mouse_events;
mod pointer;
mod raw;
mod rich_text;
mod scrolling;
pub(crate) mod submission;
mod tab_order;
pub(crate) mod text_field;
mod typing;

use std::cell::{Cell, RefCell};
use std::time::Duration;

use ::dom::{Activation, InputError, Submission};
use browsing::{Action, Button, Chord, Click, Key, Modifiers};

pub use self::drag_and_drop::is_under_way as is_dragging;
pub use self::raw::{MouseChange, RawInput, send};
pub use self::submission::form_data;
use crate::bindings::*;
use crate::event_loop::Patience;
use crate::events::Event;

pub static MODULE: Module = Module::new()
    .partials(&[("Element", mouse::CAPTURE)])
    .libraries(&[&TRANSFER])
    .activation(activation::begin)
    .render(|cx| {
        focus::fix_up(cx);
        focus::autofocus(cx);
    })
    .holds(|page, hold| {
        let input = page.state::<Input>();
        input.edited.borrow().iter().for_each(|(field, _)| hold(*field));
        input.in_hand.borrow().iter().for_each(|node| hold(*node));
        mouse::holds(page, hold);
        drag_and_drop::holds(page, hold);
    });

static TRANSFER: Library = library!("input/transfer.js")
    .globals(&["DataTransfer", "DataTransferItem", "DataTransferItemList"])
    .natives(&[method("fileList", 1, |c| crate::html::file_list(c, c.value(0)))])
    .exposed(Exposure::Window);

/// A `DataTransfer` of these texts, by format.
fn transfer_of<'a>(cx: &Realm, data: impl IntoIterator<Item = (&'a str, &'a str)>) -> Result {
    let texts: Vec<_> = data.into_iter().flat_map(<[&str; 2]>::from).map(|text| cx.string(text)).collect();
    cx.call_library(&TRANSFER, "transferOf", &texts)
}

fn with_modifiers(event: Event, Modifiers { alt, control, meta, shift }: Modifiers) -> Event {
    event.with("altKey", alt).with("ctrlKey", control).with("metaKey", meta).with("shiftKey", shift)
}

/// The page's state of input.
#[derive(Default)]
struct Input {
    /// What the current action has come to. A navigation is left with the page instead.
    outcome: Cell<Option<Activation>>,
    /// The field that owes a `change` event, and its value before the edits.
    edited: RefCell<Option<(NodeId, String)>>,
    /// The nodes that the current action comes back to after a pause.
    in_hand: RefCell<Vec<NodeId>>,
    /// Whether the click being dispatched would open a link in a new tab.
    asks_for_tab: Cell<bool>,
    /// The algorithms under way that the standard keeps from being entered again, and their elements.
    running: RefCell<Vec<(&'static str, NodeId)>>,
}

fn set_outcome(cx: &Realm, outcome: Activation) {
    cx.page.state::<Input>().outcome.set(Some(outcome));
}

/// Lets the page run for the moment that a user takes between two steps. The nodes `in_hand` are not freed,
/// whatever it does with them. False if there is no page left to go on with.
fn pause(cx: &Realm, moment: Duration, in_hand: &[NodeId]) -> bool {
    cx.page.state::<Input>().in_hand.borrow_mut().extend(in_hand);
    let mut patience = Patience::for_action();
    patience.horizon = moment;
    cx.page.settle(&mut patience, &mut || false);
    cx.is_active() && !cx.page.tree.has_requests() && cx.page.runtime.poll().is_none()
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
    input.in_hand.replace(Vec::from_iter(action.target()));
    let result = run(cx, action);
    input.in_hand.take();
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
    if let Action::Click(element, _)
    | Action::Drag { from: element, .. }
    | Action::Type(element, _)
    | Action::Select(element, _)
    | Action::SetChecked(element, _) = action
        && let Some(dialog) = cover::modal_over(cx, element)
    {
        return Err(InputError::Covered(cx.dom().reference(dialog)).into());
    }
    match action {
        Action::Click(element, click) => pointer::click(cx, element, click)?,
        Action::Drag { from, to } => pointer::drag(cx, from, to)?,
        Action::Hover(element) => pointer::approach(cx, element, Modifiers::default()).map(drop)?,
        Action::Blur(element) => focus::blur(cx, element)?,
        Action::Type(node, text) if is_select(node) => choice::select(cx, field(node), &[text])?,
        Action::Type(node, text) => typing::replace_text(cx, field(node), &text)?,
        Action::Select(node, wanted) => choice::select(cx, field(node), &wanted)?,
        Action::SetChecked(node, checked) => {
            if cx.dom().needs_click(field(node), checked)? {
                pointer::click(cx, field(node), Click::default())?;
            }
        }
        Action::SetFiles(node, files) => choice::set_files(cx, field(node), files)?,
        Action::Submit(form, submitter) => submission::request(cx, Submission { form, submitter })?,
        Action::Press(target, key) => {
            let chord = Chord::parse(&key)?;
            if let Some(target) = target {
                keyboard::aim_at(cx, field(target))?;
            }
            keyboard::press(cx, &chord.key, chord.modifiers)?;
        }
        Action::Scroll { to, pages } => scrolling::scroll(cx, to, pages)?,
    }
    Ok(())
}

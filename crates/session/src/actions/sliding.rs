//! Setting a slider or a spin button that scripts draw, with the keys that ARIA gives them.

use browsing::Action;
use dom::{Dom, InputType, NodeId, Ref};
use reader::{Page, Presence};

use super::{Actor, Attempt, Failure, controls};

const MAX_KEYS: usize = 200;
/// A goal that is more steps away than this is approached with Page Up and Page Down.
const FAR_STEPS: f64 = 10.0;
/// Steps such as 0.1 do not add up exactly.
const TOLERANCE: f64 = 1e-9;

fn number(dom: &Dom, slider: NodeId, name: &str) -> Option<f64> {
    dom.attr(slider, name)?.trim().parse().ok()
}

pub(super) fn position(dom: &Dom, slider: NodeId) -> Option<f64> {
    match dom.tag(slider) {
        "input" => dom.value(slider).parse().ok(),
        _ => number(dom, slider, "aria-valuenow"),
    }
}

/// Whether it is a range input behind a face that scripts draw. Those report a value once a key or a drag ends.
pub(super) fn is_restyled_range(page: &Page, field: NodeId) -> bool {
    page.dom.input_type(field) == InputType::Range
        && page.dom.info(field).scripting
        && page.presence(field) == Presence::Concealed
}

/// For a range input, which can be put there at once: the value that is one step short of `goal`.
fn step_short_of(dom: &Dom, slider: NodeId, goal: f64) -> Option<String> {
    let step = (dom.tag(slider) == "input").then(|| dom.numeric_range(slider).step)??;
    let now = position(dom, slider)?;
    let short = InputType::Range.to_text(goal - step.copysign(goal - now));
    dom.accepted_text(slider, &short).ok().filter(|_| (goal - now).abs() > step)
}

/// The slider, or the part of it that takes the focus.
fn key_target(dom: &Dom, slider: NodeId) -> NodeId {
    controls::elements(dom, slider).find(|&node| dom.has_attr(node, "tabindex")).unwrap_or(slider)
}

pub(super) fn is_at(position: f64, goal: f64) -> bool {
    (position - goal).abs() <= TOLERANCE * goal.abs().max(1.0)
}

/// The position that `text` names, if the slider has it.
pub(super) fn goal(dom: &Dom, slider: NodeId, text: &str) -> Result<f64, String> {
    let min = number(dom, slider, "aria-valuemin").unwrap_or(f64::NEG_INFINITY);
    let max = number(dom, slider, "aria-valuemax").unwrap_or(f64::INFINITY);
    let goal = text.trim().parse::<f64>().ok().filter(|goal| goal.is_finite() && (min..=max).contains(goal));
    goal.ok_or_else(|| format!("it takes a number from {min} to {max}"))
}

/// Presses keys for as long as they bring the slider nearer to `goal`.
pub(super) fn slide(actor: &mut Actor, slider: Ref, goal: f64) -> Attempt<()> {
    let read = |actor: &Actor| {
        let position = actor.look_at(slider, |page, node| position(page.dom, node))?;
        position.ok_or_else(|| Failure::Refused("it does not say where it stands; use press or drag".into()))
    };
    let (handle, short) = actor.look_at(slider, |&Page { dom, .. }, node| {
        (dom.reference(key_target(dom, node)), step_short_of(dom, node, goal))
    })?;
    short.map(|short| actor.perform(Action::Type(slider, short))).transpose()?;
    let (mut now, mut keys_left) = (read(actor)?, MAX_KEYS);
    // Which arrows a slider answers depends on its direction.
    for [down, up] in [["ArrowLeft", "ArrowRight"], ["ArrowDown", "ArrowUp"]] {
        let (mut step, mut has_pages) = (f64::INFINITY, true);
        while !is_at(now, goal) && keys_left > 0 {
            let (before, distance) = (now, (goal - now).abs());
            let by_page = has_pages && distance > step * FAR_STEPS;
            let keys = if by_page { ["PageDown", "PageUp"] } else { [down, up] };
            actor.perform(Action::Press(Some(handle), keys[usize::from(goal > now)].into()))?;
            (now, keys_left) = (read(actor)?, keys_left - 1);
            let is_nearer = (goal - now).abs() < distance;
            match by_page {
                true => has_pages = is_nearer,
                false if is_nearer => step = (now - before).abs(),
                false => break,
            }
        }
    }
    Ok(())
}

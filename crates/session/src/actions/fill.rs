//! `fill` and `type`: check what can be checked, set each field, then read them all back.

use std::collections::HashSet;
use std::time::Instant;

use browsing::{Action, Click};
use dom::{NodeId, Ref};
use reader::Page;
use serde_json::{Map, Value};

use super::fields::{Fields, Found, listing, plain};
use super::picking::pick;
use super::plan::{Objection, Planner, Step, Work};
use super::read_back::{self, Expectation, Reading};
use super::{Actor, Attempt, Failure};
use super::{code_boxes, controls, reach, sending, sliding};
use crate::files;
use crate::passwords::MASK;
use crate::strings::shorten;

const MAX_QUOTED_CHARS: usize = 80;

/// A control that has been set, and is yet to be read back.
struct Pledge {
    /// What the caller called it.
    key: String,
    control: Ref,
    expected: Expectation,
    is_private: bool,
}

/// Gives what the field then holds.
pub(crate) fn type_into(actor: &mut Actor, field: Ref, text: &str) -> Attempt<String> {
    let step =
        actor.look_at(field, |page, node| Planner { page, secrets: &actor.cx.secrets }.typing(node, text))?;
    let step = step.map_err(|objection| Failure::Refused(objection.why))?;
    let (control, is_private, page) = (step.control, step.is_private, actor.page().id());
    let pledges = take(actor, step, &field.to_string())?;
    let is_spread = pledges.len() != 1;
    if actor.page().id() == page {
        verify(actor, pledges, None)?;
    }
    // An editor's text area, or one box of a row, does not hold the whole text.
    let whole = |page: &Page, node| {
        Some(read_back::value(page, node)).filter(|_| !is_spread && page.is_readable(node))
    };
    let value = actor.look_at(control, whole).ok().flatten().unwrap_or_else(|| text.into());
    Ok(if is_private { MASK.into() } else { value })
}

/// Sets the fields, in the order given, and returns the control of the last if its page is still there.
pub(crate) fn fill(
    actor: &mut Actor,
    values: &Map<String, Value>,
    form: Option<Ref>,
    is_to_be_sent: bool,
) -> Attempt<Option<Ref>> {
    let steps = plan(actor, values, form).or_else(|_| {
        // What a page of frames lacks may be inside them.
        actor.page().load_frames();
        plan(actor, values, form)
    });
    let steps = steps.map_err(|failure| failure.reworded(|why| format!("nothing was changed: {why}")))?;
    let (page, mut pledges, mut last) = (actor.page().id(), Vec::new(), None);
    for (done, (step, (key, value))) in steps.into_iter().zip(values).enumerate() {
        let stopped = |failure: Failure| match done {
            0 => failure,
            _ => failure.reworded(|why| format!("{why}; the fields before it are set")),
        };
        if actor.page().id() != page {
            return Err(Failure::Refused(format!(
                "an earlier field loaded another page, so {key:?} is not set"
            )));
        }
        if Instant::now() >= actor.cx.tabs.agent.deadline.get() {
            return Err(stopped(Failure::Refused(format!(
                "the call's time ran out at {key:?} (--timeout-ms)"
            ))));
        }
        // The step waited for an earlier field, or scripts have drawn the form again.
        let step = match step.filter(|step| actor.has_element(step.control)) {
            Some(step) => step,
            None => plan_one(actor, key, value, form).map_err(stopped)?,
        };
        last = Some(step.control);
        let taken = take(actor, step, &format!("{key:?}"));
        pledges.extend(taken.map_err(|failure| stopped(failure.reworded(|why| format!("{key:?}: {why}"))))?);
    }
    // The click on the button would take the focus, and a field may change its value on losing that.
    let is_left = |&last: &Ref| is_to_be_sent && actor.look_at(last, sending::has_button).unwrap_or(false);
    if let Some(last) = last.filter(is_left) {
        actor.perform(Action::Blur(last))?;
    }
    if actor.page().id() != page {
        return Ok(None);
    }
    verify(actor, pledges, form)?;
    let redrawn = |actor: &mut Actor| {
        Some(plan_one(actor, values.keys().next_back()?, values.values().next_back()?, form).ok()?.control)
    };
    Ok(last.filter(|&last| actor.has_element(last)).or_else(|| redrawn(actor)))
}

fn plan_one(actor: &mut Actor, key: &str, value: &Value, form: Option<Ref>) -> Attempt<Step> {
    let steps = plan(
        actor,
        &Map::from_iter([(key.to_owned(), value.clone())]),
        form.filter(|&form| actor.has_element(form)),
    )?;
    Ok(steps.into_iter().flatten().next().expect("a first step never waits"))
}

/// A step for each value, or `None` where that has to wait for the fields before it.
fn plan(actor: &mut Actor, values: &Map<String, Value>, form: Option<Ref>) -> Attempt<Vec<Option<Step>>> {
    let steps =
        actor.page().read(|page| plan_all(&Planner { page, secrets: &actor.cx.secrets }, values, form));
    let mut steps = steps.map_err(Failure::Refused)?;
    for step in steps.iter_mut().flatten() {
        if let Work::Choose(paths) = &step.work {
            step.work = Work::Upload(files::uploads(&actor.cx.config, paths)?);
        }
    }
    Ok(steps)
}

fn take(
    actor: &mut Actor,
    Step { control, work, is_private, warning }: Step,
    key: &str,
) -> Attempt<Vec<Pledge>> {
    let pledge = |control, expected| Pledge { key: key.into(), control, expected, is_private };
    let mut pledges = Vec::new();
    match work {
        Work::Type(text) => {
            actor.perform(Action::Type(control, text.clone()))?;
            let row = actor.look_at(control, |page, node| code_boxes::shown_by_typing(page, node, &text));
            match row.ok().flatten() {
                Some(boxes) => {
                    pledges.extend(spread(actor, boxes)?.into_iter().map(|(own, text)| pledge(own, text)))
                }
                None => pledges.push(pledge(control, Expectation::Text(text))),
            }
        }
        Work::Spread(boxes) => {
            pledges.extend(spread(actor, boxes)?.into_iter().map(|(own, text)| pledge(own, text)));
        }
        Work::Slide(goal) => {
            sliding::slide(actor, control, goal)?;
            pledges.push(pledge(control, Expectation::Position(goal)));
        }
        Work::Select(options) => {
            actor.perform(Action::Select(control, options.clone()))?;
            // A picker that stands for the select may not listen to it.
            if let Ok(Some((picker, labels))) = actor.look_at(control, unshown_options) {
                pick(actor, picker, &labels)?;
            }
            pledges.push(pledge(control, Expectation::Options(options)));
        }
        Work::Pick(picker, options) => {
            pledges
                .extend(pick(actor, picker, &options)?.into_iter().map(|expected| pledge(picker, expected)));
        }
        Work::Check(states) => {
            for (member, on) in states {
                set_checked(actor, member, on)?;
                pledges.push(pledge(member, Expectation::Checked(on)));
            }
        }
        Work::Upload(files) => actor.perform(Action::SetFiles(control, files))?,
        Work::Choose(_) => unreachable!("files are read when the steps are planned"),
    }
    warning.into_iter().for_each(|warning| actor.warn(warning));
    Ok(pledges)
}

/// Types a character in each box. A page that sends the code at once may clear the boxes, so then nothing is expected.
fn spread(actor: &mut Actor, boxes: Vec<(Ref, String)>) -> Attempt<Vec<(Ref, Expectation)>> {
    let requests = |actor: &Actor| actor.cx.records.activity.borrow().requests.len();
    let (page, before, mut expected) = (actor.page().id(), requests(actor), Vec::new());
    for (mut next, character) in boxes {
        if !actor.has_element(next) && actor.page().id() == page {
            let focused =
                |page: &Page| controls::focused(page.dom, page.document).map(|node| page.dom.reference(node));
            next = actor.page().read(focused).unwrap_or(next);
        }
        actor.perform(Action::Type(next, character.clone()))?;
        expected.push((next, Expectation::Text(character)));
    }
    expected.retain(|_| requests(actor) == before);
    Ok(expected)
}

fn set_checked(actor: &mut Actor, control: Ref, on: bool) -> Attempt<()> {
    let state = |page: &Page, node| {
        (page.dom.tag(node) == "input" && page.dom.checked(node) != on, controls::is_checked(page.dom, node))
    };
    match actor.look_at(control, state)? {
        (_, is_on) if is_on == on => Ok(()),
        (true, _) => actor.perform(Action::SetChecked(control, on)),
        (false, _) => actor.perform(Action::Click(control, Click::default())),
    }
}

/// Fails if a value did not hold. A field that the page has since taken away is not judged.
fn verify(actor: &mut Actor, pledges: Vec<Pledge>, form: Option<Ref>) -> Attempt<()> {
    let readings: Vec<_> = actor.page().read(|page| {
        let fields =
            std::cell::LazyCell::new(|| Fields::of(page, form.and_then(|form| page.dom.resolve(form))));
        let redrawn = |pledge: &Pledge| match (
            &pledge.expected,
            &fields.matching(page, pledge.key.trim_matches('"'))[..],
        ) {
            (Expectation::Text(_) | Expectation::Options(_), &[found]) => fields.single(found),
            _ => None,
        };
        let control = |pledge: &Pledge| {
            page.dom
                .resolve(pledge.control)
                .filter(|&node| page.dom.is_connected(node))
                .or_else(|| redrawn(pledge))
        };
        pledges
            .iter()
            .map(|pledge| control(pledge).map(|node| read_or_follow(page, node, &pledge.expected)))
            .collect()
    });
    let mut lost = Vec::new();
    for (pledge, (reading, successor)) in
        pledges.iter().zip(readings).filter_map(|(pledge, reading)| Some((pledge, reading?)))
    {
        let key = &pledge.key;
        let quoted = |value: &str| match pledge.is_private && !value.is_empty() {
            true => "another value".to_owned(),
            false => format!("{:?}", shorten(value, MAX_QUOTED_CHARS)),
        };
        if let Some(successor) = successor {
            actor.warn(format!("{key} passed the focus to {successor}, which took the text"));
        }
        match (reading, &pledge.expected) {
            (Reading::Rewritten(shown), Expectation::Text(typed)) if pledge.is_private => {
                actor.cx.secrets.note_rewriting(typed, &shown);
            }
            (Reading::Rewritten(shown), _) => {
                actor.warn(format!("{key} was rewritten as {}", quoted(&shown)))
            }
            (Reading::Lost(instead), _) => lost.push(format!("{key} now holds {}", quoted(&instead))),
            (Reading::Held, _) => {}
        }
    }
    match lost.is_empty() {
        true => Ok(()),
        false => {
            Err(Failure::Refused(format!("the page did not keep a value: {}", listing(lost.into_iter()))))
        }
    }
}

/// The picker that stands for `select`, and the chosen options that it does not show.
fn unshown_options(page: &Page, select: NodeId) -> Option<(Ref, Vec<String>)> {
    let (dom, picker) = (page.dom, reach::picker_for(page, select)?);
    let face = plain(&read_back::face(page, picker));
    let chosen = dom.selected_options(select).into_iter().filter(|&option| !dom.value(option).is_empty());
    let labels = chosen.map(|option| dom.option_label(option)).filter(|label| !face.contains(&plain(label)));
    Some((dom.reference(picker), labels.collect()))
}

/// Reads `control`, or else the field to which it passed the focus.
fn read_or_follow(page: &Page, control: NodeId, expected: &Expectation) -> (Reading, Option<Ref>) {
    let own = read_back::read(page, control, expected);
    let is_lost_text = matches!((&own, expected), (Reading::Lost(_), Expectation::Text(_)));
    let took_it = |&other: &NodeId| {
        is_lost_text && other != control && read_back::read(page, other, expected) == Reading::Held
    };
    match controls::focused(page.dom, control).filter(took_it) {
        Some(other) => (Reading::Held, Some(page.dom.reference(other))),
        None => (own, None),
    }
}

fn plan_all(
    planner: &Planner,
    values: &Map<String, Value>,
    form: Option<Ref>,
) -> Result<Vec<Option<Step>>, String> {
    let (page, dom) = (planner.page, planner.page.dom);
    let fields = Fields::of(page, form.and_then(|form| dom.resolve(form)));
    let matches: Vec<_> = values.keys().map(|key| fields.matching(page, key)).collect();
    // "Email" beside "Password" means the login form's, not the newsletter's.
    let sure_forms: HashSet<_> =
        matches.iter().filter(|found| found.len() == 1).map(|found| fields.field(found[0]).form).collect();
    let is_in_sure_form = |found: &Found| sure_forms.contains(&fields.field(*found).form);
    let plan = |(index, ((key, value), mut found)): (usize, ((&String, &Value), Vec<Found>))| {
        if found.iter().any(is_in_sure_form) {
            found.retain(is_in_sure_form);
        }
        match found[..] {
            [found] => match planner.setting(&fields, found, key.parse::<Ref>().is_ok(), value) {
                Ok(step) => Ok(Some(step)),
                Err(Objection { may_pass: true, .. }) if index > 0 && dom.info(page.document).scripting => {
                    Ok(None)
                }
                Err(Objection { why, .. }) => Err(format!("{key:?}: {why}")),
            },
            [] => Err(format!(
                "no field is called {key:?}; the fields are: {}",
                fields.list(dom, fields.every())
            )),
            _ => Err(format!("{key:?} is ambiguous; give one of these refs: {}", fields.list(dom, found))),
        }
    };
    values.iter().zip(matches).enumerate().map(plan).collect()
}

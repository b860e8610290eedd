//! `fill`: many fields at once. Everything is checked before anything is changed.

use browsing::Action;
use dom::{Dom, InputType, NodeId, Ref, UploadFile};
use serde_json::{Map, Value};

use super::fields::{self, Field, Found};
use super::{Actor, Attempt, Failure};
use crate::config::Config;
use crate::context::Context;
use crate::files;

/// What it takes to give one field its value.
struct Step {
    control: Ref,
    actions: Vec<Action<Ref>>,
}

/// Sets the fields, in the order given, and returns the control of the last.
pub(crate) fn fill(
    actor: &mut Actor,
    values: &Map<String, Value>,
    form: Option<Ref>,
) -> Attempt<Option<Ref>> {
    let steps = plan(actor.cx, values, form).or_else(|_| {
        // What a page of frames lacks may be inside them.
        actor.page().load_frames();
        plan(actor.cx, values, form)
    })?;
    let (page, mut last) = (actor.page().id(), None);
    for (mut step, (key, value)) in steps.into_iter().zip(values) {
        if actor.page().id() != page {
            return Err(Failure::Refused(format!(
                "an earlier field loaded another page, so {key:?} is not set"
            )));
        }
        if actor.cx.tabs.check(step.control).is_err() {
            // Scripts drew the form again after an earlier field.
            step = plan(actor.cx, &Map::from_iter([(key.clone(), value.clone())]), None)?.remove(0);
        }
        for action in step.actions {
            actor.perform(action)?;
        }
        last = Some(step.control).filter(|_| actor.page().id() == page);
    }
    Ok(last)
}

fn plan(cx: &Context, values: &Map<String, Value>, form: Option<Ref>) -> Attempt<Vec<Step>> {
    let mut all: Vec<Field> = cx.page().read_each(fields::fields_of).into_iter().flatten().collect();
    cx.page().peek(|&reader::Page { dom, .. }| {
        let form = form.and_then(|form| dom.resolve(form));
        all.retain(|field| {
            form.is_none_or(|form| field.form == Some(form) || dom.contains(form, field.controls[0]))
        });

        let matches: Vec<_> = values.keys().map(|key| fields::matching(dom, &all, key)).collect();
        // "Email" beside "Password" means the login form's, not the newsletter's.
        let sure_forms: Vec<_> =
            matches.iter().filter(|found| found.len() == 1).map(|found| found[0].field.form).collect();
        let plan = |((key, value), found): ((&String, &Value), Vec<Found>)| {
            let found = fields::preferring(found, |found| sure_forms.contains(&found.field.form));
            let problem = match found[..] {
                [found] => match step(&cx.config, dom, found, value) {
                    Err(Failure::Refused(why)) => format!("{key:?}: {why}"),
                    outcome => return outcome,
                },
                [] => {
                    let every = all.iter().map(|field| Found { field, control: None });
                    format!("no field is called {key:?}; the fields are: {}", fields::list(dom, every))
                }
                _ => format!(
                    "{key:?} is ambiguous; give one of these refs: {}",
                    fields::list(dom, found.into_iter())
                ),
            };
            Err(Failure::Refused(format!("nothing was changed: {problem}")))
        };
        values.iter().zip(matches).map(plan).collect()
    })
}

fn step(config: &Config, dom: &Dom, found: Found, value: &Value) -> Attempt<Step> {
    let node = found.control.unwrap_or(found.field.controls[0]);
    let refuse = |cause: dom::InputError| Failure::Refused(cause.to_string());
    let (control, texts) = (dom.reference(node), texts(value)?);
    let borrowed: Vec<&str> = texts.iter().map(String::as_str).collect();
    let actions = match (dom.tag(node), dom.input_type(node)) {
        ("input", kind) if kind.is_checkable() => choose(dom, found, &borrowed)?,
        ("input", InputType::File) => {
            let uploads =
                texts.iter().map(|name| upload(config, name)).collect::<crate::error::Result<Vec<_>>>()?;
            dom.accepts_files(node, &uploads).map_err(refuse)?;
            vec![Action::SetFiles(control, uploads)]
        }
        ("select", _) => {
            dom.find_options(node, &borrowed).map_err(refuse)?;
            vec![Action::Select(control, texts)]
        }
        _ => {
            let [text] = borrowed[..] else { return Err(refuse(dom::InputError::TakesOne("value"))) };
            dom.accepted_text(node, text).map_err(refuse)?;
            vec![Action::Type(control, text.into())]
        }
    };
    Ok(Step { control, actions })
}

fn upload(config: &Config, name: &str) -> crate::error::Result<UploadFile> {
    let path = files::locate(config, name)?;
    Ok(UploadFile {
        bytes: files::read(&path, config.max_body_bytes)?,
        name: path.file_name().unwrap_or_default().to_string_lossy().into(),
        mime: mime_guess::from_path(&path).first_raw().unwrap_or("application/octet-stream").into(),
    })
}

fn texts(value: &Value) -> Attempt<Vec<String>> {
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err(Failure::Refused("a value is text, a number, true, false or a list of texts".into())),
    };
    match value {
        Value::Array(items) => items.iter().map(text).collect(),
        single => Ok(vec![text(single)?]),
    }
}

/// Check boxes and radio buttons take true or false for one of them, or the values or labels to choose.
fn choose(dom: &Dom, Found { field, control }: Found, wanted: &[&str]) -> Attempt<Vec<Action<Ref>>> {
    let is_radio = dom.input_type(field.controls[0]) == InputType::Radio;
    let single = control.or(field.controls.first().copied().filter(|_| field.controls.len() == 1));
    let states = match (single, wanted) {
        (Some(control), [word]) if let Some(on) = switch(word) => vec![(control, on)],
        (_, [] | [_, _, ..]) if is_radio => {
            return Err(Failure::Refused("radio buttons take exactly one value".into()));
        }
        _ => {
            let chosen =
                wanted.iter().map(|wanted| member(dom, field, wanted)).collect::<Attempt<Vec<_>>>()?;
            let states = field.controls.iter().map(|&control| (control, chosen.contains(&control)));
            states.filter(|&(_, on)| on || !is_radio).collect()
        }
    };
    let to_change = states.into_iter().filter(|&(control, on)| dom.checked(control) != on);
    let action = |(control, on): (NodeId, bool)| match (dom.is_disabled(control), is_radio && !on) {
        (true, _) => Err(Failure::Refused(dom::InputError::Disabled.to_string())),
        (_, true) => Err(Failure::Refused("a radio button is cleared only by choosing another".into())),
        _ => Ok(Action::SetChecked(dom.reference(control), on)),
    };
    to_change.map(action).collect()
}

fn switch(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" => Some(true),
        "false" | "off" | "no" | "unchecked" => Some(false),
        _ => None,
    }
}

fn member(dom: &Dom, field: &Field, wanted: &str) -> Attempt<NodeId> {
    let by_value = field.controls.iter().position(|&control| dom.value(control) == wanted);
    let by_label = || field.labels.iter().position(|label| fields::plain(label) == fields::plain(wanted));
    by_value.or_else(by_label).map(|index| field.controls[index]).ok_or_else(|| {
        let choices = field.controls.iter().map(|&control| Found { field, control: Some(control) });
        Failure::Refused(format!(
            "no choice has the value or label {wanted:?}; there are: {}",
            fields::list(dom, choices)
        ))
    })
}

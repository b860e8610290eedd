//! What it takes to give a field its value, worked out before anything is changed.

use std::collections::{HashMap, HashSet};

use dom::{Dom, InputError, NodeId, Ref, UploadFile};
use reader::Page;
use serde_json::Value;

use super::controls::{self, Kind, kind};
use super::fields::{Fields, Found, plain};
use super::{code_boxes, reach, sliding};
use crate::secrets::Secrets;

pub(super) struct Step {
    pub control: Ref,
    pub work: Work,
    /// Whether messages must not quote the value.
    pub is_private: bool,
    pub warning: Option<String>,
}

pub(super) enum Work {
    Type(String),
    /// A character for each box of a row.
    Spread(Vec<(Ref, String)>),
    Select(Vec<String>),
    /// In a combobox or list box that scripts draw.
    Pick(Ref, Vec<String>),
    Slide(f64),
    Check(Vec<(Ref, bool)>),
    /// By path. They are read into [`Work::Upload`] before any step is taken.
    Choose(Vec<String>),
    Upload(Vec<UploadFile>),
}

/// Why a field cannot be given a value.
pub(super) struct Objection {
    pub why: String,
    /// Whether setting another field could lift it, as choosing a country fills the list of its regions.
    pub may_pass: bool,
}

impl From<String> for Objection {
    fn from(why: String) -> Self {
        Self { why, may_pass: false }
    }
}

impl From<InputError> for Objection {
    fn from(error: InputError) -> Self {
        use InputError::{Disabled, DisabledOption, NoSuchOption};
        let may_pass = matches!(error, Disabled | DisabledOption(_) | NoSuchOption { .. });
        Self { why: error.to_string(), may_pass }
    }
}

pub(super) struct Planner<'a> {
    pub page: &'a Page<'a>,
    pub secrets: &'a Secrets,
}

impl Planner<'_> {
    /// For `type`, which leaves the options that a text brings up to the caller.
    pub fn typing(&self, node: NodeId, text: &str) -> Result<Step, Objection> {
        let control = controls::meant_by(self.page, node);
        self.step(control, true, &[text.into()], |texts| match kind(self.page.dom, control) {
            Some(Kind::Select | Kind::Picker) => self.choice(control, texts),
            Some(Kind::Slider) => self.position(control, texts),
            _ => self.text(control, texts),
        })
    }

    /// For `fill`.
    pub fn setting(
        &self,
        fields: &Fields,
        found: Found,
        by_ref: bool,
        value: &Value,
    ) -> Result<Step, Objection> {
        let dom = self.page.dom;
        let control = fields.single(found).unwrap_or(fields.field(found).controls[0]);
        let is_search = dom
            .flat_ancestors(control)
            .any(|node| dom.tag(node) == "search" || controls::role(dom, node) == "search");
        self.step(control, by_ref, &texts(value)?, |texts| match kind(dom, control) {
            Some(Kind::Toggle | Kind::Radio) => check(dom, fields, found, &texts),
            Some(Kind::File) => {
                let unread = UploadFile { name: String::new(), mime: String::new(), bytes: Vec::new() };
                dom.accepts_files(control, &vec![unread; texts.len()])?;
                Ok(Work::Choose(texts))
            }
            Some(Kind::Select | Kind::Picker) => self.choice(control, texts),
            Some(Kind::Slider) => self.position(control, texts),
            Some(Kind::Suggesting) if dom.info(control).scripting && !is_search && texts != [""] => {
                self.choice(control, texts)
            }
            _ => match self.text(control, texts.clone())? {
                Work::Type(text) if is_cut(dom, control, &texts[0]) => {
                    Err(format!("the field takes at most {} characters", text.chars().count()).into())
                }
                work => Ok(work),
            },
        })
    }

    fn step(
        &self,
        control: NodeId,
        by_ref: bool,
        texts: &[String],
        work: impl FnOnce(Vec<String>) -> Result<Work, Objection>,
    ) -> Result<Step, Objection> {
        let dom = self.page.dom;
        let (cover, hiding) = (reach::cover(self.page, control), reach::hiding(self.page, control));
        if let Some(why) = cover.or(hiding.clone().filter(|_| !by_ref)) {
            return Err(Objection { why, may_pass: true });
        }
        let has_secret = texts.iter().any(|text| Secrets::are_named_in(text));
        let revealed = texts
            .iter()
            .map(|text| self.secrets.reveal(text, dom, control))
            .collect::<Result<Vec<_>, _>>()?;
        let was_cut = matches!(&revealed[..], [text] if is_cut(dom, control, text));
        let work = work(revealed)?;
        let reference = dom.reference(control);
        let warning = match &work {
            Work::Type(text) if was_cut => {
                Some(format!("{reference} takes only the first {} characters", text.chars().count()))
            }
            _ => hiding.map(|why| format!("{reference} was set, but {why}")),
        };
        Ok(Step { control: reference, work, is_private: has_secret || dom.is_password(control), warning })
    }

    fn text(&self, field: NodeId, texts: Vec<String>) -> Result<Work, Objection> {
        let dom = self.page.dom;
        let [text] = <[String; 1]>::try_from(texts).map_err(|_| InputError::TakesOne("value"))?;
        if let Some(row) = code_boxes::row_from(self.page, field).filter(|_| text.chars().nth(1).is_some()) {
            let characters = code_boxes::characters(&text, row.len())?;
            return Ok(Work::Spread(
                row.into_iter().map(|node| dom.reference(node)).zip(characters).collect(),
            ));
        }
        match dom.accepted_text(field, &text) {
            // A script may unlock it when it is focused.
            Err(InputError::ReadOnly) if dom.info(field).scripting => Ok(Work::Type(text)),
            Ok(text) if sliding::is_restyled_range(self.page, field) => {
                Ok(Work::Slide(sliding::goal(dom, field, &text)?))
            }
            accepted => Ok(Work::Type(accepted?)),
        }
    }

    fn position(&self, slider: NodeId, texts: Vec<String>) -> Result<Work, Objection> {
        let dom = self.page.dom;
        let [text] = <[String; 1]>::try_from(texts).map_err(|_| InputError::TakesOne("value"))?;
        if controls::is_disabled(dom, slider) {
            return Err(InputError::Disabled.into());
        }
        needs_scripts(dom, slider)?;
        Ok(Work::Slide(sliding::goal(dom, slider, &text)?))
    }

    fn choice(&self, control: NodeId, texts: Vec<String>) -> Result<Work, Objection> {
        let dom = self.page.dom;
        let picker = match dom.find_options(control, &texts.iter().map(String::as_str).collect::<Vec<_>>()) {
            Ok(_) => return Ok(Work::Select(texts)),
            Err(_) if dom.tag(control) != "select" => control,
            // The picker that stands for a select may fetch more options than that has.
            Err(error @ InputError::NoSuchOption { .. }) => {
                reach::picker_for(self.page, control).ok_or(error)?
            }
            Err(error) => return Err(error.into()),
        };
        match picker {
            _ if controls::is_disabled(dom, picker) => Err(InputError::Disabled.into()),
            _ if texts.is_empty() => {
                Err("give the options to choose; to remove one, click it".to_owned().into())
            }
            _ => needs_scripts(dom, picker).map(|()| Work::Pick(dom.reference(picker), texts)),
        }
    }
}

fn is_cut(dom: &Dom, field: NodeId, text: &str) -> bool {
    let limit = dom.length_limit(field, "maxlength").filter(|_| dom.input_type(field).is_text());
    limit.is_some_and(|limit| text.trim_end().replace("\r\n", "\n").encode_utf16().count() > limit)
}

fn needs_scripts(dom: &Dom, control: NodeId) -> Result<(), Objection> {
    match dom.info(control).scripting {
        true => Ok(()),
        false => Err("only the page's scripts can set it; load the page with exec_scripts".to_owned().into()),
    }
}

fn texts(value: &Value) -> Result<Vec<String>, String> {
    let text = |value: &Value| match value {
        Value::String(text) => Ok(text.clone()),
        Value::Bool(_) | Value::Number(_) => Ok(value.to_string()),
        _ => Err("a value is text, a number, true, false or a list of texts".to_owned()),
    };
    match value {
        Value::Array(items) => items.iter().map(text).collect(),
        single => Ok(vec![text(single)?]),
    }
}

/// Boxes and radio buttons take true or false for one of them, or the values or labels to choose.
fn check(dom: &Dom, fields: &Fields, found: Found, wanted: &[String]) -> Result<Work, Objection> {
    let group = &fields.field(found).controls;
    let is_radio = kind(dom, group[0]) == Some(Kind::Radio);
    let states = match (fields.single(found), wanted) {
        (Some(control), [word]) if let Some(on) = switch(word) => vec![(control, on)],
        (_, [] | [_, _, ..]) if is_radio => {
            return Err("radio buttons take exactly one value".to_owned().into());
        }
        _ => {
            let chosen = members(dom, fields, found, wanted)?;
            let states = group.iter().map(|control| (*control, chosen.contains(control)));
            states.filter(|&(_, on)| on || !is_radio).collect()
        }
    };
    for &(control, on) in states.iter().filter(|&&(control, on)| controls::is_checked(dom, control) != on) {
        if controls::is_disabled(dom, control) {
            return Err(InputError::Disabled.into());
        } else if is_radio && !on {
            return Err("a radio button is cleared only by choosing another".to_owned().into());
        } else if dom.tag(control) != "input" {
            needs_scripts(dom, control)?;
        }
    }
    Ok(Work::Check(states.into_iter().map(|(control, on)| (dom.reference(control), on)).collect()))
}

fn switch(word: &str) -> Option<bool> {
    match word.to_ascii_lowercase().as_str() {
        "true" | "on" | "yes" | "checked" => Some(true),
        "false" | "off" | "no" | "unchecked" => Some(false),
        _ => None,
    }
}

fn members(dom: &Dom, fields: &Fields, found: Found, wanted: &[String]) -> Result<HashSet<NodeId>, String> {
    let field = fields.field(found);
    let controls = field.controls.iter().copied();
    // Reversed, so that the first of two namesakes wins.
    let by_value: HashMap<_, _> =
        controls.clone().map(|control| (dom.value(control), control)).rev().collect();
    let by_label: HashMap<_, _> = field.labels.iter().map(|label| plain(label)).zip(controls).rev().collect();
    let member = |wanted: &String| {
        by_value.get(wanted).or_else(|| by_label.get(&plain(wanted))).copied().ok_or_else(|| {
            format!(
                "no choice has the value or label {wanted:?}; there are: {}",
                fields.list(dom, fields.members(found))
            )
        })
    };
    wanted.iter().map(member).collect()
}

//! What a user does to a page. Every action goes through [`act`], which writes its receipt.

mod code_boxes;
mod controls;
mod fields;
mod fill;
mod picking;
mod plan;
mod reach;
mod read_back;
mod receipt;
mod sending;
mod sight;
mod sliding;

use browsing::Action;
use dom::{InputError, NodeId, Ref};
use serde::Serialize;
use tab::{Outcome, Page};

pub(crate) use self::fill::{fill, type_into};
use self::receipt::Watch;
pub(crate) use self::sending::send_form_of;
use crate::changes::Changes;
use crate::context::Context;
use crate::error::{Error, ErrorKind, Result, from_tab};
use crate::nav::{Nav, assess, describe};
use crate::verdict::Escalation;

const MAX_WARNINGS: usize = 10;

/// The result of an action. A refusal is a result too, as in 0.0.21.
#[derive(Serialize)]
pub(crate) struct Acted<Detail> {
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    /// What was done otherwise than asked.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub detail: Option<Detail>,
    pub changes: Changes,
    #[serde(flatten)]
    pub after: After,
}

/// The page as the action left it.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum After {
    Page(Box<Nav>),
    Verdict { escalation: Option<Escalation> },
}

impl<Detail> Acted<Detail> {
    /// Adds the whole page to the result of an action that stayed on it.
    pub fn with_page(mut self, cx: &mut Context) -> Result<Self> {
        if self.ok && matches!(self.after, After::Verdict { .. }) && cx.page().source.is_some() {
            self.after = After::Page(Box::new(describe(cx, false)?));
        }
        Ok(self)
    }
}

/// Why an action did not happen.
pub(crate) enum Failure {
    /// The page would not take it: reported as `ok: false`.
    Refused(String),
    Error(Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Failure>;

impl Failure {
    fn reworded(self, reword: impl FnOnce(String) -> String) -> Self {
        match self {
            Self::Refused(why) => Self::Refused(reword(why)),
            error => error,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::StaleRef => Self::Refused(error.to_string()),
            _ => Self::Error(error),
        }
    }
}

impl From<tab::Error> for Failure {
    fn from(error: tab::Error) -> Self {
        match error {
            tab::Error::Input(_) | tab::Error::EndOfHistory { .. } | tab::Error::NeedsResubmit => {
                Self::Refused(error.to_string())
            }
            _ => from_tab(error).into(),
        }
    }
}

/// The element that an action was aimed at.
#[derive(Serialize)]
pub(crate) struct Target {
    #[serde(rename = "ref")]
    pub element: Ref,
    pub tag: String,
}

/// What an action needs of the page that it starts on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Needs {
    /// Its scripts, if they are waiting for their first need.
    Scripts,
    /// To be seen, as it is.
    Sight,
    /// Nothing, since it only leaves the page.
    Nothing,
}

/// An action under way.
pub(crate) struct Actor<'a> {
    pub cx: &'a mut Context,
    watch: Watch,
    warnings: Vec<String>,
}

/// Runs `action`, and reports what changed.
pub(crate) fn act<Detail>(
    cx: &mut Context,
    needs: Needs,
    action: impl FnOnce(&mut Actor) -> Attempt<Detail>,
) -> Result<Acted<Detail>> {
    let first_page = cx.page().id();
    if needs == Needs::Scripts {
        cx.need_scripts()?;
    }
    let has_left = cx.page().id() != first_page;
    let mut actor = Actor { watch: Watch::start(cx, needs == Needs::Nothing), warnings: Vec::new(), cx };
    let (detail, error) = match action(&mut actor) {
        Ok(detail) => (Some(detail), None),
        Err(Failure::Refused(why)) => (None, Some(why)),
        Err(Failure::Error(error)) => return Err(error),
    };
    let Actor { watch, warnings, .. } = actor;
    let changes = watch.finish(cx);
    let after = match (changes.new_page || has_left, cx.page().source.is_some()) {
        (true, true) => After::Page(Box::new(describe(cx, false)?)),
        _ => After::Verdict { escalation: assess(cx).ok().and_then(|nav| nav.advice.escalation) },
    };
    Ok(Acted { ok: error.is_none(), error, warnings, detail, changes, after })
}

impl Actor<'_> {
    pub fn page(&self) -> &Page {
        self.cx.page()
    }

    /// The element that an action names. Here even a malformed ref is a refusal.
    pub fn aim(&self, written: &str) -> Attempt<Target> {
        let element = self.cx.element(written).map_err(|error| Failure::Refused(error.to_string()))?;
        Ok(Target {
            element,
            tag: self.page().peek_at(element, |page, node| page.dom.local_name(node).to_lowercase())?,
        })
    }

    /// The same, for an element that must be within a user's reach.
    pub fn reach(&mut self, written: &str) -> Attempt<Target> {
        let target = self.aim(written)?;
        if let Some(why) = self.look_at(target.element, reach::cover)? {
            return Err(Failure::Refused(why));
        }
        if let Some(doubt) = self.look_at(target.element, reach::doubt)? {
            self.warn(format!("{} {doubt}, so a user could not have done this", target.element));
        }
        Ok(target)
    }

    /// The sheets were loaded when the action began; asking again would walk the page for each field.
    fn look_at<T>(&self, element: Ref, reader: impl FnOnce(&reader::Page, NodeId) -> T) -> Attempt<T> {
        Ok(self.page().peek_at(element, reader)?)
    }

    fn has_element(&self, element: Ref) -> bool {
        self.cx.tabs.check(element).is_ok()
    }

    fn warn(&mut self, warning: String) {
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(warning);
        }
    }

    pub fn perform(&mut self, action: Action<Ref>) -> Attempt<()> {
        self.cx.sent_form = None;
        if let Some(sign) = self.page().sign_of_idle_script(&action) {
            self.warn(format!(
                "the page's scripts are off, and might have handled this otherwise: {sign}. Load it with exec_scripts"
            ));
        }
        self.cx.note_action();
        let outcome = self.watching(|cx, look| cx.drive(|driver| driver.perform(action, look)));
        if let Err(tab::Error::Input(InputError::Covered(dialog))) = outcome {
            return Err(Failure::Refused(self.look_at(dialog, reach::behind)?));
        }
        match outcome? {
            Outcome::Done => Ok(()),
            Outcome::Disabled => Err(Failure::Refused("the element is disabled".into())),
            Outcome::Invalid(fields) => {
                self.watch.invalid_fields = fields;
                Err(Failure::Refused("the form was not sent, since some fields are invalid".into()))
            }
        }
    }

    /// Lets `drive` run the tabs, and gives it what to call whenever the page pauses.
    pub fn watching<T>(&mut self, drive: impl FnOnce(&mut Context, &mut dyn FnMut(&Page) -> bool) -> T) -> T {
        drive(self.cx, &mut |page| {
            self.watch.look(page);
            false
        })
    }
}

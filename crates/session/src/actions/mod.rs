//! What a user does to a page. Every action goes through [`Browser::act`], which writes its receipt.

mod fields;
mod fill;
mod perform;
mod receipt;
mod targets;

use dom::{NodeId, Ref};
use serde::Serialize;
use serde_json::Value;

use crate::browser::Browser;
use crate::error::{Error, ErrorKind, Result};
use crate::navigation::Nav;

pub(crate) use receipt::Changes;

/// The result of an action. A refusal is a result too, as in 0.0.21.
#[derive(Serialize)]
pub(crate) struct Acted<Detail> {
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub error: Option<String>,
    #[serde(flatten)]
    pub detail: Option<Detail>,
    pub changes: Changes,
    #[serde(flatten)]
    pub nav: Option<Nav>,
}

/// Why an action did not happen.
pub(crate) enum Failure {
    /// The page would not take it: reported as `ok: false`.
    Refused(String),
    Error(Error),
}

pub(crate) type Attempt<T> = std::result::Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error.kind() {
            ErrorKind::StaleRef => Self::Refused(error.to_string()),
            _ => Self::Error(error),
        }
    }
}

/// The element that an action was aimed at.
#[derive(Serialize)]
pub(crate) struct Target {
    #[serde(rename = "ref")]
    reference: Ref,
    tag: String,
}

/// Programs written for 0.0.21 click a form's button and then submit the form, which must not send it twice.
pub(crate) struct SentForm {
    pub form: Ref,
    pub result: Value,
}

impl Browser {
    /// Runs `action`, follows the navigation that it starts, and reports what changed.
    pub fn act<Detail>(
        &mut self,
        action: impl FnOnce(&mut Self) -> Attempt<Detail>,
    ) -> Result<Acted<Detail>> {
        self.sent_form = None;
        let before = receipt::Before::take(self);
        let (detail, error) = match action(self) {
            Ok(detail) => (Some(detail), None),
            Err(Failure::Refused(why)) => (None, Some(why)),
            Err(Failure::Error(error)) => return Err(error),
        };
        self.follow_scripts()?;
        let changes = before.compare(self);
        let nav = changes.new_page.then(|| self.describe(false)).transpose()?;
        Ok(Acted { ok: error.is_none(), error, detail, changes, nav })
    }

    /// The element that an action names. Here even a malformed ref is a refusal.
    pub fn aim(&self, reference: &str) -> Attempt<(NodeId, Target)> {
        let node = self.page.element(reference).map_err(|error| Failure::Refused(error.to_string()))?;
        let dom = self.page.dom.borrow();
        Ok((node, Target { reference: dom.reference(node), tag: dom.local_name(node).to_lowercase() }))
    }
}

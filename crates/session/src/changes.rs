//! `changes`: a short account of what an action did, or that it did nothing.

use dom::Ref;
use serde::Serialize;

#[derive(Clone, Default, Serialize)]
pub(crate) struct Changes {
    /// Which of the other fields are present, in words, or "nothing changed".
    pub summary: String,
    pub changed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    /// The tab that is current now, if that is another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tab: Option<String>,
    /// The name of a file that `download` can now save.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub appeared: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub vanished: Vec<String>,
    /// Controls whose value or state is now different.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub controls: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub dialogs: Vec<browsing::Dialog>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub validation: Vec<Invalid>,
    /// Script errors, failed requests, limits and refusals met during the action.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<String>,
    /// For a reply in text: the requests that wrote or failed.
    #[serde(skip)]
    pub notable_requests: Vec<String>,
    /// For a reply in text: whether the URL names another page, though the document may be the same.
    #[serde(skip)]
    pub is_new_route: bool,
    /// For a reply in text: what was done to send a form.
    #[serde(skip)]
    pub sending: Option<String>,
    /// For a reply in text: the controls that came into view.
    #[serde(skip)]
    pub new_controls: Option<reader::snapshot::Highlights>,
    /// Whether the current page is another: a new one, or that of another tab.
    #[serde(skip)]
    pub new_page: bool,
    #[serde(skip)]
    pub request_count: usize,
    /// The form that the action asked to have sent.
    #[serde(skip)]
    pub submitted: Option<Ref>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Invalid {
    #[serde(rename = "ref")]
    pub reference: Ref,
    pub field: String,
    pub message: String,
}

impl Changes {
    pub fn changed_in_place(&self) -> bool {
        !(self.appeared.is_empty() && self.vanished.is_empty() && self.controls.is_empty())
    }
}

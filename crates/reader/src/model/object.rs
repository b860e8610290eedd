//! The objects that `page_model` and `network_extract` return.

use dom::Ref;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value};

use crate::blockmap::{Control, PreviewField};
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::strings::rounded;

/// With a goal, this much of a score is for matching it.
const GOAL_SHARE: f64 = 0.65;

#[derive(Clone, Debug, Serialize)]
pub struct Object {
    pub id: String,
    pub kind: ObjectKind,
    pub score: f64,
    pub confidence: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub snippet: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fields: Option<Fields>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    pub matched_terms: Vec<String>,
    pub provenance: Vec<Provenance>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ObjectKind {
    SearchForm,
    Form,
    Link,
    NavLink,
    Card,
    ArticleCard,
    ProductCard,
    CourseCard,
    ModelCard,
    Table,
    AnswerBlock,
    NetworkObject,
}

impl ObjectKind {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::SearchForm => "search_form",
            Self::Form => "form",
            Self::Link => "link",
            Self::NavLink => "nav_link",
            Self::Card => "card",
            Self::ArticleCard => "article_card",
            Self::ProductCard => "product_card",
            Self::CourseCard => "course_card",
            Self::ModelCard => "model_card",
            Self::Table => "table",
            Self::AnswerBlock => "answer_block",
            Self::NetworkObject => "network_object",
        }
    }

    /// Whether this is the named kind, or one of its sorts: a `product_card` is a `card`.
    pub(crate) fn is(self, name: &str) -> bool {
        self.as_str().strip_suffix(name).is_some_and(|sort| sort.is_empty() || sort.ends_with('_'))
    }
}

impl Serialize for ObjectKind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Fields {
    Form {
        action: String,
        method: &'static str,
        controls: Vec<Control>,
        serializable_fields: Vec<PreviewField>,
    },
    Card {
        #[serde(skip_serializing_if = "Option::is_none")]
        price: Option<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        availability: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        condition: Option<&'static str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        date: Option<String>,
        tags: Vec<String>,
    },
    Link {
        chrome: bool,
        nearby_heading: Option<String>,
    },
    Table {
        headers: Vec<String>,
        row_count: usize,
    },
    Json(Map<String, Value>),
}

#[derive(Clone, Debug, Serialize)]
pub struct Action {
    pub kind: &'static str,
    pub url: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub r#ref: Option<Ref>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub object_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub method: Option<&'static str>,
}

impl Action {
    pub(crate) fn open(url: &str, r#ref: Option<Ref>) -> Action {
        Action { kind: "open", url: url.to_owned(), r#ref, object_id: None, label: None, method: None }
    }
}

impl Object {
    pub(crate) fn new(kind: ObjectKind, confidence: f64, provenance: Vec<Provenance>) -> Object {
        let confidence = rounded(confidence);
        Object {
            id: String::new(),
            kind,
            score: confidence,
            confidence,
            title: None,
            label: None,
            url: None,
            text: None,
            snippet: None,
            fields: None,
            actions: Vec::new(),
            matched_terms: Vec::new(),
            provenance,
        }
    }

    pub(crate) fn scored(self, goal: &Goal, matched_terms: Vec<String>) -> Object {
        let share = if goal.is_empty() { 0.0 } else { GOAL_SHARE };
        let score = rounded(self.confidence * (1.0 - share) + share * goal.coverage(&matched_terms));
        Object { score, matched_terms, ..self }
    }

    fn is_from_network(&self) -> bool {
        matches!(self.provenance.first(), Some(Provenance::Network { .. }))
    }
}

/// The best objects of the wanted kinds, numbered. No `types` means every kind.
pub(crate) fn best_objects(mut objects: Vec<Object>, types: &[String], limit: usize) -> Vec<Object> {
    let is = |object: &Object, name: &str| {
        object.kind.is(name) || (name == "network_object" && object.is_from_network())
    };
    objects.retain(|object| types.is_empty() || types.iter().any(|name| is(object, name)));
    objects.sort_by(|a, b| b.score.total_cmp(&a.score));
    objects.truncate(limit);
    for (number, object) in (1..).zip(&mut objects) {
        object.id = format!("{}_{number}", if object.is_from_network() { "net" } else { "obj" });
    }
    objects
}

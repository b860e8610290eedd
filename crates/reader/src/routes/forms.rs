//! A page's forms as routes, and the URL that a search form would give for the goal.

use dom::{Dom, NodeId, Ref};
use serde::Serialize;
use serde_json::{Map, Value};
use url::Url;

use super::Route;
use crate::Page;
use crate::blockmap::{Census, Control, Form, Forms, entries};
use crate::shared::element::has_role;
use crate::shared::goal::Goal;
use crate::shared::provenance::Provenance;
use crate::shared::strings::{excerpt, mentions, rounded};
use crate::snapshot::Names;

const LABEL_CHARS: usize = 80;
const QUERY_NAMES: &[&str] =
    &["k", "keys", "keyword", "keywords", "kw", "q", "query", "s", "term", "text", "wd"];
const SEARCH_WORDS: &[&str] = &["search", "suche", "buscar", "recherche", "cerca", "szukaj", "zoek"];

#[derive(Clone, Debug, Serialize)]
pub struct FormRoute {
    pub kind: &'static str,
    pub r#ref: Ref,
    pub label: String,
    pub action: String,
    pub method: &'static str,
    pub controls: Vec<Control>,
    pub query_url: Option<String>,
    pub matched_terms: Vec<String>,
    pub score: f64,
    pub provenance: Vec<Provenance>,
    #[serde(skip)]
    pub(crate) is_search: bool,
    /// From 0 to 1, whatever the goal.
    #[serde(skip)]
    pub(crate) standing: f64,
    #[serde(skip)]
    pub(crate) inferred: Option<InferredUrl>,
}

#[derive(Clone, Debug, Serialize)]
pub struct InferredUrl {
    #[serde(flatten)]
    pub route: Route,
    pub base_url: String,
    pub params: Map<String, Value>,
}

/// Best first. A form with nothing to fill in, or that a page has twice, is left out.
pub(crate) fn form_routes(page: &Page, goal: Option<&str>) -> Vec<FormRoute> {
    let (names, terms) = (Names::new(page), Goal::new(goal));
    let forms = Forms::new(page, &names);
    let mut routes = Vec::new();
    for fieldset in forms.fieldsets(&Census::of(page)) {
        let (node, form) = (fieldset.form, forms.describe(&fieldset));
        let Some(action) = forms.action(node).filter(|url| matches!(url.scheme(), "http" | "https")) else {
            continue;
        };
        if form.controls.iter().all(|control| control.r#type == "hidden") && form.submit_candidates.is_empty()
        {
            continue;
        }
        let search_field = search_field(page.dom, node, &form);
        let label = label(&form, names.name(node), search_field);
        let mut words = vec![label.as_str(), action.path()];
        words.extend(form.controls.iter().map(|control| control.label.as_str()));
        let matched_terms = terms.matched(&words);
        let standing = if search_field.is_some() { 0.8 } else { 0.6 } * if form.hidden { 0.5 } else { 1.0 };
        let score = rounded(standing * 0.6 + 0.5 * terms.coverage(&matched_terms));
        let provenance = Provenance::of_element(page.dom, node);
        // A field without a name is read by a script, so no URL can stand for it.
        let is_sent = |&field: &usize| {
            form.method == "get" && form.controls[field].name.as_ref().is_some_and(|name| !name.is_empty())
        };
        let query = goal.filter(|goal| !goal.trim().is_empty()).zip(search_field.filter(is_sent));
        let inferred = query.map(|(goal, field)| infer(page, &form, field, goal, &action, &provenance));
        routes.push(FormRoute {
            kind: if search_field.is_some() { "search_form_route" } else { "form_route" },
            r#ref: form.r#ref,
            action: action.into(),
            method: form.method,
            query_url: inferred.as_ref().map(|inferred| inferred.route.url.clone()),
            is_search: search_field.is_some(),
            controls: form.controls,
            label,
            matched_terms,
            score,
            provenance,
            standing,
            inferred,
        });
    }
    routes.sort_by(|a, b| b.score.total_cmp(&a.score));
    let fields = |route: &FormRoute| {
        entries(&route.controls).into_iter().map(|field| (field.name, field.value)).collect::<Vec<_>>()
    };
    let mut seen = rustc_hash::FxHashSet::default();
    routes.retain(|route| seen.insert((route.action.clone(), route.label.clone(), fields(route))));
    routes
}

/// The position of the control that takes a query, if this is a search form.
fn search_field(dom: &Dom, node: NodeId, form: &Form) -> Option<usize> {
    if form.controls.iter().any(|control| control.r#type == "password") {
        return None;
    }
    let text_fields = || {
        form.controls.iter().enumerate().filter(|(_, c)| matches!(c.r#type, "text" | "search") && !c.disabled)
    };
    let is_query = |control: &Control| {
        let name = control.name.as_deref().unwrap_or_default();
        control.r#type == "search"
            || (form.method == "get" && QUERY_NAMES.contains(&name))
            || [name, &control.label].iter().any(|text| mentions(text, SEARCH_WORDS))
    };
    let is_called_search = has_role(dom, node, &["search"]) || mentions(&form.action, SEARCH_WORDS);
    let field = text_fields()
        .find(|(_, control)| is_query(control))
        .or(text_fields().next().filter(|_| is_called_search));
    field.map(|(position, _)| position)
}

/// The form's own name, or else what its query field or its button says.
fn label(form: &Form, name: String, search_field: Option<usize>) -> String {
    let field = search_field.map(|position| &form.controls[position].label);
    let button = form.submit_candidates.first().map(|button| &button.text);
    let others = form.controls.iter().map(|control| &control.label);
    let mut candidates = [&name].into_iter().chain(field).chain(button).chain(others);
    excerpt(candidates.find(|text| !text.is_empty()).map_or("Form", String::as_str), LABEL_CHARS)
}

fn infer(
    page: &Page,
    form: &Form,
    field: usize,
    goal: &str,
    action: &Url,
    provenance: &[Provenance],
) -> InferredUrl {
    let mut controls = form.controls.clone();
    goal.trim().clone_into(&mut controls[field].value);
    let fields = entries(&controls);
    let encoding = page.dom.info(page.document).encoding;
    let mut url = action.clone();
    url.query_pairs_mut()
        .encoding_override(Some(&|text| encoding.encode(text).0))
        .extend_pairs(fields.iter().map(|field| (&field.name, &field.value)));
    InferredUrl {
        base_url: action.to_string(),
        params: fields.into_iter().map(|field| (field.name, field.value.into())).collect(),
        route: Route {
            url: url.into(),
            label: format!("Search for {}", goal.trim()),
            kind: "form_query_url",
            page_owned: false,
            matched_terms: Vec::new(),
            // Below any link that matches the goal, and above any that does not.
            score: 0.3,
            provenance: provenance.to_vec(),
        },
    }
}

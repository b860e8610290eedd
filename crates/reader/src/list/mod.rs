//! `extract_list`: a record for each item that a selector matches.

use dom::{NodeId, Selector};
use serde_json::{Map, Value};

use crate::Page;
use crate::shared::element::shown_attr;
use crate::shared::strings::collapse;

/// How to fill one member of each record.
pub struct Field {
    name: String,
    /// Without one, the item itself is read.
    selector: Option<Selector>,
    /// Without one, the text is read.
    attribute: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum FieldError {
    #[error(r#"field {0:?} must be "selector", "selector @attribute" or ["selector", "@attribute"]"#)]
    Shape(String),
    #[error("field {name:?}: {reason}")]
    Selector { name: String, reason: String },
}

impl Field {
    /// Reads the `fields` parameter.
    pub fn parse_all(fields: &Map<String, Value>) -> Result<Vec<Field>, FieldError> {
        fields.iter().map(|(name, spec)| Field::parse(name, spec)).collect()
    }

    fn parse(name: &str, spec: &Value) -> Result<Field, FieldError> {
        let (selector, attribute) = match (spec, spec.as_array().map(Vec::as_slice)) {
            (Value::String(spec), _) | (_, Some([Value::String(spec)])) => split_attribute(spec),
            (_, Some([Value::String(selector), Value::String(attribute)])) => {
                (selector.as_str(), Some(attribute.trim().trim_start_matches('@')))
            }
            _ => return Err(FieldError::Shape(name.to_owned())),
        };
        let selector = Some(selector.trim()).filter(|selector| !selector.is_empty());
        let selector = selector
            .map(Selector::parse)
            .transpose()
            .map_err(|error| FieldError::Selector { name: name.to_owned(), reason: error.to_string() })?;
        Ok(Field { name: name.to_owned(), selector, attribute: attribute.map(str::to_owned) })
    }

    fn read(&self, page: &Page, item: NodeId) -> Option<String> {
        let dom = page.dom;
        let node = self.selector.as_ref().map_or(Some(item), |selector| dom.select_first(item, selector))?;
        if let Some(name) = &self.attribute {
            let value = shown_attr(dom, node, name).or_else(|| shown_attr(dom, node, &name.to_lowercase()));
            return value.map(str::to_owned);
        }
        // An element that was asked for by name is read even when nothing of it shows.
        let shown = page.text(node);
        Some(collapse(&if shown.is_empty() { dom.text_content(node) } else { shown }))
    }
}

/// Parts `"a @href"`, leaving alone an `@` inside the selector, as in `a[href*="@"]`.
fn split_attribute(spec: &str) -> (&str, Option<&str>) {
    let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "-_:.".contains(c));
    match spec.trim().rsplit_once('@') {
        Some((selector, name)) if is_name(name) && !selector.ends_with('\\') => (selector, Some(name)),
        _ => (spec, None),
    }
}

/// A field that matches nothing in an item is null.
pub fn extract_list(
    page: &Page,
    items: &Selector,
    fields: &[Field],
    limit: usize,
) -> Vec<Map<String, Value>> {
    let record =
        |item| fields.iter().map(|field| (field.name.clone(), field.read(page, item).into())).collect();
    page.dom.select(page.document, items).into_iter().take(limit).map(record).collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::shared::testing::{selector, to_json, with_page};

    fn parse(fields: Value) -> Result<Vec<Field>, FieldError> {
        Field::parse_all(fields.as_object().unwrap())
    }

    #[test]
    fn every_form_of_field_is_read() {
        let html =
            "<li id=a><a href=mailto:x@y>One<br>two</a><i hidden>9</i><input type=password value=s><li>";
        let fields = json!({"all": "", "id": "@id", "url": "a[href*='@'] @href", "text": "a[href*='@']",
            "hidden": "i", "secret": ["input", "@VALUE"], "none": "b"});
        let wanted = json!([{"all": "One two", "id": "a", "url": "mailto:x@y", "text": "One two",
            "hidden": "9", "secret": "[REDACTED]", "none": null}]);
        let fields = parse(fields).unwrap();
        with_page(html, |page| assert_eq!(to_json(extract_list(page, &selector("li"), &fields, 1)), wanted));
    }

    #[test]
    fn a_bad_field_is_named() {
        assert!(matches!(parse(json!({"a": 1})), Err(FieldError::Shape(name)) if name == "a"));
        assert!(matches!(parse(json!({"b": "p["})), Err(FieldError::Selector { name, .. }) if name == "b"));
    }
}

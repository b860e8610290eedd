//! A navigation in brief: the verdict whole, and the best of each list in the BlockMap.
//!
//! An even cut would spend as much on a country menu as on the login form. This knows what an agent
//! needs to choose its next call: forms first, then links and headings.

use serde_json::{Value, json};

use super::cut::size;

/// The lists of a BlockMap: where, what to call them, and their percentage of the budget. The rest
/// of the budget goes to the verdict and the counts.
const LISTS: [(&str, &str, usize); 6] = [
    ("/interactives/link_samples", "links", 27),
    ("/headings", "headings", 13),
    ("/interactives/button_samples", "buttons", 5),
    ("/interactives/inputs", "inputs", 6),
    ("/structure", "blocks", 8),
    ("/frames", "frames", 8),
];
/// Few pages have large forms, and on those the form is what the agent came for.
const FORMS_PERCENT: usize = 60;
const EXTRACT_PERCENT: usize = 8;
const OPTIONS_SHOWN: usize = 4;
const SUBMITTERS_SHOWN: usize = 2;
const LONGEST_STRING_CHARS: usize = 150;
const HEADERS_SHOWN: [&str; 4] = ["content-type", "content-disposition", "location", "retry-after"];

pub struct Digest {
    pub value: Value,
    /// Such as ", without 12 links, 3 headings", or empty.
    pub left_out: String,
}

/// `None` unless `result` holds a BlockMap and is over `bytes`.
pub fn of(result: &Value, bytes: usize) -> Option<Digest> {
    if !result["blockmap"]["blockmap_version"].is_number() || size(result, bytes) <= bytes {
        return None;
    }
    let mut value = result.clone();
    let share = |percent| bytes / 100 * percent;
    let mut left_out = Vec::new();

    let blockmap = &mut value["blockmap"];
    if let Some(Value::Array(forms)) = blockmap.pointer_mut("/interactives/forms") {
        left_out.push((keep_main_forms(forms, share(FORMS_PERCENT)), "forms"));
    }
    drop_inputs_of_forms(blockmap, &result["blockmap"]);
    for (pointer, name, percent) in LISTS {
        if let Some(Value::Array(items)) = blockmap.pointer_mut(pointer) {
            items.iter_mut().for_each(tighten);
            left_out.push((keep_best(items, share(percent), importance), name));
        }
    }
    if let Some(Value::Object(headers)) = value.get_mut("headers") {
        headers.retain(|name, _| HEADERS_SHOWN.contains(&name.as_str()));
    }
    if let Some(extract) =
        value.get_mut("extract").filter(|extract| size(extract, bytes) > share(EXTRACT_PERCENT))
    {
        *extract = json!({
            "strategy": extract["strategy"], "confidence": extract["confidence"], "data": null,
            "truncated": true, "size_bytes": size(extract, usize::MAX), "hint": "Call extract.",
        });
    }

    let counts =
        left_out.iter().filter(|(count, _)| *count > 0).map(|(count, name)| format!("{count} {name}"));
    let counts = counts.collect::<Vec<_>>().join(", ");
    let left_out = if counts.is_empty() { counts } else { format!(", without {counts}") };
    (value != *result).then_some(Digest { value, left_out })
}

/// The content comes before the page's furniture, and its main headings before the lesser ones.
fn importance(item: &Value) -> usize {
    match (item["role"].as_str(), item["level"].as_u64()) {
        _ if item["chrome"] == true => 0,
        (Some("main" | "article"), _) | (_, Some(1 | 2)) => 2,
        _ => 1,
    }
}

/// Keeps the highest ranked items that fit, at least one, in their order. Returns how many went.
fn keep_best(items: &mut Vec<Value>, bytes: usize, rank: impl Fn(&Value) -> usize) -> usize {
    let mut ranked: Vec<_> = std::mem::take(items).into_iter().enumerate().collect();
    ranked.sort_by_cached_key(|(_, item)| std::cmp::Reverse(rank(item)));
    let (total, mut used) = (ranked.len(), 0);
    let fitting = ranked.iter().take_while(|(_, item)| {
        used += size(item, bytes) + 1;
        used <= bytes
    });
    ranked.truncate(fitting.count().max(1));
    ranked.sort_by_key(|(index, _)| *index);
    items.extend(ranked.into_iter().map(|(_, item)| item));
    total - items.len()
}

/// A form matters as far as there is something to fill in, and a login most of all. Of forms that
/// repeat, such as one per product, the first stands for all.
fn keep_main_forms(forms: &mut Vec<Value>, bytes: usize) -> usize {
    let total = forms.len();
    let mut seen = std::collections::HashSet::new();
    forms.retain(|form| {
        seen.insert(list(&form["controls"]).iter().map(|field| field["name"].to_string()).collect::<String>())
    });
    for form in forms.iter_mut() {
        shorten_form(form, bytes * 9 / 10);
    }
    keep_best(forms, bytes, |form| {
        let controls = list(&form["controls"]);
        controls.len() + 5 * usize::from(controls.iter().any(|control| control["type"] == "password"))
    });
    total - forms.len()
}

fn shorten_form(form: &mut Value, bytes: usize) {
    let Some(form) = form.as_object_mut() else { return };
    form.shift_remove("query_preview");
    if let Some(Value::Array(submitters)) = form.get_mut("submit_candidates") {
        submitters.truncate(SUBMITTERS_SHOWN);
        submitters.iter_mut().for_each(tighten);
    }
    let Some(Value::Array(controls)) = form.get_mut("controls") else { return };
    controls.retain(|control| !matches!(control["type"].as_str(), Some("hidden" | "submit")));
    controls.iter_mut().for_each(shorten_control);
    let more = keep_best(controls, bytes, |_| 0);
    if more > 0 {
        form.insert("more_controls".into(), more.into());
    }
}

fn shorten_control(control: &mut Value) {
    if let Some(Value::Array(options)) = control.get_mut("options") {
        let more = options.len().saturating_sub(OPTIONS_SHOWN);
        options.truncate(OPTIONS_SHOWN);
        for option in options {
            *option = json!({"text": option["text"]});
            tighten(option);
        }
        if more > 0 {
            control["more_options"] = more.into();
        }
    }
    tighten(control);
}

/// `inputs` repeats the controls of the forms; what is left are the fields outside any form.
fn drop_inputs_of_forms(blockmap: &mut Value, original: &Value) {
    let controls = list(&original["interactives"]["forms"]).iter().flat_map(|form| list(&form["controls"]));
    let in_forms: std::collections::HashSet<_> = controls.map(|control| control["ref"].as_str()).collect();
    if let Some(Value::Array(inputs)) = blockmap.pointer_mut("/interactives/inputs") {
        inputs.retain(|input| input["type"] != "hidden" && !in_forms.contains(&input["ref"].as_str()));
    }
}

/// Drops an item's fields that say nothing new, and ends its long strings with an ellipsis.
fn tighten(item: &mut Value) {
    let Some(fields) = item.as_object_mut() else { return };
    let name = fields.get("label").or(fields.get("text")).cloned();
    fields.retain(|key, field| match key.as_str() {
        "chrome" => *field == true,
        "placeholder" | "title" | "aria_label" if name.as_ref() == Some(field) => false,
        _ => !field.is_null() && *field != "",
    });
    for field in fields.values_mut() {
        if let Value::String(text) = field
            && let Some((end, _)) = text.char_indices().nth(LONGEST_STRING_CHARS)
        {
            text.replace_range(end.., "…");
        }
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

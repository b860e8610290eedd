//! Turns the words after `exec ID TOOL` into the tool's parameters.

use serde_json::{Map, Value};
use session::Tool;

use crate::Outcome;

/// One JSON object is the parameters. Otherwise `--name [value]` sets any parameter, and the other
/// words fill those that the tool's shorthand lists. After `--`, every word is a plain one.
/// A reply that `is_cut` to a budget has two more flags.
pub fn params(tool: &Tool, words: &[String], is_cut: bool) -> Outcome<Value> {
    let mut properties = tool.input_schema().remove("properties").unwrap_or_default();
    if is_cut {
        properties["cursor"]["type"] = "string".into();
        properties["max_tokens"]["type"] = "integer".into();
    }
    let takes_free_text = tool.shorthand.last().is_some_and(|name| name.ends_with("..."));
    let mut params = Map::new();
    let mut words = words;
    if let [before @ .., last] = words
        && last.starts_with('{')
    {
        match serde_json::from_str::<Map<_, _>>(last) {
            // Text to type, or code, may itself be JSON.
            Ok(_) if takes_free_text && !before.is_empty() => {}
            Ok(object) => (params, words) = (object, before),
            Err(_) if takes_free_text => {}
            Err(error) => return Err(format!("the last argument is not a JSON object: {error}").into()),
        }
    }

    let mut plain = Vec::new();
    let mut words = words.iter().map(String::as_str);
    while let Some(word) = words.next() {
        let Some(flag) = word.strip_prefix("--") else {
            plain.push(word);
            continue;
        };
        let (flag, attached) = flag.split_once('=').map_or((flag, None), |(flag, value)| (flag, Some(value)));
        let name = flag.replace('-', "_");
        match properties.get(&name) {
            Some(property) => {
                let bare = (property["type"] == "boolean").then_some("true");
                let value =
                    attached.or(bare).or_else(|| words.next()).ok_or(format!("--{flag} needs a value"))?;
                params.insert(name, typed(value, property));
            }
            None if flag.is_empty() => plain.extend(words.by_ref()),
            None if takes_free_text => plain.push(word),
            None => return Err(format!("{0} has no {word}; see `unbrowser help {0}`", tool.name).into()),
        }
    }

    let mut plain = plain.into_iter();
    for slot in tool.shorthand {
        let Some(mut value) = plain.next().map(str::to_owned) else { break };
        let name = slot.trim_end_matches("...");
        if name != *slot {
            value.extend(plain.by_ref().flat_map(|word| [" ", word]));
        }
        if params.insert(name.to_owned(), typed(&value, &properties[name])).is_some() {
            return Err(format!("{name} is given twice").into());
        }
    }
    match plain.next() {
        None => Ok(params.into()),
        Some(extra) => Err(format!(
            "{0} does not expect {extra:?}; quote an argument that has spaces, or see `unbrowser help {0}`",
            tool.name
        )
        .into()),
    }
}

/// A word that does not parse stays a string, and the tool says what it wanted.
fn typed(word: &str, property: &Value) -> Value {
    match property["type"] == "string" {
        true => word.into(),
        false => serde_json::from_str(word).unwrap_or_else(|_| word.into()),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn parse(tool: &str, words: &[&str]) -> Outcome<Value> {
        params(session::tool(tool)?, &words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>(), false)
    }

    #[test]
    fn words_flags_and_json_become_parameters() {
        let cases: [(&str, &[&str], Value); 7] = [
            ("navigate", &["--exec-scripts", "http://a/"], json!({"url": "http://a/", "exec_scripts": true})),
            ("find_text", &["12", "--limit", "3"], json!({"text": "12", "limit": 3})),
            ("find_text", &["--exact=false", "--", "--limit"], json!({"text": "--limit", "exact": false})),
            ("type", &["e:1", "a", "--b"], json!({"ref": "e:1", "text": "a --b"})),
            ("type", &["e:1", r#"{"a":1}"#], json!({"ref": "e:1", "text": r#"{"a":1}"#})),
            ("eval", &["{ let a = 1; a }"], json!({"code": "{ let a = 1; a }"})),
            ("text", &[r#"{"selector":"h1"}"#], json!({"selector": "h1"})),
        ];
        for (tool, words, expected) in cases {
            assert_eq!(parse(tool, words).unwrap(), expected);
        }
    }

    #[test]
    fn nothing_is_dropped_in_silence() {
        let cases: [(&[&str], &str); 4] = [
            (&["main", "h1"], "does not expect \"h1\""),
            (&["a", "--limt"], "has no --limt"),
            (&["{\"selector\":"], "not a JSON object"),
            (&["a", "--selector", "b"], "given twice"),
        ];
        for (words, message) in cases {
            assert!(parse("query", words).unwrap_err().to_string().contains(message), "{words:?}");
        }
    }
}

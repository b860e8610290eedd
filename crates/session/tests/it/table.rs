//! The table of tools.

use serde_json::{Value, json};
use unbrowser_session::{ErrorKind, tool, tools};

use crate::driver::{Driver, assert_mentions};

#[test]
fn every_example_and_shorthand_fits_its_schema() {
    for tool in tools() {
        let schema = Value::Object(tool.input_schema());
        let example: Value = serde_json::from_str(tool.example).unwrap();
        let given = example.as_object().unwrap().keys().map(String::as_str);
        for name in given.chain(tool.shorthand.iter().map(|name| name.trim_end_matches('.'))) {
            assert!(schema["properties"][name]["type"].is_string(), "{}: {name}", tool.name);
        }
        for name in schema["required"].as_array().into_iter().flatten() {
            assert!(example.get(name.as_str().unwrap()).is_some(), "{}: {name}", tool.name);
        }
    }
}

#[test]
fn mistakes_are_named_with_a_way_out() {
    assert_mentions(tool("navigat").err().unwrap(), "did you mean `navigate`");
    let mut page = Driver::on("<h1>Hi</h1>");
    let error = page.fail("find_text", json!({ "text": "Hi", "context_chars": "many" }));
    assert_eq!(error.kind(), ErrorKind::InvalidParams);
    assert_mentions(error, "`context_chars`");

    let reply = page.session.call("text_clean", json!({ "max_char": 1, "selector": null })).unwrap();
    assert_eq!(reply.value, "Hi");
    assert_mentions(reply.advice.unwrap(), "did you mean `max_chars`");
}

//! `docs/tools.md` is the table of tools, written out.

mod results;

use std::path::Path;
use std::{env, fs};

use serde_json::Value;
use session::{Profile, Tool};

const UPDATE: &str = "UPDATE_REFERENCE=1 cargo test -p unbrowser reference";

fn reference() -> String {
    let mut groups: Vec<&str> = Vec::new();
    for tool in session::tools() {
        if !groups.contains(&tool.group) {
            groups.push(tool.group);
        }
    }
    let in_group = |group| session::tools().iter().filter(move |tool| tool.group == group);
    let mut page = format!(
        "# Tools\n\n<!-- Written from the table of tools by `{UPDATE}`. -->\n\n\
         Every tool is a JSON-RPC method, an MCP tool, a Python method and a word for `unbrowser exec`; see\n\
         [interfaces](interfaces.md). `unbrowser help TOOL` prints the same text. Each also takes\n\
         `\"reply\": \"text\"`, for the [short replies](interfaces.md#replies-in-text) that models get.\n\n\
         The results here are real, from a small shop page. Long lists and texts are cut at `…`, and `{{…}}` stands for the\n\
         fields that [`navigate`](#navigate) shows.\n\n| Group | Tools |\n|---|---|\n"
    );
    for &group in &groups {
        page += &format!("| {group} | {} |\n", links(in_group(group)));
    }
    page += "\n| MCP profile | Lists |\n|---|---|\n| `full` | every tool |\n";
    for profile in [Profile::Agent, Profile::Core, Profile::Minimal, Profile::Smart] {
        page += &format!("| `{}` | {} |\n", profile.as_str(), links(profile.tools().into_iter()));
    }
    page.extend(groups.into_iter().flat_map(in_group).map(entry));
    page
}

fn links<'a>(tools: impl Iterator<Item = &'a Tool>) -> String {
    tools.map(|tool| format!("[`{0}`](#{0})", tool.name)).collect::<Vec<_>>().join(", ")
}

fn entry(tool: &Tool) -> String {
    let mut text = format!("\n## {}\n\n{} {}\n\n", tool.name, prose(tool.summary), prose(tool.details));
    let schema = Value::from(tool.input_schema());
    let parameters = schema["properties"].as_object().unwrap();
    if parameters.is_empty() {
        return text + "It has no parameters.\n" + &results::shown(tool);
    }
    text += "| Parameter | Type | Default | Meaning |\n|---|---|---|---|\n";
    for (name, parameter) in parameters {
        let kind = match parameter["enum"].as_array() {
            Some(values) => values.iter().map(|value| format!("`{value}`")).collect::<Vec<_>>().join(", "),
            None => parameter["type"].as_str().unwrap_or("any").to_owned(),
        };
        let required =
            schema["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
        let default = match parameter.get("default") {
            _ if required => "required".to_owned(),
            default => default.map(|value| format!("`{value}`")).unwrap_or_default(),
        };
        let meaning = parameter["description"].as_str().map(prose);
        let meaning = meaning.unwrap_or_else(|| panic!("{}'s `{name}` has no description", tool.name));
        text += &format!("| `{name}` | {kind} | {default} | {meaning} |\n");
    }
    text + &results::shown(tool)
}

fn prose(text: &str) -> String {
    text.replace('\n', " ").replace('|', r"\|").replace('<', r"\<")
}

#[test]
fn the_reference_is_current() {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/tools.md");
    if env::var_os("UPDATE_REFERENCE").is_some() {
        fs::write(&path, reference()).unwrap();
    }
    let written = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    assert!(written == reference(), "docs/tools.md is stale: run `{UPDATE}`");
}

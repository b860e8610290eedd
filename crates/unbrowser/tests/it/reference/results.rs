//! A real call of each tool on a small shop page, with its result cut short.

use serde_json::{Map, Value, json};
use session::{Config, Session, Tool};
use testkit::{Reply, Server};

const ORIGIN: &str = "http://shop.example";
const SHOP: &str = r#"<!doctype html><html lang=en><title>Deck gear</title>
<script type=application/ld+json>{"@type": "Article", "headline": "Deck gear", "author": {"name": "The shop"}}</script>
<form action=/find role=search><label>Search <input name=q></label><button>Find</button></form>
<main><h1>Deck gear</h1><p>Everything here ships within two days.</p>
<ul><li class=product><h2><a href=/lantern>Storm lantern</a></h2><p>Burns for a whole night.</p><span class=price>$48.00</span>
<li class=product><h2><a href=/rope>Mooring rope</a></h2><p>Twelve metres, with an eye.</p><span class=price>$19.00</span>
<li class=product><h2><a href=/hook>Boat hook</a></h2><p>Ash, with a brass head.</p><span class=price>$32.00</span></ul>
<table><tr><th>Zone<th>Postage<tr><td>Mainland<td>$4<tr><td>Islands<td>$9</table>
<button id=add draggable=true>Add to basket</button><p id=basket>Empty</p><a href=/prices.csv>Prices</a></main>
<script>fetch("/stock"); add.onclick = add.ondragend = () => basket.textContent = "1 item";
add.onmouseenter = () => basket.textContent = "Free returns"; console.log("shop ready")</script>"#;
/// Results are cut to this many items of a list, characters of a string, and lines of a text.
const ITEMS: usize = 1;
const CHARS: usize = 60;
const LINES: usize = 10;
const WIDTH: usize = 116;
/// Fields that differ from run to run.
const MEASURED: [&str; 3] = ["elapsed_ms", "iters", "captured_at_ms"];

/// The calls that lead up to a tool's, and its parameters. In those, `@SELECTOR` stands for that element's ref.
fn demonstration(tool: &Tool) -> (Vec<(&'static str, Value)>, Value) {
    let cookie = json!({"name": "basket", "value": "b7", "domain": "shop.example"});
    let visit = ("navigate", json!({"url": format!("{ORIGIN}/rope")}));
    let params = match tool.name {
        "navigate" | "open" | "discover" => json!({"url": format!("{ORIGIN}/")}),
        "read" | "document" | "snapshot" | "page_model" | "route_discover" | "extract" => json!({}),
        "extract_cards" | "network_stores" | "network_extract" | "logs" | "state_export" | "reload" => {
            json!({})
        }
        "click" | "hover" | "activate" | "scroll" => json!({"ref": "@#add"}),
        "drag" => json!({"ref": "@#add", "to": "@#basket"}),
        "fill" => json!({"fields": {"Search": "rope"}, "submit": true}),
        "type" => json!({"ref": "@input", "text": "rope"}),
        "submit" => json!({"ref": "@form"}),
        "press" => json!({"key": "Enter", "ref": "@input"}),
        "wait_for" | "find_text" | "query_text" | "text_around" => json!({"text": "Mooring rope"}),
        "query" | "query_debug" | "text_clean" => json!({"selector": ".price"}),
        "extract_table" | "table_to_json" => json!({"selector": "table"}),
        "extract_list" => json!({"item_selector": ".product", "fields": {"name": "h2", "url": "a @href"}}),
        "tabs" => json!({"open": format!("{ORIGIN}/rope")}),
        "download" => json!({"url": format!("{ORIGIN}/prices.csv")}),
        "cookies_set" => json!({"cookies": [cookie]}),
        "state_import" => json!({"state": {"cookies": [cookie], "origins": []}}),
        "report_outcome" => json!({"navigation_id": "nav_1", "success": true}),
        "help" => json!({"topic": "hover"}),
        "back" => return (vec![visit], json!({})),
        "forward" => return (vec![visit, ("back", json!({}))], json!({})),
        "cookies_get" => return (vec![("cookies_set", json!({"cookies": [cookie]}))], json!({})),
        _ => serde_json::from_str(tool.example).unwrap(),
    };
    (Vec::new(), params)
}

/// A code block with the call and its result, or its error.
pub fn shown(tool: &Tool) -> String {
    // Its result depends on the machine's Chrome and fonts.
    if tool.name == "screenshot" {
        return format!("\n```text\n> {} {}\n```\n", tool.name, tool.example);
    }
    let (site, folder) = (site(), tempfile::tempdir().unwrap());
    let mut config = Config::default();
    (config.proxy, config.files) = (Some(site.url("")), Some(folder.path().into()));
    config.searxng_url = Some("http://search.example".into());
    let mut session = Session::new(config).unwrap();
    let (before, mut params) = demonstration(tool);
    let first = ("navigate", json!({"url": format!("{ORIGIN}/"), "exec_scripts": true}));
    for (name, params) in [first].into_iter().chain(before) {
        session.call(name, params).unwrap();
    }
    for value in params.as_object_mut().unwrap().values_mut() {
        if let Some(selector) = value.as_str().and_then(|text| text.strip_prefix('@')) {
            *value = session.call("query", json!({"selector": selector})).unwrap().value[0]["ref"].take();
        }
    }
    let result = match session.call(tool.name, params.clone()).map(|reply| reply.value) {
        Ok(Value::String(text)) if tool.plain_text => first_lines(&text),
        Ok(value) => written(&abridged(value, tool.name == "navigate"), 0),
        Err(error) => panic!("{}: {error}", tool.name),
    };
    let result = result.replace(folder.path().to_str().unwrap(), "DIR");
    format!("\n```text\n> {} {params}\n{result}\n```\n", tool.name)
}

fn site() -> Server {
    Server::start(|request| match request.path().trim_start_matches(ORIGIN) {
        "/" => Reply::html(SHOP),
        "/stock" => {
            Reply::json(r#"{"products": [{"name": "Storm lantern", "price": 48, "url": "/lantern"}]}"#)
        }
        "/prices.csv" => Reply::new("text/csv", "name,price\nStorm lantern,48\n"),
        path if path.ends_with("/search") => Reply::json(
            r#"{"results": [{"title": "Timetable", "url": "https://ferry.example/mull", "content": "Six a day"}]}"#,
        ),
        _ => Reply::html("<title>Mooring rope</title><h1>Mooring rope</h1><p>Twelve metres, with an eye."),
    })
}

fn first_lines(text: &str) -> String {
    let more = text.lines().nth(LINES).map(|_| "…");
    text.lines().take(LINES).chain(more).collect::<Vec<_>>().join("\n")
}

fn abridged(value: Value, shows_page: bool) -> Value {
    match value {
        Value::String(text) if text.chars().count() > CHARS && !text.starts_with('/') => {
            (text.chars().take(CHARS).collect::<String>() + "…").into()
        }
        Value::Array(items) => {
            let more = (items.len() > ITEMS).then(|| "…".into());
            items.into_iter().take(ITEMS).map(|item| abridged(item, shows_page)).chain(more).collect()
        }
        Value::Object(members) => {
            let is_page = members.contains_key("blockmap") && members.contains_key("headers") && !shows_page;
            let own = members.into_iter().take_while(|(name, _)| !is_page || name != "status");
            let own = own.map(|(name, value)| match MEASURED.contains(&name.as_str()) {
                true => (name, "…".into()),
                false => (name, abridged(value, shows_page)),
            });
            own.chain(is_page.then(|| ("…".into(), Value::Null))).collect::<Map<_, _>>().into()
        }
        other => other,
    }
}

/// JSON on one line where that fits, and otherwise a line for each member.
fn written(value: &Value, indent: usize) -> String {
    let (parts, ends): (Vec<_>, _) = match value {
        Value::String(text) if text == "…" => return text.clone(),
        Value::Array(items) => (items.iter().map(|item| written(item, indent + 1)).collect(), ('[', ']')),
        Value::Object(members) => {
            let member = |(name, value): (&String, _)| match name.as_str() {
                "…" => "{…}".into(),
                _ => format!("{}: {}", json!(name), written(value, indent + 1)),
            };
            (members.iter().map(member).collect(), ('{', '}'))
        }
        other => return other.to_string(),
    };
    let mut lines = vec![String::new()];
    for part in parts {
        let line = lines.last_mut().unwrap();
        let fits =
            !line.contains('\n') && !part.contains('\n') && line.len() + part.len() + 4 * indent < WIDTH - 12;
        match (line.is_empty(), fits) {
            (true, _) => *line = part,
            (false, true) => *line += &format!(", {part}"),
            (false, false) => lines.push(part),
        }
    }
    format!("{}{}{}", ends.0, lines.join(&format!(",\n{}", "  ".repeat(indent + 1))), ends.1)
}

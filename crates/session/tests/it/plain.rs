//! Replies in plain text.

use serde_json::{Value, json};
use testkit::{Reply, Server};

use crate::driver::Driver;

const SHOP: &str = "<title>Deck gear</title><nav><a href=/>Home</a></nav>
    <main><h1>Deck gear</h1><p>Storm lantern, $48.00, in stock.</p><button id=menu>Options</button><div id=out></div>
    <a href=#care>Care</a><h2 id=care>Care</h2><p>Keep the wick dry.</p></main>
    <script>menu.onclick = () => out.innerHTML = '<p>Pick one</p><button>Gift wrap</button>'</script>";

fn tell(page: &mut Driver, tool: &str, mut params: Value) -> String {
    params["reply"] = "text".into();
    page.call(tool, params).as_str().unwrap().to_owned()
}

fn view(html: &str, target: &str, query: Option<&str>) -> (Driver, String) {
    let mut page = Driver::new(Server::routes([("/", Reply::html(html))]));
    let url = page.site.url(target);
    let view = tell(&mut page, "navigate", json!({ "url": url, "query": query })).replace(&url, "URL");
    (page, view)
}

fn ref_of<'a>(reply: &'a str, control: &str) -> &'a str {
    reply
        .lines()
        .find(|line| line.starts_with(control))
        .and_then(|line| line.rsplit(' ').next())
        .expect(reply)
}

#[test]
fn a_view_has_the_place_the_content_and_the_controls() {
    let (_, view) = view(SHOP, "/", None);
    assert!(
        view.starts_with("200 \"Deck gear\" URL\n# Deck gear\nStorm lantern, $48.00, in stock."),
        "{view}"
    );
    assert!(ref_of(&view, "button \"Options\"").starts_with("e:") && !view.contains("more"), "{view}");
}

#[test]
fn an_action_starts_scripts_and_gives_the_refs_of_new_controls() {
    let (mut page, view) = view(SHOP, "/", None);
    let receipt = tell(&mut page, "click", json!({ "ref": ref_of(&view, "button") }));
    let wrap = ref_of(&receipt, "button");
    assert_eq!(receipt, format!("Done.\n+ Pick one\nbutton \"Gift wrap\" {wrap}"));
    assert_eq!(page.site.targets(), ["/"]);
}

#[test]
fn a_fragment_chooses_the_content_and_a_change_of_it_gives_no_page() {
    let (mut page, whole) = view(SHOP, "/", None);
    let receipt = tell(&mut page, "click", json!({ "ref": ref_of(&whole, "link \"Care\"") }));
    assert_eq!(receipt, format!("Done.\nNow at {}", page.site.url("/#care")));
    let (_, part) = view(SHOP, "/#care", None);
    assert!(part.contains("Keep the wick dry") && !part.contains("Storm lantern"), "{part}");
}

#[test]
fn a_long_page_is_bounded_and_a_query_finds_its_passage() {
    let filler =
        "<p>The board met on Tuesday and agreed a plan for <a href=/slip>the slipway</a>.</p>".repeat(200);
    let html = format!(
        "<h1>Minutes</h1>{filler}<p>Mooring fees rise to 31 pounds.</p>{filler}<a rel=next href=/2>On</a>"
    );
    let (_, start) = view(&html, "/", None);
    assert!(start.len() < 2000 && !start.contains("Mooring") && start.contains("link \"On\""), "{start}");
    assert!(
        start.contains("more characters: read)") && start.ends_with("more controls: snapshot)"),
        "{start}"
    );
    assert!(view(&html, "/", Some("mooring fees")).1.contains("rise to 31 pounds"));
}

#[test]
fn a_verdict_comes_second_and_once() {
    let (_, view) = view(SHOP, "/missing", None);
    assert!(view.lines().nth(1).unwrap().starts_with("! not_found: "), "{view}");
    assert_eq!(view.matches("There is no page").count(), 1);
}

#[test]
fn a_new_route_of_an_app_is_a_view_with_its_writes_and_no_polls() {
    let app = "<title>Keys</title><nav><a href=/a>Issues</a></nav><main id=app><h1>Edit</h1><button>Save</button></main>
        <script>app.onclick = async () => { await fetch('/'); await fetch('/', {method: 'PUT'});
        history.pushState(0, '', '/list'); app.innerHTML = '<h1>List</h1><a href=/b>Issues</a>' }</script>";
    let (mut page, first) = view(app, "/", None);
    let next = tell(&mut page, "click", json!({ "ref": ref_of(&first, "button") }));
    assert!(
        next.starts_with(&format!("200 \"Keys\" {}\nPUT / -> 200\n# List", page.site.url("/list"))),
        "{next}"
    );
    assert_eq!(next.matches("link \"Issues\"").count(), 2, "{next}");
}

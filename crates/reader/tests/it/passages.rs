//! `read` with a query.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use unbrowser_reader::Page;
use unbrowser_reader::markdown::{Extras, Request, reading};

use crate::{Loaded, prose};

fn passages(page: &Page, query: &str, max_chars: usize) -> Option<String> {
    let (query, max_chars) = (Some(query.into()), Some(max_chars));
    let found = reading(page, &Request { query, max_chars, extras: Extras::NONE, ..Request::default() });
    found.ok().map(|reading| reading.text).filter(|text| !text.is_empty())
}

fn ask(html: &str, query: &str) -> Option<String> {
    let filler = format!("<h2>Walls</h2><p>{}</p>", prose(5)).repeat(6);
    passages(&Loaded::html(&format!("<h1>Guide</h1>{filler}{html}{filler}")).page(), query, 2000)
}

#[test]
fn a_passage_stands_under_its_headings_and_anchor() {
    assert_eq!(
        ask(
            "<h2>Fees</h2><h3 id=pilots>Pilots</h3><p>Pilotage costs <a href=/x>£40</a>.",
            "What does pilotage cost?"
        )
        .unwrap(),
        "## Guide > Fees > Pilots (#pilots)\n\nPilotage costs £40."
    );
    let entry = "<h2>API</h2><dl><dt id=high>high(day)<dd><p>Gives a level.<p>Raises KeyError.</dl>";
    assert!(ask(entry, "keyerror").unwrap().starts_with("## Guide > API > high(day) (#high)\n\n"));
}

#[test]
fn words_match_in_other_forms_and_scripts() {
    for (text, query) in [
        ("Die Hafengebühren steigen.", "GEBUHR"),
        ("Лоцманы работают ночью.", "лоцман"),
        ("يُفتَح الميناء صباحاً", "ميناء"),
        ("東京港は九時に開きます。", "東京"),
        ("ท่าเรือเปิดตอนเช้า", "ท่าเรือ"),
        ("항구는 아침에 엽니다.", "항구"),
        ("बंदरगाह सुबह खुलता है।", "बंदरगाहों"),
    ] {
        assert!(ask(&format!("<h2>X</h2><p>{text}"), query).unwrap().ends_with(text), "{query}");
    }
    assert_eq!(ask("", "zebra crossing"), None);
}

#[test]
fn a_row_comes_with_its_header_and_code_with_its_fences() {
    let rows: String = (0..99).map(|n| format!("<tr><td>Quay {n}<td>{n} m")).collect();
    let table = format!("<h2>X</h2><table><tr><th>Port<th>Range{rows}<tr><td>Oban<td>3 m{rows}</table>");
    assert!(ask(&table, "oban").unwrap().ends_with("\n\n| Port | Range |\n| --- | --- |\n| Oban | 3 m |"));
    let code = format!("<h2>X</h2><pre class=sh>{0}dredge\n{0}</pre>", "echo hello\n".repeat(900));
    let quoted = ask(&code, "dredge").unwrap();
    assert!(
        quoted.contains("```sh\n…\n") && quoted.contains("dredge") && quoted.ends_with("…\n```"),
        "{quoted}"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_is_quoted_within_the_limit(text in "(tide|é|港|\\. |\n|\n\n|```|# |\\| |--- |- |> |  ){0,200}", most in 0_usize..300) {
        let quoted = passages(&Loaded::typed("text/plain", &text).page(), "tide 港", most);
        prop_assert!(quoted.unwrap_or_default().chars().count() <= most);
    }
}

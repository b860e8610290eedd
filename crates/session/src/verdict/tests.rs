//! Properties of advice, over arbitrary facts.

use proptest::option;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

const PAGE_TEXT: &str = "words from the page";
const MANUAL: &str = include_str!("../../../../docs/signals.md");

fn chrome() -> impl Strategy<Value = Chrome> {
    any::<bool>().prop_flat_map(|headed| {
        proptest::sample::select(vec![Chrome::Missing, Chrome::AtHand { headed }, Chrome::InUse { headed }])
    })
}

fn page_texts() -> impl Strategy<Value = Vec<String>> {
    (0..2usize).prop_map(|count| vec![PAGE_TEXT.to_owned(); count])
}

prop_compose! {
    fn script_facts()(
        errors in page_texts(), fetch_errors in page_texts(), missing_apis in page_texts(),
        limits_hit in page_texts(), needs_pixels in option::of(Just(PAGE_TEXT.to_owned())),
    ) -> ScriptFacts {
        ScriptFacts { errors, fetch_errors, missing_apis, limits_hit, needs_pixels }
    }
}

prop_compose! {
    fn content()(flags in any::<[bool; 4]>(), counts in prop::array::uniform6(prop::sample::select(vec![0, 1, 50, 5000])))
    -> Content {
        let [text_chars, links, forms, controls, tables, filled_cells] = counts;
        Content {
            binary: flags[0], has_password_field: flags[1], has_embedded_data: flags[2],
            first_frame_url: flags[3].then(|| "http://a.test/frame".into()),
            text_chars, links, forms, controls, tables, filled_cells,
        }
    }
}

prop_compose! {
    fn facts()(
        status in prop_oneof![3 => Just(200u16), 1 => 200..600u16, 1 => prop::sample::select(vec![401, 404, 429])],
        wall in option::weighted(0.2, 0.0..1.0), pixels in option::of(any::<bool>()),
        cut_short in option::weighted(0.1, Just(PAGE_TEXT.to_owned())), scripts in option::of(script_facts()),
        from_post: bool, refreshes: bool, content in content(), chrome in chrome(),
    ) -> Facts {
        let text = || PAGE_TEXT.to_owned();
        Facts {
            url: "http://a.test/".into(),
            challenge: wall.map(|confidence| Wall { provider: text(), confidence, matched: vec![text()], clearance_cookie: None }),
            shell: pixels.map(|pixels| Shell { confidence: 0.8, evidence: vec![text()], pixels }),
            rate_limited: status == 429,
            retry_after_seconds: None,
            refresh: refreshes.then(|| "http://a.test/next".into()),
            status, cut_short, scripts, from_post, content, chrome,
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn advice_names_real_tools_and_no_avoided_one(facts in facts()) {
        let advice = advise(&facts);
        let options = advice.escalation.iter().flat_map(|escalation| &escalation.options);
        let named = advice.next_tools.iter().map(|next| next.tool)
            .chain(advice.micro_hint.iter().map(|hint| hint.tool))
            .chain(options.filter_map(|choice| choice.tool));
        for name in named {
            prop_assert!(crate::tool(name).is_ok(), "{name}");
            prop_assert!(advice.avoid.iter().all(|avoided| avoided.tool != name), "{name}");
        }
        prop_assert!(!advice.next_tools.is_empty());
    }

    #[test]
    fn a_micro_hint_is_a_complete_call(facts in facts()) {
        if let Some(hint) = advise(&facts).micro_hint {
            let schema = Value::Object(crate::tool(hint.tool).unwrap().input_schema());
            for name in hint.params.as_object().unwrap().keys() {
                prop_assert!(schema["properties"].get(name).is_some(), "{name}");
            }
            for name in schema["required"].as_array().into_iter().flatten() {
                prop_assert!(hint.params.get(name.as_str().unwrap()).is_some(), "{name}");
            }
        }
    }

    #[test]
    fn escalation_is_documented_and_page_text_stays_in_evidence(facts in facts()) {
        let mut advice = advise(&facts);
        if let Some(escalation) = &mut advice.escalation {
            let reason = serde_json::to_value(escalation.reason).unwrap();
            let row = format!("| `{}` |", reason.as_str().unwrap());
            prop_assert!(MANUAL.contains(&row), "{row}");
            escalation.evidence.clear();
        }
        prop_assert!(!serde_json::to_string(&advice).unwrap().contains(PAGE_TEXT));
    }
}

#[test]
fn a_script_error_matters_only_on_an_unfinished_page() {
    let scripts = ScriptFacts { errors: vec!["boom".into()], ..Default::default() };
    let mut facts = Facts { status: 200, scripts: Some(scripts), ..Default::default() };
    assert!(advise(&facts).escalation.is_none());

    facts.shell = Some(Shell { confidence: 0.9, evidence: vec![], pixels: false });
    let escalation = advise(&facts).escalation.unwrap();
    assert_eq!(escalation.reason, Reason::UnsupportedJsFeature);
    assert_eq!(escalation.evidence["script_errors"][0], "boom");
}

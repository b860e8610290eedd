//! Reads cut replies as a client would, from the notes alone.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::json;

use super::*;

fn join(whole: &mut Value, piece: Value) {
    match (whole, piece) {
        (Value::String(text), Value::String(more)) => text.push_str(&more),
        (Value::Array(items), Value::Array(more)) => items.extend(more),
        (Value::Object(members), Value::Object(more)) => {
            for (key, value) in more {
                join(members.entry(key).or_insert(Value::Null), value);
            }
        }
        (whole @ Value::Null, piece) => *whole = piece,
        (whole, piece) => panic!("{piece} does not continue {whole}"),
    }
}

fn cursor_in(note: &str) -> &str {
    note.rsplit('"').nth(1).unwrap()
}

/// Follows every cursor from `blocks` on, and checks each reply against the budget.
fn read_all(pager: &mut Pager, mut blocks: Vec<String>, budget: Budget) -> Value {
    let (mut whole, mut text_from_here) = (Value::Null, None::<Value>);
    loop {
        assert!(blocks.concat().len() <= budget.bytes, "{blocks:?} is over {}", budget.bytes);
        let mut piece: Value = serde_json::from_str(&blocks[0]).unwrap();
        if blocks.last().unwrap() == AS_TEXT {
            text_from_here = Some(Value::Null);
        }
        let notes: Vec<_> = blocks.get(1).map_or(Vec::new(), |notes| notes.lines().collect());
        for note in notes.iter().filter(|note| note.starts_with("Item ")) {
            let rest = pager.resume(cursor_in(note), budget).unwrap();
            let item = piece.pointer_mut(note.split(' ').nth(1).unwrap()).unwrap();
            join(item, read_all(pager, rest, budget));
        }
        join(text_from_here.as_mut().unwrap_or(&mut whole), piece);
        let Some(note) = notes.iter().find(|note| note.starts_with("Cut: ")) else { break };
        blocks = pager.resume(cursor_in(note), budget).unwrap();
    }
    if let Some(Value::String(json)) = text_from_here {
        join(&mut whole, serde_json::from_str(&json).unwrap());
    }
    whole
}

fn first_reply(value: &Value, budget: Budget) -> (Pager, Vec<String>) {
    let mut pager = Pager::default();
    let blocks = pager.begin(Whole { value: value.clone(), plain_text: false }, None, budget);
    (pager, blocks)
}

fn round_trip(value: &Value, tokens: usize) -> Value {
    let budget = Budget::new(Some(tokens), DEFAULT_MAX_TOKENS);
    let (mut pager, blocks) = first_reply(value, budget);
    read_all(&mut pager, blocks, budget)
}

fn any_json() -> impl Strategy<Value = Value> {
    let text =
        ("[a 🐟é\"\\\\\n\u{1}]{0,12}", 0..90_usize).prop_map(|(text, times)| text.repeat(times).into());
    let leaf = prop_oneof![Just(Value::Null), any::<i64>().prop_map(Value::from), text];
    leaf.prop_recursive(4, 60, 8, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..10).prop_map(Value::from),
            prop::collection::btree_map("[a-c~/]{1,2}", inner, 0..8)
                .prop_map(|map| map.into_iter().collect()),
        ]
    })
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::with_cases(300) })]

    #[test]
    fn the_pieces_join_to_the_whole(value in any_json(), tokens in 100..1500_usize) {
        prop_assert_eq!(round_trip(&value, tokens), value);
    }
}

#[test]
fn a_key_longer_than_the_budget_is_not_lost() {
    let value = json!({"rows": [{"k".repeat(5000): 1, "b": 2}], "count": 1});
    assert_eq!(round_trip(&value, 200), value);
}

#[test]
fn one_huge_item_does_not_hide_the_others() {
    let image = |src: String| json!({"ref": "e:1", "attrs": {"src": src, "alt": "A cat"}});
    let value = json!([image("x".repeat(2_000_000)), image("/b.png".into())]);
    let (_, blocks) = first_reply(&value, Budget::new(None, DEFAULT_MAX_TOKENS));
    let shown: Value = serde_json::from_str(&blocks[0]).unwrap();
    assert_eq!((&shown[0]["attrs"]["alt"], &shown[1]), (&json!("A cat"), &value[1]));
    assert!(blocks[0].len() < 2000 && blocks[1].starts_with("Item /0 is shortened"));
}

#[test]
fn a_cursor_can_be_followed_twice_until_it_expires() {
    let (value, budget) = (json!(vec!["item"; 1000]), Budget::new(Some(200), DEFAULT_MAX_TOKENS));
    let (mut pager, blocks) = first_reply(&value, budget);
    let cursor = cursor_in(&blocks[1]);
    assert_eq!(pager.resume(cursor, budget).unwrap(), pager.resume(cursor, budget).unwrap());
    for _ in 0..RESULTS_KEPT {
        pager.begin(Whole { value: value.clone(), plain_text: false }, None, budget);
    }
    assert!(pager.resume(cursor, budget).unwrap_err().contains("expired"));
}

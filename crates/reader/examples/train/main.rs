//! Trains the main-content model, or cross-validates it. See `docs/reading.md`.

mod alignment;
mod boosting;
mod corpus;
mod descent;
mod labels;
mod leanings;
mod random;
mod rows;

use std::error::Error;
use std::fs;
use std::path::Path;

use serde_json::{Map, Value};
use unbrowser_reader::content::model::{Model, Token};

use self::corpus::{Example, Reading};
use self::leanings::Leanings;
use self::random::Random;
use self::rows::Rows;

const USAGE: &str = "usage: train fit CORPUS WEIGHTS | train validate CORPUS TEXTS";
const SEED: u64 = 1;
const FOLDS: usize = 5;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [command, corpus, output] = arguments.as_slice() else { return Err(USAGE.into()) };
    let make = match command.as_str() {
        "fit" => weights,
        "validate" => held_out_texts,
        _ => return Err(USAGE.into()),
    };
    Ok(fs::write(output, make(&corpus::load(Path::new(corpus))?))?)
}

fn weights(pages: &[(String, Reading)]) -> Vec<u8> {
    fit(&examples(pages).map(|(_, example)| example).collect::<Vec<_>>()).to_bytes()
}

/// A JSON object of each page's main text, as read by a model that was trained without the page's site.
fn held_out_texts(pages: &[(String, Reading)]) -> Vec<u8> {
    let mut texts = Map::new();
    for (id, reading) in pages {
        if let Reading::Plain(text) = reading {
            texts.insert(id.clone(), text.as_str().into());
        }
    }
    for fold in 0..FOLDS {
        let is_held_out = |example: &Example| Token::name(&example.site).0 as usize % FOLDS == fold;
        let known = examples(pages).map(|(_, example)| example).filter(|example| !is_held_out(example));
        let model = fit(&known.collect::<Vec<_>>());
        for (id, Example { sample, .. }) in examples(pages).filter(|(_, example)| is_held_out(example)) {
            texts.insert(id.into(), sample.main_text(&model).into());
        }
        eprintln!("fold {} of {FOLDS}", fold + 1);
    }
    Value::Object(texts).to_string().into_bytes()
}

fn examples(pages: &[(String, Reading)]) -> impl Iterator<Item = (&str, &Example)> {
    pages.iter().filter_map(|(id, reading)| match reading {
        Reading::Learned(example) => Some((id.as_str(), &**example)),
        Reading::Plain(_) => None,
    })
}

fn fit(examples: &[&Example]) -> Model {
    let leanings = Leanings::of(examples);
    // The vocabulary will never have seen the site that it is used on, so it must not have in training.
    let rows = Rows::of(examples, |example| example.sample.features(&leanings.without(example)));
    let mut random = Random::new(SEED);
    Model {
        vocabulary: leanings.vocabulary(),
        forest: boosting::fit(&rows, &mut random),
        network: descent::fit(&rows, &mut random),
    }
}

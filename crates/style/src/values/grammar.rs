//! Matches values against the grammars in `grammars.txt`.
//!
//! <https://drafts.csswg.org/css-values/#value-defs>

use std::iter::Peekable;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

use super::components::{self, Component, Kind, Quantity, is_among};
use super::{color, is_global_keyword};
use crate::css::property::Property;
use crate::css::scan;

/// Matching is polynomial, so a longer value, such as a field of stars made of shadows, is taken on trust.
const MAX_COMPONENTS: usize = 200;

const IMAGES: &str = "linear-gradient radial-gradient conic-gradient repeating-linear-gradient repeating-radial-gradient \
    repeating-conic-gradient gradient image-set cross-fade paint";

pub(crate) enum Term {
    /// A keyword, a comma or a slash.
    Literal(Box<str>),
    Function(Box<str>),
    Type {
        name: Box<str>,
        is_signed: bool,
    },
    Property(&'static Property),
    Sequence(Vec<Term>),
    OneOf(Vec<Term>),
    /// At least one of them, in any order.
    AnyOf(Vec<Term>),
    Repeated {
        term: Box<Term>,
        counts: [usize; 2],
        with_commas: bool,
    },
}

/// A part of a value, and the property whose value it is if the grammar says so.
#[derive(Clone)]
pub(crate) struct Piece {
    pub text: String,
    pub property: Option<&'static Property>,
}

/// The ways in which a term can match, the preferred first: where each ends, and what it matched.
type Matches = Vec<(usize, Vec<Piece>)>;

static GRAMMARS: LazyLock<FxHashMap<&str, (&str, OnceLock<Term>)>> = LazyLock::new(|| {
    let lines = include_str!("grammars.txt").lines().filter(|line| !line.starts_with('#'));
    let entries =
        |(names, text): (&'static str, _)| names.split(' ').map(move |name| (name, (text, OnceLock::new())));
    lines.filter_map(|line| line.split_once(" = ")).flat_map(entries).collect()
});

/// The grammar of a property, or of a `<type>`.
pub(crate) fn listed(name: &str) -> Option<&'static Term> {
    GRAMMARS.get(name).map(|(text, term)| term.get_or_init(|| Term::parse(text)))
}

impl Term {
    /// Takes a grammar of our own, or one that has been checked: nothing in it is an error.
    pub fn parse(text: &str) -> Term {
        Term::alternatives(&mut text.split_ascii_whitespace().peekable())
    }

    fn alternatives<'a>(words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Term {
        let grouped = |mut terms: Vec<Term>, group: fn(Vec<Term>) -> Term| {
            if terms.len() == 1 { terms.remove(0) } else { group(terms) }
        };
        let (mut one_of, mut any_of, mut sequence) = (Vec::new(), Vec::new(), Vec::new());
        loop {
            let word = words.next_if(|word| !word.starts_with(']'));
            if let Some(word) = word.filter(|word| !word.starts_with('|')) {
                sequence.push(Term::single(word, words));
                continue;
            }
            any_of.push(grouped(std::mem::take(&mut sequence), Term::Sequence));
            if word != Some("||") {
                one_of.push(grouped(std::mem::take(&mut any_of), Term::AnyOf));
            }
            if word.is_none() {
                return grouped(one_of, Term::OneOf);
            }
        }
    }

    fn single<'a>(word: &'a str, words: &mut Peekable<impl Iterator<Item = &'a str>>) -> Term {
        let (group, word) = if word == "[" {
            (Some(Term::alternatives(words)), words.next().unwrap_or("]"))
        } else {
            (None, word)
        };
        let (name, multiplier) =
            word.split_at(word.find('{').unwrap_or(word.trim_end_matches(['?', '*', '+', '#']).len()));
        let term = group.unwrap_or_else(|| {
            match (Property::named(name.trim_matches(['<', '>', '\''])), name.strip_suffix("()")) {
                (Some(property), _) if name.starts_with("<'") => Term::Property(property),
                _ if name.starts_with('<') => {
                    Term::Type { name: name.replace('+', "").into(), is_signed: !name.contains('+') }
                }
                (_, Some(function)) => Term::Function(function.into()),
                _ => Term::Literal(name.into()),
            }
        });
        let counts = match multiplier.as_bytes() {
            [] => return term,
            [b'?'] => [0, 1],
            [b'*'] => [0, usize::MAX],
            [b'{', least, b',', most, b'}'] => [least, most].map(|digit| usize::from(digit - b'0')),
            _ => [1, usize::MAX],
        };
        Term::Repeated { term: Box::new(term), counts, with_commas: multiplier == "#" }
    }

    /// The pieces of a value in their canonical order and spelling, if the whole of it matches.
    pub fn read(&self, value: &str) -> Option<Vec<Piece>> {
        let components = components::split(value).filter(|components| !components.is_empty())?;
        if components.len() > MAX_COMPONENTS {
            return Some(vec![Piece { text: value.to_owned(), property: None }]);
        }
        self.matches(&components, 0)
            .into_iter()
            .find(|(end, _)| *end == components.len())
            .map(|(_, pieces)| pieces)
    }

    fn matches(&self, input: &[Component], at: usize) -> Matches {
        let single = |text: Option<String>| {
            Vec::from_iter(text.map(|text| (at + 1, vec![Piece { text, property: None }])))
        };
        let next = input.get(at);
        match self {
            Term::Literal(word) => {
                single(next.filter(|next| next.text.eq_ignore_ascii_case(word)).map(|_| word.to_string()))
            }
            Term::Function(name) => {
                single(next.filter(|next| next.kind == Kind::Function).and_then(|next| {
                    let (_, arguments) =
                        scan::function(&next.text).filter(|(own, _)| own.eq_ignore_ascii_case(name))?;
                    Some(format!("{name}({arguments})"))
                }))
            }
            Term::Type { name, is_signed } => match listed(name) {
                Some(term) => term.matches(input, at),
                None => {
                    single(next.and_then(|next| built_in(name.trim_matches(['<', '>']), *is_signed, next)))
                }
            },
            Term::Property(property) => {
                let found = listed(property.name).map(|term| term.matches(input, at)).unwrap_or_default();
                let whole = |pieces: &[Piece]| Piece { text: text_of(pieces), property: Some(*property) };
                found.into_iter().map(|(end, pieces)| (end, vec![whole(&pieces)])).collect()
            }
            Term::Sequence(terms) => {
                terms.iter().fold(vec![(at, Vec::new())], |so_far, term| term.after(input, &so_far))
            }
            Term::OneOf(terms) => distinct(terms.iter().flat_map(|term| term.matches(input, at))),
            Term::AnyOf(terms) => {
                let (mut found, mut chosen) = (Vec::new(), vec![None; terms.len()]);
                any_of(terms, input, at, &mut chosen, &mut Vec::new(), &mut found);
                distinct(found)
            }
            Term::Repeated { term, counts: [least, most], with_commas } => {
                let (mut so_far, mut found) = (vec![(at, Vec::new())], Vec::new());
                for count in 0..=(*most).min(input.len() - at) {
                    if count > 1 && *with_commas {
                        so_far = Term::Literal(",".into()).after(input, &so_far);
                    }
                    if count > 0 {
                        so_far = term.after(input, &so_far);
                    }
                    if so_far.is_empty() {
                        break;
                    }
                    found.extend(so_far.iter().filter(|_| count >= *least).cloned());
                }
                distinct(found.into_iter().rev())
            }
        }
    }

    fn after(&self, input: &[Component], so_far: &Matches) -> Matches {
        distinct(so_far.iter().flat_map(|(at, before)| {
            self.matches(input, *at)
                .into_iter()
                .map(move |(end, pieces)| (end, [&before[..], &pieces].concat()))
        }))
    }
}

/// `visited` holds each position and set of used terms that has been tried, so that none is tried twice.
fn any_of(
    terms: &[Term],
    input: &[Component],
    at: usize,
    chosen: &mut [Option<Vec<Piece>>],
    visited: &mut Vec<(usize, u32)>,
    found: &mut Matches,
) {
    let used = chosen.iter().fold(0, |used, pieces| used << 1 | u32::from(pieces.is_some()));
    if visited.contains(&(at, used)) {
        return;
    }
    visited.push((at, used));
    for (index, term) in terms.iter().enumerate().filter(|_| at < input.len()) {
        if chosen[index].is_none() {
            for (end, pieces) in term.matches(input, at).into_iter().filter(|(end, _)| *end > at) {
                chosen[index] = Some(pieces);
                any_of(terms, input, end, chosen, visited, found);
                chosen[index] = None;
            }
        }
    }
    if used != 0 {
        found.push((at, chosen.iter().flatten().flatten().cloned().collect()));
    }
}

fn distinct(all: impl IntoIterator<Item = (usize, Vec<Piece>)>) -> Matches {
    let mut kept = Matches::new();
    for (end, pieces) in all {
        if kept.iter().all(|(known, _)| *known != end) {
            kept.push((end, pieces));
        }
    }
    kept
}

pub(crate) fn text_of(pieces: &[Piece]) -> String {
    components::join(pieces.iter().map(|piece| &*piece.text))
}

/// The component as it is written back, if it is of that type.
fn built_in(name: &str, is_signed: bool, Component { kind, text }: &Component) -> Option<String> {
    use Quantity::{Angle, Flex, Integer, Length, Number, Percentage, Resolution, Time};
    let is_any = |wanted: &[Quantity]| match *kind {
        Kind::Numeric(quantity, value) => wanted.contains(&quantity) && (is_signed || value >= 0.0),
        Kind::Math(quantity) => quantity.is_none_or(|quantity| wanted.contains(&quantity)),
        _ => false,
    };
    let fits = match name {
        "length" | "length-percentage" if text == "0" => return Some("0px".to_owned()),
        "length" => is_any(&[Length]),
        "length-percentage" => is_any(&[Length, Percentage]),
        "percentage" => is_any(&[Percentage]),
        "number" => is_any(&[Integer, Number]),
        "integer" => is_any(&[Integer]) || *kind == Kind::Math(Some(Number)),
        "angle" => is_any(&[Angle]),
        "time" => is_any(&[Time]),
        "resolution" => is_any(&[Resolution]),
        "flex" => is_any(&[Flex]),
        "color" => return color::specified(text),
        "string" => *kind == Kind::String,
        "url" => *kind == Kind::Url,
        "image" => {
            let is_image = |(name, _): (&str, &str)| is_among(IMAGES, name.trim_start_matches("-webkit-"));
            *kind == Kind::Url || (*kind == Kind::Function && scan::function(text).is_some_and(is_image))
        }
        "ident" | "custom-ident" => *kind == Kind::Ident && !is_global_keyword(text),
        "dashed-ident" => *kind == Kind::Ident && text.starts_with("--"),
        "line-names" => *kind == Kind::LineNames,
        name => name == "any",
    };
    fits.then(|| text.clone())
}

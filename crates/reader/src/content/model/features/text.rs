//! Features of a block's own text, and of its neighbours'.

use super::sums::{Groups, Sums, Totals, following, latest, windows};
use crate::content::hints::Hints;
use crate::content::model::matrix::{Matrix, amount, share, signed};
use crate::content::model::{Sample, Vocabulary};

/// Text outside links is prose from this size on.
const PROSE_SIZE: u32 = 80;
/// A longer block that names a sum of money is a sentence, not a price tag.
const PRICE_SIZE: u32 = 60;
/// The counts below level off long before this many bytes.
const MAX_SCANNED: usize = 600;

/// Counts that need no knowledge of the language.
struct Shape {
    bytes: u32,
    spaces: u32,
    digits: u32,
    capitals: u32,
    commas: u32,
    stops: u32,
    separators: u32,
    has_currency: bool,
    ending: u8,
}

impl Shape {
    fn of(text: &str) -> Self {
        let start = &text[..text.floor_char_boundary(MAX_SCANNED)];
        let mut counts = [0_u32; 8];
        for byte in start.bytes() {
            counts[usize::from(CLASSES[usize::from(byte)])] += 1;
        }
        let [_, spaces, digits, capitals, mut commas, mut stops, mut separators, mut currencies] = counts;
        if !start.is_ascii() {
            for c in start.chars() {
                commas += u32::from(matches!(c, '，' | '、' | '،'));
                stops += u32::from(matches!(c, '。' | '！' | '？' | '।' | '؟'));
                separators += u32::from(matches!(c, '·' | '•' | '»' | '›' | '©' | '→'));
                currencies += u32::from(matches!(c, '€' | '£' | '¥' | '₹' | '₩' | '₽' | '円'));
            }
        }
        let ending = match text.trim_end_matches(['"', '”', '“', '’', ')', ']', '」']).chars().next_back()
        {
            _ if text.ends_with("...") => 0,
            Some('…' | '»' | '›' | '→' | '>') => 0,
            Some('0'..='9') => 1,
            Some(':' | '：') => 3,
            Some('?' | '？' | '؟') => 4,
            Some('!' | '！') => 5,
            Some('.' | '。' | '।') => 6,
            _ => 2,
        };
        let has_currency = currencies > 0 && digits > 0;
        Self {
            bytes: start.len() as u32,
            spaces,
            digits,
            capitals,
            commas,
            stops,
            separators,
            has_currency,
            ending,
        }
    }
}

/// Which of [`Shape`]'s counts each byte adds to.
const CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b' ' => 1,
            b'0'..=b'9' => 2,
            b'A'..=b'Z' => 3,
            b',' => 4,
            b'.' | b'!' | b'?' => 5,
            b'|' | b'/' | b':' | b'@' | b'(' => 6,
            b'$' => 7,
            _ => 0,
        };
        byte += 1_u8;
    }
    classes
};

pub(super) fn add(features: &mut Matrix, sample: &Sample, vocabulary: &Vocabulary) -> Totals {
    let (layout, details) = (&sample.layout, &sample.details);
    let (blocks, count) = (&layout.blocks, details.len());

    features.add(|at| amount(blocks[at].size));
    features.neighbours(&[-2, -1, 1, 2]);
    features.add(|at| share(blocks[at].link_size, blocks[at].size));
    features.neighbours(&[-1, 1]);
    features.add(|at| share(blocks[at].bold_size, blocks[at].size));
    features.add(|at| details[at].link as u8);
    features.add(|at| details[at].heading);
    features.neighbours(&[-1, 1]);
    features.flag(|at| details[at].collapsed);

    let shapes: Vec<Shape> = sample.texts().map(Shape::of).collect();
    features.add(|at| amount(shapes[at].spaces));
    features.add(|at| share(shapes[at].digits, shapes[at].bytes));
    features.add(|at| share(shapes[at].capitals, shapes[at].bytes));
    features.add(|at| share(shapes[at].capitals, 2 * shapes[at].spaces + 2));
    features.add(|at| amount(shapes[at].commas));
    features.add(|at| amount(shapes[at].stops));
    features.add(|at| share(shapes[at].separators, shapes[at].spaces + 1));
    features.add(|at| shapes[at].ending);
    features.flag(|at| shapes[at].has_currency);

    let copies = Groups::by(count, |at| layout.text(at));
    let (total_copies, copy_number) = (copies.sum(|_| 1), copies.running(|_| 1));
    features.add(|at| amount(total_copies[at]));
    features.add(|at| amount(copy_number[at]));
    let openings = Groups::by(count, |at| &sample.words(at)[..sample.words(at).len().min(6)]);
    for copies in [openings.sum(|_| 1), openings.running(|_| 1)] {
        features.add(|at| amount(copies[at] - 1));
    }

    let words = Sums::of(count, |at| sample.words(at).len() as u32);
    let [in_title, in_description] = [&sample.facts.title, &sample.facts.description]
        .map(|known| Sums::of(count, |at| sample.shared_words(at, known)));
    features.add(|at| share(in_title.at(at), words.at(at) + 1));
    features.add(|at| share(in_description.at(at), words.at(at) + 3));

    let leanings: Vec<_> = (0..count).map(|at| vocabulary.leaning(sample.words(at))).collect();
    features.add(|at| signed(leanings[at].mean));
    features.neighbours(&[-1, 1]);
    features.add(|at| signed(leanings[at].least));
    features.add(|at| signed(leanings[at].most));
    // "Related articles" or "Specifications" speaks for all that follows it.
    let heading = latest(count, |at| details[at].heading > 0);
    features.add(|at| signed(heading[at].map_or(0.0, |heading| leanings[heading].least)));
    features.add(|at| heading[at].map_or(0, |heading| details[heading].heading));
    features.add(|at| amount((at - heading[at].unwrap_or(0)) as u32));
    let major = latest(count, |at| matches!(details[at].heading, 1 | 2));
    features.add(|at| signed(major[at].map_or(0.0, |heading| leanings[heading].mean)));

    // Once the comments or the teasers have begun, the content seldom resumes.
    let mut worst = 0.0_f32;
    features.add(|at| {
        if details[at].heading > 0 && sample.title.is_some_and(|title| at > title) {
            worst = worst.min(leanings[at].mean);
        }
        signed(worst)
    });

    let totals = Totals {
        links: Sums::of(count, |at| blocks[at].link_size),
        prose: Sums::of(count, |at| prose(sample, at)),
        repeated: Sums::of(count, |at| if total_copies[at] > 1 { blocks[at].size } else { 0 }),
        again: Sums::of(count, |at| if copy_number[at] > 1 { blocks[at].size } else { 0 }),
        wording: Sums::of(count, |at| blocks[at].size.saturating_mul(signed(leanings[at].mean).into())),
        prices: Sums::of(count, |at| u32::from(shapes[at].has_currency && blocks[at].size < PRICE_SIZE)),
        headings: Sums::of(count, |at| u32::from(details[at].heading > 0)),
        topical: Sums::of(count, |at| in_title.at(at).max(in_description.at(at))),
        words,
    };
    add_vicinity(features, sample, &totals);
    totals
}

fn add_vicinity(features: &mut Matrix, sample: &Sample, totals: &Totals) {
    let (layout, count) = (&sample.layout, sample.details.len());
    for side in 0..2 {
        for reach in [4, 16] {
            let near = |at| windows(at, reach, count)[side].clone();
            features.add(|at| amount(totals.prose.over(near(at))));
            features.add(|at| share(totals.links.over(near(at)), layout.size(near(at))));
        }
    }
    let is_prose = |at| totals.prose.at(at) > 0;
    let (before, after) = (latest(count, is_prose), following(count, is_prose));
    features.add(|at| {
        amount(at.checked_sub(1).and_then(|last| before[last]).map_or(u32::MAX, |prose| (at - prose) as u32))
    });
    features.add(|at| amount(if after[at] < count { (after[at] - at) as u32 } else { u32::MAX }));
}

/// Terms of use in a dialog, or a long thread of comments, must not outweigh the page's own prose.
fn prose(sample: &Sample, at: usize) -> u32 {
    let (block, hints) = (&sample.layout.blocks[at], sample.details[at].outer_hints);
    match block.size - block.link_size {
        size if size < PROSE_SIZE
            || hints.has(Hints::DIALOG | Hints::CONSENT | Hints::FOOTER | Hints::NAV) =>
        {
            0
        }
        size if hints.has(Hints::COMMENTS | Hints::REVIEWS | Hints::ASIDE) => size / 8,
        size => size,
    }
}

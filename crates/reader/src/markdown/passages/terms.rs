//! Text as terms that match across the forms of a word, in any language and without a dictionary: runs of a
//! few characters.

use icu_normalizer::DecomposingNormalizerBorrowed;

use crate::shared::strings::push_folded;

/// Up to four characters, 21 bits each.
pub(super) type Term = u128;

const CHAR_BITS: usize = 21;

/// How a script's words are cut into terms.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Script {
    /// Words between spaces, whose edges count: terms of four characters.
    Alphabet,
    /// Vowels are mostly unwritten, so three letters say as much.
    Abjad,
    /// No spaces, as in Thai: three characters.
    Unspaced,
    /// A character is a syllable or a word: one character, and two.
    Syllabic,
}

fn script(c: char) -> Option<Script> {
    Some(match c {
        'a'..='z' | '0'..='9' => Script::Alphabet,
        '\0'..='\x7f' | '।' | '॥' => return None,
        '\u{e00}'..='\u{109f}' | '\u{1780}'..='\u{17ff}' => Script::Unspaced,
        // The vowel signs and joiners of the Indic scripts are no letters, but are within words.
        '\u{900}'..='\u{dff}' => Script::Alphabet,
        _ if !c.is_alphanumeric() => return None,
        '\u{590}'..='\u{7ff}' => Script::Abjad,
        '\u{3005}'..='\u{9fff}' | '\u{ac00}'..='\u{d7af}' | '\u{20000}'.. => Script::Syllabic,
        _ => Script::Alphabet,
    })
}

/// Without case, accents, vowel points or differences of width.
fn fold(text: &str) -> String {
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    let mut folded = String::with_capacity(text.len());
    let mut push = |c| match c {
        '\u{300}'..='\u{36f}'
        | '\u{591}'..='\u{5bd}'
        | '\u{64b}'..='\u{65f}'
        | 'ـ'
        | '\u{3099}'
        | '\u{309a}' => {}
        'ı' => folded.push('i'),
        'ى' | 'ی' => folded.push('ي'),
        'ک' => folded.push('ك'),
        '٠'..='٩' | '۰'..='۹' => folded.extend(char::from_digit(u32::from(c) % 16, 10)),
        _ => push_folded(&mut folded, c),
    };
    let decomposer = DecomposingNormalizerBorrowed::new_nfkd();
    for c in text.chars() {
        match c {
            // Hangul would fall into its letters.
            '\0'..='\x7f' | '\u{4e00}'..='\u{d7af}' => push(c),
            _ => decomposer.normalize_iter([c].into_iter()).for_each(&mut push),
        }
    }
    folded
}

/// Calls `visit` with each term, and with the number of terms that its word has.
pub(super) fn for_each(text: &str, mut visit: impl FnMut(Term, usize)) {
    let (mut word, mut current) = (Vec::new(), None);
    for c in fold(text).chars().chain([' ']) {
        let script = script(c);
        if script != current {
            if let Some(ended) = current {
                cut(&mut word, ended, &mut visit);
            }
            word.clear();
            if matches!(script, Some(Script::Alphabet | Script::Abjad)) {
                word.push(' ');
            }
            current = script;
        }
        word.push(c);
    }
}

fn cut(word: &mut Vec<char>, script: Script, visit: &mut impl FnMut(Term, usize)) {
    let is_spaced = matches!(script, Script::Alphabet | Script::Abjad);
    if is_spaced {
        word.push(' ');
    }
    let lengths: &[usize] = match script {
        Script::Alphabet => &[4],
        Script::Abjad | Script::Unspaced => &[3],
        Script::Syllabic => &[1, 2],
    };
    for &length in lengths {
        let runs = word.windows(length.min(word.len()));
        let count = if is_spaced { runs.len() } else { 1 };
        runs.for_each(|run| visit(run.iter().fold(0, |term, &c| term << CHAR_BITS | Term::from(c)), count));
    }
}

//! The keys of a US keyboard, and chords such as `Control+a`.
//!
//! <https://w3c.github.io/uievents-key/>

use dom::InputError;

use crate::Modifiers;

/// Key value, legacy key code, and other names in common use.
const NAMED_KEYS: &[(&str, u32, &[&str])] = &[
    ("Backspace", 8, &[]),
    ("Tab", 9, &["\t"]),
    ("Enter", 13, &["Return", "\n", "\r"]),
    ("Shift", 16, &[]),
    ("Control", 17, &["Ctrl", "ControlOrMeta"]),
    ("Alt", 18, &["Option"]),
    ("Escape", 27, &["Esc"]),
    ("PageUp", 33, &[]),
    ("PageDown", 34, &[]),
    ("End", 35, &[]),
    ("Home", 36, &[]),
    ("ArrowLeft", 37, &["Left"]),
    ("ArrowUp", 38, &["Up"]),
    ("ArrowRight", 39, &["Right"]),
    ("ArrowDown", 40, &["Down"]),
    ("Insert", 45, &[]),
    ("Delete", 46, &["Del"]),
    ("Meta", 91, &["Cmd", "Command"]),
    ("ContextMenu", 93, &[]),
];

/// The characters without and with Shift, the physical key, and the legacy key code.
const PUNCTUATION: &[(&str, &str, u32)] = &[
    (" ", "Space", 32),
    (";:", "Semicolon", 186),
    ("=+", "Equal", 187),
    (",<", "Comma", 188),
    ("-_", "Minus", 189),
    (".>", "Period", 190),
    ("/?", "Slash", 191),
    ("`~", "Backquote", 192),
    ("[{", "BracketLeft", 219),
    ("\\|", "Backslash", 220),
    ("]}", "BracketRight", 221),
    ("'\"", "Quote", 222),
];
const SHIFTED_DIGITS: &str = ")!@#$%^&*(";
const F1_KEY_CODE: u32 = 112;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    /// `KeyboardEvent.key`.
    pub value: String,
    /// `KeyboardEvent.code`.
    pub code: String,
    pub key_code: u32,
}

impl Key {
    pub fn for_char(c: char) -> Self {
        let digit = c.to_digit(10).or_else(|| SHIFTED_DIGITS.find(c).map(|index| index as u32));
        let (code, key_code) = if c.is_ascii_alphabetic() {
            (format!("Key{}", c.to_ascii_uppercase()), c.to_ascii_uppercase().into())
        } else if let Some(digit) = digit {
            (format!("Digit{digit}"), u32::from('0') + digit)
        } else {
            let key = PUNCTUATION.iter().find(|(chars, ..)| chars.contains(c));
            key.map(|&(_, code, key_code)| (code.into(), key_code)).unwrap_or_default()
        };
        Self { value: c.into(), code, key_code }
    }

    /// A key that types nothing, whose value also names the physical key.
    pub fn named(value: &str, key_code: u32) -> Self {
        Self { value: value.into(), code: value.into(), key_code }
    }

    pub fn parse(name: &str) -> Option<Self> {
        let is = |known: &&str| known.eq_ignore_ascii_case(name);
        if let Some(&(value, key_code, _)) =
            NAMED_KEYS.iter().find(|(value, _, aliases)| is(value) || aliases.iter().any(is))
        {
            let mut key = Self::named(value, key_code);
            if key.is_modifier() {
                key.code.push_str("Left");
            }
            return Some(key);
        }
        if let Some(number) = name.strip_prefix(['F', 'f']).and_then(|number| number.parse::<u32>().ok()) {
            return (1..=12)
                .contains(&number)
                .then(|| Self::named(&format!("F{number}"), F1_KEY_CODE + number - 1));
        }
        let by_code =
            PUNCTUATION.iter().find(|(_, code, _)| is(code)).map(|(chars, ..)| chars[..1].to_owned());
        let by_code = by_code
            .or_else(|| name.strip_prefix("Key").or(name.strip_prefix("Digit")).map(str::to_lowercase));
        single_char(by_code.as_deref().unwrap_or(name)).map(Self::for_char)
    }

    /// The character that the key types.
    pub fn character(&self) -> Option<char> {
        single_char(&self.value)
    }

    fn is_modifier(&self) -> bool {
        matches!(self.value.as_str(), "Shift" | "Control" | "Alt" | "Meta")
    }
}

fn single_char(text: &str) -> Option<char> {
    text.chars().next().filter(|c| c.len_utf8() == text.len())
}

/// A key pressed while modifier keys are held.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chord {
    pub modifiers: Modifiers,
    pub key: Key,
}

impl Chord {
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let unknown = || InputError::UnknownKey(text.into());
        let (mut modifiers, mut rest) = (Vec::new(), text);
        while let Some((name, after)) = rest.split_once('+').filter(|(_, after)| !after.is_empty()) {
            modifiers.push(Key::parse(name).filter(Key::is_modifier).ok_or_else(unknown)?);
            rest = after;
        }
        let modifiers = Modifiers::of(modifiers.iter().map(|key| key.value.as_str()));
        let mut key = Key::parse(rest).ok_or_else(unknown)?;
        if modifiers.shift && key.character().is_some() {
            key.value.make_ascii_uppercase();
        }
        Ok(Self { modifiers, key })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn chords_name_keys_by_value_code_or_alias() {
        for (text, modifiers, value, code, key_code) in [
            ("enter", 0, "Enter", "Enter", 13),
            ("Ctrl+Shift+KeyK", 2, "K", "KeyK", 75),
            ("Control++", 1, "+", "Equal", 187),
            ("Space", 0, " ", "Space", 32),
            ("F2", 0, "F2", "F2", 113),
            ("f", 0, "f", "KeyF", 70),
        ] {
            let chord = Chord::parse(text).unwrap();
            assert_eq!(chord.key, Key { value: value.into(), code: code.into(), key_code });
            assert_eq!(chord.modifiers.keys().count(), modifiers);
        }
        assert!(["", "hello", "a+b", "F99"].into_iter().all(|text| Chord::parse(text).is_err()));
    }
}

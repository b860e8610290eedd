//! A cookie is bytes, and must go back as it came. Those that are not UTF-8 are held as the private
//! characters U+F780 to U+F7FF, as the `x-user-defined` encoding has them, which also lets JSON carry them.

const OFFSET: u32 = 0xf700;

fn stand_in(byte: u8) -> char {
    char::from_u32(OFFSET + u32::from(byte)).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub(super) fn is_stand_in(character: char) -> bool {
    matches!(character, '\u{f780}'..='\u{f7ff}')
}

pub(crate) fn to_text(bytes: &[u8]) -> String {
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        for character in chunk.valid().chars() {
            match is_stand_in(character) {
                true => text.extend(character.to_string().bytes().map(stand_in)),
                false => text.push(character),
            }
        }
        text.extend(chunk.invalid().iter().copied().map(stand_in));
    }
    text
}

pub(crate) fn to_bytes(text: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(text.len());
    for character in text.chars() {
        match is_stand_in(character) {
            true => bytes.push((u32::from(character) - OFFSET) as u8),
            false => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

#[cfg(test)]
mod tests {
    #[test]
    fn any_bytes_come_back() {
        for bytes in [&b"M\xfcller"[..], "Müller".as_bytes(), "\u{f7fc}".as_bytes(), b"\xef\x9f\xff\x80"] {
            assert_eq!(super::to_bytes(&super::to_text(bytes)), bytes);
        }
    }
}

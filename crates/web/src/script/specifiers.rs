//! Finds a module's static imports without compiling it, so that a whole graph can be fetched in parallel.
//!
//! A miss only costs time: the engine asks for each module again when it links.

/// A `/` after one of these starts a regular expression, not a division.
const KEYWORDS_BEFORE_EXPRESSIONS: &[&[u8]] = &[
    b"return", b"typeof", b"case", b"in", b"of", b"void", b"delete", b"throw", b"else", b"do", b"yield",
    b"await",
];

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

/// The strings that directly follow `import` or `from`.
pub fn static_imports(source: &str) -> Vec<&str> {
    let bytes = source.as_bytes();
    let (mut found, mut at, mut previous) = (Vec::new(), 0, &b";"[..]);
    // For each open brace, whether it is a template's `${`.
    let mut braces = Vec::new();
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        match byte {
            b' ' | b'\t' | b'\r' | b'\n' => continue,
            b'/' if matches!(bytes.get(at), Some(b'/' | b'*')) => {
                let end: &[u8] = if bytes[at] == b'/' { b"\n" } else { b"*/" };
                at = memchr::memmem::find(&bytes[at + 1..], end)
                    .map_or(bytes.len(), |length| at + 1 + length + end.len());
                continue;
            }
            b'/' if starts_expression(previous) => at = skip_literal(bytes, at, b'/'),
            b'"' | b'\'' => {
                at = skip_literal(bytes, at, byte);
                if matches!(previous, b"import" | b"from") {
                    found.extend(source.get(start + 1..at - 1));
                }
            }
            b'{' => braces.push(false),
            b'}' if braces.pop() != Some(true) => {}
            b'`' | b'}' => {
                at = skip_literal(bytes, at, b'`');
                if bytes[at - 1] == b'{' {
                    braces.push(true);
                }
            }
            _ if is_word_byte(byte) => {
                at += bytes[at..].iter().take_while(|&&byte| is_word_byte(byte)).count()
            }
            _ => {}
        }
        previous = &bytes[start..at];
    }
    found
}

fn starts_expression(previous: &[u8]) -> bool {
    match previous {
        [.., b')' | b']' | b'"' | b'\'' | b'`'] => false,
        [first, ..] if is_word_byte(*first) => KEYWORDS_BEFORE_EXPRESSIONS.contains(&previous),
        _ => true,
    }
}

/// The position after a string, a regular expression, or a template up to its end or next `${`.
fn skip_literal(bytes: &[u8], mut at: usize, quote: u8) -> usize {
    let mut in_class = false;
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\\' => at += 1,
            b'[' | b']' if quote == b'/' => in_class = byte == b'[',
            b'$' if quote == b'`' && bytes.get(at) == Some(&b'{') => return at + 1,
            b'\n' if quote != b'`' => break,
            _ if byte == quote && !in_class => break,
            _ => {}
        }
    }
    at.min(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::static_imports;

    #[test]
    fn finds_imports_and_reexports() {
        let source = r#"import"a";import{b as c}from'b';export * from /* why */ "c"; import("later")"#;
        assert_eq!(static_imports(source), ["a", "b", "c"]);
    }

    #[test]
    fn skips_comments_strings_templates_and_patterns() {
        let source = "// import 'x'\nlet s = \"from 'x'\", t = `${{ a: `import 'x'` }} from 'x'`, r = /[/']/; 1 / 2; import 'a'";
        assert_eq!(static_imports(source), ["a"]);
    }

    #[test]
    fn survives_truncated_source() {
        for source in ["import '", "`${", "/*", "x = /\\", "}", "import 'é"] {
            assert!(static_imports(source).is_empty());
        }
    }
}

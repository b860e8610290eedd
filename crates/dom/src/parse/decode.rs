//! From bytes to text: a byte order mark decides, then the header, then the document's own declaration.
//! <https://html.spec.whatwg.org/#determining-the-character-encoding>

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252, X_USER_DEFINED};

use super::tag_scan::TagScanner;
use crate::{Encoding, Url};

/// A `meta` counts anywhere in this many bytes; after them, only until the body starts.
const PRESCAN_BYTES: usize = 1024;
/// Any other start tag begins the body, whose own tag is optional.
const HEAD_TAGS: [&str; 10] =
    ["html", "head", "meta", "link", "script", "style", "title", "base", "noscript", "object"];
/// How much of an unlabelled document, from its first non-ASCII byte, the guess is based on.
const DETECTION_BYTES: usize = 64 * 1024;

type Decoded<'a> = (Cow<'a, str>, &'static Encoding);

pub fn decode_html<'a>(bytes: &'a [u8], header_charset: Option<&str>, url: &Url) -> Decoded<'a> {
    decode(bytes, header_charset, || {
        meta_charset(bytes).or_else(|| xml_declared(bytes)).unwrap_or_else(|| guess(bytes, url))
    })
}

pub fn decode_xml<'a>(bytes: &'a [u8], header_charset: Option<&str>) -> Decoded<'a> {
    decode(bytes, header_charset, || xml_declared(bytes).unwrap_or(UTF_8))
}

pub fn decode_text<'a>(bytes: &'a [u8], header_charset: Option<&str>, url: &Url) -> Decoded<'a> {
    decode(bytes, header_charset, || guess(bytes, url))
}

fn decode<'a>(
    bytes: &'a [u8],
    header_charset: Option<&str>,
    otherwise: impl FnOnce() -> &'static Encoding,
) -> Decoded<'a> {
    let labelled = header_charset.and_then(|label| Encoding::for_label(label.as_bytes()));
    let (text, encoding, _) = labelled.unwrap_or_else(otherwise).decode(bytes);
    (text, encoding)
}

/// A label that could be read as ASCII cannot truly be UTF-16.
fn declared(label: &[u8]) -> Option<&'static Encoding> {
    Encoding::for_label(label).map(|encoding| match encoding {
        _ if encoding == UTF_16BE || encoding == UTF_16LE => UTF_8,
        _ if encoding == X_USER_DEFINED => WINDOWS_1252,
        _ => encoding,
    })
}

fn meta_charset(bytes: &[u8]) -> Option<&'static Encoding> {
    let mut scanner = TagScanner::new(bytes);
    let mut in_body = false;
    while let Some(tag) = scanner.next_tag() {
        let is = |name: &str| tag.eq_ignore_ascii_case(name.as_bytes());
        in_body = in_body || !(tag.starts_with(b"/") || HEAD_TAGS.into_iter().any(is));
        if in_body && scanner.position > PRESCAN_BYTES {
            break;
        }
        let (mut charset, mut content, mut is_content_type) = (None, None, false);
        while let Some((name, value)) = scanner.next_attribute() {
            if name.eq_ignore_ascii_case(b"charset") {
                charset = charset.or(Some(value));
            } else if name.eq_ignore_ascii_case(b"content") {
                content = content.or(Some(value));
            } else if name.eq_ignore_ascii_case(b"http-equiv") {
                is_content_type |= value.eq_ignore_ascii_case(b"content-type");
            }
        }
        let label = charset.or_else(|| parameter(content.filter(|_| is_content_type)?, b"charset"));
        if let Some(encoding) = label.filter(|_| is("meta")).and_then(declared) {
            return Some(encoding);
        }
        if is("script") || is("style") {
            scanner.skip_raw_text(tag);
        }
    }
    None
}

fn xml_declared(bytes: &[u8]) -> Option<&'static Encoding> {
    match bytes {
        [b'<', 0, b'?', 0, ..] => Some(UTF_16LE),
        [0, b'<', 0, b'?', ..] => Some(UTF_16BE),
        [b'<', b'?', b'x', b'm', b'l', rest @ ..] => {
            declared(parameter(&rest[..memchr::memchr(b'>', rest)?], b"encoding")?)
        }
        _ => None,
    }
}

/// The value in `name=value`, quoted or not.
/// <https://html.spec.whatwg.org/#algorithm-for-extracting-a-character-encoding-from-a-meta-element>
fn parameter<'a>(text: &'a [u8], name: &[u8]) -> Option<&'a [u8]> {
    let mut names =
        text.windows(name.len()).enumerate().filter(|(_, window)| window.eq_ignore_ascii_case(name));
    let value = names.find_map(|(at, _)| text[at + name.len()..].trim_ascii_start().strip_prefix(b"="))?;
    match value.trim_ascii_start() {
        [quote @ (b'"' | b'\''), rest @ ..] => Some(&rest[..memchr::memchr(*quote, rest)?]),
        bare => bare.split(|&byte| byte.is_ascii_whitespace() || byte == b';').next(),
    }
}

/// For a document without a label. Plain ASCII gets the web's legacy default, which its forms then use.
fn guess(bytes: &[u8], url: &Url) -> &'static Encoding {
    let ascii = Encoding::ascii_valid_up_to(bytes);
    if ascii == bytes.len() {
        return WINDOWS_1252;
    }
    let sample = &bytes[..bytes.len().min(ascii + DETECTION_BYTES)];
    let is_utf8 = std::str::from_utf8(sample)
        .err()
        .is_none_or(|error| error.error_len().is_none() && error.valid_up_to() > ascii);
    if is_utf8 {
        return UTF_8;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let tld = url.domain().and_then(|domain| domain.rsplit('.').next());
    let tld = tld.filter(|tld| tld.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase()));
    detector.guess(tld.map(str::as_bytes), Utf8Detection::Deny)
}

//! From a response to a document, by the kind of body.

use dom::{DocumentInfo, Dom, NodeId, ParseLimits, Parsed, StrTendril};

use crate::UserAgent;

/// As many bytes as <https://mimesniff.spec.whatwg.org/#reading-the-resource-header> looks at.
const SNIFFED_BYTES: usize = 1445;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Html,
    Xml,
    Text,
    /// HTML made from a file of another kind. It never has scripts.
    Converted,
    Binary,
}

/// Gives a body that is no text as it stands, such as a PDF, its text or the reason why it has none.
pub type Converter = fn(&mut Body, &net::Response, &UserAgent);

/// A response body as text.
#[derive(Clone)]
pub struct Body {
    pub format: Format,
    pub content_type: String,
    pub encoding: &'static encoding_rs::Encoding,
    /// The source; of a converted file, its HTML; of other binary bodies, their type and size.
    pub text: StrTendril,
    /// Why all or part of a file could not be converted.
    pub unreadable: Option<String>,
    /// Whether a browser would save it in place of showing it.
    pub is_download: bool,
}

impl Body {
    pub fn decode(response: &net::Response) -> Self {
        let (bytes, mime) = (&response.body[..], response.mime());
        let declared = mime.as_ref().map_or("", |mime| mime.essence.as_str());
        let charset = mime.as_ref().and_then(|mime| mime.charset.as_deref());
        let (format, content_type) = sniff(declared, bytes);
        let (text, encoding) = match format {
            Format::Html | Format::Converted => dom::decode_html(bytes, charset, &response.url),
            Format::Xml => dom::decode_xml(bytes, charset),
            Format::Text => dom::decode_text(bytes, charset, &response.url),
            Format::Binary => (
                format!("[{content_type}, {} bytes; `download` saves it]", bytes.len()).into(),
                encoding_rs::UTF_8,
            ),
        };
        let (content_type, is_download) = (content_type.into(), format == Format::Binary);
        Self { format, content_type, encoding, text: (*text).into(), unreadable: None, is_download }
    }

    /// Whether there is nothing to read but a type and a size.
    pub fn is_opaque(&self) -> bool {
        self.format == Format::Binary
    }

    /// Whether a parser reads it, as opposed to its being shown as it is.
    pub fn is_markup(&self) -> bool {
        matches!(self.format, Format::Html | Format::Xml)
    }

    pub fn can_have_scripts(&self) -> bool {
        self.format == Format::Html
            || matches!(self.content_type.as_str(), "application/xhtml+xml" | "image/svg+xml")
    }

    /// The facts of a document made from it.
    pub fn document_info(&self, url: url::Url) -> DocumentInfo {
        let (encoding, is_html) = (self.encoding, self.format != Format::Xml);
        DocumentInfo { encoding, is_html, ..DocumentInfo::xml(url, &self.content_type) }
    }

    /// Fills an empty document, running no script.
    pub fn parse(&self, dom: &mut Dom, document: NodeId, limits: ParseLimits) -> Parsed {
        match self.format {
            Format::Html | Format::Converted => dom.parse_shared_html(document, self.text.clone(), limits),
            Format::Xml => dom.parse_xml(document, &self.text, limits),
            Format::Text | Format::Binary => {
                dom.load_text(document, &self.text);
                Parsed::default()
            }
        }
    }
}

/// The part of <https://mimesniff.spec.whatwg.org/#mime-type-sniffing-algorithm> that tells our formats
/// apart. Unlike a browser, we also read text that is offered as a download.
fn sniff<'a>(declared: &'a str, bytes: &[u8]) -> (Format, &'a str) {
    let head = &bytes[..bytes.len().min(SNIFFED_BYTES)];
    let is_xml = matches!(declared, "text/xml" | "application/xml") || declared.ends_with("+xml");
    let undeclared = matches!(declared, "" | "unknown/unknown" | "application/unknown" | "*/*");
    let markup = head.strip_prefix(b"\xef\xbb\xbf").unwrap_or(head).trim_ascii_start();
    let is_media = ["image/", "audio/", "video/", "font/"].iter().any(|class| declared.starts_with(class));
    match declared {
        _ if head.starts_with(b"%PDF-") => (Format::Binary, "application/pdf"),
        "application/pdf" => (Format::Binary, declared),
        // Real pages hold stray control characters, so only an outright flood of them overrules this label.
        "text/html" if binary_bytes(head) * 20 <= head.len() => (Format::Html, declared),
        _ if is_xml => (Format::Xml, declared),
        _ if is_media => (Format::Binary, declared),
        _ if binary_bytes(head) > 0 => {
            (Format::Binary, if undeclared { "application/octet-stream" } else { declared })
        }
        _ if undeclared && markup.starts_with(b"<?xml") => (Format::Xml, "text/xml"),
        _ if undeclared && markup.starts_with(b"<") => (Format::Html, "text/html"),
        _ => (Format::Text, if undeclared { "text/plain" } else { declared }),
    }
}

/// <https://mimesniff.spec.whatwg.org/#binary-data-byte>
fn binary_bytes(head: &[u8]) -> usize {
    if encoding_rs::Encoding::for_bom(head).is_some() {
        return 0;
    }
    head.iter().filter(|byte| matches!(byte, 0..=0x08 | 0x0b | 0x0e..=0x1a | 0x1c..=0x1f)).count()
}

#[cfg(test)]
mod tests {
    use super::{Format, sniff};

    #[test]
    fn the_label_decides_unless_it_is_missing_or_plainly_wrong() {
        for (declared, bytes, format) in [
            ("text/plain", &b"<p>markup"[..], Format::Text),
            ("", b"\n<!doctype html>", Format::Html),
            ("", b"<?xml version='1.0'?>", Format::Xml),
            ("application/atom+xml", b"<feed/>", Format::Xml),
            ("application/octet-stream", b"a,b\n1,2", Format::Text),
            ("application/octet-stream", b"%PDF-1.4", Format::Binary),
            ("text/html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", Format::Binary),
            ("text/html", b"\xff\xfe<\0p\0>\0", Format::Html),
        ] {
            assert_eq!(sniff(declared, bytes).0, format, "{declared} {bytes:?}");
        }
    }
}

//! From a response to a document, by the kind of body.

use std::time::Instant;

use dom::{Cutoff, Dom, NodeId, ParseLimits, StrTendril};

use crate::config::Config;

/// As many bytes as <https://mimesniff.spec.whatwg.org/#reading-the-resource-header> looks at.
const SNIFFED_BYTES: usize = 1445;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Html,
    Xml,
    Text,
    Pdf,
    Binary,
}

/// A response body as text.
pub(crate) struct Body {
    pub format: Format,
    pub content_type: String,
    encoding: &'static encoding_rs::Encoding,
    /// The source; of a PDF, its text; of other binary bodies, their type and size.
    pub text: StrTendril,
    /// Why a PDF's text is missing.
    pub unreadable: Option<String>,
}

impl Body {
    pub fn decode(response: &net::Response, deadline: Instant) -> Self {
        let (bytes, mime) = (&response.body[..], response.mime());
        let declared = mime.as_ref().map_or("", |mime| mime.essence.as_str());
        let charset = mime.as_ref().and_then(|mime| mime.charset.as_deref());
        let (format, content_type) = sniff(declared, bytes);
        let description = || {
            (
                format!("[{content_type}, {} bytes; `download` saves it]", bytes.len()).into(),
                encoding_rs::UTF_8,
            )
        };
        let mut unreadable = None;
        let (text, encoding) = match format {
            Format::Html => dom::decode_html(bytes, charset, &response.url),
            Format::Xml => dom::decode_xml(bytes, charset),
            Format::Text => dom::decode_text(bytes, charset, &response.url),
            Format::Binary => description(),
            Format::Pdf => match reader::pdf::pages(bytes, deadline) {
                Ok(pages) => (pages.join("\n\n").into(), encoding_rs::UTF_8),
                Err(cause) => {
                    unreadable = Some(cause.to_string());
                    description()
                }
            },
        };
        Self { format, content_type: content_type.into(), encoding, text: (*text).into(), unreadable }
    }

    pub fn html(text: String) -> Self {
        Self {
            format: Format::Html,
            content_type: "text/html".into(),
            encoding: encoding_rs::UTF_8,
            text: text.into(),
            unreadable: None,
        }
    }

    /// Whether there is nothing to read but a type and a size.
    pub fn is_opaque(&self) -> bool {
        self.format == Format::Binary || self.unreadable.is_some()
    }

    pub fn can_have_scripts(&self) -> bool {
        self.format == Format::Html
            || matches!(self.content_type.as_str(), "application/xhtml+xml" | "image/svg+xml")
    }

    /// Labels an empty document as this body's.
    pub fn label(&self, dom: &mut Dom, document: NodeId, url: &url::Url) {
        let info = dom.info_mut(document);
        info.url = url.clone();
        info.encoding = self.encoding;
        info.content_type = self.content_type.clone();
        info.is_html = self.format != Format::Xml;
    }

    /// Fills an empty document, running no script. Returns why part of the body was left out, if it was.
    pub fn parse(
        &self,
        dom: &mut Dom,
        document: NodeId,
        config: &Config,
        deadline: Instant,
    ) -> Option<String> {
        let limits = ParseLimits { deadline, max_nodes: config.max_nodes, max_depth: config.max_depth };
        let parsed = match self.format {
            Format::Html => dom.parse_shared_html(document, self.text.clone(), limits),
            Format::Xml => dom.parse_xml(document, &self.text, limits),
            Format::Text | Format::Pdf | Format::Binary => {
                dom.load_text(document, &self.text);
                return self.unreadable.clone();
            }
        };
        reader::text::splice_streamed(dom, document);
        let cut_short = parsed.cut_short.map(|cutoff| match cutoff {
            Cutoff::Deadline => "parsing ran out of time (--timeout-ms)".into(),
            Cutoff::Nodes => format!("the page has over {} nodes (--max-nodes)", config.max_nodes),
            Cutoff::Attributes => "a tag has thousands of attributes, and the later ones were dropped".into(),
        });
        cut_short.or(parsed
            .malformed
            .map(|fault| format!("the XML is not well-formed, so parts may be missing: {fault}")))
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
        _ if head.starts_with(b"%PDF-") => (Format::Pdf, "application/pdf"),
        "application/pdf" => (Format::Pdf, declared),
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
            ("application/octet-stream", b"%PDF-1.4", Format::Pdf),
            ("text/html", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", Format::Binary),
            ("text/html", b"\xff\xfe<\0p\0>\0", Format::Html),
        ] {
            assert_eq!(sniff(declared, bytes).0, format, "{declared} {bytes:?}");
        }
    }
}

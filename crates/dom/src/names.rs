//! Building and validating the names of elements and attributes.
//! <https://dom.spec.whatwg.org/#namespaces>

use std::borrow::Cow;

use crate::{DomError, LocalName, Namespace, QualName, ns};

/// The name of an HTML element.
pub fn html(local: impl Into<LocalName>) -> QualName {
    QualName::new(None, ns!(html), local.into())
}

/// A name without a namespace, as ordinary attributes have.
pub fn plain(local: impl Into<LocalName>) -> QualName {
    QualName::new(None, ns!(), local.into())
}

/// `prefix:local`, or just the local name.
pub fn qualified(name: &QualName) -> Cow<'_, str> {
    match &name.prefix {
        Some(prefix) => format!("{prefix}:{}", name.local).into(),
        None => Cow::Borrowed(&name.local),
    }
}

/// Whether `name` is written as `text`.
pub fn is_spelled(name: &QualName, text: &str) -> bool {
    match &name.prefix {
        Some(prefix) => {
            text.strip_prefix(&**prefix).and_then(|rest| rest.strip_prefix(':')) == Some(&name.local)
        }
        None => &*name.local == text,
    }
}

fn ends_name(c: char) -> bool {
    c.is_ascii_whitespace() || matches!(c, '\0' | '/' | '>')
}

pub fn is_valid_attribute_name(name: &str) -> bool {
    !name.is_empty() && !name.contains(|c| ends_name(c) || c == '=')
}

pub fn is_valid_element_name(name: &str) -> bool {
    match name.chars().next() {
        Some(first) if first.is_ascii_alphabetic() => !name.contains(ends_name),
        Some(first) if matches!(first, ':' | '_') || !first.is_ascii() => name
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | ':' | '_') || !c.is_ascii()),
        _ => false,
    }
}

pub fn is_valid_doctype_name(name: &str) -> bool {
    !name.contains(|c| c != '/' && ends_name(c))
}

/// <https://html.spec.whatwg.org/#valid-custom-element-name>
pub fn is_custom_element_name(name: &str) -> bool {
    const RESERVED: [&str; 8] = [
        "annotation-xml",
        "color-profile",
        "font-face",
        "font-face-src",
        "font-face-uri",
        "font-face-format",
        "font-face-name",
        "missing-glyph",
    ];
    name.bytes().any(|byte| byte == b'-')
        && name.starts_with(|c: char| c.is_ascii_lowercase())
        && !name.contains(|c: char| c.is_ascii_uppercase() || ends_name(c))
        && !RESERVED.contains(&name)
}

/// <https://www.w3.org/TR/xml/#NT-Name>
pub fn is_xml_name(name: &str) -> bool {
    let starts = |c| {
        matches!(c, ':' | 'A'..='Z' | '_' | 'a'..='z' | '\u{C0}'..='\u{D6}' | '\u{D8}'..='\u{F6}'
            | '\u{F8}'..='\u{2FF}' | '\u{370}'..='\u{37D}' | '\u{37F}'..='\u{1FFF}' | '\u{200C}'..='\u{200D}'
            | '\u{2070}'..='\u{218F}' | '\u{2C00}'..='\u{2FEF}' | '\u{3001}'..='\u{D7FF}'
            | '\u{F900}'..='\u{FDCF}' | '\u{FDF0}'..='\u{FFFD}' | '\u{10000}'..='\u{EFFFF}')
    };
    let continues =
        |c| matches!(c, '-' | '.' | '0'..='9' | '\u{B7}' | '\u{300}'..='\u{36F}' | '\u{203F}'..='\u{2040}');
    name.starts_with(starts) && name.chars().all(|c| starts(c) || continues(c))
}

/// <https://dom.spec.whatwg.org/#validate-and-extract>
pub fn validate_and_extract(
    namespace: &str,
    qualified: &str,
    is_valid_local: fn(&str) -> bool,
) -> Result<QualName, DomError> {
    let (prefix, local) =
        qualified.split_once(':').map_or((None, qualified), |(prefix, local)| (Some(prefix), local));
    if prefix.is_some_and(|prefix| prefix.is_empty() || prefix.contains(ends_name)) || !is_valid_local(local)
    {
        return Err(DomError::invalid_character("The name contains an invalid character."));
    }
    let namespace = Namespace::from(namespace);
    let declares_namespace = qualified == "xmlns" || prefix == Some("xmlns");
    if (prefix.is_some() && namespace == ns!())
        || (prefix == Some("xml") && namespace != ns!(xml))
        || declares_namespace != (namespace == ns!(xmlns))
    {
        return Err(DomError::namespace("The prefix and the namespace do not go together."));
    }
    Ok(QualName::new(prefix.map(Into::into), namespace, local.into()))
}

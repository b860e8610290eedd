//! `--secrets`: values that a caller can have typed by name, on the hosts listed for them, and never reads.

use std::collections::BTreeMap;
use std::path::Path;

use dom::{Dom, NodeId};
use serde::{Deserialize, Serialize};
use url::Host;

use crate::error::{Error, Result};

const OPENING: &str = "{{secret:";
const CLOSING: &str = "}}";
/// A text that was cut short gives a secret away with this many of its characters.
const TELLING_PREFIX: usize = 6;

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Secrets(Vec<Secret>);

#[derive(Clone, Serialize, Deserialize)]
struct Secret {
    name: String,
    value: String,
    hosts: Vec<String>,
    /// The value, and what fields made of it, such as a card number in groups.
    forms: Vec<Form>,
}

/// A text to mask, and the ways in which each of its characters may be written in a result.
#[derive(Clone, Serialize, Deserialize)]
struct Form {
    text: String,
    spellings: Vec<Vec<String>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    value: String,
    hosts: Vec<String>,
}

impl Secrets {
    pub fn load(path: &Path) -> Result<Self> {
        let refuse = |why: String| Error::invalid_params(format!("--secrets {}: {why}", path.display()));
        let bytes = std::fs::read(path).map_err(|cause| refuse(cause.to_string()))?;
        Self::parse(&encoding_rs::UTF_8.decode(&bytes).0).map_err(refuse)
    }

    fn parse(json: &str) -> std::result::Result<Self, String> {
        // The parser's own message could quote a value.
        let entries: BTreeMap<String, Entry> = serde_json::from_str(json).map_err(|cause| {
            let shape = r#"{"NAME": {"value": "…", "hosts": ["example.com"]}}"#;
            format!("line {}, column {}: expected {shape}", cause.line(), cause.column())
        })?;
        let secret = |(name, Entry { value, hosts }): (String, Entry)| {
            if value.trim().is_empty() || hosts.is_empty() {
                return Err(format!("{name:?} needs a value and at least one host"));
            }
            let parse = |host: &String| {
                host_pattern(host.trim()).ok_or_else(|| {
                    format!("{name:?} lists {host:?}; give a host such as example.com or *.example.com, with no scheme, port or path")
                })
            };
            let hosts = hosts.iter().map(parse).collect::<std::result::Result<_, _>>()?;
            Ok(Secret { forms: vec![Form::of(&value)], name, value, hosts })
        };
        let mut secrets = entries.into_iter().map(secret).collect::<std::result::Result<Vec<_>, _>>()?;
        // One that is part of another is masked after it.
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.value.len()));
        Ok(Self(secrets))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn are_named_in(text: &str) -> bool {
        text.contains(OPENING)
    }

    /// `text` with each `{{secret:NAME}}` replaced, if the document of `field` may have them all.
    pub fn reveal(&self, text: &str, dom: &Dom, field: NodeId) -> std::result::Result<String, String> {
        let mut parts = text.split(OPENING);
        let mut revealed = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let (name, rest) = part.split_once(CLOSING).ok_or(format!("{OPENING} lacks its {CLOSING}"))?;
            let secret = self.named(name.trim())?;
            let host = host_of(dom, field).unwrap_or("a document with no host");
            if !secret.hosts.iter().any(|pattern| is_match(pattern, host)) {
                return Err(format!(
                    "the secret {:?} is for {}, not for {host}",
                    secret.name,
                    secret.hosts.join(", ")
                ));
            }
            revealed.extend([&secret.value, rest]);
        }
        Ok(revealed)
    }

    fn named(&self, name: &str) -> std::result::Result<&Secret, String> {
        self.0.iter().find(|secret| secret.name == name).ok_or_else(|| match self.is_empty() {
            true => format!("there is no secret {name:?}, since no --secrets file has any"),
            false => {
                let names: Vec<_> = self.0.iter().map(|secret| secret.name.as_str()).collect();
                format!("there is no secret {name:?}; there are: {}", names.join(", "))
            }
        })
    }

    /// Notes that a field rewrote `typed` as `shown`, which is then just as secret.
    pub fn note_rewriting(&mut self, typed: &str, shown: &str) {
        if let Some(secret) = self.0.iter_mut().find(|secret| typed.contains(&secret.value))
            && secret.forms.iter().all(|form| form.text != shown)
        {
            secret.forms.push(Form::of(shown));
        }
    }

    pub fn mask(&self, mut text: String) -> String {
        for secret in &self.0 {
            let mask = format!("{OPENING}{}{CLOSING}", secret.name);
            text = secret.forms.iter().fold(text, |text, form| form.mask(&text, &mask));
        }
        text
    }
}

fn host_pattern(text: &str) -> Option<String> {
    let (wildcard, host) = text.strip_prefix("*.").map_or(("", text), |host| ("*.", host));
    Host::parse(host).ok().filter(|_| !host.contains('*')).map(|host| format!("{wildcard}{host}"))
}

fn is_match(pattern: &str, host: &str) -> bool {
    pattern.strip_prefix('*').map_or(pattern == host, |suffix| host.ends_with(suffix))
}

/// A blank or `srcdoc` frame, as editors use, belongs to the document around it.
fn host_of(dom: &Dom, node: NodeId) -> Option<&str> {
    let mut urls =
        std::iter::successors(Some(node), |&node| dom.frame_element(node)).map(|node| &dom.info(node).url);
    urls.find(|url| url.scheme() != "about")?.host_str()
}

impl Form {
    fn of(text: &str) -> Self {
        Self { text: text.into(), spellings: text.trim().chars().map(spellings).collect() }
    }

    fn mask(&self, text: &str, mask: &str) -> String {
        let (mut masked, mut rest) = (String::with_capacity(text.len()), text);
        while let Some(next) = rest.chars().next() {
            let found = rest.strip_prefix(&self.text).or_else(|| self.after_any_spelling(rest));
            masked.push_str(if found.is_some() { mask } else { &rest[..next.len_utf8()] });
            rest = found.unwrap_or(&rest[next.len_utf8()..]);
        }
        masked
    }

    fn after_any_spelling<'a>(&self, mut text: &'a str) -> Option<&'a str> {
        for (matched, spellings) in self.spellings.iter().enumerate() {
            match spellings.iter().find_map(|spelling| text.strip_prefix(spelling)) {
                Some(rest) => text = rest,
                None => {
                    return (matched >= TELLING_PREFIX && (text.is_empty() || text.starts_with('…')))
                        .then_some(text);
                }
            }
        }
        Some(text).filter(|_| !self.spellings.is_empty())
    }
}

/// As URLs, HTML, JSON and Markdown write it, longest first.
fn spellings(c: char) -> Vec<String> {
    let mut all = vec![c.to_string()];
    if !c.is_ascii_alphanumeric() {
        let (code, percent) =
            (u32::from(c), c.to_string().bytes().map(|byte| format!("%{byte:02X}")).collect::<String>());
        all.extend([percent.replace('%', "%25"), percent.to_lowercase(), percent]);
        all.extend([format!("\\{c}"), format!("\\u{code:04x}"), format!("\\u{code:04X}")]);
        all.extend([
            format!("&#{code};"),
            format!("&#{code:03};"),
            format!("&#x{code:x};"),
            format!("&#x{code:X};"),
        ]);
        let others: &[&str] = match c {
            '&' => &["&amp;"],
            '<' => &["&lt;"],
            '>' => &["&gt;"],
            '"' => &["&quot;"],
            '\'' => &["&apos;"],
            ' ' => &["+", "%2B", "\u{a0}", "&nbsp;"],
            '\n' => &["\\n", "\r\n", "%0D%0A", " "],
            _ => &[],
        };
        all.extend(others.iter().map(|&other| other.to_owned()));
    }
    all.sort_by_key(|spelling| std::cmp::Reverse(spelling.len()));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    fn secrets(hosts: &str) -> std::result::Result<Secrets, String> {
        Secrets::parse(&format!(r#"{{"yard": {{"value": "kelp & tide_41", "hosts": [{hosts}]}}}}"#))
    }

    #[test]
    fn a_value_is_masked_however_it_is_escaped_or_cut() {
        let secrets = secrets(r#""a.test""#).unwrap();
        for shown in
            ["kelp & tide_41", "kelp+%26+tide_41", "kelp &amp; tide\\_41", "kelp%2520%2526%2520tide_41"]
        {
            assert_eq!(secrets.mask(format!("é{shown}.")), "é{{secret:yard}}.");
        }
        assert_eq!(secrets.mask("kelp & ti… and kelp".into()), "{{secret:yard}}… and kelp");
    }

    #[test]
    fn only_a_listed_host_gets_the_value() {
        let secrets = secrets(r#""A.test", "*.b.test""#).unwrap();
        for (url, is_listed) in [
            ("https://a.test:8/", true),
            ("http://x.b.test/", true),
            ("http://x.a.test/", false),
            ("http://xb.test/", false),
        ] {
            let mut dom = Dom::new(Default::default());
            dom.info_mut(dom.document()).url = url.parse().unwrap();
            let revealed = secrets.reveal("<{{secret:yard}}>", &dom, dom.document());
            assert_eq!(revealed.ok().as_deref(), is_listed.then_some("<kelp & tide_41>"), "{url}");
        }
    }

    #[test]
    fn a_bad_file_is_refused_without_quoting_a_value() {
        assert!(secrets(r#""https://a.test/""#).err().unwrap().contains("no scheme"));
        assert!(secrets("").err().unwrap().contains("at least one host"));
        assert!(!Secrets::parse(r#"{"yard": "kelp41"}"#).err().unwrap().contains("kelp41"));
    }
}

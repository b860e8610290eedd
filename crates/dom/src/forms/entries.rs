//! The entry list: the names and values that a form sends.
//!
//! <https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#constructing-the-form-data-set>

use encoding_rs::Encoding;

use super::{CustomValue, InputType, parse_non_negative};
use crate::{Dom, NodeId};

const DEFAULT_COLUMNS: usize = 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct UploadFile {
    pub name: String,
    pub mime: String,
    pub bytes: Vec<u8>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EntryValue {
    Text(String),
    File(UploadFile),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    pub name: String,
    pub value: EntryValue,
}

impl Entry {
    pub fn text(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: EntryValue::Text(value.into()) }
    }

    /// The value as the encodings without files send it: a file is its name.
    pub fn as_text(&self) -> &str {
        match &self.value {
            EntryValue::Text(text) => text,
            EntryValue::File(file) => &file.name,
        }
    }
}

impl Dom {
    pub fn form_entries(&self, form: NodeId, submitter: Option<NodeId>) -> Vec<Entry> {
        let mut entries = Vec::new();
        let encoding = self.form_encoding(form);
        for control in
            self.form_controls(form).into_iter().filter(|&control| self.is_sent(control, submitter))
        {
            self.append_entries(control, encoding, &mut entries);
        }
        entries
    }

    /// The encoding in which `form` is sent: the first known one in `accept-charset`, or else the page's.
    pub(super) fn form_encoding(&self, form: NodeId) -> &'static Encoding {
        let page = self.info(self.owner(form)).encoding;
        let labels = self.attr(form, "accept-charset").unwrap_or("").split([' ', ',', '\t', '\n']);
        let accepted = labels.map(str::as_bytes).find_map(Encoding::for_label);
        accepted.unwrap_or(page).output_encoding()
    }

    fn is_sent(&self, control: NodeId, submitter: Option<NodeId>) -> bool {
        let successful = match self.input_type(control) {
            kind if kind.is_button() => submitter == Some(control),
            kind if kind.is_checkable() => self.checked(control),
            _ => !matches!(self.tag(control), "fieldset" | "object" | "output"),
        };
        // Deviation: Chromium sends controls in a `datalist` too.
        successful && !self.is_disabled(control)
    }

    fn append_entries(&self, control: NodeId, encoding: &'static Encoding, entries: &mut Vec<Entry>) {
        let name = self.attr(control, "name").unwrap_or("");
        let named = |value| Entry { name: name.into(), value };
        let kind = self.input_type(control);
        if let Some(custom) = self.custom_control(control) {
            match &custom.value {
                CustomValue::Entries(own) => entries.extend_from_slice(own),
                CustomValue::Single(value) if !name.is_empty() => entries.push(named(value.clone())),
                _ => {}
            }
            return;
        }
        match kind {
            InputType::Image => {
                let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
                entries.extend(["x", "y"].map(|axis| Entry::text(format!("{prefix}{axis}"), "0")));
            }
            _ if name.is_empty() => {}
            _ if self.tag(control) == "select" => {
                let options = self.selected_options(control).into_iter().filter(|&o| !self.is_disabled(o));
                entries.extend(options.map(|option| Entry::text(name, self.value(option))));
            }
            InputType::File if self.files(control).is_empty() => {
                entries.push(named(EntryValue::File(UploadFile {
                    mime: "application/octet-stream".into(),
                    ..UploadFile::default()
                })))
            }
            InputType::File => {
                entries.extend(self.files(control).iter().cloned().map(EntryValue::File).map(named))
            }
            InputType::Hidden if name.eq_ignore_ascii_case("_charset_") => {
                entries.push(Entry::text(name, encoding.name()));
            }
            // Chromium sends the label that it shows.
            InputType::Submit if self.tag(control) == "input" && !self.has_attr(control, "value") => {
                entries.push(Entry::text(name, "Submit"));
            }
            _ => {
                entries.push(Entry::text(name, self.sent_value(control)));
                let has_direction = kind.is_text() || kind == InputType::Hidden;
                if let Some(dirname) = self.non_empty_attr(control, "dirname").filter(|_| has_direction) {
                    entries.push(Entry::text(
                        dirname,
                        if self.is_right_to_left(control) { "rtl" } else { "ltr" },
                    ));
                }
            }
        }
    }

    fn sent_value(&self, control: NodeId) -> String {
        let value = self.value(control);
        if self.tag(control) != "textarea" || !self.attr_is(control, "wrap", "hard") {
            return value;
        }
        let columns = self.attr(control, "cols").and_then(parse_non_negative).filter(|&columns| columns > 0);
        hard_wrapped(&value, columns.map_or(DEFAULT_COLUMNS, |columns| columns as usize))
    }
}

/// Breaks lines between words, so that they fit `columns` where they can.
fn hard_wrapped(text: &str, columns: usize) -> String {
    let (mut wrapped, mut column) = (String::new(), 0);
    for word in text.split_inclusive([' ', '\n']) {
        if column > 0 && column + word.trim_end().chars().count() > columns {
            wrapped.push('\n');
            column = 0;
        }
        wrapped.push_str(word);
        column = if word.ends_with('\n') { 0 } else { column + word.chars().count() };
    }
    wrapped
}

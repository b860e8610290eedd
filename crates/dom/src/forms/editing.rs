//! Entering text and choosing options as a user does, and the reasons a user could not.

use thiserror::Error;

use super::value::{simple_color, utf16_length};
use super::{InputType, UploadFile};
use crate::{Dom, NodeId};

/// How many options an error lists.
const OPTIONS_LISTED: usize = 20;
const LABEL_CHARS: usize = 60;

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum InputError {
    #[error("the element is disabled")]
    Disabled,
    #[error("it is behind the modal dialog {0}; answer or close that first")]
    Covered(crate::Ref),
    #[error("the field is read-only; if it has a picker, a click opens that")]
    ReadOnly,
    #[error("{element} {way_out}")]
    WrongElement { element: String, way_out: &'static str },
    #[error("{text:?} is not a value for a {kind} field, which takes {expected}")]
    BadValue { text: String, kind: &'static str, expected: String },
    #[error("no option has the value or label {wanted:?}; the options are: {available}")]
    NoSuchOption { wanted: String, available: String },
    #[error("the option {0:?} is disabled")]
    DisabledOption(String),
    #[error("the field takes exactly one {0}")]
    TakesOne(&'static str),
    #[error(
        "unknown key {0:?}; give one character or a key's name, such as Enter, Tab, Escape, ArrowDown or Control+a"
    )]
    UnknownKey(String),
}

impl Dom {
    /// Replaces the text of a field or editable element, or picks the option of a `select`.
    pub fn enter_text(&mut self, node: NodeId, text: &str) -> Result<(), InputError> {
        let field = self.field_for(node);
        if self.tag(field) == "select" {
            return self.select_options(field, &[text]);
        }
        let text = self.accepted_text(field, text)?;
        if matches!(self.tag(field), "input" | "textarea") {
            let caret = utf16_length(&text);
            self.set_field_text(field, text, caret);
        } else {
            self.set_text(field, &text);
        }
        Ok(())
    }

    /// The control that input aimed at `node` reaches: a label's control, or the one field in a shadow tree.
    pub fn field_for(&self, node: NodeId) -> NodeId {
        if self.tag(node) == "label" {
            return self.labeled_control(node).unwrap_or(node);
        }
        if self.shadow_root(node).is_none() {
            return node;
        }
        let mut fields = self.flat_traverse(node).filter_map(|edge| match edge {
            crate::Edge::Open(inner) if self.takes_input(inner) => Some(inner),
            _ => None,
        });
        match (fields.next(), fields.next()) {
            (Some(only), None) => only,
            _ => node,
        }
    }

    fn takes_input(&self, node: NodeId) -> bool {
        match (self.tag(node), self.input_type(node)) {
            ("input", kind) => !kind.is_button() && kind != InputType::Hidden,
            (tag, _) => matches!(tag, "select" | "textarea") || self.own_editability(node) == Some(true),
        }
    }

    /// What `field` holds once a user has entered `text`: one line for an `input`, and cut at `maxlength`.
    pub fn accepted_text(&self, field: NodeId, text: &str) -> Result<String, InputError> {
        let kind = self.input_type(field);
        match self.tag(field) {
            "input" if kind.is_checkable() || kind.is_button() => {
                return Err(self.wrong_element(field, "takes no text; click it"));
            }
            "input" if kind == InputType::File => {
                return Err(self.wrong_element(field, "takes files, not text; give them with fill"));
            }
            "input" if kind == InputType::Hidden => {
                return Err(self
                    .wrong_element(field, "is not a field that a user can change; eval can set its value"));
            }
            "input" | "textarea" if self.is_disabled(field) => return Err(InputError::Disabled),
            "input" | "textarea" if kind.is_field() && self.has_attr(field, "readonly") => {
                return Err(InputError::ReadOnly);
            }
            "input" | "textarea" => {}
            _ if self.editing_host(field).is_some() => return Ok(text.into()),
            _ => {
                return Err(self.wrong_element(
                    field,
                    "takes no text; use an input, textarea, select or editable element",
                ));
            }
        }
        if !kind.is_text() {
            return self.accepted_value(field, text.trim());
        }
        let mut text = text.replace("\r\n", "\n").replace('\r', "\n");
        if self.tag(field) == "input" {
            text = text.trim_end_matches('\n').replace('\n', " ");
        }
        let (limit, mut length) = (self.length_limit(field, "maxlength").unwrap_or(usize::MAX), 0);
        let fits = |c: &char| {
            length += c.len_utf16();
            length <= limit
        };
        Ok(text.chars().take_while(fits).collect())
    }

    /// Sanitising would drop or alter a malformed number, date or colour without a word, so it is refused.
    fn accepted_value(&self, input: NodeId, text: &str) -> Result<String, InputError> {
        let (kind, value) = (self.input_type(input), self.sanitize(input, text));
        let (accepted, expected) = match kind {
            InputType::Color => (simple_color(text).is_some(), "a colour such as #ff8800".into()),
            InputType::Range => {
                let range = self.numeric_range(input);
                let [min, max, step] =
                    [range.min, range.max, range.step].map(|n| kind.to_text(n.unwrap_or(0.0)));
                let steps = if range.step.is_some() { format!(" in steps of {step}") } else { String::new() };
                (
                    kind.to_number(text) == kind.to_number(&value),
                    format!("a number from {min} to {max}{steps}"),
                )
            }
            _ => (text.is_empty() || !value.is_empty(), example(kind).into()),
        };
        if accepted {
            Ok(value)
        } else {
            Err(InputError::BadValue { text: text.into(), kind: kind.as_str(), expected })
        }
    }

    /// Selects the options with these values or labels, and no others.
    pub fn select_options(&mut self, select: NodeId, wanted: &[&str]) -> Result<(), InputError> {
        let options = self.find_options(select, wanted)?;
        self.select_only(select, &options);
        Ok(())
    }

    /// The options that a user could pick for `wanted`: by value, else by label, else by label in any case.
    pub fn find_options(&self, select: NodeId, wanted: &[&str]) -> Result<Vec<NodeId>, InputError> {
        if self.tag(select) != "select" {
            return Err(self.wrong_element(select, "is not a select"));
        }
        if self.is_disabled(select) {
            return Err(InputError::Disabled);
        }
        if wanted.len() != 1 && !self.has_attr(select, "multiple") {
            return Err(InputError::TakesOne("option"));
        }
        let options = self.options(select);
        wanted.iter().map(|wanted| self.find_option(&options, wanted)).collect()
    }

    fn find_option(&self, options: &[NodeId], wanted: &str) -> Result<NodeId, InputError> {
        let loose = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
        let loosely_wanted = loose(wanted);
        let distance = |option| match self.option_label(option) {
            _ if self.value(option) == wanted => Some(0),
            label if label == wanted => Some(1),
            label => (loose(&label) == loosely_wanted).then_some(2),
        };
        let matches =
            options.iter().filter_map(|&option| Some((self.is_disabled(option), distance(option)?, option)));
        match matches.min_by_key(|&(disabled, distance, _)| (disabled, distance)) {
            Some((false, _, option)) => Ok(option),
            Some(_) => Err(InputError::DisabledOption(wanted.into())),
            None => {
                Err(InputError::NoSuchOption { wanted: wanted.into(), available: self.list_options(options) })
            }
        }
    }

    fn list_options(&self, options: &[NodeId]) -> String {
        let label = |&option| {
            format!("{:?}", self.option_label(option).chars().take(LABEL_CHARS).collect::<String>())
        };
        let listed = options.iter().take(OPTIONS_LISTED).map(label).collect::<Vec<_>>().join(", ");
        match options.len() {
            0 => "none".into(),
            count if count > OPTIONS_LISTED => format!("{listed} and {} more", count - OPTIONS_LISTED),
            _ => listed,
        }
    }

    /// Whether it takes a click to have `input` checked, or unchecked.
    pub fn needs_click(&self, input: NodeId, checked: bool) -> Result<bool, InputError> {
        let refuse = |why| Err(self.wrong_element(input, why));
        match self.input_type(input) {
            kind if !kind.is_checkable() => refuse("is not a check box or a radio button; click it"),
            _ if self.checked(input) == checked => Ok(false),
            _ if self.is_disabled(input) => Err(InputError::Disabled),
            InputType::Radio if !checked => refuse("is unchecked only by checking another of its group"),
            _ => Ok(true),
        }
    }

    /// Whether a user could pick `files` for `input`.
    pub fn accepts_files(&self, input: NodeId, files: &[UploadFile]) -> Result<(), InputError> {
        if self.input_type(input) != InputType::File {
            Err(self.wrong_element(input, "takes no files"))
        } else if self.is_disabled(input) {
            Err(InputError::Disabled)
        } else if files.len() > 1 && !self.has_attr(input, "multiple") {
            Err(InputError::TakesOne("file"))
        } else {
            Ok(())
        }
    }

    /// An error that describes `node`, then says what is wrong with using it.
    pub fn wrong_element(&self, node: NodeId, way_out: &'static str) -> InputError {
        let element = match self.tag(node) {
            "input" => format!("<input type={}>", self.input_type(node).as_str()),
            _ => format!("<{}>", self.local_name(node)),
        };
        InputError::WrongElement { element, way_out }
    }

    /// The state of the `contenteditable` attribute; `None` inherits.
    pub fn own_editability(&self, node: NodeId) -> Option<bool> {
        match self.attr(node, "contenteditable")?.to_ascii_lowercase().as_str() {
            "" | "true" | "plaintext-only" => Some(true),
            "false" => Some(false),
            _ => None,
        }
    }

    /// The outermost element of the editable region that `node` is in.
    pub fn editing_host(&self, node: NodeId) -> Option<NodeId> {
        let document = self.owner(node);
        let mut host = None;
        for ancestor in self.inclusive_ancestors(node) {
            match self.own_editability(ancestor) {
                Some(true) => host = Some(ancestor),
                Some(false) => break,
                None if ancestor == document && self.design_mode(document) => return self.body(document),
                None => {}
            }
        }
        host
    }

    pub fn design_mode(&self, document: NodeId) -> bool {
        self.forms.design_mode.contains(&document)
    }

    pub fn set_design_mode(&mut self, document: NodeId, on: bool) {
        self.forms.design_mode.retain(|&other| other != document);
        self.forms.design_mode.extend(on.then_some(document));
    }

    /// Whether `:read-write` matches.
    pub fn is_read_write(&self, node: NodeId) -> bool {
        match self.tag(node) {
            "input" | "textarea" => {
                self.input_type(node).is_field()
                    && !self.has_attr(node, "readonly")
                    && !self.is_disabled(node)
            }
            _ => self.editing_host(node).is_some(),
        }
    }
}

fn example(kind: InputType) -> &'static str {
    match kind {
        InputType::Date => "a date such as 2030-12-31",
        InputType::Month => "a month such as 2030-12",
        InputType::Week => "a week such as 2030-W52",
        InputType::Time => "a time such as 23:59",
        InputType::DateTimeLocal => "a date and time such as 2030-12-31T23:59",
        _ => "a number such as 1234.5",
    }
}

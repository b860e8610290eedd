//! The pseudo-classes and pseudo-elements that Chromium accepts. Any other name is an error.

use std::fmt;

use cssparser::{Parser, ToCss};

use super::grammar::Prefixes;
use super::state::{STATES, Test};

#[derive(Clone, Debug)]
pub(super) enum PseudoClass {
    State(&'static str, Test),
    Lang(Box<str>),
    Dir(Box<str>),
    Custom(Box<str>),
    /// Deviation: parsed, so that the rest of its rule counts, but never matched.
    HostContext(Box<str>),
}

impl PseudoClass {
    pub fn named(name: &str) -> Option<PseudoClass> {
        let (name, test) = STATES.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(PseudoClass::State(name, *test))
    }

    pub fn function(name: &str, input: &mut Parser) -> Option<PseudoClass> {
        match name.to_ascii_lowercase().as_str() {
            "lang" => {
                Some(PseudoClass::Lang(input.expect_ident_or_string().ok()?.to_ascii_lowercase().into()))
            }
            "dir" => Some(PseudoClass::Dir(input.expect_ident().ok()?.to_ascii_lowercase().into())),
            "state" => Some(PseudoClass::Custom(input.expect_ident().ok()?.as_ref().into())),
            "host-context" => {
                let start = input.position();
                selectors::parser::Selector::parse(&Prefixes(&[]), input).ok()?;
                Some(PseudoClass::HostContext(input.slice_from(start).into()))
            }
            _ => None,
        }
    }

    fn parts(&self) -> (&str, Option<&str>) {
        match self {
            PseudoClass::State(name, _) => (name, None),
            PseudoClass::Lang(range) => ("lang", Some(range)),
            PseudoClass::Dir(direction) => ("dir", Some(direction)),
            PseudoClass::Custom(state) => ("state", Some(state)),
            PseudoClass::HostContext(selector) => ("host-context", Some(selector)),
        }
    }
}

impl PartialEq for PseudoClass {
    fn eq(&self, other: &PseudoClass) -> bool {
        self.parts() == other.parts()
    }
}

impl Eq for PseudoClass {}

impl selectors::parser::NonTSPseudoClass for PseudoClass {
    fn is_active_or_hover(&self) -> bool {
        matches!(self.parts().0, "active" | "hover")
    }

    fn is_user_action_state(&self) -> bool {
        matches!(self.parts().0, "active" | "hover" | "focus" | "focus-visible" | "focus-within")
    }
}

impl ToCss for PseudoClass {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        match self.parts() {
            (name, Some(argument)) => write!(out, ":{name}({argument})"),
            (name, None) => write!(out, ":{name}"),
        }
    }
}

/// The name in lower case, with its arguments if it has any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct PseudoElement(pub Box<str>);

impl PseudoElement {
    pub fn named(name: &str) -> Option<PseudoElement> {
        const KNOWN: &str = "after backdrop before checkmark column cue details-content file-selector-button first-letter \
            first-line grammar-error marker picker-icon placeholder scroll-marker scroll-marker-group search-text \
            selection spelling-error target-text view-transition";
        let name = name.to_ascii_lowercase();
        (name.starts_with("-webkit-") || KNOWN.split(' ').any(|known| known == name))
            .then(|| PseudoElement(name.into()))
    }

    pub fn function(name: &str, input: &mut Parser) -> Option<PseudoElement> {
        let name = name.to_ascii_lowercase();
        let is_known = matches!(&*name, "cue" | "highlight" | "picker" | "scroll-button")
            || name.starts_with("view-transition-");
        let start = input.position();
        while input.next().is_ok() {}
        is_known.then(|| PseudoElement(format!("{name}({})", input.slice_from(start)).into()))
    }
}

impl selectors::parser::PseudoElement for PseudoElement {
    fn accepts_state_pseudo_classes(&self) -> bool {
        self.0.starts_with("-webkit-") || matches!(&*self.0, "file-selector-button" | "details-content")
    }

    fn valid_after_slotted(&self) -> bool {
        matches!(&*self.0, "before" | "after" | "marker" | "placeholder" | "file-selector-button")
    }
}

impl ToCss for PseudoElement {
    fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
        write!(out, "::{}", self.0)
    }
}

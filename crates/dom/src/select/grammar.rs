//! Tells the `selectors` crate which selectors exist, and words its errors.

use std::fmt;
use std::hash::BuildHasher;

use cssparser::{BasicParseErrorKind, ParseError, ParseErrorKind, ToCss};
use precomputed_hash::PrecomputedHash;
use selectors::parser::{Component, ParseRelative, RelativeSelector, SelectorParseErrorKind};
use selectors::visitor::SelectorVisitor;
use selectors::{SelectorImpl, SelectorList};

use super::pseudo::{PseudoClass, PseudoElement};
use crate::{LocalName, Namespace};

/// Parsing and matching recurse, so a selector's parentheses and its parts are limited.
const MAX_NESTING: u8 = 32;
const MAX_PARTS: usize = 4096;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SelectorError {
    #[error("unknown pseudo-class or pseudo-element `:{0}`")]
    UnknownPseudo(String),
    #[error("the selector is too large: at most {MAX_NESTING} nested parentheses and {MAX_PARTS} parts")]
    TooLarge,
    #[error("{0}")]
    Syntax(&'static str),
}

impl From<SelectorParseErrorKind> for SelectorError {
    fn from(kind: SelectorParseErrorKind) -> Self {
        use SelectorParseErrorKind as Kind;
        SelectorError::Syntax(match kind {
            Kind::EmptySelector => "expected a tag, #id, .class, [attribute] or :pseudo-class",
            Kind::DanglingCombinator => "a combinator needs a selector after it",
            Kind::ClassNeedsIdent => {
                "a class needs a name, which cannot start with a digit unless it is escaped"
            }
            Kind::ExpectedNamespace => "namespace prefixes are not declared",
            Kind::BadValueInAttr => "an attribute's value needs quotes",
            Kind::NoQualifiedNameInAttributeSelector
            | Kind::UnexpectedTokenInAttributeSelector
            | Kind::ExpectedBarInAttr
            | Kind::InvalidQualNameInAttr => "an attribute selector is written [name] or [name=\"value\"]",
            Kind::InvalidState => "a pseudo-class or pseudo-element is not allowed in this place",
            _ => UNEXPECTED,
        })
    }
}

const UNEXPECTED: &str =
    "unexpected character; punctuation in a name needs a backslash, and values need quotes";

pub(super) fn parse(
    text: &str,
    relative: ParseRelative,
    namespaces: &[(String, String)],
) -> Result<SelectorList<Grammar>, SelectorError> {
    let mut input = cssparser::Parser::new(text);
    input.set_nested_block_limit(MAX_NESTING);
    SelectorList::parse(&Prefixes(namespaces), &mut input, relative).map_err(|error| match error.kind {
        ParseErrorKind::Custom(error) => error,
        ParseErrorKind::Basic(BasicParseErrorKind::EndOfInput) => {
            SelectorError::Syntax("the selector ends too early")
        }
        ParseErrorKind::Basic(BasicParseErrorKind::TooManyNestedBlocks) => SelectorError::TooLarge,
        ParseErrorKind::Basic(_) => SelectorError::Syntax(UNEXPECTED),
    })
}

/// Counts parts as matching meets them: each `&` costs all of the outer rule's selectors.
pub(super) fn check_size(list: &SelectorList<Grammar>) -> Result<(), SelectorError> {
    struct Count(usize);
    impl SelectorVisitor for Count {
        type Impl = Grammar;

        fn visit_simple_selector(&mut self, _: &Component<Grammar>) -> bool {
            self.0 += 1;
            self.0 <= MAX_PARTS
        }

        fn visit_relative_selector_list(&mut self, list: &[RelativeSelector<Grammar>]) -> bool {
            list.iter().all(|relative| relative.selector.visit(self))
        }
    }
    list.slice().iter().all(|member| member.visit(&mut Count(0))).then_some(()).ok_or(SelectorError::TooLarge)
}

#[derive(Clone, Debug)]
pub(super) struct Grammar;

impl SelectorImpl for Grammar {
    type ExtraMatchingData<'a> = ();
    type AttrValue = Value;
    type Identifier = Identifier;
    type LocalName = Name;
    type NamespaceUrl = Namespace;
    type NamespacePrefix = Identifier;
    type BorrowedNamespaceUrl = Namespace;
    type BorrowedLocalName = Name;
    type NonTSPseudoClass = PseudoClass;
    type PseudoElement = PseudoElement;
}

/// Parses with these prefixes and their namespaces declared.
pub(super) struct Prefixes<'a>(pub &'a [(String, String)]);

impl<'i> selectors::Parser<'i> for Prefixes<'_> {
    type Impl = Grammar;
    type Error = SelectorError;

    fn default_namespace(&self) -> Option<Namespace> {
        self.namespace_for_prefix(&Identifier::default())
    }

    fn namespace_for_prefix(&self, prefix: &Identifier) -> Option<Namespace> {
        self.0.iter().rfind(|(declared, _)| **declared == *prefix.0).map(|(_, url)| url.as_str().into())
    }

    fn parse_slotted(&self) -> bool {
        true
    }

    fn parse_part(&self) -> bool {
        true
    }

    fn parse_nth_child_of(&self) -> bool {
        true
    }

    fn parse_is_and_where(&self) -> bool {
        true
    }

    fn parse_has(&self) -> bool {
        true
    }

    fn parse_parent_selector(&self) -> bool {
        true
    }

    fn parse_host(&self) -> bool {
        true
    }

    fn is_is_alias(&self, name: &str) -> bool {
        name.eq_ignore_ascii_case("-webkit-any")
    }

    fn parse_non_ts_pseudo_class(&self, name: &str) -> Result<PseudoClass, ParseError<SelectorError>> {
        PseudoClass::named(name).ok_or_else(|| unknown(name))
    }

    fn parse_non_ts_functional_pseudo_class(
        &self,
        name: &str,
        input: &mut cssparser::Parser<'i>,
        _after_part: bool,
    ) -> Result<PseudoClass, ParseError<SelectorError>> {
        PseudoClass::function(name, input).ok_or_else(|| unknown(name))
    }

    fn parse_pseudo_element(&self, name: &str) -> Result<PseudoElement, ParseError<SelectorError>> {
        PseudoElement::named(name).ok_or_else(|| unknown(name))
    }

    fn parse_functional_pseudo_element(
        &self,
        name: &str,
        input: &mut cssparser::Parser<'i>,
    ) -> Result<PseudoElement, ParseError<SelectorError>> {
        PseudoElement::function(name, input).ok_or_else(|| unknown(name))
    }
}

fn unknown(name: &str) -> ParseError<SelectorError> {
    ParseError::custom(SelectorError::UnknownPseudo(name.to_owned()))
}

/// Declares a string type of the selector grammar, with the way it is written back.
macro_rules! string_type {
    ($(#[$doc:meta])* $name:ident($inner:ty), $serialize:path) => {
        $(#[$doc])*
        #[derive(Clone, Debug, Default, PartialEq, Eq)]
        pub(super) struct $name(pub $inner);

        impl From<&str> for $name {
            fn from(text: &str) -> Self {
                Self(text.into())
            }
        }

        impl AsRef<str> for $name {
            fn as_ref(&self) -> &str {
                &self.0
            }
        }

        impl PrecomputedHash for $name {
            fn precomputed_hash(&self) -> u32 {
                rustc_hash::FxBuildHasher.hash_one(self.as_ref()) as u32
            }
        }

        impl ToCss for $name {
            fn to_css<W: fmt::Write>(&self, out: &mut W) -> fmt::Result {
                $serialize(&self.0, out)
            }
        }
    };
}

string_type!(
    /// An id, class, part or state.
    Identifier(Box<str>), cssparser::serialize_identifier
);
string_type!(
    /// A tag or an attribute's name, interned as those of elements are.
    Name(LocalName), cssparser::serialize_identifier
);
string_type!(
    /// What an attribute is compared with.
    Value(Box<str>), cssparser::serialize_string
);

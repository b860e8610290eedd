//! Why the DOM refuses an operation.

/// One of the standard's `DOMException`s, with the reason in words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DomError {
    /// The exception's name, such as `NotFoundError`.
    pub name: &'static str,
    pub message: &'static str,
}

macro_rules! constructors {
    ($($function:ident => $name:literal,)*) => {
        impl DomError {$(
            pub fn $function(message: &'static str) -> Self {
                Self { name: $name, message }
            }
        )*}
    };
}

constructors! {
    hierarchy => "HierarchyRequestError",
    index_size => "IndexSizeError",
    in_use => "InUseAttributeError",
    invalid_character => "InvalidCharacterError",
    invalid_node_type => "InvalidNodeTypeError",
    invalid_state => "InvalidStateError",
    namespace => "NamespaceError",
    not_found => "NotFoundError",
    not_supported => "NotSupportedError",
    syntax => "SyntaxError",
    wrong_document => "WrongDocumentError",
}

//! The cascade, as far as visibility and computed style need it.

//! The names by which results and events refer to tabs and pages.

use std::fmt;

/// Written `t1`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct TabId(pub u32);

/// One top-level document of a session. Written `nav_1`; the blank page has the number 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PageId(pub u64);

impl fmt::Display for TabId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "t{}", self.0)
    }
}

impl fmt::Display for PageId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "nav_{}", self.0)
    }
}

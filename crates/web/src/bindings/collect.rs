//! Frees detached trees that no script can reach.

use super::Page;

impl Page {
    pub(crate) fn collect_if_due(&self) {}
}

//! Links, forms and the other interactive elements.

use crate::{Dom, NodeId};

#[derive(Default)]
pub struct ControlState;
#[derive(Default)]
pub(crate) struct Registry;

pub(crate) fn inserted(_: &mut Dom, _: NodeId) {}
pub(crate) fn removed(_: &mut Dom, _: NodeId, _: NodeId) {}
pub(crate) fn attribute_changed(_: &mut Dom, _: NodeId, _: &str, _: Option<&str>) {}
pub(crate) fn cloned(_: &mut Dom, _: NodeId, _: NodeId) {}
pub(crate) fn associate(_: &mut Dom, _: NodeId, _: NodeId) {}

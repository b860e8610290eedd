//! The `input` APIs.

use crate::bindings::*;

pub static MODULE: Module = Module::new();

pub enum Action {
    Click(NodeId),
    Type(NodeId, String),
    SetChecked(NodeId, bool),
    Select(NodeId, Vec<String>),
    SetFiles(NodeId, Vec<::dom::UploadFile>),
    Submit(NodeId, Option<NodeId>),
    Press(Option<NodeId>, String),
    Hover(NodeId),
    Scroll { to: Option<NodeId>, pages: f64 },
}

pub fn perform(_: &Realm, _: Action) -> Result<::dom::Activation, ::dom::InputError> {
    Ok(::dom::Activation::None)
}

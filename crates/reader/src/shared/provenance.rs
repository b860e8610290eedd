//! Where an object or a route was found.

use dom::{Dom, NodeId, Ref};
use serde::Serialize;

use crate::network::CaptureKind;

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "source", rename_all = "snake_case")]
pub enum Provenance {
    Dom { r#ref: Ref },
    Network { capture_id: u64, url: String, path: String, kind: CaptureKind },
}

impl Provenance {
    pub(crate) fn of_element(dom: &Dom, node: NodeId) -> Vec<Provenance> {
        vec![Provenance::Dom { r#ref: dom.reference(node) }]
    }
}

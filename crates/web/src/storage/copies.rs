//! Stored items on their way to a copy of the storage in another process.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::{Deserialize, Serialize};

use super::{Kind, Storage, Units};

/// Keys and values need not be text, so they travel as Base64.
#[derive(Serialize, Deserialize)]
pub struct StoredItem {
    kind: Kind,
    origin: String,
    key: String,
    /// `None` for one that was removed.
    value: Option<String>,
}

impl StoredItem {
    pub(super) fn new(kind: Kind, origin: String, key: &Units, value: Option<&Units>) -> Self {
        Self { kind, origin, key: encode(key), value: value.map(encode) }
    }

    pub(super) fn restore(self, storage: &Storage) {
        storage.area(self.kind, self.origin).restore(&decode(&self.key), self.value.as_deref().map(decode));
    }
}

fn encode(units: &Units) -> String {
    STANDARD.encode(units.iter().flat_map(|unit| unit.to_le_bytes()).collect::<Vec<_>>())
}

fn decode(text: &str) -> Units {
    let bytes = STANDARD.decode(text).unwrap_or_default();
    bytes.as_chunks().0.iter().copied().map(u16::from_le_bytes).collect()
}

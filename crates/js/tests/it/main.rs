//! The engine's safe interface: its limits, its collector, and what must not cross into C.

mod boundary;
mod embedder;
mod limits;
mod machine;
mod regexp;
mod wasm;

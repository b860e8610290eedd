//! Compiling a module, and reading what wasmi does not tell of it: the order and numbers of its imports and exports.

use std::ops::Range;

use wasmparser::{BinaryReaderError, ExternalKind, Parser, Payload, TypeRef};

use super::Wasm;
use crate::bindings::*;
use crate::idl::{from_handle, to_handle};

/// The export that stands for the start function. Toolchains write no such name.
pub(super) const START: &str = "\0unbrowser start";
const EXPORT_SECTION: u8 = 7;

pub(super) struct Compiled {
    pub module: wasmi::Module,
    pub outline: Outline,
}

#[derive(Default)]
pub(super) struct Outline {
    pub imports: Vec<Import>,
    pub exports: Vec<Export>,
    custom_sections: Vec<(String, Vec<u8>)>,
    /// The start function, and the bytes from the start of the export section, if any, to the end of its own.
    start: Option<(u32, Range<usize>)>,
}

pub(super) struct Import {
    pub module: String,
    pub name: String,
    pub kind: ExternalKind,
}

pub(super) struct Export {
    pub name: String,
    kind: ExternalKind,
    pub index: u32,
}

impl Outline {
    fn read(bytes: &[u8]) -> Result<Self, BinaryReaderError> {
        let mut outline = Self::default();
        let (mut previous_end, mut exports_at) = (0, None);
        for payload in Parser::new(0).parse_all(bytes) {
            let payload = payload?;
            match &payload {
                Payload::Version { range, .. } => previous_end = range.end,
                Payload::ImportSection(imports) => {
                    for import in imports.clone() {
                        let wasmparser::Import { module, name, ty } = import?;
                        let kind = match ty {
                            TypeRef::Func(_) => ExternalKind::Func,
                            TypeRef::Table(_) => ExternalKind::Table,
                            TypeRef::Memory(_) => ExternalKind::Memory,
                            TypeRef::Global(_) => ExternalKind::Global,
                            TypeRef::Tag(_) => ExternalKind::Tag,
                        };
                        outline.imports.push(Import {
                            module: module.to_owned(),
                            name: name.to_owned(),
                            kind,
                        });
                    }
                }
                Payload::ExportSection(exports) => {
                    exports_at = Some(previous_end);
                    for export in exports.clone() {
                        let wasmparser::Export { name, kind, index } = export?;
                        outline.exports.push(Export { name: name.to_owned(), kind, index });
                    }
                }
                Payload::StartSection { func, range } => {
                    outline.start = Some((*func, exports_at.unwrap_or(previous_end)..range.end));
                }
                Payload::CustomSection(section) => {
                    outline.custom_sections.push((section.name().to_owned(), section.data().to_vec()));
                }
                _ => {}
            }
            previous_end = payload.as_section().map_or(previous_end, |(_, range)| range.end);
        }
        Ok(outline)
    }

    /// The module with its start function exported instead. wasmi would run it in a way that cannot be paused,
    /// which both calling a script and checking the time need.
    fn with_start_exported(&self, bytes: &[u8]) -> Option<Vec<u8>> {
        let (start, replaced) = self.start.clone()?;
        let exports = self.exports.iter().map(|export| (export.name.as_str(), export.kind, export.index));
        let mut section = leb128(self.exports.len() + 1);
        for (name, kind, index) in exports.chain([(START, ExternalKind::Func, start)]) {
            section.extend(
                [&leb128(name.len()), name.as_bytes(), &[kind as u8], &leb128(index as usize)].concat(),
            );
        }
        let (before, after) = (&bytes[..replaced.start], &bytes[replaced.end..]);
        Some([before, &[EXPORT_SECTION], &leb128(section.len()), &section, after].concat())
    }
}

fn leb128(mut number: usize) -> Vec<u8> {
    let mut bytes = Vec::new();
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
    bytes
}

pub(super) fn validate(c: &Call) -> Result {
    c.ret(wasmi::Module::validate(&Wasm::of(c).machine.engine, &c.to_bytes(&c.value(0))?).is_ok())
}

/// Gives a handle to a [`Compiled`].
pub(super) fn compile(c: &Call) -> Result {
    let (wasm, bytes) = (Wasm::of(c), c.to_bytes(&c.value(0))?);
    let engine = &wasm.machine.engine;
    let invalid = |error: wasmi::Error| wasm.failure("CompileError", error);
    let outline = Outline::read(&bytes).map_err(|error| wasm.failure("CompileError", error))?;
    if outline.start.is_some() {
        wasmi::Module::validate(engine, &bytes).map_err(invalid)?;
    }
    let module =
        wasmi::Module::new(engine, outline.with_start_exported(&bytes).unwrap_or(bytes)).map_err(invalid)?;
    Ok(to_handle(c, Compiled { module, outline }))
}

fn kind_name(kind: ExternalKind) -> &'static str {
    match kind {
        ExternalKind::Func => "function",
        ExternalKind::Table => "table",
        ExternalKind::Memory => "memory",
        ExternalKind::Global => "global",
        ExternalKind::Tag => "tag",
    }
}

pub(super) fn list_imports(c: &Call) -> Result {
    let describe = |Import { module, name, kind }: &Import| {
        c.record(&[
            ("module", c.string(module)),
            ("name", c.string(name)),
            ("kind", c.string(kind_name(*kind))),
        ])
    };
    c.ret(
        from_handle::<Compiled>(&c.value(0))?
            .outline
            .imports
            .iter()
            .map(describe)
            .collect::<Result<Vec<_>>>()?,
    )
}

pub(super) fn list_exports(c: &Call) -> Result {
    let describe = |export: &Export| {
        c.record(&[("name", c.string(&export.name)), ("kind", c.string(kind_name(export.kind)))])
    };
    c.ret(
        from_handle::<Compiled>(&c.value(0))?
            .outline
            .exports
            .iter()
            .map(describe)
            .collect::<Result<Vec<_>>>()?,
    )
}

pub(super) fn find_sections(c: &Call) -> Result {
    let (compiled, wanted) = (from_handle::<Compiled>(&c.value(0))?, c.text(1)?);
    let found = compiled.outline.custom_sections.iter().filter(|(name, _)| *name == wanted);
    c.ret(found.map(|(_, data)| c.array_buffer(data)).collect::<Result<Vec<_>>>()?)
}

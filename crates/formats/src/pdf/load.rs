//! Loads a PDF's objects within a budget of time and memory, mending what `lopdf` refuses and other readers take.

use std::cell::RefCell;
use std::time::Instant;

use lopdf::xref::XrefEntry;
use lopdf::{Document, LoadOptions, Object, ObjectId};
use memchr::memmem;

use super::MAX_STREAM_BYTES;
use crate::Error;

/// The most that a file's packed objects may inflate to, together. `lopdf` bounds only each stream.
const MAX_PACKED_BYTES: usize = 32 << 20;

struct Budget {
    deadline: Instant,
    packed_bytes: usize,
    spent: Option<Error>,
}

thread_local! {
    /// The budget of the load in progress: `lopdf`'s filter is a bare function, with no state of its own.
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

pub(super) fn document(bytes: &[u8], deadline: Instant) -> Result<Document, Error> {
    let mut document = match load(bytes, false, deadline) {
        Err(Error::Encrypted) if let Some(mended) = with_indirect_encryption(bytes) => {
            load(&mended, true, deadline)?
        }
        Ok(document) if has_shifted(&document, bytes) => load(bytes, true, deadline).unwrap_or(document),
        Err(Error::Damaged(_)) => load(bytes, true, deadline)?,
        loaded => loaded?,
    };
    resolve_filters(&mut document);
    Ok(document)
}

/// Whether an object is not where the file's table says, as after an edit by hand or a change of line ends.
fn has_shifted(document: &Document, bytes: &[u8]) -> bool {
    let bytes = &bytes[memmem::find(bytes, b"%PDF-").unwrap_or(0)..];
    document.reference_table.entries.iter().any(|(number, entry)| match entry {
        XrefEntry::Normal { offset: offset @ 1.., .. } => {
            let found = bytes.get(*offset as usize..).unwrap_or_default();
            !found.trim_ascii_start().starts_with(number.to_string().as_bytes())
        }
        _ => false,
    })
}

/// The file with the `/Encrypt` dictionary of its trailer as an object of its own, which is all that `lopdf` reads.
fn with_indirect_encryption(bytes: &[u8]) -> Option<Vec<u8>> {
    /// Above the numbers that files use, and within those that `lopdf` will recover.
    const NUMBER: u32 = 999_999;
    let is_inline = |&at: &usize| bytes[at..].trim_ascii_start().starts_with(b"<<");
    let start = memmem::rfind_iter(bytes, "/Encrypt").map(|at| at + "/Encrypt".len()).find(is_inline)?;
    let end = start + dictionary_len(&bytes[start..])?;
    let (reference, header) = (format!(" {NUMBER} 0 R"), format!("\n{NUMBER} 0 obj\n"));
    let parts = [
        &bytes[..start],
        reference.as_bytes(),
        &bytes[end..],
        header.as_bytes(),
        &bytes[start..end],
        b"\nendobj\n",
    ];
    Some(parts.concat())
}

/// Up to the end of the dictionary that the bytes start with. Its strings may hold any bracket.
fn dictionary_len(bytes: &[u8]) -> Option<usize> {
    let (mut angles, mut parentheses, mut is_escaped) = (0_usize, 0_usize, false);
    let ends = |&byte: &u8| {
        match byte {
            _ if std::mem::take(&mut is_escaped) => {}
            b'\\' => is_escaped = true,
            b'(' => parentheses += 1,
            b')' => parentheses = parentheses.saturating_sub(1),
            b'<' if parentheses == 0 => angles += 1,
            b'>' if parentheses == 0 => {
                angles = angles.saturating_sub(1);
                return angles == 0;
            }
            _ => {}
        }
        false
    };
    bytes.iter().position(ends).map(|last| last + 1)
}

/// `lopdf` decodes a stream by its own dictionary alone, so references in that are replaced by their values.
fn resolve_filters(document: &mut Document) {
    let resolve =
        |object: &Object| document.dereference(object).map_or(Object::Null, |(_, value)| value.clone());
    let mut resolved = Vec::new();
    for (id, stream) in
        document.objects.iter().filter_map(|(id, object)| Some((*id, object.as_stream().ok()?)))
    {
        for key in ["Filter", "DecodeParms"] {
            let Ok(stated) = stream.dict.get(key.as_bytes()) else { continue };
            let value = match document.dereference(stated) {
                Ok((_, Object::Array(items))) => Object::Array(items.iter().take(8).map(resolve).collect()),
                Ok((Some(_), value @ (Object::Name(_) | Object::Dictionary(_)))) => value.clone(),
                _ => continue,
            };
            resolved.push((id, key, value));
        }
    }
    for (id, key, value) in resolved {
        if let Some(Object::Stream(stream)) = document.objects.get_mut(&id) {
            stream.dict.set(key, value);
        }
    }
}

/// `rebuilds` finds the objects by scanning, and not by the file's table.
fn load(bytes: &[u8], rebuilds: bool, deadline: Instant) -> Result<Document, Error> {
    BUDGET.set(Some(Budget { deadline, packed_bytes: 0, spent: None }));
    let limits = LoadOptions::with_max_decompressed_size(MAX_STREAM_BYTES);
    let options = LoadOptions { filter: Some(admit), force_reconstruct: rebuilds, ..limits };
    let loaded = Document::load_mem_with_options(bytes, options);
    match (BUDGET.take().and_then(|budget| budget.spent), loaded) {
        (Some(spent), _) => Err(spent),
        (None, Ok(document)) if document.trailer.has(b"Encrypt") => Err(Error::Encrypted),
        (None, loaded) => Ok(loaded?),
    }
}

/// Keeps the objects that text may need, while the budget lasts.
fn admit(id: ObjectId, object: &mut Object) -> Option<(ObjectId, Object)> {
    BUDGET.with_borrow_mut(|budget| {
        let budget = budget.as_mut().filter(|budget| budget.spent.is_none())?;
        match object {
            Object::Stream(stream) if stream.dict.has_type(b"ObjStm") => {
                let inflated = stream.get_plain_content_with_limit(MAX_STREAM_BYTES);
                budget.packed_bytes += inflated.map_or(0, |bytes| bytes.len());
            }
            Object::Stream(stream)
                if stream.dict.get(b"Subtype").and_then(Object::as_name).ok() == Some(b"Image") =>
            {
                return None;
            }
            Object::Dictionary(dictionary) if dictionary.has_type(b"StructElem") => return None,
            _ => {}
        }
        if budget.packed_bytes > MAX_PACKED_BYTES {
            budget.spent = Some(Error::TooLarge);
        } else if Instant::now() > budget.deadline {
            budget.spent = Some(Error::Deadline);
        }
        budget.spent.is_none().then(|| (id, object.clone()))
    })
}

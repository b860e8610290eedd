//! Loads a PDF's objects within a budget of time and memory.

use std::cell::RefCell;
use std::time::Instant;

use lopdf::{Document, LoadOptions, Object, ObjectId};

use super::{MAX_STREAM_BYTES, PdfError};

/// The most that a file's packed objects may inflate to, together. `lopdf` bounds only each stream.
const MAX_PACKED_BYTES: usize = 32 << 20;

struct Budget {
    deadline: Instant,
    packed_bytes: usize,
    spent: Option<PdfError>,
}

thread_local! {
    /// The budget of the load in progress: `lopdf`'s filter is a bare function, with no state of its own.
    static BUDGET: RefCell<Option<Budget>> = const { RefCell::new(None) };
}

pub(super) fn document(bytes: &[u8], deadline: Instant) -> Result<Document, PdfError> {
    BUDGET.set(Some(Budget { deadline, packed_bytes: 0, spent: None }));
    let options =
        LoadOptions { filter: Some(admit), ..LoadOptions::with_max_decompressed_size(MAX_STREAM_BYTES) };
    let loaded = Document::load_mem_with_options(bytes, options);
    match (BUDGET.take().and_then(|budget| budget.spent), loaded) {
        (Some(spent), _) => Err(spent),
        (None, Ok(document)) if document.is_encrypted() => Err(PdfError::Encrypted),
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
            budget.spent = Some(PdfError::TooLarge);
        } else if Instant::now() > budget.deadline {
            budget.spent = Some(PdfError::Deadline);
        }
        budget.spent.is_none().then(|| (id, object.clone()))
    })
}

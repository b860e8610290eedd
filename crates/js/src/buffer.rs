//! Binary data: `ArrayBuffer` and its views. Bytes are copied, since a script may resize or detach them.

use std::slice;

use rquickjs::qjs;

use crate::{Context, Result, Value, type_error};

impl Value {
    pub fn is_array_buffer(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_IsArrayBuffer(self.raw) }
    }

    pub fn is_typed_array(&self) -> bool {
        // SAFETY: the value is live.
        unsafe { qjs::JS_GetTypedArrayType(self.raw) >= 0 }
    }

    /// An `ArrayBuffer`, a typed array or a `DataView`.
    pub fn is_buffer_source(&self) -> bool {
        // SAFETY: the value is live.
        self.is_array_buffer() || self.is_typed_array() || unsafe { qjs::JS_IsDataView(self.raw) }
    }
}

impl Context {
    pub fn array_buffer(&self, bytes: &[u8]) -> Result {
        // SAFETY: the engine copies `len` bytes.
        self.own(unsafe { qjs::JS_NewArrayBufferCopy(self.ptr, bytes.as_ptr(), bytes.len() as _) })
    }

    pub fn uint8_array(&self, bytes: &[u8]) -> Result {
        // SAFETY: the engine copies `len` bytes.
        self.own(unsafe { qjs::JS_NewUint8ArrayCopy(self.ptr, bytes.as_ptr(), bytes.len() as _) })
    }

    /// A copy of the bytes of a buffer source. A detached one has none.
    pub fn to_bytes(&self, source: &Value) -> Result<Vec<u8>> {
        let mut copy = Vec::new();
        self.with_bytes(source, &mut |bytes| copy = bytes.to_vec())?;
        Ok(copy)
    }

    /// Overwrites the start of a buffer source with as much of `bytes` as fits.
    pub fn write_bytes(&self, target: &Value, bytes: &[u8]) -> Result<()> {
        self.with_bytes(target, &mut |room| {
            let length = room.len().min(bytes.len());
            room[..length].copy_from_slice(&bytes[..length]);
        })
    }

    /// `visit` must not call into the engine.
    fn with_bytes(&self, source: &Value, visit: &mut dyn FnMut(&mut [u8])) -> Result<()> {
        if !source.is_buffer_source() {
            return Err(type_error("The value is not an ArrayBuffer or a view of one."));
        }
        let (buffer, offset, length) = if source.is_array_buffer() {
            (source.clone(), 0, usize::MAX)
        } else {
            let number = |name| Ok(self.to_number(&self.get(source, name)?)? as usize);
            (self.get(source, "buffer")?, number("byteOffset")?, number("byteLength")?)
        };
        let mut size = 0;
        // SAFETY: the value is live; the engine checks its class.
        let start = unsafe { qjs::JS_GetArrayBuffer(self.ptr, &mut size, self.raw(&buffer)) };
        if start.is_null() {
            self.take_exception();
            return Ok(());
        }
        // SAFETY: the buffer has `size` bytes, and no script runs while they are borrowed.
        let all = unsafe { slice::from_raw_parts_mut(start, size as usize) };
        let end = offset.saturating_add(length).min(all.len());
        visit(&mut all[offset.min(end)..end]);
        Ok(())
    }
}

//! Readable, writable and transform streams, and those that convert text and compression.

mod compression;

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().libraries(&[&QUEUE, &SOURCE, &READABLE, &WRITABLE, &PIPE, &TRANSFORM, &CODECS]);

static QUEUE: Library = Library::new("streams/queue.js", include_str!("queue.js"))
    .globals(&["ByteLengthQueuingStrategy", "CountQueuingStrategy"]);
static SOURCE: Library = Library::new("streams/source.js", include_str!("source.js")).globals(&[
    "ReadableByteStreamController",
    "ReadableStreamBYOBRequest",
    "ReadableStreamDefaultController",
]);
static READABLE: Library = Library::new("streams/readable.js", include_str!("readable.js")).globals(&[
    "ReadableStream",
    "ReadableStreamBYOBReader",
    "ReadableStreamDefaultReader",
]);
static WRITABLE: Library = Library::new("streams/writable.js", include_str!("writable.js")).globals(&[
    "WritableStream",
    "WritableStreamDefaultController",
    "WritableStreamDefaultWriter",
]);
static PIPE: Library = Library::new("streams/pipe.js", include_str!("pipe.js"));
static TRANSFORM: Library = Library::new("streams/transform.js", include_str!("transform.js"))
    .globals(&["TransformStream", "TransformStreamDefaultController"]);
static CODECS: Library = Library::new("streams/codecs.js", include_str!("codecs.js"))
    .globals(&["CompressionStream", "DecompressionStream", "TextDecoderStream", "TextEncoderStream"])
    .natives(compression::NATIVES);

//! Readable, writable and transform streams, and those that convert text and compression.

mod compression;

use crate::bindings::*;

pub static MODULE: Module =
    Module::new().libraries(&[&QUEUE, &SOURCE, &READABLE, &WRITABLE, &PIPE, &TRANSFORM, &CODECS]);

static QUEUE: Library =
    library!("streams/queue.js").globals(&["ByteLengthQueuingStrategy", "CountQueuingStrategy"]);
static SOURCE: Library = library!("streams/source.js").globals(&[
    "ReadableByteStreamController",
    "ReadableStreamBYOBRequest",
    "ReadableStreamDefaultController",
]);
static READABLE: Library = library!("streams/readable.js").globals(&[
    "ReadableStream",
    "ReadableStreamBYOBReader",
    "ReadableStreamDefaultReader",
]);
static WRITABLE: Library = library!("streams/writable.js").globals(&[
    "WritableStream",
    "WritableStreamDefaultController",
    "WritableStreamDefaultWriter",
]);
static PIPE: Library = library!("streams/pipe.js");
static TRANSFORM: Library =
    library!("streams/transform.js").globals(&["TransformStream", "TransformStreamDefaultController"]);
static CODECS: Library = library!("streams/codecs.js")
    .globals(&["CompressionStream", "DecompressionStream", "TextDecoderStream", "TextEncoderStream"])
    .natives(compression::NATIVES);

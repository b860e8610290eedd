//! Readable, writable and transform streams, and those that convert text and compression.
//!
//! A stream and its controller share one object of state: a `Source` or a `Sink`. The platform's own streams
//! use those directly, so a page that replaces the public methods does not disturb them.

mod compression;

use crate::bindings::*;

pub static MODULE: Module = Module::new().libraries(&[
    &PROMISES, &QUEUE, &SOURCE, &BYTES, &READABLE, &ITERATION, &TEE, &SINK, &WRITABLE, &PIPE, &TRANSFORM,
    &CODECS, &TRANSFER,
]);

static PROMISES: Library = library!("streams/promises.js");
static QUEUE: Library =
    library!("streams/queue.js").globals(&["ByteLengthQueuingStrategy", "CountQueuingStrategy"]);
static SOURCE: Library = library!("streams/source.js").globals(&["ReadableStreamDefaultController"]);
static BYTES: Library =
    library!("streams/bytes.js").globals(&["ReadableByteStreamController", "ReadableStreamBYOBRequest"]);
static READABLE: Library = library!("streams/readable.js").globals(&[
    "ReadableStream",
    "ReadableStreamBYOBReader",
    "ReadableStreamDefaultReader",
]);
static ITERATION: Library = library!("streams/iteration.js");
static TEE: Library = library!("streams/tee.js");
static SINK: Library = library!("streams/sink.js").globals(&["WritableStreamDefaultController"]);
static WRITABLE: Library =
    library!("streams/writable.js").globals(&["WritableStream", "WritableStreamDefaultWriter"]);
static PIPE: Library = library!("streams/pipe.js");
static TRANSFORM: Library =
    library!("streams/transform.js").globals(&["TransformStream", "TransformStreamDefaultController"]);
static TRANSFER: Library = library!("streams/transfer.js");
static CODECS: Library = library!("streams/codecs.js")
    .globals(&["CompressionStream", "DecompressionStream", "TextDecoderStream", "TextEncoderStream"])
    .natives(compression::NATIVES);

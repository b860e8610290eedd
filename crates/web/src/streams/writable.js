// https://streams.spec.whatwg.org/#ws-class, and its writer.

import { Brand, INTERNAL, defineInterface, isObject, toCallback } from "../idl/idl.js";
import { promising, toAlgorithm } from "./promises.js";
import { completeStrategy, toStrategy } from "./queue.js";
import { Sink, Writer } from "./sink.js";

/** The `Sink` of each `WritableStream`. */
export const sinks = new Brand("WritableStream");

/** The `WritableStream` for a `Sink` of the platform's own. */
export const writableOf = (sink) => new WritableStream(INTERNAL, sink);

function createSink(underlying, strategy) {
  const abort = toAlgorithm(underlying, "abort");
  const close = toAlgorithm(underlying, "close");
  const start = toCallback(underlying.start, underlying, "start");
  const { type } = underlying;
  const write = toAlgorithm(underlying, "write");
  if (type !== undefined) throw new RangeError("Invalid type is specified");
  return new Sink(completeStrategy(strategy, 1)).begin({ start, write, close, abort });
}

function unlocked(stream) {
  if (sinks.of(stream).writer) throw new TypeError("The WritableStream is locked to a writer.");
  return sinks.of(stream);
}

export class WritableStream {
  constructor(underlying = { __proto__: null }, strategy = undefined) {
    if (underlying === INTERNAL) return void sinks.set(this, strategy);
    if (!isObject(underlying)) throw new TypeError("The underlying sink must be an object.");
    sinks.set(this, createSink(underlying, toStrategy(strategy)));
  }

  get locked() {
    return sinks.of(this).writer !== null;
  }

  abort(reason = undefined) {
    return promising(() => unlocked(this).abort(reason));
  }

  close() {
    return promising(() => unlocked(this).close());
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }
}
defineInterface(WritableStream);

const writers = new Brand("WritableStreamDefaultWriter");

export class WritableStreamDefaultWriter {
  constructor(stream) {
    writers.set(this, new Writer(sinks.of(stream)));
  }

  get closed() {
    return promising(() => writers.of(this).closed.promise);
  }

  get desiredSize() {
    return writers.of(this).held.desiredSize;
  }

  get ready() {
    return promising(() => writers.of(this).ready.promise);
  }

  abort(reason = undefined) {
    return promising(() => writers.of(this).held.abort(reason));
  }

  close() {
    return promising(() => writers.of(this).held.close());
  }

  releaseLock() {
    writers.of(this).release();
  }

  write(chunk = undefined) {
    return promising(() => writers.of(this).write(chunk));
  }
}
defineInterface(WritableStreamDefaultWriter);

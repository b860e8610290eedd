// https://streams.spec.whatwg.org/#rs-class, and its readers.

import {
  Brand,
  INTERNAL,
  deferred,
  defineInterface,
  enforceRange,
  isObject,
  load,
  toCallback,
  toDictionary,
  toEnum,
} from "../idl/idl.js";
import { markHandled, promising, toAlgorithm } from "./promises.js";
import { completeStrategy, toStrategy } from "./queue.js";
import { DefaultSource, Reader } from "./source.js";

/** The `Source` of each `ReadableStream`. */
export const sources = new Brand("ReadableStream");

/** The `ReadableStream` for a `Source` of the platform's own. */
export const streamOf = (source) => new ReadableStream(INTERNAL, source);

function createSource(underlying, strategy) {
  const chunkSize = underlying.autoAllocateChunkSize;
  const autoAllocateSize = chunkSize === undefined ? null : enforceRange(chunkSize, Number.MAX_SAFE_INTEGER);
  const algorithms = {
    cancel: toAlgorithm(underlying, "cancel"),
    pull: toAlgorithm(underlying, "pull"),
    start: toCallback(underlying.start, underlying, "start"),
  };
  const { type } = underlying;
  if (type === undefined) return new DefaultSource(completeStrategy(strategy, 1)).begin(algorithms);
  toEnum(type, ["bytes"], "ReadableStreamType");
  if (strategy.size) throw new RangeError("The strategy of a byte stream cannot have a size function.");
  const { highWaterMark } = completeStrategy(strategy, 0);
  if (autoAllocateSize === 0) throw new TypeError("autoAllocateChunkSize cannot be 0.");
  return new (load("streams/bytes.js").ByteSource)(highWaterMark, autoAllocateSize).begin(algorithms);
}

export class ReadableStream {
  constructor(underlying = { __proto__: null }, strategy = undefined) {
    if (underlying === INTERNAL) return void sources.set(this, strategy);
    if (!isObject(underlying)) throw new TypeError("The underlying source must be an object.");
    sources.set(this, createSource(underlying, toStrategy(strategy)));
  }

  static from(iterable) {
    return streamOf(load("streams/iteration.js").sourceOfIterable(iterable));
  }

  get locked() {
    return sources.of(this).reader !== null;
  }

  cancel(reason = undefined) {
    return promising(() => {
      if (sources.of(this).reader) throw new TypeError("Cannot cancel a locked stream");
      return sources.of(this).cancel(reason);
    });
  }

  getReader(options = undefined) {
    const { mode } = toDictionary(options);
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    toEnum(mode, ["byob"], "ReadableStreamReaderMode");
    return new ReadableStreamBYOBReader(this);
  }

  pipeThrough(transform, options = undefined) {
    const source = sources.of(this);
    const { readable } = toDictionary(transform);
    sources.of(readable);
    markHandled(load("streams/pipe.js").pipeTo(source, transform.writable, options));
    return readable;
  }

  pipeTo(destination, options = undefined) {
    return promising(() => load("streams/pipe.js").pipeTo(sources.of(this), destination, options));
  }

  tee() {
    return load("streams/tee.js").tee(sources.of(this)).map(streamOf);
  }

  values(options = undefined) {
    const [source, { preventCancel }] = [sources.of(this), toDictionary(options)];
    return load("streams/iteration.js").iterate(new Reader(source), Boolean(preventCancel));
  }
}
defineInterface(ReadableStream);
Object.defineProperty(ReadableStream.prototype, Symbol.asyncIterator, {
  value: ReadableStream.prototype.values,
  writable: true,
  configurable: true,
});

function held(reader) {
  if (!reader.source) throw new TypeError("The reader has been released.");
  return reader;
}

/** The promise of the next `{ value, done }`. */
export function read(reader, view = null, min = 1) {
  const { promise, resolve, reject } = deferred();
  const chunk = (value) => resolve({ done: false, value });
  const close = (value) => resolve({ done: true, value });
  held(reader).read({ chunk, close, error: reject }, view, min);
  return promise;
}

/** https://streams.spec.whatwg.org/#generic-reader-mixin */
function defineReader(constructor, readers) {
  const members = {
    get closed() {
      return promising(() => readers.of(this).closed.promise);
    },
    cancel(reason = undefined) {
      return promising(() => held(readers.of(this)).source.cancel(reason));
    },
    releaseLock() {
      readers.of(this).release();
    },
  };
  Object.defineProperties(constructor.prototype, Object.getOwnPropertyDescriptors(members));
  defineInterface(constructor);
}

const defaultReaders = new Brand("ReadableStreamDefaultReader");

export class ReadableStreamDefaultReader {
  constructor(stream) {
    defaultReaders.set(this, new Reader(sources.of(stream)));
  }

  read() {
    return promising(() => read(defaultReaders.of(this)));
  }
}
defineReader(ReadableStreamDefaultReader, defaultReaders);

const byobReaders = new Brand("ReadableStreamBYOBReader");

export class ReadableStreamBYOBReader {
  constructor(stream) {
    byobReaders.set(this, new Reader(sources.of(stream), true));
  }

  read(view, options = undefined) {
    return promising(() => {
      const [reader, { min: given = 1 }] = [byobReaders.of(this), toDictionary(options)];
      const min = enforceRange(given, Number.MAX_SAFE_INTEGER);
      load("streams/bytes.js").checkView(view);
      if (min === 0) throw new TypeError("The minimum cannot be 0.");
      if (min > (view.length ?? view.byteLength)) throw new RangeError("The minimum is more than the view holds.");
      return read(reader, view, min);
    });
  }
}
defineReader(ReadableStreamBYOBReader, byobReaders);

// https://streams.spec.whatwg.org/#rs-class, and its readers.

import { deferred, defineInterface, isObject, load, toDictionary, toEnum } from "../idl/idl.js";
import { Signal } from "./queue.js";
import { Source } from "./source.js";

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

export let sourceOf;

export class ReadableStream {
  #source;

  constructor(underlying = {}, strategy = undefined) {
    if (!isObject(underlying)) throw new TypeError("The underlying source must be an object.");
    this.#source = new Source(underlying, strategy);
  }

  get locked() {
    return this.#source.readerClosed !== null;
  }

  async cancel(reason = undefined) {
    if (this.#source.readerClosed) throw new TypeError("Cannot cancel a locked stream");
    await this.#source.cancel(reason);
  }

  getReader(options = undefined) {
    const { mode } = toDictionary(options);
    if (mode === undefined) return new ReadableStreamDefaultReader(this);
    toEnum(mode, ["byob"], "ReadableStreamReaderMode");
    return new ReadableStreamBYOBReader(this);
  }

  async pipeTo(destination, options = undefined) {
    await load("streams/pipe.js").pipe(this, destination, toDictionary(options));
  }

  pipeThrough({ readable, writable }, options = undefined) {
    sourceOf(readable);
    load("streams/pipe.js")
      .pipe(this, writable, toDictionary(options))
      .catch(() => {});
    return readable;
  }

  tee() {
    return tee(new ReadableStreamDefaultReader(this), this.#source.isBytes);
  }

  values(options = undefined) {
    return iterate(new ReadableStreamDefaultReader(this), Boolean(toDictionary(options).preventCancel));
  }

  static {
    sourceOf = (stream) => {
      if (!isObject(stream) || !(#source in stream))
        throw new TypeError("The value is not a ReadableStream.");
      return stream.#source;
    };
  }
}
defineInterface(ReadableStream);
ReadableStream.prototype[Symbol.asyncIterator] = ReadableStream.prototype.values;

/** A reader's hold on a stream. */
class Lock {
  closed = new Signal();
  #source;

  constructor(source) {
    if (source.readerClosed) throw new TypeError("The ReadableStream is already locked to a reader.");
    this.#source = source;
    source.readerClosed = this.closed;
    if (source.state === "closed") this.closed.resolve();
    if (source.state === "errored") this.closed.reject(source.storedError);
  }

  /** The promise of `action(source)`, or a rejected one once released. */
  use(action) {
    if (this.#source) return action(this.#source);
    const { promise, reject } = deferred();
    reject(new TypeError("The reader has been released."));
    return promise;
  }

  release() {
    if (!this.#source) return;
    this.#source.failReads(new TypeError("The reader has been released."));
    this.#source.readerClosed = null;
    this.#source = null;
  }
}

/** https://streams.spec.whatwg.org/#generic-reader-mixin */
function defineReader(constructor, lockOf) {
  const members = {
    get closed() {
      return lockOf(this).closed.promise;
    },
    cancel(reason = undefined) {
      return lockOf(this).use((source) => source.cancel(reason));
    },
    releaseLock() {
      lockOf(this).release();
    },
  };
  Object.defineProperties(constructor.prototype, Object.getOwnPropertyDescriptors(members));
  defineInterface(constructor);
}

export class ReadableStreamDefaultReader {
  #lock;

  constructor(stream) {
    this.#lock = new Lock(sourceOf(stream));
  }

  read() {
    return this.#lock.use((source) => source.read());
  }

  static {
    defineReader(this, (reader) => reader.#lock);
  }
}

export class ReadableStreamBYOBReader {
  #lock;

  constructor(stream) {
    if (!sourceOf(stream).isBytes) throw new TypeError("Cannot use a BYOB reader with a non-byte stream");
    this.#lock = new Lock(sourceOf(stream));
  }

  async read(view) {
    if (!ArrayBuffer.isView(view) || view.byteLength === 0)
      throw new TypeError("The view must have room for bytes.");
    return await this.#lock.use((source) => source.read(view));
  }

  static {
    defineReader(this, (reader) => reader.#lock);
  }
}

function iterate(reader, preventCancel) {
  let finished = false;
  const finish = (value) => {
    finished = true;
    reader.releaseLock();
    return { value, done: true };
  };
  return {
    __proto__: AsyncIteratorPrototype,
    async next() {
      if (finished) return finish();
      try {
        const step = await reader.read();
        return step.done ? finish() : step;
      } catch (error) {
        finish();
        throw error;
      }
    },
    async return(value) {
      const cancelled = finished || preventCancel || reader.cancel(value);
      const last = finish(value);
      await cancelled;
      return last;
    },
  };
}

/** https://streams.spec.whatwg.org/#readable-stream-tee */
function tee(reader, isBytes) {
  const reasons = new Map();
  const cancelled = deferred();
  let reading = null;
  const readOnce = async () => {
    const { value, done } = await reader.read();
    reading = null;
    for (const source of branches.map(sourceOf).filter((source) => source.isOpen)) {
      if (done) source.close();
      else source.enqueue(isBytes ? value.slice() : value);
    }
    if (done) cancelled.resolve();
  };
  const branch = (index) =>
    new ReadableStream({
      type: isBytes ? "bytes" : undefined,
      pull: () => (reading ??= readOnce()),
      cancel(reason) {
        reasons.set(index, reason);
        if (reasons.size === 2) cancelled.resolve(reader.cancel([reasons.get(0), reasons.get(1)]));
        return cancelled.promise;
      },
    });
  const branches = [branch(0), branch(1)];
  reader.closed.catch((error) => {
    for (const stream of branches) sourceOf(stream).error(error);
    cancelled.resolve();
  });
  return [...branches];
}

export const isDisturbed = (stream) => sourceOf(stream).disturbed;

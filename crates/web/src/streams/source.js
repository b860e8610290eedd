// The state behind a `ReadableStream`, and the controllers that feed it: https://streams.spec.whatwg.org/#rs
// Unlike the standard's, a byte stream's reader fills the view it is given without detaching its buffer.

import { INTERNAL, checkInternal, deferred, defineInterface, toEnum, viewOf } from "../idl/idl.js";
import { SizedQueue, countBytes, toAlgorithm, toCallback } from "./queue.js";

export class Source {
  /** "readable", "closed" or "errored". */
  state = "readable";
  storedError;
  disturbed = false;
  /** While the stream is locked, its reader's `closed`. */
  readerClosed = null;
  /** Reads that wait for a chunk: `{ resolve, reject, view }`. */
  reads = [];
  isBytes;
  autoAllocateSize;
  #queue;
  #controller;
  #pull;
  #cancel;
  #closeRequested = false;
  /** True until `start` has finished, and while `pull` runs. */
  #busy = true;
  #pullAgain = false;

  constructor(underlying, strategy) {
    const { type, start, autoAllocateChunkSize } = underlying;
    this.isBytes = type !== undefined && Boolean(toEnum(type, ["bytes"], "ReadableStreamType"));
    this.autoAllocateSize = autoAllocateChunkSize;
    const byteStrategy = { highWaterMark: strategy?.highWaterMark, size: countBytes };
    this.#queue = this.isBytes ? new SizedQueue(byteStrategy, 0) : new SizedQueue(strategy, 1);
    this.#pull = toAlgorithm(underlying, "pull");
    this.#cancel = toAlgorithm(underlying, "cancel");
    const Controller = this.isBytes ? ReadableByteStreamController : ReadableStreamDefaultController;
    this.#controller = new Controller(INTERNAL, this);
    this.#pullAgain = true;
    this.#await(toCallback(start, underlying, "start")?.(this.#controller));
  }

  get desiredSize() {
    return { readable: this.#queue.desiredSize, closed: 0, errored: null }[this.state];
  }

  get isOpen() {
    return this.state === "readable" && !this.#closeRequested;
  }

  get wantsMore() {
    return this.isOpen && (this.reads.length > 0 || this.#queue.desiredSize > 0);
  }

  enqueue(chunk) {
    if (!this.isOpen) throw new TypeError("Cannot enqueue a chunk into a stream that is closed or errored.");
    if (this.reads.length > 0 && !this.isBytes) this.reads.shift().resolve({ value: chunk, done: false });
    else {
      try {
        this.#queue.push(chunk);
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.advance();
  }

  close() {
    if (!this.isOpen) throw new TypeError("Cannot close a stream that is closed or errored.");
    this.#closeRequested = true;
    this.advance();
  }

  error(error) {
    if (this.state !== "readable") return;
    [this.state, this.storedError] = ["errored", error];
    this.#queue.clear();
    this.failReads(error);
  }

  failReads(error) {
    this.readerClosed?.reject(error);
    for (const read of this.reads.splice(0)) read.reject(error);
  }

  read(view = undefined) {
    const read = { ...deferred(), view };
    this.disturbed = true;
    if (this.state === "errored") read.reject(this.storedError);
    else if (this.state === "closed") finishRead(read);
    else {
      this.reads.push(read);
      this.advance();
    }
    return read.promise;
  }

  async cancel(reason) {
    this.disturbed = true;
    if (this.state === "errored") throw this.storedError;
    if (this.state === "closed") return;
    this.#queue.clear();
    this.#finish();
    await this.#cancel(reason);
  }

  /** Gives queued chunks to waiting reads, then closes or asks for more. */
  advance() {
    while (this.reads.length > 0 && this.#queue.length > 0) {
      const { resolve, view } = this.reads.shift();
      resolve({ value: view ? this.#fill(view) : this.#queue.shift(), done: false });
    }
    if (this.#closeRequested && this.#queue.length === 0 && this.state === "readable") this.#finish();
    if (!this.wantsMore) return;
    if (this.#busy) this.#pullAgain = true;
    else {
      this.#busy = true;
      this.#await(this.#pull(this.#controller));
    }
  }

  #fill(view) {
    const [chunk, room] = [this.#queue.peek(), viewOf(view)];
    const size = Math.min(chunk.length, room.length);
    room.set(chunk.subarray(0, size));
    if (size < chunk.length) this.#queue.shorten(chunk.subarray(size));
    else this.#queue.shift();
    return startOf(view, size);
  }

  async #await(work) {
    try {
      await work;
    } catch (error) {
      return this.error(error);
    }
    const again = this.#pullAgain;
    this.#busy = this.#pullAgain = false;
    if (again) this.advance();
  }

  #finish() {
    this.state = "closed";
    this.readerClosed?.resolve();
    this.reads.splice(0).forEach(finishRead);
  }
}

const startOf = (view, bytes) =>
  new view.constructor(view.buffer, view.byteOffset, bytes / (view.BYTES_PER_ELEMENT ?? 1));

const finishRead = ({ resolve, view }) => resolve({ value: view && startOf(view, 0), done: true });

export class ReadableStreamDefaultController {
  #source;

  constructor(token = undefined, source = null) {
    checkInternal(token);
    this.#source = source;
  }

  get desiredSize() {
    return this.#source.desiredSize;
  }

  enqueue(chunk = undefined) {
    this.#source.enqueue(chunk);
  }

  close() {
    this.#source.close();
  }

  error(error = undefined) {
    this.#source.error(error);
  }
}
defineInterface(ReadableStreamDefaultController);

export class ReadableByteStreamController {
  #source;

  constructor(token = undefined, source = null) {
    checkInternal(token);
    this.#source = source;
  }

  get desiredSize() {
    return this.#source.desiredSize;
  }

  get byobRequest() {
    const [source, [read]] = [this.#source, this.#source.reads];
    const size = read?.view?.byteLength ?? source.autoAllocateSize;
    return read && size ? (read.request ??= new ReadableStreamBYOBRequest(INTERNAL, source, size)) : null;
  }

  enqueue(chunk) {
    if (!ArrayBuffer.isView(chunk) || chunk.byteLength === 0)
      throw new TypeError("The chunk must be a view with bytes in it.");
    this.#source.enqueue(viewOf(chunk));
  }

  close() {
    this.#source.close();
  }

  error(error = undefined) {
    this.#source.error(error);
  }
}
defineInterface(ReadableByteStreamController);

export class ReadableStreamBYOBRequest {
  #source;
  #view;

  constructor(token = undefined, source = null, size = 0) {
    checkInternal(token);
    this.#source = source;
    this.#view = new Uint8Array(size);
  }

  get view() {
    return this.#view;
  }

  respond(bytesWritten) {
    if (bytesWritten > this.#view.length)
      throw new RangeError("More bytes were written than the view holds.");
    this.respondWithNewView(this.#view.subarray(0, bytesWritten));
  }

  respondWithNewView(view) {
    this.#view = null;
    if (view.byteLength > 0) this.#source.enqueue(viewOf(view));
  }
}
defineInterface(ReadableStreamBYOBRequest);

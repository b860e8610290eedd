// The state behind a `ReadableStream`, its controller and its reader: https://streams.spec.whatwg.org/#rs
//
// A read request is `{ chunk(value), close(value), error(reason) }`; one of them is called.

import { Brand, INTERNAL, checkInternal, defineInterface } from "../idl/idl.js";
import { Signal, ignore, rejected, resolved, upon } from "./promises.js";
import { Queue } from "./queue.js";

/** What default and byte streams share. Subclasses have `desiredSize`, `serve(request)` and `reset()`. */
export class Source {
  /** "readable", "closed" or "errored". */
  state = "readable";
  storedError;
  disturbed = false;
  closeRequested = false;
  isBytes = false;
  /** The `Reader` that it is locked to. */
  reader = null;
  /** What the underlying source is given. */
  controller;
  #algorithms;
  /** True until `start` has finished, and while `pull` runs. */
  #busy = true;
  #pullAgain = true;

  /** `algorithms` has `start`, `pull` and `cancel`, each of which may be undefined. */
  begin(algorithms) {
    this.#algorithms = algorithms;
    this.#await(resolved(algorithms.start?.(this.controller)));
    return this;
  }

  get isOpen() {
    return this.state === "readable" && !this.closeRequested;
  }

  get waitingReads() {
    return this.reader?.requests.length ?? 0;
  }

  get wantsMore() {
    return this.isOpen && (this.waitingReads > 0 || this.desiredSize > 0);
  }

  checkOpen(action) {
    if (!this.isOpen) throw new TypeError(`Cannot ${action} a stream that is closed or errored.`);
  }

  pullIfNeeded() {
    if (!this.wantsMore) return;
    if (this.#busy) this.#pullAgain = true;
    else {
      this.#busy = true;
      this.#await(this.#algorithms.pull?.(this.controller));
    }
  }

  cancel(reason) {
    this.disturbed = true;
    if (this.state === "closed") return resolved();
    if (this.state === "errored") return rejected(this.storedError);
    const { cancel } = this.#algorithms;
    this.finish();
    this.reader?.requests.drain((request) => request.close());
    this.reset();
    return upon(cancel?.(reason), ignore);
  }

  /** Enters the closed state. Reads into a view wait for the source to give the view back. */
  finish() {
    this.state = "closed";
    this.#algorithms = null;
    this.reader?.closed.resolve();
    if (this.reader?.isByob === false) this.reader.requests.drain((request) => request.close());
  }

  error(error) {
    if (this.state !== "readable") return;
    this.reset();
    this.state = "errored";
    this.storedError = error;
    this.#algorithms = null;
    this.reader?.fail(error);
  }

  readerReleased() {}

  #await(work) {
    const proceed = () => {
      const again = this.#pullAgain;
      this.#busy = this.#pullAgain = false;
      if (again) this.pullIfNeeded();
    };
    upon(work, proceed, (error) => this.error(error));
  }
}

export class DefaultSource extends Source {
  controller = new ReadableStreamDefaultController(INTERNAL, this);
  #queue = new Queue();
  #strategy;

  constructor(strategy) {
    super();
    this.#strategy = strategy;
  }

  get desiredSize() {
    if (this.state === "readable") return this.#strategy.highWaterMark - this.#queue.totalSize;
    return this.state === "closed" ? 0 : null;
  }

  enqueue(chunk) {
    if (!this.isOpen) return;
    if (this.waitingReads > 0) this.reader.requests.shift().chunk(chunk);
    else {
      try {
        this.#queue.push(chunk, this.#strategy.size(chunk));
      } catch (error) {
        this.error(error);
        throw error;
      }
    }
    this.pullIfNeeded();
  }

  close() {
    if (!this.isOpen) return;
    this.closeRequested = true;
    if (this.#queue.length === 0) this.finish();
  }

  serve(request) {
    if (this.#queue.length === 0) {
      this.reader.requests.push(request);
      return this.pullIfNeeded();
    }
    const chunk = this.#queue.shift();
    if (this.closeRequested && this.#queue.length === 0) this.finish();
    else this.pullIfNeeded();
    request.chunk(chunk);
  }

  reset() {
    this.#queue.drain();
  }
}

/** A hold on a source. */
export class Reader {
  closed = new Signal();
  requests = new Queue();
  /** Null once released. */
  source;
  isByob;

  constructor(source, isByob = false) {
    if (source.reader) throw new TypeError("The ReadableStream is already locked to a reader.");
    if (isByob && !source.isBytes) throw new TypeError("Cannot use a BYOB reader with a non-byte stream.");
    this.source = source;
    this.isByob = isByob;
    source.reader = this;
    if (source.state === "closed") this.closed.resolve();
    if (source.state === "errored") this.closed.reject(source.storedError);
  }

  /** A BYOB reader also gives the `view` to fill with at least `min` elements. */
  read(request, view = null, min = 1) {
    const { source } = this;
    source.disturbed = true;
    if (source.state === "errored") request.error(source.storedError);
    else if (view) source.serveInto(request, view, min);
    else if (source.state === "closed") request.close();
    else source.serve(request);
  }

  fail(error) {
    this.closed.reject(error);
    this.requests.drain((request) => request.error(error));
  }

  release() {
    const { source } = this;
    if (!source) return;
    source.readerReleased();
    source.reader = this.source = null;
    this.fail(new TypeError("The reader has been released."));
  }
}

const controllers = new Brand("ReadableStreamDefaultController");

export class ReadableStreamDefaultController {
  constructor(token = undefined, source = null) {
    checkInternal(token);
    controllers.set(this, source);
  }

  get desiredSize() {
    return controllers.of(this).desiredSize;
  }

  close() {
    controllers.of(this).checkOpen("close");
    controllers.of(this).close();
  }

  enqueue(chunk = undefined) {
    controllers.of(this).checkOpen("enqueue a chunk into");
    controllers.of(this).enqueue(chunk);
  }

  error(error = undefined) {
    controllers.of(this).error(error);
  }
}
defineInterface(ReadableStreamDefaultController);

// https://streams.spec.whatwg.org/#ws

import { INTERNAL, builtin, checkInternal, deferred, defineInterface, isObject } from "../idl/idl.js";
import { Signal, SizedQueue, toAlgorithm, toCallback } from "./queue.js";

/** The state behind a `WritableStream`. */
class Sink {
  /** "writable", "erroring" (until the sink's current call ends), "errored" or "closed". */
  state = "writable";
  storedError;
  /** While the stream is locked, its writer's `{ ready, closed }`. */
  writer = null;
  abortController = new (builtin("AbortController"))();
  #queue;
  /** The promise of each queued chunk. */
  #writes = [];
  #closing = null;
  #aborting = null;
  /** True until `start` has finished, and while `write` or `close` runs. */
  #busy = true;
  #algorithms;
  #controller = new WritableStreamDefaultController(INTERNAL, this);

  constructor(underlying, strategy) {
    if (underlying.type !== undefined) throw new RangeError("Invalid type is specified");
    this.#queue = new SizedQueue(strategy, 1);
    const [write, close, abort] = ["write", "close", "abort"].map((name) => toAlgorithm(underlying, name));
    this.#algorithms = { write, close, abort };
    this.#await(toCallback(underlying.start, underlying, "start")?.(this.#controller));
  }

  get desiredSize() {
    return { writable: this.#queue.desiredSize, closed: 0 }[this.state] ?? null;
  }

  get isClosing() {
    return this.#closing !== null;
  }

  async write(chunk) {
    if (this.state.startsWith("error")) throw this.storedError;
    if (this.#closing) throw new TypeError("Cannot write to a closing or closed stream");
    try {
      this.#queue.push(chunk);
    } catch (error) {
      this.error(error);
      throw error;
    }
    const written = deferred();
    this.#writes.push(written);
    this.#advance();
    await written.promise;
  }

  async close() {
    if (this.#closing || this.state === "errored")
      throw new TypeError("Cannot close a closed or errored stream");
    this.#closing = deferred();
    this.#advance();
    await this.#closing.promise;
  }

  async abort(reason) {
    if (this.state === "closed" || this.state === "errored") return;
    this.abortController.abort(reason);
    this.#aborting ??= { ...deferred(), reason, tellsSink: this.state === "writable" };
    this.error(reason);
    await this.#aborting.promise;
  }

  error(error) {
    if (this.state !== "writable") return;
    [this.state, this.storedError] = ["erroring", error];
    this.#advance();
  }

  /** Makes the writer's promises say what the state is. */
  updateWriter() {
    if (!this.writer) return;
    const { ready, closed } = this.writer;
    if (this.state.startsWith("error")) ready.reject(this.storedError);
    else if (this.#closing || this.#queue.desiredSize > 0) ready.resolve();
    else if (!ready.pending) ready.reset();
    if (this.state === "errored") closed.reject(this.storedError);
    if (this.state === "closed") closed.resolve();
  }

  #advance() {
    this.updateWriter();
    if (this.#busy) return;
    if (this.state === "erroring") this.#finishErroring();
    else if (this.state !== "writable") return;
    else if (this.#queue.length > 0) this.#writeNext();
    else if (this.#closing) this.#finishClosing();
  }

  #writeNext() {
    this.#busy = true;
    const written = this.#writes.shift();
    const succeed = () => {
      this.#queue.shift();
      written.resolve();
    };
    this.#await(this.#algorithms.write(this.#queue.peek(), this.#controller), succeed, written.reject);
  }

  #finishClosing() {
    this.#busy = true;
    const succeed = () => {
      this.state = "closed";
      this.#closing.resolve();
      this.#aborting?.resolve();
    };
    this.#await(this.#algorithms.close(), succeed, this.#closing.reject);
  }

  #finishErroring() {
    this.state = "errored";
    this.#queue.clear();
    for (const waiting of [...this.#writes.splice(0), this.#closing]) waiting?.reject(this.storedError);
    const aborting = this.#aborting;
    if (aborting?.tellsSink) aborting.resolve(this.#algorithms.abort(aborting.reason));
    else aborting?.reject(this.storedError);
    this.updateWriter();
  }

  async #await(work, succeed = null, fail = null) {
    try {
      await work;
      succeed?.();
    } catch (error) {
      fail?.(error);
      this.error(error);
    }
    this.#busy = false;
    this.#advance();
  }
}

export class WritableStreamDefaultController {
  #sink;

  constructor(token = undefined, sink = null) {
    checkInternal(token);
    this.#sink = sink;
  }

  get signal() {
    return this.#sink.abortController.signal;
  }

  error(error = undefined) {
    this.#sink.error(error);
  }
}
defineInterface(WritableStreamDefaultController);

export let sinkOf;

export class WritableStream {
  #sink;

  constructor(underlying = {}, strategy = undefined) {
    if (!isObject(underlying)) throw new TypeError("The underlying sink must be an object.");
    this.#sink = new Sink(underlying, strategy);
  }

  get locked() {
    return this.#sink.writer !== null;
  }

  async abort(reason = undefined) {
    await unlocked(this.#sink).abort(reason);
  }

  async close() {
    await unlocked(this.#sink).close();
  }

  getWriter() {
    return new WritableStreamDefaultWriter(this);
  }

  static {
    sinkOf = (stream) => {
      if (!isObject(stream) || !(#sink in stream)) throw new TypeError("The value is not a WritableStream.");
      return stream.#sink;
    };
  }
}
defineInterface(WritableStream);

export function unlocked(sink) {
  if (sink.writer) throw new TypeError("The WritableStream is locked to a writer.");
  return sink;
}

export class WritableStreamDefaultWriter {
  #sink;
  #signals = { ready: new Signal(), closed: new Signal() };

  constructor(stream) {
    this.#sink = unlocked(sinkOf(stream));
    this.#sink.writer = this.#signals;
    this.#sink.updateWriter();
  }

  get ready() {
    return this.#signals.ready.promise;
  }

  get closed() {
    return this.#signals.closed.promise;
  }

  get desiredSize() {
    return this.#held().desiredSize;
  }

  async write(chunk = undefined) {
    await this.#held().write(chunk);
  }

  async close() {
    await this.#held().close();
  }

  async abort(reason = undefined) {
    await this.#held().abort(reason);
  }

  releaseLock() {
    if (!this.#sink) return;
    for (const signal of Object.values(this.#signals))
      signal.reject(new TypeError("The writer has been released."));
    this.#sink.writer = null;
    this.#sink = null;
  }

  #held() {
    if (!this.#sink) throw new TypeError("The writer has been released.");
    return this.#sink;
  }
}
defineInterface(WritableStreamDefaultWriter);

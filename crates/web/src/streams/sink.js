// The state behind a `WritableStream`, its controller and its writer: https://streams.spec.whatwg.org/#ws

import { Brand, INTERNAL, builtin, checkInternal, deferred, defineInterface } from "../idl/idl.js";
import { Signal, ignore, rejected, resolved, upon } from "./promises.js";
import { Queue } from "./queue.js";

export class Sink {
  /** "writable", "erroring" (until the sink's current call ends), "errored" or "closed". */
  state = "writable";
  storedError;
  /** The `Writer` that it is locked to. */
  writer = null;
  backpressure = false;
  abortController = new (builtin("AbortController"))();
  #controller = new WritableStreamDefaultController(INTERNAL, this);
  /** `{ chunk, written }`. The one being written stays in it. */
  #writes = new Queue();
  #closing = null;
  #aborting = null;
  /** True until `start` has finished, and while `write` or `close` runs. */
  #busy = true;
  #algorithms;
  #strategy;

  constructor(strategy) {
    this.#strategy = strategy;
    this.backpressure = strategy.highWaterMark <= 0;
  }

  /** `algorithms` has `start`, `write`, `close` and `abort`, each of which may be undefined. */
  begin(algorithms) {
    this.#algorithms = algorithms;
    this.#await(resolved(algorithms.start?.(this.#controller)), ignore, ignore);
    return this;
  }

  get desiredSize() {
    if (this.state === "writable") return this.#strategy.highWaterMark - this.#writes.totalSize;
    return this.state === "closed" ? 0 : null;
  }

  get isClosing() {
    return this.#closing !== null;
  }

  get #hasEnded() {
    return this.state === "closed" || this.state === "errored";
  }

  /** An error of the strategy errors the stream. */
  measure(chunk) {
    try {
      return this.#algorithms ? this.#strategy.size(chunk) : 1;
    } catch (error) {
      this.error(error);
      return 1;
    }
  }

  write(chunk, size) {
    if (this.state === "errored") return rejected(this.storedError);
    if (this.isClosing || this.state === "closed")
      return rejected(new TypeError("Cannot write to a closing or closed stream"));
    if (this.state === "erroring") return rejected(this.storedError);
    const written = deferred();
    try {
      this.#writes.push({ chunk, written }, size);
    } catch (error) {
      this.#writes.push({ chunk, written });
      this.error(error);
      return written.promise;
    }
    this.#updateBackpressure();
    this.#advance();
    return written.promise;
  }

  close() {
    if (this.isClosing || this.#hasEnded) return rejected(new TypeError("Cannot close a closed or errored stream"));
    const { promise } = (this.#closing = deferred());
    if (this.backpressure && this.state === "writable") this.writer?.ready.resolve();
    this.#advance();
    return promise;
  }

  abort(reason) {
    if (!this.#hasEnded) this.abortController.abort(reason);
    // A listener of the signal may have ended it.
    if (this.#hasEnded) return resolved();
    if (this.#aborting) return this.#aborting.done.promise;
    const { done } = (this.#aborting = { done: deferred(), reason, tellsSink: this.state === "writable" });
    this.error(reason);
    return done.promise;
  }

  error(error) {
    if (this.state !== "writable") return;
    this.state = "erroring";
    this.storedError = error;
    this.writer?.ready.reject(error);
    this.#advance();
  }

  #updateBackpressure() {
    if (this.isClosing || this.state !== "writable" || this.backpressure === this.desiredSize <= 0) return;
    this.backpressure = !this.backpressure;
    if (this.backpressure) this.writer?.ready.reset();
    else this.writer?.ready.resolve();
  }

  #advance() {
    if (this.#busy) return;
    if (this.state === "erroring") this.#finishErroring();
    else if (this.state !== "writable") return;
    else if (this.#writes.length > 0) this.#writeNext();
    else if (this.#closing) this.#finishClosing();
  }

  #writeNext() {
    this.#busy = true;
    const { chunk, written } = this.#writes.peek();
    const succeed = () => {
      written.resolve();
      this.#writes.shift();
      this.#updateBackpressure();
    };
    this.#await(this.#algorithms.write?.(chunk, this.#controller), succeed, written.reject);
  }

  #finishClosing() {
    this.#busy = true;
    const { close } = this.#algorithms;
    this.#algorithms = null;
    const succeed = () => {
      this.#closing.resolve();
      this.#aborting?.done.resolve();
      this.#closing = this.#aborting = null;
      this.state = "closed";
      this.writer?.closed.resolve();
    };
    const fail = (error) => {
      this.#closing.reject(error);
      this.#aborting?.done.reject(error);
      this.#closing = this.#aborting = null;
    };
    this.#await(close?.(), succeed, fail);
  }

  #finishErroring() {
    const [aborting, algorithms] = [this.#aborting, this.#algorithms];
    this.state = "errored";
    this.#aborting = this.#algorithms = null;
    this.#writes.drain(({ written }) => written.reject(this.storedError));
    const finish = (settle) => {
      settle?.();
      this.#closing?.reject(this.storedError);
      this.#closing = null;
      this.writer?.closed.reject(this.storedError);
    };
    if (!aborting?.tellsSink) return finish(() => aborting?.done.reject(this.storedError));
    upon(
      algorithms.abort?.(aborting.reason),
      () => finish(aborting.done.resolve),
      (error) => finish(() => aborting.done.reject(error)),
    );
  }

  #await(work, succeed, fail) {
    const onFulfilled = () => {
      this.#busy = false;
      succeed();
      this.#advance();
    };
    const onRejected = (error) => {
      this.#busy = false;
      fail(error);
      this.error(error);
      this.#advance();
    };
    upon(work, onFulfilled, onRejected);
  }
}

/** A hold on a sink. */
export class Writer {
  ready = new Signal();
  closed = new Signal();
  /** Null once released. */
  sink;

  constructor(sink) {
    if (sink.writer) throw new TypeError("The WritableStream is locked to a writer.");
    const { state, storedError } = (this.sink = sink);
    sink.writer = this;
    if (state === "erroring" || state === "errored") this.ready.reject(storedError);
    else if (state === "closed" || sink.isClosing || !sink.backpressure) this.ready.resolve();
    if (state === "errored") this.closed.reject(storedError);
    if (state === "closed") this.closed.resolve();
  }

  get held() {
    if (!this.sink) throw new TypeError("The writer has been released.");
    return this.sink;
  }

  write(chunk) {
    const size = this.held.measure(chunk);
    // The strategy may have released it.
    return this.held.write(chunk, size);
  }

  release() {
    if (!this.sink) return;
    const error = new TypeError("The writer has been released.");
    this.ready.reject(error);
    this.closed.reject(error);
    this.sink.writer = null;
    this.sink = null;
  }
}

const controllers = new Brand("WritableStreamDefaultController");

export class WritableStreamDefaultController {
  constructor(token = undefined, sink = null) {
    checkInternal(token);
    controllers.set(this, sink);
  }

  get signal() {
    return controllers.of(this).abortController.signal;
  }

  error(error = undefined) {
    controllers.of(this).error(error);
  }
}
defineInterface(WritableStreamDefaultController);

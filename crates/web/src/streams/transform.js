// https://streams.spec.whatwg.org/#ts

import { INTERNAL, checkInternal, deferred, defineInterface, toDictionary } from "../idl/idl.js";
import { toAlgorithm, toCallback } from "./queue.js";
import { ReadableStream, sourceOf } from "./readable.js";
import { WritableStream, sinkOf } from "./writable.js";

/** Joins the two sides. */
export class Junction {
  /** While the readable side wants nothing, what its next pull resolves. */
  #demand = deferred();

  constructor(transformer, writableStrategy, readableStrategy) {
    const controller = new TransformStreamDefaultController(INTERNAL, this);
    const [flush, cancel] = [toAlgorithm(transformer, "flush"), toAlgorithm(transformer, "cancel")];
    const transform =
      toCallback(transformer.transform, transformer, "transform") ?? ((chunk) => this.enqueue(chunk));
    const started = deferred();
    const start = () => started.promise;
    const write = async (chunk) => {
      await this.#demand?.promise;
      if (this.sink.state === "erroring") throw this.sink.storedError;
      await this.#guard(() => transform(chunk, controller));
    };
    const close = async () => {
      await this.#guard(() => flush(controller));
      if (this.source.state === "errored") throw this.source.storedError;
      if (this.source.isOpen) this.source.close();
    };
    const stop = async (reason) => {
      await this.#guard(() => cancel(reason));
      this.error(reason);
    };
    const { highWaterMark = 0, size } = toDictionary(readableStrategy);
    this.writable = new WritableStream({ start, write, close, abort: stop }, writableStrategy);
    this.readable = new ReadableStream(
      { start, pull: () => this.#unblock(), cancel: stop },
      { highWaterMark, size },
    );
    [this.sink, this.source] = [sinkOf(this.writable), sourceOf(this.readable)];
    started.resolve(toCallback(transformer.start, transformer, "start")?.(controller));
  }

  enqueue(chunk) {
    this.source.enqueue(chunk);
    if (!this.source.wantsMore) this.#demand ??= deferred();
  }

  error(error) {
    this.source.error(error);
    this.sink.error(error);
    this.#unblock();
  }

  terminate() {
    if (this.source.isOpen) this.source.close();
    this.sink.error(new TypeError("The transform stream has been terminated"));
    this.#unblock();
  }

  #unblock() {
    this.#demand?.resolve();
    this.#demand = null;
  }

  async #guard(step) {
    try {
      await step();
    } catch (error) {
      this.error(error);
      throw error;
    }
  }
}

export class TransformStreamDefaultController {
  #junction;

  constructor(token = undefined, junction = null) {
    checkInternal(token);
    this.#junction = junction;
  }

  get desiredSize() {
    return this.#junction.source.desiredSize;
  }

  enqueue(chunk = undefined) {
    this.#junction.enqueue(chunk);
  }

  error(error = undefined) {
    this.#junction.error(error);
  }

  terminate() {
    this.#junction.terminate();
  }
}
defineInterface(TransformStreamDefaultController);

/** Makes an interface of a class with a `readable` and a `writable` side. */
export function defineTransform(constructor, junctionOf) {
  for (const side of ["readable", "writable"]) {
    const get = function () {
      return junctionOf(this)[side];
    };
    Object.defineProperty(constructor.prototype, side, { get, configurable: true });
  }
  defineInterface(constructor);
}

export class TransformStream {
  #junction;

  constructor(transformer = undefined, writableStrategy = undefined, readableStrategy = undefined) {
    this.#junction = new Junction(toDictionary(transformer), writableStrategy, readableStrategy);
  }

  static {
    defineTransform(this, (stream) => stream.#junction);
  }
}

// https://streams.spec.whatwg.org/#ts

import { Brand, INTERNAL, checkInternal, deferred, defineInterface, isObject, toCallback } from "../idl/idl.js";
import { toAlgorithm, upon } from "./promises.js";
import { completeStrategy, onDemand, oneByOne, toStrategy } from "./queue.js";
import { streamOf } from "./readable.js";
import { Sink } from "./sink.js";
import { DefaultSource } from "./source.js";
import { writableOf } from "./writable.js";

/** Joins the two sides. */
export class Junction {
  readable;
  writable;
  source;
  #sink;
  #controller = new TransformStreamDefaultController(INTERNAL, this);
  #algorithms;
  #backpressure = true;
  #backpressureChange = deferred();
  /** Of whichever came first: closing, aborting or cancelling. */
  #finished = null;

  /** `algorithms` has `start`, `transform`, `flush` and `cancel`, each of which may be undefined. The last three give promises. */
  constructor(algorithms, writableStrategy = oneByOne, readableStrategy = onDemand) {
    const started = deferred();
    const start = () => started.promise;
    this.#algorithms = algorithms;
    this.#sink = new Sink(writableStrategy).begin({
      start,
      write: (chunk) => this.#write(chunk),
      close: () => this.#close(),
      abort: (reason) => this.#abort(reason),
    });
    this.source = new DefaultSource(readableStrategy).begin({
      start,
      pull: () => this.#setBackpressure(false),
      cancel: (reason) => this.#cancel(reason),
    });
    this.readable = streamOf(this.source);
    this.writable = writableOf(this.#sink);
    started.resolve(algorithms.start?.(this.#controller));
  }

  enqueue(chunk) {
    this.source.checkOpen("enqueue a chunk into");
    try {
      this.source.enqueue(chunk);
    } catch (error) {
      this.#errorSink(error);
      throw this.source.storedError;
    }
    if (!this.source.wantsMore && !this.#backpressure) this.#setBackpressure(true);
  }

  error(error) {
    this.source.error(error);
    this.#errorSink(error);
  }

  terminate() {
    this.source.close();
    this.#errorSink(new TypeError("The transform stream has been terminated"));
  }

  #errorSink(error) {
    this.#algorithms = { __proto__: null };
    this.#sink.error(error);
    if (this.#backpressure) this.#setBackpressure(false);
  }

  /** Gives the promise of the next change. */
  #setBackpressure(backpressure) {
    this.#backpressureChange.resolve();
    this.#backpressureChange = deferred();
    this.#backpressure = backpressure;
    return this.#backpressureChange.promise;
  }

  #write(chunk) {
    if (!this.#backpressure) return this.#transform(chunk);
    return upon(this.#backpressureChange.promise, () => {
      if (this.#sink.state === "erroring") throw this.#sink.storedError;
      return this.#transform(chunk);
    });
  }

  async #transform(chunk) {
    const { transform = async () => this.enqueue(chunk) } = this.#algorithms;
    try {
      await transform(chunk, this.#controller);
    } catch (error) {
      this.error(error);
      throw error;
    }
  }

  #close() {
    const fail = (error) => this.source.error(error);
    return this.#finish("flush", this.#controller, this.source, () => this.source.close(), fail);
  }

  #abort(reason) {
    const fail = (error) => this.source.error(error);
    return this.#finish("cancel", reason, this.source, () => fail(reason), fail);
  }

  #cancel(reason) {
    const fail = (error) => this.#errorSink(error);
    return this.#finish("cancel", reason, this.#sink, () => fail(reason), fail);
  }

  /** Runs the transformer's last algorithm, then ends the `other` side. */
  #finish(name, argument, other, succeed, fail) {
    if (this.#finished) return this.#finished.promise;
    const { promise, resolve, reject } = (this.#finished = deferred());
    const work = this.#algorithms[name]?.(argument);
    const onFulfilled = () => {
      if (other.state === "errored") return reject(other.storedError);
      succeed();
      resolve();
    };
    upon(work, onFulfilled, (error) => {
      fail(error);
      reject(error);
    });
    return promise;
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
  const members = {
    get readable() {
      return junctionOf(this).readable;
    },
    get writable() {
      return junctionOf(this).writable;
    },
  };
  Object.defineProperties(constructor.prototype, Object.getOwnPropertyDescriptors(members));
  defineInterface(constructor);
}

/** The `{ readable, writable }` of each `TransformStream`. */
export const pairs = new Brand("TransformStream");

function createJunction(transformer, writableStrategy, readableStrategy) {
  const cancel = toAlgorithm(transformer, "cancel");
  const flush = toAlgorithm(transformer, "flush");
  const { readableType } = transformer;
  const start = toCallback(transformer.start, transformer, "start");
  const transform = toAlgorithm(transformer, "transform");
  if (readableType !== undefined || transformer.writableType !== undefined)
    throw new RangeError("Invalid type is specified");
  const reading = completeStrategy(readableStrategy, 0);
  return new Junction({ start, transform, flush, cancel }, completeStrategy(writableStrategy, 1), reading);
}

export class TransformStream {
  constructor(transformer = { __proto__: null }, writableStrategy = undefined, readableStrategy = undefined) {
    if (transformer === INTERNAL) return void pairs.set(this, writableStrategy);
    if (!isObject(transformer)) throw new TypeError("The transformer must be an object.");
    pairs.set(this, createJunction(transformer, toStrategy(writableStrategy), toStrategy(readableStrategy)));
  }
}
defineTransform(TransformStream, (stream) => pairs.of(stream));

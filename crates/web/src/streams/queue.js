// Queues with sizes, and the strategies that measure them: https://streams.spec.whatwg.org/#qs

import { deferred, defineInterface, toDictionary } from "../idl/idl.js";

export class SizedQueue {
  #items = [];
  #total = 0;
  #highWaterMark;
  #measure;

  constructor(strategy, defaultHighWaterMark) {
    const { highWaterMark = defaultHighWaterMark, size } = toDictionary(strategy);
    this.#measure = toCallback(size, undefined, "size");
    this.#highWaterMark = Number(highWaterMark);
    if (!(this.#highWaterMark >= 0)) throw new RangeError("Invalid highWaterMark");
  }

  get length() {
    return this.#items.length;
  }

  get desiredSize() {
    return this.#highWaterMark - this.#total;
  }

  push(value) {
    const size = this.#measure ? Number(this.#measure(value)) : 1;
    if (!(size >= 0 && size < Infinity))
      throw new RangeError("A chunk's size must be finite and not negative.");
    this.#items.push({ value, size });
    this.#total += size;
  }

  peek() {
    return this.#items[0].value;
  }

  shift() {
    const { value, size } = this.#items.shift();
    this.#total = this.#items.length > 0 ? this.#total - size : 0;
    return value;
  }

  /** Leaves only `rest` of the first chunk of bytes. */
  shorten(rest) {
    this.#total -= this.#items[0].size - rest.length;
    this.#items[0] = { value: rest, size: rest.length };
  }

  clear() {
    this.#items = [];
    this.#total = 0;
  }
}

export function toCallback(method, receiver, name) {
  if (method === undefined) return undefined;
  if (typeof method !== "function") throw new TypeError(`'${name}' is not a function.`);
  return method.bind(receiver);
}

/** A method of an underlying source or sink, as a function that always gives a promise. */
export function toAlgorithm(object, name) {
  const method = toCallback(object[name], object, name);
  return async (...args) => await method?.(...args);
}

/** A promise of a stream's state, whose rejection nobody need handle. */
export class Signal {
  #deferred;
  pending;

  constructor() {
    this.reset();
  }

  get promise() {
    return this.#deferred.promise;
  }

  reset() {
    this.#deferred = deferred();
    this.#deferred.promise.catch(() => {});
    this.pending = true;
  }

  resolve() {
    this.pending = false;
    this.#deferred.resolve();
  }

  /** If it has settled, a rejected promise takes its place. */
  reject(error) {
    if (!this.pending) this.reset();
    this.pending = false;
    this.#deferred.reject(error);
  }
}

function toHighWaterMark({ highWaterMark }) {
  if (highWaterMark === undefined) throw new TypeError("Required member highWaterMark is undefined.");
  return Number(highWaterMark);
}

const countChunk = () => 1;
export const countBytes = (chunk) => chunk.byteLength;

export class CountQueuingStrategy {
  #highWaterMark;

  constructor(init) {
    this.#highWaterMark = toHighWaterMark(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }

  get size() {
    return countChunk;
  }
}
defineInterface(CountQueuingStrategy);

export class ByteLengthQueuingStrategy {
  #highWaterMark;

  constructor(init) {
    this.#highWaterMark = toHighWaterMark(init);
  }

  get highWaterMark() {
    return this.#highWaterMark;
  }

  get size() {
    return countBytes;
  }
}
defineInterface(ByteLengthQueuingStrategy);

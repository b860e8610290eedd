// Queues with sizes, and the strategies that measure them: https://streams.spec.whatwg.org/#qs

import { defineInterface, toCallback, toDictionary } from "../idl/idl.js";

/** First in, first out, in constant time. */
export class Queue {
  #first = null;
  #last = null;
  length = 0;
  totalSize = 0;

  push(value, size = 0) {
    if (!(size >= 0 && size < Infinity)) throw new RangeError("A chunk's size must be finite and not negative.");
    const link = { value, size, next: null };
    if (this.#last) this.#last.next = link;
    else this.#first = link;
    this.#last = link;
    this.length++;
    this.totalSize += size;
  }

  peek() {
    return this.#first?.value;
  }

  shift() {
    const { value, size, next } = this.#first;
    this.#first = next;
    if (!next) this.#last = null;
    this.length--;
    this.totalSize = Math.max(this.totalSize - size, 0);
    return value;
  }

  /** Empties it, and then visits what it held. */
  drain(visit = null) {
    let link = this.#first;
    this.#first = this.#last = null;
    this.length = this.totalSize = 0;
    for (; link && visit; link = link.next) visit(link.value);
  }
}

/** Reads a `QueuingStrategy` dictionary. */
export function toStrategy(value) {
  const strategy = toDictionary(value);
  const mark = strategy.highWaterMark;
  const highWaterMark = mark === undefined ? mark : +mark;
  return { highWaterMark, size: toCallback(strategy.size, undefined, "size") };
}

/** A strategy with its defaults filled in. */
export function completeStrategy({ highWaterMark, size }, defaultHighWaterMark) {
  highWaterMark ??= defaultHighWaterMark;
  if (!(highWaterMark >= 0)) throw new RangeError("Invalid highWaterMark");
  return { highWaterMark, size: size ? (chunk) => +size(chunk) : () => 1 };
}

export const oneByOne = completeStrategy({ highWaterMark: 1, size: null });
export const onDemand = completeStrategy({ highWaterMark: 0, size: null });

function toHighWaterMark(init) {
  const { highWaterMark } = toDictionary(init);
  if (highWaterMark === undefined) throw new TypeError("Required member highWaterMark is undefined.");
  return +highWaterMark;
}

// Both functions must be named "size".
const { size: countChunk } = { size: () => 1 };
const { size: countBytes } = { size: (chunk) => chunk.byteLength };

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

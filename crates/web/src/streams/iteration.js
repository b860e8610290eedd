// Streams as async iterables, and the reverse: https://streams.spec.whatwg.org/#rs-asynciterator

import { Brand, deferred, isObject } from "../idl/idl.js";
import { ignore, promising, resolved, upon } from "./promises.js";
import { onDemand } from "./queue.js";
import { DefaultSource } from "./source.js";

const AsyncIteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf(async function* () {}.prototype));

class Iteration {
  /** The last call's promise, until it settles. Each call waits for the one before. */
  #ongoing = null;
  #reader;
  #preventCancel;

  constructor(reader, preventCancel) {
    this.#reader = reader;
    this.#preventCancel = preventCancel;
  }

  next() {
    return this.#inTurn(() => {
      const reader = this.#reader;
      if (!reader.source) return resolved({ value: undefined, done: true });
      const { promise, resolve, reject } = deferred();
      const ending = (settle) => (outcome) => {
        reader.release();
        settle(outcome);
      };
      const chunk = (value) => resolve({ value, done: false });
      reader.read({ chunk, close: ending(() => resolve({ value: undefined, done: true })), error: ending(reject) });
      return promise;
    });
  }

  return(value) {
    return this.#inTurn(() => {
      const cancelled = this.#preventCancel || this.#reader.source?.cancel(value);
      this.#reader.release();
      return upon(cancelled, () => ({ value, done: true }));
    });
  }

  #inTurn(step) {
    const promise = (this.#ongoing = this.#ongoing ? upon(this.#ongoing, step, step) : step());
    const forget = () => this.#ongoing === promise && (this.#ongoing = null);
    upon(promise, forget, forget);
    return upon(promise, (result) => result);
  }
}

const iterations = new Brand("ReadableStream AsyncIterator");

const prototype = {
  __proto__: AsyncIteratorPrototype,
  next() {
    return promising(() => iterations.of(this).next());
  },
  return(value) {
    return promising(() => iterations.of(this).return(value));
  },
};
Object.defineProperty(prototype, Symbol.toStringTag, { value: "ReadableStream AsyncIterator", configurable: true });

export function iterate(reader, preventCancel) {
  const iterator = { __proto__: prototype };
  iterations.set(iterator, new Iteration(reader, preventCancel));
  return iterator;
}

function checkObject(value) {
  if (!isObject(value)) throw new TypeError("The iterator gave something that is not an object.");
  return value;
}

/** https://streams.spec.whatwg.org/#readable-stream-from-iterable */
export function sourceOfIterable(iterable) {
  const openAsync = iterable?.[Symbol.asyncIterator];
  const open = openAsync ?? iterable?.[Symbol.iterator];
  if (typeof open !== "function") throw new TypeError("The value is not iterable.");
  const iterator = checkObject(Reflect.apply(open, iterable, []));
  const { next } = iterator;
  const source = new DefaultSource(onDemand);
  const pull = async () => {
    const step = checkObject(await Reflect.apply(next, iterator, []));
    if (step.done) source.close();
    else source.enqueue(openAsync ? step.value : await step.value);
  };
  const cancel = async (reason) => {
    const finish = iterator.return;
    if (finish != null) checkObject(await Reflect.apply(finish, iterator, [reason]));
  };
  return source.begin({ start: ignore, pull, cancel });
}

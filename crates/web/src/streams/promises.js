// Promises as the Streams standard uses them. They wait with `await`, since pages replace `then`.

import { deferred, toCallback } from "../idl/idl.js";

export const ignore = () => {};
export const resolved = async (value) => value;
export const rejected = async (error) => {
  throw error;
};

/** `promise.then(onFulfilled, onRejected)`. */
export async function upon(promise, onFulfilled, onRejected = null) {
  let value;
  try {
    value = await promise;
  } catch (error) {
    if (!onRejected) throw error;
    return onRejected(error);
  }
  return onFulfilled(value);
}

export const markHandled = (promise) => void upon(promise, ignore, ignore);

/** The promise that `steps` give, or one rejected with what they throw. */
export function promising(steps) {
  try {
    return steps();
  } catch (error) {
    return rejected(error);
  }
}

/** A method of an underlying source, sink or transformer, as a function that always gives a promise. */
export function toAlgorithm(object, name) {
  const method = toCallback(object[name], object, name);
  return method && (async (...args) => method(...args));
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
    this.pending = true;
    markHandled(this.promise);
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

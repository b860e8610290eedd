// What the APIs written in JavaScript share: WebIDL's conventions, and events.

import { asInterface } from "../bindings/interfaces.js";
import { defineHandlers, fire as dispatch } from "../events/helpers.js";

export const { builtin, isActive, isWorker, origin, sharedByOrigin } = import.meta;

const loaded = { __proto__: null };

/** The exports of a library that is too rarely needed to import up front. */
export const load = (path) => (loaded[path] ??= import.meta.importNow(path));

const { DOMException } = globalThis;
const { apply } = Reflect;
// The page may have replaced the global by now.
const Promise = (async () => {})().constructor;

/** Passed to a constructor that only the platform may call. */
export const INTERNAL = Symbol("internal");

export function checkInternal(token) {
  if (token !== INTERNAL) throw new TypeError("Illegal constructor");
}

function createStamp() {
  const Existing = function (object) {
    return object;
  };
  return class extends Existing {
    #state;

    constructor(object, state) {
      super(object);
      this.#state = state;
    }

    static read = (value) => (isObject(value) && #state in value ? value.#state : undefined);
  };
}

/** The hidden state of an interface's instances. Unlike a private field, it is known in all the origin's frames. */
export class Brand {
  #name;
  #Stamp;

  constructor(name) {
    this.#name = name;
    this.#Stamp = sharedByOrigin()[`brand of ${name}`] ??= createStamp();
  }

  set(instance, state) {
    new this.#Stamp(instance, state);
  }

  /** `undefined` for anything but an instance. */
  get(value) {
    return this.#Stamp.read(value);
  }

  of(value) {
    const state = this.#Stamp.read(value);
    if (state === undefined) throw new TypeError(`The value is not of type '${this.#name}'.`);
    return state;
  }
}

/** Gives a class the looks of an interface, with `on*` attributes for its `events`. */
export function defineInterface(constructor, { constants = {}, events = [] } = {}) {
  const { prototype } = constructor;
  asInterface(constructor);
  for (const [key, value] of Object.entries(constants)) {
    Object.defineProperty(constructor, key, { value, enumerable: true });
    Object.defineProperty(prototype, key, { value, enumerable: true });
  }
  if (events.length > 0) defineHandlers(constructor, events);
}

const IteratorPrototype = Object.getPrototypeOf(Object.getPrototypeOf([].values()));

/** Makes a class iterable over the live list of `[key, value]` that `pairsOf(instance)` gives. */
export function definePairIterators({ prototype, name }, pairsOf) {
  const iterate = (instance, pick) => {
    let index = 0;
    const next = () => {
      const pairs = pairsOf(instance);
      return index < pairs.length
        ? { value: pick(pairs[index++]), done: false }
        : { value: undefined, done: true };
    };
    return { __proto__: IteratorPrototype, [Symbol.toStringTag]: `${name} Iterator`, next };
  };
  Object.assign(prototype, {
    entries() {
      return iterate(this, ([key, value]) => [key, value]);
    },
    keys() {
      return iterate(this, ([key]) => key);
    },
    values() {
      return iterate(this, ([, value]) => value);
    },
    forEach(callback, receiver = undefined) {
      for (const [key, value] of iterate(this, (pair) => pair)) callback.call(receiver, value, key, this);
    },
  });
  Object.defineProperty(prototype, Symbol.iterator, {
    value: prototype.entries,
    writable: true,
    configurable: true,
  });
}

export function requireArguments({ length }, count, method) {
  if (length < count) {
    throw new TypeError(
      `Failed to execute '${method}': ${count} argument(s) required, but only ${length} present.`,
    );
  }
}

export const isObject = (value) =>
  (typeof value === "object" && value !== null) || typeof value === "function";

/** The built-in class of an object of any realm, such as `"Date"`. */
export const tagOf = (value) => Object.prototype.toString.call(value).slice(8, -1);

export const toUsvString = (value) => `${value}`.toWellFormed();

export function toByteString(value) {
  const text = `${value}`;
  if (/[^\0-\xff]/.test(text)) throw new TypeError("String contains non ISO-8859-1 code point.");
  return text;
}

export function toEnum(value, allowed, what) {
  const text = `${value}`;
  if (allowed.includes(text)) return text;
  throw new TypeError(`The provided value '${text}' is not a valid enum value of type ${what}.`);
}

export function toDictionary(value) {
  if (value != null && !isObject(value)) throw new TypeError("The provided value is not an object.");
  return value ?? {};
}

/** An unsigned integer with `[EnforceRange]`. */
export function enforceRange(value, max = 2 ** 32 - 1) {
  const integer = Math.trunc(+value) + 0;
  if (!(integer >= 0 && integer <= max)) throw new TypeError(`The value is not an integer from 0 to ${max}.`);
  return integer;
}

/** An optional callback, bound to its receiver. */
export function toCallback(method, receiver, name) {
  if (method === undefined) return undefined;
  if (typeof method !== "function") throw new TypeError(`'${name}' is not a function.`);
  return (...args) => apply(method, receiver, args);
}

export function toAbortSignal(value) {
  if (!import.meta.isInstance(value, "AbortSignal")) throw new TypeError("The value is not of type 'AbortSignal'.");
  return value;
}

/** A view of the bytes of an `ArrayBuffer` or of one of its views; `null` for any other value. */
export function viewOf(value) {
  const buffer = ArrayBuffer.isView(value) ? value.buffer : import.meta.isArrayBuffer(value) ? value : null;
  if (!buffer) return null;
  return buffer.detached ? new Uint8Array() : new Uint8Array(buffer, value.byteOffset, value.byteLength);
}

/** A new `Uint8Array` with the bytes of all the `chunks`. */
export function concatBytes(chunks) {
  const whole = new Uint8Array(chunks.reduce((size, chunk) => size + chunk.length, 0));
  let offset = 0;
  for (const chunk of chunks) {
    whole.set(chunk, offset);
    offset += chunk.length;
  }
  return whole;
}

export const deferred = () => Promise.withResolvers();

export const domException = (name, message) => new DOMException(message, name);

/** An event of a built-in interface. */
export function createEvent(type, init = undefined, eventInterface = "Event") {
  return new (builtin(eventInterface))(type, init);
}

/** Fires it as a trusted event. False if a listener cancelled it. */
export function fire(target, type, init = undefined, eventInterface = "Event") {
  return dispatch(target, createEvent(type, init, eventInterface));
}

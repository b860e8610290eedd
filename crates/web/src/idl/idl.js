// What the APIs written in JavaScript share: WebIDL's conventions, and events.

import { asInterface } from "../bindings/interfaces.js";
import { defineHandlers, fire as dispatch } from "../events/helpers.js";

export const { builtin, origin, sharedByOrigin, sharedByPage } = import.meta;

const loaded = { __proto__: null };

/** The exports of a library that is too rarely needed to import up front. */
export const load = (path) => (loaded[path] ??= import.meta.importNow(path));

const { DOMException } = globalThis;
// The page may have replaced the global by now.
const Promise = (async () => {})().constructor;

/** Passed to a constructor that only the platform may call. */
export const INTERNAL = Symbol("internal");

export function checkInternal(token) {
  if (token !== INTERNAL) throw new TypeError("Illegal constructor");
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

/** A view of the bytes of an `ArrayBuffer` or of one of its views; `null` for any other value. */
export function viewOf(value) {
  if (ArrayBuffer.isView(value)) return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
  return isObject(value) && tagOf(value) === "ArrayBuffer" ? new Uint8Array(value) : null;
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

/** Fires a trusted event of a built-in interface. False if a listener cancelled it. */
export function fire(target, type, init = undefined, eventInterface = "Event") {
  return dispatch(target, new (builtin(eventInterface))(type, init));
}

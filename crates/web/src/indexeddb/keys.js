// Keys, key paths and ranges: https://w3c.github.io/IndexedDB/#key-construct
//
// A key is encoded as a string that sorts as the key does and is no prefix of another, so keys can be joined.

import {
  INTERNAL,
  checkInternal,
  defineInterface,
  domException,
  isObject,
  requireArguments,
  tagOf,
  viewOf,
} from "../idl/idl.js";
import { LAST } from "./map.js";

const { isArray } = import.meta;
const [END, NUMBER, DATE, STRING, BINARY, ARRAY] = "\0abcde";
const IDENTIFIER = /^[\p{ID_Start}$_][\p{ID_Continue}$\u200c\u200d]*$/u;
const float = new DataView(new ArrayBuffer(8));
const OFFSETS = [0, 2, 4, 6];

export const dataError = (message) => domException("DataError", message);

/** Flips a double's bits so that they sort as its value does; the same flip undoes it. */
const flip = (unit, offset, negative) => unit ^ (negative ? 0xffff : offset === 0 ? 0x8000 : 0);

function encodeNumber(number) {
  float.setFloat64(0, number + 0);
  return String.fromCharCode(...OFFSETS.map((offset) => flip(float.getUint16(offset), offset, number < 0)));
}

function decodeNumber(text) {
  const negative = text.charCodeAt(0) < 0x8000;
  for (const offset of OFFSETS) float.setUint16(offset, flip(text.charCodeAt(offset / 2), offset, negative));
  return float.getFloat64(0);
}

const encodeText = (text) => text.replaceAll("\x01", "\x01\x02").replaceAll("\0", "\x01\x01") + END;
const decodeText = (text) => text.replace(/\x01[\x01\x02]/g, (pair) => (pair[1] === "\x01" ? "\0" : "\x01"));

/** `null` for a value that is no valid key. */
export function tryEncodeKey(value, ancestors = []) {
  if (typeof value === "string") return STRING + encodeText(value);
  if (typeof value === "number") return Number.isNaN(value) ? null : NUMBER + encodeNumber(value);
  if (isArray(value)) {
    if (ancestors.includes(value)) return null;
    const [{ length }, path] = [value, [...ancestors, value]];
    let text = ARRAY;
    for (let index = 0; index < length; index++) {
      const item = Object.hasOwn(value, index) ? tryEncodeKey(value[index], path) : null;
      if (item === null) return null;
      text += item;
    }
    return text + END;
  }
  if (tagOf(value) === "Date") return Number.isNaN(+value) ? null : DATE + encodeNumber(+value);
  const bytes = viewOf(value);
  return bytes && !(value.buffer ?? value).detached ? BINARY + bytes.toHex() + END : null;
}

export function encodeKey(value) {
  const key = tryEncodeKey(value);
  if (key === null) throw dataError("The parameter is not a valid key.");
  return key;
}

export function decodeKey(text) {
  let position = 0;
  const take = (end, skipped = 0) => text.slice(position, (position = end + skipped) - skipped);
  const next = () => {
    const type = text[position++];
    if (type === NUMBER) return decodeNumber(take(position + 4));
    if (type === DATE) return new Date(decodeNumber(take(position + 4)));
    if (type === STRING) return decodeText(take(text.indexOf(END, position), 1));
    if (type === BINARY) return Uint8Array.fromHex(take(text.indexOf(END, position), 1)).buffer;
    return [...items()];
  };
  function* items() {
    while (text[position] !== END) yield next();
    position++;
  }
  return next();
}

export function toKeyPath(value) {
  const path = isObject(value) && value[Symbol.iterator] ? Array.from(value, (part) => `${part}`) : `${value}`;
  const isValid = (text) => text === "" || text.split(".").every((name) => IDENTIFIER.test(name));
  if (Array.isArray(path) ? path.length > 0 && path.every(isValid) : isValid(path)) return path;
  throw domException("SyntaxError", "The keyPath is not a valid key path.");
}

/** The attributes that a key path can read though they are no own properties. */
const ATTRIBUTES = { __proto__: null, Blob: ["size", "type"], File: ["size", "type", "name", "lastModified"] };

function propertyOf(value, name) {
  const isThere = isObject(value)
    ? Object.hasOwn(value, name) || ATTRIBUTES[tagOf(value)]?.includes(name)
    : typeof value === "string" && name === "length";
  return isThere ? value[name] : undefined;
}

/** `undefined` when the value has nothing at that path. */
export function evaluateKeyPath(value, path) {
  if (!Array.isArray(path)) return path === "" ? value : path.split(".").reduce(propertyOf, value);
  const parts = path.map((part) => evaluateKeyPath(value, part));
  return parts.includes(undefined) ? undefined : parts;
}

export function injectKey(value, path, key) {
  const names = path.split(".");
  names.reduce((parent, name, index) => {
    if (!isObject(parent)) throw dataError("A generated key could not be inserted into the value.");
    const isLast = index === names.length - 1;
    if (isLast || !Object.hasOwn(parent, name))
      Object.defineProperty(parent, name, { value: isLast ? key : {}, writable: true, enumerable: true });
    return parent[name];
  }, value);
}

export const boundsOfKey = (key) => [key, key + LAST];

/** The `[from, before]` of encoded keys that a key, a range or nothing at all selects. */
export let toBounds;

export class IDBKeyRange {
  #lower;
  #upper;
  #lowerOpen;
  #upperOpen;

  constructor(token = undefined, lower = null, upper = null, lowerOpen = false, upperOpen = false) {
    checkInternal(token);
    [this.#lower, this.#upper, this.#lowerOpen, this.#upperOpen] = [lower, upper, !!lowerOpen, !!upperOpen];
  }

  static only(value) {
    requireArguments(arguments, 1, "only");
    const key = encodeKey(value);
    return new IDBKeyRange(INTERNAL, key, key);
  }

  static lowerBound(lower, open = false) {
    requireArguments(arguments, 1, "lowerBound");
    return new IDBKeyRange(INTERNAL, encodeKey(lower), null, open, true);
  }

  static upperBound(upper, open = false) {
    requireArguments(arguments, 1, "upperBound");
    return new IDBKeyRange(INTERNAL, null, encodeKey(upper), true, open);
  }

  static bound(lower, upper, lowerOpen = false, upperOpen = false) {
    requireArguments(arguments, 2, "bound");
    [lower, upper] = [encodeKey(lower), encodeKey(upper)];
    if (lower > upper || (lower === upper && (lowerOpen || upperOpen)))
      throw dataError("The range is empty.");
    return new IDBKeyRange(INTERNAL, lower, upper, lowerOpen, upperOpen);
  }

  get lower() {
    return this.#lower === null ? undefined : decodeKey(this.#lower);
  }

  get upper() {
    return this.#upper === null ? undefined : decodeKey(this.#upper);
  }

  get lowerOpen() {
    return this.#lowerOpen;
  }

  get upperOpen() {
    return this.#upperOpen;
  }

  includes(value) {
    requireArguments(arguments, 1, "includes");
    const [key, [from, before]] = [encodeKey(value), toBounds(this)];
    return from <= key && key < before;
  }

  static {
    toBounds = (query) => {
      if (query == null) return ["", LAST];
      if (!(isObject(query) && #lower in query)) return boundsOfKey(encodeKey(query));
      const from = query.#lower === null ? "" : query.#lower + (query.#lowerOpen ? LAST : "");
      return [from, query.#upper === null ? LAST : query.#upper + (query.#upperOpen ? "" : LAST)];
    };
  }
}
defineInterface(IDBKeyRange);

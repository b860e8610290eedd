// https://fetch.spec.whatwg.org/#headers-class

import {
  defineInterface,
  definePairIterators,
  isObject,
  requireArguments,
  toByteString,
} from "../idl/idl.js";
import { isForbiddenHeader } from "./network.js";

const TOKEN = /^[!#$%&'*+\-.^_`|~0-9A-Za-z]+$/;
const SURROUNDING_SPACE = /^[\t\n\r ]+|[\t\n\r ]+$/g;

function toName(name) {
  name = `${name}`;
  if (!TOKEN.test(name)) throw new TypeError(`'${name}' is not a valid HTTP header name.`);
  return name.toLowerCase();
}

function toValue(value) {
  value = toByteString(value).replace(SURROUNDING_SPACE, "");
  if (/[\0\n\r]/.test(value)) throw new TypeError("The value is not a valid HTTP header value.");
  return value;
}

/** https://fetch.spec.whatwg.org/#concept-method-normalize */
export function toMethod(method) {
  method = `${method}`;
  if (!TOKEN.test(method)) throw new TypeError(`'${method}' is not a valid HTTP method.`);
  if (/^(connect|trace|track)$/i.test(method)) throw new TypeError(`'${method}' HTTP method is unsupported.`);
  return /^(delete|get|head|options|post|put)$/i.test(method) ? method.toUpperCase() : method;
}

/** A `Headers` with these valid `[name, value]` pairs. `guard` is "none", "request" or "immutable". */
export let createHeaders;
/** The sorted `[name, value]` pairs, as iteration shows them. */
export let pairsOf;
let guardOf;

export class Headers {
  #values = new Map();
  #guard = "none";
  #sorted = null;

  constructor(init = undefined) {
    if (init === undefined) return;
    if (!isObject(init)) throw new TypeError("Headers must be given as an object or as a list of pairs.");
    for (const pair of init[Symbol.iterator] ? init : Object.entries(init)) {
      const items = isObject(pair) ? [...pair] : [];
      if (items.length !== 2) throw new TypeError("Each header must be a pair of a name and a value.");
      this.#append(toName(items[0]), toValue(items[1]));
    }
  }

  append(name, value) {
    requireArguments(arguments, 2, "append");
    this.#append(toName(name), toValue(value));
  }

  set(name, value) {
    requireArguments(arguments, 2, "set");
    [name, value] = [toName(name), toValue(value)];
    if (this.#beginChange(name)) this.#values.set(name, [value]);
  }

  delete(name) {
    name = toName(name);
    if (this.#beginChange(name)) this.#values.delete(name);
  }

  get(name) {
    return this.#values.get(toName(name))?.join(", ") ?? null;
  }

  has(name) {
    return this.#values.has(toName(name));
  }

  getSetCookie() {
    return [...(this.#values.get("set-cookie") ?? [])];
  }

  #append(name, value) {
    if (this.#beginChange(name)) this.#values.get(name)?.push(value) ?? this.#values.set(name, [value]);
  }

  /** False when the change is to be ignored. */
  #beginChange(name) {
    if (this.#guard === "immutable") throw new TypeError("Headers are immutable");
    this.#sorted = null;
    return this.#guard !== "request" || !isForbiddenHeader(name);
  }

  static {
    createHeaders = (pairs, guard) => {
      const headers = new Headers();
      if (guard === "request") headers.#guard = guard;
      for (const [name, value] of pairs) headers.#append(name, value);
      headers.#guard = guard;
      return headers;
    };
    pairsOf = (headers) =>
      (headers.#sorted ??= [...headers.#values.keys()].sort().flatMap((name) => {
        const values = headers.#values.get(name);
        return name === "set-cookie" ? values.map((value) => [name, value]) : [[name, values.join(", ")]];
      }));
    guardOf = (headers) => headers.#guard;
  }
}
defineInterface(Headers);
definePairIterators(Headers, pairsOf);

export const copyHeaders = (headers) => createHeaders(pairsOf(headers), guardOf(headers));

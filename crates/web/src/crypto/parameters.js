// Turns an algorithm's dictionary into plain, checked values.
// https://w3c.github.io/webcrypto/#algorithm-normalization

import { isObject, viewOf } from "../idl/idl.js";
import { contentsOf, refuse } from "./key.js";

/** The size of each hash's digest, in bytes. */
export const HASHES = { "SHA-1": 20, "SHA-256": 32, "SHA-384": 48, "SHA-512": 64 };

export function copyBytes(value) {
  if (value?.detached ?? value?.buffer?.detached) return new Uint8Array();
  const view = viewOf(value);
  if (view === null) throw new TypeError("The value is not an ArrayBuffer or a view of one.");
  return view.slice();
}

const integer = (bits) => (value) => {
  const number = Math.trunc(+value);
  if (number >= 0 && number < 2 ** bits) return number;
  throw new TypeError(`The value ${value} is outside the range of its type.`);
};

/** The member of `table` that an algorithm names, in any letter case. */
export function nameIn(table, algorithm) {
  const given = isObject(algorithm) ? algorithm.name : `${algorithm}`;
  if (given === undefined) throw new TypeError("The algorithm has no name.");
  const lower = `${given}`.replace(/[A-Z]/g, (letter) => letter.toLowerCase());
  const name = Object.keys(table).find((known) => known.toLowerCase() === lower);
  return name ?? refuse("NotSupportedError", "Algorithm: Unrecognized name");
}

const TYPES = {
  bytes: copyBytes,
  hash: (value) => ({ name: nameIn(HASHES, value) }),
  key: (value) => contentsOf(value),
  long: integer(32),
  octet: integer(8),
  short: integer(16),
  text: (value) => `${value}`,
};

/** `members` gives the type of each, with a `?` after it if it is optional. */
export function readMembers(algorithm, members) {
  const values = {};
  for (const [member, type] of Object.entries(members)) {
    const value = isObject(algorithm) ? algorithm[member] : undefined;
    if (value !== undefined) values[member] = TYPES[type.replace("?", "")](value);
    else if (!type.endsWith("?")) throw new TypeError(`The algorithm lacks its member '${member}'.`);
  }
  return values;
}

const JWK_TEXTS = "alg crv d dp dq e k kty n p q qi use x y".split(" ");

export function toJwk(value) {
  if (!isObject(value) || viewOf(value)) throw new TypeError("Key data must be an object for JWK import.");
  const jwk = readMembers(value, Object.fromEntries(JWK_TEXTS.map((member) => [member, "text?"])));
  if (value.ext !== undefined) jwk.ext = Boolean(value.ext);
  if (value.key_ops !== undefined) jwk.key_ops = Array.from(value.key_ops, String);
  return jwk;
}

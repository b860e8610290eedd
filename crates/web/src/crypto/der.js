// As much DER as key formats need: https://www.rfc-editor.org/rfc/rfc5280#section-4.1 and RFC 5208.

import { concatBytes } from "../idl/idl.js";
import { refuse } from "./key.js";

export const [INTEGER, BITS, OCTETS, SEQUENCE] = [0x02, 0x03, 0x04, 0x30];

export const malformed = () => refuse("DataError", "The key data is not a valid key of this algorithm.");

export const withoutZeros = (bytes) => bytes.slice(Math.max(bytes.findIndex(Boolean), 0));

export function encode(tag, ...parts) {
  const body = concatBytes(parts);
  const size = withoutZeros(Uint8Array.of(body.length >> 16, body.length >> 8, body.length));
  const length = body.length < 0x80 ? [body.length] : [0x80 | size.length, ...size];
  return concatBytes([[tag], length, body]);
}

/** Of an unsigned number in big-endian bytes. */
export const encodeInteger = (bytes) => encode(INTEGER, bytes[0] & 0x80 ? [0] : [], bytes);

/** The values that follow one another in `bytes`, each `{ tag, body }`. */
function split(bytes) {
  const values = [];
  for (let at = 0; at < bytes.length; ) {
    const [tag, first] = [bytes[at++], bytes[at++]];
    const size = first < 0x80 ? [first] : bytes.subarray(at, (at += first & 0x7f));
    const length = size.reduce((total, byte) => total * 256 + byte, 0);
    if (at + length > bytes.length) malformed();
    values.push({ tag, body: bytes.slice(at, (at += length)) });
  }
  return values;
}

/** The body of the one value in `bytes`. */
export function decode(bytes, tag) {
  const values = split(bytes);
  return values.length === 1 && values[0].tag === tag ? values[0].body : malformed();
}

/** The bodies of the members of the sequence in `bytes`, which starts with these tags. */
export function decodeSequence(bytes, ...tags) {
  const members = split(decode(bytes, SEQUENCE));
  if (tags.some((tag, index) => members[index]?.tag !== tag)) malformed();
  return members.map((member) => member.body);
}

// `identifier` is the contents of an AlgorithmIdentifier, in hexadecimal.

export const wrapPublic = (identifier, key) =>
  encode(SEQUENCE, encode(SEQUENCE, Uint8Array.fromHex(identifier)), encode(BITS, [0], key));

export const wrapPrivate = (identifier, key) =>
  encode(SEQUENCE, encodeInteger([0]), encode(SEQUENCE, Uint8Array.fromHex(identifier)), encode(OCTETS, key));

export function unwrapPublic(identifier, bytes) {
  const [algorithm, key] = decodeSequence(bytes, SEQUENCE, BITS);
  return algorithm.toHex() === identifier && key[0] === 0 ? key.slice(1) : malformed();
}

export function unwrapPrivate(identifier, bytes) {
  const [, algorithm, key] = decodeSequence(bytes, INTEGER, SEQUENCE, OCTETS);
  return algorithm.toHex() === identifier ? key : malformed();
}

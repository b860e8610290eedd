// https://w3c.github.io/FileAPI/

import { decodeUtf8, encodeUtf8 } from "../encoding/text.js";
import {
  concatBytes,
  defineInterface,
  isObject,
  load,
  requireArguments,
  toDictionary,
  toUsvString,
  viewOf,
} from "../idl/idl.js";

const toType = (type) => (/^[ -~]*$/.test(`${type}`) ? `${type}`.toLowerCase() : "");

export let isBlob;
/** The blob's own bytes, which must not be changed. */
export let bytesOf;
/** A blob that takes over `bytes`. */
export let createBlob;

export class Blob {
  #bytes;
  #type;

  constructor(parts = [], options = undefined) {
    if (!isObject(parts)) throw new TypeError("The provided value cannot be converted to a sequence.");
    const toBytes = (part) => (isBlob(part) ? part.#bytes : (viewOf(part) ?? encodeUtf8(part)));
    this.#bytes = concatBytes([...parts].map(toBytes));
    this.#type = toType(toDictionary(options).type ?? "");
  }

  get size() {
    return this.#bytes.length;
  }

  get type() {
    return this.#type;
  }

  slice(start = 0, end = undefined, type = "") {
    return createBlob(this.#bytes.subarray(start, end), type);
  }

  async text() {
    return decodeUtf8(this.#bytes);
  }

  async bytes() {
    return this.#bytes.slice();
  }

  async arrayBuffer() {
    return this.#bytes.slice().buffer;
  }

  stream() {
    return load("fetch/body.js").Body.ofBytes(this.#bytes.slice()).stream;
  }

  static {
    isBlob = (value) => isObject(value) && #bytes in value;
    bytesOf = (blob) => blob.#bytes;
    createBlob = (bytes, type) => {
      const blob = new Blob([], { type });
      blob.#bytes = bytes;
      return blob;
    };
  }
}
defineInterface(Blob);

export class File extends Blob {
  #name;
  #lastModified;

  constructor(parts, name, options = undefined) {
    requireArguments(arguments, 2, "File");
    super(parts, options);
    this.#name = toUsvString(name);
    this.#lastModified = Math.trunc(Number(options?.lastModified ?? Date.now())) || 0;
  }

  get name() {
    return this.#name;
  }

  get lastModified() {
    return this.#lastModified;
  }

  get webkitRelativePath() {
    return "";
  }
}
defineInterface(File);

export const createFile = (bytes, name, type) => new File([bytes], name, { type });

/** `null` for anything but a blob. */
export const describeBlob = (value) =>
  isBlob(value) ? { bytes: bytesOf(value), type: value.type, name: value.name ?? "blob" } : null;

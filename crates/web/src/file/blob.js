// https://w3c.github.io/FileAPI/

import { decodeUtf8, encodeUtf8 } from "../encoding/text.js";
import {
  Brand,
  concatBytes,
  defineInterface,
  isObject,
  load,
  requireArguments,
  toDictionary,
  toEnum,
  toUsvString,
  viewOf,
} from "../idl/idl.js";

/** `{ bytes, type }`, and for a file its `name` and `lastModified`. */
const blobs = new Brand("Blob");

const toType = (text) => (/^[ -~]*$/.test(text) ? text.toLowerCase() : "");

export const isBlob = (value) => blobs.get(value) !== undefined;

/** The blob's own bytes, which must not be changed. */
export const bytesOf = (blob) => blobs.of(blob).bytes;

/** A blob that takes over `bytes`. */
export function createBlob(bytes, type) {
  const blob = new Blob();
  Object.assign(blobs.of(blob), { bytes, type: toType(type) });
  return blob;
}

/** Each part as bytes or as text. */
function toParts(parts) {
  if (!isObject(parts)) throw new TypeError("The provided value cannot be converted to a sequence.");
  const converted = [];
  for (const part of parts) converted.push(blobs.get(part)?.bytes ?? viewOf(part) ?? `${part}`);
  return converted;
}

function toContents(parts, options) {
  const { endings = "transparent" } = options;
  const keepsEndings = toEnum(endings, ["transparent", "native"], "EndingType") === "transparent";
  const { type = "" } = options;
  const encode = (text) => encodeUtf8(keepsEndings ? text : text.replace(/\r\n?|\n/g, import.meta.lineEnding()));
  return {
    type: toType(`${type}`),
    bytes: concatBytes(parts.map((part) => (typeof part === "string" ? encode(part) : part))),
  };
}

/** A `long long` with `[Clamp]`, which rounds a half to the even neighbour. */
function toOffset(value) {
  const [number, rounded] = [+value, Math.round(value)];
  return rounded - number === 0.5 && rounded % 2 !== 0 ? rounded - 1 : rounded;
}

export class Blob {
  constructor(parts = [], options = undefined) {
    blobs.set(this, toContents(toParts(parts), toDictionary(options)));
  }

  get size() {
    return bytesOf(this).length;
  }

  get type() {
    return blobs.of(this).type;
  }

  slice(start = 0, end = Infinity, type = "") {
    return createBlob(bytesOf(this).subarray(toOffset(start), toOffset(end)), `${type}`);
  }

  async text() {
    return decodeUtf8(bytesOf(this));
  }

  async bytes() {
    return new Uint8Array(bytesOf(this));
  }

  async arrayBuffer() {
    return new Uint8Array(bytesOf(this)).buffer;
  }

  stream() {
    return load("fetch/body.js").Body.ofBytes(bytesOf(this).slice()).stream;
  }
}
defineInterface(Blob);

export class File extends Blob {
  constructor(parts, name, options = undefined) {
    requireArguments(arguments, 2, "File");
    [parts, name, options] = [toParts(parts), toUsvString(name), toDictionary(options)];
    super();
    const contents = toContents(parts, options);
    const { lastModified = Date.now() } = options;
    Object.assign(blobs.of(this), contents, { name, lastModified: Math.trunc(+lastModified) || 0 });
  }

  get name() {
    return blobs.of(this).name;
  }

  get lastModified() {
    return blobs.of(this).lastModified;
  }

  get webkitRelativePath() {
    return "";
  }
}
defineInterface(File);

export const createFile = (bytes, name, type) => new File([bytes], name, { type });

/** `null` for anything but a blob. */
export const describeBlob = (value) => (isBlob(value) ? { name: "blob", ...blobs.of(value) } : null);

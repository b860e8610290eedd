// https://html.spec.whatwg.org/multipage/structured-data.html
//
// A value is serialised to plain data, which another realm can read and IndexedDB can keep as JSON:
// what JSON has stays itself, and anything else is `[kind, ...contents]`.

import { interfaceNames } from "../bindings/interfaces.js";
import { builtin, domException, isObject, load, tagOf } from "../idl/idl.js";

const ERRORS = { Error, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const UNCLONEABLE = /^(Promise|Symbol|Weak(Map|Set|Ref)|.*Generator|.* Iterator|SharedArrayBuffer)$/;
/** What is transferred as the ends of channels. */
const CHANNELLED = ["MessagePort", "ReadableStream", "WritableStream", "TransformStream"];
const PLAIN = { writable: true, enumerable: true, configurable: true };

const cannotClone = (what) => domException("DataCloneError", `${what} could not be cloned.`);

class Serializer {
  /** Objects by the order in which they were met. */
  #seen = new Map();
  #transferred;
  #isForStorage;

  constructor(transferred, isForStorage) {
    this.#transferred = transferred;
    this.#isForStorage = isForStorage;
  }

  #packBytes(bytes) {
    return this.#isForStorage ? bytes.toBase64() : bytes.slice();
  }

  write(value) {
    switch (typeof value) {
      case "string":
      case "boolean":
        return value;
      case "number":
        if (Object.is(value, -0)) return ["number", "-0"];
        return Number.isFinite(value) ? value : ["number", `${value}`];
      case "bigint":
        return ["bigint", `${value}`];
      case "undefined":
        return ["undefined"];
      case "object":
        if (value === null) return null;
        if (this.#seen.has(value)) return ["seen", this.#seen.get(value)];
        this.#seen.set(value, this.#seen.size);
        return this.#writeObject(value);
      default:
        throw cannotClone(String(value));
    }
  }

  #writeObject(object) {
    if (Array.isArray(object)) return this.#writeProperties(object, ["Array", object.length]);
    const kind = tagOf(object);
    if (ArrayBuffer.isView(object)) {
      return ["view", kind, this.write(object.buffer), object.byteOffset, object.length ?? object.byteLength];
    }
    switch (kind) {
      case "Boolean":
      case "Number":
      case "BigInt":
      case "String":
        return ["boxed", this.write(object.valueOf())];
      case "Date":
        return [kind, this.write(Date.prototype.getTime.call(object))];
      case "RegExp":
        return [kind, object.source, object.flags];
      case "Map":
        return [kind, [...object].map(([key, value]) => [this.write(key), this.write(value)])];
      case "Set":
        return [kind, [...object].map((item) => this.write(item))];
      case "ArrayBuffer":
        if (object.detached) throw cannotClone("A detached ArrayBuffer");
        return [kind, this.#packBytes(new Uint8Array(object))];
      case "DOMException":
        return [kind, object.name, object.message];
      case "Error": {
        const cause = Object.hasOwn(object, "cause") ? [this.write(object.cause)] : [];
        return [kind, `${object.name}`, `${object.message}`, `${object.stack}`, ...cause];
      }
      case "Blob":
      case "File":
        return [
          kind,
          this.#packBytes(load("file/blob.js").bytesOf(object)),
          object.type,
          object.name,
          object.lastModified,
        ];
      case "DOMRect":
      case "DOMRectReadOnly":
        return ["geometry", kind, ...[object.x, object.y, object.width, object.height].map(String)];
      case "DOMPoint":
      case "DOMPointReadOnly":
        return ["geometry", kind, ...[object.x, object.y, object.z, object.w].map(String)];
      case "ImageData":
        return [kind, this.write(object.data), object.width, object.height, object.colorSpace];
      case "CryptoKey":
        return [kind, this.write(load("crypto/key.js").contentsOf(object))];
      case "WebAssembly.Module":
        if (this.#isForStorage) throw cannotClone("A module that is to be stored");
        return [kind, load("wasm/api.js").handleOf(object)];
    }
    if (CHANNELLED.includes(kind)) {
      if (!this.#transferred.includes(object)) throw cannotClone(`A ${kind} that is not transferred`);
      return ["transferred", this.#transferred.indexOf(object)];
    }
    // A platform object is tagged with the name of its interface.
    if (kind !== "Object" && (UNCLONEABLE.test(kind) || builtin(kind) || interfaceNames.has(kind))) {
      throw cannotClone(`${kind} object`);
    }
    return this.#writeProperties(object, ["Object", 0]);
  }

  #writeProperties(object, record) {
    for (const key of Object.keys(object)) record.push(key, this.write(object[key]));
    return record;
  }
}

class Deserializer {
  #objects = [];
  #transferred;

  constructor(transferred) {
    this.#transferred = transferred;
  }

  read(record) {
    if (typeof record !== "object" || record === null) return record;
    switch (record[0]) {
      case "undefined":
        return undefined;
      case "number":
        return Number(record[1]);
      case "bigint":
        return BigInt(record[1]);
      case "seen":
        return this.#objects[record[1]];
    }
    const index = this.#objects.push(null) - 1;
    const object = (this.#objects[index] = this.#create(record));
    this.#fill(object, record);
    return object;
  }

  /** Makes the object without the contents that may lead back to it. */
  #create(record) {
    const [kind, first, second] = record;
    switch (kind) {
      case "geometry":
        return new globalThis[first](...record.slice(2));
      case "Object":
        return {};
      case "Array":
        return new Array(first);
      case "Map":
        return new Map();
      case "Set":
        return new Set();
      case "boxed":
        return Object(this.read(first));
      case "Date":
        return new Date(this.read(first));
      case "RegExp":
        return new RegExp(first, second);
      case "ArrayBuffer":
        return unpackBytes(first).buffer;
      case "view":
        return new globalThis[first](this.read(second), record[3], record[4]);
      case "DOMException":
        return domException(first, second);
      case "Error":
        return Object.assign(new (Object.hasOwn(ERRORS, first) ? ERRORS[first] : Error)(second), {
          stack: record[3],
        });
      case "Blob":
        return load("file/blob.js").createBlob(unpackBytes(first), second);
      case "File":
        return new (load("file/blob.js").File)([unpackBytes(first)], record[3], {
          type: second,
          lastModified: record[4],
        });
      case "ImageData":
        return new (load("html/image_data.js").ImageData)(this.read(first), second, record[3], {
          colorSpace: record[4],
        });
      case "CryptoKey":
        return load("crypto/key.js").createKey(this.read(first));
      case "WebAssembly.Module":
        return load("wasm/api.js").moduleFor(first);
      case "transferred":
        return this.#transferred[first];
    }
  }

  #fill(object, record) {
    switch (record[0]) {
      case "Object":
      case "Array":
        for (let index = 2; index < record.length; index += 2) {
          const [key, value] = [record[index], this.read(record[index + 1])];
          if (key === "__proto__") Object.defineProperty(object, key, { value, ...PLAIN });
          else object[key] = value;
        }
        break;
      case "Map":
        for (const [key, value] of record[1]) object.set(this.read(key), this.read(value));
        break;
      case "Set":
        for (const item of record[1]) object.add(this.read(item));
        break;
      case "Error":
        if (record.length > 4)
          Object.defineProperty(object, "cause", {
            ...PLAIN,
            value: this.read(record[4]),
            enumerable: false,
          });
    }
  }
}

const unpackBytes = (packed) =>
  typeof packed === "string" ? Uint8Array.fromBase64(packed) : new Uint8Array(packed);

/** Lists of primitives, bytes and handles, for `deserialize` in any realm. Transfers leave their owner. */
export function serialize(value, transfer = []) {
  if (!isObject(transfer)) throw new TypeError("The transfer list cannot be converted to a sequence.");
  const items = [...transfer];
  if (!items.every(isObject)) throw new TypeError("The transfer list may hold only objects.");
  const channelled = items.filter((item) => CHANNELLED.includes(tagOf(item)));
  const buffers = items.filter((item) => tagOf(item) === "ArrayBuffer" && !item.detached);
  if (new Set([...channelled, ...buffers]).size !== items.length) {
    throw domException("DataCloneError", "Only distinct buffers, ports and streams can be transferred.");
  }
  const record = new Serializer(channelled, false).write(value);
  for (const buffer of buffers) buffer.transfer(0);
  return [record, channelled.map((item) => [tagOf(item), ...send(item)])];
}

const send = (item) =>
  tagOf(item) === "MessagePort"
    ? [load("messaging/endpoint.js").detach(item)]
    : load("streams/transfer.js").senders[tagOf(item)](item);

const receive = ([kind, ...endpoints]) =>
  kind === "MessagePort"
    ? load("messaging/channel.js").createPort(...endpoints)
    : load("streams/transfer.js").receivers[kind](...endpoints);

/** The `data` and `ports` of a message. */
export function deserialize([record, channels]) {
  const transferred = Array.from(channels, receive);
  const ports = Object.freeze(transferred.filter((item) => tagOf(item) === "MessagePort"));
  return { data: new Deserializer(transferred).read(record), ports };
}

export const toStored = (value) => JSON.stringify(new Serializer([], true).write(value));
export const fromStored = (text) => new Deserializer([]).read(JSON.parse(text));

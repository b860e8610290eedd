// https://w3c.github.io/FileAPI/#APIASynch

import { decodeText } from "../encoding/text.js";
import { fire, queueFiring } from "../events/helpers.js";
import { builtin, createEvent, defineInterface, domException } from "../idl/idl.js";
import { bytesOf } from "./blob.js";

const [EMPTY, LOADING, DONE] = [0, 1, 2];

export const asArrayBuffer = (blob) => new Uint8Array(bytesOf(blob)).buffer;
export const asBinaryString = (blob) => Array.from(bytesOf(blob), (byte) => String.fromCharCode(byte)).join("");
export const asText = (blob, encoding) =>
  decodeText(bytesOf(blob), encoding ?? /charset=([^;]*)/.exec(blob.type)?.[1] ?? "");
export const asDataUrl = (blob) =>
  `data:${blob.type || "application/octet-stream"};base64,${bytesOf(blob).toBase64()}`;

const progress = (type, loaded, total) => createEvent(type, { loaded, total, lengthComputable: true }, "ProgressEvent");

export class FileReader extends builtin("EventTarget") {
  #state = EMPTY;
  #result = null;
  #error = null;
  /** Identifies the read under way, so that an aborted one stays silent. */
  #reading = null;

  get readyState() {
    return this.#state;
  }

  get result() {
    return this.#result;
  }

  get error() {
    return this.#error;
  }

  readAsArrayBuffer(blob) {
    this.#read(blob, asArrayBuffer);
  }

  readAsBinaryString(blob) {
    this.#read(blob, asBinaryString);
  }

  readAsText(blob, encoding = undefined) {
    this.#read(blob, () => asText(blob, encoding));
  }

  readAsDataURL(blob) {
    this.#read(blob, asDataUrl);
  }

  abort() {
    this.#result = null;
    if (this.#state !== LOADING) return;
    this.#error = domException("AbortError", "The read was aborted.");
    for (const [target, event] of this.#end("abort", 0)) fire(target, event);
  }

  #read(blob, convert) {
    const size = bytesOf(blob).length;
    if (this.#state === LOADING)
      throw domException("InvalidStateError", "The object is already busy reading.");
    [this.#state, this.#result, this.#error, this.#reading] = [LOADING, null, null, {}];
    queueFiring(this.#load(this.#reading, size, () => convert(blob)));
  }

  *#load(reading, size, convert) {
    if (this.#reading === reading) yield [this, progress("loadstart", 0, size)];
    if (this.#reading === reading && size > 0) yield [this, progress("progress", size, size)];
    if (this.#reading !== reading) return;
    this.#result = convert();
    yield* this.#end("load", size);
  }

  *#end(type, size) {
    [this.#state, this.#reading] = [DONE, null];
    yield [this, progress(type, size, size)];
    if (this.#state !== LOADING) yield [this, progress("loadend", size, size)];
  }
}
defineInterface(FileReader, {
  constants: { EMPTY, LOADING, DONE },
  events: ["loadstart", "progress", "load", "abort", "error", "loadend"],
});

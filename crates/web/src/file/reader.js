// https://w3c.github.io/FileAPI/#APIASynch

import { decodeText } from "../encoding/text.js";
import { queueTask } from "../events/helpers.js";
import { builtin, defineInterface, domException, fire } from "../idl/idl.js";
import { bytesOf, isBlob } from "./blob.js";

const [EMPTY, LOADING, DONE] = [0, 1, 2];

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
    this.#read(blob, (bytes) => bytes.slice().buffer);
  }

  readAsBinaryString(blob) {
    this.#read(blob, (bytes) => Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  }

  readAsText(blob, encoding = undefined) {
    this.#read(blob, (bytes) => decodeText(bytes, encoding ?? /charset=([^;]*)/.exec(blob.type)?.[1] ?? ""));
  }

  readAsDataURL(blob) {
    this.#read(blob, (bytes) => `data:${blob.type || "application/octet-stream"};base64,${bytes.toBase64()}`);
  }

  abort() {
    this.#result = null;
    if (this.#state !== LOADING) return;
    this.#error = domException("AbortError", "The read was aborted.");
    this.#end("abort", 0);
  }

  #read(blob, convert) {
    if (!isBlob(blob)) throw new TypeError("parameter 1 is not of type 'Blob'.");
    if (this.#state === LOADING)
      throw domException("InvalidStateError", "The object is already busy reading.");
    const [reading, bytes] = [{}, bytesOf(blob)];
    [this.#state, this.#result, this.#error, this.#reading] = [LOADING, null, null, reading];
    const later = (step) => queueTask(() => this.#reading === reading && step());
    later(() => this.#fire("loadstart", 0, bytes.length));
    later(() => this.#fire("progress", bytes.length, bytes.length));
    later(() => {
      this.#result = convert(bytes);
      this.#end("load", bytes.length);
    });
  }

  #end(type, size) {
    [this.#state, this.#reading] = [DONE, null];
    this.#fire(type, size, size);
    if (this.#state !== LOADING) this.#fire("loadend", size, size);
  }

  #fire(type, loaded, total) {
    fire(this, type, { loaded, total, lengthComputable: true }, "ProgressEvent");
  }
}
defineInterface(FileReader, {
  constants: { EMPTY, LOADING, DONE },
  events: ["loadstart", "progress", "load", "abort", "error", "loadend"],
});

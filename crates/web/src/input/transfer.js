// DataTransfer, as scripts make it to fill a file input or to stage a paste or a drop.
// https://html.spec.whatwg.org/multipage/dnd.html#the-datatransfer-interface

import { queueTask } from "../events/helpers.js";

const { fileList } = import.meta;
const FORMAT_ALIASES = new Map([
  ["text", "text/plain"],
  ["url", "text/uri-list"],
]);

function formatOf(name) {
  const format = String(name).toLowerCase();
  return FORMAT_ALIASES.get(format) ?? format;
}

let contentOf;

export class DataTransferItem {
  #content;
  #type;

  static {
    contentOf = (item) => item.#content;
  }

  constructor(content, type) {
    this.#content = content;
    this.#type = type;
  }

  get kind() {
    return typeof this.#content === "string" ? "string" : "file";
  }

  get type() {
    return this.#type;
  }

  getAsFile() {
    return this.kind === "file" ? this.#content : null;
  }

  getAsString(callback) {
    if (callback && this.kind === "string") queueTask(() => callback(this.#content));
  }
}

export class DataTransferItemList {
  #length = 0;

  get length() {
    return this.#length;
  }

  add(data, type) {
    const item =
      data instanceof File ? new DataTransferItem(data, data.type) : new DataTransferItem(String(data), formatOf(type));
    return (this[this.#length++] = item);
  }

  remove(index) {
    if (!(index in this)) return;
    Array.prototype.copyWithin.call(this, index, index + 1);
    delete this[--this.#length];
  }

  clear() {
    while (this.#length) delete this[--this.#length];
  }

  [Symbol.iterator]() {
    return Array.prototype.values.call(this);
  }
}

export class DataTransfer {
  dropEffect = "none";
  effectAllowed = "none";
  #items = new DataTransferItemList();

  #ofKind(kind) {
    return [...this.#items].filter((item) => item.kind === kind);
  }

  get items() {
    return this.#items;
  }

  get files() {
    return fileList(this.#ofKind("file").map(contentOf));
  }

  get types() {
    const formats = this.#ofKind("string").map((item) => item.type);
    return Object.freeze(this.#ofKind("file").length ? [...formats, "Files"] : formats);
  }

  getData(format) {
    const item = this.#ofKind("string").find((item) => item.type === formatOf(format));
    return item ? contentOf(item) : "";
  }

  setData(format, data) {
    this.clearData(format);
    this.#items.add(String(data), format);
  }

  /** Nothing is drawn. */
  setDragImage(_image, _x, _y) {}

  clearData(format) {
    for (const item of this.#ofKind("string")) {
      if (format === undefined || item.type === formatOf(format)) this.#items.remove([...this.#items].indexOf(item));
    }
  }
}

/** A transfer of texts, from their formats and data in turn. */
export function transferOf(...pairs) {
  const transfer = new DataTransfer();
  for (let at = 0; at < pairs.length; at += 2) transfer.setData(pairs[at], pairs[at + 1]);
  return transfer;
}

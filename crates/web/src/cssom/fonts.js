// Font loading. Nothing is drawn, so no font is fetched and every load succeeds at once.
// https://drafts.csswg.org/css-font-loading/

import { defineHandlers } from "../events/helpers.js";

const DESCRIPTORS = {
  style: "normal",
  weight: "normal",
  stretch: "normal",
  unicodeRange: "U+0-10FFFF",
  featureSettings: "normal",
  display: "auto",
};

export class FontFace {
  #status = "unloaded";
  #loaded = Promise.withResolvers();

  constructor(family, source, descriptors) {
    this.family = String(family);
    for (const name in DESCRIPTORS) this[name] = String(descriptors?.[name] ?? DESCRIPTORS[name]);
    if (typeof source !== "string") this.load();
  }

  get status() {
    return this.#status;
  }

  get loaded() {
    return this.#loaded.promise;
  }

  load() {
    this.#status = "loaded";
    this.#loaded.resolve(this);
    return this.loaded;
  }
}

/** Holds the faces that scripts add, and not those of `@font-face` rules. */
export class FontFaceSet extends EventTarget {
  #faces = new Set();
  #ready = Promise.resolve(this);

  get ready() {
    return this.#ready;
  }

  get status() {
    return "loaded";
  }

  get size() {
    return this.#faces.size;
  }

  add(face) {
    this.#faces.add(face);
    return this;
  }

  has(face) {
    return this.#faces.has(face);
  }

  delete(face) {
    return this.#faces.delete(face);
  }

  clear() {
    this.#faces.clear();
  }

  forEach(visit, receiver) {
    this.#faces.forEach((face) => visit.call(receiver, face, face, this));
  }

  entries() {
    return this.#faces.entries();
  }

  keys() {
    return this.#faces.keys();
  }

  values() {
    return this.#faces.values();
  }

  [Symbol.iterator]() {
    return this.values();
  }

  check(font) {
    return this.#matching(font).every((face) => face.status === "loaded");
  }

  load(font) {
    return Promise.all(this.#matching(font).map((face) => face.load()));
  }

  #matching(font) {
    return [...this.#faces].filter((face) => String(font).includes(face.family));
  }
}

defineHandlers(FontFaceSet, ["loading", "loadingdone", "loadingerror"]);

export function createFontFaceSet() {
  return new FontFaceSet();
}

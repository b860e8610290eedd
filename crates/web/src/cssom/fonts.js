// Font loading. Nothing is drawn, so a font is fetched only when a script asks for it to be loaded.
// https://drafts.csswg.org/css-font-loading/

import { defineHandlers, fire } from "../events/helpers.js";

const { declaredFaces, fetchFont, isFont, familiesOf } = import.meta;

const DESCRIPTORS = {
  style: "normal",
  weight: "normal",
  stretch: "normal",
  unicodeRange: "U+0-10FFFF",
  featureSettings: "normal",
  display: "auto",
};

/** What the URLs of a face from a style sheet are relative to. */
const bases = new WeakMap();

const bare = (family) => family.trim().replace(/^(["'])(.*)\1$/, "$2");

export class FontFace {
  #status = "unloaded";
  #loaded = Promise.withResolvers();
  #urls = [];

  constructor(family, source, descriptors) {
    this.family = String(family);
    for (const name in DESCRIPTORS) this[name] = String(descriptors?.[name] ?? DESCRIPTORS[name]);
    this.#loaded.promise.catch(() => {});
    if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
      const start = new Uint8Array(source.buffer ?? source, source.byteOffset, source.byteLength).subarray(0, 4);
      this.#settle(isFont([...start]), "SyntaxError", "Invalid font data.");
    } else {
      this.#urls = Array.from(String(source).matchAll(/url\(\s*("[^"]*"|'[^']*'|[^)]*)\s*\)/gi), ([, url]) => bare(url));
    }
  }

  get status() {
    return this.#status;
  }

  get loaded() {
    return this.#loaded.promise;
  }

  load() {
    if (this.#status === "unloaded") {
      this.#status = "loading";
      this.#fetch().then((found) => this.#settle(found, "NetworkError", "The font could not be loaded."));
    }
    return this.loaded;
  }

  /** No font is installed, so a `local()` source never loads. */
  async #fetch() {
    for (const url of this.#urls) if (await fetchFont(url, bases.get(this) ?? null)) return true;
    return false;
  }

  #settle(isLoaded, errorName, message) {
    this.#status = isLoaded ? "loaded" : "error";
    if (isLoaded) this.#loaded.resolve(this);
    else this.#loaded.reject(new DOMException(message, errorName));
  }
}

export class FontFaceSet extends EventTarget {
  #added = new Set();
  /** The faces of `@font-face` rules, by their descriptors. */
  #declared = new Map();
  #loading = new Set();
  #ready = Promise.resolve(this);

  get #faces() {
    const known = this.#declared;
    const face = ([family, source, base, weight, style]) => {
      const made = new FontFace(bare(family), source, { weight, style });
      bases.set(made, base);
      return made;
    };
    this.#declared = new Map(declaredFaces().map((parts) => [String(parts), known.get(String(parts)) ?? face(parts)]));
    return new Set([...this.#declared.values(), ...this.#added]);
  }

  get ready() {
    return this.#ready;
  }

  get status() {
    return this.#loading.size ? "loading" : "loaded";
  }

  get size() {
    return this.#faces.size;
  }

  add(face) {
    if (!(face instanceof FontFace)) throw new TypeError("The value is not a FontFace.");
    this.#added.add(face);
    return this;
  }

  has(face) {
    return this.#faces.has(face);
  }

  delete(face) {
    return this.#added.delete(face);
  }

  clear() {
    this.#added.clear();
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

  /** In a browser the page's text would have started the load, and scripts poll this until it ends. */
  check(font) {
    const faces = this.#matching(font);
    this.#load(faces).catch(() => {});
    return faces.every((face) => face.status === "loaded");
  }

  async load(font) {
    return this.#load(this.#matching(font));
  }

  #load(faces) {
    const fresh = faces.filter((face) => face.status === "unloaded");
    if (fresh.length) {
      if (!this.#loading.size) fire(this, new Event("loading"));
      const batch = Promise.allSettled(fresh.map((face) => face.load())).then(() => {
        this.#loading.delete(batch);
        for (const [type, status] of Object.entries({ loadingdone: "loaded", loadingerror: "error" })) {
          const fontfaces = fresh.filter((face) => face.status === status);
          if (fontfaces.length || type === "loadingdone") fire(this, Object.assign(new Event(type), { fontfaces }));
        }
      });
      this.#ready = Promise.all(this.#loading.add(batch)).then(() => this);
    }
    return Promise.all(faces.map((face) => face.loaded));
  }

  /** Deviation: of a family's faces, the first that has the weight and style, or else its first. */
  #matching(font) {
    const [families, weight, style] = familiesOf(String(font));
    const number = (weight) => ({ normal: "400", bold: "700" })[weight] ?? weight;
    const all = [...this.#faces];
    return families.split(",").flatMap((family) => {
      const faces = all.filter((face) => bare(face.family).toLowerCase() === bare(family).toLowerCase());
      return faces.find((face) => number(face.weight) === number(weight) && face.style === style) ?? faces[0] ?? [];
    });
  }
}

defineHandlers(FontFaceSet, ["loading", "loadingdone", "loadingerror"]);

export function createFontFaceSet() {
  return new FontFaceSet();
}

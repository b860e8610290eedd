// https://w3c.github.io/IntersectionObserver/
// Deviation: the implicit root is the viewport of the target's own document, even in a frame.

import { queueTask } from "../events/helpers.js";
import { defineFields, requireElement } from "./helpers.js";

const { measure, wake } = import.meta;

export class IntersectionObserverEntry {}
const createEntry = defineFields(IntersectionObserverEntry, [
  "time",
  "rootBounds",
  "boundingClientRect",
  "intersectionRect",
  "isIntersecting",
  "intersectionRatio",
  "target",
]);

/** For each observer with targets, the function that checks them. */
const active = new Map();

/** Top, right, bottom and left, each as `[number, unit]`. */
function parseMargin(text) {
  const given = (String(text).trim() || "0px").split(/\s+/).map((word) => /^([-+.\de]+)(px|%)$/i.exec(word));
  if (given.length > 4 || given.includes(null)) {
    throw new DOMException("rootMargin must be specified in pixels or percent.", "SyntaxError");
  }
  return [0, 1, 2, 3].map((side) => given[side] ?? given[side % 2] ?? given[0]).map(([, size, unit]) => [+size, unit]);
}

export class IntersectionObserver {
  #callback;
  #root;
  #margin;
  #thresholds;
  /** For each target, how many thresholds it had reached at the last look. */
  #targets = new Map();
  #entries = [];

  constructor(callback, options) {
    if (typeof callback !== "function") throw new TypeError("The callback is not a function.");
    const { root = null, rootMargin = "", threshold = 0 } = options ?? {};
    const thresholds = [threshold].flat().map(Number);
    if (!thresholds.every((ratio) => ratio >= 0 && ratio <= 1)) {
      throw new RangeError("Threshold values must be numbers between 0 and 1");
    }
    if (root !== null && root.nodeType !== Node.DOCUMENT_NODE) requireElement(root);
    this.#callback = callback;
    this.#root = root;
    this.#margin = parseMargin(rootMargin);
    this.#thresholds = Object.freeze(thresholds.length > 0 ? thresholds.sort((a, b) => a - b) : [0]);
  }

  get root() {
    return this.#root;
  }

  get rootMargin() {
    return this.#margin.map((side) => side.join("")).join(" ");
  }

  get thresholds() {
    return this.#thresholds;
  }

  observe(target) {
    requireElement(target);
    if (this.#targets.has(target)) return;
    this.#targets.set(target, null);
    active.set(this, () => this.#check());
    wake();
  }

  unobserve(target) {
    requireElement(target);
    this.#targets.delete(target);
    if (this.#targets.size === 0) active.delete(this);
  }

  disconnect() {
    this.#targets.clear();
    this.#entries = [];
    active.delete(this);
  }

  takeRecords() {
    return this.#entries.splice(0);
  }

  #check() {
    const pixels = this.#margin.map(([size, unit]) => (unit === "%" ? 0 : size));
    const fractions = this.#margin.map(([size, unit]) => (unit === "%" ? size / 100 : 0));
    for (const [target, previous] of this.#targets) {
      const [bounds, rootBounds, shared] = measure(target, this.#root ?? target.ownerDocument, pixels, fractions);
      const area = bounds.width * bounds.height;
      const ratio = !shared ? 0 : area > 0 ? Math.min((shared.width * shared.height) / area, 1) : 1;
      const reached = shared ? this.#thresholds.filter((threshold) => threshold <= ratio).length : 0;
      if (reached === previous) continue;
      this.#targets.set(target, reached);
      if (this.#entries.length === 0) queueTask(() => this.#notify());
      this.#entries.push(
        createEntry({
          time: performance.now(),
          rootBounds,
          boundingClientRect: bounds,
          intersectionRect: shared ?? new DOMRectReadOnly(),
          isIntersecting: reached > 0,
          intersectionRatio: ratio,
          target,
        }),
      );
    }
  }

  #notify() {
    const entries = this.#entries.splice(0);
    if (entries.length > 0) this.#callback.call(this, entries, this);
  }
}

export function deliver() {
  for (const check of active.values()) check();
}

// https://drafts.csswg.org/resize-observer/
// Deviation: what a callback resizes is reported with the next frame, so there is no loop error.

import { reportError } from "../events/helpers.js";
import { defineFields, requireElement } from "./helpers.js";

const { measure, wake } = import.meta;

export class ResizeObserverSize {}
const createSize = defineFields(ResizeObserverSize, ["inlineSize", "blockSize"]);

export class ResizeObserverEntry {}
const createEntry = defineFields(ResizeObserverEntry, [
  "target",
  "contentRect",
  "borderBoxSize",
  "contentBoxSize",
  "devicePixelContentBoxSize",
]);

/** For each observer with targets: its callback, and for each target the box and the size last reported. */
const active = new Map();

export class ResizeObserver {
  #callback;
  #targets = new Map();

  constructor(callback) {
    if (typeof callback !== "function") throw new TypeError("The callback is not a function.");
    this.#callback = callback;
  }

  observe(target, options) {
    requireElement(target);
    const isBorderBox = options?.box === "border-box";
    if (this.#targets.get(target)?.isBorderBox === isBorderBox) return;
    this.#targets.set(target, { isBorderBox, width: null, height: null });
    active.set(this, [this.#callback, this.#targets]);
    wake();
  }

  unobserve(target) {
    requireElement(target);
    this.#targets.delete(target);
    if (this.#targets.size === 0) active.delete(this);
  }

  disconnect() {
    this.#targets.clear();
    active.delete(this);
  }
}

function entryIfResized(target, last) {
  const [x, y, contentWidth, contentHeight, borderWidth, borderHeight] = measure(target);
  const [width, height] = last.isBorderBox ? [borderWidth, borderHeight] : [contentWidth, contentHeight];
  if (width === last.width && height === last.height) return [];
  Object.assign(last, { width, height });
  const sizes = (inlineSize, blockSize) => Object.freeze([createSize({ inlineSize, blockSize })]);
  return createEntry({
    target,
    contentRect: new DOMRectReadOnly(x, y, contentWidth, contentHeight),
    borderBoxSize: sizes(borderWidth, borderHeight),
    contentBoxSize: sizes(contentWidth, contentHeight),
    devicePixelContentBoxSize: sizes(Math.round(contentWidth), Math.round(contentHeight)),
  });
}

export function deliver() {
  // Everything is measured before any callback runs, or each callback would force another layout.
  const gathered = Array.from(active, ([observer, [callback, targets]]) => {
    return [observer, callback, [...targets].flatMap(([target, last]) => entryIfResized(target, last))];
  });
  for (const [observer, callback, entries] of gathered) {
    try {
      if (entries.length > 0 && active.has(observer)) callback.call(observer, entries, observer);
    } catch (error) {
      reportError(error);
    }
  }
}

// View transitions. There is no picture to animate, so one finishes as soon as the page has updated.
// https://drafts.csswg.org/css-view-transitions/

import { queueTask } from "../events/helpers.js";

const active = new WeakMap();

export class ViewTransition {
  #updated = Promise.withResolvers();
  #ready = Promise.withResolvers();
  #finished;
  #types;

  constructor(document, update, types) {
    if (!(document instanceof Document)) throw new TypeError("Illegal constructor");
    this.#types = new Set(types);
    queueTask(() => this.#updated.resolve(Promise.try(() => update?.()).then(() => {})));
    this.#updated.promise.then(this.#ready.resolve, this.#ready.reject);
    this.#finished = this.#updated.promise.finally(() => active.get(document) === this && active.delete(document));
    // A failed update is reported once, through `finished`.
    this.#ready.promise.catch(() => {});
  }

  get updateCallbackDone() {
    return this.#updated.promise;
  }

  get ready() {
    return this.#ready.promise;
  }

  get finished() {
    return this.#finished;
  }

  get types() {
    return this.#types;
  }

  skipTransition() {
    this.#ready.reject(new DOMException("Transition was skipped", "AbortError"));
  }
}

export function startViewTransition(document, options) {
  const { update, types } = typeof options === "function" ? { update: options } : (options ?? {});
  active.get(document)?.skipTransition();
  active.set(document, new ViewTransition(document, update, types));
  return active.get(document);
}

export function activeViewTransition(document) {
  return active.get(document) ?? null;
}

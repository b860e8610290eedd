// A clipboard of the window's own, for text: the system's is never touched.
// https://w3c.github.io/clipboard-apis/#clipboard-interface

import { INTERNAL, builtin, checkInternal } from "../idl/idl.js";

export class Clipboard extends builtin("EventTarget") {
  #text = "";

  constructor(token = undefined) {
    checkInternal(token);
    super();
  }

  async readText() {
    return this.#text;
  }

  async writeText(text) {
    this.#text = `${text}`;
  }
}

export const clipboard = new Clipboard(INTERNAL);

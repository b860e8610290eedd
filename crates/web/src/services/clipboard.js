// https://w3c.github.io/clipboard-apis/#clipboard-interface

import { INTERNAL, builtin, checkInternal } from "../idl/idl.js";

const { readClipboard, writeClipboard } = import.meta;

export class Clipboard extends builtin("EventTarget") {
  constructor(token = undefined) {
    checkInternal(token);
    super();
  }

  async readText() {
    return readClipboard();
  }

  async writeText(text) {
    writeClipboard(text);
  }
}

export const clipboard = new Clipboard(INTERNAL);

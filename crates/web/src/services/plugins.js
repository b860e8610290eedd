// https://html.spec.whatwg.org/multipage/system-state.html#pdf-viewing-support
//
// There is no viewer for PDFs, so both lists are empty.

import { checkInternal, defineInterface, INTERNAL } from "../idl/idl.js";

function defineEmptyList(name) {
  const List = class {
    constructor(token = undefined) {
      checkInternal(token);
    }

    get length() {
      return 0;
    }

    item(_index) {
      return null;
    }

    namedItem(_name) {
      return null;
    }

    *[Symbol.iterator]() {}
  };
  defineInterface(Object.defineProperty(List, "name", { value: name }));
  return List;
}

export const [PluginArray, MimeTypeArray] = ["PluginArray", "MimeTypeArray"].map(defineEmptyList);
PluginArray.prototype.refresh = function refresh() {};

export const plugins = new PluginArray(INTERNAL);
export const mimeTypes = new MimeTypeArray(INTERNAL);

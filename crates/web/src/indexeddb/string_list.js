// https://html.spec.whatwg.org/multipage/common-dom-interfaces.html#the-domstringlist-interface

import { INTERNAL, checkInternal, defineInterface, requireArguments } from "../idl/idl.js";

export class DOMStringList {
  #strings;

  constructor(token = undefined, strings = null) {
    checkInternal(token);
    Object.assign(this, (this.#strings = strings));
  }

  get length() {
    return this.#strings.length;
  }

  item(index) {
    requireArguments(arguments, 1, "item");
    return this.#strings[index >>> 0] ?? null;
  }

  contains(string) {
    requireArguments(arguments, 1, "contains");
    return this.#strings.includes(`${string}`);
  }
}
DOMStringList.prototype[Symbol.iterator] = Array.prototype.values;
defineInterface(DOMStringList);

const createStringList = (strings) => new DOMStringList(INTERNAL, strings);

/** The sorted names of stores or indexes. */
export const namesOf = (tables) => createStringList(tables.map(({ name }) => name).sort());

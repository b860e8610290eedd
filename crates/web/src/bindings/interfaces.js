// Gives a class written in JavaScript the outward form of a WebIDL interface.

const { defineProperty, getOwnPropertyNames } = Object;
const BUILT_IN = ["constructor", "length", "name", "prototype"];

export const interfaceNames = new Set();

export function asInterface(constructor, name = constructor?.name) {
  if (typeof constructor !== "function" || !constructor.prototype) return;
  interfaceNames.add(name);
  for (const key of getOwnPropertyNames(constructor.prototype)) {
    if (key !== "constructor") defineProperty(constructor.prototype, key, { enumerable: true });
  }
  for (const key of getOwnPropertyNames(constructor)) {
    if (!BUILT_IN.includes(key)) defineProperty(constructor, key, { enumerable: true });
  }
  defineProperty(constructor.prototype, Symbol.toStringTag, { value: name, configurable: true });
}

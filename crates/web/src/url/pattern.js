// https://urlpattern.spec.whatwg.org/#urlpattern-class

import { defineInterface, isObject, tagOf, toDictionary, toUsvString } from "../idl/idl.js";

const { compile, split } = import.meta;
const COMPONENTS = ["protocol", "username", "password", "hostname", "port", "pathname", "search", "hash"];
const CASELESS = ["pathname", "search", "hash"];

/** A string, or a dictionary of the members that are given. */
function toInput(value) {
  if (value !== null && !isObject(value)) return toUsvString(value);
  const members = ["baseURL", ...COMPONENTS].map((name) => [name, value?.[name]]);
  return Object.fromEntries(members.flatMap(([name, text]) => (text === undefined ? [] : [[name, toUsvString(text)]])));
}

/** The compiler escapes for the `u` flag, but a page's own groups may need `v`. */
function toRegExp(source, flags) {
  for (const syntax of "uv") {
    try {
      return new RegExp(source, flags + syntax);
    } catch {}
  }
  throw new TypeError(`Invalid regular expression in a URL pattern: ${source}`);
}

export class URLPattern {
  #compiled;
  #expressions;

  constructor(input = {}, baseOrOptions = undefined, options = undefined) {
    const hasBase =
      arguments.length > 2 || !(baseOrOptions == null || isObject(baseOrOptions)) || tagOf(baseOrOptions) === "URL";
    const { ignoreCase } = toDictionary(hasBase ? options : baseOrOptions);
    this.#compiled = compile(toInput(input), hasBase ? toUsvString(baseOrOptions) : undefined, ignoreCase);
    this.#expressions = COMPONENTS.map((name) =>
      toRegExp(this.#compiled[name].regexpString, ignoreCase && CASELESS.includes(name) ? "i" : ""),
    );
  }

  get hasRegExpGroups() {
    return this.#compiled.hasRegexpGroups;
  }

  test(input = {}, baseURL = undefined) {
    return this.#match(input, baseURL) !== null;
  }

  exec(input = {}, baseURL = undefined) {
    return this.#match(input, baseURL);
  }

  #match(input, baseURL) {
    const inputs = baseURL === undefined ? [toInput(input)] : [toInput(input), toUsvString(baseURL)];
    const texts = split(inputs[0], inputs[1]);
    const result = { inputs };
    for (const [index, name] of COMPONENTS.entries()) {
      const match = texts && this.#expressions[index].exec(texts[name]);
      if (!match) return null;
      const groups = this.#compiled[name].groupNameList.map((group, position) => [group, match[position + 1]]);
      result[name] = { groups: Object.fromEntries(groups), input: texts[name] };
    }
    return result;
  }

  static {
    for (const name of COMPONENTS) {
      const get = function () {
        return this.#compiled[name].patternString;
      };
      Object.defineProperty(URLPattern.prototype, name, { get, configurable: true });
    }
  }
}
defineInterface(URLPattern);

// What the `Intl` constructors share: choosing a locale, and reading options.
// https://tc39.es/ecma402/#locale-and-parameter-negotiation

import { isObject, tagOf } from "../idl/idl.js";

export const { canonicalTag } = import.meta;
const { defaultLocale, hasLocaleData } = import.meta;

export const WIDTHS = ["long", "short", "narrow"];

export const isEnglish = (locale) => /^en\b/.test(locale);

/** Remembers the answers of a function of strings. A page can ask for ever more, so it forgets now and then. */
export function memoize(compute) {
  const answers = new Map();
  return (...args) => {
    const key = args.join();
    if (answers.size > 200) answers.clear();
    if (!answers.has(key)) answers.set(key, compute(...args));
    return answers.get(key);
  };
}

const hasData = memoize((tag) => isEnglish(tag) || hasLocaleData(tag));

export function toLocaleList(locales) {
  if (locales === undefined) return [];
  const list =
    typeof locales === "string" || tagOf(locales) === "Intl.Locale" ? [locales] : Array.from(locales);
  if (list.some((tag) => typeof tag !== "string" && !isObject(tag)))
    throw new TypeError("Language ID should be string or object.");
  return [...new Set(list.map((tag) => canonicalTag(tag)))];
}

/** A tag's `base`, and the `keywords` of its Unicode extension. */
export function splitTag(tag) {
  const extension = /-u((?:-[a-z\d]{2,8})+)/.exec(tag.split("-x-")[0])?.[1] ?? "";
  const pairs = extension.matchAll(/-([a-z\d]{2})\b((?:-[a-z\d]{3,8})*)/g);
  const keywords = Object.fromEntries(Array.from(pairs, ([, key, value]) => [key, value.slice(1) || "true"]));
  return { base: tag.replace(/-[a-z\d]-.*/, ""), keywords };
}

export function joinTag(base, keywords) {
  const pairs = Object.entries(keywords).filter(([, value]) => value !== undefined);
  const extension = pairs
    .sort()
    .map(([key, value]) => (`${value}` === "true" ? `-${key}` : `-${key}-${value}`));
  return pairs.length > 0 ? canonicalTag(`${base}-u${extension.join("")}`) : base;
}

/** The first of `locales` that is supported, as `splitTag` gives it. */
export function resolveLocale(locales, supports = hasData) {
  return splitTag(toLocaleList(locales).find((tag) => supports(tag)) ?? defaultLocale());
}

export function toOptions(options) {
  if (options === null) throw new TypeError("Cannot convert undefined or null to object");
  return options ?? {};
}

export function getChoice(options, name, allowed, fallback = undefined) {
  const value = options[name];
  if (value === undefined) return fallback;
  if (allowed.includes(`${value}`)) return `${value}`;
  throw new RangeError(`Value ${value} out of range for options property ${name}`);
}

export function getNumber(options, name, minimum, maximum, fallback = undefined) {
  const value = options[name];
  if (value === undefined) return fallback;
  if (+value >= minimum && +value <= maximum) return Math.floor(value);
  throw new RangeError(`${name} value is out of range.`);
}

/** A copy without the members that are `undefined`. */
export const defined = (object) =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined));

export const literal = (value) => ({ type: "literal", value });

export const joinParts = (parts) => parts.reduce((text, part) => text + part.value, "");

/** Finishes a constructor. The oldest three are `callable` without `new`. */
export function defineService(Service, { callable = false, supports = hasData } = {}) {
  const { name, prototype } = Service;
  const hidden = (value) => ({ value, writable: true, configurable: true });
  let constructor = Service;
  if (callable) {
    constructor = function (...args) {
      return Reflect.construct(Service, args, new.target ?? Service);
    };
    Object.defineProperties(constructor, {
      name: { value: name },
      prototype: { value: prototype, writable: false },
    });
  }
  const supportedLocalesOf = (locales) => toLocaleList(locales).filter((tag) => supports(tag));
  Object.defineProperty(constructor, "supportedLocalesOf", hidden(supportedLocalesOf));
  Object.defineProperties(prototype, {
    constructor: hidden(constructor),
    [Symbol.toStringTag]: { value: `Intl.${name}`, configurable: true },
  });
  return constructor;
}

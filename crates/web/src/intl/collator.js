// https://tc39.es/ecma402/#collator-objects

import { defineService, getChoice, joinTag, resolveLocale, toOptions } from "./service.js";

const { createComparison } = import.meta;

/** The orders that a language has beside its usual one. */
const COLLATIONS = {
  ar: ["compat"],
  bn: ["trad"],
  de: ["phonebk"],
  es: ["trad"],
  fi: ["trad"],
  ja: ["unihan"],
  kn: ["trad"],
  ko: ["unihan"],
  si: ["dict"],
  sv: ["trad"],
  vi: ["trad"],
  zh: ["pinyin", "stroke", "unihan", "zhuyin"],
};
const hasCollation = (locale, name) => ["emoji", "eor", ...(COLLATIONS[locale.split("-")[0]] ?? [])].includes(name);

class Collator {
  #options;
  #compare;

  constructor(locales = undefined, options = undefined) {
    const { base: locale, keywords } = resolveLocale(locales);
    options = toOptions(options);
    const co = options.collation ?? keywords.co;
    this.#options = {
      locale,
      usage: getChoice(options, "usage", ["sort", "search"], "sort"),
      sensitivity: getChoice(options, "sensitivity", ["base", "accent", "case", "variant"], "variant"),
      ignorePunctuation: Boolean(options.ignorePunctuation),
      collation: hasCollation(locale, co) ? co : "default",
      numeric: Boolean(options.numeric ?? keywords.kn === "true"),
      caseFirst: getChoice(options, "caseFirst", ["upper", "lower", "false"], keywords.kf),
    };
    const { collation, numeric, caseFirst } = this.#options;
    this.#options.caseFirst ??= "false";
    const tag = joinTag(locale, {
      co: collation === "default" ? undefined : collation,
      kf: caseFirst,
      kn: numeric,
    });
    const compare = createComparison(tag, this.#options);
    this.#compare = (first, second) => compare(first, second);
  }

  get compare() {
    return this.#compare;
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}

const Callable = defineService(Collator, { callable: true });
export { Callable as Collator };

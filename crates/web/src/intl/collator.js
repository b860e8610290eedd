// https://tc39.es/ecma402/#collator-objects

import { defineService, getChoice, hasData, joinTag, resolveLocale, splitTag, toOptions } from "./service.js";

const { canCollate, createComparison } = import.meta;

const supports = (tag) => hasData(tag) && canCollate(splitTag(tag).base);

class Collator {
  #options;
  #compare;

  constructor(locales = undefined, options = undefined) {
    const { base: locale, keywords } = resolveLocale(locales, supports);
    options = toOptions(options);
    const co = options.collation ?? keywords.co;
    this.#options = {
      locale,
      usage: getChoice(options, "usage", ["sort", "search"], "sort"),
      sensitivity: getChoice(options, "sensitivity", ["base", "accent", "case", "variant"], "variant"),
      ignorePunctuation: Boolean(options.ignorePunctuation),
      collation: co !== undefined && canCollate(joinTag(locale, { co })) ? co : "default",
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

const Callable = defineService(Collator, { callable: true, supports });
export { Callable as Collator };

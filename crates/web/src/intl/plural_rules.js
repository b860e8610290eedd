// https://tc39.es/ecma402/#pluralrules-objects

import { getDigitOptions, round, toDecimal } from "./digits.js";
import { defineService, getChoice, resolveLocale, toOptions } from "./service.js";

const { pluralCategories, pluralCategory } = import.meta;

export class PluralRules {
  #options;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales).base;
    options = toOptions(options);
    const type = getChoice(options, "type", ["cardinal", "ordinal"], "cardinal");
    this.#options = { locale, type, ...getDigitOptions(options, [0, 3]) };
  }

  select(value) {
    const [{ locale, type }, decimal] = [this.#options, toDecimal(+value)];
    if (typeof decimal === "number") return "other";
    const { integer, fraction } = round(decimal, this.#options);
    return pluralCategory(locale, type === "ordinal", fraction ? `${integer}.${fraction}` : integer);
  }

  resolvedOptions() {
    const { locale, type } = this.#options;
    return { ...this.#options, pluralCategories: pluralCategories(locale, type === "ordinal") };
  }
}
defineService(PluralRules);

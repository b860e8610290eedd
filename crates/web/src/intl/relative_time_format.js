// https://tc39.es/ecma402/#relativetimeformat-objects

import { NumberFormat } from "./number_format.js";
import { PluralRules } from "./plural_rules.js";
import { DATA } from "./relative_time_data.js";
import { WIDTHS, defineService, getChoice, joinParts, literal, memoize, resolveLocale, toOptions } from "./service.js";

const languageOf = (locale) => locale.split("-")[0];
const supports = (locale) => languageOf(locale) in DATA;
const stylesOf = memoize((language) => JSON.parse(DATA[language]));

export class RelativeTimeFormat {
  #options;
  #numbers;
  #plurals;
  #units;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales, supports).base;
    options = toOptions(options);
    const style = getChoice(options, "style", WIDTHS, "long");
    const numeric = getChoice(options, "numeric", ["always", "auto"], "always");
    const styles = stylesOf(languageOf(locale));
    this.#options = { locale, style, numeric, numberingSystem: "latn" };
    this.#numbers = new NumberFormat(locale);
    this.#plurals = new PluralRules(locale);
    this.#units = styles[style] ?? styles.short;
  }

  format(value, unit) {
    return joinParts(this.formatToParts(value, unit));
  }

  formatToParts(value, unit) {
    [value, unit] = [Number(value), `${unit}`.replace(/s$/, "")];
    if (!Number.isFinite(value)) throw new RangeError("Value need to be finite number");
    if (!Object.hasOwn(this.#units, unit)) throw new RangeError(`Invalid unit argument for format() '${unit}'`);
    const phrases = this.#units[unit];
    if (this.#options.numeric === "auto" && phrases[value]) return [literal(phrases[value])];
    const sign = value < 0 || Object.is(value, -0) ? "-" : "+";
    const pattern = phrases[sign + this.#plurals.select(Math.abs(value))] ?? phrases[`${sign}other`];
    const number = this.#numbers.formatToParts(Math.abs(value)).map((part) => ({ ...part, unit }));
    return pattern.match(/#|[^#]+/g).flatMap((piece) => (piece === "#" ? number : literal(piece)));
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}
defineService(RelativeTimeFormat, { supports });

// https://tc39.es/ecma402/#relativetimeformat-objects, in English only.

import { NumberFormat } from "./number_format.js";
import {
  WIDTHS,
  defineService,
  getChoice,
  isEnglish,
  joinParts,
  literal,
  resolveLocale,
  toOptions,
} from "./service.js";

/** The short singular, the short plural and the narrow form. */
const ABBREVIATIONS = {
  __proto__: null,
  second: ["sec.", "sec.", "s"],
  minute: ["min.", "min.", "m"],
  hour: ["hr.", "hr.", "h"],
  day: ["day", "days", "d"],
  week: ["wk.", "wk.", "w"],
  month: ["mo.", "mo.", "mo"],
  quarter: ["qtr.", "qtrs.", "q"],
  year: ["yr.", "yr.", "y"],
};

/** A word such as "yesterday", where there is one. */
function idiom(value, unit, style) {
  if (unit === "day") return ["yesterday", "today", "tomorrow"][value + 1];
  if (unit === "second") return value === 0 ? "now" : undefined;
  if (unit === "minute" || unit === "hour") return value === 0 ? `this ${unit}` : undefined;
  const word = ["last", "this", "next"][value + 1];
  return word && `${word} ${style === "long" ? unit : ABBREVIATIONS[unit][0]}`;
}

export class RelativeTimeFormat {
  #options;
  #numbers;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales, isEnglish).base;
    options = toOptions(options);
    const numeric = getChoice(options, "numeric", ["always", "auto"], "always");
    this.#options = {
      locale,
      style: getChoice(options, "style", WIDTHS, "long"),
      numeric,
      numberingSystem: "latn",
    };
    this.#numbers = new NumberFormat(locale);
  }

  format(value, unit) {
    return joinParts(this.formatToParts(value, unit));
  }

  formatToParts(value, unit) {
    const { style, numeric } = this.#options;
    [value, unit] = [Number(value), `${unit}`.replace(/s$/, "")];
    if (!Number.isFinite(value)) throw new RangeError("Value need to be finite number");
    if (!(unit in ABBREVIATIONS)) throw new RangeError(`Invalid unit argument for format() '${unit}'`);
    const word = numeric === "auto" && idiom(value, unit, style);
    if (word) return [literal(word)];
    const number = this.#numbers.formatToParts(Math.abs(value)).map((part) => ({ ...part, unit }));
    const [isOne, [one, other, narrow]] = [joinParts(number) === "1", ABBREVIATIONS[unit]];
    const suffix = { long: ` ${unit}${isOne ? "" : "s"}`, short: ` ${isOne ? one : other}`, narrow }[style];
    const isPast = value < 0 || Object.is(value, -0);
    return isPast ? [...number, literal(`${suffix} ago`)] : [literal("in "), ...number, literal(suffix)];
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}
defineService(RelativeTimeFormat, { supports: isEnglish });

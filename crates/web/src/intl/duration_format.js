// https://tc39.es/ecma402/#durationformat-objects
// The names of units are English, as they are in `NumberFormat`, so it supports no other language.

import { isObject } from "../idl/idl.js";
import { ListFormat } from "./list_format.js";
import { NumberFormat } from "./number_format.js";
import {
  WIDTHS,
  defineService,
  defined,
  getChoice,
  getNumber,
  isEnglish,
  joinParts,
  literal,
  resolveLocale,
  toOptions,
} from "./service.js";

const CLOCK = ["hours", "minutes", "seconds"];
const FRACTIONS = ["milliseconds", "microseconds", "nanoseconds"];
const UNITS = ["years", "months", "weeks", "days", ...CLOCK, ...FRACTIONS];

const isDigits = (style) => ["numeric", "2-digit", "fractional"].includes(style);

/** https://tc39.es/ecma402/#sec-getdurationunitoptions */
function getUnitOptions(options, unit, baseStyle, previous) {
  const [isClock, isFraction] = [CLOCK.includes(unit), FRACTIONS.includes(unit)];
  const allowed = [...WIDTHS, ...(isClock ? ["numeric", "2-digit"] : isFraction ? ["numeric"] : [])];
  let [style, usually] = [getChoice(options, unit, allowed), "always"];
  if (style === undefined) {
    const isNumeric = (isClock || isFraction) && (baseStyle === "digital" || isDigits(previous));
    style = isNumeric ? "numeric" : baseStyle === "digital" ? "short" : baseStyle;
    if (!(isNumeric && isClock)) usually = "auto";
  }
  if (style === "numeric" && isFraction) [style, usually] = ["fractional", "auto"];
  const display = getChoice(options, `${unit}Display`, ["auto", "always"], usually);
  if ((style === "fractional" && display === "always") || (isDigits(previous) && !isDigits(style))) {
    throw new RangeError(`Invalid style for ${unit}`);
  }
  return [isClock && isDigits(previous) ? "2-digit" : style, display];
}

function toDuration(given) {
  if (typeof given === "string") throw new RangeError("A duration must be an object.");
  if (!isObject(given) || UNITS.every((unit) => given[unit] === undefined)) {
    throw new TypeError("A duration must be an object with at least one unit.");
  }
  const amounts = UNITS.map((unit) => +(given[unit] ?? 0));
  if (!amounts.every(Number.isInteger) || (amounts.some((n) => n < 0) && amounts.some((n) => n > 0))) {
    throw new RangeError("A duration's amounts must be integers of one sign.");
  }
  return amounts;
}

export class DurationFormat {
  #options;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales, isEnglish).base;
    options = toOptions(options);
    const style = getChoice(options, "style", [...WIDTHS, "digital"], "short");
    const resolved = { locale, numberingSystem: "latn", style };
    UNITS.forEach((unit, index) => {
      const previous = resolved[UNITS[index - 1]];
      [resolved[unit], resolved[`${unit}Display`]] = getUnitOptions(options, unit, style, previous);
    });
    this.#options = defined({ ...resolved, fractionalDigits: getNumber(options, "fractionalDigits", 0, 9) });
  }

  format(duration) {
    return joinParts(this.formatToParts(duration));
  }

  formatToParts(duration) {
    const { locale, style } = this.#options;
    const items = this.#toItems(toDuration(duration));
    const list = new ListFormat(locale, { type: "unit", style: style === "digital" ? "short" : style });
    return list.formatToParts(items.map(joinParts)).flatMap((part) => (part.type === "element" ? items.shift() : part));
  }

  resolvedOptions() {
    const shown = Object.entries(this.#options).map(([key, value]) => [
      key,
      value === "fractional" ? "numeric" : value,
    ]);
    return Object.fromEntries(shown);
  }

  /** The parts of each item of the list. The units of a clock make one item. */
  #toItems(amounts) {
    const options = this.#options;
    const styles = UNITS.map((unit) => options[unit]);
    const sizes = amounts.map((amount) => BigInt(Math.abs(amount)));
    // Fractional units are the decimals of the last one before them.
    const last = styles.findLastIndex((style) => style !== "fractional");
    const places = (UNITS.length - 1 - last) * 3;
    sizes[last] = sizes.slice(last).reduce((total, size) => total * 1000n + size);
    const isShown = UNITS.map((unit, at) => at <= last && (sizes[at] > 0n || options[`${unit}Display`] === "always"));
    const [hours, minutes, seconds] = CLOCK.map((unit) => UNITS.indexOf(unit));
    isShown[minutes] ||= isDigits(styles[hours]) && isShown[hours] && isShown[seconds];

    const items = [];
    UNITS.forEach((plural, at) => {
      if (!isShown[at]) return;
      const [unit, style] = [plural.slice(0, -1), styles[at]];
      const decimals = at === last && places > 0 ? options.fractionalDigits : 0;
      const format = new NumberFormat(options.locale, {
        ...(isDigits(style) ? { useGrouping: false } : { style: "unit", unit, unitDisplay: style }),
        minimumIntegerDigits: style === "2-digit" ? 2 : 1,
        minimumFractionDigits: decimals ?? 0,
        maximumFractionDigits: decimals ?? 9,
        roundingMode: "trunc",
      });
      const sign = items.length === 0 && amounts.some((amount) => amount < 0) ? "-" : "";
      const parts = format.formatToParts(`${sign}${sizes[at]}e-${at === last ? places : 0}`);
      parts.forEach((part) => (part.unit = unit));
      if (isDigits(styles[at - 1]) && isShown[at - 1]) items.at(-1).push(literal(":"), ...parts);
      else items.push(parts);
    });
    return items;
  }
}
defineService(DurationFormat, { supports: isEnglish });

// https://tc39.es/ecma402/#numberformat-objects

import { getDigitOptions, magnitudeOf, round, shift, toDecimal } from "./digits.js";
import * as words from "./number_words.js";
import {
  WIDTHS,
  defineService,
  getChoice,
  joinParts,
  joinTag,
  literal,
  memoize,
  resolveLocale,
  toOptions,
} from "./service.js";

const { compactExponent, formatCompact, formatDecimal } = import.meta;
const NO_BREAK_SPACE = "\u00a0";
const NUMBERING_SYSTEMS = { "٠": "arab", "۰": "arabext", "০": "beng", "०": "deva", "၀": "mymr", "๐": "thai" };

/** A locale's digits, separators and group sizes, read off a number that has them all. */
export const symbolsOf = memoize((tag) => {
  const [, minus, integer, decimal] = /^(\P{Nd}*)(.*)(\P{Nd})\p{Nd}$/u.exec(
    formatDecimal(tag, "-1234567890.5"),
  );
  const groups = integer.split(/\P{Nd}/u).map((group) => [...group]);
  const digits = groups.flat();
  digits.unshift(digits.pop());
  return {
    minus,
    decimal,
    digits,
    numberingSystem: NUMBERING_SYSTEMS[digits[0]] ?? "latn",
    group: /\P{Nd}/u.exec(integer)?.[0] ?? "",
    sizes: [groups.at(-1).length, (groups.at(-2) ?? groups[0]).length],
    groupsThousands: /\P{Nd}/u.test(formatDecimal(tag, "1000")),
  };
});

export const localizeDigits = (text, { digits }) =>
  digits[0] === "0" ? text : text.replace(/\d/g, (digit) => digits[digit]);

function getStyleOptions(options) {
  const style = getChoice(options, "style", ["decimal", "percent", "currency", "unit"], "decimal");
  const [currency, unit] = [options.currency?.toString().toUpperCase(), options.unit?.toString()];
  if (currency !== undefined && !/^[A-Z]{3}$/.test(currency))
    throw new RangeError(`Invalid currency code : ${options.currency}`);
  if (unit?.split("-per-").some((part, index) => index > 1 || !Object.hasOwn(words.UNITS, part))) {
    throw new RangeError(`Invalid unit argument for Intl.NumberFormat() '${unit}'`);
  }
  if (style === "currency") {
    if (currency === undefined) throw new TypeError("Currency code is required with currency style.");
    const currencyDisplay = getChoice(
      options,
      "currencyDisplay",
      ["code", "symbol", "narrowSymbol", "name"],
      "symbol",
    );
    return {
      style,
      currency,
      currencyDisplay,
      currencySign: getChoice(options, "currencySign", ["standard", "accounting"], "standard"),
    };
  }
  if (style !== "unit") return { style };
  if (unit === undefined) throw new TypeError("Unit is required with unit style.");
  return { style, unit, unitDisplay: getChoice(options, "unitDisplay", WIDTHS, "short") };
}

function getGrouping(options, fallback) {
  const value = options.useGrouping;
  if (value === undefined || value === "true" || value === "false") return fallback;
  return value === true
    ? "always"
    : Boolean(value) && getChoice(options, "useGrouping", ["min2", "auto", "always"]);
}

/** The parts for a word after a number, which may start with a space. */
const suffixParts = (type, suffix) =>
  suffix[0] === " " ? [literal(" "), { type, value: suffix.slice(1) }] : [{ type, value: suffix }];

class NumberFormat {
  #options;
  #symbols;
  #format;

  constructor(locales = undefined, options = undefined) {
    const { base: locale, keywords } = resolveLocale(locales);
    options = toOptions(options);
    this.#symbols = symbolsOf(joinTag(locale, { nu: options.numberingSystem ?? keywords.nu }));
    const style = getStyleOptions(options);
    const notation = getChoice(
      options,
      "notation",
      ["standard", "scientific", "engineering", "compact"],
      "standard",
    );
    const isCompact = notation === "compact";
    const cents = style.currency && notation === "standard" ? words.currencyDigits(style.currency) : null;
    const fractions = cents === null ? [0, style.style === "percent" ? 0 : 3] : [cents, cents];
    this.#options = {
      locale,
      numberingSystem: this.#symbols.numberingSystem,
      ...style,
      ...getDigitOptions(options, fractions, isCompact),
      useGrouping: getGrouping(options, isCompact ? "min2" : "auto"),
      notation,
      ...(isCompact && { compactDisplay: getChoice(options, "compactDisplay", ["short", "long"], "short") }),
      signDisplay: getChoice(
        options,
        "signDisplay",
        ["auto", "never", "always", "exceptZero", "negative"],
        "auto",
      ),
    };
  }

  get format() {
    return (this.#format ??= (value) => joinParts(this.#toParts(value)));
  }

  formatToParts(value) {
    return this.#toParts(value);
  }

  formatRange(start, end) {
    if (start === undefined || end === undefined) throw new TypeError("The range needs a start and an end.");
    const [from, to] = [this.format(start), this.format(end)];
    if (from === to) return `~${from}`;
    if (this.#options.style === "unit")
      return `${joinParts(this.#toParts(start).filter(({ type }) => type !== "unit")).trim()}–${to}`;
    return /^\P{Nd}|\P{Nd}$/u.test(from) ? `${from} – ${to}` : `${from}–${to}`;
  }

  resolvedOptions() {
    return { ...this.#options };
  }

  #toParts(value) {
    const decimal = toDecimal(value);
    if (typeof decimal === "number") {
      const parts = [
        Number.isNaN(decimal) ? { type: "nan", value: "NaN" } : { type: "infinity", value: "∞" },
      ];
      return this.#decorate(parts, decimal < 0, Number.isNaN(decimal), false);
    }
    const scaled = this.#options.style === "percent" ? shift(decimal, 2) : decimal;
    const roundFor = (magnitude) => {
      const exponent = this.#exponentFor(magnitude);
      return { exponent, ...round(shift(scaled, -exponent), this.#options) };
    };
    let rounded = roundFor(magnitudeOf(scaled));
    // Rounding up may reach the next suffix, as 999,999 reaches 1M.
    if (this.#options.notation !== "standard")
      rounded = roundFor(magnitudeOf(rounded.decimal) + rounded.exponent);
    const { integer, fraction, exponent } = rounded;
    let parts = this.#integerParts(integer);
    if (fraction)
      parts.push({ type: "decimal", value: this.#symbols.decimal }, this.#digitPart("fraction", fraction));
    if (this.#options.notation === "compact") parts = this.#addCompactWords(parts, rounded);
    else parts.push(...this.#exponentParts(exponent));
    const isOne = integer === "1" && !fraction && exponent === 0;
    return this.#decorate(parts, decimal.negative, rounded.decimal.coefficient === 0n, isOne);
  }

  #exponentFor(magnitude) {
    const { locale, notation, compactDisplay } = this.#options;
    if (notation === "compact") return compactExponent(locale, compactDisplay === "long", magnitude);
    return { standard: 0, scientific: magnitude, engineering: Math.floor(magnitude / 3) * 3 }[notation];
  }

  #addCompactWords(parts, { integer, fraction, exponent }) {
    if (exponent === 0) return parts;
    const { locale, compactDisplay } = this.#options;
    const significand = fraction ? `${integer}.${fraction}` : integer;
    const text = formatCompact(locale, compactDisplay === "long", significand, exponent);
    // Some words stand for the number too, as "mille" does in French.
    const [before, after] = text.split(/\p{Nd}(?:.*\p{Nd})?/u);
    const toParts = (words) =>
      words
        .split(/(^\s+|\s+$)/)
        .filter(Boolean)
        .map((value) => (value.trim() ? { type: "compact", value } : literal(value)));
    return after === undefined ? toParts(before) : [...toParts(before), ...parts, ...toParts(after)];
  }

  #exponentParts(exponent) {
    if (this.#options.notation === "standard") return [];
    const sign = exponent < 0 ? [{ type: "exponentMinusSign", value: this.#symbols.minus }] : [];
    return [
      { type: "exponentSeparator", value: "E" },
      ...sign,
      this.#digitPart("exponentInteger", `${Math.abs(exponent)}`),
    ];
  }

  #digitPart(type, digits) {
    return { type, value: localizeDigits(digits, this.#symbols) };
  }

  #integerParts(digits) {
    const [{ useGrouping }, { sizes, group, groupsThousands }] = [this.#options, this.#symbols];
    const groupsEarly = useGrouping === "always" || (useGrouping === "auto" && groupsThousands);
    const parts = [];
    let end = digits.length;
    if (useGrouping && end > sizes[0] + (groupsEarly ? 0 : 1)) {
      for (let size = sizes[0]; end > size; end -= size, size = sizes[1]) {
        parts.unshift(
          { type: "group", value: group },
          this.#digitPart("integer", digits.slice(end - size, end)),
        );
      }
    }
    return [this.#digitPart("integer", digits.slice(0, end)), ...parts];
  }

  /** Adds the sign, and the currency, percent sign or unit. */
  #decorate(parts, isNegative, isZero, isOne) {
    const { signDisplay, currencySign, currencyDisplay } = this.#options;
    parts = this.#addMeasure(parts, isOne);
    if (signDisplay === "never" || (isZero && (signDisplay === "exceptZero" || signDisplay === "negative")))
      return parts;
    if (isNegative && currencySign === "accounting" && currencyDisplay !== "name")
      return [literal("("), ...parts, literal(")")];
    if (isNegative) return [{ type: "minusSign", value: this.#symbols.minus }, ...parts];
    return signDisplay === "always" || signDisplay === "exceptZero"
      ? [{ type: "plusSign", value: "+" }, ...parts]
      : parts;
  }

  #addMeasure(parts, isOne) {
    const { style, locale, unit, unitDisplay, currency, currencyDisplay } = this.#options;
    if (style === "decimal") return parts;
    if (style === "unit")
      return [...parts, ...suffixParts("unit", words.unitSuffix(unit, unitDisplay, isOne))];
    const space = literal(NO_BREAK_SPACE);
    if (style === "percent")
      return [...parts, ...(words.spacesPercent(locale) ? [space] : []), { type: "percentSign", value: "%" }];
    if (currencyDisplay === "name")
      return [...parts, ...suffixParts("currency", ` ${words.currencyName(currency, isOne)}`)];
    const [symbol, place] = [
      { type: "currency", value: words.currencySymbol(currency, currencyDisplay, locale) },
      words.currencyPlace(locale),
    ];
    if (place === "last") return [...parts, space, symbol];
    const touchesDigit = parts[0].type === "integer" && /\p{L}$/u.test(symbol.value);
    return place === "spaced" || touchesDigit ? [symbol, space, ...parts] : [symbol, ...parts];
  }
}

const Callable = defineService(NumberFormat, { callable: true });
export { Callable as NumberFormat };

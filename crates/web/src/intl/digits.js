// Exact decimal rounding: https://tc39.es/ecma402/#sec-formatnumerictostring
// A decimal is `{ negative, coefficient, exponent }`, where the coefficient is a BigInt.

import { getChoice, getNumber } from "./service.js";

const INCREMENTS = [1, 2, 5, 10, 20, 25, 50, 100, 200, 250, 500, 1000, 2000, 2500, 5000].map(String);
const MODES = [
  "ceil",
  "floor",
  "expand",
  "trunc",
  "halfCeil",
  "halfFloor",
  "halfExpand",
  "halfTrunc",
  "halfEven",
];
const DECIMAL = /^([+-]?)(\d*)\.?(\d*)(?:e([+-]?\d{1,3}))?$/i;

/** https://tc39.es/ecma402/#sec-setnfdigitoptions; `fractions` is the default `[minimum, maximum]`. */
export function getDigitOptions(options, fractions, isCompact = false) {
  const digits = { minimumIntegerDigits: getNumber(options, "minimumIntegerDigits", 1, 21, 1) };
  const [least, most] = ["minimum", "maximum"].map((end) =>
    getNumber(options, `${end}FractionDigits`, 0, 100),
  );
  const leastSignificant = getNumber(options, "minimumSignificantDigits", 1, 21);
  const mostSignificant = getNumber(options, "maximumSignificantDigits", leastSignificant ?? 1, 21);
  const roundingIncrement = Number(getChoice(options, "roundingIncrement", INCREMENTS, 1));
  let roundingPriority = getChoice(
    options,
    "roundingPriority",
    ["auto", "morePrecision", "lessPrecision"],
    "auto",
  );
  const hasSignificant = (leastSignificant ?? mostSignificant) !== undefined;
  const isDefaultCompact =
    isCompact && !hasSignificant && (least ?? most) === undefined && roundingPriority === "auto";
  if (isDefaultCompact) [fractions, roundingPriority] = [[0, 0], "morePrecision"];
  if (!hasSignificant || roundingPriority !== "auto") {
    digits.minimumFractionDigits = least ?? Math.min(fractions[0], most ?? Infinity);
    digits.maximumFractionDigits = most ?? Math.max(fractions[roundingIncrement === 1 ? 1 : 0], least ?? 0);
    if (least > most) throw new RangeError("maximumFractionDigits value is out of range.");
  }
  if (hasSignificant || roundingPriority !== "auto") {
    digits.minimumSignificantDigits = leastSignificant ?? 1;
    digits.maximumSignificantDigits = mostSignificant ?? (isDefaultCompact ? 2 : 21);
  }
  const roundingMode = getChoice(options, "roundingMode", MODES, "halfExpand");
  const trailingZeroDisplay = getChoice(options, "trailingZeroDisplay", ["auto", "stripIfInteger"], "auto");
  return { ...digits, roundingIncrement, roundingMode, roundingPriority, trailingZeroDisplay };
}

/** A decimal, or the number itself when it is not finite. Strings and BigInts keep all their digits. */
export function toDecimal(value) {
  if (typeof value === "object" && typeof value?.valueOf() === "bigint") value = value.valueOf();
  const number = Number(value);
  if (!Number.isFinite(number)) return number;
  const isExact = typeof value === "bigint" || (typeof value === "string" && DECIMAL.test(value));
  const [, sign, integer, fraction, exponent = 0] = DECIMAL.exec(isExact ? value : number);
  const negative = sign === "-" || Object.is(number, -0);
  return { negative, coefficient: BigInt(integer + fraction), exponent: exponent - fraction.length };
}

/** The power of ten of the first digit. */
export const magnitudeOf = ({ coefficient, exponent }) =>
  coefficient === 0n ? 0 : `${coefficient}`.length - 1 + exponent;

export const shift = (decimal, places) => ({ ...decimal, exponent: decimal.exponent + places });

/** Rounds to a multiple of `increment` × 10^`place`. */
function roundAt({ negative, coefficient, exponent }, place, mode, increment = 1) {
  const dividend = coefficient * 10n ** BigInt(Math.max(exponent - place, 0));
  const divisor = BigInt(increment) * 10n ** BigInt(Math.max(place - exponent, 0));
  const [quotient, twiceRest] = [dividend / divisor, (dividend % divisor) * 2n];
  const direction = mode.replace("half", "").toLowerCase();
  const leansUp = {
    ceil: !negative,
    floor: negative,
    expand: true,
    trunc: false,
    even: quotient % 2n === 1n,
  }[direction];
  const goesUp =
    mode.startsWith("half") && twiceRest !== divisor ? twiceRest > divisor : twiceRest > 0n && leansUp;
  return { negative, coefficient: (quotient + (goesUp ? 1n : 0n)) * BigInt(increment), exponent: place };
}

/** The rounded `decimal`, and its `integer` and `fraction` digits as they are to be shown. */
export function round(value, options) {
  const { maximumFractionDigits, maximumSignificantDigits, roundingPriority } = options;
  const significantPlace = magnitudeOf(value) - maximumSignificantDigits + 1;
  const bySignificance =
    roundingPriority === "auto"
      ? maximumSignificantDigits !== undefined
      : significantPlace <= -maximumFractionDigits === (roundingPriority === "morePrecision");
  const place = bySignificance ? significantPlace : -maximumFractionDigits;
  const decimal = roundAt(value, place, options.roundingMode, options.roundingIncrement);
  const places = Math.max(-place, 0);
  const text = `${decimal.coefficient * 10n ** BigInt(Math.max(place, 0))}`.padStart(places + 1, "0");
  const integer = text.slice(0, text.length - places).padStart(options.minimumIntegerDigits, "0");
  const needed = text.slice(text.length - places).replace(/0+$/, "");
  const least = bySignificance
    ? options.minimumSignificantDigits - magnitudeOf(decimal) - 1
    : options.minimumFractionDigits;
  const isStripped = needed === "" && options.trailingZeroDisplay === "stripIfInteger";
  return { decimal, integer, fraction: isStripped ? "" : needed.padEnd(least, "0") };
}

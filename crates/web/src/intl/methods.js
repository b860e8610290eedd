// `toLocaleString` and its kin, called from Rust with `this` first. Tables call them once per cell, so the
// formatters are reused.

import { isObject, load } from "../idl/idl.js";
import { memoize } from "./service.js";

/** Gives `create(locales, options)`, remembered when the arguments are plain data. */
function reusing(create) {
  const remembered = memoize((text) => {
    const { locales, options } = JSON.parse(text);
    return create(locales, options);
  });
  const isPlain = (value) =>
    !isObject(value) || [Object.prototype, Array.prototype].includes(Object.getPrototypeOf(value));
  return (locales, options) =>
    isPlain(locales) && isPlain(options)
      ? remembered(JSON.stringify({ locales, options }))
      : create(locales, options);
}

const numberFormat = reusing(
  (locales, options) => new (load("intl/number_format.js").NumberFormat)(locales, options).format,
);
const comparison = reusing(
  (locales, options) => new (load("intl/collator.js").Collator)(locales, options).compare,
);

export function formatNumber(number, locales, options) {
  const value =
    typeof number.valueOf() === "bigint" ? number.valueOf() : Number.prototype.valueOf.call(number);
  return numberFormat(locales, options)(value);
}

export const compareStrings = (text, other, locales, options) => comparison(locales, options)(text, other);

function dateMethod(required, defaults) {
  const formatter = reusing(
    (locales, options) =>
      new (load("intl/date_time_format.js").Formatter)(locales, options, required, defaults),
  );
  return (date, locales, options) => {
    const time = Date.prototype.getTime.call(date);
    return Number.isNaN(time) ? "Invalid Date" : formatter(locales, options).format(time);
  };
}

export const formatDateAndTime = dateMethod(["date", "time"], ["date", "time"]);
export const formatDate = dateMethod(["date"], ["date"]);
export const formatTime = dateMethod(["time"], ["time"]);

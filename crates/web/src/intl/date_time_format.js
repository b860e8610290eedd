// https://tc39.es/ecma402/#datetimeformat-objects, for the Gregorian calendar.

import { load } from "../idl/idl.js";
import { HOUR_CYCLES, buildPattern, describePattern, namesOf } from "./date_pattern.js";
import {
  WIDTHS,
  defineService,
  defined,
  getChoice,
  getNumber,
  joinParts,
  joinTag,
  resolveLocale,
  toOptions,
} from "./service.js";
import { nameOfZone, stateOfZone, toTimeZone } from "./time_zone.js";

const NUMERIC = ["numeric", "2-digit"];
const STYLES = ["full", "long", "medium", "short"];
const COMPONENTS = {
  weekday: WIDTHS,
  era: WIDTHS,
  year: NUMERIC,
  month: [...NUMERIC, ...WIDTHS],
  day: NUMERIC,
  dayPeriod: WIDTHS,
  hour: NUMERIC,
  minute: NUMERIC,
  second: NUMERIC,
  timeZoneName: ["short", "long", "shortOffset", "longOffset", "shortGeneric", "longGeneric"],
};
/** The options that ask for a part, and what it shows when none does. */
const PARTS = {
  date: { askedBy: ["weekday", "year", "month", "day"], shows: ["year", "month", "day"] },
  time: {
    askedBy: ["dayPeriod", "hour", "minute", "second", "fractionalSecondDigits"],
    shows: ["hour", "minute", "second"],
  },
};
const MAX_TIME = 8.64e15;

/** The styles, or else the fields, to show. Unless one of the `required` parts is asked for, `defaults` are added. */
function getFields(options, required, defaults) {
  const choices = Object.entries(COMPONENTS).map(([name, allowed]) => [
    name,
    getChoice(options, name, allowed),
  ]);
  const fields = defined({
    ...Object.fromEntries(choices),
    fractionalSecondDigits: getNumber(options, "fractionalSecondDigits", 1, 3),
  });
  const styles = defined({
    dateStyle: getChoice(options, "dateStyle", STYLES),
    timeStyle: getChoice(options, "timeStyle", STYLES),
  });
  for (const style in styles) {
    const [conflict] = Object.keys(fields);
    if (conflict) throw new TypeError(`Can't set option ${conflict} when ${style} is used`);
    if (!required.includes(style.slice(0, 4))) throw new TypeError(`Invalid option : ${style}`);
  }
  if (styles.dateStyle || styles.timeStyle) return styles;
  if (!required.some((part) => PARTS[part].askedBy.some((name) => fields[name]))) {
    for (const name of defaults.flatMap((part) => PARTS[part].shows)) fields[name] = "numeric";
  }
  return fields;
}

function toTime(date) {
  const time = Math.trunc(date === undefined ? Date.now() : date);
  if (!(Math.abs(time) <= MAX_TIME)) throw new RangeError("Invalid time value");
  return time;
}

/** Serves `DateTimeFormat` and the `toLocale…String` methods. */
export class Formatter {
  #pattern;
  /** Null for Latin digits in English, which need no look-up. */
  #symbols = null;

  constructor(locales, options, required, defaults) {
    const { base: locale, keywords } = resolveLocale(locales);
    options = toOptions(options);
    const { hour12, numberingSystem = keywords.nu } = options;
    const named = getChoice(options, "hourCycle", Object.values(HOUR_CYCLES), keywords.hc);
    const hourCycle = hour12 === undefined ? named : hour12 ? "h12" : "h23";
    const timeZone = toTimeZone(options.timeZone);
    const fields = getFields(options, required, defaults);
    this.#pattern = buildPattern(locale, fields, hourCycle);
    if (locale !== "en-US" || numberingSystem)
      this.#symbols = load("intl/number_format.js").symbolsOf(joinTag(locale, { nu: numberingSystem }));
    const hour = this.#pattern.find(({ type }) => type === "hour");
    const cycle = hour && (hourCycle ?? HOUR_CYCLES[hour.symbol]);
    this.options = {
      locale,
      calendar: "gregory",
      numberingSystem: this.#symbols?.numberingSystem ?? "latn",
      timeZone,
      ...(cycle && { hourCycle: cycle, hour12: cycle === "h11" || cycle === "h12" }),
      ...(fields.dateStyle || fields.timeStyle ? fields : describePattern(this.#pattern)),
    };
  }

  format(date) {
    return joinParts(this.toParts(date));
  }

  toParts(date) {
    const time = toTime(date);
    const zone = stateOfZone(this.options.timeZone, time);
    const local = new Date(Math.max(Math.min(time + zone.offset * 1000, MAX_TIME), -MAX_TIME));
    return this.#pattern.map((part) => ({
      type: part.type,
      value: part.value ?? this.#show(part, local, zone),
    }));
  }

  #show({ type, symbol, width, style }, local, zone) {
    const name = (index) => namesOf(this.options.locale, symbol === "e" ? "E" : symbol, width)[index];
    const number = (value, length = width) => {
      const digits = `${value}`.padStart(length, "0");
      return this.#symbols ? load("intl/number_format.js").localizeDigits(digits, this.#symbols) : digits;
    };
    const [year, hour] = [local.getUTCFullYear(), local.getUTCHours()];
    switch (type) {
      case "era":
        return name(Number(year > 0));
      case "year":
        return number((year > 0 ? year : 1 - year) % (width === 2 ? 100 : Infinity));
      case "month":
        return width > 2 ? name(local.getUTCMonth()) : number(local.getUTCMonth() + 1);
      case "day":
        return number(local.getUTCDate());
      case "weekday":
        return name(local.getUTCDay());
      case "dayPeriod":
        return name(hour);
      case "hour":
        return number(
          { h11: hour % 12, h12: hour % 12 || 12, h23: hour, h24: hour || 24 }[this.options.hourCycle],
        );
      case "minute":
        return number(local.getUTCMinutes());
      case "second":
        return number(local.getUTCSeconds());
      case "fractionalSecond":
        return number(local.getUTCMilliseconds(), 3).slice(0, width);
      default:
        return nameOfZone(zone, style);
    }
  }
}

class DateTimeFormat {
  #formatter;
  #format;

  constructor(locales = undefined, options = undefined) {
    this.#formatter = new Formatter(locales, options, ["date", "time"], ["date"]);
  }

  get format() {
    return (this.#format ??= (date) => this.#formatter.format(date));
  }

  formatToParts(date) {
    return this.#formatter.toParts(date);
  }

  formatRange(start, end) {
    return joinParts(this.formatRangeToParts(start, end));
  }

  formatRangeToParts(start, end) {
    if (start === undefined || end === undefined) throw new TypeError("The range needs a start and an end.");
    return load("intl/date_range.js").joinRange(this.#formatter.toParts(start), this.#formatter.toParts(end));
  }

  resolvedOptions() {
    return { ...this.#formatter.options };
  }
}

const Callable = defineService(DateTimeFormat, { callable: true });
export { Callable as DateTimeFormat };

// From `DateTimeFormat`'s options to a pattern: the locale's nearest one, with its fields resized.
// https://unicode.org/reports/tr35/tr35-dates.html#Date_Field_Symbol_Table
//
// A pattern is a list of `{ type, symbol, width }` fields and `{ type: "literal", value }` text.

import { joinTag, literal, memoize } from "./service.js";

const { datePattern, fieldNames } = import.meta;

const TYPES = {
  G: "era",
  y: "year",
  M: "month",
  L: "month",
  d: "day",
  E: "weekday",
  c: "weekday",
  e: "weekday",
  a: "dayPeriod",
  b: "dayPeriod",
  B: "dayPeriod",
  h: "hour",
  H: "hour",
  K: "hour",
  k: "hour",
  m: "minute",
  s: "second",
};
const TEXT_WIDTHS = { short: 3, long: 4, narrow: 5 };
const CLOCK = ["hour", "minute", "second"];
/** The date fields that have a pattern of their own, and those of them that can be joined to a time. */
const DATE_SETS = /^(Y?M?DE?|Y?M|Y|E)$/;
/** These pad their short date, but not the date that is asked for field by field. */
const UNPADDED = /^(de|ja|nl)\b/;
export const HOUR_CYCLES = { K: "h11", h: "h12", H: "h23", k: "h24" };

export const namesOf = memoize(fieldNames);

const field = (type, symbol, width) => ({ type, symbol, width });
const isClock = ({ type }) => CLOCK.includes(type) || type === "dayPeriod";

const patternOf = memoize((tag, dateFields, length, precision) => {
  // A date in ISO's order is padded as ISO's is, which pages rely on for `en-CA`.
  const pieces = datePattern(tag, dateFields, length, precision)
    .replace(/y+-M-d\b/, "y-MM-dd")
    .match(/([A-Za-z])\1*|(?:'[^']*'|[^A-Za-z'])+/g);
  // Chromium, unlike CLDR, has an ordinary space before AM and PM.
  const unquote = (text) =>
    text.replace(/'([^']*)'/g, (_, quoted) => quoted || "'").replaceAll("\u202f", " ");
  return pieces.map((piece) =>
    piece[0] in TYPES ? field(TYPES[piece[0]], piece[0], piece.length) : literal(unquote(piece)),
  );
});

/** `hourCycle` is undefined for the locale's own. */
export function buildPattern(locale, options, hourCycle) {
  const { dateStyle, timeStyle } = options;
  const tag = joinTag(locale, { hc: { h11: "h12", h24: "h23" }[hourCycle] ?? hourCycle });
  if (timeStyle) {
    const second = timeStyle === "short" ? undefined : "numeric";
    options = {
      hour: "numeric",
      minute: "numeric",
      second,
      timeZoneName: { full: "long", long: "short" }[timeStyle],
    };
  }
  const hasClock = [...CLOCK, "dayPeriod", "fractionalSecondDigits", "timeZoneName"].some(
    (name) => options[name],
  );
  const precision = hasClock ? (CLOCK.findLast((name) => options[name]) ?? "hour") : "";
  const pattern = dateStyle
    ? patternOf(
        tag,
        dateStyle === "full" ? "YMDE" : "YMD",
        dateStyle === "full" ? "long" : dateStyle,
        precision,
      )
    : patternForFields(tag, options, precision);
  return hasClock ? adjustClock(pattern, options) : pattern;
}

function patternForFields(tag, options, precision) {
  const { year, month, day, weekday, era } = options;
  const fields = [year && "Y", month && "M", day && "D", weekday && "E"].filter(Boolean);
  const hasTextMonth = (pattern) => pattern.some(({ type, width }) => type === "month" && width > 2);
  const lookUp = (set, time) => {
    // A short year on its own would come with an apostrophe.
    if ((month ?? weekday) === "long" || set === "Y") return patternOf(tag, set, "long", time);
    if (!((month ?? weekday) in TEXT_WIDTHS)) return patternOf(tag, set, "short", time);
    const medium = patternOf(tag, set, "medium", time);
    return month && !hasTextMonth(medium) ? patternOf(tag, set, "long", time) : medium;
  };
  const whole = fields.join("");
  const sets = whole === "" || (DATE_SETS.test(whole) && !whole.startsWith("YD")) ? [whole] : fields;
  const takesTime = sets.length === 1 && (day || weekday || whole === "");
  let pattern = sets.flatMap((set) => [literal(" "), ...lookUp(set, takesTime ? precision : "")]).slice(1);
  if (precision && !takesTime)
    pattern.push(literal(month === "long" ? " at " : ", "), ...patternOf(tag, "", "short", precision));
  pattern = pattern.map((part) => resize(part, options, UNPADDED.test(tag)));
  if (era)
    pattern.splice(
      pattern.findLastIndex(({ type }) => /year|month|day$/.test(type)) + 1,
      0,
      literal(" "),
      field("era", "G", TEXT_WIDTHS[era]),
    );
  return pattern;
}

function resize(part, options, unpadded) {
  const wanted = options[part.type];
  if (!wanted || isClock(part)) return part;
  if (wanted === "2-digit") return { ...part, width: 2 };
  if (wanted === "numeric")
    return part.type === "year" || unpadded || part.width > 2 ? { ...part, width: 1 } : part;
  // A month written as a number and a word, as in Japanese, stays so.
  return part.type === "month" && part.width < 3 ? part : { ...part, width: TEXT_WIDTHS[wanted] };
}

/** Gives the pattern's time the fields that were asked for. */
function adjustClock(pattern, { hour, minute, second, dayPeriod, fractionalSecondDigits, timeZoneName }) {
  const [start, end] = [pattern.findIndex(isClock), pattern.findLastIndex(isClock) + 1];
  let clock = pattern.slice(start, end).map((part) => {
    if (part.type === "hour" ? hour === "2-digit" : CLOCK.includes(part.type)) return { ...part, width: 2 };
    return part.type === "dayPeriod" && dayPeriod ? field("dayPeriod", "B", TEXT_WIDTHS[dayPeriod]) : part;
  });
  if (!hour) {
    const both = [field("minute", "m", 2), literal(":"), field("second", "s", 2)];
    const alone = minute
      ? field("minute", "m", 1)
      : second
        ? field("second", "s", 1)
        : dayPeriod && field("dayPeriod", "B", TEXT_WIDTHS[dayPeriod]);
    clock = minute && second ? both : alone ? [alone] : [];
  }
  if (fractionalSecondDigits) {
    const after = clock.findIndex(({ type }) => type === "second") + 1;
    clock.splice(
      after || clock.length,
      0,
      ...(after ? [literal(".")] : []),
      field("fractionalSecond", "S", fractionalSecondDigits),
    );
  }
  if (timeZoneName)
    clock.push(...(clock.length > 0 ? [literal(" ")] : []), { type: "timeZoneName", style: timeZoneName });
  return pattern.toSpliced(start, end - start, ...clock);
}

/** The options that describe a pattern's fields, for `resolvedOptions`. */
export function describePattern(pattern) {
  const describe = ({ type, width, style }) => {
    if (type === "fractionalSecond") return ["fractionalSecondDigits", width];
    const isText = width > 2 || type === "weekday";
    return [
      type,
      style ?? (isText ? (["long", "narrow"][width - 4] ?? "short") : width === 2 ? "2-digit" : "numeric"),
    ];
  };
  return Object.fromEntries(
    pattern.filter(({ type, symbol }) => type !== "literal" && symbol !== "a").map(describe),
  );
}

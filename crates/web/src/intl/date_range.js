// Joins two formatted dates, saying once what they share, as English does: "Jan 5 – 6, 2024".

import { literal } from "./service.js";

const DATE_TYPES = ["era", "year", "month", "day", "weekday"];

/** `from` and `to` are the parts of one pattern. Gives parts with a `source`. */
export function joinRange(from, to) {
  const mark = (parts, source) => parts.map((part) => ({ ...part, source }));
  const differing = from.filter((part, index) => part.value !== to[index].value).map(({ type }) => type);
  if (differing.length === 0) return mark(from, "shared");
  const repeated = repeatedTypes(from, differing);
  const isRepeated = ({ type }) => repeated?.includes(type) ?? true;
  const [start, end] = [from.findIndex(isRepeated), from.findLastIndex(isRepeated) + 1];
  return [
    ...mark(from.slice(0, start), "shared"),
    ...mark(from.slice(start, end), "startRange"),
    ...mark([literal(" – ")], "shared"),
    ...mark(to.slice(start, end), "endRange"),
    ...mark(from.slice(end), "shared"),
  ];
}

/** The fields that are written for both ends; `null` for all of them. */
function repeatedTypes(parts, differing) {
  const has = (wanted) => parts.some(({ type }) => type === wanted);
  if (!differing.some((type) => DATE_TYPES.includes(type))) {
    const clock = ["hour", "minute", "second", "fractionalSecond"];
    return has("second") || differing.includes("dayPeriod") ? [...clock, "dayPeriod"] : clock;
  }
  const hasTextMonth = parts.some(({ type, value }) => type === "month" && !/^\p{Nd}+$/u.test(value));
  if (has("hour") || !hasTextMonth || differing.includes("year")) return null;
  return differing.includes("month") || has("weekday") ? ["weekday", "month", "day"] : ["day"];
}

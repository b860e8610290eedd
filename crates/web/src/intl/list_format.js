// https://tc39.es/ecma402/#listformat-objects

import { WIDTHS, defineService, getChoice, literal, resolveLocale, toOptions } from "./service.js";

const { formatList } = import.meta;
/** Follows each item's first character, which in some languages decides the word before it. */
const ITEM_MARK = "\0";

function toStrings(list = []) {
  const items = [...list];
  if (items.some((item) => typeof item !== "string")) throw new TypeError("The list may hold only strings.");
  return items;
}

export class ListFormat {
  #options;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales).base;
    options = toOptions(options);
    const type = getChoice(options, "type", ["conjunction", "disjunction", "unit"], "conjunction");
    this.#options = { locale, type, style: getChoice(options, "style", WIDTHS, "long") };
  }

  format(list) {
    return this.#join(toStrings(list));
  }

  formatToParts(list) {
    const items = toStrings(list);
    const literals = this.#join(items.map((item) => (item[0] ?? " ") + ITEM_MARK)).split(/.\0/s);
    const element = (index) => (index < items.length ? [{ type: "element", value: items[index] }] : []);
    return literals.flatMap((text, index) => (text ? [literal(text), ...element(index)] : element(index)));
  }

  resolvedOptions() {
    return { ...this.#options };
  }

  #join(items) {
    const { locale, type, style } = this.#options;
    return formatList(locale, type, style, items);
  }
}
defineService(ListFormat);

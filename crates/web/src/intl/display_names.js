// https://tc39.es/ecma402/#intl-displaynames-objects, in English only.

import { DATA } from "./display_names_data.js";
import { WIDTHS, canonicalTag, defineService, getChoice, isEnglish, memoize, resolveLocale, toOptions } from "./service.js";

const namesOf = memoize((type) => ({ __proto__: null, ...JSON.parse(DATA[type] ?? "{}") }));
const TYPES = ["language", "region", "script", "currency", "calendar", "dateTimeField"];

/** Deviation: no dialect has a name of its own, so `en-GB` is "English (United Kingdom)". */
function languageName(tag) {
  const [language, ...rest] = canonicalTag(tag).split("-");
  const details = rest.map((code) => namesOf("script")[code] ?? namesOf("region")[code] ?? code);
  const name = namesOf("language")[language];
  return name && details.length > 0 ? `${name} (${details.join(", ")})` : name;
}

export class DisplayNames {
  #options;

  constructor(locales, options) {
    const locale = resolveLocale(locales, isEnglish).base;
    options = toOptions(options);
    const [style, type] = [getChoice(options, "style", WIDTHS, "long"), getChoice(options, "type", TYPES)];
    if (!type) throw new TypeError("The type option is required.");
    this.#options = { locale, style, type, fallback: getChoice(options, "fallback", ["code", "none"], "code") };
  }

  of(code) {
    const { type, fallback } = this.#options;
    code = type === "region" || type === "currency" ? `${code}`.toUpperCase() : `${code}`;
    const name = type === "language" ? languageName(code) : namesOf(type)[code];
    return name ?? (fallback === "code" ? code : undefined);
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}
defineService(DisplayNames, { supports: isEnglish });

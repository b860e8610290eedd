// The `Intl` object. Each constructor is loaded when it is first read.

import { load } from "../idl/idl.js";

const CONSTRUCTORS = {
  Collator: "collator",
  DateTimeFormat: "date_time_format",
  DisplayNames: "display_names",
  DurationFormat: "duration_format",
  ListFormat: "list_format",
  Locale: "locale",
  NumberFormat: "number_format",
  PluralRules: "plural_rules",
  RelativeTimeFormat: "relative_time_format",
  Segmenter: "segmenter",
};

const functions = {
  getCanonicalLocales: (locales) => load("intl/service.js").toLocaleList(locales),
  supportedValuesOf(key) {
    if (key === "timeZone") return load("intl/time_zone.js").listZones();
    if (key === "unit") return Object.keys(load("intl/number_words.js").UNITS);
    if (key === "currency") return Object.keys(load("intl/number_words.js").CURRENCY_NAMES);
    const values = {
      __proto__: null,
      calendar: ["gregory"],
      collation: ["compat", "dict", "emoji", "eor", "phonebk", "pinyin", "stroke", "trad", "unihan", "zhuyin"],
      numberingSystem: ["arab", "latn"],
    }[key];
    if (!values) throw new RangeError(`Invalid key : ${key}`);
    return values;
  },
};

export const Intl = Object.defineProperty({}, Symbol.toStringTag, { value: "Intl", configurable: true });

function define(name, value) {
  Object.defineProperty(Intl, name, { value, writable: true, configurable: true });
  return value;
}

for (const [name, value] of Object.entries(functions)) define(name, value);
for (const [name, file] of Object.entries(CONSTRUCTORS)) {
  const get = () => define(name, load(`intl/${file}.js`)[name]);
  Object.defineProperty(Intl, name, { get, set: (value) => define(name, value), configurable: true });
}

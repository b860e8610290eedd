// https://tc39.es/ecma402/#locale-objects

import { isObject } from "../idl/idl.js";
import { canonicalTag, defined, joinTag, splitTag, toOptions } from "./service.js";

const KEYWORDS = {
  calendar: "ca",
  caseFirst: "kf",
  collation: "co",
  hourCycle: "hc",
  numberingSystem: "nu",
  numeric: "kn",
};
const BASE =
  /^(?<language>[a-z]+)(?:-(?<script>[A-Z][a-z]{3}))?(?:-(?<region>[A-Z]{2}|\d{3})\b)?(?<variants>.*)/;
/** The usual script and region of the commonest languages. `maximize` leaves others as they are. */
const LIKELY =
  `ar-Arab-EG bg-Cyrl-BG bn-Beng-BD ca-Latn-ES cs-Latn-CZ da-Latn-DK de-Latn-DE el-Grek-GR en-Latn-US
  es-Latn-ES et-Latn-EE fa-Arab-IR fi-Latn-FI fr-Latn-FR he-Hebr-IL hi-Deva-IN hr-Latn-HR hu-Latn-HU id-Latn-ID
  it-Latn-IT ja-Jpan-JP ko-Kore-KR lt-Latn-LT lv-Latn-LV ms-Latn-MY nb-Latn-NO nl-Latn-NL no-Latn-NO pl-Latn-PL
  pt-Latn-BR ro-Latn-RO ru-Cyrl-RU sk-Latn-SK sl-Latn-SI sr-Cyrl-RS sv-Latn-SE sw-Latn-TZ ta-Taml-IN th-Thai-TH
  tr-Latn-TR uk-Cyrl-UA ur-Arab-PK vi-Latn-VN zh-Hans-CN zh-Hant-TW zh-Hant-HK`
    .split(/\s+/)
    .map((tag) => tag.split("-"));
const RIGHT_TO_LEFT_SCRIPTS = ["Adlm", "Arab", "Hebr", "Nkoo", "Syrc", "Thaa"];
const WEEK_STARTS = {
  6: "AF BH DZ EG IQ IR JO KW LY OM QA SD SY",
  7: "BD BR CA CO HK ID IL IN JP KR MX PE PH PK PT SA SG TH TW US VE ZA",
};

const toBase = ({ language, script, region, variants }) =>
  [language, script, region].filter(Boolean).join("-") + variants;

function addLikely(subtags) {
  const candidates = LIKELY.filter(([language]) => language === subtags.language);
  const fitting = candidates.find(([, script, region]) =>
    subtags.script ? script === subtags.script : region === subtags.region,
  );
  const [, script, region] = fitting ?? candidates[0] ?? [];
  return { ...subtags, script: subtags.script ?? script, region: subtags.region ?? region };
}

export class Locale {
  #subtags;
  #keywords;

  constructor(tag, options = undefined) {
    if (typeof tag !== "string" && !isObject(tag))
      throw new TypeError("The locale must be a string or an object.");
    const { base, keywords } = splitTag(canonicalTag(tag));
    const { language, script, region } = (options = toOptions(options));
    const overridden = toBase({ ...BASE.exec(base).groups, ...defined({ language, script, region }) });
    for (const [name, key] of Object.entries(KEYWORDS))
      keywords[key] = options[name]?.toString() ?? keywords[key];
    this.#subtags = { ...BASE.exec(canonicalTag(overridden)).groups };
    this.#keywords = keywords;
  }

  get baseName() {
    return toBase(this.#subtags);
  }

  toString() {
    return joinTag(this.baseName, this.#keywords);
  }

  maximize() {
    return this.#with(addLikely(this.#subtags));
  }

  minimize() {
    const full = addLikely(this.#subtags);
    const shorter = [
      { script: undefined, region: undefined },
      { script: undefined },
      { region: undefined },
    ].map((dropped) => ({ ...full, ...dropped }));
    return this.#with(shorter.find((subtags) => toBase(addLikely(subtags)) === toBase(full)) ?? full);
  }

  getTextInfo() {
    return { direction: RIGHT_TO_LEFT_SCRIPTS.includes(addLikely(this.#subtags).script) ? "rtl" : "ltr" };
  }

  getWeekInfo() {
    const { region } = addLikely(this.#subtags);
    const firstDay = Number(Object.keys(WEEK_STARTS).find((day) => WEEK_STARTS[day].includes(region)) ?? 1);
    return { firstDay, weekend: firstDay === 6 || region === "IL" || region === "SA" ? [5, 6] : [6, 7] };
  }

  #with(subtags) {
    return new Locale(joinTag(toBase(subtags), this.#keywords));
  }

  static {
    for (const name of ["language", "script", "region", ...Object.keys(KEYWORDS)]) {
      const get = function () {
        const value = name in KEYWORDS ? this.#keywords[KEYWORDS[name]] : this.#subtags[name];
        return name === "numeric" ? value === "true" : value;
      };
      Object.defineProperty(this.prototype, name, { get, configurable: true });
    }
    Object.defineProperty(this.prototype, Symbol.toStringTag, { value: "Intl.Locale", configurable: true });
  }
}

// Writes the locale data that ICU4X lacks, as Node's Intl gives it: node crates/web/tools/cldr.mjs
import fs from "node:fs";

const LANGUAGES = "en ar cs da de el es fi fr he hi hu id it ja ko nb nl pl pt ro ru sv th tr uk vi zh".split(" ");
const UNITS = "second minute hour day week month quarter year".split(" ");
/** Between them, these numbers meet every plural category. */
const SAMPLES = [0, 1, 2, 3, 5, 11, 21, 100, 1.5];
const LETTERS = [..."abcdefghijklmnopqrstuvwxyz"];

/** One unit's patterns, by `+` or `-` and the plural category, and its idioms, by offset. */
function phrases(language, style, unit) {
  const [always, auto] = ["always", "auto"].map((numeric) => new Intl.RelativeTimeFormat(language, { style, numeric }));
  const found = {};
  for (const [sign, factor] of [["+", 1], ["-", -1]]) {
    for (const sample of SAMPLES) {
      const parts = always.formatToParts(factor * sample, unit);
      const pattern = parts.map((part) => (part.unit ? "#" : part.value)).join("").replace(/#+/, "#");
      found[sign + new Intl.PluralRules(language).select(sample)] ??= pattern;
    }
    for (const key in found) if (key[0] === sign && !key.endsWith("other") && found[key] === found[`${sign}other`]) delete found[key];
  }
  for (const offset of [-2, -1, 0, 1, 2]) {
    if (auto.format(offset, unit) !== always.format(offset, unit)) found[offset] = auto.format(offset, unit);
  }
  return found;
}

/** Narrow forms are kept for English alone; elsewhere the short ones stand in. */
function relativeTimes(language) {
  const styles = language === "en" ? ["long", "short", "narrow"] : ["long", "short"];
  const units = (style) => Object.fromEntries(UNITS.map((unit) => [unit, phrases(language, style, unit)]));
  return Object.fromEntries(styles.map((style) => [style, units(style)]));
}

function displayNames(type, codes) {
  const names = new Intl.DisplayNames("en", { type, fallback: "none" });
  return Object.fromEntries(codes.map((code) => [code, names.of(code)]).filter(([, name]) => name));
}

/** Each entry stays a string until it is needed, which is quicker to load. */
function write(file, entries) {
  const lines = entries.map(([key, data]) => `  ${key}: \`${JSON.stringify(data).replaceAll("`", "\\`")}\`,\n`);
  const header = `// Written by tools/cldr.mjs from Unicode CLDR ${process.versions.cldr}, under the Unicode License v3.\n`;
  const module = `${header}export const DATA = {\n  __proto__: null,\n${lines.join("")}};\n`;
  fs.writeFileSync(new URL(`../src/intl/${file}`, import.meta.url), module);
}

const pairs = LETTERS.flatMap((first) => LETTERS.map((second) => first + second));
write("relative_time_data.js", LANGUAGES.map((language) => [language, relativeTimes(language)]));
write("display_names_data.js", [
  ["currency", displayNames("currency", Intl.supportedValuesOf("currency"))],
  ["language", displayNames("language", [...pairs, "fil", "haw", "yue"])],
  ["region", displayNames("region", pairs.map((pair) => pair.toUpperCase()))],
  ["script", displayNames("script", "Arab Cyrl Deva Grek Hans Hant Hebr Jpan Kore Latn Thai".split(" "))],
]);

// https://tc39.es/ecma402/#segmenter-objects
// Boundaries are Unicode's defaults: languages written without spaces are not split by dictionary.

import { defineService, getChoice, resolveLocale, toOptions } from "./service.js";

const { split } = import.meta;

export class Segmenter {
  #options;

  constructor(locales = undefined, options = undefined) {
    const locale = resolveLocale(locales).base;
    const granularity = getChoice(
      toOptions(options),
      "granularity",
      ["grapheme", "word", "sentence"],
      "grapheme",
    );
    this.#options = { locale, granularity };
  }

  segment(text) {
    const [input, { granularity }] = [`${text}`, this.#options];
    let end = 0;
    const segments = split(input, granularity).map(({ length }) => {
      const data = { segment: input.slice(end, end + length), index: end, input };
      end += length;
      return granularity === "word" ? { ...data, isWordLike: /[\p{L}\p{N}]/u.test(data.segment) } : data;
    });
    return {
      containing: (position = 0) =>
        position < end ? segments.findLast(({ index }) => index <= position) : undefined,
      [Symbol.iterator]: () => segments.values(),
    };
  }

  resolvedOptions() {
    return { ...this.#options };
  }
}
defineService(Segmenter);

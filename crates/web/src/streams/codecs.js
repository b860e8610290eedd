// Streams that convert: https://encoding.spec.whatwg.org/#interface-textdecoderstream and
// https://compression.spec.whatwg.org/

import { encodeUtf8 } from "../encoding/text.js";
import { builtin } from "../idl/idl.js";
import { Junction, defineTransform } from "./transform.js";

const { createCodec, feedCodec, readCodec } = import.meta;

/** `convert(chunk)` and `finish()` give the output, which may be empty. */
function converter(convert, finish) {
  const emit = (controller, output) => output.length > 0 && controller.enqueue(output);
  return new Junction({
    transform: async (chunk, controller) => emit(controller, convert(chunk)),
    flush: async (controller) => emit(controller, finish()),
  });
}

export class TextDecoderStream {
  #decoder;
  #junction;

  constructor(label = undefined, options = undefined) {
    const decoder = (this.#decoder = new (builtin("TextDecoder"))(label, options));
    this.#junction = converter(
      (chunk) => decoder.decode(chunk, { stream: true }),
      () => decoder.decode(),
    );
  }

  get encoding() {
    return this.#decoder.encoding;
  }

  get fatal() {
    return this.#decoder.fatal;
  }

  get ignoreBOM() {
    return this.#decoder.ignoreBOM;
  }

  static {
    defineTransform(this, (stream) => stream.#junction);
  }
}

export class TextEncoderStream {
  /** The first half of a surrogate pair that the last chunk ended in. */
  #pending = "";
  #junction = converter(
    (chunk) => {
      const text = `${this.#pending}${chunk}`;
      this.#pending = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      return encodeUtf8(this.#pending ? text.slice(0, -1) : text);
    },
    () => encodeUtf8(this.#pending),
  );

  get encoding() {
    return "utf-8";
  }

  static {
    defineTransform(this, (stream) => stream.#junction);
  }
}

function codec(format, compresses) {
  const state = createCodec(format, compresses);
  const run = (controller, chunk, isEnd) => {
    feedCodec(state, chunk, isEnd);
    for (let piece; (piece = readCodec(state)).length > 0;) controller.enqueue(piece);
  };
  return new Junction({
    transform: async (chunk, controller) => run(controller, chunk, false),
    flush: async (controller) => run(controller, null, true),
  });
}

export class CompressionStream {
  #junction;

  constructor(format) {
    this.#junction = codec(format, true);
  }

  static {
    defineTransform(this, (stream) => stream.#junction);
  }
}

export class DecompressionStream {
  #junction;

  constructor(format) {
    this.#junction = codec(format, false);
  }

  static {
    defineTransform(this, (stream) => stream.#junction);
  }
}

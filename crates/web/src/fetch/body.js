// The body of a request or response: https://fetch.spec.whatwg.org/#body-mixin
// Most bodies are only ever read whole, so a stream is made only when a script asks for one.

import { decodeUtf8, encodeUtf8 } from "../encoding/text.js";
import { concatBytes, deferred, isObject, load, tagOf, viewOf } from "../idl/idl.js";

const sourceOf = (stream) => load("streams/readable.js").sources.of(stream);

export class Body {
  /** Arrived, and not yet read. */
  #chunks = [];
  #ended = false;
  #failure = null;
  #used = false;
  /** Wakes the reader that waits for more. */
  #wake = null;
  /** Clones, which get what arrives later too. */
  #followers = [];
  #stream = null;
  #cancel;

  /** `cancel` stops whatever feeds this body. */
  constructor(cancel = null) {
    this.#cancel = cancel;
  }

  static ofBytes(bytes) {
    const body = new Body();
    body.push(bytes);
    body.end();
    return body;
  }

  static ofStream(stream) {
    const body = new Body();
    body.#stream = stream;
    if (body.unusable) throw new TypeError("The body's stream is locked or has been read from.");
    return body;
  }

  push(chunk) {
    if (this.#ended || chunk.length === 0) return;
    for (const follower of this.#followers) follower.push(chunk.slice());
    this.#chunks.push(chunk);
    this.#wake?.();
  }

  /** `failure`, if there is one, is `{ error }`. */
  end(failure = null) {
    if (this.#ended) return;
    this.#ended = true;
    this.#failure = failure;
    for (const follower of this.#followers) follower.end(failure);
    this.#wake?.();
  }

  get used() {
    return this.#used || (this.#stream !== null && sourceOf(this.#stream).disturbed);
  }

  get unusable() {
    return this.used || Boolean(this.#stream?.locked);
  }

  get stream() {
    if (this.#stream) return this.#stream;
    const source = new (load("streams/bytes.js").ByteSource)();
    const pull = async () => {
      while (this.#chunks.length === 0 && !this.#ended) await this.#more();
      if (this.#chunks.length > 0) source.enqueue(this.#chunks.shift());
      else if (this.#failure) source.error(this.#failure.error);
      else source.closeAndRespond();
    };
    const cancel = () => this.#followers.length === 0 && this.#cancel?.();
    this.#stream = load("streams/readable.js").streamOf(source.begin({ start: undefined, pull, cancel }));
    if (this.#used) this.#stream.getReader();
    return this.#stream;
  }

  clone() {
    if (this.unusable) throw new TypeError("The body has already been used.");
    const copy = new Body();
    if (this.#stream) {
      const branches = load("streams/tee.js").tee(sourceOf(this.#stream));
      [this.#stream, copy.#stream] = branches.map(load("streams/readable.js").streamOf);
      return copy;
    }
    for (const chunk of this.#chunks) copy.push(chunk.slice());
    if (this.#ended) copy.end(this.#failure);
    else this.#followers.push(copy);
    return copy;
  }

  /** Moves the contents to a new body, and leaves this one used. */
  take() {
    const moved = this.clone();
    this.#used = true;
    return moved;
  }

  /** The whole body if it is at hand, which uses it up; else `null`. */
  takeBytes() {
    if (this.#stream || !this.#ended || this.#failure) return null;
    this.#used = true;
    return this.#drain();
  }

  async read() {
    if (this.unusable) throw new TypeError("body stream already read");
    this.#used = true;
    if (this.#stream) return readStream(this.#stream);
    while (!this.#ended) await this.#more();
    if (this.#failure) throw this.#failure.error;
    return this.#drain();
  }

  #drain() {
    const chunks = this.#chunks.splice(0);
    return chunks.length === 1 ? chunks[0] : concatBytes(chunks);
  }

  #more() {
    const { promise, resolve } = deferred();
    this.#wake = resolve;
    return promise;
  }
}

async function readStream(stream) {
  const { read } = load("streams/readable.js");
  const reader = new (load("streams/source.js").Reader)(sourceOf(stream));
  const chunks = [];
  for (let step; !(step = await read(reader)).done;) {
    if (tagOf(step.value) !== "Uint8Array") throw new TypeError("A body's stream must yield Uint8Arrays.");
    chunks.push(step.value);
  }
  return concatBytes(chunks);
}

/** The `bytes` that a value is sent as, and their `type`: https://fetch.spec.whatwg.org/#concept-bodyinit-extract */
export function encodeBody(value) {
  const view = viewOf(value);
  if (view) return { bytes: view.slice(), type: "" };
  switch (isObject(value) && tagOf(value)) {
    case "Blob":
    case "File":
      return { bytes: load("file/blob.js").bytesOf(value).slice(), type: value.type };
    case "FormData":
      return load("file/multipart.js").encodeMultipart(value);
    case "URLSearchParams":
      return { bytes: encodeUtf8(value), type: "application/x-www-form-urlencoded;charset=UTF-8" };
    default:
      return { bytes: encodeUtf8(value), type: "text/plain;charset=UTF-8" };
  }
}

/** The `Body` for a value; its type goes into `headers` unless they have one. */
export function extractBody(value, headers) {
  if (tagOf(value) === "ReadableStream") return Body.ofStream(value);
  const { bytes, type } = encodeBody(value);
  if (type && !headers.has("content-type")) headers.set("content-type", type);
  return Body.ofBytes(bytes);
}

/** `partsOf(instance)` gives its `body`, which may be null, and its `headers`. */
export function includeBodyMixin({ prototype }, partsOf) {
  const read = (instance) => partsOf(instance).body?.read() ?? new Uint8Array();
  const typeOf = (instance) => partsOf(instance).headers.get("content-type") ?? "";
  const members = {
    get body() {
      return partsOf(this).body?.stream ?? null;
    },
    get bodyUsed() {
      return partsOf(this).body?.used ?? false;
    },
    async bytes() {
      return await read(this);
    },
    async arrayBuffer() {
      return (await read(this)).buffer;
    },
    async text() {
      return decodeUtf8(await read(this));
    },
    async json() {
      return JSON.parse(decodeUtf8(await read(this)));
    },
    async blob() {
      return load("file/blob.js").createBlob(await read(this), typeOf(this));
    },
    async formData() {
      return load("file/multipart.js").decodeForm(await read(this), typeOf(this));
    },
  };
  Object.defineProperties(prototype, Object.getOwnPropertyDescriptors(members));
}

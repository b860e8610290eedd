// https://websockets.spec.whatwg.org/#the-websocket-interface

import { encodeUtf8 } from "../encoding/text.js";
import { bytesOf, createBlob, isBlob } from "../file/blob.js";
import {
  builtin,
  defineInterface,
  domException,
  fire,
  isObject,
  requireArguments,
  toUsvString,
  viewOf,
} from "../idl/idl.js";

const { close, connect, send, unsentBytes } = import.meta;

const [CONNECTING, OPEN, CLOSING, CLOSED] = [0, 1, 2, 3];
const [NORMAL_CLOSURE, ABNORMAL_CLOSURE] = [1000, 1006];
const MAX_REASON_BYTES = 123;
const TOKEN = /^[\w!#$%&'*+.^`|~-]+$/;

function toProtocols(value) {
  const names = (isObject(value) && value[Symbol.iterator] ? [...value] : [value]).map((name) => `${name}`);
  const seen = new Set();
  for (const name of names) {
    if (!TOKEN.test(name)) throw domException("SyntaxError", `The subprotocol '${name}' is invalid.`);
    if (seen.has(name.toLowerCase())) throw domException("SyntaxError", `The subprotocol '${name}' is repeated.`);
    seen.add(name.toLowerCase());
  }
  return names;
}

export class WebSocket extends builtin("EventTarget") {
  #socket;
  #url;
  #origin;
  #state = CONNECTING;
  #protocol = "";
  #binaryType = "blob";
  #wasOpened = false;
  /** What was given to `send` too late to be sent. */
  #droppedBytes = 0;

  constructor(url, protocols = []) {
    requireArguments(arguments, 1, "WebSocket");
    super();
    [this.#socket, this.#url, this.#origin] = connect(toUsvString(url), toProtocols(protocols), {
      open: (protocol) => this.#opened(protocol),
      message: (data) => this.#received(data),
      close: (code, reason) => this.#closed(code, reason),
    });
  }

  get url() {
    return this.#url;
  }

  get readyState() {
    return this.#state;
  }

  get bufferedAmount() {
    return unsentBytes(this.#socket) + this.#droppedBytes;
  }

  get extensions() {
    return "";
  }

  get protocol() {
    return this.#protocol;
  }

  get binaryType() {
    return this.#binaryType;
  }

  set binaryType(value) {
    const type = `${value}`;
    if (type === "blob" || type === "arraybuffer") this.#binaryType = type;
  }

  send(data) {
    requireArguments(arguments, 1, "send");
    const message = isBlob(data) ? bytesOf(data) : (viewOf(data) ?? toUsvString(data));
    if (this.#state === CONNECTING) throw domException("InvalidStateError", "Still in CONNECTING state.");
    if (this.#state === OPEN) send(this.#socket, message);
    else this.#droppedBytes += (typeof message === "string" ? encodeUtf8(message) : message).length;
  }

  close(code = undefined, reason = "") {
    [code, reason] = [code === undefined ? undefined : Math.round(code), toUsvString(reason)];
    if (code !== undefined && code !== NORMAL_CLOSURE && !(code >= 3000 && code <= 4999)) {
      throw domException("InvalidAccessError", `The code must be 1000, or from 3000 to 4999; ${code} is neither.`);
    }
    if (encodeUtf8(reason).length > MAX_REASON_BYTES) {
      throw domException("SyntaxError", `The reason must not be longer than ${MAX_REASON_BYTES} bytes.`);
    }
    if (this.#state >= CLOSING) return;
    this.#state = CLOSING;
    close(this.#socket, code ?? (reason ? NORMAL_CLOSURE : undefined), reason);
  }

  #opened(protocol) {
    if (this.#state !== CONNECTING) return;
    [this.#state, this.#protocol, this.#wasOpened] = [OPEN, protocol, true];
    fire(this, "open");
  }

  #received(payload) {
    if (this.#state !== OPEN) return;
    const asBlob = typeof payload !== "string" && this.#binaryType === "blob";
    const data = asBlob ? createBlob(new Uint8Array(payload), "") : payload;
    fire(this, "message", { data, origin: this.#origin }, "MessageEvent");
  }

  #closed(code, reason) {
    const wasClean = code !== undefined && this.#wasOpened;
    this.#state = CLOSED;
    if (!this.#wasOpened) fire(this, "error");
    fire(this, "close", wasClean ? { wasClean, code, reason } : { code: ABNORMAL_CLOSURE }, "CloseEvent");
  }
}
defineInterface(WebSocket, {
  constants: { CONNECTING, OPEN, CLOSING, CLOSED },
  events: ["open", "message", "error", "close"],
});

// https://xhr.spec.whatwg.org/

import { decodeText, decodeUtf8, encodeUtf8 } from "../encoding/text.js";
import { encodeBody } from "../fetch/body.js";
import { createHeaders, pairsOf, toMethod } from "../fetch/headers.js";
import { abortRequest, resolveUrl, sendRequest, sendRequestAndWait } from "../fetch/network.js";
import {
  INTERNAL,
  builtin,
  checkInternal,
  concatBytes,
  defineInterface,
  domException,
  fire,
  isWorker,
  load,
  requireArguments,
  tagOf,
} from "../idl/idl.js";

const [UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE] = [0, 1, 2, 3, 4];
const RESPONSE_TYPES = ["", "arraybuffer", "blob", "document", "json", "text"];
const NO_RESPONSE = { status: 0, statusText: "", url: "", headers: [], mimeType: "", charset: "" };

const invalidState = (message) => domException("InvalidStateError", message);

function fireProgress(target, types, loaded = 0, total = 0) {
  for (const type of types)
    fire(target, type, { loaded, total, lengthComputable: total > 0 }, "ProgressEvent");
}

export class XMLHttpRequestEventTarget extends builtin("EventTarget") {
  constructor(token = undefined) {
    checkInternal(token);
    super();
  }
}
defineInterface(XMLHttpRequestEventTarget, {
  events: ["loadstart", "progress", "abort", "error", "load", "timeout", "loadend"],
});

export class XMLHttpRequestUpload extends XMLHttpRequestEventTarget {}
defineInterface(XMLHttpRequestUpload);

export class XMLHttpRequest extends XMLHttpRequestEventTarget {
  #state = UNSENT;
  /** What `open` set up. A listener that opens or aborts replaces it, which the steps under way notice. */
  #attempt = null;
  #head = NO_RESPONSE;
  #chunks = [];
  #received = 0;
  /** The body as text and as `responseType`, once asked for. */
  #decoded = {};
  #upload = null;
  #responseType = "";
  #override = null;
  #timeout = 0;
  #withCredentials = false;

  constructor() {
    super(INTERNAL);
  }

  open(method, url, async = true, username = null, password = null) {
    requireArguments(arguments, 2, "open");
    try {
      method = toMethod(method);
    } catch (error) {
      throw domException("SyntaxError", error.message);
    }
    url = resolveUrl(url);
    if (url === null) throw domException("SyntaxError", "Invalid URL");
    if (username !== null) {
      url = Object.assign(new (builtin("URL"))(url), { username, password: password ?? "" }).href;
    }
    const sync = arguments.length > 2 && !arguments[2];
    this.#discard();
    this.#attempt = { method, url, sync, headers: createHeaders([], "request"), sent: false, uploading: 0 };
    if (this.#state !== OPENED) this.#enter(OPENED);
  }

  setRequestHeader(name, value) {
    this.#checkUnsent();
    try {
      this.#attempt.headers.append(name, value);
    } catch (error) {
      throw domException("SyntaxError", error.message);
    }
  }

  send(body = null) {
    this.#checkUnsent();
    const attempt = this.#attempt;
    const request = { ...this.#buildRequest(body), xhr: true };
    attempt.sent = true;
    if (attempt.sync) return this.#sendAndWait(request);
    attempt.uploading = request.body?.length ?? 0;
    fireProgress(this, ["loadstart"]);
    if (attempt.uploading && this.#upload) fireProgress(this.#upload, ["loadstart"], 0, attempt.uploading);
    if (this.#attempt !== attempt) return;
    attempt.exchange = sendRequest(request, {
      head: (head) => this.#receiveHead(attempt, head),
      chunk: (chunk) => this.#receiveChunk(attempt, chunk),
      end: (failure) => (failure ? this.#fail(failure) : this.#finish()),
    });
  }

  abort() {
    if (this.#attempt?.sent) this.#fail("abort");
    if (this.#state !== DONE) return;
    this.#discard();
    this.#state = UNSENT;
  }

  get readyState() {
    return this.#state;
  }

  get upload() {
    return (this.#upload ??= new XMLHttpRequestUpload(INTERNAL));
  }

  get timeout() {
    return this.#timeout;
  }

  set timeout(value) {
    this.#timeout = value >>> 0;
  }

  get withCredentials() {
    return this.#withCredentials;
  }

  set withCredentials(value) {
    if (this.#state !== UNSENT) this.#checkUnsent();
    this.#withCredentials = Boolean(value);
  }

  get responseType() {
    return this.#responseType;
  }

  set responseType(value) {
    if (this.#state >= LOADING)
      throw invalidState("The response type cannot be set once the body is loading.");
    if (isWorker() && `${value}` === "document") return;
    if (RESPONSE_TYPES.includes(`${value}`)) this.#responseType = `${value}`;
  }

  overrideMimeType(type) {
    if (this.#state >= LOADING) throw invalidState("The type cannot be overridden once the body is loading.");
    const [, charset = ""] = /;\s*charset="?([^;"]*)/i.exec(type) ?? [];
    this.#override = { mimeType: `${type}`.split(";")[0].trim().toLowerCase(), charset };
  }

  get status() {
    return this.#head.status;
  }

  get statusText() {
    return this.#head.statusText;
  }

  get responseURL() {
    return this.#head.url;
  }

  getResponseHeader(name) {
    name = `${name}`.toLowerCase();
    return this.#responseHeaders().find(([key]) => key === name)?.[1] ?? null;
  }

  getAllResponseHeaders() {
    return this.#responseHeaders().reduce((text, [name, value]) => `${text}${name}: ${value}\r\n`, "");
  }

  get responseText() {
    this.#checkResponseType("text");
    return this.#text();
  }

  get responseXML() {
    this.#checkResponseType("document");
    return this.#object("document");
  }

  get response() {
    const type = this.#responseType;
    return type === "" || type === "text" ? this.#text() : this.#object(type);
  }

  #checkUnsent() {
    if (this.#state !== OPENED || this.#attempt.sent)
      throw invalidState("The object's state must be OPENED.");
  }

  #checkResponseType(type) {
    if (this.#responseType !== "" && this.#responseType !== type) {
      throw invalidState(`The value is only accessible if the object's 'responseType' is '' or '${type}'.`);
    }
  }

  #buildRequest(value) {
    const { method, url, headers } = this.#attempt;
    let body;
    if (value !== null && method !== "GET" && method !== "HEAD") {
      const { bytes, type } = tagOf(value).endsWith("Document") ? encodeDocument(value) : encodeBody(value);
      if (type && !headers.has("content-type")) headers.set("content-type", type);
      body = bytes;
    }
    const credentials = this.#withCredentials ? "include" : "same-origin";
    return { method, url, headers: pairsOf(headers), body, credentials, timeout: this.#timeout };
  }

  #sendAndWait(request) {
    try {
      const { body, ...head } = sendRequestAndWait(request);
      [this.#head, this.#chunks, this.#received] = [head, [body], body.length];
    } catch (error) {
      this.#discard();
      this.#state = DONE;
      throw error;
    }
    this.#finish();
  }

  #receiveHead(attempt, head) {
    const size = attempt.uploading;
    attempt.uploading = 0;
    if (size && this.#upload) fireProgress(this.#upload, ["progress", "load", "loadend"], size, size);
    if (this.#attempt !== attempt) return;
    this.#head = head;
    this.#enter(HEADERS_RECEIVED);
  }

  #receiveChunk(attempt, chunk) {
    this.#chunks.push(chunk);
    this.#received += chunk.length;
    this.#decoded = {};
    this.#enter(LOADING);
    if (this.#attempt === attempt) fireProgress(this, ["progress"], this.#received, this.#expectedSize());
  }

  #finish() {
    const sizes = [this.#received, this.#expectedSize()];
    this.#attempt = null;
    this.#enter(DONE);
    fireProgress(this, ["load", "loadend"], ...sizes);
  }

  #fail(type) {
    const { uploading } = this.#attempt;
    this.#discard();
    this.#enter(DONE);
    if (uploading && this.#upload) fireProgress(this.#upload, [type, "loadend"]);
    fireProgress(this, [type, "loadend"]);
  }

  #discard() {
    if (this.#attempt?.exchange) abortRequest(this.#attempt.exchange);
    [this.#attempt, this.#head, this.#chunks, this.#received, this.#decoded] = [null, NO_RESPONSE, [], 0, {}];
  }

  #enter(state) {
    this.#state = state;
    fire(this, "readystatechange");
  }

  #responseHeaders() {
    return (this.#head.combined ??= pairsOf(createHeaders(this.#head.headers, "none")));
  }

  #expectedSize() {
    return Number(this.#head.headers.find(([name]) => name === "content-length")?.[1]) || 0;
  }

  #bytes() {
    if (this.#chunks.length !== 1) this.#chunks = [concatBytes(this.#chunks)];
    return this.#chunks[0];
  }

  #text() {
    return (this.#decoded.text ??= decodeText(this.#bytes(), this.#override?.charset || this.#head.charset));
  }

  #object(type) {
    if (this.#state !== DONE || this.#head === NO_RESPONSE) return null;
    return (this.#decoded.object ??= this.#decodeAs(
      type,
      (this.#override ?? this.#head).mimeType || "text/xml",
    ));
  }

  #decodeAs(type, mimeType) {
    if (type === "arraybuffer") return this.#bytes().buffer;
    if (type === "blob") return load("file/blob.js").createBlob(this.#bytes(), mimeType);
    if (type === "document") return parseDocument(this.#text(), mimeType, this.#responseType === "document");
    try {
      return JSON.parse(decodeUtf8(this.#bytes()));
    } catch {
      return null;
    }
  }
}
defineInterface(XMLHttpRequest, {
  constants: { UNSENT, OPENED, HEADERS_RECEIVED, LOADING, DONE },
  events: ["readystatechange"],
});
if (isWorker()) delete XMLHttpRequest.prototype.responseXML;

function encodeDocument(document) {
  const isHtml = document.contentType === "text/html";
  const markup = new (builtin("XMLSerializer"))().serializeToString(document);
  const bytes = encodeUtf8(isHtml ? document.documentElement.outerHTML : markup);
  return { bytes, type: `${isHtml ? "text/html" : "application/xml"};charset=UTF-8` };
}

function parseDocument(text, mimeType, acceptsHtml) {
  const Parser = builtin("DOMParser");
  if (mimeType === "text/html") return acceptsHtml ? new Parser().parseFromString(text, mimeType) : null;
  if (!/[/+]xml$/.test(mimeType)) return null;
  const document = new Parser().parseFromString(text, "application/xml");
  return document.getElementsByTagName("parsererror").length > 0 ? null : document;
}

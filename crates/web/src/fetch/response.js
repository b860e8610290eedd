// https://fetch.spec.whatwg.org/#response-class

import { encodeUtf8 } from "../encoding/text.js";
import { defineInterface, toByteString, toDictionary } from "../idl/idl.js";
import { extractBody, includeBodyMixin } from "./body.js";
import { Headers, copyHeaders, createHeaders } from "./headers.js";
import { resolveUrl } from "./network.js";

export const NULL_BODY_STATUSES = [101, 103, 204, 205, 304];
const REDIRECT_STATUSES = [301, 302, 303, 307, 308];
const BLANK = { type: "default", url: "", redirected: false, status: 0, statusText: "", body: null };

/** A response whose `headers`, given as pairs, cannot be changed. */
export let createResponse;
export let responseStateOf;

export class Response {
  #state;

  constructor(body = null, init = undefined) {
    const { status = 200, statusText = "", headers } = toDictionary(init);
    const state = { ...BLANK, status: status & 0xffff, statusText: toByteString(statusText) };
    if (state.status < 200 || state.status > 599) {
      throw new RangeError(`The status provided (${state.status}) is outside the range [200, 599].`);
    }
    state.headers = new Headers(headers);
    if (body !== null) {
      if (NULL_BODY_STATUSES.includes(state.status)) throw new TypeError("This status cannot have a body.");
      state.body = extractBody(body, state.headers);
    }
    this.#state = state;
  }

  static error() {
    return createResponse({ type: "error", headers: [] });
  }

  static redirect(url, status = 302) {
    const location = resolveUrl(url);
    if (location === null) throw new TypeError(`Failed to parse URL from ${url}`);
    if (!REDIRECT_STATUSES.includes(+status)) throw new RangeError("Invalid status code");
    return createResponse({ status: +status, headers: [["location", location]] });
  }

  static json(data, init = undefined) {
    const text = JSON.stringify(data);
    if (text === undefined) throw new TypeError("The data is not JSON serializable");
    const response = new Response(encodeUtf8(text), init);
    const { headers } = response.#state;
    if (!headers.has("content-type")) headers.set("content-type", "application/json");
    return response;
  }

  get type() {
    return this.#state.type;
  }

  get url() {
    return this.#state.url;
  }

  get redirected() {
    return this.#state.redirected;
  }

  get status() {
    return this.#state.status;
  }

  get ok() {
    return this.#state.status >= 200 && this.#state.status <= 299;
  }

  get statusText() {
    return this.#state.statusText;
  }

  get headers() {
    return this.#state.headers;
  }

  clone() {
    const state = this.#state;
    const copy = new Response();
    copy.#state = { ...state, headers: copyHeaders(state.headers), body: state.body?.clone() ?? null };
    return copy;
  }

  static {
    createResponse = (state) => {
      const response = new Response();
      response.#state = { ...BLANK, ...state, headers: createHeaders(state.headers, "immutable") };
      return response;
    };
    responseStateOf = (response) => response.#state;
    includeBodyMixin(this, responseStateOf);
  }
}
defineInterface(Response);

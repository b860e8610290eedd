// https://fetch.spec.whatwg.org/#request-class

import { builtin, defineInterface, isObject, requireArguments, toDictionary, toEnum } from "../idl/idl.js";
import { extractBody, includeBodyMixin } from "./body.js";
import { Headers, createHeaders, pairsOf, toMethod } from "./headers.js";
import { resolveUrl } from "./network.js";

/** The members that are one of a few words; the first is the default. */
const CHOICES = {
  mode: ["cors", "no-cors", "same-origin"],
  credentials: ["same-origin", "omit", "include"],
  cache: ["default", "no-store", "reload", "no-cache", "force-cache", "only-if-cached"],
  redirect: ["follow", "error", "manual"],
};
const DEFAULTS = {
  method: "GET",
  destination: "",
  referrer: "about:client",
  referrerPolicy: "",
  integrity: "",
  keepalive: false,
  duplex: "half",
  ...Object.fromEntries(Object.entries(CHOICES).map(([name, words]) => [name, words[0]])),
};

function toUrl(text) {
  const url = resolveUrl(text);
  if (url === null) throw new TypeError(`Failed to parse URL from ${text}`);
  if (/^https?:\/\/[^/]*@/.test(url)) throw new TypeError("A request's URL cannot include credentials.");
  return url;
}

function applyOptions(state, init) {
  for (const name in CHOICES) {
    if (init[name] !== undefined) state[name] = toEnum(init[name], CHOICES[name], name);
  }
  for (const name of ["referrer", "referrerPolicy", "integrity"]) {
    if (init[name] !== undefined) state[name] = `${init[name]}`;
  }
  if (init.method !== undefined) state.method = toMethod(init.method);
  if (init.keepalive !== undefined) state.keepalive = Boolean(init.keepalive);
  if (init.signal !== undefined) state.signal = init.signal;
  if (state.signal !== null && !(isObject(state.signal) && "aborted" in state.signal)) {
    throw new TypeError("Failed to convert value to 'AbortSignal'.");
  }
  if (state.mode === "no-cors" && !["GET", "HEAD", "POST"].includes(state.method)) {
    throw new TypeError(`'${state.method}' is unsupported in no-cors mode.`);
  }
}

export let stateOf;

export class Request {
  #state;

  constructor(input, init = undefined) {
    requireArguments(arguments, 1, "Request");
    init = toDictionary(init);
    const source = isObject(input) && #state in input ? input.#state : null;
    const state = source ? { ...source } : { ...DEFAULTS, url: toUrl(input), signal: null, body: null };
    applyOptions(state, init);
    const headers = init.headers === undefined ? source?.headers : new Headers(init.headers);
    state.headers = createHeaders(headers ? pairsOf(headers) : [], "request");
    const body = init.body;
    if ((body ?? state.body) !== null && (state.method === "GET" || state.method === "HEAD")) {
      throw new TypeError("Request with GET/HEAD method cannot have body.");
    }
    state.body = body == null ? (state.body?.take() ?? null) : extractBody(body, state.headers);
    this.#state = state;
  }

  get signal() {
    return (this.#state.signal ??= new (builtin("AbortController"))().signal);
  }

  clone() {
    const state = this.#state;
    const copy = new Request(state.url);
    const headers = createHeaders(pairsOf(state.headers), "request");
    copy.#state = { ...state, headers, body: state.body?.clone() ?? null };
    return copy;
  }

  static {
    stateOf = (request) => request.#state;
  }
}
for (const name of ["url", "headers", ...Object.keys(DEFAULTS)]) {
  const get = function () {
    return stateOf(this)[name];
  };
  Object.defineProperty(Request.prototype, name, { get, configurable: true });
}
includeBodyMixin(Request, stateOf);
defineInterface(Request);

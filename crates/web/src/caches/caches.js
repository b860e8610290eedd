// Caches lie in their origin's ordered map, beside IndexedDB and within the same quota:
//
//   CACHE_NAMES                          `{ lastId, caches }`, where each cache is `[name, id]`, oldest first
//   CACHE_ENTRIES + id + " " + url + " " the entries for that URL, as `{ order, request, response }`
//
// Unlike the standard's, a cache that has been deleted is empty for those who still hold it.

import { queueTask } from "../events/helpers.js";
import { Body } from "../fetch/body.js";
import { fetch } from "../fetch/fetch.js";
import { createHeaders, pairsOf } from "../fetch/headers.js";
import { Request, stateOf } from "../fetch/request.js";
import { createResponse, responseStateOf } from "../fetch/response.js";
import { INTERNAL, checkInternal, deferred, domException, requireArguments, tagOf, toDictionary } from "../idl/idl.js";
import {
  CACHE_ENTRIES,
  CACHE_NAMES,
  commit,
  createJournal,
  erase,
  read,
  rollBack,
  startingWith,
  write,
} from "../indexeddb/map.js";

/** Runs `steps(journal, catalogue)` in a task. What they write is kept only if they succeed. */
function transact(steps) {
  const [{ promise, resolve, reject }, journal] = [deferred(), createJournal()];
  queueTask(() => {
    try {
      const old = read(journal, CACHE_NAMES) ?? '{"lastId":0,"caches":[]}';
      const catalogue = JSON.parse(old);
      const [result, after] = [steps(journal, catalogue), JSON.stringify(catalogue)];
      if (after !== old) write(journal, CACHE_NAMES, after);
      commit(journal);
      resolve(result);
    } catch (error) {
      rollBack(journal);
      reject(error);
    }
  });
  return promise;
}

const prefixOf = (id) => `${CACHE_ENTRIES}${id} `;
const before = (url, marks) => url.split(marks)[0];
const placeOf = (id, url) => `${prefixOf(id)}${before(url, "#")} `;
const headerOf = (pairs, name) => pairs.find(([key]) => key === name)?.[1];
const variedNames = ({ headers }) => (headerOf(headers, "vary") ?? "").toLowerCase().split(/\s*,\s*/);

function describeRequest(input) {
  const { url, method, headers } = stateOf(tagOf(input) === "Request" ? input : new Request(input));
  return { url, method, headers: pairsOf(headers) };
}

function checkCacheable({ url, method }) {
  if (!/^https?:/.test(url) || method !== "GET") throw new TypeError("Only GET requests over HTTP(S) can be cached.");
}

/** https://w3c.github.io/ServiceWorker/#request-matches-cached-item-algorithm */
function matches(query, { request, response }, { ignoreMethod, ignoreSearch, ignoreVary }) {
  const marks = ignoreSearch ? /[?#]/ : "#";
  const agrees = (name) => headerOf(query.headers, name) === headerOf(request.headers, name);
  return (
    (ignoreMethod || query.method === "GET") &&
    before(query.url, marks) === before(request.url, marks) &&
    (ignoreVary || variedNames(response).every(agrees))
  );
}

/** The entries that match `query`, or with none all of them, oldest first. */
function find(journal, id, query, options) {
  let prefix = prefixOf(id);
  if (query) prefix = options.ignoreSearch ? prefix + before(query.url, /[?#]/) : placeOf(id, query.url);
  return startingWith(journal, prefix)
    .flatMap(([, text]) => JSON.parse(text))
    .filter((entry) => !query || matches(query, entry, options))
    .sort((first, second) => first.order - second.order);
}

function changeEntries(journal, id, url, change) {
  const entries = change(JSON.parse(read(journal, placeOf(id, url))) ?? []);
  write(journal, placeOf(id, url), entries.length > 0 ? JSON.stringify(entries) : null);
}

/** Reads the response's body. */
async function toEntry(request, facade) {
  const { type, url, redirected, status, statusText, headers, body } = responseStateOf(facade);
  const response = { type, url, redirected, status, statusText, headers: pairsOf(headers) };
  if (status === 206) throw new TypeError("A partial response cannot be cached.");
  if (variedNames(response).includes("*")) throw new TypeError("A response with 'Vary: *' cannot be cached.");
  return { request, response: { ...response, body: body && (await body.read()).toBase64() } };
}

const toResponse = ({ response }) =>
  createResponse({
    ...response,
    body: response.body === null ? null : Body.ofBytes(Uint8Array.fromBase64(response.body)),
  });

function toRequest({ request: { url, headers } }) {
  const request = new Request(url);
  stateOf(request).headers = createHeaders(headers, "immutable");
  return request;
}

export class Cache {
  #id;

  constructor(token = undefined, id = 0) {
    checkInternal(token);
    this.#id = id;
  }

  async match(request, options = undefined) {
    requireArguments(arguments, 1, "match");
    const [entry] = await this.#find(request, options);
    return entry && toResponse(entry);
  }

  async matchAll(request = undefined, options = undefined) {
    return Object.freeze((await this.#find(request, options)).map(toResponse));
  }

  async keys(request = undefined, options = undefined) {
    return Object.freeze((await this.#find(request, options)).map(toRequest));
  }

  async add(request) {
    requireArguments(arguments, 1, "add");
    await this.#add([request]);
  }

  async addAll(requests) {
    await this.#add([...requests]);
  }

  async put(request, response) {
    request = describeRequest(request);
    checkCacheable(request);
    await this.#store([await toEntry(request, response)]);
  }

  async delete(request, options = undefined) {
    requireArguments(arguments, 1, "delete");
    [request, options] = [describeRequest(request), toDictionary(options)];
    return await transact((journal) => {
      const doomed = find(journal, this.#id, request, options);
      for (const { order, request } of doomed)
        changeEntries(journal, this.#id, request.url, (all) => all.filter((entry) => entry.order !== order));
      return doomed.length > 0;
    });
  }

  #find(request, options) {
    [request, options] = [request === undefined ? null : describeRequest(request), toDictionary(options)];
    return transact((journal) => find(journal, this.#id, request, options));
  }

  async #add(inputs) {
    const requests = inputs.map(describeRequest);
    requests.forEach(checkCacheable);
    const [responses, entries] = [inputs.map((input) => fetch(input)), []];
    // Only the first failure is the caller's to see.
    for (const response of responses) response.catch(() => {});
    for (const [index, pending] of responses.entries()) {
      const [request, response] = [requests[index], await pending];
      if (!response.ok) throw new TypeError(`The request for ${request.url} failed.`);
      if (entries.some((entry) => matches(request, entry, {})))
        throw domException("InvalidStateError", `${request.url} is listed twice.`);
      entries.push(await toEntry(request, response));
    }
    await this.#store(entries);
  }

  #store(entries) {
    return transact((journal, catalogue) => {
      if (!catalogue.caches.some(([, id]) => id === this.#id)) return;
      for (const entry of entries) {
        const others = (all) => all.filter((other) => !matches(entry.request, other, {}));
        const added = { ...entry, order: ++catalogue.lastId };
        changeEntries(journal, this.#id, entry.request.url, (all) => [...others(all), added]);
      }
    });
  }
}

/** Runs `steps(journal, catalogue, index)`, with the place of the cache that the first of `args` names. */
function withName(args, method, steps) {
  requireArguments(args, 1, method);
  const name = `${args[0]}`;
  const isNamed = ([other]) => other === name;
  return transact((journal, catalogue) => steps(journal, catalogue, catalogue.caches.findIndex(isNamed)));
}

export class CacheStorage {
  constructor(token = undefined) {
    checkInternal(token);
  }

  async open(name) {
    return await withName(arguments, "open", (_, catalogue, index) => {
      if (index < 0) catalogue.caches.push([`${name}`, ++catalogue.lastId]);
      return new Cache(INTERNAL, catalogue.caches.at(index)[1]);
    });
  }

  async has(_name) {
    return await withName(arguments, "has", (_, __, index) => index >= 0);
  }

  async delete(_name) {
    return await withName(arguments, "delete", (journal, { caches }, index) => {
      if (index >= 0) erase(journal, prefixOf(caches.splice(index, 1)[0][1]));
      return index >= 0;
    });
  }

  async keys() {
    return await transact((_, { caches }) => caches.map(([name]) => name));
  }

  async match(request, options = undefined) {
    requireArguments(arguments, 1, "match");
    [request, options] = [describeRequest(request), toDictionary(options)];
    const isWanted = ([name]) => options.cacheName === undefined || name === `${options.cacheName}`;
    const [entry] = await transact((journal, { caches }) =>
      caches.filter(isWanted).flatMap(([, id]) => find(journal, id, request, options)),
    );
    return entry && toResponse(entry);
  }
}

export const caches = new CacheStorage(INTERNAL);

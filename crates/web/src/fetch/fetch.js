// https://fetch.spec.whatwg.org/#fetch-method and https://w3c.github.io/beacon/

import { deferred } from "../idl/idl.js";
import { Body } from "./body.js";
import { pairsOf } from "./headers.js";
import { abortRequest, isSafelistedHeader, sendRequest } from "./network.js";
import { Request, stateOf } from "./request.js";
import { NULL_BODY_STATUSES, createResponse } from "./response.js";

const MAX_BEACON_BYTES = 65536;

export function fetch(input, init = undefined) {
  const outcome = deferred();
  try {
    const request = stateOf(new Request(input, init));
    const bytes = request.body?.takeBytes();
    // A streamed upload is gathered first.
    if (bytes === null)
      request.body
        .read()
        .then((all) => send(request, all, outcome))
        .catch(outcome.reject);
    else send(request, bytes, outcome);
  } catch (error) {
    outcome.reject(error);
  }
  return outcome.promise;
}

function send(request, bytes, { resolve, reject }) {
  const { signal } = request;
  if (signal?.aborted) throw signal.reason;
  const body = new Body(() => finish(null));
  const finish = (failure) => {
    signal?.removeEventListener("abort", onAbort);
    abortRequest(exchange);
    if (failure) reject(failure.error);
    body.end(failure);
  };
  const onAbort = () => finish({ error: signal.reason });
  const exchange = sendRequest(
    { ...request, headers: pairsOf(request.headers), body: bytes },
    {
      head(head) {
        const hasBody =
          head.status !== 0 && request.method !== "HEAD" && !NULL_BODY_STATUSES.includes(head.status);
        resolve(createResponse({ ...head, body: hasBody ? body : null }));
      },
      chunk: (chunk) => body.push(chunk),
      // Libraries recognise a network failure by this exact text; the cause goes into the page's report.
      end: (failed) => finish(failed ? { error: new TypeError("Failed to fetch") } : null),
    },
  );
  signal?.addEventListener("abort", onAbort);
}

export function sendBeacon(url, data = null) {
  const request = stateOf(new Request(`${url}`, { method: "POST", body: data, credentials: "include" }));
  if (!request.url.startsWith("http")) throw new TypeError("Beacons are only supported over HTTP(S).");
  const body = request.body?.takeBytes();
  if (body?.length > MAX_BEACON_BYTES) return false;
  const headers = pairsOf(request.headers);
  const mode = headers.every(([name, value]) => isSafelistedHeader(name, value)) ? "no-cors" : "cors";
  sendRequest({ ...request, headers, body, mode, background: true }, { head() {}, chunk() {}, end() {} });
  return true;
}

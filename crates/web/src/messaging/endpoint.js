// One end of a channel, behind a `MessagePort` or a worker. It is plain data, so it can move between realms.

import { queueTask } from "../events/helpers.js";
import { domException, fire, isObject, load, sharedByPage } from "../idl/idl.js";

/** The endpoint of each `MessagePort`. A message to another window is packed in that window's realm. */
export const endpoints = (sharedByPage().endpoints ??= new WeakMap());

/** Takes the endpoint out of a port that is being transferred. */
export function detach(port) {
  const endpoint = endpoints.get(port);
  if (!endpoint) throw domException("DataCloneError", "The port has already been transferred.");
  endpoints.delete(port);
  endpoint.receiver = null;
  return endpoint;
}

/** Two entangled endpoints. */
export function createEndpoints() {
  const first = { peer: null, waiting: [], receiver: null };
  first.peer = { peer: first, waiting: [], receiver: null };
  return [first, first.peer];
}

/** `options` is a transfer list, or `{ transfer }`. */
export function pack(value, options) {
  // Schedulers post thousands of these, and need no cloning.
  if (options === undefined && !isObject(value) && typeof value !== "symbol") return { primitive: value };
  return load("clone/clone.js").serialize(value, options?.[Symbol.iterator] ? options : options?.transfer);
}

export function deliver(message, target, origin = "") {
  const init =
    "primitive" in message ? { data: message.primitive } : load("clone/clone.js").deserialize(message);
  init.origin = origin;
  fire(target, "message", init, "MessageEvent");
}

export function post(endpoint, value, options) {
  const message = pack(value, options);
  const peer = endpoint?.peer;
  peer?.waiting.push(message);
  peer?.receiver?.();
}

/** From now on, the endpoint's messages are events at `target`. */
export function listen(endpoint, target) {
  const receive = () => {
    if (endpoint.receiver === receiver && endpoint.waiting.length > 0)
      deliver(endpoint.waiting.shift(), target);
  };
  const receiver = () => queueTask(receive);
  endpoint.receiver = receiver;
  endpoint.waiting.forEach(receiver);
}

/** What the peer has already been sent still reaches it. */
export function disentangle(endpoint) {
  if (endpoint.peer) endpoint.peer.peer = null;
  Object.assign(endpoint, { peer: null, waiting: [], receiver: null });
}

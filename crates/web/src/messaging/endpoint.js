// What `MessagePort`, workers and `BroadcastChannel` share. Endpoints and messages are native handles.

import { domException, fire, sharedByOrigin } from "../idl/idl.js";

const { read, send, stopReceiving, write } = import.meta;
export const { createEndpoints, disentangle, receive } = import.meta;

/** The endpoint of each `MessagePort`. */
export const endpoints = (sharedByOrigin().endpoints ??= new WeakMap());

/** Takes the endpoint out of a port that is being transferred. */
export function detach(port) {
  const endpoint = endpoints.get(port);
  if (!endpoint) throw domException("DataCloneError", "The port has already been transferred.");
  endpoints.delete(port);
  stopReceiving(endpoint);
  return endpoint;
}

/** `options` is a transfer list, or `{ transfer }`. */
export const pack = (value, options) => write(value, options?.[Symbol.iterator] ? options : options?.transfer);

export const unpack = (message) => read(message).data;

export function deliver(message, target, origin = "") {
  fire(target, "message", { ...read(message), origin }, "MessageEvent");
}

export function post(endpoint, value, options) {
  const message = pack(value, options);
  if (endpoint) send(endpoint, message);
}

/** From now on, the endpoint's messages are events at `target`, unless they go somewhere already. */
export function listen(endpoint, target) {
  receive(endpoint, (message) => deliver(message, target));
}

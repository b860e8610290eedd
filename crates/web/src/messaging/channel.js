// https://html.spec.whatwg.org/multipage/web-messaging.html#channel-messaging

import { INTERNAL, builtin, checkInternal, defineInterface, requireArguments } from "../idl/idl.js";
import { createEndpoints, disentangle, endpoints, listen, post } from "./endpoint.js";

export class MessagePort extends builtin("EventTarget") {
  constructor(token = undefined, endpoint = null) {
    checkInternal(token);
    super();
    endpoints.set(this, endpoint);
  }

  postMessage(message, options = undefined) {
    requireArguments(arguments, 1, "postMessage");
    post(endpoints.get(this), message, options);
  }

  start() {
    const endpoint = endpoints.get(this);
    if (endpoint) listen(endpoint, this);
  }

  close() {
    if (endpoints.has(this)) disentangle(endpoints.get(this));
  }
}
defineInterface(MessagePort, { events: ["message", "messageerror"] });

// Setting `onmessage` also starts the port.
const { start } = MessagePort.prototype;
const { set: setHandler } = Object.getOwnPropertyDescriptor(MessagePort.prototype, "onmessage");
Object.defineProperty(MessagePort.prototype, "onmessage", {
  set(handler) {
    setHandler.call(this, handler);
    start.call(this);
  },
});

export const createPort = (endpoint) => new MessagePort(INTERNAL, endpoint);

export class MessageChannel {
  #ports = createEndpoints().map(createPort);

  get port1() {
    return this.#ports[0];
  }

  get port2() {
    return this.#ports[1];
  }
}
defineInterface(MessageChannel);

// https://html.spec.whatwg.org/multipage/workers.html#dedicated-workers-and-the-worker-interface

import { queueTask } from "../events/helpers.js";
import { builtin, defineInterface, fire, requireArguments, toDictionary, toEnum } from "../idl/idl.js";
import { createEndpoints, disentangle, listen, post, receive, unpack } from "../messaging/endpoint.js";

const { close, spawn } = import.meta;

export class Worker extends builtin("EventTarget") {
  #endpoint;
  #errors;
  #realm;

  constructor(url, options = undefined) {
    requireArguments(arguments, 1, "Worker");
    super();
    const { name = "", type = "classic" } = toDictionary(options);
    const isModule = toEnum(type, ["classic", "module"], "WorkerType") === "module";
    const [own, endpoint] = createEndpoints();
    const [ownErrors, errors] = createEndpoints();
    receive(ownErrors, (message) => {
      const init = unpack(message);
      const isUnhandled = fire(this, "error", init, init && "ErrorEvent");
      if (init && isUnhandled) fire(globalThis, "error", init, "ErrorEvent");
    });
    this.#endpoint = own;
    this.#errors = ownErrors;
    this.#realm = spawn({ url: `${url}`, name, isModule }, { endpoint, errors });
    listen(own, this);
  }

  postMessage(message, options = undefined) {
    requireArguments(arguments, 1, "postMessage");
    post(this.#endpoint, message, options);
  }

  terminate() {
    disentangle(this.#endpoint);
    disentangle(this.#errors);
    close(this.#realm);
  }
}
defineInterface(Worker, { events: ["message", "messageerror", "error"] });

// The rest runs in the worker's realm.

/** An error that none of the worker's own listeners handles goes on to its `Worker` object. */
export function forwardErrors(scope, errors) {
  scope.addEventListener("error", (event) => {
    const { message, filename, lineno, colno } = event;
    const init = { message, filename, lineno, colno, cancelable: true };
    queueTask(() => event.defaultPrevented || post(errors, init));
  });
}

export function started(scope, endpoint, errors, loaded) {
  if (loaded) listen(endpoint, scope);
  else post(errors, undefined);
}

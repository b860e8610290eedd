// https://w3c.github.io/IndexedDB/#request-api

import { setParent } from "../events/helpers.js";
import {
  INTERNAL,
  builtin,
  checkInternal,
  createEvent,
  defineInterface,
  domException,
  toDictionary,
} from "../idl/idl.js";

export const invalidState = (message) => domException("InvalidStateError", message);

/** The state behind `facade`, the `IDBRequest` that scripts see. */
export class Request {
  done = false;
  result;
  error = null;

  constructor(source, transaction, Facade = IDBRequest) {
    this.source = source;
    this.facade = new Facade(INTERNAL, this);
    this.join(transaction);
  }

  /** `transaction` is an `IDBTransaction`, or null. */
  join(transaction) {
    this.transaction = transaction;
    if (this.source) setParent(this.facade, transaction);
  }

  settle(result, error = null) {
    [this.done, this.result, this.error] = [true, result, error];
  }

  /** Settles it, and gives the event to fire. */
  succeed(result) {
    this.settle(result);
    return [this.facade, createEvent("success")];
  }

  fail(error) {
    this.settle(undefined, error);
    return [this.facade, createEvent("error", { bubbles: true, cancelable: true })];
  }
}

export class IDBRequest extends builtin("EventTarget") {
  #request;

  constructor(token = undefined, request = null) {
    checkInternal(token);
    super();
    this.#request = request;
  }

  get result() {
    return this.#finished().result;
  }

  get error() {
    return this.#finished().error;
  }

  get source() {
    return this.#request.source;
  }

  get transaction() {
    return this.#request.transaction;
  }

  get readyState() {
    return this.#request.done ? "done" : "pending";
  }

  #finished() {
    if (!this.#request.done) throw invalidState("The request has not finished.");
    return this.#request;
  }
}
defineInterface(IDBRequest, { events: ["success", "error"] });

export class IDBOpenDBRequest extends IDBRequest {}
defineInterface(IDBOpenDBRequest, { events: ["blocked", "upgradeneeded"] });

export class IDBVersionChangeEvent extends builtin("Event") {
  #oldVersion;
  #newVersion;

  constructor(type, init = undefined) {
    super(type, init);
    ({ oldVersion: this.#oldVersion = 0, newVersion: this.#newVersion = null } = toDictionary(init));
  }

  get oldVersion() {
    return this.#oldVersion;
  }

  get newVersion() {
    return this.#newVersion;
  }
}
defineInterface(IDBVersionChangeEvent);

export const versionChange = (type, oldVersion, newVersion) =>
  new IDBVersionChangeEvent(type, { oldVersion, newVersion });

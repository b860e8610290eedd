// https://w3c.github.io/IndexedDB/#transaction-construct
//
// A database runs one transaction at a time, a request per task, and commits it when a task finds no request
// left. Unlike the standard's, a transaction accepts requests from any task until then.

import { queueTask, setParent } from "../events/helpers.js";
import { INTERNAL, builtin, checkInternal, defineInterface, domException, fire } from "../idl/idl.js";
import { DOMStringList, Request, invalidState } from "./request.js";
import { IDBObjectStore } from "./store.js";
import { Tables } from "./tables.js";

/** The state behind `facade`, the `IDBTransaction` that scripts see. */
export class Transaction {
  /** "active", "committing" or "finished". */
  state = "active";
  error = null;
  /** Called with whether it committed, just before and just after the final event. */
  onFinishing = null;
  onFinished = null;
  /** `{ operation, request }`, in order. */
  #jobs = [];
  #nextJob = 0;

  /** `stores` is its scope; an upgrade's is the schema's own, live list. */
  constructor(connection, stores, mode) {
    Object.assign(this, { connection, stores, mode });
    this.tables = new Tables(connection.name);
    this.facade = new IDBTransaction(INTERNAL, this);
    setParent(this.facade, connection.facade);
    if (connection.shared.transactions.push(this) === 1) this.resume();
  }

  resume() {
    queueTask(() => this.#step());
  }

  checkActive() {
    if (this.state !== "active")
      throw domException("TransactionInactiveError", "The transaction has finished.");
  }

  checkWritable() {
    this.checkActive();
    if (this.mode === "readonly") throw domException("ReadOnlyError", "The transaction is read-only.");
  }

  checkUpgrading() {
    if (this.mode !== "versionchange")
      throw invalidState("The database is not running a version change transaction.");
    this.checkActive();
  }

  /** Queues `operation(tables)`, whose outcome goes to `request`. With none, a failure aborts. */
  enqueue(operation, request = null) {
    this.#jobs.push({ operation, request });
  }

  /** The `IDBRequest` of a new operation. */
  request(source, operation) {
    const request = new Request(source, this.facade);
    this.enqueue(operation, request);
    return request.facade;
  }

  abort(error) {
    if (this.state === "finished") return;
    [this.state, this.error] = ["finished", error];
    this.tables.rollBack();
    for (const { request } of this.#jobs.splice(this.#nextJob)) {
      queueTask(() => request?.fail(domException("AbortError", "The transaction was aborted.")));
    }
    queueTask(() => this.#finish(false));
  }

  #step() {
    if (this.state === "finished") return;
    if (this.#nextJob === this.#jobs.length) return this.#commit();
    const { operation, request } = this.#jobs[this.#nextJob];
    this.#jobs[this.#nextJob++] = null;
    try {
      const result = operation(this.tables);
      request?.succeed(result);
    } catch (error) {
      // A write that met the quota may be half done, so no listener can save the transaction.
      if (!request || request.fail(error) || error.name === "QuotaExceededError") this.abort(error);
    }
    this.resume();
  }

  #commit() {
    try {
      if (this.mode === "versionchange") this.tables.writeSchema(this.connection.schema);
    } catch (error) {
      return this.abort(error);
    }
    this.tables.commit();
    this.state = "finished";
    this.#finish(true);
  }

  #finish(committed) {
    const { transactions } = this.connection.shared;
    const position = transactions.indexOf(this);
    transactions.splice(position, 1);
    if (position === 0) transactions[0]?.resume();
    this.onFinishing?.(committed);
    fire(this.facade, committed ? "complete" : "abort", { bubbles: !committed });
    this.onFinished?.(committed);
    this.connection.closeIfIdle();
  }
}

export class IDBTransaction extends builtin("EventTarget") {
  #transaction;
  /** The `IDBObjectStore` of each store that has been asked for. */
  #handles = new Map();

  constructor(token = undefined, transaction = null) {
    checkInternal(token);
    super();
    this.#transaction = transaction;
  }

  get objectStoreNames() {
    return new DOMStringList(this.#transaction.stores);
  }

  get mode() {
    return this.#transaction.mode;
  }

  get durability() {
    return "default";
  }

  get db() {
    return this.#transaction.connection.facade;
  }

  get error() {
    return this.#transaction.error;
  }

  objectStore(name) {
    if (this.#transaction.state === "finished") throw invalidState("The transaction has finished.");
    const store = findTable(this.#transaction.stores, name);
    if (!this.#handles.has(store))
      this.#handles.set(store, new IDBObjectStore(INTERNAL, this.#transaction, store));
    return this.#handles.get(store);
  }

  commit() {
    this.#active().state = "committing";
  }

  abort() {
    this.#active().abort(null);
  }

  #active() {
    if (this.#transaction.state !== "active") throw invalidState("The transaction has finished.");
    return this.#transaction;
  }
}
defineInterface(IDBTransaction, { events: ["abort", "complete", "error"] });

export function findTable(tables, name) {
  const table = tables.find((table) => table.name === `${name}`);
  if (!table) throw domException("NotFoundError", `The object store or index '${name}' was not found.`);
  return table;
}

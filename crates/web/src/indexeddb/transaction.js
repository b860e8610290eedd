// https://w3c.github.io/IndexedDB/#transaction-construct
//
// A transaction serves one request per task, once the earlier ones that it conflicts with have finished.
// Unlike the standard's, a new one stays active for the tasks that were already queued.

import { queueFiring, queueTask, setParent } from "../events/helpers.js";
import { INTERNAL, builtin, checkInternal, createEvent, defineInterface, domException } from "../idl/idl.js";
import { Request, invalidState } from "./request.js";
import { IDBObjectStore } from "./store.js";
import { namesOf } from "./string_list.js";
import { Tables } from "./tables.js";

/** What every transaction reads and an upgrade writes, beside the ids of stores. */
const SCHEMA = "schema";

const abortError = () => domException("AbortError", "The transaction was aborted.");

/** The state behind `facade`, the `IDBTransaction` that scripts see. */
export class Transaction {
  /** "active", "inactive", "committing" or "finished". */
  state = "active";
  error = null;
  /** An upgrade's part: called at once on an abort, and with whether it committed after the final event. */
  onAbort = null;
  onFinished = null;
  /** `{ operation, request }`, in order. */
  #jobs = [];
  #nextJob = 0;
  #turn;

  /** `stores` is its scope; an upgrade's is the schema's own, live list. */
  constructor(connection, stores, mode, durability = "default") {
    Object.assign(this, { connection, stores, mode, durability });
    this.tables = new Tables(connection.name);
    this.facade = new IDBTransaction(INTERNAL, this);
    setParent(this.facade, connection.facade);
    connection.transactions.add(this);
    const ids = stores.map(({ id }) => id);
    const uses = { readonly: [[SCHEMA, ...ids], []], readwrite: [[SCHEMA], ids], versionchange: [[], [SCHEMA]] };
    queueTask(() => this.#deactivate());
    this.#turn = connection.database.schedule.add(...uses[mode], () => queueFiring(this.#step()));
  }

  /** Lets others go ahead. Whatever has not been committed is undone. */
  release() {
    this.tables.rollBack();
    this.connection.transactions.delete(this);
    this.#turn.end();
  }

  checkActive() {
    if (this.state !== "active")
      throw domException("TransactionInactiveError", "The transaction is not active.");
  }

  checkWritable() {
    this.checkActive();
    if (this.mode === "readonly") throw domException("ReadOnlyError", "The transaction is read-only.");
  }

  checkUpgrading() {
    if (this.mode !== "versionchange")
      throw invalidState("The database is not running a version change transaction.");
  }

  /** Runs a page's getters, which must not use the transaction. */
  whileInactive(steps) {
    this.state = "inactive";
    try {
      return steps();
    } finally {
      if (this.state === "inactive") this.state = "active";
    }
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

  /** Fires an event whose listeners may make requests. Tells whether one of them cancelled it. */
  *fireWhileActive(targetAndEvent) {
    if (this.state === "inactive") this.state = "active";
    const { cancelled, threw } = yield targetAndEvent;
    if (threw && this.state === "active") this.abort(abortError());
    this.#deactivate();
    return cancelled;
  }

  abort(error) {
    if (this.state === "finished") return;
    [this.state, this.error] = ["finished", error];
    this.tables.rollBack();
    this.onAbort?.();
    queueFiring(this.#finish(false));
  }

  #deactivate() {
    if (this.state === "active") this.state = "inactive";
  }

  *#step() {
    if (this.state === "finished") return;
    if (this.#nextJob === this.#jobs.length) return yield* this.#commit();
    const { operation, request } = this.#jobs[this.#nextJob];
    this.#jobs[this.#nextJob++] = null;
    let result;
    try {
      result = operation(this.tables);
    } catch (error) {
      const isHandled = request && (yield* this.fireWhileActive(request.fail(error)));
      // A write that met the quota may be half done, so no listener can save the transaction.
      if (!isHandled || error.name === "QuotaExceededError") this.abort(error);
      return this.#proceed();
    }
    if (request) yield* this.fireWhileActive(request.succeed(result));
    this.#proceed();
  }

  #proceed() {
    if (this.state === "inactive" && this.#nextJob === this.#jobs.length) this.state = "committing";
    queueFiring(this.#step());
  }

  *#commit() {
    try {
      if (this.mode === "versionchange") this.tables.writeSchema(this.connection.schema);
    } catch (error) {
      return this.abort(error);
    }
    this.tables.commit();
    this.state = "finished";
    yield* this.#finish(true);
  }

  *#finish(committed) {
    for (const { request } of this.#jobs.splice(this.#nextJob)) if (request) yield request.fail(abortError());
    if (this.mode === "versionchange") this.connection.upgrade = null;
    yield [this.facade, createEvent(committed ? "complete" : "abort", { bubbles: !committed })];
    this.onFinished?.(committed);
    this.release();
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
    return namesOf(this.#transaction.stores);
  }

  get mode() {
    return this.#transaction.mode;
  }

  get durability() {
    return this.#transaction.durability;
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
    if (this.#transaction.state !== "active") throw invalidState("The transaction is not active.");
    this.#transaction.state = "committing";
  }

  abort() {
    if (!this.#transaction.state.endsWith("active")) throw invalidState("The transaction has finished.");
    this.#transaction.abort(null);
  }
}
defineInterface(IDBTransaction, { events: ["abort", "complete", "error"] });

export function findTable(tables, name) {
  const table = tables.find((table) => table.name === `${name}`);
  if (!table) throw domException("NotFoundError", `The object store or index '${name}' was not found.`);
  return table;
}

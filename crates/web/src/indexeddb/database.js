// https://w3c.github.io/IndexedDB/#database-interface

import { queueFiring } from "../events/helpers.js";
import {
  INTERNAL,
  builtin,
  checkInternal,
  defineInterface,
  domException,
  isActive,
  isObject,
  toDictionary,
  toEnum,
} from "../idl/idl.js";
import { toKeyPath } from "./keys.js";
import { invalidState, versionChange } from "./request.js";
import { Schedule } from "./schedule.js";
import { unusedName } from "./store.js";
import { namesOf } from "./string_list.js";
import { Transaction, findTable } from "./transaction.js";

/** What the connections of all the origin's frames and workers to one database have in common. */
export class Database {
  connections = new Set();
  schedule = new Schedule();
  /** The requests to open or delete it, as `{ start, isAlive }`. The first is being served. */
  #turns = [];
  /** What the first of them does once it is alone. */
  onAllClosed = null;

  takeTurn(turn) {
    this.forgetDead();
    if (this.#turns.push(turn) === 1) turn.start();
  }

  endTurn() {
    this.#turns.shift();
    this.onAllClosed = null;
    while (this.#turns[0]?.isAlive() === false) this.#turns.shift();
    this.#turns[0]?.start();
  }

  /** A removed frame or an ended worker runs no more tasks, so others must not wait for it. */
  forgetDead() {
    for (const connection of [...this.connections].filter((connection) => !connection.isAlive())) {
      for (const transaction of connection.transactions) transaction.release();
      connection.close();
    }
    if (this.#turns[0]?.isAlive() === false) this.endTurn();
  }
}

/** The state behind `facade`, the `IDBDatabase` that scripts see. */
export class Connection {
  closing = false;
  /** The version change transaction, while there is one. */
  upgrade = null;
  /** The unfinished ones. */
  transactions = new Set();
  isAlive = isActive;

  constructor(name, schema, database) {
    Object.assign(this, { name, schema, database });
    this.facade = new IDBDatabase(INTERNAL, this);
    database.connections.add(this);
  }

  askToClose(newVersion) {
    queueFiring(this.#announce(newVersion));
  }

  *#announce(newVersion) {
    if (!this.closing) yield [this.facade, versionChange("versionchange", this.schema.version, newVersion)];
  }

  close() {
    this.closing = true;
    this.closeIfIdle();
  }

  closeIfIdle() {
    const { connections } = this.database;
    if (!this.closing || this.transactions.size > 0) return;
    if (connections.delete(this) && connections.size === 0) this.database.onAllClosed?.();
  }
}

export class IDBDatabase extends builtin("EventTarget") {
  #connection;

  constructor(token = undefined, connection = null) {
    checkInternal(token);
    super();
    this.#connection = connection;
  }

  get name() {
    return this.#connection.name;
  }

  get version() {
    return this.#connection.schema.version;
  }

  get objectStoreNames() {
    return namesOf(this.#connection.schema.stores);
  }

  transaction(storeNames, mode = "readonly", options = undefined) {
    const connection = this.#connection;
    const { durability = "default" } = toDictionary(options);
    toEnum(durability, ["default", "strict", "relaxed"], "IDBTransactionDurability");
    if (connection.upgrade) throw invalidState("A version change transaction is running.");
    if (connection.closing) throw invalidState("The database connection is closing.");
    const names = isObject(storeNames) && storeNames[Symbol.iterator] ? storeNames : [storeNames];
    const stores = new Set(Array.from(names, (name) => findTable(connection.schema.stores, name)));
    if (stores.size === 0) throw domException("InvalidAccessError", "The storeNames parameter was empty.");
    mode = toEnum(mode, ["readonly", "readwrite"], "IDBTransactionMode");
    connection.database.forgetDead();
    return new Transaction(connection, [...stores], mode, `${durability}`).facade;
  }

  close() {
    this.#connection.close();
  }

  createObjectStore(name, options = undefined) {
    const { upgrade, schema } = this.#upgrading();
    const { keyPath: path = null, autoIncrement } = toDictionary(options);
    const keyPath = path === null ? null : toKeyPath(path);
    name = unusedName(schema.stores, name);
    if (autoIncrement && (keyPath === "" || Array.isArray(keyPath))) {
      throw domException("InvalidAccessError", "A key generator needs a key path that names one property.");
    }
    schema.stores.push({
      id: ++schema.lastId,
      name,
      keyPath,
      autoIncrement: Boolean(autoIncrement),
      indexes: [],
    });
    return upgrade.facade.objectStore(name);
  }

  deleteObjectStore(name) {
    const { upgrade, schema } = this.#upgrading();
    const [store] = schema.stores.splice(schema.stores.indexOf(findTable(schema.stores, name)), 1);
    const contents = { ...store };
    store.indexes = [];
    upgrade.enqueue((tables) => tables.clear(contents));
  }

  #upgrading() {
    if (!this.#connection.upgrade)
      throw invalidState("The database is not running a version change transaction.");
    this.#connection.upgrade.checkActive();
    return this.#connection;
  }
}
defineInterface(IDBDatabase, { events: ["abort", "close", "error", "versionchange"] });

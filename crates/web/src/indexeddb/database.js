// https://w3c.github.io/IndexedDB/#database-interface

import {
  INTERNAL,
  builtin,
  checkInternal,
  defineInterface,
  domException,
  isObject,
  toDictionary,
  toEnum,
} from "../idl/idl.js";
import { toKeyPath } from "./keys.js";
import { DOMStringList, fireVersionChange, invalidState } from "./request.js";
import { unusedName } from "./store.js";
import { Transaction, findTable } from "./transaction.js";

/** The state behind `facade`, the `IDBDatabase` that scripts see. */
export class Connection {
  closing = false;
  /** The version change transaction, while there is one. */
  upgrade = null;

  /** `shared` is what all the page's connections to this database have in common; see factory.js. */
  constructor(name, schema, shared) {
    Object.assign(this, { name, schema, shared });
    this.facade = new IDBDatabase(INTERNAL, this);
    shared.connections.add(this);
  }

  askToClose(newVersion) {
    if (!this.closing) fireVersionChange(this.facade, "versionchange", this.schema.version, newVersion);
  }

  close() {
    this.closing = true;
    this.closeIfIdle();
  }

  closeIfIdle() {
    const { transactions, connections } = this.shared;
    if (!this.closing || transactions.some(({ connection }) => connection === this)) return;
    if (connections.delete(this) && connections.size === 0) this.shared.onAllClosed?.();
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
    return new DOMStringList(this.#connection.schema.stores);
  }

  transaction(storeNames, mode = "readonly") {
    const connection = this.#connection;
    mode = toEnum(mode, ["readonly", "readwrite"], "IDBTransactionMode");
    if (connection.upgrade) throw invalidState("A version change transaction is running.");
    if (connection.closing) throw invalidState("The database connection is closing.");
    const names = isObject(storeNames) && storeNames[Symbol.iterator] ? storeNames : [storeNames];
    const stores = new Set(Array.from(names, (name) => findTable(connection.schema.stores, name)));
    if (stores.size === 0) throw domException("InvalidAccessError", "The storeNames parameter was empty.");
    return new Transaction(connection, [...stores], mode).facade;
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
    upgrade.enqueue((tables) => tables.clear(store));
  }

  #upgrading() {
    if (!this.#connection.upgrade)
      throw invalidState("The database is not running a version change transaction.");
    this.#connection.upgrade.checkActive();
    return this.#connection;
  }
}
defineInterface(IDBDatabase, { events: ["abort", "close", "error", "versionchange"] });

// Opening and deleting databases: https://w3c.github.io/IndexedDB/#factory-interface

import { queueFiring, queueTask } from "../events/helpers.js";
import {
  INTERNAL,
  checkInternal,
  defineInterface,
  domException,
  enforceRange,
  isActive,
  requireArguments,
  sharedByOrigin,
} from "../idl/idl.js";
import { Connection, Database } from "./database.js";
import { buildImported } from "./import.js";
import { encodeKey } from "./keys.js";
import { IDBOpenDBRequest, Request, versionChange } from "./request.js";
import { Tables, listDatabases } from "./tables.js";
import { Transaction } from "./transaction.js";

const databases = (sharedByOrigin().databases ??= new Map());

/** A request that `steps(attempt)` serve once those before it have called `attempt.finish`. */
function takeTurn(name, steps) {
  buildImported();
  if (!databases.has(name)) databases.set(name, new Database());
  const [database, tables] = [databases.get(name), new Tables(name)];
  const request = new Request(null, null, IDBOpenDBRequest);
  function* announce(settle) {
    yield settle();
    database.endTurn();
  }
  const finish = (settle) => queueFiring(announce(settle));
  const start = () => queueTask(() => steps({ name, database, tables, request, schema: tables.readSchema(), finish }));
  database.takeTurn({ start, isAlive: isActive });
  return request.facade;
}

/** Asks the other connections to close, and runs the `steps` when they have. */
function whenAlone({ database, request, schema }, newVersion, steps) {
  function* wait() {
    database.forgetDead();
    if (database.connections.size === 0) return yield* steps;
    database.onAllClosed = () => {
      database.onAllClosed = null;
      queueFiring(steps);
    };
    const isBlocked = [...database.connections].some((connection) => !connection.closing);
    if (isBlocked) yield [request.facade, versionChange("blocked", schema.version, newVersion)];
  }
  for (const connection of database.connections) connection.askToClose(newVersion);
  queueFiring(wait());
}

function open(attempt, version = attempt.schema.version || 1) {
  const { name, database, request, schema, finish } = attempt;
  if (version < schema.version) {
    const message = `The requested version (${version}) is less than the existing version (${schema.version}).`;
    finish(() => request.fail(domException("VersionError", message)));
  } else if (version === schema.version) {
    const connection = new Connection(name, schema, database);
    finish(() => request.succeed(connection.facade));
  } else whenAlone(attempt, version, upgrade(attempt, version));
}

/** Gives a function that puts the schema back as it is now. Its objects stay the same, since handles refer to them. */
function remember(schema) {
  const { version, stores } = schema;
  const before = [...stores];
  const copies = before.flatMap((store) => [store, ...store.indexes]).map((table) => [table, { ...table }]);
  return () => {
    schema.version = version;
    for (const store of stores.splice(0, Infinity, ...before)) store.indexes = [];
    for (const [table, copy] of copies) Object.assign(table, copy);
  };
}

function* upgrade({ name, database, request, schema, finish }, version) {
  const [oldVersion, restore] = [schema.version, remember(schema)];
  const connection = new Connection(name, Object.assign(schema, { version }), database);
  const transaction = (connection.upgrade = new Transaction(connection, schema.stores, "versionchange"));
  transaction.onAbort = restore;
  transaction.onFinished = (committed) => {
    request.join(null);
    if (!committed) connection.close();
    const aborted = () => domException("AbortError", "The version change transaction was aborted.");
    finish(() => (connection.closing ? request.fail(aborted()) : request.succeed(connection.facade)));
  };
  request.settle(connection.facade);
  request.join(transaction.facade);
  yield* transaction.fireWhileActive([request.facade, versionChange("upgradeneeded", oldVersion, version)]);
}

function* drop({ database, tables, request, schema }) {
  tables.dropDatabase();
  tables.commit();
  request.settle(undefined);
  yield [request.facade, versionChange("success", schema.version, null)];
  database.endTurn();
}

export class IDBFactory {
  constructor(token = undefined) {
    checkInternal(token);
  }

  open(name, version = undefined) {
    requireArguments(arguments, 1, "open");
    if (version !== undefined) version = enforceRange(version, Number.MAX_SAFE_INTEGER);
    if (version === 0) throw new TypeError("The version must not be 0.");
    return takeTurn(`${name}`, (attempt) => open(attempt, version));
  }

  deleteDatabase(name) {
    requireArguments(arguments, 1, "deleteDatabase");
    return takeTurn(`${name}`, (attempt) => whenAlone(attempt, null, drop(attempt)));
  }

  async databases() {
    buildImported();
    return listDatabases();
  }

  cmp(first, second) {
    requireArguments(arguments, 2, "cmp");
    [first, second] = [encodeKey(first), encodeKey(second)];
    return (first > second) - (first < second);
  }
}
defineInterface(IDBFactory);

export const indexedDB = new IDBFactory(INTERNAL);

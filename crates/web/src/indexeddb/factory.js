// Opening and deleting databases: https://w3c.github.io/IndexedDB/#factory-interface

import { queueTask } from "../events/helpers.js";
import {
  INTERNAL,
  checkInternal,
  defineInterface,
  domException,
  requireArguments,
  sharedByOrigin,
} from "../idl/idl.js";
import { Connection } from "./database.js";
import { encodeKey } from "./keys.js";
import { IDBOpenDBRequest, Request, fireVersionChange } from "./request.js";
import { Tables, listDatabases } from "./tables.js";
import { Transaction } from "./transaction.js";

/** By name, for the origin's frames and workers alike: `{ connections, transactions, turns, onAllClosed }`. */
const databases = (sharedByOrigin().databases ??= new Map());

/** A request that `steps(attempt)` serve once those before it have called `attempt.finish`. */
function takeTurn(name, steps) {
  if (!databases.has(name)) databases.set(name, { connections: new Set(), transactions: [], turns: [] });
  const [shared, tables] = [databases.get(name), new Tables(name)];
  const request = new Request(null, null, IDBOpenDBRequest);
  const finish = (announce) =>
    queueTask(() => {
      shared.turns.shift();
      shared.turns[0]?.();
      announce();
    });
  const turn = () =>
    queueTask(() => steps({ name, shared, tables, request, schema: tables.readSchema(), finish }));
  if (shared.turns.push(turn) === 1) turn();
  return request.facade;
}

/** Asks the other connections to close, and goes on when they have. */
function whenAlone({ shared, request, schema }, newVersion, proceed) {
  for (const connection of shared.connections) queueTask(() => connection.askToClose(newVersion));
  queueTask(() => {
    if (shared.connections.size === 0) return proceed();
    shared.onAllClosed = () => {
      shared.onAllClosed = null;
      queueTask(proceed);
    };
    const isBlocked = [...shared.connections].some((connection) => !connection.closing);
    if (isBlocked) fireVersionChange(request.facade, "blocked", schema.version, newVersion);
  });
}

function open(attempt, version = attempt.schema.version || 1) {
  const { name, shared, request, schema, finish } = attempt;
  if (version < schema.version) {
    const message = `The requested version (${version}) is less than the existing version (${schema.version}).`;
    finish(() => request.fail(domException("VersionError", message)));
  } else if (version === schema.version) {
    const connection = new Connection(name, schema, shared);
    finish(() => request.succeed(connection.facade));
  } else whenAlone(attempt, version, () => upgrade(attempt, version));
}

function upgrade({ name, shared, tables, request, schema, finish }, version) {
  const connection = new Connection(name, { ...schema, version }, shared);
  const transaction = (connection.upgrade = new Transaction(connection, schema.stores, "versionchange"));
  transaction.onFinishing = () => {
    connection.upgrade = null;
    connection.schema = tables.readSchema();
  };
  transaction.onFinished = (committed) => {
    request.join(null);
    if (committed && !connection.closing) return finish(() => request.succeed(connection.facade));
    connection.close();
    finish(() => request.fail(domException("AbortError", "The version change transaction was aborted.")));
  };
  request.settle(connection.facade);
  request.join(transaction.facade);
  fireVersionChange(request.facade, "upgradeneeded", schema.version, version);
}

function remove(attempt) {
  const { tables, request, schema, finish } = attempt;
  whenAlone(attempt, null, () => {
    tables.dropDatabase();
    tables.commit();
    finish(() => {
      request.settle(undefined);
      fireVersionChange(request.facade, "success", schema.version, null);
    });
  });
}

export class IDBFactory {
  constructor(token = undefined) {
    checkInternal(token);
  }

  open(name, version = undefined) {
    requireArguments(arguments, 1, "open");
    if (version !== undefined) {
      version = Math.trunc(version);
      if (!(version >= 1 && Number.isSafeInteger(version)))
        throw new TypeError("The version must be a positive integer.");
    }
    return takeTurn(`${name}`, (attempt) => open(attempt, version));
  }

  deleteDatabase(name) {
    requireArguments(arguments, 1, "deleteDatabase");
    return takeTurn(`${name}`, remove);
  }

  async databases() {
    return listDatabases();
  }

  cmp(first, second) {
    [first, second] = [encodeKey(first), encodeKey(second)];
    return (first > second) - (first < second);
  }
}
defineInterface(IDBFactory);

export const indexedDB = new IDBFactory(INTERNAL);

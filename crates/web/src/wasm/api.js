// https://webassembly.github.io/spec/js-api/ and https://webassembly.github.io/spec/web-api/

import { asInterface } from "../bindings/interfaces.js";
import { queueTask } from "../events/helpers.js";
import { deferred, enforceRange, isObject, load, requireArguments, toDictionary, toEnum, viewOf } from "../idl/idl.js";

const { validateBytes, compileBytes, listImports, listExports, findSections, link, kindOf } = import.meta;
const { createMemory, growMemory, memoryBuffer, createGlobal, getGlobal, setGlobal } = import.meta;
const { createTable, tableLength, growTable, getElement, setElement } = import.meta;

const MAX_TABLE_LENGTH = 10_000_000;
const { defineProperty, setPrototypeOf } = Object;
const hidden = (value) => ({ value, writable: true, configurable: true });

function defineError(name) {
  const Failure = function (message, options = undefined) {
    return Reflect.construct(Error, [message, options], new.target ?? Failure);
  };
  const members = { constructor: hidden(Failure), name: hidden(name), message: hidden("") };
  defineProperty(Failure, "name", { value: name });
  defineProperty(Failure, "prototype", { value: Object.create(Error.prototype, members), writable: false });
  return setPrototypeOf(Failure, Error);
}

export const [CompileError, LinkError, RuntimeError] = ["CompileError", "LinkError", "RuntimeError"].map(defineError);

/** `initial` and `maximum`. */
function toLimits(descriptor) {
  const initial = enforceRange(descriptor.initial);
  const given = descriptor.maximum;
  const maximum = given === undefined ? undefined : enforceRange(given);
  if (maximum < initial) throw new RangeError("The maximum is below the initial size.");
  return [initial, maximum];
}

function check(object, kind) {
  if (kindOf(object) !== kind) throw new TypeError(`The receiver is not a WebAssembly.${kind}.`);
  return object;
}

/** The handle of a module, for structured cloning too. `undefined` for any other value. */
export let handleOf;
/** The module with this handle. */
export let moduleFor;
/** Passed to a constructor, with what it would otherwise have made. */
const READY = Symbol("ready");

class Module {
  #handle;

  constructor(bytes) {
    this.#handle = bytes === READY ? arguments[1] : compileBytes(bytes);
  }

  static {
    handleOf = (value) => (isObject(value) && #handle in value ? value.#handle : undefined);
    moduleFor = (handle) => new Module(READY, handle);
  }

  static imports(module) {
    return listImports(handleOf(module));
  }

  static exports(module) {
    return listExports(handleOf(module));
  }

  static customSections(module, name) {
    requireArguments(arguments, 2, "customSections");
    return findSections(handleOf(module), name);
  }
}

function checkImports(imports) {
  if (imports !== undefined && !isObject(imports)) throw new TypeError("The imports must be an object.");
}

/** A value for each of the module's imports. */
function readImports(handle, imports) {
  checkImports(imports);
  return listImports(handle).map(({ module, name }) => {
    const namespace = imports?.[module];
    if (!isObject(namespace)) throw new TypeError(`Import "${module}": the module is not an object or function.`);
    return namespace[name];
  });
}

class Instance {
  #exports;

  constructor(module, imports = undefined) {
    const handle = handleOf(module);
    this.#exports = module === READY ? imports : link(handle, readImports(handle, imports));
  }

  get exports() {
    return this.#exports;
  }
}

export class Memory {
  constructor(descriptor) {
    const limits = toLimits(toDictionary(descriptor));
    if (descriptor.shared) throw new TypeError("Shared memory is not supported.");
    createMemory(this, ...limits);
  }

  get buffer() {
    return memoryBuffer(this);
  }

  grow(delta) {
    return growMemory(check(this, "Memory"), enforceRange(delta));
  }
}

export class Table {
  constructor(descriptor, value = undefined) {
    const element = toEnum(toDictionary(descriptor).element, ["anyfunc", "externref"], "TableKind");
    const [initial, maximum] = toLimits(descriptor);
    if (initial > MAX_TABLE_LENGTH) throw new RangeError("The table is too long.");
    createTable(this, element === "anyfunc", initial, maximum, ...(value === undefined ? [] : [value]));
  }

  get length() {
    return tableLength(this);
  }

  grow(delta, ...value) {
    return growTable(check(this, "Table"), enforceRange(delta), ...value);
  }

  get(index) {
    return getElement(check(this, "Table"), enforceRange(index));
  }

  set(index, ...value) {
    setElement(check(this, "Table"), enforceRange(index), ...value);
  }
}

export class Global {
  constructor(descriptor, value = undefined) {
    const isMutable = Boolean(toDictionary(descriptor).mutable);
    createGlobal(this, `${descriptor?.value}`, isMutable, value);
  }

  get value() {
    return getGlobal(this);
  }

  set value(value) {
    setGlobal(this, value);
  }

  valueOf() {
    return getGlobal(this);
  }
}

/** A promise of what `steps` gives in a later task. */
function later(steps) {
  const { promise, resolve, reject } = deferred();
  queueTask(() => {
    try {
      resolve(steps());
    } catch (error) {
      reject(error);
    }
  });
  return promise;
}

function compileLater(bytes) {
  const copy = viewOf(bytes)?.slice();
  if (!copy) throw new TypeError("The module's bytes must be an ArrayBuffer or a view of one.");
  return later(() => new Module(copy));
}

function instantiateLater(module, imports) {
  const values = readImports(handleOf(module), imports);
  return later(() => new Instance(READY, link(handleOf(module), values)));
}

async function instantiateWhenCompiled(compiling, imports) {
  const module = await compiling;
  return { module, instance: await instantiateLater(module, imports) };
}

async function compileResponse(source) {
  const response = await source;
  if (!(response instanceof load("fetch/response.js").Response)) throw new TypeError("The source is not a Response.");
  if (response.headers.get("content-type")?.trim().toLowerCase() !== "application/wasm") {
    throw new TypeError("Incorrect response MIME type. Expected 'application/wasm'.");
  }
  if (!response.ok) throw new TypeError("HTTP status code is not ok");
  return new Module(await response.arrayBuffer());
}

/** An operation that returns a promise rejects it rather than throw. */
const attempt = async (steps) => await steps();

export const WebAssembly = {
  validate: (bytes) => validateBytes(bytes),
  compile: (bytes) => attempt(() => compileLater(bytes)),
  instantiate: (source, imports = undefined) =>
    attempt(() => {
      checkImports(imports);
      if (handleOf(source)) return instantiateLater(source, imports);
      return instantiateWhenCompiled(compileLater(source), imports);
    }),
  compileStreaming: (source) => compileResponse(source),
  instantiateStreaming: (source, imports = undefined) => instantiateWhenCompiled(compileResponse(source), imports),
};

defineProperty(WebAssembly, Symbol.toStringTag, { value: "WebAssembly", configurable: true });
for (const Class of [Module, Instance, Memory, Table, Global]) {
  asInterface(Class, `WebAssembly.${Class.name}`);
  defineProperty(WebAssembly, Class.name, hidden(Class));
}
for (const Failure of [CompileError, LinkError, RuntimeError])
  defineProperty(WebAssembly, Failure.name, hidden(Failure));

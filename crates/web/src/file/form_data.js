// https://xhr.spec.whatwg.org/#interface-formdata

import {
  defineInterface,
  definePairIterators,
  isObject,
  load,
  requireArguments,
  tagOf,
  toUsvString,
} from "../idl/idl.js";

const { formEntries } = import.meta;

function createEntry(args, method) {
  requireArguments(args, 2, method);
  const [name, value, fileName] = args;
  if (!isObject(value) || !load("file/blob.js").isBlob(value)) {
    if (args.length > 2)
      throw new TypeError(`Failed to execute '${method}': parameter 2 is not of type 'Blob'.`);
    return [toUsvString(name), toUsvString(value)];
  }
  if (tagOf(value) === "File" && fileName === undefined) return [toUsvString(name), value];
  const { File } = load("file/blob.js");
  return [toUsvString(name), new File([value], fileName ?? "blob", value)];
}

/** The live list of `[name, string or File]`; `null` for anything but a `FormData`. */
export let entriesOf;
export let createFormData;

export class FormData {
  #entries = [];

  constructor(form = undefined, submitter = null) {
    if (form !== undefined) this.#entries = formEntries(form, submitter);
  }

  append(name, value) {
    this.#entries.push(createEntry(arguments, "append"));
  }

  set(name, value) {
    const entry = createEntry(arguments, "set");
    const first = this.#entries.findIndex(([key]) => key === entry[0]);
    this.#entries = this.#entries.filter(([key]) => key !== entry[0]);
    this.#entries.splice(first < 0 ? this.#entries.length : first, 0, entry);
  }

  delete(name) {
    name = toUsvString(name);
    this.#entries = this.#entries.filter(([key]) => key !== name);
  }

  get(name) {
    return this.#named(name)[0] ?? null;
  }

  getAll(name) {
    return this.#named(name);
  }

  has(name) {
    return this.#named(name).length > 0;
  }

  #named(name) {
    name = toUsvString(name);
    return this.#entries.filter(([key]) => key === name).map(([, value]) => value);
  }

  static {
    entriesOf = (value) => (isObject(value) && #entries in value ? value.#entries : null);
    createFormData = (entries) => {
      const formData = new FormData();
      formData.#entries = entries;
      return formData;
    };
  }
}
defineInterface(FormData);
definePairIterators(FormData, entriesOf);

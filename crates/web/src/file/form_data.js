// https://xhr.spec.whatwg.org/#interface-formdata

import {
  Brand,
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

/** `{ entries }`. */
const lists = new Brand("FormData");

/** The live list of `[name, string or File]`; `null` for anything but a `FormData`. */
export const entriesOf = (value) => lists.get(value)?.entries ?? null;

export function createFormData(entries) {
  const formData = new FormData();
  lists.of(formData).entries = entries;
  return formData;
}

function valuesNamed(formData, name) {
  name = toUsvString(name);
  return lists.of(formData).entries.flatMap(([key, value]) => (key === name ? [value] : []));
}

export class FormData {
  constructor(form = undefined, submitter = null) {
    lists.set(this, { entries: form === undefined ? [] : formEntries(form, submitter) });
  }

  append(name, value) {
    lists.of(this).entries.push(createEntry(arguments, "append"));
  }

  set(name, value) {
    const [list, entry] = [lists.of(this), createEntry(arguments, "set")];
    const first = list.entries.findIndex(([key]) => key === entry[0]);
    list.entries = list.entries.filter(([key]) => key !== entry[0]);
    list.entries.splice(first < 0 ? list.entries.length : first, 0, entry);
  }

  delete(name) {
    const list = lists.of(this);
    name = toUsvString(name);
    list.entries = list.entries.filter(([key]) => key !== name);
  }

  get(name) {
    return valuesNamed(this, name)[0] ?? null;
  }

  getAll(name) {
    return valuesNamed(this, name);
  }

  has(name) {
    return valuesNamed(this, name).length > 0;
  }
}
defineInterface(FormData);
definePairIterators(FormData, entriesOf);

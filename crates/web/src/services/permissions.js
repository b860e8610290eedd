// Without an inspector there is nobody to ask, so only the window's own clipboard is granted.
// https://w3c.github.io/permissions/

import { INTERNAL, builtin, checkInternal, defineInterface } from "../idl/idl.js";

const { decision } = import.meta;

export const stateOf = (name) => decision(name) ?? (name.startsWith("clipboard-") ? "granted" : "denied");

export class PermissionStatus extends builtin("EventTarget") {
  #name;

  constructor(token = undefined, name = undefined) {
    checkInternal(token);
    super();
    this.#name = name;
  }

  get name() {
    return this.#name;
  }

  get state() {
    return stateOf(this.#name);
  }
}
defineInterface(PermissionStatus, { events: ["change"] });

export class Permissions {
  constructor(token = undefined) {
    checkInternal(token);
  }

  async query({ name }) {
    if (name === undefined) throw new TypeError("The descriptor has no name.");
    return new PermissionStatus(INTERNAL, `${name}`);
  }
}

export const permissions = new Permissions(INTERNAL);

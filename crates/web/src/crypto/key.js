// https://w3c.github.io/webcrypto/#cryptokey-interface

import { INTERNAL, checkInternal, defineInterface, domException, isObject } from "../idl/idl.js";

export const refuse = (name, message) => {
  throw domException(name, message);
};

/** What a key holds: `{ type, extractable, algorithm, usages, material }`, all of it plain data. */
export let contentsOf;

export class CryptoKey {
  #contents;
  #algorithm;
  #usages;

  constructor(token = undefined, contents = undefined) {
    checkInternal(token);
    this.#contents = contents;
  }

  static {
    contentsOf = (key) => {
      if (isObject(key) && #contents in key) return key.#contents;
      throw new TypeError("The value is not of type 'CryptoKey'.");
    };
  }

  get type() {
    return this.#contents.type;
  }

  get extractable() {
    return this.#contents.extractable;
  }

  get algorithm() {
    const { algorithm } = this.#contents;
    const { hash, publicExponent } = algorithm;
    return (this.#algorithm ??= {
      ...algorithm,
      ...(hash && { hash: { ...hash } }),
      ...(publicExponent && { publicExponent: publicExponent.slice() }),
    });
  }

  get usages() {
    return (this.#usages ??= [...this.#contents.usages]);
  }
}
defineInterface(CryptoKey);

export const createKey = (contents) => new CryptoKey(INTERNAL, contents);

export const toBase64Url = (bytes) => bytes.toBase64({ alphabet: "base64url", omitPadding: true });

/** The bytes of a member of a JSON Web Key. */
export function jwkBytes(jwk, member) {
  const text = jwk[member];
  if (text === undefined || !/^[\w-]*$/.test(text) || text.length % 4 === 1) {
    refuse("DataError", `The JWK member "${member}" is missing or is not base64url.`);
  }
  return Uint8Array.fromBase64(text, { alphabet: "base64url" });
}

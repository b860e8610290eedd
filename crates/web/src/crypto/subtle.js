// https://w3c.github.io/webcrypto/#subtlecrypto-interface
//
// This has the checks that all algorithms share. Each algorithm is an object with:
// - `members`: for each operation that it has, the members of its dictionary;
// - `usages` by type of key, `formats`, and a JWK's `keyType` and `jwkAlgorithms(algorithm)`, the usual one first;
// - `describe(parameters)`, which gives a new key's algorithm, and a function for each operation.

import { queueTask } from "../events/helpers.js";
import { INTERNAL, builtin, checkInternal, deferred, requireArguments, toEnum } from "../idl/idl.js";
import { CURVE_ALGORITHMS } from "./curves.js";
import { contentsOf, createKey, refuse } from "./key.js";
import { HASHES, copyBytes, nameIn, readMembers, toJwk } from "./parameters.js";
import { RSA_ALGORITHMS } from "./rsa.js";
import { SECRET_ALGORITHMS, digest } from "./secrets.js";

const ALGORITHMS = { ...SECRET_ALGORITHMS, ...CURVE_ALGORITHMS, ...RSA_ALGORITHMS };
const USAGES = ["encrypt", "decrypt", "sign", "verify", "deriveKey", "deriveBits", "wrapKey", "unwrapKey"];
/** The type of key that each format holds, of an algorithm with a pair. */
const FORMATS = { raw: "public", spki: "public", pkcs8: "private", jwk: undefined };

const toFormat = (format) => toEnum(format, Object.keys(FORMATS), "KeyFormat");

function toUsages(given) {
  if (typeof given !== "object") throw new TypeError("The usages must be a sequence.");
  const usages = [...given].map((usage) => toEnum(usage, USAGES, "KeyUsage"));
  return USAGES.filter((usage) => usages.includes(usage));
}

/** The parameters for the first of `operations` that the algorithm has. */
function normalize(algorithm, ...operations) {
  const name = nameIn(ALGORITHMS, algorithm);
  const members = operations.map((operation) => ALGORITHMS[name].members[operation]).find(Boolean);
  if (!members) refuse("NotSupportedError", `${name} does not support ${operations[0]}.`);
  return { name, ...readMembers(algorithm, members) };
}

/** The algorithm, once it is clear that the key is for it and for this. */
function permit({ name }, { algorithm, usages }, usage) {
  if (algorithm.name !== name) refuse("InvalidAccessError", "key.algorithm does not match that of operation");
  if (!usages.includes(usage)) refuse("InvalidAccessError", "key.usages does not permit this operation");
  return ALGORITHMS[name];
}

function checkUsages(usages, allowed) {
  if (usages.some((usage) => !allowed.includes(usage))) {
    refuse("SyntaxError", "Cannot create a key using the specified key usages.");
  }
}

function requireUsage(usages) {
  if (usages.length === 0) refuse("SyntaxError", "Usages cannot be empty when creating a key.");
}

function generateKey(parameters, extractable, wanted) {
  const kind = ALGORITHMS[parameters.name];
  checkUsages(wanted, Object.values(kind.usages).flat());
  const algorithm = kind.describe(parameters);
  const usagesOf = (type) => wanted.filter((usage) => kind.usages[type].includes(usage));
  requireUsage(usagesOf(kind.usages.secret ? "secret" : "private"));
  const made = kind.generateKey(algorithm);
  const create = (type, material) =>
    createKey({ type, extractable: extractable || type === "public", algorithm, usages: usagesOf(type), material });
  if (kind.usages.secret) return create("secret", made);
  return { privateKey: create("private", made.private), publicKey: create("public", made.public) };
}

function checkJwk({ kty, use, key_ops: operations, ext }, kind, extractable, usages) {
  const complain = (member) => refuse("DataError", `The JWK's "${member}" does not fit what was asked for.`);
  if (kty !== kind.keyType) complain("kty");
  if (usages.length > 0 && use !== undefined && use !== (kind.sign ? "sig" : "enc")) complain("use");
  if (operations && new Set([...operations, ...usages]).size !== operations.length) complain("key_ops");
  if (ext === false && extractable) complain("ext");
}

function importKey(format, data, parameters, extractable, usages) {
  const kind = ALGORITHMS[parameters.name];
  if (!kind.formats.includes(format)) refuse("NotSupportedError", `${parameters.name} has no ${format} keys.`);
  const type = kind.usages.secret ? "secret" : (FORMATS[format] ?? (data.d === undefined ? "public" : "private"));
  checkUsages(usages, kind.usages[type]);
  if (format === "jwk") checkJwk(data, kind, extractable, usages);
  const { algorithm, material } = kind.importKey(format, data, parameters, extractable);
  if (data.alg !== undefined && kind.jwkAlgorithms?.(algorithm).includes(data.alg) === false) {
    refuse("DataError", `The JWK's "alg" does not fit the algorithm.`);
  }
  if (type !== "public") requireUsage(usages);
  return createKey({ type, extractable, algorithm, usages, material });
}

/** Bytes, or a JWK. */
function exportKey(format, key) {
  const { type, extractable, algorithm, usages } = key;
  const kind = ALGORITHMS[algorithm.name];
  if (!extractable) refuse("InvalidAccessError", "key is not extractable");
  if (!kind.formats.includes(format)) refuse("NotSupportedError", `${algorithm.name} has no ${format} keys.`);
  if (type !== "secret" && type !== (FORMATS[format] ?? type)) {
    refuse("InvalidAccessError", `A ${type} key cannot be exported as ${format}.`);
  }
  const exported = kind.exportKey(format, key);
  if (format !== "jwk") return exported;
  const jwk = {
    alg: kind.jwkAlgorithms?.(algorithm)[0],
    ext: true,
    key_ops: [...usages],
    kty: kind.keyType,
    ...exported,
  };
  const members = Object.entries(jwk).filter(([, value]) => value !== undefined);
  return Object.fromEntries(members.sort(([a], [b]) => (a < b ? -1 : 1)));
}

function parseJwk(bytes) {
  try {
    return toJwk(JSON.parse(new (builtin("TextDecoder"))().decode(bytes)));
  } catch {
    return refuse("DataError", "The unwrapped key is not a JWK.");
  }
}

/**
 * `prepare` converts the arguments now, and returns the work, which runs in a task.
 * What either throws rejects the promise, and bytes become an `ArrayBuffer`.
 */
function operate(given, count, name, prepare) {
  const { promise, resolve, reject } = deferred();
  const guarded = (steps) => () => {
    try {
      steps();
    } catch (error) {
      reject(error);
    }
  };
  guarded(() => {
    requireArguments(given, count, name);
    const work = prepare();
    const finish = (result) => resolve(ArrayBuffer.isView(result) ? result.slice().buffer : result);
    queueTask(guarded(() => finish(work())));
  })();
  return promise;
}

/** An operation on a key and bytes. */
const apply = (usage, given, algorithm, key, ...inputs) =>
  operate(given, 2 + inputs.length, usage, () => {
    const [contents, parameters] = [contentsOf(key), normalize(algorithm, usage)];
    const bytes = inputs.map(copyBytes);
    return () => permit(parameters, contents, usage)[usage](parameters, contents, ...bytes);
  });

export class SubtleCrypto {
  constructor(token = undefined) {
    checkInternal(token);
  }

  encrypt(algorithm, key, data) {
    return apply("encrypt", arguments, algorithm, key, data);
  }

  decrypt(algorithm, key, data) {
    return apply("decrypt", arguments, algorithm, key, data);
  }

  sign(algorithm, key, data) {
    return apply("sign", arguments, algorithm, key, data);
  }

  verify(algorithm, key, signature, data) {
    return apply("verify", arguments, algorithm, key, data, signature);
  }

  digest(algorithm, data) {
    return operate(arguments, 2, "digest", () => {
      const [name, bytes] = [nameIn(HASHES, algorithm), copyBytes(data)];
      return () => digest(name, bytes);
    });
  }

  generateKey(algorithm, extractable, keyUsages) {
    return operate(arguments, 3, "generateKey", () => {
      const [usages, parameters] = [toUsages(keyUsages), normalize(algorithm, "generateKey")];
      return () => generateKey(parameters, Boolean(extractable), usages);
    });
  }

  deriveKey(algorithm, baseKey, derivedKeyType, extractable, keyUsages) {
    return operate(arguments, 5, "deriveKey", () => {
      const [base, usages, parameters] = [contentsOf(baseKey), toUsages(keyUsages), normalize(algorithm, "deriveBits")];
      const [derived, sizing] = [normalize(derivedKeyType, "importKey"), normalize(derivedKeyType, "getLength")];
      return () => {
        const kind = permit(parameters, base, "deriveKey");
        const secret = kind.deriveBits(parameters, base, ALGORITHMS[sizing.name].getLength(sizing));
        return importKey("raw", secret, derived, Boolean(extractable), usages);
      };
    });
  }

  deriveBits(algorithm, baseKey, length = null) {
    return operate(arguments, 2, "deriveBits", () => {
      const [base, bits] = [contentsOf(baseKey), length === null ? null : length >>> 0];
      const parameters = normalize(algorithm, "deriveBits");
      return () => permit(parameters, base, "deriveBits").deriveBits(parameters, base, bits);
    });
  }

  importKey(format, keyData, algorithm, extractable, keyUsages) {
    return operate(arguments, 5, "importKey", () => {
      const [form, usages, parameters] = [toFormat(format), toUsages(keyUsages), normalize(algorithm, "importKey")];
      const data = form === "jwk" ? toJwk(keyData) : copyBytes(keyData);
      return () => importKey(form, data, parameters, Boolean(extractable), usages);
    });
  }

  exportKey(format, key) {
    return operate(arguments, 2, "exportKey", () => {
      const [form, contents] = [toFormat(format), contentsOf(key)];
      return () => exportKey(form, contents);
    });
  }

  wrapKey(format, key, wrappingKey, wrapAlgorithm) {
    return operate(arguments, 4, "wrapKey", () => {
      const [form, contents, wrapping] = [toFormat(format), contentsOf(key), contentsOf(wrappingKey)];
      const parameters = normalize(wrapAlgorithm, "wrapKey", "encrypt");
      return () => {
        const kind = permit(parameters, wrapping, "wrapKey");
        const exported = exportKey(form, contents);
        const bytes = form === "jwk" ? new (builtin("TextEncoder"))().encode(JSON.stringify(exported)) : exported;
        return kind.encrypt(parameters, wrapping, bytes);
      };
    });
  }

  unwrapKey(format, wrappedKey, unwrappingKey, unwrapAlgorithm, unwrappedKeyAlgorithm, extractable, keyUsages) {
    return operate(arguments, 7, "unwrapKey", () => {
      const [form, unwrapping, usages] = [toFormat(format), contentsOf(unwrappingKey), toUsages(keyUsages)];
      const parameters = normalize(unwrapAlgorithm, "unwrapKey", "decrypt");
      const [unwrapped, wrapped] = [normalize(unwrappedKeyAlgorithm, "importKey"), copyBytes(wrappedKey)];
      return () => {
        const bytes = permit(parameters, unwrapping, "unwrapKey").decrypt(parameters, unwrapping, wrapped);
        return importKey(form, form === "jwk" ? parseJwk(bytes) : bytes, unwrapped, Boolean(extractable), usages);
      };
    });
  }
}

export const createSubtle = () => new SubtleCrypto(INTERNAL);

// The algorithms with one secret key: AES, HMAC, HKDF and PBKDF2. A key's material is its bytes.

import { jwkBytes, refuse, toBase64Url } from "./key.js";

const { randomBytes, signHmac, verifyHmac, hkdf, pbkdf2, cbc, ctr, gcm, keyWrap } = import.meta;
export const { digest } = import.meta;

const NONE = new Uint8Array();
const WRAPPING = ["wrapKey", "unwrapKey"];
const TAG_BITS = [32, 64, 96, 104, 112, 120, 128];

/** What AES and HMAC share. `describe(parameters, bits)` gives the algorithm of a key of that size. */
const storable = (describe) => ({
  formats: ["raw", "jwk"],
  keyType: "oct",
  importKey(format, data, parameters) {
    const material = format === "jwk" ? jwkBytes(data, "k") : data;
    return { algorithm: describe(parameters, material.length * 8), material };
  },
  exportKey: (format, { material }) => (format === "jwk" ? { k: toBase64Url(material) } : material),
});

function aesBits(bits, complaint) {
  return [128, 192, 256].includes(bits) ? bits : refuse(complaint, "An AES key must have 128, 192 or 256 bits.");
}

/** `run(parameters, key, data, isForward)` serves both directions. */
function aes(mode, members, run) {
  const operations = mode === "KW" ? WRAPPING : ["encrypt", "decrypt"];
  const getLength = ({ length }) => aesBits(length, "OperationError");
  return {
    ...storable(({ name }, bits) => ({ name, length: aesBits(bits, "DataError") })),
    members: {
      generateKey: { length: "short" },
      getLength: { length: "short" },
      importKey: {},
      [operations[0]]: members,
      [operations[1]]: members,
    },
    usages: { secret: [...operations, ...WRAPPING] },
    jwkAlgorithms: ({ length }) => [`A${length}${mode}`],
    getLength,
    describe: (parameters) => ({ name: parameters.name, length: getLength(parameters) }),
    generateKey: ({ length }) => randomBytes(length / 8),
    encrypt: (parameters, { material }, data) => run(parameters, material, data, true),
    decrypt: (parameters, { material }, data) => run(parameters, material, data, false),
  };
}

function runGcm({ iv, additionalData = NONE, tagLength = 128 }, key, data, isForward) {
  if (!TAG_BITS.includes(tagLength)) refuse("OperationError", `The tag must have one of ${TAG_BITS} bits.`);
  return gcm(key, data, isForward, iv, additionalData, tagLength / 8);
}

/** The first `bits` of `bytes`, in as many bytes as hold them. */
export function firstBits(bytes, bits) {
  const kept = bytes.slice(0, Math.ceil(bits / 8));
  if (bits % 8) kept[kept.length - 1] &= 0xff << (8 - (bits % 8));
  return kept;
}

const HMAC_MEMBERS = { hash: "hash", length: "long?" };
const blockBits = (hash) => (["SHA-1", "SHA-256"].includes(hash.name) ? 512 : 1024);

const HMAC = {
  ...storable(({ name, hash, length }, bits) => {
    length ??= bits;
    if (bits === 0 || length > bits || length <= bits - 8) refuse("DataError", "The HMAC key has the wrong length.");
    return { name, hash, length };
  }),
  members: { generateKey: HMAC_MEMBERS, getLength: HMAC_MEMBERS, importKey: HMAC_MEMBERS, sign: {}, verify: {} },
  usages: { secret: ["sign", "verify"] },
  jwkAlgorithms: ({ hash }) => [hash.name.replace("SHA-", "HS")],
  getLength({ hash, length = blockBits(hash) }) {
    if (length === 0) throw new TypeError("An HMAC key cannot be empty.");
    return length;
  },
  describe: ({ name, hash, length = blockBits(hash) }) =>
    length > 0 ? { name, hash, length } : refuse("OperationError", "An HMAC key cannot be empty."),
  generateKey: ({ length }) => firstBits(randomBytes(Math.ceil(length / 8)), length),
  sign: (_, { algorithm, material }, data) => signHmac(algorithm.hash.name, material, data),
  verify: (_, { algorithm, material }, data, signature) => verifyHmac(algorithm.hash.name, material, data, signature),
};

const derivation = (members, derive) => ({
  members: { deriveBits: { hash: "hash", ...members, salt: "bytes" }, getLength: {}, importKey: {} },
  usages: { secret: ["deriveKey", "deriveBits"] },
  formats: ["raw"],
  getLength: () => null,
  importKey(_, material, { name }, extractable) {
    if (extractable) refuse("SyntaxError", `A key for ${name} cannot be extractable.`);
    return { algorithm: { name }, material };
  },
  deriveBits(parameters, { material }, bits) {
    if (bits === null || bits % 8) refuse("OperationError", "The length must be a multiple of 8.");
    if (parameters.iterations === 0) refuse("OperationError", "The number of iterations cannot be 0.");
    const { hash, salt, info, iterations } = parameters;
    return bits === 0 ? NONE : derive(hash.name, material, salt, info ?? iterations, bits / 8);
  },
});

export const SECRET_ALGORITHMS = {
  "AES-CBC": aes("CBC", { iv: "bytes" }, ({ iv }, key, data, isForward) => cbc(key, data, isForward, iv)),
  "AES-CTR": aes("CTR", { counter: "bytes", length: "octet" }, ({ counter, length }, key, data) =>
    ctr(key, data, counter, length),
  ),
  "AES-GCM": aes("GCM", { additionalData: "bytes?", iv: "bytes", tagLength: "octet?" }, runGcm),
  "AES-KW": aes("KW", {}, (_, key, data, isForward) => keyWrap(key, data, isForward)),
  HMAC,
  HKDF: derivation({ info: "bytes" }, hkdf),
  PBKDF2: derivation({ iterations: "long" }, pbkdf2),
};

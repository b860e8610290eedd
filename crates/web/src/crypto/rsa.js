// RSASSA-PKCS1-v1_5, RSA-PSS and RSA-OAEP. A key's material is its numbers as bytes, in the order of `NUMBERS`.

import * as der from "./der.js";
import { jwkBytes, refuse, toBase64Url } from "./key.js";
import { HASHES } from "./parameters.js";

const { generateRsa, isSoundKey, signRsa, verifyRsa, encryptRsa, decryptRsa } = import.meta;

const IDENTIFIER = "06092a864886f70d0101010500";
/** By their names in a JWK, and in their order in PKCS #1. A public key has the first two. */
const NUMBERS = ["n", "e", "d", "p", "q", "dp", "dq", "qi"];
/** The sizes of key that aws-lc works with. It verifies most PKCS #1 signatures from half the least. */
const [MIN_BITS, MAX_BITS] = [2048, 8192];

const sequenceOf = (numbers) => der.encode(der.SEQUENCE, ...numbers.map(der.encodeInteger));
const numbersIn = (bytes, count) => der.decodeSequence(bytes, ...Array(count).fill(der.INTEGER)).slice(0, count);

const toDer = (numbers) =>
  numbers.length === 2
    ? der.wrapPublic(IDENTIFIER, sequenceOf(numbers))
    : der.wrapPrivate(IDENTIFIER, sequenceOf([[0], ...numbers]));

function read(format, data) {
  if (format === "spki") return numbersIn(der.unwrapPublic(IDENTIFIER, data), 2);
  if (format === "pkcs8") return numbersIn(der.unwrapPrivate(IDENTIFIER, data), 1 + NUMBERS.length).slice(1);
  return NUMBERS.slice(0, data.d === undefined ? 2 : undefined).map((member) => jwkBytes(data, member));
}

function importKey(format, data, { name, hash }) {
  const material = read(format, data).map(der.withoutZeros);
  const [modulus, publicExponent] = material;
  if (!(modulus.at(-1) & publicExponent.at(-1) & 1)) der.malformed();
  const modulusLength = modulus.length * 8 - (Math.clz32(modulus[0]) - 24);
  const isCheckable = material.length > 2 && modulusLength >= MIN_BITS && modulusLength <= MAX_BITS;
  if (isCheckable && !isSoundKey(toDer(material))) der.malformed();
  return { algorithm: { name, hash, modulusLength, publicExponent }, material };
}

function exportKey(format, { material }) {
  if (format !== "jwk") return toDer(material);
  return Object.fromEntries(material.map((number, index) => [NUMBERS[index], toBase64Url(number)]));
}

function describe({ name, hash, modulusLength, publicExponent }) {
  if (!["03", "010001"].includes(der.withoutZeros(publicExponent).toHex())) {
    refuse("OperationError", "The public exponent must be 3 or 65537.");
  }
  return { name, hash, modulusLength, publicExponent };
}

function generateKey({ modulusLength, publicExponent }) {
  if (publicExponent.at(-1) === 3) refuse("NotSupportedError", "The public exponent 3 is not supported.");
  const numbers = read("pkcs8", generateRsa(modulusLength)).map(der.withoutZeros);
  return { public: numbers.slice(0, 2), private: numbers };
}

/** The first arguments of a native that uses the key. */
function using({ algorithm: { hash, modulusLength }, material }, least = MIN_BITS) {
  if (modulusLength < least || modulusLength > MAX_BITS) {
    refuse("NotSupportedError", `An RSA key of ${modulusLength} bits is not supported.`);
  }
  return [toDer(material), hash.name];
}

function withSalt({ saltLength }, key) {
  if (saltLength !== HASHES[key.algorithm.hash.name]) {
    refuse("NotSupportedError", "RSA-PSS with a salt of another length than its hash is not supported.");
  }
  return using(key);
}

const family = (operations, jwkName) => ({
  members: {
    generateKey: { hash: "hash", modulusLength: "long", publicExponent: "bytes" },
    importKey: { hash: "hash" },
    ...operations,
  },
  formats: ["spki", "pkcs8", "jwk"],
  keyType: "RSA",
  usages: { public: ["verify"], private: ["sign"] },
  jwkAlgorithms: ({ hash }) => [jwkName(hash.name.slice("SHA-".length))],
  describe,
  generateKey,
  importKey,
  exportKey,
});

const [SALTED, LABELLED] = [{ saltLength: "long" }, { label: "bytes?" }];

export const RSA_ALGORITHMS = {
  "RSASSA-PKCS1-v1_5": {
    ...family({ sign: {}, verify: {} }, (size) => `RS${size}`),
    sign: (_, key, data) => signRsa(...using(key), data, false),
    verify(_, key, data, signature) {
      const least = key.algorithm.hash.name === "SHA-384" ? MIN_BITS : MIN_BITS / 2;
      return verifyRsa(...using(key, least), data, false, signature);
    },
  },
  "RSA-PSS": {
    ...family({ sign: SALTED, verify: SALTED }, (size) => `PS${size}`),
    sign: (parameters, key, data) => signRsa(...withSalt(parameters, key), data, true),
    verify: (parameters, key, data, signature) => verifyRsa(...withSalt(parameters, key), data, true, signature),
  },
  "RSA-OAEP": {
    ...family({ encrypt: LABELLED, decrypt: LABELLED }, (size) => (size === "1" ? "RSA-OAEP" : `RSA-OAEP-${size}`)),
    usages: { public: ["encrypt", "wrapKey"], private: ["decrypt", "unwrapKey"] },
    encrypt: ({ label = new Uint8Array() }, key, data) => encryptRsa(...using(key), data, label),
    decrypt: ({ label = new Uint8Array() }, key, data) => decryptRsa(...using(key), data, label),
  },
};

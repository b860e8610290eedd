// ECDSA, ECDH, Ed25519 and X25519. A key's material is `{ point, scalar }`; a public key has no scalar.

import { concatBytes } from "../idl/idl.js";
import * as der from "./der.js";
import { jwkBytes, refuse, toBase64Url } from "./key.js";
import { firstBits } from "./secrets.js";

const { generatePrivate, publicOf, checkPoint, agree } = import.meta;
const { signEcdsa, verifyEcdsa, signEd25519, verifyEd25519 } = import.meta;

const EC_PUBLIC_KEY = "06072a8648ce3d0201";
/** The bytes of a coordinate, the contents of the AlgorithmIdentifier, and the `alg`s of a JWK that signs. */
const CURVES = {
  __proto__: null,
  "P-256": { size: 32, identifier: `${EC_PUBLIC_KEY}06082a8648ce3d030107`, signs: ["ES256"] },
  "P-384": { size: 48, identifier: `${EC_PUBLIC_KEY}06052b81040022`, signs: ["ES384"] },
  "P-521": { size: 66, identifier: `${EC_PUBLIC_KEY}06052b81040023`, signs: ["ES512"] },
  Ed25519: { size: 32, identifier: "06032b6570", signs: ["Ed25519", "EdDSA"] },
  X25519: { size: 32, identifier: "06032b656e" },
};
const UNCOMPRESSED = 4;
/** The tag of the public key inside an ECPrivateKey: https://www.rfc-editor.org/rfc/rfc5915#section-3 */
const PUBLIC_KEY_FIELD = 0xa1;

const curveOf = ({ name, namedCurve = name }) => namedCurve;
const isNist = (curve) => curve.startsWith("P-");

function describe({ name, namedCurve }) {
  if (namedCurve === undefined) return { name };
  if (!(namedCurve in CURVES && isNist(namedCurve))) refuse("NotSupportedError", "Unrecognized namedCurve");
  return { name, namedCurve };
}

/** The point and the scalar as the format gives them, unchecked. Either may be missing. */
function read(format, data, curve) {
  const { size, identifier } = CURVES[curve];
  if (format === "raw") return { point: data };
  if (format === "spki") return { point: der.unwrapPublic(identifier, data) };
  if (format === "pkcs8") {
    const key = der.unwrapPrivate(identifier, data);
    return {
      scalar: isNist(curve) ? der.decodeSequence(key, der.INTEGER, der.OCTETS)[1] : der.decode(key, der.OCTETS),
    };
  }
  if (data.crv !== curve) refuse("DataError", `The JWK's "crv" is not ${curve}.`);
  const coordinates = (isNist(curve) ? ["x", "y"] : ["x"]).map((member) => jwkBytes(data, member));
  if (coordinates.some((coordinate) => coordinate.length !== size)) der.malformed();
  const point = concatBytes(isNist(curve) ? [[UNCOMPRESSED], ...coordinates] : coordinates);
  return { point, scalar: data.d === undefined ? undefined : jwkBytes(data, "d") };
}

function check({ point, scalar }, curve) {
  const { size } = CURVES[curve];
  if (scalar) {
    const derived = publicOf(curve, scalar);
    const fits = scalar.length === size && (!point || point.toHex() === derived.toHex());
    return fits ? { point: derived, scalar } : der.malformed();
  }
  const sizes = isNist(curve) ? [1 + size, 1 + 2 * size] : [size];
  if (!sizes.includes(point.length)) der.malformed();
  return { point: isNist(curve) ? checkPoint(curve, point) : point };
}

function importKey(format, data, parameters) {
  const algorithm = describe(parameters);
  const given = read(format, data, curveOf(algorithm));
  try {
    return { algorithm, material: check(given, curveOf(algorithm)) };
  } catch {
    return der.malformed();
  }
}

function exportKey(format, { algorithm, material: { point, scalar } }) {
  const curve = curveOf(algorithm);
  const { size, identifier } = CURVES[curve];
  if (format === "raw") return point;
  if (format === "spki") return der.wrapPublic(identifier, point);
  if (format === "pkcs8") {
    const secret = der.encode(der.OCTETS, scalar);
    const publicKey = der.encode(PUBLIC_KEY_FIELD, der.encode(der.BITS, [0], point));
    const key = isNist(curve) ? der.encode(der.SEQUENCE, der.encodeInteger([1]), secret, publicKey) : secret;
    return der.wrapPrivate(identifier, key);
  }
  const members = isNist(curve) ? { x: point.slice(1, 1 + size), y: point.slice(1 + size) } : { x: point };
  if (scalar) members.d = scalar;
  const encoded = Object.entries(members).map(([member, bytes]) => [member, toBase64Url(bytes)]);
  // Only Ed25519 keys are given an `alg`.
  return { crv: curve, ...Object.fromEntries(encoded), ...(isNist(curve) && { alg: undefined }) };
}

const family = (keyType, operations) => {
  const curve = keyType === "EC" ? { namedCurve: "text" } : {};
  return {
    members: { generateKey: curve, importKey: curve, ...operations },
    formats: ["raw", "spki", "pkcs8", "jwk"],
    keyType,
    describe,
    importKey,
    exportKey,
    generateKey(algorithm) {
      const scalar = generatePrivate(curveOf(algorithm));
      const point = publicOf(curveOf(algorithm), scalar);
      return { public: { point }, private: { point, scalar } };
    },
  };
};

const signing = (keyType, members) => ({
  ...family(keyType, { sign: members, verify: members }),
  usages: { public: ["verify"], private: ["sign"] },
  jwkAlgorithms: (algorithm) => CURVES[curveOf(algorithm)].signs,
});

const agreeing = (keyType) => ({
  ...family(keyType, { deriveBits: { public: "key" } }),
  usages: { public: [], private: ["deriveKey", "deriveBits"] },
  deriveBits({ public: peer }, { algorithm, material }, bits) {
    const fits = peer.algorithm.name === algorithm.name && curveOf(peer.algorithm) === curveOf(algorithm);
    if (peer.type !== "public" || !fits)
      refuse("InvalidAccessError", "The other key is not a public key of this curve.");
    const secret = agree(curveOf(algorithm), material.scalar, peer.material.point);
    if (bits > secret.length * 8) refuse("OperationError", `The secret has only ${secret.length * 8} bits.`);
    return bits === null ? secret : firstBits(secret, bits);
  },
});

export const CURVE_ALGORITHMS = {
  ECDSA: {
    ...signing("EC", { hash: "hash" }),
    sign: ({ hash }, { algorithm, material }, data) =>
      signEcdsa(algorithm.namedCurve, material.scalar, hash.name, data),
    verify: ({ hash }, { algorithm, material }, data, signature) =>
      verifyEcdsa(algorithm.namedCurve, material.point, hash.name, data, signature),
  },
  Ed25519: {
    ...signing("OKP", {}),
    sign: (_, { material }, data) => signEd25519(material.scalar, data),
    verify: (_, { material }, data, signature) => verifyEd25519(material.point, data, signature),
  },
  ECDH: agreeing("EC"),
  X25519: agreeing("OKP"),
};

//! Elliptic curves. Each native takes the curve's name first; a private key is its scalar or seed, and a public
//! key its point.

use aws_lc_rs::agreement::{self, PrivateKey};
use aws_lc_rs::digest::{self, Digest};
use aws_lc_rs::encoding::{AsBigEndian, AsDer, EcPrivateKeyBin};
use aws_lc_rs::signature::{
    self, EcdsaKeyPair, EcdsaSigningAlgorithm, Ed25519KeyPair, KeyPair, ParsedPublicKey, UnparsedPublicKey,
};

use super::{bytes, failed, hashes, random_bytes, unsupported};
use crate::bindings::*;

const SEED_BYTES: u32 = 32;

pub(super) static NATIVES: &[Member] = &[
    method("generatePrivate", 1, generate_private),
    method("publicOf", 2, |c| c.uint8_array(&public_of(&c.text(0)?, &bytes(c, 1)?)?)),
    method("checkPoint", 2, check_point),
    method("agree", 3, agree),
    method("signEcdsa", 4, sign_ecdsa),
    method("verifyEcdsa", 5, verify_ecdsa),
    // `(seed, data)`, and `(point, data, signature)`.
    method("signEd25519", 2, |c| {
        let key = Ed25519KeyPair::from_seed_unchecked(&bytes(c, 0)?).map_err(failed)?;
        c.uint8_array(key.try_sign(&bytes(c, 1)?).map_err(failed)?.as_ref())
    }),
    method("verifyEd25519", 3, |c| {
        c.ret(
            UnparsedPublicKey::new(&signature::ED25519, bytes(c, 0)?)
                .verify(&bytes(c, 1)?, &bytes(c, 2)?)
                .is_ok(),
        )
    }),
];

/// A NIST curve, with the one hash that aws-lc signs with on it.
struct Curve {
    signing: &'static EcdsaSigningAlgorithm,
    hash: &'static digest::Algorithm,
    coordinate_bytes: usize,
}

impl Curve {
    fn named(name: &str) -> Result<Curve> {
        let (signing, hash, coordinate_bytes) = match name {
            "P-256" => (&signature::ECDSA_P256_SHA256_FIXED_SIGNING, &digest::SHA256, 32),
            "P-384" => (&signature::ECDSA_P384_SHA384_FIXED_SIGNING, &digest::SHA384, 48),
            "P-521" => (&signature::ECDSA_P521_SHA512_FIXED_SIGNING, &digest::SHA512, 66),
            _ => return Err(unsupported(name)),
        };
        Ok(Curve { signing, hash, coordinate_bytes })
    }

    /// A digest by any hash, in the size of the curve's own. ECDSA reads a digest as a number, cut to the size of
    /// the curve, so neither leading zeros nor the cut change the signature.
    fn digest(&self, hash: &str, data: &[u8]) -> Result<Digest> {
        let (given, size) = (hashes::hash(hash, data)?, self.hash.output_len);
        let kept = &given.as_ref()[..given.as_ref().len().min(size)];
        Digest::import_less_safe(&[&vec![0; size - kept.len()], kept].concat(), self.hash).map_err(failed)
    }

    fn parse(&self, point: &[u8]) -> Result<ParsedPublicKey> {
        ParsedPublicKey::new(&**self.signing, point).map_err(failed)
    }
}

fn agreement_on(curve: &str) -> Result<&'static agreement::Algorithm> {
    Ok(match curve {
        "P-256" => &agreement::ECDH_P256,
        "P-384" => &agreement::ECDH_P384,
        "P-521" => &agreement::ECDH_P521,
        "X25519" => &agreement::X25519,
        _ => return Err(unsupported(curve)),
    })
}

fn generate_private(c: &Call) -> Result {
    let curve = c.text(0)?;
    if curve.ends_with("25519") {
        return c.uint8_array(&random_bytes(SEED_BYTES)?);
    }
    let key = PrivateKey::generate(agreement_on(&curve)?).map_err(failed)?;
    let scalar: EcPrivateKeyBin = key.as_be_bytes().map_err(failed)?;
    c.uint8_array(scalar.as_ref())
}

fn public_of(curve: &str, private: &[u8]) -> Result<Vec<u8>> {
    if curve == "Ed25519" {
        return Ok(Ed25519KeyPair::from_seed_unchecked(private)
            .map_err(failed)?
            .public_key()
            .as_ref()
            .to_vec());
    }
    let key = PrivateKey::from_private_key(agreement_on(curve)?, private).map_err(failed)?;
    Ok(key.compute_public_key().map_err(failed)?.as_ref().to_vec())
}

/// `checkPoint(curve, point)` fails unless it is on the curve, and gives it uncompressed.
fn check_point(c: &Call) -> Result {
    let curve = Curve::named(&c.text(0)?)?;
    let encoded = curve.parse(&bytes(c, 1)?)?.as_der().map_err(failed)?;
    let start = encoded.as_ref().len().saturating_sub(1 + 2 * curve.coordinate_bytes);
    c.uint8_array(&encoded.as_ref()[start..])
}

/// `agree(curve, private, public)`.
fn agree(c: &Call) -> Result {
    let algorithm = agreement_on(&c.text(0)?)?;
    let key = PrivateKey::from_private_key(algorithm, &bytes(c, 1)?).map_err(failed)?;
    let peer = agreement::UnparsedPublicKey::new(algorithm, bytes(c, 2)?);
    agreement::agree(&key, peer, failed(()), |secret| c.uint8_array(secret))
}

/// `signEcdsa(curve, private, hash, data)`.
fn sign_ecdsa(c: &Call) -> Result {
    let (name, private) = (c.text(0)?, bytes(c, 1)?);
    let curve = Curve::named(&name)?;
    let key =
        EcdsaKeyPair::from_private_key_and_public_key(curve.signing, &private, &public_of(&name, &private)?);
    let digest = curve.digest(&c.text(2)?, &bytes(c, 3)?)?;
    c.uint8_array(key.map_err(failed)?.sign_digest(&digest).map_err(failed)?.as_ref())
}

/// `verifyEcdsa(curve, public, hash, data, signature)`.
fn verify_ecdsa(c: &Call) -> Result {
    let curve = Curve::named(&c.text(0)?)?;
    let digest = curve.digest(&c.text(2)?, &bytes(c, 3)?)?;
    c.ret(curve.parse(&bytes(c, 1)?)?.verify_digest_sig(&digest, &bytes(c, 4)?).is_ok())
}

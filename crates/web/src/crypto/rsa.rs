//! RSA. A private key is PKCS #8, and a public key a SubjectPublicKeyInfo.

use aws_lc_rs::encoding::AsDer;
use aws_lc_rs::rand::SystemRandom;
use aws_lc_rs::rsa::{
    self, KeyPair, KeySize, OaepAlgorithm, OaepPrivateDecryptingKey, OaepPublicEncryptingKey,
    PrivateDecryptingKey, PublicEncryptingKey, RsaParameters,
};
use aws_lc_rs::signature::{self, RsaEncoding, UnparsedPublicKey};

use super::{bytes, failed, unsupported};
use crate::bindings::*;

/// But for the first two, each takes `(key, hash, data)` and then `isPss` or a label.
pub(super) static NATIVES: &[Member] = &[
    method("generateRsa", 1, generate),
    method("isSoundKey", 1, |c| c.ret(KeyPair::from_pkcs8(&bytes(c, 0)?).is_ok())),
    method("signRsa", 4, sign),
    method("verifyRsa", 5, verify),
    method("encryptRsa", 4, encrypt),
    method("decryptRsa", 4, decrypt),
];

fn generate(c: &Call) -> Result {
    // A larger key would hold the page for many seconds, in a search that cannot be stopped.
    let size = match c.arg::<u32>(0)? {
        2048 => KeySize::Rsa2048,
        3072 => KeySize::Rsa3072,
        4096 => KeySize::Rsa4096,
        bits => return Err(unsupported(format!("Generating an RSA key of {bits} bits"))),
    };
    c.uint8_array(KeyPair::generate(size).and_then(|key| key.as_der()).map_err(failed)?.as_ref())
}

fn sign(c: &Call) -> Result {
    let padding: &'static dyn RsaEncoding = match (c.text(1)?.as_str(), c.flag(3)) {
        ("SHA-256", false) => &signature::RSA_PKCS1_SHA256,
        ("SHA-384", false) => &signature::RSA_PKCS1_SHA384,
        ("SHA-512", false) => &signature::RSA_PKCS1_SHA512,
        ("SHA-256", true) => &signature::RSA_PSS_SHA256,
        ("SHA-384", true) => &signature::RSA_PSS_SHA384,
        ("SHA-512", true) => &signature::RSA_PSS_SHA512,
        (hash, _) => return Err(unsupported(format!("Signing with RSA and {hash}"))),
    };
    let key = KeyPair::from_pkcs8(&bytes(c, 0)?).map_err(failed)?;
    let mut signed = vec![0; key.public_modulus_len()];
    key.sign(padding, &SystemRandom::new(), &bytes(c, 2)?, &mut signed).map_err(failed)?;
    c.uint8_array(&signed)
}

fn verify(c: &Call) -> Result {
    let parameters: &'static RsaParameters = match (c.text(1)?.as_str(), c.flag(3)) {
        ("SHA-1", false) => &signature::RSA_PKCS1_1024_8192_SHA1_FOR_LEGACY_USE_ONLY,
        ("SHA-256", false) => &signature::RSA_PKCS1_1024_8192_SHA256_FOR_LEGACY_USE_ONLY,
        ("SHA-384", false) => &signature::RSA_PKCS1_2048_8192_SHA384,
        ("SHA-512", false) => &signature::RSA_PKCS1_1024_8192_SHA512_FOR_LEGACY_USE_ONLY,
        ("SHA-256", true) => &signature::RSA_PSS_2048_8192_SHA256,
        ("SHA-384", true) => &signature::RSA_PSS_2048_8192_SHA384,
        ("SHA-512", true) => &signature::RSA_PSS_2048_8192_SHA512,
        (hash, _) => return Err(unsupported(format!("RSA-PSS with {hash}"))),
    };
    c.ret(UnparsedPublicKey::new(parameters, bytes(c, 0)?).verify(&bytes(c, 2)?, &bytes(c, 4)?).is_ok())
}

fn oaep(c: &Call) -> Result<(&'static OaepAlgorithm, Option<Vec<u8>>)> {
    let algorithm = match c.text(1)?.as_str() {
        "SHA-1" => &rsa::OAEP_SHA1_MGF1SHA1,
        "SHA-256" => &rsa::OAEP_SHA256_MGF1SHA256,
        "SHA-384" => &rsa::OAEP_SHA384_MGF1SHA384,
        _ => &rsa::OAEP_SHA512_MGF1SHA512,
    };
    Ok((algorithm, Some(bytes(c, 3)?).filter(|label| !label.is_empty())))
}

fn encrypt(c: &Call) -> Result {
    let key = PublicEncryptingKey::from_der(&bytes(c, 0)?).map_err(failed)?;
    let (key, (algorithm, label)) = (OaepPublicEncryptingKey::new(key).map_err(failed)?, oaep(c)?);
    let mut output = vec![0; key.ciphertext_size()];
    c.uint8_array(key.encrypt(algorithm, &bytes(c, 2)?, &mut output, label.as_deref()).map_err(failed)?)
}

fn decrypt(c: &Call) -> Result {
    let key = PrivateDecryptingKey::from_pkcs8(&bytes(c, 0)?).map_err(failed)?;
    let (key, (algorithm, label)) = (OaepPrivateDecryptingKey::new(key).map_err(failed)?, oaep(c)?);
    let mut output = vec![0; key.min_output_size()];
    c.uint8_array(key.decrypt(algorithm, &bytes(c, 2)?, &mut output, label.as_deref()).map_err(failed)?)
}

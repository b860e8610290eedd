//! Digests, and what is built on HMAC. Each native takes the name of a hash first.

use aws_lc_rs::{digest, hkdf, hmac};

use super::{bytes, failed, unsupported};
use crate::bindings::*;

const ROUNDS_PER_POLL: u32 = 4096;

fn algorithm(name: &str) -> Result<hkdf::Algorithm> {
    Ok(match name {
        "SHA-1" => hkdf::HKDF_SHA1_FOR_LEGACY_USE_ONLY,
        "SHA-256" => hkdf::HKDF_SHA256,
        "SHA-384" => hkdf::HKDF_SHA384,
        "SHA-512" => hkdf::HKDF_SHA512,
        _ => return Err(unsupported(name)),
    })
}

pub(super) fn hash(name: &str, data: &[u8]) -> Result<digest::Digest> {
    Ok(digest::digest(algorithm(name)?.hmac_algorithm().digest_algorithm(), data))
}

fn hmac_key(c: &Call) -> Result<hmac::Key> {
    Ok(hmac::Key::new(algorithm(&c.text(0)?)?.hmac_algorithm(), &bytes(c, 1)?))
}

/// `digest(hash, data)`.
pub(super) fn digest(c: &Call) -> Result {
    c.uint8_array(hash(&c.text(0)?, &bytes(c, 1)?)?.as_ref())
}

/// `signHmac(hash, key, data)`.
pub(super) fn sign_hmac(c: &Call) -> Result {
    c.uint8_array(hmac::sign(&hmac_key(c)?, &bytes(c, 2)?).as_ref())
}

/// `verifyHmac(hash, key, data, signature)`.
pub(super) fn verify_hmac(c: &Call) -> Result {
    c.ret(hmac::verify(&hmac_key(c)?, &bytes(c, 2)?, &bytes(c, 3)?).is_ok())
}

/// `hkdf(hash, key, salt, info, size)`.
pub(super) fn hkdf(c: &Call) -> Result {
    struct Size(usize);
    impl hkdf::KeyType for Size {
        fn len(&self) -> usize {
            self.0
        }
    }
    let key = hkdf::Salt::new(algorithm(&c.text(0)?)?, &bytes(c, 2)?).extract(&bytes(c, 1)?);
    let (info, size) = (bytes(c, 3)?, c.arg::<u32>(4)? as usize);
    let info = [info.as_slice()];
    let expansion = key.expand(&info, Size(size)).map_err(failed)?;
    let mut derived = vec![0; size];
    expansion.fill(&mut derived).map_err(failed)?;
    c.uint8_array(&derived)
}

/// `pbkdf2(hash, password, salt, iterations, size)`: <https://www.rfc-editor.org/rfc/rfc8018#section-5.2>.
/// aws-lc's own loop cannot be stopped, and a page chooses how long it runs.
pub(super) fn pbkdf2(c: &Call) -> Result {
    let (key, salt, iterations, size) =
        (hmac_key(c)?, bytes(c, 2)?, c.arg::<u32>(3)?, c.arg::<u32>(4)? as usize);
    let (mut derived, mut number) = (Vec::new(), 0_u32);
    while derived.len() < size {
        number += 1;
        let mut round = hmac::sign(&key, &[&salt[..], &number.to_be_bytes()].concat());
        let mut block = round.as_ref().to_vec();
        for count in 0..iterations {
            if count % ROUNDS_PER_POLL == 0 && c.page.runtime.poll().is_some() {
                return Err(failed(()));
            }
            if count > 0 {
                round = hmac::sign(&key, round.as_ref());
                block.iter_mut().zip(round.as_ref()).for_each(|(byte, other)| *byte ^= other);
            }
        }
        derived.extend(block);
    }
    c.uint8_array(&derived[..size])
}

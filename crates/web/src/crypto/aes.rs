//! The modes of AES. Each native takes the key and the data first.

use aws_lc_rs::cipher::{
    AES_128, AES_192, AES_256, DecryptionContext, EncryptingKey, EncryptionContext, PaddedBlockDecryptingKey,
    PaddedBlockEncryptingKey, UnboundCipherKey,
};
use aws_lc_rs::constant_time::verify_slices_are_equal;
use aws_lc_rs::key_wrap::{self, AesKek, KeyWrap};
use ghash::GHash;
use ghash::universal_hash::UniversalHash;

use super::{bytes, failed, unsupported};
use crate::bindings::*;

const BLOCK: usize = 16;
/// What key wrapping adds.
const CHECK_BYTES: usize = 8;

fn cipher(key: &[u8]) -> Result<UnboundCipherKey> {
    let algorithm = match key.len() {
        16 => &AES_128,
        24 => &AES_192,
        _ => &AES_256,
    };
    UnboundCipherKey::new(algorithm, key).map_err(failed)
}

fn block(bytes: &[u8]) -> Result<[u8; BLOCK]> {
    bytes.try_into().map_err(|_| dom_error("OperationError", "The IV or counter must be 16 bytes long."))
}

/// `cbc(key, data, encrypts, iv)`.
pub(super) fn cbc(c: &Call) -> Result {
    let (key, mut data, iv) = (cipher(&bytes(c, 0)?)?, bytes(c, 1)?, block(&bytes(c, 3)?)?);
    if c.flag(2) {
        let key = PaddedBlockEncryptingKey::cbc_pkcs7(key).map_err(failed)?;
        key.less_safe_encrypt(&mut data, EncryptionContext::Iv128(iv.into())).map_err(failed)?;
        return c.uint8_array(&data);
    }
    let key = PaddedBlockDecryptingKey::cbc_pkcs7(key).map_err(failed)?;
    c.uint8_array(key.decrypt(&mut data, DecryptionContext::Iv128(iv.into())).map_err(failed)?)
}

/// Counter mode, in which only the low `bits` of the counter count, and wrap around.
fn apply_keystream(key: &[u8], counter: u128, bits: u32, data: &mut [u8]) -> Result<()> {
    let (key, highest) = (EncryptingKey::ctr(cipher(key)?).map_err(failed)?, u128::MAX >> (128 - bits));
    if data.len().saturating_sub(1) as u128 / BLOCK as u128 > highest {
        return Err(dom_error("OperationError", "The data is so long that the counter would repeat."));
    }
    let until_wrap = (highest - (counter & highest)).saturating_add(1).saturating_mul(BLOCK as u128);
    let (first, rest) = data.split_at_mut(until_wrap.min(data.len() as u128) as usize);
    for (start, part) in [(counter, first), (counter & !highest, rest)] {
        key.less_safe_encrypt(part, EncryptionContext::Iv128(start.to_be_bytes().into())).map_err(failed)?;
    }
    Ok(())
}

/// `ctr(key, data, counter, bits)`.
pub(super) fn ctr(c: &Call) -> Result {
    let (mut data, counter, bits) = (bytes(c, 1)?, block(&bytes(c, 2)?)?, c.arg(3)?);
    if !(1..=128).contains(&bits) {
        return Err(dom_error("OperationError", "The counter's length must be from 1 to 128 bits."));
    }
    apply_keystream(&bytes(c, 0)?, u128::from_be_bytes(counter), bits, &mut data)?;
    c.uint8_array(&data)
}

/// `gcm(key, data, encrypts, iv, additionalData, tagBytes)`, as in NIST SP 800-38D. aws-lc-rs has it only for an
/// IV of 12 bytes and a whole tag, and pages use others.
pub(super) fn gcm(c: &Call) -> Result {
    let (key, mut data, iv, additional) = (bytes(c, 0)?, bytes(c, 1)?, bytes(c, 3)?, bytes(c, 4)?);
    let tag_size = (c.arg::<u8>(5)? as usize).min(BLOCK);
    let mut hash_key = [0; BLOCK];
    apply_keystream(&key, 0, 32, &mut hash_key)?;
    let hash = |first: &[u8], second: &[u8]| -> [u8; BLOCK] {
        let lengths = (first.len() as u128 * 8) << 64 | (second.len() as u128 * 8);
        let mut state = GHash::new(&hash_key.into());
        [first, second, &lengths.to_be_bytes()].into_iter().for_each(|part| state.update_padded(part));
        state.finalize().into()
    };
    let start = u128::from_be_bytes(match iv.len() {
        0 => return Err(dom_error("OperationError", "The IV is empty.")),
        12 => block(&[&iv[..], &[0, 0, 0, 1]].concat())?,
        _ => hash(&[], &iv),
    });
    let next = start >> 32 << 32 | u128::from((start as u32).wrapping_add(1));
    let tag_of = |ciphertext: &[u8]| {
        let mut tag = hash(&additional, ciphertext);
        apply_keystream(&key, start, 32, &mut tag).map(|()| tag[..tag_size].to_vec())
    };
    if c.flag(2) {
        apply_keystream(&key, next, 32, &mut data)?;
        data.extend(tag_of(&data)?);
    } else {
        let tag = data.split_off(data.len().checked_sub(tag_size).ok_or_else(|| failed(()))?);
        verify_slices_are_equal(&tag, &tag_of(&data)?).map_err(failed)?;
        apply_keystream(&key, next, 32, &mut data)?;
    }
    c.uint8_array(&data)
}

/// `keyWrap(key, data, wraps)`.
pub(super) fn key_wrap(c: &Call) -> Result {
    let (key, data) = (bytes(c, 0)?, bytes(c, 1)?);
    let algorithm = match key.len() {
        16 => &key_wrap::AES_128,
        32 => &key_wrap::AES_256,
        _ => return Err(unsupported("AES-KW with a 192-bit key")),
    };
    if data.len() < 2 * CHECK_BYTES || data.len() % CHECK_BYTES != 0 {
        return Err(dom_error("OperationError", "AES-KW needs 16 bytes or more, in multiples of 8."));
    }
    let (key, mut output) =
        (AesKek::new(algorithm, &key).map_err(failed)?, vec![0; data.len() + CHECK_BYTES]);
    let done = if c.flag(2) { key.wrap(&data, &mut output) } else { key.unwrap(&data, &mut output) };
    c.uint8_array(done.map_err(failed)?)
}

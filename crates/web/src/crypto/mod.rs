//! Randomness and `crypto.subtle`. <https://w3c.github.io/webcrypto/>
//!
//! Parameters, key formats and the standard's checks are JavaScript. The mathematics is aws-lc's, behind natives
//! that take and give bytes.

mod aes;
mod curves;
mod hashes;
mod rsa;

use crate::bindings::*;

const MAX_RANDOM_BYTES: u32 = 65536;

pub static MODULE: Module = Module::new()
    .interfaces(&[&CRYPTO])
    .partials(&[("WindowOrWorkerGlobalScope", GLOBAL)])
    .libraries(&[&SUBTLE, &KEY, &PARAMETERS, &DER, &SECRETS, &CURVES, &RSA]);

static SUBTLE: Library = library!("crypto/subtle.js").globals(&["SubtleCrypto"]);
static KEY: Library = library!("crypto/key.js").globals(&["CryptoKey"]);
static PARAMETERS: Library = library!("crypto/parameters.js");
static DER: Library = library!("crypto/der.js");
static SECRETS: Library = library!("crypto/secrets.js").natives(&[
    method("randomBytes", 1, |c| c.uint8_array(&random_bytes(c.arg(0)?)?)),
    method("digest", 2, hashes::digest),
    method("signHmac", 3, hashes::sign_hmac),
    method("verifyHmac", 4, hashes::verify_hmac),
    method("hkdf", 5, hashes::hkdf),
    method("pbkdf2", 5, hashes::pbkdf2),
    method("cbc", 4, aes::cbc),
    method("ctr", 4, aes::ctr),
    method("gcm", 6, aes::gcm),
    method("keyWrap", 3, aes::key_wrap),
]);
static CURVES: Library = library!("crypto/curves.js").natives(curves::NATIVES);
static RSA: Library = library!("crypto/rsa.js").natives(rsa::NATIVES);

static GLOBAL: &[Member] = &[getter("crypto", |c| c.same_object(|| c.create(&CRYPTO, ())))];

static CRYPTO: Interface = Interface::new("Crypto").everywhere().members(&[
    getter("subtle", |c| c.same_object(|| c.call_library(&SUBTLE, "createSubtle", &[]))),
    method("getRandomValues", 1, get_random_values),
    method("randomUUID", 0, |c| c.ret(random_uuid()?)),
]);

fn fill_randomly(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|error| dom_error("OperationError", error.to_string()))
}

fn random_bytes(size: u32) -> Result<Vec<u8>> {
    if size > MAX_RANDOM_BYTES {
        return Err(dom_error(
            "QuotaExceededError",
            format!("More than {MAX_RANDOM_BYTES} random bytes were asked for."),
        ));
    }
    let mut bytes = vec![0; size as usize];
    fill_randomly(&mut bytes)?;
    Ok(bytes)
}

/// A version 4 UUID.
pub fn random_uuid() -> Result<String> {
    let mut bytes = [0; 16];
    fill_randomly(&mut bytes)?;
    bytes[6] = bytes[6] & 0x0f | 0x40;
    bytes[8] = bytes[8] & 0x3f | 0x80;
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    Ok([&hex[..8], &hex[8..12], &hex[12..16], &hex[16..20], &hex[20..]].join("-"))
}

fn get_random_values(c: &Call) -> Result {
    let array = c.value(0);
    if !array.is_typed_array() {
        return Err(type_error("parameter 1 is not of type 'ArrayBufferView'."));
    }
    if c.to_string(&c.get(&array, &c.symbol("toStringTag")?)?)?.starts_with("Float") {
        return Err(dom_error("TypeMismatchError", "The array is not of an integer type."));
    }
    c.write_bytes(&array, &random_bytes(c.convert(&c.get(&array, "byteLength")?)?)?)?;
    Ok(array)
}

/// The bytes of an argument.
fn bytes(c: &Call, index: usize) -> Result<Vec<u8>> {
    c.to_bytes(&c.value(index))
}

/// aws-lc tells no more than that it failed.
fn failed<E>(_: E) -> Error {
    dom_error("OperationError", "The operation failed for an operation-specific reason.")
}

fn unsupported(what: impl std::fmt::Display) -> Error {
    dom_error("NotSupportedError", format!("{what} is not supported."))
}

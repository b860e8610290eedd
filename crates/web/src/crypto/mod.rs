//! Randomness and digests. <https://w3c.github.io/webcrypto/>

use aws_lc_rs::digest;

use crate::bindings::*;

const MAX_RANDOM_BYTES: u32 = 65536;

pub static MODULE: Module =
    Module::new().interfaces(&[&CRYPTO, &SUBTLE_CRYPTO]).partials(&[("WindowOrWorkerGlobalScope", GLOBAL)]);

static GLOBAL: &[Member] = &[getter("crypto", |c| c.same_object(|| c.create(&CRYPTO, ())))];

static CRYPTO: Interface = Interface::new("Crypto").everywhere().members(&[
    getter("subtle", |c| c.same_object(|| c.create(&SUBTLE_CRYPTO, ()))),
    method("getRandomValues", 1, get_random_values),
    method("randomUUID", 0, |c| c.ret(random_uuid()?)),
]);

static SUBTLE_CRYPTO: Interface =
    Interface::new("SubtleCrypto").everywhere().members(&[method("digest", 2, digest).promise()]);

fn fill_randomly(bytes: &mut [u8]) -> Result<()> {
    getrandom::fill(bytes).map_err(|error| dom_error("OperationError", error.to_string()))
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
    let size = c.convert::<u32>(&c.get(&array, "byteLength")?)?;
    if size > MAX_RANDOM_BYTES {
        return Err(dom_error(
            "QuotaExceededError",
            format!("The array is longer than {MAX_RANDOM_BYTES} bytes."),
        ));
    }
    let mut bytes = vec![0; size as usize];
    fill_randomly(&mut bytes)?;
    c.write_bytes(&array, &bytes)?;
    Ok(array)
}

fn digest(c: &Call) -> Result {
    let name = if c.value(0).is_object() { c.dictionary(0)?.required("name")? } else { c.text(0)? };
    let algorithm = match name.to_ascii_uppercase().as_str() {
        "SHA-1" => &digest::SHA1_FOR_LEGACY_USE_ONLY,
        "SHA-256" => &digest::SHA256,
        "SHA-384" => &digest::SHA384,
        "SHA-512" => &digest::SHA512,
        _ => return Err(dom_error("NotSupportedError", "Algorithm: Unrecognized name")),
    };
    let hash = digest::digest(algorithm, &c.to_bytes(&c.value(1))?);
    Ok(c.settled_promise(c.array_buffer(hash.as_ref())))
}

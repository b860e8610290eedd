//! Bytes as a PDF.

#![no_main]

use std::time::{Duration, Instant};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = formats::pdf::convert(bytes, Instant::now() + Duration::from_secs(2));
});

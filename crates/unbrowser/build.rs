//! Asks the linker for an executable that is smaller on disk and in memory, in the ways that this machine's linker and C library allow.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

fn main() {
    println!("cargo::rerun-if-changed=hot_functions.ld");
    let script = concat!("-T", env!("CARGO_MANIFEST_DIR"), "/hot_functions.ld");
    // Packed relocations need glibc 2.36, and folding identical functions needs lld, gold or mold.
    let options = ["-Wl,-z,pack-relative-relocs", "-Wl,--icf=all", script];
    let is = |name, value: &str| env::var(name).is_ok_and(|found| found == value);
    if is("PROFILE", "release")
        && is("CARGO_CFG_TARGET_OS", "linux")
        && env::var("HOST") == env::var("TARGET")
    {
        for option in options.into_iter().filter(|option| works(option) == Some(true)) {
            println!("cargo::rustc-link-arg-bins={option}");
        }
    }
}

/// Whether an empty program links with the option, and then runs.
fn works(option: &str) -> Option<bool> {
    let program = PathBuf::from(env::var_os("OUT_DIR")?).join("probe");
    let source = program.with_extension("rs");
    fs::write(&source, "fn main() {}").ok()?;
    let flags = env::var("CARGO_ENCODED_RUSTFLAGS").ok()?;
    let mut rustc = Command::new(env::var_os("RUSTC")?);
    rustc.args(flags.split_terminator('\x1f')).arg(format!("-Clink-arg={option}"));
    rustc.args(env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    let is_linked = rustc.arg(source).arg("-o").arg(&program).output().ok()?.status.success();
    Some(is_linked && Command::new(program).output().ok()?.status.success())
}

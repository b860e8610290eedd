//! Deflates the JavaScript under `src` for `library!`, which makes it a third of the size in the executable.

use std::fs::{self, File};
use std::io::{Result, Write};
use std::path::Path;

use flate2::Compression;
use flate2::write::DeflateEncoder;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src");
    let out = std::env::var_os("OUT_DIR").expect("Cargo sets it");
    deflate_scripts(Path::new("src"), Path::new(&out))
}

fn deflate_scripts(from: &Path, to: &Path) -> Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let name = entry?.file_name();
        let (source, target) = (from.join(&name), to.join(&name));
        if source.is_dir() {
            deflate_scripts(&source, &target)?;
        } else if source.extension().is_some_and(|extension| extension == "js") {
            let mut encoder = DeflateEncoder::new(File::create(target)?, Compression::best());
            encoder.write_all(&fs::read(source)?)?;
            encoder.finish()?;
        }
    }
    Ok(())
}

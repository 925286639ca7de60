//! Fingerprints the sources, so that a study never takes another build's results for its own.

use std::{fs, io, path::Path};

use sha2::{Digest, Sha256};

/// Species and models are left out, since a run's key holds those that it uses.
const SOURCES: [&str; 4] = ["Cargo.lock", "Cargo.toml", "crates", "src"];

/// The same code gives the same hash on any machine, whatever its folder, line endings and editors' litter.
fn add(path: &Path, hash: &mut Sha256) -> io::Result<()> {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    if name.starts_with('.') {
        return Ok(());
    }
    if path.is_dir() {
        let mut paths = fs::read_dir(path)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.sort();
        return paths.iter().try_for_each(|path| add(path, hash));
    }
    if path.is_file() && [".rs", ".toml", ".lock"].iter().any(|ending| name.ends_with(ending)) {
        hash.update(format!("{name}\0{}\0", fs::read_to_string(path)?.replace("\r\n", "\n")));
    }
    Ok(())
}

fn main() -> io::Result<()> {
    let mut hash = Sha256::new();
    for source in SOURCES {
        println!("cargo::rerun-if-changed={source}");
        add(Path::new(source), &mut hash)?;
    }
    let fingerprint = hex::encode(&hash.finalize()[..8]);
    println!("cargo::rustc-env=CROWNSHY_FINGERPRINT={fingerprint}");
    Ok(())
}

//! Installs each peer in the benchmark's folder, when a row first needs it.

use std::path::PathBuf;
use std::process::Command;

use crate::timing::{Bench, Outcome};

const REPOSITORY: &str = env!("CARGO_MANIFEST_DIR");
/// The release that Tumble is timed against.
const RELEASE: &str = "b470369";

/// What the command printed.
fn run(bench: &Bench, program: &str, arguments: &[&str]) -> Outcome<String> {
    let output = Command::new(program).args(arguments).current_dir(&bench.folder).output()?;
    if !output.status.success() {
        return Err(format!("{program} {arguments:?} failed: {}", String::from_utf8_lossy(&output.stderr)).into());
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// One of the programs in `benches/peers`.
pub fn rust_peer(bench: &Bench, name: &str) -> Outcome<PathBuf> {
    let manifest = format!("{REPOSITORY}/benches/peers/Cargo.toml");
    run(bench, env!("CARGO"), &["build", "--release", "--target-dir", "peers", "--manifest-path", &manifest])?;
    Ok(bench.folder.join("peers/release").join(name))
}

pub fn python_peers(bench: &Bench) -> Outcome<()> {
    if !bench.folder.join("python").exists() {
        run(bench, "python3", &["-m", "pip", "install", "--target", "python", "icepool==2.1.3", "dyce==0.7.0"])?;
    }
    Ok(())
}

pub fn node_peer(bench: &Bench) -> Outcome<()> {
    if !bench.folder.join("node_modules").exists() {
        run(bench, "npm", &["install", "--prefix", ".", "tracery-grammar@2.8.4"])?;
    }
    Ok(())
}

/// The program that `TUMBLE_RELEASE` names, or else one built from the release's commit.
pub fn release(bench: &Bench) -> Outcome<PathBuf> {
    if let Some(program) = std::env::var_os("TUMBLE_RELEASE") {
        return Ok(std::path::absolute(program)?);
    }
    if !bench.folder.join(RELEASE).exists() {
        run(bench, "git", &["clone", "--no-checkout", REPOSITORY, RELEASE])?;
    }
    run(bench, "git", &["-C", RELEASE, "checkout", RELEASE])?;
    let manifest = format!("{RELEASE}/Cargo.toml");
    run(bench, env!("CARGO"), &["build", "--release", "--target-dir", "old", "--manifest-path", &manifest])?;
    Ok(bench.folder.join("old/release/tumble"))
}

/// A file as it was in the release.
pub fn released_file(bench: &Bench, path: &str) -> Outcome<String> {
    run(bench, "git", &["-C", REPOSITORY, "show", &format!("{RELEASE}:{path}")])
}

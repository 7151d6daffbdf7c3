//! `cargo bench` times Tumble beside its peers, and then on inputs of two sizes.
//!
//! Words after `--` pick the rows whose names hold them all. `peers` and `sizes` each pick a half.

mod inputs;
mod install;
mod library;
mod peers;
mod sizes;
mod timing;

use timing::{Bench, Outcome};

fn main() -> Outcome<()> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [flag, file, command, count] = &arguments[..]
        && flag == library::FLAG
    {
        return library::roll(file, command, count.parse()?);
    }
    if let [flag, file, wanted] = &arguments[..]
        && flag == library::EDITOR_FLAG
    {
        return library::edit(file, wanted);
    }
    let words: Vec<String> = arguments.into_iter().filter(|word| !word.starts_with("--")).collect();
    peers::compare(&Bench::new("peers", &words)?)?;
    sizes::compare(&Bench::new("sizes", &words)?)
}

//! `tumble add` and `tumble remove`.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::loading::Hints;
use super::pack;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::name::{self, fold};
use crate::program::{Files, Item, Library, Module, Origin, Space, Volume};
use crate::session::Game;
use crate::store::atomic;
use crate::store::disk::{self, Disk};
use crate::terminal;
use crate::terminal::failure::{self, Failure};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble add marsh.tbl
  tumble add download.tbl --as fens")]
pub struct Adding {
    /// A file in any format that Tumble reads
    #[arg(value_name = "FILE")]
    file: String,
    /// The name to install it under, in place of the file's own
    #[arg(long = "as", value_name = "NAME")]
    name: Option<String>,
    /// Replace an installed file of that name
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    hints: Hints,
}

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble remove marsh")]
pub struct Removing {
    /// The name of an installed file, as `tumble list` shows it
    #[arg(value_name = "NAME", required = true)]
    words: Vec<String>,
}

pub fn add(arguments: Adding) -> Result<(), Failure> {
    let game = pack::load_one(&arguments.file, arguments.hints)?;
    let (file, library) = (game.first_file()?, &game.program.library);
    let name = usable_name(arguments.name.as_deref().map_or(&file.alias, without_extension), library)?;
    let (text, old) = (game.program.pack(file, Some(&name))?, installed_path(&name));
    if old.as_ref().is_some_and(|old| fs::read(old).is_ok_and(|saved| saved == text.as_bytes())) {
        return say(&format!("`{name}` is already installed, and is the same.\n"));
    }
    if old.is_some() && !arguments.force {
        let help = "Add `--force` to replace it, or `--as NAME` to keep both.";
        return Err(Diagnostic::new(format!("A different `{name}` is already installed.")).help(help).into());
    }
    game.check().err().iter().for_each(failure::print);
    let report = report(&game, file, &name);
    atomic::write(&old.map_or_else(|| new_path(&name), Ok)?, text.as_bytes())?;
    say(&report)
}

pub fn remove(arguments: Removing) -> Result<(), Failure> {
    let written = arguments.words.join(" ");
    let name = fold(without_extension(&written));
    let Some(path) = installed_path(&name).or_else(|| installed_path(&as_name(&name))) else {
        return Err(not_installed(&written, &name).into());
    };
    fs::remove_file(path).map_err(|error| Diagnostic::new(format!("`{name}` could not be removed: {error}")))?;
    say(&format!("Removed `{name}`.\n"))
}

fn say(text: &str) -> Result<(), Failure> {
    Ok(terminal::print(&terminal::clean(text))?)
}

fn without_extension(written: &str) -> &str {
    written.rsplit_once('.').filter(|_| disk::is_tbl(Path::new(written))).map_or(written, |(stem, _)| stem)
}

/// `written` with only what `use` can name, which also keeps it inside the folder of installed files.
fn as_name(written: &str) -> String {
    fold(&fold(written).replace(|mark: char| !mark.is_alphanumeric(), " "))
}

fn usable_name(written: &str, library: &Library) -> Fallible<String> {
    let name = as_name(written);
    let problem = match library.volume(&name) {
        _ if name.is_empty() => format!("`{written}` has no letters to make a name from."),
        Some(volume) if volume.origin() == Origin::Bundled => format!("`{name}` is the name of a bundled file."),
        _ => return Ok(name),
    };
    Err(Diagnostic::new(problem).help("Give it another name, with `--as NAME`."))
}

fn installed_path(name: &str) -> Option<PathBuf> {
    let found = Disk::default().installed().into_iter().find(|(own, _)| fold(own) == name);
    found.map(|(_, location)| PathBuf::from(&*location.key))
}

fn new_path(name: &str) -> Fallible<PathBuf> {
    let folder = disk::installed_folder().ok_or_else(|| {
        Diagnostic::new("There is no folder to install files in.").help("Name one in the setting `TUMBLE_HOME`.")
    })?;
    fs::create_dir_all(&folder).map_err(|error| atomic::unwritable(&folder, &error))?;
    Ok(folder.join(format!("{name}.tbl")))
}

/// What was installed, how to try it, and which of its names were in use already.
fn report(game: &Game, file: &Module, name: &str) -> String {
    let by = file.credits.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
    let mut report = format!("Installed `{name}`{by}. In a file, write `use {name}`.\n");
    let callables = || file.items.iter().filter(|(_, item)| matches!(item, Item::Callable(_))).map(|((_, own), _)| own);
    let rival =
        |own: &str| game.program.library.declaring(Space::Value, own).filter(|volume| *volume.key != *name).last();
    for (own, volume) in callables().filter_map(|own| Some((own, rival(own)?))).take(limits::MESSAGES) {
        let other = &volume.key;
        report += &match volume.origin() {
            Origin::Bundled => format!("`{own}` now means this one. The bundled one is `{other}.{own}`.\n"),
            _ => format!("`{own}` is in `{other}` too, so say which you mean: `{name}.{own}` or `{other}.{own}`.\n"),
        };
    }
    report
}

fn not_installed(written: &str, name: &str) -> Diagnostic {
    let library = Library::new(Arc::new(Disk::default()));
    if library.volume(name).is_some() {
        return Diagnostic::new(format!("`{name}` is bundled with Tumble, so it cannot be removed."))
            .help("A table of your own with the same name takes the place of a bundled one.");
    }
    let is_installed = |volume: &&Volume| volume.origin() == Origin::Installed;
    let holder = library
        .declaring(Space::Value, name)
        .find(is_installed)
        .map(|volume| format!("It is in `{0}`. `tumble remove {0}` removes that whole file.", volume.key));
    let names = library.volumes().iter().filter(is_installed).map(|volume| &*volume.key);
    Diagnostic::new(format!("No installed file is called `{written}`."))
        .help("`tumble list` shows what is installed.")
        .maybe_help(holder.or_else(|| name::did_you_mean(name, names)))
}

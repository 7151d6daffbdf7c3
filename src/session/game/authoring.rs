//! What an author asks of loaded files, besides rolling them.

use super::Game;
use crate::diagnostic::{Diagnostic, Kind};
use crate::dice::{Random, Supplied};
use crate::error::Error;
use crate::eval::{Listed, Machine, Setup};
use crate::limits::{self, Budget};
use crate::name::{self, fold};
use crate::program::definition::Test;
use crate::program::{Origin, Space, Volume};
use crate::world::World;

/// How one `test` block went.
pub struct Verdict {
    pub name: String,
    pub error: Option<Error>,
}

/// A file that is ready to be installed.
pub struct Package {
    pub name: String,
    pub text: String,
    /// How to try it, and which of its names are in use already.
    pub report: String,
}

impl Game {
    /// Looks through the loaded files for what is probably not as their authors meant.
    ///
    /// # Errors
    /// A warning for each such thing.
    pub fn check(&self) -> Result<(), Error> {
        let warnings = self.program.lint();
        if warnings.is_empty() { Ok(()) } else { Err(self.program.error(warnings, None)) }
    }

    /// The first file that was loaded and all that it uses, as one `.tbl` text that gives the same results.
    ///
    /// # Errors
    /// If no file is loaded, if the text would be past the limit for a file, or if two names cannot be kept apart.
    pub fn pack(&self) -> Result<String, Error> {
        self.program.pack(self.first_file()?, None)
    }

    /// Runs the tests in the files that the user named. Dice that they do not rig follow `seed`.
    #[doc(hidden)]
    pub fn test(&self, seed: u64) -> Vec<Verdict> {
        let verdict = |test: &Test| {
            let mut error = self.run_test(test, seed).err();
            // A refusal is usually shown bare, but one that fails a test needs its place.
            for problem in error.iter_mut().flat_map(|error| &mut error.problems).filter(|it| it.kind == Kind::Refusal)
            {
                (problem.kind, problem.message) = (Kind::Mistake, format!("This was refused: {}", problem.message));
                problem.help = Some("If it should be, write `expect refusal from ...`.".to_owned());
            }
            Verdict { name: test.about.name.to_string(), error }
        };
        self.program.root_modules().into_iter().flat_map(|module| module.tests.iter()).map(verdict).collect()
    }

    /// Runs a test in a fresh campaign.
    pub(super) fn run_test(&self, test: &Test, seed: u64) -> Result<(), Error> {
        let (world, mut random) = (World::default(), Random::new(seed));
        let (chance, answers) = (&mut Supplied::new(&[], &mut random), &mut Listed::default());
        let mut machine =
            Machine::new(&self.program, &world, Setup { chance, answers, budget: Budget::new(None), traces: false });
        machine.run_plainly(&test.body).map_err(|mistake| self.program.error(vec![mistake], None))
    }

    /// The first file, packed to be installed under its own name or the one `written`.
    #[doc(hidden)]
    pub fn package(&self, written: Option<&str>) -> Result<Package, Error> {
        let (file, library) = (self.first_file()?, &self.program.library);
        let written = written.unwrap_or(&file.alias);
        let name = as_name(written);
        let unusable = |problem| Err(Diagnostic::new(problem).help("Give it another name, with `--as NAME`.").into());
        if name.is_empty() {
            return unusable(format!("`{written}` has no letters to make a name from."));
        } else if library.volume(&name).is_some_and(|volume| volume.origin == Origin::Bundled) {
            return unusable(format!("`{name}` is the name of a bundled file."));
        }
        let by = file.credits.author.as_ref().map(|author| format!(", by {author}")).unwrap_or_default();
        let mut report = format!("Installed `{name}`{by}. In a file, write `use {name}`.\n");
        let callables = file.items.iter().filter(|(_, item)| item.is_callable());
        let rival = |own: &str| library.declaring(Space::Value, own).filter(|volume| *volume.key != *name).last();
        for (own, volume) in callables.filter_map(|((_, own), _)| Some((own, rival(own)?))).take(limits::MESSAGES) {
            let other = &volume.key;
            report += &match volume.origin {
                Origin::Bundled => format!("`{own}` now means this one. The bundled one is `{other}.{own}`.\n"),
                _ => {
                    format!("`{own}` is in `{other}` too, so say which you mean: `{name}.{own}` or `{other}.{own}`.\n")
                }
            };
        }
        Ok(Package { text: self.program.pack(file, Some(&name))?, name, report })
    }

    /// The key of the installed file that has the name `written`.
    #[doc(hidden)]
    pub fn installed(&self, written: &str) -> Result<String, Error> {
        let (library, name) = (&self.program.library, fold(written));
        let is_installed = |volume: &&Volume| volume.origin == Origin::Installed;
        let holder = library.declaring(Space::Value, &name).find(is_installed).map(|volume| &volume.key);
        let holder = holder.map(|key| format!("It is in `{key}`. `tumble remove {key}` removes that whole file."));
        let names = library.volumes().iter().filter(is_installed).map(|volume| &*volume.key);
        let mistake = match library.volume(&name).or_else(|| library.volume(&as_name(written))) {
            Some(volume) if is_installed(&volume) => return Ok(volume.location.key.to_string()),
            Some(_) => Diagnostic::new(format!("`{name}` is bundled with Tumble, so it cannot be removed."))
                .help("A table of your own with the same name takes the place of a bundled one."),
            None => Diagnostic::new(format!("No installed file is called `{written}`."))
                .help("`tumble list` shows what is installed.")
                .maybe_help(holder.or_else(|| name::did_you_mean(&name, names))),
        };
        Err(mistake.into())
    }
}

/// `written` with only what `use` can name, which also keeps it inside the folder of installed files.
fn as_name(written: &str) -> String {
    fold(&fold(written).replace(|mark: char| !mark.is_alphanumeric(), " "))
}

//! `tumble test`.

use serde_json::json;

use super::check::problems_as_json;
use super::loading::Loading;
use super::seed;
use crate::error::Error;
use crate::session::Verdict;
use crate::store::disk;
use crate::terminal::failure::{self, Failure};
use crate::terminal::{self, BAD, GOOD, styled};
use crate::wording::clean;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble test marsh.tbl
  tumble test my-tables/ --seed 9")]
pub struct Arguments {
    /// Files or folders whose tests to run
    #[arg(value_name = "PATH", default_value = ".")]
    paths: Vec<String>,
    /// The seed for the dice that a test does not rig
    #[arg(long, default_value = "0", value_parser = seed::parse)]
    seed: u64,
    /// Write the results as JSON
    #[arg(long)]
    json: bool,
}

struct Tested {
    file: String,
    /// `None` for a file that could not be loaded.
    test: Option<String>,
    error: Option<Error>,
}

pub fn run(arguments: Arguments) -> Result<(), Failure> {
    let files = disk::expand(&arguments.paths)?;
    let tested: Vec<Tested> = files.into_iter().flat_map(|file| test_file(file, arguments.seed)).collect();
    let failed = tested.iter().filter(|test| test.error.is_some()).count();
    let passed = tested.len() - failed;
    if arguments.json {
        let test = |Tested { file, test, error }: &Tested| {
            let problems: Vec<_> = error.iter().flat_map(problems_as_json).collect();
            json!({"file": file, "name": test, "passed": error.is_none(), "problems": problems})
        };
        let tests: Vec<_> = tested.iter().map(test).collect();
        terminal::print_json(&json!({"passed": passed, "failed": failed, "tests": tests}))?;
    } else {
        for Tested { file, test, error } in &tested {
            let Some(error) = error else { continue };
            let which = format!("{file}: {}", test.as_deref().unwrap_or("it does not load"));
            terminal::print(&format!("{} {}\n", styled(BAD, "FAILED"), clean(&which)))?;
            failure::print(error);
        }
        let tally = format!("{passed} passed, {failed} failed");
        terminal::print(&(styled(if failed == 0 { GOOD } else { BAD }, &tally) + "\n"))?;
    }
    if failed == 0 { Ok(()) } else { Err(Failure::Reported) }
}

/// Each file is loaded alone, so that no test leans on a file that it does not use.
fn test_file(file: String, seed: u64) -> Vec<Tested> {
    let game = match Loading::default().game(std::slice::from_ref(&file), seed) {
        Ok(game) => game,
        Err(error) => return vec![Tested { file, test: None, error: Some(error) }],
    };
    let tested = |Verdict { name, error }| Tested { file: file.clone(), test: Some(name), error };
    game.test(seed).into_iter().map(tested).collect()
}

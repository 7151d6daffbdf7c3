//! What each fuzz target in tests/fuzz does with its input. A broken promise is a panic.

use crate::convert::import::{self, Reading};
use crate::error::Error;
use crate::limits;
use crate::session::Game;
use crate::source::{FileId, Source};
use crate::syntax;
use crate::world::saved::Saved;

const FILE: &str = "fuzzed.tbl";
/// A line that starts so is a comment in the file, and is also typed at the prompt.
const PROMPT: &str = "#>";
/// How many of a file's declarations or commands are run.
const FEW: usize = 6;

/// Reads `text` in every way that it could be meant.
pub fn parse(text: &str) {
    let source = Source::new(FileId::COMMAND, FILE, text.to_owned());
    limits::with_stack(|| {
        let commands = [false, true].map(|opens_with_table| syntax::parse_command(&source, opens_with_table));
        for file in commands.into_iter().chain([syntax::parse_file(&source).with_rows_checked()]) {
            for (span, _) in file.mistakes.iter().flat_map(|mistake| &mistake.labels) {
                assert!(source.text.get(span.range()).is_some(), "a mistake is marked outside the text");
            }
            Error::new(file.mistakes, |_| Some(&source)).to_string();
        }
    });
}

/// Loads and checks a file, and runs what it holds.
pub fn evaluate(text: &str) {
    let mut game = Game::with_files(1, &[(FILE, text)]).unwrap_or_else(|_| Game::new(1));
    let _ = game.check();
    game.test(1);
    let items = game.list(false).files.into_iter().flat_map(|file| file.items);
    let names: Vec<_> = items.filter(|item| item.usage.is_some()).take(FEW).map(|item| item.name).collect();
    let typed = text.lines().filter_map(|line| line.strip_prefix(PROMPT)).take(FEW);
    for command in typed.chain(names.iter().map(|name| &**name)) {
        run_both_ways(&mut game, command);
    }
    assert_reopens(&game);
}

/// Formats a file, which must then be tidy.
pub fn format(text: &str) {
    if let Ok(tidy) = syntax::format::format(FILE, text) {
        assert_eq!(syntax::format::format(FILE, &tidy).expect("a formatted file has no mistakes"), tidy);
    }
    let _ = syntax::format::renumber(FILE, text);
}

/// Imports the file called `name`. What is written must load, once its faulty tables are set aside.
pub fn import(name: &str, bytes: &[u8]) {
    let Ok(text) = import::decode(name, bytes).map(import::unwrapped) else { return };
    import::is_tbl(name, &text);
    let Ok(imported) = import::import(name, text, &Reading::default(), import::Purpose::Keeping) else { return };
    imported.fault().map(|fault| Error::from(fault).to_string());
    let text = imported.without_faults();
    if let Err(error) = Game::with_files(1, &[(FILE, &text)]) {
        panic!("{error}\n{text}");
    }
}

/// Opens a campaign, and plays on in it.
pub fn open_campaign(bytes: &[u8]) {
    let Some(mut game) = opened(Game::new(1), bytes) else { return };
    let saved = Saved::from_json(bytes).expect("it was read before");
    let variables = saved.variables_of(crate::program::PROMPT_KEY).take(FEW).map(String::as_str);
    for command in variables.chain(["pass 2 rounds", "creatures", "pass 1 day"]) {
        run_both_ways(&mut game, command);
    }
    assert_reopens(&game);
}

fn opened(mut game: Game, bytes: &[u8]) -> Option<Game> {
    game.resume(Saved::from_json(bytes).ok()?, |key| key.trim_start_matches("./").to_owned()).ok()?;
    Some(game)
}

fn saved(game: &Game) -> Option<Vec<u8>> {
    game.saved().and_then(|saved| saved.to_json()).ok()
}

fn assert_reopens(game: &Game) {
    if let Some(bytes) = saved(game) {
        assert!(opened(game.clone(), &bytes).is_some(), "{}", String::from_utf8_lossy(&bytes));
    }
}

/// Keeping the tree of rolls changes nothing else, though it is work, and so may reach a limit sooner.
fn run_both_ways(game: &mut Game, command: &str) {
    let (before, mut untraced) = (saved(game), game.clone());
    match (game.roll(command), untraced.roll_tracing(command, false)) {
        (Ok(traced), Ok(plain)) => {
            assert_eq!((traced.summary(), &traced.text), (plain.summary(), &plain.text));
            assert_eq!(saved(game), saved(&untraced));
        }
        (Err(_), Err(_)) => assert_eq!(saved(game), before),
        (Err(error), Ok(_)) | (Ok(_), Err(error)) => assert_eq!(error.kind(), crate::Kind::Limit, "{error}"),
    }
}

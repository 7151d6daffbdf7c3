//! Foundry VTT RollTable JSON, in the shape of version 12, which later versions read too.

use maud::{Html, html};
use serde::Serialize;

use super::html::{formatted, lines};
use super::table::{Losses, Piece, Row, Table, credit_line};
use super::{WORD_JOINER, defused};
use crate::dice::{Dice, Die, Explosion, Formula, Modifier, Test};
use crate::number::{Arithmetic, Comparison, Number, Unary};
use crate::program::joining;

const ONE_DIE: &str = "Foundry has no such roll, so it is one die with the same chances";
const LINKED: &str = "A roll on another table is a link to click";
const BY_HAND: &str = "Foundry has no such dice, so they are written out for the GM to roll";
const UNREACHED: &str = "Rows that need a modifier cannot come up, unless Normalize gives them a chance";
const LEFT_OUT: &str = "Rows that cannot come up in a new campaign are left out";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct RollTable {
    name: String,
    description: String,
    formula: String,
    replacement: bool,
    display_roll: bool,
    results: Vec<TableResult>,
}

#[derive(Serialize)]
struct TableResult {
    #[serde(rename = "type")]
    kind: &'static str,
    text: String,
    /// Ranges decide the draw, but Normalize rewrites them from the weights.
    weight: u64,
    range: [i64; 2],
    drawn: bool,
}

pub fn roll_table(table: &Table, losses: &mut Losses) -> RollTable {
    // Foundry finds a table's range with every die at its lowest and its highest, which says nothing of a count.
    let formula = table.formula.as_ref().and_then(formula).filter(|written| !written.contains("cs"));
    note_losses(table, formula.is_some(), losses);
    let (mut results, mut top) = (Vec::new(), 0);
    for row in &table.rows {
        let text = row_text(row, &table.columns);
        let mut add = |weight: u64, range| {
            results.push(TableResult { kind: "text", text: text.clone(), weight: weight.max(1), range, drawn: false });
        };
        if formula.is_some() {
            row.key.iter().for_each(|share| add(share.weight, [share.reached.from, share.reached.to]));
        } else if row.weight() > 0 {
            add(row.weight(), [top + 1, top + row.weight() as i64]);
            top += row.weight() as i64;
        }
    }
    results.sort_by_key(|result| result.range);
    let paragraphs = table.preamble().into_iter().chain(credit_line(&table.credits));
    RollTable {
        name: name(&table.name),
        description: html! { @for words in paragraphs { p { (unenriched(&words)) } } }.into_string(),
        formula: formula.unwrap_or_else(|| format!("1d{top}")),
        replacement: !table.is_deck,
        display_roll: true,
        results,
    }
}

fn note_losses(table: &Table, has_formula: bool, losses: &mut Losses) {
    let is_foreign = |piece: &Piece| matches!(piece, Piece::Roll { formula: dice, .. } if formula(dice).is_none());
    let is_kept = |row: &Row| has_formula && !row.key.is_empty();
    let unreached = || table.rows.iter().filter(|row| row.weight() == 0);
    let found = [
        (ONE_DIE, !has_formula),
        (LINKED, table.pieces().any(|piece| matches!(piece, Piece::Link(_)))),
        (BY_HAND, table.pieces().any(is_foreign)),
        (UNREACHED, unreached().any(is_kept)),
        (LEFT_OUT, !unreached().all(is_kept)),
    ];
    losses.add_found(&table.name, &found);
}

/// A name is not HTML, so it cannot be escaped, yet modules put it into pages as it stands.
fn name(written: &str) -> String {
    defused(written, |last, _| last == '<')
}

fn row_text(row: &Row, columns: &[String]) -> String {
    let words = |pieces: &[Piece]| Html::from_already_escaped(pieces.iter().fold(String::new(), with_piece));
    let cells: Vec<String> = row.cells.iter().map(|cell| formatted(cell, words).into_string()).collect();
    let columns: Vec<String> = columns.iter().map(|column| lines(&unenriched(column)).into_string()).collect();
    joining::joined(&cells, &columns)
}

fn with_piece(mut text: String, piece: &Piece) -> String {
    let marked = match piece {
        // Importing gives a table a new id, so only a link by name survives.
        Piece::Link(table) => format!("@RollTable[{0}]{{{0}}}", name(table)),
        Piece::Roll { formula: dice, shows_dice, .. } if let Some(dice) = formula(dice) => {
            format!("[[{}{dice}]]", if *shows_dice { "/r " } else { "" })
        }
        _ => unenriched(&piece.in_words()),
    };
    // Neighbours must not run together into a mark, or lend one a label.
    if !text.is_empty() && !text.ends_with([' ', '(']) && marked.starts_with(['[', ']', '{']) {
        text.push(WORD_JOINER);
    }
    text + &lines(&marked).into_string()
}

/// Foundry looks for `[[roll]]` and `@Kind[target]` after decoding entities, so those cannot hide them.
fn unenriched(words: &str) -> String {
    defused(words, |last, next| last == '[' && next == '[' || matches!(last, '@' | '&') && next.is_alphabetic())
}

/// The same roll in Foundry's notation, if it is sure to mean the same there.
fn formula(ours: &Formula) -> Option<String> {
    let operand = |part: &Formula, is_bare: bool| {
        let is_compound = matches!(part, Formula::Binary(..) | Formula::Constant(Number::Whole(..0)));
        formula(part).map(|written| if is_compound && !is_bare { format!("({written})") } else { written })
    };
    Some(match ours {
        Formula::Constant(Number::Whole(whole)) => whole.to_string(),
        Formula::Roll(dice) => term(dice)?,
        Formula::Unary(function @ (Unary::Floor | Unary::Ceil | Unary::Abs), inner) => {
            format!("{}({})", function.symbol(), formula(inner)?)
        }
        Formula::Binary(Arithmetic::Add | Arithmetic::Subtract, left, right)
            if **right == Formula::Constant(Number::ZERO) =>
        {
            formula(left)?
        }
        Formula::Binary(function @ (Arithmetic::Min | Arithmetic::Max), left, right) => {
            format!("{}({}, {})", function.symbol(), formula(left)?, formula(right)?)
        }
        Formula::Binary(operator, left, right) if *operator != Arithmetic::Remainder => {
            let is_sum = matches!(operator, Arithmetic::Add | Arithmetic::Subtract);
            format!("{} {} {}", operand(left, is_sum)?, operator.symbol(), operand(right, false)?)
        }
        _ => return None,
    })
}

fn term(dice: &Dice) -> Option<String> {
    const MOST_DICE: i64 = 999;
    let die = match (dice.die, dice.count, dice.modifiers.len()) {
        (Die::Digits(2), 1, 0) => return Some("(1d6 * 10 + 1d6)".to_owned()),
        (Die::Digits(3), 1, 0) => return Some("(1d6 * 100 + 1d6 * 10 + 1d6)".to_owned()),
        (Die::Sides(sides), 1..=MOST_DICE, _) => format!("{}d{sides}", dice.count),
        (Die::Fudge, 1..=MOST_DICE, 0) => format!("{}dF", dice.count),
        _ => return None,
    };
    match dice.modifiers[..] {
        [] => Some(die),
        [only @ (Modifier::Keep(_, 1..) | Modifier::Drop(_, 1..) | Modifier::Min(1..) | Modifier::Max(1..))] => {
            Some(format!("{die}{only}"))
        }
        [Modifier::Explode(Explosion::Plain, None)] => Some(format!("{die}x")),
        [Modifier::Explode(Explosion::Once, None)] => Some(format!("{die}xo")),
        [Modifier::Count(succeeds)] => Some(format!("{die}cs{}", test(succeeds)?)),
        // There, a die that both succeeds and fails is a failure.
        [Modifier::Net(succeeds, fails)] if !succeeds.overlaps(fails) => {
            Some(format!("{die}cs{}df{}", test(succeeds)?, test(fails)?))
        }
        _ => None,
    }
}

/// Foundry needs the `=` that Tumble leaves out.
fn test(test @ Test(is, number): Test) -> Option<String> {
    (number > 0).then(|| format!("{}{test}", if is == Comparison::Equal { "=" } else { "" }))
}

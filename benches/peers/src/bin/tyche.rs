//! `tyche DICE COUNT [LEAST]`: parses the dice once, and writes a line for each roll.
//!
//! The line is the total or, with `LEAST`, how many dice show that or more. tyche has no notation for that.

use std::error::Error;
use std::io::{self, BufWriter, Write};

use tyche::dice::roller::{FastRand, Roller};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().collect();
    let [_, dice, count, rest @ ..] = &arguments[..] else { return Err("usage: tyche DICE COUNT [LEAST]".into()) };
    let (mut roller, mut out) = (FastRand::default(), BufWriter::with_capacity(1 << 16, io::stdout().lock()));
    let rolls = 0..count.parse::<u64>()?;
    if let [least] = rest {
        let (dice, least): (tyche::Dice, u8) = (dice.parse()?, least.parse()?);
        for _ in rolls {
            writeln!(out, "{}", roller.roll(&dice, true)?.rolls.iter().filter(|die| die.val >= least).count())?;
        }
    } else {
        let dice: tyche::Expr = dice.parse()?;
        for _ in rolls {
            writeln!(out, "{}", dice.eval(&mut roller)?.calc()?)?;
        }
    }
    Ok(out.flush()?)
}

//! Puts in words a choice among options, or among the tables that a name may come to.

use super::shares::weights;
use super::words::{CODE, NOTHING, Wording, is_nothing};
use crate::dice::Weights;
use crate::program::tree::{Computed, Expr, Text, Weighting};
use crate::syntax::key::Band;

impl Wording<'_> {
    pub fn choice(&mut self, options: &[Text], weighting: Option<&Weighting>) {
        self.lose(CODE);
        match weighting {
            None => self.on_a_die(options, &vec![1; options.len()]),
            Some(Weighting::Fixed(totals)) => {
                let chances: Vec<f64> = Weights::Running(totals).chances().collect();
                let faces = weights(&chances, &mut |loss| self.lose(loss));
                self.on_a_die(options, &faces);
            }
            Some(Weighting::Varying(written)) => self.by_weight(options, written),
        }
    }

    /// `(d4: 1-3 red; 4 blue)`.
    fn on_a_die(&mut self, options: &[Text], faces: &[u64]) {
        self.say(&format!("(d{}: ", faces.iter().sum::<u64>()));
        let mut top = 0;
        for (option, &faces) in options.iter().zip(faces).filter(|(_, faces)| **faces > 0) {
            let band = Band { from: top + 1, to: top + faces as i64 };
            self.say(&format!("{}{band} ", if top == 0 { "" } else { "; " }));
            self.option(option);
            top = band.to;
        }
        self.say(")");
    }

    /// `(one of: red, with a weight of ‹level›; blue)`.
    fn by_weight(&mut self, options: &[Text], written: &[(usize, Expr)]) {
        let mut written = written.iter().peekable();
        for (index, option) in options.iter().enumerate() {
            self.say(if index == 0 { "(one of: " } else { "; " });
            self.option(option);
            if let Some((_, weight)) = written.next_if(|(own, _)| *own == index) {
                self.pattern(", with a weight of {}", &[weight]);
            }
        }
        self.say(")");
    }

    fn option(&mut self, option: &Text) {
        if option.iter().all(is_nothing) { self.say(NOTHING) } else { self.text(option) }
    }

    /// `([Elf name] or [Dwarf name], whichever is “‹folk› name”)`. Every table that fits is carried, named or not.
    pub fn computed(&mut self, Computed { name, rolls }: &Computed) {
        const MOST_NAMED: usize = 6;
        for (index, roll) in rolls.values().enumerate() {
            let roll = self.aside(|wording| wording.value(roll));
            if index < MOST_NAMED {
                self.say(if index == 0 { "(" } else { " or " });
                self.extend(roll);
            }
        }
        self.say(if rolls.len() > MOST_NAMED { " or another table" } else { "" });
        self.pattern(", whichever is “{}”)", &[name]);
    }
}

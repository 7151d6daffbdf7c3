//! Puts statements in words.

use super::words::{CODE, LONGEST_REPEAT, Wording};
use crate::convert::export::table::Piece;
use crate::name::{fold, is_in_word};
use crate::number::Arithmetic;
use crate::program::Item;
use crate::program::tree::{
    AMOUNT, Access, Apply, Call, Dose, Expr, ExprKind, Part, Place, Role, Root, Statement, StatementKind,
};
use crate::syntax::Keyword;

const EFFECTS: &str = "Effects are put in words, and the GM must keep track of them";

impl<'a> Wording<'a> {
    pub fn block(&mut self, block: &[Statement]) {
        let mut is_first = true;
        for statement in block {
            let phrase = self.aside(|wording| wording.statement(statement));
            let is_aside = matches!(phrase.first(), Some(Piece::Words(words)) if words.starts_with('('));
            if !phrase.is_empty() && (is_aside || !is_first) && !self.ends_with(&[' ', '\n', '(']) {
                self.say(" ");
            }
            is_first &= phrase.is_empty();
            self.extend(phrase);
        }
    }

    fn statement(&mut self, statement: &Statement) {
        use StatementKind as K;
        match &statement.kind {
            K::Show(expr) | K::Return(Some(expr)) => self.shown(expr),
            K::Run(expr) => self.pattern("({})", &[expr]),
            K::Assign(place, operator, value) => self.assignment(statement, place, *operator, value),
            K::Return(None) => self.say("(stop here)"),
            K::If(branches, otherwise) => {
                for (index, (condition, body)) in branches.iter().enumerate() {
                    self.pattern(if index == 0 { "(if {}: " } else { "; otherwise if {}: " }, &[condition]);
                    self.block(body);
                }
                self.say(if otherwise.is_empty() { "" } else { "; otherwise " });
                self.block(otherwise);
                self.say(")");
            }
            K::For(_, items, body) => {
                self.results.swap_remove(&fold(self.first_name(statement)));
                self.say("(for each ");
                self.blank(self.first_name(statement));
                self.pattern(" of {}: ", &[items]);
                self.block(body);
                self.say(")");
            }
            K::While(condition, body) => {
                self.pattern("(as long as {}: ", &[condition]);
                self.block(body);
                self.say(")");
            }
            K::Apply(apply) => self.apply(apply),
            K::Remove(doses, from) => self.removal(doses, from.as_ref()),
            K::Order(Keyword::Refuse, reason) => self.pattern("(not allowed: {})", &Vec::from_iter(reason)),
            K::Order(Keyword::Pass, time) => self.pattern("(time passes: {})", &Vec::from_iter(time)),
            K::Order(..) | K::ExpectRefusal(..) => {}
        }
    }

    /// The local that a `let`, a `for` or an assignment names. The tree keeps only its slot.
    fn first_name(&self, statement: &Statement) -> &'a str {
        let mut words = self.written(statement.span).split(|mark| !is_in_word(mark));
        let is_keyword = |word: &str| ["", "let", "for"].iter().any(|keyword| keyword.eq_ignore_ascii_case(word));
        words.find(|word| !is_keyword(word)).unwrap_or_default()
    }

    fn assignment(&mut self, statement: &Statement, place: &Place, operator: Option<Arithmetic>, value: &Expr) {
        self.lose(CODE);
        let opening = self.written(statement.span).split_whitespace().next().unwrap_or_default();
        if let Root::Local(slot) = place.root
            && opening.eq_ignore_ascii_case("let")
        {
            let name = fold(self.first_name(statement));
            if let ExprKind::Call(call) = &value.kind
                && self.gives_columns(call)
            {
                self.keep_result(name, call);
                self.arguments.swap_remove(&slot);
                return;
            }
            self.results.swap_remove(&name);
        }
        self.say("(");
        match &place.root {
            Root::Local(_) | Root::Amount => self.local_named(self.first_name(statement)),
            Root::Variable(id) => self.variable(*id),
            Root::Given(given) => self.given(*given),
            Root::Stat(who, stat) | Root::Base(who, stat) => {
                self.owner(who);
                self.named(Item::Stat(*stat));
            }
        }
        for access in &place.path {
            match access {
                Access::Position(position) => self.pattern(", item {},", &[position]),
                Access::Field(field) => self.say(&format!("'s {}", field.name.replace('_', " "))),
            }
        }
        let pattern = match operator {
            None if matches!(place.root, Root::Local(_)) => " is {})",
            None => " becomes {})",
            Some(Arithmetic::Add) => " gains {})",
            Some(Arithmetic::Subtract) => " loses {})",
            Some(Arithmetic::Divide) => " is divided by {})",
            Some(_) => " is multiplied by {})",
        };
        self.pattern(pattern, &[value]);
        if let Root::Local(slot) = place.root {
            self.arguments.swap_remove(&slot);
        }
    }

    /// Whether it gives one whole row of another table that has columns.
    fn gives_columns(&self, call: &Call) -> bool {
        let has_columns = self.program.table(call.callee).is_some_and(|table| !table.form.headings.is_empty());
        has_columns && call.callee != self.table && call.column.is_none() && call.argument(Role::Count).is_none()
    }

    /// The local's name means nothing to a reader, so its row goes by the name of the table.
    fn keep_result(&mut self, local: String, call: &Call) {
        let table = self.gathered.name(self.program, call.callee);
        let count = *self.rolls_kept.entry(call.callee).and_modify(|count| *count += 1).or_insert(1);
        let label = if count == 1 { table.to_string() } else { format!("{table} #{count}") };
        self.say(if count == 1 { "(roll once on " } else { "(roll again on " });
        self.call(call);
        if count > 1 {
            self.say(" for ");
            self.blank(&label);
        }
        self.say(")");
        self.results.insert(local, label);
    }

    /// As Tumble would print it. One that prints nothing is an aside, since the GM must still apply it.
    fn apply(&mut self, apply: &Apply) {
        let Some(effect) = self.program.effects.get(apply.dose.effect) else { return };
        self.lose(EFFECTS);
        if effect.about.is_hidden {
            return;
        }
        self.say(if apply.is_shown { "" } else { "(" });
        if let Some(who) = apply.to.as_ref().filter(|_| !apply.is_shown) {
            self.pattern("{}: ", &[who]);
        }
        let amount = apply.dose.amount.as_ref().map(|amount| self.aside(|wording| wording.shown(amount)));
        match &effect.says {
            Some(says) if self.can_expand() && self.is_short(says) => {
                let amount = amount.unwrap_or_else(|| vec![Piece::Words("1".to_owned())]);
                self.expand(vec![(AMOUNT, amount)], |wording| wording.text(says));
            }
            _ => {
                self.say(&effect.shown_name().replace('_', " "));
                amount.into_iter().for_each(|amount| {
                    self.say(" ");
                    self.extend(amount);
                });
            }
        }
        if let Some(lasting) = &apply.lasting {
            self.say(" for ");
            self.shown(lasting);
        }
        self.say(if apply.is_shown { "" } else { ")" });
    }

    /// Whether an effect's words can be repeated in every row that applies it.
    fn is_short(&self, says: &[Part]) -> bool {
        let length = |part: &Part| match part {
            Part::Prose(words) => words.len(),
            Part::Roll { written, .. } => written.len(),
            Part::Literal(_) | Part::Article { .. } => 1,
            Part::Show(Expr { span, .. }) | Part::Choice(_, span, _) => self.written(*span).len(),
            Part::Code(block) => block.iter().map(|statement| self.written(statement.span).len()).sum(),
        };
        says.len() <= LONGEST_REPEAT && says.iter().map(length).sum::<usize>() <= LONGEST_REPEAT
    }

    fn removal(&mut self, doses: &[Dose], from: Option<&Expr>) {
        self.lose(EFFECTS);
        for (index, dose) in doses.iter().enumerate() {
            self.say(if index == 0 { "(remove " } else { ", " });
            self.say(if dose.is_untimed { "untimed " } else { "" });
            dose.amount.iter().for_each(|amount| self.pattern("{} ", &[amount]));
            self.named(Item::Effect(dose.effect));
        }
        from.into_iter().for_each(|who| self.pattern(" from {}", &[who]));
        self.say(")");
    }
}

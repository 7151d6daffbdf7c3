//! Puts in words a roll on another table, or a run of a procedure.

use super::words::{CODE, LONGEST_REPEAT, Wording};
use crate::convert::export::table::Piece;
use crate::convert::import::roll_again;
use crate::number::Number;
use crate::program::Item;
use crate::program::definition::{Body, Callable};
use crate::program::tree::{Call, Expr, ExprKind, Filter, Role, Statement, StatementKind};

const ONLY_NAMED: &str = "A procedure that is too involved to spell out is only named";

impl Wording<'_> {
    pub fn call(&mut self, call: &Call) {
        let count = call.argument(Role::Count);
        if let Some(holder) = &call.through {
            count.into_iter().for_each(|count| self.times(count));
            self.value(holder);
            return self.details(call, None, true);
        }
        let Some(callee) = self.program.callables.get(call.callee) else { return };
        let is_short = self.written(callee.about.span).len() <= LONGEST_REPEAT;
        if call.callee == self.table {
            self.again(count, call.avoids_own_row);
        } else {
            count.into_iter().for_each(|count| self.times(count));
            match &callee.body {
                Body::Procedure(body) if self.can_expand() && is_short && only_tells(body) => {
                    self.spell_out(call, callee, body);
                    return self.details(call, Some(callee), false);
                }
                Body::Procedure(_) => {
                    self.lose(ONLY_NAMED);
                    self.explain(callee);
                    self.named(Item::Callable(call.callee));
                }
                Body::Table(_) => {
                    let name = self.gathered.name(self.program, call.callee);
                    self.push(Piece::Link(name));
                }
            }
        }
        self.details(call, Some(callee), true);
        call.filter.iter().for_each(|filter| self.filter(filter));
    }

    pub fn filter(&mut self, filter: &Filter) {
        self.lose(CODE);
        self.say(" (only where ");
        for (slot, fixed) in &filter.fixed {
            let phrase = self.aside(|wording| wording.value(fixed));
            self.give(*slot, phrase);
        }
        self.value(&filter.condition);
        filter.fixed.iter().for_each(|(slot, _)| drop(self.arguments.swap_remove(slot)));
        self.say(")");
    }

    fn explain(&mut self, procedure: &Callable) {
        let help = &procedure.about.help;
        let start = help.get(..help.floor_char_boundary(LONGEST_REPEAT)).unwrap_or_default();
        if let Some(summary) = start.split("\n\n").next().filter(|summary| !summary.is_empty()) {
            self.help.insert(format!("“{}”: {summary}", procedure.about.name.replace('_', " ")));
        }
    }

    fn times(&mut self, count: &Expr) {
        let is_sum = matches!(count.kind, ExprKind::Arithmetic(..) | ExprKind::Either { .. });
        self.say(if is_sum { "(" } else { "" });
        self.value(count);
        self.say(if is_sum { ") × " } else { " × " });
    }

    /// In the words that printed tables use, which `import` reads too.
    fn again(&mut self, count: Option<&Expr>, avoids_own_row: bool) {
        if let Some(has_told_to_avoid) = self.follow_lead_in(count) {
            return self.say(if avoids_own_row && !has_told_to_avoid { ", ignoring this result" } else { "" });
        }
        self.say(if self.starts_sentence() { "Roll " } else { "roll " });
        match count {
            None => self.say("again"),
            Some(Expr { kind: ExprKind::Number(Number::Whole(2)), .. }) => self.say("twice"),
            Some(count) => {
                self.value(count);
                self.say(" times");
            }
        }
        self.say(if avoids_own_row { ", ignoring this result" } else { "" });
    }

    /// If the row has just said as much, as in `Roll twice and combine: `, takes off the colon and tells whether it
    /// also said to ignore this row.
    fn follow_lead_in(&mut self, count: Option<&Expr>) -> Option<bool> {
        let count = match count.map(|count| &count.kind) {
            None => String::new(),
            Some(ExprKind::Number(count)) => format!("{count} x "),
            Some(_) => return None,
        };
        let Some(Piece::Words(words)) = self.phrase.last_mut() else { return None };
        let lead_in = words.trim_end().strip_suffix(':')?;
        let meant = roll_again(lead_in.rsplit(['.', '!', ':', '\n']).next()?.trim(), 0.0)?;
        let form = ["reroll", "another"].iter().position(|form| meant == format!("[{count}{form}]"))?;
        words.truncate(lead_in.len());
        Some(form == 1)
    }

    fn spell_out(&mut self, call: &Call, callee: &Callable, body: &[Statement]) {
        self.lose(CODE);
        let mut arguments = Vec::new();
        for (slot, default) in callee.defaults.iter().enumerate() {
            let phrase = match (call.argument(Role::Parameter(slot)), default) {
                (Some(given), _) => self.aside(|wording| wording.shown(given)),
                (None, Some(default)) if self.can_expand() => {
                    self.aside(|wording| wording.expand(Vec::new(), |wording| wording.shown(default)))
                }
                (None, _) => continue,
            };
            arguments.push((slot, phrase));
        }
        self.expand(arguments, |wording| wording.block(body));
    }

    /// The column and the arguments, in parentheses.
    fn details(&mut self, call: &Call, callee: Option<&Callable>, has_parameters: bool) {
        let heading = call.column.and_then(|column| callee?.signature.columns.get(column));
        let mut details = Vec::from_iter(heading.map(|heading| vec![Piece::Words(heading.replace('_', " "))]));
        for (role, value) in &call.arguments {
            let pattern = match role {
                Role::Count => continue,
                Role::Parameter(_) if !has_parameters => continue,
                Role::Parameter(slot) => {
                    let parameter = callee.and_then(|callee| callee.signature.parameters.get(*slot));
                    let name = parameter.map_or("", |parameter| &parameter.name);
                    // `[reroll]` passes its own parameters on, and `size: size` tells nothing either.
                    let is_passed_on =
                        call.callee == self.table && matches!(value.kind, ExprKind::Local(own) if own == *slot);
                    if is_passed_on || self.depth == 0 && self.written(value.span) == name {
                        continue;
                    }
                    &format!("{}: {{}}", name.replace('_', " "))
                }
                Role::On | Role::Roll => "using {}",
                Role::Plus if self.written(value.span).starts_with(crate::syntax::key::DASHES) => "at {}",
                Role::Plus => "at +{}",
                Role::By => "by {}",
                Role::Against => "against {}",
                Role::Times if self.known(value) == Some(Number::ONE) => continue,
                Role::Times => "effects × {}",
                Role::Unique if matches!(value.kind, ExprKind::Truth(true)) => "no repeats",
                Role::Unique => "no repeats if {}",
            };
            details.push(self.aside(|wording| wording.pattern(pattern, &[value])));
        }
        let closer = if details.is_empty() { "" } else { ")" };
        for (index, detail) in details.into_iter().enumerate() {
            self.say(if index == 0 { " (" } else { ", " });
            self.extend(detail);
        }
        self.say(closer);
    }
}

/// Whether it only says and applies things, and so reads as part of a row. Its working would not.
fn only_tells(body: &[Statement]) -> bool {
    let tells = |statement: &Statement| match &statement.kind {
        StatementKind::Show(_) | StatementKind::Apply(_) | StatementKind::Remove(..) => true,
        StatementKind::If(branches, otherwise) => {
            branches.iter().all(|(_, body)| only_tells(body)) && only_tells(otherwise)
        }
        _ => false,
    };
    matches!(body, [Statement { kind: StatementKind::Return(_), .. }]) || body.iter().all(tells)
}

//! Reads the bodies of procedures, tests and effects.

use super::ast::{Block, Effect, Name, Node, NodeKind, Stacking, Trigger};
use super::block::{self, Clause, Nest};
use super::grammar::{Builder, Pair, Parts, Rule, out_of_step};
use super::reader::{Reader, first_word, is_one_of, second_word};
use super::scan::Mode;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::duration::Unit;
use crate::number::Number;
use crate::source::Span;

enum EffectLine {
    Says(Node),
    Modifies(Name, Node),
    Drains(Name),
    Called(String),
    Hidden,
    Handler(Trigger),
}

impl<'a> Reader<'a> {
    /// Reads code up to the `end` that closes the block at `head`.
    pub fn body(&mut self, head: Span) -> Block {
        let mut nest = Nest::new(self.build.source);
        loop {
            match self.peek(Mode::Code) {
                Some(line) if !self.starts_declaration(line) => {
                    if self.code_line(line, &mut nest, true) {
                        self.note_block(head);
                        return nest.finish();
                    }
                }
                rest => {
                    self.ran_out(nest.blame(head), rest);
                    return nest.finish();
                }
            }
        }
    }

    /// Reports a missing `end`, which was noticed at the declaration `next` or the end of the file.
    pub fn ran_out(&mut self, mistake: Diagnostic, next: Option<&str>) {
        self.file.unfinished |= next.is_none();
        let mistake = match next {
            Some(line) if is_one_of(first_word(line), &["var", "stat"]) => mistake
                .label(self.span(line), "and this can only stand outside it")
                .help("Add the `end`. If this line belongs inside, start it with `let`."),
            Some(line) => mistake.label(self.span(line), "and something new starts here"),
            None => mistake,
        };
        self.report(mistake);
    }

    /// Reads one line of code into `nest`, and tells whether it closed the body around it.
    pub fn code_line(&mut self, line: &'a str, nest: &mut Nest, in_body: bool) -> bool {
        let build = self.build;
        let clause = |pair: Pair| Ok((build.span(&pair), build.clause(pair)?));
        let clauses = self.read(line, Rule::code_line, |parts| parts.map(clause).collect::<Fallible<Vec<_>>>());
        for (span, clause) in clauses.unwrap_or_else(|| vec![(self.span(line), guess_clause(build, line))]) {
            if in_body && nest.depth() == 0 && matches!(clause, Clause::End) {
                return true;
            }
            let added = nest.add(clause, span);
            self.attempt(added);
        }
        false
    }

    pub fn effect(&mut self, head: Span, stacking: Stacking) -> Effect {
        let (build, mut effect) = (self.build, Effect { stacking, ..Effect::default() });
        loop {
            let line = match self.peek(Mode::Code) {
                Some(line) if !self.starts_declaration(line) => line,
                rest => {
                    self.ran_out(block::missing_end(build.source, head), rest);
                    return effect;
                }
            };
            if is_one_of(first_word(line), &["end"]) {
                self.read(line, Rule::code_line, |_| Ok(()));
                self.note_block(head);
                return effect;
            }
            match self.read(line, Rule::effect_line, |mut parts| effect_line(build, parts.required()?)) {
                Some(EffectLine::Says(text)) => effect.says = Some(text),
                Some(EffectLine::Drains(stat)) => effect.drains.push(stat),
                Some(EffectLine::Modifies(stat, by)) => effect.modifiers.push((stat, by)),
                Some(EffectLine::Called(name)) => effect.called = Some(name),
                Some(EffectLine::Hidden) => effect.is_hidden = true,
                Some(EffectLine::Handler(trigger)) => effect.handlers.push((trigger, self.body(self.span(line)))),
                None if is_one_of(first_word(line), &["every", "when"]) => {
                    effect.handlers.push((Trigger::Ended, self.body(self.span(line))));
                }
                None => {}
            }
        }
    }
}

fn effect_line(build: Builder, pair: Pair) -> Fallible<EffectLine> {
    let (span, rule) = (build.span(&pair), pair.as_rule());
    let mut parts = Parts::of(pair);
    Ok(match rule {
        Rule::says => EffectLine::Says(build.text(parts.required()?)?),
        Rule::modifies => {
            let (stat, by) = build.name_and_value(parts)?;
            EffectLine::Modifies(stat, by)
        }
        Rule::drains => EffectLine::Drains(build.name(parts.required()?)),
        Rule::called => EffectLine::Called(parts.required()?.as_str().to_owned()),
        Rule::hidden => EffectLine::Hidden,
        Rule::every => {
            let count = parts.optional(Rule::number).map_or(Ok(Number::ONE), |count| build.number(&count))?;
            let Number::Whole(count @ 1..) = count else {
                return Err(Diagnostic::new("`every` needs a whole number, 1 or more.")
                    .at(span)
                    .help("Use a smaller unit."));
            };
            EffectLine::Handler(Trigger::Every(count, Unit::parse(parts.required()?.as_str()).ok_or_else(out_of_step)?))
        }
        Rule::when_ended => EffectLine::Handler(Trigger::Ended),
        _ => EffectLine::Handler(Trigger::Condition(build.expression(parts.required()?)?)),
    })
}

/// What an unreadable line was meant to be, so that the `end`s and names after it still make sense.
fn guess_clause(build: Builder, line: &str) -> Clause {
    let broken = build.broken(line);
    let name = Name { text: second_word(line).to_owned(), span: broken.span };
    let is_one_line = line.split_once(" then ").is_some_and(|(_, rest)| !rest.trim().is_empty());
    match first_word(line).to_ascii_lowercase().as_str() {
        "if" if !is_one_line => Clause::If(broken),
        "else" | "elif" | "elseif" | "elsif" => Clause::ElseIf(broken),
        "for" => Clause::For(name, broken),
        "while" => Clause::While(broken),
        "end" => Clause::End,
        "let" => Clause::Statement(Node::leaf(NodeKind::Let(name, Box::new(build.broken(line))), broken.span)),
        _ => Clause::Statement(broken),
    }
}

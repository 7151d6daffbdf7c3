//! Resolves whole declarations.

use std::sync::Arc;

use super::{Local, Resolver, Within};
use crate::diagnostic::Diagnostic;
use crate::number::Unary;
use crate::program::declare::Declared;
use crate::program::definition::{About, Body, Callable, Effect, Holds, Parameter, Setting, Signature, Test, Tick};
use crate::program::scope::Scope;
use crate::program::table::{Cell, Draw, Row, RowForm, Table};
use crate::program::tree::{AMOUNT, Expr, ExprKind, Framed, Part};
use crate::program::{CallableId, EffectId, Item, Program, StatId, Variable, VariableId, numbering};
use crate::source::FileId;
use crate::syntax::ast::{self, Declaration, DeclarationKind, Node, Trigger};

pub(super) enum Resolved {
    Callable(CallableId, Box<Callable>),
    Variable(VariableId, Setting),
    Stat(StatId, Setting),
    Effect(EffectId, Effect),
    Test(Test),
}

impl Program {
    /// Gives the keys of the library files that are wanted, and are not loaded.
    pub(in crate::program) fn resolve(
        &mut self,
        files: Vec<(FileId, Declared)>,
        incomplete: &[FileId],
        mistakes: &mut Vec<Diagnostic>,
    ) -> Vec<Arc<str>> {
        let mut wanted = Vec::new();
        for (file, declared) in files {
            let Some(module) = self.module(file) else { continue };
            let scope = Scope::of_file(self, module);
            let mut resolver =
                Resolver { forgives_names: incomplete.contains(&file), ..Resolver::new(&scope, &module.source) };
            let resolved: Vec<Resolved> = (declared.into_iter())
                .filter_map(|(declaration, item)| resolver.declaration(declaration, item))
                .collect();
            mistakes.append(&mut resolver.mistakes);
            wanted.append(&mut scope.wanted.take());
            let mut tests = Vec::new();
            for definition in resolved {
                match definition {
                    Resolved::Callable(id, callable) => self.callables.define(id, *callable),
                    Resolved::Variable(id, setting) => self.variables.define(id, Variable(setting)),
                    Resolved::Stat(id, setting) => self.declare_stat(id, setting),
                    Resolved::Effect(id, effect) => self.effects.define(id, effect),
                    Resolved::Test(test) => tests.push(test),
                }
            }
            self.edit_module(file, |module| module.tests = Arc::new(tests));
        }
        wanted
    }
}

impl Resolver<'_> {
    pub(super) fn declaration(&mut self, declaration: Declaration, item: Option<Item>) -> Option<Resolved> {
        let (about, has_hidden_line) = (About::of(&declaration), declaration.has_hidden_line());
        Some(match (item, declaration.kind) {
            (Some(Item::Callable(id)), kind) => {
                let signature = self.program.callables.get(id)?.signature.clone();
                // Where parameters could not be read, the names in the body cannot be judged.
                let before = self.forgives_names;
                self.forgives_names |= signature.is_broken;
                let (defaults, body) = match kind {
                    DeclarationKind::Table(mut table) => {
                        let defaults = self.parameters(table.parameters.take(), &signature);
                        (defaults, Body::Table(self.table(id, table, &about, &signature)))
                    }
                    DeclarationKind::Text { parameters, body } => {
                        (self.parameters(parameters, &signature), Body::Table(self.one_row(id, &body, &about)))
                    }
                    DeclarationKind::Procedure { parameters, body } => {
                        let defaults = self.parameters(parameters, &signature);
                        self.within = Within::Procedure;
                        (defaults, Body::Procedure(self.block(&body[usize::from(has_hidden_line)..])))
                    }
                    _ => (Vec::new(), Body::Procedure(Vec::new())),
                };
                self.forgives_names = before;
                Resolved::Callable(id, Box::new(Callable { about, signature, defaults, slots: self.next_slot, body }))
            }
            (Some(Item::Variable(id)), DeclarationKind::Variable { start, .. }) => {
                Resolved::Variable(id, self.setting(about, &start, &self.program.variables.get(id)?.0))
            }
            (Some(Item::Stat(id)), DeclarationKind::Stat(start)) => {
                let outline = self.program.stats.get(id)?.in_file(about.span.file)?;
                Resolved::Stat(id, self.setting(about, &start, outline))
            }
            (Some(Item::Effect(id)), DeclarationKind::Effect(effect)) => {
                Resolved::Effect(id, self.effect(about, &effect))
            }
            (_, DeclarationKind::Test(body)) => {
                self.enter(Within::Test);
                Resolved::Test(Test { about, body: Framed { code: self.block(&body), slots: self.next_slot } })
            }
            _ => return None,
        })
    }

    /// Starts a frame with the parameters in it, and gives their defaults. Each can see those before it.
    fn parameters(&mut self, written: Option<Vec<ast::Parameter>>, signature: &Signature) -> Vec<Option<Expr>> {
        self.enter(Within::Setting);
        self.next_slot = signature.parameters.len();
        let pairs = written.iter().flatten().zip(&signature.parameters).enumerate();
        let default = |(slot, (written, parameter)): (usize, (&ast::Parameter, &Parameter))| {
            let default = written.default.as_ref().map(|default| self.expression(default));
            self.locals.push(Local { name: parameter.name.clone(), slot, holds: parameter.holds, note: None });
            self.note_local(&written.name, true);
            default
        };
        pairs.map(default).collect()
    }

    fn setting(&mut self, about: About, start: &Node, outline: &Setting) -> Setting {
        self.enter(Within::Setting);
        let start = Framed { code: self.expression(start), slots: self.next_slot };
        Setting { about, start: Some(start), holds: outline.holds, is_same: outline.is_same }
    }

    fn effect(&mut self, about: About, written: &ast::Effect) -> Effect {
        let mut effect = Effect::outline(about, written);
        self.enter(Within::Setting);
        self.new_local("amount", Holds::Value);
        effect.says = written.says.as_ref().map(|says| self.scoped(|resolver| resolver.text(says)));
        for (stat, by) in &written.modifiers {
            let (stat, by) = (self.stat(stat), self.expression(by));
            effect.modifiers.extend(self.attempt(stat).map(|stat| (stat, by)));
        }
        for name in &written.drains {
            let amount = Box::new(Expr::new(ExprKind::Local(AMOUNT), name.span));
            let Some(stat) = self.attempt(self.stat(name)) else { continue };
            effect.modifiers.push((stat, Expr::new(ExprKind::Unary(Unary::Negate, amount), name.span)));
            effect.drains.push(stat);
        }
        for (trigger, body) in &written.handlers {
            self.within = if matches!(trigger, Trigger::Ended) { Within::Procedure } else { Within::Handler };
            let body = self.block(body);
            match trigger {
                &Trigger::Every(count, unit) => effect.ticks.push(Tick { count, unit, body }),
                Trigger::Ended => effect.endings.push(body),
                Trigger::Condition(condition) => effect.watchers.push((self.expression(condition), body)),
            }
        }
        Effect { slots: self.next_slot, ..effect }
    }

    /// A `text` is a table of one row.
    fn one_row(&mut self, id: CallableId, text: &Node, about: &About) -> Table {
        self.within = Within::Row(id);
        let (rows, cells) = (vec![Row { span: text.span, first_cell: 0 }], vec![self.cell(text)]);
        let form = Arc::new(RowForm { table: about.name.clone(), ..RowForm::default() });
        let (source, keeps_state) = (self.source.clone(), self.next_slot > 0);
        Table { source, draw: Draw::Even, form, rows, cells, keeps_state, shares_locals: false }
    }

    fn table(&mut self, id: CallableId, table: ast::Table, about: &About, signature: &Signature) -> Table {
        let (name, is_broken) = (about.name_span, signature.is_broken);
        let draw = if !table.rows.is_numbered || is_broken {
            let written = table.weights.iter().map(|(row, weight)| (*row, weight));
            self.weighting(written, table.rows.len(), ("row", "table"), name).map_or(Draw::Even, Draw::Weighted)
        } else {
            let roll =
                table.roll.as_ref().map(|roll| (self.expression(roll), self.source.words(roll.span).into_owned()));
            Draw::Numbered(numbering::number(&table.rows, roll, name, &self.budget, &mut self.mistakes))
        };
        self.within = Within::Row(id);
        let (rows, cells, shares_locals) = self.rows(&table.rows);
        let headings = table.columns.into_iter().map(|column| column.text).collect();
        let form = Arc::new(RowForm { table: about.name.clone(), columns: signature.columns.clone(), headings });
        let keeps_state = table.is_deck || self.next_slot > 0;
        Table { source: self.source.clone(), draw, form, rows, cells, keeps_state, shares_locals }
    }

    /// A `let` lasts to the end of its row, and every row uses the same slots again. Tells whether any reaches another cell.
    fn rows(&mut self, written: &ast::Rows) -> (Vec<Row>, Vec<Cell>, bool) {
        let count = if self.is_swamped() { 0 } else { written.len() };
        let (mut rows, mut cells, mut lowered) = (Vec::with_capacity(count), Vec::with_capacity(count), Vec::new());
        let (in_sight, first_slot, mut slots) = (self.locals.len(), self.next_slot, self.next_slot);
        let mut shares_locals = false;
        for row in 0..count {
            let span = written.lower(row, &mut lowered, &mut self.mistakes);
            rows.push(Row { span, first_cell: cells.len() as u32 });
            for cell in lowered.drain(..) {
                cells.push(match cell {
                    ast::Cell::Plain(span) => Cell::Plain(span),
                    ast::Cell::Text(text) => {
                        shares_locals |= self.locals.len() > in_sight;
                        self.cell(&text)
                    }
                });
            }
            slots = slots.max(std::mem::replace(&mut self.next_slot, first_slot));
            self.locals.truncate(in_sight);
        }
        self.next_slot = slots;
        (rows, cells, shares_locals)
    }

    fn cell(&mut self, node: &Node) -> Cell {
        let mut text = self.text(node);
        let is_alone = text.len() == 1;
        match text.pop_if(|part| is_alone && matches!(part, Part::Show(_))) {
            Some(Part::Show(value)) => Cell::Value(Box::new((value, node.span))),
            _ => Cell::Text(Box::new((text, node.span))),
        }
    }
}

//! Resolves bare names and fields, and words the mistake when one means nothing.

use std::sync::Arc;

use super::notes::Naming;
use super::{Resolver, Within, already_reported};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::fold;
use crate::program::definition::Holds;
use crate::program::tree::{Call, Expr, ExprKind, Field, Filter, Given, Role, Tested, Trait};
use crate::program::{Called, EffectId, Item, Space, StatId};
use crate::syntax::ast::{Name, Node, NodeKind};

/// The stat that leaves a creature out of a plural.
const IS_DOWN: &str = "is_down";

impl Resolver<'_> {
    pub(super) fn name(&mut self, name: &Name) -> Fallible<ExprKind> {
        let folded = fold(&name.text);
        if let Some(local) = self.local(&folded) {
            self.note_read(local);
            return Ok(ExprKind::Local(local.slot));
        }
        match (Given::named(&folded), self.value_named(name)) {
            (Some(given @ (Given::Actor | Given::Target)), _) | (Some(given), Ok(None)) => Ok(ExprKind::Given(given)),
            (Some(_), Ok(Some(item))) => Err(two_readings(name, "built in", self.program.noun(item))),
            (_, Err(clash)) => Err(clash),
            (None, Ok(Some(item @ Item::Variable(id)))) => {
                self.note(item, None, name, Naming::Free);
                Ok(ExprKind::Variable(id))
            }
            (None, Ok(None)) if let Some(given) = Given::yielding(&folded) => Ok(ExprKind::Given(given)),
            (None, Ok(None)) if let Some(creature) = self.creature_named(name)? => Ok(creature),
            (None, _) => self.call_in_code(None, name, &[]),
        }
    }

    /// The creature that a command calls by name, or all of a kind who are up.
    pub(super) fn creature_named(&mut self, name: &Name) -> Fallible<Option<ExprKind>> {
        let one = |number| ExprKind::Given(Given::Creature(number));
        let numbers = match self.scope.company.called(&name.text) {
            Called::Nobody => return Ok(None),
            Called::One { number, .. } => return Ok(Some(one(number))),
            Called::Doubtful(question) => return Err(question.at(name.span)),
            Called::All(numbers) => numbers,
        };
        let at = |kind| Expr::new(kind, name.span);
        let all = ExprKind::List(numbers.into_iter().map(|number| at(one(number))).collect());
        let (is_down, slot) = (self.field(&Name { text: IS_DOWN.to_owned(), span: name.span })?, self.new_slot());
        if is_down.of_creature.is_none() {
            return Ok(Some(all));
        }
        let condition = at(ExprKind::Not(Box::new(at(ExprKind::Local(slot)))));
        let filter = Filter { fixed: Vec::new(), bound: vec![(slot, Tested::Field(is_down))], condition };
        Ok(Some(ExprKind::Filter(Box::new(at(all)), Box::new(filter))))
    }

    /// Whether `name` is no local, built-in value, variable, table or procedure.
    pub(super) fn is_undeclared(&self, name: &Name) -> bool {
        !self.is_value(name) && matches!(self.value_named(name), Ok(None))
    }

    pub(super) fn is_variable(&self, name: &Name) -> bool {
        matches!(self.value_named(name), Ok(Some(Item::Variable(_))))
    }

    /// Whether `name` is a local, a built-in value or a variable.
    pub(super) fn is_value(&self, name: &Name) -> bool {
        let folded = fold(&name.text);
        self.local(&folded).is_some() || Given::named(&folded).is_some() || self.is_variable(name)
    }

    /// The variable, table or procedure that a name means, counting those that this command makes.
    pub(super) fn value_named(&self, name: &Name) -> Fallible<Option<Item>> {
        match self.scope.prompt_variable(&fold(&name.text)).filter(|id| self.made.contains(id)) {
            Some(id) => Ok(Some(Item::Variable(id))),
            None => self.scope.find(Space::Value, name),
        }
    }

    /// What `owner.name` means, if `owner` is the name of a file.
    pub(super) fn in_file(&self, owner: &Node, name: &Name) -> Fallible<Option<Item>> {
        let NodeKind::Name(file) = &owner.kind else { return Ok(None) };
        match self.scope.find_in(file, Space::Value, &name.text) {
            Ok(None) => Ok(None),
            _ if self.is_value(file) => Ok(None),
            found => Ok(found?.inspect(|item| self.note(*item, Some(file), name, Naming::Free))),
        }
    }

    pub(super) fn field_of(&mut self, owner: &Node, name: &Name) -> Fallible<ExprKind> {
        if let Some(slot) = self.column_of_it(owner, name) {
            return Ok(ExprKind::Local(slot));
        }
        match self.in_file(owner, name)? {
            Some(Item::Variable(id)) => return Ok(ExprKind::Variable(id)),
            Some(Item::Callable(id)) => return Ok(ExprKind::Call(Arc::new(self.call(Call::new(id), name, &[])?))),
            _ => {}
        }
        if let NodeKind::Name(file) = &owner.kind
            && self.is_undeclared(file)
            && self.creature_named(file)?.is_none()
        {
            self.no_such_member(file, name)?;
        }
        let mistakes_before = self.mistakes.len();
        let (owner, field) = (self.boxed(owner), self.field(name)?);
        match &owner.kind {
            _ if self.mistakes.len() > mistakes_before => {}
            ExprKind::Call(call) if self.is_one_row(call) && !matches!(&*field.name, "roll" | "text") => {
                self.column(call.callee, name)?;
            }
            ExprKind::Given(Given::Actor | Given::Target | Given::Creature(_) | Given::World)
                if field.of_creature.is_none() && field.name != "name" =>
            {
                return Err(self.unknown(name, "stat or effect", Space::Trait, |_| true));
            }
            // A result kept in a campaign may be from a table that has not been loaded yet.
            _ if self.is_field(&field) || self.scope.is_prompt() => {}
            _ => return Err(self.unknown(name, "stat, effect or column", Space::Trait, |_| true)),
        }
        match &owner.kind {
            ExprKind::Call(call) if self.is_one_row(call) => {}
            owner => self.note_field(name, &field, matches!(owner, ExprKind::Given(_))),
        }
        Ok(ExprKind::Field(owner, Box::new(field)))
    }

    /// Fails if `file` is a file in sight, since `name` has not been found in it.
    pub(super) fn no_such_member(&self, file: &Name, name: &Name) -> Fallible<()> {
        let Some(module) = self.scope.files_called(&file.text).next() else { return Ok(()) };
        let members = module.items.keys().map(|(_, member)| member.as_str());
        Err(Diagnostic::new(format!("{} has nothing called `{}`.", module.location.name, name.text))
            .at(name.span)
            .or_meant(&name.text, members.take_while(|_| self.shows_mistakes())))
    }

    fn is_one_row(&self, call: &Call) -> bool {
        self.program.is_table(call.callee) && call.argument(Role::Count).is_none()
    }

    pub(super) fn field(&self, name: &Name) -> Fallible<Field> {
        let of_creature = match self.scope.find(Space::Trait, name)? {
            Some(Item::Stat(id)) => Some(Trait::Stat(id)),
            Some(Item::Effect(id)) => Some(Trait::Effect(id)),
            _ => None,
        };
        Ok(Field { name: fold(&name.text), of_creature })
    }

    /// Whether any creature or result could have it.
    pub(super) fn is_field(&self, field: &Field) -> bool {
        field.of_creature.is_some()
            || Field::UNDECLARED.contains(&&*field.name)
            || self.program.columns.contains(&field.name)
    }

    pub(super) fn stat(&self, name: &Name) -> Fallible<StatId> {
        match self.scope.find(Space::Trait, name)? {
            Some(item @ Item::Stat(id)) => {
                self.note(item, None, name, Naming::Bare);
                Ok(id)
            }
            Some(_) => Err(Diagnostic::new(format!("`{}` is an effect, not a stat.", name.text))
                .at(name.span)
                .help(format!("Change it with `apply {0}(2)` or `remove {0}(2)`.", name.text))),
            None => Err(self.unknown(name, "stat", Space::Trait, |item| matches!(item, Item::Stat(_)))),
        }
    }

    pub(super) fn stat_holds(&self, id: StatId) -> Holds {
        self.program.stats.get(id).map_or(Holds::Value, |stat| self.scope.declaration_of(stat).holds)
    }

    pub(super) fn effect_named(&self, file: Option<&Name>, name: &Name) -> Fallible<EffectId> {
        let found = match file {
            Some(file) => self.scope.find_in(file, Space::Trait, &name.text)?,
            None => self.scope.find(Space::Trait, name)?,
        };
        match found {
            Some(item @ Item::Effect(id)) => {
                self.note(item, file, name, Naming::Bare);
                Ok(id)
            }
            Some(_) => Err(Diagnostic::new(format!("`{}` is a stat, not an effect.", name.text))
                .at(name.span)
                .help(format!("Change it like this: `self.{} -= 2`.", name.text))),
            None => Err(self.unknown(name, "effect", Space::Trait, |item| matches!(item, Item::Effect(_)))),
        }
    }

    /// The mistake for a name that is no `noun`. Only declarations that `fit` are suggested.
    pub(super) fn unknown(&self, name: &Name, noun: &str, space: Space, fits: impl Fn(Item) -> bool) -> Diagnostic {
        if self.forgives_names {
            return already_reported();
        }
        let mistake = Diagnostic::new(format!("There is no {noun} called `{}`.", name.text)).at(name.span);
        if !self.shows_mistakes() {
            return mistake;
        }
        let mut names = self.scope.names(space, fits);
        if noun.ends_with("column") {
            names.extend(self.program.columns.iter().map(String::as_str).chain(Field::UNDECLARED));
        }
        let declare = match noun {
            "effect" => format!("Declare it, with `effect {}` and then `end`.", name.text),
            _ if space == Space::Trait => format!("Declare it, with a line such as `stat {} = 0`.", name.text),
            _ if self.scope.is_prompt() => "`tumble list` shows every table and procedure.".to_owned(),
            _ => format!("Declare it, with `table {}`. For the brackets themselves, write `\\[` and `\\]`.", name.text),
        };
        self.scope.or_missing_use(mistake.help(declare).or_meant(&name.text, names), self.source, space, &name.text)
    }

    /// The mistake for a bare name in code that means nothing.
    pub(super) fn unknown_value(&self, name: &Name) -> Diagnostic {
        if self.forgives_names {
            return already_reported();
        }
        let (written, folded) = (&name.text, fold(&name.text));
        let mistake = Diagnostic::new(format!("Nothing here is called `{written}`.")).at(name.span);
        if !self.shows_mistakes() {
            return mistake;
        }
        let creatures: Vec<String> = self.scope.company.names().into_iter().map(fold).collect();
        let declared: Vec<String> = self.scope.names(Space::Value, |_| true).into_iter().map(fold).collect();
        let names = (declared.iter().chain(self.locals.iter().map(|local| &local.name)).map(String::as_str))
            .chain(Given::NAMED.map(|(name, _)| name))
            .chain(creatures.iter().map(String::as_str))
            .chain(self.program.builtins.iter().map(|function| function.name()));
        let general = match self.within {
            Within::Prompt if written.starts_with(char::is_uppercase) => {
                format!("If it is text, write `\"{written}\"`. `tumble list` shows every table and procedure.")
            }
            Within::Prompt => {
                format!("`tumble list` shows every table and procedure, and `{written} = ...` makes a variable.")
            }
            _ => format!("To make a new name, write `let {written} = ...`. If it is text, put it in quotation marks."),
        };
        match folded.as_str() {
            "true" => mistake.help("Write `yes`.").fix(name.span, "yes"),
            "false" => mistake.help("Write `no`.").fix(name.span, "no"),
            "print" => mistake.help("To print something, write `say \"...\"`.").fix(name.span, "say"),
            "endif" | "endfor" | "fi" | "done" => {
                mistake.help("Every block finishes with a plain `end`.").fix(name.span, "end")
            }
            "break" | "continue" => mistake.help("To leave a loop early, `return` from its procedure, or use `while`."),
            "reroll" | "another" => {
                mistake.help("It rolls again on the table that it stands in, so it works only in a row.")
            }
            "wait" => mistake.help("To move time on, write `pass 1 round`."),
            "amount" => mistake.help("`amount` exists only inside an effect."),
            _ if matches!(self.scope.find(Space::Trait, name), Ok(Some(_))) => {
                mistake.help(format!("Say whose: `self.{written}` or `target.{written}`."))
            }
            _ => {
                let mistake = mistake.help(general).or_meant(written, names);
                self.scope.or_missing_use(mistake, self.source, Space::Value, written)
            }
        }
    }

    /// The creature and the stat or effect in an argument such as `self.soaked`.
    pub(super) fn whose<'n>(&mut self, node: &'n Node, usage: &str) -> Fallible<(Box<Expr>, &'n Name)> {
        let NodeKind::Field(who, name) = &node.kind else {
            return Err(Diagnostic::new("This needs a creature, a dot and a name.")
                .at(node.span)
                .help(format!("It goes like this: `{usage}`.")));
        };
        Ok((self.boxed(who), name))
    }
}

pub fn two_readings(name: &Name, one: &str, other: &str) -> Diagnostic {
    Diagnostic::new(format!("`{}` is both {one} and a {other}, so this could mean either.", name.text))
        .at(name.span)
        .help(format!("Rename the {other}."))
}

//! Resolves rolls on tables and runs of procedures, in code and in `[ ]`.

use std::sync::Arc;

use ecow::EcoString;

use super::notes::Naming;
use super::{Resolver, Within};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::name::{self, fold};
use crate::program::definition::{Callable, Holds};
use crate::program::tree::{Call, Expr, ExprKind, Role};
use crate::program::walk::Node;
use crate::program::{CallableId, Item, Space};
use crate::source::Span;
use crate::syntax::ast::{Argument, Mention, Name};
use crate::syntax::{misplaced, starts_with_dice};

/// The parameter that gathers any stats that a call names.
pub const STATS: &str = "stats";

impl<'a> Resolver<'a> {
    pub(super) fn call_in_code(
        &mut self,
        file: Option<&Name>,
        name: &Name,
        arguments: &[Argument],
    ) -> Fallible<ExprKind> {
        if file.is_none() && self.means_held_table(name, true) {
            let holder = Expr::new(self.name(name)?, name.span);
            return Ok(ExprKind::Call(Arc::new(self.call_through(holder, arguments)?)));
        }
        let found = match file {
            Some(file) => self.in_named_file(file, &name.text)?,
            None => self.callee(name)?,
        };
        // A table called "Title" or "Length" leaves the function of that name usable.
        let takes_values =
            |call: &Call| self.callable(call.callee).is_ok_and(|callee| !callee.signature.parameters.is_empty());
        let gives_a_value = arguments.first().is_some_and(|argument| argument.name.is_none());
        let function = self.program.builtin(&fold(&name.text)).filter(|_| file.is_none());
        match (found, function) {
            (Some(call), function) if function.is_none() || takes_values(&call) || !gives_a_value => {
                self.note_call(&call, file, name);
                Ok(ExprKind::Call(Arc::new(self.call(call, name, arguments)?)))
            }
            (_, Some(function)) => self.builtin(function, name, arguments),
            (_, None) => {
                file.iter().try_for_each(|file| self.no_such_member(file, name))?;
                let held = self.holds_a_value(name).map(|mistake| mistake.help("Take out the parentheses."));
                Err(held.unwrap_or_else(|| self.unknown_value(name)))
            }
        }
    }

    /// `title` is the mention's own, or one that fits its pattern.
    pub(super) fn mention(&mut self, mention: &Mention, title: &Name, span: Span) -> Fallible<ExprKind> {
        // A name such as "Planet X ruins" only looks as though it starts with a count.
        let whole = || Name::of(self.source.slice(span.to(mention.title.span)), self.source);
        let (count, (mut call, column)) = match &mention.count {
            Some(_)
                if let whole = whole()
                    && let Ok(Some(call)) = self.callee(&whole) =>
            {
                self.note_call(&call, None, &whole);
                (None, (call, None))
            }
            count if mention.pattern.is_some() => (count.as_ref(), self.unnoted(|resolver| resolver.title(title))?),
            count if self.means_held_table(title, count.is_some() || mention.bonus.is_some()) => {
                let holder = Expr::new(self.name(title)?, title.span);
                (count.as_ref(), (self.call_through(holder, &mention.arguments)?, None))
            }
            None if fold(&title.text) == "nothing" && span == title.span && matches!(self.callee(title), Ok(None)) => {
                return Ok(ExprKind::Literal(EcoString::new()));
            }
            count => (count.as_ref(), self.title(title).map_err(|mistake| self.or_code(mistake, span))?),
        };
        if let Some(count) = count {
            call.arguments.push((Role::Count, self.expression(count)));
            call.arguments.extend(mention.unique.then_some((Role::Unique, Expr::new(ExprKind::Truth(true), span))));
        }
        let mut call = if call.through.is_some() { call } else { self.call(call, title, &mention.arguments)? };
        call.arguments.extend(mention.bonus.as_ref().map(|bonus| (Role::Plus, self.expression(bonus))));
        self.check_roles(&call, title)?;
        if let Some(condition) = &mention.condition {
            self.require_table(call.callee, "`where`", condition.span)?;
            call.filter = Some(Box::new(self.table_filter(call.callee, condition)?));
        }
        let Some(column) = column.or_else(|| mention.column.clone()) else { return Ok(ExprKind::Call(Arc::new(call))) };
        let is_cell = call.through.is_none() && {
            let (callee, folded) = (self.callable(call.callee)?, fold(&column.text));
            !callee.is_procedure()
                && (!matches!(&*folded, "roll" | "text") || callee.signature.columns.contains(&folded))
        };
        if is_cell {
            call.column = Some(self.column(call.callee, &column)?);
            return Ok(ExprKind::Call(Arc::new(call)));
        }
        let field = self.field(&column)?;
        self.note_field(&column, &field, false);
        Ok(ExprKind::Field(Box::new(Expr::new(ExprKind::Call(Arc::new(call)), span)), Box::new(field)))
    }

    /// `mistake`, unless the square brackets that it is about hold a statement.
    fn or_code(&self, mistake: Diagnostic, inside: Span) -> Diagnostic {
        let text = self.source.words(inside);
        let text = text.trim();
        let is_misspelt = || name::nearest(text, self.scope.names(Space::Value, Item::is_callable)).is_some();
        let code =
            misplaced::statement_in_brackets(self.source, inside).filter(|_| self.shows_mistakes() && !is_misspelt());
        code.map_or(mistake, |code| code.at(inside))
    }

    /// Whether `title` names a table, or one of its columns. A procedure counts unless code could call it so (`is_code`).
    pub fn can_roll(&self, title: &Name, is_code: bool) -> bool {
        let Ok(found) = self.find_title(title) else { return true };
        found.is_some_and(|(call, column)| match self.program.table(call.callee) {
            Some(_) => column.is_none_or(|column| {
                matches!(&*fold(&column.text), "roll" | "text") || self.column(call.callee, &column).is_ok()
            }),
            None => !is_code,
        })
    }

    /// The call that a title means, and the column.
    fn title(&self, title: &Name) -> Fallible<(Call, Option<Name>)> {
        if let Some(found) = self.find_title(title)? {
            return Ok(found);
        }
        let Some(dot) = title.text.rfind('.') else { return Err(self.unknown_title(title)) };
        let (table, column) = title.split_at(dot);
        self.no_such_member(&table, &column)?;
        let held = self.holds_a_value(&table).map(|mistake| self.in_braces(mistake, title));
        Err(held.unwrap_or_else(|| self.unknown_title(&table)))
    }

    /// Reads `Name`, `file.Name`, `Name.column` or `file.Name.column`.
    pub(super) fn find_title(&self, title: &Name) -> Fallible<Option<(Call, Option<Name>)>> {
        let named = |name: &Name| {
            if let Some(call) = self.callee(name)? {
                self.note_call(&call, None, name);
                return Ok(Some(call));
            }
            let Some((file, own)) = name.text.find('.').map(|dot| name.split_at(dot)) else { return Ok(None) };
            let call = self.in_named_file(&file, &own.text)?;
            Ok::<_, Diagnostic>(call.inspect(|call| self.note_call(call, Some(&file), &own)))
        };
        if let Some(call) = named(title)? {
            return Ok(Some((call, None)));
        }
        let parts = title.text.rfind('.').map(|dot| title.split_at(dot));
        let Some((table, column)) = parts.filter(|(_, column)| !column.text.is_empty()) else { return Ok(None) };
        Ok(named(&table)?.map(|call| (call, Some(column))))
    }

    fn unknown_title(&self, title: &Name) -> Diagnostic {
        if let Some(mistake) = self.holds_a_value(title) {
            return self.in_braces(mistake, title);
        }
        let mistake = self.unknown(title, "table or procedure", Space::Value, Item::is_callable);
        let is_known =
            |text: &str| matches!(self.callee(&Name { text: text.to_owned(), span: title.span }), Ok(Some(_)));
        let text = title.text.as_str();
        match (text.split_once(' '), text.rfind(['+', '-']).map(|sign| text.split_at(sign))) {
            _ if matches!(&*fold(text), "reroll" | "another") => {
                mistake.help("It rolls again on the table that it stands in, so it works only in a row.")
            }
            (_, Some((name, bonus))) if is_known(name) => mistake
                .help(format!("A modifier needs a space before it: `[{name} {bonus}]`."))
                .fix(title.span, format!("{name} {bonus}")),
            (Some((count, name)), _) if count.contains(|digit: char| digit.is_ascii_digit()) && is_known(name) => {
                mistake
                    .help(format!("For several results, write `[{count} x {name}]`."))
                    .fix(title.span, format!("{count} x {name}"))
            }
            (None, _) if starts_with_dice(text) => mistake
                .help(format!("Dice need no square brackets. Write `{text}`, or `{{{text}}}` for the total alone."))
                .fix(self.source.bracketed(title.span), format!("{{{text}}}")),
            _ => mistake,
        }
    }

    fn in_braces(&self, mistake: Diagnostic, title: &Name) -> Diagnostic {
        let code = format!("{{{}}}", title.text);
        mistake.help(format!("To print it, use curly brackets: `{code}`.")).fix(self.source.bracketed(title.span), code)
    }

    /// The mistake, if a name that is being called is a local or a variable.
    fn holds_a_value(&self, name: &Name) -> Option<Diagnostic> {
        self.is_value(name).then(|| {
            Diagnostic::new(format!("`{}` holds a value. It is not a table or a procedure.", name.text)).at(name.span)
        })
    }

    /// The start of a call to the table or procedure that `name` means.
    fn callee(&self, name: &Name) -> Fallible<Option<Call>> {
        if let (Within::Row(table), again @ ("reroll" | "another")) = (self.within, &*fold(&name.text)) {
            // Its parameters are passed on, unless the call gives others.
            let slots = 0..self.callable(table)?.signature.parameters.len();
            let arguments = slots.map(|slot| (Role::Parameter(slot), Expr::new(ExprKind::Local(slot), name.span)));
            return Ok(Some(Call {
                arguments: arguments.collect(),
                avoids_own_row: again == "another",
                ..Call::new(table)
            }));
        }
        Ok(self.scope.find_where(Space::Value, name, Item::is_callable)?.and_then(Item::callable).map(Call::new))
    }

    fn note_call(&self, call: &Call, file: Option<&Name>, name: &Name) {
        let is_again = || matches!((self.within, &*fold(&name.text)), (Within::Row(_), "reroll" | "another"));
        if self.notes.is_some() && (file.is_some() || !is_again()) {
            self.note(Item::Callable(call.callee), file, name, Naming::Free);
        }
    }

    fn in_named_file(&self, file: &Name, name: &str) -> Fallible<Option<Call>> {
        Ok(self.scope.find_in(file, Space::Value, name)?.and_then(Item::callable).map(Call::new))
    }

    pub(super) fn callable(&self, id: CallableId) -> Fallible<&'a Callable> {
        self.program.callables.get(id).ok_or_else(super::already_reported)
    }

    pub(super) fn require_table(&self, id: CallableId, what: &str, span: Span) -> Fallible<()> {
        if id == CallableId::NONE {
            let help = "Write `rows(...)` round it, and use `where` on that list.";
            return Err(Diagnostic::new(format!("{what} needs to know which table this is.")).at(span).help(help));
        }
        let callee = self.callable(id)?;
        if callee.is_procedure() {
            let message = format!("{what} works on tables, and `{}` is a procedure.", callee.about.name);
            return Err(Diagnostic::new(message).at(span));
        }
        Ok(())
    }

    pub(super) fn column(&self, table: CallableId, name: &Name) -> Fallible<usize> {
        let (table, folded) = (self.callable(table)?, fold(&name.text));
        let columns = &table.signature.columns;
        columns.iter().position(|column| *column == folded).ok_or_else(|| {
            let mistake =
                Diagnostic::new(format!("`{}` has no column called `{}`.", table.about.name, name.text)).at(name.span);
            if !self.shows_mistakes() {
                return mistake;
            }
            let listed = format!("Its columns are: {}.", columns.join(", "));
            let to_name = "To name its columns, give it a first row of headings, and a line of dashes under that.";
            mistake
                .help(if columns.is_empty() { to_name } else { &listed })
                .or_meant(&name.text, columns.iter().map(String::as_str))
        })
    }

    /// Adds the arguments that are written out to `call`.
    pub(super) fn call(&mut self, mut call: Call, name: &Name, arguments: &[Argument]) -> Fallible<Call> {
        let callee = self.callable(call.callee)?;
        if call.avoids_own_row {
            // Only a table with locals is given a frame, to keep its row in.
            self.new_slot();
        }
        if callee.signature.is_broken {
            return Ok(call);
        }
        let (parameters, mut passed_on) = (&callee.signature.parameters, call.arguments.len());
        let gatherer = parameters.iter().position(|parameter| parameter.name == STATS);
        let is_stat = |argument: &&Argument| {
            // One that is loaded but out of sight is then told which `use` it needs.
            let is_stat = |name: &Name| {
                self.program.find_stat(&fold(&name.text)).is_some()
                    || matches!(self.scope.find(Space::Trait, name), Ok(Some(Item::Stat(_))))
            };
            gatherer.is_some() && argument.name.as_ref().is_some_and(is_stat) && role_of(callee, 0, argument).is_err()
        };
        let (stats, arguments): (Vec<_>, Vec<_>) = arguments.iter().partition(is_stat);
        // One more than there can be is enough to show that something is given twice.
        for (position, argument) in arguments.iter().take(parameters.len() + Role::NAMED.len() + 1).enumerate() {
            let role = role_of(callee, position, argument)?;
            if let Some(index) =
                call.arguments[..passed_on].iter().position(|(own, _)| *own == role && role != Role::Count)
            {
                call.arguments.remove(index);
                passed_on -= 1;
            }
            let holds = if let Role::Parameter(slot) = role { parameters[slot].holds } else { Holds::Value };
            call.arguments.push((role, self.value_for(holds, &argument.value)));
        }
        if let Some(slot) = gatherer.filter(|_| !stats.is_empty()) {
            let pairs = stats.into_iter().map(|stat| self.stat_and_value(stat)).collect::<Fallible<_>>()?;
            call.arguments.push((Role::Parameter(slot), Expr::new(ExprKind::List(pairs), name.span)));
        }
        self.prefer_own_defaults(&mut call, name.span)?;
        callee.check_none_missing(&call).at(name.span)?;
        self.check_roles(&call, name)?;
        call.is_typed = self.within == Within::Prompt && call.arguments.iter().any(|(role, _)| role.names_a_creature());
        let may_ask_who = |node: Node| node.call().is_some() || matches!(node.expr(), Some(ExprKind::Given(_)));
        let others = || call.arguments.iter().filter(|(role, _)| !role.names_a_creature());
        if call.is_typed && others().any(|(_, value)| Node::Expr(value).contains(&may_ask_who)) {
            call.arguments.sort_by_key(|(role, _)| !role.names_a_creature());
        }
        Ok(call)
    }

    /// `hp: 9`, as `["hp", 9]`.
    fn stat_and_value(&mut self, Argument { name, value }: &Argument) -> Fallible<Expr> {
        let name = name.as_ref().ok_or_else(super::already_reported)?;
        let value = self.value_for(self.stat_holds(self.stat(name)?), value);
        let name = Expr::new(ExprKind::Literal(fold(&name.text).into()), name.span);
        let span = name.span.to(value.span);
        Ok(Expr::new(ExprKind::List(vec![name, value]), span))
    }

    /// In a command, a bundled default such as `party` means the GM's own of that name, if there is one.
    fn prefer_own_defaults(&self, call: &mut Call, span: Span) -> Fallible<()> {
        if self.within != Within::Prompt || !self.scope.is_bundled(Item::Callable(call.callee)) {
            return Ok(());
        }
        for (slot, default) in self.callable(call.callee)?.defaults.iter().enumerate() {
            let bundled = match default.as_ref().filter(|_| call.argument(Role::Parameter(slot)).is_none()) {
                Some(Expr { kind: ExprKind::Variable(id), .. }) => Item::Variable(*id),
                Some(Expr { kind: ExprKind::Table(id), .. }) => Item::Callable(*id),
                _ => continue,
            };
            let Some(about) = self.program.about(bundled) else { continue };
            let own = match (bundled, self.value_named(&Name { text: about.name.to_string(), span })?) {
                (_, Some(own)) if own == bundled => continue,
                (Item::Variable(_), Some(Item::Variable(id))) => ExprKind::Variable(id),
                (Item::Callable(model), Some(Item::Callable(id))) if self.can_stand_for(id, model)? => {
                    ExprKind::Table(id)
                }
                _ => continue,
            };
            call.arguments.push((Role::Parameter(slot), Expr::new(own, span)));
        }
        Ok(())
    }

    /// Whether it is a table with all the columns of `model`.
    fn can_stand_for(&self, id: CallableId, model: CallableId) -> Fallible<bool> {
        let (own, columns) = (self.callable(id)?, &self.callable(model)?.signature.columns);
        Ok(!own.is_procedure() && columns.iter().all(|column| own.signature.columns.contains(column)))
    }

    fn check_roles(&self, call: &Call, name: &Name) -> Fallible<()> {
        for (index, (role, value)) in call.arguments.iter().enumerate() {
            let clashes = |earlier: Role| earlier == *role || (earlier.replaces_the_dice() && role.replaces_the_dice());
            if call.arguments[..index].iter().any(|(earlier, _)| clashes(*earlier)) {
                return Err(Diagnostic::new(format!("This gives `{}` the same thing twice.", name.text))
                    .at(value.span)
                    .help("Take one out."));
            }
            if role.is_for_tables_only() && call.through.is_none() {
                self.require_table(call.callee, "This", value.span)?;
            }
        }
        Ok(())
    }
}

fn role_of(callee: &Callable, position: usize, argument: &Argument) -> Fallible<Role> {
    let (parameters, own_name) = (&callee.signature.parameters, &callee.about.name);
    let Some(name) = &argument.name else {
        let help = match parameters.is_empty() && !callee.is_procedure() {
            true => "Say what it is for: `roll: 7` is what your dice showed, `on: 7` looks a row up, `plus: 2` adds to the roll, and `count: 3` rolls three times.".to_owned(),
            false => callee.how_it_goes(),
        };
        let too_many = || {
            Diagnostic::new(format!("This is one value more than `{own_name}` takes."))
                .at(argument.value.span)
                .help(help)
        };
        return (position < parameters.len()).then_some(Role::Parameter(position)).ok_or_else(too_many);
    };
    let folded = fold(&name.text);
    let own = parameters.iter().position(|parameter| parameter.name == folded).map(Role::Parameter);
    own.or_else(|| Role::named(&folded)).ok_or_else(|| {
        let names = parameters.iter().map(|parameter| parameter.name.as_str()).chain(Role::NAMED.map(|(name, _)| name));
        Diagnostic::new(format!("`{own_name}` takes nothing called `{}`.", name.text))
            .at(name.span)
            .help(callee.how_it_goes())
            .or_meant(&name.text, names)
    })
}

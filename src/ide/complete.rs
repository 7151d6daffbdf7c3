//! What can be typed at the cursor. A stand-in is typed there, and the place that the grammar gives it decides.

use std::collections::BTreeSet;
use std::ops::Range;

use super::probe::{Probe, STAND_IN, around, previous};
use super::{Analysis, Symbol, SymbolKind};
use crate::duration::Unit;
use crate::name::{fold, is_in_word};
use crate::program::Item;
use crate::program::tree::Given;
use crate::syntax::tree::SyntaxNode;
use crate::syntax::{Keyword, Position, Rule, mending};
use crate::world::Value;

/// What could take the place of some text that ends at the cursor.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Completions {
    /// The bytes of that text.
    pub range: Range<usize>,
    /// The nearest first.
    pub symbols: Vec<Symbol>,
}

impl Analysis {
    /// What starts as the name before `offset` does, or failing that has a later word that does.
    pub fn completions(&self, offset: usize) -> Completions {
        let offset = self.text().floor_char_boundary(offset);
        let probe = self.probe_typing(offset, STAND_IN);
        let (node, before) = (probe.node(), &self.text()[..offset]);
        let word = &before[before.trim_end_matches(is_in_word).len()..];
        let phrase = before.get(probe.in_whole(node.span()).start..).unwrap_or_default();
        let (typed, symbols) = match (node.rule(), phrase.rsplit_once('.')) {
            (Rule::title, Some((owner, typed))) => (typed, probe.members(node, owner)),
            (Rule::title, None) => (phrase, probe.titles(phrase)),
            (Rule::library | Rule::quoted, _) => (phrase, probe.files(node)),
            _ => (word, probe.in_code(node, word).unwrap_or_default()),
        };
        let (mut symbols, mut seen) = (starting(typed, symbols, |symbol| &symbol.text), BTreeSet::new());
        symbols.retain(|symbol| seen.insert(fold(&symbol.text)));
        Completions { range: offset - typed.len()..offset, symbols }
    }
}

/// Those whose `text` starts as `typed` does, or failing that has a later word that does.
pub fn starting<T>(typed: &str, candidates: impl IntoIterator<Item = T>, text: fn(&T) -> &str) -> Vec<T> {
    let start = fold(typed) + if typed.ends_with([' ', '_', '-']) { "_" } else { "" };
    let (first, mut others): (Vec<T>, _) = candidates.into_iter().partition(|one| fold(text(one)).starts_with(&start));
    let later_word = format!("_{start}");
    others.retain(|other| first.is_empty() && fold(text(other)).contains(&later_word));
    if first.is_empty() { others } else { first }
}

impl Probe<'_> {
    fn in_code(&self, node: SyntaxNode, word: &str) -> Option<Vec<Symbol>> {
        let parent = node.ancestors().next()?;
        Some(match (node.rule(), parent.rule()) {
            (Rule::stray, _) if node.text().lines().last()?.trim_start().len() == word.len() + STAND_IN.len() => {
                keywords(|keyword| matches!(keyword.position(), Position::Declaration | Position::File)).collect()
            }
            (Rule::word, Rule::field) => previous(parent).map(|owner| self.members(owner, owner.text()))?,
            (Rule::name, Rule::modifies | Rule::drains) => self.items(|item| matches!(item, Item::Stat(_))).collect(),
            (Rule::name, Rule::dose | Rule::untimed) => self.items(|item| matches!(item, Item::Effect(_))).collect(),
            (Rule::name, Rule::call) => self.values(parent, word)?,
            _ => {
                let broken = around(node).find(|node| node.rule().is_broken())?;
                let fits = |own: &Symbol| mending::takes(broken, self.at + 1 - STAND_IN.len() - word.len(), &own.text);
                let unit =
                    |unit: Unit| Symbol::new(SymbolKind::Keyword, format!("{}s", unit.name()), "unit of time", "");
                let all = starting(word, keywords(|_| true).chain(Unit::ALL.map(unit)), |symbol| &symbol.text);
                let ends_effect = |own: &Symbol| {
                    parent.rule() == Rule::broken_effect_line && parent.range() == node.range() && own.text == "end"
                };
                all.into_iter().filter(|own| fits(own) || ends_effect(own)).collect()
            }
        })
    }

    /// What can stand in the place of `call`, which is a bare name.
    fn values(&self, call: SyntaxNode, word: &str) -> Option<Vec<Symbol>> {
        let holder = call.ancestors().find(|node| node.rule() != Rule::expression)?;
        let lead = fold(self.tree.source.text[holder.range().start..call.range().start].trim());
        let held = || self.locals().chain(self.items(|item| matches!(item, Item::Variable(_))));
        let givens = Given::NAMED.map(Symbol::given).into_iter().chain(self.creatures());
        let is_for_a_creature = match holder.rule() {
            Rule::bearer | Rule::loser => true,
            _ => ["by:", "against:", "self=", "target="].contains(&&*lead.replace('_', "")),
        };
        if is_for_a_creature {
            let holders = self.locals().chain(self.items(|item| self.may_hold_a_creature(item)));
            return Some(holders.chain(givens.filter(|given| given.kind == SymbolKind::Creature)).collect());
        }
        let mut arguments = if lead.is_empty() { self.named_arguments(holder) } else { Vec::new() };
        arguments.retain(|argument| argument.text.starts_with(&fold(word)));
        if !arguments.is_empty() {
            return Some(arguments.into_iter().chain(held().filter(|_| !word.is_empty())).collect());
        }
        let starts_line = holder.rule() == Rule::plain && lead.is_empty();
        let is_outermost = starts_line && holder.ancestors().count() == 1;
        let is_in_test = Keyword::leading(call.tree.root().children().last()?.text()) == Some(Keyword::Test);
        let own_words = keywords(|keyword| match (keyword, keyword.position()) {
            (Keyword::Yes | Keyword::No | Keyword::Not | Keyword::If, _) => true,
            (Keyword::Rig | Keyword::Answer | Keyword::Expect, _) => starts_line && is_in_test,
            (Keyword::End | Keyword::Else | Keyword::Return, _) => starts_line && !is_outermost,
            (Keyword::Ended, _) => holder.rule() == Rule::when && lead == "when",
            (Keyword::Use, _) | (_, Position::Declaration) => is_outermost,
            (_, position) => starts_line && position == Position::Statement,
        });
        let callables = if is_outermost { self.titles(word) } else { self.items(Item::is_callable).collect() };
        let builtins = self.program.builtins.iter().map(Symbol::builtin);
        let all = self.tested(call).into_iter().chain(held()).chain(callables).chain(givens);
        Some(all.chain(builtins).chain(own_words).collect())
    }

    /// The names that could start `argument`.
    pub fn named_arguments(&self, argument: SyntaxNode) -> Vec<Symbol> {
        let callee = argument.ancestors().next().filter(|list| list.rule() == Rule::arguments).and_then(previous);
        match callee.map(|name| (self.item_in(name).and_then(|item| self.callable(item)), fold(name.text()))) {
            Some((Some(callable), _)) => Symbol::arguments(callable).collect(),
            Some((None, name)) if name == "creature" && previous(argument).is_some() => {
                let stats = self.items(|item| matches!(item, Item::Stat(_)));
                stats.map(|stat| Symbol { text: format!("{}: ", stat.text), ..stat }).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The columns or stats that a `where` round `node` can test.
    fn tested(&self, node: SyntaxNode) -> Vec<Symbol> {
        let subject = around(node).find_map(|inner| match inner.rule() {
            Rule::condition => inner.ancestors().next()?.child(Rule::title),
            _ => previous(inner.ancestors().next()?.children().before(inner).find(|word| word.rule() == Rule::filter)?),
        });
        subject.map_or(Vec::new(), |subject| self.members(subject, subject.text()))
    }

    /// What can follow a dot after `owner`, which is `written` so.
    fn members(&self, owner: SyntaxNode, written: &str) -> Vec<Symbol> {
        let own = |name: &str, help| Symbol::new(SymbolKind::Column, name, name, help);
        let of_results = [own("roll", "The total that was rolled."), own("text", "The whole row.")];
        let columns = |item: &Item| {
            let table = self.callable(*item).map(|table| (&table.about.name, &table.signature.columns));
            let all = table.into_iter().flat_map(|(table, columns)| columns.iter().map(move |column| (table, column)));
            all.map(|(table, column)| Symbol::new(SymbolKind::Column, column, format!("column of {table}"), ""))
        };
        let item = self.item_in(owner);
        if let Some(table @ Item::Callable(id)) = item
            && self.program.table(id).is_some()
        {
            return columns(&table).chain(of_results).collect();
        }
        let is_in_file = |item| self.program.module_of(item).is_some_and(|file| file.is_called(written));
        let in_file: Vec<Symbol> = self.items(is_in_file).collect();
        if !in_file.is_empty() && item.is_none() && self.locals().all(|local| local.text != fold(written)) {
            return in_file;
        }
        let traits =
            self.items(|item| matches!(item, Item::Stat(_) | Item::Effect(_))).chain([own("name", "Its name.")]);
        let is_creature = Given::named(&fold(written)).is_some()
            || self.analysis.world.is_some() && item.is_none_or(|item| self.may_hold_a_creature(item));
        let of_results = self.notes.items_in_sight.iter().flat_map(columns).chain(of_results);
        traits.chain(of_results.take_while(|_| !is_creature)).collect()
    }

    /// Tables and procedures, where a name may have spaces. At the prompt, lower case lets them share a longer start.
    fn titles(&self, typed: &str) -> Vec<Symbol> {
        let title = |item| match (self.item(item), self.program.name(item)) {
            (symbol, _) if typed.contains('_') => symbol,
            (symbol, name) if self.analysis.world.is_some() => Symbol { text: name.to_lowercase(), ..symbol },
            (symbol, name) => Symbol { text: name.to_owned(), ..symbol },
        };
        self.shown().filter(|item| item.is_callable()).map(title).collect()
    }

    fn files(&self, name: SyntaxNode) -> Vec<Symbol> {
        let own = &self.analysis.tree.source;
        let others = self.program.user_modules().filter(|other| other.id() != own.id);
        let volumes = self.program.library.volumes().iter();
        match (name.rule(), name.ancestors().next().map(SyntaxNode::rule)) {
            (Rule::library, _) => {
                volumes.map(|it| Symbol::new(SymbolKind::File, &*it.key, &it.location.name, "")).collect()
            }
            (_, Some(Rule::use_line)) => others.map(|other| Symbol::file(other.path_from(&own.name), other)).collect(),
            _ => Vec::new(),
        }
    }

    fn creatures(&self) -> impl Iterator<Item = Symbol> {
        let present = self.analysis.world.iter().flat_map(|world| world.present()).filter(|(id, _)| !id.is_stand_in());
        present.map(|(_, creature)| Symbol::new(SymbolKind::Creature, fold(&creature.name), &*creature.name, ""))
    }

    /// Only a campaign knows for certain.
    fn may_hold_a_creature(&self, item: Item) -> bool {
        let Item::Variable(id) = item else { return false };
        let starts_with_one = |value: &Value| matches!(value.one_or_many(), [Value::Creature(_), ..]);
        self.analysis.world.as_ref().is_none_or(|world| world.variables.get(&id).is_some_and(starts_with_one))
    }

    fn items(&self, fits: impl Fn(Item) -> bool) -> impl Iterator<Item = Symbol> {
        self.shown().filter(move |&item| fits(item)).map(|item| self.item(item))
    }

    /// What is in sight, but for what another file hides.
    fn shown(&self) -> impl Iterator<Item = Item> {
        let is_shown = |item: &Item| {
            self.program.about(*item).is_none_or(|about| !about.is_hidden || about.span.file == self.tree.source.id)
        };
        self.notes.items_in_sight.iter().copied().filter(is_shown)
    }
}

fn keywords(fits: impl Fn(Keyword) -> bool) -> impl Iterator<Item = Symbol> {
    Keyword::ALL.iter().copied().filter(move |&keyword| fits(keyword)).map(Symbol::keyword)
}

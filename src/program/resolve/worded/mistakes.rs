//! What is wrong with a command without brackets, and what to type instead.

use super::Resolver;
use super::terms::{Term, name_in};
use crate::diagnostic::{Diagnostic, Fallible};
use crate::name::{self, fold};
use crate::program::Called;
use crate::program::builtin::Sort;
use crate::program::definition::Callable;
use crate::syntax::ast::{Name, Node, NodeKind};

impl Resolver<'_> {
    pub(super) fn no_creature_like_dice(&self, item: &Node) -> Fallible<()> {
        let written = self.source.slice(item.span);
        if matches!(item.kind, NodeKind::Dice(_)) && !matches!(self.scope.company.called(written), Called::Nobody) {
            return Err(Diagnostic::new(format!("Is `{written}` a die or a creature?"))
                .at(item.span)
                .help(format!("Type `1{written}` for the die, or one more letter of the creature's name.")));
        }
        Ok(())
    }

    /// Catches `cast mria sleep`, where the slip would pass for part of a text.
    pub(super) fn no_misspelt_creature(&self, terms: &[Term], creatures: usize) -> Fallible<()> {
        terms.iter().flat_map(|term| &term.items).try_for_each(|item| self.no_creature_like_dice(item))?;
        let first = terms.first().filter(|first| first.sort == Sort::Text && creatures == 0 && terms.len() > 1);
        match first.and_then(|first| name_in(&first.items[0])) {
            Some(first) if name::nearest(&first.text, self.scope.company.names()).is_some() => Err(self.nobody(first)),
            _ => Ok(()),
        }
    }

    pub(super) fn nobody(&self, name: &Name) -> Diagnostic {
        const LISTED: usize = 14;
        let names = self.scope.company.names();
        let help = match names.len() {
            0 => "There are no creatures yet. Make one with `creature(\"Name\")`.".to_owned(),
            1..=LISTED => format!("Type the start of a name, with its number: {}.", names.join(", ")),
            _ => "Type the start of a name, with its number. `creatures` lists them.".to_owned(),
        };
        let folded: Vec<String> = names.into_iter().map(fold).collect();
        let meant = name::did_you_mean(&name.text, folded.iter().map(String::as_str));
        Diagnostic::new(format!("Nobody is called `{}`.", name.text)).at(name.span).help(help).maybe_help(meant)
    }

    pub(super) fn unwanted(&self, callee: &Callable, head: &Name, term: &Term, wants_a_creature: bool) -> Diagnostic {
        let (name, written) = (&head.text, self.source.slice(term.span));
        let help = match term.sort {
            Sort::Text if wants_a_creature && let Some(words) = term.words() => return self.nobody(words),
            Sort::Number if !callee.is_procedure() => format!(
                "Type `{name} roll: {written}` for what the die showed, `{name} on: {written}` for a row, or `{name} +{written}`."
            ),
            Sort::Creature => "To give several as one, put commas between them.".to_owned(),
            _ => callee.how_it_goes(),
        };
        Diagnostic::new(format!("`{name}` has no use for `{written}`.")).at(term.span).help(help)
    }
}

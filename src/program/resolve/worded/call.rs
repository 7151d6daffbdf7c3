//! Gives each value of a command without brackets to a parameter, or to `by` or `against`.

use super::Resolver;
use super::terms::{Term, listed, part_labelled, quoted};
use crate::diagnostic::Fallible;
use crate::name::fold;
use crate::program::CallableId;
use crate::program::builtin::Sort;
use crate::program::definition::{Callable, Holds};
use crate::program::resolve::call::STATS;
use crate::program::tree::{Call, Expr, ExprKind, Role, Slot};
use crate::syntax::ast::{Argument, Name, Node, NodeKind};

/// The parameter that a signed number goes to.
const MODIFIER: &str = "modifier";
const SIGNS: [char; 4] = ['+', '-', '−', '–'];

/// A parameter that words may fill.
#[derive(Clone, Copy)]
struct Vacancy {
    slot: Slot,
    /// `None` takes anything.
    sort: Option<Sort>,
    is_needed: bool,
    /// In `meet 3 giant rats`, "rats" is no table.
    is_table: bool,
    /// A number after a table more likely means its roll than the dice of a parameter.
    takes_only_dice: bool,
}

impl Resolver<'_> {
    pub(super) fn worded_call(&mut self, id: CallableId, head: &Name, mut terms: Vec<Term>) -> Fallible<Call> {
        let (callee, mut call) = (self.callable(id)?, Call::new(id));
        if callee.signature.parameters.iter().any(|own| own.name == MODIFIER) {
            terms = terms.into_iter().flat_map(|term| self.part_modifier(term)).flatten().collect();
        }
        terms.iter_mut().for_each(|term| self.label_if_plain(callee, term));
        let (labelled, mut terms) = part_labelled(terms);
        let is_free = |role: &Role| labelled.iter().all(|term| role_of(callee, term) != Some(*role));
        let parameters = callee.signature.parameters.iter().enumerate();
        let vacancies = parameters.filter(|(slot, own)| own.name != STATS && is_free(&Role::Parameter(*slot)));
        let vacancies = vacancies.map(|(slot, own)| Vacancy {
            slot,
            sort: self.program.sort_wanted(callee, slot),
            is_needed: own.default.is_none(),
            is_table: own.holds == Holds::Table,
            takes_only_dice: own.holds == Holds::Dice && !callee.is_procedure(),
        });
        let (for_creatures, others): (Vec<_>, Vec<_>) = vacancies.partition(|it| it.sort == Some(Sort::Creature));
        let mut roles: Vec<Role> = for_creatures.iter().map(|it| Role::Parameter(it.slot)).collect();
        // A target that makes no difference passes in `cast mira light on brand`, but `sheet mira brand` means both.
        let is_pair = terms.array_windows().any(|[first, next]| [first.sort, next.sort] == [Sort::Creature; 2]);
        let has_target = self.program.heeds(id, Role::Against);
        if has_target || self.program.heeds(id, Role::By) {
            let spare = [Role::By, Role::Against].into_iter().take(if has_target || !is_pair { 2 } else { 1 });
            roles.extend(spare.filter(is_free));
        }

        // The last creatures are only words, if there is no role for them or a parameter would go without.
        let creatures = terms.iter().filter(|term| term.sort == Sort::Creature).count();
        let short = others.iter().filter(|it| it.is_needed).count().saturating_sub(terms.len() - creatures);
        let kept = roles.len().min(creatures.saturating_sub(short).max(for_creatures.len().min(creatures)));
        let has_room = kept < roles.len();
        if has_room {
            self.no_misspelt_creature(&terms, kept)?;
        }
        let cast: Vec<Term> = terms.extract_if(.., |term| term.sort == Sort::Creature).take(kept).collect();
        for (role, term) in roles.into_iter().map(Some).zip(cast).chain(fill(&others, terms)) {
            let role = role.ok_or_else(|| self.unwanted(callee, head, &term, has_room))?;
            call.arguments.push((role, self.argument_of(callee, role, &term)?));
        }
        let mut stats = Vec::new();
        for term in labelled {
            match role_of(callee, &term) {
                Some(role) => call.arguments.push((role, self.argument_of(callee, role, &term)?)),
                None => stats.push(self.as_written(term)),
            }
        }
        self.call(call, head, &stats)
    }

    /// `18 +2` is a roll and its modifier, and no natural 20.
    fn part_modifier(&self, mut term: Term) -> [Option<Term>; 2] {
        let sign_in = |left: &Node, right: &Node| {
            let between = self.source.text.get(left.span.range().end..right.span.range().start)?;
            between
                .strip_prefix(' ')
                .map(str::trim_start)
                .filter(|sign| SIGNS.iter().any(|it| sign.strip_prefix(*it) == Some("")))
        };
        let sign = match term.items.last().map(|last| &last.kind) {
            Some(NodeKind::Arithmetic(_, left, right)) => sign_in(left, right),
            _ => None,
        };
        if let Some(sign) = sign
            && let Some(Node { kind: NodeKind::Arithmetic(_, left, right), .. }) = term.items.pop()
        {
            let span = self.source.span_of(sign).to(right.span);
            let signed = if sign == "+" { *right } else { Node::leaf(NodeKind::Negate(right), span) };
            term.items.push(*left);
            return [Some(term), Some(Term { label: None, items: vec![signed], sort: Sort::Number, span })];
        }
        [Some(term), None]
    }

    /// The name of a switch turns it on, and a signed number is a table's `plus` or a procedure's `modifier`.
    fn label_if_plain(&self, callee: &Callable, term: &mut Term) {
        let is_switch = |name: &&Name| {
            slot_of(callee, name).is_some_and(|slot| self.program.sort_wanted(callee, slot) == Some(Sort::Truth))
        };
        if term.label.is_some() {
            return;
        }
        if let Some(switch) = term.words().filter(is_switch).cloned() {
            term.items = vec![Node::leaf(NodeKind::Truth(true), term.span)];
            (term.label, term.sort) = (Some(switch), Sort::Truth);
        } else if self.source.slice(term.span).starts_with(SIGNS) {
            let named = |text: &str| Name { text: text.to_owned(), span: term.span };
            let modifier = Some(named(MODIFIER)).filter(|name| slot_of(callee, name).is_some());
            term.label = if callee.is_procedure() { modifier } else { Some(named("plus")) };
        }
    }

    fn argument_of(&mut self, callee: &Callable, role: Role, term: &Term) -> Fallible<Expr> {
        let (wanted, holds) = match role {
            Role::Parameter(slot) => (self.program.sort_wanted(callee, slot), callee.signature.parameters[slot].holds),
            Role::By | Role::Against => (Some(Sort::Creature), Holds::Value),
            Role::On => (None, Holds::Value),
            _ => (Some(Sort::Number), Holds::Value),
        };
        Ok(match (holds, &term.items[..]) {
            (Holds::Table, [table]) => self.value_for(holds, table),
            (Holds::Dice, _) => Expr::new(ExprKind::Unrolled(Box::new(self.value_of(term, wanted)?)), term.span),
            _ => self.value_of(term, wanted)?,
        })
    }

    /// A `name: value` that is no parameter's, and so is a stat or a mistake, as it would be written in brackets.
    fn as_written(&self, term: Term) -> Argument {
        let is_text = term.sort == Sort::Text || term.items.iter().any(|item| self.is_only_a_start(item));
        let items = term.items.into_iter().map(|item| if is_text { quoted(item) } else { item });
        Argument { name: term.label, value: listed(items.collect(), term.span) }
    }
}

fn slot_of(callee: &Callable, name: &Name) -> Option<Slot> {
    callee.signature.parameters.iter().position(|own| own.name == fold(&name.text))
}

/// What its label says that it is for.
fn role_of(callee: &Callable, term: &Term) -> Option<Role> {
    let label = term.label.as_ref()?;
    slot_of(callee, label).map(Role::Parameter).or_else(|| Role::named(&fold(&label.text)))
}

/// Gives each term the next parameter that can take it. Words run on into one text, unless a parameter waits for them.
fn fill(mut vacancies: &[Vacancy], terms: Vec<Term>) -> Vec<(Option<Role>, Term)> {
    let (mut filled, total) = (Vec::<(Option<Role>, Term)>::new(), terms.len());
    let is_words = |term: &Term| matches!(term.sort, Sort::Text | Sort::Creature) && term.words().is_some();
    for (index, term) in terms.into_iter().enumerate() {
        let needed = vacancies.iter().filter(|vacancy| vacancy.is_needed).count();
        let is_text_next = vacancies.first().is_some_and(|next| next.sort == Some(Sort::Text) && !next.is_table);
        let is_awaited = total - index <= needed || is_text_next;
        if let Some((Some(_), last)) = filled.last_mut().filter(|(_, last)| is_words(last) && is_words(&term))
            && (!is_awaited || last.items.len() + term.items.len() > 2)
        {
            last.run_on(term);
            continue;
        }
        let fits = |vacancy: &Vacancy| match (vacancy.sort, term.sort) {
            _ if vacancy.takes_only_dice => term.items[0].contains(&|node| matches!(node.kind, NodeKind::Dice(_))),
            (None, _) | (Some(Sort::Text), Sort::Creature | Sort::List) => true,
            (Some(wanted), sort) => wanted == sort,
        };
        match vacancies.iter().position(fits) {
            Some(at) => {
                filled.push((Some(Role::Parameter(vacancies[at].slot)), term));
                vacancies = &vacancies[at + 1..];
            }
            // A stray word may have taken a later parameter, and is then the one to blame.
            None => match filled
                .last_mut()
                .filter(|(_, last)| matches!(last.sort, Sort::Text | Sort::Creature) && index == 1)
            {
                Some((role, _)) if term.sort == Sort::Number && vacancies.is_empty() => *role = None,
                _ => filled.push((None, term)),
            },
        }
    }
    filled
}

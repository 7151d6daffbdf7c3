//! Groups the words of a command into values, and tells what sort each is.

use super::Resolver;
use crate::name::fold;
use crate::program::builtin::Sort;
use crate::program::tree::{ExprKind, Given};
use crate::program::{Called, Item, VariableId};
use crate::source::Span;
use crate::syntax::ast::{Name, Node, NodeKind, Phrase};

/// No name of a table, a procedure or a creature is looked for in more words than this.
pub const LONGEST_NAME: usize = 8;

/// One value: a word, some words that go together or a piece of code, or several of these with commas between.
pub struct Term {
    pub label: Option<Name>,
    pub items: Vec<Node>,
    /// Text, unless its first item is known to be something else.
    pub sort: Sort,
    pub span: Span,
}

impl Term {
    /// Its last item, if that is plain words.
    pub(super) fn words(&self) -> Option<&Name> {
        self.items.last().and_then(name_in)
    }

    /// Takes in `next`, whose first word goes on from its own last one.
    pub(super) fn run_on(&mut self, next: Term) {
        let mut items = next.items.into_iter();
        if let (Some(last), Some(first)) = (self.items.last_mut(), items.next())
            && let (Some(before), Some(after)) = (name_in(last), name_in(&first))
        {
            *last = word(joined(before, &[after]));
        }
        self.items.extend(items);
        self.span = self.span.to(next.span);
    }
}

impl Resolver<'_> {
    pub(super) fn terms(&self, mut phrases: Vec<Phrase>) -> Vec<Term> {
        let mut terms: Vec<Term> = Vec::new();
        while !phrases.is_empty() {
            let name = self.creature_in(&phrases);
            let mut taken = phrases.drain(..name.as_ref().map_or(1, |(length, _)| *length));
            let Some(Phrase { label, value, span, follows_comma }) = taken.next() else { break };
            let value = name.map_or(value, |(_, name)| word(name));
            let (sort, span) = (self.sort_of(&value), span.to(value.span));
            let mut term = Term { label, items: vec![value], sort, span };
            let linking =
                terms.last().filter(|last| last.label.is_none() && last.items.len() == 1).and_then(Term::words);
            match (linking.map(|linking| (fold(&linking.text), linking.span)), sort) {
                _ if follows_comma
                    && term.label.is_none()
                    && let Some(last) = terms.last_mut() =>
                {
                    last.items.append(&mut term.items);
                    last.span = last.span.to(term.span);
                    continue;
                }
                (Some((text, span)), Sort::Creature) if matches!(&*text, "by" | "against") => {
                    terms.pop();
                    term.label = Some(Name { text, span });
                }
                (Some((text, _)), _) if is_filler(&text, sort) => drop(terms.pop()),
                _ => {}
            }
            terms.push(term);
        }
        terms
    }

    /// The creature that the first of `phrases` start to name, and in how many words.
    fn creature_in(&self, phrases: &[Phrase]) -> Option<(usize, Name)> {
        let called = |name: &Name| self.scope.company.called(&name.text);
        let written = |phrase: &Phrase| Name::of(self.source.slice(phrase.value.span), self.source);
        let first = written(phrases.first()?);
        let rest = phrases[1..].iter().take(LONGEST_NAME - 1).map_while(plain);
        let words: Vec<&Name> = std::iter::once(&first).chain(rest).collect();
        let longer = (2..=words.len()).rev().map(|length| (length, joined(words[0], &words[1..length])));
        let (length, name) =
            longer.into_iter().find(|(_, name)| !matches!(called(name), Called::Nobody)).unwrap_or((1, first));
        // In `hurt goblin 3 5` the 3 is part of the name, since there is no other way to take it.
        let number = phrases.get(length).filter(|next| next.label.is_none() && next.value.written_whole().is_ok());
        match (called(&name), number.map(|number| joined(&name, &[&written(number)]))) {
            (Called::Doubtful(_), Some(whole)) if matches!(called(&whole), Called::One { .. }) => {
                Some((length + 1, whole))
            }
            _ => (length > 1).then_some((length, name)),
        }
    }

    pub(super) fn sort_of(&self, value: &Node) -> Sort {
        match &value.kind {
            NodeKind::Name(name) => match (Given::named(&fold(&name.text)), self.value_named(name)) {
                (Some(Given::Actor | Given::Target | Given::Creatures), _) => Sort::Creature,
                (_, Ok(Some(Item::Variable(id)))) => {
                    self.scope.company.sort_of(id).unwrap_or_else(|| self.starting_sort(id))
                }
                _ if Given::yielding(&fold(&name.text)) == Some(Given::World) => Sort::Creature,
                _ if !matches!(self.scope.company.called(&name.text), Called::Nobody) => Sort::Creature,
                _ => Sort::Text,
            },
            NodeKind::List(items) => items.first().map_or(Sort::List, |first| self.sort_of(first)),
            NodeKind::Index(list, _) | NodeKind::Where(list, _) if self.sort_of(list) == Sort::Creature => {
                Sort::Creature
            }
            NodeKind::Text(_) => Sort::Text,
            NodeKind::Truth(_) => Sort::Truth,
            NodeKind::Timed(..) => Sort::Time,
            _ => Sort::Number,
        }
    }

    /// Of a variable that has yet to be set.
    fn starting_sort(&self, id: VariableId) -> Sort {
        let is_made = |kind: &ExprKind| matches!(kind, ExprKind::NewCreature(..));
        match self.program.variables.get(id).and_then(|it| it.0.start.as_ref()).map(|start| &start.code.kind) {
            Some(kind) if is_made(kind) => Sort::Creature,
            Some(ExprKind::List(items)) if items.iter().all(|item| is_made(&item.kind)) => Sort::Creature,
            Some(ExprKind::Literal(_) | ExprKind::Text(_) | ExprKind::List(_)) => Sort::List,
            Some(ExprKind::Timed(..)) => Sort::Time,
            _ => Sort::Number,
        }
    }
}

/// Those with a `name:`, each with any plain words that follow it, and the rest.
pub(super) fn part_labelled(terms: Vec<Term>) -> (Vec<Term>, Vec<Term>) {
    let (mut labelled, mut rest, mut is_open) = (Vec::<Term>::new(), Vec::new(), false);
    for term in terms {
        let is_words = term.sort == Sort::Text && term.words().is_some();
        let goes_on = std::mem::replace(&mut is_open, false) && is_words;
        match labelled.last_mut() {
            _ if term.label.is_some() => {
                is_open = is_words;
                labelled.push(term);
            }
            Some(last) if goes_on => {
                is_open = true;
                last.run_on(term);
            }
            _ => rest.push(term),
        }
    }
    (labelled, rest)
}

/// Whether a small word only leads up to a value of this sort.
fn is_filler(word: &str, sort: Sort) -> bool {
    matches!(
        (word, sort),
        ("to" | "on" | "at" | "from", Sort::Creature) | ("for", Sort::Time | Sort::Number) | ("vs", _)
    )
}

pub(super) fn name_in(node: &Node) -> Option<&Name> {
    if let NodeKind::Name(name) = &node.kind { Some(name) } else { None }
}

/// Its word, if it is no more than that and goes on from the one before.
pub(super) fn plain(phrase: &Phrase) -> Option<&Name> {
    name_in(&phrase.value).filter(|_| phrase.label.is_none() && !phrase.follows_comma)
}

pub(super) fn joined(first: &Name, rest: &[&Name]) -> Name {
    let join =
        |all: Name, next: &&Name| Name { text: format!("{} {}", all.text, next.text), span: all.span.to(next.span) };
    rest.iter().fold(first.clone(), join)
}

fn word(name: Name) -> Node {
    let span = name.span;
    Node::leaf(NodeKind::Name(name), span)
}

pub(super) fn quoted(item: Node) -> Node {
    let NodeKind::Name(Name { text, span }) = item.kind else { return item };
    Node::leaf(NodeKind::Text(vec![Node::leaf(NodeKind::Prose(text), span)]), span)
}

pub(super) fn listed(mut items: Vec<Node>, span: Span) -> Node {
    let is_one = items.len() == 1;
    items.pop_if(|_| is_one).unwrap_or_else(|| Node::leaf(NodeKind::List(items), span))
}

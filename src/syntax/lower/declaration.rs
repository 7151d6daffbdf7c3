//! Lowers what stands at the top of a file: its credits, its `use` lines and its declarations.

use std::sync::Arc;

use super::Lowering;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::limits;
use crate::number::Number;
use crate::source;
use crate::syntax::ast::{
    Credits, Declaration, DeclarationKind, Effect, File, Name, Parameter, Stacking, Trigger, Use,
};
use crate::syntax::grammar::{self, Rule};
use crate::syntax::keyword::{Keyword, first_word};
use crate::syntax::tree::{SyntaxNode, Tree};
use crate::syntax::{misplaced, outline};

impl Lowering {
    pub fn file(&mut self, tree: &Arc<Tree>) -> File {
        let (mut file, mut done) = (File::default(), 0);
        for node in tree.root().children() {
            let above = &tree.source.text[std::mem::replace(&mut done, node.range().end)..node.range().start];
            match node.rule() {
                Rule::credit => self.credit(node, &mut file.credits),
                Rule::use_line => {
                    let Some(name) = node.children().next().filter(|name| !name.rule().is_broken()) else { continue };
                    file.uses.push(Use { name: name.name(), is_path: name.rule() == Rule::quoted, span: node.span() });
                }
                rule if rule.is_declaration() => {
                    let help = help(above, above.len() == node.range().start);
                    file.declarations.extend(self.declaration(tree, node, help));
                }
                Rule::stray => {}
                _ => file.statements.push(self.statement(node)),
            }
        }
        file
    }

    fn credit(&mut self, node: SyntaxNode, credits: &mut Credits) {
        let slot = match Keyword::leading(node.text()) {
            Some(Keyword::Title) => &mut credits.title,
            Some(Keyword::Author) => &mut credits.author,
            Some(Keyword::Source) => &mut credits.source,
            _ => &mut credits.license,
        };
        if slot.replace(node.children().required().name().text.trim().to_owned()).is_some() {
            let field = first_word(node.text());
            let mistake = Diagnostic::new(format!("This file already has its `{field}:`."));
            let help = "Put both on one line, or make one of them a comment with `# `.";
            self.report(mistake.at(node.tree.source.span_of(field)).help(help));
        }
    }

    fn declaration(&mut self, tree: &Arc<Tree>, node: SyntaxNode, help: String) -> Option<Declaration> {
        let head = node.children().required();
        let first = head.children().required();
        let is_sound = !first.rule().is_broken();
        let name = if is_sound { first.text() } else { outline::head(head.text())?.1 };
        let name = Name::of(name, &tree.source);
        let parameters = is_sound.then(|| self.parameters(head)).and_then(|parameters| self.attempt(parameters));
        let start = head.child(Rule::expression).unwrap_or(first);
        let kind = match outline::keyword(head.text())? {
            keyword @ (Keyword::Variable | Keyword::Same) => {
                DeclarationKind::Variable { start: self.value(start), is_same: keyword == Keyword::Same }
            }
            Keyword::Text => DeclarationKind::Text { parameters, body: self.text_block(node) },
            Keyword::Stat => DeclarationKind::Stat(self.value(start)),
            Keyword::Procedure => DeclarationKind::Procedure { parameters, body: self.block(node.child(Rule::block)?) },
            Keyword::Test => DeclarationKind::Test(self.block(node.child(Rule::block)?)),
            Keyword::Effect => DeclarationKind::Effect(self.effect(node, head)),
            _ => DeclarationKind::Table(self.table(tree, node, parameters)),
        };
        let says_hidden = Keyword::leading(head.text()) == Some(Keyword::Hidden);
        Some(Declaration { name, span: node.span(), help, says_hidden, kind })
    }

    fn parameters(&mut self, head: SyntaxNode) -> Fallible<Vec<Parameter>> {
        let Some(list) = head.child(Rule::parameters) else { return Ok(Vec::new()) };
        if let Some(extra) = list.children().nth(limits::PARAMETERS) {
            return Err(limits::too_many_parameters().at(extra.span()));
        }
        let table = head.child(Rule::table_name).map(|name| head.tree.source.slice(head.span().to(name.span())));
        let parameter = |parameter: SyntaxNode| {
            let mut parts = parameter.children();
            let (name, default) = (parts.required().name(), self.values(parts).pop());
            if grammar::is_dice(&name.text) {
                let (table, whole) = (table.filter(|_| default.is_none()), Some(head.span()));
                let whole = whole.filter(|_| list.children().count() == 1 && head.child(Rule::expression).is_none());
                return Err(misplaced::dice_as_parameter(table, &name.text, whole).at(name.span));
            }
            Ok(Parameter { name, default })
        };
        list.children().map(parameter).collect()
    }

    fn effect(&mut self, node: SyntaxNode, head: SyntaxNode) -> Effect {
        let mut effect = Effect { stacking: self.attempt(stacking(head)).unwrap_or_default(), ..Effect::default() };
        for line in node.children() {
            let mut parts = line.children();
            match line.rule() {
                Rule::says => effect.says = Some(self.value(parts.required())),
                Rule::called => effect.called = Some(parts.required().name().text),
                Rule::modifies => {
                    effect.modifiers.push((parts.required().name(), self.value(parts.skip_one().required())))
                }
                Rule::drains => effect.drains.push(parts.required().name()),
                Rule::hidden => effect.is_hidden = true,
                Rule::handler => {
                    let trigger = self.trigger(parts.required());
                    let trigger = self.attempt(trigger).unwrap_or(Trigger::Ended);
                    effect.handlers.push((trigger, self.block(parts.required())));
                }
                _ => {}
            }
        }
        effect
    }

    fn trigger(&mut self, node: SyntaxNode) -> Fallible<Trigger> {
        let mut parts = node.children();
        Ok(match node.rule() {
            Rule::every => match parts.optional(Rule::number).map_or(Ok(Number::ONE), SyntaxNode::number)? {
                Number::Whole(count @ 1..) => Trigger::Every(count, parts.required().unit()?),
                _ => {
                    let mistake = Diagnostic::new("`every` needs a whole number, 1 or more.");
                    return Err(mistake.at(node.span()).help("Use a smaller unit."));
                }
            },
            Rule::when => Trigger::Condition(self.value(parts.required())),
            _ => Trigger::Ended,
        })
    }
}

/// The comment that ends `above`, which is all that stands between a declaration and what comes before it.
fn help(above: &str, starts_file: bool) -> String {
    let above = source::evened(above);
    let lines: Vec<&str> = above.split('\n').skip(usize::from(!starts_file)).collect();
    let comment = lines.iter().rev().skip(1).map_while(|line| line.trim().strip_prefix('#'));
    let mut comment: Vec<&str> = comment.map(|line| line.strip_prefix(' ').unwrap_or(line)).collect();
    comment.reverse();
    comment.join("\n")
}

fn stacking(head: SyntaxNode) -> Fallible<Stacking> {
    match (head.child(Rule::stacking).and_then(|word| Keyword::named(word.text())), head.child(Rule::number)) {
        (None | Some(Keyword::Each), cap) => Ok(Stacking::Each { cap: cap.map(SyntaxNode::number).transpose()? }),
        (_, Some(cap)) => Err(Diagnostic::new("Only `stacks each` adds amounts up, so only it can have a cap.")
            .at(cap.span())
            .help("Take out `up to` and its number.")),
        (Some(Keyword::Strongest), None) => Ok(Stacking::Strongest),
        (Some(Keyword::Extend), None) => Ok(Stacking::Extend),
        _ => Ok(Stacking::Replace),
    }
}

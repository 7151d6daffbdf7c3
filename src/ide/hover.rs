//! What is under the pointer, and what is being called at the cursor.

use std::ops::Range;
use std::sync::Arc;

use super::probe::{Probe, STAND_IN, around, previous};
use super::{Analysis, Definition, Symbol, SymbolKind};
use crate::limits::Budget;
use crate::name::{fold, is_in_word};
use crate::program::Prompt;
use crate::program::tree::{Given, StatementKind};
use crate::source::{FileId, Source, Span};
use crate::syntax::tree::SyntaxNode;
use crate::syntax::{self, Keyword, Rule};

/// What some text means.
#[derive(Clone, Debug, serde::Serialize)]
pub struct Hover {
    /// The bytes of that text.
    pub range: Range<usize>,
    /// Its meaning.
    pub symbol: Symbol,
}

impl Analysis {
    /// What the name, keyword or dice at `offset` mean, or those that end there.
    pub fn hover(&self, offset: usize) -> Option<Hover> {
        let offset = offset.min(self.text().len());
        let at = |offset| {
            let probe = self.probe(self.text().floor_char_boundary(offset));
            probe.meaning(probe.node()).or_else(|| self.keyword_at(offset))
        };
        at(offset).or_else(|| at(offset.checked_sub(1)?))
    }

    /// Where the name or the file at `offset` is declared.
    pub fn definition(&self, offset: usize) -> Option<Definition> {
        self.hover(offset)?.symbol.definition
    }

    /// What is being given its arguments at `offset`, or has parameters and has just been named. For one with no
    /// parameters of its own, the detail lists the arguments that it takes.
    pub fn signature(&self, offset: usize) -> Option<Hover> {
        let offset = self.text().floor_char_boundary(offset);
        let probe = self.probe_typing(offset, if self.text()[..offset].ends_with(is_in_word) { "" } else { STAND_IN });
        let is_called = |hover: &Hover| {
            matches!(hover.symbol.kind, SymbolKind::Table | SymbolKind::Procedure | SymbolKind::Builtin)
                && hover.range.end <= offset
        };
        let has_parameters = |hover: &Hover| hover.symbol.detail.ends_with(')');
        let named = probe.meaning(probe.node()).filter(|hover| is_called(hover) && has_parameters(hover));
        named.or_else(|| {
            let callee = previous(around(probe.node()).find(|node| node.rule() == Rule::arguments)?)?;
            let mut hover = probe.meaning(callee).filter(is_called)?;
            if !has_parameters(&hover) {
                let arguments = Symbol::arguments(probe.callable(probe.item_in(callee)?)?);
                hover.symbol.detail = arguments.map(|argument| argument.text).collect::<String>().trim_end().to_owned();
            }
            Some(hover)
        })
    }

    fn keyword_at(&self, offset: usize) -> Option<Hover> {
        let token = self.colours().into_iter().find(|token| token.range.contains(&offset));
        let range = token.filter(|token| token.colour == super::Colour::Keyword)?.range;
        Some(Hover { symbol: Symbol::keyword(Keyword::named(&self.text()[range.clone()])?), range })
    }
}

impl Probe<'_> {
    fn meaning(&self, node: SyntaxNode) -> Option<Hover> {
        let hover = |span, symbol| Hover { range: self.in_whole(span), symbol };
        let used = self.notes.references.iter().map(|reference| (Some(reference.item), reference.name));
        let mut named = used.chain(self.notes.declarations.iter().map(|&(item, _, name)| (item, name)));
        let last = self.at.min(node.range().end.saturating_sub(1));
        if let Some((Some(item), span)) = named.find(|(_, name): &(_, Span)| name.range().contains(&last)) {
            return Some(hover(span, self.item(item)));
        }
        let (word, span) = (fold(node.text()), node.span());
        let symbol = match node.rule() {
            Rule::name if let note @ Some(_) = self.notes.locals.iter().position(|made| made.name.span == span) => {
                self.local(&word, note)
            }
            Rule::name => (self.locals().chain(Given::NAMED.map(Symbol::given)).find(|symbol| symbol.text == word))
                .or_else(|| self.program.builtin(&word).map(Symbol::builtin))?,
            Rule::word => {
                let arguments = self.named_arguments(node.ancestors().next()?);
                arguments.into_iter().find(|own| own.text == format!("{word}: "))?
            }
            Rule::library => Symbol::file(&word, self.program.modules.get(&*word)?),
            Rule::quoted if node.ancestors().next()?.rule() == Rule::use_line => {
                let from = &self.program.module(span.file)?.location;
                let key = self.program.library.files.locate(node.text(), Some(from)).ok()?.key;
                Symbol::file(node.text(), self.program.modules.get(&key)?)
            }
            _ => {
                let dice = around(node).find(|node| matches!(node.rule(), Rule::dice | Rule::prose_roll))?;
                let mut sums = dice.ancestors().take(1).filter(|sum| sum.rule() == Rule::expression).chain([dice]);
                return sums.find_map(|sum| Some(hover(sum.span(), self.dice(sum.text())?)));
            }
        };
        Some(hover(span, symbol))
    }

    fn dice(&self, written: &str) -> Option<Symbol> {
        let source = Source::new(FileId::COMMAND, "", written.to_owned());
        let script = syntax::parse_script(&source);
        let command = Arc::clone(&self.program).command(source, script, Prompt::BARE).ok()?;
        let StatementKind::Show(roll) = &command.body.code.first()?.kind else { return None };
        let range = match roll.as_formula()?.bounds(&mut Budget::new(None)).ok()? {
            (Some(lowest), Some(highest)) => format!("Rolls {lowest} to {highest}."),
            (Some(lowest), None) => format!("Rolls {lowest} or more."),
            (None, Some(highest)) => format!("Rolls {highest} or less."),
            (None, None) => "Rolls any number.".to_owned(),
        };
        Some(Symbol::new(SymbolKind::Dice, written, written, &range))
    }
}

//! Builds the tree, a step of the grammar at a time.

use std::sync::Arc;

use pest::Token;

use super::grammar::{self, Rule};
use super::tree::{Slot, Tree};
use super::{bundled, simple_row};
use crate::limits;
use crate::source::Source;

impl Tree {
    /// A `.tbl` file. It is the tree that the grammar's `file` gives.
    pub fn of_file(source: &Arc<Source>) -> Tree {
        match bundled::nodes(&source.text) {
            Some(nodes) => Tree { source: source.clone(), nodes },
            None => Builder::new(source).read(None, Rule::file_step),
        }
    }

    /// What was typed at the prompt, where code may stand beside declarations. `reading` is first given all of it.
    pub fn of_script(source: &Arc<Source>, reading: Option<Rule>) -> Tree {
        Builder::new(source).read(reading, Rule::script_step)
    }
}

struct Builder<'a> {
    source: &'a Arc<Source>,
    nodes: Vec<Slot>,
    /// How much of the text has been read.
    done: usize,
    /// The nodes that have started and not finished.
    open: Vec<usize>,
    broken: usize,
}

impl<'a> Builder<'a> {
    fn new(source: &'a Arc<Source>) -> Builder<'a> {
        let root = Slot { rule: Rule::file, start: 0, end: 0, after: 0 };
        Builder { source, nodes: vec![root], done: 0, open: Vec::new(), broken: 0 }
    }

    fn read(mut self, first: Option<Rule>, step: Rule) -> Tree {
        first.and_then(|rule| self.step(rule));
        while self.done < self.source.text.len()
            && let Some(last) = self.step(step)
        {
            if matches!(self.nodes[last].rule, Rule::table_start) {
                self.rows(last);
            }
        }
        self.done = self.source.text.len();
        self.close(0, Rule::file);
        self.nodes.shrink_to_fit();
        Tree { source: self.source.clone(), nodes: self.nodes }
    }

    /// Reads the rest of the table that starts at `table`.
    fn rows(&mut self, table: usize) {
        let text = self.source.text.as_str();
        let has_capital = text[self.nodes[table].start as usize..].starts_with(char::is_uppercase);
        loop {
            while let Some(end) = simple_row::read(text, self.done, &mut self.nodes) {
                self.done = end;
            }
            let last = self.step(if has_capital { Rule::upper_step } else { Rule::lower_step });
            if last.is_none_or(|last| matches!(self.nodes[last].rule, Rule::end | Rule::missing_end | Rule::cut_short))
            {
                return self.close(table, Rule::table);
            }
        }
    }

    fn close(&mut self, node: usize, rule: Rule) {
        self.nodes[node] = Slot { rule, end: self.done as u32, after: self.nodes.len() as u32, ..self.nodes[node] };
    }

    /// Adds what is inside one `rule`, and gives the last of that. Past the limit on mistakes it reads no more.
    fn step(&mut self, rule: Rule) -> Option<usize> {
        let offset = self.done;
        let pair = grammar::read(rule, &self.source.text[offset..]).filter(|_| self.broken < limits::MISTAKES)?;
        let (length, mut last) = (pair.as_span().end(), None);
        for token in pair.into_inner().tokens() {
            match token {
                Token::Start { rule: Rule::prose | Rule::string_prose, .. }
                | Token::End { rule: Rule::prose | Rule::string_prose, .. } => {}
                Token::Start { rule, pos } => {
                    self.broken += usize::from(rule.is_broken());
                    self.open.push(self.nodes.len());
                    self.nodes.push(Slot { rule, start: (offset + pos.pos()) as u32, end: 0, after: 0 });
                }
                Token::End { rule, pos } => {
                    (self.done, last) = (offset + pos.pos(), self.open.pop());
                    self.close(last?, rule);
                }
            }
        }
        self.done = offset + length;
        last
    }
}

#[cfg(test)]
mod tests;

//! From loaded tables to plain table data, for readers and tools that cannot run Tumble.

mod call;
mod choice;
mod gathered;
mod held;
mod shares;
mod statement;
mod value;
mod words;

use crate::convert::export::table::{Document, Row, Table, in_words};
use crate::program::definition::CallableKind;
use crate::program::{CallableId, Program};
use crate::syntax::ast::Credits;
use crate::world::World;
use gathered::Gathered;
use words::Wording;

const LEFT_OUT: &str = "Procedures are left out";

/// Loaded tables, and the state that their chances depend on.
pub struct Exporter<'a> {
    pub program: &'a Program,
    pub world: &'a World,
}

impl Exporter<'_> {
    /// The tables among `wanted`, in order, and after them every table that they roll on, with what each was made from.
    pub fn plain_tables(&self, wanted: &[CallableId]) -> (Vec<CallableId>, Document) {
        let (program, mut gathered) = (self.program, Gathered::default());
        let mut credits = None;
        for (id, callable) in wanted.iter().filter_map(|&id| Some((id, program.callables.get(id)?))) {
            credits.get_or_insert_with(|| Credits::clone(&gathered.credits(program, callable.about.span.file)));
            if callable.is_procedure() {
                gathered.losses.add(LEFT_OUT, &callable.about.name);
            } else {
                gathered.name(program, id);
            }
        }
        let (mut tables, mut done) = (Vec::new(), 0);
        while let Some((&id, _)) = gathered.names.get_index(done) {
            tables.extend(self.plain_table(id, &mut gathered));
            done += 1;
        }
        let document = Document { credits: credits.unwrap_or_default(), tables, losses: gathered.losses };
        (gathered.names.into_keys().collect(), document)
    }

    fn plain_table(&self, id: CallableId, gathered: &mut Gathered) -> Option<Table> {
        let callable = self.program.callables.get(id)?;
        let table = callable.table()?;
        let name = gathered.name(self.program, id);
        let credits = gathered.credits(self.program, callable.about.span.file);
        let (formula, keys) = self.shares(id, table, &mut |loss| gathered.losses.add(loss, &name));

        let mut wording = Wording::new(self.program, id, gathered);
        wording.explain_parameters(callable);
        let die = match table.numbered() {
            Some(numbered) => in_words(&wording.roll(&numbered.roll)).replace(['‹', '›'], ""),
            None => formula.as_ref().map(ToString::to_string).unwrap_or_default(),
        };
        let rows = keys.into_iter().enumerate().map(|(row, key)| Row { key, cells: wording.row(table, row) }).collect();
        Some(Table {
            name,
            help: Vec::from_iter(wording.help).join("\n\n"),
            credits,
            die,
            formula,
            is_deck: callable.signature.kind == CallableKind::Deck,
            is_text: callable.signature.kind == CallableKind::Text,
            columns: table.form.headings.clone(),
            rows,
        })
    }
}

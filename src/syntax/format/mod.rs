//! The formatter. It changes only the space around words, and the dashes under a table's headings.

mod grid;
mod indent;
mod renumber;

use std::sync::Arc;

use super::ast::{DeclarationKind, File};
use super::grammar::Rule;
use super::tree::Tree;
use crate::error::Error;
use crate::limits;
use crate::source::{FileId, Source};

/// The text of the `.tbl` file called `name`, with its keys and columns lined up and its code indented.
///
/// # Errors
/// Every mistake of syntax. A name that means nothing, or a gap between keys, does not stop it.
pub fn format(name: &str, text: &str) -> Result<String, Error> {
    let (tree, file) = read(name, text)?;
    let tables = file.declarations.iter().filter_map(|declaration| match &declaration.kind {
        DeclarationKind::Table(table) => Some(table),
        _ => None,
    });
    let nodes = tree.root().children().filter(|node| node.rule() == Rule::table);
    Ok(indent::write(&tree, nodes.zip(tables).flat_map(|(node, table)| grid::lay_out(node, table))))
}

/// The text with new keys for each table whose rows no longer fit its dice, and a warning for each that still does not.
pub fn renumber(name: &str, text: &str) -> Result<(String, Option<Error>), Error> {
    let (tree, file) = read(name, text)?;
    let placed = |diagnostics| Error::new(diagnostics, |_| Some(&tree.source));
    let (mut edits, warnings) = renumber::edits(&tree, &file).map_err(|mistake| placed(vec![mistake]))?;
    edits.sort();
    let (mut edited, mut done) = (String::new(), 0);
    for (span, replacement) in edits {
        edited.extend([&text[done..span.start as usize], &replacement]);
        done = span.end as usize;
    }
    Ok((edited + &text[done..], (!warnings.is_empty()).then(|| placed(warnings))))
}

fn read(name: &str, text: &str) -> Result<(Arc<Tree>, File), Error> {
    if text.len() > limits::FILE_BYTES {
        return Err(limits::file_too_big(name).into());
    }
    let tree = Arc::new(Tree::of_file(&Source::new(FileId::COMMAND, name, text.to_owned())));
    let file = File::of(&tree).with_rows_checked();
    if file.mistakes.is_empty() { Ok((tree, file)) } else { Err(Error::new(file.mistakes, |_| Some(&tree.source))) }
}

//! How several texts read as one: the cells of a row, and the items of a list.

/// The next thing to write.
#[derive(Clone, Copy)]
pub enum Piece<'w> {
    /// The text with this index.
    Item(usize),
    Words(&'w str),
}

/// `Rope (price: 2)`, or `Storm: The river rises.` Blank cells are left out.
pub fn row<'t, 'h>(
    cells: impl Iterator<Item = &'t str> + Clone,
    headings: &'h [String],
    mut write: impl FnMut(Piece<'h>),
) {
    let mut filled = cells.enumerate().filter(|(_, text)| !text.is_empty());
    let Some((first, name)) = filled.next() else { return };
    write(Piece::Item(first));
    let mut rest = filled.clone();
    match (rest.next(), rest.next()) {
        (None, _) => {}
        (Some((second, sentence)), None) if sentence.ends_with(['.', '!', '?']) => {
            write(Piece::Words(if name.ends_with(['.', '!', '?', ':']) { " " } else { ": " }));
            write(Piece::Item(second));
        }
        _ if headings.is_empty() => {
            filled.for_each(|(column, _)| [Piece::Words(", "), Piece::Item(column)].into_iter().for_each(&mut write))
        }
        _ => {
            let mut separator = " (";
            for (column, _) in filled {
                write(Piece::Words(std::mem::replace(&mut separator, "; ")));
                if let Some(heading) = headings.get(column).filter(|heading| !heading.is_empty()) {
                    write(Piece::Words(heading));
                    write(Piece::Words(": "));
                }
                write(Piece::Item(column));
            }
            write(Piece::Words(")"));
        }
    }
}

/// The same, as text.
pub fn joined(cells: &[String], headings: &[String]) -> String {
    let mut text = String::new();
    row(cells.iter().map(String::as_str), headings, |piece| match piece {
        Piece::Item(column) => text.push_str(&cells[column]),
        Piece::Words(words) => text.push_str(words),
    });
    text
}

/// Whether a list's items go on lines of their own.
pub fn is_sentences<'t>(items: impl Iterator<Item = &'t str> + Clone) -> bool {
    let is_sentence =
        |text: &str| text.contains('\n') || text.trim_end_matches(['"', '”', '’', ')']).ends_with(['.', '!', '?']);
    items.clone().filter(|text| !text.is_empty()).nth(1).is_some() && items.into_iter().any(is_sentence)
}

/// `a, b and c`, or a line for each. Blank items are left out.
pub fn list<'t, 'w>(items: impl Iterator<Item = &'t str> + Clone, mut write: impl FnMut(Piece<'w>)) {
    let (comma, and) = if is_sentences(items.clone()) { ("\n", "\n") } else { (", ", " and ") };
    if items.clone().next().is_none() {
        write(Piece::Words("nothing"));
    }
    let mut filled = items.enumerate().filter(|(_, text)| !text.is_empty()).map(|(index, _)| index).peekable();
    filled.next().into_iter().for_each(|first| write(Piece::Item(first)));
    while let Some(index) = filled.next() {
        write(Piece::Words(if filled.peek().is_some() { comma } else { and }));
        write(Piece::Item(index));
    }
}

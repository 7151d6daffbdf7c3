//! Grids that are drawn in plain lines, with tabs, bars or runs of spaces.

use super::header;
use super::keys::{Opening, whole};
use crate::convert::import::block::{Block, Grid, GridRow, Line};

const BARS: [char; 2] = ['|', '│'];

#[derive(Clone, Copy, PartialEq)]
enum Separator {
    Tab,
    Bar,
    Spaces,
}

impl Separator {
    fn of(line: &Line) -> Option<Separator> {
        match line {
            _ if line.is_heading() => None,
            _ if line.text.contains('\t') => Some(Separator::Tab),
            _ if has_bars(line) => Some(Separator::Bar),
            _ => line.text.contains("  ").then_some(Separator::Spaces),
        }
    }

    fn split(self, line: &Line) -> GridRow {
        let text = line.text.as_str();
        match self {
            Separator::Tab => GridRow::new(text.split('\t'), line.at),
            Separator::Bar => split_at_bars(line),
            Separator::Spaces => GridRow::new(text.split("  ").filter(|cell| !cell.trim().is_empty()), line.at),
        }
    }
}

/// Bars between cells, and not in `[red|green]`.
pub fn has_bars(line: &Line) -> bool {
    let text = &line.text;
    !line.is_heading()
        && (text.starts_with(BARS) || text.contains(" | ") || text.contains(BARS) && !text.contains(['[', '{']))
}

pub fn split_at_bars(line: &Line) -> GridRow {
    GridRow::new(line.text.strip_prefix(BARS).unwrap_or(&line.text).split(BARS), line.at)
}

/// Turns each run of such lines into a grid. A key and one text are left as lines, since those may wrap.
pub fn draw_grids(lines: Vec<Line>) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lines = lines.into_iter();
    while !lines.as_slice().is_empty() {
        let (length, grid) = next_run(lines.as_slice());
        let run = lines.by_ref().take(length);
        match grid {
            // With one cell on each line, the bars part nothing.
            Some(grid) if grid.rows.iter().all(|row| row.cells.len() == 1) => {
                let unbarred = |(line, row): (Line, GridRow)| Line { text: row.into_line().text, ..line };
                blocks.extend(run.zip(grid.rows).map(unbarred).map(Block::Line));
            }
            Some(grid) => {
                run.for_each(drop);
                blocks.push(Block::Grid(grid));
            }
            None => blocks.extend(run.map(Block::Line)),
        }
    }
    blocks
}

/// How many lines at the start are separated alike, and their grid if they make one.
fn next_run(lines: &[Line]) -> (usize, Option<Grid>) {
    let Some(separator) = lines.first().and_then(Separator::of) else { return (1, None) };
    let mut length = 0;
    for (index, line) in lines.iter().enumerate() {
        if Separator::of(line) == Some(separator) {
            length = index + 1;
        } else if separator == Separator::Spaces || line.after_gap || line.is_heading() || index > length + 1 {
            break;
        }
    }
    let run = lines.get(..length).unwrap_or_default();
    let mut rows: Vec<_> = run.iter().map(|line| separator.split(line)).collect();
    // A header that leaves the numbers unnamed has lost its first cell with the margin.
    if let [top, next, ..] = rows.as_mut_slice()
        && top.cells.len() + 1 == next.cells.len()
        && whole(next.cell(0)).is_some()
        && whole(top.cell(0)).is_none()
        && !header::announces_keys(top.cell(0))
    {
        top.cells.insert(0, "#".to_owned());
    }
    let widths = || rows.iter().map(|row| row.filled().count());
    let is_wide = widths().filter(|&width| width > 2).count() * 2 > length;
    let is_keyed = run.iter().filter(|line| Opening::of(&line.text).is_some()).count() * 2 >= length;
    let is_grid = match separator {
        Separator::Bar => true,
        Separator::Tab => {
            is_wide || !is_keyed || rows.iter().any(|row| row.cells.len() > 2 && header::names_the_roll(row.cell(0)))
        }
        // Some people put two spaces after a full stop.
        Separator::Spaces => {
            // Where rows wrap, a run is only a part of its table.
            let starts_high = whole(rows[0].cell(0)).is_some_and(|key| key.iter().all(|band| band.from > 11));
            let is_part = starts_high || lines.get(length).is_some_and(Line::is_continuation);
            is_wide && !is_part && widths().min() == widths().max() && !run.iter().any(|line| line.text.contains(".  "))
        }
    };
    (length, (is_grid && length > 1).then_some(Grid { rows, has_header: false }))
}

//! Finds the tables in lines and grids, whatever format those came from.

mod bare;
mod chain;
mod columns;
mod crowded;
mod draft;
mod grid;
mod header;
mod keys;
mod lines;
mod numbered;
mod reshape;
mod rows;
mod separators;
mod settle;
mod tail;
mod title;
mod unkeyed;

use std::mem::take;

use super::block::{Block, Grid, Line};
use super::reading::Reading;
use super::table::Document;
use crate::diagnostic::Fallible;
use crate::limits::limit;
use draft::Piece;

pub fn tables(blocks: Vec<Block>, reading: &Reading) -> Fallible<Document> {
    let mut pieces = Vec::new();
    let redrawn = gather(blocks).into_iter().flat_map(|gathered| match gathered {
        Gathered::Lines(lines) => gather(separators::draw_grids(lines)),
        grid => vec![grid],
    });
    for block in redrawn {
        match block {
            Gathered::Lines(lines) if reading.is_list() => pieces.extend(lines.into_iter().map(Piece::Prose)),
            Gathered::Lines(lines) => lines::find(&lines, &mut pieces),
            Gathered::Grid(grid) if reshape::width(&grid.rows) > reshape::MOST_COLUMNS => {
                let message = format!("This table is past the limit of {} columns.", reshape::MOST_COLUMNS);
                return Err(limit(message, "Put each result on a row of its own."));
            }
            Gathered::Grid(grid) => grid::find(grid, reading, &mut pieces),
        }
    }
    settle::document(with_bare_lists(pieces), reading)
}

enum Gathered {
    Lines(Vec<Line>),
    Grid(Grid),
}

/// Brings lines that stand together into one run.
fn gather(blocks: Vec<Block>) -> Vec<Gathered> {
    let mut gathered = Vec::new();
    for block in blocks {
        match (block, gathered.last_mut()) {
            (Block::Line(line), Some(Gathered::Lines(lines))) => lines.push(line),
            // A blank line ends a Markdown table, though its author meant it to go on.
            (Block::Line(line), Some(Gathered::Grid(grid))) if grid.has_header && separators::has_bars(&line) => {
                grid.rows.push(separators::split_at_bars(&line))
            }
            (Block::Line(line), _) => gathered.push(Gathered::Lines(vec![line])),
            (Block::Grid(grid), _) => gathered.push(Gathered::Grid(grid)),
        }
    }
    gathered
}

fn with_bare_lists(pieces: Vec<Piece>) -> Vec<Piece> {
    let is_alone = pieces.iter().all(|piece| matches!(piece, Piece::Prose(_)));
    let (mut found, mut prose) = (Vec::new(), Vec::new());
    for piece in pieces {
        match piece {
            Piece::Prose(line) => prose.push(line),
            table => {
                bare::find(take(&mut prose), is_alone, &mut found);
                found.push(table);
            }
        }
    }
    bare::find(prose, is_alone, &mut found);
    found
}

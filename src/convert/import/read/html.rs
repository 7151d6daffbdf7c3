//! HTML: a saved page, or a piece of one.

use std::collections::HashMap;
use std::mem::take;

use scraper::{ElementRef, Html, Node};

use super::text;
use crate::convert::import::block::{Block, Grid, GridRow, Line, LineKind, is_among, link_end, tidy};
use crate::diagnostic::Fallible;
use crate::limits::{self, NESTING};
use crate::source::even_out;

const UNSEEN: &str = "head script style template noscript nav svg iframe select button textarea";
const HEADINGS: &str = "h1 h2 h3 h4 h5 h6 caption summary legend";
const PARAGRAPHS: &str = "p blockquote section article header footer main aside figure figcaption details dl hr table";
const LINES: &str = "div dt dd tr td th center form";
const INLINE: &str = "a abbr b big cite code del em font i img ins kbd mark q s small span strike strong sub sup u wbr";
/// No real cell spans more rows or columns, and a false one would cost memory.
const WIDEST_SPAN: usize = 100;

pub fn read(source: &str) -> Fallible<Vec<Block>> {
    check_nesting(source)?;
    let page = Html::parse_document(source);
    let targets = link_targets(page.root_element());
    Ok(ElementWalker::blocks_of(page.root_element(), &targets))
}

/// The words of a piece of HTML, a line for each paragraph.
pub fn plain_text(source: &str) -> Fallible<String> {
    if !source.contains(['<', '&']) {
        return Ok(tidy(source));
    }
    // An editor wraps plain words in one paragraph, and setting up the parser costs far more than reading those.
    let words = source.strip_prefix("<p>").and_then(|rest| rest.strip_suffix("</p>")).unwrap_or(source);
    let is_plain = words.split("&amp;").all(|part| !part.contains(['<', '&', '\n']));
    Ok(if is_plain { tidy(&words.replace("&amp;", "&")) } else { flatten(read(source)?) })
}

pub fn is_element(name: &str) -> bool {
    [UNSEEN, HEADINGS, PARAGRAPHS, LINES, INLINE, "ul ol li pre"].iter().any(|names| is_among(name, names))
}

/// The parser's time grows with the square of the depth, so that is estimated first.
pub fn check_nesting(source: &str) -> Fallible<()> {
    // Sloppy pages leave many tags open.
    const DEEPEST: usize = 10 * NESTING;
    const NEED_NO_END: &str =
        "p li dt dd tr td th tbody thead option a br hr img input meta link col wbr source area param path use";
    let mut depth = 0_usize;
    for tag in source.split('<').skip(1) {
        let name = tag.trim_start_matches('/').split(['>', ' ', '\n', '/']).next().unwrap_or_default();
        if name.starts_with(|c: char| c.is_ascii_alphabetic()) && !is_among(name, NEED_NO_END) {
            depth = if tag.starts_with('/') { depth.saturating_sub(1) } else { depth + 1 };
        }
        if depth > DEEPEST {
            let message = format!("This page has tags inside each other past the limit of {DEEPEST} deep.");
            return Err(limits::limit(message, "Copy the table from a browser into a text file."));
        }
    }
    Ok(())
}

/// For each `id` on the page, how a link to it ends: with the heading that it stands in or under.
fn link_targets(root: ElementRef<'_>) -> HashMap<&str, String> {
    let mut targets = HashMap::new();
    let mut heading = String::new();
    let title = |element: ElementRef| element.text().flat_map(str::chars).take(200).collect::<String>();
    for element in root.descendent_elements() {
        let is_heading = |element: &ElementRef| is_among(element.value().name(), HEADINGS);
        if let Some(found) = Some(element).filter(is_heading).or(element.child_elements().next().filter(is_heading)) {
            heading = title(found);
        }
        if let Some(id) = element.attr("id").filter(|_| is_heading(&element) || element.value().name() == "table") {
            targets.insert(id, link_end(&heading));
        }
    }
    targets
}

fn flatten(blocks: Vec<Block>) -> String {
    let lines = blocks.into_iter().flat_map(|block| match block {
        Block::Line(line) => vec![line.text],
        Block::Grid(grid) => grid.rows.iter().map(|row| row.cells.join(" ")).collect(),
    });
    tidy(&lines.collect::<Vec<_>>().join("\n"))
}

struct ElementWalker<'a> {
    targets: &'a HashMap<&'a str, String>,
    blocks: Vec<Block>,
    line: Line,
    open_items: usize,
}

impl<'a> ElementWalker<'a> {
    fn blocks_of(element: ElementRef, targets: &'a HashMap<&'a str, String>) -> Vec<Block> {
        let mut reader = ElementWalker { targets, blocks: Vec::new(), line: Line::default(), open_items: 0 };
        reader.children(element);
        reader.end_line(true);
        reader.blocks
    }

    fn children(&mut self, parent: ElementRef) {
        for child in parent.children() {
            if let Node::Text(words) = child.value() {
                self.line.text.extend(words.chars().map(|c| if c == '\n' { ' ' } else { c }));
            } else if let Some(element) = ElementRef::wrap(child) {
                limits::with_stack(|| self.element(element));
            }
        }
    }

    fn element(&mut self, element: ElementRef) {
        match element.value().name() {
            name if is_among(name, UNSEEN) => {}
            "br" => {
                let is_blank = self.line.text.trim().is_empty();
                self.end_line(is_blank);
            }
            "a" => self.link(element),
            "ol" | "ul" => self.list(element),
            "table" if !is_page_layout(element) => self.table(element),
            "pre" => {
                self.end_line(true);
                let lines = text::read(&element.text().collect::<String>());
                self.blocks.extend(lines.into_iter().map(|line| Block::Line(Line { at: None, ..line })));
            }
            name if is_among(name, HEADINGS) && self.open_items == 0 => {
                self.end_line(true);
                let level = name.strip_prefix('h').and_then(|level| level.parse().ok());
                self.line = Line::heading(String::new(), level.unwrap_or(7), None);
                self.children(element);
                self.end_line(true);
                self.line = Line::paragraph(String::new(), None);
            }
            name if is_among(name, PARAGRAPHS) => self.on_its_own(element, true),
            name if is_among(name, LINES) || name == "li" => self.on_its_own(element, false),
            _ => self.children(element),
        }
    }

    fn on_its_own(&mut self, element: ElementRef, leaves_gap: bool) {
        // A paragraph that opens a list item stays on the line of its number.
        let is_only_number = self.open_items > 0 && self.line.text.trim().trim_end_matches('.').parse::<i64>().is_ok();
        if !is_only_number {
            self.end_line(leaves_gap);
        }
        self.children(element);
        self.end_line(leaves_gap);
    }

    fn link(&mut self, element: ElementRef) {
        let Some(id) = element.attr("href").and_then(|address| address.strip_prefix('#')) else {
            return self.children(element);
        };
        let label = tidy(&element.text().collect::<String>());
        // The mark beside a heading that links to the heading itself has no words.
        if label.contains(char::is_alphanumeric) {
            let end = self.targets.get(id).cloned().unwrap_or_else(|| link_end(id));
            self.line.text.extend(["[", &label, &end]);
        }
    }

    fn list(&mut self, list: ElementRef) {
        let number_in = |element: ElementRef, attribute| element.attr(attribute)?.trim().parse::<i64>().ok();
        let is_menu = list.child_elements().all(is_only_a_link) && list.value().name() == "ul";
        let mut number = number_in(list, "start").unwrap_or(1);
        self.end_line(self.open_items == 0);
        for item in list.child_elements() {
            let is_item = item.value().name() == "li";
            if is_item && list.value().name() == "ol" {
                number = number_in(item, "value").unwrap_or(number);
                self.line.text = format!("{number}. ");
                number = number.saturating_add(1);
            } else if is_item && !is_menu {
                self.line.kind = LineKind::Bullet;
            }
            self.open_items += 1;
            if is_item {
                self.children(item)
            } else {
                self.element(item)
            }
            self.open_items -= 1;
            self.end_line(is_menu);
            self.line.kind = LineKind::Plain;
        }
        self.end_line(true);
    }

    fn table(&mut self, table: ElementRef) {
        for caption in table.child_elements().filter(|child| child.value().name() == "caption") {
            self.element(caption);
        }
        self.end_line(true);
        let has_header = rows_of(table).next().is_some_and(|row| row.child_elements().all(is_header_cell));
        // For each column, a cell from above and how many more rows it spans.
        let mut hanging: HashMap<usize, (String, usize)> = HashMap::new();
        let mut rows = Vec::new();
        for row in rows_of(table) {
            let mut cells = Vec::new();
            for cell in row.child_elements().map(Some).chain([None]) {
                while let Some((text, left @ 1..)) = hanging.get_mut(&cells.len()) {
                    *left -= 1;
                    // A number that spans rows keys them all as one.
                    cells.push(if text.contains(char::is_alphabetic) { text.clone() } else { String::new() });
                }
                let Some(cell) = cell else { break };
                let span = |name| cell.attr(name).and_then(|span| span.parse().ok()).unwrap_or(1).clamp(1, WIDEST_SPAN);
                let text = flatten(ElementWalker::blocks_of(cell, self.targets));
                if span("rowspan") > 1 {
                    hanging.insert(cells.len(), (text.clone(), span("rowspan") - 1));
                }
                cells.push(text);
                cells.resize(cells.len() + span("colspan") - 1, String::new());
            }
            rows.push(GridRow::new(cells, None));
        }
        self.blocks.push(Block::Grid(Grid { rows, has_header }));
    }

    fn end_line(&mut self, leaves_gap: bool) {
        let written = even_out(take(&mut self.line.text));
        let text = if written.trim().contains('\t') && self.open_items == 0 {
            written.trim().to_owned()
        } else {
            tidy(&written)
        };
        let indent = self.open_items * Line::INDENT;
        if text.is_empty() {
            self.line.after_gap |= leaves_gap;
            if self.line.kind == LineKind::Plain {
                self.line.indent = indent;
            }
        } else {
            let next = Line { indent, after_gap: leaves_gap, ..Line::default() };
            self.blocks.push(Block::Line(Line { text, ..std::mem::replace(&mut self.line, next) }));
        }
    }
}

fn rows_of(table: ElementRef<'_>) -> impl Iterator<Item = ElementRef<'_>> {
    table.child_elements().flat_map(|section| section.child_elements()).filter(|row| row.value().name() == "tr")
}

fn is_header_cell(cell: ElementRef) -> bool {
    let is_bold = |element: ElementRef| is_among(element.value().name(), "th b strong");
    is_bold(cell) || cell.descendent_elements().any(is_bold)
}

fn is_only_a_link(item: ElementRef) -> bool {
    item.child_elements().next().is_some_and(|first| first.value().name() == "a")
        && item.children().filter_map(|child| child.value().as_text()).all(|words| words.trim().is_empty())
}

/// A table that only places other things on the page.
fn is_page_layout(table: ElementRef) -> bool {
    let holds = |names| table.descendent_elements().skip(1).any(|inner| is_among(inner.value().name(), names));
    let is_keyed = |row: &ElementRef| {
        let first = row.child_elements().next().and_then(|cell| cell.text().find(|words| !words.trim().is_empty()));
        first.is_some_and(|words| words.trim().len() < 12 && words.trim().starts_with(|c: char| c.is_ascii_digit()))
    };
    rows_of(table).all(|row| row.child_elements().nth(1).is_none())
        || (rows_of(table).filter(is_keyed).count() < 2 && holds("table ol h1 h2 h3"))
}

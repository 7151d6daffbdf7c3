//! Markdown, with pipe tables, wiki links and embedded HTML.

use std::mem::take;
use std::ops::Range;

use pulldown_cmark::{Event, LinkType, Options, Parser, Tag, TagEnd};

use super::{html, text};
use crate::convert::import::block::{Block, Grid, GridRow, Line, LineKind, link_end};
use crate::diagnostic::Fallible;

pub fn read(source: &str) -> Fallible<Vec<Block>> {
    let options = Options::ENABLE_TABLES | Options::ENABLE_WIKILINKS | Options::ENABLE_HEADING_ATTRIBUTES;
    let mut reader = BlockBuilder { source, ..BlockBuilder::default() };
    for (event, range) in
        Parser::new_ext(source, options | Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter()
    {
        reader.take_in(event, range)?;
    }
    reader.end_html()?;
    Ok(reader.blocks)
}

#[derive(Default)]
struct BlockBuilder<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    /// The line or cell being gathered.
    line: Line,
    open_items: usize,
    grid: Option<Grid>,
    cells: Vec<String>,
    end_of_cell: usize,
    /// What each open link ends with.
    open_links: Vec<String>,
    /// Blocks of HTML in a row. They are read together, since a blank line may fall inside a table.
    html: String,
}

impl BlockBuilder<'_> {
    fn take_in(&mut self, event: Event, range: Range<usize>) -> Fallible<()> {
        if !matches!(event, Event::Html(_) | Event::Start(Tag::HtmlBlock) | Event::End(TagEnd::HtmlBlock)) {
            self.end_html()?;
        }
        match event {
            Event::Start(tag) => self.start(tag, range),
            Event::End(tag) => self.end(tag, range),
            Event::Text(words) => self.push(&words, range.start),
            // Obsidian's dice roller marks its rolls this way.
            Event::Code(code) => self.push(code.strip_prefix("dice:").map_or(&code, str::trim_start), range.start),
            Event::Html(markup) => self.html.push_str(&markup),
            Event::InlineHtml(tag) => self.inline_html(&tag, range.start),
            Event::SoftBreak | Event::HardBreak => self.end_line(false),
            _ => {}
        }
        Ok(())
    }

    fn start(&mut self, tag: Tag, range: Range<usize>) {
        match tag {
            Tag::Heading { level, .. } if self.open_items == 0 => {
                self.line = Line::heading(String::new(), level as usize, None)
            }
            Tag::List(_) | Tag::CodeBlock(_) => self.end_line(self.open_items == 0),
            Tag::Item => self.start_item(range),
            Tag::Table(_) => {
                self.end_line(true);
                self.grid = Some(Grid { rows: Vec::new(), has_header: true });
            }
            Tag::Link { link_type, dest_url, .. } => {
                let is_wiki = matches!(link_type, LinkType::WikiLink { .. });
                let target = dest_url.rsplit_once(['#', '^']).filter(|(page, _)| is_wiki || page.is_empty());
                let target = target.map(|(_, fragment)| fragment).or(is_wiki.then_some(&dest_url));
                if target.is_some() {
                    self.push("[", range.start);
                }
                self.open_links.push(target.map(|target| link_end(&target.replace("%20", ""))).unwrap_or_default());
            }
            _ => {}
        }
    }

    /// The parser gives only a list's first number, and a skipped or repeated one matters here.
    fn start_item(&mut self, range: Range<usize>) {
        self.end_line(self.line.after_gap);
        let written = self.source.get(range.clone()).unwrap_or_default().trim_start();
        let digits = written.bytes().take_while(u8::is_ascii_digit).count();
        if digits == 0 {
            self.line.kind = LineKind::Bullet;
        } else {
            self.push(&format!("{}. ", written.get(..digits).unwrap_or_default()), range.start);
        }
        self.open_items += 1;
    }

    fn end(&mut self, tag: TagEnd, range: Range<usize>) {
        match tag {
            TagEnd::Paragraph | TagEnd::Heading(_) | TagEnd::List(_) => self.end_line(true),
            TagEnd::Item => {
                self.open_items = self.open_items.saturating_sub(1);
                self.end_line(false);
            }
            TagEnd::CodeBlock => self.end_code(),
            TagEnd::MetadataBlock(_) => self.end_front_matter(),
            TagEnd::TableCell => {
                self.cells.push(take(&mut self.line).text);
                self.end_of_cell = range.end;
            }
            TagEnd::TableHead | TagEnd::TableRow => self.end_row(range),
            TagEnd::Table => {
                self.blocks.extend(self.grid.take().map(Block::Grid));
                self.end_line(true);
            }
            TagEnd::Link => self.line.text.extend(self.open_links.pop()),
            _ => {}
        }
    }

    fn push(&mut self, words: &str, at: usize) {
        if self.line.at.is_none() {
            self.line.at = Some(at);
            // Markdown tucks `2-3. Bats` into the item above, though it stands at the margin.
            if self.source.get(..at).is_some_and(|before| before.trim_end_matches(['*', '_']).ends_with('\n'))
                && self.line.kind == LineKind::Plain
            {
                self.line.indent = 0;
            }
        }
        self.line.text.push_str(words);
    }

    fn inline_html(&mut self, tag: &str, at: usize) {
        let name = tag.trim_matches(['<', '>', '/', ' ']).split(' ').next().unwrap_or_default().to_ascii_lowercase();
        match name.as_str() {
            "br" | "p" | "li" if self.grid.is_some() => self.line.text.push('\n'),
            "br" => self.end_line(false),
            // `<name>` is a blank for the GM to fill.
            _ if !tag.contains(['=', '/', '!']) && !html::is_element(&name) => self.push(tag, at),
            _ => {}
        }
    }

    fn end_line(&mut self, leaves_gap: bool) {
        let next = Line { indent: self.open_items * Line::INDENT, after_gap: leaves_gap, ..Line::default() };
        let line = std::mem::replace(&mut self.line, next);
        if !line.text.trim().is_empty() && !text::is_rule(&line.text) {
            self.blocks.push(Block::Line(Line { text: line.text.trim().to_owned(), ..line }));
        }
    }

    fn end_row(&mut self, range: Range<usize>) {
        // The parser drops cells past the header's last.
        let surplus = self.source.get(self.end_of_cell..range.end).unwrap_or_default();
        let surplus = surplus.split('|').skip(1).map(str::to_owned);
        let row = GridRow::new(take(&mut self.cells).into_iter().chain(surplus), Some(range.start));
        if let Some(grid) = &mut self.grid {
            grid.rows.push(row);
        }
    }

    fn end_code(&mut self) {
        let Line { text, at, indent, .. } = take(&mut self.line);
        for line in text::read(&text) {
            let at = at.zip(line.at).map(|(block, line)| block + line);
            self.blocks.push(Block::Line(Line { at, indent: indent + line.indent, ..line }));
        }
        self.end_line(true);
    }

    fn end_front_matter(&mut self) {
        let Line { text, at, .. } = take(&mut self.line);
        let lines: Vec<_> = text.lines().filter(|line| !line.trim().is_empty()).collect();
        let title =
            lines.iter().find_map(|line| line.strip_prefix("title:")).map(|title| title.trim_matches([' ', '"', '\'']));
        // As one sentence, so that it is taken for neither a list nor a title.
        self.blocks.push(Block::Line(Line::paragraph(format!("{}.", lines.join("; ")), at)));
        let title = title.filter(|title| !title.is_empty());
        self.blocks.extend(title.map(|title| Block::Line(Line::heading(title.to_owned(), 1, at))));
        self.end_line(true);
    }

    fn end_html(&mut self) -> Fallible<()> {
        if !self.html.is_empty() {
            self.blocks.extend(html::read(&take(&mut self.html))?);
        }
        Ok(())
    }
}

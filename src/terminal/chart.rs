//! Draws a chart of odds in a terminal.

use std::io;

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::session::{Bar, Chart, Comparison, Line};
use crate::terminal::{self, QUIET, STRONG, fitted, padding, styled};

const COLOURS: [Style; 2] = [AnsiColor::Cyan.on_default(), AnsiColor::Yellow.on_default()];
const GAP: usize = 2;
const SHORTEST_BAR: usize = 6;

type Figure = fn(&Bar) -> &str;

/// One column of figures.
struct Column {
    heading: &'static str,
    figure: Figure,
    width: usize,
}

/// How wide everything is.
struct Layout {
    label: usize,
    /// Numbers and keys line up on the right, and words on the left.
    labels_are_words: bool,
    columns: Vec<Column>,
    bar: usize,
    text: usize,
}

/// Made to fit standard output.
pub fn render(Comparison(odds, versus): &Comparison) -> String {
    let screen = terminal::width_of(io::stdout());
    let height = screen.and(terminal_size::terminal_size()).map(|(_, height)| usize::from(height.0));
    // A d20 is never grouped, however small the screen.
    let chart = Chart::new(odds, versus.as_ref(), height.map_or(40, |height| height.saturating_sub(8).clamp(20, 100)));
    let mut layout = Layout::new(&chart, screen.unwrap_or(if versus.is_some() { 100 } else { 80 }));
    if screen.is_none() {
        layout.text = usize::MAX;
    }
    let mut text = layout.heading(&chart);
    text.extend(chart.lines.iter().map(|line| layout.line(line)));
    text.push('\n');
    for note in chart.notes.iter().map(|note| fitted(note, usize::MAX)) {
        text += &screen.map_or_else(|| note.clone(), |width| textwrap::fill(&note, width));
        text.push('\n');
    }
    text
}

impl Layout {
    fn new(chart: &Chart, screen: usize) -> Layout {
        let widest =
            |part: fn(&Line) -> &str| chart.lines.iter().map(|line| display_width(part(line))).max().unwrap_or(0);
        let figures: [(_, Figure); 3] =
            [("chance", |bar| &bar.percent), ("", |bar| &bar.fraction), ("at least", |bar| &bar.at_least)];
        let column = |(heading, figure): (&'static str, Figure)| {
            let width = chart.lines.iter().flat_map(|line| &line.bars).map(|bar| figure(bar).len()).max()?;
            (width > 0).then(|| Column { heading, figure, width: width.max(heading.len()) })
        };
        let mut columns: Vec<Column> = figures.into_iter().filter_map(column).collect();
        let (subjects, label, text) = (chart.subjects.len(), widest(|line| &line.label), widest(|line| &line.text));
        let room = |columns: &[Column]| {
            screen.saturating_sub(1 + subjects * (GAP + columns.iter().map(|column| column.width + GAP).sum::<usize>()))
        };
        // When room is short the fractions go first, and then "at least".
        while columns.len() > 1 && room(&columns) < label.min(24) + text.min(20) + subjects * SHORTEST_BAR {
            columns.remove(1);
        }
        let room = room(&columns);
        let label = label.min(room.saturating_sub(subjects * 2 * SHORTEST_BAR).max(24));
        let room = room.saturating_sub(label + if text > 0 { GAP } else { 0 });
        let bar = (room.saturating_sub(text).max(room / 4) / subjects).clamp(SHORTEST_BAR, 50);
        let starts_like_a_number =
            |line: &Line| line.label.starts_with(|first: char| first.is_ascii_digit() || first == '-');
        let labels_are_words = !chart.lines.iter().all(starts_like_a_number);
        Layout { label, labels_are_words, columns, bar, text: room.saturating_sub(subjects * bar).max(12) }
    }

    fn heading(&self, chart: &Chart) -> String {
        let indent = " ".repeat(self.label);
        let headings = self.figures(|column| column.heading);
        let [first, second] = &chart.subjects[..] else {
            let title = styled(STRONG, &fitted(&chart.subjects.concat(), usize::MAX));
            return format!("{title}\n{indent}{}\n", styled(QUIET, headings.trim_end()));
        };
        let width = headings.len() + self.bar;
        let padded = |text: &str, width| text.to_owned() + &padding(text, width);
        let first = styled(COLOURS[0].bold(), &padded(&fitted(first, width), width));
        let second = styled(COLOURS[1].bold(), &fitted(second, width));
        let headings = styled(QUIET, &(padded(&headings, width + GAP) + headings.trim_end()));
        format!("{indent}  {first}  {second}\n{indent}{headings}\n")
    }

    fn figures<'a>(&self, figure: impl Fn(&Column) -> &'a str) -> String {
        self.columns.iter().map(|column| format!("{:>1$}", figure(column), column.width + GAP)).collect()
    }

    fn line(&self, line: &Line) -> String {
        let label = fitted(&line.label, self.label);
        let spaces = padding(&label, self.label);
        let mut text = if self.labels_are_words { label + &spaces } else { spaces + &label };
        for (bar, colour) in line.bars.iter().zip(COLOURS) {
            let blocks = blocks(bar.length * self.bar as f64);
            let spaces = padding(&blocks, self.bar);
            let blocks = if blocks.is_empty() { blocks } else { styled(colour, &blocks) };
            text.extend([&self.figures(|column| (column.figure)(bar)), "  ", &blocks, &spaces]);
        }
        text.extend(["  ", &fitted(&line.text, self.text)]);
        text.trim_end().to_owned() + "\n"
    }
}

/// A bar this many cells long, to the nearest eighth.
fn blocks(cells: f64) -> String {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let eighths = (cells * 8.0).round() as usize;
    "█".repeat(eighths / 8) + PARTS[eighths % 8]
}

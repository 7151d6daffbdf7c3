//! A chart as a picture. It has no script, style sheet or outside font, so that a blog leaves it whole.

use maud::{Html, html};

use super::{Chart, Line};
use crate::wording::cropped;

const WIDTH: usize = 720;
const MARGIN: usize = 20;
const GAP: usize = 14;
const BAR_HEIGHT: usize = 18;
const NOTE_HEIGHT: usize = 18;
/// A picture cannot measure its text, so this errs on the wide side.
const LETTER_WIDTH: usize = 8;
const FIGURE_WIDTH: usize = 70;
const MOST_LINES: usize = 200;
/// Blue and orange, which most colour-blind readers can tell apart.
const COLOURS: [&str; 2] = ["#3572b0", "#e08a2e"];
const INK: &str = "#222";
const FAINT_INK: &str = "#666";

/// Where things go, from left to right.
struct Columns {
    label_end: usize,
    text_letters: usize,
    bar_start: usize,
    bar_room: usize,
}

impl Chart {
    /// The chart as an SVG file.
    pub fn svg(&self) -> String {
        let lines = &self.lines[..self.lines.len().min(MOST_LINES)];
        let columns = Columns::new(lines);
        let letters = (WIDTH - 2 * MARGIN) * 2 / 13;
        let rest = (lines.len() < self.lines.len()).then(|| format!("Only the first {MOST_LINES} rows are drawn."));
        let notes: Vec<String> = rest.iter().chain(&self.notes).map(|note| one_line(note, usize::MAX)).collect();
        let notes: Vec<_> = notes.iter().flat_map(|note| textwrap::wrap(note, letters)).collect();

        let pitch = self.subjects.len() * BAR_HEIGHT + 4 * self.subjects.len() - 2;
        let top = MARGIN + 24 * self.subjects.len() + 20;
        let bottom = top + lines.len() * pitch + 8;
        let height = bottom + notes.len() * NOTE_HEIGHT + MARGIN;
        let picture = html! {
            svg xmlns="http://www.w3.org/2000/svg" width=(WIDTH) height=(height) viewBox={ "0 0 " (WIDTH) " " (height) }
                role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill=(INK) {
                title { "Odds of " (one_line(&self.subjects.join(" and "), 200)) }
                rect width="100%" height="100%" fill="white" {}
                @for (index, (subject, colour)) in self.subjects.iter().zip(COLOURS).enumerate() {
                    rect x=(MARGIN) y=(MARGIN + 24 * index) width="14" height="14" rx="2" fill=(colour) {}
                    text x=(MARGIN + 22) y=(MARGIN + 24 * index + 13) font-size="17" font-weight="bold" {
                        (one_line(subject, 66))
                    }
                }
                @if columns.shows_at_least(lines) {
                    text x=(WIDTH - MARGIN) y=(top - 8) text-anchor="end" fill=(FAINT_INK) { "at least" }
                }
                @for (index, line) in lines.iter().enumerate() { (columns.draw(line, top + index * pitch)) }
                @for (index, note) in notes.iter().enumerate() {
                    text x=(MARGIN) y=(bottom + (index + 1) * NOTE_HEIGHT) font-size="12" fill=(FAINT_INK) { (note) }
                }
            }
        };
        picture.into_string() + "\n"
    }
}

impl Columns {
    fn new(lines: &[Line]) -> Columns {
        let widest = |part: fn(&Line) -> &str| lines.iter().map(|line| part(line).chars().count()).max().unwrap_or(0);
        let label_letters = widest(|line| &line.label).min(40);
        let text_letters = widest(|line| &line.text).min(44 - label_letters);
        let label_end = MARGIN + label_letters * LETTER_WIDTH;
        let bar_start = label_end + GAP + text_letters * (LETTER_WIDTH - 1) + if text_letters > 0 { GAP } else { 0 };
        Columns { label_end, text_letters, bar_start, bar_room: WIDTH - MARGIN - bar_start - 2 * FIGURE_WIDTH }
    }

    fn shows_at_least(&self, lines: &[Line]) -> bool {
        lines.iter().flat_map(|line| &line.bars).any(|bar| !bar.at_least.is_empty())
    }

    fn draw(&self, line: &Line, top: usize) -> Html {
        let middle = top + line.bars.len() * BAR_HEIGHT / 2 + 4;
        html! {
            text x=(self.label_end) y=(middle) text-anchor="end" { (one_line(&line.label, 40)) }
            @if !line.text.is_empty() {
                text x=(self.label_end + GAP) y=(middle) { (one_line(&line.text, self.text_letters)) }
            }
            @for (index, (bar, colour)) in line.bars.iter().zip(COLOURS).enumerate() {
                @let (y, length) = (top + index * BAR_HEIGHT, bar.length * self.bar_room as f64);
                rect x=(self.bar_start) y=(y) width=(format!("{length:.1}")) height=(BAR_HEIGHT - 1) fill=(colour) {}
                text x=(self.bar_start + length as usize + 6) y=(y + 13) { (bar.percent) }
                text x=(WIDTH - MARGIN) y=(y + 13) text-anchor="end" fill=(FAINT_INK) { (bar.at_least) }
            }
        }
    }
}

/// At most so many letters, without the characters that XML forbids.
fn one_line(text: &str, letters: usize) -> String {
    let allowed =
        |letter: char| if letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}') { ' ' } else { letter };
    cropped(text, letters, |_| 1).chars().map(allowed).collect()
}

//! Writing to a terminal: what is safe, how wide it is, and the few styles used.

pub mod chart;
pub mod failure;
pub mod formatted;
pub mod listing;
pub mod progress;
pub mod repl;

use std::borrow::Cow;
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use textwrap::core::display_width;

use crate::wording::{clean, cropped};

pub const STRONG: Style = Style::new().bold();
pub const QUIET: Style = Style::new().dimmed();
pub const NAME: Style = AnsiColor::Cyan.on_default().bold();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();

/// Users' text, cleaned and styled.
pub fn styled(style: Style, text: &str) -> String {
    format!("{style}{}{style:#}", clean(text))
}

/// Writes text whose users' parts have been cleaned. Styles are dropped where they are not wanted.
pub fn print(text: &str) -> io::Result<()> {
    let mut out = anstream::stdout().lock();
    out.write_all(text.as_bytes())?;
    out.flush()
}

/// Tells the user something that is not a result. There is nowhere to report a failure to.
pub fn note(words: &str) {
    let width = width_of(io::stderr()).filter(|width| *width > 0).unwrap_or(usize::MAX / 2);
    let _ = writeln!(anstream::stderr(), "{}", textwrap::fill(&styled(QUIET, words), width));
}

/// Writes one value as a line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> io::Result<()> {
    print_results(&(serde_json::to_string(value)? + "\n"), true)
}

/// JSON with the control characters that it allows raw escaped too.
fn clean_json(json: &str) -> Cow<'_, str> {
    if let Cow::Borrowed(_) = clean(json) {
        return Cow::Borrowed(json);
    }
    let escaped = |mark: char| {
        if mark.is_control() && mark != '\n' { format!("\\u{:04x}", mark as u32) } else { mark.to_string() }
    };
    Cow::Owned(json.chars().map(escaped).collect())
}

/// Writes results, which have no styles and have not been cleaned.
pub fn print_results(text: &str, is_json: bool) -> io::Result<()> {
    io::stdout().write_all(if is_json { clean_json(text) } else { clean(text) }.as_bytes())
}

/// The width of the terminal that `stream` goes to, if it goes to one.
pub fn width_of(stream: impl io::IsTerminal) -> Option<usize> {
    stream.is_terminal().then(terminal_size::terminal_size).flatten().map(|(width, _)| usize::from(width.0))
}

/// Cleaned lines, each wrapped under its own indent if `stream` is a terminal.
pub fn wrapped(text: &str, stream: impl io::IsTerminal) -> String {
    let width = width_of(stream);
    let line = |line: &str| {
        let (indent, words) = line.split_at(line.len() - line.trim_start_matches(' ').len());
        filled(words, width, indent, indent)
    };
    text.split('\n').map(line).collect::<Vec<_>>().join("\n")
}

/// One line after the `first` margin, wrapped under the `others` if there is a `width` with room for that.
pub fn filled(line: &str, width: Option<usize>, first: &str, others: &str) -> String {
    let Some(width) = width.filter(|width| *width > 2 * display_width(others)) else { return [first, line].concat() };
    let options = textwrap::Options::new(width).word_splitter(textwrap::WordSplitter::NoHyphenation);
    textwrap::fill(line, options.initial_indent(first).subsequent_indent(others))
}

/// Users' text, cleaned and cut to one line of at most `width` cells.
pub fn fitted(text: &str, width: usize) -> String {
    let line = clean(text).replace(['\n', '\t'], " ");
    cropped(&line, width, |letter| display_width(letter.encode_utf8(&mut [0; 4]))).into_owned()
}

/// The spaces that bring `text` up to `width` cells.
pub fn padding(text: &str, width: usize) -> String {
    " ".repeat(width.saturating_sub(display_width(text)))
}

/// Rows of cleaned cells, in columns two spaces apart. The last column wraps to the terminal.
pub fn columns(rows: &[Vec<String>], indent: usize) -> String {
    // One very long cell must not pad every other row to its width.
    const WIDEST: usize = 40;
    const NARROWEST_WRAP: usize = 24;
    let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or_default()];
    for row in rows {
        widths.iter_mut().zip(row).for_each(|(widest, cell)| *widest = display_width(cell).min(WIDEST).max(*widest));
    }
    let (screen, mut text) = (width_of(io::stdout()), String::new());
    for (last, others) in rows.iter().filter_map(|row| row.split_last()) {
        let mut line = " ".repeat(indent);
        for (cell, widest) in others.iter().zip(&widths) {
            line.extend([cell.as_str(), &padding(cell, *widest), "  "]);
        }
        let hanging = " ".repeat(display_width(&line));
        match screen.filter(|screen| *screen >= hanging.len() + NARROWEST_WRAP && !last.is_empty()) {
            Some(screen) => {
                let options = textwrap::Options::new(screen).initial_indent(&line).subsequent_indent(&hanging);
                text += &textwrap::fill(last, options);
            }
            None => text += (line + last).trim_end(),
        }
        text.push('\n');
    }
    text
}

/// Writes a whole file to standard output: exactly, unless that is a terminal, which must not be sent its controls.
pub fn print_file(contents: &[u8]) -> io::Result<()> {
    let mut out = io::stdout();
    match io::IsTerminal::is_terminal(&out) {
        true => out.write_all(clean(&String::from_utf8_lossy(contents).replace("\r\n", "\n")).as_bytes()),
        false => out.write_all(contents),
    }
}

//! A result's formatting, as styles. The only codes sent are Tumble's own, so a link shows its address in full.

use std::io::{self, IsTerminal};
use std::ops::Range;

use anstyle::{Effects, Style};

use super::{NAME, QUIET, styled};
use crate::session::{self, LineKind, Outcome, TextLine};
use crate::wording::clean;

/// What stands before a line's words: the bullet of an item.
pub fn margin(kind: LineKind) -> String {
    if let LineKind::Item { depth } = kind { "  ".repeat(depth) + "• " } else { String::new() }
}

/// The words of `line` that lie `within` a stretch of `text`. Those before `name_end` stand out, as a heading does.
pub fn words(text: &str, line: &TextLine, within: Range<usize>, name_end: usize) -> String {
    let (cuts, mut shown) = ([within.start, name_end.clamp(within.start, within.end), within.end], String::new());
    for (link, runs) in line.by_link() {
        for run in runs.iter().flat_map(|run| run.cut(&cuts)).filter(|run| within.contains(&run.range.start)) {
            let stands_out = run.range.start < name_end || matches!(line.kind, LineKind::Heading { .. });
            let effects =
                [(run.is_bold, Effects::BOLD), (run.is_italic, Effects::ITALIC), (link.is_some(), Effects::UNDERLINE)];
            let style = if stands_out { NAME } else { Style::new() };
            let style =
                effects.into_iter().filter(|(is_on, _)| *is_on).fold(style, |style, (_, effect)| style | effect);
            shown += &styled(style, &text[run.range]);
        }
        let address = link.filter(|address| within.contains(&address.start));
        shown.extend(address.map(|address| styled(QUIET, &format!(" ({})", &text[address]))));
    }
    shown
}

/// A pipe and JSON get the Markdown as it stands.
pub fn is_wanted(style: session::Style) -> bool {
    style != session::Style::Json && io::stdout().is_terminal()
}

/// All that `roll` prints of a result, with its lines left for the terminal to wrap.
pub fn result(outcome: &Outcome, style: session::Style) -> String {
    let (text, mut printed) = (&outcome.text, String::new());
    outcome.print(style, &mut printed);
    let line = |line: TextLine| margin(line.kind) + &words(text, &line, line.body.clone(), 0) + "\n";
    let mut shown: String = session::formatted(text, &outcome.marks).map(line).collect();
    shown.pop();
    shown + &clean(&printed[text.len()..])
}

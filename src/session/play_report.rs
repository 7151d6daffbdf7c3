//! The journal as Markdown that a GM could post: the notes tell the story, and the results are quoted between them.

use crate::convert::export::markdown;
use crate::diagnostic::Diagnostic;
use crate::formatting::{self, LineKind, Run};
use crate::wording::clean;
use crate::world::saved::Entry;

/// `gap` is why the entries before these could not be read.
pub fn play_report(entries: &[Entry], gap: Option<&Diagnostic>) -> String {
    let gap = gap.map(|gap| paragraph(&format!("(The journal before this is missing. {})", gap.message)));
    let blocks = ["# Play report\n".to_owned()].into_iter().chain(gap).chain(entries.iter().flat_map(blocks));
    blocks.filter(|block| !block.trim().is_empty()).collect::<Vec<_>>().join("\n")
}

fn blocks(entry: &Entry) -> [String; 4] {
    let night = entry.night.iter().map(|date| format!("## {}", paragraph(date)));
    let effects = entry.effects.iter().map(|line| format!("- {}", paragraph(line)));
    [night.collect(), paragraph(&entry.note), quotation(entry), effects.collect()]
}

fn quotation(Entry { passed, title, text, literal, .. }: &Entry) -> String {
    let words = |run: &Run| markdown::escaped(&clean(&text[run.range.clone()]));
    let mut told = Vec::from_iter((!passed.is_empty()).then(|| paragraph(&format!("Time passes: {passed}."))));
    let mut title = (!title.is_empty()).then(|| format!("**{}:**", markdown::escaped(&clean(title.trim()))));
    let lines = formatting::read(text, literal.iter().map(|&(start, end)| start..end));
    for line in lines.filter(|line| !text[line.body.clone()].trim().is_empty()) {
        let block = markdown::block(text, &line, &words);
        match title.take() {
            Some(title) if line.kind == LineKind::Plain => told.push(format!("{title} {block}")),
            title => told.extend(title.map(|title| title + "\n").into_iter().chain([block])),
        }
    }
    told.iter().map(|line| format!("> {line}")).collect::<Vec<_>>().join(">\n")
}

fn paragraph(words: &str) -> String {
    markdown::paragraph(&clean(words.trim()))
}

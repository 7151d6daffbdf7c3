//! The tree of rolls behind a result, in words.

use std::borrow::Cow;

use crate::dice::{Face, Fate};
use crate::eval::{Event, Step};
use crate::wording::cropped;

/// A line for each step, indented by its depth. It has no styles, and has not been cleaned.
pub fn tree(steps: &[Step]) -> String {
    steps.iter().map(|step| format!("{}{}\n", "  ".repeat(step.depth), in_words(&step.event))).collect()
}

fn in_words(event: &Event) -> String {
    match event {
        Event::Dice { dice, faces, total } => dice_in_words(dice, faces, *total),
        Event::Table { name, total, text, .. } => format!("{name} {total}: {}", opening(text)),
        Event::Procedure { name } => name.to_string(),
        Event::Effect { on, words } => format!("→ {on}: {words}"),
        Event::Answer { question, answer } => format!("{question} {answer}"),
    }
}

/// `d20: 14`, or `4d6kh3: 6 (1) 4 4 = 14`. Dice that do not count are in parentheses, `!` marks an explosion, and
/// `f` a failure.
pub fn dice_in_words(dice: &str, faces: &[Face], total: i64) -> String {
    let mut words = format!("{dice}: ");
    if !faces.is_empty() && faces != [Face { value: total, fate: Fate::Kept, exploded: false }] {
        for face in faces {
            let (opener, closer) = match face.fate {
                Fate::Kept => ("", " "),
                Fate::Failed => ("", "f "),
                Fate::Dropped | Fate::Rerolled => ("(", ") "),
            };
            let mark = if face.exploded { "!" } else { "" };
            words.extend([opener, itoa::Buffer::new().format(face.value), mark, closer]);
        }
        words += "= ";
    }
    words + itoa::Buffer::new().format(total)
}

/// Enough of a row to know it by. The whole of it is in the result.
fn opening(text: &str) -> String {
    const LONGEST: usize = 60;
    let line = text.lines().next().unwrap_or_default();
    let line = if line.len() < text.len() { &format!("{line}…") } else { line };
    match cropped(line, LONGEST + 1, |_| 1) {
        Cow::Owned(cut) => cut.rsplit_once(' ').map_or(cut.clone(), |(words, _)| format!("{words}…")),
        whole => whole.into_owned(),
    }
}

//! A result knows where each roll put its words, and how its luck fell.

use tumble::{Event, Fell, Game, MarkKind, Outcome};

use crate::support::Desk;

const TABLES: &str = "
table Hue
ochre
end
table Gem
name | note
--- | ---
[Hue] opal | a/an [Hue] one
end
table Tale
ochre: a/an [Hue] [Void] hag, [2 x Hue], {let gem = Gem}{sentence(gem.name)} and {upper(Hue)}
end
table Void
{\"\"}
end
proc quiet
end
";

/// Each table that was rolled, with the words that are marked as its own.
fn parts(outcome: &Outcome) -> Vec<String> {
    let part = |mark: &tumble::Mark| match mark.kind {
        MarkKind::Roll { step } => match &outcome.steps[step].event {
            Event::Table { name, .. } => Some(format!("{name}={}", &outcome.text[mark.range.clone()])),
            _ => None,
        },
        _ => None,
    };
    outcome.marks.iter().filter_map(part).collect()
}

#[test]
fn marks_follow_words_through_articles_blanks_lists_and_values() {
    let outcome = Game::with_files(1, &[("t.tbl", TABLES)]).unwrap().roll("Tale").unwrap();
    assert_eq!(outcome.text, "ochre: an ochre hag, ochre and ochre, Ochre opal and OCHRE");
    let tale = format!("Tale={}", outcome.text);
    let inside = ["Hue=ochre", "Void=", "Hue=ochre", "Hue=ochre", "Hue=Ochre", "Gem=Ochre opal", "Hue=OCHRE", &tale];
    assert_eq!(parts(&outcome), inside);
    assert_eq!(outcome.marks[0].range, 10..15);
}

#[test]
fn a_kept_value_brings_no_marks_into_a_later_result() {
    let mut game = Game::with_files(1, &[("t.tbl", TABLES)]).unwrap();
    assert!(
        parts(&game.roll("stone = Gem; stone").unwrap()).contains(&"Gem=ochre opal (note: an ochre one)".to_owned())
    );
    assert_eq!(game.roll("stone").unwrap().marks, []);
}

#[test]
fn every_call_on_luck_is_a_draw() {
    let outcome = Game::new(1).roll("{d6} [a|b|c]").unwrap();
    let fell: Vec<&Fell> = outcome.draws.iter().map(|draw| &draw.fell).collect();
    let letter = usize::from(outcome.text.as_bytes()[2] - b'a');
    assert_eq!(fell, [&Fell::Dice { step: 0 }, &Fell::Pick { index: letter, among: 3 }]);
}

#[test]
fn a_procedure_that_comes_to_nothing_says_so() {
    let desk = Desk::with("t.tbl", TABLES);
    for command in ["[quiet]", "quiet", "[quiet] [Void]"] {
        assert_eq!(desk.roll(&["t.tbl", command]), "(nothing)");
    }
}

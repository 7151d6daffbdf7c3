//! Text that could be read in two ways, and files as editors and blogs really save them.

use crate::support::Desk;

/// What a table with this one row prints.
#[track_caller]
fn row(text: &str, faces: &str) -> String {
    Desk::with("t.tbl", format!("table T\n{text}\nend\ntable Monster\norc\nend")).roll(&["t.tbl", "--dice", faces])
}

#[test]
fn a_count_before_dice_gives_that_many_totals() {
    for (command, faces, result) in [
        ("3 x 2d6", "1,2,3,4,5,6", "3, 7 and 11"),
        ("2 x d20", "19,4", "19 and 4"),
        ("2x d6 + 1", "1,2", "2 and 3"),
        ("2 × 4d6kh3", "1,2,3,4,6,6,6,1", "9 and 18"),
        ("2 x (d4 * 10)", "1,2", "10 and 20"),
        ("3 * 2d6", "1,2", "9"),
        ("2d6 x 10", "1,2", "30"),
        ("6 x 3", "1", "18"),
    ] {
        assert_eq!(Desk::new().roll(&[command, "--dice", faces]), result, "{command}");
    }
    Desk::new().run(&["roll", "99999999999 x d6"]).failure(&["too many totals"]);
}

#[test]
fn a_range_in_braces_is_a_mistake_that_offers_dice() {
    for (written, offered) in [
        ("{1-6}", "`{d6}`"),
        ("{ 1 – 20 }", "`{d20}`"),
        ("{2-12}", "`{2d6}`"),
        ("{5-10}", "`{d6 + 4}`"),
        ("{let n = 1-4; n}", "`d4`"),
    ] {
        Desk::with("t.tbl", format!("table T\n{written} rats\nend")).run(&["check"]).failure(&[offered]);
    }
    assert_eq!(row("{6-1} and {d4-6}", "1"), "5 and -5");
}

#[test]
fn words_beside_dice_stay_words() {
    for (written, printed) in [
        ("1d6 + 2nd attack", "1d6 (3) + 2nd attack"),
        ("1d6-3rd level", "1d6 (3)-3rd level"),
        ("1d6 + 1/2 level", "1d6 (3) + 1/2 level"),
        ("2d6k gold", "2d6 (8)k gold"),
        ("2d6kg of salt", "2d6 (8) kg of salt"),
        ("2d6min", "2d6 (8) min"),
        ("2d6kh1 gold", "2d6kh1 (5) gold"),
        ("1d6 + 2 rats", "1d6 + 2 (5) rats"),
    ] {
        assert_eq!(row(written, "3,5"), printed);
    }
}

#[test]
fn a_number_after_a_key_is_not_taken_for_the_end_of_a_range() {
    let desk = |rows: &str| Desk::with("t.tbl", format!("table T: d4\n{rows}\nend"));
    assert_eq!(desk("1 a\n2 b\n3 c\n4 -5 speed").roll(&["t.tbl", "--dice", "4"]), "-5 speed");
    assert_eq!(desk("1 a\n2 −3 morale\n3 - 4 c").roll(&["t.tbl", "--dice", "2"]), "−3 morale");
    for rows in ["1 a\n2 b\n3 c\n4 - 10 gp", "1 - a\n2 - b\n3 - c\n4 - 10 gp", "1-3 a\n4 – 50 arrows"] {
        desk(rows).run(&["roll", "t.tbl"]).failure(&["or the key 4", "`4. "]);
    }
    assert_eq!(desk("1 - 3 a\n4 - 10 b").roll(&["t.tbl", "--dice", "4"]), "b");
}

#[test]
fn a_table_before_parentheses_is_rolled_and_a_link_is_kept() {
    for (written, printed) in [
        ("[Monster](s)", "orc(s)"),
        ("[Monster](asleep)", "orc(asleep)"),
        ("[ox|fox](es)", "ox(es)"),
        ("[Monster](https://example.com/orc)", "[Monster](https://example.com/orc)"),
        ("[the map](here)", "[the map](here)"),
    ] {
        assert_eq!(row(written, "1"), printed);
    }
}

#[test]
fn renumbering_never_changes_a_rows_words() {
    for rows in ["1-3 a\n4-5 You meet\n    2 ogres\n6 c", "1-3 Rain\n4-5 You find\n12 silver coins\n6 Sun"] {
        let text = format!("table A: d6\n{rows}\nend\n");
        let desk = Desk::with("t.tbl", &text);
        desk.run(&["fmt", "--renumber"]).failure(&["could be a key, or part of the row above"]);
        assert_eq!(std::fs::read_to_string(desk.path("t.tbl")).unwrap(), text);
    }
}

#[test]
fn a_misspelt_first_word_is_a_mistake_and_a_pasted_list_is_not() {
    for (text, meant) in [
        ("tabel Foo\nrain\nsun", "table"),
        ("Tabel foo\nrain\nsun\nEnd", "table"),
        ("# Weather\ntabl weather: d4\n1-2 rain\n3-4 sun", "table"),
        ("dekc Omens\nrain\nsun", "deck"),
    ] {
        Desk::with("t.tbl", text).run(&["check"]).failure(&[&format!("Did you mean `{meant}`?")]);
    }
    for first in ["stable boy", "Duck Pond", "tablet of stone"] {
        assert_eq!(Desk::with("t.tbl", format!("{first}\nrain\nsun")).roll(&["t.tbl", "--dice", "1"]), first);
    }
}

#[test]
fn a_mistake_is_placed_in_the_file_as_it_was_saved() {
    let error =
        tumble::Game::with_files(1, &[("t.tbl", "\u{feff}table T\r\né\u{a0}[Old\r\nTom]\r\nend")]).err().unwrap();
    let place = &error.problems[0].places[0];
    assert_eq!([place.line, place.column, place.end_line, place.end_column], [2, 4, 3, 4]);
}

#[test]
fn marks_that_cannot_be_seen_change_no_result() {
    let text = "\u{feff}table Old\u{a0}Tom: d1\r\n1\u{a0}lan\u{ad}tern,\u{a0}2d1\u{a0}+\u{a0}1 [a\u{200b}|b]\r\n  lit\r\nend\r\n";
    assert_eq!(
        Desk::with("t.tbl", text).roll(&["t.tbl", "old tom", "--dice", "1,1,1,1"]),
        "lantern, 2d1 + 1 (3) a lit"
    );
}

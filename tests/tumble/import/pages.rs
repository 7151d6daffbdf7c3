//! Tables among the other things on a page: where they start and end, and what they are called.

use super::{names, read, read_with, refused};
use crate::support::Desk;

#[test]
fn a_title_may_open_like_a_sentence() {
    assert_eq!(names("a.txt", "On the old road (d4)\n1-2. A pedlar\n3-4. Wolves"), ["On the old road"]);
    assert_eq!(names("a.txt", "On a 6, roll again\n1-2. A pedlar\n3-4. Wolves"), ["a"]);
    assert_eq!(names("a.txt", "Flotsam (d2)\nPosted by Al on 3 March\n\n1. Kelp\n2. A boot"), ["Flotsam"]);
    let long = "What the tide has left on the sand by the old pier";
    assert_eq!(names("a.txt", &format!("{long}\n1. Kelp\n2. A boot")), [long]);
    assert_eq!(names("a.md", "## Table B: Moods\n1. Glum\n2. Merry"), ["Moods"]);
}

#[test]
fn a_wrapped_paragraph_gives_no_title() {
    let page = "Cost: nothing\nWhoever opens the jar lets out one\nof these pests.\nd4 Pest\n1-2 Rats\n3-4 Bats";
    assert_eq!(names("a.txt", &format!("It is old.\n{page}")), ["Pest"]);
}

#[test]
fn a_header_over_each_column_is_one_header() {
    let page = "Cellar\n1d6 Pest 1d6 Pest\n1 Rat 4 Moth\n2 Bat 5 Flea\n3 Gnat 6 Slug";
    assert_eq!(names("a.txt", page), ["Cellar"]);
}

#[test]
fn the_last_row_stops_where_the_next_section_starts() {
    let page = "d4 Key\n1-2 Iron key that opens the door of the\nNorth Tower\n3-4 Brass key that opens the gate of the\n\
        Rose Garden\nLantern of Fog\nIt burns with a cold flame, and never\nneeds oil.";
    assert!(read("a.txt", page).ends_with("3..4 Brass key that opens the gate of the Rose Garden"));
    let page = "d4 Mood\n1-2 The ferryman grumbles about the fare and\nrows slowly.\n3-4 The ferryman sings all the way across.\n \
        Whatever his mood may be, he will not cross\nafter dark.";
    assert!(read("a.txt", page).ends_with("3..4 The ferryman sings all the way across."));
}

#[test]
fn a_pdfs_broken_words_and_spaces_are_mended() {
    let page = "1-2 A ferry -\nman waits.\n3-4 A shep -\nherd waves.";
    assert_eq!(read("a.txt", page), "d4: 1..2 A ferryman waits. / 3..4 A shepherd waves.");
    let page = "1-2 Two grey rats \n3-4 One old bat ".replace(' ', "\t\r \u{a0}");
    assert_eq!(read("a.txt", page), "d4: 1..2 Two grey rats / 3..4 One old bat");
}

#[test]
fn bars_and_wide_spaces_that_draw_no_grid_are_passed_over() {
    assert_eq!(read("a.txt", "| d2 |\nPest |\n| 1 |\nRat |\n| 2 |\nBat |"), "d2: 1 Rat / 2 Bat");
    let page = "01-40  Tin  Dull\n41-60  Iron  Cold to the\ntouch\n61-90  Lead  Soft\n91-00  Gold  Warm";
    assert!(read("a.txt", page).starts_with("d100: 1..40 Tin Dull / 41..60 Iron Cold to the touch / 61..90 Lead"));
}

#[test]
fn an_unindented_sub_list_stays_in_the_last_row() {
    for name in ["a.txt", "a.md"] {
        let table = read(name, "1. Mud\n2. Fog\n3. A beast:\n1. Rat\n2. Bat\n\nThat is all.");
        assert_eq!(table, r"d3: 1 Mud / 2 Fog / 3 A beast:\n1. Rat\n2. Bat");
    }
    assert_eq!(read_with("a.txt", "1. Mud\n2. Fog\n3. Rain\n\n1. Rat\n2. Bat", &[]).len(), 2);
}

#[test]
fn a_title_between_lists_of_bullets_is_in_neither() {
    let page = "Doors:\n- Open\n- Stuck\nFloors:\n- Wet\n- Dry\nI hope these help.";
    assert_eq!(read_with("a.txt", page, &[]), ["list: Open / Stuck", "list: Wet / Dry"]);
    assert_eq!(names("a.txt", page), ["Doors", "Floors"]);
}

#[test]
fn words_that_lead_into_bare_rows_are_not_rows() {
    let page = "Here is one of mine.\nMoods\nUse this when they meet a stranger:\nGlum.\nMerry.\nSly.\nTired.\nLost.";
    assert_eq!(read("a.txt", page), "list: Glum. / Merry. / Sly. / Tired. / Lost.");
}

#[test]
fn keys_that_just_miss_the_dice_in_the_prose_are_not_guessed_at() {
    refused("a.txt", "Roll 1d4, and add 1 at night.\n\n1. A\n2. B\n3. C\n4. D\n5. E", &["--die d5", "--die d4"]);
    refused("a.txt", "Roll 2d6 for it.\n\n3-6 Leg\n7-9 Arm\n10-12 Head", &["can roll 2"]);
}

#[test]
fn a_notes_block_ids_name_and_link_its_tables() {
    let note = "| d2 | Result |\n|-|-|\n| 1 | `dice: [[Note^pests]]` |\n| 2 | [[Note#^pests]] |\n\n^cellar\n\n- Rat\n- Bat\n\n\
        | d2 | Result |\n|-|-|\n| 1 | Moth |\n| 2 | Flea |\n^pests";
    assert_eq!(names("a.md", note), ["cellar", "pests"]);
    assert_eq!(read_with("a.md", note, &[])[0], "d2: 1 [pests] / 2 [pests]");
}

#[test]
fn a_faulty_table_among_sound_ones_is_shown_with_its_fault_and_rows() {
    let desk = Desk::with("a.md", "# Mud\n1. Wet\n2. Dry\n# Pests\n1. Rats\n2. Bats\n4. Gnats\n# Sky\n1. Fog\n2. Sun");
    let run = desk.run(&["show", "a.md"]);
    assert!(run.stderr.contains("`Pests` cannot be rolled"), "{}", run.stderr);
    let shown = run.success();
    assert!(shown.contains("no row covers 3") && shown.contains("Gnats") && !shown.contains("refuse"), "{shown}");
    desk.run(&["roll", "a.md", "pests"]).failure(&["no row covers 3"]);
    assert_eq!(desk.roll(&["a.md", "sky", "--dice", "2"]), "Sun");
}

#[test]
fn dice_that_cannot_be_rolled_stay_as_words() {
    let desk = Desk::with("a.txt", "1. Stunned 1d0 rounds, then 1d1 more\n2. Stats are 4d6r1");
    assert_eq!(desk.roll(&["a.txt", "--on", "1"]), "Stunned 1d0 rounds, then 1d1 (1) more");
    assert_eq!(desk.roll(&["a.txt", "--on", "2"]), "Stats are 4d6r1");
}

#[test]
fn a_sum_that_is_too_big_to_work_with_stays_as_words() {
    for sum in [
        "1d6+99999999999999999999",
        "1d6 - 99999999999999999999",
        "d4 + 9223372036854775807",
        "2d6 x 9,000,000,000,000,000,000",
        "9d9223372036854775807",
        "99999999999d6",
    ] {
        let desk = Desk::with("a.txt", format!("1. Find {sum} gp, 2d1 x 1,000,000 cp\n2. Bats"));
        assert_eq!(desk.roll(&["a.txt", "--on", "1"]), format!("Find {sum} gp, 2d1 x 1,000,000 (2000000) cp"));
    }
    let desk = Desk::with("a.txt", "1. [[(1d6+1)*4000000000*4000000000]] gp\n2. Bats");
    assert!(desk.run(&["roll", "a.txt", "--on", "1"]).success().ends_with("*4000000000*4000000000 gp"));
}

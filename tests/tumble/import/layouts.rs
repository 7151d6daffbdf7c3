//! The ways in which one table is written.

use super::{read, read_with, refused};

const VERMIN: &str = "d6: 1..2 Rats / 3..5 Bats / 6 Gnats";

#[test]
fn one_table_reads_the_same_however_it_is_written() {
    let files = [
        ("a.txt", "1-2 Rats\n3-5 Bats\n6 Gnats"),
        (
            "a.txt",
            "Vermin\n\nI use this 3 times a night, with 2d6.\n\n01 – 02.  Rats\n\n03–05) Bats\n\n06: Gnats\n\n4 comments",
        ),
        ("a.txt", "d6\tPest\n1-2\tRats\n3-5\tBats\n6\tGnats\n"),
        ("a.txt", "1-2\n\nRats\n\n3-5\n\nBats\n\n6\n\nGnats\n\nSee you next week."),
        ("a.txt", "d6Pest\n1-2Rats\n3-5Bats\n6Gnats"),
        ("a.txt", "Vermin: 1-2 Rats, 3-5 Bats, 6 Gnats"),
        ("a.txt", "• 1-2 – Rats\n• 3-5 – Bats\n• 6 – Gnats"),
        ("a.txt", "6 Gnats\n3-5 Bats\n1-2 Rats"),
        ("a.txt", "1-2,Rats\n3-5,Bats\n6,Gnats"),
        ("a.txt", "```\n1-2 Rats\n3-5 Bats\n6 Gnats\n```\n"),
        ("a.txt", "+---+---+\n| 1-2 | Rats |\n+---+---+\n| 3-5 | Bats |\n| 6 | Gnats |\n+---+---+"),
        ("a.txt", "      Pest\tRoll\nRats\t1-2\nBats\t3-5\nGnats\t6"),
        ("a.tbl", "1-2 Rats\n3-5 Bats\n6 Gnats"),
        ("a.md", "> **1-2.** Rats\n> **3-5.** Bats\n> **6.** Gnats"),
        ("a.md", "| | |\n|-|-|\n|**1D6**|Pest|\n|1-2|Rats|\n|3-5|Bats|\n|6|Gnats|\n| | |"),
        ("a.md", "1-2 | Rats\n--|--\n3-5 | Bats\n\n6 | Gnats"),
        ("a.md", "|1-6|Pest|\n|-|-|\n|1-2|Rats|\n|3-5|Bats|\n|6|Gnats|"),
        ("a.md", "|d6|Pest|d6|Pest|\n|-|-|-|-|\n|1-2|Rats|6|Gnats|\n|3-5|Bats|||"),
        ("a.md", "|1-2|3-5|6|\n|-|-|-|\n|Rats|Bats|Gnats|"),
        ("a.md", "| | |\n|-|-|\n|1-2. Rats|6. Gnats|\n|3-5. Bats||"),
        ("a.md", "# Vermin (d6)\n## 1-2\nRats\n## 3-5\nBats\n## 6\nGnats\n# Notes\nNone."),
        ("a.csv", "Vermin;\n;\nD6;PEST\n1-2;Rats\n;\n3-5;Bats\n6;Gnats\n"),
        ("a.csv", "sep=|\nPest|Roll\nBats|3-5\nGnats|6\nRats|1-2"),
        ("a.csv", "min,max,pest\n1,2,Rats\n3,5,Bats\n6,6,Gnats"),
        ("a.csv", "d6,Pest,Notes\n2-Jan,Rats,\n5-Mar,Bats,\n6.0,Gnats,"),
        ("a.tsv", "Roll\t1-2\t3-5\t6\nPest\tRats\tBats\tGnats"),
        (
            "a.html",
            "<nav><ol><li>Home<li>Me</ol></nav><table><tr><th>d6<th>Pest<tr><td>1&ndash;2<td><p>Rats<tr><td>3-5<td>Bats<tr><td>6<td>Gnats</table>",
        ),
        ("a.html", "<table><tr><td>Menu<td><h2>Vermin</h2>1-2 Rats<br>3-5 Bats<br>6 Gnats<br><br>Posted at 9</table>"),
        (
            "a.json",
            r#"{"name":"V","formula":"1d6","results":[{"text":"Gnats","range":[6,6]},{"name":"Rats","range":[1,2]},{"description":"<p>Bats</p>","range":[3,5]}]}"#,
        ),
    ];
    for (name, content) in files {
        assert_eq!(read(name, content), VERMIN, "{content}");
    }
}

#[test]
fn encodings_and_line_endings_make_no_difference() {
    let pasted = "1 Crêpe\n2 Chef’s pâté\n";
    for text in [pasted.to_owned(), format!("table Menu: d2\n{pasted}end\n")] {
        let name = if text == pasted { "a.txt" } else { "a.tbl" };
        let utf16 =
            |bytes: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(bytes).collect::<Vec<_>>();
        let marked = format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes();
        for bytes in [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), marked, text.replace('\n', "\r").into()] {
            assert_eq!(read(name, bytes), "d2: 1 Crêpe / 2 Chef’s pâté");
        }
    }
}

#[test]
fn the_keys_decide_the_die() {
    let files = [
        ("2-6 A\n7-12 B", "2d6"),
        ("3-10 A\n11-18 B", "3d6"),
        ("01-50 A\n51-00 B", "d100"),
        ("1-9 A\n0 B", "d10"),
        ("Roll 2d6.\n11-36 A\n41-66 B", "d66"),
        ("111-366 A\n411-666 B", "d666"),
        ("1-30 A\n31-60 B\n61-66 C\n67-100 D", "d100"),
        ("Moor, 1d8+1d12\n2-9 A\n10-20 B", "d8 + d12"),
        ("It bites for 2d6. Then roll a d4:\n1. A\n1. B\n1. C\n1. D", "d4"),
        ("Roll 2d6 + luck.\n10+ A\n7-9 B\n6- C", "2d6"),
        ("Roll a d6.\n0 or lower A\n1-6 B\n7+ C", "d6"),
    ];
    for (content, die) in files {
        assert_eq!(read("a.txt", content).split(':').next(), Some(die), "{content}");
    }
}

#[test]
fn numbers_in_the_text_are_not_keys() {
    let wrapped =
        "1 A pit that is\n30 feet deep.\n2 A toad that eats\n3 flies a day.\n3 Coins.\n4 Water that is\n5 days old.";
    let rows = "d4: 1 A pit that is 30 feet deep. / 2 A toad that eats 3 flies a day. / 3 Coins. / 4 Water that is 5 days old.";
    assert_eq!(read("a.txt", wrapped), rows);
    assert_eq!(read("a.txt", "1 - 2 imps\n2 - Rats\n3 - 10 coins"), "d3: 1 2 imps / 2 Rats / 3 10 coins");
    assert_eq!(read("a.txt", "1 imp\n2 orcs\nA mule\ntable lamp"), "list: 1 imp / 2 orcs / A mule / table lamp");
    assert_eq!(read("a.csv", "cost,item\n1,Pin\n2,Cup\n3,Jug"), "list: 1 | Pin / 2 | Cup / 3 | Jug");
    assert_eq!(
        read("a.md", "1. Fog\n2. Beasts\n   1. Elk\n   2. Boar\n3. Rain"),
        r"d3: 1 Fog / 2 Beasts\n1. Elk\n2. Boar / 3 Rain"
    );
}

#[test]
fn pasted_columns_are_put_together_again() {
    assert_eq!(read("a.txt", "d2\nTool\nCost\n1\nAwl\n2\n2\nSaw\n10"), "d2: 1 Awl | 2 / 2 Saw | 10");
    assert_eq!(read("a.txt", "1 Al 4 Di\n2 Bo 5 Ed\n3 Cy 6 Flo"), "d6: 1 Al / 2 Bo / 3 Cy / 4 Di / 5 Ed / 6 Flo");
    assert_eq!(
        read("a.md", "|d2|Pest|\n|-|-|\n|1|Rats<br>and fleas|\n|2|Bats|too|"),
        r"d2: 1 Rats\nand fleas / 2 Bats | too"
    );
}

#[test]
fn one_grid_may_hold_several_tables() {
    let tables = |content| read_with("a.csv", content, &[]);
    assert_eq!(
        tables("Wood,Fen,Beast\n1-3,—,Elk\n4,1-2,Boar\n—,3-6,Eel"),
        ["d4: 1..3 Elk / 4 Boar", "d6: 1..2 Boar / 3..6 Eel"]
    );
    assert_eq!(tables("d2,Name,d2,Job\n1,Al,1,Cook\n2,Bo,2,Spy"), ["d2: 1 Al / 2 Bo", "d2: 1 Cook / 2 Spy"]);
    assert_eq!(
        tables("d2,Sky\n1,Sun\n2,Fog\n2d6,Mood\n2-7,Sad\n8-12,Glad"),
        ["d2: 1 Sun / 2 Fog", "2d6: 2..7 Sad / 8..12 Glad"]
    );
    assert_eq!(
        tables("d6,Hit\n1-4,Arm\nd2,Side\n1,Left\n2,Right\n5-6,Head"),
        ["d6: 1..4 Arm / 5..6 Head", "d2: 1 Left / 2 Right"]
    );
    assert_eq!(tables("First,Job\nAl,Cook\nBo,Spy\nCy,"), ["list: Al / Bo / Cy", "list: Cook / Spy"]);
    assert_eq!(tables("Aim,Miss,Hit\nNear,1-2,3-6\nFar,1-5,6"), ["d6: 1..2 Miss / 3..6 Hit", "d6: 1..5 Miss / 6 Hit"]);
}

#[test]
fn two_dice_that_pick_a_cell_are_a_d66() {
    let desk = crate::support::Desk::with("a.csv", ",1-3,4-6\n1-2,Al,Bo\n3-6,Cy,Di");
    assert_eq!(desk.roll(&["a.csv", "--dice", "2,5"]), "Bo");
    assert_eq!(desk.roll(&["a.csv", "--dice", "5,2"]), "Cy");
}

#[test]
fn gaps_and_overlaps_are_shown_in_the_users_own_lines() {
    refused(
        "a.txt",
        "Vermin\n\n1-3 Rats\n3-6 Bats\n8 Gnats",
        &["overlap at 3", "no row covers 7", "a.txt:4", "3-6 Bats"],
    );
    refused("a.md", "1. Rats\n2. Bats\n4. Gnats", &["gap", "covers 3"]);
    refused("a.csv", "d8,Pest\n1-4,Rats\n5-7,Bats", &["gap", "can roll 8", "--die"]);
}

#[test]
fn an_unsure_reading_names_the_flag_that_settles_it() {
    let two_dice = "d4,Pest\n1-4,Rats\n5-6,Bats";
    refused("a.csv", two_dice, &["not sure", "--die d6", "--die d4"]);
    assert_eq!(read_with("a.csv", two_dice, &["--die", "d6"]), ["d6: 1..4 Rats / 5..6 Bats"]);

    let no_die = "5. Rats\n6. Bats\n7. Gnats";
    refused("a.txt", no_die, &["not sure", "--die none"]);
    assert_eq!(read_with("a.txt", no_die, &["--die", "none"]), ["list: 5. Rats / 6. Bats / 7. Gnats"]);

    let weights = "item,weight\nAnvil,0\nFeather,9";
    refused("a.csv", weights, &["how likely", "--column weight"]);
    let desk = crate::support::Desk::with("a.csv", weights);
    assert_eq!(desk.roll(&["a.csv", "--column", "weight", "-n", "3"]), "Feather\nFeather\nFeather");

    refused("a.csv", "d6,Pest\n01/02/2026,Rats\n3-5,Bats\n6,Gnats", &["01/02/2026", "date"]);
    refused("a.csv", "1,Rats\n2,\"Bats\n3,Gnats\n", &["never closed", "a.csv:2"]);
}

#[test]
fn a_column_can_be_chosen() {
    let seasons = "d2,Summer,Winter\n1,Sun,Snow\n2,Haze,Ice";
    assert_eq!(read_with("a.csv", seasons, &["--column", "winter"]), ["d2: 1 Snow / 2 Ice"]);
    assert_eq!(read_with("a.csv", seasons, &["--column", "2"]), ["d2: 1 Sun / 2 Haze"]);
    let desk = crate::support::Desk::with("a.csv", seasons);
    desk.run(&["roll", "a.csv", "--column", "fall"]).failure(&["`fall`", "`Summer`, `Winter`"]);
    desk.run(&["roll", "d20", "--die", "20"]).failure(&["--dice"]);
}

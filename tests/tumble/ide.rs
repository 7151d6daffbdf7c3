//! What an editor is told. In each case, `‸` is the cursor.

use proptest::prelude::*;
use tumble::ide::{Analysis, Completions};
use tumble::{Game, Kind};

use crate::support::{project, seeded};

const MARSH: &str = r#"title: The marsh
# What lurks there.
table Marsh trouble: d4
1-3 leeches
4 a hag
end

table Gem
name | price
--- | ---
jet | 10
end

# Makes a light.
proc light_torch(tries = 3, oiled = no)
  return tries > 0 or oiled
end

proc lurk
  hidden
end

var torches = 6
stat speed = 30

# Wet through.
effect soaked
end
"#;

/// `case` in a file that uses the marsh, the text of that file, and where the cursor is.
fn file(case: &str) -> (Analysis, String, usize) {
    let text = format!("use \"marsh.tbl\"\n{case}");
    let (cursor, text) = (text.find('‸').unwrap_or_default(), text.replace('‸', ""));
    let others = [("marsh.tbl", MARSH), ("caves/bats.tbl", "table Bats\nmany\nend")];
    (Analysis::of_file("my.tbl", &text, &others), text, cursor)
}

fn campaign() -> Game {
    let mut game = Game::with_files(1, &[("marsh.tbl", MARSH)]).unwrap();
    game.roll(r#"flynn = creature("Flynn"); flasks = 2; creature("Old Tom")"#).unwrap();
    game
}

/// What is replaced, and then all that it could be.
fn offers(text: &str, Completions { range, symbols }: Completions) -> String {
    let offered: Vec<&str> = symbols.iter().map(|symbol| symbol.text.trim_end()).collect();
    format!("{} → {}", &text[range], offered.join(", ")).trim().to_owned()
}

/// Fails with all the cases that give something else.
fn check(cases: &[(&str, &str)], answer: impl Fn(&str) -> String) {
    let answers = cases.iter().map(|(case, expected)| (case, expected, answer(case)));
    let wrong = answers.filter(|(_, expected, found)| *expected != found);
    let report: String =
        wrong.map(|(case, expected, found)| format!("\n{case:?}\n  {expected:?}\n  {found:?}")).collect();
    assert!(report.is_empty(), "{report}");
}

#[test]
fn a_half_written_file_is_completed() {
    let cases = [
        ("table A\nYou meet [mar‸", "mar → Marsh trouble"),
        ("table A\nYou meet [2 x Marsh t‸] today\nend", "Marsh t → Marsh trouble"),
        ("table A\n[this|[trou‸\nmore\nend", "trou → Marsh trouble"),
        ("table A\n[Unclosed\n“Ünï” {mar‸\nend", "mar → marsh_trouble"),
        ("table A\nmar‸\nend", "mar →"),
        ("table A\n[Gem.‸", "→ name, price, roll, text"),
        ("table A\n[marsh.li‸", "li → light_torch"),
        ("table A\n[Gem where pr‸", "pr → price"),
        ("table A(size = 1)\n{let sides = 6}{si‸", "si → sides, size, signed("),
        ("table A\n{let sides = 6}\n{si‸", "si → signed("),
        ("table A\nA {\n  let sides = 6\n  say max(si‸", "si → sides, signed("),
        ("table A\n[l‸", "l → light_torch"),
        ("proc a(guest)\n for gull in [1]\n  say gu‸\n end\nend", "gu → gull, guest"),
        ("proc a(guest)\n for gull in [1]\n end\n say gu‸\n let gum = 1\nend", "gu → guest"),
        ("proc a\n say \"{tor‸", "tor → torches"),
        ("proc a\n say \"tor‸", "tor →"),
        ("proc a\n # tor‸", "tor →"),
        ("proc a\n let tor‸", "tor →"),
        ("proc a\n let x = if tor‸", "tor → torches"),
        ("proc a\n light_torch(‸)\nend", "→ tries:, oiled:, by:, against:, times:, count:"),
        ("proc a\n light_torch(1, oi‸", "oi → oiled:"),
        ("proc a(foe)\n gem(against: ‸", "→ foe, torches, self, target, creatures"),
        ("proc a\n creature(\"Rat\", ‸", "→ speed:"),
        ("proc a\n say gem(plus: 1).p‸", "p → price"),
        ("proc a\n let g = gem\n say g.p‸", "p → price"),
        ("proc a\n self.‸", "→ speed, soaked, name"),
        ("proc a\n say creatures where sp‸", "sp → speed, split("),
        ("proc a\n say plu‸", "plu → plural("),
        ("proc a\n ap‸\nend", "ap → apply"),
        ("proc a\n say ap‸\nend", "ap →"),
        ("proc a\n ex‸\nend", "ex →"),
        ("test \"a\"\n ex‸\nend", "ex → expect"),
        ("proc a\n apply ‸", "→ soaked"),
        ("proc a\n apply soaked ‸", "→ for, to"),
        ("proc a\n remove soaked, s‸", "s → soaked"),
        ("proc a\n pass 2 r‸", "r → rounds"),
        ("proc a\n if yes t‸", "t → then, turns"),
        ("effect e\n ‸\nend", "→ says, called, modifies, drains, hidden, every, when, end"),
        ("effect e\n modifies s‸\nend", "s → speed"),
        ("effect e\n modifies speed by am‸\nend", "am → amount"),
        ("effect e\n when e‸", "e → ended"),
        ("effect e stacks ‸", "→ each, strongest, extend, replace"),
        ("ta‸", "ta → table"),
        ("use cond‸", "cond → conditions"),
        ("use \"c‸", "c → caves/bats.tbl"),
    ];
    check(&cases, |case| {
        let (analysis, text, cursor) = file(case);
        offers(&text, analysis.completions(cursor))
    });
}

#[test]
fn a_long_table_keeps_its_parameters_and_its_places() {
    let rows = "é [Gem]\n".repeat(100);
    let (analysis, text, cursor) = file(&format!("table A(size)\n{rows}{{let sides = size}}{{si‸des}}\n{rows}end"));
    assert_eq!(offers(&text, analysis.completions(cursor)), "si → sides, size, signed(");
    assert_eq!(analysis.definition(cursor).unwrap().range.start, text.find("sides").unwrap());
}

#[test]
fn a_half_typed_command_is_completed() {
    let cases = [
        ("Marsh t", "Marsh t → marsh trouble"),
        ("mars", "mars → marsh trouble"),
        ("3 unique mars", "mars → marsh trouble"),
        ("x = mars", "mars → marsh_trouble"),
        ("1 + fla", "fla → flasks"),
        ("marsh trouble(p", "p → plus:, party"),
        ("marsh trouble(by: ", "→ flynn, self, target, creatures, old_tom"),
        ("target = f", "f → flynn"),
        ("old_tom.sp", "sp → speed"),
        ("gem.pr", "pr → price"),
        ("gem where pr", "pr → price"),
        ("apply soaked to ol", "ol → old_tom"),
        ("proc a(guest)\nsay gu", "gu → guest"),
        ("table A\n[Marsh t", "Marsh t → marsh trouble"),
    ];
    check(&cases, |case| offers(case, campaign().analyse(case).completions(case.len())));
}

#[test]
fn hover_gives_usage_and_help() {
    let cases = [
        ("table A\n[Marsh‸ trouble +1]\nend", "Marsh trouble | Marsh trouble | What lurks there."),
        ("proc a\n marsh.light_torch‸", "light_torch | light_torch(tries = 3, oiled = no) | Makes a light."),
        ("proc a\n ‸torches -= 1", "torches | var torches = 6 | "),
        ("proc a\n say self.sp‸eed", "speed | stat speed = 30 | "),
        ("proc a\n apply so‸aked", "soaked | effect soaked | Wet through."),
        ("proc a(size)\n say si‸ze", "size | parameter size | "),
        ("proc a\n say fl‸oor(1)", "floor | floor(number) | Rounds down."),
        ("proc a\n gem(pl‸us: 1)", "plus | plus: 2 | Adds to the roll."),
        ("proc a\n pa‸ss 1 day", "pass | pass 3 rounds | Moves the clock on."),
        ("proc a\n say 2d‸6 + 1", "2d6 + 1 | 2d6 + 1 | Rolls 3 to 13."),
        ("proc a\n say 4d6k‸h3 + torches", "4d6kh3 | 4d6kh3 | Rolls 3 to 18."),
        ("table A\nSome d‸6! rats", "d6! | d6! | Rolls 1 or more."),
        ("table A\nThey pa‸ss by", ""),
    ];
    check(&cases, |case| {
        let (analysis, text, cursor) = file(case);
        let told =
            |hover: tumble::ide::Hover| [&text[hover.range], &hover.symbol.detail, &hover.symbol.help].join(" | ");
        analysis.hover(cursor).map(told).unwrap_or_default()
    });
}

#[test]
fn a_call_shows_its_parameters() {
    let cases = [
        ("light_torch", "light_torch(tries = 3, oiled = no)"),
        ("say \"{light_torch(flasks", "light_torch(tries = 3, oiled = no)"),
        ("light_torch(max(1, ", "max(a, b)"),
        ("light_torch(max(1, 2), \"a (", "light_torch(tries = 3, oiled = no)"),
        ("marsh trouble(", "on: roll: plus: by: against: times: count: unique:"),
        ("light_torch(1)", ""),
        ("pass 1 round", ""),
        ("gem", ""),
    ];
    check(&cases, |case| campaign().analyse(case).signature(case.len()).map(|it| it.symbol.detail).unwrap_or_default());
}

#[test]
fn definitions_are_found_across_files() {
    let cases = [
        ("table A\n[G‸em.price]\nend", "marsh.tbl: Gem\nname"),
        ("table A\n[L‸ater]\nend\ntable Later\nx\nend", "my.tbl: Later\nx\n"),
        ("var size = 1\nproc a(size = 2)\n say s‸ize\nend", "my.tbl: size = 2"),
        ("proc a\n for each_one in [1]\n  say each‸_one\n end\nend", "my.tbl: each_one"),
        ("use \"caves/b‸ats.tbl\"", "caves/bats.tbl: table Ba"),
        ("proc a\n say fl‸oor(1)\nend", ""),
    ];
    check(&cases, |case| {
        let (analysis, text, cursor) = file(case);
        let Some(found) = analysis.definition(cursor) else { return String::new() };
        let there = [("my.tbl", &*text), ("marsh.tbl", MARSH)].into_iter().find(|(name, _)| *name == found.file);
        format!("{}: {}", found.file, &there.map_or("table Bats", |(_, text)| text)[found.range.start..][..8])
    });
    let (analysis, _, cursor) = file("use conditions\nproc a\n apply bl‸inded\nend");
    let found = analysis.definition(cursor).unwrap();
    assert!(found.is_in_library);
    assert_eq!(&std::fs::read_to_string(project("tables").join(found.file)).unwrap()[found.range], "blinded");
}

#[test]
fn each_fix_leaves_a_sound_file() {
    let cases = [
        ("table A\n[Marsh truble]\nend", "table A\n[Marsh trouble]\nend"),
        ("table A\n[Gem.prise]\nend", "table A\n[Gem.price]\nend"),
        ("table A\n[d6] rats\nend", "table A\n{d6} rats\nend"),
        ("table A\n[ torches ]\nend", "table A\n{torches}\nend"),
        ("table A\n[3 Gem]\nend", "table A\n[3 x Gem]\nend"),
        ("table A\nWet [apply soaked]\nend", "table A\nWet {apply soaked}\nend"),
        ("table A\né {d6\nend", "table A\né {d6}\nend"),
        ("table A(d2)\n1 a\n2 b\nend", "table A: d2\n1 a\n2 b\nend"),
        ("tabel A\nx\nend", "table A\nx\nend"),
        ("table A\nx\n\n# Help.\ntable B\ny\nend", "table A\nx\nend\n\n# Help.\ntable B\ny\nend"),
        ("proc a\n  if yes\n    say 1 # one\n", "proc a\n  if yes\n    say 1 # one\n  end\nend\n"),
        ("proc a\n  if yes\n    say 1\nend\nvar b = 1", "proc a\n  if yes\n    say 1\n  end\nend\nvar b = 1"),
        ("table A\n{if yes; say 1}\nend", "table A\n{if yes; say 1; end}\nend"),
        ("var a = 1\nend", "var a = 1\n"),
        ("var a = true", "var a = yes"),
        ("var a = yes && no", "var a = yes and no"),
        ("var a = 1 => 2", "var a = 1 >= 2"),
        ("var a = \"open", "var a = \"open\""),
        ("proc a\n if 1 = 2 then say 1\nend", "proc a\n if 1 == 2 then say 1\nend"),
        ("proc a\n print \"x\"\nend", "proc a\n say \"x\"\nend"),
        ("proc a\n say light_torch(oild: yes)\nend", "proc a\n say light_torch(oiled: yes)\nend"),
        ("proc a\n apply soaked for d4\nend", "proc a\n apply soaked for d4 rounds\nend"),
        ("proc a\n let idle = 1\nend", "proc a\n let _idle = 1\nend"),
        ("use conditons", "use conditions"),
        ("use caves/bats.tbl", "use \"caves/bats.tbl\""),
        ("table A\n[Bats]\nend", "use \"caves/bats.tbl\"\ntable A\n[Bats]\nend"),
        ("proc a\n apply blinded\nend", "use conditions\nproc a\n apply blinded\nend"),
    ];
    check(&cases, |case| {
        let (analysis, mut text, _) = file(case);
        let Some(fix) = analysis.problems().remove(0).fix else { return "no fix".to_owned() };
        text.replace_range(fix.range, &fix.text);
        let mended = text.replacen("use \"marsh.tbl\"\n", "", 1);
        file(&mended).0.problems().first().map_or(mended, ToString::to_string)
    });
}

#[test]
fn problems_are_at_the_bytes_of_the_file_as_it_was_saved() {
    let text = "\u{feff}proc a\r\n  say “é”; apply blinded\r\nend\r\n";
    let problem = Analysis::of_file("my.tbl", text, &[]).problems().remove(0);
    assert_eq!(&text[problem.places[0].range.clone()], "blinded");
    let fix = serde_json::json!({ "range": { "start": 3, "end": 3 }, "text": "use conditions\r\n" });
    assert_eq!(serde_json::to_value(problem).unwrap()["fix"], fix);

    assert_eq!(file("proc a\n 1 + 1\nend").0.problems()[0].kind, Kind::Warning);
    check(&[("x = flynn.speed; table A\n{flasks}\nend", "[]")], |case| {
        format!("{:?}", campaign().analyse(case).problems())
    });
    assert_eq!(campaign().analyse("text A\n{flaks}\nend").problems().len(), 1);
    assert_eq!(campaign().analyse("1 + flaks").problems()[0].fix.as_ref().unwrap().text, "flasks");
}

#[test]
fn colours_tell_code_from_prose() {
    let cases = [
        (
            "# Hi\ntable Big rat: 2d6\n2-12 if 1d4 [Gem|a/an b] {x + 1}\nend",
            "Comment(# Hi) Keyword(table) Name(Big rat) Dice(2d6) Number(2-12) Dice(1d4) Markup([) Markup(|a/an) \
             Markup(]) Markup({) Number(1) Markup(}) Keyword(end)",
        ),
        (
            "proc a\n say \"to [Gem]\" + f(by: it.hidden)\nend",
            "Keyword(proc) Name(a) Keyword(say) Text(\"to) Markup([) Name(Gem) Markup(]) Text(\") Name(f) Label(by) Keyword(end)",
        ),
        (
            "proc a\n if d6 > 2 then say \"no",
            "Keyword(proc) Name(a) Keyword(if) Dice(d6) Number(2) Keyword(then) Keyword(say) Text(\"no)",
        ),
        ("table A\nSay [if and", "Keyword(table) Name(A)"),
        ("text A\nIn and out, 3 times.\nend", "Keyword(text) Name(A) Keyword(end)"),
        ("var a = 5d10cs>=7f1", "Keyword(var) Name(a) Dice(5d10cs>=7f1)"),
    ];
    check(&cases, |text| {
        let tokens = Analysis::of_file("my.tbl", text, &[]).colours().into_iter();
        tokens.map(|token| format!("{:?}({})", token.colour, &text[token.range])).collect::<Vec<_>>().join(" ")
    });
}

fn real_files() -> Vec<String> {
    let folders = ["tables", "examples", "tests/language"].map(|folder| std::fs::read_dir(project(folder)).unwrap());
    let mut paths: Vec<_> = folders.into_iter().flatten().map(|entry| entry.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "tbl"));
    paths.sort();
    paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

fn assert_answers_lie_in(text: &str, analysis: &Analysis, cursor: usize) {
    let mut ranges: Vec<_> = analysis.colours().into_iter().map(|token| token.range).collect();
    assert!(ranges.windows(2).all(|pair| pair[0].end <= pair[1].start), "{text}");
    for problem in analysis.problems() {
        let Some(place) = problem.places.first().filter(|place| ["my.tbl", "command"].contains(&&*place.file)) else {
            continue;
        };
        ranges.extend([place.range.clone()].into_iter().chain(problem.fix.map(|fix| fix.range)));
    }
    ranges.push(analysis.completions(cursor).range);
    ranges.extend([analysis.hover(cursor), analysis.signature(cursor)].into_iter().flatten().map(|hover| hover.range));
    ranges.extend(analysis.definition(cursor).filter(|found| found.file == "my.tbl").map(|found| found.range));
    for range in ranges {
        assert!(text.get(range.clone()).is_some(), "{range:?} at {cursor} in {text}");
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn any_prefix_or_cut_of_a_real_file_is_answered(
        whole in prop::sample::select(real_files()),
        place in 0.0..1.0,
        gap in prop::option::of(0..200_usize),
        typed in "[é“\\[{(\"#.|\r\u{ad}]?",
    ) {
        let cut = whole.floor_char_boundary((place * whole.len() as f64) as usize);
        let rest = gap.map_or("", |gap| &whole[whole.floor_char_boundary(cut + gap)..]);
        let text = [&whole[..cut], &typed, rest].concat();
        assert_answers_lie_in(&text, &Analysis::of_file("my.tbl", &text, &[]), cut + 1);

        let command = &text[text.floor_char_boundary(cut.saturating_sub(gap.unwrap_or(20)))..cut + typed.len()];
        assert_answers_lie_in(command, &Game::new(1).analyse(command), command.len());
    }
}

#[test]
fn every_prefix_of_a_file_is_answered() {
    for end in (0..=MARSH.len()).filter(|&end| MARSH.is_char_boundary(end)) {
        assert_answers_lie_in(&MARSH[..end], &Analysis::of_file("my.tbl", &MARSH[..end], &[]), end);
    }
}

//! Well-formed programs, made at random. None may crash, half apply a command, or go otherwise for being traced.

use proptest::prelude::{ProptestConfig, any, prop, proptest};
use proptest::test_runner::RngSeed;

use crate::support::Desk;

/// Each `<kind>` and the ways to write it. The first way is the simplest. `@` is the number of an earlier layer.
#[rustfmt::skip]
const GRAMMAR: [(&str, &[&str]); 13] = [
    ("dice", &["d6", "2d4", "4d6kh3", "3d6!", "2d6!p", "d4!!", "4dF", "d66", "3d8ro1dl1", "5d6cs>=4", "3d4!o", "4d6cs>4f1", "(d3)d4", "2d6min2"]),
    ("number", &[
        "2", "<dice>", "<dice> + <dice>", "(<number> - <number>)", "<number> * 2", "floor(<number> / 2)", "gold", "<who>.hp",
        "<who>.weapon + 0", "<who>.mark@", "length(<list>)", "sum(<list>)", "maximize(<who>.weapon)", "work@(<number>)",
        "Columns@.cost", "Numbered@.roll", "remaining(Cards@)", "(if <test> then <number> else <number>)", "max(<number>, 1)",
    ]),
    ("list", &[
        "[1, 2]", "bag", "[<number>, <number>]", "range(1, d4)", "shuffle(<list>)", "sort(<list>)", "distinct(<list>)",
        "(<list> where it > <number>)", "(<list> + <list>)", "(<list> - <number>)", "rows(Columns@).cost", "creatures.hp",
    ]),
    ("test", &["yes", "<number> > <number>", "<number> in <list>", "<who>.mark@", "not <test>", "(<test> or <test>)", "ask(\"Well?\", no)"]),
    ("who", &["self", "target", "friend"]),
    ("time", &["1 round", "d4 rounds", "0 rounds", "1 minute", "7 seconds"]),
    ("simple", &[
        "gold += 1", "gold -= <number>", "bag += <number>", "bag[1] = <number>", "<who>.hp -= <number>", "<who>.weapon = 2d4 + 1",
        "apply mark@", "apply mark@(<number>) to <who> for <time>", "apply mark@ to [self, friend] for <time>",
        "remove mark@(1) from <who>", "remove mark@", "say \"<words>\"", "say <number>", "say <list>", "List@", "Cards@",
        "work@(<number>, by: <who>)", "Numbered@(times: 2, against: <who>)", "shuffle(Cards@)", "self = <who>",
    ]),
    ("statement", &[
        "<simple>", "<simple>", "<simple>; <simple>", "if <test>; <statement>; else; <statement>; end",
        "for i in range(1, 2); <statement>; end", "let kept = <number>; <simple>; say kept",
        "if d12 == 1 then refuse \"No.\"",
    ]),
    ("piece", &[
        "owl", "Rats run.", "a/an", "A/an", "é火", ",", "\\n", "{<number>}", "{<statement>}", "{<list>}", "[<piece>|<piece>|]",
        "[List@]", "[List@]", "[Numbered@ +1]", "[2 x List@]", "[2 unique Numbered@]", "[Columns@]", "[Columns@.name]",
        "[Columns@ where cost > 1]", "[Cards@]", "[List@(by: <who>)]", "{upper(List@)}",
    ]),
    ("words", &["<piece>", "<piece> <piece>", "<piece><piece> <piece>", "Some 2d6 rats <piece>"]),
    ("weight", &["1", "3", "0.5", "{d3}"]),
    ("stacking", &["each", "each up to 3", "strongest", "extend", "replace"]),
    ("command", &[
        "Numbered@", "List@", "\"<words> <words>\"", "<statement>", "<statement>; <statement>", "<simple>; pass <time>",
        "apply mark@ to <who> for <time>; pass <time>; <simple>", "<statement>; pass <time>; refuse \"Stop.\"",
    ]),
];

const BASE: &str =
    "var gold = 5\nvar bag = [3, 1]\nvar friend = creature(\"Ada\")\nstat hp = 2d6\nstat weapon = dice(d8)\n";

/// `#` is the layer's own number. A layer uses only those before it, so that everything ends quickly.
const LAYER: &str = "
table Numbered#: d6
1-2. <words>
3-5. <words>
6.   [another] <words>
end
table List#
- <words>
- <words> ^<weight>
end
table Columns#
name | cost | note
--- | --- | ---
- <words> | 1 | <words>
- <words> | 2 | <words>
end
deck Cards#
- <words>
- <words>
- <words>
- <words>
end
proc work#(n = 1)
<statement>
return n + <number>
end
effect mark# stacks <stacking>
says \"marked <piece>\"
modifies hp by -amount
every round
<statement>
end
when amount > 1
<statement>
end
when ended
<statement>
end
end
";

const LAYERS: usize = 3;
const COMMANDS: usize = 6;

struct Writer {
    choices: std::vec::IntoIter<u8>,
    layer: usize,
}

impl Writer {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.choices.next().unwrap_or(0)) % count
    }

    fn expand(&mut self, template: &str, depth: usize) -> String {
        const DEEPEST: usize = 5;
        let mut pieces = template.split('<');
        let mut text = self.with_layers(pieces.next().unwrap());
        for piece in pieces {
            let (kind, rest) = piece.split_once('>').unwrap();
            let ways = GRAMMAR.iter().find(|(name, _)| *name == kind).unwrap().1;
            let ways: Vec<_> = ways.iter().filter(|way| self.layer > 0 || !way.contains('@')).collect();
            let way = ways[if depth < DEEPEST { self.below(ways.len()) } else { 0 }];
            text += &(self.expand(way, depth + 1) + &self.with_layers(rest));
        }
        text
    }

    fn with_layers(&mut self, text: &str) -> String {
        if text.contains('@') { text.replace('@', &self.below(self.layer).to_string()) } else { text.to_owned() }
    }

    fn file(&mut self) -> String {
        let mut text = BASE.to_owned();
        while self.layer < LAYERS {
            text += &self.expand(&LAYER.replace('#', &self.layer.to_string()), 0);
            self.layer += 1;
        }
        text
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 12, rng_seed: RngSeed::Fixed(8), failure_persistence: None, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn commands_run_wholly_or_not_at_all_and_the_same_when_traced(choices in prop::collection::vec(any::<u8>(), 1500)) {
        let mut writer = Writer { choices: choices.into_iter(), layer: 0 };
        let file = writer.file();
        let desk = Desk::with("t.tbl", &file);
        let is_timeless = |line: &&str| !line.contains("\"at\":") && !line.contains("\"night\":");
        let saved = |campaign: &str| Some(String::from_iter(std::fs::read_to_string(desk.path(campaign)).ok()?.lines().filter(is_timeless)));
        for seed in 0..COMMANDS {
            let (command, before) = (writer.expand("<command>", 0), saved("plain.json"));
            let story = format!("{file}\n> {command} (seed {seed})");
            let roll = ["roll", "t.tbl", &command, "--seed", &seed.to_string(), "--campaign"];
            let plain = desk.run(&[&roll[..], &["plain.json"]].concat());
            let traced = desk.run(&[&roll[..], &["traced.json", "--explain"]].concat());
            assert_eq!((plain.status, &plain.stderr), (traced.status, &traced.stderr), "{story}");
            assert_eq!(saved("plain.json"), saved("traced.json"), "{story}");
            if plain.status == Some(0) {
                let tree = traced.stdout.strip_prefix(&plain.stdout);
                assert!(tree.is_some_and(|tree| tree.is_empty() || tree.starts_with('\n')), "{story}\n{plain:?}\n{traced:?}");
            } else {
                assert_eq!((plain.status, &*plain.stdout, saved("plain.json")), (Some(1), "", before), "{story}");
                let reasons = ["No.", "Stop.", "is empty", "no item", "unique results", "fits this condition", "limit"];
                assert!(reasons.iter().any(|reason| plain.stderr.contains(reason)), "{story}\n{}", plain.stderr);
            }
        }
    }
}

#[test]
fn tracing_leaves_articles_self_and_luck_alone() {
    let file = "table Article\na/an\nend\ntable Swap\n{self = target}x\nend\nproc swap_back\nSwap\nsay self\nend\n\
                effect hex\nsays \"hexed {d100}\"\nend";
    let desk = Desk::with("t.tbl", file);
    for command in ["\"[Article] owl\"", "swap_back(by: self)", "apply hex; 9d100"] {
        let plain = desk.roll(&["t.tbl", command, "--seed", "1"]);
        let traced = desk.roll(&["t.tbl", command, "--seed", "1", "--explain"]);
        assert_eq!(traced.split("\n\n").next(), Some(&*plain));
    }
}

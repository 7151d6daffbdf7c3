//! The words of the language. A test holds the grammar and the editor's colours to this list.

/// Where a keyword stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    /// It starts a `use` line or a credit.
    File,
    Declaration,
    EffectLine,
    Statement,
    /// It stands inside a line, and can never be a name.
    Reserved,
    /// It stands inside a line.
    Inside,
}

macro_rules! keywords {
    ($($position:ident { $($keyword:ident $spelling:literal $(like $example:literal)?: $help:literal,)* })*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Keyword { $($($keyword,)*)* }

        impl Keyword {
            pub const ALL: &[Keyword] = &[$($(Keyword::$keyword,)*)*];

            pub fn spelling(self) -> &'static str {
                match self { $($(Keyword::$keyword => $spelling,)*)* }
            }

            pub fn position(self) -> Position {
                match self { $($(Keyword::$keyword => Position::$position,)*)* }
            }

            /// How a line that starts with it goes.
            pub fn example(self) -> Option<&'static str> {
                match self { $($(Keyword::$keyword => None$(.or(Some($example)))?,)*)* }
            }

            pub fn help(self) -> &'static str {
                match self { $($(Keyword::$keyword => $help,)*)* }
            }

            /// The keyword that `word` is, whatever its capitals.
            pub fn named(word: &str) -> Option<Keyword> {
                let letters = packed(word)?;
                $($(if letters == const { packed($spelling).unwrap() } { return Some(Keyword::$keyword) })*)*
                None
            }
        }
    };
}

keywords! {
    Declaration {
        Table "table" like "table Name: 2d6": "Starts a table. Each line down to `end` is a row.",
        Deck "deck" like "deck Name": "Starts a table whose rows stay out once they are drawn.",
        Procedure "proc" like "proc light_torch(tries = 3)": "Starts a procedure: steps to follow, down to `end`.",
        Variable "var" like "var torches = 6": "A value that lasts for the campaign.",
        Text "text" like "text Stranger": "Starts one result, written as it prints, down to `end`.",
        Same "same" like "same hero = Name": "A value that every table shares, and that lasts for one result.",
        Stat "stat" like "stat speed = 30": "Something that every creature has, and its default.",
        Effect "effect" like "effect soaked stacks each": "Starts something that can be applied to a creature.",
        Test "test" like "test \"what it shows\"": "Starts a check, which `tumble test` runs.",
    }
    File {
        Use "use" like "use \"treasure.tbl\"": "Brings in all that another file declares.",
        Title "title": "What the file is called.",
        Author "author": "Who wrote the file.",
        Source "source": "Where the file was published.",
        License "license": "The terms on which the file may be shared.",
        Licence "licence": "The terms on which the file may be shared.",
    }
    EffectLine {
        Says "says" like "says \"{amount} inches of mud\"": "How the effect reads in a result.",
        Called "called" like "called \"soaked to the skin\"": "The name that results give the effect.",
        Modifies "modifies" like "modifies speed by -amount": "Changes a stat while the effect lasts.",
        Drains "drains" like "drains hp": "Takes the effect's amount off a stat. Raising the stat wears the effect away.",
        Hidden "hidden": "Keeps it out of results and lists.",
        Every "every" like "every round": "Starts steps that run as time passes.",
        When "when" like "when ended": "Starts steps that run as a condition comes true, or as the effect ends.",
    }
    Statement {
        Let "let" like "let gold = 3d6": "Names a value, to the end of this block or row.",
        If "if" like "if d6 > 3 then say \"Hit!\"": "Does something only if a condition holds.",
        For "for" like "for guest in range(1, 3)": "Repeats for each item of a list. After `apply`, it says how long.",
        While "while" like "while torches > 0": "Repeats for as long as a condition holds.",
        Say "say" like "say \"The door opens.\"": "Prints something.",
        Refuse "refuse" like "refuse \"There are no torches left.\"": "Stops the command, and takes back all that it did.",
        Apply "apply" like "apply soaked(2) to target for 3 rounds": "Puts an effect on a creature.",
        Remove "remove" like "remove soaked(1) from target": "Takes off an effect, or some of it.",
        Pass "pass" like "pass 3 rounds": "Moves the clock on.",
        Return "return": "Leaves the procedure, perhaps with a value.",
        Rig "rig": "In a test, sets what the next dice show.",
        Answer "answer": "In a test, sets the answers to the next questions.",
        Expect "expect": "Fails the test unless a condition holds.",
    }
    Reserved {
        Then "then": "What follows is done if the condition holds.",
        Else "else": "What follows is done if the condition does not hold.",
        End "end": "Finishes a table or a block.",
        And "and": "Whether both hold.",
        Or "or": "Whether either holds.",
        Not "not": "Turns yes to no, and no to yes.",
        In "in": "Whether something is in a list or a text. After `for`, it gives the list.",
        Where "where": "Keeps only the rows or items for which a condition holds.",
        Yes "yes": "A condition that holds.",
        No "no": "A condition that does not hold.",
    }
    Inside {
        To "to": "Who an effect is put on.",
        From "from": "Who an effect is taken off.",
        By "by": "How much a stat changes.",
        Untimed "untimed": "Removes only what was applied with no time.",
        Refusal "refusal": "Expects what follows `from` to be refused.",
        Ended "ended": "The effect has run out, or been removed.",
        Unique "unique": "No row comes up twice.",
        Stacks "stacks": "What applying the effect again does.",
        Each "each": "The amounts add up, and each keeps its own clock.",
        Up "up": "`up to 6` caps the sum of the amounts.",
        Strongest "strongest": "Only the largest amount counts.",
        Extend "extend": "The durations add up, and the larger amount stays.",
        Replace "replace": "The new one takes the old one's place.",
    }
}

impl Keyword {
    /// The keyword that `text` starts with.
    pub fn leading(text: &str) -> Option<Keyword> {
        Keyword::named(first_word(text))
    }

    /// The spellings of those in one position.
    pub fn spellings(position: Position) -> impl Iterator<Item = &'static str> {
        Keyword::ALL.iter().filter(move |keyword| keyword.position() == position).map(|keyword| keyword.spelling())
    }
}

/// A short word's letters as one number, which is quicker to compare.
const fn packed(word: &str) -> Option<u64> {
    let (mut letters, mut rest) = (0, word.as_bytes());
    while let [letter, others @ ..] = rest {
        if !letter.is_ascii_alphabetic() || others.len() >= 12 {
            return None;
        }
        (letters, rest) = (letters << 5 | (*letter & 31) as u64, others);
    }
    Some(letters)
}

pub fn first_word(text: &str) -> &str {
    let rest = &text[text.bytes().take_while(u8::is_ascii_alphabetic).count()..];
    &text[..text.len() - rest.trim_start_matches(|mark: char| mark.is_alphanumeric() || mark == '_').len()]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Keyword;

    #[test]
    fn the_grammar_knows_every_keyword() {
        let grammar = include_str!("../../grammar/tbl.pest");
        for word in Keyword::ALL.iter().map(|keyword| keyword.spelling()) {
            assert!(grammar.contains(&format!("^\"{word}\"")), "the grammar has no `{word}`");
        }
    }

    #[test]
    fn the_textmate_grammar_colours_the_keywords_and_no_other_words() {
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/tbl.tmLanguage.json");
        let grammar: serde_json::Value = serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap();
        let pattern = |(name, key): (&str, &str)| &grammar["repository"][name][key];
        let heads = [("header", "match"), ("use", "match"), ("declaration", "match"), ("table", "begin")].map(pattern);
        let others = pattern(("keyword", "patterns")).as_array().unwrap().iter().map(|rule| &rule["match"]);
        let words = heads.into_iter().chain(others).flat_map(|rule| rule.as_str().unwrap().split(['|', '(', ')', ':']));
        let coloured = words.filter(|word| word.len() > 1 && word.chars().all(char::is_alphabetic));
        assert_eq!(coloured.collect::<BTreeSet<_>>(), Keyword::ALL.iter().map(|keyword| keyword.spelling()).collect());
    }
}

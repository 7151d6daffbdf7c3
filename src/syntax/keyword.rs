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
    ($($position:ident { $($keyword:ident $spelling:literal $(like $example:literal)?,)* })*) => {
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
        Table "table" like "table Name: 2d6",
        Deck "deck" like "deck Name",
        Procedure "proc" like "proc light_torch(tries = 3)",
        Variable "var" like "var torches = 6",
        Stat "stat" like "stat speed = 30",
        Effect "effect" like "effect soaked stacks each",
        Test "test" like "test \"what it shows\"",
    }
    File {
        Use "use" like "use \"treasure.tbl\"",
        Title "title", Author "author", Source "source", License "license", Licence "licence",
    }
    EffectLine {
        Says "says" like "says \"{amount} inches of mud\"",
        Called "called" like "called \"soaked to the skin\"",
        Modifies "modifies" like "modifies speed by -amount",
        Drains "drains" like "drains hp",
        Hidden "hidden",
        Every "every" like "every round",
        When "when" like "when ended",
    }
    Statement {
        Let "let" like "let gold = 3d6",
        If "if" like "if d6 > 3 then say \"Hit!\"",
        For "for" like "for guest in range(1, 3)",
        While "while" like "while torches > 0",
        Say "say" like "say \"The door opens.\"",
        Refuse "refuse" like "refuse \"There are no torches left.\"",
        Apply "apply" like "apply soaked(2) to target for 3 rounds",
        Remove "remove" like "remove soaked(1) from target",
        Pass "pass" like "pass 3 rounds",
        Return "return", Rig "rig", Answer "answer", Expect "expect",
    }
    Reserved {
        Then "then", Else "else", End "end", And "and", Or "or", Not "not", In "in", Where "where", Yes "yes", No "no",
    }
    Inside {
        To "to", From "from", By "by", Untimed "untimed", Refusal "refusal", Ended "ended", Unique "unique",
        Stacks "stacks", Each "each", Up "up", Strongest "strongest", Extend "extend", Replace "replace",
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
    use super::{Keyword, Position};

    #[test]
    fn the_grammar_and_the_editors_colours_know_every_keyword() {
        let grammar = include_str!("../../grammar/tbl.pest");
        let colours =
            std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/editors/vscode/tbl.tmLanguage.json"));
        let colours = colours.unwrap();
        for keyword in Keyword::ALL {
            let word = keyword.spelling();
            assert!(grammar.contains(&format!("^\"{word}\"")), "the grammar has no `{word}`");
            let is_coloured = colours.split(['|', '(', ')', ':']).any(|coloured| coloured == word);
            assert!(is_coloured || keyword.position() == Position::Inside, "the editor does not colour `{word}`");
        }
    }
}

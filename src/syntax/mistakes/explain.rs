//! Words every syntax error. No rule of the grammar is ever named to a user.

use crate::diagnostic::Diagnostic;
use crate::name;
use crate::name::is_in_word;
use crate::source::{self, Source, Span};
use crate::syntax::grammar::{QUOTES, Rule, starts_with_dice};
use crate::syntax::key::Key;
use crate::syntax::keyword::{Keyword, Position, first_word};
use crate::syntax::misplaced;

/// A habit from other languages: its spellings, what can stand in their very place, and what to write here.
type Habit = (&'static [&'static str], Option<&'static str>, &'static str);

const FOREIGN_MARKS: [Habit; 11] = [
    (&["&&"], Some("and"), "Write `and`."),
    (&["||"], Some("or"), "Write `or`."),
    (&["=>"], Some(">="), "For \"at least\", write `>=`."),
    (&["=<"], Some("<="), "For \"at most\", write `<=`."),
    (&["<>"], Some("!="), "For \"is not\", write `!=`."),
    (&["!"], None, "Write `not`. To explode dice, put the `!` right after them, as in `3d6!`."),
    (&["//"], Some("#"), "A comment starts with `#`."),
    (&["'", "‘"], None, "Text goes in double quotation marks: \"like this\"."),
    (&["^"], None, "There is no power sign. Multiply instead."),
    (&["$"], Some(""), "A name needs no `$` in front of it."),
    (&["{"], None, "Inside code, leave the `{ }` out. A block finishes with `end`."),
];

const FOREIGN_WORDS: [Habit; 5] = [
    (&["elif", "elseif", "elsif"], Some("else if"), "Write `else if`."),
    (&["print", "echo", "write", "output"], Some("say"), "To print something, write `say \"...\"`."),
    (&["set", "const", "local"], None, "Write `let name = ...` for a new name, and `name = ...` to change it."),
    (
        &["def", "function", "fn", "func", "procedure"],
        Some("proc"),
        "A procedure starts with `proc`, as in `proc greet(name)`.",
    ),
    (&["import", "include", "require"], Some("use"), "To take tables from another file, write `use \"other.tbl\"`."),
];

/// The error for `text`, which failed to parse as `rule` at `offset`.
pub fn explain(source: &Source, rule: Rule, text: &str, offset: usize, expected: &[Rule]) -> Diagnostic {
    let (before, after) = text.split_at_checked(offset).unwrap_or((text, ""));
    if let Some((mistake, place)) = in_the_wrong_place(source, rule, text, before) {
        return mistake.at(source.span_of(place));
    }
    let after = after.trim_start_matches(|mark| source::is_blank(mark) && !matches!(mark, '\n' | '\r'));
    let found = match first_word(after) {
        "" => after.split_at(after.chars().next().map_or(0, char::len_utf8)).0,
        word => word,
    };
    let statement = before.rsplit(['\n', '\r', ';', '{']).next().unwrap_or(before);
    let statement = text[before.len() - statement.len()..].trim_start_matches(source::is_blank);
    let is_alone = source::trim(&after[found.len()..]).starts_with(['}', ';']) && std::ptr::eq(statement, after);
    if let Some(mistake) = outside_block(found).filter(|_| is_alone) {
        return mistake.at(source.span_of(found));
    }
    let stop = Stop { source, before: before.trim_end_matches(source::is_blank), after, found, statement, expected };
    let mistake = stop.particular(rule).unwrap_or_else(|| stop.general());
    let place = match found.trim() {
        _ if foreign_word(first_word(statement)).is_some() => first_word(statement),
        "" => stop.before.char_indices().last().map_or(found, |(start, _)| &stop.before[start..]),
        _ => found,
    };
    mistake.at(source.span_of(place))
}

/// The error and its place, if `text`, which could be read as far as `before`, has a part that belongs elsewhere.
fn in_the_wrong_place<'a>(source: &Source, rule: Rule, text: &'a str, before: &str) -> Option<(Diagnostic, &'a str)> {
    if rule == Rule::lone_effect_line && before.is_empty() {
        return Some((misplaced::effect_line(text)?, first_word(text)));
    }
    if rule == Rule::lone_head && matches!(crate::syntax::outline::keyword(text), Some(Keyword::Table | Keyword::Deck))
    {
        let (table, rest) = text.split_once('(').filter(|(table, _)| !table.contains(':'))?;
        let (dice, rest) = rest.split_once(')')?;
        let (dice, head) = (dice.trim(), source.span_of(&text[..text.len() - rest.len()]));
        let mistake = misplaced::dice_as_parameter(Some(table.trim_end()), dice, Some(head));
        return starts_with_dice(dice).then_some((mistake, dice));
    }
    let open = before.rfind(['[', ']']).filter(|&at| before[at..].starts_with('['))?;
    let inside = text[open + 1..].split_once(']')?.0.trim();
    // A list in code may hold an `if`.
    let mistake = misplaced::statement_in_brackets(source, source.span_of(inside))
        .filter(|_| rule == Rule::lone_part || first_word(inside) != "if");
    Some((mistake?, inside))
}

/// The error for a line that stands outside every declaration.
pub fn stray_line(source: &Source, line: &str) -> Diagnostic {
    let word = first_word(line);
    if let Some(mistake) = outside_block(line).filter(|_| Keyword::named(word) == Some(Keyword::End)) {
        return mistake.fix(source.span_of(word), "");
    }
    let mistake = Diagnostic::new("This line is outside every table and procedure.");
    let keywords = || Keyword::spellings(Position::Declaration).chain(Keyword::spellings(Position::File));
    let help = if keywords().any(|keyword| keyword.eq_ignore_ascii_case(word)) {
        shape(word).unwrap_or_else(|| format!("Write it with a colon, as in `{word}: ...`."))
    } else if let Some(habit) = foreign_word(word) {
        return advised(mistake, habit, source.span_of(word));
    } else if let Some(meant) = name::nearest(word, keywords()) {
        return mistake.help(name::suggestion(meant)).fix(source.span_of(word), meant);
    } else if Key::parse(line).is_some() {
        "Rows go between a line such as `table Name: d6` and a line that says `end`.".to_owned()
    } else if word == "let" || line[word.len()..].trim_start().starts_with('=') {
        "For a value that lasts, write `var name = ...`.".to_owned()
    } else {
        "Rows go inside a `table`, and code inside a `proc`. To keep it as a comment, start it with `# `.".to_owned()
    };
    mistake.help(help)
}

/// `mistake` with the help and any fix for the habit at `place`.
fn advised(mistake: Diagnostic, (_, own, help): Habit, place: Span) -> Diagnostic {
    mistake.help(help).fix(own.map(|_| place), own.unwrap_or_default())
}

/// The error, if `line` starts with an `end` or an `else` that has no block.
pub fn outside_block(line: &str) -> Option<Diagnostic> {
    Some(match Keyword::leading(line)? {
        Keyword::End => Diagnostic::new("This `end` has nothing to close.")
            .help("Take it out. An `if ... then ...` that fits on one line needs no `end`."),
        Keyword::Else => Diagnostic::new("This `else` belongs to no `if`.").help(
            "`if ... then ... else ...` goes on one line. For several lines, put nothing after the condition, and finish with `end`.",
        ),
        _ => return None,
    })
}

pub fn crowded_end() -> Diagnostic {
    Diagnostic::new("`end` stands alone.")
        .help("Put it on a line of its own, or after `;`. A one-line `if ... then ...` needs none.")
}

fn shape(word: &str) -> Option<String> {
    Some(format!("It goes like this: `{}`.", Keyword::named(word)?.example()?))
}

fn is_one_of(word: &str, words: &[&str]) -> bool {
    words.iter().any(|other| other.eq_ignore_ascii_case(word))
}

fn position(word: &str) -> Option<Position> {
    Keyword::named(word).map(Keyword::position)
}

fn foreign_word(word: &str) -> Option<Habit> {
    FOREIGN_WORDS.into_iter().find(|(words, ..)| is_one_of(word, words))
}

/// Where reading stopped.
struct Stop<'a> {
    source: &'a Source,
    before: &'a str,
    after: &'a str,
    /// The word or mark at which reading stopped.
    found: &'a str,
    /// From the start of the statement that it is in.
    statement: &'a str,
    expected: &'a [Rule],
}

impl Stop<'_> {
    fn expects(&self, rule: Rule) -> bool {
        self.expected.contains(&rule)
    }

    fn last_word(&self) -> &str {
        self.before.rsplit(|mark| !is_in_word(mark)).next().unwrap_or_default()
    }

    /// The mistakes that people often make, each with its own fix.
    fn particular(&self, rule: Rule) -> Option<Diagnostic> {
        let (found, opening) = (self.found, first_word(self.statement));
        let say = |message: &str, help: &str| Some(Diagnostic::new(message).help(help));
        let (source, here) = (self.source, self.source.span_of(found));
        let does_not_belong = |what: &str| Diagnostic::new(format!("`{what}` does not belong here."));
        if let Some(habit) = foreign_word(opening) {
            return Some(advised(
                Diagnostic::new(format!("Tumble has no `{opening}`.")),
                habit,
                source.span_of(opening),
            ));
        }
        let doubled = |marks: &str| {
            marks.len() == 2
                && source.text[..here.start as usize].ends_with(&marks[..1])
                && self.after.starts_with(&marks[1..])
        };
        let is_here = |marks: &&&str| self.after.starts_with(**marks) || (marks.is_ascii() && doubled(marks));
        if let Some((marks, habit)) =
            FOREIGN_MARKS.iter().find_map(|habit| Some((habit.0.iter().find(is_here)?, *habit)))
        {
            let start = if self.after.starts_with(marks) { here.start } else { here.start - 1 };
            let place = Span { start, end: start + marks.len() as u32, ..here };
            return Some(advised(does_not_belong(marks), habit, place));
        }
        if rule == Rule::lone_effect_line && self.before.is_empty() && position(opening) != Some(Position::EffectLine) {
            let lines: Vec<&str> = Keyword::spellings(Position::EffectLine).collect();
            let (last, others) = lines.split_last()?;
            return say(
                &format!("An effect holds only `{}` and `{last}`.", others.join("`, `")),
                "Code goes inside one of the last two: `every round` or `when ended`, then the code, then `end`.",
            );
        }
        if Keyword::leading(self.statement) == Some(Keyword::Same)
            && self.statement.contains('=')
            && !self.before.contains('=')
        {
            return say("A `same` stands outside every block.", "Move it there, or start this line with `let`.");
        }
        if self.expects(Rule::stacking) {
            return say("An effect stacks in one of four ways.", "Write `each`, `strongest`, `extend` or `replace`.");
        }
        if self.before.ends_with('[') && found == "]" {
            return say(
                "These brackets are empty.",
                "Put a table's name inside, or write `\\[\\]` for the brackets themselves.",
            );
        }
        if self.expects(Rule::title) || self.expects(Rule::mention) || (rule == Rule::lone_part && self.in_mention()) {
            return say(
                "Square brackets roll on a table, and this does not read as a table's name.",
                "Write `[Name]`, `[2 x Name]`, `[Name(size: 3)]` or `[this|that]`. For the brackets themselves, write `\\[` and `\\]`.",
            );
        }
        if self.expects(Rule::or_else) {
            return say("An `if` that gives a value needs an `else`.", "It goes like this: `if wet then 4 else 1`.");
        }
        if found == "=" && self.expects(Rule::compare) {
            return Some(say("One `=` sets a value. To compare, use two.", "Write `==`.")?.fix(here, "=="));
        }
        if is_one_of(found, &["is", "equals"]) && self.expects(Rule::compare) {
            return Some(does_not_belong(found).help("To compare, write `==` or `!=`."));
        }
        if is_one_of(found, &["vs", "versus"]) && self.expects(Rule::compare) {
            return Some(does_not_belong(found).help("For \"at least\", write `>=`.").fix(here, ">="));
        }
        if is_one_of(found, &[":", "do"]) && is_one_of(opening, &["if", "else", "for", "while", "proc", "effect"]) {
            let help = "Take it out. The lines below belong to this one, down to its `end`.";
            return Some(does_not_belong(found).help(help).fix(here, ""));
        }
        if [opening, found].map(Keyword::named).contains(&Some(Keyword::End)) {
            return Some(crowded_end());
        }
        let is_reserved = position(found) == Some(Position::Reserved) || Keyword::named(found) == Some(Keyword::If);
        if is_reserved && self.expects(Rule::name) {
            return say(
                &format!("`{found}` is one of Tumble's own words, so it cannot be a name."),
                "Choose another name.",
            );
        }
        if is_one_of(opening, &["use"]) && self.statement.contains(['.', '/']) && !self.statement.contains(QUOTES) {
            let path = self.statement[opening.len()..].trim();
            let mistake = say("A file's path goes in quotation marks.", &format!("Write `use \"{path}\"`."))?;
            return Some(mistake.fix(source.span_of(path), format!("\"{path}\"")));
        }
        self.two_words(opening)
    }

    fn in_mention(&self) -> bool {
        let inside = self.before.rsplit_once('[').map(|(_, inside)| inside);
        inside.is_some_and(|inside| !inside.contains([']', '{', '(', '|']) && !inside.contains("where"))
    }

    /// A name or a sentence with spaces in it, where code wants one word.
    fn two_words(&self, opening: &str) -> Option<Diagnostic> {
        let (last, found) = (self.last_word(), self.found);
        let is_word = |word: &str| word.starts_with(char::is_alphabetic);
        let is_keyword = |word: &str| shape(word).is_some() && word == opening;
        if !is_word(last)
            || !is_word(found)
            || is_keyword(last)
            || is_one_of(opening, &["if", "for", "apply", "remove", "modifies", "table", "deck"])
        {
            return None;
        }
        let joined = format!("{last}_{found}").to_lowercase();
        let follows_keyword = first_word(self.statement[opening.len()..].trim_start()) == last;
        let help = match follows_keyword && is_one_of(opening, &["say", "refuse"]) {
            true => "If this is text, put it in quotation marks.".to_owned(),
            false => format!("If it is one name, write `{joined}`. If it is text, put it in quotation marks."),
        };
        Some(Diagnostic::new("A name in code cannot have a space in it.").help(help))
    }

    fn general(&self) -> Diagnostic {
        let has_stopped = self.found.trim().is_empty() || matches!(self.found, "}" | ")" | "]" | ";" | "," | "#");
        let last = self.before.rsplit([' ', '\t', '\n']).next().unwrap_or_default();
        let message = match has_stopped && !last.is_empty() {
            true => format!("Something is missing after `{last}`."),
            false if self.before.is_empty() => "Tumble cannot read this line.".to_owned(),
            false => format!("Tumble did not expect `{}` here.", self.found),
        };
        let wants_value =
            [Rule::expression, Rule::primary, Rule::dice, Rule::negate].iter().any(|&rule| self.expects(rule));
        let fallback = || match wants_value {
            true => "A number, dice, a name or \"text\" goes here.".to_owned(),
            false => "Look for a missing comma or `+`. Two statements on one line need `;` between them.".to_owned(),
        };
        let shape = shape(first_word(self.statement))
            .filter(|_| !wants_value || is_one_of(self.last_word(), &["say", "refuse", "pass"]));
        Diagnostic::new(message).help(shape.unwrap_or_else(fallback))
    }
}

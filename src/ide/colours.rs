//! Colours, from the tree alone. Each node paints over the one that it is in.

use std::ops::Range;

use super::Analysis;
use crate::name::is_in_word;
use crate::source;
use crate::syntax::tree::SyntaxNode;
use crate::syntax::{Keyword, QUOTES, Rule, first_word, starts_with_dice};

/// What a piece of text is. Prose, operators and plain names have no colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Colour {
    /// One of the language's own words.
    Keyword,
    /// From a `#` to the end of its line.
    Comment,
    /// Text in quotation marks.
    Text,
    /// A number, a row's key or a unit of time.
    Number,
    /// Dice.
    Dice,
    /// What is being declared, rolled on or called.
    Name,
    /// The name of an argument, a credit or a column.
    Label,
    /// The brackets, bars and escapes in a row or a text.
    Markup,
    /// A colon command that the prompt does not have.
    Mistake,
}

/// Some text of one colour, within one line.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Token {
    /// Its bytes.
    pub range: Range<usize>,
    /// What it is.
    pub colour: Colour,
}

#[derive(Clone, Copy, PartialEq)]
enum Paint {
    Plain,
    /// Keywords have no nodes, and nor has anything in a broken line, so each word here is judged by itself.
    Code,
    Solid(Colour),
}

impl Analysis {
    /// The coloured parts of the text, in order. None overlaps another.
    pub fn colours(&self) -> Vec<Token> {
        let (text, mut before) = (self.text(), Rule::file);
        let mut paints = vec![Paint::Plain; text.len()];
        for node in self.tree.root().descendants() {
            paint(node, before).into_iter().for_each(|paint| paints[node.range()].fill(paint));
            before = node.rule();
        }
        let (mut tokens, mut done) = (Vec::new(), 0);
        let mut push = |part: &str, colour| {
            tokens.extend((!part.is_empty()).then(|| Token { range: self.tree.source.span_of(part).range(), colour }));
        };
        for run in paints.chunk_by(Paint::eq) {
            let written = &text[done..done + run.len()];
            done += run.len();
            match run[0] {
                Paint::Plain => {}
                Paint::Code => words(written).for_each(|(word, colour)| push(word, colour)),
                Paint::Solid(colour) => source::lines(written).for_each(|line| push(source::trim(line), colour)),
            }
        }
        tokens
    }
}

/// `None` keeps the paint of what it is in. `before` is the rule of the node that starts just before it.
fn paint(node: SyntaxNode, before: Rule) -> Option<Paint> {
    use Rule as R;
    Some(Paint::Solid(match node.rule() {
        R::comment => Colour::Comment,
        R::string | R::in_quotes | R::quoted | R::library | R::test_name | R::credit_value => Colour::Text,
        R::unmatched if node.text().starts_with(QUOTES) => Colour::Text,
        R::number | R::unit | R::key | R::weight => Colour::Number,
        R::dice | R::prose_roll => Colour::Dice,
        R::title | R::table_name => Colour::Name,
        R::name if before == R::head || node.tree.source.text[node.range().end..].starts_with('(') => Colour::Name,
        R::heading => Colour::Label,
        R::bracket | R::code | R::bar | R::dashes | R::bullet | R::carry | R::escape | R::article | R::link => {
            Colour::Markup
        }
        R::row | R::carried_on | R::text | R::text_line | R::line_of_text => return Some(Paint::Plain),
        R::stray | R::cut_short | R::broken_part | R::name | R::field => return Some(Paint::Plain),
        R::prose_dice | R::die | R::odd_die | R::whole | R::amount | R::decimal => return None,
        R::modifier | R::sifts | R::trims | R::counts | R::failures => return None,
        R::compare | R::add | R::subtract | R::multiply | R::word | R::choice | R::kept => return None,
        R::unmatched | R::loose_word | R::in_square | R::prose_inside => return None,
        _ => return Some(Paint::Code),
    }))
}

fn words(code: &str) -> impl Iterator<Item = (&str, Colour)> {
    let mut rest = code;
    let all = std::iter::from_fn(move || {
        let word = first_word(&rest[rest.find(is_in_word)?..]);
        rest = &code[word.as_ptr().addr() - code.as_ptr().addr() + word.len()..];
        Some((word, rest))
    });
    all.filter_map(|(word, after)| match Keyword::named(word) {
        _ if after.starts_with(':') => Some((word, Colour::Label)),
        Some(_) => Some((word, Colour::Keyword)),
        None if starts_with_dice(word) => Some((word, Colour::Dice)),
        None => word.starts_with(char::is_numeric).then_some((word, Colour::Number)),
    })
}

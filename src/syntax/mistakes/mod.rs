//! Finds what the grammar's catch-all rules took in, and says what is wrong with each.

mod explain;
pub mod mending;

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::grammar::{self, Grammar, Rule};
use super::keyword::{Keyword, first_word};
use super::outline;
use super::tree::{SyntaxNode, Tree};
use crate::diagnostic::Diagnostic;
use crate::limits;
use crate::source::{self, Source, Span};

/// Also tells whether the text stops inside a block or a bracket, so that more lines could complete it.
pub fn find(tree: &Tree) -> (Vec<Diagnostic>, bool) {
    let (mut mistakes, mut is_unfinished, mut last_missing) = (Vec::new(), false, None);
    for node in tree.root().descendants() {
        let is_last = || node.range().end == tree.source.text.len();
        // Placing a mistake well can take a pass over the whole text, which is spent only on those that are shown.
        let is_shown = mistakes.len() <= limits::MESSAGES;
        mistakes.push(match node.rule() {
            Rule::stray => {
                let line = source::trim(source::first_line(node.text()));
                let mistake = || explain::stray_line(&tree.source, line).at(tree.source.span_of(line));
                invisible_mark(&tree.source, Rule::lone_head, line).unwrap_or_else(mistake)
            }
            // Every block that is open there lacks its `end`, and the innermost speaks for them all.
            Rule::missing_end | Rule::cut_short if last_missing.replace(node.range()) != Some(node.range()) => {
                is_unfinished |= is_last() && node.rule() == Rule::missing_end;
                missing_end(node, is_shown)
            }
            Rule::overflow => return ([mistakes, vec![limits::too_nested().at(node.span())]].concat(), false),
            rule if rule.is_broken() => match (node.child(Rule::unmatched), node.descendants().next_back()) {
                (_, Some(last)) if last.rule() == Rule::overflow => continue,
                (Some(bracket), _) => {
                    let rest = if is_shown { &tree.source.text[bracket.range().start..] } else { bracket.text() };
                    unmatched(&tree.source, rest, rule == Rule::broken_part, &mut is_unfinished)
                }
                _ => broken(node),
            },
            _ => continue,
        });
        if mistakes.len() >= limits::MISTAKES {
            break;
        }
    }
    (mistakes, is_unfinished)
}

/// Where a rule gave up on some text, and what it had hoped for there.
struct Failure {
    offset: usize,
    expected: Vec<Rule>,
}

/// `None` if it does not fail, or fails only at the cap on nesting.
fn failure(rule: Rule, text: &str) -> Option<Failure> {
    let error = Grammar::parse(rule, text).err()?;
    let (InputLocation::Pos(offset) | InputLocation::Span((offset, _))) = error.location;
    let ErrorVariant::ParsingError { positives, negatives } = error.variant else { return None };
    (!negatives.contains(&Rule::too_deep)).then_some(Failure { offset, expected: positives })
}

fn read_again_as(broken: Rule) -> Option<Rule> {
    match broken {
        Rule::broken_head => Some(Rule::lone_head),
        Rule::broken_effect_line => Some(Rule::lone_effect_line),
        Rule::broken_part => Some(Rule::lone_part),
        Rule::broken_statement => Some(Rule::lone_statement),
        _ => None,
    }
}

fn broken(node: SyntaxNode) -> Diagnostic {
    let (source, span) = (&*node.tree.source, node.span());
    let Some(rule) = read_again_as(node.rule()) else { return explain::crowded_end().at(span) };
    let text = if rule == Rule::lone_part { node.text() } else { source.slice(span) };
    match failure(rule, text) {
        Some(Failure { offset, expected }) => invisible_mark(source, rule, text)
            .unwrap_or_else(|| explain::explain(source, rule, text, offset, &expected)),
        // What is sound by itself is in the wrong place, or too deep in.
        None => explain::outside_block(text).unwrap_or_else(limits::too_nested).at(span),
    }
}

/// The mistake, if `text` would be a sound `rule` but for a soft hyphen or the like inside a word.
fn invisible_mark(source: &Source, rule: Rule, text: &str) -> Option<Diagnostic> {
    let word = text.split(char::is_whitespace).find(|word| source::trim(word).contains(source::is_invisible))?;
    Grammar::parse(rule, &source::evened(text)).is_ok().then(|| {
        Diagnostic::new("There is an invisible mark inside this, such as a web page leaves where it may break a line.")
            .at(source.span_of(word))
            .help("Delete it, and type it again.")
    })
}

/// The mistake in a line whose brackets stop matching where `rest` starts.
fn unmatched(source: &Source, rest: &str, is_in_prose: bool, is_unfinished: &mut bool) -> Diagnostic {
    let first = |text: &'_ str| source.span_of(&text[..text.ceil_char_boundary(1)]);
    if rest.starts_with([')', ']', '}']) {
        let closer = &rest[..1];
        let help = match is_in_prose {
            true => format!("Add the bracket that opens it, or write `\\{closer}` if you mean the character itself."),
            false => "Take it out, or add the bracket that opens it.".to_owned(),
        };
        return Diagnostic::new(format!("This `{closer}` closes nothing.")).at(first(rest)).help(help);
    }
    let Some(innermost) = failure(if is_in_prose { Rule::closed_prose } else { Rule::closed_code }, rest) else {
        return limits::too_nested().at(first(rest));
    };
    let (rest, holds_prose) = (&rest[innermost.offset..], innermost.expected.contains(&Rule::in_square));
    let span = first(rest);
    let line = source::first_line(rest).trim_end();
    let line_end = source.span_of(&line[line.len()..]);
    let (opener, closer) = match source.slice(span) {
        "[" if source.text[..span.start as usize].ends_with('\u{1b}') => {
            let help = "Take it out, or copy the text again without its colours.";
            return Diagnostic::new("This is a terminal's colour code.").at(span).help(help);
        }
        "(" => ('(', ')'),
        "[" => ('[', ']'),
        "{" => ('{', '}'),
        _ => {
            let help = "Add `\"` where it ends. To carry it on to the next line, end this one with `\\`.";
            return Diagnostic::new("This text has no closing quotation mark.").at(span).help(help).fix(line_end, "\"");
        }
    };
    let inside = grammar::read(if holds_prose { Rule::prose_inside } else { Rule::code_inside }, &rest[1..]);
    *is_unfinished |= inside.is_some_and(|inside| source.span_of(inside.as_str()).end as usize == source.text.len());
    let help = match holds_prose || opener == '{' {
        true => format!("Add the `{closer}`, or write `\\{opener}` if you mean the character itself."),
        false => format!("Add the `{closer}`."),
    };
    Diagnostic::new(format!("This `{opener}` is never closed.")).at(span).help(help).fix(line_end, closer)
}

fn missing_end(place: SyntaxNode, is_shown: bool) -> Diagnostic {
    let source = &*place.tree.source;
    let mut open = place.ancestors().take_while(|node| node.rule() != Rule::code).filter(|node| node.rule().is_block());
    let innermost = open.next().unwrap_or(place);
    let outermost = is_shown.then(|| open.last()).flatten().unwrap_or(innermost);
    // A block that is closed by an `end` indented less than itself is the likeliest to be missing its own.
    let outdent = |block: SyntaxNode| {
        let end = block.child(Rule::end).filter(|_| block.rule().is_block())?;
        (indentation(end)? < indentation(block)?).then_some(end.index)
    };
    let suspect =
        outermost.descendants().filter_map(|block| Some((outdent(block)?, block))).min_by_key(|(end, _)| *end);
    let block = suspect.map_or(innermost, |(_, block)| block);
    let mistake = Diagnostic::new(format!("This `{}` has no `end`.", first_word(block.text())))
        .label(first_line(block), "it starts here")
        .help("Add a line that says `end` where it should finish.");
    if !is_shown {
        return mistake;
    }
    let next = source::trim(source::first_line(&source.text[place.range().start..]));
    let (gap, ends) = mending::missing_ends(place, block);
    let mistake = match outline::head(next) {
        Some(_) if place.rule() == Rule::cut_short => mistake
            .label(source.span_of(next), "this looks like something new")
            .help(format!("Add a line that says `end` above it. If it is a row, start it with a dash: `- {next}`.")),
        Some((Keyword::Variable | Keyword::Stat, _)) => mistake
            .label(source.span_of(next), "and this can only stand outside it")
            .help("Add the `end`. If this line belongs inside, start it with `let`."),
        Some(_) => mistake.label(source.span_of(next), "and something new starts here"),
        None => mistake,
    };
    mistake.fix(gap, ends)
}

/// All of `block` that comes before its body.
fn first_line(block: SyntaxNode) -> Span {
    let head = block.children().take_while(|part| !matches!(part.rule(), Rule::block | Rule::arm));
    block.span().to(block.child(Rule::head).or(head.last()).unwrap_or(block).span())
}

/// How far `node` is indented, if it starts its line.
fn indentation(node: SyntaxNode) -> Option<usize> {
    let before = node.tree.source.text[..node.range().start].chars().rev().take_while(|mark| source::is_blank(*mark));
    before.filter(|mark| !source::is_invisible(*mark)).position(|mark| matches!(mark, '\n' | '\r'))
}

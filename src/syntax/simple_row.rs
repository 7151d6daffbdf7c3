//! The one way round the grammar, which would take ten times as long over the rows that big tables are made of.
//!
//! A simple row has cells of words and `[Name]`s, and perhaps a key such as `7.` or `3-5`, or a whole weight. Anything
//! in doubt is left to the grammar, and a property test holds the rest to it.

use super::grammar::Rule;
use super::keyword::Keyword;
use super::tree::Slot;
use crate::source;

/// The bytes that are prose wherever they stand. A digit, `%` or `F` could make dice of a `d`.
const IS_PROSE: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], b' ');
    while byte <= b'~' {
        table[byte as usize] = !matches!(byte, b'['..=b'^' | b'{'..=b'}' | b'`' | b'/' | b'0'..=b'9' | b'%' | b'F');
        byte += 1;
    }
    table
};

/// Adds the nodes of the row on the line after `done`, if it is simple, and gives where it ends.
pub fn read(text: &str, done: usize, nodes: &mut Vec<Slot>) -> Option<usize> {
    let row = nodes.len();
    let end = add(text, done, nodes);
    match end {
        Some(end) => (nodes[row].end, nodes[row].after) = (end as u32, nodes.len() as u32),
        None => nodes.truncate(row),
    }
    end
}

fn add(text: &str, done: usize, nodes: &mut Vec<Slot>) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut push = |rule, start: usize, end: usize, inside: usize| {
        nodes.push(Slot { rule, start: start as u32, end: end as u32, after: (nodes.len() + 1 + inside) as u32 });
    };
    let mut at = run(bytes, done, |byte| matches!(byte, b'\n' | b'\r' | b' '));
    push(Rule::row, at, at, 0);
    if let Some((_, _, length)) = key(&text[at..]) {
        push(Rule::key, at, at + length, 0);
        at = run(bytes, at + length, |byte| byte == b' ');
    } else if !starts_plainly(&text[at..]) {
        return None;
    }
    loop {
        at = run(bytes, at, |byte| IS_PROSE[usize::from(byte)]);
        match bytes.get(at) {
            None | Some(b'\n' | b'\r') => return Some(at),
            Some(b'0'..=b'9' | b'%' | b'F') if !bytes[at - 1].eq_ignore_ascii_case(&b'd') => {
                at = run(bytes, at + 1, |byte| byte.is_ascii_digit())
            }
            Some(b'[') => {
                let end = run(bytes, at + 1, |byte| byte.is_ascii_alphanumeric() || matches!(byte, b' ' | b'_'));
                (bytes.get(end) == Some(&b']') && bytes.get(end + 1) != Some(&b'(')).then_some(())?;
                is_title(&text[at + 1..end]).then_some(())?;
                push(Rule::bracket, at, end + 1, 2);
                push(Rule::mention, at + 1, end, 1);
                push(Rule::title, at + 1, end, 0);
                at = end + 1;
            }
            Some(b'|') => {
                push(Rule::bar, at, at + 1, 0);
                at += 1;
            }
            Some(b'^') => {
                let end = run(bytes, at + 1, |byte| byte.is_ascii_digit());
                (end > at + 1 && matches!(bytes.get(end), None | Some(b'\n' | b'\r'))).then_some(())?;
                push(Rule::weight, at, end, 1);
                push(Rule::decimal, at + 1, end, 0);
                at = end;
            }
            Some(_) => {
                let is_prose = |mark: &char| !mark.is_ascii() && !source::is_blank(*mark);
                at += text[at..].chars().next().filter(is_prose)?.len_utf8();
            }
        }
    }
}

/// Where the bytes that pass `test` stop.
fn run(bytes: &[u8], from: usize, test: impl Fn(u8) -> bool) -> usize {
    bytes[from..].iter().position(|byte| !test(*byte)).map_or(bytes.len(), |length| from + length)
}

/// The two numbers and the length of a key such as `7.` or `3-5`, if `line` is one and nothing but plain words follow.
pub fn key(line: &str) -> Option<(&str, Option<&str>, usize)> {
    fn digits(text: &str) -> Option<(&str, &str)> {
        let length = text.bytes().take_while(u8::is_ascii_digit).count();
        (1..10).contains(&length).then(|| text.split_at(length))
    }
    let (from, rest) = digits(line)?;
    let (to, rest) = rest.strip_prefix('-').and_then(digits).map_or((None, rest), |(to, rest)| (Some(to), rest));
    let rest = rest.strip_prefix(['.', ')', ':']).unwrap_or(rest);
    let is_whole = rest.is_empty() || starts_plainly(rest.strip_prefix(' ')?.trim_start_matches(' '));
    is_whole.then_some((from, to, line.len() - rest.len()))
}

/// Whether `text` could not be a keyword, a comment, a bullet or any part of a key.
fn starts_plainly(text: &str) -> bool {
    let word = &text[..text.bytes().take_while(u8::is_ascii_alphabetic).count()];
    text.starts_with(|first: char| first.is_alphabetic() || first == '[') && Keyword::named(word).is_none()
}

/// Whether these words are only a name, with no count or condition.
fn is_title(words: &str) -> bool {
    let is_plain = |word: &str| word.len() > 1 && !word.contains(char::is_numeric) && Keyword::named(word).is_none();
    !words.is_empty() && (!words.bytes().any(|byte| byte == b' ') || words.split(' ').all(is_plain))
}

//! The text that a command prints, and its marks. Everything is written straight into one buffer.

use std::ops::Range;

use super::english::Reword;
use crate::diagnostic::Fallible;
use crate::limits;
use crate::number::Number;
use crate::program::joining::{self, Piece};
use crate::world::{Mark, MarkKind, Text};

/// Printed for a roll at the prompt that comes to no words at all.
pub const BLANK: &str = "(nothing)";

/// The marks that follow a word with no space between.
const CLINGING: [char; 7] = [',', '.', ';', ':', '!', '?', ')'];

/// What must come before the next words, if any follow.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Gap {
    #[default]
    None,
    /// Something came to no words, so the spaces and commas on either side close up.
    Blank,
    Space,
    Line,
    /// A new line, even in the middle of a row.
    Break,
}

#[derive(Debug, Default)]
pub struct Page {
    /// Results pile up here until the caller clears it.
    pub text: String,
    /// Where this result starts.
    result_start: usize,
    /// How long the text may grow. Notices and spaces that are dropped count as written, since they were as much work.
    longest: usize,
    /// Where this result starts, or the passage that is being written.
    start: usize,
    pub(super) gap: Gap,
    /// Where each `a/an` ends whose next word has not been looked at yet.
    articles: Vec<usize>,
    /// In the order that they end. Those of rolls are kept only with the tree of rolls.
    pub(super) marks: Vec<Mark>,
    /// Tells this result's marks from those that values bring from an earlier one.
    pub(super) result_id: u64,
    /// What handlers have said, held back until the sentence under way is finished.
    pub(super) notices: Vec<Text>,
    /// The passages that are waiting to be joined.
    pub(super) passages: Vec<Passage>,
    /// Holds text that is being moved.
    spare: String,
}

/// What a passage puts back when it ends.
#[derive(Clone, Copy)]
pub struct Opening {
    start: usize,
    gap: Gap,
    marks: usize,
}

/// Text that was written as if nothing stood before or after it: where it lies, and which marks are its own.
#[derive(Clone, Debug)]
pub struct Passage {
    range: Range<usize>,
    marks: Range<usize>,
}

/// How passages are to be joined.
#[derive(Clone, Copy)]
pub enum Joining<'h> {
    Row { headings: &'h [String] },
    List,
}

impl Page {
    pub(super) fn new() -> Page {
        Page { longest: limits::VALUE_BYTES, ..Page::default() }
    }

    /// The text of the latest result.
    pub fn result(&self) -> &str {
        self.text.get(self.result_start..).unwrap_or_default()
    }

    /// Its marks, counted from its start.
    pub(super) fn take_marks(&mut self) -> Vec<Mark> {
        self.marks_within(0, self.result_start..self.text.len())
    }

    /// The latest result, without a line that is still being written.
    pub(super) fn finished_lines(&self) -> &str {
        let text = self.result();
        if self.gap == Gap::Line { text } else { text.rsplit_once('\n').map_or("", |(lines, _)| lines) }
    }

    #[inline]
    pub(super) fn begin(&mut self) {
        (self.result_start, self.start, self.gap) = (self.text.len(), self.text.len(), Gap::None);
        self.longest = self.text.len() + limits::VALUE_BYTES;
        self.articles.clear();
        self.marks.clear();
    }

    /// Starts on the lines that follow the result, which are as long as it may be.
    pub(super) fn begin_afterword(&mut self) {
        (self.gap, self.longest) = (Gap::None, self.text.len() + limits::VALUE_BYTES);
    }

    #[inline]
    pub(super) fn finish(&mut self) -> Fallible<()> {
        self.settle_articles(self.start);
        if self.gap == Gap::Blank {
            self.close_up();
        }
        self.check_size()
    }

    #[inline]
    pub(super) fn check_size(&self) -> Fallible<()> {
        if self.text.len() > self.longest { Err(limits::value_too_big()) } else { Ok(()) }
    }

    #[inline]
    pub(super) fn write(&mut self, words: &str) {
        if self.gap == Gap::None { self.text.push_str(words) } else { self.write_after_gap(words) }
    }

    /// Writes a value's words, with the marks that it was given in this result.
    #[inline]
    pub(super) fn write_marked(&mut self, text: &Text) {
        self.write(text);
        for Mark { range, kind } in text.marks(self.result_id) {
            let from_end = |offset: usize| self.text.len().saturating_sub(text.len() - offset).max(self.start);
            self.marks.push(Mark { range: from_end(range.start)..from_end(range.end), kind: kind.clone() });
        }
    }

    pub(super) fn write_literal(&mut self, mark: char) {
        // It closes no emphasis round a blank.
        self.gap = if self.gap == Gap::Blank && mark == '*' { Gap::None } else { self.gap };
        self.write(mark.encode_utf8(&mut [0; 4]));
        if let Some(before) = self.text[self.start..].strip_suffix(mark) {
            self.marks.push(Mark { range: self.start + before.len()..self.text.len(), kind: MarkKind::Literal });
        }
    }

    /// Dice in prose: the author's words, and then the total.
    pub(super) fn write_roll(&mut self, written: &str, total: Number) {
        self.write(written);
        self.text.push_str(" (");
        total.write_to(&mut self.text);
        self.text.push(')');
    }

    #[inline(never)]
    pub(super) fn write_number(&mut self, number: Number) {
        if self.gap == Gap::None {
            number.write_to(&mut self.text)
        } else {
            self.write_with_gap(|text| number.write_to(text))
        }
    }

    /// Writes whatever `write` adds to a text.
    #[inline]
    pub(super) fn write_with(&mut self, write: impl FnOnce(&mut String)) {
        if self.gap == Gap::None { write(&mut self.text) } else { self.write_with_gap(write) }
    }

    #[inline(never)]
    fn write_with_gap(&mut self, write: impl FnOnce(&mut String)) {
        let mut words = std::mem::take(&mut self.spare);
        words.clear();
        write(&mut words);
        self.write(&words);
        self.spare = words;
    }

    /// Other words for `text`, in room that is used again.
    pub(super) fn reworded(&mut self, text: &str, reword: Reword) -> &str {
        self.spare.clear();
        reword(text, &mut self.spare);
        &self.spare
    }

    #[inline(never)]
    fn write_after_gap(&mut self, written: &str) {
        let words = match self.gap {
            Gap::Blank => self.after_blank(written),
            Gap::Break => written.trim_start_matches(' '),
            _ => written,
        };
        let so_far = &self.text[self.start..];
        let is_at_line_start = so_far.is_empty() || so_far.ends_with('\n');
        self.longest = self.longest.saturating_sub(written.len() - words.len());
        if words.is_empty() {
            return;
        }
        let clings = words.starts_with(CLINGING);
        match std::mem::take(&mut self.gap) {
            Gap::Blank if clings || (words.starts_with('\n') && !is_at_line_start) => self.close_up(),
            Gap::Blank if words.starts_with("and ") && so_far.ends_with(", ") => {
                self.close_up();
                self.text.push(' ');
            }
            Gap::Space if !clings && !is_at_line_start && !so_far.ends_with(' ') && !words.starts_with([' ', '\n']) => {
                self.text.push(' ')
            }
            Gap::Line if !so_far.is_empty() => self.text.push('\n'),
            Gap::Break if !clings && !is_at_line_start => {
                self.cut_back(so_far.trim_end_matches(' ').len());
                self.text.extend((!words.starts_with('\n')).then_some('\n'));
            }
            _ => {}
        }
        self.text.push_str(words);
    }

    /// What is left of the words after a blank. Emphasis round nothing goes, and so does a line with nothing on it.
    fn after_blank<'w>(&mut self, mut words: &'w str) -> &'w str {
        let so_far = &self.text[self.start..];
        let stars = so_far.bytes().rev().zip(words.bytes()).take(3).take_while(|pair| *pair == (b'*', b'*')).count();
        let is_escaped =
            self.marks.last().is_some_and(|mark| mark.kind == MarkKind::Literal && mark.range.end == self.text.len());
        if stars > 0
            && !is_escaped
            && !so_far[..so_far.len() - stars].ends_with(|last: char| !last.is_whitespace() && last != '*')
        {
            words = &words[stars..];
            self.cut_back(so_far.len() - stars);
        }
        let so_far = &self.text[self.start..];
        match (empty_line(so_far), words.trim_start_matches(' ').strip_prefix('\n')) {
            (Some(start), Some(rest)) => {
                let is_between_paragraphs = start == 0 || so_far[..start].ends_with("\n\n");
                self.cut_back(start);
                if is_between_paragraphs { rest.trim_start_matches('\n') } else { rest }
            }
            (Some(_), None) => words.trim_start_matches([' ', ',']),
            _ if so_far.ends_with([' ', '(']) => words.trim_start_matches(' '),
            _ => words,
        }
    }

    /// Takes back the space, the comma or the new line that led up to a blank.
    #[inline(never)]
    fn close_up(&mut self) {
        let so_far = &self.text[self.start..];
        let kept = match empty_line(so_far) {
            Some(start) => so_far[..start].trim_end_matches('\n'),
            None => so_far.strip_suffix(", ").unwrap_or(so_far).trim_end_matches(' '),
        };
        self.cut_back(kept.len());
    }

    fn cut_back(&mut self, kept: usize) {
        let end = self.start + kept;
        self.longest = self.longest.saturating_sub(self.text.len() - end);
        self.text.truncate(end);
        for mark in self.marks.iter_mut().rev().take_while(|mark| mark.range.end > end) {
            mark.range = mark.range.start.min(end)..end;
        }
    }

    /// Sets the gap, if anything has been written since the text was `length` long.
    #[inline]
    pub(super) fn follow(&mut self, length: usize, gap: Gap) {
        if self.gap != Gap::Break && self.text.len() != length {
            if self.gap == Gap::Blank && gap == Gap::Line {
                self.close_up();
            }
            self.gap = gap;
        }
    }

    /// Ends a part of a row, which began when the text was `length` long.
    #[inline]
    pub(super) fn end_part(&mut self, length: usize) {
        match self.gap {
            Gap::None if self.text.len() == length => self.gap = Gap::Blank,
            Gap::Space | Gap::Line if self.text.len() != length => self.gap = Gap::None,
            _ => {}
        }
    }

    pub(super) fn write_line(&mut self, line: &Text) {
        self.gap = Gap::Line;
        self.write_marked(line);
        self.gap = Gap::Line;
    }

    pub(super) fn hold_notice(&mut self, notice: Text) -> Fallible<()> {
        self.longest = self.longest.saturating_sub(notice.len());
        self.notices.extend(Some(notice).filter(|notice| !notice.is_empty()));
        self.check_size()
    }

    #[cold]
    pub(super) fn write_notices(&mut self) {
        for notice in std::mem::take(&mut self.notices) {
            self.longest += notice.len();
            self.write_line(&notice);
        }
    }

    pub(super) fn write_article(&mut self, capital: bool) {
        self.write(if capital { "A" } else { "a" });
        self.articles.push(self.text.len());
    }

    /// Makes each "a" after `from` into "an" where the next word needs it. One with no next word yet waits.
    #[inline]
    pub(super) fn settle_articles(&mut self, from: usize) {
        if self.articles.last().is_some_and(|&end| end > from) {
            self.settle(from);
        }
    }

    #[inline(never)]
    fn settle(&mut self, from: usize) {
        let first = self.articles.partition_point(|&end| end <= from);
        let (start, mut waiting, mut grown) = (self.articles[first], first, Vec::new());
        self.spare.clear();
        self.spare.push_str(&self.text[start..]);
        self.text.truncate(start);
        let mut copied = 0;
        for index in first..self.articles.len() {
            let end = self.articles[index];
            self.text.push_str(&self.spare[copied..end - start]);
            copied = end - start;
            match super::english::takes_an(&self.spare[copied..]) {
                Some(true) => {
                    self.text.push('n');
                    grown.extend((!self.marks.is_empty()).then_some(end));
                }
                Some(false) => {}
                None => {
                    self.articles[waiting] = self.text.len();
                    waiting += 1;
                }
            }
        }
        self.articles.truncate(waiting);
        self.text.push_str(&self.spare[copied..]);
        let moved = |offset: usize| offset + grown.partition_point(|&end| end <= offset);
        for mark in self.marks.iter_mut().rev().take_while(|mark| mark.range.end >= start) {
            mark.range = moved(mark.range.start)..moved(mark.range.end);
        }
    }

    /// Marks all that has been written since the text was `length` long, and gives it.
    pub(super) fn mark(&mut self, length: usize, kind: MarkKind) -> &str {
        let words = self.text[self.text.floor_char_boundary(length)..].trim_start();
        self.marks.push(Mark { range: self.text.len() - words.len()..self.text.len(), kind });
        words
    }

    /// Takes out the marks from index `first`, counted from the start of `range`.
    fn marks_within(&mut self, first: usize, range: Range<usize>) -> Vec<Mark> {
        let within = |offset: usize| self.text.floor_char_boundary(offset.clamp(range.start, range.end)) - range.start;
        let moved = |Mark { range, kind }| Mark { range: within(range.start)..within(range.end), kind };
        self.marks.drain(first..).map(moved).collect()
    }

    #[inline]
    pub(super) fn open(&mut self) -> Opening {
        let start = std::mem::replace(&mut self.start, self.text.len());
        Opening { start, gap: std::mem::take(&mut self.gap), marks: self.marks.len() }
    }

    /// Ends a passage, and leaves its words where they are.
    #[inline]
    pub(super) fn close(&mut self, opening: Opening) -> Passage {
        if self.articles.last().is_some_and(|&end| end > self.start) {
            self.settle(self.start);
            self.articles.truncate(self.articles.partition_point(|&end| end <= self.start));
        }
        if self.gap == Gap::Blank {
            self.close_up();
        }
        let passage = Passage { range: self.start..self.text.len(), marks: opening.marks..self.marks.len() };
        (self.start, self.gap) = (opening.start, opening.gap);
        passage
    }

    #[inline]
    pub(super) fn words_of(&self, passage: &Passage) -> &str {
        &self.text[passage.range.clone()]
    }

    /// Takes the latest passage off the page, as a value.
    #[inline]
    pub(super) fn cut(&mut self, passage: Passage) -> Text {
        let words = self.words_of(&passage).into();
        let text = match passage.marks.is_empty() {
            true => Text::Plain(words),
            false => Text::marked(words, self.marks_within(passage.marks.start, passage.range.clone()), self.result_id),
        };
        self.erase(passage);
        text
    }

    #[inline]
    pub(super) fn erase(&mut self, passage: Passage) {
        self.text.truncate(passage.range.start);
        self.marks.truncate(passage.marks.start);
    }

    /// Writes the waiting passages from index `first` again, as one text.
    pub(super) fn join(&mut self, first: usize, how: Joining) {
        let (mut all, mut spare) = (std::mem::take(&mut self.passages), std::mem::take(&mut self.spare));
        let passages = &all[first..];
        let (start, first_mark) = passages
            .first()
            .map_or((self.text.len(), self.marks.len()), |first| (first.range.start, first.marks.start));
        spare.clear();
        spare.push_str(&self.text[start..]);
        self.text.truncate(start);
        let marks = self.marks.split_off(first_mark);
        let words = |passage: &Passage| &spare[passage.range.start - start..passage.range.end - start];
        let is_lines = matches!(how, Joining::List) && joining::is_sentences(passages.iter().map(words));
        self.gap = if is_lines { Gap::Break } else { self.gap };
        let write = |piece| match piece {
            Piece::Words(words) => self.write(words),
            Piece::Item(index) => {
                let passage = &passages[index];
                self.write(words(passage));
                for Mark { range, kind } in &marks[passage.marks.start - first_mark..passage.marks.end - first_mark] {
                    let moved = |offset: usize| (self.text.len() + offset).saturating_sub(passage.range.end);
                    self.marks.push(Mark { range: moved(range.start)..moved(range.end), kind: kind.clone() });
                }
            }
        };
        match how {
            Joining::Row { headings } => joining::row(passages.iter().map(words), headings, write),
            Joining::List => joining::list(passages.iter().map(words), write),
        }
        self.gap = if is_lines { Gap::Break } else { self.gap };
        all.truncate(first);
        (self.passages, self.spare) = (all, spare);
    }
}

/// Where the last line of `text` starts, if it holds no more than the mark of an item or a heading.
fn empty_line(text: &str) -> Option<usize> {
    const LONGEST_MARK: usize = 16;
    let near = &text[text.ceil_char_boundary(text.len().saturating_sub(LONGEST_MARK))..];
    let line = near.rsplit_once('\n').map(|(_, line)| line).or((near.len() == text.len()).then_some(text))?;
    let is_marked = line.ends_with(' ') && matches!(line.trim(), "" | "-" | "##" | "###" | "####");
    (line.is_empty() || is_marked).then(|| text.len() - line.len())
}

//! Which of the lines that start with a number are the rows of one table.
//!
//! The others are sub-lists, text that wrapped just before a number, prose, or the next table.

use super::keys::{Mark, end};
use super::numbered::Numbered;
use crate::convert::import::block::ends_sentence;

/// How many numbered lines ahead the next row is looked for.
const LOOKAHEAD: usize = 24;

enum Verdict {
    Row,
    /// Part of the text of the row above.
    Inside,
    End,
}

/// The rows of the table that starts at the first of `candidates`.
pub fn rows<'a>(candidates: &'a [Numbered<'a>]) -> Vec<&'a Numbered<'a>> {
    let Some((first, mut rest)) = candidates.split_first() else { return Vec::new() };
    let mut rows = vec![first];
    let mut chain = Chain { first, last: first, length: 1, aside: None };
    while let Some((this, ahead)) = rest.split_first() {
        match chain.judge(this, ahead) {
            Verdict::Row => {
                rows.push(this);
                chain = Chain { last: this, length: rows.len(), aside: None, ..chain };
            }
            Verdict::Inside => chain.aside = Some(this),
            Verdict::End => break,
        }
        rest = ahead;
    }
    rows
}

struct Chain<'a> {
    first: &'a Numbered<'a>,
    last: &'a Numbered<'a>,
    length: usize,
    /// The latest numbered line inside the last row.
    aside: Option<&'a Numbered<'a>>,
}

impl Chain<'_> {
    fn judge(&self, this: &Numbered, ahead: &[Numbered]) -> Verdict {
        let crosses_heading = !self.first.line.is_heading() && this.headings > self.last.headings;
        if self.holds_under(this) {
            return if crosses_heading { Verdict::End } else { Verdict::Inside };
        }
        let peers = ahead.iter().take(LOOKAHEAD).filter(|next| !self.holds_under(next));
        let peers: Vec<_> = peers.filter(|next| self.is_alike(next)).take(3).collect();
        if crosses_heading {
            let carries_on = this.follows(self.last) && self.is_alike(this) && self.length > 1;
            return if carries_on { Verdict::Row } else { Verdict::End };
        }
        if this.follows(self.last) {
            self.in_sequence(this, &peers)
        } else if self.is_flat_sub_list(this, ahead) {
            Verdict::Inside
        } else {
            self.out_of_sequence(this, &peers)
        }
    }

    /// A sub-list that has lost its indent: it counts from 1 right under a row, and then the rows carry on.
    fn is_flat_sub_list(&self, this: &Numbered, ahead: &[Numbered]) -> bool {
        if self.aside.is_some_and(|aside| this.follows(aside) && this.index == aside.index + 1) {
            return true;
        }
        let steps = std::iter::once(this).chain(ahead).zip(ahead).take(LOOKAHEAD);
        let after = steps.into_iter().find(|(last, next)| !next.follows(last)).map(|(_, next)| next);
        this.opening.from() == 1
            && self.last.opening.from() > 1
            && this.index == self.last.index + 1
            && after.is_some_and(|next| next.follows(self.last) && self.is_alike(next))
    }

    fn holds_under(&self, this: &Numbered) -> bool {
        this.is_under(self.first) && this.is_under(self.last)
    }

    fn is_alike(&self, this: &Numbered) -> bool {
        this.is_written_like(self.last) || this.is_written_like(self.first)
    }

    fn rows_end_cleanly(&self) -> bool {
        ends_sentence(self.first.opening.text) || self.length > 1 && !self.last.after_unfinished
    }

    /// The last row has had fewer lines than those above it.
    fn is_short_of_cells(&self, this: &Numbered) -> bool {
        (this.index - self.last.index) * (self.length - 1) < self.last.index - self.first.index
    }

    /// The last row's key stood alone, and its text has yet to come.
    fn awaits_text(&self, this: &Numbered) -> bool {
        self.last.opening.mark == Mark::Alone && this.index == self.last.index + 1
    }

    /// It has the number that the next row should have.
    fn in_sequence(&self, this: &Numbered, peers: &[&Numbered]) -> Verdict {
        let has_rival = peers.first().is_some_and(|next| next.opening.from() == this.opening.from());
        let has_successor = peers.iter().any(|next| next.follows(this));
        let is_odd = !self.is_alike(this);
        let is_wrapped = this.after_unfinished && this.starts_small() && !self.first.starts_small();
        let is_next_cell =
            this.opening.mark == Mark::Alone && peers.first().is_some_and(|next| next.index == this.index + 1);
        let is_inside = (has_rival && (is_odd || is_wrapped || is_next_cell))
            || (self.awaits_text(this) && (is_odd || has_rival))
            || (is_odd && self.aside.is_some_and(|aside| this.follows(aside) && this.is_written_like(aside)))
            || (is_wrapped && !has_successor && self.rows_end_cleanly());
        if is_inside {
            Verdict::Inside
        } else if !has_successor
            && this.line.after_gap
            && this.starts_small()
            && (is_odd || this.index > self.last.index + 1)
        {
            Verdict::End
        } else {
            Verdict::Row
        }
    }

    fn out_of_sequence(&self, this: &Numbered, peers: &[&Numbered]) -> Verdict {
        let leads_on = peers.first().is_some_and(|next| next.follows(this) && next.is_written_like(this));
        let restarts = leads_on && this.opening.from() <= self.first.opening.from();
        let resumes =
            !restarts && peers.iter().any(|next| next.follows(self.last) && next.headings == self.last.headings);
        let is_adjacent = this.index == self.last.index + 1;
        let is_apart = !is_adjacent && this.gaps > self.last.gaps + usize::from(this.line.after_gap);
        let setting = Setting { leads_on, restarts, resumes, is_adjacent, is_apart };
        match self.is_alike(this) {
            false => self.written_unlike(this, setting),
            true if self.is_other_numbering(this, setting) => Verdict::Row,
            true if self.is_text(this, setting) => Verdict::Inside,
            true if self.is_past_the_end(this, setting) => Verdict::End,
            // A gap or an overlap, which loading will report.
            true => Verdict::Row,
        }
    }

    fn written_unlike(&self, this: &Numbered, setting: Setting) -> Verdict {
        let is_cell = self.awaits_text(this) || self.first.opening.mark == Mark::Alone && !this.line.after_gap;
        if setting.resumes || is_cell || this.after_unfinished && this.opening.could_be_prose {
            Verdict::Inside
        } else if setting.is_adjacent && this.opening.from() > self.last.opening.from() && !this.opening.could_be_prose
        {
            Verdict::Row
        } else {
            Verdict::End
        }
    }

    /// Every row is `1.`, or the rows count down.
    fn is_other_numbering(&self, this: &Numbered, Setting { leads_on, is_adjacent, is_apart, .. }: Setting) -> bool {
        let last_from = self.last.opening.from();
        let is_all_ones = (this.opening.from(), last_from) == (1, 1) && matches!(this.opening.mark, Mark::Stop(_));
        let counts_down = self.last.follows(this) && last_from <= self.first.opening.from();
        is_all_ones && (is_adjacent || !leads_on && !is_apart) || counts_down && is_adjacent && !leads_on
    }

    fn is_far_off(&self, this: &Numbered) -> bool {
        this.opening.from() > end(&self.last.opening.key).saturating_mul(2).saturating_add(10)
    }

    /// The number belongs to the row above: its text wrapped there, or it is one of its cells.
    fn is_text(&self, this: &Numbered, Setting { leads_on, resumes, is_apart, .. }: Setting) -> bool {
        let looks_wrapped = this.after_unfinished && this.starts_small();
        let is_alone = this.opening.mark == Mark::Alone;
        if resumes {
            return looks_wrapped || is_alone || is_apart || self.is_far_off(this) && this.opening.could_be_prose;
        }
        let is_cell = is_alone && (self.awaits_text(this) || self.is_short_of_cells(this) || self.is_far_off(this));
        !leads_on && (is_cell || looks_wrapped && !self.first.starts_small())
    }

    /// It starts the next table, or a paragraph after this one.
    fn is_past_the_end(&self, this: &Numbered, setting: Setting) -> bool {
        let from = this.opening.from();
        let starts_again = setting.restarts || from <= self.first.opening.from() && self.length > 1;
        let goes_back = from <= self.last.opening.from() && !setting.resumes && (starts_again || !setting.is_adjacent);
        let opens_paragraph =
            this.line.after_gap && this.opening.could_be_prose && (this.starts_small() || self.is_far_off(this));
        goes_back || !setting.leads_on && (opens_paragraph || setting.is_apart)
    }
}

/// What stands around a line that does not have the next row's number.
#[derive(Clone, Copy)]
struct Setting {
    /// The numbered line after it follows it.
    leads_on: bool,
    /// It does so from the table's first number, or below.
    restarts: bool,
    /// The table's next row comes soon after it.
    resumes: bool,
    /// It is right under the last row's key.
    is_adjacent: bool,
    /// A paragraph lies between it and the last row.
    is_apart: bool,
}

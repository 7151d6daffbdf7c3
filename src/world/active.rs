//! An effect on one creature, and how its applications stack.

use std::collections::VecDeque;

use crate::diagnostic::Fallible;
use crate::duration::{Duration, Moment, Unit};
use crate::number::{Number, overflow};
use crate::syntax::ast::Stacking;

#[derive(Clone, Debug, PartialEq)]
pub struct Active {
    /// When it took hold. Its `every` handlers count from here.
    pub since: Moment,
    /// The soonest to end first. There is always at least one.
    pub applications: VecDeque<Application>,
    /// The unit in which its time is best told.
    pub unit: Unit,
    /// Which of its `when` conditions held when they were last checked.
    pub met: Vec<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Application {
    /// Those with none count as 1 between them, however many there are.
    pub amount: Option<Number>,
    /// `None` lasts until it is removed.
    pub ends: Option<Moment>,
}

impl Application {
    fn worth(self) -> Number {
        self.amount.unwrap_or(Number::ONE)
    }

    pub(super) fn order(self) -> (bool, Option<Moment>, bool) {
        (self.ends.is_none(), self.ends, self.amount.is_none())
    }
}

impl Active {
    pub fn new(now: Moment) -> Active {
        Active { since: now, applications: VecDeque::new(), unit: Unit::Round, met: Vec::new() }
    }

    pub fn has_amount(&self) -> bool {
        self.applications.iter().any(|application| application.amount.is_some())
    }

    /// The amount in force.
    pub fn amount(&self, stacking: Stacking) -> Fallible<Number> {
        match stacking {
            Stacking::Each { cap } => self.sum().map(|sum| cap.map_or(sum, |cap| sum.smaller(cap))),
            _ => {
                let worths = self.applications.iter().map(|application| application.worth());
                Ok(worths.reduce(Number::larger).unwrap_or(Number::ZERO))
            }
        }
    }

    /// The work in finding that amount. Fractions are much the slower to add.
    pub fn steps_to_add_up(&self) -> usize {
        let is_fraction = |application: &Application| matches!(application.amount, Some(Number::Fraction(_)));
        self.applications.len() / if self.applications.iter().any(is_fraction) { 4 } else { 32 }
    }

    fn sum(&self) -> Fallible<Number> {
        let bare = Number::Whole(i64::from(self.applications.iter().any(|application| application.amount.is_none())));
        self.applications.iter().filter_map(|application| application.amount).try_fold(bare, Number::plus)
    }

    /// Whether all of it ends by itself.
    pub fn is_timed(&self) -> bool {
        self.applications.back().is_some_and(|last| last.ends.is_some())
    }

    /// The time until its last application ends, or `None` if one lasts until it is removed.
    pub fn time_left(&self, now: i64, round_seconds: i64) -> Option<Duration> {
        Some(self.time_until(self.applications.back()?.ends?, now, round_seconds))
    }

    /// What ends later in this very round has this round left, and not none.
    fn time_until(&self, ends: Moment, now: i64, round_seconds: i64) -> Duration {
        let seconds = ends.seconds.saturating_sub(now);
        Duration { seconds: if seconds == 0 && ends.beat > 0 { round_seconds } else { seconds }, unit: self.unit }
    }

    /// Applies it again, and gives the time at which that application ends.
    pub fn stack(
        &mut self,
        stacking: Stacking,
        amount: Option<Number>,
        lasting: Option<Duration>,
        now: Moment,
    ) -> Fallible<Option<Moment>> {
        let after = |start: Option<Moment>| match (start, lasting) {
            (Some(start), Some(lasting)) => start.after(lasting.seconds).map(Some).ok_or_else(overflow),
            _ => Ok(None),
        };
        let mut new = Application { amount, ends: after(Some(now))? };
        self.unit = lasting.map_or(self.unit, |lasting| lasting.unit);
        match (stacking, self.applications.back().copied()) {
            (Stacking::Replace, _) => {
                self.since = now;
                self.applications.clear();
            }
            (Stacking::Extend, Some(old)) => {
                let amount = amount.or(old.amount).map(|_| old.worth().larger(new.worth()));
                new = Application { amount, ends: after(old.ends)? };
                self.applications.clear();
            }
            _ => {}
        }
        // Applications that end together are kept as one, so a thousand wounds cost no more than one.
        match self.applications.binary_search_by_key(&new.order(), |application| application.order()) {
            Ok(index) => {
                if let (Some(old), Some(amount)) = (&mut self.applications[index].amount, new.amount) {
                    *old = if stacking == Stacking::Strongest { old.larger(amount) } else { old.plus(amount)? };
                }
            }
            Err(index) => self.applications.insert(index, new),
        }
        Ok(new.ends)
    }

    /// How many applications had to make room for one that `ends` then.
    pub fn moved_by(&self, ends: Option<Moment>) -> usize {
        let new = Application { amount: None, ends }.order();
        let before = self.applications.partition_point(|application| application.order() < new);
        before.min(self.applications.len() - before)
    }

    /// Whether nothing of it lasts past `now`.
    pub fn is_over(&self, now: Moment) -> bool {
        self.applications.back().and_then(|last| last.ends).is_some_and(|ends| ends <= now)
    }

    /// Makes all that was to happen on some beat of a round happen at its start.
    pub fn forget_beats(&mut self) {
        self.since.beat = 0;
        self.applications.iter_mut().filter_map(|application| application.ends.as_mut()).for_each(|ends| ends.beat = 0);
        self.applications.make_contiguous().sort_by_key(|application| application.order());
    }

    pub fn has_timed(&self) -> bool {
        self.applications.front().is_some_and(|first| first.ends.is_some())
    }

    /// Drops the applications that last until they are removed.
    pub fn drop_untimed(&mut self) {
        while self.applications.pop_back_if(|last| last.ends.is_none()).is_some() {}
    }

    /// The time until the amount in force next changes, and what is left then, unless that is the effect's end.
    pub fn next_change(&self, stacking: Stacking, now: i64, round_seconds: i64) -> Option<(Duration, Number)> {
        let after = |application: &Application| {
            let (ends, mut later) = (application.ends?, self.clone());
            later.expire(ends);
            let amount = later.amount(stacking).ok().filter(|_| !later.applications.is_empty())?;
            Some((self.time_until(ends, now, round_seconds), amount))
        };
        let current = self.amount(stacking).ok()?;
        let is_unfelt = |application: &Application| after(application).is_some_and(|(_, amount)| amount == current);
        // A cap, or a stronger application, may cover for the first few to end.
        let first = self.applications.front()?;
        after(if is_unfelt(first) {
            self.applications.get(self.applications.partition_point(is_unfelt))?
        } else {
            first
        })
    }

    /// Drops the applications whose time is up.
    pub fn expire(&mut self, now: Moment) {
        while self.applications.pop_front_if(|first| first.ends.is_some_and(|ends| ends <= now)).is_some() {}
    }

    /// Makes `amount` the amount in force. It stays present, even at 0 or below.
    pub fn set_amount(&mut self, stacking: Stacking, amount: Number) -> Fallible<()> {
        if !matches!(stacking, Stacking::Each { .. }) {
            let strongest = self.amount(stacking)?;
            for application in &mut self.applications {
                let worth = application.worth();
                application.amount = Some(if worth == strongest { amount } else { worth.smaller(amount) });
            }
            return Ok(());
        }
        // What is taken off comes from the applications that would end soonest.
        let mut excess = self.sum()?.minus(amount)?;
        let mut bare_worth = Number::ONE;
        for application in &mut self.applications {
            application.amount.get_or_insert_with(|| std::mem::replace(&mut bare_worth, Number::ZERO));
        }
        while self.applications.len() > 1
            && excess.is_positive()
            && !self.applications[0].worth().minus(excess)?.is_positive()
        {
            excess = excess.minus(self.applications.pop_front().map_or(Number::ZERO, Application::worth))?;
        }
        let changed = if excess.is_positive() { self.applications.front_mut() } else { self.applications.back_mut() };
        if let Some(application) = changed {
            application.amount = Some(application.worth().minus(excess)?);
        }
        Ok(())
    }
}

//! Lists: taking them apart, and making new ones.

use std::sync::Arc;

use super::Machine;
use super::compare::{fingerprint, order};
use crate::diagnostic::{At, Diagnostic, Fallible};
use crate::name::fold;
use crate::number::Arithmetic;
use crate::program::Map;
use crate::program::tree::{Expr, Field, Filter, Tested, Trait};
use crate::world::{List, Value};

/// The index of `list[position]`. Positions count from 1, and from -1 at the other end.
pub fn index_in(items: &[Value], position: i64) -> Fallible<usize> {
    let length = items.len() as i64;
    let index = if position < 0 { length + position } else { position - 1 };
    if (0..length).contains(&index) {
        return Ok(index as usize);
    }
    let help = if position == 0 { "The first item is `[1]`." } else { "Check its `length(...)` first." };
    Err(Diagnostic::new(format!("There is no item {position} in a list of {length}.")).help(help))
}

impl<'a> Machine<'a> {
    pub(super) fn list(&mut self, expr: &'a Expr) -> Fallible<Arc<List>> {
        let value = self.eval(expr)?;
        if let Value::List(list) = value.compared() {
            return Ok(list.clone());
        }
        let help = "For all of a table's rows, write `rows(...)` around its name.";
        let help = matches!(value, Value::Rolled(_)).then(|| help.to_owned());
        Err(self.wrong_kind("a list", &value).at(expr.span).maybe_help(help))
    }

    /// A list that is about to be gone through, and so is paid for.
    pub(super) fn items(&mut self, expr: &'a Expr) -> Fallible<Vec<Value>> {
        let list = self.list(expr)?;
        self.spend(list.items().len())?;
        Ok(list.items().to_vec())
    }

    pub(super) fn item(&mut self, list: &'a Expr, position: &'a Expr) -> Fallible<Value> {
        let (list, position) = (self.list(list)?, self.whole(position, "A position in a list")?);
        Ok(list.items()[index_in(list.items(), position)?].clone())
    }

    /// The list, copied first if anything else holds it.
    pub(super) fn unshared<'l>(&mut self, list: &'l mut Arc<List>) -> Fallible<&'l mut List> {
        self.spend(if Arc::strong_count(list) > 1 { list.items().len() } else { 0 })?;
        Ok(Arc::make_mut(list))
    }

    pub(super) fn add_items(&mut self, mut list: Arc<List>, more: &Value) -> Fallible<Value> {
        let more = more.one_or_many();
        self.spend(more.len())?;
        let items = self.unshared(&mut list)?;
        more.iter().try_for_each(|item| items.push(item.clone()))?;
        Ok(Value::List(list))
    }

    /// Takes away the first match for each of `fewer`. One that is not there is passed over.
    pub(super) fn take_items(&mut self, mut list: Arc<List>, fewer: &Value) -> Fallible<Value> {
        if let [item] = fewer.one_or_many() {
            if let Some(index) = self.position(list.items(), item)? {
                self.spend((list.items().len() - index) / 64)?;
                self.unshared(&mut list)?.remove(index);
            }
            return Ok(Value::List(list));
        }
        let mut wanted: Map<String, usize> = Map::default();
        for item in fewer.one_or_many() {
            *wanted.entry(self.fingerprint(item)?).or_default() += 1;
        }
        let mut kept = Vec::new();
        for item in list.items() {
            match wanted.get_mut(&self.fingerprint(item)?) {
                Some(count @ 1..) => *count -= 1,
                _ => kept.push(item.clone()),
            }
        }
        Value::list(kept)
    }

    fn fingerprint(&mut self, item: &Value) -> Fallible<String> {
        self.spend(2 + item.bytes() / 8)?;
        Ok(fingerprint(item))
    }

    pub(super) fn distinct(&mut self, list: &'a Expr) -> Fallible<Value> {
        let mut seen: Map<String, Value> = Map::default();
        for item in self.items(list)? {
            seen.entry(self.fingerprint(&item)?).or_insert(item);
        }
        Value::list(seen.into_values())
    }

    pub(super) fn range(&mut self, ends: &'a [Expr]) -> Fallible<impl Iterator<Item = i64> + use<>> {
        let mut numbers = [0, 0, 1];
        for (number, end) in numbers.iter_mut().zip(ends) {
            *number = self.whole(end, "Each number in a range")?;
        }
        let [first, last, step] = numbers;
        if step == 0 {
            return Err(Diagnostic::new("A range cannot go up by 0.").help("Use 1 to count up, or -1 to count down."));
        }
        let numbers = std::iter::successors(Some(first), move |number| number.checked_add(step));
        Ok(numbers.take_while(move |&number| if step > 0 { number <= last } else { number >= last }))
    }

    pub(super) fn range_list(&mut self, ends: &'a [Expr]) -> Fallible<Value> {
        let list = Value::list(self.range(ends)?.map(Value::whole))?;
        self.spend(list.bytes() / 16).map(|()| list)
    }

    pub(super) fn position_in(&mut self, item: &'a Expr, list: &'a Expr) -> Fallible<Value> {
        let (item, list) = (self.settled(item)?, self.list(list)?);
        Ok(Value::whole(self.position(list.items(), &item)?.map_or(0, |index| index as i64 + 1)))
    }

    /// `sum`, and `min` or `max` of a list.
    pub(super) fn reduce(&mut self, operator: Arithmetic, list: &'a Expr) -> Fallible<Value> {
        let mut total = None;
        for item in self.items(list)? {
            let item = self.settle(item)?;
            if !matches!(item.compared(), Value::Number(_) | Value::Duration(_)) {
                return Err(self.wrong_kind("a number", &item));
            }
            total = Some(match total {
                Some(total) => self.arithmetic(operator, total, item)?,
                None => item.compared().clone(),
            });
        }
        total.or((operator == Arithmetic::Add).then(|| Value::whole(0))).ok_or_else(|| empty_list().at(list.span))
    }

    pub(super) fn pick_item(&mut self, list: &'a Expr) -> Fallible<Value> {
        let items = self.list(list)?;
        if items.items().is_empty() {
            return Err(empty_list().at(list.span));
        }
        Ok(items.items()[self.pick_evenly(items.items().len())?].clone())
    }

    pub(super) fn shuffled(&mut self, list: &'a Expr) -> Fallible<Value> {
        let mut items = self.items(list)?;
        for next in 0..items.len().saturating_sub(1) {
            let chosen = next + self.pick_evenly(items.len() - next)?;
            items.swap(next, chosen);
        }
        Value::list(items)
    }

    /// Sorts by the items themselves, or by the column or stat that `by` names.
    pub(super) fn sorted(&mut self, list: &'a Expr, by: Option<&'a Expr>) -> Fallible<Value> {
        let items = self.items(list)?;
        let by = by.map(|by| self.words(by)).transpose()?;
        self.spend(by.as_deref().map_or(0, str::len) / 4)?;
        let field = by.map(|name| {
            let name = fold(&name);
            Field { of_creature: self.program.find_stat(&name).map(Trait::Stat), name }
        });
        let (mut keyed, rounds) = (Vec::with_capacity(items.len()), items.len().max(1).ilog2() as usize / 2);
        for item in items {
            let key = field.as_ref().map_or_else(|| Ok(item.clone()), |field| self.field(&item, field))?;
            // Text is slow to compare, and in a longer list each item is compared more often.
            let compared = if matches!(key.compared(), Value::Text(_)) { rounds } else { 0 };
            self.spend(2 + compared + key.bytes() / 4)?;
            keyed.push((key, item));
        }
        if let Some(pair) = keyed.windows(2).find(|pair| order(&pair[0].0, &pair[1].0).is_none()) {
            return Err(self.cannot_compare(&pair[0].0, &pair[1].0));
        }
        keyed.sort_by(|(one, _), (other, _)| order(one, other).unwrap_or(std::cmp::Ordering::Equal));
        Value::list(keyed.into_iter().map(|(_, item)| item))
    }

    pub(super) fn filter_list(&mut self, list: &'a Expr, filter: &'a Filter) -> Fallible<Value> {
        let (list, mut kept) = (self.list(list)?, List::default());
        self.fix_filter(filter)?;
        for item in list.items() {
            let read = |machine: &mut Self, tested: &Tested| match tested {
                Tested::Field(field) => machine.field(item, field),
                Tested::Whole | Tested::Column(_) => Ok(item.clone()),
            };
            if self.passes(filter, read)? {
                kept.push(item.clone())?;
            }
        }
        Ok(Value::List(Arc::new(kept)))
    }

    /// Works out the parts of a condition that are the same for every row.
    pub(super) fn fix_filter(&mut self, filter: &'a Filter) -> Fallible<()> {
        for (slot, part) in &filter.fixed {
            *self.local(*slot) = self.settled(part)?;
        }
        Ok(())
    }

    /// Tests one row or item, whose fields `read` gives.
    pub(super) fn passes(
        &mut self,
        filter: &'a Filter,
        read: impl Fn(&mut Self, &Tested) -> Fallible<Value>,
    ) -> Fallible<bool> {
        self.spend(1 + filter.bound.len())?;
        for (slot, tested) in &filter.bound {
            *self.local(*slot) = read(self, tested).at(filter.condition.span)?;
        }
        self.condition(&filter.condition)
    }
}

pub fn empty_list() -> Diagnostic {
    Diagnostic::new("This list is empty.").help("Check for that first: in an `if`, an empty list counts as `no`.")
}

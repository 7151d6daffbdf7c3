//! What an expression can come to.

use std::sync::{Arc, OnceLock};

use super::{CreatureId, Text, World};
use crate::diagnostic::Fallible;
use crate::dice::{Formula, Unrolled};
use crate::duration::Duration;
use crate::limits;
use crate::number::Number;
use crate::program::CallableId;
use crate::program::joining::{self, Piece};
use crate::program::table::RowForm;

/// What a list's item counts for towards the limit on one value, besides its contents.
pub const BYTES_PER_ITEM: usize = 16;
const BYTES_PER_DICE_PART: usize = 64;

#[derive(Clone, Debug, Default, PartialEq)]
pub enum Value {
    /// What a procedure gives when it returns no value.
    #[default]
    Nothing,
    Number(Number),
    Truth(bool),
    Text(Text),
    List(Arc<List>),
    Dice(Arc<Unrolled>),
    Duration(Duration),
    Rolled(Arc<Rolled>),
    Creature(CreatureId),
    /// A table that is rolled at each use, and its name.
    Table(CallableId, Arc<RowForm>),
}

/// The result of a roll on a table. It stands alone, so editing the table does not change it.
#[derive(Clone, Debug)]
pub struct Rolled {
    pub form: Arc<RowForm>,
    pub roll: i64,
    /// All that it prints. Most results are only read a column at a time, so it is joined from the cells when first
    /// wanted, unless they print as something other than their values.
    pub text: OnceLock<Text>,
    /// One for each column, and at least one.
    pub cells: List,
}

/// Items that keep count of their own size, so that checking the limits costs nothing.
#[derive(Clone, Debug, Default)]
pub struct List {
    items: Vec<Value>,
    bytes: usize,
    /// At least that of the deepest item.
    depth: u32,
}

impl Value {
    pub fn whole(whole: i64) -> Value {
        Value::Number(Number::Whole(whole))
    }

    pub fn text(text: impl Into<Text>) -> Value {
        Value::Text(text.into())
    }

    pub fn dice(formula: Formula) -> Value {
        Value::Dice(Unrolled::new(formula))
    }

    pub fn list(items: impl IntoIterator<Item = Value>) -> Fallible<Value> {
        List::new(items).map(|list| Value::List(Arc::new(list)))
    }

    /// The value that it compares and counts as: for a result, its first cell.
    #[inline]
    pub fn compared(&self) -> &Value {
        let mut value = self;
        while let Value::Rolled(rolled) = value
            && let Some(first) = rolled.cells.items.first()
        {
            value = first;
        }
        value
    }

    /// The items of a list, or else just itself.
    pub fn one_or_many(&self) -> &[Value] {
        if let Value::List(list) = self { list.items() } else { std::slice::from_ref(self) }
    }

    pub fn creature(&self) -> Option<CreatureId> {
        if let Value::Creature(id) = self { Some(*id) } else { None }
    }

    /// What it prints, if it holds that ready.
    #[inline]
    pub fn as_text(&self) -> Option<&Text> {
        match self {
            Value::Text(text) => Some(text),
            Value::Rolled(rolled) => Some(rolled.text()),
            _ => None,
        }
    }

    /// Roughly the memory that it would take if it shared nothing.
    pub fn bytes(&self) -> usize {
        match self {
            Value::Text(text) => text.len(),
            Value::List(list) => list.bytes,
            Value::Dice(formula) => formula.parts * BYTES_PER_DICE_PART,
            Value::Rolled(rolled) => rolled.cells.bytes,
            _ => 0,
        }
    }

    fn depth(&self) -> u32 {
        match self {
            Value::List(list) => list.depth + 1,
            Value::Rolled(rolled) => rolled.cells.depth + 1,
            _ => 0,
        }
    }

    /// Appends it as a GM would read it. Dice are written, not rolled.
    pub fn write_to(&self, text: &mut String, world: &World) {
        match self {
            Value::Nothing => {}
            Value::Number(number) => number.write_to(text),
            Value::Truth(truth) => text.push_str(if *truth { "yes" } else { "no" }),
            Value::Text(own) => text.push_str(own),
            Value::List(list) => list.write_to(text, world),
            Value::Dice(formula) => text.push_str(&formula.to_string()),
            Value::Duration(duration) => duration.write_to(text, world.round_seconds),
            Value::Rolled(rolled) => text.push_str(rolled.text()),
            Value::Table(_, form) => text.push_str(&form.table),
            Value::Creature(id) => text.push_str(&world.creature(*id).name),
        }
    }

    pub fn to_text(&self, world: &World) -> String {
        let mut text = String::new();
        self.write_to(&mut text, world);
        text
    }

    /// What a message calls it, such as `the number 3`.
    pub fn described(&self, world: &World) -> String {
        const LONGEST: usize = 60;
        let mut text = self.to_text(world);
        if text.len() > LONGEST {
            text.truncate(text.floor_char_boundary(LONGEST));
            text.push('…');
        }
        match self {
            Value::Nothing => "without a value".to_owned(),
            Value::Number(_) => format!("the number {text}"),
            Value::Truth(_) => format!("`{text}`"),
            Value::Text(_) => format!("the text \"{text}\""),
            Value::List(_) => format!("a list ({text})"),
            Value::Dice(_) => format!("the dice {text}"),
            Value::Duration(_) => format!("a time ({text})"),
            Value::Rolled(rolled) => format!("a result from {} (\"{text}\")", rolled.form.table),
            Value::Table(..) => format!("the table {text}"),
            Value::Creature(_) => format!("a creature ({text})"),
        }
    }
}

impl PartialEq for Rolled {
    fn eq(&self, other: &Rolled) -> bool {
        let (form, others) = (&self.form, &other.form);
        (&form.table, &form.columns, self.roll, &self.cells, self.text())
            == (&others.table, &others.columns, other.roll, &other.cells, other.text())
    }
}

impl Rolled {
    pub fn text(&self) -> &Text {
        match self.cells.items() {
            [Value::Text(only)] => self.text.get().unwrap_or(only),
            cells => self.text.get_or_init(|| {
                let words = |cell: &Value| match cell {
                    Value::Number(number) => number.to_string(),
                    other => other.as_text().map(Text::to_string).unwrap_or_default(),
                };
                joining::joined(&cells.iter().map(words).collect::<Vec<_>>(), &self.form.headings).into()
            }),
        }
    }

    /// Puts `value` in a column, and joins the text again.
    pub fn set(&mut self, column: usize, value: Value, world: &World) -> Fallible<()> {
        let old = self.text().clone();
        self.cells.replace(column, value)?;
        let (cells, form) = (self.cells.items(), &self.form);
        // A campaign of version 1 did not keep the headings. The column over the keys does not print.
        let headings = if form.headings.is_empty() { &form.columns[..] } else { &form.headings };
        let words: Vec<String> = cells.iter().take(headings.len()).map(|cell| cell.to_text(world)).collect();
        self.text = old.reworded(joining::joined(&words, headings).into()).into();
        Ok(())
    }

    pub fn field(&self, folded: &str) -> Option<Value> {
        match self.form.columns.iter().position(|column| column == folded) {
            Some(index) => self.cells.items.get(index).cloned(),
            None if folded == "roll" => Some(Value::whole(self.roll)),
            None => (folded == "text").then(|| Value::Text(self.text().clone())),
        }
    }
}

impl List {
    pub fn new(items: impl IntoIterator<Item = Value>) -> Fallible<List> {
        let mut list = List::default();
        items.into_iter().try_for_each(|item| list.push(item))?;
        Ok(list)
    }

    pub fn items(&self) -> &[Value] {
        &self.items
    }

    pub fn with_capacity(capacity: usize) -> List {
        List { items: Vec::with_capacity(capacity), ..List::default() }
    }

    #[inline]
    pub fn push(&mut self, item: Value) -> Fallible<()> {
        self.bytes += BYTES_PER_ITEM;
        self.make_room_for(&item)?;
        self.items.push(item);
        Ok(())
    }

    /// Puts `item` at `index`, which must exist, and gives back what was there.
    pub fn replace(&mut self, index: usize, item: Value) -> Fallible<Value> {
        self.bytes -= self.items[index].bytes();
        self.make_room_for(&item)?;
        Ok(std::mem::replace(&mut self.items[index], item))
    }

    #[inline]
    fn make_room_for(&mut self, item: &Value) -> Fallible<()> {
        self.bytes += item.bytes();
        self.depth = self.depth.max(item.depth());
        if self.bytes > limits::VALUE_BYTES {
            return Err(limits::value_too_big());
        }
        if self.depth >= limits::VALUE_DEPTH { Err(limits::value_too_deep()) } else { Ok(()) }
    }

    pub fn remove(&mut self, index: usize) {
        self.bytes -= BYTES_PER_ITEM + self.items.remove(index).bytes();
    }

    /// As much of each item as decides how they are joined.
    pub fn words(&self) -> impl Iterator<Item = &str> + Clone {
        self.items.iter().map(|item| item.as_text().map_or(if *item == Value::Nothing { "" } else { "-" }, |text| text))
    }

    fn write_to(&self, text: &mut String, world: &World) {
        joining::list(self.words(), |piece| match piece {
            // A list of creatures is small, however long their names are.
            _ if text.len() > 2 * limits::VALUE_BYTES => {}
            Piece::Item(index) => self.items[index].write_to(text, world),
            Piece::Words(words) => text.push_str(words),
        });
    }
}

impl PartialEq for List {
    fn eq(&self, other: &List) -> bool {
        self.items == other.items
    }
}

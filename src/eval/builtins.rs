//! The table of built-in functions. A new one is a new row, and nothing else.

use std::sync::LazyLock;

use super::Machine;
use super::english::{self, Reword, figures};
use crate::diagnostic::Fallible;
use crate::number::{Arithmetic, Unary};
use crate::program::builtin::Purity::{self, Acts, Asks, Pure};
use crate::program::builtin::{Builtin, Builtins, Form, Sort};
use crate::program::tree::Expr;
use crate::world::Value;

/// Loading has checked that there are as many arguments as the row needs.
type Run = for<'a> fn(&mut Machine<'a>, &'a [Expr]) -> Fallible<Value>;

const ANY: &[Sort] = &[];
const NUMBER: &[Sort] = &[Sort::Number];
const LIST: &[Sort] = &[Sort::List];

#[rustfmt::skip]
static TABLE: &[Row] = &[
    row("floor(number)", &[NUMBER], Pure, "Rounds down.").form(Form::Unary(Unary::Floor)),
    row("ceil(number)", &[NUMBER], Pure, "Rounds up.").form(Form::Unary(Unary::Ceil)),
    row("round(number)", &[NUMBER, NUMBER], Pure, "Rounds to the nearest, or to so many places. Halves go away from zero.")
        .needs(1).form(Form::Unary(Unary::Round)).in_words("({}, rounded to {} places)")
        .run(|machine, given| machine.number(&given[0])?.rounded_to(machine.whole(&given[1], "The number of places")?).map(Value::Number)),
    row("sqrt(number)", &[NUMBER], Pure, "The square root.")
        .in_words("the square root of {}").run(|machine, given| machine.number(&given[0])?.square_root().map(Value::Number)),
    row("abs(number)", &[NUMBER], Pure, "The number without its sign.").form(Form::Unary(Unary::Abs)),
    row("min(a, b)", &[LIST], Pure, "The lowest of several values, or of one list.").form(Form::Extreme(Arithmetic::Min))
        .in_words("the lowest of {}").run(|machine, given| machine.reduce(Arithmetic::Min, &given[0])),
    row("max(a, b)", &[LIST], Pure, "The highest of several values, or of one list.").form(Form::Extreme(Arithmetic::Max))
        .in_words("the highest of {}").run(|machine, given| machine.reduce(Arithmetic::Max, &given[0])),

    row("dice(2d6 + 1)", &[NUMBER], Pure, "Keeps dice unrolled, to be rolled afresh at each use.").form(Form::Dice),
    row("maximize(dice)", &[NUMBER], Pure, "The highest total that the dice can come to.")
        .in_words("maximum {}").run(|machine, given| machine.bound(&given[0], true)),
    row("minimize(dice)", &[NUMBER], Pure, "The lowest total that the dice can come to.")
        .in_words("minimum {}").run(|machine, given| machine.bound(&given[0], false)),

    row("range(first, last)", &[NUMBER, NUMBER, NUMBER], Pure, "A list of numbers, both ends included. A third is the step.")
        .needs(2).in_words("{} to {}").run(|machine, given| machine.range_list(given)),
    row("length(list)", &[&[Sort::List, Sort::Text]], Pure, "How many items a list has, or how many letters a text has.")
        .in_words("the number of {}").run(|machine, given| machine.length(&given[0])),
    row("sum(list)", &[LIST], Pure, "The total of a list.")
        .in_words("the sum of {}").run(|machine, given| machine.reduce(Arithmetic::Add, &given[0])),
    row("pick(list)", &[LIST], Pure, "One item, at random.").form(Form::OfList)
        .in_words("one at random of {}").run(|machine, given| machine.pick_item(&given[0])),
    row("shuffle(list)", &[LIST], Pure, "The list in a random order. Given a deck, it puts back all that was drawn.")
        .form(Form::OfList).run(|machine, given| machine.shuffled(&given[0])),
    row("sort(list)", &[LIST, ANY], Pure, "The list in ascending order, of its items or of a column or stat named in text.")
        .needs(1).run(|machine, given| machine.sorted(&given[0], given.get(1))),
    row("reverse(list)", &[LIST], Pure, "The list backwards.")
        .run(|machine, given| Value::list(machine.items(&given[0])?.into_iter().rev())),
    row("distinct(list)", &[LIST], Pure, "The list without its repeats.").run(|machine, given| machine.distinct(&given[0])),
    row("position(item, list)", &[ANY, LIST], Pure, "Where the item is in the list, or 0.")
        .in_words("the position of {} in {}").run(|machine, given| machine.position_in(&given[0], &given[1])),
    row("join(list, separator)", &[LIST, ANY], Pure, "The items as one text. With no separator, \"a, b and c\".")
        .needs(1).in_words("{}").run(|machine, given| machine.join(&given[0], given.get(1))),
    row("table(name)", &[ANY], Pure, "Keeps a table unrolled, to be rolled afresh at each use.").form(Form::Table),
    row("rows(table)", &[ANY], Pure, "Every row of a table, as a list of results.").form(Form::Rows),
    row("remaining(deck)", &[ANY], Pure, "How many rows a deck has left.").form(Form::Remaining),

    row("upper(text)", &[ANY], Pure, "The text in capitals.")
        .in_words("{}").rewords(english::upper),
    row("lower(text)", &[ANY], Pure, "The text in lower case.")
        .in_words("{}").rewords(english::lower),
    row("title(text)", &[ANY], Pure, "The text with a capital for every word but the small ones.")
        .in_words("{}").rewords(english::title),
    row("sentence(text)", &[ANY], Pure, "The text with its first letter a capital.")
        .in_words("{}").rewords(english::sentence),
    row("plural(word, count)", &[ANY, NUMBER], Pure, "The word in the plural, unless the count is 1.")
        .needs(1).in_words("{}(s)").rewords(english::write_plural).run(|machine, given| machine.plural(&given[0], &given[1])),
    row("tally(list)", &[LIST], Pure, "The items counted: \"2 rubies and an opal\".")
        .in_words("{}").run(|machine, given| machine.tally(&given[0])),
    row("commas(number)", &[NUMBER], Pure, "The number as \"8,000\".")
        .in_words("{}").run(|machine, given| Ok(Value::text(figures::commas(machine.number(&given[0])?)))),
    row("words(number)", &[NUMBER], Pure, "The number as \"three\".")
        .in_words("{}").run(|machine, given| Ok(Value::text(figures::words(machine.whole(&given[0], "A number in words")?)))),
    row("ordinal(number)", &[NUMBER], Pure, "The number as \"3rd\".")
        .in_words("{}(th)").run(|machine, given| Ok(Value::text(figures::ordinal(machine.whole(&given[0], "A place in order")?)))),
    row("signed(number)", &[NUMBER], Pure, "The number as \"+2\".")
        .in_words("{}").run(|machine, given| Ok(Value::text(figures::signed(machine.number(&given[0])?)))),
    row("replace(text, old, new)", &[ANY, ANY, ANY], Pure, "The text with every `old` made `new`.")
        .in_words("{} (with “{}” changed to “{}”)").run(|machine, given| machine.replace(given)),
    row("split(text, by)", &[ANY, ANY], Pure, "A list of the pieces between each `by`, or with \"\" of the letters.")
        .in_words("the pieces of {} between each “{}”").run(|machine, given| machine.split(&given[0], &given[1])),
    row("trim(text)", &[ANY], Pure, "The text without the spaces at its ends.")
        .in_words("{}").rewords(|text, out| out.push_str(text.trim())),
    row("slice(text, from, to)", &[ANY, NUMBER, NUMBER], Pure, "The letters, or a list's items, from one position to another.")
        .needs(2).in_words("{} (from position {} to {})").run(|machine, given| machine.slice(given)),
    row("text(value)", &[ANY], Pure, "The value as it prints. Dice are written, not rolled.")
        .in_words("{}").run(|machine, given| machine.eval(&given[0]).and_then(|value| machine.printed(&value)).map(Value::Text)),
    row("number(text)", &[ANY], Pure, "The number that a text holds.")
        .in_words("{}").run(|machine, given| machine.number_in(&given[0])),
    row("mentions(text, list)", &[ANY, LIST], Pure, "Each item that the text names, as a list of it and how many.")
        .run(|machine, given| machine.mentions(&given[0], &given[1])),
    row("did_you_mean(text, list)", &[ANY, ANY], Pure, "A question that names the item which the text is likely a slip for.")
        .run(|machine, given| machine.did_you_mean(&given[0], &given[1])),

    row("ask(question, default)", &[ANY, ANY], Asks, "The GM's answer: yes or no, a number or text, as the default is.")
        .in_words("“{}”").run(|machine, given| machine.ask(&given[0], &given[1])),
    row("choose(question, options)", &[ANY, LIST, ANY], Asks, "The GM's choice. The default is the first, unless one follows.")
        .needs(2).in_words("“{}” ({})").run(|machine, given| machine.choose(&given[0], &given[1], given.get(2))),

    row("creature(name, stat: value)", &[ANY], Acts, "Adds a creature to the campaign.").form(Form::Creature),
    row("set_stats(creature, stats)", &[ANY, LIST], Acts, "Gives a creature the stats that a procedure's `stats` has gathered.")
        .run(|machine, given| machine.set_stats(&given[0], &given[1])),
    row("roll_call(creatures)", &[LIST], Pure, "Their names in short, as in \"Ogre and Goblins 1-3, 5\".")
        .in_words("{}").run(|machine, given| machine.roll_call(&given[0])),
    row("dismiss(creature)", &[ANY], Acts, "Takes a creature, or a list of them, out of the campaign.")
        .run(|machine, given| machine.dismiss(&given[0])),
    row("time_left(who.effect)", &[ANY], Pure, "How long an effect has to run, or \"until removed\".").form(Form::TimeLeft),
    row("base(who.stat)", &[ANY], Pure, "A stat without its effects. It can be assigned to.").form(Form::Base),

    row("halt(why)", &[ANY], Acts, "Says why, and stops any `pass` that is under way.").run(|machine, given| machine.halt(&given[0])),
    row("pass_to_beat(number)", &[NUMBER], Acts, "Moves on to that turn of the round. 0 ends the taking of turns.")
        .run(|machine, given| machine.pass_to_beat(&given[0])),
];

/// What a program is handed.
pub fn builtins() -> Builtins {
    static ALL: LazyLock<Vec<Builtin>> =
        LazyLock::new(|| TABLE.iter().enumerate().map(|(index, row)| Builtin { index, ..row.builtin }).collect());
    &ALL
}

impl<'a> Machine<'a> {
    #[inline]
    pub(super) fn builtin(&mut self, builtin: &Builtin, arguments: &'a [Expr]) -> Fallible<Value> {
        if let Some((text, reword)) = rewording(builtin, arguments) {
            return self.reworded(text, reword);
        }
        TABLE.get(builtin.index).and_then(|row| row.run).map_or(Ok(Value::Nothing), |run| run(self, arguments))
    }
}

/// The one argument, and what is done to its words, if that is all there is to the call.
#[inline]
pub fn rewording<'a>(builtin: &Builtin, arguments: &'a [Expr]) -> Option<(&'a Expr, Reword)> {
    let [only] = arguments else { return None };
    Some((only, TABLE.get(builtin.index)?.reword?))
}

struct Row {
    builtin: Builtin,
    /// `None` where loading turns every call into something else.
    run: Option<Run>,
    /// What it does when it is given one text, which can then be printed with no value made.
    reword: Option<Reword>,
}

const fn row(usage: &'static str, takes: &'static [&'static [Sort]], purity: Purity, help: &'static str) -> Row {
    let builtin =
        Builtin { usage, takes, needs: takes.len(), purity, help, in_words: None, form: Form::Values, index: 0 };
    Row { builtin, run: None, reword: None }
}

impl Row {
    const fn needs(mut self, needs: usize) -> Row {
        self.builtin.needs = needs;
        self
    }

    const fn form(mut self, form: Form) -> Row {
        self.builtin.form = form;
        self
    }

    const fn in_words(mut self, pattern: &'static str) -> Row {
        self.builtin.in_words = Some(pattern);
        self
    }

    const fn rewords(self, reword: Reword) -> Row {
        Row { reword: Some(reword), ..self }
    }

    const fn run(self, run: Run) -> Row {
        Row { run: Some(run), ..self }
    }
}

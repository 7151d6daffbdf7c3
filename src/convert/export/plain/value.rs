//! Puts expressions in words.

use super::words::{CODE, Wording};
use crate::convert::export::table::{Piece, in_words};
use crate::eval::plural;
use crate::name::fold;
use crate::number::{Arithmetic, Comparison, Number, Unary};
use crate::program::builtin::Builtin;
use crate::program::tree::{Call, Expr, ExprKind, Given};
use crate::program::{CallableId, Item};

impl Wording<'_> {
    /// An expression whose value is printed. Its conditions are set apart from the prose around it.
    pub fn shown(&mut self, expr: &Expr) {
        if let ExprKind::Either { condition, then, otherwise } = &expr.kind
            && let ExprKind::Compare(comparison, left, right) = &condition.kind
            && let Some((left, right)) = self.known(left).zip(self.known(right))
        {
            return self.shown(if comparison.holds(left.compare(right)) { then } else { otherwise });
        }
        self.bracketed_if(matches!(expr.kind, ExprKind::Either { .. }), expr);
    }

    /// Its number, if no roll or campaign has a say. `times` is 1: the row that sets it tells the GM what to multiply.
    pub fn known(&self, expr: &Expr) -> Option<Number> {
        match &expr.kind {
            ExprKind::Number(number) => Some(*number),
            ExprKind::Given(Given::Times) => Some(Number::ONE),
            ExprKind::Local(slot) => in_words(&self.arguments.get(slot)?.phrase).parse().ok().map(Number::Whole),
            ExprKind::Unary(operator, operand) => operator.apply(self.known(operand)?).ok(),
            ExprKind::Arithmetic(operator, left, right) => operator.apply(self.known(left)?, self.known(right)?).ok(),
            _ => None,
        }
    }

    pub fn value(&mut self, expr: &Expr) {
        use ExprKind as K;
        if let Some(number) = self.known(expr) {
            return self.say(&number.to_string());
        }
        if let Some(formula) = expr.as_formula().filter(|_| !expr.is_written()) {
            let words = self.written(expr.span).trim();
            // A span leaves out any parentheses at its ends.
            let words = if words.contains(['(', ')']) { formula.to_string() } else { words.to_owned() };
            return self.push(Piece::Roll { words: words.replace('*', "×"), formula, shows_dice: false });
        }
        match &expr.kind {
            K::Number(number) => self.say(&number.to_string()),
            K::Truth(truth) => self.say(if *truth { "yes" } else { "no" }),
            K::Literal(text) => self.say(text),
            K::Text(text) => self.text(text),
            K::List(items) if items.is_empty() => self.say("nothing"),
            K::List(items) => self.list(items),
            K::Dice(dice) => self.say(&dice.to_string()),
            K::WorkedDice(_) => self.as_written(expr),
            K::Unrolled(inner) => self.value(inner),
            K::Local(slot) => self.local(*slot, expr.span),
            K::Variable(id) => self.variable(*id),
            K::Given(given) => self.given(*given),
            K::Field(owner, field) => match self.results.get(&fold(self.written(owner.span))) {
                Some(label) if matches!(owner.kind, K::Local(_)) => self.blank(&format!("{label} {}", field.name)),
                _ => {
                    self.owner(owner);
                    self.blank(&field.name);
                }
            },
            K::Index(list, position) => self.pattern("item {} of {}", &[position, list]),
            K::Unary(operator, operand) => self.pattern(unary(*operator), &[operand]),
            K::Arithmetic(operator, left, right) => self.arithmetic(*operator, left, right),
            K::Compare(comparison, left, right) => self.pattern(comparing(*comparison), &[left, right]),
            K::Not(operand) => self.pattern("not {}", &[operand]),
            K::And(left, right) => self.pattern("{} and {}", &[left, right]),
            K::Or(left, right) => self.pattern("{} or {}", &[left, right]),
            K::In(item, list) => self.pattern("{} is among {}", &[item, list]),
            K::Timed(count, unit) => {
                self.value(count);
                let is_one = self.known(count) == Some(Number::ONE);
                self.say(&format!(" {}{}", unit.name(), if is_one { "" } else { "s" }));
            }
            K::Either { condition, then, otherwise } => match &otherwise.kind {
                K::Literal(text) if text.is_empty() => self.pattern("if {}: {}", &[condition, then]),
                _ => self.pattern("if {}: {}; otherwise {}", &[condition, then, otherwise]),
            },
            K::Call(call) => self.call(call),
            K::Table(id) => self.call(&Call::new(*id)),
            K::Computed(computed) => self.computed(computed),
            K::Builtin(builtin, arguments) => self.builtin(builtin, arguments),
            K::Filter(list, filter) => {
                self.value(list);
                self.filter(filter);
            }
            K::Rows(call) => {
                self.say("every row of ");
                self.call(call);
            }
            K::ShuffleDeck(deck) => self.about_deck("shuffle ", *deck),
            K::Remaining(deck) => self.about_deck("the number left in ", *deck),
            K::NewCreature(name, _) => self.value(name),
            K::TimeLeft(who, effect) => {
                self.say("the time left of ");
                self.owner(who);
                self.named(Item::Effect(*effect));
            }
            K::Base(who, stat) => {
                self.owner(who);
                self.say("unmodified ");
                self.named(Item::Stat(*stat));
            }
        }
    }

    /// `pattern`, with each `{}` replaced by the next of `parts`.
    pub fn pattern(&mut self, pattern: &str, parts: &[&Expr]) {
        self.lose(CODE);
        let mut parts = parts.iter();
        for (index, words) in pattern.split("{}").enumerate() {
            if let Some(part) = (index > 0).then(|| parts.next()).flatten() {
                let is_loose = matches!(part.kind, ExprKind::Or(..)) && !pattern.contains(" or ")
                    || matches!(part.kind, ExprKind::And(..)) && pattern.starts_with("not ")
                    || matches!(part.kind, ExprKind::Either { .. }) && !words.is_empty();
                self.bracketed_if(is_loose, part);
            }
            self.say(words);
        }
    }

    pub fn named(&mut self, item: Item) {
        self.blank(self.program.name(item));
    }

    pub fn given(&mut self, given: Given) {
        self.say(match given {
            Given::Actor => "the character",
            Given::Target => "the target",
            Given::Now => "the time",
            Given::Creatures => "every creature",
            Given::Creature(_) => "that creature",
            Given::RoundLength => "the length of a round",
            Given::World => "the campaign",
            Given::LastResult => "the last result",
            Given::Times => "the multiplier",
        });
    }

    /// Whose field follows. Whoever rolls goes without saying.
    pub fn owner(&mut self, owner: &Expr) {
        if !matches!(owner.kind, ExprKind::Given(Given::Actor)) {
            self.pattern("{}'s ", &[owner]);
        }
    }

    fn as_written(&mut self, expr: &Expr) {
        self.lose(CODE);
        self.say(&self.written(expr.span).replace("self.", "").replace('_', " "));
    }

    fn about_deck(&mut self, words: &str, deck: CallableId) {
        self.say(words);
        self.named(Item::Callable(deck));
    }

    fn list(&mut self, items: &[Expr]) {
        for (index, item) in items.iter().enumerate() {
            self.say(if index == 0 { "" } else { ", " });
            self.shown(item);
        }
    }

    fn bracketed_if(&mut self, is_needed: bool, expr: &Expr) {
        self.say(if is_needed { "(" } else { "" });
        crate::limits::with_stack(|| self.value(expr));
        self.say(if is_needed { ")" } else { "" });
    }

    fn arithmetic(&mut self, operator: Arithmetic, left: &Expr, right: &Expr) {
        let (symbol, binding) = match operator {
            Arithmetic::Min => return self.pattern("the lower of {} and {}", &[left, right]),
            Arithmetic::Max => return self.pattern("the higher of {} and {}", &[left, right]),
            Arithmetic::Remainder => return self.pattern("the remainder of ({}) ÷ ({})", &[left, right]),
            Arithmetic::Multiply if self.known(right) == Some(Number::ONE) => return self.value(left),
            Arithmetic::Add => (" + ", 1),
            Arithmetic::Subtract => (" − ", 1),
            Arithmetic::Multiply => (" × ", 2),
            Arithmetic::Divide => (" ÷ ", 2),
        };
        self.bracketed_if(self.tightness(left) < binding, left);
        self.say(symbol);
        self.bracketed_if(self.tightness(right) < binding + u8::from(operator != Arithmetic::Add), right);
    }

    /// Higher binds tighter.
    fn tightness(&self, expr: &Expr) -> u8 {
        match &expr.kind {
            ExprKind::Either { .. } | ExprKind::Arithmetic(Arithmetic::Min | Arithmetic::Max, ..) => 0,
            ExprKind::Arithmetic(Arithmetic::Add | Arithmetic::Subtract, ..) => 1,
            ExprKind::Local(slot) if self.arguments.get(slot).is_some_and(|given| given.is_sum()) => 1,
            ExprKind::Arithmetic(..) => 2,
            _ => 3,
        }
    }

    fn builtin(&mut self, builtin: &Builtin, arguments: &[Expr]) {
        if let ("plural", [Expr { kind: ExprKind::Literal(word), .. }, count @ ..]) = (builtin.name(), arguments) {
            let is_one = count.iter().any(|count| self.known(count) == Some(Number::ONE));
            return self.say(&if is_one { word.to_string() } else { plural(word) });
        }
        if let ("slice", [whole, from]) = (builtin.name(), arguments) {
            return self.pattern("{} (from position {} on)", &[whole, from]);
        }
        let named = format!("{} ({{}})", builtin.name());
        let pattern = builtin.in_words.unwrap_or(&named);
        self.pattern(pattern, &arguments.iter().collect::<Vec<_>>());
    }
}

fn unary(operator: Unary) -> &'static str {
    match operator {
        Unary::Negate => "−({})",
        Unary::Floor => "({}, rounded down)",
        Unary::Ceil => "({}, rounded up)",
        Unary::Round => "({}, rounded)",
        Unary::Abs => "({}, without its sign)",
    }
}

fn comparing(comparison: Comparison) -> &'static str {
    match comparison {
        Comparison::Less => "{} is under {}",
        Comparison::AtMost => "{} is {} or less",
        Comparison::Greater => "{} is over {}",
        Comparison::AtLeast => "{} is {} or more",
        Comparison::NotEqual => "{} is not {}",
        Comparison::Equal => "{} is {}",
    }
}

//! The tree that is walked: code and text with every name resolved to a number.

use std::sync::Arc;

use ecow::EcoString;

use super::builtin::Builtin;
use super::{CallableId, EffectId, Map, StatId, VariableId};
use crate::dice::{Dice, Formula};
use crate::duration::Unit;
use crate::number::{Arithmetic, Comparison, Number, Unary};
use crate::source::{Source, Span};
use crate::syntax::Keyword;

/// A local's position in its frame.
pub type Slot = usize;

/// Something to run, and the number of locals that it needs.
#[derive(Debug, Default)]
pub struct Framed<T> {
    pub code: T,
    pub slots: usize,
}

#[derive(Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    /// Whether it holds only written whole numbers and dice, joined so that it must come to a whole number.
    pub is_whole: bool,
    /// Whether it is a call that is a name and nothing more.
    pub is_bare_call: bool,
}

#[derive(Debug)]
pub enum ExprKind {
    Number(Number),
    Truth(bool),
    Literal(EcoString),
    Text(Text),
    List(Vec<Expr>),
    /// Dice whose numbers are all written out, checked at load.
    Dice(Box<Dice>),
    WorkedDice(Box<Dice<Expr>>),
    /// `dice(...)`, and whatever is given to a stat or parameter that holds dice.
    Unrolled(Box<Expr>),
    Local(Slot),
    Variable(VariableId),
    Given(Given),
    Field(Box<Expr>, Box<Field>),
    Index(Box<Expr>, Box<Expr>),
    Unary(Unary, Box<Expr>),
    Arithmetic(Arithmetic, Box<Expr>, Box<Expr>),
    Compare(Comparison, Box<Expr>, Box<Expr>),
    Not(Box<Expr>),
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    In(Box<Expr>, Box<Expr>),
    Timed(Box<Expr>, Unit),
    Either {
        condition: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Call(Arc<Call>),
    Computed(Box<Computed>),
    /// `table(Name)`, and a table that is given to whatever holds one.
    Table(CallableId),
    Builtin(&'static Builtin, Box<[Expr]>),
    Filter(Box<Expr>, Box<Filter>),
    /// `rows(table)`.
    Rows(Arc<Call>),
    /// `shuffle(deck)`.
    ShuffleDeck(CallableId),
    /// `remaining(deck)`.
    Remaining(CallableId),
    NewCreature(Box<Expr>, Vec<(StatId, Expr)>),
    /// `time_left(who.effect)`.
    TimeLeft(Box<Expr>, EffectId),
    /// `base(who.stat)`.
    Base(Box<Expr>, StatId),
}

/// The names that no file declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Given {
    /// `self`.
    Actor,
    Target,
    Now,
    Creatures,
    RoundLength,
    /// What every `times:` in force multiplies to.
    Times,
    /// The creature with this number, which a command has called by its own name.
    Creature(u32),
    /// The bearer of effects that belong to the whole campaign.
    World,
    LastResult,
}

impl Given {
    pub const NAMED: [(&str, Given); 6] = [
        ("self", Given::Actor),
        ("target", Given::Target),
        ("now", Given::Now),
        ("creatures", Given::Creatures),
        ("round_length", Given::RoundLength),
        ("times", Given::Times),
    ];

    /// Those that give way to anything else of the same name.
    pub fn yielding(folded: &str) -> Option<Given> {
        match folded {
            "world" => Some(Given::World),
            "last_result" => Some(Given::LastResult),
            _ => None,
        }
    }

    pub fn named(folded: &str) -> Option<Given> {
        Given::NAMED.iter().find(|(name, _)| *name == folded).map(|(_, given)| *given)
    }
}

/// What `.name` means. Only running it tells whether it is asked of a creature or of a result.
#[derive(Clone, Debug)]
pub struct Field {
    pub name: String,
    pub of_creature: Option<Trait>,
}

impl Field {
    /// Those that no file declares.
    pub const UNDECLARED: [&str; 3] = ["name", "roll", "text"];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trait {
    Stat(StatId),
    Effect(EffectId),
}

/// A roll on a table, or a run of a procedure.
#[derive(Debug)]
pub struct Call {
    /// Where there is a `through`, this names nothing.
    pub callee: CallableId,
    /// The value that holds the table.
    pub through: Option<Box<Expr>>,
    /// In the order written.
    pub arguments: Vec<(Role, Expr)>,
    pub filter: Option<Box<Filter>>,
    /// The one cell wanted by `[Gem.name]`.
    pub column: Option<usize>,
    /// `[another]`: never the row that the call stands in.
    pub avoids_own_row: bool,
    /// Whether it was typed as a command, where `by:` and `against:` hold for its other arguments too.
    pub is_typed: bool,
}

impl Call {
    pub const fn new(callee: CallableId) -> Call {
        Call {
            callee,
            through: None,
            arguments: Vec::new(),
            filter: None,
            column: None,
            avoids_own_row: false,
            is_typed: false,
        }
    }

    fn is_bare(&self) -> bool {
        self.through.is_none()
            && self.arguments.is_empty()
            && self.filter.is_none()
            && self.column.is_none()
            && !self.avoids_own_row
    }

    pub fn argument(&self, role: Role) -> Option<&Expr> {
        self.arguments.iter().find(|(other, _)| *other == role).map(|(_, value)| value)
    }
}

/// What an argument is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Parameter(Slot),
    On,
    /// What the table's dice showed.
    Roll,
    Plus,
    By,
    Against,
    Times,
    Count,
    Unique,
}

impl Role {
    pub const NAMED: [(&str, Role); 8] = [
        ("on", Role::On),
        ("roll", Role::Roll),
        ("plus", Role::Plus),
        ("by", Role::By),
        ("against", Role::Against),
        ("times", Role::Times),
        ("count", Role::Count),
        ("unique", Role::Unique),
    ];

    pub fn named(folded: &str) -> Option<Role> {
        Role::NAMED.iter().find(|(name, _)| *name == folded).map(|(_, role)| *role)
    }

    pub fn names_a_creature(self) -> bool {
        matches!(self, Role::By | Role::Against)
    }

    pub fn replaces_the_dice(self) -> bool {
        matches!(self, Role::On | Role::Roll)
    }

    pub fn is_for_tables_only(self) -> bool {
        matches!(self, Role::On | Role::Roll | Role::Plus | Role::Unique)
    }
}

/// A `where`.
#[derive(Debug)]
pub struct Filter {
    /// The parts that name no column, worked out once before any row is tested.
    pub fixed: Vec<(Slot, Expr)>,
    /// What each row or item puts in a local.
    pub bound: Vec<(Slot, Tested)>,
    pub condition: Expr,
}

/// What a condition reads of a row or an item.
#[derive(Debug)]
pub enum Tested {
    /// `it`.
    Whole,
    /// A field by its bare name.
    Field(Field),
    /// `it.name`, where that is this column of a table.
    Column(usize),
}

/// The weights of a list's rows, or of a choice's options.
#[derive(Debug)]
pub enum Weighting {
    /// Their running totals.
    Fixed(Vec<f64>),
    /// Those to work out at each roll, by index. The others weigh 1.
    Varying(Vec<(usize, Expr)>),
}

impl Weighting {
    pub fn code(&self) -> impl Iterator<Item = &Expr> {
        let written = if let Weighting::Varying(written) = self { &written[..] } else { &[] };
        written.iter().map(|(_, weight)| weight)
    }
}

/// `[{race} name]`.
#[derive(Debug)]
pub struct Computed {
    pub name: Expr,
    /// The whole roll on each table that could be meant, by its folded name.
    pub rolls: Arc<Map<String, Expr>>,
}

pub type Text = Vec<Part>;

// A big table is mostly parts.
const _: () = assert!(size_of::<Part>() <= 48);

#[derive(Debug)]
pub enum Part {
    Prose(Prose),
    /// A mark of formatting that was escaped, and so is only itself.
    Literal(char),
    Article {
        capital: bool,
    },
    /// Dice in prose: the author's words, then the total.
    Roll {
        written: EcoString,
        dice: Box<Expr>,
    },
    /// `[Name]`, or a `{ }` that holds one expression.
    Show(Expr),
    Code(Block),
    /// With no weights, its options are all alike.
    Choice(Box<[Text]>, Span, Option<Box<Weighting>>),
}

impl Part {
    /// Whether it always prints the same.
    pub fn is_words(&self) -> bool {
        matches!(self, Part::Prose(_) | Part::Literal(_))
    }
}

/// Words to print. Those too long to be held in place stay in their file, if they are printed as they stand there.
#[derive(Debug)]
pub enum Prose {
    Own(EcoString),
    Excerpt(Arc<Source>, Span),
}

impl std::ops::Deref for Prose {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        match self {
            Prose::Own(words) => words,
            Prose::Excerpt(source, span) => source.slice(*span),
        }
    }
}

pub type Block = Vec<Statement>;

#[derive(Debug)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Debug)]
pub enum StatementKind {
    /// An expression whose value is printed, or a `say`.
    Show(Expr),
    /// An expression whose value is not used.
    Run(Expr),
    Assign(Place, Option<Arithmetic>, Expr),
    Return(Option<Expr>),
    /// A keyword and its values, such as `refuse` or `rig`.
    Order(Keyword, Vec<Expr>),
    If(Vec<(Expr, Block)>, Block),
    For(Slot, Expr, Block),
    While(Expr, Block),
    Apply(Box<Apply>),
    Remove(Vec<Dose>, Option<Expr>),
    ExpectRefusal(Option<Expr>, Block),
}

#[derive(Debug)]
pub struct Dose {
    pub effect: EffectId,
    pub amount: Option<Expr>,
    /// `remove untimed`: only what was applied with no time.
    pub is_untimed: bool,
    /// Whether its file was named too, so that it can mean no other of its name.
    pub is_qualified: bool,
}

#[derive(Debug)]
pub struct Apply {
    pub dose: Dose,
    pub to: Option<Expr>,
    pub lasting: Option<Expr>,
    /// Whether it stands in text, where it prints what it did.
    pub is_shown: bool,
}

/// Something that can be assigned to.
#[derive(Debug)]
pub struct Place {
    pub root: Root,
    /// What leads from there to the part meant, as in `gems[2].value`.
    pub path: Vec<Access<Expr, Field>>,
}

#[derive(Clone, Copy, Debug)]
pub enum Access<P, F> {
    Position(P),
    /// A column, or a stat if it turns out to be asked of creatures.
    Field(F),
}

impl Place {
    /// Whose stat it starts from, if it does.
    pub fn owner(&self) -> Option<&Expr> {
        if let Root::Stat(who, _) | Root::Base(who, _) = &self.root { Some(who) } else { None }
    }

    pub fn positions(&self) -> impl Iterator<Item = &Expr> {
        self.path.iter().filter_map(|step| if let Access::Position(position) = step { Some(position) } else { None })
    }

    /// The stats that it may change.
    pub fn stats(&self) -> impl Iterator<Item = StatId> {
        let own = if let Root::Stat(_, stat) | Root::Base(_, stat) = self.root { Some(stat) } else { None };
        own.into_iter().chain(self.path.iter().filter_map(|access| match access {
            Access::Field(Field { of_creature: Some(Trait::Stat(stat)), .. }) => Some(*stat),
            _ => None,
        }))
    }
}

#[derive(Debug)]
pub enum Root {
    Local(Slot),
    Variable(VariableId),
    Given(Given),
    Stat(Expr, StatId),
    /// `base(who.stat)`.
    Base(Expr, StatId),
    /// `amount` in a handler, which changes the effect.
    Amount,
}

/// Where `amount` is kept, in all of an effect's code.
pub const AMOUNT: Slot = 0;

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Expr {
        let is_whole = match &kind {
            ExprKind::Number(Number::Whole(_)) | ExprKind::Dice(_) => true,
            ExprKind::Arithmetic(operator, left, right) => {
                *operator != Arithmetic::Divide && left.is_whole && right.is_whole
            }
            _ => false,
        };
        let is_bare_call = matches!(&kind, ExprKind::Call(call) if call.is_bare());
        Expr { kind, span, is_whole, is_bare_call }
    }

    /// The table or procedure, if it is a call that is a name and nothing more.
    #[inline]
    pub fn bare_call(&self) -> Option<CallableId> {
        if let (ExprKind::Call(call), true) = (&self.kind, self.is_bare_call) { Some(call.callee) } else { None }
    }

    /// Whether it is a value written out, with nothing to work out.
    pub fn is_written(&self) -> bool {
        match &self.kind {
            ExprKind::Text(parts) => !parts.is_empty() && parts.iter().all(Part::is_words),
            kind => matches!(kind, ExprKind::Number(_) | ExprKind::Truth(_) | ExprKind::Literal(_)),
        }
    }

    /// The same sum as a formula, if it holds only written numbers and dice.
    pub fn as_formula(&self) -> Option<Formula> {
        Some(match &self.kind {
            ExprKind::Number(number) => Formula::Constant(*number),
            ExprKind::Dice(dice) => Formula::Roll((**dice).clone()),
            ExprKind::WorkedDice(dice) => {
                Formula::NestedRoll(Arc::new(dice.try_map(|part| part.as_formula().ok_or(())).ok()?))
            }
            ExprKind::Unary(operator, operand) => Formula::Unary(*operator, Arc::new(operand.as_formula()?)),
            ExprKind::Arithmetic(operator, left, right) => {
                Formula::Binary(*operator, Arc::new(left.as_formula()?), Arc::new(right.as_formula()?))
            }
            _ => return None,
        })
    }
}

impl Part {
    /// Where it stands, if it is one thing that takes luck.
    pub fn span(&self) -> Option<Span> {
        match self {
            Part::Roll { dice, .. } => Some(dice.span),
            Part::Show(Expr { span, .. }) | Part::Choice(_, span, _) => Some(*span),
            _ => None,
        }
    }
}

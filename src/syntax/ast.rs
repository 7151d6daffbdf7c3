//! The typed view of the tree: what a file says, with the place of everything in it.

use std::sync::Arc;

use super::keyword::Keyword;
use super::tree::Tree;
use crate::diagnostic::Diagnostic;
use crate::dice::Dice;
use crate::duration::Unit;
use crate::number::{Arithmetic, Comparison, Number};
use crate::source::{self, Source, Span};

#[derive(Debug, Default)]
pub struct File {
    pub credits: Credits,
    pub uses: Vec<Use>,
    pub declarations: Vec<Declaration>,
    /// Code outside any declaration, which only the prompt allows.
    pub statements: Block,
    /// Those inside a table's cells come to light only as its [`Rows`] are lowered.
    pub mistakes: Vec<Diagnostic>,
    /// Whether it stops inside a block or a bracket, so that more lines could complete it.
    pub unfinished: bool,
}

/// The header fields of a file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Credits {
    /// What the file is called.
    pub title: Option<String>,
    /// Who wrote it.
    pub author: Option<String>,
    /// Where it was published.
    pub source: Option<String>,
    /// The terms on which it may be shared.
    pub license: Option<String>,
}

/// A name as it was written.
#[derive(Clone, Debug)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

impl Name {
    /// `written` must be borrowed from `source`.
    pub fn of(written: &str, source: &Source) -> Name {
        let text = source::evened(written);
        let text = if text.contains('\n') { text.replace('\n', " ") } else { text.into_owned() };
        Name { text, span: source.span_of(written) }
    }

    /// What stands before and after the dot at `dot`.
    pub fn split_at(&self, dot: usize) -> (Name, Name) {
        let (before, after) = (&self.text[..dot], &self.text[dot + 1..]);
        let (end, start) = (self.span.start + before.len() as u32, self.span.end.saturating_sub(after.len() as u32));
        let part = |text: &str, span| Name { text: text.to_owned(), span };
        (part(before, Span { end, ..self.span }), part(after, Span { start, ..self.span }))
    }
}

#[derive(Debug)]
pub struct Use {
    pub name: Name,
    /// `use "path.tbl"`, as against `use name`.
    pub is_path: bool,
    pub span: Span,
}

#[derive(Debug)]
pub struct Declaration {
    pub name: Name,
    /// From its first word to its `end`.
    pub span: Span,
    /// The comment just above it.
    pub help: String,
    /// Whether its first word is `hidden`.
    pub says_hidden: bool,
    pub kind: DeclarationKind,
}

impl Declaration {
    /// Whether it has a `hidden` line. A procedure's is its first statement.
    pub fn has_hidden_line(&self) -> bool {
        let is_the_word = |node: &Node| matches!(&node.kind, NodeKind::Name(name) if Keyword::named(&name.text) == Some(Keyword::Hidden));
        match &self.kind {
            DeclarationKind::Procedure { body, .. } => body.first().is_some_and(is_the_word),
            DeclarationKind::Effect(effect) => effect.is_hidden,
            _ => false,
        }
    }
}

#[derive(Debug)]
pub enum DeclarationKind {
    Table(Table),
    /// `parameters` is `None` where they could not be read.
    Procedure {
        parameters: Option<Vec<Parameter>>,
        body: Block,
    },
    Text {
        parameters: Option<Vec<Parameter>>,
        body: Node,
    },
    Variable {
        start: Node,
        is_same: bool,
    },
    Stat(Node),
    Effect(Effect),
    Test(Block),
}

#[derive(Debug)]
pub struct Parameter {
    pub name: Name,
    pub default: Option<Node>,
}

#[derive(Debug)]
pub struct Table {
    pub is_deck: bool,
    /// `None` where the first line could not be read.
    pub parameters: Option<Vec<Parameter>>,
    pub roll: Option<Node>,
    /// The heading over the keys, where they have one.
    pub key_column: Option<Name>,
    pub columns: Vec<Name>,
    pub rows: Rows,
    /// The rows that have a weight, by index.
    pub weights: Vec<(usize, Node)>,
}

/// A table's rows. They stay in the tree until each is asked for, so that a big table is never all held as nodes.
#[derive(Debug)]
pub struct Rows {
    pub(super) tree: Arc<Tree>,
    /// Where in the tree each row starts, and then where the last one stops.
    pub(super) starts: Vec<u32>,
    pub is_numbered: bool,
}

#[derive(Debug)]
pub enum Cell {
    /// Prose that is printed just as it stands in the source.
    Plain(Span),
    Text(Node),
}

#[derive(Debug, Default)]
pub struct Effect {
    pub stacking: Stacking,
    pub says: Option<Node>,
    pub called: Option<String>,
    pub is_hidden: bool,
    pub modifiers: Vec<(Name, Node)>,
    pub drains: Vec<Name>,
    pub handlers: Vec<(Trigger, Block)>,
}

/// What applying an effect again does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stacking {
    Each { cap: Option<Number> },
    Strongest,
    Extend,
    Replace,
}

impl Default for Stacking {
    fn default() -> Stacking {
        Stacking::Each { cap: None }
    }
}

#[derive(Debug)]
pub enum Trigger {
    Every(i64, Unit),
    Ended,
    Condition(Node),
}

pub type Block = Vec<Node>;

/// An expression, a statement or a piece of text. The grammar decides which may stand where.
#[derive(Debug)]
pub struct Node {
    pub kind: NodeKind,
    pub span: Span,
    /// How deep it goes. Lowering caps this, which is what lets all later passes recurse freely.
    pub(super) height: u32,
}

#[derive(Debug)]
pub enum NodeKind {
    /// Stands in for what could not be read, so that one mistake gives one message.
    Broken,

    Number(Number),
    Truth(bool),
    List(Vec<Node>),
    Dice(Box<Dice<Node>>),
    Name(Name),
    Call {
        file: Option<Name>,
        name: Name,
        arguments: Vec<Argument>,
    },
    Field(Box<Node>, Name),
    Index(Box<Node>, Box<Node>),
    Negate(Box<Node>),
    Not(Box<Node>),
    Arithmetic(Arithmetic, Box<Node>, Box<Node>),
    Compare(Comparison, Box<Node>, Box<Node>),
    And(Box<Node>, Box<Node>),
    Or(Box<Node>, Box<Node>),
    In(Box<Node>, Box<Node>),
    Where(Box<Node>, Box<Node>),
    Timed(Box<Node>, Unit),
    Either {
        condition: Box<Node>,
        then: Box<Node>,
        otherwise: Box<Node>,
    },

    Text(Vec<Node>),
    /// Prose that is printed just as it stands in the source, at the node's span.
    Verbatim,
    Prose(String),
    /// A mark of formatting that was escaped, and so is only itself.
    Literal(char),
    Article {
        capital: bool,
    },
    /// Dice in prose, which print as their author's words and then their total.
    ProseRoll(Box<Node>),
    Code(Block),
    Choice(Vec<Node>),
    /// An option of a choice, and its weight.
    Weighted(Box<Node>, Box<Node>),
    Mention(Box<Mention>),
    /// In text, a `[Name]` that is nothing more. The name is at the node's span.
    BareMention,

    Let(Name, Box<Node>),
    Assign {
        place: Box<Node>,
        operator: Option<Arithmetic>,
        value: Box<Node>,
    },
    /// A statement that is a keyword and its values, such as `say` or `rig`.
    Order(Keyword, Vec<Node>),
    If {
        branches: Vec<(Node, Block)>,
        otherwise: Block,
    },
    For {
        name: Name,
        items: Box<Node>,
        body: Block,
    },
    While {
        condition: Box<Node>,
        body: Block,
    },
    Apply {
        dose: Box<Dose>,
        to: Option<Box<Node>>,
        lasting: Option<Box<Node>>,
    },
    Remove {
        doses: Vec<Dose>,
        from: Option<Box<Node>>,
    },
    ExpectRefusal {
        words: Option<Box<Node>>,
        from: Box<Node>,
    },
}

#[derive(Debug)]
pub struct Argument {
    pub name: Option<Name>,
    pub value: Node,
}

/// One word of a command without brackets, or one piece of code. A plain word is a `Name`.
#[derive(Debug)]
pub struct Phrase {
    pub label: Option<Name>,
    pub value: Node,
    /// All of it, with any label or plus sign.
    pub span: Span,
    pub follows_comma: bool,
}

/// An effect and how much of it: `soaked(1d4)`.
#[derive(Debug)]
pub struct Dose {
    pub file: Option<Name>,
    pub effect: Name,
    pub amount: Option<Node>,
    /// `remove untimed`: only what was applied with no time.
    pub is_untimed: bool,
}

/// The inside of `[3 unique Name(size: 2) +1 where level == 2]`.
#[derive(Debug)]
pub struct Mention {
    pub count: Option<Node>,
    pub unique: bool,
    /// It may start with a file's name, or end in a column's.
    pub title: Name,
    /// The title as text, if it has code in it.
    pub pattern: Option<Node>,
    pub arguments: Vec<Argument>,
    pub column: Option<Name>,
    pub bonus: Option<Node>,
    pub condition: Option<Node>,
    /// Where `(words)` follow it, the place of its brackets: with no such table they are a link, and print as written.
    pub link: Option<Span>,
}

impl Mention {
    /// Just `[title]`.
    pub fn of(title: Name) -> Mention {
        let (count, column, bonus, condition, link) = (None, None, None, None, None);
        Mention { count, unique: false, title, pattern: None, arguments: Vec::new(), column, bonus, condition, link }
    }
}

impl Node {
    /// For a kind that has no children.
    pub fn leaf(kind: NodeKind, span: Span) -> Node {
        Node { kind, span, height: 0 }
    }

    /// Its value, if it is a whole number written out.
    pub fn written_whole(&self) -> Result<i64, ()> {
        if let NodeKind::Number(Number::Whole(whole)) = self.kind { Ok(whole) } else { Err(()) }
    }

    /// Whether it does something, as against having a value.
    pub fn is_statement(&self) -> bool {
        use NodeKind as K;
        matches!(
            self.kind,
            K::Let(..)
                | K::Assign { .. }
                | K::Order(..)
                | K::If { .. }
                | K::For { .. }
                | K::While { .. }
                | K::Apply { .. }
                | K::Remove { .. }
                | K::ExpectRefusal { .. }
        )
    }
}

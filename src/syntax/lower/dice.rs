//! Lowers dice and their modifiers.

use super::Lowering;
use crate::diagnostic::{Diagnostic, Fallible};
use crate::dice::{Dice, Die, End, Explosion, Modifier, Test};
use crate::number::{Comparison, Number};
use crate::syntax::ast::{Node, NodeKind};
use crate::syntax::grammar::Rule;
use crate::syntax::tree::{Siblings, SyntaxNode};

impl Lowering {
    /// `parts` are the die and its modifiers.
    pub fn dice(&mut self, count: Option<Node>, mut parts: Siblings) -> Fallible<NodeKind> {
        let die = parts.required();
        let sides = die.children().required();
        let count = count.unwrap_or_else(|| whole(1, die));
        let die = match (sides.rule(), sides.text()) {
            (Rule::whole, "66") => Die::Digits(2),
            (Rule::whole, "666") => Die::Digits(3),
            (Rule::odd_die, "%") => Die::Sides(whole(100, sides)),
            (Rule::odd_die, _) => Die::Fudge,
            _ => Die::Sides(self.value(sides)),
        };
        let mut dice = Dice { count, die, modifiers: Vec::new() };
        for modifier in parts {
            if dice.modifiers.last().is_some_and(Modifier::counts) {
                return Err(Diagnostic::new("Nothing can come after `cs`, because it turns the dice into a count.")
                    .at(modifier.span())
                    .help("Move `cs` and its number to the end."));
            }
            dice.modifiers.push(self.modifier(modifier)?);
        }
        Ok(NodeKind::Dice(Box::new(dice)))
    }

    fn modifier(&mut self, node: SyntaxNode) -> Fallible<Modifier<Node>> {
        let (span, mut parts) = (node.span(), node.children());
        let name = parts.required().text().to_ascii_lowercase();
        let is = comparison(&mut parts, node)?;
        let number = parts.next().map(|number| self.value(number));
        let explode = |how, number: Option<Node>| Modifier::Explode(how, number.map(|number| Test(is, number)));
        let or_one = |count: Option<Node>| count.unwrap_or_else(|| whole(1, node));
        let mistake = |message: &str, help: String| Err(Diagnostic::new(message).at(span).help(help));
        Ok(match (name.as_str(), number) {
            ("!", number) => explode(Explosion::Plain, number),
            ("!!", number) => explode(Explosion::Compound, number),
            ("!p", number) => explode(Explosion::Penetrate, number),
            ("!o", number) => explode(Explosion::Once, number),
            ("k" | "kh", count) => Modifier::Keep(End::Highest, or_one(count)),
            ("kl", count) => Modifier::Keep(End::Lowest, or_one(count)),
            ("dh", count) => Modifier::Drop(End::Highest, or_one(count)),
            ("dl", count) => Modifier::Drop(End::Lowest, or_one(count)),
            ("ro", Some(number)) => Modifier::RerollOnce(Test(is, number)),
            ("rr", Some(number)) => Modifier::RerollAlways(Test(is, number)),
            ("cs", Some(number)) => match parts.next().map(SyntaxNode::children) {
                Some(mut fails) => {
                    Modifier::Net(Test(is, number), Test(comparison(&mut fails, node)?, self.value(fails.required())))
                }
                None => Modifier::Count(Test(is, number)),
            },
            ("min", Some(number)) => Modifier::Min(number),
            ("max", Some(number)) => Modifier::Max(number),
            ("r", number) => {
                let test = if number.is_some() { &node.text()[1..] } else { "1" };
                let help = format!("Write `ro{test}` to reroll once, or `rr{test}` to reroll until clear.");
                return mistake("A bare `r` could mean two things, and dice rollers disagree about which.", help);
            }
            (failures, _) if failures.starts_with('f') => {
                let help = format!("Say what succeeds first, as in `5d10cs>=7{failures}`.");
                return mistake("`f` takes failures away from a count, so it must come straight after `cs`.", help);
            }
            _ => {
                let example = if name == "cs" { ">=5" } else { "2" };
                let help = format!("Write it with no spaces, as in `4d6{name}{example}`.");
                return mistake(&format!("`{name}` needs a number after it."), help);
            }
        })
    }
}

/// The comparison that comes next in `modifier`. A bare number must be equalled.
fn comparison(parts: &mut Siblings, modifier: SyntaxNode) -> Fallible<Comparison> {
    match parts.optional(Rule::compare).map_or(Comparison::Equal, SyntaxNode::comparison) {
        Comparison::NotEqual => Err(Diagnostic::new("Dice cannot be tested with `!=`.")
            .at(modifier.span())
            .help("Use `<`, `<=`, `>`, `>=` or a number.")),
        is => Ok(is),
    }
}

fn whole(number: i64, place: SyntaxNode) -> Node {
    Node::leaf(NodeKind::Number(Number::Whole(number)), place.span())
}

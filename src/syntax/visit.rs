//! Visits what is inside a piece of the syntax tree.

use super::ast::{Node, NodeKind};

impl Node {
    /// Whether `test` holds for this node or any inside it.
    pub fn contains(&self, test: &impl Fn(&Node) -> bool) -> bool {
        let mut found = test(self);
        self.for_each_child(&mut |child| found = found || child.contains(test));
        found
    }

    pub fn for_each_child(&self, visit: &mut dyn FnMut(&Node)) {
        use NodeKind as K;
        match &self.kind {
            K::Broken | K::Number(_) | K::Truth(_) | K::Name(_) | K::Verbatim | K::Prose(_) => {}
            K::Literal(_) | K::Article { .. } | K::BareMention => {}
            K::List(nodes) | K::Text(nodes) | K::Code(nodes) | K::Choice(nodes) | K::Order(_, nodes) => {
                nodes.iter().for_each(visit);
            }
            K::Field(node, _)
            | K::Negate(node)
            | K::Not(node)
            | K::Timed(node, _)
            | K::ProseRoll(node)
            | K::Let(_, node) => visit(node),
            K::Index(left, right)
            | K::Arithmetic(_, left, right)
            | K::Compare(_, left, right)
            | K::And(left, right)
            | K::Or(left, right)
            | K::In(left, right)
            | K::Where(left, right)
            | K::Weighted(left, right)
            | K::Assign { place: left, value: right, .. } => [&**left, right].into_iter().for_each(visit),
            K::Dice(dice) => dice.for_each(visit),
            K::Call { arguments, .. } => arguments.iter().map(|argument| &argument.value).for_each(visit),
            K::Either { condition, then, otherwise } => [&**condition, then, otherwise].into_iter().for_each(visit),
            K::Mention(mention) => {
                let arguments = mention.arguments.iter().map(|argument| &argument.value);
                let head = mention.count.iter().chain(&mention.pattern);
                head.chain(arguments).chain(&mention.bonus).chain(&mention.condition).for_each(visit);
            }
            K::If { branches, otherwise } => {
                let branches = branches.iter().flat_map(|(condition, body)| std::iter::once(condition).chain(body));
                branches.chain(otherwise).for_each(visit);
            }
            K::For { items: head, body, .. } | K::While { condition: head, body } => {
                std::iter::once(&**head).chain(body).for_each(visit);
            }
            K::Apply { dose, to, lasting } => {
                dose.amount.iter().chain(to.as_deref()).chain(lasting.as_deref()).for_each(visit);
            }
            K::Remove { doses, from } => {
                doses.iter().flat_map(|dose| &dose.amount).chain(from.as_deref()).for_each(visit)
            }
            K::ExpectRefusal { words, from } => words.as_deref().into_iter().chain([&**from]).for_each(visit),
        }
    }
}

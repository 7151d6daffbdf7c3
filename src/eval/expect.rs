//! The statements of a test.

use super::Machine;
use crate::diagnostic::{Diagnostic, Fallible, Kind};
use crate::program::tree::{Expr, ExprKind, Statement};

impl<'a> Machine<'a> {
    pub(super) fn rig(&mut self, faces: &'a [Expr]) -> Fallible<()> {
        let faces = faces.iter().map(|face| self.whole(face, "A die's face")).collect::<Fallible<Vec<_>>>()?;
        self.spend(faces.len())?;
        self.luck.chance().rig(&faces);
        Ok(())
    }

    pub(super) fn rig_answers(&mut self, answers: &'a [Expr]) -> Fallible<()> {
        for answer in answers {
            self.spend(4)?;
            let answer = self.words(answer)?;
            self.rigged_answers.push_back(answer.to_string());
        }
        Ok(())
    }

    /// A failed comparison tells what each side came to.
    pub(super) fn expect(&mut self, condition: &'a Expr) -> Fallible<()> {
        let failure = Diagnostic::new("This is not so.");
        let (left, right) = match &condition.kind {
            ExprKind::And(one, other) => return self.expect(one).and_then(|()| self.expect(other)),
            ExprKind::Compare(_, left, right) | ExprKind::In(left, right) => (left, right),
            _ => return if self.condition(condition)? { Ok(()) } else { Err(failure.at(condition.span)) },
        };
        let (one, other) = (self.settled(left)?, self.settled(right)?);
        let holds = match condition.kind {
            ExprKind::Compare(comparison, ..) => self.compare(comparison, &one, &other)?,
            _ => self.contains(&other, &one)?,
        };
        if holds {
            return Ok(());
        }
        let (one, other) = (one.to_text(&self.world), other.to_text(&self.world));
        Err(failure.at(condition.span).help(format!("The left side came to: {one}\nThe right side came to: {other}")))
    }

    pub(super) fn expect_refusal(&mut self, words: Option<&'a Expr>, body: &'a [Statement]) -> Fallible<()> {
        let words = words.map(|words| self.words(words)).transpose()?;
        self.spend(8 + self.world.parts())?;
        let (world, frame, locals) = (self.world.clone(), self.frame, self.locals.len());
        let (passages, sames) = (self.page.passages.len(), self.sames.clone());
        let refusal = match self.capture(|machine| machine.block(body)) {
            Ok(_) => return Err(Diagnostic::new("This was expected to be refused, but it went ahead.")),
            Err(refusal) if refusal.kind == Kind::Refusal => refusal,
            Err(mistake) => return Err(mistake),
        };
        (self.world, self.frame, self.agenda, self.names_taken) = (world, frame, None, None);
        self.spend(refusal.trail.len())?;
        self.locals.truncate(locals);
        self.page.passages.truncate(passages);
        self.sames = sames;
        self.modifying.clear();
        self.page.notices.clear();
        if words.is_none_or(|words| refusal.message.contains(&*words)) {
            return Ok(());
        }
        Err(Diagnostic::new("This was refused, but in other words.")
            .help(format!("The refusal was: {}", refusal.message)))
    }
}

//! What is shown beside the cursor: the parameters of whatever is being called.

use super::Assistant;
use super::context::{self, last_word};
use crate::name::fold;
use crate::session::game::Game;
use crate::session::menu;

impl Assistant {
    pub fn hint(&mut self, typed: &str) -> Option<String> {
        let game = &mut self.game;
        if let Some(name) = typed.trim_start().strip_prefix(':') {
            let command = menu::colon_command(name.trim_end()).filter(|command| !command.takes.is_empty())?;
            return Some(format!("{}{}", if name.ends_with(' ') { "" } else { " " }, command.takes));
        }
        match context::open_call(typed) {
            Some((callee, _)) => usage(callee, game).map(|usage| {
                let is_table = context::callable(callee, game).is_some_and(|callable| !callable.is_procedure());
                let common = if is_table { "on: plus: by: against: times:" } else { "by: against: times:" };
                format!("  {}", if usage.contains('(') { &usage } else { common })
            }),
            None if typed.ends_with(context::is_in_word) => {
                let usage = usage(typed, game)?;
                usage.find('(').map(|parameters| usage[parameters..].to_owned())
            }
            None => None,
        }
    }
}

fn usage(callee: &str, game: &mut Game) -> Option<String> {
    let built_in = game.program.builtin(&fold(last_word(callee).1)).filter(|_| !callee.ends_with(" round"));
    let own = context::callable(callee, game).map(|callable| callable.usage());
    own.or_else(|| built_in.map(|builtin| builtin.usage.to_owned()))
}

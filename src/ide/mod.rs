//! What an editor asks of a file that is half written, or of a command that is half typed.
//!
//! Make an [`Analysis`] afresh whenever the text changes. Any text has one. Every offset counts bytes of the text as it
//! was given, and every answer can be serialised.
//!
//! ```
//! use tumble::ide::Analysis;
//!
//! let text = "table Sky\n[Colur] clouds\nend\n\n# What a sky can be.\ntable Colour\ngrey\nend";
//! let analysis = Analysis::of_file("sky.tbl", text, &[]);
//!
//! let fix = analysis.problems()[0].fix.clone().unwrap();
//! assert_eq!((&text[fix.range], &*fix.text), ("Colur", "Colour"));
//!
//! let after_col = text.find("ur]").unwrap();
//! assert_eq!(analysis.completions(after_col).symbols[0].help, "What a sky can be.");
//! ```

mod colours;
mod complete;
mod hover;
mod probe;
mod symbol;

use std::sync::Arc;

pub use colours::{Colour, Token};
pub use complete::Completions;
pub(crate) use complete::starting;
pub use hover::Hover;
pub use symbol::{Definition, Symbol, SymbolKind};

use crate::diagnostic::Diagnostic;
use crate::error::Problem;
use crate::program::{Memory, Program, Prompt, Request};
use crate::source::{FileId, Source};
use crate::syntax::Rule;
use crate::syntax::tree::Tree;
use crate::world::World;
use crate::{eval, limits};

/// One text, and all that is in its reach.
pub struct Analysis {
    program: Arc<Program>,
    /// The campaign, where the text is a command.
    world: Option<World>,
    tree: Arc<Tree>,
    mistakes: Vec<Diagnostic>,
}

impl Analysis {
    /// The file called `name`. It may `use` the bundled files and the `others`, each given as its name and its text.
    pub fn of_file(name: &str, text: &str, others: &[(&str, &str)]) -> Analysis {
        let memory = Memory::of(others.iter().copied().chain([(name, text)]));
        let names = std::iter::once(name).chain(others.iter().map(|(name, _)| *name));
        let requests: Vec<Request> = names.map(|name| Request::Path(name.to_owned())).collect();
        let mut empty = Program::new(memory, eval::builtins());
        empty.keeps_trees = true;
        let (program, mistakes) = empty.attempt(&requests);
        let tree = match program.module(FileId(0)).filter(|_| text.len() <= limits::FILE_BYTES) {
            Some(module) => module.tree(),
            None => Arc::new(Tree::of_file(&Source::new(FileId::COMMAND, name, String::new()))),
        };
        Analysis { program: Arc::new(program), world: None, tree, mistakes }
    }

    /// A command. Completion offers only what `program` has loaded.
    pub(crate) fn of_command(program: &mut Arc<Program>, world: World, text: &str) -> Analysis {
        /// No part of the prompt's own declarations has this number.
        const PART: usize = usize::MAX;
        let text = &text[..text.floor_char_boundary(limits::FILE_BYTES)];
        let mut tree = program.command_tree(&Source::new(FileId::COMMAND, "command", text.to_owned()));
        let (mut program, mut mistakes) = (program.clone(), Vec::new());
        let declares = |rule: Rule| rule.is_declaration() || rule == Rule::use_line;
        if tree.root().children().any(|node| declares(node.rule())) {
            // They are loaded as a file, in which empty lines stand for the code.
            let mut file = String::new();
            for node in tree.root().children().filter(|node| declares(node.rule())) {
                file.extend([&"\n".repeat(node.range().start - file.len()), node.text()]);
            }
            let (loaded, found) = program.attempt(&[Request::Prompt(PART, file)]);
            let id = loaded.prompt_part(PART).map_or(FileId::COMMAND, |module| module.id());
            tree.source = Source::new(id, "command", tree.source.text.clone());
            (program, mistakes) = (Arc::new(loaded), found);
        }
        Analysis { program, world: Some(world), tree: Arc::new(tree), mistakes }
    }

    /// The mistakes or, once a file has none, the warnings: all that `tumble check` would say of it and the other files.
    pub fn problems(&self) -> Vec<Problem> {
        let (mut program, source) = (self.program.clone(), &self.tree.source);
        let error = match self.world {
            _ if !self.mistakes.is_empty() => Some(program.error(self.mistakes.clone(), None)),
            None => Some(program.error(program.lint(), None)),
            Some(_) => (self.at_prompt(|prompt| program.parse_command(source, prompt.is_set)))
                .and_then(|script| self.at_prompt(|prompt| program.command(source.clone(), script, prompt)))
                .err(),
        };
        error.map_or(Vec::new(), |error| error.problems)
    }

    fn at_prompt<T>(&self, work: impl FnOnce(Prompt) -> T) -> T {
        let Some(world) = &self.world else { return work(Prompt::BARE) };
        let is_set = &|id| world.variables.contains_key(&id);
        work(Prompt { is_set, company: world, keeps_lets: true })
    }

    fn text(&self) -> &str {
        &self.tree.source.text
    }
}

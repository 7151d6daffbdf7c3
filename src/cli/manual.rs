//! `tumble completions` and `tumble man`, both made from the definitions of the other subcommands.

use std::io::{self, Write};

use crate::terminal::failure::Failure;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  tumble completions bash > ~/.local/share/bash-completion/completions/tumble
  tumble completions fish > ~/.config/fish/completions/tumble.fish
  tumble completions powershell >> $PROFILE")]
pub struct Completions {
    /// The shell to write them for
    shell: clap_complete::Shell,
}

pub fn completions(arguments: Completions, mut command: clap::Command) -> Result<(), Failure> {
    // The generator panics if it cannot write, as into a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut command, "tumble", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// One page, with a section for each subcommand.
pub fn man(command: clap::Command) -> Result<(), Failure> {
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let (page, out) = (clap_mangen::Man::new(command.clone()), &mut io::stdout().lock());
    page.render_title(out)?;
    page.render_name_section(out)?;
    for part in std::iter::once(&command).chain(command.get_subcommands()) {
        let (page, mut sections) = (clap_mangen::Man::new(part.clone()), Vec::new());
        page.render_synopsis_section(&mut sections)?;
        page.render_description_section(&mut sections)?;
        page.render_options_section(&mut sections)?;
        writeln!(out, ".SH \"{}\"", part.get_bin_name().unwrap_or(part.get_name()).to_uppercase())?;
        out.write_all(String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS ").as_bytes())?;
        let after_help = part.get_after_help().map(ToString::to_string).unwrap_or_default();
        if let Some((_, examples)) = after_help.split_once('\n') {
            writeln!(out, ".SS EXAMPLES\n.nf\n{}\n.fi", examples.replace('\\', "\\e").replace('-', "\\-"))?;
        }
    }
    Ok(())
}

//! Why a subcommand failed, and how that is shown.

use std::io::{self, Write};
use std::process::ExitCode;

use miette::{
    GraphicalReportHandler, GraphicalTheme, LabeledSpan, MietteError, MietteSpanContents, Severity, SourceSpan,
    SpanContents,
};

use crate::diagnostic::{Diagnostic, Kind};
use crate::error::{Error, Place, Problem};
use crate::session::News;
use crate::terminal;
use crate::wording::clean;

pub enum Failure {
    /// A fault in the input, or a refusal.
    Input(Error),
    /// The command line makes no sense.
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
    /// All there is to say has been said.
    Reported,
}

impl Failure {
    pub fn report(self) -> ExitCode {
        match self {
            Failure::Input(error) => print(&error),
            Failure::Usage(message) => {
                print(&Diagnostic::new(message).help("`tumble --help` lists the commands.").into());
                return ExitCode::from(2);
            }
            // Whatever was reading has had all that it wants.
            Failure::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => return ExitCode::SUCCESS,
            Failure::Output(error) => {
                print(&Diagnostic::new(format!("The result could not be written: {error}")).into())
            }
            Failure::Reported => {}
        }
        ExitCode::FAILURE
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure::Input(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Failure {
        Failure::Input(diagnostic.into())
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Failure {
        Failure::Output(error)
    }
}

/// Writes to standard error what there is to tell besides a result.
pub fn tell(news: &News) {
    news.notes.iter().for_each(|note| terminal::note(note));
    news.troubles.iter().for_each(print);
}

/// Writes an error to standard error.
pub fn print(error: &Error) {
    let is_coloured = anstream::AutoStream::choice(&io::stderr()) != anstream::ColorChoice::Never;
    let theme = if is_coloured { GraphicalTheme::unicode() } else { GraphicalTheme::unicode_nocolor() };
    let width = terminal::width_of(io::stderr()).unwrap_or(usize::MAX / 2);
    let handler = GraphicalReportHandler::new_themed(theme).with_width(width).with_break_words(false);
    let mut text = String::new();
    for problem in &error.problems {
        if matches!(problem.kind, Kind::Refusal | Kind::Interrupted) {
            text += &format!("{}\n", terminal::wrapped(&clean(&problem.message), io::stderr()));
        } else if handler.render_report(&mut text, &Shown::new(problem)).is_ok() && error.problems.len() > 1 {
            text.push('\n');
        }
    }
    if let Some(count) = error.omitted_in_words() {
        text += &format!("{count} Put these right, and the rest will be shown.\n");
    }
    // There is nowhere left to report a failure to write an error.
    let _ = anstream::stderr().write_all(text.as_bytes());
}

/// A problem as miette sees it. Its source is only the cropped lines at fault, one after another.
#[derive(Debug, thiserror::Error)]
#[error("{}", clean(&.problem.message))]
struct Shown<'a> {
    problem: &'a Problem,
    text: String,
    /// Each line's offset in `text`, and a place on it.
    lines: Vec<(usize, &'a Place)>,
    labels: Vec<LabeledSpan>,
}

impl<'a> Shown<'a> {
    fn new(problem: &'a Problem) -> Shown<'a> {
        let mut shown = Shown { problem, text: String::new(), lines: Vec::new(), labels: Vec::new() };
        let mut places: Vec<(usize, &Place)> = problem.places.iter().enumerate().collect();
        places.sort_by_key(|(_, place)| place.line);
        for (rank, place) in places {
            if shown.lines.last().is_none_or(|(_, last)| last.line != place.line || last.excerpt != place.excerpt) {
                shown.lines.push((shown.text.len(), place));
                shown.text += &format!("{}\n", clean(&place.excerpt));
            }
            let offset =
                |end: usize| shown.lines.last().map_or(0, |(start, _)| *start) + clean(&place.excerpt[..end]).len();
            let words = (!place.label.is_empty()).then(|| place.label.clone());
            let label = if rank == 0 { LabeledSpan::new_primary_with_span } else { LabeledSpan::new_with_span };
            shown.labels.push(label(words, offset(place.marked.start)..offset(place.marked.end)));
        }
        shown
    }
}

impl miette::Diagnostic for Shown<'_> {
    fn severity(&self) -> Option<Severity> {
        Some(if self.problem.kind == Kind::Warning { Severity::Warning } else { Severity::Error })
    }

    fn help(&self) -> Option<Box<dyn std::fmt::Display + '_>> {
        let lines: Vec<String> = self.problem.help.iter().cloned().chain(self.problem.trail_in_words()).collect();
        (!lines.is_empty()).then(|| Box::new(clean(&lines.join("\n")).into_owned()) as _)
    }

    fn source_code(&self) -> Option<&dyn miette::SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        (!self.labels.is_empty()).then(|| Box::new(self.labels.iter().cloned()) as _)
    }
}

impl miette::SourceCode for Shown<'_> {
    fn read_span<'s>(
        &'s self,
        span: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'s> + 's>, MietteError> {
        let line_at = |offset: usize| self.lines.partition_point(|(start, _)| *start <= offset).saturating_sub(1);
        let (first, last) = (line_at(span.offset()), line_at(span.offset() + span.len()));
        let &(start, place) = self.lines.get(first).ok_or(MietteError::OutOfBounds)?;
        let end = self.lines.get(last + 1).map_or(self.text.len(), |(next, _)| *next);
        let (name, data) = (clean(&place.file).into_owned(), &self.text.as_bytes()[start..end]);
        let (line, column, line_count) = (place.line - 1, place.column - 1, last - first + 1);
        Ok(Box::new(MietteSpanContents::new_named(name, data, (start..end).into(), line, column, line_count)))
    }
}

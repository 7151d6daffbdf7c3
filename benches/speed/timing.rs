//! Times whole processes, and keeps what they write so that it can be checked.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use wait4::Wait4;

pub type Outcome<T> = Result<T, Box<dyn std::error::Error>>;

/// A folder for the peers, the inputs and the outputs.
pub struct Bench {
    pub folder: PathBuf,
    /// Only rows whose names hold all of these are run.
    words: Vec<String>,
}

#[derive(Clone, Copy)]
pub struct Timing {
    pub milliseconds: f64,
    pub mebibytes: f64,
}

/// A process to time.
pub struct Job {
    pub command: Command,
    pub input: Option<PathBuf>,
    pub output: PathBuf,
}

impl Bench {
    /// `half` is a word that every row counts as holding.
    pub fn new(half: &str, words: &[String]) -> Outcome<Bench> {
        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("speed");
        fs::create_dir_all(&folder)?;
        Ok(Bench { folder, words: words.iter().filter(|word| *word != half).cloned().collect() })
    }

    pub fn wants(&self, name: &str) -> bool {
        self.words.iter().all(|word| name.contains(word))
    }

    pub fn write(&self, name: &str, text: &str) -> Outcome<()> {
        let path = self.folder.join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        Ok(fs::write(path, text)?)
    }

    pub fn job(&self, program: &Path, arguments: &[&str]) -> Job {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(&self.folder).env("TUMBLE_HOME", self.folder.join("home"));
        let name = program.file_stem().unwrap_or_default();
        Job { command, input: None, output: self.folder.join(name).with_extension("out") }
    }

    pub fn tumble(&self, arguments: &[&str]) -> Job {
        self.job(Path::new(env!("CARGO_BIN_EXE_tumble")), arguments)
    }
}

impl Job {
    /// Runs it, keeping what it writes so that the work can be checked.
    pub fn run(&mut self) -> Outcome<Timing> {
        self.run_into(File::create(&self.output)?.into())
    }

    fn run_into(&mut self, output: Stdio) -> Outcome<Timing> {
        let input = self.input.as_ref().map(File::open).transpose()?.map_or_else(Stdio::null, Stdio::from);
        let errors = self.output.with_extension("err");
        self.command.stdin(input).stdout(output).stderr(File::create(&errors)?);
        // Linux counts this process's own peak memory towards a child's, unless it is reset.
        fs::write("/proc/self/clear_refs", "5").ok();
        let start = Instant::now();
        let usage = self.command.spawn()?.wait4()?;
        let milliseconds = start.elapsed().as_secs_f64() * 1e3;
        if !usage.status.success() {
            return Err(format!("{:?} failed: {}", self.command, fs::read_to_string(errors)?).into());
        }
        Ok(Timing { milliseconds, mebibytes: usage.rusage.maxrss as f64 / f64::from(1 << 20) })
    }

    /// How many lines the last run wrote, and the mean of `measure` over them.
    pub fn lines(&self, measure: impl Fn(&str) -> f64) -> Outcome<(usize, f64)> {
        let (mut count, mut sum) = (0, 0.0);
        for line in BufReader::new(File::open(&self.output)?).lines() {
            (count, sum) = (count + 1, sum + measure(&line?));
        }
        Ok((count, sum / count as f64))
    }
}

/// The median time of each job, after one run whose output is kept. The others discard it, so the disk is not timed.
///
/// The jobs take turns, so that a busy moment slows them alike. Slow ones have only the first run.
pub fn medians<const N: usize>(mut jobs: [&mut Job; N], patience: Duration) -> Outcome<[Timing; N]> {
    const FEWEST_RUNS: usize = 3;
    const SLOW_MILLISECONDS: f64 = 3000.0;
    let first = jobs.iter_mut().map(|job| job.run()).collect::<Outcome<Vec<_>>>()?;
    if first.iter().all(|timing| timing.milliseconds > SLOW_MILLISECONDS) {
        return Ok(std::array::from_fn(|job| first[job]));
    }
    let (start, mut runs) = (Instant::now(), [const { Vec::new() }; N]);
    while runs[0].len() < FEWEST_RUNS || start.elapsed() < patience {
        for (job, timings) in jobs.iter_mut().zip(&mut runs) {
            timings.push(job.run_into(Stdio::null())?);
        }
    }
    Ok(runs.map(|mut timings: Vec<Timing>| {
        timings.sort_by(|one, other| one.milliseconds.total_cmp(&other.milliseconds));
        timings[timings.len() / 2]
    }))
}

pub fn require(holds: bool, what: &str) -> Outcome<()> {
    if holds { Ok(()) } else { Err(format!("the work was not done: {what}").into()) }
}

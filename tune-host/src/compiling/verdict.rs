//! Runs cargo, and reads what the compiler made of the source.

use std::collections::HashSet;
use std::io::{self, BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::thread;

use tune_source::json;

use super::diagnostic::{Diagnostic, text};
use crate::Error;

/// Takes a verb such as `Compiling`, and what it is about.
pub type Progress<'a> = &'a (dyn Fn(&str, &str) + Sync);

/// What came of a build.
#[derive(Debug, Default)]
pub struct Verdict {
    /// Whether cargo built everything.
    pub is_success: bool,
    /// The compiler's errors.
    pub errors: Vec<Diagnostic>,
    /// The warnings of its lints.
    pub lints: Vec<Diagnostic>,
    /// The last program that was built, or was fresh.
    pub executable: Option<PathBuf>,
    /// The root file of each crate that was built, or was fresh.
    pub roots: Vec<PathBuf>,
    /// Those whose profile optimises for speed.
    pub optimised_roots: Vec<PathBuf>,
    /// Cargo's `compiler-artifact` message for each of those.
    pub artifacts: Vec<String>,
    /// What cargo itself said, apart from progress.
    pub remarks: String,
}

impl Verdict {
    /// Runs a cargo command that compiles.
    pub fn of(cargo: Command, progress: Progress<'_>) -> Result<Self, Error> {
        Self::started_by(Command::spawn, cargo, progress)
    }

    /// The same, for a caller that must know cargo's process.
    pub fn started_by(
        start: impl FnOnce(&mut Command) -> io::Result<Child>,
        mut cargo: Command,
        progress: Progress<'_>,
    ) -> Result<Self, Error> {
        let failed = |cause| Error::Failed(format!("cannot run cargo: {cause}"));
        cargo.args(["--message-format=json", "--color=never"]);
        let mut child =
            start(cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped())).map_err(failed)?;
        let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).expect("both are piped");
        let mut verdict = Self::default();
        let mut remarks = String::new();
        let read = thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, || remarks = read_remarks(stderr, progress))?;
            lines(stdout).for_each(|line| verdict.read_message(&line));
            Ok(())
        });
        verdict.is_success = child.wait().map_err(failed)?.success();
        read.map_err(failed)?;
        Ok(Self { remarks, ..verdict })
    }

    /// The first few errors, as the compiler shows them, or else what cargo said.
    pub fn explanation(&self) -> String {
        // A program and its tests report the same error.
        let mut shown = HashSet::new();
        let errors = self.errors.iter().map(|error| error.rendered.as_str());
        let errors: String = errors.filter(|&error| shown.insert(error)).take(5).collect();
        if errors.is_empty() { self.remarks.trim_end() } else { errors.trim_end() }.to_owned()
    }

    fn read_message(&mut self, line: &str) {
        // A procedural macro may print anything.
        let Ok(json) = json::parse_any_size(line) else { return };
        match text(&json["reason"]) {
            "compiler-message" => match text(&json["message"]["level"]) {
                "error" => self.errors.push(Diagnostic::read(&json["message"])),
                "warning" if json["message"]["code"].as_object().is_some() => {
                    self.lints.push(Diagnostic::read(&json["message"]))
                }
                _ => {}
            },
            "compiler-artifact" => {
                self.roots.push(text(&json["target"]["src_path"]).into());
                if matches!(text(&json["profile"]["opt_level"]), "2" | "3") {
                    self.optimised_roots.extend(self.roots.last().cloned());
                }
                self.artifacts.push(line.to_owned());
                self.executable = json["executable"].as_str().map(PathBuf::from).or(self.executable.take());
            }
            _ => {}
        }
    }
}

fn read_remarks(stderr: impl Read, progress: Progress<'_>) -> String {
    let mut remarks = String::new();
    for line in lines(stderr) {
        match line.trim().split_once(' ') {
            Some((verb @ ("Compiling" | "Checking" | "Blocking" | "Updating" | "Downloaded"), rest)) => {
                progress(verb, rest);
            }
            _ => remarks.extend([line.trim_end(), "\n"]),
        }
    }
    remarks
}

/// Reads to the end even if some bytes are not UTF-8, so that cargo can finish.
fn lines(pipe: impl Read) -> impl Iterator<Item = String> {
    BufReader::new(pipe).split(b'\n').map_while(Result::ok).map(|line| String::from_utf8_lossy(&line).into_owned())
}

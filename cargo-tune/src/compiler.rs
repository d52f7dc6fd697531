//! Runs cargo on rewritten source, and reads what the compiler made of it.

use std::ops::Range;
use std::path::PathBuf;
use std::process::Command;
use std::sync::Mutex;

use anyhow::{Result, ensure};
use tune_agent::lock;
use tune_host::compiling::{Diagnostic, Mirror, Span, Verdict};
use tune_source::patch::Patch;

use crate::family::Family;
use crate::shell::Shell;
use crate::survey::Survey;

/// An error in rewritten source, in terms of the original.
pub struct Rejection {
    pub code: String,
    pub message: String,
    /// The files and bytes that it points at. Its main place comes first.
    pub spans: Vec<(usize, Range<usize>)>,
    /// The same for its notes.
    pub notes: Vec<(usize, Range<usize>)>,
    /// The code that it points at.
    pub quoted: String,
    /// The file of its main place, if the survey does not have that.
    pub unknown_file: Option<PathBuf>,
}

/// The cargo that [`run`] waits for, so that another thread can end it.
static CURRENT: Mutex<Current> = Mutex::new(Current { cargo: None, is_cancelled: false });

struct Current {
    cargo: Option<(u32, Family)>,
    is_cancelled: bool,
}

/// Runs a cargo command that compiles, and shows only its progress.
pub fn run(cargo: Command, shell: &Shell) -> Result<Verdict> {
    let start = |cargo: &mut Command| {
        let (child, family) = Family::start(cargo, None)?;
        lock(&CURRENT).cargo = Some((child.id(), family));
        Ok(child)
    };
    let verdict = Verdict::started_by(start, cargo, &|verb, subject| shell.status(verb, subject));
    let mut current = lock(&CURRENT);
    current.cargo = None;
    ensure!(!std::mem::take(&mut current.is_cancelled), "the build was interrupted");
    Ok(verdict?)
}

/// Ends the cargo that [`run`] waits for, if there is one, with all that it has started. That call then fails.
pub fn cancel() {
    let mut current = lock(&CURRENT);
    let Some((id, family)) = &mut current.cargo else { return };
    // Where they cannot be asked, they are killed.
    if !family.ask_to_end(Some(*id)) {
        family.kill();
    }
    current.is_cancelled = true;
}

/// `patches` are those of each of the survey's files, in order.
pub fn rejections(verdict: &Verdict, survey: &Survey, mirror: &Mirror, patches: &[Vec<Patch>]) -> Vec<Rejection> {
    let place = |span: &Span| {
        let path = survey.workspace.path_of(&span.file);
        let plain = tune_host::paths::plain(&path);
        let file =
            survey.files.iter().position(|file| file.paths().any(|it| *it == path || mirror.path_of(it) == plain))?;
        Some((file, span.bytes_in(&survey.files[file].document.text, &patches[file])))
    };
    let rejection = |error: &Diagnostic| Rejection {
        code: error.code.clone(),
        message: error.message.clone(),
        quoted: error.spans.iter().map(|span| span.quoted.as_str()).collect(),
        unknown_file: error
            .spans
            .first()
            .filter(|span| place(span).is_none())
            .map(|span| survey.workspace.root().join(&span.file)),
        spans: error.spans.iter().filter_map(place).collect(),
        notes: error.notes.iter().filter_map(place).collect(),
    };
    verdict.errors.iter().map(rejection).collect()
}

impl Rejection {
    /// Why something was left alone, in one line.
    pub fn reason(&self, survey: &Survey) -> String {
        let place = self.spans.first().map(|(file, span)| format!(" ({})", survey.location(*file, span.start)));
        format!("the compiler said \"{}\"{}", self.message, place.unwrap_or_default())
    }
}

//! Runs cargo on rewritten source, and reads what the compiler made of it.

use std::io::{BufRead, BufReader};
use std::ops::Range;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use cargo_metadata::Message;
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use tune_source::patch::Patch;

use crate::mirror::Mirror;
use crate::shell::Shell;
use crate::survey::Survey;

/// What came of a build.
#[derive(Default)]
pub struct Verdict {
    pub is_success: bool,
    pub errors: Vec<Diagnostic>,
    /// The root file of each crate that was built, or was fresh.
    pub roots: Vec<PathBuf>,
    /// What cargo itself said, apart from progress.
    pub remarks: String,
}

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
}

/// Runs a cargo command that compiles, and shows only its progress.
pub fn run(mut cargo: Command, shell: &Shell) -> Result<Verdict> {
    cargo.arg("--message-format=json").arg("--color=never");
    let piped = cargo.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = piped.spawn().context("cannot run cargo")?;
    let (stdout, stderr) = child.stdout.take().zip(child.stderr.take()).context("cannot read from cargo")?;
    let mut verdict = Verdict::default();
    std::thread::scope(|threads| {
        threads.spawn(|| {
            for line in BufReader::new(stderr).lines().map_while(Result::ok) {
                match line.trim_start().split_once(' ') {
                    Some((verb @ ("Compiling" | "Checking" | "Blocking" | "Updating" | "Downloaded"), rest)) => {
                        shell.status(verb, rest);
                    }
                    _ => verdict.remarks.extend([&line, "\n"]),
                }
            }
        });
        for message in Message::parse_stream(BufReader::new(stdout)).map_while(Result::ok) {
            match message {
                Message::CompilerMessage(said) if said.message.level == DiagnosticLevel::Error => {
                    verdict.errors.push(said.message);
                }
                Message::CompilerArtifact(artifact) => verdict.roots.push(artifact.target.src_path.into()),
                _ => {}
            }
        }
    });
    verdict.is_success = child.wait().context("cannot wait for cargo")?.success();
    Ok(verdict)
}

impl Verdict {
    /// The first few errors, as the compiler shows them, or else what cargo said.
    pub fn explanation(&self) -> String {
        let errors: String = self.errors.iter().filter_map(|error| error.rendered.as_deref()).take(5).collect();
        if errors.is_empty() { self.remarks.trim_end() } else { errors.trim_end() }.to_owned()
    }

    /// `patches` are those of each of the survey's files, in order.
    pub fn rejections(&self, survey: &Survey, mirror: &Mirror, patches: &[Vec<Patch>]) -> Vec<Rejection> {
        let place = |span: &DiagnosticSpan| {
            let path = survey.workspace.path_of(&span.file_name);
            let file = survey
                .files
                .iter()
                .position(|file| file.paths().any(|it| *it == path || mirror.path_of(it) == path))?;
            let original =
                |offset| original_offset(&patches[file], offset as usize).min(survey.files[file].document.text.len());
            Some((file, original(span.byte_start)..original(span.byte_end)))
        };
        let rejection = |error: &Diagnostic| {
            let mut direct: Vec<&DiagnosticSpan> = error.spans.iter().collect();
            direct.sort_by_key(|span| !span.is_primary);
            let callers =
                |span| std::iter::successors(Some(span), |span: &&DiagnosticSpan| Some(&span.expansion.as_ref()?.span));
            let spans: Vec<&DiagnosticSpan> = direct.into_iter().flat_map(callers).collect();
            let quoted = spans.iter().flat_map(|span| &span.text).flat_map(|line| {
                let marked = line.text.chars().take(line.highlight_end.saturating_sub(1));
                marked.skip(line.highlight_start.saturating_sub(1)).chain([' '])
            });
            Rejection {
                code: error.code.as_ref().map(|code| code.code.clone()).unwrap_or_default(),
                message: error.message.lines().next().unwrap_or_default().to_owned(),
                quoted: quoted.collect(),
                spans: spans.into_iter().filter_map(place).collect(),
                notes: error.children.iter().flat_map(|note| &note.spans).filter_map(place).collect(),
            }
        };
        self.errors.iter().map(rejection).collect()
    }
}

impl Rejection {
    /// Why something was left alone, in one line.
    pub fn reason(&self, survey: &Survey) -> String {
        let place = self.spans.first().map(|(file, span)| format!(" ({})", survey.location(*file, span.start)));
        format!("the compiler said \"{}\"{}", self.message, place.unwrap_or_default())
    }
}

/// Where a byte of the patched text came from. New text comes from the start of its patch.
fn original_offset(patches: &[Patch], mut offset: usize) -> usize {
    for patch in patches {
        if offset <= patch.span.start + patch.text.len() {
            return offset.min(patch.span.start);
        }
        offset = offset + patch.span.len() - patch.text.len();
    }
    offset
}

//! `.tune/rewrites.json`: how to take back the last few runs of `wrap` and `strip`.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use similar::{DiffTag, TextDiff};
use tune_host::project::FileChange;
use tune_host::{Project, files};
use tune_source::patch::{self, Patch};

use super::lock_file::{LOCK_FILE, lock_change, update_lock_file};

const FORMAT: u32 = 1;
const MAX_REWRITES: usize = 8;

#[derive(Deserialize, Serialize)]
struct History {
    format: u32,
    rewrites: Vec<Rewrite>,
}

#[derive(Deserialize, Serialize)]
struct Rewrite {
    command: String,
    /// The last `apply` before it. A later one is taken back first.
    follows: Option<u64>,
    /// Whether that `apply` was part of the same command.
    joined: bool,
    files: Vec<Written>,
}

#[derive(Deserialize, Serialize)]
struct Written {
    name: String,
    text: String,
    /// The start, the end and the old text of each piece that was changed.
    reverse: Vec<(usize, usize, String)>,
}

/// What [`undo`] took back.
pub struct Undo {
    pub command: String,
    pub files: usize,
    /// Whether the `apply` before it must go too.
    pub includes_apply: bool,
}

pub fn push(project: &Project, command: &str, changes: &[FileChange], joined: bool) -> Result<()> {
    let written = |change: &FileChange| {
        let reverse = change.patches.iter().map(|patch| {
            let start = change.offset_after(patch.span.start);
            (start, start + patch.text.len(), change.before[patch.span.clone()].to_owned())
        });
        Ok(Written { name: change.name.to_string(), text: change.after()?, reverse: reverse.collect() })
    };
    let files = changes.iter().map(written).collect::<Result<_>>()?;
    let mut rewrites = load(project)?;
    rewrites.push(Rewrite { command: command.to_owned(), follows: project.last_write(), joined, files });
    rewrites.drain(..rewrites.len().saturating_sub(MAX_REWRITES));
    save(project, rewrites)
}

pub fn pop(project: &Project) -> Result<()> {
    let mut rewrites = load(project)?;
    rewrites.pop();
    save(project, rewrites)
}

/// Takes back the last `wrap` or `strip`, unless an `apply` came after it. Keeps what was typed since.
pub fn undo(project: &mut Project) -> Result<Option<Undo>> {
    if !path(project).exists() {
        return Ok(None);
    }
    let lock = project.lock()?;
    let is_last = |rewrite: &Rewrite| project.last_write().is_none_or(|write| rewrite.follows == Some(write));
    let Some(Rewrite { command, joined, files, .. }) = load(project)?.pop().filter(is_last) else {
        return Ok(None);
    };
    let mut changes = Vec::new();
    for written in files {
        let now = match std::fs::read_to_string(project.workspace().path_of(&written.name)) {
            Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => continue,
            read => read.with_context(|| format!("cannot read {}", written.name))?,
        };
        let patches = match written.patches_for(&now) {
            Err(_) if written.name == LOCK_FILE => continue,
            patches => patches.with_context(|| format!("cannot undo `{command}`, so nothing was changed"))?,
        };
        changes.push(FileChange { name: written.name.into(), before: now, patches });
    }
    changes.retain(|change| !change.patches.is_empty());
    hold_off_interrupts()?;
    project.rewrite(&lock, &changes).context("no file was changed")?;
    pop(project)?;
    drop(lock);
    update_lock_file(project.workspace().root(), &changes);
    Ok(Some(Undo { command, files: changes.len(), includes_apply: joined }))
}

/// Puts back the versions that `wrap` had to update, if the lock file is still as it left it.
pub fn lock_before_wrap(project: &Project) -> Option<FileChange> {
    let now = std::fs::read_to_string(project.workspace().path_of(LOCK_FILE)).ok()?;
    let wraps = load(project).ok()?.into_iter().filter(|rewrite| rewrite.command == "wrap");
    let written = wraps.flat_map(|rewrite| rewrite.files).rfind(|it| it.name == LOCK_FILE && it.text == now)?;
    let before = patch::apply(&now, &written.patches_for(&now).ok()?)?;
    lock_change(now, before)
}

impl Written {
    /// The reverse patches, moved to where their text is `now`.
    fn patches_for(&self, now: &str) -> Result<Vec<Patch>> {
        let patches = self.reverse.iter().map(|(start, end, text)| Patch { span: *start..*end, text: text.clone() });
        let patches: Vec<Patch> = patches.collect();
        if patch::apply(&self.text, &patches).context("its record is damaged")? == now {
            return Ok(Vec::new());
        }
        let (old, new) = (words(&self.text), words(now));
        let diff = TextDiff::configure().timeout(Duration::from_secs(5)).diff_slices(&old, &new);
        let offset = |text: &str, words: &[&str], index: usize| {
            words.get(index).map_or(text.len(), |word| word.as_ptr().addr() - text.as_ptr().addr())
        };
        let same = diff.ops().iter().filter(|step| step.tag() == DiffTag::Equal).map(|step| {
            let span = offset(&self.text, &old, step.old_range().start)..offset(&self.text, &old, step.old_range().end);
            (span, offset(now, &new, step.new_range().start))
        });
        let same: Vec<_> = same.collect();
        let moved = |Patch { span, text }: Patch| {
            let candidate = same.get(same.partition_point(|(run, _)| run.end < span.end));
            let Some((run, start)) = candidate.filter(|(run, _)| run.start <= span.start) else {
                let line = self.text[..span.start].matches('\n').count() + 1;
                bail!("what it wrote near {}:{line} has been edited since", self.name);
            };
            let start = start + span.start - run.start;
            Ok(Patch { span: start..start + span.len(), text })
        };
        patches.into_iter().map(moved).collect()
    }
}

/// Runs of letters and digits, and every other character by itself.
fn words(text: &str) -> Vec<&str> {
    let is_word = |character: char| character.is_alphanumeric() || character == '_';
    let (mut words, mut rest) = (Vec::new(), text);
    while let Some(first) = rest.chars().next() {
        let length = rest.find(|character| !is_word(character)).unwrap_or(rest.len()).max(first.len_utf8());
        words.push(&rest[..length]);
        rest = &rest[length..];
    }
    words
}

fn path(project: &Project) -> PathBuf {
    project.workspace().store_folder().join("rewrites.json")
}

fn load(project: &Project) -> Result<Vec<Rewrite>> {
    let path = path(project);
    let unreadable = || format!("cannot read {}; move it away to go on without its undo steps", path.display());
    let history: History = match std::fs::read(&path) {
        Err(cause) if cause.kind() == std::io::ErrorKind::NotFound => return Ok(Vec::new()),
        read => serde_json::from_slice(&read.with_context(unreadable)?).with_context(unreadable)?,
    };
    if history.format != FORMAT {
        bail!("{}: it is from another version of tune (format {})", unreadable(), history.format);
    }
    Ok(history.rewrites)
}

fn save(project: &Project, rewrites: Vec<Rewrite>) -> Result<()> {
    let (path, text) = (path(project), serde_json::to_string(&History { format: FORMAT, rewrites })?);
    files::write(&path, &text).with_context(|| format!("cannot write {}", path.display()))
}

/// The writes take a moment, and only all of them together compile.
pub fn hold_off_interrupts() -> Result<()> {
    ctrlc::set_handler(|| {}).context("cannot hold off Ctrl-C")
}

//! Reads and scans one file, and changes nothing yet.

use std::fs::{self, File};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tune_source::{Digest, Document, Format, data, merge};

use super::{Refusal, SourceFile, Sources};
use crate::files::Stamp;
use crate::git;

/// FAT keeps times in steps of this size, and Linux in steps of a few milliseconds.
const COARSEST_CLOCK: Duration = Duration::from_secs(2);

/// How hard to look at a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scrutiny {
    /// Trust an unchanged stamp.
    Stamp,
    /// Compare the text.
    Text,
}

/// What has become of a file since it was last read.
pub(super) enum Finding {
    Same,
    Gone,
    New(Arc<SourceFile>),
}

impl Sources {
    /// `scan` asks for a scan even if the text mentions no wrapper.
    pub(super) fn look_at(&self, name: &Arc<str>, scrutiny: Scrutiny, scan: bool) -> Finding {
        let old = self.files.get(name);
        if let Some(pack) = self.workspace.pack().filter(|_| self.formats.of(name) == Format::Rust) {
            return match old {
                Some(_) => Finding::Same,
                None => pack.sources.get(name).cloned().map_or(Finding::Gone, Finding::New),
            };
        }
        let path = self.workspace.path_of(name);
        let was_scanned = !self.formats.outdated.contains(name) && old.is_some_and(|old| old.scanned);
        let is_data = self.formats.of(name) != Format::Rust;
        let scan = scan || is_data;
        let stamp = Stamp::of(&path);
        if scrutiny == Scrutiny::Stamp && old.map(|old| old.stamp) == stamp && (was_scanned || !scan) {
            return Finding::Same;
        }
        let Some((stamp, real)) = stamp.zip(path.canonicalize().ok()) else { return Finding::Gone };
        let (text, mut stamp) = read(&real, stamp, is_data);
        let (text, mut refusal) = match self.refusals.get(&real).cloned() {
            Some(Refusal { reason, last_good }) => (Ok(last_good.to_string()), Some(reason)),
            None => (text, None),
        };
        let scanned = scan
            || was_scanned
            || text.as_ref().is_ok_and(|text| ["tune", "tunable", "Choice"].iter().any(|word| text.contains(word)));
        let old_problem = old.and_then(|old| old.problem.clone());
        let mut digest = text.as_deref().ok().filter(|_| old_problem.is_some()).map(Digest::of);
        let has_opening = scanned && text.as_deref().is_ok_and(|text| merge::opening(text).is_some());
        let mut document = match (text, old) {
            _ if !scanned => Ok(Arc::default()),
            (Ok(text), Some(old)) if was_scanned && old.problem.is_none() && old.document.text == text => {
                if old.stamp == stamp && old.refusal == refusal && !has_opening {
                    return Finding::Same;
                }
                Ok(old.document.clone())
            }
            // One save brings several looks, and finding a file too large to list can take a parse.
            (_, Some(old)) if was_scanned && digest.is_some() && old.digest == digest => {
                Err(old_problem.unwrap_or_default())
            }
            (Ok(text), Some(old)) if old.document.syntax.is_emptied(&old.document.text, &text) => {
                refusal = Some(format!("{name}: {}", data::EMPTIED));
                self.last_good(old, was_scanned)
            }
            // A data file that stops parsing keeps its rows and its edits' places until the next good save.
            (Ok(text), Some(old)) if old.document.format != Format::Rust => {
                self.formats.scan(name, text.clone()).map(Arc::new).or_else(|problem| {
                    let parses = || !merge::is_reason(&problem) && old.document.syntax.parse(&text).is_ok();
                    if problem == data::TOO_MANY_VALUES || parses() {
                        return Err(problem);
                    }
                    refusal = Some(format!("{name}: {problem}"));
                    self.last_good(old, was_scanned)
                })
            }
            (text, _) => text.and_then(|text| self.formats.scan(name, text)).map(Arc::new),
        };
        if has_opening && let Some(problem) = document.as_ref().ok().and_then(|it| quoted_conflict(it, &real)) {
            // `git add` ends this and leaves the file as it is, so the next look must ask again.
            (document, digest, stamp.length) = (Err(problem), None, u64::MAX);
        }
        let (document, problem) =
            document.map_or_else(|problem| (Arc::default(), Some(problem)), |document| (document, None));
        Finding::New(Arc::new(SourceFile {
            name: name.clone(),
            real,
            document,
            problem,
            refusal,
            scanned,
            stamp,
            digest,
            packed: Vec::new(),
        }))
    }

    /// The last version of a data file. Unless it `was_scanned` as it would be now, it has been asked for more keys.
    fn last_good(&self, old: &SourceFile, was_scanned: bool) -> Result<Arc<Document>, String> {
        if was_scanned {
            return Ok(old.document.clone());
        }
        self.formats.scan(&old.name, old.document.text.clone()).map(Arc::new)
    }
}

/// Markers inside a string or a comment leave a file that scans. Only git knows whether they are a merge's.
fn quoted_conflict(document: &Document, real: &Path) -> Option<String> {
    let offset = merge::opening(&document.text).filter(|_| git::is_unmerged(real))?;
    Some(merge::describe(&document.text, offset))
}

/// Gives the text, and the stamp to remember with it.
fn read(real: &Path, stamp: Stamp, is_data: bool) -> (Result<String, String>, Stamp) {
    let text = match stamp.length {
        length if is_data && length > data::MAX_BYTES as u64 => Err(data::TOO_LARGE.to_owned()),
        length if !is_data && length > Document::MAX_RUST_BYTES as u64 => Err("it is larger than 16 MiB".to_owned()),
        _ => fs::read_to_string(real).map_err(|cause| cause.to_string()),
    };
    // The next look must read it again if it could not be opened, as when descriptors run out, or if
    // it is so fresh that another save could get the same stamp from a coarse clock.
    let is_fresh = stamp.modified.elapsed().is_ok_and(|age| age < COARSEST_CLOCK);
    let is_trusted = !is_fresh && (text.is_ok() || File::open(real).is_ok());
    (text, if is_trusted { stamp } else { Stamp { length: u64::MAX, ..stamp } })
}

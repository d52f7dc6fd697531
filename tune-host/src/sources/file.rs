//! One version of a file, and a site in it.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::SystemTime;

use tune_source::{Digest, Document, Format, Id, Site, merge};

use crate::Workspace;
use crate::files::Stamp;
use crate::pack::PackedSite;
use crate::store::{Spot, Text, micros};

/// One version of a file.
#[derive(Debug)]
pub struct SourceFile {
    /// Relative to the workspace, with `/`.
    pub name: Arc<str>,
    /// Its path with links resolved.
    pub real: PathBuf,
    /// Empty if the file has nothing to tune, or could not be scanned.
    pub document: Arc<Document>,
    /// Why it could not be scanned.
    pub problem: Option<String>,
    /// Why the program refuses the data file as it is saved. The document is then its last good version.
    pub refusal: Option<String>,
    pub(super) scanned: bool,
    pub(super) stamp: Stamp,
    /// Of the text that was read, if the version before had a problem. Such a version keeps no text to compare.
    pub(super) digest: Option<Digest>,
    /// For a Rust file of a pack, more about each site.
    pub(super) packed: Vec<PackedSite>,
}

/// A site in one version of a file.
#[derive(Clone, Debug)]
pub struct Place {
    /// The file.
    pub file: Arc<SourceFile>,
    /// The index of the site in it.
    pub index: usize,
}

impl Place {
    /// The site itself.
    pub fn site(&self) -> &Site {
        &self.file.document.sites[self.index]
    }

    /// Its id.
    pub fn id(&self) -> Id {
        self.site().anchor.id(&self.file.name)
    }

    /// How it is spelled.
    pub fn spelling(&self) -> &str {
        self.file.document.spelling(self.site())
    }

    /// What stands in for the text around it, in a pack.
    pub(crate) fn packed(&self) -> Option<&PackedSite> {
        self.file.packed.get(self.index)
    }

    /// What is said about it to somebody who is not to read the source.
    #[cfg(feature = "commands")]
    pub(crate) fn public_doc(&self) -> Option<String> {
        match self.packed() {
            Some(packed) => packed.doc.clone(),
            None => self.file.document.doc_comment(self.site()),
        }
    }

    /// Its line, unless that is not to be had.
    pub(crate) fn code(&self) -> &str {
        if self.packed().is_some() { "" } else { self.file.document.code(self.site()) }
    }

    /// Where it is in this version's text, unless a path names it.
    pub(crate) fn spot(&self) -> Option<Spot> {
        if let Some(packed) = self.packed() {
            return Some(packed.spot.clone());
        }
        let (site, document) = (self.site(), &self.file.document);
        let has_path = document.format != Format::Rust && site.anchor.is_named();
        let time = micros(self.file.modified());
        (!has_path).then(|| Spot { text: Text::Scanned(document.clone()), offset: site.span.start, time })
    }
}

impl SourceFile {
    /// A version that is not on the disk. It is older than any build.
    pub(crate) fn in_memory(workspace: &Workspace, name: &str, document: Arc<Document>) -> Self {
        Self {
            name: name.into(),
            real: workspace.path_of(name),
            document,
            problem: None,
            refusal: None,
            scanned: true,
            stamp: Stamp { length: 0, modified: SystemTime::UNIX_EPOCH },
            digest: None,
            packed: Vec::new(),
        }
    }

    #[cfg(feature = "commands")]
    pub(crate) fn of_pack(workspace: &Workspace, name: &str, redacted: Document, packed: Vec<PackedSite>) -> Self {
        Self { packed, ..Self::in_memory(workspace, name, Arc::new(redacted)) }
    }

    /// Whether the text was scanned, or passed over because it mentions no wrapper.
    pub fn is_scanned(&self) -> bool {
        self.scanned
    }

    /// When this version was written.
    pub fn modified(&self) -> SystemTime {
        self.stamp.modified
    }

    /// A sentence about why it could not be scanned.
    pub fn complaint(&self) -> Option<String> {
        Some(format!("cannot scan {}: {}", self.name, self.problem.as_ref()?))
    }

    /// Whether it could not be scanned because it has a merge's markers.
    pub(crate) fn is_in_merge(&self) -> bool {
        self.problem.as_deref().is_some_and(merge::is_reason)
    }

    /// Whether both were scanned from the same text.
    pub(crate) fn has_text_of(&self, other: &Self) -> bool {
        self.document.text.len() == other.document.text.len() && self.document.digest() == other.document.digest()
    }

    /// All its sites.
    pub fn places(self: &Arc<Self>) -> impl Iterator<Item = Place> {
        (0..self.document.sites.len()).map(|index| Place { file: self.clone(), index })
    }

    /// The same file with other text, as it will be once that is written.
    pub(crate) fn with_text(&self, text: String) -> Result<Self, String> {
        if let Some(refusal) = &self.refusal {
            return Err(format!("fix the file first: {refusal}"));
        }
        let document = Arc::new(self.document.with_text(text)?);
        // No real file has this stamp, so the next look at the file reads it.
        let stamp = Stamp { length: u64::MAX, modified: SystemTime::now() };
        Ok(Self {
            name: self.name.clone(),
            real: self.real.clone(),
            document,
            problem: None,
            refusal: None,
            scanned: true,
            stamp,
            digest: None,
            packed: Vec::new(),
        })
    }
}

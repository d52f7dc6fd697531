//! The file that a literal was written in, scanned as the runtime and the command line scan it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use tune_source::{Document, Site};

pub struct Origin {
    pub document: Document,
    /// The workspace's root, or nothing for a package outside it; then the file's real path.
    location: String,
}

/// A file's size and time, and its scan at that version.
type Scanned = ((u64, SystemTime), Option<Rc<Origin>>);

thread_local! {
    /// A file is scanned once for all its sites. rust-analyzer keeps this process alive through edits.
    static SCANNED: RefCell<HashMap<PathBuf, Scanned>> = RefCell::default();
}

impl Origin {
    /// `None` where sites keep their compiled values: in other people's crates and generated code.
    pub fn of(span: proc_macro::Span) -> Option<Rc<Self>> {
        let path = span.local_file()?;
        let metadata = path.metadata().ok()?;
        let version = (metadata.len(), metadata.modified().ok()?);
        SCANNED.with_borrow_mut(|scanned| match scanned.get(&path) {
            Some((known, origin)) if *known == version => origin.clone(),
            _ => {
                let origin = Self::scan(&path).map(Rc::new);
                scanned.insert(path, (version, origin.clone()));
                origin
            }
        })
    }

    fn scan(path: &Path) -> Option<Self> {
        // `cargo tune run --auto` has rustc compile a mirror of the workspace, with the sites at the same places.
        let mirror = std::env::var_os("TUNE_MIRRORED_ROOT");
        let path = mirror.and_then(|mirror| path.strip_prefix(mirror).ok()).unwrap_or(path);
        let text = std::fs::read_to_string(path).ok()?;
        let real = path.canonicalize().ok()?;
        // Cargo leaves these marks in the packages that it downloads or vendors.
        let is_downloaded =
            |folder: &Path| folder.join(".cargo-ok").exists() || folder.join(".cargo-checksum.json").exists();
        if real.ancestors().skip(1).any(is_downloaded) {
            return None;
        }
        // Cargo runs rustc in the workspace's root, and names the files under it relative to that.
        let root = if path.is_relative() { Path::new(".").canonicalize().ok()? } else { PathBuf::new() };
        let location = format!("{}\0{}", root.to_str()?, real.to_str()?);
        Some(Self { document: Document::rust(text).ok()?, location })
    }

    /// The site of the token at `span`, if the file on disk agrees on its `text`.
    pub fn site(&self, span: proc_macro::Span, text: &str) -> Option<&Site> {
        let site = self.document.site_at(span.line().try_into().ok()?, span.column().try_into().ok()?)?;
        let unsigned = |text: &str| text.trim_start_matches('-').trim_start().replace("\r\n", "\n");
        (unsigned(self.document.spelling(site)) == unsigned(text)).then_some(site)
    }

    /// What the program is told about a site.
    pub fn describe(&self, site: &Site, value: &str) -> String {
        tune_source::Compiled::describe(&self.location, site, value)
    }
}

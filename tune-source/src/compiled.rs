//! What a macro tells the program about a site. It is one string, which keeps the expansion small.

use std::path::Path;

use crate::identity::Hash;
use crate::{Position, Site};

/// What a host and a program both call a site, so that a value can be sent before the site is read.
///
/// The host works it out from today's text. It is the compiled one while the site's item has changed
/// only in live values.
pub fn build_key(root: Option<&Path>, file: &Path, site: &Site) -> u64 {
    key_in(root, file, site.turn)
}

pub(crate) fn key_in(root: Option<&Path>, file: &Path, turn: u64) -> u64 {
    // The checkout may have been copied or moved since the build.
    let name = root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file);
    name.iter().fold(Hash(turn), |hash, part| hash.and(Hash::of(&part.to_string_lossy()))).0
}

/// Where a file was compiled.
#[derive(Clone, Copy, Debug)]
pub struct Location<'a> {
    /// The root of the workspace, unless the file's package lies outside it.
    pub root: Option<&'a Path>,
    /// The file, with links resolved.
    pub file: &'a Path,
}

impl<'a> Location<'a> {
    /// Reads the root, a NUL and the file. A site's description starts so too.
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.split('\0');
        Some(Self::new(fields.next()?, fields.next()?))
    }

    /// An empty `root` means none.
    pub fn new(root: &'a str, file: &'a str) -> Self {
        Self { root: (!root.is_empty()).then(|| Path::new(root)), file: Path::new(file) }
    }
}

/// What rustc was told about the crate that a site is in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompiledCrate<'a> {
    /// The name of its package.
    pub package: &'a str,
    /// The value of `--target`.
    pub target: Option<&'a str>,
    /// The features that were on.
    pub features: Vec<&'a str>,
}

impl<'a> CompiledCrate<'a> {
    /// Its part of a site's description.
    pub fn describe(&self) -> String {
        [&[self.package, self.target.unwrap_or_default()], &self.features[..]].concat().join("\t")
    }

    /// The opposite of [`CompiledCrate::describe`].
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut fields = text.split('\t');
        let package = fields.next()?;
        let target = Some(fields.next()?).filter(|target| !target.is_empty());
        Some(Self { package, target, features: fields.collect() })
    }
}

/// The text that the agent's `Description` reads. `location` is the root, a NUL and the file.
pub fn describe(location: &str, compiled_crate: &str, site: &Site, value: &str) -> String {
    let key = Location::parse(location).map_or(0, |Location { root, file }| build_key(root, file, site));
    let is_bare = site.wrapper.is_none() && matches!(site.position, Position::Free | Position::Macro);
    let sort = if is_bare { "bare" } else { "" };
    let Site { line, column, anchor, .. } = site;
    format!("{location}\0{key:x}\0{sort}\0{line}\0{column}\0{anchor}\0{compiled_crate}\0{value}")
}

/// The same for the one slot that holds a whole shader. It has only a key.
pub fn describe_shader(key: u64) -> String {
    format!("\0\0{key:x}\0shader\x000\x000\0\0\0")
}

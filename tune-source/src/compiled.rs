//! What a macro tells the program about a site. It is one string, which keeps the expansion small.

use std::path::Path;

use crate::identity::Hash;
use crate::{Anchor, Position, Site};

/// What a host and a program both call a site, so that a value can be sent before the site is read.
///
/// The host works it out from today's text. It is the compiled one while the site's item has changed
/// only in live values.
pub fn build_key(root: Option<&Path>, file: &Path, site: &Site) -> u64 {
    // The checkout may have been copied or moved since the build.
    let name = root.and_then(|root| file.strip_prefix(root).ok()).unwrap_or(file);
    name.iter().fold(Hash(site.turn), |hash, part| hash.and(Hash::of(&part.to_string_lossy()))).0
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
        let root = Some(fields.next()?).filter(|root| !root.is_empty()).map(Path::new);
        Some(Self { root, file: Path::new(fields.next()?) })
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

/// A site as it was compiled.
#[derive(Clone, Debug)]
pub struct Compiled<'a> {
    /// The root of the workspace, unless the site's package lies outside it.
    pub root: Option<&'a Path>,
    /// Its file, with links resolved.
    pub file: &'a Path,
    /// Its [`build_key`].
    pub key: u64,
    /// Its line.
    pub line: u32,
    /// Its column.
    pub column: u32,
    /// What it is recognised by.
    pub anchor: Anchor,
    /// The text of its [`CompiledCrate`]. It is empty under `--auto`.
    pub compiled_crate: &'a str,
    /// Its value in plain form.
    pub value: &'a str,
}

impl<'a> Compiled<'a> {
    /// `location` is the root, a NUL and the file. The agent reads the first four fields and the last.
    pub fn describe(location: &str, compiled_crate: &str, site: &Site, value: &str) -> String {
        let key = Location::parse(location).map_or(0, |Location { root, file }| build_key(root, file, site));
        let is_bare = site.wrapper.is_none() && matches!(site.position, Position::Free | Position::Macro);
        let sort = if is_bare { "bare" } else { "" };
        let Site { line, column, anchor, .. } = site;
        format!("{location}\0{key:x}\0{sort}\0{line}\0{column}\0{anchor}\0{compiled_crate}\0{value}")
    }

    /// The opposite of [`Compiled::describe`].
    pub fn parse(description: &'a str) -> Option<Self> {
        let Location { root, file } = Location::parse(description)?;
        let mut fields = description.splitn(9, '\0').skip(2);
        Some(Self {
            root,
            file,
            key: u64::from_str_radix(fields.next()?, 16).ok()?,
            line: fields.nth(1)?.parse().ok()?,
            column: fields.next()?.parse().ok()?,
            anchor: fields.next()?.parse().ok()?,
            compiled_crate: fields.next()?,
            value: fields.next()?,
        })
    }
}

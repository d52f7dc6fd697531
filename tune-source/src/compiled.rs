//! What a macro tells the program about a site. It is one string, which keeps the expansion small.

use std::path::Path;

use crate::{Anchor, Site};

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

/// A site as it was compiled.
#[derive(Clone, Debug)]
pub struct Compiled<'a> {
    /// The root of the workspace, unless the site's package lies outside it.
    pub root: Option<&'a Path>,
    /// Its file, with links resolved.
    pub file: &'a Path,
    /// Its line.
    pub line: u32,
    /// Its column.
    pub column: u32,
    /// What it is recognised by.
    pub anchor: Anchor,
    /// Its value in plain form.
    pub value: &'a str,
}

impl<'a> Compiled<'a> {
    /// `location` is the root, a NUL and the file.
    pub fn describe(location: &str, site: &Site, value: &str) -> String {
        format!("{location}\0{}\0{}\0{}\0{value}", site.line, site.column, site.anchor)
    }

    /// The opposite of [`Compiled::describe`].
    pub fn parse(description: &'a str) -> Option<Self> {
        let Location { root, file } = Location::parse(description)?;
        let mut fields = description.splitn(6, '\0').skip(2);
        Some(Self {
            root,
            file,
            line: fields.next()?.parse().ok()?,
            column: fields.next()?.parse().ok()?,
            anchor: fields.next()?.parse().ok()?,
            value: fields.next()?,
        })
    }
}

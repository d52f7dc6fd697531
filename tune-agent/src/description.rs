//! The few fields of a site's description that the agent needs. The rest is for the host.

use std::path::{Path, PathBuf};

/// A site as it was compiled. `tune_source::Compiled` writes the text.
#[derive(Clone, Copy, Debug)]
pub struct Description {
    root: &'static str,
    pub(crate) file: &'static str,
    /// What the host calls it.
    pub key: u64,
    /// Whether it is a literal in a function, which only `--auto` made live.
    pub(crate) is_bare: bool,
    /// Its line.
    pub line: &'static str,
    /// Its value in plain form.
    pub(crate) value: &'static str,
}

impl Description {
    /// Allocates nothing.
    pub fn parse(text: &'static str) -> Option<Self> {
        let mut fields = text.splitn(9, '\0');
        Some(Self {
            root: fields.next()?,
            file: fields.next()?,
            key: u64::from_str_radix(fields.next()?, 16).ok()?,
            is_bare: fields.next()? == "bare",
            line: fields.next()?,
            value: fields.nth(3)?,
        })
    }

    /// Its file, relative to the workspace if it lies in that.
    pub fn name(&self) -> &'static Path {
        let file = Path::new(self.file);
        file.strip_prefix(self.root).unwrap_or(file)
    }

    /// Its file in the checkout at `root`, which need not be the one that it was compiled in.
    pub(crate) fn file_in(&self, root: &Path) -> PathBuf {
        root.join(self.name())
    }
}

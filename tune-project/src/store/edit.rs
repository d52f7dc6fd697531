//! A pending edit, and all that is remembered about its site.

use std::sync::Arc;

use tune_source::{Anchor, Format, Id, Kind, Options, Rules, Type};

/// A site as it was when it was last seen.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// Its file, relative to the workspace.
    pub file: Arc<str>,
    /// What sort of file that is.
    pub format: Format,
    /// What it is recognised by.
    pub anchor: Anchor,
    /// Its name.
    pub name: Arc<str>,
    /// The items around it.
    pub scope: Arc<str>,
    /// Its line, to show if the site is lost. Positions are never matched on.
    pub line: u32,
    /// Its column.
    pub column: u32,
    /// What sort of literal it is.
    pub kind: Kind,
    /// The types that it is known to have.
    pub types: Vec<Type>,
    /// Its options. Only the range is stored.
    pub options: Arc<Options>,
    /// How it was spelled.
    pub literal: String,
    /// Its value in plain form.
    pub source: String,
    /// Whether it had a wrapper.
    pub wrapped: bool,
    /// Whether no other file had the same item, so that one that appears elsewhere was moved.
    pub movable: bool,
}

impl Target {
    /// The id that the site had.
    pub fn id(&self) -> Id {
        self.anchor.id(&self.file)
    }

    /// What the site accepts.
    pub fn rules(&self) -> Rules<'_> {
        Rules::new(self.kind, &self.types, &self.options)
    }

    /// Its name and place, for the start of a message.
    pub fn describe(&self) -> String {
        format!("`{}` at {}:{}:{}", self.name, self.file, self.line, self.column)
    }
}

/// A value that was tuned and is not in the source yet.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Edit {
    /// Where it belongs.
    pub target: Target,
    /// The value, in plain form.
    pub value: String,
    /// Why only `--force` may write it, however well its site matches.
    pub doubt: Option<String>,
}

impl Edit {
    pub(crate) fn new(target: Target, value: String) -> Self {
        Self { target, value, doubt: None }
    }
}

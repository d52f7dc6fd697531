//! What the scanners of all formats give, and how they find lines and columns.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use crate::formats::Addition;
use crate::identity::Index;
use crate::shader::Shader;
use crate::site::{Choices, Site};

/// What a scanner finds.
pub(crate) struct Scan {
    pub sites: Vec<Site>,
    pub enums: Vec<Choices>,
    pub shaders: Vec<Shader>,
    pub divisors: HashSet<Arc<str>>,
    pub index: Index,
    pub is_whole: bool,
    /// How each key that a catalog lacks would be added.
    pub additions: HashMap<Arc<str>, Addition>,
}

/// Where each line starts. The first starts after any byte order mark, as it does for rustc.
pub(crate) fn line_starts(text: &str) -> Vec<usize> {
    let first = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
    std::iter::once(first).chain(text.match_indices('\n').map(|(offset, _)| offset + 1)).collect()
}

/// Gives the line and column of ascending offsets, in time that grows only with the text.
pub struct Cursor<'a> {
    text: &'a str,
    line_starts: &'a [usize],
    offset: usize,
    line: usize,
    column: usize,
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(text: &'a str, line_starts: &'a [usize]) -> Self {
        Self { text, line_starts, offset: line_starts[0], line: 1, column: 0 }
    }

    pub(crate) fn line(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The line and the column in characters, both from 1.
    pub fn advance(&mut self, offset: usize) -> (u32, u32) {
        // The next offset is mostly on the same line or just below it.
        if self.line + 8 < self.line_starts.len() && self.line_starts[self.line + 8] <= offset {
            self.line = self.line(offset) as usize;
        }
        while self.line < self.line_starts.len() && self.line_starts[self.line] <= offset {
            self.line += 1;
        }
        let line = self.line as u32;
        let start = self.line_starts[line as usize - 1];
        if start > self.offset {
            (self.offset, self.column) = (start, 0);
        }
        self.column += self.text[self.offset..offset].chars().count();
        self.offset = offset;
        (line, self.column as u32 + 1)
    }
}

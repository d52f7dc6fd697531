//! A scanned file.

use std::sync::{Arc, OnceLock};

use crate::identity::Index;
use crate::patch::Patch;
use crate::scan::{Cursor, Scan, line_starts};
use crate::{Choices, Digest, Kind, Literal, Site, json, rust};

/// What sort of file a document is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Rust source.
    #[default]
    Rust,
    /// JSON, with a site for each number, bool and string.
    Data,
    /// JSON, with a site for each key. See [`json::catalog`].
    Catalog,
}

impl Format {
    /// Spells `value` the way `original` is spelled. `value` must have passed [`crate::Rules::check`].
    pub fn spell(self, kind: Kind, original: &str, value: &str) -> String {
        match self {
            Self::Rust => Literal::spell(kind, original, value, "\n"),
            Self::Data => json::spelling::value(kind, original, value),
            Self::Catalog => json::spelling::variants(original, value),
        }
    }

    /// Whether a literal of one kind can stand for a value of another. JSON has one sort of number.
    pub fn allows(self, literal: Kind, value: Kind) -> bool {
        literal == value || (self == Self::Data && literal.is_number() && value.is_number())
    }
}

/// The text of a file and the sites in it.
#[derive(Debug, Default)]
pub struct Document {
    /// The text, with any byte order mark.
    pub text: String,
    /// How it was scanned.
    pub format: Format,
    /// The sites, in the order of the text.
    pub sites: Vec<Site>,
    /// The enums that it declares with `#[derive(Choice)]`.
    pub enums: Vec<Choices>,
    /// Whether every bracket and quote is closed. If not, somebody is still typing.
    pub is_whole: bool,
    pub(crate) index: Index,
    pub(crate) line_starts: Vec<usize>,
    digest: OnceLock<Digest>,
}

impl Document {
    /// The largest Rust file that is scanned.
    pub const MAX_RUST_BYTES: usize = 16 * 1024 * 1024;

    /// Scans Rust source, which need not compile. Fails only past a limit of size or nesting.
    pub fn rust(text: String) -> Result<Self, String> {
        if text.len() > Self::MAX_RUST_BYTES {
            return Err("it is larger than 16 MiB".to_owned());
        }
        Self::scan(text, Format::Rust, rust::scan)
    }

    /// Scans a JSON data file. Fails if it does not parse, or past a limit.
    pub fn data(text: String) -> Result<Self, String> {
        Self::scan(text, Format::Data, json::sites::of_data)
    }

    /// Scans a catalog. Each key of `wanted` has a site, even if the file lacks it.
    pub fn catalog(text: String, wanted: Vec<Arc<str>>) -> Result<Self, String> {
        Self::scan(text, Format::Catalog, |text, line_starts| json::catalog::scan(text, line_starts, wanted))
    }

    /// Scans another version of this file in the same way.
    pub fn with_text(&self, text: String) -> Result<Self, String> {
        match self.format {
            Format::Rust => Self::rust(text),
            Format::Data => Self::data(text),
            Format::Catalog => Self::catalog(text, self.sites.iter().map(|site| site.name.clone()).collect()),
        }
    }

    fn scan(
        text: String,
        format: Format,
        scanner: impl FnOnce(&str, &[usize]) -> Result<Scan, String>,
    ) -> Result<Self, String> {
        let line_starts = line_starts(&text);
        let Scan { sites, enums, index, is_whole } = scanner(&text, &line_starts)?;
        Ok(Self { text, format, sites, enums, is_whole, index, line_starts, digest: OnceLock::new() })
    }

    /// What names this version of the file.
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(&self.text))
    }

    /// How a site is spelled.
    pub fn spelling(&self, site: &Site) -> &str {
        &self.text[site.span.clone()]
    }

    /// The site that covers a line and column, both from 1.
    pub fn site_at(&self, line: u32, column: u32) -> Option<&Site> {
        let after = self.sites.partition_point(|site| (site.line, site.column) <= (line, column));
        let site = &self.sites[after.checked_sub(1)?];
        // The only other token of a site is the number after its sign.
        let spelling = self.spelling(site);
        let sign = &spelling[..spelling.len() - spelling.strip_prefix('-').map_or(spelling, str::trim_start).len()];
        let number = match sign.rsplit_once('\n') {
            Some((_, indent)) => (site.line + sign.matches('\n').count() as u32, indent.len() as u32 + 1),
            None => (site.line, site.column + sign.len() as u32),
        };
        [(site.line, site.column), number].contains(&(line, column)).then_some(site)
    }

    /// The index of the site that starts at a byte.
    pub fn site_starting_at(&self, offset: usize) -> Option<usize> {
        self.sites.binary_search_by_key(&offset, |site| site.span.start).ok()
    }

    /// The bytes of a line, counted from 1, without its line end.
    pub fn line_span(&self, line: u32) -> std::ops::Range<usize> {
        let start = self.line_starts.get((line as usize).wrapping_sub(1)).copied().unwrap_or(self.text.len());
        let end = self.line_starts.get(line as usize).copied().unwrap_or(self.text.len()).max(start);
        start..start + self.text[start..end].trim_end_matches(['\r', '\n']).len()
    }

    /// The line, from 1, that holds a byte.
    pub fn line_of(&self, offset: usize) -> u32 {
        self.line_starts.partition_point(|&start| start <= offset) as u32
    }

    /// The line and the column in characters of a byte, both from 1.
    pub fn position(&self, offset: usize) -> (u32, u32) {
        self.cursor().advance(offset)
    }

    /// For the positions of many bytes, in ascending order.
    pub fn cursor(&self) -> Cursor<'_> {
        Cursor::new(&self.text, &self.line_starts)
    }

    /// The site's line, trimmed, and cut to about 200 characters around the site.
    pub fn code(&self, site: &Site) -> &str {
        let line = if site.span.is_empty() { site.span.clone() } else { self.line_span(site.line) };
        if line.len() <= 200 {
            return self.text[line].trim();
        }
        let start = self.text.floor_char_boundary(site.span.start.saturating_sub(100).max(line.start));
        self.text[start..self.text.floor_char_boundary((start + 200).min(line.end))].trim()
    }

    /// The comment just above the site's statement or constant, without its slashes.
    pub fn comment(&self, site: &Site) -> Option<String> {
        let above = (1..site.attribute_lines.end)
            .rev()
            .take(40)
            .map(|line| (line, self.text[self.line_span(line)].trim_start()));
        let mut lines: Vec<&str> = above
            .filter(|(line, text)| !site.attribute_lines.contains(line) || text.starts_with("//"))
            .map(|(_, text)| text)
            .map_while(|line| line.strip_prefix("//").filter(|line| !line.starts_with('!')))
            .map(|line| line.trim_start_matches('/').trim())
            .collect();
        lines.reverse();
        Some(lines.join("\n")).filter(|comment| !comment.is_empty())
    }

    /// The patch that makes `site` hold `value`, in its author's spelling.
    pub fn patch(&self, site: &Site, kind: Kind, value: &str) -> Patch {
        let line_end = self.line_end(site.line);
        if self.format != Format::Rust {
            let text = match self.spelling(site) {
                "" => self.new_member(site, value, line_end),
                original => self.format.spell(kind, original, value),
            };
            return Patch { span: site.span.clone(), text };
        }
        let mut text = Literal::spell(kind, self.spelling(site), value, line_end);
        let before = self.text[..site.span.start].chars().next_back().unwrap_or(' ');
        if text.starts_with('-') && site.binds_tightly {
            text = format!("({text})");
        } else if text.starts_with('-') && matches!(before, '-' | '<') {
            // `<-` is a token of its own, and `--` reads as a decrement.
            text.insert(0, ' ');
        } else if !text.starts_with('-') && self.spelling(site).starts_with('-') && before.is_alphanumeric() {
            // `return-1` must not become `return1`.
            text.insert(0, ' ');
        }
        Patch { span: site.span.clone(), text }
    }

    /// Fits together patches that are to be applied at once, given in the order of their sites.
    pub fn fit(&self, patches: &mut [&mut Patch]) {
        if self.format != Format::Catalog || self.sites.iter().any(|site| !site.span.is_empty()) {
            return;
        }
        // In a catalog with no members yet, the first new one needs no comma and the last ends its line.
        if let Some(first) = patches.first_mut() {
            first.text.remove(0);
        }
        if let Some(last) = patches.last_mut().filter(|last| self.text[last.span.end..].starts_with('}')) {
            last.text += self.line_end(1);
        }
    }

    fn new_member(&self, site: &Site, value: &str, line_end: &str) -> String {
        let last = self.sites.iter().find(|other| !other.span.is_empty() && other.span.end == site.span.start);
        let last_line = last.map(|last| &self.text[self.line_span(last.line)]);
        json::spelling::new_member(last_line, &site.name, value, line_end)
    }

    fn line_end(&self, line: u32) -> &'static str {
        let end = self.line_span(line.min(self.line_starts.len() as u32 - 1).max(1)).end;
        if self.text[end..].starts_with("\r\n") { "\r\n" } else { "\n" }
    }
}

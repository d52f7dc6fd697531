//! A scanned file.

use std::collections::{HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::data::catalog::{NO_TEXT, lacks_text};
use crate::formats::{Addition, Old};
use crate::identity::Index;
use crate::literal::compare_numbers;
use crate::patch::Patch;
use crate::rust::Tokens;
use crate::scan::{Cursor, Scan, line_starts};
use crate::shader::{self, Shader};
use crate::{Choices, Digest, Kind, Literal, Site, Syntax, data, merge, rust};

/// What sort of file a document is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Format {
    /// Rust source.
    #[default]
    Rust,
    /// A data file, with a site for each number, bool and string.
    Data,
    /// Game text, with a site for each key. See [`data::catalog`].
    Catalog,
    /// A shader's file, with a site for each number and bool.
    Shader,
}

impl Format {
    /// Spells `value` the way `original` is spelled. `value` must have passed [`crate::Rules::check`].
    pub fn spell(self, syntax: Syntax, kind: Kind, original: &str, value: &str) -> String {
        self.respell(syntax, kind, Old::alone(original), value)
    }

    fn respell(self, syntax: Syntax, kind: Kind, old: Old<'_>, value: &str) -> String {
        match (self, syntax.language()) {
            (Self::Rust, _) => Literal::spell(kind, old.spelling, value, old.line_end),
            (Self::Shader, _) => shader::numbers::spell(kind, old.spelling, value),
            (Self::Data, Ok(language)) => language.spell(kind, old, value),
            (Self::Catalog, Ok(language)) => language.spell_text(old, value),
            // A build that cannot scan a file writes nothing to it, and only shows its edits.
            (_, Err(_)) => value.to_owned(),
        }
    }

    /// Whether it has statements and items, and not keys.
    pub fn is_code(self) -> bool {
        matches!(self, Self::Rust | Self::Shader)
    }

    /// Whether a literal of one kind can stand for a value of another. In a data file, `30` may be a float.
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
    /// The format of a data file or a catalog, or the language of a shader's file.
    pub syntax: Syntax,
    /// The sites, in the order of the text.
    pub sites: Vec<Site>,
    /// The enums that it declares with `#[derive(Choice)]`.
    pub enums: Vec<Choices>,
    /// The shader that it is, or those in its strings.
    pub shaders: Vec<Shader>,
    /// The constants, variables and fields that it divides by.
    pub divisors: HashSet<Arc<str>>,
    /// Whether every bracket and quote is closed. If not, somebody is still typing.
    pub is_whole: bool,
    pub(crate) index: Index,
    pub(crate) line_starts: Vec<usize>,
    additions: HashMap<Arc<str>, Addition>,
    digest: OnceLock<Digest>,
    brackets: OnceLock<Vec<Range<usize>>>,
}

impl Document {
    /// The largest Rust file that is scanned.
    pub const MAX_RUST_BYTES: usize = 16 * 1024 * 1024;

    /// Scans Rust source, which need not compile. Fails only in a merge, or past a limit of size or nesting.
    pub fn rust(text: String) -> Result<Self, String> {
        Self::of_code(text, Format::Rust, Syntax::default())
    }

    /// Scans a shader, which need not compile either.
    pub fn shader(text: String, syntax: Syntax) -> Result<Self, String> {
        Self::of_code(text, Format::Shader, syntax)
    }

    fn of_code(text: String, format: Format, syntax: Syntax) -> Result<Self, String> {
        if text.len() > Self::MAX_RUST_BYTES {
            return Err("it is larger than 16 MiB".to_owned());
        }
        Self::scan(text, format, syntax, |text, line_starts| Ok(rust::scan(tokens_of(text, syntax)?, line_starts)))
    }

    /// Scans a data file. Fails if it does not parse, in a merge, or past a limit.
    pub fn data(text: String, syntax: Syntax) -> Result<Self, String> {
        Self::scan(text, Format::Data, syntax, |text, line_starts| data::sites::of_data(text, syntax, line_starts))
    }

    /// Scans a catalog. Each key of `wanted` has a site, even if the file lacks it.
    pub fn catalog(text: String, syntax: Syntax, wanted: Vec<Arc<str>>) -> Result<Self, String> {
        Self::scan(text, Format::Catalog, syntax, |text, line_starts| {
            data::catalog::scan(text, syntax, line_starts, wanted)
        })
    }

    /// Scans another version of this file in the same way.
    pub fn with_text(&self, text: String) -> Result<Self, String> {
        match self.format {
            Format::Rust => Self::rust(text),
            Format::Shader => Self::shader(text, self.syntax),
            Format::Data => Self::data(text, self.syntax),
            Format::Catalog => {
                Self::catalog(text, self.syntax, self.sites.iter().map(|site| site.name.clone()).collect())
            }
        }
    }

    fn scan(
        text: String,
        format: Format,
        syntax: Syntax,
        scanner: impl FnOnce(&str, &[usize]) -> Result<Scan, String>,
    ) -> Result<Self, String> {
        let line_starts = line_starts(&text);
        let blame_merge = |problem| merge::opening(&text).map_or(problem, |offset| merge::describe(&text, offset));
        let Scan { sites, enums, shaders, divisors, index, is_whole, additions } =
            scanner(&text, &line_starts).map_err(blame_merge)?;
        let document = Self {
            text,
            format,
            syntax,
            sites,
            enums,
            shaders,
            divisors,
            is_whole,
            index,
            line_starts,
            additions,
            digest: OnceLock::new(),
            brackets: OnceLock::new(),
        };
        match merge::bare_marker(&document) {
            Some(offset) => Err(merge::describe(&document.text, offset)),
            None => Ok(document),
        }
    }

    /// What names this version of the file.
    pub fn digest(&self) -> Digest {
        *self.digest.get_or_init(|| Digest::of(&self.text))
    }

    /// The tokens that Rust source or a shader was scanned from.
    pub fn tokens(&self) -> Result<Tokens<'_>, String> {
        tokens_of(&self.text, self.syntax)
    }

    /// The shader that a site is in.
    pub fn shader_of(&self, site: &Site) -> Option<&Shader> {
        shader::holding(&self.shaders, site.span.start)
    }

    /// How a site is spelled.
    pub fn spelling(&self, site: &Site) -> &str {
        &self.text[site.span.clone()]
    }

    /// What stands before a name in its path, such as `css::`.
    pub fn qualifier(&self, site: &Site) -> String {
        self.text[site.start()..site.span.start].split_whitespace().collect()
    }

    /// Whether a site is one side of `==` or `!=`.
    pub fn is_compared(&self, site: &Site) -> bool {
        let before = self.text[..site.start()].trim_end_matches([' ', '\t', '\r', '\n', '&']);
        let after = self.text[site.span.end..].trim_start();
        ["==", "!="].iter().any(|operator| before.ends_with(operator) || after.starts_with(operator))
    }

    /// Whether a site is the whole value of a field, or of a variable or a constant as it is declared.
    pub fn is_named_value(&self, site: &Site) -> bool {
        let (before, after) = (self.text[..site.start()].trim_end(), self.text[site.span.end..].trim_start());
        let is_declaration = || {
            let statement = before.rsplit([';', '{', '}', '\n']).next().unwrap_or_default();
            statement.split_whitespace().any(|word| matches!(word, "let" | "const" | "static"))
        };
        let is_declared = before.ends_with('=') && !self.is_compared(site) && is_declaration();
        (before.ends_with(':') || is_declared) && after.starts_with([',', ';', '}'])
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
    pub fn line_span(&self, line: u32) -> Range<usize> {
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

    /// The comment just above the site's statement or constant, without its marks.
    pub fn comment(&self, site: &Site) -> Option<String> {
        let mark = self.syntax.language().map_or("//", |language| language.comment_mark());
        let above = (1..site.attribute_lines.end)
            .rev()
            .take(40)
            .map(|line| (line, self.text[self.line_span(line)].trim_start()));
        let mut lines: Vec<&str> = above
            .filter(|(line, text)| !site.attribute_lines.contains(line) || text.starts_with(mark))
            .map(|(_, text)| text)
            .map_while(|line| line.strip_prefix(mark).filter(|line| !line.starts_with('!')))
            .map(|line| line.trim_start_matches(&mark[..1]).trim())
            .collect();
        lines.reverse();
        Some(lines.join("\n")).filter(|comment| !comment.is_empty())
    }

    /// The patch that makes `site` hold `value`, in its author's spelling. A catalog's must then be [fitted](Self::fit).
    pub fn patch(&self, site: &Site, kind: Kind, value: &str) -> Patch {
        let old = Old {
            spelling: self.spelling(site),
            value: site.literal.as_ref().ok().map(|literal| &*literal.value),
            line_end: self.line_end(site.line),
            ends_file: site.span.end == self.text.len(),
            is_in_brackets: kind == Kind::String && self.is_in_brackets(site),
        };
        // Where an integer may take a fraction, it stays an integer while it has none.
        let is_integer = self.format == Format::Rust && site.literal.as_ref().is_ok_and(|it| it.kind == Kind::Int);
        let whole = value.strip_suffix(".0").filter(|whole| is_integer && whole.parse::<i32>().is_ok());
        let (kind, value) = whole.map_or((kind, value), |whole| (Kind::Int, whole));
        let format = if site.is_in_shader() { Format::Shader } else { self.format };
        let mut text = format.respell(self.syntax, kind, old, value);
        if !self.format.is_code() {
            return self.patch_spelled(site, text);
        }
        let before = self.text[..site.span.start].chars().next_back().unwrap_or(' ');
        let is_in_word = before.is_alphanumeric() || before == '_';
        if text.starts_with('-') && site.binds_tightly {
            text = format!("({text})");
        } else if text.starts_with('-') && matches!(before, '-' | '<') {
            // `<-` is a token of its own, and `--` reads as a decrement.
            text.insert(0, ' ');
        } else if !text.starts_with(['-', '.']) && self.spelling(site).starts_with(['-', '.']) && is_in_word {
            // `return-1` and a shader's `return.5` must not become `return1`.
            text.insert(0, ' ');
        }
        Patch { span: site.span.clone(), text }
    }

    /// The patch that puts `text` at a site of a data file or a catalog, with its key if the file lacks that.
    pub fn patch_spelled(&self, site: &Site, mut text: String) -> Patch {
        if let Some(Addition { before, after, .. }) = self.additions.get(&site.name) {
            text = format!("{before}{text}{after}");
        }
        Patch { span: site.span.clone(), text }
    }

    /// Fits together patches that are to be applied at once. Each has the index of its site, and they are in that order.
    pub fn fit<'a>(&self, patches: impl IntoIterator<Item = (usize, &'a mut Patch)>) {
        if self.format != Format::Catalog {
            return;
        }
        let mut patches: Vec<_> = patches.into_iter().map(|(index, patch)| (&*self.sites[index].name, patch)).collect();
        if let Ok(language) = self.syntax.language() {
            language.remove_keys(&self.text, &mut patches);
        }
        let with_group = |(key, patch): (&str, &'a mut Patch)| {
            let addition = self.additions.get(key)?;
            Some((addition.offset, addition.group.as_ref()?, patch))
        };
        let mut grouped: Vec<_> = patches.into_iter().filter_map(with_group).collect();
        for members in grouped.chunk_by_mut(|left, right| (left.0, left.1) == (right.0, right.1)) {
            let last = members.len() - 1;
            for (turn, (_, group, patch)) in members.iter_mut().enumerate() {
                patch.text.insert_str(0, if turn == 0 { &group.before_first } else { &group.before_others });
                patch.text += if turn == last { &group.after_last } else { "" };
            }
        }
    }

    /// Whether a site reads as `value`, which is in plain form.
    pub fn holds(&self, site: &Site, kind: Kind, value: &str) -> bool {
        let Ok(literal) = &site.literal else { return false };
        match (self.format, literal.kind) {
            (Format::Catalog, _) if value == NO_TEXT => lacks_text(self.spelling(site)),
            (Format::Catalog, _) => self.syntax.language().is_ok_and(|it| it.text_as_kept(value) == literal.value),
            (_, Kind::Int | Kind::Float | Kind::Bool) if kind == Kind::String => {
                self.syntax.has_bare_strings() && self.spelling(site) == value
            }
            (Format::Rust, Kind::Int) if kind == Kind::Float => compare_numbers(&literal.value, value).is_eq(),
            (_, found) if !self.format.allows(found, kind) => false,
            (_, Kind::Int | Kind::Float) => compare_numbers(&literal.value, value).is_eq(),
            _ => literal.value == value,
        }
    }

    fn is_in_brackets(&self, site: &Site) -> bool {
        let find = || self.syntax.language().map(|language| language.brackets(&self.text)).unwrap_or_default();
        let brackets = self.brackets.get_or_init(find);
        let next = brackets.partition_point(|span| span.end <= site.span.start);
        brackets.get(next).is_some_and(|span| span.contains(&site.span.start))
    }

    fn line_end(&self, line: u32) -> &'static str {
        let next = self.line_starts[(line as usize).min(self.line_starts.len() - 1)];
        if self.text[..next].ends_with("\r\n") { "\r\n" } else { "\n" }
    }
}

fn tokens_of(text: &str, syntax: Syntax) -> Result<Tokens<'_>, String> {
    if syntax.is_shader() { Tokens::of_shader(text, syntax) } else { Tokens::with_shaders(text) }
}

//! The formats of data files and catalogs. Each is one module, which implements [`Language`].

#[cfg(feature = "fluent")]
mod fluent;
pub mod json;
#[cfg(any(feature = "ron", feature = "toml", feature = "yaml"))]
mod numbers;
#[cfg(feature = "ron")]
mod ron;
#[cfg(feature = "toml")]
mod toml;
#[cfg(feature = "yaml")]
mod yaml;

use std::ops::Range;

#[cfg(feature = "fluent")]
pub use self::fluent::entries as fluent_entries;
#[cfg(feature = "ron")]
pub use self::ron::fault_of as ron_fault;
use crate::Kind;
use crate::data::{Fault, MAX_BYTES, Node, TOO_LARGE};
use crate::patch::Patch;

/// How a format is scanned and spelled.
pub(crate) trait Language {
    /// Finds the values of a whole file, which may start with a byte order mark.
    fn scan<'a>(&self, text: &'a str) -> Result<Node<'a>, Fault>;

    /// Spells a value in plain form the way that the old one was spelled.
    fn spell(&self, kind: Kind, old: Old<'_>, value: &str) -> String;

    /// What starts a comment that runs to the end of its line.
    fn comment_mark(&self) -> &'static str;

    /// [`Language::spell`], for the text of a catalog's key.
    fn spell_text(&self, old: Old<'_>, value: &str) -> String {
        self.spell(Kind::String, old, value)
    }

    /// Refuses a catalog's text that cannot be spelled.
    fn check_text(&self, _value: &str) -> Result<(), String> {
        Ok(())
    }

    /// What a catalog's text is once it has been written and read again.
    fn text_as_kept(&self, value: &str) -> String {
        value.to_owned()
    }

    /// The outermost brackets of a file, in order, if a value is spelled otherwise between them.
    fn brackets(&self, _text: &str) -> Vec<Range<usize>> {
        Vec::new()
    }

    /// How a key that a catalog lacks would be added, if it can be.
    fn addition(&self, _text: &str, _root: &Node<'_>, _key: &str) -> Option<Addition> {
        None
    }

    /// Widens the patches that leave a catalog's key with no spelling, so that they take the key too.
    fn remove_keys(&self, _text: &str, _patches: &mut [(&str, &mut Patch)]) {}
}

/// The value that a new one replaces.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "yaml"), expect(dead_code, reason = "JSON needs only the spelling"))]
pub(crate) struct Old<'a> {
    pub spelling: &'a str,
    /// In plain form, if it is known.
    pub value: Option<&'a str>,
    pub line_end: &'static str,
    pub ends_file: bool,
    /// Whether it is inside one of [`Language::brackets`].
    pub is_in_brackets: bool,
}

impl<'a> Old<'a> {
    /// A spelling whose file is not at hand.
    pub fn alone(spelling: &'a str) -> Self {
        Self { spelling, value: None, line_end: "\n", ends_file: false, is_in_brackets: false }
    }
}

/// What is written around the text of a new key.
#[derive(Debug, Default)]
pub(crate) struct Addition {
    pub offset: usize,
    pub before: String,
    pub after: String,
    pub group: Option<Group>,
}

/// What new keys share when nothing of theirs is in the file yet, as in an empty object.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Group {
    pub name: String,
    pub before_first: String,
    pub before_others: String,
    pub after_last: String,
}

/// The format of a data file or a catalog, or the language of a shader.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[expect(missing_docs, reason = "the names say it all")]
pub enum Syntax {
    #[default]
    Json,
    Ron,
    Toml,
    Yaml,
    Fluent,
    /// Also WESL, and either with the directives of Bevy.
    Wgsl,
    Glsl,
}

impl Syntax {
    /// The format that a file's extension stands for.
    pub fn named_by(file: &str) -> Option<Self> {
        match &*file.rsplit_once('.')?.1.to_ascii_lowercase() {
            "json" | "jsonc" => Some(Self::Json),
            "ron" => Some(Self::Ron),
            "toml" => Some(Self::Toml),
            "yaml" | "yml" => Some(Self::Yaml),
            "ftl" => Some(Self::Fluent),
            "wgsl" | "wesl" => Some(Self::Wgsl),
            "glsl" | "vert" | "frag" | "comp" | "geom" | "tesc" | "tese" | "vs" | "fs" | "vsh" | "fsh" => {
                Some(Self::Glsl)
            }
            _ => None,
        }
    }

    /// The format that a file is read in. Editors keep JSON under many extensions, such as `.ldtk` and `.tmj`.
    pub fn of(file: &str) -> Self {
        Self::named_by(file).unwrap_or(Self::Json)
    }

    /// What people call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Json => "JSON",
            Self::Ron => "RON",
            Self::Toml => "TOML",
            Self::Yaml => "YAML",
            Self::Fluent => "Fluent",
            Self::Wgsl => "WGSL",
            Self::Glsl => "GLSL",
        }
    }

    /// Whether it is the language of a shader.
    pub fn is_shader(self) -> bool {
        matches!(self, Self::Wgsl | Self::Glsl)
    }

    /// Why a build without its feature cannot read it.
    pub fn needs_feature(self) -> String {
        let name = self.name();
        format!("reading {name} needs the feature `{}` of tune-runtime", name.to_ascii_lowercase())
    }

    /// Finds the values of a whole file.
    pub fn parse(self, text: &str) -> Result<Node<'_>, Fault> {
        if text.len() > MAX_BYTES {
            return Err(Fault::new(0, TOO_LARGE));
        }
        self.language().map_err(|reason| Fault::new(0, reason))?.scan(text)
    }

    /// Refuses the formats that catalogs are not written in.
    pub fn check_holds_text(self) -> Result<(), String> {
        match self {
            Self::Json | Self::Fluent => Ok(()),
            _ => Err(format!("a catalog is a JSON or Fluent file, and this is {}", self.name())),
        }
    }

    /// Refuses the text of a catalog's key, in plain form, if this format cannot hold it.
    pub fn check_text(self, value: &str) -> Result<(), String> {
        self.language()?.check_text(value)
    }

    /// Whether a save has left nothing of a file, in a format to which that is a good file with no values.
    /// Many editors empty a file before they write it, and may take any time over it.
    pub fn is_emptied(self, before: &str, after: &str) -> bool {
        let is_blank = |text: &str| text.chars().all(|it| it.is_whitespace() || matches!(it, '\u{feff}' | '\0'));
        !matches!(self, Self::Json | Self::Ron) && is_blank(after) && !is_blank(before)
    }

    /// Whether `1.10` or `true` is text wherever a program asks for text.
    pub fn has_bare_strings(self) -> bool {
        self == Self::Yaml
    }

    pub(crate) fn language(self) -> Result<&'static dyn Language, String> {
        match self {
            Self::Json => Ok(&json::Json),
            #[cfg(feature = "ron")]
            Self::Ron => Ok(&ron::Ron),
            #[cfg(feature = "toml")]
            Self::Toml => Ok(&toml::Toml),
            #[cfg(feature = "yaml")]
            Self::Yaml => Ok(&yaml::Yaml),
            #[cfg(feature = "fluent")]
            Self::Fluent => Ok(&fluent::Fluent),
            Self::Wgsl | Self::Glsl => Err(format!("{} is a shader, so load it with `Shader::load`", self.name())),
            #[allow(unreachable_patterns, reason = "every feature may be on")]
            _ => Err(self.needs_feature()),
        }
    }
}

/// The length of the byte order mark, if there is one.
pub fn mark_length(text: &str) -> usize {
    if text.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 }
}

/// Where lines end in a lone CR, the first comment would swallow the rest of the file.
#[cfg(any(feature = "fluent", feature = "ron"))]
fn check_line_ends(text: &str) -> Result<(), Fault> {
    match text.find('\r') {
        Some(end) if !text.contains('\n') => Err(Fault::new(end, "its lines end in CR alone; save it with LF or CRLF")),
        _ => Ok(()),
    }
}

/// A text with each CRLF as LF. The crates of RON and TOML keep the line ends inside a string, which would give
/// a checkout on Windows other values.
#[cfg(any(feature = "ron", feature = "toml"))]
pub fn with_lf(text: &str) -> String {
    text.replace("\r\n", "\n")
}

/// The line end that a text uses.
fn line_end_of(text: &str) -> &'static str {
    match text.find('\n') {
        Some(end) if text[..end].ends_with('\r') => "\r\n",
        _ => "\n",
    }
}

/// The spaces and tabs that a line starts with.
fn indent_of(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

//! A file as the panel's code view shows it: its text, its colours, its sites and its functions.

mod highlight;

use serde::Serialize;
use tune_source::Site;
use tune_source::rust::{TokenKind, Tokens};

use crate::project::SourceFile;
use highlight::Class;

/// The answer to `POST /api/source`. Offsets count UTF-16 units, as a page's strings do.
#[derive(Serialize)]
pub struct Listing<'a> {
    file: &'a str,
    version: String,
    /// Left out if the caller has this version already.
    #[serde(flatten)]
    content: Option<Content<'a>>,
}

#[derive(Serialize)]
struct Content<'a> {
    text: &'a str,
    highlights: Vec<(usize, usize, Class)>,
    sites: Vec<(usize, usize, String)>,
    functions: Vec<(usize, usize, &'a str)>,
}

impl<'a> Listing<'a> {
    pub fn new(file: &'a SourceFile, known_version: Option<&str>) -> Self {
        let version = file.document.digest().to_string();
        let content = if known_version == Some(&version) { None } else { Some(Content::new(file)) };
        Self { file: &file.name, version, content }
    }
}

impl<'a> Content<'a> {
    fn new(file: &'a SourceFile) -> Self {
        let document = &*file.document;
        let text = &*document.text;
        // JSON and RON have Rust's strings, numbers and comments. Other formats are shown without colours.
        let is_like_rust = [".rs", ".ron", ".json", ".jsonc"].iter().any(|ending| file.name.ends_with(ending));
        let tokens = if is_like_rust { Tokens::new(text).ok() } else { None };

        // A key that a catalog lacks has no text to stand in for.
        let written = document.sites.iter().filter(|site| !site.span.is_empty());
        let sites = written.map(|site| (site.span.start, site.span.end, site.anchor.id(&file.name).to_string()));
        let mut highlights =
            tokens.as_ref().map(|it| highlight::classify(it, 0..text.len(), false)).unwrap_or_default();
        for shader in &document.shaders {
            let first_from = |offset: usize| highlights.partition_point(|&(start, ..)| start < offset);
            let string = first_from(shader.span.start)..first_from(shader.span.end);
            highlights.splice(string, highlight::classify(&shader.written_tokens(text), shader.code(text), true));
        }
        let tokens = if document.shaders.is_empty() { tokens } else { document.tokens().ok() };
        let functions = tokens.as_ref().map(|tokens| functions(tokens, &document.sites)).unwrap_or_default();
        Self {
            text,
            highlights: in_utf16(text, highlights),
            sites: in_utf16(text, sites),
            functions: in_utf16(text, functions),
        }
    }
}

/// The bytes and the full name of each function that has a site. One inside another is part of that.
fn functions<'a>(tokens: &Tokens<'_>, sites: &'a [Site]) -> Vec<(usize, usize, &'a str)> {
    let mut found = Vec::new();
    let mut index = 0;
    while index < tokens.all.len() {
        if tokens.text(index) != "fn" || !tokens.is(index + 1, TokenKind::Word) {
            index += 1;
            continue;
        }
        let Some(body) = tokens.find(index + 2..tokens.all.len(), &["{", ";"]) else { break };
        let after = tokens.after(body);
        let (start, end) = (tokens.all[index].start, tokens.all[after - 1].end().min(tokens.source.len()));
        let first = sites.partition_point(|site| site.span.start < start);
        let inside = sites[first..].iter().take_while(|site| site.span.start < end);
        if let Some(outermost) = inside.min_by_key(|site| site.scope.len()) {
            found.push((start, end, &*outermost.scope));
        }
        index = after;
    }
    found
}

/// Turns byte offsets into UTF-16 offsets. Drops a stretch that overlaps the one before it.
fn in_utf16<T>(text: &str, stretches: impl IntoIterator<Item = (usize, usize, T)>) -> Vec<(usize, usize, T)> {
    let mut converted = Vec::new();
    let (mut bytes, mut units) = (0, 0);
    for (start, end, item) in stretches {
        let (Some(gap), Some(inside)) = (text.get(bytes..start), text.get(start..end)) else { continue };
        let from = units + gap.encode_utf16().count();
        units = from + inside.encode_utf16().count();
        bytes = end;
        converted.push((from, units, item));
    }
    converted
}

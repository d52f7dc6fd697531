//! The file that a literal was written in, scanned as the runtime and the command line scan it.
//!
//! A macro sees only its own tokens, so it reads the file again. That may have been saved since
//! rustc read it, and a position would then lead to another literal than the compiled one.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::SystemTime;

use proc_macro::Span;
use proc_macro2::TokenStream;
use quote::quote;
use tune_source::rust::{Tokens, arithmetic_loops};
use tune_source::{Document, Site, manifest};

use crate::{allocator, compiler};

pub struct Origin {
    pub document: Document,
    /// Its path with links resolved.
    pub real: PathBuf,
    /// The workspace's root, or nothing for a package outside it; then the file's real path.
    location: String,
    /// Whether rustc compiles a copy with marks in it, in which only the sites keep their places.
    is_mirrored: bool,
    is_ascii: bool,
    /// Whether it or its package implements an allocator, for which `--auto` has not seen to an early start.
    pub needs_early_start: bool,
    /// Whether this is not the text that rustc compiles.
    is_outdated: Cell<bool>,
    /// The line and column of each loop that only does arithmetic.
    loops: OnceCell<HashSet<(u32, u32)>>,
}

/// A file's size and time.
type Version = (u64, SystemTime);
/// The scan of a file, with the version that was scanned if that matters.
type Scanned = (Option<Version>, Option<Rc<Origin>>);

thread_local! {
    /// A file is scanned once for all its sites.
    static SCANNED: RefCell<HashMap<PathBuf, Scanned>> = RefCell::default();
}

impl Origin {
    /// `None` where sites keep their compiled values: in other people's crates and generated code.
    pub fn of(span: Span) -> Option<Rc<Self>> {
        let path = span.local_file()?;
        // For rustc the earliest scan is the best. An editor wants the latest.
        let version = if compiler::is_rustc() { None } else { version(&path) };
        let origin = SCANNED.with_borrow_mut(|scanned| match scanned.get(&path) {
            Some((known, origin)) if *known == version => origin.clone(),
            _ => {
                let origin = Self::scan(&path).map(Rc::new);
                scanned.insert(path, (version, origin.clone()));
                origin
            }
        })?;
        if compiler::is_rustc() && !origin.is_mirrored && !origin.is_outdated() && !origin.agrees_at(span) {
            origin.is_outdated.set(true);
        }
        Some(origin)
    }

    fn scan(path: &Path) -> Option<Self> {
        // `cargo tune run --auto` has rustc compile a mirror of the workspace, with the sites at the same places.
        let mirror = std::env::var_os("TUNE_MIRRORED_ROOT").map(PathBuf::from);
        let path = mirror.as_ref().and_then(|mirror| path.strip_prefix(mirror).ok()).unwrap_or(path);
        let text = std::fs::read_to_string(path).ok()?;
        // The time is taken after the text, so that no save can slip in between.
        let (_, modified) = version(path)?;
        let real = path.canonicalize().ok()?;
        // Cargo runs rustc in the workspace's root, and names the workspace's own files relative to that.
        if path.is_absolute() && real.ancestors().skip(1).any(manifest::is_downloaded) {
            return None;
        }
        let root = if path.is_relative() { Path::new(".").canonicalize().ok()? } else { PathBuf::new() };
        let document = Document::rust(text).ok()?;
        let copy = mirror.as_ref().and_then(|mirror| std::fs::read_to_string(mirror.join(path)).ok());
        let is_copy_stale = copy.is_some_and(|copy| !is_made_from(&copy, &document));
        Some(Self {
            location: format!("{}\0{}", root.to_str()?, real.to_str()?),
            is_mirrored: mirror.is_some(),
            needs_early_start: mirror.is_none() && (allocator::is_in(&document.text) || allocator::is_in_package()),
            is_ascii: document.text.is_ascii(),
            is_outdated: Cell::new(
                compiler::is_rustc() && (is_copy_stale || compiler::was_written_meanwhile(modified)),
            ),
            loops: OnceCell::new(),
            document,
            real,
        })
    }

    /// Whether this text has what rustc's has at `span`. That catches a save which kept the file's time.
    fn agrees_at(&self, span: Span) -> bool {
        // rustc gives no text from another crate's file that has changed since that crate was built.
        let Some(compiled) = span.source_text() else { return false };
        let rest = &self.document.text[self.document.line_span(span.line() as u32).start..];
        let column = span.column().saturating_sub(1);
        let offset = if self.is_ascii { Some(column) } else { rest.char_indices().nth(column).map(|(at, _)| at) };
        let saved = offset.and_then(|offset| rest.get(offset..)).unwrap_or_default();
        // rustc drops the CR of each CRLF.
        let mut saved = saved.bytes().filter(|&byte| byte != b'\r');
        compiled.bytes().filter(|&byte| byte != b'\r').all(|byte| saved.next() == Some(byte))
    }

    /// Whether the file is known not to be the one that rustc compiles.
    pub fn is_outdated(&self) -> bool {
        self.is_outdated.get()
    }

    /// The site of the token at `span`, if the file on disk agrees on its `text`.
    pub fn site(&self, span: Span, text: &str) -> Option<&Site> {
        let site = self.document.site_at(span.line().try_into().ok()?, span.column().try_into().ok()?)?;
        let unsigned = |text: &str| text.trim_start_matches('-').trim_start().replace("\r\n", "\n");
        (!self.is_outdated() && unsigned(self.document.spelling(site)) == unsigned(text)).then_some(site)
    }

    /// Whether a loop that only does arithmetic starts with the token at `span`.
    pub fn has_loop_at(&self, span: Span) -> bool {
        let loops = self.loops.get_or_init(|| {
            let tokens = Tokens::new(&self.document.text).expect("it has been scanned");
            arithmetic_loops(&tokens).into_iter().map(|start| self.document.position(start)).collect()
        });
        !self.is_outdated() && loops.contains(&(span.line() as u32, span.column() as u32))
    }

    /// What the program is told about a site.
    pub fn describe(&self, site: &Site, value: &str) -> String {
        tune_source::describe(&self.location, compiler::compiled_crate(), site, value)
    }

    /// An expression that gives `value`, and tells the program that this file is outdated.
    pub fn pass_outdated(&self, runtime: &TokenStream, value: &TokenStream) -> TokenStream {
        let location = &self.location;
        let marker = compiler::rebuild_marker().map(|path| {
            quote!(
                const _: &[u8] = ::core::include_bytes!(#path);
            )
        });
        quote! {
            #runtime::__private::Outdated::pass(
                {
                    #marker
                    static FILE: #runtime::__private::Outdated = #runtime::__private::Outdated::new(#location);
                    &FILE
                },
                #value,
            )
        }
    }
}

/// Whether a file of the mirror is this text, with or without marks.
fn is_made_from(copy: &str, document: &Document) -> bool {
    *copy == *document.text || copy.ends_with(&document.digest().stamp())
}

fn version(path: &Path) -> Option<Version> {
    let metadata = path.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

//! What Apply writes for a named colour: another name or a constructor, and the changes to `use` items that go with it.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use tune_agent::read::choices::Colour;
use tune_source::patch::Patch;
use tune_source::{Document, Palette, Renaming, Site};

use super::Replacement;
use crate::sources::{SourceFile, Sources};
use crate::store::ImportChange;

/// The patch that puts a constructor in place of a whole path. `None` if `value` is a name.
pub(super) fn constructor(site: &Site, palette: &Palette, value: &str) -> Option<Patch> {
    let (colour, model) = (Colour::parse(value)?, palette.model);
    let (is_linear, is_premultiplied) = (model.is_linear, model.is_premultiplied);
    let numbers = match model.has_bytes {
        true => colour.make(|r: u8, g, b, a| [r, g, b, a].map(|it| it.to_string()), is_linear, is_premultiplied),
        false => colour.make(|r: f32, g, b, a| [r, g, b, a].map(|it| format!("{it:?}")), is_linear, is_premultiplied),
    };
    let (function, numbers) = match model.opaque.filter(|_| value.len() == "#rrggbb".len()) {
        Some(function) => (function, &numbers[..3]),
        None => (model.with_alpha, &numbers[..]),
    };
    let text = format!("{}::{function}({})", palette.type_path, numbers.join(", "));
    Some(Patch { span: site.start()..site.span.end, text })
}

/// The patches of `use` items that some replacements need. They must all be in one file.
pub(crate) fn import_patches<'a>(replacements: impl IntoIterator<Item = &'a Replacement>) -> Vec<Patch> {
    let colours: Vec<&Replacement> = replacements.into_iter().filter(|it| it.menu.palette.is_some()).collect();
    let Some(first) = colours.first() else { return Vec::new() };
    first
        .place
        .file
        .document
        .import_patches(&Vec::from_iter(colours.iter().copied().map(renaming)), &first.needed_below)
}

fn renaming(replacement: &Replacement) -> Renaming<'_> {
    Renaming { site: replacement.place.site(), menu: &replacement.menu, patch: &replacement.patch }
}

/// Tells each named colour which names the files below its own will take from that, as through `use super::*`.
pub(super) fn note_names_needed_below(replacements: &mut [Replacement], sources: &Sources) {
    let mut by_file: HashMap<Arc<str>, Vec<&Replacement>> = HashMap::new();
    for colour in replacements.iter().filter(|it| it.menu.palette.is_some()) {
        by_file.entry(colour.place.file.name.clone()).or_default().push(colour);
    }
    let taken_by = |file: &SourceFile| {
        // A file with nothing to tune keeps no text.
        if file.document.text.is_empty() {
            let document = std::fs::read_to_string(&file.real).ok().and_then(|text| Document::rust(text).ok());
            return document.map(|document| document.names_from_above(&[])).unwrap_or_default();
        }
        let ticked = by_file.get(&file.name).into_iter().flatten().copied().filter(|it| !it.is_unticked);
        file.document.names_from_above(&Vec::from_iter(ticked.map(renaming)))
    };
    let needed_below = |file: &SourceFile| -> BTreeSet<String> {
        // The files of `a.rs` are in `a/`, unless it is a crate's root or a `mod.rs`.
        let folders = [file.real.with_extension(""), file.real.with_file_name("")];
        let modules = file.document.module_files();
        let paths: Vec<_> = folders.iter().flat_map(|folder| modules.iter().map(|name| folder.join(name))).collect();
        let is_below = |other: &&Arc<SourceFile>| {
            let module = other.real.with_extension("");
            other.name.ends_with(".rs") && paths.iter().any(|path| module.starts_with(path))
        };
        sources.files().filter(is_below).flat_map(|below| taken_by(below)).collect()
    };
    let needed: HashMap<_, _> =
        by_file.iter().map(|(name, colours)| (name.clone(), Arc::new(needed_below(&colours[0].place.file)))).collect();
    for replacement in replacements {
        replacement.needed_below = needed.get(&replacement.place.file.name).cloned().unwrap_or_default();
    }
}

impl ImportChange {
    /// What `patch` did to `before`. With `all` the patches of that write, it became `after`.
    pub(super) fn new(patch: &Patch, all: &[&Patch], before: &str, after: &str) -> Self {
        let earlier = all.iter().filter(|other| other.span.start < patch.span.start);
        let start = earlier.fold(patch.span.start, |start, other| start + other.text.len() - other.span.len());
        // An item that was taken out is known by the line after it.
        let rest = after[start + patch.text.len()..].split_inclusive('\n');
        let blank = rest.clone().take_while(|line| line.trim().is_empty()).count();
        let following: String = rest.take(if patch.text.is_empty() { blank + 1 } else { 0 }).collect();
        let removed = before[patch.span.clone()].to_owned();
        let mut change = Self { removed, inserted: patch.text.clone(), following, turn: 0, count: 0 };
        let places = change.places_in(after);
        (change.turn, change.count) = (places.partition_point(|&place| place < start), places.len());
        change
    }

    fn places_in(&self, text: &str) -> Vec<usize> {
        text.match_indices(&format!("{}{}", self.inserted, self.following)).map(|(start, _)| start).collect()
    }

    /// The patch that takes it back, unless the item or one like it has changed since.
    #[cfg(feature = "commands")]
    pub(super) fn reverse(&self, text: &str) -> Option<Patch> {
        let places = self.places_in(text);
        let start = *places.get(self.turn).filter(|_| places.len() == self.count)?;
        Some(Patch { span: start..start + self.inserted.len(), text: self.removed.clone() })
    }
}

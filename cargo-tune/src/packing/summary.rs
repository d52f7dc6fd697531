//! Says what a pack holds, since it is about to leave the machine.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use indicatif::DecimalBytes;
use tune_host::pack::SourceTexts;
use tune_source::{Format, Kind};

use super::assets::Assets;
use super::values::Values;
use crate::shell::{Shell, count};

/// `sizes` are those of all its files, by their names.
pub fn print(values: &Values, texts: SourceTexts, assets: &Assets, sizes: &BTreeMap<String, u64>, shell: &Shell) {
    let (in_code, in_data): (Vec<_>, Vec<_>) = values.shown.iter().partition(|it| it.target.format == Format::Rust);
    for (entries, sort) in [(&in_code, "Rust file"), (&in_data, "other file")] {
        let files: BTreeSet<&str> = entries.iter().map(|entry| &*entry.target.file).collect();
        if !entries.is_empty() {
            shell.status("Packed", format_args!("{} of {}", count(entries.len(), "value"), count(files.len(), sort)));
        }
    }
    if !in_code.is_empty() {
        let strings = count(in_code.iter().filter(|entry| entry.target.kind == Kind::String).count(), "string");
        let docs = count(texts.docs, "doc comment");
        let shaders = count(texts.shaders, "whole shader");
        shell.status(
            "Packed",
            format_args!("their names, ranges, files and functions, {strings}, {shaders} and {docs}; no other source"),
        );
    }
    for name in &assets.chosen {
        let inside: Vec<u64> = sizes.iter().filter(|it| Path::new(it.0).starts_with(name)).map(|it| *it.1).collect();
        let size = DecimalBytes(inside.iter().sum());
        match sizes.contains_key(name) {
            true => shell.status("Packed", format_args!("{name} ({size})")),
            false => shell.status("Packed", format_args!("{name}/ ({}, {size})", count(inside.len(), "file"))),
        }
    }
    for (name, size) in sizes.iter().filter(|(name, _)| !assets.files.contains_key(*name)) {
        shell.status("Packed", format_args!("{name} ({})", DecimalBytes(*size)));
    }
    if values.fixed > 0 {
        shell.status("Skipped", format_args!("{} that only a rebuild could change", count(values.fixed, "value")));
    }
    if values.shown.is_empty() {
        shell.warn("no value is known yet; the panel will show those of the files that the program loads");
    }
}

//! `cargo tune preset`

use std::io::Write;
use std::path::Path;

use anyhow::Result;
use tune_host::project::{Compared, Comparison, LoadedPreset};
use tune_host::{Error, Project};
use tune_source::printable;
use unicode_width::UnicodeWidthStr;

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::shell::{Shell, count};
use crate::{client, report, workspace};

#[derive(clap::Subcommand)]
pub enum Preset {
    /// Save the pending edits as `tune-presets/NAME.json`
    Save { name: String },
    /// Replace the pending edits with a preset's; running programs follow
    Load {
        /// A preset's name, or the path of a file that a pack has exported
        name: String,
    },
    /// Show presets side by side
    Compare {
        /// Their names, or the paths of exported files [default: all presets]
        names: Vec<String>,
    },
    /// List the presets; `*` marks the one in force
    List,
    /// Delete a preset's file
    Delete { name: String },
}

pub fn run(preset: &Preset, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    match preset {
        Preset::Save { name } => {
            let (name, saved) = project.save_preset(name)?;
            shell.status("Saved", format_args!("{} to tune-presets/{name}.json", count(saved, "value")));
        }
        Preset::Load { name } => {
            project.refresh_presets();
            let name = match file_text(&project, name)? {
                (_, Some(text)) => {
                    let stored = project.import_preset(name, &text)?;
                    shell.status("Saved", format_args!("a copy as tune-presets/{stored}.json"));
                    stored
                }
                (name, None) => name,
            };
            let is_unsaved = project.current_preset().is_none() && !project.pending().is_empty();
            let LoadedPreset { conflicts, refused, kept, note } = project.load_preset(&name)?;
            client::sync(project.workspace(), shell);
            shell.status("Loaded", format_args!("`{name}`: {}", count(project.pending().len(), "pending edit")));
            note.inspect(|note| shell.status("Note", note));
            match kept {
                Some(kept) => shell.status("Saved", format_args!("the edits that it replaced as `{kept}`")),
                None if is_unsaved => shell.status("Replaced", "the earlier edits; the panel's undo brings them back"),
                None => {}
            }
            warn_of_refused(&refused, shell);
            let outcome = super::apply::show_conflicts(&conflicts, shell);
            return Ok(if refused.is_empty() { outcome } else { Outcome::Conflicts });
        }
        Preset::Compare { names } => {
            project.refresh_presets();
            let all = || project.presets().filter(|(_, it)| it.is_ok()).map(|(name, _)| Ok((name.to_owned(), None)));
            let wanted: Result<Vec<_>> = match names.is_empty() {
                true => all().collect(),
                false => names.iter().map(|name| file_text(&project, name)).collect(),
            };
            print_comparison(&project.compare_presets(&wanted?)?, shell)?;
        }
        Preset::List => {
            project.refresh_presets();
            let current = project.current_preset();
            for (name, values) in project.presets() {
                let mark = if Some(name) == current { '*' } else { ' ' };
                match values {
                    Ok(values) => writeln!(std::io::stdout(), "{mark} {name} ({})", count(values, "value"))?,
                    Err(problem) => shell.warn(problem),
                }
            }
        }
        Preset::Delete { name } => {
            project.delete_preset(name)?;
            shell.status("Deleted", format_args!("tune-presets/{name}.json"));
        }
    }
    Ok(Outcome::Done)
}

/// A preset's name, or a path with its file's text. No name has a dot or a slash in it.
fn file_text(project: &Project, word: &str) -> Result<(String, Option<String>)> {
    let path = Path::new(word);
    if !word.contains(['.', '/', '\\']) {
        return Ok((word.to_owned(), None));
    }
    let is_in_folder = path.canonicalize().is_ok_and(|real| real.parent() == Some(&project.presets_folder()));
    let is_own = |name: &&str| is_in_folder && project.presets().any(|(known, _)| known == *name);
    if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".json")).filter(is_own) {
        return Ok((name.to_owned(), None));
    }
    let text = tune_host::read_preset_file(path).map_err(|why| Error::Refused(format!("cannot load {word}: {why}")))?;
    Ok((word.to_owned(), Some(text)))
}

fn print_comparison(Comparison { presets, rows, refused }: &Comparison, shell: &Shell) -> Result<()> {
    let names = presets.iter().map(|(name, _)| name.clone());
    let mut lines = vec![Vec::from_iter([String::new(), "source".to_owned()].into_iter().chain(names))];
    for Compared { entry, values } in rows {
        let cell = |value: &Option<(String, bool)>| match value {
            Some((value, false)) => report::spelled(entry, value),
            Some((value, true)) => format!("{} (conflict)", report::spelled(entry, value)),
            None => "-".to_owned(),
        };
        let first = [printable(&entry.full_name()), report::spelled(entry, &entry.target.source)];
        lines.push(first.into_iter().chain(values.iter().map(cell)).collect());
    }
    let widest = |column: usize| lines.iter().map(|line| line[column].width()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..lines[0].len()).map(widest).collect();
    for line in &lines {
        let pad = |(cell, width): (&String, &usize)| format!("{cell}{}  ", " ".repeat(width - cell.width()));
        writeln!(std::io::stdout(), "{}", line.iter().zip(&widths).map(pad).collect::<String>().trim_end())?;
    }
    for (name, note) in presets {
        note.iter().for_each(|note| shell.status("Note", format_args!("of `{name}`: {note}")));
    }
    warn_of_refused(refused, shell);
    Ok(())
}

fn warn_of_refused<'a>(values: impl IntoIterator<Item = &'a String>, shell: &Shell) {
    for value in values {
        let advice = "if the pack is from another checkout, run its program here first";
        shell.warn(format_args!("{value} is left out, since it is not listed here and was not packed here; {advice}"));
    }
}

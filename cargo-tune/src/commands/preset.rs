//! `cargo tune preset`

use std::io::Write;

use anyhow::Result;

use crate::arguments::Global;
use crate::outcome::Outcome;
use crate::shell::{Shell, count};
use crate::{client, workspace};

#[derive(clap::Subcommand)]
pub enum Preset {
    /// Save the pending edits as `tune-presets/NAME.json`
    Save { name: String },
    /// Replace the pending edits with a preset's; running programs follow
    Load { name: String },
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
            let conflicts = project.load_preset(name)?;
            client::sync(project.workspace(), shell);
            shell.status("Loaded", format_args!("`{name}`: {}", count(project.pending().len(), "pending edit")));
            return Ok(super::apply::show_conflicts(&conflicts, shell));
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

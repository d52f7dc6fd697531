//! Chooses the values that a pack shows.

use std::collections::HashSet;
use std::time::SystemTime;

use anyhow::{Result, bail};
use regex::Regex;
use tune_host::project::Entry;
use tune_host::{Build, Error, Project};
use tune_source::{Format, Id, Position};

use super::assets::Assets;
use crate::arguments::Filter;
use crate::words::Words;
use crate::workspace::Choice;

pub struct Values {
    pub shown: Vec<Entry>,
    /// How many more would have been, if they needed no rebuild.
    pub fixed: usize,
}

/// The patterns of `--only`, as one.
pub fn filter(words: &Words) -> Result<Filter> {
    let refuse = |cause| Error::Refused(format!("`--only`: {cause}"));
    words.only.iter().try_for_each(|pattern| Regex::new(pattern).map(drop).map_err(refuse))?;
    let all: Vec<String> = words.only.iter().map(|pattern| format!("(?:{pattern})")).collect();
    Ok(Filter { only: (!all.is_empty()).then(|| Regex::new(&all.join("|"))).transpose().map_err(refuse)? })
}

pub fn choose(project: &Project, words: &Words, build: &Build, assets: &Assets) -> Result<Values> {
    let during_build = build.began..=SystemTime::now();
    if let Some(file) = project.files().find(|it| !project.is_data(&it.name) && during_build.contains(&it.modified())) {
        bail!("{} was saved during the build, so its values may not be the program's; pack again", file.name);
    }
    let wanted = wanted(project, words)?;
    let is_in_program = |entry: &Entry| match &entry.place {
        Some(place) if entry.target.format == Format::Rust => {
            build.sources.as_ref().is_none_or(|sources| sources.contains(&place.file.real))
        }
        Some(place) => assets.files.contains_key(&*place.file.name),
        None => false,
    };
    let entries = project.entries().filter(|entry| wanted.as_ref().is_none_or(|wanted| wanted.contains(&entry.id)));
    let (fixed, mut shown): (Vec<Entry>, Vec<Entry>) = entries.filter(is_in_program).partition(|entry| entry.is_fixed);
    shown.retain(|entry| entry.note.is_none() && is_live(project, entry));
    if shown.is_empty() && words.pack.is_pinned {
        bail!(Error::Unknown("no pinned value is live in this build; pin some, or add `--auto`".to_owned()));
    } else if shown.is_empty() && wanted.is_some() {
        bail!(Error::Unknown(format!("no live value matches `--only {}`", words.only.join("` or `"))));
    }
    Ok(Values { shown, fixed: fixed.len() })
}

/// With `--only` or `--pinned`, the values that either chooses. A row stays whole.
fn wanted(project: &Project, words: &Words) -> Result<Option<HashSet<Id>>> {
    let filter = filter(words)?;
    let mut wanted = words.pack.is_pinned.then(|| project.pinned()).transpose()?;
    if filter.only.is_some() {
        let choice = Choice::matching(&filter);
        wanted.get_or_insert_default().extend(choice.entries(project).flat_map(|entry| project.row_of(entry.id)));
    }
    Ok(wanted)
}

/// A literal can also be listed for its edit's sake, or because the next build will make it live.
fn is_live(project: &Project, entry: &Entry) -> bool {
    entry.place.as_ref().is_some_and(|place| {
        let is_read_through_macro = place.site().position == Position::Macro && !entry.target.types.is_empty();
        entry.target.format != Format::Rust
            || place.site().is_wrapped()
            || project.is_auto(place)
            || is_read_through_macro
    })
}

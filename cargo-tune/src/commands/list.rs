//! `cargo tune list`

use std::collections::HashMap;
use std::io::Write;

use anyhow::Result;
use serde::Deserialize;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::client::Client;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace::{self, Choice};
use crate::{auto, report};

#[derive(clap::Args)]
pub struct List {
    /// Show what the last `--auto` build left as it is, and why
    #[arg(long, conflicts_with_all = ["only", "message_format"])]
    left: bool,
    #[command(flatten)]
    filter: Filter,
    /// `json` prints the document of `GET /api/values`
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
}

pub fn run(list: &List, global: &Global, shell: &Shell) -> Result<Outcome> {
    if list.left {
        return show_left(global, shell);
    }
    let project = workspace::open(global, shell)?;
    let choice = Choice::new(project.workspace(), global, Some(&list.filter))?;
    let entries = choice.entries(&project);
    // Only a running program knows what it has read, and how often.
    let live = || Client::of(project.workspace())?.values();
    if list.message_format == MessageFormat::Json {
        match choice.is_everything().then(live).flatten() {
            Some(document) => writeln!(std::io::stdout(), "{document}")?,
            None => report::json(entries)?,
        }
    } else if choice.is_everything() && entries.clone().next().is_none() {
        shell.status("Found", "no values; wrap a literal, as in `tune!(4.0)`, or use `cargo tune run --auto`");
    } else {
        report::table(entries, &live().and_then(|values| effects(&values)).unwrap_or_default())?;
    }
    Ok(Outcome::Done)
}

/// By id, the `effect` of each value in the document of `GET /api/values`.
fn effects(document: &str) -> Option<HashMap<String, String>> {
    #[derive(Deserialize)]
    struct Values {
        values: Vec<Value>,
    }
    #[derive(Deserialize)]
    struct Value {
        id: String,
        effect: String,
    }
    let Values { values } = serde_json::from_str(document).ok()?;
    Some(values.into_iter().map(|value| (value.id, value.effect)).collect())
}

fn show_left(global: &Global, shell: &Shell) -> Result<Outcome> {
    let Some(report) = auto::Report::load(&workspace::locate(global)?) else {
        shell.status("Found", "no `--auto` build; make one with `cargo tune build --auto`");
        return Ok(Outcome::Done);
    };
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for left in report.left {
        let line = format!("{}:{}:{}: {}: {}", left.file, left.line, left.column, left.name, left.reason);
        writeln!(out, "{}", tune_source::printable(&line))?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}

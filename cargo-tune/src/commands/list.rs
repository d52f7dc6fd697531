//! `cargo tune list`

use std::io::Write;

use anyhow::Result;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::client::Client;
use crate::live_values::LiveValues;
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
    let mut project = workspace::open(global, shell)?;
    let choice = Choice::new(project.workspace(), global, Some(&list.filter))?;
    let is_json = list.message_format == MessageFormat::Json;
    if is_json && choice.is_everything() {
        match Client::of(project.workspace()).and_then(|client| client.values()) {
            Some(document) => writeln!(std::io::stdout(), "{document}")?,
            None => report::json(project.entries())?,
        }
        return Ok(Outcome::Done);
    }
    let live = LiveValues::add_to(&mut project);
    let entries = choice.entries(&project);
    if is_json {
        report::json(entries)?;
    } else if choice.is_everything() && entries.clone().next().is_none() {
        shell.status("Found", "no values; wrap a literal, as in `tune!(4.0)`, or use `cargo tune run --auto`");
    } else {
        report::table(entries, &live.marks())?;
    }
    Ok(Outcome::Done)
}

fn show_left(global: &Global, shell: &Shell) -> Result<Outcome> {
    let Some(report) = auto::Report::load(&workspace::locate(global)?) else {
        shell.status("Found", "no `--auto` build; make one with `cargo tune build --auto`");
        return Ok(Outcome::Done);
    };
    if report.left.is_empty() {
        shell.status("Found", "nothing that the last `--auto` build had to leave, of the values that it was asked for");
    }
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    for left in report.left {
        let line = format!("{}:{}:{}: {}: {}", left.file, left.line, left.column, left.name, left.reason);
        writeln!(out, "{}", tune_source::printable(&line))?;
    }
    out.flush()?;
    Ok(Outcome::Done)
}

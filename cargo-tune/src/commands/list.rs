//! `cargo tune list`

use std::io::Write;
use std::time::Duration;

use anyhow::Result;
use tune_agent::dial::running_host;

use crate::arguments::{Filter, Global, MessageFormat};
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
    let entries = choice.keep(project.entries());
    if list.message_format == MessageFormat::Json {
        // Only a running program knows what it has read.
        let running = running_host(project.workspace().root());
        let live = running.filter(|_| choice.is_everything()).and_then(|address| fetch_values(&address));
        writeln!(std::io::stdout(), "{}", live.unwrap_or_else(|| report::json(&entries)))?;
    } else if entries.is_empty() && choice.is_everything() {
        shell.status("Found", "no values; wrap a literal, as in `tune!(4.0)`, or use `cargo tune run --auto`");
    } else {
        report::table(&entries)?;
    }
    Ok(Outcome::Done)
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

/// Gives up quickly, since the program may be stopped in a debugger.
fn fetch_values(address: &str) -> Option<String> {
    let (host, token) = address.strip_prefix("http://")?.split_once("/#")?;
    let socket = host.parse().ok().filter(|socket: &std::net::SocketAddr| socket.ip().is_loopback())?;
    let config =
        ureq::Agent::config_builder().proxy(None).max_redirects(0).timeout_global(Some(Duration::from_secs(3)));
    let request = config.build().new_agent().get(format!("http://{socket}/api/values"));
    let mut response = request.header("Authorization", format!("Bearer {token}")).call().ok()?;
    // A large project's list is longer than ureq's usual limit.
    response.body_mut().with_config().read_to_string().ok()
}

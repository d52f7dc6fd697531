//! `cargo tune list`

use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use anyhow::Result;
use tune_host::store::Running;

use crate::arguments::{Filter, Global, MessageFormat};
use crate::shell::Shell;
use crate::workspace::{self, Choice};
use crate::{Outcome, auto, report};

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
        let running = Running::addresses(&project.workspace().store_folder());
        let live = running.first().filter(|_| choice.is_everything()).and_then(|address| fetch_values(address));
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
    let mut stream = TcpStream::connect_timeout(&socket, Duration::from_secs(1)).ok()?;
    stream.set_read_timeout(Some(Duration::from_secs(2))).ok()?;
    let request = format!(
        "GET /api/values HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {token}\r\nConnection: close\r\n\r\n"
    );
    let mut reply = String::new();
    stream.write_all(request.as_bytes()).and_then(|()| stream.read_to_string(&mut reply)).ok()?;
    let (_, body) = reply.strip_prefix("HTTP/1.1 200")?.split_once("\r\n\r\n")?;
    body.ends_with("]}").then(|| body.to_owned())
}

//! `cargo tune review`

use std::io::{self, IsTerminal, Write};

use anyhow::{Result, bail};
use tune_host::Error;
use tune_host::project::{Entry, Selection, State};

use crate::arguments::{Filter, Global};
use crate::outcome::Outcome;
use crate::report;
use crate::shell::{STRONG, Shell, count};
use crate::workspace::{self, Choice};

enum Answer {
    Accept,
    Reject,
    Skip,
    Quit,
}

pub fn run(filter: &Filter, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let pending = Choice::new(project.workspace(), global, Some(filter))?.pending(&project);
    if pending.is_empty() {
        shell.status("Clean", "no pending edits");
        return Ok(Outcome::Done);
    }
    if !io::stdin().is_terminal() {
        bail!(Error::Refused(
            "`review` needs a terminal; use `diff`, `apply --only` and `reset` in a script".to_owned()
        ));
    }
    let (mut accepted, mut rejected) = (Vec::new(), Vec::new());
    for (index, entry) in pending.iter().enumerate() {
        shell.print(format_args!("\n{}", report::in_context(entry, 3)));
        match ask(entry, &format!("{}/{}", index + 1, pending.len()))? {
            Answer::Accept => accepted.push(entry),
            Answer::Reject => rejected.push(entry),
            Answer::Skip => {}
            Answer::Quit => break,
        }
    }

    // An answer is about what was shown, and the panel or the editor may have moved on since.
    project.refresh();
    project.rescan();
    let still_as_shown = |entries: Vec<&Entry>| -> Vec<_> {
        let is_unchanged = |shown: &&Entry| {
            let is_same =
                project.entry(shown.id).is_some_and(|now| (&now.value, &now.state) == (&shown.value, &shown.state));
            if !is_same {
                shell.warn(format_args!("`{}` changed during the review, and was skipped", shown.full_name()));
            }
            is_same
        };
        entries.into_iter().filter(is_unchanged).map(|entry| entry.id).collect()
    };
    let (accepted, rejected) = (still_as_shown(accepted), still_as_shown(rejected));
    if !rejected.is_empty() {
        shell.status("Dropped", count(project.reset(Some(&rejected))?, "edit"));
    }
    let selection = Selection { ids: Some(accepted.into_iter().collect()), force: true, with_unticked: true };
    super::apply::write(&mut project, &selection, shell)
}

fn ask(entry: &Entry, progress: &str) -> io::Result<Answer> {
    let can_accept = !matches!(&entry.state, State::Conflict(conflict) if !conflict.forceable);
    loop {
        let accept = if can_accept { "[a]ccept, " } else { "" };
        write!(anstream::stderr(), "{STRONG}({progress}) {accept}[r]eject, [s]kip or [q]uit?{STRONG:#} ")?;
        let mut line = String::new();
        if io::stdin().read_line(&mut line)? == 0 {
            return Ok(Answer::Quit);
        }
        match line.trim().to_lowercase().as_str() {
            "a" | "accept" if can_accept => return Ok(Answer::Accept),
            "r" | "reject" => return Ok(Answer::Reject),
            "s" | "skip" => return Ok(Answer::Skip),
            "q" | "quit" => return Ok(Answer::Quit),
            _ => {}
        }
    }
}

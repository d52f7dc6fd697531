//! `cargo tune set`

use anyhow::Result;
use tune_host::project::State;
use tune_host::{Error, Project};

use crate::arguments::Global;
use crate::live_values::LiveValues;
use crate::outcome::Outcome;
use crate::shell::Shell;
use crate::workspace::{self, Choice};
use crate::{client, report};

#[derive(clap::Args)]
pub struct Set {
    /// A name such as `speed` or `Player::speed`, a place such as `main.rs:12`, or an id
    name: String,
    /// The value in plain form: `5.5`, `true`, or text without quotes
    #[arg(allow_hyphen_values = true)]
    value: String,
}

pub fn run(set: &Set, global: &Global, shell: &Shell) -> Result<Outcome> {
    let mut project = workspace::open(global, shell)?;
    let choice = Choice::new(project.workspace(), global, None)?;
    let find = |project: &Project| Project::find(&set.name, choice.entries(project));
    let entry = match find(&project) {
        Err(Error::Unknown(_)) => {
            LiveValues::add_to(&mut project);
            find(&project)?
        }
        found => found?,
    };
    project.set(&[(entry.id, set.value.clone())], None)?;
    project.judge_shaders([entry.id])?;
    client::sync(project.workspace(), shell);
    // Only a running program knows all that its types refuse.
    project.refresh();
    let refused = project.entry(entry.id).filter(|now| matches!(now.state, State::Conflict(_)));
    let value = entry.target.rules().check(&set.value).unwrap_or_else(|_| set.value.clone());
    shell.status(
        "Set",
        format_args!("{} = {} ({})", entry.full_name(), report::spelled(&entry, &value), entry.location()),
    );
    Ok(super::apply::show_conflicts(refused.as_slice(), shell))
}

//! The launcher of a pack: a host on the pack's values, and a supervisor of its program.

mod launch;

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::sync::Arc;
use std::time::SystemTime;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, bail};
pub use launch::{LIBRARY_VARIABLE, Launch, PROGRAM_FOLDER, VALUES_FILE, make_executable};
use tune_agent::dial::running_host;
use tune_host::{Build, Changes, Host, Workspace, paths};

use crate::outcome::{FAILURE, Outcome};
use crate::running::{Inspector, Maker, Program, Supervisor, private_folder};
use crate::shell::Shell;
use crate::signals::Signals;
use crate::{browser, child};

const PRESETS: &str = "tune-presets";

/// All that the launcher does.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    if crate::family::guard::keep_watch(&Vec::from_iter(env::args_os())) {
        return ExitCode::SUCCESS;
    }
    let shell = Shell::default();
    match run(&shell) {
        Ok(Outcome::Status(status)) => ExitCode::from(status),
        Ok(_) => ExitCode::SUCCESS,
        Err(error) => {
            shell.error(format_args!("{error:#}"));
            // After a double click, the window would close before anybody could read that.
            if cfg!(windows) && io::stdin().is_terminal() {
                shell.print("Press Enter to close this window.");
                io::stdin().lines().next();
            }
            ExitCode::from(FAILURE)
        }
    }
}

fn run(shell: &Shell) -> Result<Outcome> {
    let own_file = paths::resolved(&env::current_exe()?)?;
    let root = own_file.parent().context("the launcher is in no folder")?;
    let launch = Launch::read(root).context("unpack the whole folder, and leave the launcher in it")?;
    let data = dirs::data_local_dir().context("this user has no home folder to keep the edits in")?;
    let home = data.join("tune").join("packs").join(&launch.series);
    let values = root.join(PROGRAM_FOLDER).join(VALUES_FILE);
    let opened = fs::read(&values).ok().into();
    let workspace = Workspace::of_pack(root, &values, &home)?;
    if !workspace.is_superseded() && running_host(&home).is_none() {
        take_over_presets(root, &home);
    }

    let (running, own_folder) = (home.join("running"), root.display().to_string());
    let Some(host) = Host::start(workspace, false).context("cannot start the panel")? else {
        if let Some(other) = fs::read_to_string(&running).ok().filter(|folder| *folder != own_folder) {
            bail!("the pack in {other} is open; close both its program and its panel, and start this one again");
        }
        running_host(&home).inspect(|address| browser::open(address, shell));
        let advice = "press Restart in its panel, or close both the program and the panel and try again";
        bail!("`{}` is running already, or its panel is open; {advice}", launch.name());
    };
    // It only words the error of a second launcher.
    let _ = fs::write(running, own_folder);
    let address = host.address().map_err(|reason| anyhow!("cannot start the panel: {reason}"))?.to_owned();
    let mut command = launch.command(root)?;
    command.env("TUNE", "on").env("TUNE_HOST", &address).env("TUNE_LAUNCHED", "1");

    let (maker, scratch, own) = (Packed { launch, command, values, opened }, private_folder()?, address.clone());
    let mut supervisor = Supervisor::start(maker, &scratch, Signals::hold()?, false, move || Some(own.clone()))?;
    supervisor.stay_for_panel();
    std::thread::spawn(move || browser::open(&address, &Shell::default()));
    let status = supervisor.run();
    host.finish();
    drop(scratch);
    Ok(child::end_as(status))
}

/// Copies the presets of the pack that ran before this one, if its folder is still there.
fn take_over_presets(root: &Path, home: &Path) {
    let (note, own) = (home.join("folder"), root.display().to_string());
    let older = fs::read_to_string(&note).ok();
    if older.as_ref() == Some(&own) {
        return;
    }
    for preset in older.iter().flat_map(|older| fs::read_dir(Path::new(older).join(PRESETS))).flatten().flatten() {
        let copy = root.join(PRESETS).join(preset.file_name());
        let take = || fs::create_dir_all(root.join(PRESETS)).and_then(|()| fs::copy(preset.path(), &copy));
        if preset.path().is_file() && !copy.exists() && take().is_err() {
            // This folder may be read-only, and the next pack must still find them.
            return;
        }
    }
    let _ = fs::write(note, own);
}

struct Packed {
    launch: Launch,
    command: Command,
    /// The file of its values, and what that held at the start.
    values: PathBuf,
    opened: Arc<Option<Vec<u8>>>,
}

impl Maker for Packed {
    fn name(&self) -> String {
        self.launch.name().to_owned()
    }

    fn latest(&self) -> (Build, Inspector) {
        let now = SystemTime::now();
        let build = Build { began: now, linked: now, edits: Default::default(), sources: None, is_auto: false };
        // The program of a pack that was unpacked over this one would not follow this one's values.
        let (values, opened) = (self.values.clone(), self.opened.clone());
        (build, Box::new(move || Changes { has_others: fs::read(&values).ok() != *opened, ..Changes::default() }))
    }

    fn command(&mut self) -> &mut Command {
        &mut self.command
    }

    fn rebuild(&mut self, _: &mut Program) -> Result<(), String> {
        Err(match fs::read(&self.values).ok() == *self.opened {
            true => "a pack has no source to build".to_owned(),
            false => {
                "this pack was moved or replaced; close both the program and the panel, and start it again".to_owned()
            }
        })
    }
}

//! `cargo tune pack`: one folder with a program, its files and a launcher, for somebody who has no source.

mod assets;
mod folder;
mod launcher;
mod libraries;
mod summary;
mod values;

use std::collections::BTreeMap;
use std::path::Path;
use std::{env, fs};

use anyhow::{Context, Result, bail};
use assets::Assets;
use folder::Content;
use tune_host::pack::Contents;
use tune_host::{Error, Project, Workspace};
use tune_launcher::pack::{Launch, PROGRAM_FOLDER, VALUES_FILE, make_executable};

use crate::config::Config;
use crate::outcome::Outcome;
use crate::running::{self, Built};
use crate::shell::{Shell, count};
use crate::words::Words;
use crate::workspace::{NOTHING_TO_TUNE, has_runtime};
use crate::{child, launch};

/// The file that tells this project's packs from another's. It is committed with the presets.
const SERIES_FILE: &str = "tune-presets/pack-id";

pub fn run(words: &Words, shell: &Shell) -> Result<Outcome> {
    let metadata = launch::metadata(words)?;
    let (workspace, target) = (Workspace::new(metadata.workspace_root.as_ref())?, metadata.target_directory.as_ref());
    // What is wrong with the command line is said before the build.
    check_target(words)?;
    values::filter(words)?;
    words.pack.out.as_deref().map(folder::older_files).transpose()?;
    let mut assets = Assets::default();
    words.pack.included.iter().try_for_each(|path| assets.add_included(&workspace, path))?;

    let Built { build, invocation, .. } = match build(words, shell)? {
        Ok(built) => built,
        Err(status) => return Ok(child::end_as(status)),
    };
    let invocation = invocation.context("cargo did not say how it starts the program; name one target")?;
    let mut launch = Launch {
        format: Launch::FORMAT,
        series: String::new(),
        executable: invocation.executable().file_name().unwrap_or_default().display().to_string(),
        arguments: invocation.arguments.iter().map(|word| word.display().to_string()).collect(),
        folder: assets::name_in(&workspace, &env::current_dir()?).unwrap_or_default(),
        folders: assets::folder_variables(&workspace, &invocation, target),
        files: Vec::new(),
    };

    let mut project = Project::open(workspace.clone());
    project.list_auto(build.is_auto);
    project.problems().iter().for_each(|problem| shell.warn(problem));
    let is_compiled = |file: &Path| build.sources.as_ref().is_none_or(|sources| sources.contains(file));
    let compiled = workspace.walk().files.into_iter().filter(|it| it.canonicalize().is_ok_and(|it| is_compiled(&it)));
    let embedded = tune_host::embedded_by(compiled).into_iter().filter(|(_, path)| path.is_file());
    let embedded: BTreeMap<String, String> =
        embedded.filter_map(|(name, path)| Some((name, assets::name_in(&workspace, &path)?))).collect();
    assets.add_usual(&workspace, launch.folders.values().chain([&launch.folder, &String::new()]))?;
    assets.add_loaded(&project, launch.name(), embedded.values(), shell)?;
    let values = values::choose(&project, words, &build, &assets)?;
    // With the runtime, it may load data files that nobody knows of yet.
    if values.shown.is_empty() && !build.is_auto && !has_runtime(&workspace) {
        bail!(Error::Refused(NOTHING_TO_TUNE.to_owned()));
    }

    let launcher = launcher::build(target, words, shell)?;
    let shows_all = words.only.is_empty() && !words.pack.is_pinned;
    let program = launch.name();
    let packed =
        project.pack(Contents { program, entries: &values.shown, shows_all, copied: &assets.chosen, embedded })?;
    let out = words.pack.out.clone().unwrap_or_else(|| target.join("tune").join("packs").join(program));
    launch.series = format!("{program}-{}", series(&workspace, shell)?);

    let starter = format!("tune-{}", launch.executable);
    let mut binaries = libraries::needed_by(&invocation)?;
    binaries.insert(launch.executable.clone(), invocation.executable().to_owned());
    let mut files = BTreeMap::from([("README.txt".to_owned(), Content::Text(instructions(launch.name(), &starter)))]);
    files.extend(assets.files.iter().map(|(name, path)| (name.clone(), Content::Copy(path.clone()))));
    files.extend(binaries.into_iter().map(|(name, path)| (format!("{PROGRAM_FOLDER}/{name}"), Content::Copy(path))));
    files.insert(format!("{PROGRAM_FOLDER}/{VALUES_FILE}"), Content::Text(packed.manifest));
    files.insert(starter.clone(), Content::Copy(launcher));
    launch.files = files.keys().cloned().collect();
    let sizes = folder::fill(&out, &files, &launch)?;
    make_executable(&out.join(&starter));

    summary::print(&values, packed.texts, &assets, &sizes, shell);
    if project.has_edits() && !project.pending().is_empty() {
        let edits = count(project.pending().len(), "pending edit");
        shell.warn(format_args!("the pack has the source's values, without your {edits}; `apply` first to send those"));
    }
    shell.status("Finished", format_args!("{}; send the whole folder, and start {starter} in it", out.display()));
    Ok(Outcome::Done)
}

fn check_target(words: &Words) -> Result<()> {
    let targets = Config::load(&words.settings)?.targets(&words.targets)?;
    match &targets[..] {
        [_, _, ..] => bail!(Error::Refused("a pack is for one target; name just one".to_owned())),
        [target] if ["wasm", "android", "-ios"].iter().any(|word| target.contains(word)) => {
            bail!(Error::Refused(format!("{target} cannot start a launcher; pack for Windows, macOS or Linux")))
        }
        _ => Ok(()),
    }
}

fn build(words: &Words, shell: &Shell) -> Result<Result<Built, std::process::ExitStatus>> {
    match running::build_only(words, shell) {
        // `--only` may well name a group, or values of a data file, and those are live without `--auto`.
        Err(error) if !words.only.is_empty() && matches!(error.downcast_ref(), Some(Error::Unknown(_))) => {
            running::build_only(&Words { is_auto: false, only: Vec::new(), ..words.clone() }, shell)
        }
        built => built,
    }
}

fn series(workspace: &Workspace, shell: &Shell) -> Result<String> {
    let path = workspace.path_of(SERIES_FILE);
    if !Path::exists(&path) {
        folder::write(&path, &format!("{:016x}\n", fastrand::u64(..)))?;
        shell.status(
            "Created",
            format_args!("{SERIES_FILE}; commit it, so that later packs take over this one's edits"),
        );
    }
    let text = fs::read_to_string(&path).with_context(|| format!("cannot read {SERIES_FILE}"))?;
    let id = text.trim_start_matches('\u{feff}').trim();
    if !(1..=64).contains(&id.len()) || !id.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        bail!("{SERIES_FILE} must hold one word of letters and digits");
    }
    Ok(id.to_owned())
}

/// With the line ends that every Notepad reads.
fn instructions(program: &str, launcher: &str) -> String {
    let lines = [
        &format!(
            "Unpack this whole folder, and start {launcher}. It starts {program}, and opens a panel in your browser."
        ),
        "",
        "Change values in the panel, and the program follows. Your changes are kept when you close it,",
        "and a newer version of this folder takes them over.",
        "",
        "When you like the result, press Export in the panel, and send the file that it saves to the programmer.",
        "Export holds what you changed in the panel. It does not hold changes that you make to the files here.",
        "",
    ];
    lines.join("\r\n")
}

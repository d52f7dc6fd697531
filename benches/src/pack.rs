//! What a pack adds to a program's build, size and start.

use std::fs;
use std::path::Path;

use tune_tests::{Game, Outcome, Project};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::{medians, seconds};
use crate::{large, optimised_cli};

const SHOW: &str =
    "pub fn show(_: &str) -> String {\n    let speed = tune_runtime::tune!(1.0);\n    speed.to_string()\n}";

pub fn run(report: &mut Report) {
    let cli = optimised_cli();
    report.heading("A pack of an unoptimised program, once its launcher is compiled");
    measure(report, "1 value", &cli, &Project::new(SHOW));
    measure(report, "10,000 values", &cli, &large::project(100, SHOW));
}

fn measure(report: &mut Report, label: &str, cli: &Path, project: &Project) {
    let tune = |words: &[&str]| seconds(|| drop(Outcome::of(project.command(cli).args(words)).exits(0)));
    let (out, home) = (project.path("../out"), project.path("../home"));
    let pack = || tune(&["pack", "--out", "../out"]);
    pack();
    let [building, packing] = medians(5, |_| [tune(&["build"]), pack()]);
    report.check(&format!("{label}: added to the build"), packing - building, "s", AtMost(2.0));

    let file = Path::new(project.name()).with_extension(std::env::consts::EXE_EXTENSION);
    let (program, launcher) = (out.join("program").join(&file), out.join(format!("tune-{}", file.display())));
    report.check(&format!("{label}: added size"), (bytes(&out) - bytes(&program)) as f64 / 1e6, "MB", AtMost(10.0));

    let start = |executable: &Path, tuning: &str| {
        let mut command = project.command(executable);
        command.env("TUNE", tuning).env("BROWSER", "true").env("HOME", &home).env_remove("XDG_DATA_HOME");
        let mut game = None;
        let milliseconds = 1e3 * seconds(|| game = Some(Game::start(&mut command)));
        game.map(Game::finish);
        milliseconds
    };
    let [bare, packed] = medians(21, |_| [start(&program, "off"), start(&launcher, "on")]);
    report.figure(&format!("{label}: its own start"), bare, "ms");
    report.check(&format!("{label}: added to that"), packed - bare, "ms", AtMost(100.0));
}

fn bytes(path: &Path) -> u64 {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| bytes(&entry.unwrap().path())).sum(),
        Err(_) => fs::metadata(path).unwrap().len(),
    }
}

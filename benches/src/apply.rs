//! The command line on large projects.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use tune_host::Workspace;
use tune_tests::Project;

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::medians;
use crate::{large, optimised_cli};

const GAME: &str = "pub fn show(_: &str) -> String {\n    all().to_string()\n}\n";

/// Makes one value in ten pending.
fn tune(project: &Project, value: usize) {
    let mut model = tune_host::Project::open(Workspace::new(&project.root()).unwrap());
    let edits: Vec<_> = model.entries().step_by(10).map(|entry| (entry.id, format!("{value}.25"))).collect();
    model.set(&edits, None).unwrap();
}

/// Runs a command. Gives its milliseconds, and its peak memory in MB where Linux tells that.
fn measure(command: &mut Command) -> [f64; 2] {
    let started = Instant::now();
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let mut peak = f64::NAN;
    while child.try_wait().unwrap().is_none() {
        peak = large::memory(child.id(), "VmHWM").unwrap_or(peak);
        std::thread::sleep(Duration::from_millis(1));
    }
    assert!(child.wait().unwrap().success(), "{command:?}");
    [started.elapsed().as_secs_f64() * 1000.0, peak]
}

fn apply(project: &Project, cli: &Path, round: usize) -> [f64; 2] {
    // Each round starts as a project's first does.
    let _ = std::fs::remove_dir_all(project.path(".tune"));
    tune(project, round);
    measure(project.command(cli).arg("apply"))
}

pub fn against_rustfmt(report: &mut Report) {
    let project = large::project(100, GAME);
    project.cargo(&["fmt"]).exits(0);
    let cli = optimised_cli();
    let check = || measure(project.command("cargo").args(["fmt", "--check"]));
    let [applying, checking] = medians(15, |round| [apply(&project, &cli, round)[0], check()[0]]);
    report.heading("1,000 edits across 100 files");
    report.figure("cargo fmt --check", checking, "ms");
    report.figure("cargo tune apply", applying, "ms");
    report.check("apply / fmt", applying / checking, "x", AtMost(1.0));
}

pub fn at_scale(report: &mut Report) {
    let cli = optimised_cli();
    let [small, large] = [100, 1000].map(|files| {
        let project = large::project(files, GAME);
        [medians(5, |_| measure(project.command(&cli).arg("list"))), medians(5, |round| apply(&project, &cli, round))]
    });
    report.heading("100,000 values against 10,000, with one in ten edited for `apply`");
    for (command, (small, large)) in ["list", "apply"].into_iter().zip(small.into_iter().zip(large)) {
        for (column, (what, unit)) in [("time", "ms"), ("memory", "MB")].into_iter().enumerate() {
            report.figure(&format!("{command}, {what}, 10,000"), small[column], unit);
            report.figure(&format!("{command}, {what}, 100,000"), large[column], unit);
            report.check(&format!("{command}, {what}, ratio"), large[column] / small[column], "x", AtMost(12.0));
        }
    }
    let [[_, listing], _] = large;
    report.check("list, memory, 100,000", listing, "MB", AtMost(97.0));
}

//! What `--auto`, and the check before an Apply, add to cargo's own work on a game.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use tune_tests::{Outcome, Project};

use crate::optimised_cli;
use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::{medians, seconds};

const CREATURE: &str = include_str!("../programs/creature.rs");
const ROUNDS: usize = 7;
/// The file that is worked on.
const EDITED: &str = "src/game/m0000.rs";

pub fn run(report: &mut Report) {
    let cli = optimised_cli();
    for files in [100, 1000] {
        let lines = files * CREATURE.lines().count();
        report.heading(&format!("A game of {files} files and {lines} lines, with cargo's default settings"));
        measure(report, &game(files), &cli);
    }
}

fn measure(report: &mut Report, project: &Project, cli: &Path) {
    let cargo = |arguments: &[&str]| time(command(project, "cargo").args(arguments));
    let tune = |arguments: &[&str]| time(command(project, cli).args(arguments));

    let (ordinary, auto) = (cargo(&["build"]), tune(&["build", "--auto"]));
    report.figure("the ordinary first build", ordinary, "s");
    report.figure("the first --auto build, after it", auto, "s");

    let [ordinary, auto] = medians(ROUNDS, |round| {
        let statements = "self.velocity[1] += 2.5;".repeat(round + 2);
        project.write(EDITED, CREATURE.replace("self.velocity[1] += 2.5;", &statements));
        [cargo(&["build"]), tune(&["build", "--auto"])]
    });
    report.figure("an ordinary rebuild", ordinary, "s");
    report.figure("an --auto rebuild", auto, "s");
    report.check("--auto / ordinary", auto / ordinary, "x", AtMost(1.15));

    // An integer can overflow, so the compiler is asked.
    let health = format!("{EDITED}:6");
    let [building, applying] = medians(ROUNDS, |round| {
        tune(&["set", &health, &(200 + round).to_string()]);
        let applying = tune(&["apply"]);
        [cargo(&["build"]), applying]
    });
    report.figure("a rebuild after an Apply", building, "s");
    report.figure("an Apply that asks the compiler", applying, "s");
    report.figure("Apply / rebuild", applying / building, "x");
}

/// A game that does not depend on tune.
fn game(files: usize) -> Project {
    let modules: String = (0..files).map(|index| format!("mod m{index:04};\n")).collect();
    let calls: String = (0..files).map(|index| format!("    sum += m{index:04}::play();\n")).collect();
    let show = format!("pub fn show(_: &str) -> f32 {{\n    let mut sum = 0.0;\n{calls}    sum\n}}\n");
    let project = Project::new(&(modules + &show));
    project.write("Cargo.toml", "[workspace]\n[package]\nname = \"game\"\nedition = \"2024\"\n");
    for index in 0..files {
        let text = CREATURE.replace("KIND: u32 = 0", &format!("KIND: u32 = {index}"));
        project.write(format!("src/game/m{index:04}.rs"), text);
    }
    project
}

fn command(project: &Project, program: impl AsRef<OsStr>) -> Command {
    let mut command = project.command(program);
    command.env("CARGO_TARGET_DIR", project.path("target"));
    command
}

fn time(command: &mut Command) -> f64 {
    seconds(|| drop(Outcome::of(command).exits(0)))
}

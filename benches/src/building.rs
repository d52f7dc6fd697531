//! What tune adds to a build.

use std::time::Instant;

use tune_tests::{Outcome, Project, program};

use crate::report::Target::AtMost;
use crate::report::{Report, quantile};
use crate::{INLINE_TWEAK, large};

fn seconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64()
}

pub fn sites(report: &mut Report) {
    let rivals = [
        ("bare", String::new()),
        ("tune_runtime::tune", Project::runtime("")),
        ("inline_tweak::tweak", INLINE_TWEAK.to_owned()),
    ];
    let projects = rivals.map(|(wrapper, dependency)| {
        let project = large::project(20, &program("all().to_string()").replace("use tune_runtime::tune;", ""));
        project.depend_on(&dependency);
        for index in 0..20 {
            project.write(format!("src/game/m{index:04}.rs"), large::file(wrapper, index, 100).replace("bare!", ""));
        }
        project.build();
        project
    });
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..5 {
        for (project, samples) in projects.iter().zip(&mut samples) {
            project.write("src/main.rs", project.read("src/main.rs"));
            samples.push(seconds(|| drop(project.build())));
        }
    }
    let [bare, tune, inline_tweak] = samples.map(|samples| quantile(&samples, 0.5));
    report.heading("Compiling a crate with 2,000 sites, unoptimised");
    report.figure("bare literals", bare, "s");
    report.figure("tune!", tune, "s");
    report.figure("inline_tweak", inline_tweak, "s");
    report.check("tune! / inline_tweak", tune / inline_tweak, "x", AtMost(2.0));
}

pub fn runtime(report: &mut Report) {
    let libraries = "notify = \"9\"\nserde_json = \"1\"\ntiny_http = \"0.12.2\"\n".to_owned();
    let build = |dependencies: &str| {
        let project = Project::new("pub fn show(_: &str) -> u8 { 0 }");
        // Cargo's own defaults, as in a new project.
        let manifest = "[workspace]\n[package]\nname = \"first\"\nedition = \"2024\"\n[dependencies]\n";
        project.write("Cargo.toml", format!("{manifest}{dependencies}"));
        project.cargo(&["fetch"]).exits(0);
        let mut build = project.command("cargo");
        // Cargo builds crates from a registry without incremental data, and ours will come from one.
        build.arg("build").env("CARGO_TARGET_DIR", project.path("target")).env("CARGO_INCREMENTAL", "0");
        seconds(|| drop(Outcome::of(&mut build).exits(0)))
    };
    let rounds = [(); 5].map(|()| [build(&libraries), build(&Project::runtime(""))]);
    let [libraries, runtime] = [0, 1].map(|which| quantile(&rounds.map(|round| round[which]), 0.5));
    report.heading("A first build, unoptimised");
    report.figure("tiny_http, serde_json and notify", libraries, "s");
    report.figure("tune-runtime", runtime, "s");
    report.check("tune-runtime / those three", runtime / libraries, "x", AtMost(2.0));
}

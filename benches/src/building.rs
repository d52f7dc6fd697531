//! What tune adds to a build.

use tune_tests::{Outcome, Project, program};

use crate::report::Report;
use crate::report::Target::AtMost;
use crate::timing::{medians, seconds};
use crate::{INLINE_TWEAK, large};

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
    let rebuild = |project: &Project| {
        project.write("src/main.rs", project.read("src/main.rs"));
        seconds(|| drop(project.build()))
    };
    let [bare, tune, inline_tweak] = medians(5, |_| projects.each_ref().map(rebuild));
    report.heading("Compiling a crate with 2,000 sites, unoptimised");
    report.figure("bare literals", bare, "s");
    report.figure("tune!", tune, "s");
    report.figure("inline_tweak", inline_tweak, "s");
    report.check("tune! / inline_tweak", tune / inline_tweak, "x", AtMost(2.0));
}

pub fn runtime(report: &mut Report) {
    let build = |dependencies: &str, profile: &str| {
        let project = Project::new("pub fn show(_: &str) -> u8 { 0 }");
        // Cargo's own defaults, as in a new project.
        let manifest = "[workspace]\n[package]\nname = \"first\"\nedition = \"2024\"\n[dependencies]\n";
        project.write("Cargo.toml", format!("{manifest}{dependencies}"));
        project.cargo(&["fetch"]).exits(0);
        let mut build = project.command("cargo");
        // Cargo builds crates from a registry without incremental data, and ours will come from one.
        build.args(["build", profile]).env("CARGO_TARGET_DIR", project.path("target")).env("CARGO_INCREMENTAL", "0");
        seconds(|| drop(Outcome::of(&mut build).exits(0)))
    };
    let with_agent = Project::runtime(r#"default-features = false, features = ["agent"]"#);
    let [runtime, agent] = medians(3, |_| [&Project::runtime(""), &with_agent].map(|it| build(it, "--profile=dev")));
    report.heading("A first build");
    report.check("tune-runtime", runtime, "s", AtMost(10.0));
    report.figure("with only `agent`", agent, "s");
    report.check("`agent` / default", agent / runtime, "x", AtMost(0.6));
    report.figure("tune-runtime, in release", build(&Project::runtime(""), "--release"), "s");
}

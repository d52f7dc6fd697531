//! What `cargo tune` shares with ordinary builds, and what it keeps apart.

use std::fs;

use tune_tests::{Game, Outcome, Project, assert_mentions, program};

const SPEED: &str = "pub fn show(_: &str) -> String { let speed = 4; format!(\"{speed} {}\", rules::lives()) }\n";

/// Uses a vendored crate, and a member whose files have no hash in their names. It has its own build folder.
fn project() -> Project {
    let project = Project::new(SPEED);
    let package = |name: &str| format!("[package]\nname = '{name}'\nversion = '1.0.0'\nedition = '2024'\n");
    project.depend_on("rules = { path = 'rules' }\nkept = '1'\n");
    project.write("rules/Cargo.toml", package("rules") + "[lib]\ncrate-type = ['cdylib', 'rlib']\n");
    project.write("rules/src/lib.rs", "pub fn lives() -> u8 {\n    let lives = 3;\n    lives\n}\n");
    project.write("vendor/kept/Cargo.toml", package("kept"));
    project.write("vendor/kept/src/lib.rs", "");
    project.write("vendor/kept/.cargo-checksum.json", r#"{"files":{}}"#);
    project.write(
        ".cargo/config.toml",
        "source.crates-io.replace-with = 'vendor'\nsource.vendor.directory = 'vendor'\nbuild.build-dir = 'built'\n",
    );
    fs::remove_file(project.path("Cargo.lock")).unwrap();
    project
}

#[test]
fn dependencies_are_built_once_and_each_build_keeps_its_own_program() {
    let project = project();
    let ordinary = || project.cargo(&["build"]).exits(0).stderr;
    // No system takes so long an argument, so cargo passes `@file`.
    let values = "x".repeat(200_000);
    let lints =
        format!("[lints.rust.unexpected_cfgs]\nlevel = 'warn'\ncheck-cfg = ['cfg(long, values(\"{values}\"))']\n");
    project.write("Cargo.toml", project.read("Cargo.toml") + &lints);
    assert_mentions(&ordinary(), &["Compiling kept"]);
    let executable = project.build();
    let before = fs::read(&executable).unwrap();

    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    game.api().set(&[("speed", "5"), ("lives", "6")]).expect(200);
    assert_eq!(game.show(), "5 6");
    assert!(!game.finish().iter().any(|line| line.contains("Compiling kept")));
    assert!(fs::read(&executable).unwrap() == before, "the ordinary program was replaced");

    assert!(!ordinary().contains("Compiling kept"));
    assert_eq!(project.launch(&executable).first, "4 3");
}

#[test]
#[cfg(unix)]
fn the_users_wrappers_still_run_and_the_ordinary_build_stays_fresh() {
    use std::os::unix::fs::PermissionsExt;

    let project = Project::new("pub fn show(_: &str) -> String { let speed = 4; speed.to_string() }\n");
    project.depend_on("");
    let wrappers = [("RUSTC_WRAPPER", "outer"), ("RUSTC_WORKSPACE_WRAPPER", "inner")].map(|(variable, name)| {
        project.write(name, "#!/bin/sh\necho \"$@\" >> \"$0.log\"\nexec \"$@\"\n");
        fs::set_permissions(project.path(name), fs::Permissions::from_mode(0o755)).unwrap();
        (variable, project.path(name))
    });
    let ordinary = || Outcome::of(project.command("cargo").arg("build").envs(wrappers.clone())).exits(0).stderr;
    ordinary();
    let mut game = Game::start(project.tune_command(&["run", "--auto"]).envs(wrappers.clone()));
    game.set("speed", "5");
    assert_eq!(game.show(), "5");
    assert_mentions(&project.read("outer.log"), &["cargo-tune"]);
    assert_mentions(&project.read("inner.log"), &["tune/source"]);
    assert!(!ordinary().contains("Compiling"));
}

#[test]
fn no_live_program_is_left_where_releases_are() {
    let project = Project::new(&program(
        r#"let speed = 4;
if input == "export" {
    let arguments = ["build", "--quiet", "--release", "--target-dir=exported"];
    assert!(std::process::Command::new("cargo").args(arguments).status().unwrap().success());
}
speed.to_string()"#,
    ));
    project.edit("use tune_runtime::tune;", "");
    project.depend_on("");
    let executable = |folder: &str| {
        project.path(folder).join("release").join(project.name()).with_extension(std::env::consts::EXE_EXTENSION)
    };
    let arguments = ["build", "-vr", "--target-dir=out", "--artifact-dir", "shipped"];
    let said = project.tune(&arguments).exits(0).stderr;
    assert_mentions(&said, &["the live program in", "none is copied to shipped"]);
    assert!(executable("out/tune/live").exists());

    let mut game = Game::start(&mut project.tune_command(&["run", "--auto", "--profile=bench", "--target-dir=out"]));
    game.set("speed", "5");
    assert_eq!(game.ask("export"), "5");
    game.finish();
    assert!(!project.path("out/release").exists() && !project.path("shipped").exists());
    assert_eq!(Game::start(project.command(executable("exported")).env("TUNE", "on")).first, "4");
}

//! Sites in the other crates of a program, and under other names for the runtime.

use tune_tests::{GAME, Project, program};

fn library(name: &str) -> String {
    format!("pub fn get() -> u32 {{\n    let {name} = tune_runtime::tune!(1);\n    {name}\n}}\n")
}

#[test]
fn members_and_path_dependencies_are_live_and_written() {
    let project = Project::showing(r#"format!("{} {}", inside::get(), outside::get())"#);
    let inside = project.library("crates/inside", "inside", &library("near"));
    let outside = project.library("../outside", "outside", &library("far"));
    project.depend_on(&(Project::runtime("") + &inside + &outside));

    let mut game = project.start();
    assert_eq!(game.value("near")["file"], "crates/inside/src/lib.rs");
    game.set("near", "2");
    game.set("far", "3");
    assert_eq!(game.show(), "2 3");
    game.kill();

    let mut game = project.start();
    assert_eq!(game.first, "2 3");
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("crates/inside/src/lib.rs"), library("near").replace('1', "2"));
    assert_eq!(project.read("../outside/src/lib.rs"), library("far").replace('1', "3"));
    assert!(!project.path("../outside/.tune").exists() && !project.path("crates/inside/.tune").exists());

    project.write("../outside/src/lib.rs", library("far").replace('1', "4"));
    game.comes_to_show("2 4");
}

#[test]
fn the_dependency_can_be_renamed() {
    let source = program(r#"let speed = tune!(4.5); format!("{speed} {}", knobs::tune!(2))"#);
    let project = Project::new(&source.replace("tune_runtime", "knobs"));
    project.write(GAME, project.source() + "#[knobs::tunable]\nconst PACE: u8 = 1;\n");
    project.depend_on(&Project::runtime(r#"package = "tune-runtime""#).replacen("tune-runtime", "knobs", 1));
    let mut game = project.start();
    game.set("speed", "6.5");
    assert_eq!(game.show(), "6.5 2");
    project.tune(&["apply"]).exits(0);
    assert!(project.read(GAME).contains("tune!(6.5)"));
}

#[test]
fn a_fetched_dependency_keeps_its_compiled_values() {
    let project = Project::showing(r#"let theirs = fetched::get(); let ours = tune!(5); format!("{theirs} {ours}")"#);
    let line = project.library("../origin", "fetched", &library("foreign"));
    // A vendored crate is a registry dependency whose source is inside the workspace's folder.
    project.write("vendor/fetched/.cargo-checksum.json", r#"{"files": {}}"#);
    project.write("vendor/fetched/src/lib.rs", library("foreign"));
    let manifest = project.read("../origin/Cargo.toml").replace(&Project::runtime(""), "tune-runtime = '*'\n");
    project.write("vendor/fetched/Cargo.toml", manifest);
    project.write(
        ".cargo/config.toml",
        "[registries.shelf]\nindex = 'file:///shelf'\n\
         [source.shelf]\nregistry = 'file:///shelf'\nreplace-with = 'vendored'\n\
         [source.vendored]\ndirectory = 'vendor'\n",
    );
    let line = line.replace(r#"path = "../origin""#, r#"version = "0.1", registry = "shelf""#);
    project.depend_on(&format!("{runtime}{line}[patch.crates-io]\n{runtime}", runtime = Project::runtime("")));

    let mut game = project.start();
    assert_eq!(game.first, "1 5");
    for values in [game.api().values(), project.listed()] {
        assert_eq!(values.iter().map(|value| &value["name"]).collect::<Vec<_>>(), ["ours"]);
    }
}

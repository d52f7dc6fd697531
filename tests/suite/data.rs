//! Data files in a running program, its API and the command line.

use std::fs;

use serde_json::json;
use tune_tests::{Game, Project, assert_mentions, eventually, named, steadily};

const FILE: &str = "assets/waves.json";
const WAVES: &str = "\u{feff}{\r\n\t// Pixels a second.\r\n\t\"speed\" : 30,\r\n\t\"waves\": [\r\n\t\t\
    {\"kind\": \"bat\", \"size\": 2},\r\n\t\t{\"kind\": \"slime\", \"size\": 2}\r\n\t]\r\n}";
const SHOWN: &str = "30 [Bat 2, Slime 2]";

/// `frame` counts the reloads, `sync` says whether there was one, and anything else shows the values.
const GAME: &str = r#"use std::sync::{LazyLock, atomic::{AtomicUsize, Ordering}};
use tune_runtime::Data;
#[derive(serde::Deserialize)] struct Tuning { speed: f32, waves: Vec<Wave> }
#[derive(serde::Deserialize)] struct Wave { kind: Kind, size: Size }
#[derive(Debug, serde::Deserialize)] #[serde(rename_all = "lowercase")] enum Kind { Bat, Slime }
#[derive(serde::Deserialize)] #[serde(try_from = "u8")] struct Size(u8);
impl TryFrom<u8> for Size {
    type Error = &'static str;
    fn try_from(size: u8) -> Result<Self, &'static str> { if size == 13 { Err("13 is unlucky") } else { Ok(Self(size)) } }
}
static TUNING: LazyLock<Data<Tuning>> = LazyLock::new(|| Data::load("assets/waves.json").unwrap());
static RELOADS: AtomicUsize = AtomicUsize::new(0);
pub fn show(input: &str) -> String {
    tune_runtime::watch_file("assets/hero.png");
    if input == "frame" {
        let count = tune_runtime::frame().reloaded_files().count();
        return (RELOADS.fetch_add(count, Ordering::SeqCst) + count).to_string();
    }
    if input == "other formats" {
        return format!("{:?} {:?}", Data::<u8>::load("a.yml").err(), tune_runtime::Catalog::load("en.ftl").err());
    }
    if input == "sync" {
        return format!("{} {}", tune_runtime::sync().was_reloaded("./assets/waves.json"), show(""));
    }
    let tuning = TUNING.get();
    let waves: Vec<_> = tuning.waves.iter().map(|wave| format!("{:?} {}", wave.kind, wave.size.0)).collect();
    format!("{} [{}]", tuning.speed, waves.join(", "))
}"#;

fn project() -> Project {
    let project = Project::new(GAME);
    project.depend_on(&(Project::runtime("") + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    project.write(FILE, WAVES);
    project
}

#[test]
fn a_value_is_a_row_that_is_edited_kept_applied_and_undone() {
    let project = project();
    let executable = project.build();
    let mut game = project.launch(&executable);
    assert_eq!(game.first, SHOWN);
    let speed = game.value("speed");
    let fields = ["file", "line", "column", "type", "source", "doc", "read"].map(|field| speed[field].clone());
    assert_eq!(json!(fields), json!([FILE, 3, 12, "f32", "30.0", "Pixels a second.", "current"]));
    assert_eq!(game.value("waves[0].kind")["choices"], json!(["bat", "slime"]));

    game.api().set(&[("speed", "45.5"), ("waves[1].size", "7")]).expect(200);
    assert_eq!(
        [game.value("speed")["read"].clone(), game.value("waves[0].size")["read"].clone()],
        ["stale", "current"]
    );
    assert_eq!((game.show().as_str(), project.read(FILE).as_str()), ("45.5 [Bat 2, Slime 7]", WAVES));
    assert_eq!(game.value("speed")["read"], "current");
    game.api().post("/api/undo", json!({})).expect(200);
    assert_eq!(game.show(), SHOWN);
    game.api().post("/api/redo", json!({})).expect(200);
    project.tune(&["preset", "save", "hard"]).exits(0);
    game.kill();

    let mut game = project.launch(&executable);
    assert_eq!(game.first, "45.5 [Bat 2, Slime 7]");
    // Each command returns only when the program has what it did.
    for (command, shown) in [
        (&["reset"][..], SHOWN),
        (&["preset", "load", "hard"], "45.5 [Bat 2, Slime 7]"),
        (&["set", "speed", "8"], "8 [Bat 2, Slime 7]"),
        (&["apply"], "8 [Bat 2, Slime 7]"),
        (&["undo"], "8 [Bat 2, Slime 7]"),
        (&["reset"], SHOWN),
    ] {
        project.tune(command).exits(0);
        assert_eq!(game.show(), shown, "{command:?}");
    }
    game.kill();

    fs::remove_dir_all(project.path(".tune")).unwrap();
    project.tune(&["preset", "load", "hard"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read(FILE), WAVES.replace("30", "45.5").replace("2}\r\n", "7}\r\n"));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.read(FILE), WAVES);
}

#[test]
fn an_edit_that_the_type_rejects_is_refused_or_flagged() {
    let project = project();
    let executable = project.build();
    let mut game = project.launch(&executable);
    for (name, value, reason) in [
        ("waves[0].size", "300", "does not fit u8"),
        ("waves[0].size", "13", "13 is unlucky"),
        ("waves[0].kind", "dragon", "not one of the variants"),
    ] {
        assert_mentions(&game.api().set(&[("speed", "1"), (name, value)]).refused(400), &[name, reason]);
    }
    assert_mentions(&project.tune(&["set", "waves[0].size", "13"]).exits(3).stderr, &["13 is unlucky"]);
    assert_eq!(game.show(), SHOWN);
    eventually(|| project.path(".tune/seen.json").exists(), true);
    game.kill();

    project.tune(&["set", "waves[0].size", "300"]).exits(2);
    assert_mentions(&project.tune(&["set", "waves[0].kind", "dragon"]).exits(2).stderr, &["bat, slime"]);
    for (name, value) in [("waves[0].size", "13"), ("waves[1].size", "4"), ("speed", "0.5")] {
        project.tune(&["set", name, value]).exits(0);
    }
    let game = project.launch(&executable);
    assert_eq!(game.first, "0.5 [Bat 2, Slime 4]");
    game.kill();
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &["13 is unlucky"]);
    assert_eq!(project.read(FILE), WAVES.replace("30", "0.5").replace("2}\r\n", "4}\r\n"));
}

#[test]
fn one_save_is_one_reload_and_edits_stay_in_force_through_it() {
    let project = project();
    let mut game = project.start();
    assert_mentions(&game.ask("other formats"), &["a.yml: reading YAML needs the feature `yaml`", "feature `fluent`"]);
    let mut reloads = 0;
    let mut comes_to = |game: &mut Game, shown: &str| {
        reloads += 1;
        eventually(|| game.ask("frame"), reloads.to_string());
        assert_eq!(game.show(), shown);
        steadily(|| game.ask("frame"), reloads.to_string());
    };
    assert_eq!(game.ask("frame"), "0");
    project.write_by_rename(FILE, WAVES.replace("30", "31"));
    steadily(|| game.show(), SHOWN);
    comes_to(&mut game, "31 [Bat 2, Slime 2]");
    game.set("waves[0].size", "9");
    comes_to(&mut game, "31 [Bat 9, Slime 2]");

    project.write(FILE, "{\"speed\": 4,\n \"waves\": [");
    assert_mentions(&game.message("assets/waves.json:2:12"), &["the old values stay"]);
    // The program says it first, and then tells the host.
    let problems = |game: &mut Game| game.api().events().receive().data["status"]["problems"].clone();
    eventually(|| problems(&mut game).to_string().contains("assets/waves.json:2:12"), true);
    let swapped = r#"{"speed": 5, "waves": [{"kind": "slime", "size": 2}, {"size": 2, "kind": "bat"}], "sped": 1}"#;
    project.write(FILE, swapped);
    comes_to(&mut game, "5 [Slime 2, Bat 9]");
    eventually(|| problems(&mut game), json!([]));

    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read(FILE), swapped.replace("2, \"kind", "9, \"kind"));
    project.write("assets/hero.png", "pixels");
    comes_to(&mut game, "5 [Slime 2, Bat 9]");

    fs::remove_dir_all(project.path("assets")).unwrap();
    project.write(FILE, swapped);
    comes_to(&mut game, "5 [Slime 2, Bat 2]");
    assert_eq!(game.value("sped")["read"], "never");
    let typos: Vec<_> = game.finish().into_iter().filter(|line| line.contains("sped")).collect();
    assert_eq!(typos, ["tune: assets/waves.json:1:91: the program ignores `sped`; did you mean `speed`?"]);
}

#[test]
fn sync_sees_each_save_with_the_edits_in_force() {
    let project = project();
    // The file's real path then differs from the one that is loaded, as it always does on Windows.
    #[cfg(unix)]
    {
        fs::rename(project.path("assets"), project.path("art")).unwrap();
        std::os::unix::fs::symlink("art", project.path("assets")).unwrap();
    }
    let mut game = project.start();
    game.set("waves[0].size", "9");
    assert_eq!(game.ask("sync"), "true 30 [Bat 9, Slime 2]");
    for speed in 31..90 {
        project.write(FILE, WAVES.replace("30", &speed.to_string()));
        let expected = [true, false].map(|reloaded| format!("{reloaded} {speed} [Bat 9, Slime 2]"));
        assert_eq!([game.ask("sync"), game.ask("sync")], expected);
    }
    fs::remove_file(project.path(FILE)).unwrap();
    assert_eq!(game.ask("sync"), "false 89 [Bat 9, Slime 2]");
    project.write(FILE, WAVES);
    assert_eq!(game.ask("sync"), "true 30 [Bat 9, Slime 2]");

    // The command line's edit is news to the program, and so is the text that it was made in.
    project.tune(&["reset"]).exits(0);
    assert_eq!(game.ask("sync"), format!("true {SHOWN}"));
    project.write(FILE, WAVES.replace("30", "31"));
    project.tune(&["set", "waves[1].size", "5"]).exits(0);
    assert_eq!(game.ask("sync"), "true 31 [Bat 2, Slime 5]");
}

#[test]
fn a_relative_path_is_found_from_any_folder_and_beside_a_shipped_program() {
    let project = project();
    let mut run = project.command("cargo");
    assert_eq!(Game::start(run.args(["run", "--quiet"]).current_dir(project.path("src"))).first, SHOWN);
    assert_eq!(Game::start(project.command(project.build()).current_dir("/")).first, SHOWN);
    // Even a program that ends at once leaves its files listed.
    assert_eq!(named(&project.listed(), "waves[1].kind")["source"], "slime");

    project.depend_on(
        &(Project::runtime(r#"default-features = false, features = ["data"]"#)
            + "serde = { version = \"1\", features = [\"derive\"] }\n"),
    );
    project.write("../shipped/assets/waves.json", WAVES.replace("30", "8"));
    fs::copy(project.build(), project.path("../shipped/game")).unwrap();
    let mut game = project.launch(&project.path("../shipped/game"));
    project.write("../shipped/assets/waves.json", WAVES);
    steadily(|| game.show(), "8 [Bat 2, Slime 2]");
    assert_eq!(game.finish(), [""; 0]);
}

//! Writing edits into the source.

use std::fs;
#[cfg(unix)]
use std::os::unix::fs::{PermissionsExt, symlink};

use serde_json::json;
use tune_tests::{GAME, Project, assert_mentions, program};

use crate::{SPEED_AND_LIVES, TWINS};

#[test]
fn only_the_literal_changes_however_the_file_was_saved() {
    let plain = program(
        "\t// tune!(1.0)\n\tlet text = \"é🦀 tune!(1.0)\"; let x = tune!(1.0); let y = tune! [ /* ) */ 1.00 ];  \n\
         \tformat!(\"{x} {y}\")",
    );
    let project = Project::new(&plain);
    for source in [
        plain.replace('\n', "\r\n"),
        format!("\u{feff}{}", plain.replace("\n\t// tune!(1.0)\n", "").replace('\n', " ")),
        format!("#!/usr/bin/env don't\n{}", plain.replacen('\n', "\r\n", 2)),
    ] {
        project.write(GAME, &source);
        let mut game = project.start();
        game.set("y", "2.25");
        assert_eq!(game.show(), "1 2.25");
        game.api().post("/api/apply", json!({})).expect(200);
        assert_eq!(project.source(), source.replace("1.00", "2.25"));
    }
}

#[test]
#[cfg(unix)]
fn permissions_and_symlinks_stay() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let real = project.path("shared/real.rs");
    project.write(&real, &original);
    fs::set_permissions(&real, fs::Permissions::from_mode(0o750)).unwrap();
    fs::remove_file(project.path(GAME)).unwrap();
    symlink("../shared/real.rs", project.path(GAME)).unwrap();

    let mut game = project.start();
    game.set("speed", "5");
    project.tune(&["apply"]).exits(0);
    assert!(project.path(GAME).is_symlink());
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o750);
    assert_eq!(project.read(&real), original.replace("4.0", "5.0"));
    assert_eq!(project.path("shared").read_dir().unwrap().count(), 1);

    project.write_by_rename("shared/real.rs", original.replace("4.0", "6.0"));
    game.comes_to_show("6 3");
}

#[test]
fn a_store_that_names_a_file_outside_the_workspace_cannot_write_it() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    project.tune(&["set", "speed", "5"]).exits(0);
    let store = project.read(".tune/edits.jsonl");
    let outside = project.path("../outside.rs");
    fs::rename(project.path(GAME), &outside).unwrap();
    project.write(GAME, "");
    for path in ["../outside.rs", &outside.to_str().unwrap().replace('\\', "/")] {
        project.write(".tune/edits.jsonl", store.replace(GAME, path));
        project.tune(&["apply", "--force"]).exits(3);
        assert_eq!(project.read(&outside), original);
    }
}

#[test]
fn only_picks_edits_and_a_second_apply_touches_nothing() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    project.tune(&["set", "speed", "5"]).exits(0);
    project.tune(&["set", "lives", "7"]).exits(0);

    let printed = project.tune(&["apply", "--only", "^sp"]).exits(0);
    assert_eq!(printed.stdout, "");
    assert_mentions(&printed.stderr, &["speed", GAME]);
    assert_eq!(project.source(), original.replace("4.0", "5.0"));
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), original.replace("4.0", "5.0").replace("(3)", "(7)"));

    let modified = || project.path(GAME).metadata().unwrap().modified().unwrap();
    let before = modified();
    project.tune(&["apply"]).exits(0);
    assert_eq!(modified(), before);
}

#[test]
fn the_panel_previews_and_applies_while_the_program_keeps_its_values() {
    let project = Project::showing(TWINS);
    let original = project.source();
    let mut game = project.start();
    let api = game.api();
    api.set(&[("x", "2"), ("y", "3")]).expect(200);
    let y = api.value("y")["id"].clone();
    assert_eq!(
        api.get("/api/diff").expect(200)["hunks"][1],
        json!({"file": GAME, "line": 5, "before": "    let y = tune!(1.0);", "after": "    let y = tune!(3.0);", "ids": [y]})
    );

    assert_eq!(
        api.post("/api/apply", json!({"ids": [y]})).expect(200),
        json!({"applied": 1, "files": [GAME], "conflicts": [], "notes": [], "failures": []})
    );
    assert_eq!(project.source(), original.replace("y = tune!(1.0)", "y = tune!(3.0)"));
    assert_eq!([&api.value("x")["state"], &api.value("y")["state"]], ["edited", "source"]);
    assert_eq!(game.show(), "2 3");

    // The compiled value is now an edit like any other.
    api.set(&[("x", "1"), ("y", "1")]).expect(200);
    assert_eq!(game.show(), "1 1");
    api.post("/api/apply", json!({})).expect(200);
    assert_eq!(project.source(), original);
}

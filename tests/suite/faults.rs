//! Files that cannot be written, and stores that cannot be read.

use std::ffi::OsStr;
use std::fs;
#[cfg(unix)]
use std::os::unix::fs::PermissionsExt;
use std::process::Command;

use serde_json::json;
use tune_tests::{GAME, Game, Outcome, Project, assert_mentions, cli, named};

use crate::SPEED_AND_LIVES;

const STORE: &str = ".tune/edits.jsonl";

/// A command whose writes fail part-way once a file reaches 8 KiB, as they do when a disk fills up.
fn short_of_space(project: &Project, program: impl AsRef<OsStr>) -> Command {
    let mut command = project.command("sh");
    command.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$@\"", "sh"]).arg(program);
    command
}

#[test]
#[cfg(unix)]
fn a_read_only_file_keeps_its_edit_until_it_can_be_written() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let mut game = project.start();
    game.set("speed", "5");
    let set_mode = |mode| fs::set_permissions(project.path(GAME), fs::Permissions::from_mode(mode)).unwrap();

    set_mode(0o444);
    assert_mentions(&project.tune(&["apply"]).exits(101).stderr, &[GAME, "read-only"]);
    assert_mentions(&game.api().post("/api/apply", json!({})).refused(500), &[GAME, "read-only"]);
    assert_eq!((project.source(), game.show()), (original.clone(), "5 3".into()));

    set_mode(0o644);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), original.replace("4.0", "5.0"));
}

#[test]
#[cfg(unix)]
fn a_full_disk_leaves_the_source_whole_and_the_next_apply_finishes() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source() + &"// Padding.\n".repeat(2000);
    project.write(GAME, &original);
    project.tune(&["set", "speed", "5"]).exits(0);

    let printed = Outcome::of(short_of_space(&project, cli()).args(["tune", "apply"])).exits(101);
    assert_mentions(&printed.stderr, &["cannot write", "File too large"]);
    assert_eq!(project.source(), original);
    assert_eq!(project.path("src").read_dir().unwrap().count(), 2, "a draft was left behind");

    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), original.replace("4.0", "5.0"));
}

#[test]
#[cfg(unix)]
fn an_edit_that_cannot_be_stored_is_not_acknowledged() {
    let project = Project::showing(r#"let title = tune!("hi"); let lives = tune!(3); format!("{title} {lives}")"#);
    let executable = project.build();
    let mut game = Game::start(&mut short_of_space(&project, &executable));
    game.set("lives", "7");
    game.api().set(&[("title", &"long ".repeat(4000))]).refused(500);
    assert_eq!(game.show(), "hi 7");
    game.set("title", "short");
    game.kill();

    let game = project.launch(&executable);
    assert_eq!(game.first, "short 7");
    assert_eq!(game.finish().len(), 2, "the address and the restored edits, and no word of damage");
}

#[test]
fn a_damaged_or_newer_store_is_reported_and_preserved() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let executable = project.build();
    project.tune(&["set", "speed", "5"]).exits(0);
    let sound = project.read(STORE);
    assert!(sound.starts_with(r#"{"format":4"#), "{sound}");

    let newer = sound.replacen(r#"{"format":4"#, r#"{"format":999"#, 1).into_bytes();
    let garbled = sound.replacen('\n', "\n<<<<<<< HEAD\n", 1).into_bytes();
    for (store, word) in [(newer, "newer"), (garbled, "damaged"), (b"\xFF\x00\xFE\n".to_vec(), "damaged")] {
        project.write(STORE, &store);
        let mut game = project.launch(&executable);
        assert_mentions(&game.message(word), &["edits.jsonl"]);
        assert!(game.api().events().receive().data["status"]["problems"][0].is_string());
        let _ = game.api().set(&[("lives", "7")]);
        game.finish();
        let _ = project.tune(&["reset"]);

        let mut files = project.path(".tune").read_dir().unwrap().map(|entry| fs::read(entry.unwrap().path()));
        assert!(files.any(|contents| contents.is_ok_and(|contents| contents == store)), "the {word} store is gone");

        project.write(STORE, &store);
        assert_mentions(&project.tune(&["status"]).printed.stderr, &[word, "edits.jsonl"]);
        assert_eq!(project.source(), original);
    }
}

#[test]
fn a_record_cut_short_by_a_crash_costs_no_earlier_edit() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.tune(&["set", "lives", "7"]).exits(0);
    let before = project.read(STORE).len();
    project.tune(&["set", "speed", "5.5"]).exits(0);
    let store = project.read(STORE);

    project.write(STORE, &store[..before.midpoint(store.len())]);
    project.tune(&["set", "speed", "6.5"]).exits(0);
    let values = project.listed();
    assert_eq!([&named(&values, "speed")["value"], &named(&values, "lives")["value"]], ["6.5", "7"]);
}

#[test]
fn the_program_carries_on_when_its_store_is_removed_or_cannot_be_made() {
    let project = Project::showing(SPEED_AND_LIVES);
    let executable = project.build();
    let mut game = project.launch(&executable);
    game.set("speed", "5");
    fs::remove_dir_all(project.path(".tune")).unwrap();
    game.set("lives", "7");
    assert_eq!(named(&project.listed(), "lives")["value"], "7");
    assert!(project.path(".tune/.gitignore").exists());
    game.kill();

    fs::remove_dir_all(project.path(".tune")).unwrap();
    project.write(".tune", "a file in the way");
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "4 3");
    game.message(".tune");
    game.finish();
}

//! Saving a file changes the running program.

use std::fs;

use serde_json::json;
use tune_tests::{GAME, Project, assert_mentions, eventually, steadily};

use crate::{SPEED_AND_LIVES, TWINS};

#[test]
fn every_way_of_saving_is_seen_and_seen_again() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let mut game = project.start();
    let ways: [&dyn Fn(&str); 5] = [
        &|source| project.write(GAME, source),
        &|source| project.write_by_rename(GAME, source),
        &|source| {
            fs::rename(project.path(GAME), project.path("src/game.rs~")).unwrap();
            project.write(GAME, source);
        },
        &|source| {
            fs::remove_dir_all(project.path("src")).unwrap();
            project.write(GAME, source);
        },
        &|source| {
            project.write("next/game.rs", source);
            fs::remove_dir_all(project.path("old")).ok();
            fs::rename(project.path("src"), project.path("old")).unwrap();
            fs::remove_file(project.path("old/game.rs")).unwrap();
            fs::rename(project.path("next"), project.path("src")).unwrap();
        },
    ];
    for (speed, save) in (10..).zip(ways.iter().chain(&ways)) {
        save(&original.replace("4.0", &format!("{speed}.0")));
        game.comes_to_show(&format!("{speed} 3"));
    }
    assert_eq!(game.value("speed")["state"], "source");
    let mut messages = game.finish();
    // On a busy machine, the file can be away for long enough that this is said, and rightly.
    messages.retain(|message| !message.ends_with("they keep their last values"));
    assert_eq!(messages.len(), 1, "{messages:#?}");
}

#[test]
fn a_save_that_never_takes_the_file_away_is_silent() {
    let project = Project::showing(SPEED_AND_LIVES);
    let original = project.source();
    let mut game = project.start();
    for speed in 10..13 {
        project.write_by_rename(GAME, original.replace("4.0", &format!("{speed}.0")));
        game.comes_to_show(&format!("{speed} 3"));
    }
    let messages = game.finish();
    assert_eq!(messages.len(), 1, "{messages:#?}");
}

#[test]
fn values_and_edits_hold_while_a_file_is_empty_or_its_folder_is_away() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    project.edit("4.0", "5.0");
    game.set("lives", "9");
    game.comes_to_show("5 9");
    let saved = project.source();

    project.write(GAME, "");
    steadily(|| game.show(), "5 9");
    fs::remove_dir_all(project.path("src")).unwrap();
    steadily(|| game.show(), "5 9");
    project.write(GAME, saved.replace("5.0", "6.0"));
    game.comes_to_show("6 9");
    assert_eq!(game.value("lives")["state"], "edited");
}

#[test]
fn a_bad_literal_keeps_the_last_good_value_and_is_reported_once() {
    let project = Project::showing(
        r#"let lives: u8 = tune!(3, range = 1..=200); let speed = tune!(1.5); format!("{lives} {speed}")"#,
    );
    let original = project.source();
    let mut game = project.start();
    let save = |lives: &str, speed: &str| {
        project.write_by_rename(GAME, original.replace("(3,", &format!("({lives},")).replace("1.5", speed))
    };
    save("4", "1.5");
    game.comes_to_show("4 1.5");

    let bad =
        [("201", "range"), ("4000", "fit"), ("4.25", "float"), ("\"four\"", "&str"), ("0x", "`0x`"), ("4e", "`4e`")];
    for (speed, (literal, reason)) in (2..).zip(bad) {
        save(literal, &format!("{speed}.25"));
        assert_mentions(&game.message(reason), &["src/game.rs:4"]);
        // A second save shows that the first was dealt with, and that the neighbour is still live.
        save(literal, &format!("{speed}.5"));
        game.comes_to_show(&format!("4 {speed}.5"));
        assert!(game.value("lives")["note"].is_string(), "{literal}");
    }
    for unfinished in ["", "-", "(", "\""] {
        save(unfinished, "7.5");
        steadily(|| game.show(), "4 7.5");
    }
    save("5", "7.5");
    game.comes_to_show("5 7.5");
    assert_eq!(game.value("lives")["note"], json!(null));

    let messages = &game.finish()[1..];
    for (literal, reason) in bad {
        assert_eq!(messages.iter().filter(|message| message.contains(reason)).count(), 1, "{literal} in {messages:#?}");
    }
}

#[test]
fn a_save_sets_aside_the_edit_of_that_site_alone() {
    let project = Project::showing(TWINS);
    let mut game = project.start();
    game.set("x", "2");
    game.set("y", "3");
    project.edit("y = tune!(1.0)", "y = tune!(6.0)");
    game.comes_to_show("2 6");
    for values in [game.api().values(), project.listed()] {
        assert_eq!([&values[0]["state"], &values[1]["state"]], ["edited", "source"]);
    }

    game.api().post("/api/undo", json!({})).expect(200);
    assert_eq!(game.show(), "2 3", "the save is a step of the history");

    project.edit("y = tune!(6.0)", "y = tune!(7.0)");
    game.comes_to_show("2 7");
    eventually(|| game.value("y")["aside"]["tuned"].clone(), "3.0");
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["3.0 set aside", "cargo tune accept"]);
    project.tune(&["accept", "y"]).exits(0);
    game.comes_to_show("2 3");
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.source(), &["x = tune!(2.0)", "y = tune!(3.0)"]);
}

#[test]
fn a_site_added_since_the_build_needs_a_rebuild() {
    let project = Project::showing(TWINS);
    let mut game = project.start();
    // The program knows what is new by comparing with its first scan, which this waits for.
    assert_eq!(game.api().values().len(), 2);
    project.edit("    let y", "    let z = tune!(5.0);\n    let y");
    eventually(|| game.api().values().len(), 3);
    assert_eq!([&game.value("z")["rebuild"], &game.value("y")["rebuild"]], [&json!(true), &json!(null)]);
    assert_eq!(game.show(), "1 1");
    game.kill();
    assert_eq!(project.start().value("z")["rebuild"], json!(null));
}

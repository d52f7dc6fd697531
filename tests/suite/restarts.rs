//! Edits outlive the program.

use tune_tests::{Game, Project, assert_mentions};

use crate::SPEED_AND_LIVES;

#[test]
fn edits_are_in_force_from_the_first_read_and_one_line_says_so() {
    let project = Project::showing(SPEED_AND_LIVES);
    let executable = project.build();
    let mut game = project.launch(&executable);
    game.api().set(&[("speed", "6.5"), ("lives", "9")]).expect(200);
    let (token, id) = (game.api().token, game.value("speed")["id"].clone());
    game.kill();

    let mut game = Game::start(project.command(&executable).current_dir("/"));
    assert_eq!(game.first, "6.5 9");
    assert_eq!((game.api().token, &game.value("speed")["id"]), (token, &id), "an open tab can carry on");
    let mut messages = game.finish();
    messages.retain(|message| !message.contains("http://"));
    assert_eq!(messages.len(), 1, "{messages:?}");
    assert_mentions(&messages[0], &["2 pending edits", "cargo tune reset"]);

    project.edit("format!(\"", "format!(\"rebuilt ");
    let mut game = project.start();
    assert_eq!(game.first, "rebuilt 6.5 9");
    assert_eq!(game.value("speed")["id"], id);
    game.kill();

    project.tune(&["reset"]).exits(0);
    let game = project.start();
    assert_eq!(game.first, "rebuilt 4 3");
    assert_eq!(game.finish().len(), 1);
}

#[test]
fn a_program_built_before_an_apply_starts_with_the_applied_values() {
    let project = Project::showing(SPEED_AND_LIVES);
    let executable = project.build();
    project.tune(&["set", "speed", "6.5"]).exits(0);
    project.tune(&["apply"]).exits(0);
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "6.5 3");
    assert_eq!(game.value("speed")["state"], "source");
}

#[test]
fn a_copied_project_that_cargo_does_not_rebuild_tunes_its_own_source() {
    let (original, copy) = (Project::showing(SPEED_AND_LIVES), Project::showing(SPEED_AND_LIVES));
    let executable = original.build();
    // This is what `cargo run` in the copy does when it finds the copied target folder fresh.
    let mut game = tune_tests::Game::start(copy.command(executable).env("CARGO_MANIFEST_DIR", copy.root()));
    game.set("speed", "5");
    assert_eq!(game.show(), "5 3");
    game.api().post("/api/apply", serde_json::json!({})).expect(200);
    assert_eq!(copy.source(), original.source().replace("4.0", "5.0"));
    assert!(original.source().contains("4.0") && !original.path(".tune").exists());
}

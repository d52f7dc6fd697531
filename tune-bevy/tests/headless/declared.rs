//! Games that depend on the plugin.

use std::fs;

use tune_tests::Project;

use crate::play::{ANY_RUST, Play, project};

fn live_runtime() -> String {
    Project::runtime(r#"default-features = false, features = ["agent", "tunable"]"#)
}

#[test]
fn an_edit_changes_what_was_made_from_it_and_nothing_else() {
    let project = project(include_str!("../games/arena.rs"), true, &live_runtime());
    let mut play = Play::start(&project, &["run"]);
    play.comes_to_be_live("SPEED");
    play.edit("SPEED", "21", "hero 21 100 21");
    assert_eq!(play.thing("pet"), "hero");
    play.edit("BAR", "31", "bar 31");
    play.edit("WALL", "41", "wall 41");
    play.edit("SKY", "11", "cloud 11, heard 1, sky 11");
    play.edit("SEED", "0", "terrain 0");
    play.edit("CHEERS", "2", "motto gogo");
    play.game.message("A resource that it inserts has no `Reflect`, and starts afresh");

    // What has no `Reflect` is left once play has changed it.
    play.frame("fight", "hero 21 70 1");
    play.edit("SPEED", "22", "hero 22 70 1");
    let set_ups = play.status()["games"][0]["setUps"].to_string();
    assert!(set_ups.contains("Play has changed something that has no `Reflect`"), "{set_ups}");

    // A list of entities cannot be seen into.
    play.edit("SQUAD", "61", "!member 61, !squad member");
    play.game.message("It was spawned afresh, since it makes something that has no `Reflect`");

    // An error, and a panic in a command.
    play.edit("SPEED", "-1", "");
    play.game.message("It failed (too slow)");
    play.set("SPEED", "13");
    play.frame("", "");
    play.frame("rest", "");
    play.game.message("It panicked");
    play.edit("SPEED", "23", "hero 23 70 1");
    drop(play);

    // Under `--auto` it is the one plugin, and sees into the game's types.
    project.tune(&["reset"]).exits(0);
    let mut play = Play::start(&project, &["run", "--auto"]);
    play.edit("SQUAD", "61", "member 61");
    play.edit("SKY", "11", "cloud 11, heard 1, sky 11");
    play.edit("hero:100", "90", "hero 20 90 20");
}

#[test]
fn a_build_that_is_not_live_has_only_the_games_own_systems() {
    let traces = ["runs again after the next edit", "stand_in", "start_frame", "tune_agent", "TUNE_HOST"];
    for (runtime, is_live) in [(String::new(), false), (live_runtime(), true)] {
        let project = project(include_str!("../games/twins.rs"), true, &runtime);
        let built = project.cargo(&["build", "--message-format=json", ANY_RUST]).exits(0).stdout;
        let messages = built.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
        let executable = messages.filter_map(|it| it["executable"].as_str().map(str::to_owned)).next_back().unwrap();
        let mut game = project.launch(executable.as_ref());
        assert_eq!(game.ask("plugin") != game.first, is_live, "{}", game.first);
        let contents = String::from_utf8_lossy(&fs::read(executable).unwrap()).into_owned();
        assert_eq!(traces.iter().any(|trace| contents.contains(trace)), is_live);
    }
}

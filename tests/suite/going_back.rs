//! `cargo tune review` and `cargo tune undo`.

#[cfg(unix)]
use tune_tests::Terminal;
use tune_tests::{Project, assert_mentions};

use crate::{SPEED_AND_LIVES, TWINS};

#[test]
#[cfg(unix)]
fn review_accepts_rejects_and_skips() {
    let project =
        Project::showing("let kept = tune!(1);\nlet dropped = tune!(1);\nlet left = tune!(1);\nString::new()");
    let original = project.source();
    for name in ["kept", "dropped", "left"] {
        project.tune(&["set", name, "25"]).exits(0);
    }
    assert_mentions(&project.tune(&["review"]).exits(2).stderr, &["terminal"]);
    assert_eq!(project.source(), original);

    let mut terminal = Terminal::start(project.tune_command(&["review", "--color", "never"]));
    for (name, key) in [("kept", "a\n"), ("dropped", "r\n"), ("left", "s\n")] {
        assert_mentions(&terminal.read_until("[s]kip"), &[&format!("let {name} = tune!(1);"), "25"]);
        terminal.press(key);
    }
    terminal.exits(0);
    assert_eq!(project.source(), original.replace("kept = tune!(1)", "kept = tune!(25)"));
    assert_eq!(project.listed().iter().map(|value| &value["value"]).collect::<Vec<_>>(), ["25", "1", "25"]);
}

#[test]
fn undo_takes_back_the_last_write_and_keeps_what_was_typed_since() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.edit("4.0", "4.000");
    let original = project.source();
    project.tune(&["set", "lives", "7"]).exits(0);
    project.tune(&["apply"]).exits(0);
    project.tune(&["set", "speed", "5.5"]).exits(0);
    project.tune(&["apply"]).exits(0);

    let typed = |source: &str| source.replace("    let speed", "    let new = tune!(5.5);\n    let speed");
    project.write("src/game.rs", typed(&project.source()));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), typed(&original.replace("(3)", "(7)")));
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &["speed", "5.5"]);
}

#[test]
fn undo_leaves_a_literal_that_was_changed_since() {
    let project = Project::showing(TWINS);
    let original = project.source();
    project.tune(&["set", "x", "2"]).exits(0);
    project.tune(&["set", "y", "3"]).exits(0);
    project.tune(&["apply"]).exits(0);
    project.edit("3.0", "8.0");
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["src/game.rs:5"]);
    assert_eq!(project.source(), original.replace("y = tune!(1.0)", "y = tune!(8.0)"));
}

#[test]
fn undo_gives_back_what_force_overwrote() {
    let project = Project::showing(TWINS);
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["no write"]);
    project.tune(&["set", "y", "7.5"]).exits(0);
    project.edit("y = tune!(1.0)", "y = tune!(6.0)");
    let typed = project.source();
    project.tune(&["apply", "--force"]).exits(0);
    assert_eq!(project.source(), typed.replace("6.0", "7.5"));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), typed);
}

#[test]
fn undo_waits_for_a_broken_file_to_be_mended() {
    let project = Project::showing(SPEED_AND_LIVES);
    project.tune(&["set", "lives", "7"]).exits(0);
    project.tune(&["apply"]).exits(0);
    let first = project.source();
    project.tune(&["set", "speed", "5.5"]).exits(0);
    project.tune(&["apply"]).exits(0);
    let second = project.source();

    for broken in [[second.as_bytes(), b"\xff"].concat(), format!("/*\n{second}").into_bytes()] {
        project.write("src/game.rs", broken);
        assert_mentions(&project.tune(&["undo"]).exits(101).stderr, &["fix src/game.rs first"]);
    }
    project.write("src/game.rs", second);
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.source(), first);

    project.edit("tune!(7)", "tune!(3)");
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["nothing of the last apply is in the source"]);
}

//! The store, its history, presets and `undo`.

use std::fs;

use tune_host::Project;
use tune_host::project::{Selection, State};

use crate::sandbox::Sandbox;

const GAME: &str =
    "fn f() {\n    let speed = tune!(4.0);\n    let lives: u8 = tune!(3);\n    let title = tune!(\"Quest\");\n}\n";

fn game() -> Sandbox {
    Sandbox::new(&[("src/game.rs", GAME)])
}

#[test]
fn a_gesture_is_one_step_and_history_outlives_the_process() {
    let sandbox = game();
    let mut project = sandbox.open();
    let speed = Project::find("speed", project.entries()).unwrap().id;
    for (value, gesture) in [("5", "a"), ("6", "a"), ("7", "b"), ("9", "cancelled"), ("7", "cancelled")] {
        project.set(&[(speed, value.to_owned())], Some(gesture)).unwrap();
    }
    sandbox.open().step_back().unwrap();
    assert_eq!(sandbox.pending(), ["speed=6.0"]);
    sandbox.open().step_back().unwrap();
    assert_eq!(sandbox.pending(), [""; 0]);
    sandbox.open().step_forward().unwrap();
    assert_eq!(sandbox.pending(), ["speed=6.0"]);
}

#[test]
fn a_second_save_with_the_same_size_and_time_is_seen() {
    let sandbox = game();
    let file = || fs::File::options().write(true).open(sandbox.path("src/game.rs")).unwrap();
    let mut project = sandbox.open();
    let saved = file().metadata().unwrap().modified().unwrap();
    sandbox.write("src/game.rs", &GAME.replace("4.0", "5.0"));
    file().set_modified(saved).unwrap();
    project.rescan();
    assert_eq!(project.entries().next().unwrap().target.source, "5.0");
}

#[test]
fn the_journal_stays_small_and_other_writers_keep_up() {
    let sandbox = game();
    let (mut first, mut second) = (sandbox.open(), sandbox.open());
    let [speed, lives, _] = Vec::from_iter(first.entries()).try_into().unwrap();
    for count in 0..3000 {
        first.set(&[(speed.id, format!("{count}.5"))], None).unwrap();
        if count % 500 == 0 {
            second.set(&[(lives.id, (10 + count / 500).to_string())], None).unwrap();
        }
    }
    assert_eq!(sandbox.pending(), ["speed=2999.5", "lives=15"]);
    assert!(fs::metadata(sandbox.path(".tune/edits.jsonl")).unwrap().len() < 1_500_000);
}

#[test]
fn a_store_cut_at_any_byte_keeps_the_edits_before_the_cut() {
    let sandbox = game();
    sandbox.set("speed", "5");
    let first = sandbox.read(".tune/edits.jsonl");
    sandbox.set("lives", "9");
    let whole = sandbox.read(".tune/edits.jsonl");
    for cut in (first.len() + 1..whole.len()).step_by(97) {
        sandbox.write(".tune/edits.jsonl", &whole[..cut]);
        assert!(sandbox.open().store_problem().unwrap().contains("line 3"));
        sandbox.set("title", "x");
        assert_eq!(
            (sandbox.pending(), sandbox.open().store_problem()),
            (vec!["speed=5.0".into(), "title=x".into()], None)
        );
    }
    assert_eq!(sandbox.read(".tune/edits.damaged-1.jsonl"), whole[..=first.len()]);
}

#[test]
fn an_edit_before_a_damaged_line_is_not_applied_unasked() {
    let sandbox = game();
    [("speed", "5"), ("speed", "6"), ("lives", "9")].iter().for_each(|(name, value)| sandbox.set(name, value));
    let journal = sandbox.read(".tune/edits.jsonl");
    sandbox.write(".tune/edits.jsonl", &journal.replacen("\"value\":\"6.0\"", "garbage", 1));
    assert_eq!(sandbox.apply().conflicts.len(), 1);
    assert_eq!(sandbox.read("src/game.rs"), GAME.replace("(3)", "(9)"));
}

#[test]
fn an_apply_killed_after_its_write_is_finished_by_the_next() {
    // Swapping two twins looks just like reordering them, which must not be followed here.
    let sandbox = Sandbox::new(&[("src/game.rs", "fn f() { [tune!(1), tune!(2)] }")]);
    let mut project = sandbox.open();
    let [one, two] = Vec::from_iter(project.entries()).try_into().unwrap();
    project.set(&[(one.id, "2".into()), (two.id, "1".into())], None).unwrap();
    sandbox.apply();
    let journal = sandbox.read(".tune/edits.jsonl");
    sandbox.write(".tune/edits.jsonl", &journal[..=journal.trim_end().rfind('\n').unwrap()]);
    let applied = sandbox.apply();
    assert_eq!((applied.written.len(), applied.conflicts.len()), (0, 0));
    assert_eq!(sandbox.read("src/game.rs"), "fn f() { [tune!(2), tune!(1)] }");
}

#[test]
fn applying_some_twins_keeps_the_others_placed() {
    let sandbox = Sandbox::new(&[("src/game.rs", "fn f() { [tune!(0), tune!(0), tune!(0)] }")]);
    let mut project = sandbox.open();
    let ids: Vec<_> = project.entries().map(|entry| entry.id).collect();
    project.set(&ids.iter().copied().zip(["1", "2", "3"].map(String::from)).collect::<Vec<_>>(), None).unwrap();
    project.apply(&Selection { ids: Some([ids[0], ids[2]].into()), ..Selection::default() }).unwrap();
    sandbox.apply();
    assert_eq!(sandbox.read("src/game.rs"), "fn f() { [tune!(1), tune!(2), tune!(3)] }");
}

#[test]
fn undo_keeps_what_was_typed_and_tuned_since() {
    let before = "#[tunable] fn f() { let a = 2.0f32.abs(); let b = 0xF; let c = 1; }";
    let sandbox = Sandbox::new(&[("src/game.rs", before)]);
    [("a", "-3"), ("b", "255"), ("c", "2")].iter().for_each(|(name, value)| sandbox.set(name, value));
    sandbox.apply();
    sandbox.write("src/game.rs", &format!("// new\n{}", sandbox.read("src/game.rs").replace("c = 2", "c = 8")));
    sandbox.set("b", "16");
    let undone = sandbox.open().undo_write().unwrap().unwrap();
    assert_eq!((undone.restored.len(), undone.kept.len()), (2, 1));
    assert_eq!(sandbox.read("src/game.rs"), format!("// new\n{}", before.replace("c = 1", "c = 8")));
    assert_eq!(sandbox.pending(), ["a=-3.0", "b=16"]);
    assert!(sandbox.open().undo_write().unwrap().is_none());
}

#[test]
fn presets_switch_and_survive_source_edits() {
    let sandbox = game();
    sandbox.set("speed", "9");
    sandbox.set("lives", "1");
    sandbox.open().save_preset("hard mode").unwrap();
    sandbox.set("speed", "2");
    sandbox.apply();
    sandbox.write(
        "src/game.rs",
        &format!("// moved\n{}", sandbox.read("src/game.rs").replace("let lives", "let _ = 0; let hearts")),
    );
    sandbox.set("title", "Other");

    let mut project = sandbox.open();
    let conflicts = project.load_preset("hard mode").unwrap().conflicts;
    assert!(matches!(&conflicts[..], [entry] if matches!(entry.state, State::Conflict(_))));
    assert_eq!(sandbox.pending()[0], "speed=9.0");
    project.step_back().unwrap();
    assert_eq!(sandbox.pending(), ["title=Other"]);
    sandbox.write("tune-presets/typo.json", &sandbox.read("tune-presets/hard mode.json").replace("\"int\"", "\"Int\""));
    assert!(project.load_preset("typo").unwrap_err().to_string().contains("`values[1].kind`"));
    for name in ["../up", "", "NUL", "a/b"] {
        assert!(project.save_preset(name).is_err(), "{name}");
    }
}

#[test]
fn a_stored_path_cannot_lead_outside_the_workspace() {
    let (sandbox, outside) = (game(), game());
    sandbox.set("speed", "5");
    let file = outside.path("src/game.rs").display().to_string().replace('\\', "/");
    sandbox.write(
        ".tune/edits.jsonl",
        &sandbox.read(".tune/edits.jsonl").replace("src/game.rs", &file).replace("\"movable\":true,", ""),
    );
    assert_eq!(sandbox.open().apply(&Selection { force: true, ..Selection::default() }).unwrap().conflicts.len(), 1);
    assert_eq!(outside.read("src/game.rs"), GAME);
}

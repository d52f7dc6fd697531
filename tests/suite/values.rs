//! Listing and setting values over HTTP.

use serde_json::json;
use tune_tests::{Project, assert_mentions, eventually};

use crate::{SPEED_AND_LIVES, TWINS};

#[test]
fn a_value_that_does_not_fit_is_refused_with_the_reason() {
    let project = Project::showing(
        r#"let speed: f32 = tune!(4.0);
        let lives: u8 = tune!(3);
        let drag = tune!(0.5, range = 0.0..=1.0);
        let slot = tune!(2, range = 1..4);
        let (on, key) = (tune!(true, name = "on"), tune!('k', name = "key"));
        format!("{speed} {lives} {drag} {slot} {on} {key}")"#,
    );
    let mut game = project.start();
    let api = game.api();
    for (name, value, reason) in [
        ("lives", "256", "u8"),
        ("lives", "-1", "u8"),
        ("lives", "1.5", "1.5"),
        ("speed", "1e40", "f32"),
        ("speed", "NaN", "NaN"),
        ("speed", "inf", "inf"),
        ("speed", "", "speed"),
        ("speed", "1.0); panic!(", "speed"),
        ("drag", "1.01", "range"),
        ("drag", "-0.01", "range"),
        ("slot", "4", "range"),
        ("on", "1", "true"),
        ("key", "ab", "char"),
    ] {
        assert_mentions(&api.set(&[(name, value)]).refused(400), &[name, reason]);
    }
    api.set(&[("speed", "9"), ("lives", "999")]).refused(400);
    let speed = api.value("speed")["id"].as_str().unwrap().to_owned();
    api.post("/api/values", json!({"set": {&speed: "9", "nothing": "1"}})).refused(404);
    assert_eq!(game.show(), game.first.clone());
    assert!(project.listed().iter().all(|value| value["state"] == "source"));

    api.set(&[("lives", "255"), ("drag", "1"), ("slot", "1")]).expect(200);
    assert_eq!(game.show(), "4 255 1 1 true k");
}

#[test]
fn a_site_is_listed_before_it_runs_and_knows_when_it_was_read() {
    let project = Project::showing(
        r#"let idle = tune!(1);
        if input.is_empty() { return idle.to_string(); }
        let boss: u16 = tune!(50);
        boss.to_string()"#,
    );
    let mut game = project.start();
    assert_eq!(game.value("boss")["read"], "never");
    game.set("boss", "80");
    assert_eq!(game.ask("boss"), "80");
    eventually(|| game.value("boss")["read"].clone(), "current");
    assert_eq!(game.value("boss")["type"], "u16");

    game.set("boss", "90");
    game.show();
    assert_eq!(game.value("boss")["read"], "stale");
    assert_eq!(game.ask("boss"), "90");
    eventually(|| game.value("boss")["read"].clone(), "current");
}

#[test]
fn an_edit_that_does_not_fit_a_type_learned_later_is_never_read_or_written() {
    let project = Project::showing(
        r#"let idle = tune!(1);
        if input.is_empty() { return idle.to_string(); }
        let level = tune!(5);
        u8::to_string(&level)"#,
    );
    let original = project.source();
    let mut game = project.start();
    assert_eq!(game.value("level")["type"], json!(null));
    game.set("level", "300");
    assert_eq!(game.ask("level"), "5");
    eventually(|| game.value("level")["state"].clone(), "conflict");
    assert_mentions(game.value("level")["conflict"]["reason"].as_str().unwrap(), &["u8"]);
    game.kill();

    assert_mentions(&project.tune(&["apply", "--force"]).exits(3).stderr, &["300", "u8"]);
    assert_eq!(project.source(), original);
}

#[test]
fn a_site_with_several_types_takes_only_what_fits_them_all() {
    let project = Project::showing(
        r#"macro_rules! size { () => { tune!(1, name = "size") }; }
        let (wide, narrow): (i64, u8) = (size!(), size!());
        format!("{wide} {narrow}")"#,
    );
    let mut game = project.start();
    game.api().set(&[("size", "300")]).refused(400);
    game.set("size", "200");
    assert_eq!(game.show(), "200 200");
}

#[test]
fn edits_are_dropped_by_reset_and_by_setting_the_source_value() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    let api = game.api();
    let answer = api.set(&[("speed", "5.5"), ("lives", "9")]).expect(200);
    assert_eq!(answer["values"].as_array().unwrap().len(), 2);
    let speed = api.value("speed");
    assert_eq!([&speed["value"], &speed["state"]], ["5.5", "edited"]);

    api.post("/api/reset", json!({"ids": [speed["id"]]})).expect(200);
    assert_eq!(game.show(), "4 9");
    game.set("lives", "3");
    assert_eq!(api.value("lives")["state"], "source");

    api.set(&[("speed", "5.5"), ("lives", "9")]).expect(200);
    api.post("/api/reset", json!({})).expect(200);
    assert_eq!(game.show(), "4 3");
}

#[test]
fn a_gesture_is_one_step_of_the_history() {
    let project = Project::showing(TWINS);
    let mut game = project.start();
    let api = game.api();
    let x = api.value("x")["id"].as_str().unwrap().to_owned();
    for (value, gesture) in [("2", "first"), ("3", "first"), ("4", "second"), ("5", "second")] {
        api.post("/api/values", json!({"set": {&x: value}, "gesture": gesture})).expect(200);
    }
    for (call, shown) in [("undo", "3 1"), ("undo", "1 1"), ("redo", "3 1"), ("redo", "5 1")] {
        api.post(&format!("/api/{call}"), json!({})).expect(200);
        assert_eq!(game.show(), shown, "after {call}");
    }
}

//! The event stream that keeps panels up to date.

use serde_json::json;
use tune_tests::{GAME, Project};

#[test]
fn every_stream_gets_a_snapshot_and_then_each_change() {
    let project = Project::showing(
        r#"let speed = tune!(4.5);
    let lives = tune!(3);
    tune_runtime::plot!("length", input.len() as f32);
    format!("{speed} {lives}")"#,
    );
    let mut game = project.start();
    let api = game.api();
    // A listing waits for the program's first reads. A stream would get them as a change.
    let values = api.values();
    let streams = [api.events(), api.events()];
    for stream in &streams {
        let snapshot = stream.receive();
        assert_eq!(snapshot.name, "snapshot");
        assert_eq!(snapshot.data["values"], json!(values));
        assert_eq!(snapshot.data["status"]["program"], project.name());
        assert_eq!(snapshot.data["status"]["root"], project.root().to_str().unwrap().replace('\\', "/"));
    }

    game.set("speed", "5.5");
    for stream in &streams {
        let change = stream.until(|event| event.reports("speed", "value", "5.5"));
        assert_eq!(change.name, "change");
        assert_eq!(change.data["values"].as_array().unwrap().len(), 1, "only what changed is sent");
        assert_eq!(change.data["status"]["undo"], "speed");
    }

    let stream = &streams[0];
    game.show();
    stream.until(|event| event.reports("speed", "read", "current"));
    game.ask("seven..");
    stream.until(|event| {
        event.data["series"]["length"].as_array().is_some_and(|samples| samples.iter().any(|sample| sample[1] == 7.0))
    });
    project.tune(&["set", "lives", "8"]).exits(0);
    stream.until(|event| event.reports("lives", "value", "8"));
    project.tune(&["apply"]).exits(0);
    stream.until(|event| event.reports("lives", "source", "8"));

    let source = project.source();
    project.write(GAME, format!("{source}fn later() {{ let added = tune!(1); }}"));
    stream.until(|event| event.reports("added", "read", "never"));
    let added = api.value("added")["id"].clone();
    project.write(GAME, source);
    stream.until(|event| event.data["removed"] == json!([added]));
}

#[test]
fn pins_reach_every_stream_and_stay_with_the_project() {
    let project = Project::showing(crate::SPEED_AND_LIVES);
    project.write(
        ".tune/pins.json",
        r#"{"format":1,"pins":[7,{"id":"0123456789ab","file":"a.rs","scope":"","name":"gone"}]}"#,
    );
    let mut game = project.start();
    let api = game.api();
    let stream = api.events();
    let gone = json!({"id": "0123456789ab", "file": "a.rs", "scope": "", "name": "gone"});
    assert_eq!(stream.receive().data["pins"], json!([gone]));

    let id = api.value("speed")["id"].clone();
    let speed = json!({"id": id, "file": GAME, "scope": "show", "name": "speed"});
    let pin = |ids, on| api.post("/api/pins", json!({"ids": ids, "on": on}));
    pin(json!([id, id]), true).expect(200);
    assert_eq!(stream.until(|event| event.name == "pins").data, json!([gone, speed]));
    pin(json!([gone["id"]]), true).refused(404);
    pin(json!([gone["id"]]), false).expect(200);
    assert_eq!(stream.until(|event| event.name == "pins").data, json!([speed]));
    assert_eq!(project.start().api().events().receive().data["pins"], json!([speed]));

    // It follows its variable to a new name.
    project.edit("let speed: f32", "let pace: f32");
    let moved = stream.until(|event| event.name == "pins").data;
    let id = api.value("pace")["id"].clone();
    assert_eq!(moved, json!([{"id": id, "file": GAME, "scope": "show", "name": "pace"}]));
    project.edit("let pace: f32", "let speed: f32");
    let id = speed["id"].clone();
    assert_eq!(stream.until(|event| event.name == "pins").data, json!([speed]));

    project.write(".tune/pins.json", r#"{"format":3}"#);
    assert!(pin(json!([id]), true).refused(500).contains("newer version"));
    assert_eq!(project.read(".tune/pins.json"), r#"{"format":3}"#);
    project.write(".tune/pins.json", "{\"form");
    pin(json!([id]), true).expect(200);
    assert_eq!(api.events().receive().data["pins"], json!([speed]));
}

#[test]
fn notations_of_format_1_open_whole_and_new_ones_join_them() {
    let stored = include_str!("../fixtures/notations-1/notations.json");
    let project = Project::showing(crate::SPEED_AND_LIVES);
    project.write(".tune/notations.json", stored);
    let mut game = project.start();
    let api = game.api();
    let stream = api.events();
    let sky = json!({
        "id": "0123456789ab", "file": "src/look.rs", "scope": "draw", "name": "sky",
        "notation": "rgba 255/1", "shape": "(float,float,float,float)", "source": "0.0 1.0 0.0 0.5",
    });
    assert_eq!(stream.receive().data["notations"], json!([sky]));

    let id = api.value("lives")["id"].clone();
    let store = |id| api.post("/api/notations", json!({"ids": [id], "notation": "bgr", "shape": "", "source": "3"}));
    store(&sky["id"]).refused(404);
    assert!(api.post("/api/notations", json!({"ids": [id]})).refused(400).contains("notation"));
    store(&id).expect(200);
    let lives = json!({"id": id, "file": GAME, "scope": "show", "name": "lives", "notation": "bgr", "shape": "", "source": "3"});
    assert_eq!(stream.until(|event| event.name == "notations").data, json!([sky, lives]));
}

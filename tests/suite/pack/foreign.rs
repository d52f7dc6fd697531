//! An exported file is foreign input.

use std::fs;

use serde_json::{Value, json};
use tune_tests::{Game, Project, assert_mentions};

use super::{beside, export, open, pack};

const GAME: &str = r#"#[derive(Debug)]
enum Ease { Smooth, Bounce }

pub fn show(_: &str) -> String {
    let speed = 4.0;
    let ease = Ease::Smooth;
    let title = "Up";
    let price = 9.5;
    format!("{speed} {ease:?} {title} {price}")
}
"#;

#[test]
fn files_are_compared_and_switched_between_and_set_nothing_but_listed_values() {
    let project = Project::plain(GAME);
    project.write("keys.json", r#"{"speed": 4.0}"#);
    let mut own = Game::start(&mut project.tune_command(&["run", "--auto"]));
    own.set("price", "0.5");
    let with_price = export(&project, &mut own, "price.json", "");
    own.api().post("/api/reset", json!({})).expect(200);
    own.finish();

    pack(&project, "out", &["--only", "speed|ease|title"]).exits(0);
    let mut game = open(&project, "out");
    game.api().set(&[("speed", "5"), ("ease", "Bounce")]).expect(200);
    let ana = export(&project, &mut game, "ana.json", "Lively");
    game.api().set(&[("speed", "3"), ("ease", "Smooth"), ("title", "\"); panic!(\"")]).expect(200);
    let ben = export(&project, &mut game, "ben.json", "");
    game.kill();

    let table = project.tune(&["preset", "compare", &ana, &ben]).exits(0);
    let cells: Vec<Vec<&str>> = table.stdout.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(cells[..2], [&["source", "ana", "ben"][..], &["speed", "4.0", "5.0", "3.0"]]);
    assert_mentions(&table.stderr, &["Lively"]);

    let mut own = Game::start(&mut project.tune_command(&["run", "--only", "speed|ease|title"]));
    let api = own.api();
    for (file, name, shown) in [(&ana, "ana", "5 Bounce Up 9.5"), (&ben, "ben", "3 Smooth \"); panic!(\" 9.5")] {
        let sent = json!({"name": file, "text": project.read(file)});
        assert_eq!(api.post("/api/presets/import", sent).expect(200)["name"], name);
        assert_eq!(api.post("/api/presets/load", json!({ "name": name })).expect(200).get("kept"), None);
        assert_eq!(own.show(), shown);
    }
    assert_mentions(&project.tune(&["diff"]).exits(0).stdout, &[r#"let title = "\"); panic!(\"";"#]);
    own.finish();

    // Whatever such a file says, forcing it writes nothing that was not listed.
    let refusal = project.tune(&["preset", "load", &with_price]).exits(3).stderr;
    assert_mentions(&refusal, &["price", "is left out"]);
    assert_mentions(&project.tune(&["preset", "compare", &with_price]).exits(0).stderr, &["price", "is left out"]);
    let honest: Value = serde_json::from_str(&project.read(&ana)).unwrap();

    // Edited by hand, and saved among the presets under a name that none can have.
    for (values, message) in [(&["4.0", "7.0"][..], "also sets it to \"4.0\""), (&["6,5"], "tuned to 6,5")] {
        let line = |value: &&str| {
            let mut line = honest["values"][0].clone();
            line["value"] = json!(value);
            line
        };
        let text = json!({"format": 1, "values": Vec::from_iter(values.iter().map(line))}).to_string();
        project.write("tune-presets/ana (1).json", text);
        assert_mentions(&project.tune(&["preset", "load", "tune-presets/ana (1).json"]).exits(3).stderr, &[message]);
    }
    for (index, field, forged) in [
        (0, "file", json!("keys.json")),
        (0, "file", json!("../ana.json")),
        (0, "file", json!(project.path("Cargo.toml"))),
        (0, "value", json!("5.0; panic!()")),
        (1, "value", json!("Bounce; panic!()")),
        (1, "value", json!("Missing")),
    ] {
        let mut edit = honest["values"][index].clone();
        edit[field] = forged;
        fs::write(beside(&project, "forged.json"), json!({"format": 1, "values": [edit]}).to_string()).unwrap();
        project.tune(&["preset", "load", "../forged.json"]).exits(3);
        let _ = project.tune(&["apply", "--force"]);
        assert_eq!([project.source(), project.read("keys.json")], [GAME, r#"{"speed": 4.0}"#], "{edit}");
    }
    for (text, message) in [("{\"format\": 1,\n\"values\": [", "2:"), ("{\"format\": 2}", "newer"), ("[]", "lacks")] {
        fs::write(beside(&project, "bad.json"), text).unwrap();
        assert_mentions(&project.tune(&["preset", "load", "../bad.json"]).exits(2).stderr, &["bad.json", message]);
        assert!(!project.path("tune-presets/bad.json").exists());
    }
}

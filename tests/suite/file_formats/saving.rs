//! Saves that are slow or partly broken, and writes that would not read back.

use serde_json::json;
use tune_tests::{Game, Project, assert_mentions, eventually, steadily};

const GAME: &str = r#"use std::sync::LazyLock;
use tune_runtime::{Catalog, Data, Tokens, fluent::Functions};
#[derive(Default, serde::Deserialize)]
#[serde(default)]
struct Tuning { speed: u8, drag: u8 }
static TUNINGS: LazyLock<[Data<Tuning>; 2]> = LazyLock::new(|| ["a.toml", "a.yaml"].map(|file| Data::load(file).unwrap()));
static TEXT: LazyLock<[Catalog; 2]> = LazyLock::new(|| {
    let functions = Functions::new().with("HERO", |_, _| "Mara".into());
    ["en.ftl", "fr.ftl"].map(|file| Catalog::load_with_functions(file, &functions).unwrap())
});
pub fn show(input: &str) -> String {
    match input {
        "again" => return Data::<Tuning>::load("a.toml").unwrap().get().speed.to_string(),
        "french" => return TEXT[1].text("yes", &Tokens::new()),
        _ => {}
    }
    let numbers = TUNINGS.iter().map(|tuning| format!("{}/{}", tuning.get().speed, tuning.get().drag));
    numbers.chain(["hi", "bye"].map(|key| TEXT[0].text(key, &Tokens::new()))).collect::<Vec<_>>().join(" ")
}"#;

const FILES: [(&str, &str); 3] = [
    ("a.toml", "speed = 4\ndrag = 1\n"),
    ("a.yaml", "speed: 4\ndrag: 1\n"),
    ("en.ftl", "hi = { HERO() }4\nbye = Bye\n"),
];

/// The id and the value of each row of the files that have any text.
fn rows(game: &mut Game) -> Vec<(String, String)> {
    let values = game.api().values().into_iter().filter(|value| value["file"] != "fr.ftl");
    values.map(|value| (value["id"].as_str().unwrap().into(), value["value"].as_str().unwrap().into())).collect()
}

#[test]
fn a_slow_or_broken_save_loses_no_value_row_or_edit() {
    let project = Project::new(GAME);
    let runtime = Project::runtime(r#"features = ["fluent", "ron", "toml", "yaml"]"#);
    project.depend_on(&(runtime + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    FILES.iter().for_each(|(file, text)| project.write(file, text));
    project.write("fr.ftl", "");
    let mut game = project.start();
    assert_eq!(game.first, "4/1 4/1 Mara4 Bye");
    eventually(|| rows(&mut game).len(), 6);
    for (id, _) in rows(&mut game).into_iter().filter(|(_, value)| value == "1" || value == "Bye") {
        game.api().post("/api/values", json!({ "set": { id: "7" } })).expect(200);
    }
    game.comes_to_show("4/7 4/7 Mara4 7");

    an_emptied_file_is_not_taken(&project, &mut game);
    a_broken_entry_keeps_its_text_and_its_edit(&project, &mut game);

    // A catalog that starts empty can be filled in, and a comment empties a file on purpose.
    assert_eq!(game.ask("french"), "yes");
    game.set("yes", "Oui");
    eventually(|| game.ask("french"), "Oui");
    project.tune(&["apply"]).exits(0);
    assert_eq!([project.read("a.toml"), project.read("fr.ftl")], ["speed = 5\ndrag = 7\n", "yes = Oui"]);
    project.write("a.toml", "# Defaults.\n");
    game.comes_to_show("0/0 5/7 Hello 7");

    // A text that has to move below its key comes back from there.
    let before = project.read("en.ftl");
    game.set("hi", "Buy:\n  rope");
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("en.ftl"), before.replace("Hello", "\n    Buy:\n      rope"));
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.read("en.ftl"), before);
}

fn an_emptied_file_is_not_taken(project: &Project, game: &mut Game) {
    let before = rows(game);
    for blank in ["", "\u{feff}\r\n"] {
        FILES.iter().for_each(|(file, _)| project.write(file, blank));
        for (file, _) in FILES {
            game.message(&format!("{file}: the file is empty"));
        }
        steadily(|| (game.show(), rows(game)), ("4/7 4/7 Mara4 7".to_owned(), before.clone()));
        assert_eq!(game.ask("again"), "4");
        let _ = game.api().post("/api/apply", json!({}));
        FILES.iter().for_each(|(file, _)| assert_eq!(project.read(file), blank));
    }
    FILES.iter().for_each(|(file, text)| project.write(file, text.replace('4', "5")));
    game.comes_to_show("5/7 5/7 Mara5 7");
}

fn a_broken_entry_keeps_its_text_and_its_edit(project: &Project, game: &mut Game) {
    project.write("en.ftl", "hi = Hey\nbye = Bye { $ }\n");
    assert_mentions(&game.message("en.ftl:2:14: `bye`"), &["the rest of the file is used"]);
    game.comes_to_show("5/7 5/7 Hey 7");
    steadily(|| game.show(), "5/7 5/7 Hey 7");
    project.write("en.ftl", "hi = Hello\nbye = Bye\nhi = Twice\n");
    game.message("en.ftl:3:1: `hi`");
    game.comes_to_show("5/7 5/7 Hello 7");
    eventually(|| game.value("bye")["state"].clone(), json!("edited"));
}

#[test]
fn a_value_that_would_not_read_back_is_not_written() {
    let project = Project::plain("");
    project.write("a.yaml", "plain\n");
    project.write("b.yaml", "!!int \"3\"\n");
    project.write(".tune/loaded.json", r#"{"format": 1, "files": {"a.yaml": "data", "b.yaml": "data"}}"#);
    let listed = project.listed();
    let id = |file: &str| listed.iter().find(|value| value["file"] == file).unwrap()["id"].as_str().unwrap();
    // At the start of a line, three hyphens start a document, whose text would be `Hi`.
    project.tune(&["set", id("a.yaml"), "--", "--- Hi"]).exits(0);
    project.tune(&["set", id("b.yaml"), "3.5"]).exits(0);
    assert_mentions(&project.tune(&["apply"]).exits(101).stderr, &["a.yaml", "would not read back", "b.yaml"]);
    assert_eq!([project.read("a.yaml"), project.read("b.yaml")], ["plain\n", "!!int \"3\"\n"]);
    project.tune(&["reset"]).exits(0);
    project.tune(&["set", id("b.yaml"), "4"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("b.yaml"), "!!int \"4\"\n");
}

//! Every format in one running program: its rows, edits, saves, Apply and undo.

use serde_json::json;
use tune_tests::{Game, Project, assert_mentions, eventually, named};

const GAME: &str = r#"use std::sync::LazyLock;
use tune_runtime::{Catalog, Data, Tokens};
#[derive(Debug, serde::Deserialize)]
enum Kind { Slime, Bat }
#[derive(serde::Deserialize)]
struct Wave { kind: Kind, size: u8 }
#[derive(serde::Deserialize)]
struct Level { version: String, waves: Vec<Wave> }
static LEVELS: LazyLock<[Data<Level>; 4]> =
    LazyLock::new(|| ["a.ron", "a.toml", "a.yaml", "a.ldtk"].map(|file| Data::load(file).unwrap()));
static ENGLISH: LazyLock<Catalog> = LazyLock::new(|| Catalog::load("en.ftl").unwrap());
static TEXT: LazyLock<Catalog> =
    LazyLock::new(|| Catalog::load("fr.json").unwrap().with_fallback(Catalog::load("en.ftl").unwrap()));
pub fn show(key: &str) -> String {
    if key == "watch" {
        tune_runtime::watch_file("later/hero.png");
        return tune_runtime::sync().was_reloaded("later/hero.png").to_string();
    } else if key.starts_with("shop") {
        return ENGLISH.text(key, &Tokens::new());
    } else if !key.is_empty() {
        return TEXT.text(key, &Tokens::new().with("name", "Mara").with("count", 1));
    }
    let waves = |level: &Data<Level>| level.get().waves.iter().map(|it| format!("{:?}{}", it.kind, it.size)).collect();
    LEVELS.iter().map(waves).collect::<Vec<String>>().join(" ")
}"#;

/// Each file, with `<1>` and `<2>` for its two waves, and a wave with `K` and `N` for its kind and size.
const LEVELS: [(&str, &str, &str); 4] = [
    ("a.ron", "Level(\r\n  version: \"1\",\r\n  waves: [\r\n<1><2>  ],\r\n)", "    Wave(kind: K, size: N), // why\r\n"),
    ("a.toml", "version = '1'\nspeling = 1\n<1><2>", "[[waves]]\nkind = 'K'\n# How many.\nsize = N # why\n"),
    ("a.yaml", "\u{feff}version: 1.10\nwaves:\n<1><2>", "- {kind: K, size: N} # why\n"),
    ("a.ldtk", r#"{"version": "1", "waves": [<1><2>]}"#, r#"{"kind": "K", "size": N},"#),
];
const FRENCH: &str = "{\n  \"menu\": {\n    \"play\": \"Va, {{name}}\"\n  },\n  \"blank\": \"\"\n}\n";
const ENGLISH: &str =
    "menu =\n    .quit = Quit\nblank = Text\ncoins = { $count ->\n    [one] A coin\n   *[other] Coins\n}\n";

fn levels(waves: [(&str, &str); 2]) -> [(&'static str, String); 4] {
    LEVELS.map(|(file, text, wave)| {
        let [first, second] = waves.map(|(kind, size)| wave.replace('N', size).replace('K', kind));
        (file, text.replace("<1>", &first).replace("<2>", &second))
    })
}

fn row(game: &mut Game, file: &str, name: &str) -> serde_json::Value {
    let find = |game: &mut Game| game.api().values().into_iter().find(|it| it["file"] == file && it["name"] == name);
    eventually(|| find(game).is_some(), true);
    find(game).unwrap()
}

fn set(game: &mut Game, file: &str, name: &str, value: &str, status: u16) {
    let id = row(game, file, name)["id"].clone();
    game.api().post("/api/values", json!({ "set": { id.as_str().unwrap(): value } })).expect(status);
}

#[test]
fn every_format_is_tuned_in_one_program() {
    let project = Project::new(GAME);
    let runtime = Project::runtime(r#"features = ["fluent", "ron", "toml", "yaml"]"#);
    project.depend_on(&(runtime + "serde = { version = \"1\", features = [\"derive\"] }\n"));
    levels([("Slime", "2"), ("Bat", "3")]).iter().for_each(|(file, text)| project.write(file, text));
    project.write("fr.json", FRENCH);
    project.write("en.ftl", ENGLISH);
    let mut game = project.start();
    edits_follow_their_elements_and_are_applied(&project, &mut game);
    catalogs_are_edited(&project, &mut game);
    a_step_back_takes_a_new_fluent_key_out(&project, &mut game);

    assert_eq!(game.ask("watch"), "false");
    project.write("later/hero.png", "pixels");
    assert_eq!(game.ask("watch"), "true");
    let messages = game.finish().join("\n");
    for once in ["a.toml:2:11: the program ignores `speling`", "`{{name}}` shows as `{name}`", "hides the fallback's"] {
        assert_eq!(messages.matches(once).count(), 1, "{messages}");
    }

    // With no program, the command line knows the files and their types.
    let listed: Vec<_> = project.listed().into_iter().filter(|value| value["file"] == "a.yaml").collect();
    assert_eq!(named(&listed, "version")["source"], "1.10");
    project.tune(&["set", "a.ldtk:1:52", "300"]).exits(2);
    project.tune(&["set", named(&listed, "version")["id"].as_str().unwrap(), "1.20"]).exits(0);
    project.tune(&["apply"]).exits(0);
    assert_mentions(&project.read("a.yaml"), &["version: 1.20\n"]);
    assert_mentions(&project.read("a.ldtk"), &[r#""size": 9"#]);
}

fn edits_follow_their_elements_and_are_applied(project: &Project, game: &mut Game) {
    assert_eq!(game.show(), ["Slime2Bat3"; 4].join(" "));
    for (file, ..) in LEVELS {
        eventually(|| row(game, file, "waves[1].kind")["choices"].clone(), json!(["Slime", "Bat"]));
        assert_eq!(row(game, file, "waves[1].size")["type"], "u8");
        set(game, file, "waves[1].size", "300", 400);
        set(game, file, "waves[1].size", "9", 200);
        set(game, file, "waves[0].kind", "Bat", 200);
    }
    assert_eq!(row(game, "a.toml", "waves[1].size")["doc"], "How many.");
    game.comes_to_show(&["Bat2Bat9"; 4].join(" "));

    let swapped = levels([("Bat", "3"), ("Slime", "2")]);
    swapped.iter().for_each(|(file, text)| project.write(file, text));
    game.comes_to_show(&["Bat9Bat2"; 4].join(" "));
    project.tune(&["apply"]).exits(0);
    levels([("Bat", "9"), ("Bat", "2")]).iter().for_each(|(file, text)| assert_eq!(project.read(file), *text));
    project.tune(&["undo"]).exits(0);
    swapped.iter().for_each(|(file, text)| assert_eq!(project.read(file), *text));
}

fn catalogs_are_edited(project: &Project, game: &mut Game) {
    for _ in 0..2 {
        let lines = ["menu.play", "menu.quit", "blank", "coins"].map(|key| game.ask(key));
        assert_eq!(lines, ["Va, {name}", "Quit", "", "A coin"]);
    }
    set(game, "en.ftl", "coins", "{ $count", 400);
    let coins = row(game, "en.ftl", "coins");
    set(game, "en.ftl", "coins", &coins["source"].as_str().unwrap().replace("A coin", "{ $name }'s coin"), 200);
    set(game, "fr.json", "menu.quit", "Quitter", 200);
    eventually(|| [game.ask("coins"), game.ask("menu.quit")], ["Mara's coin", "Quitter"]);

    let ids = [coins["id"].clone(), row(game, "fr.json", "menu.quit")["id"].clone()];
    game.api().post("/api/apply", json!({ "ids": ids })).expect(200);
    assert_eq!(project.read("en.ftl"), ENGLISH.replace("A coin", "{ $name }'s coin"));
    assert_eq!(project.read("fr.json"), FRENCH.replace("}}\"", "}}\",\n    \"quit\": \"Quitter\""));

    // A step back gives the game what it showed before, which was no blank.
    game.api().post("/api/undo", json!({})).expect(200);
    eventually(|| game.ask("menu.quit"), "Quit");
    game.api().post("/api/redo", json!({})).expect(200);
    eventually(|| game.ask("menu.quit"), "Quitter");
    project.tune(&["undo"]).exits(0);
    assert_eq!([project.read("en.ftl"), project.read("fr.json")], [ENGLISH, FRENCH]);
}

fn a_step_back_takes_a_new_fluent_key_out(project: &Project, game: &mut Game) {
    assert_eq!(game.ask("shop.title"), "shop.title");
    set(game, "en.ftl", "shop.title", "Stall", 200);
    let only = json!({ "ids": [row(game, "en.ftl", "shop.title")["id"]] });
    game.api().post("/api/apply", only.clone()).expect(200);
    let added = format!("{ENGLISH}shop =\n    .title = Stall\n");
    assert_eq!(project.read("en.ftl"), added);

    game.api().post("/api/undo", json!({})).expect(200);
    eventually(|| game.ask("shop.title"), "shop.title");
    let hunk = &game.api().post("/api/diff", only.clone()).expect(200)["hunks"][0];
    assert_eq!([&hunk["before"], &hunk["after"]], ["}\nshop =\n    .title = Stall", "}"]);
    game.api().post("/api/apply", only).expect(200);
    assert_eq!(project.read("en.ftl"), ENGLISH);
    project.tune(&["undo"]).exits(0);
    assert_eq!(project.read("en.ftl"), added);
    eventually(|| game.ask("shop.title"), "shop.title");

    // This takes the key out, which leaves nothing for the pending removal to do.
    assert_mentions(&project.tune(&["undo"]).exits(0).stderr, &["Stall -> (missing)"]);
    assert_eq!(project.read("en.ftl"), ENGLISH);
    assert_eq!(project.tune(&["status", "--only", "shop"]).exits(0).stdout, "");

    assert_eq!(game.ask("shop.sign"), "shop.sign");
    eventually(|| project.tune(&["list", "--only", "shop.sign"]).exits(0).stdout.contains("(missing)"), true);
    project.tune(&["set", "shop.sign", "Open"]).exits(0);
    eventually(|| game.ask("shop.sign"), "Open");
}

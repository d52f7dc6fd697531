//! What a program reads when it has not kept up with an Apply.

use tune_tests::{Project, assert_mentions, eventually, steadily};

use super::{Server, pause, signal};

const GAME: &str = r#"use std::{collections::BTreeMap, sync::LazyLock};
use tune_runtime::{Data, embed};
static FILES: LazyLock<[Data<BTreeMap<String, u8>>; 2]> =
    LazyLock::new(|| [Data::load("saved.json").unwrap(), Data::load(embed!("embedded.json")).unwrap()]);
pub fn show(_: &str) -> String {
    format!("{:?}", FILES.iter().flat_map(|file| file.get().values().copied().collect::<Vec<_>>()).collect::<Vec<_>>())
}"#;

#[test]
fn a_broken_save_just_after_apply_leaves_the_applied_values() {
    let project = Project::new(GAME);
    project.write("saved.json", r#"{"applied": 1, "pending": 2}"#);
    project.write("embedded.json", r#"{"applied too": 3}"#);
    let mut game = project.start();
    eventually(|| game.api().values().len(), 3);
    game.api().set(&[("applied", "10"), ("pending", "20"), ("applied too", "30")]).expect(200);

    // Neither the program nor its host ever sees what is written.
    pause(&project, game.id());
    assert_mentions(&project.tune(&["apply", "--only", "applied"]).exits(0).stderr, &["does not answer"]);
    assert_mentions(&project.tune(&["restart"]).exits(101).stderr, &["does not answer"]);
    project.write("saved.json", "{");
    project.write("embedded.json", "{");
    signal("CONT", game.id());
    let row = |value: serde_json::Value| (value["source"] == value["value"], value["value"].clone());
    eventually(|| row(game.value("applied")), (true, "10".into()));
    eventually(|| row(game.value("applied too")), (true, "30".into()));
    assert_eq!(game.show(), "[10, 20, 30]");

    project.tune(&["reset"]).exits(0);
    game.comes_to_show("[10, 2, 30]");
    project.write("saved.json", r#"{"applied": 1, "pending": 2}"#);
    project.write("embedded.json", r#"{"applied too": 3}"#);
    game.comes_to_show("[1, 2, 3]");
}

#[test]
fn a_paused_program_has_tried_nothing_and_keeps_what_it_accepts() {
    let project = Project::new(
        r#"use std::{collections::BTreeMap, num::NonZeroU8, sync::LazyLock};
static FILE: LazyLock<tune_runtime::Data<BTreeMap<String, NonZeroU8>>> =
    LazyLock::new(|| tune_runtime::Data::load("saved.json").unwrap());
pub fn show(_: &str) -> String { format!("{:?}", FILE.get().values()) }"#,
    );
    project.write("saved.json", r#"{"accepted": 1, "refused": 2}"#);
    let server = Server::start(&project);
    let mut game = project.start();
    eventually(|| server.api.values().len(), 2);
    project.tune(&["set", "accepted", "10"]).exits(0);

    pause(&project, game.id());
    assert_mentions(&project.tune(&["set", "refused", "0"]).exits(0).stderr, &["does not answer"]);
    assert_mentions(&project.tune(&["apply"]).exits(0).stderr, &["no running program has tried"]);
    signal("CONT", game.id());
    game.message("the old values stay");
    steadily(|| game.show(), "[10, 2]");
}

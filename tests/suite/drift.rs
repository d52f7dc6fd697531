//! An edit follows its site while the source changes around it, or becomes a conflict.

mod unrest;

use std::fs;

use serde_json::json;
use tune_tests::{GAME, Game, Project, assert_mentions, eventually, named, program};

use crate::TWINS;

/// What people do to [`TWINS`]. `@` stands for the literal of `y`.
const REWRITES: [&str; 7] = [
    "// A new line.\nlet x = tune!(1.0);\nlet y = tune!(@);\n",
    "let y = tune!(@);\nlet x = tune!(1.0);\n",
    "let x = tune!(1.0);\nlet z = tune!(1.0);\nlet y = tune!(@);\n",
    "let x = 1.0;\nlet y = tune!(@);\n",
    "let x = tune!(1.0);\n// let y = tune!(1.0);\nlet y = tune!(@);\n",
    "let x=tune!(1.0);let y =\r\n\ttune!(\r\n@,\r\n);\r\n",
    "let x = tune!(1.0);\nlet y = tune!(@);\nlet = ;\n",
];

fn rewritten(rewrite: &str, literal: &str) -> String {
    program(&(rewrite.replace('@', literal) + r#"format!("{x} {y}")"#))
}

#[test]
fn an_edit_follows_its_site_with_the_program_running_stopped_or_yet_to_start() {
    let project = Project::showing(TWINS);
    let original = project.source();
    let executable = project.build();
    for rewrite in REWRITES {
        for moment in ["running", "stopped", "before the start"] {
            let is_early = moment == "before the start";
            project.write(GAME, if is_early { rewritten(rewrite, "1.0") } else { original.clone() });
            let mut game = project.launch(&executable);
            game.set("y", "7.5");
            assert_eq!(game.show(), "1 7.5", "{moment}: {rewrite}");
            let game = (moment != "stopped").then_some(game);

            project.write_by_rename(GAME, rewritten(rewrite, "1.0"));
            project.tune(&["apply"]).exits(0);
            assert_eq!(project.source(), rewritten(rewrite, "7.5"), "{moment}");
            if let Some(mut game) = game {
                eventually(|| game.value("y")["source"].clone(), "7.5");
                assert_eq!(game.show(), "1 7.5", "{moment}: {rewrite}");
            }
        }
    }
}

#[test]
fn an_edit_follows_a_function_to_a_new_name_and_a_new_file() {
    let function =
        "pub fn jump(height: f32) -> f32 {\n    let boost = tune_runtime::tune!(1.5);\n    height * boost + 2.0\n}\n";
    let project = Project::new(&(program("jump(2.0).to_string()") + function));
    project.tune(&["set", "boost", "4"]).exits(0);

    project.write(GAME, project.source().replace("jump", "leap"));
    let mut game = project.start();
    assert_eq!(game.first, "10");
    game.set("boost", "4");
    game.kill();

    project.write(GAME, program("moves::leap(2.0).to_string()") + "mod moves;\n");
    let function = function.replace("jump", "leap");
    project.write("src/game/moves.rs", &function);
    assert_eq!(project.start().first, "10");

    project.edit("mod moves;", "#[path = \"actions.rs\"]\nmod moves;");
    fs::rename(project.path("src/game/moves.rs"), project.path("src/actions.rs")).unwrap();
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read("src/actions.rs"), function.replace("1.5", "4.0"));
}

#[test]
fn a_conflict_shows_all_three_literals_and_holds_up_no_other_edit() {
    let project = Project::showing(TWINS);
    project.tune(&["set", "x", "2.5"]).exits(0);
    project.tune(&["set", "y", "7.5"]).exits(0);
    project.edit("y = tune!(1.0)", "y = tune!(6.25)");
    let expected = project.source().replace("x = tune!(1.0)", "x = tune!(2.5)");

    let pieces = ["src/game.rs:5", "1.0", "6.25", "7.5"];
    assert_mentions(&project.tune(&["apply"]).exits(3).stderr, &pieces);
    assert_eq!(project.source(), expected);
    assert_mentions(&project.tune(&["status"]).exits(0).stdout, &pieces);

    let mut game = project.start();
    assert_eq!(game.first, "2.5 6.25");
    let answer = game.api().post("/api/apply", json!({})).expect(200);
    let conflict = &answer["conflicts"][0]["conflict"];
    assert_eq!([&conflict["was"], &conflict["now"], &conflict["tuned"]], ["1.0", "6.25", "7.5"]);

    project.tune(&["apply", "--force"]).exits(0);
    assert_eq!(project.source(), expected.replace("6.25", "7.5"));
    game.comes_to_show("2.5 7.5");
}

#[test]
fn an_edit_whose_site_is_gone_or_doubled_waits_for_it() {
    let project = Project::showing(TWINS);
    let original = project.source();
    project.tune(&["set", "y", "7.5"]).exits(0);
    let line = "    let y = tune!(1.0);\n";
    for source in [original.replace(line, "    let y = x;\n"), original.replace(line, &line.repeat(2)), String::new()] {
        project.write(GAME, &source);
        project.tune(&["apply", "--force"]).exits(3);
        assert_eq!(project.source(), source);
        let conflicts: Vec<_> = project.listed().into_iter().filter(|value| value["state"] == "conflict").collect();
        assert_eq!(named(&conflicts, "y")["conflict"]["forceable"], false);
    }
    project.write(GAME, &original);
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.source(), original.replace("y = tune!(1.0)", "y = tune!(7.5)"));
}

#[test]
fn a_running_program_keeps_each_branch_on_its_own_literal() {
    let branches = "if level == 1 { tune!(2.0) } else if level == 2 { tune!(3.0) } else { 4.0 }";
    let project = Project::showing(&format!("format!(\"{{:?}}\", [0, 1, 2].map(|level| {branches}))"));
    let mut game = project.start();
    let id = game.api().values()[0]["id"].as_str().unwrap().to_owned();
    project.tune(&["set", &id, "7.5"]).exits(0);
    game.comes_to_show("[4.0, 7.5, 3.0]");

    project.edit("if level == 1", "if level == 0 { tune!(2.0) } else if level == 1");
    eventually(|| game.api().values().len(), 3);
    assert_eq!(game.show(), "[4.0, 7.5, 3.0]");
    project.edit(
        "1 { tune!(2.0) } else if level == 2 { tune!(3.0) }",
        "2 { tune!(3.0) } else if level == 1 { tune!(2.0) }",
    );
    eventually(|| game.api().values()[2]["state"].clone(), "edited");
    assert_eq!(game.show(), "[4.0, 7.5, 3.0]");
}

#[test]
fn a_running_program_follows_a_match_that_was_accepted_or_forced() {
    let project = Project::showing(TWINS);
    let mut game = project.start();
    game.set("x", "2.5");
    game.set("y", "7.5");
    project.edit("x = tune!(1.0)", "x = tune!(1.0) * 2.0");
    project.edit("y = tune!(1.0)", "y = tune!(1.0) / 2.0");
    let api = game.api();
    let conflicts = || api.values().into_iter().filter(|value| value["state"] == "conflict").collect::<Vec<_>>();
    eventually(|| conflicts().len(), 2);
    assert_eq!(named(&conflicts(), "x")["conflict"]["place"]["code"], "let x = tune!(1.0) * 2.0;");

    let unwritten = project.source();
    project.tune(&["accept", "x"]).exits(0);
    assert_eq!(project.source(), unwritten);
    project.tune(&["set", "x", "3.5"]).exits(0);
    game.comes_to_show("3.5 7.5");
    project.tune(&["apply", "--force"]).exits(0);
    eventually(
        || game.api().values().iter().map(|value| value["source"].to_string()).collect::<String>(),
        r#""3.5""7.5""#,
    );
    assert_eq!(game.show(), "3.5 7.5");
}

#[test]
fn an_older_program_says_that_it_reads_newer_literals() {
    let project = Project::showing(TWINS);
    let executable = project.build();
    project.edit("y = tune!(1.0)", "y = tune!(6.0)");
    // A save that comes with the start is an ordinary one, and needs no word.
    std::thread::sleep(std::time::Duration::from_millis(100));
    let mut game = project.launch(&executable);
    assert_eq!(game.first, "1 6");
    assert_mentions(
        &game.message("src/game.rs has changed since this program was built"),
        &["`y` is 6.0, and was 1.0"],
    );
}

#[test]
fn a_string_constant_stays_live_and_listed_after_it_is_written_under_auto() {
    let project = Project::new("const TITLE: &str = \"Cave\";\npub fn show(_: &str) -> String { TITLE.into() }\n");
    project.depend_on("");
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto"]));
    for title in ["Castle", "Keep"] {
        project.tune(&["set", "TITLE", title]).exits(0);
        project.tune(&["apply"]).exits(0);
        eventually(|| game.value("TITLE")["source"].clone(), title);
        assert_eq!(game.show(), title);
    }
}

//! A site has its newest value the first time that it is read.

use serde_json::json;
use tune_tests::{Project, eventually, program};

use super::{Server, agent_only, programs};

const BODY: &str = r#"    match input {
        "armour" => { let armour = tune!(10); armour }
        "bonus" => { let bonus = tune!(20); bonus }
        "cost" => { let cost = tune!(30); cost }
        _ => { let speed = tune!(4); speed }
    }
    .to_string()"#;

#[test]
fn through_a_separate_host() {
    let project = agent_only(&program(BODY));
    let executable = project.build();
    let server = Server::start(&project);
    let mut game = project.launch(&executable);
    for (old, new) in [("(10)", "(11)"), ("pub fn", "// Moved down.\npub fn"), ("(11)", "(12)"), ("(20)", "(21)")] {
        project.edit(old, new);
    }
    server.set("cost", "31");
    eventually(|| server.api.value("bonus")["source"].take(), "21");
    assert_eq!([game.ask("armour"), game.ask("cost")], ["12", "31"]);

    // The next host never saw the text that was compiled.
    drop(server);
    let server = Server::start(&project);
    eventually(|| programs(&server.api), [project.name()]);
    assert_eq!([game.ask("bonus"), game.ask("armour"), game.ask("cost")], ["21", "12", "31"]);
    game.finish();

    server.set("speed", "5");
    server.api.post("/api/apply", json!({})).expect(200);
    let mut game = project.launch(&executable);
    assert_eq!([game.first.clone(), game.ask("armour"), game.ask("cost")], ["5", "12", "31"]);
}

#[test]
fn in_a_program_that_is_older_than_its_source() {
    let project = Project::showing(BODY);
    let executable = project.build();
    project.tune(&["set", "speed", "5"]).exits(0);
    project.tune(&["apply"]).exits(0);
    project.edit("(10)", "(11)");
    project.tune(&["set", "bonus", "21"]).exits(0);
    let mut game = project.launch(&executable);
    assert_eq!([game.first.clone(), game.ask("armour"), game.ask("bonus")], ["5", "11", "21"]);

    project.edit("(30)", "(31)");
    project.edit("(31)", "(32)");
    eventually(|| game.value("cost")["source"].take(), "32");
    assert_eq!(game.ask("cost"), "32");
}

//! Programs, tabs and the command line editing one workspace at once.

use std::thread;

use serde_json::json;
use tune_tests::{GAME, Project, program, steadily};

use crate::TWINS;

#[test]
fn a_client_and_a_server_see_each_others_edits() {
    let project = Project::showing(TWINS);
    let executable = project.build();
    let (mut client, mut server) = (project.launch(&executable), project.launch(&executable));
    client.set("x", "2");
    server.set("y", "3");
    client.comes_to_show("2 3");
    server.comes_to_show("2 3");

    client.api().post("/api/undo", json!({})).expect(200);
    server.comes_to_show("2 1");
    project.tune(&["set", "y", "4"]).exits(0);
    client.comes_to_show("2 4");
    server.comes_to_show("2 4");

    server.api().post("/api/apply", json!({})).expect(200);
    steadily(|| [client.show(), server.show()], ["2 4"; 2]);

    // Both programs see this save, and the edit is set aside once.
    client.set("x", "5");
    server.comes_to_show("5 4");
    project.edit("2.0", "6.0");
    client.comes_to_show("6 4");
    server.comes_to_show("6 4");
    server.api().post("/api/undo", json!({})).expect(200);
    client.comes_to_show("5 4");
}

#[test]
fn no_writer_overwrites_another() {
    const ROUNDS: u32 = 12;
    let source = |literal: u32| {
        let sites: String = (0..5).map(|site| format!("let v{site} = tune!({literal});\n")).collect();
        program(&(sites + r#"format!("{v0} {v1} {v2} {v3} {v4}")"#))
    };
    let project = Project::new(&source(0));
    let executable = project.build();
    let mut games = [project.launch(&executable), project.launch(&executable)];
    let tabs = [0, 0, 1, 1].map(|game| games[game].api());

    thread::scope(|scope| {
        for (site, tab) in tabs.iter().enumerate() {
            scope.spawn(move || {
                let name = format!("v{site}");
                for round in 1..=ROUNDS {
                    tab.set(&[(&name, &round.to_string())]).expect(200);
                    if round % 4 == site as u32 {
                        assert_eq!(tab.post("/api/apply", json!({})).expect(200)["conflicts"], json!([]));
                    }
                    assert_eq!(tab.value(&name)["value"], round.to_string());
                }
            });
        }
        for round in [1, 2, ROUNDS] {
            project.tune(&["apply"]).exits(0);
            project.tune(&["set", "v4", &round.to_string()]).exits(0);
        }
    });
    for game in &mut games {
        game.comes_to_show("12 12 12 12 12");
    }
    project.tune(&["apply"]).exits(0);
    assert_eq!(project.read(GAME), source(ROUNDS));
}

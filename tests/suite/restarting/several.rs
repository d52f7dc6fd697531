//! A server and a client, each under its own `cargo tune run`.

use serde_json::{Value, json};
use tune_tests::{Api, Game, Project, assert_mentions, eventually};

use super::{status, unsettled};

const PROGRAM: &str = r#"const NAME_SLOTS: usize = 2;
fn main() {
    let NAME_size = 10;
    let size = NAME_size;
    for line in std::io::stdin().lines() {
        assert!(line.unwrap().is_empty(), "NAME is upset");
        println!("{size} {}", [(); NAME_SLOTS].len());
    }
}"#;

fn restarted(api: &Api, body: Value) -> Value {
    api.post("/api/restart", body).expect(200)["programs"].clone()
}

/// The names of the values that are in no running program.
fn elsewhere(api: &Api) -> Vec<String> {
    let values = api.values().into_iter().filter(|value| value["elsewhere"] == true);
    values.map(|value| value["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn those_that_wait_are_restarted_and_any_can_be() {
    let project = Project::plain("");
    let [server_name, client_name] = ["server", "client"].map(|role| format!("{}_{role}", project.name()));
    let source = |role| format!("#![allow(warnings)]\n{}", PROGRAM.replace("NAME", role));
    let client_file = format!("src/bin/{client_name}.rs");
    project.write(format!("src/bin/{server_name}.rs"), source("server"));
    project.write(&client_file, source("client"));
    let run = |name: &str| Game::start(&mut project.tune_command(&["run", "--auto", "--bin", name]));
    let (mut server, mut client) = (run(&server_name), run(&client_name));
    let api = server.api();
    eventually(|| status(&api)["programs"].clone(), json!([server_name, client_name]));

    api.set(&[("client_size", "11")]).expect(200);
    eventually(|| unsettled(&api), json!(["client_size"]));
    assert_eq!(restarted(&api, json!({})), json!([client_name]));
    assert_eq!([server.show(), client.show()], ["10 2", "11 2"]);

    // The client was built last, and the server's values are still listed.
    api.set(&[("server_SLOTS", "3")]).expect(200);
    assert_eq!(restarted(&api, json!({})), json!([server_name]));
    assert_eq!([server.show(), client.show()], ["10 3", "11 2"]);
    assert_eq!(unsettled(&api), json!([]));

    project.write(&client_file, source("client").replace("{size} ", "{size}, "));
    assert_eq!(restarted(&api, json!({})), json!([client_name]));
    assert_eq!([server.show(), client.show()], ["10 3", "11, 2"]);

    assert_eq!(restarted(&api, json!({})), json!([server_name, client_name]));
    assert_eq!([server.show(), client.show()], ["10 3", "11, 2"]);
    assert!(!project.tune(&["restart", &server_name]).exits(0).stderr.contains("client"));
    assert_mentions(&project.tune(&["restart", "editor"]).exits(101).stderr, &["`editor`", &server_name, &client_name]);

    let panel = api.events();
    client.tell("boo");
    eventually(|| status(&api)["crashed"].clone(), json!(client_name));
    assert_mentions(status(&api)["crash"]["panic"].as_str().unwrap(), &["client is upset"]);
    assert_eq!(elsewhere(&api), [""; 0], "a program that has crashed keeps its rows");
    assert_eq!(restarted(&api, json!({})), json!([client_name]));
    drop(panel);

    assert_eq!(client.show(), "11, 2");
    client.finish();
    eventually(|| elsewhere(&api), ["client_SLOTS", "client_size"].map(String::from).to_vec());
    let mut client = run(&client_name);
    eventually(|| status(&api)["programs"].clone(), json!([server_name, client_name]));
    assert_eq!(elsewhere(&api), [""; 0]);

    // The client's command becomes the host.
    assert_eq!([server.show(), client.show()], ["10 3", "11, 2"]);
    server.finish();
    project.tune(&["set", "client_size", "12"]).exits(0);
    eventually(|| project.tune_command(&["restart"]).output().unwrap().status.success(), true);
    assert_eq!(client.show(), "12, 2");
    client.finish();
}

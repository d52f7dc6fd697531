//! What a guest of a shared panel may do, and all that it may not.
// Other systems have only one address on loopback.
#![cfg(target_os = "linux")]

use serde_json::{Value, json};
use tune_tests::{Api, Game, Page, Project, assert_mentions, eventually};

const GAME: &str = r#"use tune_runtime::{Tokens, text, tune};
const SLOTS: usize = 4;

pub fn show(_: &str) -> String {
    // The butler did it.
    let speed: f32 = tune!(4.0);
    // The butler hides here.
    std::hint::black_box((20.0, 30.0));
    std::hint::black_box((20.0, 30.0));
    let program = tune!("backup.sh");
    let title = tune!("Up");
    let cheer = text!("Hooray", &Tokens::new());
    format!("{speed} {program} {title} {cheer} {}", [speed; SLOTS].len())
}
"#;

/// The calls that a guest has. It is refused every other one in the manual.
const OPEN: [&str; 9] = ["values", "events", "reset", "undo", "redo", "compare", "bypass", "capture", "notations"];

fn share(owner: &Api) -> Value {
    owner.events().receive().data["share"].take()
}

#[test]
fn a_guest_tunes_the_listed_values_and_nothing_else() {
    let project = Project::new(GAME);
    for (address, message) in [("0.0.0.0", "not one address"), ("phone", "not one address")] {
        assert_mentions(&project.tune(&["serve", "--share", address]).exits(2).stderr, &[message]);
    }
    let mut game = Game::start(&mut project.tune_command(&["run", "--auto", "--share", "127.0.0.2"]));
    let (owner, line) = (game.api(), game.message("guests can tune at"));
    let address = line.split(' ').find(|word| word.starts_with("http://127.0.0.2:")).unwrap();
    let guest = Api::at(address).with("User-Agent", "Mozilla/5.0 (iPhone)");
    let id = |name| owner.value(name)["id"].clone();
    let set = |name, value: &str| guest.post("/api/values", json!({"set": {id(name).as_str().unwrap(): value}}));

    let events = guest.events();
    let snapshot = events.receive().data;
    assert_eq!(share(&owner)["guests"][0]["device"], "iPhone");
    let told = snapshot.to_string() + &guest.get("/api/values").text + &guest.get("/").text;
    for secret in ["butler", "let speed", "backup.sh", "SLOTS", &owner.token, project.root().to_str().unwrap()] {
        assert!(!told.contains(secret), "a guest is told {secret}: {told}");
    }
    set("speed", "6.5").expect(200);
    set("cheer", "Yay").expect(200);
    set("speed", "fast").refused(400);
    for (name, value) in [("program", "rm"), ("title", "Down"), ("SLOTS", "5")] {
        set(name, value).refused(403);
    }
    assert_eq!(game.show(), "6.5 backup.sh Up Yay 4");

    let allow = |body: Value| owner.post("/api/share/allow", body).expect(200);
    allow(json!({"ids": [id("title")], "on": true}));
    events.until(|event| event.reports("title", "value", "Up"));
    set("title", "Down").expect(200);
    allow(json!({"on": false}));
    events.until(|event| event.data["removed"].as_array().is_some_and(|ids| ids.contains(&id("cheer"))));
    set("cheer", "Boo").refused(403);

    // The owner's strings are out of reach by way of the history, too.
    game.set("program", "restore.sh");
    guest.post("/api/undo", json!({})).refused(403);
    guest.post("/api/reset", json!({"ids": [id("program")]})).refused(403);
    guest.post("/api/bypass", json!({"ids": [id("program")], "on": true})).refused(403);
    guest.post("/api/reset", json!({})).expect(200);
    assert_eq!(game.show(), "4 restore.sh Up Yay 4");
    guest.post("/api/undo", json!({})).expect(200);
    assert_eq!(game.show(), "6.5 restore.sh Down Yay 4");

    let page = Page::read("docs/http-api.md");
    let calls = page.rows("Calls").into_iter().flat_map(|row| row[0].split(", ")).chain(["GET /api/link"]);
    for (method, path) in calls.map(|call| call.split_once(' ').unwrap()) {
        if !OPEN.contains(&path.trim_start_matches("/api/")) {
            guest.request(method, path, b"{}").unwrap().refused(403);
        }
    }
    assert_eq!(project.source(), GAME);

    // Each key opens one door.
    guest.anonymous().get("/api/values").refused(401);
    guest.with("Authorization", &format!("Bearer {}", owner.token)).get("/api/values").refused(401);
    owner.with("Authorization", &format!("Bearer {}", guest.token)).get("/api/values").refused(401);
    guest.with("Host", &format!("game.example:{}", guest.port)).get("/api/values").refused(403);
    guest.with("Origin", "http://game.example").get("/api/values").refused(403);

    owner.post("/api/share", json!({"on": false})).expect(200);
    eventually(|| guest.request("GET", "/api/values", b"").is_err(), true);
    assert_eq!(share(&owner), json!({"on": false}));
    owner.post("/api/share", json!({"on": true, "address": format!("127.0.0.2:{}", guest.port)})).expect(200);
    guest.get("/api/values").refused(401);
    assert_eq!(share(&owner)["strings"], json!([]));
}

//! Several checkouts of one project that share a target folder.

use serde_json::json;
use tune_tests::{GAME, Game, Project};

/// `FIRST` names the call that starts the panel.
const SOURCE: &str = r#"pub fn show(_: &str) -> String {
    match std::env::var("FIRST").unwrap().as_str() {
        "start" => tune_runtime::start(),
        "load" => drop(tune_runtime::Data::<u8>::load("lives.json").unwrap()),
        _ => {}
    }
    let speed = tune_runtime::tune!(4.0);
    format!("{speed}")
}
"#;

#[test]
fn a_program_tunes_the_checkout_that_it_was_run_for() {
    let project = Project::new(SOURCE);
    project.write("lives.json", "3");
    // A project template leaves this behind.
    project.write(".cargo-ok", "");
    let checkouts = [".", "trees/inner", "../sibling"];
    for checkout in &checkouts[1..] {
        for file in ["Cargo.toml", "Cargo.lock", "src/main.rs", GAME, "lives.json"] {
            project.write(format!("{checkout}/{file}"), project.read(file));
        }
    }
    let root_of = |game: &mut Game| game.api().events().receive().data["status"]["root"].as_str().unwrap().to_owned();

    for compiled_in in &checkouts[..2] {
        project.write(format!("{compiled_in}/{GAME}"), SOURCE);
        assert!(
            project
                .command("cargo")
                .args(["build", "-q"])
                .current_dir(project.path(compiled_in))
                .status()
                .unwrap()
                .success()
        );
        for (checkout, first) in checkouts.iter().flat_map(|it| ["read", "start", "load"].map(|first| (it, first))) {
            let folder = project.path(checkout).canonicalize().unwrap();
            let mut run = project.command("cargo");
            // Cargo hands its process over to the program, which then sees a test as its parent.
            run.env("TUNE", "on");
            let mut game = Game::start(run.args(["run", "-q"]).current_dir(&folder).env("FIRST", first));
            assert_eq!(std::fs::canonicalize(root_of(&mut game)).unwrap(), folder, "{first}, built in {compiled_in}");
            game.finish();
        }
    }

    // With no cargo around it, the program is for the checkout that was built last.
    let mut game = Game::start(project.command(project.build()).env("FIRST", "read"));
    game.set("speed", "9");
    assert_eq!(game.show(), "9");
    game.api().post("/api/apply", json!({})).expect(200);
    let sources = checkouts.map(|checkout| project.read(format!("{checkout}/{GAME}")));
    assert_eq!(sources, [&SOURCE.replace("4.0", "9.0"), SOURCE, SOURCE]);
}

//! What goes into a pack, and where it is put.

use std::fs;

use serde_json::json;
use tune_tests::{Game, Outcome, Project, assert_mentions};

use super::{beside, names, open, pack, texts};

const GAME: &str = r#"pub fn show(_: &str) -> String {
    let run_speed = 4.0;
    let jump_speed = 2.5;
    let hidden_odds = 0.25;
    let map = std::fs::read_to_string(atlas::first()).unwrap_or_default();
    format!("{run_speed} {jump_speed} {hidden_odds} {map}{}", std::env::args().skip(1).collect::<String>())
}
"#;

#[test]
fn the_options_choose_the_values_and_the_files() {
    let project = Project::plain(GAME);
    // Only cargo would find this library, and the standard one that it needs.
    let name = format!("{}_atlas", project.name());
    project.write(
        "atlas/Cargo.toml",
        format!("package = {{ name = '{name}', edition = '2024' }}\nlib.crate-type = ['dylib']"),
    );
    project.write("atlas/src/lib.rs", "pub fn first() -> &'static str { \"maps/one.txt\" }");
    project.depend_on(&format!("atlas = {{ path = 'atlas', package = '{name}' }}"));
    project.write("maps/one.txt", "island");
    project.write("maps/generate.rs", "// secret");
    project.write("../taken/thesis.txt", "mine");
    for (folder, arguments, message) in [
        ("taken", &["--auto"][..], "neither a pack nor an empty folder"),
        ("out", &[], "add `--auto`"),
        ("out", &["--only", "("], "unclosed group"),
        ("out", &["--only", "sped"], "no live value matches"),
        ("out", &["--auto", "--pinned"], "no pinned value"),
        ("out", &["--auto", "--include", "mpas"], "no such file"),
        ("out", &["--auto", "--include", "../taken"], "a part of the workspace"),
        ("out", &["--auto", "--target", "wasm32-unknown-unknown"], "cannot start a launcher"),
        ("out", &["--auto", "--target", "sparc64-unknown-linux-gnu"], "rustup target add sparc64"),
    ] {
        assert_mentions(&pack(&project, folder, arguments).exits(2).stderr, &[message]);
    }
    assert!(!beside(&project, "out").exists());

    let mut own = Game::start(&mut project.tune_command(&["run", "--auto"]));
    own.api().post("/api/pins", json!({"ids": [own.value("jump_speed")["id"]], "on": true})).expect(200);
    own.set("run_speed", "9");
    own.finish();

    let said = pack(&project, "out", &["--auto", "--pinned", "--include", "maps", "--", "!"]).exits(0).stderr;
    assert_mentions(&said, &["1 value of 1 Rust file", "maps/ (1 file", "_atlas.so", "without your 1 pending edit"]);
    let mut game = open(&project, "out");
    assert_eq!(game.first, "4 2.5 0.25 island!");
    assert_eq!(names(&game.api().values()), ["jump_speed"]);
    let held = texts(&beside(&project, "out"));
    assert!(["hidden_odds", "run_speed", "secret"].iter().all(|secret| !held.contains(secret)), "{held}");
    game.set("jump_speed", "3.5");
    game.api().post("/api/presets/save", json!({"name": "high"})).expect(200);
    game.kill();

    // Packing again replaces what a pack has put there, and nothing else.
    fs::write(beside(&project, "out/notes.txt"), "mine").unwrap();
    let old_launcher = beside(&project, &format!("out/tune-{}", project.name()));
    let mut again = project.tune_command(&["pack", "--out", "../out", "--auto"]);
    assert_mentions(&Outcome::of(again.env("TUNE_LAUNCHER", &old_launcher)).exits(2).stderr, &["would be replaced"]);
    assert!(old_launcher.exists());
    pack(&project, "out", &["--only", "_speed"]).exits(0);
    let mut game = open(&project, "out");
    assert_eq!(game.first, "4 3.5 0.25 ");
    assert_eq!(names(&game.api().values()), ["run_speed", "jump_speed"]);
    assert!(["out/notes.txt", "out/tune-presets/high.json"].iter().all(|file| beside(&project, file).exists()));
    game.finish();
}

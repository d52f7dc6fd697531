//! A file that is saved while it is being compiled.

use std::fs::File;
use std::time::{Duration, SystemTime};

use tune_tests::{GAME, Game, Project, native};

/// Once rustc has read the game, this replaces it with `next.txt`.
const SAVER: &str = r#"use std::fs;
#[proc_macro]
pub fn save(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    if let Ok(text) = fs::read("next.txt") {
        std::thread::sleep(std::time::Duration::from_millis(50));
        let before = fs::metadata("src/game.rs").unwrap().modified().unwrap();
        fs::write("src/game.rs", text).unwrap();
        fs::remove_file("next.txt").unwrap();
        if fs::remove_file("keep-time").is_ok() {
            fs::File::options().write(true).open("src/game.rs").unwrap().set_modified(before).unwrap();
        }
    }
    proc_macro::TokenStream::new()
}"#;

/// Each site has a twin at the same column of the next line.
const TWINS: &str = r#"// Heading.
saver::save!();
use tune_runtime::{Choice, text, tunable, tune};
#[derive(Choice, Debug)] enum Mode { Easy, Hard }
#[tunable] const AA: u8 = 1;
#[tunable] const BB: u8 = 1;
#[tunable] fn cc() -> u8 { 2 }
#[tunable] fn dd() -> u8 { 2 }
struct Ship;
#[tunable] impl Ship { const fn new() -> Self { Self } fn ee(&self) -> u8 { 3 } }
pub fn show(_: &str) -> String {
    let walk = tune!(1.0);
    let jump = tune!(1.0);
    let ff = tune!(Mode::Easy);
    let gg = tune!(Mode::Easy);
    let hh = text!("hi");
    let ii = text!("hi");
    format!("{AA}{BB}{}{}{} {walk} {jump} {ff:?} {gg:?} {hh} {ii}", cc(), dd(), Ship::new().ee())
}
"#;
const COMPILED: &str = "11223 1 1 Easy Easy hi hi";

#[test]
fn its_sites_keep_their_values_and_say_so_until_the_next_build() {
    let project = Project::new(TWINS);
    let saver = format!("{}_saver", project.name());
    let manifest = format!("[package]\nname = {saver:?}\nedition = '2024'\n[lib]\nproc-macro = true\n");
    project.write("saver/Cargo.toml", manifest);
    project.write("saver/src/lib.rs", SAVER);
    project.depend_on(&(Project::runtime("") + &format!("saver = {{ path = 'saver', package = {saver:?} }}\n")));

    let shifted_up = TWINS.replace("// Heading.\n", "");
    for (next, keeps_time) in [(&shifted_up, false), (&format!("\n{TWINS}"), false), (&shifted_up, true)] {
        project.write(GAME, TWINS);
        project.write("next.txt", next);
        if keeps_time {
            project.write("keep-time", "");
        }
        let mut game = project.start();
        let edits = [("AA", "7"), ("walk", "5"), ("ff", "Hard"), ("hh", "ho")];
        game.api().set(&edits).expect(200);
        assert_eq!(game.show(), COMPILED);
        let values = game.api().values();
        assert!(values.len() == 11 && values.iter().all(|value| value["rebuild"] == true), "{values:#?}");
        let reports = game.finish().into_iter().filter(|line| line.contains(&native("src/game.rs was saved while")));
        assert_eq!(reports.count(), 1);

        assert_eq!(project.start().first, "71223 5 1 Hard Easy ho hi");
        project.tune(&["reset"]).exits(0);
    }

    // None of this is a reason for alarm.
    project.write(GAME, format!("\u{feff}{}", TWINS.replace("let walk", "/* é🦀 */\tlet walk").replace('\n', "\r\n")));
    let file = File::options().write(true).open(project.path(GAME)).unwrap();
    file.set_modified(SystemTime::now() + Duration::from_secs(600)).unwrap();
    let mut game = project.start();
    game.set("walk", "5");
    assert_eq!(game.show(), "11223 5 1 Easy Easy hi hi");
}

#[test]
fn under_auto_a_save_before_rustc_starts_gives_no_site_its_neighbours_value() {
    let (walk, jump) = ("let walk = tune!(1.5);\n", "let jump = tune!(1.5);\n");
    // The mirror has marks in a file with a bare literal, and an exact copy of one without.
    let game = |lets: [&str; 2], last: &str| {
        let body = format!("{}format!(\"{{walk}} {{jump}} {{}}\", {last})", lets.concat());
        format!("use tune_runtime::tune;\npub fn show(_: &str) -> String {{\n{body}\n}}\n")
    };
    let project = Project::new("");
    project.write("build.rs", r#"fn main() { let _ = std::fs::rename("next.txt", "src/game.rs"); }"#);
    for last in ["2.5", "tune!(2.5)"] {
        project.write(GAME, game([walk, jump], last));
        project.write("next.txt", game([jump, walk], last));
        project.tune(&["set", "jump", "9"]).exits(0);
        let start = || Game::start(&mut project.tune_command(&["run", "--auto"]));
        let mut raced = start();
        assert_eq!(raced.first, "1.5 1.5 2.5");
        raced.message(&native("src/game.rs was saved while"));
        raced.kill();
        assert_eq!(start().first, "1.5 9 2.5");
    }
}

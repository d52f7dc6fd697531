//! When a program is live, and how it says so.

use std::fs;
use std::net::TcpListener;

use tune_tests::{Api, Game, Project, assert_mentions, program};

use crate::SPEED_AND_LIVES;

#[test]
fn a_debug_build_prints_one_line_and_keeps_its_store_out_of_git() {
    let project = Project::showing(SPEED_AND_LIVES);
    let mut game = project.start();
    game.set("speed", "5");
    let Api { port, token, .. } = game.api();
    assert_eq!(game.finish(), [format!("tune: http://127.0.0.1:{port}/#{token}")]);

    let git = |arguments: &[&str]| tune_tests::Outcome::of(project.command("git").args(arguments)).exits(0).stdout;
    git(&["init", "--quiet"]);
    assert!(project.path(".tune").is_dir());
    assert_eq!(git(&["status", "--short"]), "?? Cargo.lock\n?? Cargo.toml\n?? src/\n");
}

#[test]
fn the_environment_and_a_missing_source_tree_switch_it_off() {
    let project = Project::showing(SPEED_AND_LIVES);
    let executable = project.build();
    let is_silent = |game: Game| {
        assert_eq!(game.first, "4 3");
        assert_eq!(game.finish(), [""; 0]);
    };
    is_silent(Game::start(project.command(&executable).env("TUNE", "off")));
    assert!(!project.path(".tune").exists());

    project.tune(&["set", "speed", "9"]).exits(0);
    is_silent(Game::start(project.command(&executable).env("TUNE", "off")));
    is_silent(Game::start(project.command(&executable).env("NEXTEST", "1")));
    assert_eq!(Game::start(project.command(&executable).env("NEXTEST", "1").env("TUNE", "on")).first, "9 3");

    fs::rename(project.root(), project.path("../elsewhere")).unwrap();
    is_silent(Game::start(project.command(&executable).current_dir("/")));
    assert!(!project.root().exists());
}

#[test]
fn tests_and_build_scripts_see_compiled_values() {
    let project = Project::showing("rules::speed().to_string()");
    let rules = project.library(
        "rules",
        "rules",
        "/// ```\n/// assert_eq!(rules::speed(), 4);\n/// ```\n\
         pub fn speed() -> u8 { tune_runtime::tune!(4, name = \"speed\") }\n\
         #[test]\nfn unit() { assert_eq!(speed(), 4); }\n",
    );
    project.write("rules/Cargo.toml", project.read("rules/Cargo.toml") + "[lib]\nname = \"rules\"\n");
    project.depend_on(&format!("{}{rules}[build-dependencies]\n{rules}", Project::runtime("")));
    project.write("build.rs", "fn main() { assert_eq!(rules::speed(), 4); }");
    project.write("one-line", "\n");
    let spawn = r#"#[test]
fn child() {
    let input = std::fs::File::open("one-line").unwrap();
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_NAME")).stdin(input).output().unwrap();
    assert_eq!((rules::speed(), &output.stdout[..], &output.stderr[..]), (4, &b"4\n"[..], &b""[..]));
}"#;
    project.write(format!("tests/{}_child.rs", project.name()), spawn.replace("NAME", project.name()));
    project.tune(&["set", "speed", "9"]).exits(0);

    let printed = project.cargo(&["test", "--workspace", "--", "--nocapture"]).exits(0);
    assert_eq!(printed.stdout.matches("1 passed").count(), 3, "{}", printed.stdout);
    assert!(!printed.stderr.contains("tune: "), "{}", printed.stderr);
    assert_eq!(project.start().first, "9");
}

#[test]
fn trouble_with_the_address_never_stops_the_program() {
    let project = Project::showing(SPEED_AND_LIVES);
    let executable = project.build();
    let start_at = |address: &str| Game::start(project.command(&executable).env("TUNE_ADDR", address));

    let taken = TcpListener::bind("127.0.0.1:0").unwrap();
    let mut game = start_at(&taken.local_addr().unwrap().to_string());
    assert_ne!(game.api().port, taken.local_addr().unwrap().port());
    game.set("speed", "5");
    game.kill();

    let mut game = start_at("nonsense");
    assert_mentions(&game.message("TUNE_ADDR"), &["nonsense"]);
    assert_eq!(game.show(), "5 3");
    game.finish();
}

#[test]
fn a_program_can_start_it_early_and_take_its_messages() {
    let project = Project::new(
        &(program(
            r#"match input {
        "" => {
            tune_runtime::on_message(|message| MESSAGES.lock().unwrap().push(message.to_owned()));
            tune_runtime::start();
            tune_runtime::address().unwrap()
        }
        "messages" => format!("{:?}", MESSAGES.lock().unwrap()),
        _ => { let lives: u8 = tune!(3); lives.to_string() }
    }"#,
        ) + "static MESSAGES: std::sync::Mutex<Vec<String>> = std::sync::Mutex::new(Vec::new());\n"),
    );
    let mut game = project.start();
    let api = Api::at(&game.first);
    assert_eq!(api.value("lives")["read"], "never");
    api.set(&[("lives", "5")]).expect(200);
    assert_eq!(game.ask("lives"), "5");

    project.edit("tune!(3)", "tune!(3000)");
    tune_tests::eventually(|| game.ask("messages").contains("3000"), true);
    assert_eq!(game.finish(), [""; 0]);
}

#[test]
#[cfg(target_os = "linux")]
fn the_engines_threads_never_interrupt_the_programs() {
    let project = Project::showing(
        r#"let _ = tune!(1);
    let threads = std::fs::read_dir("/proc/self/task").unwrap().flatten();
    let stats = threads.flat_map(|thread| std::fs::read_to_string(thread.path().join("stat")));
    let policies: String = stats.map(|stat| stat.rsplit(") ").next().unwrap().split(' ').nth(38).unwrap().to_owned()).collect();
    policies"#,
    );
    let mut game = project.start();
    let _stream = game.api().events();
    let policies = game.show();
    // The program's own is `SCHED_OTHER`, and the rest are `SCHED_BATCH`.
    assert_eq!(policies.trim_end_matches('3'), "0");
    assert!(policies.len() > 3, "{policies}");
}
